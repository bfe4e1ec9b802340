// enum_order.h: an enum's members in the order that .NET lists them.
#pragma once
#include <stdint.h>

#include "runtime/abi/object.h"

// Takes them in metadata order. Which of several names a value prints as depends on where .NET's unstable sort leaves
// them, so this moves them just as Array.Sort does.
void enum_members_sort(CilcEnumMember *members, uint32_t count);

// type_text.h: a loaded type as the compiler lays it out: its fields, and its method table.
#pragma once
#include <stdio.h>

#include "metadata/types/type.h"

// The type must have loaded.
void print_type(FILE *out, Type *type);

// windows_only.h: programs that need what only Windows has. Each check reports that and gives false, or gives true.
#pragma once
#include "metadata/types/type_system.h"

bool windows_check_framework(const char *path, const char *framework);

// For a reference that nothing satisfies.
bool windows_check_reference(const char *path, const char *assembly_name);

// An assembly that was built for Windows, and has COM classes or the embedded types of a COM library.
bool windows_check_com(Assembly *assembly);

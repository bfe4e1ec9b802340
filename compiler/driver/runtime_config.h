// runtime_config.h: app.runtimeconfig.json, which says what framework a program needs and holds its settings.
#pragma once
#include "compiler/analysis/compilation.h"

// Adds the file's configProperties to the settings, if there is a file. Reports a framework that cilc does not have.
// Sets `is_web` if it asks for ASP.NET Core.
bool runtime_config_read(const char *path, Arena *arena, SettingList *settings, bool *is_web);

// Reports that `path` needs this version of .NET, if cilc's is older.
bool framework_version_check(const char *path, unsigned long major, unsigned long minor);

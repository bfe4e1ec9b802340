// settings.h: the runtimeconfig.json properties that were built into the program.
#pragma once

// The value as text, valid for ever, or NULL if the program has no such setting.
const char *cilc_setting(const char *key);

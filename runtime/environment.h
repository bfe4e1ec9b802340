// environment.h: the environment variables as they were when first asked for. As on .NET, managed code does not see
// what native code sets afterwards.
#pragma once

// Strings of the form NAME=VALUE, up to a NULL.
char *const *cilc_environment(void);

// NULL if there is no such variable.
const char *cilc_environment_value(const char *name);

// named_mutex.h: a mutex that processes share by name. Its file, and the locks on that, are .NET's, so a compiled
// program and one under dotnet exclude each other.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "runtime/threads/park.h"

typedef struct NamedMutex NamedMutex;

// Flags of cilc_named_mutex_open.
enum { NAME_GLOBAL = 1, NAME_OF_USER = 2, NAME_MAY_CREATE = 4, NAME_OWN_IF_NEW = 8 };

// The name is a file name. NULL, with errno set, on failure.
NamedMutex *cilc_named_mutex_open(const char *name, uint32_t flags, bool *is_new);
void cilc_named_mutex_close(NamedMutex *mutex);

WaitResult cilc_named_mutex_wait(NamedMutex *mutex, int32_t milliseconds);
WaitResult cilc_named_mutex_release(NamedMutex *mutex);

// library.h: the runtime as part of a library for C.
#pragma once

// The absolute folder of the shared library that holds this runtime. NULL if it is in the executable.
const char *cilc_library_folder(void);

// For library_entry.S. Starts the runtime if need be, and attaches the calling thread.
void cilc_admit_caller(void);

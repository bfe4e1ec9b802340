// native_libraries.h: the program's own native code: what is linked in, and what is put beside the output.
#pragma once
#include "compiler/driver/link.h"
#include "compiler/driver/program.h"

// Passes --native-library and --linker-arg on to the link.
void native_libraries_add_to_link(Link *link);

// Warns of each --direct-pinvoke that no assembly in use has a P/Invoke for.
void native_libraries_check_direct(const Program *program, const Options *options);

// Copies the libraries that the program may load: those of its packages, and those beside it that a DllImport or the
// link names. All are copied to the workspace before any is moved into place.
bool native_libraries_publish(const Program *program, const Link *link);

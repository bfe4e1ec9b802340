// static_libraries.h: ICU and OpenSSL, linked into a --static program.
//
// The class library's shims look their functions up by name. So each library comes with a table of those functions,
// which runtime/static_loading.c searches.
#pragma once
#include "compiler/driver/installation.h"
#include "compiler/driver/sysroot.h"
#include "compiler/driver/text.h"

typedef enum { STATIC_ICU, STATIC_OPENSSL } StaticLibrary;

// Adds the library's archives to `inputs`, and its table to the assembly text `glue`. Reports what is missing.
bool static_library_add(StaticLibrary which, const Installation *installation, const Sysroot *sysroot, PathList *inputs,
                        Text *glue);

// application.h: the assemblies and hints that only reflection needs.
#pragma once
#include "compiler/driver/program.h"

typedef struct {
    Program *program;
    const Options *options;
    Arena *arena;
} Application;

// Reports a --roots file that cannot be read, though only a program that needs metadata will read it.
bool application_check_files(const Options *options);

// The application must outlive the compilation.
ReflectionOptions application_reflection(Application *application);

// With --no-jit: warns of each place where the application may need the JIT.
void application_warn_of_dynamic_code(const Compilation *compilation);

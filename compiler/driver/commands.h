// commands.h: everything that cilc can be asked to do.
#pragma once
#include "compiler/driver/command.h"

// The compiler comes first, then the commands that have a name, then NULL.
extern const Command *const commands[];

// Runs the command that a command line names, which reports its failure.
bool commands_run(int argc, char **argv, Arena *arena);

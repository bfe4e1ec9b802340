// analysis_commands.h: the commands that look at an assembly or a program, and build nothing.
#pragma once
#include "compiler/driver/command.h"

extern const Command inspect_command, size_command;

// integrate_command.h: `cilc integrate`, which lets every project of the user publish with cilc.
#pragma once
#include "compiler/driver/command.h"

extern const Command integrate_command;

// assembler.h: the few lines of glue that a link needs besides compiled code, from assembly text to an object file.
#pragma once
#include "metadata/support/failure.h"

bool assemble_object(const char *text, const char *path, Failure *failure);

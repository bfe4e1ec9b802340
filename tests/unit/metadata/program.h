// program.h: a type system over the framework and the fixtures, made afresh for each test.
#pragma once
#include "metadata/types/member.h"

// Check defines a macro named `fail`, so it has to follow the function of that name.
#include <check.h>

extern TypeSystem *types;
extern Assembly *shapes, *broken;

// A suite of one case, which has the type system as its fixture.
Suite *suite_with_program(const char *name, TCase **tests);

// By reflection's names, in Shapes.dll or CoreLib unless the name says otherwise. A miss fails the test.
Type *type_named(const char *name);
Method *method_named(const char *type, const char *name);
Field *field_named(const char *type, const char *name);

// The operand of the method's first instruction with that opcode.
Token first_token(Method *method, Opcode opcode);

// constraints.h: what a generic variable asks of its argument, and so is known to be (ECMA-335 II.10.1.7).
#pragma once
#include "metadata/types/member.h"

// The definition that declares a method's variable. NULL for a type's.
Method *variable_declaring_method(Type *variable);

// The types that it is constrained to, over the variables of what declares it.
uint32_t variable_constraint_count(Type *variable);
Type *variable_constraint(Type *variable, uint32_t index);

// Whether the argument meets the constraints, with those arguments in place of the declarer's variables.
bool variable_accepts(Type *variable, Type *argument, TypeList type_arguments, TypeList method_arguments);

// Says that the argument at that position is not accepted.
void fail_for_constraint(Failure *failure, Type *definition, uint32_t position, Type *argument);

// As type_can_cast, except that a variable converts to whatever its constraints do.
bool type_converts_by_constraints(Type *from, Type *to);

// Whether it meets the constraint new().
bool type_has_public_constructor(Type *type);

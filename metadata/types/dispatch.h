// dispatch.h: which method a virtual call runs (ECMA-335 II.10.3 and II.12.2, with .NET's additions).
#pragma once
#include "metadata/types/member.h"

enum { NO_SLOT = -1 };

// The vtable slot of a class's virtual method. Object's are first, in metadata order. There is none for generic
// methods and interface methods, nor for a final method, or one of a sealed type, that overrides nothing.
int32_t method_slot(Method *method);

// For each slot, the method that introduced it. Arrays have System.Array's.
MethodList type_slots(Type *type);

// What a call to `method` runs on an object of exactly `type`, which must be castable to the method's owner. Handles
// class, interface, generic and static virtual methods, default implementations and variance. On a vector, the generic
// interfaces give SZArrayHelper's methods, instantiated on the interface's argument.
//
// NULL, with a failure that is .NET's exception for the call, when the implementation is abstract, missing or
// ambiguous.
Method *dispatch_resolve(Type *type, Method *method, Failure *failure);

// The same for an interface's method, as an interface map shows it: a class's method may be abstract. NULL for none.
Method *dispatch_resolve_declared(Type *type, Method *method);

// The override of Object.Finalize that the type has or inherits, or NULL.
Method *type_finalizer(Type *type);

// dynamic_casts.h: casts and calls for objects that implement IDynamicInterfaceCastable.
#pragma once
#include "compiler/import/import.h"

// Whether an object of this program may be an instance of the type without its class being one.
bool may_be_claimed(Import *import, Type *type);

// Asks the object if the IR_IS_INSTANCE fails. With `must_pass`, one that denies it throws.
IrValue *test_claim(Import *import, IrValue *test, bool must_pass);

// The code of an interface's method for an object that is not null.
IrValue *claimed_target(Import *import, Method *method, IrValue *object);

// Whether any object of the program, or of a plug-in, might claim an interface.
bool may_have_claims(Importer *importer);

// cast.h: which types convert to which (ECMA-335 I.8.7).
#pragma once
#include "metadata/types/type.h"

// Whether an object of exactly type `from`, boxed if that is a value type, is an instance of `to`. T is not taken for
// Nullable<T>.
bool type_can_cast(Type *from, Type *to);

// Whether `from` is `to`, or an instantiation of the same definition that converts to it.
bool type_matches_by_variance(Type *from, Type *to);

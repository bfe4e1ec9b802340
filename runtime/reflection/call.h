// call.h: calls code of any managed signature, with a vector of arguments.
#pragma once
#include "metadata/types/member.h"

// Where each piece of each argument and of the result goes. It lasts as long as the process.
typedef struct CilcCallShape CilcCallShape;

// Cached. `this` is the first argument: an object, or for a value type's method an address.
const CilcCallShape *cilc_call_shape(Method *method);

// Each argument is the address of a value, so a byref's is the address of that pointer. `result` has room for one, and
// may be inside an object; it is unused for void. Exceptions pass through.
void cilc_call(const CilcCallShape *shape, const void *code, void *const *arguments, void *result);

// If the result is a small struct that comes back in integer registers alone, gives how many, and for each the offset
// and size of its piece. Otherwise 0.
uint32_t cilc_call_result_pieces(const CilcCallShape *shape, uint8_t (*pieces)[2]);

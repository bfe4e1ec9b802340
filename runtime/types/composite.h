// composite.h: types that are built from others. Each exists once, in the image or else here, for the rest of the
// process.
#pragma once
#include "metadata/reader/element_type.h"
#include "runtime/abi/object.h"

// The SZARRAY, ARRAY, PTR or BYREF of an element. Only an ARRAY has a rank other than 0. The caller has checked that
// the type is legal.
const CilcMethodTable *cilc_composite_type(ElementType kind, const CilcMethodTable *element, uint32_t rank);

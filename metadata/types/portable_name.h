// portable_name.h: closed methods as text that can be read back, in another build of the program too:
//
//     [app]Shop.Cart`1+Line<[System.Private.CoreLib]System.Int32{0}>:Add#5f0c1d2e3a4b6978<[app]Item*>
//
// A vector is {0} and any other array {rank}. The digest is of the definition's unique name, and so tells overloads
// apart. In names, every byte but letters, digits, '_', '`' and the dots of a namespace or assembly is %XX.
#pragma once
#include "metadata/types/member.h"

// NULL if the method mentions a variable or a function pointer, or the text would pass a few thousand bytes.
const char *method_portable_name(Method *method, Arena *arena);

// NULL if the text is malformed, or names what no open assembly has. It opens none.
Method *method_from_portable_name(TypeSystem *system, const char *text);

// metadata.h: what the compiler adds to a program that reflects on members or makes code at run time.
#pragma once
#include "runtime/abi/object.h"

// A method or field that code names with ldtoken.
typedef struct {
    void *method, *field;  // The loader's, once it has read the description.
    uint8_t description[]; // See metadata/types/description.h.
} CilcMember;

// dynamic.h: methods whose bodies lie outside their image, so that each can be freed and the method used again.
#pragma once
#include "metadata/types/member.h"

// The method's creator owns it, and changes it only while nothing reads the method's body.
typedef struct {
    Bytes body, locals; // As in an image. The body's token for its locals is only nil or not.
    const char *trace_name;
    void *owner;
} DynamicMethod;

// Precedes any use of the method.
void method_make_dynamic(Method *method, DynamicMethod *dynamic);

// NULL for any other method. It takes no lock.
DynamicMethod *method_as_dynamic(const Method *method);

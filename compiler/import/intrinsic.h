// intrinsic.h: methods that the compiler expands at the call, in tables by subject.
#pragma once
#include "compiler/import/import.h"

typedef struct Intrinsic Intrinsic;

typedef struct {
    Import *import;
    IrBuilder *builder;
    const Intrinsic *intrinsic;
    Method *method;
    const Signature *signature;
    Item *arguments; // `this` is first.
    Item result;
} IntrinsicCall;

// An entry covers every overload. Its function may decline one, or some arguments, before it emits anything; the
// method's own body then serves.
struct Intrinsic {
    const char *type; // With its namespace.
    const char *name;
    bool (*expand)(IntrinsicCall *call);
    int variant;
    const char *detail;
};

// Each ends with an entry of NULLs.
extern const Intrinsic memory_intrinsics[], native_intrinsics[], math_intrinsics[], type_intrinsics[],
    object_intrinsics[];

static inline bool give(IntrinsicCall *call, Item result) {
    call->result = result;
    return true;
}

static inline bool give_value(IntrinsicCall *call, IrValue *value) {
    return give(call, item_of(call->import, value));
}

static inline bool give_integer(IntrinsicCall *call, int64_t integer) {
    return give(call, item_integer(call->import, IR_I32, integer));
}

// Gives the entry's variant.
bool expand_constant(IntrinsicCall *call);

// The method's first generic argument, or else its owner's.
static inline Type *generic_argument(const IntrinsicCall *call) {
    return call->method->arguments.count ? call->method->arguments.items[0] : call->method->owner->arguments.items[0];
}

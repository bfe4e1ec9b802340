// image.h: what a compiler would emit, written by hand for the runtime's tests.
#pragma once
#include "metadata/reader/element_type.h"
#include "runtime/abi/calls.h"
#include "runtime/abi/program.h"

typedef enum {
    OBJECT,
    RUNTIME_TYPE,
    VALUE_TYPE,
    INT32,
    UINT32,
    PAIR, // struct { long; object; }
    ANIMAL,
    DOG,
    PUPPY,
    CAT,
    PET,        // An interface of DOG.
    COLLECTION, // An interface of ARRAY.
    ARRAY,
    DOG_VECTOR,
    SEQUENCE, // interface <out T>, which vectors implement.
    SEQUENCE_OF_ANIMAL,
    SEQUENCE_OF_DOG,
    KENNEL, // Implements SEQUENCE_OF_DOG.
    TYPE_COUNT,
} TestType;

// Call this first.
void image_load(void);

CilcMethodTable *table_of(TestType type);

// What the runtime takes for the calling thread's id. 1 unless set.
extern _Thread_local int32_t image_thread_id;

// Called when a dispatch finds nothing.
extern void (*image_on_missing_dispatch)(const CilcMethodTable *table);

// frames.S: each calls `body` from a frame in the code section, with a landing pad as LLVM would describe it.

// Lists inner_clause and outer_clause. Gives the selector that its pad got, 1 or 2, or else 0.
int32_t call_in_try_catch(void (*body)(void));
extern CilcClause inner_clause, outer_clause;

// Its pad calls `finally`, and resumes. It destroys every callee-saved register, having saved them.
void call_in_try_finally(void (*body)(void), void (*finally)(void));

// Like call_in_try_catch with only outer_clause, and a finally inside that. Gives the selector, 2.
int32_t call_in_try_finally_catch(void (*body)(void), void (*finally)(void));

// symbol.h: everything in a compiled program that has an address. Symbols are interned, so they compare by address.
#pragma once
#include "metadata/types/member.h"

typedef enum {
    // Code. Each has an IrFunction.
    SYMBOL_METHOD, // With an `index` of BODY_FOR_NULL_THIS, the body that does not assume that `this` is not null.
    SYMBOL_FILTER, // The filter of clause `index` of the method.
    SYMBOL_SYNCHRONIZED,    // The body of a synchronized method, without its lock.
    SYMBOL_UNBOXING_THUNK,  // Calls a value type's method on a boxed `this`.
    SYMBOL_VIRTUAL_THUNK,   // Calls the method virtually, for a delegate that takes `this` as an argument.
    SYMBOL_NATIVE_ENTRY,    // Lets native code call a static method, or a delegate if `method` is Invoke.
    SYMBOL_NATIVE_CALL,     // Calls a native function pointer, which comes first, with the signature.
    SYMBOL_NATIVE_THUNK,    // A delegate type's way to call a native function. `method` is Invoke.
    SYMBOL_OPEN_THUNK,      // A delegate type's way to call a static method. `method` is Invoke.
    SYMBOL_MULTICAST_THUNK, // A delegate type's way to call its invocation list. `method` is Invoke.
    SYMBOL_FAILED_DISPATCH, // Throws what a call to `method` does on `type`, where it has no implementation.

    // Defined by the runtime, libc or a native shim, under the name `text`.
    SYMBOL_EXTERNAL,

    // Data. Each has a DataObject.
    SYMBOL_METHOD_TABLE,
    SYMBOL_TYPE_STATE, // A CilcTypeRecord, which starts with the RuntimeType object.
    SYMBOL_CLASS_INIT,
    SYMBOL_SINGLETON, // An object of a class without fields.
    SYMBOL_OBJECT,    // An object of class `type`, which the static constructor of `field`'s owner made at build time.
    SYMBOL_STRING,    // A string object.
    SYMBOL_TEXT,      // The bytes, with a terminator.
    SYMBOL_STATIC,
    SYMBOL_THREAD_STATIC_OFFSET, // 64 bits: where the field is in a thread's block.
    SYMBOL_NATIVE_CELL,          // Caches the address of a P/Invoke's function.
    SYMBOL_MEMBER,               // The CilcMember of `method` or `field`.
    SYMBOL_IMAGE_PART,           // What only other data refers to, under the name `text`.
} SymbolKind;

enum { BODY_FOR_NULL_THIS = 1 };

// The index of a SYMBOL_VIRTUAL_THUNK that fills a slot whose code was left to the JIT.
enum { THUNK_ASKS_LOADER = 1 };

typedef struct Symbol {
    SymbolKind kind;
    uint32_t id;      // Dense, in the order of creation.
    const char *name; // Unique, and the same in every run.
    Type *type;
    Method *method;
    Field *field;
    const Signature *signature;
    uint32_t index;
    Bytes bytes; // A string's UTF-16, or text.
} Symbol;

typedef struct SymbolTable SymbolTable;

SymbolTable *symbol_table_create(void);
void symbol_table_destroy(SymbolTable *table);
uint32_t symbol_count(SymbolTable *table);

// Interns by every member but `id` and `name`. The bytes and the signature are copied. Safe to call from several
// threads.
const Symbol *symbol_intern(SymbolTable *table, Symbol description);

// The name that such a symbol would have.
const char *symbol_name(Arena *arena, const Symbol *description);

const Symbol *symbol_of_method(SymbolTable *table, SymbolKind kind, Method *method);
const Symbol *symbol_of_type(SymbolTable *table, SymbolKind kind, Type *type);
const Symbol *symbol_of_field(SymbolTable *table, SymbolKind kind, Field *field);
const Symbol *symbol_of_text(SymbolTable *table, SymbolKind kind, const char *text);

static inline bool symbol_is_code(const Symbol *symbol) {
    return symbol->kind < SYMBOL_EXTERNAL;
}

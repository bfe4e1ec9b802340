// Methods: listing and instantiating them, and finding their code.
#include <stddef.h>

#include "metadata/types/attributes.h"
#include "metadata/types/constraints.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/virtual_order.h"
#include "runtime/abi/program.h"
#include "runtime/reflection/call.h"
#include "runtime/reflection/entries/entries.h"

static_assert(offsetof(Method, token) == 16 && offsetof(Method, definition) == 32 && offsetof(Method, arguments) == 48,
              "MethodEntity in Entities.cs");

Method *cilc_reflect_member_method(CilcMember *member) {
    return cilc_member_of(member).method;
}

Method *cilc_reflect_first_method(TableRef table) {
    MethodList methods = type_methods(cilc_type_of_table(table));
    return methods.count ? methods.items[0] : NULL;
}

Method *cilc_reflect_next_method(Method *method) {
    MethodList methods = type_methods(method->owner);
    const Metadata *metadata = cilc_metadata_of(method->owner->assembly);
    uint32_t index =
        table_list_position(metadata, method->token) - table_list_position(metadata, methods.items[0]->token);
    while (methods.items[index] != method) index++; // An array's methods have no rows.
    return index + 1 < methods.count ? methods.items[index + 1] : NULL;
}

Method *cilc_reflect_find_method(TableRef table, const char *name) {
    return type_find_method(cilc_type_of_table(table), name);
}

Method *cilc_reflect_default_constructor(TableRef table) {
    return type_default_constructor(cilc_type_of_table(table));
}

uint32_t cilc_reflect_virtual_count(TableRef table, bool with_statics) {
    return type_virtual_count(cilc_type_of_table(table), with_statics);
}

uint32_t cilc_reflect_virtual_number(Method *method) {
    return method_virtual_number(method);
}

Method *cilc_reflect_virtual_at(TableRef table, uint32_t number) {
    return type_virtual_at(cilc_type_of_table(table), number);
}

// NULL when the class has none.
Method *cilc_reflect_implementation(TableRef table, Method *method) {
    return dispatch_resolve_declared(cilc_type_of_table(table), method);
}

// The same method on another instantiation of its owner; itself if the table is of no such type.
Method *cilc_reflect_method_on(TableRef table, Method *method) {
    Type *owner = cilc_type_of_table(table);
    bool is_relative = owner != method->owner && owner->definition == method->owner->definition;
    return is_relative ? method_on(owner, method) : method;
}

// NULL when an argument breaks a constraint, and `offender` is then its position.
Method *cilc_reflect_instantiate_method(Method *method, const TableRef *tables, uint32_t count, uint32_t *offender) {
    TYPES_OF_TABLES(arguments, tables, count);
    TypeList variables = method->generic->arguments;
    for (*offender = 0; *offender < count; ++*offender)
        if (!variable_accepts(variables.items[*offender], arguments.items[*offender], method->owner->arguments,
                              arguments))
            return NULL;
    return method_instantiate(method, arguments);
}

bool cilc_reflect_method_is_open(Method *method) {
    EACH (argument, method->arguments)
        if ((*argument)->is_open) return true;
    return method->owner->is_open;
}

static const void *code_of(SymbolKind kind, Method *method) {
    Failure *failure = cilc_reflect_new_failure();
    if (!method_load(method, failure)) return NULL;
    if (kind == SYMBOL_METHOD) return cilc_method_code(method, failure);
    return cilc_symbol_address(symbol_of_method(cilc_loader_symbols(), kind, method), failure);
}

// By Methods.CodeKind.
const void *cilc_reflect_code(uint32_t kind, Method *method) {
    static const SymbolKind kinds[] = {SYMBOL_METHOD, SYMBOL_UNBOXING_THUNK, SYMBOL_VIRTUAL_THUNK, SYMBOL_OPEN_THUNK};
    return code_of(kinds[kind], method);
}

// Most bodies trust their callers to check `this`. The program's own have a second one (compiler/import/calls.c), which
// the JIT can supply; otherwise a thunk checks.
const void *cilc_reflect_code_for_null_this(Method *method) {
    if (!cilc_program.jit || method->owner->assembly->is_framework || (method->flags & METHOD_ABSTRACT))
        return code_of(SYMBOL_VIRTUAL_THUNK, method);
    Failure *failure = cilc_reflect_new_failure();
    Symbol body = {.kind = SYMBOL_METHOD, .method = method, .index = BODY_FOR_NULL_THIS};
    return method_load(method, failure) ? cilc_symbol_address(symbol_intern(cilc_loader_symbols(), body), failure)
                                        : NULL;
}

const void *cilc_reflect_virtual_code(TableRef table, Method *method) {
    return cilc_virtual_code(table, method, cilc_reflect_new_failure());
}

// As RuntimeMethodHandle.GetFunctionPointer.
const void *cilc_reflect_function_pointer(Method *method) {
    if (method_has_attribute(method, "System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute"))
        return code_of(SYMBOL_NATIVE_ENTRY, method);
    bool takes_box = type_is_value_type(method->owner) && (method->flags & METHOD_VIRTUAL);
    return code_of(takes_box ? SYMBOL_UNBOXING_THUNK : SYMBOL_METHOD, method);
}

const CilcCallShape *cilc_reflect_call_shape(Method *method) {
    return method_load(method, cilc_reflect_new_failure()) ? cilc_call_shape(method) : NULL;
}

// A struct's slot holds an Equals or GetHashCode that was made for it, or a thunk that finds one. Either stands for the
// method of ValueType with this name. NULL for other code.
static const char *name_in_value_type(const Symbol *code) {
    const Method *method = code->method;
    if (code->kind == SYMBOL_VIRTUAL_THUNK && code->index == THUNK_ASKS_LOADER)
        return type_is_known(method->owner, KNOWN_OBJECT) ? method->name : NULL;
    if (code->kind != SYMBOL_UNBOXING_THUNK || !(method->flags & METHOD_STATIC)) return NULL;
    return strcmp(method->name, "ValueEquals") == 0 ? "Equals" : "GetHashCode";
}

// NULL for code that is no method's.
Method *cilc_reflect_method_at(const void *code) {
    const Symbol *symbol = cilc_symbol_at(code);
    if (!symbol || !symbol->method) return NULL;
    const char *name = name_in_value_type(symbol);
    return name ? type_find_method(known_type(cilc_loader_types(), KNOWN_VALUE_TYPE), name) : symbol->method;
}

// Takes the clauses and locals out of the arena, which cilc_reflect_free_body releases.
typedef struct {
    IlBody il;
    LocalList locals;
    Arena arena;
} Body;

// NULL, with no failure, for a method without IL.
Body *cilc_reflect_read_body(Method *method) {
    Failure *failure = cilc_reflect_new_failure();
    if (!method_has_body(method)) return NULL;
    Body body = {0};
    if (method_body(method, &body.arena, &body.il, failure) &&
        resolve_locals(method, body.il.locals, &body.arena, &body.locals, failure)) {
        Body *kept = ARENA_NEW(&body.arena, Body);
        *kept = body;
        return kept;
    }
    arena_release(&body.arena);
    return NULL;
}

void cilc_reflect_free_body(Body *body) {
    Arena arena = body->arena;
    arena_release(&arena);
}

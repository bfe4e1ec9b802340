// Chooses how each kind of symbol gets its body, and caches the result.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compiler/import/import.h"
#include "compiler/import/table_facts.h"
#include "compiler/ir/simplify.h"
#include "metadata/types/attributes.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/dynamic.h"
#include "metadata/types/names.h"
#include "metadata/types/source.h"
#include "runtime/abi/metadata.h"

enum {
    MAX_NESTING = 48,
    MAX_NESTING_AT_RUN_TIME = 8, // On whatever is left of the calling thread's stack.
    // Recursion that branches makes too many instantiations long before it makes deep ones.
    DEEP_INSTANTIATION = 6,
    MAX_DEEP_INSTANCES = 1024,
    MAX_STEPS = 1 << 28,
};

Importer *importer_create(const ImporterOptions *options, Failure *failure) {
    static const char *const helper_names[][2] = {
#define HELPER(id, type, name) {type, name},
#include "compiler/import/helpers.def"
#undef HELPER
    };
    Importer *importer = calloc(1, sizeof *importer);
    if (!importer) abort();
    importer->options = *options;
    importer->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    importer->shapes.arena = &importer->arena;
    EACH (method, options->observed) map_add(&importer->arena, &importer->observed, MAP_KEY(*method, 0));
    bool ok = overlay_load(&importer->overlay, options->overlay, options->has_metadata, &importer->arena, failure);
    for (int i = 0; ok && i < HELPER_COUNT; i++) {
        importer->helpers[i] = overlay_find(options->overlay, helper_names[i][0], helper_names[i][1], failure);
        ok = importer->helpers[i];
    }
    if (ok) return importer;
    importer_destroy(importer);
    return NULL;
}

void importer_destroy(Importer *importer) {
    arena_release(&importer->arena);
    free(importer);
}

const Symbol *import_helper(Importer *importer, Helper helper) {
    return symbol_of_method(importer->options.symbols, SYMBOL_METHOD, importer->helpers[helper]);
}

bool import_setting(Importer *importer, const char *name, bool *value) {
    EACH (setting, importer->options.settings) {
        if (strcmp(setting->key, name) != 0) continue;
        *value = strcasecmp(setting->value, "true") == 0;
        return *value || strcasecmp(setting->value, "false") == 0;
    }
    return false;
}

void import_abandon(Import *import) {
    longjmp(import->escape, 1);
}

void import_invalid(Import *import) {
    fail(&import->failure, FAILURE_INVALID_PROGRAM, "Common Language Runtime detected an invalid program.");
    import_abandon(import);
}

void import_spend(Import *import, uint64_t steps) {
    import->steps += steps;
    if (import->steps + (uint64_t)import->builder.function->value_count * STEPS_PER_ALLOCATION <= MAX_STEPS) return;
    fail(&import->failure, FAILURE_NOT_SUPPORTED, "cilc did not compile %s: it is too large or too complex.",
         method_display_name(import->symbol->method));
    import_abandon(import);
}

uint32_t method_instantiation_depth(Method *method) {
    uint32_t depth = method->owner->depth;
    EACH (argument, method->arguments)
        if ((*argument)->depth >= depth) depth = (*argument)->depth + 1;
    return depth;
}

bool import_was_observed(const Importer *importer, Method *method) {
    return map_get(&importer->observed, MAP_KEY(method, 0));
}

static bool within_budget(Importer *importer, Method *method) {
    uint32_t depth = method_instantiation_depth(method);
    if (depth < DEEP_INSTANTIATION || importer->options.is_at_run_time || import_was_observed(importer, method))
        return true;
    uint32_t *count = map_get(&importer->deep_instances, MAP_KEY(method->definition, 0));
    if (!count) {
        count = ARENA_NEW(&importer->arena, uint32_t);
        map_put(&importer->arena, &importer->deep_instances, MAP_KEY(method->definition, 0), count);
    }
    return depth <= MAX_INSTANTIATION_DEPTH && ++*count <= MAX_DEEP_INSTANCES;
}

// The size of the IL that a method really runs, and its last byte. False when it has none.
static bool peek_body(Importer *importer, Method *method, uint32_t *size, uint8_t *last) {
    pthread_mutex_lock(&importer->lock);
    Method *source = overlay_body_of(&importer->overlay, method);
    pthread_mutex_unlock(&importer->lock);
    Arena scratch = {0};
    IlBody body;
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    bool found = method_has_body(source) && method_body(source, &scratch, &body, &ignored) && body.code.size;
    if (found) {
        *size = body.code.size;
        *last = body.code.data[body.code.size - 1];
    }
    arena_release(&scratch);
    return found;
}

bool import_is_short(Importer *importer, Method *method, uint32_t limit) {
    uint32_t size;
    uint8_t last;
    return peek_body(importer, method, &size, &last) && size <= limit;
}

Method *import_static_constructor(Importer *importer, Type *type) {
    pthread_mutex_lock(&importer->lock);
    void *answer = map_get(&importer->static_constructors, MAP_KEY(type, 0));
    if (!answer) {
        Method *constructor = type_static_constructor(type);
        uint32_t size;
        uint8_t last;
        bool is_empty = !constructor || (peek_body(importer, constructor, &size, &last) && size == 1);
        const BuildTimeValues *values = &importer->options.build_time;
        bool has_run = !is_empty && values->evaluate && values->evaluate(values->context, type);
        answer = is_empty || has_run ? (void *)importer : constructor;
        map_put(&importer->arena, &importer->static_constructors, MAP_KEY(type, 0), answer);
    }
    pthread_mutex_unlock(&importer->lock);
    return answer == importer ? NULL : answer;
}

// A struct without overrides gets Equals and GetHashCode made for its fields. They take `this` as its own methods do.
Method *import_resolve_virtual(Importer *importer, Type *type, Method *method, Failure *failure) {
    Method *target = dispatch_resolve(type, method, failure);
    if (!target || !type_is_known(target->owner, KNOWN_VALUE_TYPE) || !type_is_value_type(type)) return target;
    if (strcmp(target->name, "ToString") == 0) return target;
    Helper helper = strcmp(target->name, "Equals") == 0 ? HELPER_VALUE_EQUALS : HELPER_VALUE_HASH;
    return method_instantiate(importer->helpers[helper], (TypeList){&type, 1});
}

bool takes_byref_this(const Importer *importer, Method *target) {
    return method_signature(target)->has_this ? type_is_value_type(target->owner)
                                              : target->owner == importer->helpers[HELPER_VALUE_EQUALS]->owner;
}

const Symbol *import_dispatch_target(Importer *importer, Type *type, Method *method) {
    SymbolTable *symbols = importer->options.symbols;
    Failure failure = {.kind = FAILURE_NONE};
    Method *target = import_resolve_virtual(importer, type, method, &failure);
    if (!target)
        return symbol_intern(symbols, (Symbol){.kind = SYMBOL_FAILED_DISPATCH, .type = type, .method = method});
    return symbol_of_method(symbols, takes_byref_this(importer, target) ? SYMBOL_UNBOXING_THUNK : SYMBOL_METHOD,
                            target);
}

static void build_unboxing_thunk(Import *import) {
    Item *arguments = own_arguments(import);
    arguments[0] = item_address(ir_at(arguments[0].value, sizeof(CilcObject), ALIAS_UNKNOWN));
    import->prefixes.is_tail = true;
    return_item(import, call_method(import, import->symbol->method, arguments));
}

static void build_synchronized(Import *import) {
    IrBuilder *builder = &import->builder;
    Method *method = import->symbol->method;
    Item *arguments = own_arguments(import);
    Item target = method->flags & METHOD_STATIC ? item_type_object(import, method->owner) : arguments[0];
    call_helper(import, HELPER_ENTER_LOCK, &target);

    IrRegion *region = ir_new_region(builder, IR_REGION_CLEANUP);
    IrBlock *body = ir_new_block(builder, region), *done = ir_new_block(builder, NULL);
    region->handler = ir_new_block(builder, NULL);
    ir_jump(builder, body);
    ir_start_block(builder, body);
    const Symbol *inner = symbol_of_method(import->symbols, SYMBOL_SYNCHRONIZED, method);
    Item result = call_code(import, import->abi, ir_symbol(builder, IR_PTR, inner, 0), arguments);
    ir_jump(builder, done);

    ir_start_block(builder, done);
    call_helper(import, HELPER_EXIT_LOCK, &target);
    return_item(import, result);

    ir_start_block(builder, region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    call_helper(import, HELPER_EXIT_LOCK, &target);
    ir_emit(builder, IR_RESUME, IR_VOID, IR_LIST(flight));
}

// Methods that the compiler expands at each call still need a body when their address is taken.
static bool build_from_call(Import *import, Method *method) {
    Item *arguments = own_arguments(import), result;
    bool is_invoke = type_is_delegate(method->owner) && strcmp(method->name, "Invoke") == 0;
    bool is_accessor = method->array_method && method->array_method != ARRAY_CONSTRUCTOR;
    if (is_invoke || is_accessor || overlay_extern(import, method))
        result = call_method(import, method, arguments);
    else if (!call_intrinsic(import, method, arguments, &result))
        return false;
    return_item(import, result);
    return true;
}

static void build_bodiless(Import *import, Method *method) {
    PInvoke pinvoke;
    if (build_accessor(import, method)) return;
    if (method_pinvoke(method, &pinvoke))
        build_pinvoke(import, &pinvoke);
    else if (type_is_delegate(method->owner))
        fail(&import->failure, FAILURE_NOT_SUPPORTED, "Operation is not supported on this platform.");
    else if (method->owner->assembly->is_framework)
        fail(&import->failure, FAILURE_NOT_SUPPORTED, "cilc does not implement %s.", method_display_name(method));
    else
        fail(&import->failure, FAILURE_BAD_IMAGE, "Bad IL format.");
    if (import->failure.kind != FAILURE_NONE) import_abandon(import);
}

static void build_virtual_thunk(Import *import) {
    Item *arguments = own_arguments(import);
    arguments[0].known.non_null = false;
    import->prefixes.is_tail = true;
    return_item(import, call_virtual(import, import->symbol->method, arguments));
}

static void build_late_thunk(Import *import) {
    IrBuilder *builder = &import->builder;
    Item *arguments = own_arguments(import);
    IrValue *key = ir_constant(builder, IR_I64, (int64_t)table_dispatch_key(import->symbol->method));
    IrValue *table = ir_load_table(builder, arguments[0].value);
    IrValue *code = call_runtime(import, "cilc_resolve_dispatch", IR_PTR, 0, IR_LIST(table, key));
    import->prefixes.is_tail = true;
    return_item(import, call_code(import, import->abi, code, arguments));
}

static void build_deferred(Import *import, Method *method) {
    IrBuilder *builder = &import->builder;
    builder->function->flags |= IR_FUNCTION_DEFERRED | IR_FUNCTION_HIDDEN;
    Item *arguments = own_arguments(import), member = item_member(import, (Member){.method = method});
    IrAddress known = ir_at(item_value(import, member), offsetof(CilcMember, code), ALIAS_ANY);
    known.flags = IR_VOLATILE;
    IrBlock *unknown = ir_new_block(builder, NULL), *call = ir_new_block(builder, NULL);
    ir_branch(builder, ir_load(builder, IR_PTR, known), call, unknown);
    ir_start_block(builder, unknown);
    call_helper(import, HELPER_DEFERRED_CODE, &member);
    ir_jump(builder, call);
    ir_start_block(builder, call);
    import->prefixes.is_tail = true;
    return_item(import, call_code(import, import->abi, ir_load(builder, IR_PTR, known), arguments));
}

static void build_over_budget(Import *import, Method *method) {
    if (!import->importer->options.allows_jit) {
        fail(&import->failure, FAILURE_NOT_SUPPORTED, "cilc did not compile %s: its generic arguments nest too deeply.",
             method_display_name(method));
        import_abandon(import);
    }
    build_deferred(import, method);
}

static void build_method(Import *import, Method *method) {
    if (!method_load(method, &import->failure)) import_abandon(import);
    if (method->owner->is_open) import_invalid(import);
    if (import->defers || !within_budget(import->importer, method)) {
        build_over_budget(import, method);
        return;
    }
    if (build_from_call(import, method)) return;
    if (!method_has_body(import->context))
        build_bodiless(import, import->context);
    else if (method->impl_flags & METHOD_IMPL_SYNCHRONIZED)
        build_synchronized(import);
    else
        import_il(import);
}

static void build(Import *import) {
    const Symbol *symbol = import->symbol;
    switch (symbol->kind) {
    case SYMBOL_METHOD: build_method(import, symbol->method); break;
    case SYMBOL_FILTER:
    case SYMBOL_SYNCHRONIZED: import_il(import); break;
    case SYMBOL_UNBOXING_THUNK: build_unboxing_thunk(import); break;
    case SYMBOL_VIRTUAL_THUNK:
        (symbol->index == THUNK_ASKS_LOADER ? build_late_thunk : build_virtual_thunk)(import);
        break;
    case SYMBOL_NATIVE_ENTRY: build_native_entry(import); break;
    case SYMBOL_NATIVE_CALL: build_native_call(import); break;
    case SYMBOL_NATIVE_THUNK: build_native_thunk(import); break;
    case SYMBOL_OPEN_THUNK: build_open_thunk(import); break;
    case SYMBOL_MULTICAST_THUNK: build_multicast_thunk(import); break;
    case SYMBOL_FAILED_DISPATCH:
        dispatch_resolve(symbol->type, symbol->method, &import->failure);
        import_abandon(import);
    default: abort();
    }
}

static const Abi *abi_of_symbol(Import *import) {
    ShapeCache *shapes = &import->importer->shapes;
    const Symbol *symbol = import->symbol;
    Type *pointer = type_pointer_to(known(import, KNOWN_VOID));
    if (symbol->kind == SYMBOL_NATIVE_CALL) return abi_of_signature(shapes, symbol->signature, pointer);
    if (symbol->kind != SYMBOL_FILTER) return abi_of_method(shapes, symbol->method);
    Signature filter = {.result = known(import, KNOWN_INT32), .parameters = {&pointer, 1}};
    return abi_of_signature(shapes, &filter, known(import, KNOWN_OBJECT));
}

// .NET has no frame for the overlay's own methods or a delegate's, and has always inlined those of the framework that
// ask for it.
static bool has_no_frame(Import *import) {
    Method *method = import->symbol->method;
    Assembly *assembly = method->owner->assembly;
    return assembly == import->importer->options.overlay || type_is_delegate(method->owner) ||
           (assembly->is_framework && (method->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING)) ||
           (import->context != method &&
            method_has_attribute(import->context, "System.Diagnostics.StackTraceHiddenAttribute"));
}

static uint32_t function_flags(Import *import) {
    const Symbol *symbol = import->symbol;
    bool is_wrapper = symbol->kind == SYMBOL_METHOD && (symbol->method->impl_flags & METHOD_IMPL_SYNCHRONIZED);
    if (is_wrapper ||
        (symbol->kind != SYMBOL_METHOD && symbol->kind != SYMBOL_SYNCHRONIZED && symbol->kind != SYMBOL_FILTER))
        return IR_FUNCTION_HIDDEN;
    uint32_t flags = has_no_frame(import) ? IR_FUNCTION_HIDDEN : 0;
    if (method_has_source(symbol->method)) flags |= IR_FUNCTION_EXACT_LINES;
    if (import->context->impl_flags & (METHOD_IMPL_NO_INLINING | METHOD_IMPL_NO_OPTIMIZATION))
        flags |= IR_FUNCTION_NO_INLINE;
    else if (import->context->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING)
        flags |= IR_FUNCTION_INLINE_HINT;
    return flags;
}

static void begin(Import *import) {
    import->builder = ir_begin_function(import->builder.arena, import->symbol, import->abi->signature);
    import->builder.function->flags = function_flags(import);
    import->flow = NULL;
    import->prefixes = (Prefixes){0};
    import->has_ended = false;
}

static void build_or_throw(Import *import) {
    if (setjmp(import->escape) == 0) {
        if (import->failure.kind != FAILURE_NONE) import_abandon(import);
        begin(import);
        build(import);
    } else {
        begin(import);
        throw_failure(import, &import->failure);
    }
}

// The caller has set the importer, the symbol and the builder's arena.
static IrFunction *import_symbol(Import *import) {
    Importer *importer = import->importer;
    const Symbol *symbol = import->symbol;
    import->types = importer->options.types;
    import->symbols = importer->options.symbols;
    importer->nesting++;
    import->context = symbol->method ? overlay_body_of(&importer->overlay, symbol->method) : NULL;
    import->abi = abi_of_symbol(import);
    build_or_throw(import);
    IrFunction *function = import->builder.function;
    ir_simplify(function);
    if (function->flags & IR_FUNCTION_NO_RETURN) function->flags |= IR_FUNCTION_COLD;
    arena_release(&import->scratch);
    importer->nesting--;
    return function;
}

IrFunction *import_function(Importer *importer, const Symbol *symbol) {
    pthread_mutex_lock(&importer->lock);
    IrFunction *function = map_get(&importer->functions, MAP_KEY(symbol, 0));
    if (!function) {
        map_put(&importer->arena, &importer->functions, MAP_KEY(symbol, 0), importer);
        function = import_symbol(&(Import){.importer = importer, .symbol = symbol, .builder.arena = &importer->arena});
        map_put(&importer->arena, &importer->functions, MAP_KEY(symbol, 0), function);
    }
    pthread_mutex_unlock(&importer->lock);
    return function;
}

static IrFunction *import_uncached(Import *import) {
    pthread_mutex_lock(&import->importer->lock);
    IrFunction *function = import_symbol(import);
    pthread_mutex_unlock(&import->importer->lock);
    return function;
}

IrFunction *import_copy(Importer *importer, const Symbol *symbol, Arena *arena, Failure *failure) {
    Import import = {.importer = importer, .symbol = symbol, .builder.arena = arena, .failure = *failure};
    IrFunction *function = import_uncached(&import);
    *failure = import.failure;
    return function;
}

IrFunction *import_deferred(Importer *importer, const Symbol *symbol, Arena *arena) {
    return import_uncached(&(Import){.importer = importer, .symbol = symbol, .builder.arena = arena, .defers = true});
}

// Accessors and wrappers may inline, static getters may be constants whatever their size, and throw helpers end paths.
static bool may_fold(Importer *importer, Method *method) {
    enum { SMALL = 48, THROWER = 256, GETTER = 2048, THROW_ENCODING = 0x7A };
    uint32_t size;
    uint8_t last;
    if (!peek_body(importer, method, &size, &last)) return true;
    const Signature *signature = method_signature(method);
    bool is_getter =
        !signature->has_this && !signature->parameters.count && !type_is_known(signature->result, KNOWN_VOID);
    bool is_generic_wrapper =
        (method->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING) && method_instantiation_depth(method);
    return size <= (is_getter || is_generic_wrapper ? GETTER : last == THROW_ENCODING ? THROWER : SMALL);
}

const IrFunction *import_early(Import *import, const Symbol *symbol) {
    Importer *importer = import->importer;
    if (method_as_dynamic(symbol->method) || !may_fold(importer, symbol->method)) return NULL;
    if (importer->options.is_at_run_time && method_instantiation_depth(symbol->method) >= DEEP_INSTANTIATION)
        return NULL;
    void *cached = map_get(&importer->functions, MAP_KEY(symbol, 0));
    if (cached) return cached == importer ? NULL : cached;
    uint32_t limit = importer->options.is_at_run_time ? MAX_NESTING_AT_RUN_TIME : MAX_NESTING;
    return importer->nesting < limit ? import_function(importer, symbol) : NULL;
}

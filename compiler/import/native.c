// The functions that cross between managed and native code: P/Invokes, calls through pointers, and callbacks.
#include "compiler/import/native.h"

#include <stddef.h>
#include <string.h>

#include "metadata/support/text.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"
#include "runtime/abi/calls.h"

const Symbol *overlay_extern(Import *import, Method *method) {
    PInvoke pinvoke;
    if (method->owner->assembly != import->importer->overlay.assembly || !method_pinvoke(method, &pinvoke) ||
        strcmp(pinvoke.library, RUNTIME_LIBRARY) != 0)
        return NULL;
    return symbol_of_text(import->symbols, SYMBOL_EXTERNAL, pinvoke.entry_point);
}

static bool disables_marshalling(Assembly *assembly) {
    return assembly_find_attribute(assembly, "System.Runtime.CompilerServices.DisableRuntimeMarshallingAttribute",
                                   NULL);
}

// Out of line, the callers' frames stand still while the collector reads them.
void enter_native_mode(Import *import) {
    IrFunction *function = import->builder.function;
    function->flags = (function->flags & ~IR_FUNCTION_INLINE_HINT) | IR_FUNCTION_NO_INLINE;
    call_runtime(import, "cilc_enter_native", IR_VOID, IR_NO_UNWIND, 0, NULL);
}

void leave_native_mode(Import *import) {
    call_runtime(import, "cilc_leave_native", IR_VOID, IR_NO_UNWIND, 0, NULL);
}

static Type *type_of_word(Import *import, IrType type) {
    if (type == IR_PTR) return type_pointer_to(known(import, KNOWN_VOID));
    if (ir_is_float(type)) return known(import, type == IR_F32 ? KNOWN_SINGLE : KNOWN_DOUBLE);
    return known(import, type == IR_I32 ? KNOWN_INT32 : KNOWN_INT64);
}

// A managed signature that is passed exactly as the IR's is.
static const Signature *signature_of_words(Import *import, const IrSignature *words) {
    Arena *arena = &import->importer->arena; // A symbol will refer to it.
    Type **parameters = ARENA_ARRAY(arena, Type *, words->parameter_count);
    for (uint32_t i = 0; i < words->parameter_count; i++) parameters[i] = type_of_word(import, words->parameters[i]);
    Type *result = words->result_count ? type_of_word(import, words->results[0]) : known(import, KNOWN_VOID);
    if (words->result_count > 1)
        result = native_helper_type(import, "Pair`2", result, type_of_word(import, words->results[1]));
    Signature signature = {
        .convention = CONVENTION_UNMANAGED, .result = result, .parameters = {parameters, words->parameter_count}};
    return arena_copy(arena, &signature, sizeof signature);
}

static const Abi *abi_with_code(Import *import, const Signature *signature) {
    return abi_of_signature(&import->importer->shapes, signature, type_pointer_to(known(import, KNOWN_VOID)));
}

static IrValue *native_caller(Import *import, const Signature *signature, uint32_t options) {
    Symbol symbol = {.kind = SYMBOL_NATIVE_CALL, .signature = signature, .index = options};
    return ir_symbol(&import->builder, IR_PTR, symbol_intern(import->symbols, symbol), 0);
}

IrValue *call_in_native_mode(Import *import, const IrSignature *words, IrValue *code, IrValue *const *arguments) {
    const Signature *signature = signature_of_words(import, words);
    IrValue **operands = ARENA_ARRAY(&import->scratch, IrValue *, words->parameter_count + 1);
    operands[0] = code;
    for (uint32_t i = 0; i < words->parameter_count; i++) operands[i + 1] = arguments[i];
    return ir_call(&import->builder, abi_with_code(import, signature)->signature,
                   native_caller(import, signature, NATIVE_CALL_TRUSTS_CODE), operands);
}

// NULL after it has made the function throw.
static NativeStub *plan_or_throw(Import *import, const NativeRequest *request) {
    Conversion refusal = {0};
    if (request->is_raw && (request->flags & PINVOKE_SET_LAST_ERROR))
        refusal.problem = "Setting SetLastError to 'true' is not supported when runtime marshalling is disabled.";
    if (request->is_raw && request->returns_hresult)
        refusal.problem =
            "Setting PreserveSig to false for a P/Invoke is not supported when runtime marshalling is disabled.";
    NativeStub *stub = refusal.problem ? NULL : plan_stub(import, request, &refusal);
    if (!stub) throw_refusal(import, &refusal);
    return stub;
}

static Item text_address(Import *import, const char *text) {
    return item_of(import, ir_symbol(&import->builder, IR_PTR, symbol_of_text(import->symbols, SYMBOL_TEXT, text), 0));
}

// The DllImportSearchPath of the method or else of its assembly, or -1.
static int32_t search_path_of(Method *method) {
    static const char name[] = "System.Runtime.InteropServices.DefaultDllImportSearchPathsAttribute";
    Assembly *assembly = method->owner->assembly;
    AttributeArguments arguments;
    int32_t path = -1;
    if (attribute_find(assembly, method->token, name, &arguments) ||
        assembly_find_attribute(assembly, name, &arguments))
        attribute_read_int32(&arguments, &path);
    return path;
}

// The function is looked up on the first call, as on .NET, and then kept in a cell.
static IrValue *bind_lazily(Import *import, const PInvoke *pinvoke) {
    IrBuilder *builder = &import->builder;
    const Symbol *symbol = symbol_of_method(import->symbols, SYMBOL_NATIVE_CELL, import->context);
    IrAddress cell = ir_at(ir_symbol(builder, IR_PTR, symbol, 0), 0, ALIAS_ANY);
    IrBlock *unbound = ir_new_block(builder, NULL), *bound = ir_new_block(builder, NULL);
    IrBlock *test = builder->block;
    ir_branch(builder, ir_load(builder, IR_PTR, cell), bound, unbound);
    test->last->likelihood = 0.999F;
    ir_start_block(builder, unbound);
    call_helper(import, HELPER_RESOLVE_NATIVE,
                (Item[]){item_address(cell), item_of(import, table_of(import, import->context->owner)),
                         text_address(import, pinvoke->library), text_address(import, pinvoke->entry_point),
                         item_integer(import, IR_I32, search_path_of(import->context))});
    ir_jump(builder, bound);
    ir_start_block(builder, bound);
    return ir_load(builder, IR_PTR, cell);
}

static bool is_direct(const Importer *importer, const PInvoke *pinvoke) {
    EACH (rule, importer->options.direct_pinvokes)
        if (pinvoke_is_named(pinvoke, *rule)) return true;
    return false;
}

// A program with metadata finds its embedded assemblies among the files (runtime/reflection/assembly_files.h).
static const char *shim_name(const Importer *importer, const char *entry_point) {
    static const char *const wrappers[] = {"cilc_SystemNative_Open", "cilc_SystemNative_Stat",
                                           "cilc_SystemNative_LStat"};
    for (size_t i = 0; importer->options.has_metadata && i < COUNT_OF(wrappers); i++)
        if (strcmp(wrappers[i] + strlen("cilc_"), entry_point) == 0) return wrappers[i];
    return entry_point;
}

// The framework's native shims are linked in.
static IrValue *bind(Import *import, const PInvoke *pinvoke) {
    bool is_shim = import->context->owner->assembly->is_framework && text_starts_with(pinvoke->library, "libSystem.");
    if (is_shim && strcmp(pinvoke->library, "libSystem.Globalization.Native") == 0)
        call_helper(import, HELPER_LOAD_ICU, NULL);
    if (is_shim && strcmp(pinvoke->entry_point, "CryptoNative_EnsureOpenSslInitialized") == 0)
        call_native_helper(import, "OpenSsl", "Require", NULL);
    if (!is_shim && !is_direct(import->importer, pinvoke)) return bind_lazily(import, pinvoke);
    const char *name = is_shim ? shim_name(import->importer, pinvoke->entry_point) : pinvoke->entry_point;
    return ir_symbol(&import->builder, IR_PTR, symbol_of_text(import->symbols, SYMBOL_EXTERNAL, name), 0);
}

void build_pinvoke(Import *import, const PInvoke *pinvoke) {
    Method *method = import->context;
    if (method->owner->assembly->is_framework && strcmp(pinvoke->library, "QCall") == 0)
        fail(&import->failure, FAILURE_NOT_SUPPORTED,
             "cilc does not implement the runtime entry point %s, which %s calls.", pinvoke->entry_point,
             type_display_name(method->owner));
    if (import->failure.kind != FAILURE_NONE) import_abandon(import);
    initialize_for_method(import, method);
    NativeRequest request = {.signature = method_signature(method),
                             .declaration = method,
                             .flags = pinvoke->flags,
                             .is_raw = disables_marshalling(method->owner->assembly),
                             .suppresses_transition = method_has_attribute(
                                 method, "System.Runtime.InteropServices.SuppressGCTransitionAttribute"),
                             .returns_hresult = !(method->impl_flags & METHOD_IMPL_PRESERVE_SIGNATURE)};
    NativeStub *stub = plan_or_throw(import, &request);
    if (stub) call_through_stub(stub, bind(import, pinvoke), own_arguments(import));
}

void build_native_call(Import *import) {
    uint32_t options = import->symbol->index;
    NativeRequest request = {.signature = import->symbol->signature,
                             .is_raw = !(options & NATIVE_CALL_MARSHALS),
                             .suppresses_transition = options & NATIVE_CALL_KEEPS_MODE};
    Item *arguments = own_arguments(import);
    arguments[0].known.non_null = options & NATIVE_CALL_TRUSTS_CODE;
    NativeStub *stub = plan_or_throw(import, &request);
    if (stub) call_through_stub(stub, check_not_null(import, arguments[0]), arguments + 1);
}

Item call_native_pointer(Import *import, const Signature *signature, Item *code_and_arguments) {
    uint32_t options = (disables_marshalling(import->context->owner->assembly) ? 0 : NATIVE_CALL_MARSHALS) |
                       (signature->suppresses_gc_transition ? NATIVE_CALL_KEEPS_MODE : 0);
    return call_code(import, abi_with_code(import, signature), native_caller(import, signature, options),
                     code_and_arguments);
}

static NativeRequest delegate_request(Method *invoke) {
    return (NativeRequest){.signature = method_signature(invoke),
                           .declaration = invoke,
                           .flags = delegate_pinvoke_flags(invoke->owner),
                           .is_raw =
                               !invoke->owner->assembly->is_framework && disables_marshalling(invoke->owner->assembly)};
}

void build_native_thunk(Import *import) {
    NativeRequest request = delegate_request(import->symbol->method);
    NativeStub *stub = plan_or_throw(import, &request);
    if (!stub) return;
    Item *arguments = own_arguments(import);
    Field *pointer = core_field(import, known(import, KNOWN_DELEGATE), "_methodPtrAux");
    call_through_stub(stub, item_as(import, load_instance_field(import, pointer, arguments[0]), IR_PTR), arguments + 1);
}

// No exception may unwind through native frames, so one that gets this far ends the process.
static void protect_native_caller(Import *import) {
    IrBuilder *builder = &import->builder;
    IrRegion *region = ir_new_region(builder, IR_REGION_CATCH);
    region->selector = symbol_of_type(import->symbols, SYMBOL_METHOD_TABLE, known(import, KNOWN_OBJECT));
    region->handler = ir_new_block(builder, NULL);
    IrBlock *body = ir_new_block(builder, region);
    ir_jump(builder, body);
    ir_start_block(builder, region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    IrValue *exception = ir_load(builder, IR_REF, ir_at(flight, offsetof(CilcFlight, exception), ALIAS_UNKNOWN));
    call_thrower(import, HELPER_UNHANDLED, item_of(import, exception));
    ir_start_block(builder, body);
}

static NativeStub *plan_entry(Import *import, Method *method, Conversion *refusal) {
    bool is_static = method->flags & METHOD_STATIC;
    NativeRequest request = is_static ? (NativeRequest){.signature = method_signature(method),
                                                        .is_raw = disables_marshalling(method->owner->assembly)}
                                      : delegate_request(method);
    request.is_callback = true;
    NativeStub *stub = plan_stub(import, &request, refusal);
    if (!is_static || (stub && !stub_converts(stub))) return stub;
    *refusal = (Conversion){.problem = "Non-blittable parameter types are invalid for UnmanagedCallersOnly methods.",
                            .failure = FAILURE_INVALID_PROGRAM};
    return NULL;
}

// The method is static, or a delegate type's Invoke. The entry of that is reached through a callback's cell.
void build_native_entry(Import *import) {
    IrBuilder *builder = &import->builder;
    Method *method = import->symbol->method;
    Conversion refusal;
    NativeStub *stub = plan_entry(import, method, &refusal);
    builder->function->signature = stub ? stub_signature(stub) : ir_signature(builder->arena, IR_VOID, 0, NULL);
    IrValue *cell = method->flags & METHOD_STATIC
                        ? NULL
                        : call_runtime(import, "cilc_current_callback", IR_PTR, IR_NO_UNWIND, 0, NULL);
    IrValue *frame = ir_slot(builder, ir_new_slot(builder, sizeof(CilcCallbackFrame), _Alignof(CilcCallbackFrame)));
    call_runtime(import, "cilc_enter_managed", IR_VOID, IR_NO_UNWIND, IR_LIST(frame));
    protect_native_caller(import);
    if (!stub) {
        throw_refusal(import, &refusal);
        return;
    }
    Item delegate;
    if (cell)
        delegate = call_native_helper(import, "Callback", "DelegateOf",
                                      (Item[]){item_of(import, cell), item_type_object(import, method->owner)});
    IrValue *results[IR_MAX_RESULTS];
    answer_through_stub(stub, method, cell ? &delegate : NULL, results);
    call_runtime(import, "cilc_leave_managed", IR_VOID, IR_NO_UNWIND, IR_LIST(frame));
    ir_emit(builder, IR_RETURN, IR_VOID, builder->function->signature->result_count, results);
}

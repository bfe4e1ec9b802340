// Strings, arrays, enums and the program's entry.
#include <stddef.h>

#include "compiler/import/intrinsic.h"
#include "metadata/types/layout.h"

static bool expand_length(IntrinsicCall *call) {
    return give_value(call, array_length(call->import, call->arguments[0]));
}

static bool expand_character(IntrinsicCall *call) {
    Import *import = call->import;
    IrValue *index = checked_index(import, call->arguments[1], array_length(import, call->arguments[0]));
    IrValue *chars = ir_address_value(
        call->builder, ir_at(item_value(import, call->arguments[0]), offsetof(CilcString, chars), ALIAS_ANY));
    // No field or array element shares a character's place, so only a store through a byref can change it.
    IrAddress address = ir_at(ir_element(call->builder, chars, index, sizeof(uint16_t)), 0, ALIAS_STATIC);
    return give(call, load_value(import, known(import, KNOWN_CHAR), address));
}

static bool expand_allocate_string(IntrinsicCall *call) {
    Item length = call->arguments[call->signature->parameters.count - 1];
    return give(call, allocate_vector(call->import, known(call->import, KNOWN_STRING), length));
}

static bool expand_method_table(IntrinsicCall *call) {
    return give_value(call, ir_load_table(call->builder, check_not_null(call->import, call->arguments[0])));
}

// The address of the data that a field's token names, or NULL.
static IrValue *token_data(Import *import, Item token, uint32_t *size) {
    Field *field = token.kind == ITEM_TOKEN ? token.member.field : NULL;
    if (!field || !(field->flags & FIELD_HAS_RVA)) return NULL;
    Bytes data;
    if (!field_data(field, &data, &import->failure)) import_abandon(import);
    *size = data.size;
    return ir_symbol(&import->builder, IR_PTR, symbol_of_field(import->symbols, SYMBOL_STATIC, field), 0);
}

static bool expand_initialize_array(IntrinsicCall *call) {
    Import *import = call->import;
    IrBuilder *builder = call->builder;
    Item array = call->arguments[0];
    uint32_t size;
    IrValue *data = token_data(import, call->arguments[1], &size);
    Type *type = array.known.type;
    if (!data || !type || !type->element || type_has_references(type->element)) return false;
    IrValue *bytes =
        ir_binary_constant(builder, IR_MULTIPLY, ir_convert(builder, IR_I64, array_length(import, array), false),
                           type_size(type->element));
    check(import, ir_compare_constant(builder, IR_UGT, bytes, size), HELPER_THROW_SHORT_INITIALIZER);
    IrValue *elements = ir_address_value(builder, ir_at(item_value(import, array), array_data_offset(type), ALIAS_ANY));
    ir_emit(builder, IR_COPY, IR_VOID, IR_LIST(elements, data, bytes));
    return true;
}

static bool expand_create_span(IntrinsicCall *call) {
    uint32_t size;
    IrValue *data = token_data(call->import, call->arguments[0], &size);
    if (!data) return false;
    IrValue *pieces[] = {data, ir_constant(call->builder, IR_I32, size / type_size(generic_argument(call)))};
    return give(call, item_typed(call->import, shape(call->import, call->signature->result), pieces));
}

static bool expand_enum_equals(IntrinsicCall *call) {
    return give_value(call, compare_items(call->import, IR_EQ, call->arguments[0], call->arguments[1]));
}

// Enum.CompareTo gives what the underlying type's does, which for the small ones is the difference.
static bool expand_enum_compare(IntrinsicCall *call) {
    Import *import = call->import;
    Type *underlying = type_underlying(generic_argument(call));
    MethodList methods = type_methods(underlying);
    EACH (method, methods) {
        if (strcmp((*method)->name, "CompareTo") != 0 || method_signature(*method)->parameters.items[0] != underlying)
            continue;
        Item arguments[] = {item_address(item_spill(import, call->arguments[0], underlying)), call->arguments[1]};
        return give(call, call_method(import, *method, arguments));
    }
    return false;
}

// Enum switches on this, and the analysis drops the cases that no enum of the program has.
static bool expand_enum_code(IntrinsicCall *call) {
    Import *import = call->import;
    Item source = item_settle(import, call->arguments[0]);
    IrValue *table =
        call->signature->has_this
            ? ir_load_table(call->builder, check_not_null(import, source))
            : item_as(import,
                      load_instance_field(import, core_field(import, known(import, KNOWN_RUNTIME_TYPE), "m_handle"),
                                          source),
                      IR_PTR);
    IrValue *code =
        ir_load(call->builder, IR_U8, ir_at(table, offsetof(CilcMethodTable, element_type), ALIAS_CONSTANT));
    code->flags |= IR_ENUM_CODE;
    return give_value(call, code);
}

static bool expand_has_flag(IntrinsicCall *call) {
    Item value = call->arguments[0], flag = call->arguments[1];
    if (value.kind != ITEM_BOX || flag.kind != ITEM_BOX || value.known.type != flag.known.type ||
        !type_is_enum(value.known.type))
        return false;
    Item common = binary_operation(call->import, IR_AND, *value.boxed, *flag.boxed);
    return give_value(call, compare_items(call->import, IR_EQ, common, *flag.boxed));
}

static bool expand_executing_assembly(IntrinsicCall *call) {
    if (call->signature->parameters.count) return false; // CoreLib's own overload is for the caller of its caller.
    Method *caller = call->import->symbol->method;
    Item table = item_of(call->import, table_of(call->import, caller->owner));
    return give(call, call_helper(call->import, HELPER_ASSEMBLY_OF, &table));
}

static bool expand_invoke_main(IntrinsicCall *call) {
    Import *import = call->import;
    Method *main = import->importer->options.exports.count ? NULL : import->importer->options.entry_point;
    if (!main || method_signature(main)->parameters.count > 1 || method_signature(main)->has_this)
        import_invalid(import);
    initialize_type(import, assembly_type_at(main->owner->assembly, 0));
    Item status = call_method(import, main, call->arguments);
    if (status.kind != ITEM_VOID) return give(call, status);
    Type *environment = assembly_find_type(type_system_core_library(import->types), "System", "Environment");
    return give(call, call_method(import, type_find_method(environment, "get_ExitCode"), NULL));
}

static bool expand_has_metadata(IntrinsicCall *call) {
    return give_integer(call, call->import->importer->options.has_metadata);
}

static bool expand_has_jit(IntrinsicCall *call) {
    return give_integer(call, importer_has_jit(&call->import->importer->options));
}

// Told that it may make code, the interpreter of expressions would have a class for each of thousands of signatures.
static bool is_better_without_dynamic_code(const Type *asker) {
    return asker->assembly->is_framework && strcmp(asker->name, "CallInstruction") == 0;
}

static bool expand_dynamic_code(IntrinsicCall *call) {
    Importer *importer = call->import->importer;
    Method *caller = call->import->symbol->method;
    bool is_allowed = true;
    import_setting(importer, "System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeSupported", &is_allowed);
    return give_integer(call, is_allowed && importer->options.allows_jit &&
                                  !(caller && is_better_without_dynamic_code(caller->owner)));
}

#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers"

// clang-format off
const Intrinsic object_intrinsics[] = {
    {"System.String", "get_Length", .expand = expand_length},
    {"System.String", "get_Chars", .expand = expand_character},
    {"System.String", "FastAllocateString", .expand = expand_allocate_string},
    {"System.Array", "get_Length", .expand = expand_length},
    {"System.Enum", "InternalGetCorElementType", .expand = expand_enum_code},
    {"System.Enum", "HasFlag", .expand = expand_has_flag},
    {"System.Reflection.Assembly", "GetExecutingAssembly", .expand = expand_executing_assembly},
    {"System.Runtime.CompilerServices.RuntimeFeature", "get_IsDynamicCodeSupported", .expand = expand_dynamic_code},
    {"System.Runtime.CompilerServices.RuntimeFeature", "get_IsDynamicCodeCompiled", .expand = expand_dynamic_code},
    {HELPERS, "GetMethodTable", .expand = expand_method_table},
    {HELPERS, "InitializeArray", .expand = expand_initialize_array},
    {HELPERS, "CreateSpan", .expand = expand_create_span},
    {HELPERS, "EnumEquals", .expand = expand_enum_equals},
    {HELPERS, "EnumCompareTo", .expand = expand_enum_compare},
    {"Cilc.Intrinsics", "InvokeMain", .expand = expand_invoke_main},
    {"Cilc.Intrinsics", "get_HasMetadata", .expand = expand_has_metadata},
    {"Cilc.Intrinsics", "get_HasJit", .expand = expand_has_jit},
    {0},
};
// clang-format on

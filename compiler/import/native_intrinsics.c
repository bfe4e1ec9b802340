// What the overlay's converters and the Marshal class ask about a type: see Cilc/Native/Layouts.cs.
#include "compiler/import/dynamic_casts.h"
#include "compiler/import/intrinsic.h"
#include "compiler/import/native.h"
#include "metadata/support/text.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

static const NativeLayout *layout_of(IntrinsicCall *call) {
    return native_layout(call->import, generic_argument(call), false);
}

static bool expand_is_exact(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    return give_integer(call, type->kind == TYPE_NAMED && (type->flags & TYPE_SEALED) && !type_nullable_argument(type));
}

static bool expand_has_layout(IntrinsicCall *call) {
    return give_integer(call, has_declared_layout(generic_argument(call)));
}

static bool expand_size(IntrinsicCall *call) {
    bool has_size = has_declared_layout(generic_argument(call)) && !layout_of(call)->problem;
    return give_integer(call, has_size ? (int64_t)layout_of(call)->form.size : -1);
}

static void convert_field(IntrinsicCall *call, const NativeField *field) {
    Import *import = call->import;
    IrBuilder *builder = call->builder;
    const Conversion *conversion = &field->conversion;
    const char *step = call->intrinsic->name;
    bool frees = call->signature->parameters.count == 2;
    Item *rest = call->arguments + !frees;
    IrValue *native = ir_offset(builder, item_as(import, rest[0], IR_PTR), ir_constant(builder, IR_I64, field->offset));
    IrValue *managed = frees ? NULL
                             : ir_offset(builder, item_as(import, call->arguments[0], IR_PTR),
                                         ir_constant(builder, IR_I64, field_offset(field->field)));
    if (conversion->converter) {
        run_converter(import, conversion, step, managed, native, ir_constant(builder, IR_I32, conversion->length),
                      item_as(import, rest[1], IR_PTR));
    } else if (!frees) {
        IrValue *size = ir_constant(builder, IR_I64, conversion->form.size);
        bool sends = call->intrinsic->variant;
        ir_emit(builder, IR_COPY, IR_VOID, IR_LIST(sends ? native : managed, sends ? managed : native, size));
    }
}

static bool expand_over_fields(IntrinsicCall *call) {
    const NativeLayout *layout = layout_of(call);
    if (layout->problem)
        throw_refusal(call->import, &(Conversion){.problem = layout->problem, .failure = FAILURE_TYPE_LOAD});
    EACH (field, layout->fields) convert_field(call, field);
    return give(call, (Item){.kind = ITEM_VOID});
}

static bool expand_is_blittable(IntrinsicCall *call) {
    return give_integer(call, layout_of(call)->is_blittable && !layout_of(call)->problem);
}

static bool expand_offset(IntrinsicCall *call) {
    Item offset = item_integer(call->import, IR_I32, -1);
    EACH (field, layout_of(call)->fields) {
        // Reflection does not see a base class's private fields.
        if (field->field->owner != generic_argument(call) && (field->field->flags & FIELD_ACCESS_MASK) == FIELD_PRIVATE)
            continue;
        const char *name = field->field->name;
        Item arguments[] = {offset, call->arguments[0], item_text(call->import, bytes_of_text(name)),
                            item_integer(call->import, IR_I32, field->offset)};
        offset = call_native_helper(call->import, "Layouts", "MatchField", arguments);
    }
    return give(call, offset);
}

static bool expand_allocate(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    if (!type_is_reference(type) || (type->flags & TYPE_ABSTRACT)) return give(call, item_zero(call->import, type));
    initialize_type(call->import, type);
    return give(call, allocate_object(call->import, type));
}

static bool expand_construct(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    Method *constructor = type->flags & TYPE_ABSTRACT ? NULL : type_default_constructor(type);
    return give(call,
                constructor ? construct_object(call->import, constructor, &(Item){0}) : item_zero(call->import, type));
}

static bool expand_delegate_code(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    Method *invoke = type_is_delegate(type) && !type->arguments.count ? type_find_method(type, "Invoke") : NULL;
    if (!invoke) return give_value(call, ir_constant(call->builder, IR_PTR, 0));
    if (!method_load(invoke, &call->import->failure)) import_abandon(call->import);
    const Symbol *code = symbol_of_method(call->import->symbols, (SymbolKind)call->intrinsic->variant, invoke);
    return give_value(call, ir_symbol(call->builder, IR_PTR, code, 0));
}

const Symbol *import_native_description(Importer *importer, Type *type) {
    bool is_delegate = type_is_delegate(type) && !type->arguments.count;
    if ((!is_delegate && !has_declared_layout(type)) || type->is_open || type_is_byref_like(type) ||
        type_is_known(type, KNOWN_VOID))
        return NULL;
    Method *describe =
        type_find_method(assembly_find_type(importer->overlay.assembly, "Cilc.Native", "NativeType"), "Describe");
    return symbol_of_method(importer->options.symbols, SYMBOL_METHOD,
                            method_instantiate(describe, (TypeList){&type, 1}));
}

#define LAYOUTS "Cilc.Native.Layouts"

static bool expand_may_have_claims(IntrinsicCall *call) {
    return give_integer(call, may_have_claims(call->import->importer));
}

const Intrinsic native_intrinsics[] = {
    {LAYOUTS, "IsExact", .expand = expand_is_exact},
    {LAYOUTS, "HasLayout", .expand = expand_has_layout},
    {LAYOUTS, "Size", .expand = expand_size},
    {LAYOUTS, "IsBlittable", .expand = expand_is_blittable},
    {LAYOUTS, "ToNative", expand_over_fields, .variant = true},
    {LAYOUTS, "ToManaged", .expand = expand_over_fields},
    {LAYOUTS, "Free", .expand = expand_over_fields},
    {LAYOUTS, "OffsetOf", .expand = expand_offset},
    {LAYOUTS, "Allocate", .expand = expand_allocate},
    {LAYOUTS, "Construct", .expand = expand_construct},
    {LAYOUTS, "CallbackEntry", expand_delegate_code, .variant = SYMBOL_NATIVE_ENTRY},
    {LAYOUTS, "NativeThunk", expand_delegate_code, .variant = SYMBOL_NATIVE_THUNK},
    {"Cilc.Intrinsics", "get_MayHaveClaims", .expand = expand_may_have_claims},
    {0},
};

// Unsafe, spans, block operations and atomics.
#include <stddef.h>

#include "compiler/import/intrinsic.h"
#include "metadata/types/layout.h"

// What is reached through the result may be anything, so the address forgets what it pointed into.
static Item retyped(Import *import, Item address) {
    if (address.kind != ITEM_ADDRESS) {
        Item result = item_of(import, item_as(import, address, IR_PTR));
        result.known.non_null |= address.known.non_null;
        result.known.trusted |= address.known.trusted;
        return result;
    }
    if (address.address.alias == ALIAS_LENGTH)
        address.address.alias = ALIAS_ANY;
    else if (address.address.alias != ALIAS_ANY)
        address.address.alias = ALIAS_UNKNOWN;
    return address;
}

static bool expand_as(IntrinsicCall *call) {
    if (!type_is_reference(call->signature->parameters.items[0]))
        return give(call, retyped(call->import, call->arguments[0]));
    Item object = item_settle(call->import, call->arguments[0]);
    object.known = (Knowledge){.non_null = object.known.non_null};
    return give(call, object);
}

enum { BY_ELEMENTS = 1, BACKWARDS = 2 };

static bool expand_add(IntrinsicCall *call) {
    Import *import = call->import;
    int variant = call->intrinsic->variant;
    int64_t scale =
        (variant & BY_ELEMENTS ? (int64_t)type_size(generic_argument(call)) : 1) * (variant & BACKWARDS ? -1 : 1);
    IrValue *bytes = ir_binary_constant(call->builder, IR_MULTIPLY, item_as(import, call->arguments[1], IR_I64), scale);
    Item base = retyped(import, call->arguments[0]);
    if (ir_is_constant(bytes, 0)) return give(call, base);
    Item result = item_of(import, ir_offset(call->builder, item_value(import, base), bytes));
    result.known.trusted = true;
    return give(call, result);
}

static bool expand_compare_addresses(IntrinsicCall *call) {
    IrValue *left = item_as(call->import, call->arguments[0], IR_PTR),
            *right = item_as(call->import, call->arguments[1], IR_PTR);
    return give_value(call, ir_compare(call->builder, (IrCondition)call->intrinsic->variant, left, right));
}

static bool expand_byte_offset(IntrinsicCall *call) {
    IrValue *origin = item_as(call->import, call->arguments[0], IR_I64),
            *target = item_as(call->import, call->arguments[1], IR_I64);
    return give_value(call, ir_binary(call->builder, IR_SUBTRACT, target, origin));
}

static IrAddress unaligned(IntrinsicCall *call, uint32_t argument) {
    IrAddress address = item_dereference(call->import, retyped(call->import, call->arguments[argument]));
    // References must move whole, so a type that has some is taken to be aligned.
    if (!shape(call->import, generic_argument(call))->has_references) address.flags |= IR_UNALIGNED;
    return address;
}

static bool expand_read(IntrinsicCall *call) {
    return give(call, load_value(call->import, generic_argument(call), unaligned(call, 0)));
}

static bool expand_write(IntrinsicCall *call) {
    store_value(call->import, generic_argument(call), unaligned(call, 0), call->arguments[1]);
    return true;
}

static bool expand_copy(IntrinsicCall *call) {
    IrAddress destination = unaligned(call, 0);
    copy_value(call->import, generic_argument(call), destination, unaligned(call, 1));
    return true;
}

// The checks of the method's own body decide the other cases.
static bool expand_bit_cast(IntrinsicCall *call) {
    Import *import = call->import;
    const Shape *from = shape(import, call->method->arguments.items[0]),
                *to = shape(import, call->method->arguments.items[1]);
    bool are_values = type_is_value_type(from->type) && type_is_value_type(to->type);
    if (!are_values || from->size != to->size || type_nullable_argument(from->type) || type_nullable_argument(to->type))
        return false;
    if (from == to) return give(call, call->arguments[0]);
    if (from->is_struct || to->is_struct)
        return give(call, load_value(import, to->type, item_spill(import, call->arguments[0], from->type)));
    IrValue *bits = item_as(import, call->arguments[0], from->pieces[0].type);
    bits = ir_narrow(call->builder, to->pieces[0].type,
                     ir_reinterpret(call->builder, ir_value_type(to->pieces[0].type), bits));
    return give(call, item_typed(import, to, &bits));
}

static bool expand_copy_block(IntrinsicCall *call) {
    copy_block(call->import, call->arguments);
    return true;
}

static bool expand_init_block(IntrinsicCall *call) {
    fill_block(call->import, call->arguments);
    return true;
}

static bool expand_clear(IntrinsicCall *call) {
    fill_block(call->import, (Item[]){call->arguments[0], item_integer(call->import, IR_I32, 0), call->arguments[1]});
    return true;
}

static bool expand_nothing(IntrinsicCall *call) {
    (void)call;
    return true;
}

static bool expand_unbox(IntrinsicCall *call) {
    return give(call, unbox_address(call->import, generic_argument(call), call->arguments[0]));
}

static bool expand_array_data(IntrinsicCall *call) {
    if (!call->method->arguments.count) return false;
    Item data = item_address(ir_at(check_not_null(call->import, call->arguments[0]), sizeof(CilcArray), ALIAS_UNKNOWN));
    data.known.non_null = true;
    return give(call, data);
}

static bool expand_span_element(IntrinsicCall *call) {
    Import *import = call->import;
    Type *span = call->method->owner;
    Item self = item_address(item_dereference(import, call->arguments[0]));
    IrValue *index = checked_index(import, call->arguments[1],
                                   load_instance_field(import, core_field(import, span, "_length"), self).value);
    IrValue *data = load_instance_field(import, core_field(import, span, "_reference"), self).value;
    return give(call, item_address(ir_at(ir_element(call->builder, data, index, type_size(generic_argument(call))), 0,
                                         ALIAS_UNKNOWN)));
}

// The generic and object overloads come down to these, or to the runtime.
static bool expand_atomic(IntrinsicCall *call) {
    Import *import = call->import;
    const Shape *layout = shape(import, call->signature->result);
    if (call->method->arguments.count || !layout->count || layout->has_references ||
        ir_is_float(layout->pieces[0].type))
        return false;
    IrType type = layout->pieces[0].type;
    Item location = call->arguments[0];
    IrValue *operands[3] = {location.kind == ITEM_ADDRESS ? item_value(import, location)
                                                          : check_not_null(import, location)};
    for (uint32_t i = 1; i < call->signature->parameters.count; i++)
        operands[i] = item_as(import, call->arguments[i], type);
    IrValue *old = ir_emit(call->builder, (IrOp)call->intrinsic->variant, ir_value_type(type),
                           call->signature->parameters.count, operands);
    old->memory_type = type;
    return give(call, item_typed(import, layout, &old));
}

static bool expand_fence(IntrinsicCall *call) {
    ir_emit(call->builder, IR_FENCE, IR_VOID, 0, NULL)->flags = (uint32_t)call->intrinsic->variant;
    return true;
}

static bool expand_keep_alive(IntrinsicCall *call) {
    IrValue *object = item_as(call->import, call->arguments[0], IR_REF);
    ir_emit(call->builder, IR_KEEP_ALIVE, IR_VOID, IR_LIST(object));
    return true;
}

#define UNSAFE "System.Runtime.CompilerServices.Unsafe"
#define INTERLOCKED "System.Threading.Interlocked"

// clang-format off
const Intrinsic memory_intrinsics[] = {
    {UNSAFE, "As", .expand = expand_as},
    {UNSAFE, "AsRef", .expand = expand_as},
    {UNSAFE, "AsPointer", .expand = expand_as},
    {UNSAFE, "Add", expand_add, .variant = BY_ELEMENTS},
    {UNSAFE, "AddByteOffset", .expand = expand_add},
    {UNSAFE, "Subtract", expand_add, .variant = BY_ELEMENTS | BACKWARDS},
    {UNSAFE, "SubtractByteOffset", expand_add, .variant = BACKWARDS},
    {UNSAFE, "AreSame", expand_compare_addresses, .variant = IR_EQ},
    {UNSAFE, "IsAddressGreaterThan", expand_compare_addresses, .variant = IR_UGT},
    {UNSAFE, "IsAddressLessThan", expand_compare_addresses, .variant = IR_ULT},
    {UNSAFE, "ByteOffset", .expand = expand_byte_offset},
    {UNSAFE, "ReadUnaligned", .expand = expand_read},
    {UNSAFE, "WriteUnaligned", .expand = expand_write},
    {UNSAFE, "Copy", .expand = expand_copy},
    {UNSAFE, "BitCast", .expand = expand_bit_cast},
    {UNSAFE, "CopyBlock", .expand = expand_copy_block},
    {UNSAFE, "CopyBlockUnaligned", .expand = expand_copy_block},
    {UNSAFE, "InitBlock", .expand = expand_init_block},
    {UNSAFE, "InitBlockUnaligned", .expand = expand_init_block},
    {UNSAFE, "SkipInit", .expand = expand_nothing},
    {UNSAFE, "Unbox", .expand = expand_unbox},
    {"System.SpanHelpers", "Memmove", .expand = expand_copy_block},
    {"System.SpanHelpers", "ClearWithoutReferences", .expand = expand_clear},
    {"System.Runtime.InteropServices.MemoryMarshal", "GetArrayDataReference", .expand = expand_array_data},
    {"System.Span`1", "get_Item", .expand = expand_span_element},
    {"System.ReadOnlySpan`1", "get_Item", .expand = expand_span_element},
    {INTERLOCKED, "Exchange", expand_atomic, .variant = IR_EXCHANGE},
    {INTERLOCKED, "ExchangeAdd", expand_atomic, .variant = IR_EXCHANGE_ADD},
    {INTERLOCKED, "CompareExchange", expand_atomic, .variant = IR_COMPARE_EXCHANGE},
    {INTERLOCKED, "MemoryBarrier", .expand = expand_fence},
    {"System.Threading.Volatile", "ReadBarrier", expand_fence, .variant = IR_VOLATILE},
    {"System.Threading.Volatile", "WriteBarrier", expand_fence, .variant = IR_VOLATILE},
    {"System.Threading.Thread", "FastPollGC", .expand = expand_nothing},
    {"System.GC", "KeepAlive", .expand = expand_keep_alive},
    {0},
};
// clang-format on

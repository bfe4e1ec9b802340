// Values on the evaluation stack, and how they move to and from memory.
#include <stddef.h>

#include "compiler/import/import.h"
#include "metadata/support/utf16.h"
#include "metadata/types/names.h"

static Knowledge symbol_knowledge(Import *import, const Symbol *symbol) {
    Type *type = symbol->kind == SYMBOL_STRING       ? known(import, KNOWN_STRING)
                 : symbol->kind == SYMBOL_TYPE_STATE ? known(import, KNOWN_RUNTIME_TYPE)
                                                     : symbol->type;
    return (Knowledge){.type = type, .exact = true, .non_null = true};
}

Item item_of(Import *import, IrValue *value) {
    Item item = {.kind = ITEM_SCALAR, .value = value};
    if (value->op == IR_SYMBOL && value->type == IR_REF) item.known = symbol_knowledge(import, value->symbol);
    item.known.non_null = ir_is_pointer(value->type) && ir_is_non_null(value);
    item.known.trusted = value->op == IR_OFFSET;
    return item;
}

Item item_integer(Import *import, IrType type, int64_t integer) {
    return item_of(import, ir_constant(&import->builder, type, integer));
}

Item item_address(IrAddress address) {
    address.flags = 0;
    return (Item){
        .kind = ITEM_ADDRESS, .address = address, .known = {.non_null = ir_is_non_null(address.base), .trusted = true}};
}

Item item_typed(Import *import, const Shape *shape, IrValue *const *pieces) {
    if (shape->is_struct) {
        Item item = {.kind = ITEM_PIECES, .known.type = shape->type};
        for (uint32_t i = 0; i < shape->count; i++) item.pieces[i] = pieces[i];
        return item;
    }
    if (!shape->count) return (Item){.kind = ITEM_VOID};
    Item item = item_of(import, pieces[0]);
    IrType type = shape->pieces[0].type;
    if (type >= IR_I8) item.known.narrow = type;
    if (type == IR_REF && !item.known.type) item.known.type = shape->type;
    return item;
}

static Item item_in_memory(Type *type, IrAddress address) {
    return (Item){.kind = ITEM_MEMORY, .known.type = type, .address = address};
}

Item item_zero(Import *import, Type *type) {
    const Shape *layout = shape(import, type);
    if (!shape_in_pieces(layout)) {
        IrAddress temporary = new_temporary(import, type);
        store_zero(import, type, temporary);
        return item_in_memory(type, temporary);
    }
    IrValue *zeros[MAX_VALUE_PIECES];
    for (uint32_t i = 0; i < layout->count; i++)
        zeros[i] = ir_constant(&import->builder, ir_value_type(layout->pieces[i].type), 0);
    return item_typed(import, layout, zeros);
}

Item item_string(Import *import, Bytes utf16) {
    const Symbol *symbol = symbol_intern(import->symbols, (Symbol){.kind = SYMBOL_STRING, .bytes = utf16});
    return item_of(import, ir_symbol(&import->builder, IR_REF, symbol, 0));
}

Item item_text(Import *import, Bytes utf8) {
    return item_string(import, utf16_from_utf8(&import->scratch, utf8));
}

Item item_type_object(Import *import, Type *type) {
    const Symbol *state = symbol_of_type(import->symbols, SYMBOL_TYPE_STATE, type);
    return item_of(import, ir_symbol(&import->builder, IR_REF, state, 0));
}

Item item_member(Import *import, Member member) {
    Symbol description = {.kind = SYMBOL_MEMBER, .method = member.method, .field = member.field};
    return item_of(import, ir_symbol(&import->builder, IR_PTR, symbol_intern(import->symbols, description), 0));
}

Type *item_constant_type(Item item) {
    bool is_type =
        item.kind == ITEM_SCALAR && item.value->op == IR_SYMBOL && item.value->symbol->kind == SYMBOL_TYPE_STATE;
    return is_type ? item.value->symbol->type : NULL;
}

Item item_settle(Import *import, Item item) {
    if (item.kind == ITEM_BOX) return allocate_box(import, item);
    if (item.kind != ITEM_TOKEN) return item;
    Item member = item_member(import, item.member);
    return call_helper(import, item.member.method ? HELPER_METHOD_HANDLE : HELPER_FIELD_HANDLE, &member);
}

IrValue *item_value(Import *import, Item item) {
    item = item_settle(import, item);
    if (item.kind == ITEM_SCALAR) return item.value;
    if (item.kind == ITEM_ADDRESS) return ir_address_value(&import->builder, item.address);
    // IL compilers pass a struct that wraps one scalar for that scalar.
    const Shape *layout = item.kind == ITEM_PIECES ? shape(import, item.known.type) : NULL;
    if (layout && layout->count == 1 && !layout->has_vectors) return item.pieces[0];
    import_invalid(import);
}

IrValue *item_as(Import *import, Item item, IrType memory_type) {
    IrBuilder *builder = &import->builder;
    IrValue *value = item_value(import, item);
    IrType type = ir_value_type(memory_type);
    if (value->type == type) return value;
    if (ir_is_float(value->type) != ir_is_float(type)) import_invalid(import);
    if (ir_is_pointer(type)) {
        if (value->type == IR_I32) value = ir_convert(builder, IR_I64, value, true);
        return ir_reinterpret(builder, type, value);
    }
    if (ir_is_pointer(value->type)) value = ir_reinterpret(builder, IR_I64, value);
    return ir_convert(builder, type, value, true);
}

static void load_pieces(Import *import, const Shape *shape, IrAddress address, IrValue **pieces) {
    for (uint32_t i = 0; i < shape->count; i++)
        pieces[i] = ir_load(&import->builder, shape->pieces[i].type, ir_address_plus(address, shape->pieces[i].offset));
}

static void store_pieces(Import *import, const Shape *shape, IrAddress address, IrValue *const *pieces) {
    for (uint32_t i = 0; i < shape->count; i++)
        ir_store(&import->builder, shape->pieces[i].type, ir_address_plus(address, shape->pieces[i].offset), pieces[i]);
}

// Unverifiable IL may pass any value of the right size for a struct, so its bytes go through memory.
static Item reinterpret_as(Import *import, Item item, const Shape *wanted) {
    IrAddress bytes;
    if (item.kind == ITEM_PIECES || item.kind == ITEM_MEMORY) {
        if (shape(import, item.known.type)->size < wanted->size) import_invalid(import);
        bytes = item_spill(import, item, item.known.type);
    } else {
        IrValue *value = item_value(import, item);
        if (ir_type_size(value->type) < wanted->size) import_invalid(import);
        IrSlot *slot = ir_new_slot(&import->builder, sizeof(uint64_t), sizeof(uint64_t));
        bytes = ir_at(ir_slot(&import->builder, slot), 0, ALIAS_ANY);
        ir_store(&import->builder, value->type, bytes, value);
    }
    return load_value(import, wanted->type, bytes);
}

static Item as_struct(Import *import, Item item, const Shape *wanted) {
    item = item_settle(import, item);
    bool is_struct = item.kind == ITEM_PIECES || item.kind == ITEM_MEMORY;
    if (!is_struct || item.known.type != wanted->type) return reinterpret_as(import, item, wanted);
    return item.kind == ITEM_MEMORY && shape_in_pieces(wanted) ? load_value(import, wanted->type, item.address) : item;
}

Item item_conform(Import *import, Item item, const Shape *shape) {
    if (shape->is_struct) return item.kind == ITEM_TOKEN ? item : as_struct(import, item, shape);
    if (!shape->count) import_invalid(import);
    IrType wanted = ir_value_type(shape->pieces[0].type);
    IrType held = item.kind == ITEM_SCALAR    ? item.value->type
                  : item.kind == ITEM_BOX     ? IR_REF
                  : item.kind == ITEM_ADDRESS ? IR_PTR
                                              : IR_VOID;
    return held == wanted ? item : item_of(import, item_as(import, item, wanted));
}

void item_pieces(Import *import, Item item, const Shape *shape, IrValue **pieces) {
    if (shape->is_struct) {
        item = as_struct(import, item, shape);
        for (uint32_t i = 0; i < shape->count; i++) pieces[i] = item.pieces[i];
    } else if (shape->count) {
        IrType type = shape->pieces[0].type;
        pieces[0] = item_as(import, item, type);
        if (item.known.narrow != type) pieces[0] = ir_narrow(&import->builder, type, pieces[0]);
    }
}

// No sum of null and such an offset is a valid address. Any other may be one by itself.
static bool is_relative_offset(const IrValue *bytes) {
    if (bytes->op == IR_CONSTANT) return bytes->integer == (int32_t)bytes->integer;
    if (bytes->op == IR_CONVERT) return bytes->operands[0]->type == IR_I32;
    return (bytes->op == IR_MULTIPLY || bytes->op == IR_SHIFT_LEFT) && bytes->operands[1]->op == IR_CONSTANT;
}

// The program's own arithmetic on null throws where the result is used. Checking the start, not the sum, lets the check
// leave a loop.
static void check_origin(Import *import, IrValue *address) {
    if (!import->flow || import->context->owner->assembly->is_framework) return;
    IrValue *origin = address;
    while (origin->op == IR_OFFSET && !(origin->flags & IR_IN_BOUNDS) && is_relative_offset(origin->operands[1]))
        origin = origin->operands[0];
    bool is_derived = origin->op == IR_OFFSET || origin->op == IR_ELEMENT || origin->type == IR_REF;
    if (origin != address && !is_derived) check_not_null(import, item_of(import, origin));
}

IrAddress item_dereference(Import *import, Item item) {
    IrAddress address = item.address;
    if (item.kind != ITEM_ADDRESS) {
        address = ir_at(item_as(import, item, IR_PTR), 0, ALIAS_UNKNOWN);
        check_origin(import, address.base);
        bool is_trusted = item.known.trusted || (import->trusts_addresses && address.base->op != IR_CONSTANT);
        if (!is_trusted && !item.known.non_null) {
            Item pointer = item_of(import, address.base);
            pointer.variable = item.variable;
            check_not_null(import, pointer);
        }
    }
    address.flags = import->prefixes.access_flags;
    return address;
}

IrAddress new_temporary(Import *import, Type *type) {
    IrBuilder *builder = &import->builder;
    const Shape *layout = shape(import, type);
    if (!layout->size) import_invalid(import);
    // A small integer gets a whole word: unverifiable IL reads and writes such a local as an int32.
    bool is_word = !layout->is_struct && layout->pieces[0].type < IR_I8;
    IrSlot *slot = is_word ? ir_new_scalar_slot(builder, layout->pieces[0].type)
                           : ir_new_slot(builder, (uint32_t)align_up(layout->size, 4),
                                         layout->alignment < 4 ? 4 : layout->alignment);
    return ir_at(ir_slot(builder, slot), 0, ALIAS_ANY);
}

IrAddress item_spill(Import *import, Item item, Type *type) {
    if (item.kind == ITEM_MEMORY && item.known.type == type) return item.address;
    IrAddress temporary = new_temporary(import, type);
    store_value(import, type, temporary, item);
    return temporary;
}

Item load_value(Import *import, Type *type, IrAddress address) {
    const Shape *layout = shape(import, type);
    if (!shape_in_pieces(layout)) {
        IrAddress temporary = new_temporary(import, type);
        copy_value(import, type, temporary, address);
        return item_in_memory(type, temporary);
    }
    if (!layout->size) import_invalid(import);
    IrValue *pieces[MAX_VALUE_PIECES];
    load_pieces(import, layout, address, pieces);
    return item_typed(import, layout, pieces);
}

void store_value(Import *import, Type *type, IrAddress address, Item item) {
    const Shape *layout = shape(import, type);
    if (!layout->size) import_invalid(import);
    if (!layout->is_struct) {
        ir_store(&import->builder, layout->pieces[0].type, address, item_as(import, item, layout->pieces[0].type));
        return;
    }
    item = as_struct(import, item, layout);
    if (item.kind == ITEM_PIECES)
        store_pieces(import, layout, address, item.pieces);
    else
        copy_value(import, type, address, item.address);
}

void copy_value(Import *import, Type *type, IrAddress destination, IrAddress source) {
    IrBuilder *builder = &import->builder;
    const Shape *layout = shape(import, type);
    if (!layout->is_block) {
        IrValue *pieces[MAX_COPY_PIECES];
        load_pieces(import, layout, source, pieces);
        store_pieces(import, layout, destination, pieces);
        return;
    }
    IrValue *operands[] = {ir_address_value(builder, destination), ir_address_value(builder, source),
                           ir_constant(builder, IR_I64, layout->size)};
    if (layout->has_references)
        call_runtime(import, "cilc_move_references", IR_VOID, IR_NO_UNWIND, 3, operands);
    else
        ir_emit(builder, IR_COPY, IR_VOID, 3, operands);
}

void store_zero(Import *import, Type *type, IrAddress address) {
    IrBuilder *builder = &import->builder;
    const Shape *layout = shape(import, type);
    // No other thread sees a slot, so its references may be cleared a byte at a time.
    bool may_fill = !layout->has_references || address.base->op == IR_SLOT;
    if (!layout->is_block && !(layout->has_padding && may_fill)) {
        IrValue *zeros[MAX_COPY_PIECES];
        for (uint32_t i = 0; i < layout->count; i++)
            zeros[i] = ir_constant(builder, ir_value_type(layout->pieces[i].type), 0);
        store_pieces(import, layout, address, zeros);
        return;
    }
    IrValue *start = ir_address_value(builder, address), *size = ir_constant(builder, IR_I64, layout->size);
    IrValue *zero = ir_constant(builder, IR_I32, 0);
    if (may_fill)
        ir_emit(builder, IR_FILL, IR_VOID, IR_LIST(start, zero, size));
    else
        call_runtime(import, "cilc_clear_references", IR_VOID, IR_NO_UNWIND, IR_LIST(start, size));
}

IrValue *item_as_size(Import *import, Item item) {
    IrValue *value = item_value(import, item);
    return value->type == IR_I32 ? ir_convert(&import->builder, IR_I64, value, false) : item_as(import, item, IR_I64);
}

// No bytes may be moved to or from null.
static IrValue *block_address(Import *import, Item item, IrValue *size) {
    IrBuilder *builder = &import->builder;
    IrValue *address = item_as(import, item, IR_PTR);
    if (item.known.non_null || item.known.trusted || import->trusts_addresses) return address;
    IrValue *is_null = ir_compare_constant(builder, IR_EQ, address, 0);
    check(import, ir_binary(builder, IR_AND, is_null, ir_compare_constant(builder, IR_NE, size, 0)),
          HELPER_THROW_NULL_REFERENCE);
    return address;
}

void copy_block(Import *import, const Item *operands) {
    IrValue *size = item_as_size(import, operands[2]);
    IrValue *destination = block_address(import, operands[0], size), *source = block_address(import, operands[1], size);
    ir_emit(&import->builder, IR_COPY, IR_VOID, IR_LIST(destination, source, size));
}

void fill_block(Import *import, const Item *operands) {
    IrValue *size = item_as_size(import, operands[2]);
    IrValue *destination = block_address(import, operands[0], size), *byte = item_as(import, operands[1], IR_I32);
    ir_emit(&import->builder, IR_FILL, IR_VOID, IR_LIST(destination, byte, size));
}

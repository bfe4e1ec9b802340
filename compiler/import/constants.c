// What static constructors left behind at build time, where it can never change.
#include "compiler/import/import.h"
#include "compiler/ir/lanes.h"

IrValue *image_constant(Import *import, const Symbol *symbol, uint32_t offset, IrType memory_type) {
    const BuildTimeValues *values = &import->importer->options.build_time;
    BuildTimeValue value;
    if (ir_is_vector(memory_type)) return NULL; // The IR has no such constant but zero.
    if (!values->read || !values->read(values->context, symbol, offset, memory_type, &value)) return NULL;
    if (value.symbol) return ir_symbol(&import->builder, memory_type, value.symbol, (int32_t)value.bits);
    return ir_constant(&import->builder, ir_value_type(memory_type), value.bits);
}

IrValue *load_fixed(Import *import, IrType memory_type, IrAddress address) {
    const IrValue *base = address.base;
    bool is_in_image = base->op == IR_SYMBOL && base->symbol->kind == SYMBOL_OBJECT;
    IrValue *constant =
        is_in_image ? image_constant(import, base->symbol, (uint32_t)(base->addend + address.offset), memory_type)
                    : NULL;
    return constant ? constant : ir_load(&import->builder, memory_type, address);
}

bool fold_static_field(Import *import, Field *field, Item *result) {
    const Shape *layout = shape(import, field_type(field));
    if (!(field->flags & FIELD_INIT_ONLY) || !layout->count || !shape_in_pieces(layout)) return false;
    const Symbol *symbol = symbol_of_field(import->symbols, SYMBOL_STATIC, field);
    IrValue *pieces[MAX_VALUE_PIECES];
    for (uint32_t i = 0; i < layout->count; i++) {
        pieces[i] = image_constant(import, symbol, layout->pieces[i].offset, layout->pieces[i].type);
        if (!pieces[i]) return false;
    }
    *result = item_typed(import, layout, pieces);
    return true;
}

// Cells, and checked access to them. An address is stored only in 8 aligned bytes, and is only ever moved whole.
#include "compiler/evaluate/evaluation.h"
#include "compiler/import/table_facts.h"
#include "compiler/ir/fold.h"
#include "metadata/types/dispatch.h"
#include "runtime/abi/object.h"

enum { WORD = sizeof(void *), MAX_ALLOCATED = 32 << 20, MAX_CELL_SIZE = 1 << 20, BYTES_PER_STEP = 32 };

void *allocate_scratch(Evaluation *evaluation, uint64_t size) {
    evaluation->allocated += size;
    if (evaluation->allocated > MAX_ALLOCATED) give_up(evaluation, "takes too much memory");
    return arena_allocate(&evaluation->scratch, size);
}

void make_room(Evaluation *evaluation, Cell *cell, uint64_t size) {
    if (size > MAX_CELL_SIZE) give_up(evaluation, "takes too much memory");
    uint64_t words = size / WORD + 1;
    cell->size = (uint32_t)size;
    cell->bytes = allocate_scratch(evaluation, words * WORD);
    cell->targets = allocate_scratch(evaluation, words * sizeof(Cell *));
}

Value new_slot(Evaluation *evaluation, uint64_t size) {
    Cell *cell = allocate_scratch(evaluation, sizeof *cell);
    cell->is_own = true;
    make_room(evaluation, cell, size);
    return (Value){cell, 0};
}

Value new_object(Evaluation *evaluation, Value table) {
    Type *class = type_of_table(evaluation, table);
    if (type_finalizer(class)) give_up(evaluation, "makes an object that has a finalizer");
    Value object = new_slot(evaluation, cilc_object_size(table_base_size(class)));
    object.cell->class = class;
    return object;
}

Value new_array(Evaluation *evaluation, Value table, int64_t length) {
    Type *class = type_of_table(evaluation, table);
    if (length < 0 || length > CILC_MAX_ARRAY_LENGTH) give_up(evaluation, "throws");
    Value array =
        new_slot(evaluation, cilc_array_size(table_base_size(class), table_component_size(class), (uint64_t)length));
    array.cell->class = class;
    memory_store(evaluation, IR_I32, value_plus(array, offsetof(CilcArray, length)), number(length));
    return array;
}

static Type *class_of_symbol(TypeSystem *types, const Symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_STRING: return known_type(types, KNOWN_STRING);
    case SYMBOL_TYPE_STATE: return known_type(types, KNOWN_RUNTIME_TYPE);
    case SYMBOL_SINGLETON:
    case SYMBOL_OBJECT: return symbol->type;
    default: return NULL;
    }
}

Value address_of_symbol(Evaluation *evaluation, const Symbol *symbol, int64_t addend) {
    Cell *cell = map_get(&evaluation->cells, MAP_KEY(symbol, 0));
    if (!cell) {
        cell = allocate_scratch(evaluation, sizeof *cell);
        *cell = (Cell){.symbol = symbol,
                       .class = class_of_symbol(evaluation->evaluator->types, symbol),
                       .is_own = symbol->kind == SYMBOL_STATIC && symbol->field->owner == evaluation->type};
        map_put(&evaluation->scratch, &evaluation->cells, MAP_KEY(symbol, 0), cell);
    }
    return (Value){cell, addend};
}

Value address_of_table(Evaluation *evaluation, Type *type) {
    if (!type) return number(0);
    return address_of_symbol(evaluation, symbol_of_type(evaluation->evaluator->symbols, SYMBOL_METHOD_TABLE, type), 0);
}

Type *type_of_table(Evaluation *evaluation, Value table) {
    const Symbol *symbol = table.cell && !table.bits ? table.cell->symbol : NULL;
    if (!symbol || symbol->kind != SYMBOL_METHOD_TABLE) give_up(evaluation, "takes something else for a method table");
    return symbol->type;
}

Type *class_of(Evaluation *evaluation, Value object) {
    if (!object.cell || !object.cell->class || object.bits) give_up(evaluation, "takes something else for an object");
    return object.cell->class;
}

// Checks that the bytes lie in the cell, and cut no stored address in two.
static Cell *locate(Evaluation *evaluation, Value address, uint64_t size) {
    Cell *cell = address.cell;
    if (!cell) give_up(evaluation, "uses a number as an address");
    if (!cell->bytes) load_symbol(evaluation, cell);
    uint64_t start = (uint64_t)address.bits, end = start + size;
    if (start > cell->size || size > cell->size - start || (cell->class && start < sizeof(CilcObject)))
        give_up(evaluation, "goes outside an object's fields");
    if ((start % WORD && cell->targets[start / WORD]) || (end % WORD && cell->targets[end / WORD]))
        give_up(evaluation, "uses part of an address");
    return cell;
}

static Cell *locate_to_read(Evaluation *evaluation, Value address, uint64_t size) {
    Cell *cell = locate(evaluation, address, size);
    if (!cell->is_own && !is_immutable(cell, (uint32_t)address.bits, (uint32_t)size))
        give_up(evaluation, "reads what may change");
    return cell;
}

static Cell *locate_to_write(Evaluation *evaluation, Value address, uint64_t size) {
    if (address.cell && !address.cell->is_own) give_up(evaluation, "writes what is not its own");
    return locate(evaluation, address, size);
}

static void forget_targets(Cell *cell, uint64_t start, uint64_t size) {
    for (uint64_t word = start / WORD; word * WORD < start + size; word++) cell->targets[word] = NULL;
}

int64_t read_bits(const uint8_t *bytes, IrType type) {
    int64_t bits = 0;
    memcpy(&bits, bytes, ir_type_size(type));
    return ir_fold_narrow(type, bits);
}

static uint32_t scalar_size(Evaluation *evaluation, IrType type) {
    if (ir_type_size(type) > WORD) give_up(evaluation, "uses vectors");
    return ir_type_size(type);
}

Value memory_load(Evaluation *evaluation, IrType type, Value address) {
    if (type == IR_HEADER) return address_of_table(evaluation, class_of(evaluation, address));
    Cell *cell = locate_to_read(evaluation, address, scalar_size(evaluation, type));
    return (Value){cell->targets[address.bits / WORD], read_bits(cell->bytes + address.bits, type)};
}

void memory_store(Evaluation *evaluation, IrType type, Value address, Value value) {
    uint32_t size = scalar_size(evaluation, type);
    Cell *cell = locate_to_write(evaluation, address, size);
    if (value.cell && (size != WORD || address.bits % WORD)) give_up(evaluation, "uses part of an address");
    memcpy(cell->bytes + address.bits, &value.bits, size);
    cell->targets[address.bits / WORD] = value.cell;
}

void memory_copy(Evaluation *evaluation, Value destination, Value source, uint64_t size) {
    if (!size) return;
    Cell *to = locate_to_write(evaluation, destination, size), *from = locate_to_read(evaluation, source, size);
    spend_steps(evaluation, size / BYTES_PER_STEP);
    uint64_t start = (uint64_t)source.bits, first = start / WORD, words = (start + size + WORD - 1) / WORD - first;
    if ((destination.bits - source.bits) % WORD == 0) {
        memmove(&to->targets[destination.bits / WORD], &from->targets[first], words * sizeof(Cell *));
    } else {
        for (uint64_t i = 0; i < words; i++)
            if (from->targets[first + i]) give_up(evaluation, "uses part of an address");
        forget_targets(to, (uint64_t)destination.bits, size);
    }
    memmove(to->bytes + destination.bits, from->bytes + start, size);
}

void memory_fill(Evaluation *evaluation, Value destination, uint8_t byte, uint64_t size) {
    if (!size) return;
    Cell *cell = locate_to_write(evaluation, destination, size);
    spend_steps(evaluation, size / BYTES_PER_STEP);
    forget_targets(cell, (uint64_t)destination.bits, size);
    memset(cell->bytes + destination.bits, byte, size);
}

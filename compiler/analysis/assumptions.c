// Conditional constant propagation over sets of constants. A slot holds whatever any live store puts in it.
#include "compiler/analysis/assumptions.h"

#include <stdlib.h>

#include "compiler/analysis/value_set.h"
#include "compiler/import/table_facts.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/simplify.h"
#include "metadata/support/map.h"
#include "metadata/types/cast.h"

typedef struct {
    const Symbol *symbol;
    IrFunction *function; // NULL until it is scanned.
    bool *is_visited;     // By value id.
    ValueSet *parameters; // NULL until it is called.
    uint32_t parameter_count;
    bool is_stale, has_dead_code;
} Function;

typedef enum { FACT_UNEXPOSED, FACT_NO_INSTANCE, FACT_NO_TABLE, FACT_ENUM_CODES } FactKind;

typedef struct {
    bool is_withdrawn;
    VEC(Function *) readers;
} Fact;

struct Assumptions {
    AssumptionsClient client;
    Map functions, facts;
    VEC(Function *) scanned;
    ValueSet enum_codes;
};

typedef struct {
    ValueSet values;
    IrType memory_type; // Of every access.
    bool is_read;
} Slot;

typedef struct {
    Assumptions *assumptions;
    Function *record;
    bool is_exposed;
    ValueSet *values;
    Slot *slots;
    bool *is_live; // By block id.
    uint32_t pass, position;
    bool must_repeat;
} Scan;

Assumptions *assumptions_create(const AssumptionsClient *client) {
    Assumptions *assumptions = ARENA_NEW(client->arena, Assumptions);
    assumptions->client = *client;
    assumptions->enum_codes = value_set_of(ELEMENT_I4);
    return assumptions;
}

static Function *function_of(Assumptions *assumptions, const Symbol *symbol) {
    Function *record = map_get(&assumptions->functions, MAP_KEY(symbol, 0));
    if (record) return record;
    record = ARENA_NEW(assumptions->client.arena, Function);
    record->symbol = symbol;
    map_put(assumptions->client.arena, &assumptions->functions, MAP_KEY(symbol, 0), record);
    return record;
}

static Fact *fact_of(Assumptions *assumptions, FactKind kind, const void *subject) {
    Fact *fact = map_get(&assumptions->facts, MAP_KEY(subject, kind));
    if (fact) return fact;
    fact = ARENA_NEW(assumptions->client.arena, Fact);
    map_put(assumptions->client.arena, &assumptions->facts, MAP_KEY(subject, kind), fact);
    return fact;
}

static void invalidate(Assumptions *assumptions, Function *record) {
    if (!record->function || record->is_stale) return;
    record->is_stale = true;
    assumptions->client.revisit(assumptions->client.context, record->symbol);
}

static void invalidate_readers(Assumptions *assumptions, Fact *fact) {
    EACH (reader, fact->readers) invalidate(assumptions, *reader);
    fact->readers.count = 0;
}

static void withdraw(Assumptions *assumptions, FactKind kind, const void *subject) {
    Fact *fact = fact_of(assumptions, kind, subject);
    fact->is_withdrawn = true;
    invalidate_readers(assumptions, fact);
}

// False if the fact no longer holds.
static bool rely_on(Scan *scan, FactKind kind, const void *subject) {
    if (scan->assumptions->client.is_open) return false;
    Fact *fact = fact_of(scan->assumptions, kind, subject);
    if (fact->is_withdrawn) return false;
    if (!fact->readers.count || fact->readers.items[fact->readers.count - 1] != scan->record)
        VEC_PUSH(scan->assumptions->client.arena, fact->readers, scan->record);
    return true;
}

void assumptions_expose(Assumptions *assumptions, const Symbol *symbol) {
    if (symbol_is_code(symbol) || symbol->kind == SYMBOL_STATIC) withdraw(assumptions, FACT_UNEXPOSED, symbol);
}

bool assumptions_saw_exposure(const Assumptions *assumptions, const Symbol *symbol) {
    const Fact *fact = map_get(&assumptions->facts, MAP_KEY(symbol, FACT_UNEXPOSED));
    return fact && fact->is_withdrawn;
}

bool assumptions_is_exposed(const Assumptions *assumptions, const Symbol *symbol) {
    return assumptions->client.is_open || assumptions_saw_exposure(assumptions, symbol);
}

void assumptions_admit_instance(Assumptions *assumptions, Type *tested) {
    withdraw(assumptions, FACT_NO_INSTANCE, tested);
}

void assumptions_admit_table(Assumptions *assumptions, Type *type) {
    withdraw(assumptions, FACT_NO_TABLE, type);
    if (type_is_enum(type) && value_set_join(&assumptions->enum_codes, value_set_of(table_element_type(type))))
        invalidate_readers(assumptions, fact_of(assumptions, FACT_ENUM_CODES, NULL));
}

static bool is_tracked(IrType type) {
    return type == IR_I32 || type == IR_I64 || ir_is_pointer(type);
}

static ValueSet values_of(const Scan *scan, const IrValue *value) {
    if (!is_tracked(value->type)) return ANY_VALUE;
    if (value->op == IR_CONSTANT) return value_set_of(value->integer);
    if (value->op == IR_PARAMETER && !scan->is_exposed) return scan->record->parameters[value->index];
    ValueSet values = scan->values[value->id];
    return values.count ? values : ANY_VALUE;
}

static const Symbol *static_symbol(const Scan *scan, const IrValue *address) {
    return symbol_of_field(scan->assumptions->client.symbols, SYMBOL_STATIC, address->field);
}

static ValueSet load_static(Scan *scan, const IrValue *load) {
    Evaluator *evaluator = scan->assumptions->client.evaluator;
    const Symbol *symbol = static_symbol(scan, load->operands[0]);
    if ((symbol->field->flags & FIELD_HAS_RVA) || !rely_on(scan, FACT_UNEXPOSED, symbol)) return ANY_VALUE;
    if (!evaluator_contents(evaluator, symbol)) return value_set_of(0);
    BuildTimeValue first;
    bool is_known =
        evaluator_values(evaluator).read(evaluator, symbol, (uint32_t)load->offset, load->memory_type, &first);
    return is_known && !first.symbol ? value_set_of(first.bits) : ANY_VALUE;
}

static ValueSet load(Scan *scan, const IrValue *instruction) {
    const IrValue *address = instruction->operands[0];
    if (address->op == IR_STATIC_ADDRESS) return load_static(scan, instruction);
    if ((instruction->flags & IR_ENUM_CODE) && rely_on(scan, FACT_ENUM_CODES, NULL))
        return scan->assumptions->enum_codes;
    if (address->op != IR_SLOT) return ANY_VALUE;
    Slot *slot = &scan->slots[address->slot->id];
    if (!slot->values.count) slot->values = ANY_VALUE;
    slot->is_read = true;
    return slot->values;
}

// A slot that still grows after the first pass counts the turns of a loop.
static void store_slot(Scan *scan, const IrValue *store) {
    Slot *slot = &scan->slots[store->operands[0]->slot->id];
    if (!value_set_join(&slot->values, value_set_narrow(store->memory_type, values_of(scan, store->operands[1]))))
        return;
    if (scan->pass > 0) slot->values = ANY_VALUE;
    scan->must_repeat |= slot->is_read;
}

// CoreLib makes arrays and boxes of types that no code constructs.
static bool needs_construction(Type *type) {
    return type->kind == TYPE_NAMED && !type_is_value_type(type) && !type_is_array_interface(type) &&
           !type_can_cast(known_type(type->system, KNOWN_ARRAY), type);
}

// Only a plain type cannot be put together at run time. A program's own comparison is a hint that it looks the type up.
static bool compares_with_absent_type(Scan *scan, const IrValue *instruction) {
    const Method *method = scan->record->symbol->method;
    if (instruction->op != IR_COMPARE || instruction->condition > IR_NE || !method ||
        !method->owner->assembly->is_framework)
        return false;
    const IrValue *constant = instruction->operands[instruction->operands[1]->op == IR_SYMBOL];
    if (constant->op != IR_SYMBOL || constant->addend) return false;
    const Symbol *symbol = constant->symbol;
    if (symbol->kind != SYMBOL_METHOD_TABLE && symbol->kind != SYMBOL_TYPE_STATE) return false;
    Type *type = symbol->type;
    return type->kind == TYPE_NAMED && !type->arguments.count && type->assembly->is_framework &&
           rely_on(scan, FACT_NO_TABLE, type);
}

static ValueSet results_of(Scan *scan, const IrValue *instruction) {
    if (instruction->op == IR_LOAD) return load(scan, instruction);
    if (instruction->op == IR_IS_INSTANCE) {
        Type *type = instruction->class_type;
        return needs_construction(type) && rely_on(scan, FACT_NO_INSTANCE, type) ? value_set_of(0) : ANY_VALUE;
    }
    if (compares_with_absent_type(scan, instruction)) return value_set_of(instruction->condition == IR_NE);
    ValueSet operands[3];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = i < instruction->operand_count ? values_of(scan, instruction->operands[i]) : ANY_VALUE;
    return value_set_compute(instruction, operands);
}

static bool may_take(const Scan *scan, const IrValue *terminator, uint32_t target) {
    if (terminator->op == IR_JUMP) return true;
    ValueSet values = values_of(scan, terminator->operands[0]);
    if (terminator->op == IR_BRANCH)
        return target == 0 ? value_set_may_be_nonzero(values) : value_set_may_be_zero(values);
    EACH (value, values)
        if (target + 1 == terminator->target_count ? (uint32_t)*value >= target : (uint32_t)*value == target)
            return true;
    return values.is_any;
}

static void enliven(Scan *scan, const IrBlock *block) {
    scan->must_repeat |= !scan->is_live[block->id] && block->id <= scan->position;
    scan->is_live[block->id] = true;
}

static void scan_block(Scan *scan, const IrBlock *block) {
    scan->position = block->id;
    for (const IrRegion *region = block->region; region; region = region->parent) enliven(scan, region->handler);
    EACH_INSTRUCTION (value, block) {
        if (value->op == IR_STORE && value->operands[0]->op == IR_SLOT) store_slot(scan, value);
        if (is_tracked(value->type)) scan->values[value->id] = results_of(scan, value);
    }
    for (uint32_t i = 0; ir_has_targets(block->last) && i < block->last->target_count; i++)
        if (may_take(scan, block->last, i)) enliven(scan, block->last->targets[i]);
}

// A slot is followed only if it is loaded and stored whole, and as one type.
static void note_slot_uses(Scan *scan, const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i]->op != IR_SLOT) continue;
        Slot *slot = &scan->slots[instruction->operands[i]->slot->id];
        bool is_access = i == 0 && (instruction->op == IR_LOAD || instruction->op == IR_STORE) && !instruction->offset;
        if (is_access && slot->memory_type == IR_VOID) slot->memory_type = instruction->memory_type;
        if (!is_access || slot->memory_type != instruction->memory_type) slot->values = ANY_VALUE;
    }
}

// The caller frees `values`, which the other arrays follow.
static Scan find_live_blocks(Assumptions *assumptions, Function *record) {
    const IrFunction *function = record->function;
    Scan scan = {.assumptions = assumptions, .record = record};
    scan.is_exposed = !record->parameters || record->parameter_count != function->signature->parameter_count ||
                      !rely_on(&scan, FACT_UNEXPOSED, record->symbol);
    scan.values = calloc(1, function->value_count * sizeof(ValueSet) + function->slots.count * sizeof(Slot) +
                                function->block_count);
    if (!scan.values) abort();
    scan.slots = (Slot *)(scan.values + function->value_count);
    scan.is_live = (bool *)(scan.slots + function->slots.count);
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) note_slot_uses(&scan, value);
    }
    scan.is_live[function->blocks->id] = true;
    do {
        scan.must_repeat = false;
        EACH_BLOCK (block, function)
            if (scan.is_live[block->id]) scan_block(&scan, block);
        scan.pass++;
    } while (scan.must_repeat);
    return scan;
}

static void pass_arguments(Scan *scan, const IrValue *call) {
    Assumptions *assumptions = scan->assumptions;
    const Symbol *symbol = call->operands[0]->symbol;
    if (assumptions_is_exposed(assumptions, symbol)) return;
    Function *callee = function_of(assumptions, symbol);
    uint32_t count = call->operand_count - 1;
    if (!callee->parameters) {
        callee->parameters = ARENA_ARRAY(assumptions->client.arena, ValueSet, count);
        callee->parameter_count = count;
    }
    if (callee->parameter_count != count) assumptions_expose(assumptions, symbol);
    for (uint32_t i = 0; i < count && i < callee->parameter_count; i++)
        if (value_set_join(&callee->parameters[i], values_of(scan, call->operands[i + 1])))
            invalidate(assumptions, callee);
}

static void visit(Scan *scan, const IrValue *instruction) {
    Assumptions *assumptions = scan->assumptions;
    if (instruction->op == IR_CALL && instruction->operands[0]->op == IR_SYMBOL &&
        symbol_is_code(instruction->operands[0]->symbol))
        pass_arguments(scan, instruction);
    if (scan->record->is_visited[instruction->id]) return;
    if (compares_with_absent_type(scan, instruction)) {
        scan->record->has_dead_code = true;
        return;
    }
    scan->record->is_visited[instruction->id] = true;
    for (uint32_t i = 0; i < instruction->operand_count && instruction->op != IR_LOAD; i++)
        if (instruction->operands[i]->op == IR_STATIC_ADDRESS)
            assumptions_expose(assumptions, static_symbol(scan, instruction->operands[i]));
    assumptions->client.visit(assumptions->client.context, instruction);
}

void assumptions_scan(Assumptions *assumptions, IrFunction *function) {
    Arena *arena = assumptions->client.arena;
    Function *record = function_of(assumptions, function->symbol);
    if (!record->function) {
        record->function = function;
        record->is_visited = ARENA_ARRAY(arena, bool, function->value_count);
        VEC_PUSH(arena, assumptions->scanned, record);
    }
    record->is_stale = record->has_dead_code = false;
    Scan scan = find_live_blocks(assumptions, record);
    EACH_BLOCK (block, function) {
        record->has_dead_code |= !scan.is_live[block->id];
        if (!scan.is_live[block->id]) continue;
        EACH_INSTRUCTION (value, block) visit(&scan, value);
    }
    free(scan.values);
}

static void prune_targets(const Scan *scan, IrValue *terminator) {
    uint32_t kept = 0;
    while (!may_take(scan, terminator, kept)) kept++;
    bool has_choice = false;
    for (uint32_t i = 0; i < terminator->target_count; i++) {
        if (!may_take(scan, terminator, i)) terminator->targets[i] = terminator->targets[kept];
        has_choice |= terminator->targets[i] != terminator->targets[kept];
    }
    if (has_choice) return;
    terminator->op = IR_JUMP;
    terminator->operand_count = 0;
    terminator->target_count = 1;
}

// A comparison that was never visited must not name its type, which has no table.
static void prune_block(Scan *scan, IrBlock *block) {
    if (ir_has_targets(block->last)) prune_targets(scan, block->last);
    for (IrValue **link = &block->first; *link;) {
        if (compares_with_absent_type(scan, *link))
            ir_replace_with_constant(link, (*link)->condition == IR_NE);
        else
            link = &(*link)->next;
    }
}

void assumptions_apply(Assumptions *assumptions) {
    EACH (record, assumptions->scanned) {
        if (!(*record)->has_dead_code) continue;
        Scan scan = find_live_blocks(assumptions, *record);
        EACH_BLOCK (block, (*record)->function)
            if (scan.is_live[block->id]) prune_block(&scan, block);
        free(scan.values);
        ir_simplify((*record)->function);
    }
}

// What -g adds to the import of a method that has source lines. Optimised code stays exactly as it is, and only gets a
// note of its variables. Unoptimised code is made for stepping: each statement has an instruction, each variable stays
// in memory for the whole call, and a number that the debugger changes there takes effect.
#include "compiler/import/flow.h"
#include "compiler/ir/variables.h"
#include "metadata/types/source.h"

static bool is_described(const Import *import) {
    return import->importer->options.debugging != DEBUGGING_OFF &&
           (import->builder.function->flags & IR_FUNCTION_EXACT_LINES);
}

bool is_made_for_stepping(const Import *import) {
    return is_described(import) && import->importer->options.debugging == DEBUGGING_STEPS;
}

static void store_statement(Import *import) {
    Flow *flow = import->flow;
    IrBuilder *builder = &import->builder;
    if (!flow->statement_slot) {
        flow->statement_slot = ir_new_scalar_slot(builder, IR_I32);
        flow->statement_slot->is_pinning = true; // Which also keeps the function from being inlined.
    }
    ir_store_slot(builder, flow->statement_slot, ir_constant(builder, IR_I32, builder->il_offset));
}

void mark_statement(Import *import) {
    if (!is_made_for_stepping(import)) return;
    uint32_t offset = import->builder.il_offset;
    const SequencePoint *point = sequence_point_at(method_sequence_points(import->symbol->method), offset);
    if (!point || point->il_offset != offset) return;
    store_statement(import);
    Flow *flow = import->flow;
    for (Fact *fact = flow->facts; fact < flow->facts + flow->fact_count; fact++)
        if (fact->value && !ir_is_pointer(fact->value->type)) *fact = (Fact){0};
}

static IrVariable describe_variable(Import *import, uint32_t index) {
    Arena *arena = import->builder.arena;
    const Variable *variable = &import->flow->variables[index];
    const Shape *layout = shape(import, variable->type);
    IrVariable described = {.type = variable->type, .home = variable->home};
    const Item *argument = variable->is_fixed ? &import->flow->arguments[index] : NULL;
    if (argument && argument->kind == ITEM_PIECES) {
        for (uint32_t i = 0; i < layout->count; i++) {
            Piece piece = layout->pieces[i];
            VEC_PUSH(arena, described.pieces,
                     (IrVariablePiece){argument->pieces[i], piece.offset, ir_type_size(piece.type)});
        }
    } else if (argument ? argument->kind == ITEM_SCALAR : variable->stores == 1 && variable->last_value) {
        VEC_PUSH(arena, described.pieces,
                 (IrVariablePiece){argument ? argument->value : variable->last_value, 0, layout->size});
    }
    return described;
}

void describe_variables(Import *import) {
    if (!is_described(import)) return;
    if (is_made_for_stepping(import)) store_statement(import);
    Flow *flow = import->flow;
    IrVariable *items = ARENA_ARRAY(import->builder.arena, IrVariable, flow->variable_count);
    for (uint32_t i = 0; i < flow->variable_count; i++) items[i] = describe_variable(import, i);
    IrVariables variables = {items, flow->variable_count, flow->argument_count, flow->statement_slot};
    import->builder.function->variables = arena_copy(import->builder.arena, &variables, sizeof variables);
}

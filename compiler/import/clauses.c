// Exception clauses (ECMA-335 I.12.4.2). A finally's body exists once: whoever enters it says where to go on
// afterwards.
#include <stddef.h>

#include "compiler/import/flow.h"
#include "metadata/types/attributes.h"
#include "runtime/abi/calls.h"

static bool protects(const IlClause *clause, uint32_t offset) {
    return offset >= clause->try_start && offset < clause->try_end;
}

static bool handles(const IlClause *clause, uint32_t offset) {
    return offset >= clause->handler_start && offset < clause->handler_end;
}

static bool filters(const IlClause *clause, uint32_t offset) {
    return clause->kind == CLAUSE_FILTER && offset >= clause->filter_start && offset < clause->handler_start;
}

static bool is_cleanup(const IlClause *clause) {
    return clause->kind == CLAUSE_FINALLY || clause->kind == CLAUSE_FAULT;
}

bool is_in_handler(Import *import, uint32_t offset) {
    import_spend(import, import->flow->body.clauses.count);
    EACH (clause, import->flow->body.clauses)
        if (handles(clause, offset) || filters(clause, offset)) return true;
    return false;
}

// I.12.4.2.8: only an exception enters a handler or a filter, and only a catch can be left for somewhere else.
void check_edge(Import *import, const IlInstruction *source, uint32_t target) {
    import_spend(import, import->flow->body.clauses.count);
    EACH (clause, import->flow->body.clauses) {
        bool from_handler = handles(clause, source->offset),
             may_leave = source->opcode == OP_LEAVE && !is_cleanup(clause);
        if (filters(clause, source->offset) != filters(clause, target) ||
            (from_handler != handles(clause, target) && !(from_handler && may_leave)))
            import_invalid(import);
    }
}

// WrapNonExceptionThrows is the attribute's only argument, so its value is the last byte. With none, that byte is 0.
static bool wraps_non_exceptions(Assembly *assembly) {
    AttributeArguments arguments;
    return assembly->is_framework ||
           (assembly_find_attribute(assembly, "System.Runtime.CompilerServices.RuntimeCompatibilityAttribute",
                                    &arguments) &&
            arguments.next != arguments.end && arguments.end[-1]);
}

static void describe_region(Import *import, Clause *clause, uint32_t index) {
    IrBuilder *builder = &import->builder;
    const IlClause *il = clause->il;
    clause->region = ir_new_region(builder, is_cleanup(il)              ? IR_REGION_CLEANUP
                                            : il->kind == CLAUSE_FILTER ? IR_REGION_FILTER
                                                                        : IR_REGION_CATCH);
    clause->region->unwraps = !wraps_non_exceptions(import->context->owner->assembly);
    clause->caught = ir_new_scalar_slot(builder, IR_REF);
    if (il->kind == CLAUSE_FILTER) {
        Symbol filter = {.kind = SYMBOL_FILTER, .method = import->symbol->method, .index = index};
        clause->region->selector = symbol_intern(import->symbols, filter);
    } else if (il->kind == CLAUSE_CATCH) {
        Type *type = resolve_type(import->context, il->catch_type, &import->failure);
        if (!type) import_abandon(import);
        clause->region->selector = symbol_of_type(import->symbols, SYMBOL_METHOD_TABLE, type);
    } else {
        clause->continuation = ir_new_scalar_slot(builder, IR_I32);
    }
}

// Inner clauses come first, so those after `first` that hold the offset are the chain of its parents.
static const IrRegion *region_from(Import *import, uint32_t first, uint32_t offset) {
    Flow *flow = import->flow;
    for (uint32_t i = first; i < flow->body.clauses.count; i++) {
        Clause *clause = &flow->clauses[i];
        if (!protects(&flow->body.clauses.items[i], offset)) continue;
        if (!clause->region) {
            clause->il = &flow->body.clauses.items[i];
            describe_region(import, clause, i);
            clause->region->parent = region_from(import, i + 1, offset);
        }
        return clause->region;
    }
    return NULL;
}

// An exception that leaves a filter is swallowed by the runtime, whatever is around the filter.
const IrRegion *region_at(Import *import, uint32_t offset) {
    import_spend(import, import->flow->body.clauses.count);
    return import->symbol->kind == SYMBOL_FILTER ? NULL : region_from(import, 0, offset);
}

// The region around a whole clause. A try that starts where the handler does is inside the handler, and does not count.
static const IrRegion *region_around(const Clause *clause, const Flow *flow) {
    for (const Clause *outer = clause + 1; outer < flow->clauses + flow->body.clauses.count; outer++)
        if (outer->il && protects(outer->il, clause->il->try_start) && protects(outer->il, clause->il->handler_start))
            return outer->region;
    return NULL;
}

static void start_handler(Import *import, Clause *clause) {
    Flow *flow = import->flow;
    IrBuilder *builder = &import->builder;
    const IlClause *il = clause->il;
    clause->region->handler = ir_new_block(builder, region_around(clause, flow));
    ir_start_block(builder, clause->region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    flow->depth = 0;
    if (is_cleanup(il)) {
        ir_store_slot(builder, clause->caught, flight);
        ir_store_slot(builder, clause->continuation, ir_constant(builder, IR_I32, -1));
    } else {
        IrValue *exception = ir_load(builder, IR_REF, ir_at(flight, offsetof(CilcFlight, exception), ALIAS_UNKNOWN));
        ir_store_slot(builder, clause->caught, exception);
        if (clause->region->unwraps)
            exception = ir_load(builder, IR_REF, ir_at(flight, offsetof(CilcFlight, unwrapped), ALIAS_UNKNOWN));
        Item thrown = item_of(import, exception);
        thrown.known = (Knowledge){.type = clause->region->selector->type, .non_null = true};
        push(import, thrown);
    }
    forget_variables_stored_from(import, il->try_start);
    ir_jump(builder, flow_to(import, il->handler_start));
}

// Called with the facts of a try's first block, of which the handlers keep those that the try cannot change.
void start_handlers(Import *import) {
    Flow *flow = import->flow;
    Fact *facts = NULL;
    for (Clause *clause = flow->clauses; clause < flow->clauses + flow->body.clauses.count; clause++) {
        if (!clause->region || clause->region->handler) continue;
        if (!facts) facts = arena_copy(&import->scratch, flow->facts, flow->fact_count * sizeof *facts);
        start_handler(import, clause);
    }
    if (facts) flow->facts = facts;
}

void import_leave(Import *import, const IlInstruction *instruction) {
    Flow *flow = import->flow;
    IrBuilder *builder = &import->builder;
    flow->depth = 0;
    for (Clause *clause = flow->clauses; clause < flow->clauses + flow->body.clauses.count; clause++) {
        const IlClause *il = clause->il;
        if (!il || il->kind != CLAUSE_FINALLY || !protects(il, instruction->offset) ||
            protects(il, instruction->target))
            continue;
        IrBlock *after = ir_new_block(builder, region_around(clause, flow));
        ir_store_slot(builder, clause->continuation, ir_constant(builder, IR_I32, clause->continuations.count));
        VEC_PUSH(&import->scratch, clause->continuations, after);
        ir_jump(builder, flow_to(import, il->handler_start));
        ir_start_block(builder, after);
        forget_variables_stored_from(import, il->handler_start);
    }
    ir_jump(builder, flow_to(import, instruction->target));
}

// Clauses are ordered by their try blocks only, so a handler may be listed before one that lies inside it.
static Clause *innermost_handler(Import *import, uint32_t offset, bool cleanup) {
    Flow *flow = import->flow;
    Clause *found = NULL;
    for (Clause *clause = flow->clauses; clause < flow->clauses + flow->body.clauses.count; clause++) {
        if (!clause->il || !handles(clause->il, offset) || is_cleanup(clause->il) != cleanup) continue;
        if (!found ||
            clause->il->handler_end - clause->il->handler_start < found->il->handler_end - found->il->handler_start)
            found = clause;
    }
    if (!found) import_invalid(import);
    return found;
}

void import_endfinally(Import *import, const IlInstruction *instruction) {
    Clause *clause = innermost_handler(import, instruction->offset, true);
    if (!clause->end) clause->end = ir_new_block(&import->builder, clause->region->handler->region);
    ir_jump(&import->builder, clause->end);
}

void import_rethrow(Import *import, const IlInstruction *instruction) {
    Item exception =
        item_of(import, ir_load_slot(&import->builder, innermost_handler(import, instruction->offset, false)->caught));
    call_thrower(import, HELPER_RETHROW, exception);
}

void finish_clauses(Import *import) {
    Flow *flow = import->flow;
    IrBuilder *builder = &import->builder;
    for (Clause *clause = flow->clauses; clause < flow->clauses + flow->body.clauses.count; clause++) {
        if (!clause->end) continue;
        builder->il_offset = clause->il->handler_end - 1;
        IrBlock *resume = ir_new_block(builder, clause->end->region);
        VEC_PUSH(&import->scratch, clause->continuations, resume);
        ir_start_block(builder, clause->end);
        ir_switch(builder, ir_load_slot(builder, clause->continuation), clause->continuations.count,
                  clause->continuations.items);
        ir_start_block(builder, resume);
        IrValue *flight = ir_load_slot(builder, clause->caught);
        ir_emit(builder, IR_RESUME, IR_VOID, IR_LIST(flight));
    }
}

static IrAddress filter_frames(Import *import) {
    IrValue *thread = ir_emit(&import->builder, IR_THREAD, IR_PTR, 0, NULL);
    return ir_at(thread, offsetof(CilcThreadBlock, filter_frames), ALIAS_ANY);
}

// The unwinder finds a frame's record by its address, so each activation needs a frame of its own.
void link_filter_frame(Import *import) {
    IrBuilder *builder = &import->builder;
    IrValue *frame = import->flow->frame;
    if (!frame) return;
    builder->function->flags = (builder->function->flags & ~IR_FUNCTION_INLINE_HINT) | IR_FUNCTION_NO_INLINE;
    IrAddress head = filter_frames(import);
    ir_store(builder, IR_PTR, ir_at(frame, offsetof(CilcFilterFrame, previous), ALIAS_ANY),
             ir_load(builder, IR_PTR, head));
    ir_store(builder, IR_PTR, head, frame);
}

void unlink_filter_frame(Import *import) {
    IrBuilder *builder = &import->builder;
    IrValue *frame = import->flow->frame;
    if (!frame) return;
    IrValue *previous = ir_load(builder, IR_PTR, ir_at(frame, offsetof(CilcFilterFrame, previous), ALIAS_ANY));
    ir_store(builder, IR_PTR, filter_frames(import), previous);
}

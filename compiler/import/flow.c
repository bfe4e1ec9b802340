// Walks a method's blocks, and carries the evaluation stack and the facts from one to the next.
#include "compiler/import/flow.h"

#include <string.h>

// A hint's key is a block's offset and one of these, or a stack depth.
enum { HINT_NO_FACTS = -1 };

void push(Import *import, Item item) {
    Flow *flow = import->flow;
    if (item.kind == ITEM_VOID) return;
    if (flow->depth > flow->body.max_stack) import_invalid(import);
    flow->stack[flow->depth++] = item;
}

Item pop(Import *import) {
    if (!import->flow->depth) import_invalid(import);
    return import->flow->stack[--import->flow->depth];
}

Item *pop_many(Import *import, uint32_t count, uint32_t spare) {
    Item *items = ARENA_ARRAY(&import->scratch, Item, count + spare);
    while (count) items[spare + --count] = pop(import);
    return items;
}

static void restart_with_hint(Import *import, const Block *block, int64_t which, const void *hint) {
    map_put(&import->scratch, import->flow->hints, MAP_KEY(block->start, which), hint);
    import->flow->must_restart = true;
}

static Fact lasting(Fact fact) {
    if (fact.value && !ir_is_leaf(fact.value)) fact.value = NULL;
    fact.known.narrow = IR_VOID;
    return fact;
}

// Weakens a fact until it also holds on a new edge. True if it changed.
static bool meet(Fact *fact, Fact other) {
    Fact before = *fact;
    if (fact->value && !(other.value && ir_same_value(fact->value, other.value))) fact->value = NULL;
    if (fact->known.type != other.known.type) fact->known.type = NULL;
    fact->known.exact &= other.known.exact && fact->known.type;
    fact->known.trusted =
        (fact->known.trusted || fact->known.non_null) && (other.known.trusted || other.known.non_null);
    fact->known.non_null &= other.known.non_null;
    return fact->value != before.value || fact->known.type != before.known.type ||
           fact->known.exact != before.known.exact || fact->known.non_null != before.known.non_null ||
           (before.known.trusted && !fact->known.trusted);
}

// The lists share their tails, so the first entry that both hold starts what is common.
static const Initialized *meet_initialized(const Initialized *ours, const Initialized *other) {
    for (; ours; ours = ours->rest)
        for (const Initialized *entry = other; entry; entry = entry->rest)
            if (entry == ours) return ours;
    return NULL;
}

static void adopt_facts(Import *import, Block *block) {
    Flow *flow = import->flow;
    block->facts = ARENA_ARRAY(&import->scratch, Fact, flow->fact_count);
    if (map_get(flow->hints, MAP_KEY(block->start, (int64_t)HINT_NO_FACTS))) return;
    block->initialized = import->initialized;
    for (const Variable *variable = flow->variables; variable < flow->variables + flow->variable_count; variable++)
        if (variable->fact != UNTRACKED && (!block->is_loop_header || variable->stores <= 1))
            block->facts[variable->fact] = lasting(flow->facts[variable->fact]);
}

static bool is_struct_item(Item item) {
    return item.kind == ITEM_PIECES || item.kind == ITEM_MEMORY;
}

static void adopt_stack(Import *import, Block *block) {
    Flow *flow = import->flow;
    block->depth = flow->depth;
    block->stack = ARENA_ARRAY(&import->scratch, StackSlot, flow->depth);
    bool keeps_facts = !block->is_loop_header && !map_get(flow->hints, MAP_KEY(block->start, (int64_t)HINT_NO_FACTS));
    for (uint32_t i = 0; i < flow->depth; i++) {
        Item item = flow->stack[i];
        StackSlot *slot = &block->stack[i];
        if (is_struct_item(item)) {
            slot->struct_type = item.known.type;
            slot->home = new_temporary(import, item.known.type);
            continue;
        }
        const IrType *wider = map_get(flow->hints, MAP_KEY(block->start, i));
        IrSlot *memory = ir_new_scalar_slot(&import->builder, wider ? *wider : item.value->type);
        slot->home = ir_at(ir_slot(&import->builder, memory), 0, ALIAS_ANY);
        if (keeps_facts && !wider) slot->fact = lasting((Fact){item.value, item.known});
    }
}

// How much a scalar type can hold, among those that may meet on the stack.
static int breadth(IrType type) {
    return type == IR_I32 || type == IR_F32 ? 0 : type == IR_PTR ? 3 : type == IR_REF ? 2 : 1;
}

// True if the block had assumed more than this edge gives.
static bool pass_stack_entry(Import *import, Block *block, uint32_t depth) {
    StackSlot *slot = &block->stack[depth];
    Item item = import->flow->stack[depth];
    if (slot->struct_type) {
        store_value(import, slot->struct_type, slot->home, item);
        return false;
    }
    IrSlot *memory = slot->home.base->slot;
    IrValue *value = item_as(import, item, memory->type);
    IrType type = item_value(import, item)->type;
    if (breadth(type) > breadth(memory->type))
        restart_with_hint(import, block, depth, arena_copy(&import->scratch, &type, sizeof type));
    ir_store_slot(&import->builder, memory, value);
    return meet(&slot->fact, lasting((Fact){value, type == memory->type ? item.known : (Knowledge){0}}));
}

static void settle_stack(Import *import) {
    for (Item *item = import->flow->stack; item < import->flow->stack + import->flow->depth; item++) {
        *item = item_settle(import, *item);
        if (item->kind == ITEM_ADDRESS)
            *item = (Item){.kind = ITEM_SCALAR, .known = item->known, .value = item_value(import, *item)};
    }
}

IrBlock *flow_to(Import *import, uint32_t offset) {
    Flow *flow = import->flow;
    Block *block = offset < flow->body.code.size ? flow->block_at[offset] : NULL;
    if (!block || !block->order) import_invalid(import);
    import_spend(import, flow->depth + flow->fact_count);
    settle_stack(import);
    if (!block->ir) {
        import_spend(import, flow->variable_count + flow->fact_count * sizeof(Fact));
        block->ir = ir_new_block(&import->builder, NULL);
        adopt_facts(import, block);
        adopt_stack(import, block);
        if (block->order - 1 < flow->next_order) flow->next_order = block->order - 1;
    }
    if (block->depth != flow->depth) import_invalid(import);
    const Initialized *initialized = meet_initialized(block->initialized, import->initialized);
    bool weakened = initialized != block->initialized;
    block->initialized = initialized;
    for (uint32_t i = 0; i < flow->depth; i++) weakened |= pass_stack_entry(import, block, i);
    for (uint32_t i = 0; i < flow->fact_count; i++) weakened |= meet(&block->facts[i], lasting(flow->facts[i]));
    if (weakened && block->is_imported) restart_with_hint(import, block, HINT_NO_FACTS, block);
    return block->ir;
}

static Item load_stack_entry(Import *import, const StackSlot *slot) {
    if (slot->struct_type) return load_value(import, slot->struct_type, slot->home);
    Item item =
        item_of(import, slot->fact.value ? slot->fact.value : ir_load_slot(&import->builder, slot->home.base->slot));
    item.known = slot->fact.known;
    return item;
}

static void enter_block(Import *import, Block *block) {
    Flow *flow = import->flow;
    block->is_imported = true;
    import->builder.il_offset = block->start;
    import->has_ended = false;
    import->initialized = block->initialized;
    if (flow->fact_count) memcpy(flow->facts, block->facts, flow->fact_count * sizeof *flow->facts);
    block->ir->region = region_at(import, block->start);
    start_handlers(import);
    ir_start_block(&import->builder, block->ir);
    for (flow->depth = 0; flow->depth < block->depth; flow->depth++)
        flow->stack[flow->depth] = load_stack_entry(import, &block->stack[flow->depth]);
}

static void import_block(Import *import, Block *block) {
    Flow *flow = import->flow;
    enter_block(import, block);
    for (uint32_t offset = block->start;;) {
        IlInstruction instruction = decode(import, offset);
        OpcodeFlow kind = opcode_flow(instruction.opcode);
        import->builder.il_offset = offset;
        import_spend(import, flow->depth);
        mark_statement(import);
        import_instruction(import, &instruction);
        if (kind != FLOW_PREFIX) import->prefixes = (Prefixes){0};
        if (import->has_ended || (kind != FLOW_NEXT && kind != FLOW_PREFIX)) return;
        offset = instruction.next;
        if (offset < flow->body.code.size && flow->block_at[offset]) {
            ir_jump(&import->builder, flow_to(import, offset));
            return;
        }
    }
}

static void import_blocks(Import *import) {
    Flow *flow = import->flow;
    while (flow->next_order < flow->ordered.count) {
        Block *block = flow->ordered.items[flow->next_order++];
        if (block->ir && !block->is_imported) import_block(import, block);
    }
    finish_clauses(import);
}

// Only the framework's public methods can be handed a null byref.
static bool can_trust_addresses(Method *method) {
    if (!method->owner->assembly->is_framework) return false;
    return (method->flags & METHOD_ACCESS_MASK) != METHOD_PUBLIC || !type_is_visible(method->owner);
}

static void import_body(Import *import, Flow *flow) {
    IrBuilder *builder = &import->builder;
    bool is_filter = import->symbol->kind == SYMBOL_FILTER;
    import->flow = flow;
    import->initialized = NULL;
    import_spend(import, ((uint64_t)flow->body.code.size + flow->body.max_stack) * STEPS_PER_ALLOCATION);
    flow->stack = ARENA_ARRAY(&import->scratch, Item, flow->body.max_stack + 1);
    flow->clauses = ARENA_ARRAY(&import->scratch, Clause, flow->body.clauses.count);
    flow->arguments = own_arguments(import);
    declare_variables(import);
    import_spend(import, (uint64_t)flow->variable_count * STEPS_PER_ALLOCATION);
    find_blocks(import);
    place_variables(import);

    IrBlock *entry = builder->block, *start = ir_new_block(builder, NULL);
    ir_start_block(builder, start);
    if (is_filter)
        push(import, flow->arguments[0]);
    else
        initialize_for_method(import, import->symbol->method);
    ir_jump(builder, flow_to(import, flow->entry));
    import_blocks(import);

    builder->block = entry;
    builder->il_offset = flow->entry;
    if (!is_filter) {
        initialize_variables(import);
        link_filter_frame(import);
    }
    describe_variables(import);
    ir_jump(builder, start);
}

void import_il(Import *import) {
    IlBody body;
    if (!method_body(import->context, &import->scratch, &body, &import->failure)) import_abandon(import);
    // No instruction is shorter than a byte, or deepens the stack by more than one.
    if (body.max_stack > body.code.size) body.max_stack = body.code.size;
    const Symbol *symbol = import->symbol;
    uint32_t entry = symbol->kind == SYMBOL_FILTER ? body.clauses.items[symbol->index].filter_start : 0;
    uint32_t flags = import->builder.function->flags;
    import->trusts_addresses = can_trust_addresses(symbol->method);
    Map *hints = ARENA_NEW(&import->scratch, Map);
    Flow *flow = ARENA_NEW(&import->scratch, Flow);
    do {
        import->builder = ir_begin_function(import->builder.arena, symbol, import->abi->signature);
        import->builder.function->flags = flags;
        *flow = (Flow){.body = body, .entry = entry, .hints = hints};
        import_body(import, flow);
        import->steps += (uint64_t)import->builder.function->value_count * STEPS_PER_ALLOCATION;
    } while (flow->must_restart);
    if (!flow->has_loop && strcmp(symbol->method->name, ".cctor") == 0)
        import->builder.function->flags |= IR_FUNCTION_COLD;
}

// Arguments and locals. A scalar whose address is never taken is also tracked, so that constants and null checks carry
// from one use to the next.
#include "compiler/import/flow.h"
#include "metadata/types/layout.h"
#include "runtime/abi/calls.h"

void declare_variables(Import *import) {
    Flow *flow = import->flow;
    LocalList locals;
    if (!resolve_locals(import->context, flow->body.locals, &import->scratch, &locals, &import->failure))
        import_abandon(import);
    const Abi *abi = abi_of_method(&import->importer->shapes, import->symbol->method);
    flow->argument_count = abi->count;
    flow->variable_count = abi->count + locals.count;
    flow->variables = ARENA_ARRAY(&import->scratch, Variable, flow->variable_count);
    for (uint32_t i = 0; i < abi->count; i++)
        flow->variables[i] = (Variable){.type = abi->parameters[i]->type, .stores = 1};
    for (uint32_t i = 0; i < locals.count; i++)
        flow->variables[abi->count + i] = (Variable){.type = locals.items[i].type, .is_pinned = locals.items[i].pinned};
}

// NULL when there is none.
static Variable *find_variable(Flow *flow, const IlInstruction *instruction) {
    Opcode opcode = instruction->opcode;
    bool is_argument = opcode == OP_LDARG || opcode == OP_LDARGA || opcode == OP_STARG;
    uint32_t index = instruction->index + (is_argument ? 0 : flow->argument_count);
    return index < (is_argument ? flow->argument_count : flow->variable_count) ? &flow->variables[index] : NULL;
}

Variable *variable_at(Import *import, const IlInstruction *instruction) {
    Variable *variable = find_variable(import->flow, instruction);
    if (!variable) import_invalid(import);
    return variable;
}

void note_variable_use(Import *import, const IlInstruction *instruction, bool in_filter) {
    Opcode opcode = instruction->opcode;
    bool stores = opcode == OP_STARG || opcode == OP_STLOC, exposes = opcode == OP_LDARGA || opcode == OP_LDLOCA;
    import->flow->exposes_frame |= exposes || opcode == OP_LOCALLOC;
    if (!stores && !exposes && opcode != OP_LDARG && opcode != OP_LDLOC) return;
    Variable *variable = find_variable(import->flow, instruction);
    if (!variable) return; // Only invalid if it is reached.
    variable->is_shared |= in_filter;
    variable->is_exposed |= exposes || in_filter;
    if (!stores) return;
    variable->stores++;
    variable->last_store = instruction->offset;
}

static bool has_filter(const Flow *flow) {
    EACH (clause, flow->body.clauses)
        if (clause->kind == CLAUSE_FILTER) return true;
    return false;
}

// A method and its filters come to the same layout, since both scan the whole body.
static void place_shared_variables(Import *import) {
    Flow *flow = import->flow;
    uint64_t size = sizeof(CilcFilterFrame);
    flow->frame_alignment = _Alignof(CilcFilterFrame);
    for (Variable *variable = flow->variables; variable < flow->variables + flow->variable_count; variable++) {
        if (!variable->is_shared) continue;
        const Shape *layout = shape(import, variable->type);
        if (layout->alignment > flow->frame_alignment) flow->frame_alignment = layout->alignment;
        size = align_up(size, flow->frame_alignment);
        variable->home.offset = (int32_t)size;
        size += layout->size;
        if (size > INT32_MAX) import_invalid(import);
    }
    flow->frame_size = (uint32_t)size;
    IrBuilder *builder = &import->builder;
    flow->frame = import->symbol->kind == SYMBOL_FILTER
                      ? ir_parameter(builder, 1)
                      : ir_slot(builder, ir_new_slot(builder, flow->frame_size, flow->frame_alignment));
    for (Variable *variable = flow->variables; variable < flow->variables + flow->variable_count; variable++)
        if (variable->is_shared) variable->home.base = flow->frame;
}

static IrAddress home_of(Import *import, Variable *variable) {
    if (!variable->home.base) {
        variable->home = new_temporary(import, variable->type);
        variable->home.base->slot->is_pinning = variable->is_pinned || is_made_for_stepping(import);
    }
    return variable->home;
}

void place_variables(Import *import) {
    Flow *flow = import->flow;
    if (has_filter(flow)) place_shared_variables(import);
    bool is_filter = import->symbol->kind == SYMBOL_FILTER;
    for (uint32_t i = 0; i < flow->variable_count; i++) {
        Variable *variable = &flow->variables[i];
        if (!shape(import, variable->type)->size) import_invalid(import);
        bool is_own_argument = i < flow->argument_count && !is_filter;
        if (is_made_for_stepping(import) && !is_filter)
            home_of(import, variable);
        else if (is_own_argument && flow->arguments[i].kind == ITEM_MEMORY && !variable->is_shared)
            variable->home = flow->arguments[i].address;
        else
            variable->is_fixed = is_own_argument && variable->stores == 1 && !variable->is_exposed;
        bool is_tracked = !variable->is_exposed && !variable->is_pinned && !shape(import, variable->type)->is_struct &&
                          flow->fact_count < MAX_TRACKED_VARIABLES;
        variable->fact = is_tracked ? flow->fact_count++ : UNTRACKED;
    }
    flow->facts = ARENA_ARRAY(&import->scratch, Fact, flow->fact_count);
    for (uint32_t i = 0; i < flow->argument_count && !is_filter; i++)
        if (flow->variables[i].fact != UNTRACKED)
            flow->facts[flow->variables[i].fact] = (Fact){flow->arguments[i].value, flow->arguments[i].known};
}

// An argument's pieces leave its padding out, which would show what the stack held. If the whole were cleared first,
// LLVM would tell a debugger that the pieces are zero.
static void clear_padding(Import *import, const Variable *variable) {
    IrBuilder *builder = &import->builder;
    const Shape *layout = shape(import, variable->type);
    for (uint32_t i = 0, start = 0; layout->has_padding && i <= layout->count; i++) {
        uint32_t end = i < layout->count ? layout->pieces[i].offset : layout->size;
        if (end > start) {
            IrValue *gap = ir_address_value(builder, ir_address_plus(variable->home, start));
            ir_emit(builder, IR_FILL, IR_VOID,
                    IR_LIST(gap, ir_constant(builder, IR_I32, 0), ir_constant(builder, IR_I64, end - start)));
        }
        if (i < layout->count) start = end + ir_type_size(layout->pieces[i].type);
    }
}

// Runs last, for the entry block, since only then is it known which variables have a home.
void initialize_variables(Import *import) {
    Flow *flow = import->flow;
    for (uint32_t i = 0; i < flow->variable_count; i++) {
        Variable *variable = &flow->variables[i];
        if (!variable->home.base) continue;
        bool is_argument = i < flow->argument_count;
        if (is_argument && variable->home.base->op != IR_SLOT) continue;
        if (is_argument) {
            clear_padding(import, variable);
            store_value(import, variable->type, variable->home, flow->arguments[i]);
        } else if (flow->body.init_locals || type_has_references(variable->type)) {
            store_zero(import, variable->type, variable->home);
        }
    }
}

static bool says_more_than(const Knowledge *known, Type *declared) {
    return known->type && (known->exact || type_is_interface(declared) || type_is_known(declared, KNOWN_OBJECT));
}

Item load_variable(Import *import, Variable *variable) {
    Flow *flow = import->flow;
    uint32_t index = (uint32_t)(variable - flow->variables);
    if (variable->fact == UNTRACKED)
        return variable->is_fixed ? flow->arguments[index]
                                  : load_value(import, variable->type, home_of(import, variable));
    Fact *fact = &flow->facts[variable->fact];
    Item item;
    if (variable->is_fixed)
        item = flow->arguments[index];
    else if (fact->value)
        item = item_typed(import, shape(import, variable->type), &fact->value);
    else
        item = load_value(import, variable->type, home_of(import, variable));
    fact->value = item.value;
    if (item.value->type == IR_REF && item.known.type && says_more_than(&fact->known, variable->type)) {
        item.known.type = fact->known.type;
        item.known.exact = fact->known.exact;
    }
    item.known.non_null |= fact->known.non_null;
    item.known.trusted |= fact->known.trusted;
    item.variable = index + 1;
    return item;
}

void store_variable(Import *import, Variable *variable, Item item) {
    Flow *flow = import->flow;
    if (variable->fact == UNTRACKED) {
        store_value(import, variable->type, home_of(import, variable), item);
        return;
    }
    item = item_settle(import, item);
    IrValue *value;
    item_pieces(import, item, shape(import, variable->type), &value);
    store_value(import, variable->type, home_of(import, variable), item_of(import, value));
    variable->last_value = value;
    flow->facts[variable->fact] = (Fact){value, ir_is_pointer(value->type) ? item.known : (Knowledge){0}};
    for (uint32_t i = 0; i < flow->depth; i++)
        if (flow->stack[i].variable == (uint32_t)(variable - flow->variables) + 1) flow->stack[i].variable = 0;
}

Item address_of_variable(Import *import, Variable *variable) {
    Item address = item_address(home_of(import, variable));
    address.known.non_null = true;
    return address;
}

void learn_non_null(Import *import, Item item) {
    Flow *flow = import->flow;
    if (!flow || item.kind != ITEM_SCALAR) return;
    if (item.variable) flow->facts[flow->variables[item.variable - 1].fact].known.non_null = true;
    for (uint32_t i = 0; i < flow->depth; i++)
        if (flow->stack[i].kind == ITEM_SCALAR && flow->stack[i].value == item.value)
            flow->stack[i].known.non_null = true;
}

void forget_variables_stored_from(Import *import, uint32_t offset) {
    Flow *flow = import->flow;
    import_spend(import, flow->variable_count);
    for (Variable *variable = flow->variables; variable < flow->variables + flow->variable_count; variable++)
        if (variable->fact != UNTRACKED && !variable->is_fixed && variable->last_store >= offset)
            flow->facts[variable->fact] = (Fact){0};
}

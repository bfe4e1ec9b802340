// Decides which slots become variables and which values are folded into their users, and lists where each variable is
// mentioned.
#include "compiler/ir/builder.h"
#include "compiler/ir/lanes.h"
#include "compiler/jit/plan.h"

enum { MAX_PIECES = 8 };

static Variable *new_variable(Plan *plan, IrType type) {
    Variable *variable = ARENA_NEW(plan->arena, Variable);
    *variable = (Variable){.id = plan->variables.count, .type = type, .wish = NO_REGISTER};
    VEC_PUSH(plan->arena, plan->variables, variable);
    return variable;
}

static bool is_access(const IrValue *value) {
    return value->op == IR_LOAD || value->op == IR_STORE;
}

static bool held_alike(IrType left, IrType right) {
    return left == right || (ir_type_size(left) == sizeof(void *) && ir_type_size(right) == sizeof(void *) &&
                             !ir_is_float(left) && !ir_is_float(right));
}

// False when the access overlaps a piece that it is not.
static bool add_piece(Plan *plan, SlotPlan *slot, const IrValue *access) {
    int64_t start = access->offset, end = start + ir_type_size(access->memory_type);
    EACH (piece, slot->pieces) {
        if (piece->offset < end && start < (int64_t)piece->offset + ir_type_size(piece->memory_type))
            return piece->offset == start && held_alike(piece->memory_type, access->memory_type);
    }
    VEC_PUSH(plan->arena, slot->pieces, (SlotPiece){.offset = access->offset, .memory_type = access->memory_type});
    return slot->pieces.count <= MAX_PIECES && !ir_is_vector(access->memory_type);
}

static void note_slot_use(Plan *plan, const IrSlot *used, const IrValue *user, uint32_t index) {
    SlotPlan *slot = &plan->slots[used->id];
    if (!slot->is_in_memory)
        slot->is_in_memory = used->is_pinning || index != 0 || !is_access(user) || !add_piece(plan, slot, user);
}

SlotPiece *plan_piece(const Plan *plan, const IrValue *access) {
    if (!is_access(access) || access->operands[0]->op != IR_SLOT) return NULL;
    const SlotPlan *slot = &plan->slots[access->operands[0]->slot->id];
    if (slot->is_in_memory) return NULL;
    SlotPiece *piece = slot->pieces.items;
    while (piece->offset != access->offset) piece++;
    return piece;
}

static bool is_test(const IrValue *value) {
    return value->op == IR_COMPARE || value->op == IR_ADD_OVERFLOWS || value->op == IR_SUBTRACT_OVERFLOWS ||
           value->op == IR_MULTIPLY_OVERFLOWS;
}

static bool is_addressing_mode(const IrValue *value) {
    int64_t scale = value->op == IR_ELEMENT ? value->integer : value->op == IR_OFFSET;
    return scale == 1 || scale == 2 || scale == 4 || scale == 8;
}

static bool can_fold_first_operand(const IrValue *user) {
    if (is_access(user)) return is_addressing_mode(user->operands[0]);
    bool tests_for_zero = user->op == IR_COMPARE && user->condition <= IR_NE && ir_is_constant(user->operands[1], 0);
    return is_test(user->operands[0]) &&
           (tests_for_zero || user->op == IR_BRANCH || user->op == IR_CHECK || user->op == IR_SELECT);
}

// Position 0 is the prologue's.
static void count_uses(Plan *plan) {
    uint32_t position = POSITIONS_PER_INSTRUCTION;
    EACH_BLOCK (block, plan->function) {
        plan->blocks[block->id].first = block == plan->function->blocks ? 0 : position;
        EACH_INSTRUCTION (value, block) {
            plan->values[value->id].position = position;
            plan->values[value->id].block = block->id;
            position += POSITIONS_PER_INSTRUCTION;
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrValue *operand = value->operands[i];
                if (operand->op == IR_SLOT) note_slot_use(plan, operand->slot, value, i);
                plan->values[operand->id].uses++;
                plan->values[operand->id].foldable_uses += i == 0 && can_fold_first_operand(value);
            }
        }
        plan->blocks[block->id].last = position - 1;
    }
    plan->position_count = position;
}

typedef void UseVisitor(Plan *plan, const IrValue *used, const ValuePlan *user);

// What a folded value uses is used where its users are.
static void visit_uses(Plan *plan, const IrValue *value, const ValuePlan *user, UseVisitor *visit) {
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (plan->values[operand->id].is_folded)
            visit_uses(plan, operand, user, visit);
        else
            visit(plan, operand, user);
    }
}

static void check_piece_is_unchanged(Plan *plan, const IrValue *used, const ValuePlan *user) {
    const SlotPiece *piece = plan_piece(plan, used);
    ValuePlan *load = &plan->values[used->id];
    if (piece) load->is_copied |= load->block != user->block || piece->last_store > load->position;
}

// A chain of folded tests is cut short, since each link is a level of recursion.
static bool should_fold(const Plan *plan, const IrValue *value) {
    const ValuePlan *facts = &plan->values[value->id];
    if (!facts->uses || facts->uses != facts->foldable_uses) return false;
    if (!is_test(value)) return true;
    const IrValue *inner = value->operands[0];
    return facts->uses == 1 && !(plan->values[inner->id].is_folded && plan->values[inner->operands[0]->id].is_folded);
}

static void fold_values(Plan *plan) {
    EACH_BLOCK (block, plan->function) {
        EACH_INSTRUCTION (value, block) {
            ValuePlan *facts = &plan->values[value->id];
            facts->is_folded = should_fold(plan, value);
            if (facts->is_folded) continue;
            visit_uses(plan, value, facts, check_piece_is_unchanged);
            SlotPiece *piece = plan_piece(plan, value);
            if (piece && value->op == IR_STORE) piece->last_store = facts->position;
        }
    }
}

static void mention(Plan *plan, Variable *variable, const ValuePlan *at, uint32_t part) {
    VEC_PUSH(plan->arena, variable->mentions, (Mention){at->position + part, at->block});
}

static Variable *variable_of(Plan *plan, const IrValue *value) {
    if (value->op != IR_PARAMETER) return plan->values[value->id].variable;
    Variable **parameter = &plan->parameters[value->index];
    if (!*parameter) {
        *parameter = new_variable(plan, value->type);
        mention(plan, *parameter, &(ValuePlan){.block = plan->function->blocks->id}, AT_DEFINITION);
    }
    return plan->values[value->id].variable = *parameter;
}

static void mention_use(Plan *plan, const IrValue *used, const ValuePlan *user) {
    Variable *variable = variable_of(plan, used);
    if (variable) mention(plan, variable, user, AT_USE);
}

static void pair(Variable *result, Variable *source) {
    if (!source || ir_is_float(result->type) != ir_is_float(source->type)) return;
    if (!result->partners[0]) result->partners[0] = source;
    source->partners[1] = result;
}

static void wish_for(Variable *variable, Place place) {
    if (variable && variable->wish == NO_REGISTER && place.kind == PLACE_REGISTER) variable->wish = place.base;
}

static Variable *define(Plan *plan, IrType type, const ValuePlan *at) {
    Variable *variable = new_variable(plan, type);
    mention(plan, variable, at, AT_DEFINITION);
    return variable;
}

static void plan_call(Plan *plan, const IrValue *call, ValuePlan *facts) {
    const IrSignature *signature = call->signature;
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        wish_for(variable_of(plan, call->operands[i + 1]), next_argument(&cursor, signature->parameters[i]));
    facts->results = ARENA_ARRAY(plan->arena, Variable *, IR_MAX_RESULTS);
    for (uint32_t i = 0; i < signature->result_count; i++)
        facts->results[i] = define(plan, signature->results[i], facts);
    facts->variable = facts->results[0];
}

static void plan_piece_access(Plan *plan, const IrValue *access, ValuePlan *facts, SlotPiece *piece) {
    if (!piece->variable) piece->variable = new_variable(plan, ir_value_type(piece->memory_type));
    if (access->op == IR_STORE) {
        mention(plan, piece->variable, facts, AT_DEFINITION);
        pair(piece->variable, variable_of(plan, access->operands[1]));
    } else if (facts->is_copied) {
        mention(plan, piece->variable, facts, AT_USE);
        facts->variable = define(plan, access->type, facts);
        pair(facts->variable, piece->variable);
    } else {
        facts->variable = piece->variable;
    }
}

static void plan_instruction(Plan *plan, const IrValue *value) {
    ValuePlan *facts = &plan->values[value->id];
    if (facts->is_folded) return;
    if (value->op == IR_RESULT) {
        facts->variable = plan->values[value->operands[0]->id].results[value->index];
        return;
    }
    visit_uses(plan, value, facts, mention_use);
    SlotPiece *piece = plan_piece(plan, value);
    if (piece) {
        plan_piece_access(plan, value, facts, piece);
    } else if (value->op == IR_CALL) {
        plan_call(plan, value, facts);
    } else if (value->type != IR_VOID) {
        facts->variable = define(plan, value->type, facts);
        if (value->operand_count) pair(facts->variable, variable_of(plan, value->operands[0]));
    }
}

void plan_variables(Plan *plan) {
    const IrFunction *function = plan->function;
    plan->values = ARENA_ARRAY(plan->arena, ValuePlan, function->value_count);
    plan->blocks = ARENA_ARRAY(plan->arena, BlockPlan, function->block_count);
    plan->slots = ARENA_ARRAY(plan->arena, SlotPlan, function->slots.count);
    plan->parameters = ARENA_ARRAY(plan->arena, Variable *, function->signature->parameter_count);
    count_uses(plan);
    fold_values(plan);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (value, block) plan_instruction(plan, value);

    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < function->signature->parameter_count; i++) {
        Place place = next_argument(&cursor, function->signature->parameters[i]);
        if (plan->parameters[i] && place.kind == PLACE_REGISTER) plan->parameters[i]->wish = place.base;
    }
}

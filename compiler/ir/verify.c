#include "compiler/ir/verify.h"

#include <stdlib.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/print.h"
#include "compiler/ir/simplify.h"

// Each block is two nodes, its start and its end, since an exception leaves before the block's values are defined.
typedef struct Node {
    VEC(struct Node *) successors;
    struct Node *dominator;
    uint32_t order; // Breadth first, from 1, so a dominator's is lower. 0 when nothing reaches the node.
} Node;

typedef struct {
    Arena arena;
    const IrFunction *function;
    const IrValue *current;
    const IrBlock **blocks; // By id.
    const IrBlock **homes;  // By value id: the block that defines it, once that has been passed.
    Node *starts, *ends;    // By block id.
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "internal error: the IR of %s breaks a rule", verifier->function->symbol->name);
    if (verifier->current) fprintf(stderr, " at value %u", verifier->current->id);
    fprintf(stderr, ": %s\n", rule);
    ir_print(stderr, verifier->function);
    abort();
}

static bool is_integer(IrType type) {
    return type == IR_I32 || type == IR_I64;
}

static bool is_number(IrType type) {
    return is_integer(type) || ir_is_float(type);
}

static bool is_testable(IrType type) {
    return is_integer(type) || ir_is_pointer(type);
}

// Unverifiable IL mixes objects and other addresses, and to a back end they are one type.
static bool fits(IrType type, IrType wanted) {
    return type == wanted || (ir_is_pointer(type) && ir_is_pointer(wanted));
}

static IrType operand_type(const IrValue *value, uint32_t index) {
    return index < value->operand_count ? value->operands[index]->type : IR_VOID;
}

static bool operands_fit(const IrValue *value, uint32_t first, uint32_t count, const IrType *types) {
    for (uint32_t i = 0; i < count; i++)
        if (!fits(operand_type(value, first + i), types[i])) return false;
    return value->operand_count == first + count;
}

static bool call_is_typed(const IrValue *call) {
    const IrSignature *signature = call->signature;
    return ir_is_pointer(operand_type(call, 0)) &&
           operands_fit(call, 1, signature->parameter_count, signature->parameters) &&
           call->type == (signature->result_count ? signature->results[0] : IR_VOID);
}

static bool is_typed(const IrFunction *function, const IrValue *value) {
    const IrSignature *own = function->signature;
    IrType type = value->type, a = operand_type(value, 0), b = operand_type(value, 1), c = operand_type(value, 2);
    // clang-format off
    switch (value->op) {
    case IR_CONSTANT: return type != IR_VOID && type < IR_I8;
    case IR_SYMBOL: return value->symbol;
    case IR_SLOT: return value->slot->id < function->slots.count && function->slots.items[value->slot->id] == value->slot;
    case IR_PARAMETER: return value->index < own->parameter_count && fits(type, own->parameters[value->index]);
    case IR_ADD: case IR_SUBTRACT: case IR_MULTIPLY: case IR_DIVIDE: case IR_REMAINDER:
        return is_number(type) && a == type && b == type;
    case IR_DIVIDE_UNSIGNED: case IR_REMAINDER_UNSIGNED: case IR_AND: case IR_OR: case IR_XOR:
        return is_integer(type) && a == type && b == type;
    case IR_SHIFT_LEFT: case IR_SHIFT_RIGHT: case IR_SHIFT_RIGHT_UNSIGNED:
        return is_integer(type) && a == type && is_integer(b);
    case IR_NEGATE: return ir_is_float(type) && a == type;
    case IR_ADD_OVERFLOWS: case IR_SUBTRACT_OVERFLOWS: case IR_MULTIPLY_OVERFLOWS:
        return type == IR_I32 && is_integer(a) && b == a;
    case IR_MULTIPLY_HIGH: return type == IR_I64 && a == type && b == type;
    case IR_COMPARE: return type == IR_I32 && a != IR_VOID && !ir_is_vector(a) && fits(b, a);
    case IR_SELECT: return is_testable(a) && fits(b, type) && fits(c, type);
    case IR_MATH: return a == type && (b == type || b == IR_VOID) && (c == type || c == IR_VOID);
    case IR_CONVERT: return is_number(type) && is_number(a);
    case IR_NARROW: return type == IR_I32 && a == type && value->memory_type >= IR_I8;
    case IR_REINTERPRET: return a != IR_VOID && ir_type_size(a) == ir_type_size(type);
    case IR_EXTRACT: case IR_INSERT: return ir_is_vector(a) && is_integer(b);
    case IR_SHUFFLE: case IR_LANEWISE: case IR_CONVERT_LANES: return ir_is_vector(type) && ir_is_vector(a);
    case IR_SIGNS: return type == IR_I32 && ir_is_vector(a);
    case IR_OFFSET: return ir_is_pointer(type) && ir_is_pointer(a) && b == IR_I64;
    case IR_ELEMENT: return ir_is_pointer(type) && ir_is_pointer(a) && is_integer(b);
    case IR_LOAD: return ir_is_pointer(a) && type != IR_VOID && type == ir_value_type(value->memory_type);
    case IR_STORE: return ir_is_pointer(a) && b != IR_VOID && fits(b, ir_value_type(value->memory_type));
    case IR_COPY: return ir_is_pointer(a) && ir_is_pointer(b) && c == IR_I64;
    case IR_FILL: return ir_is_pointer(a) && b == IR_I32 && c == IR_I64;
    case IR_EXCHANGE: case IR_EXCHANGE_ADD: case IR_COMPARE_EXCHANGE:
        return ir_is_pointer(a) && type == ir_value_type(value->memory_type) && b == type &&
               c == (value->op == IR_COMPARE_EXCHANGE ? type : IR_VOID);
    case IR_STACK_ALLOCATE: return a == IR_I64;
    case IR_KEEP_ALIVE: case IR_VIRTUAL_TARGET: case IR_IS_INSTANCE: case IR_RESUME: return ir_is_pointer(a);
    case IR_TABLE: return a == IR_HEADER;
    case IR_ALLOCATE: return a == IR_PTR && value->operands[0]->op == IR_SYMBOL;
    case IR_ALLOCATE_ARRAY: return a == IR_PTR && value->operands[0]->op == IR_SYMBOL && b == IR_I64;
    case IR_CALL: return call_is_typed(value);
    case IR_RESULT:
        return value->operands[0]->op == IR_CALL && value->index < value->operands[0]->signature->result_count &&
               type == value->operands[0]->signature->results[value->index];
    case IR_CHECK: return is_testable(a) && b == IR_PTR && value->operands[1]->op == IR_SYMBOL;
    case IR_JUMP: return value->target_count == 1;
    case IR_BRANCH: return is_testable(a) && value->target_count == 2;
    case IR_SWITCH: return a == IR_I32 && value->target_count > 0;
    case IR_RETURN: return operands_fit(value, 0, own->result_count, own->results);
    default: return true; // It has no operands, or takes any.
    }
    // clang-format on
}

static void list_blocks(Verifier *verifier) {
    const IrFunction *function = verifier->function;
    EACH_BLOCK (block, function) {
        require(verifier, block->id < function->block_count && !verifier->blocks[block->id], "block ids are distinct");
        require(verifier, block->last && !block->last->next, "a block has a last instruction");
        verifier->blocks[block->id] = block;
    }
}

static void add_edge(Verifier *verifier, Node *from, const IrBlock *to) {
    bool is_listed = to && to->id < verifier->function->block_count && verifier->blocks[to->id] == to;
    require(verifier, is_listed && to != verifier->function->blocks, "an edge goes to a block other than the entry");
    VEC_PUSH(&verifier->arena, from->successors, &verifier->starts[to->id]);
}

static void add_edges(Verifier *verifier, const IrBlock *block) {
    const IrFunction *function = verifier->function;
    Node *start = &verifier->starts[block->id], *end = &verifier->ends[block->id];
    VEC_PUSH(&verifier->arena, start->successors, end);
    for (uint32_t i = 0; ir_has_targets(block->last) && i < block->last->target_count; i++) {
        const IrBlock *target = block->last->targets[i];
        add_edge(verifier, end, target);
        require(verifier, target->first->op != IR_CAUGHT, "nothing branches to a handler");
    }
    bool may_throw = false;
    EACH_INSTRUCTION (value, block) may_throw |= ir_may_throw(value);
    for (const IrRegion *region = block->region; region; region = region->parent) {
        require(verifier, region->id < function->regions.count && function->regions.items[region->id] == region,
                "a region is in its function's list");
        if (!may_throw) continue;
        add_edge(verifier, start, region->handler);
        require(verifier, region->handler->first->op == IR_CAUGHT, "a handler starts with 'caught'");
    }
}

static Node *common_dominator(Node *left, Node *right) {
    while (left != right) {
        if (left->order > right->order)
            left = left->dominator;
        else
            right = right->dominator;
    }
    return left;
}

// Starts from a spanning tree, and lifts each node until no edge contradicts it.
static void find_dominators(Verifier *verifier) {
    VEC(Node *) reached = {0};
    VEC_PUSH(&verifier->arena, reached, &verifier->starts[verifier->function->blocks->id]);
    reached.items[0]->order = 1;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < reached.count; i++) {
            Node *from = reached.items[i];
            EACH (successor, from->successors) {
                Node *to = *successor, *dominator = to->order ? common_dominator(to->dominator, from) : from;
                changed |= dominator != to->dominator;
                to->dominator = dominator;
                if (to->order) continue;
                VEC_PUSH(&verifier->arena, reached, to);
                to->order = reached.count;
            }
        }
    }
}

static bool is_available(const Verifier *verifier, const IrValue *value, const IrBlock *block) {
    const IrBlock *home = verifier->homes[value->id];
    if (!home) return false;
    Node *end = &verifier->ends[home->id], *start = &verifier->starts[block->id];
    return home == block || !start->order || (end->order && common_dominator(end, start) == end);
}

static void verify_instruction(Verifier *verifier, const IrBlock *block, const IrValue *value) {
    const IrFunction *function = verifier->function;
    verifier->current = value;
    require(verifier, value->id < function->value_count && !verifier->homes[value->id], "a value is defined once");
    require(verifier, !ir_is_leaf(value), "a leaf belongs to no block");
    require(verifier, ir_is_terminator(value) == (value == block->last), "a terminator ends each block, and only that");
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        require(verifier, operand && operand->id < function->value_count && operand->type != IR_VOID,
                "an operand is a value");
        if (ir_is_leaf(operand))
            require(verifier, is_typed(function, operand), "a leaf belongs to its function");
        else
            require(verifier, is_available(verifier, operand, block), "a definition dominates and precedes its uses");
    }
    require(verifier, is_typed(function, value), "operands have the types that the operation takes");
    verifier->homes[value->id] = block;
}

void ir_verify(const IrFunction *function) {
    Verifier verifier = {.function = function};
    verifier.blocks = ARENA_ARRAY(&verifier.arena, const IrBlock *, function->block_count);
    verifier.homes = ARENA_ARRAY(&verifier.arena, const IrBlock *, function->value_count);
    verifier.starts = ARENA_ARRAY(&verifier.arena, Node, function->block_count);
    verifier.ends = ARENA_ARRAY(&verifier.arena, Node, function->block_count);
    list_blocks(&verifier);
    EACH_BLOCK (block, function) add_edges(&verifier, block);
    find_dominators(&verifier);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (value, block) verify_instruction(&verifier, block, value);
    arena_release(&verifier.arena);
}

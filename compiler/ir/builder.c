#include "compiler/ir/builder.h"

#include <assert.h>

#include "compiler/ir/fold.h"

IrBuilder ir_begin_function(Arena *arena, const Symbol *symbol, const IrSignature *signature) {
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    *function = (IrFunction){.symbol = symbol, .signature = signature};
    IrBuilder builder = {.arena = arena, .function = function, .method = symbol->method};
    builder.block = function->blocks = ir_new_block(&builder, NULL);
    return builder;
}

const IrSignature *ir_signature(Arena *arena, IrType result, uint32_t parameter_count, const IrType *parameters) {
    IrSignature *signature = ARENA_NEW(arena, IrSignature);
    *signature = (IrSignature){.parameter_count = parameter_count,
                               .parameters = arena_copy(arena, parameters, parameter_count * sizeof *parameters),
                               .result_count = result != IR_VOID,
                               .results = {result}};
    return signature;
}

IrBlock *ir_new_block(IrBuilder *builder, const IrRegion *region) {
    IrBlock *block = ARENA_NEW(builder->arena, IrBlock);
    *block = (IrBlock){.id = builder->function->block_count++, .region = region};
    return block;
}

void ir_start_block(IrBuilder *builder, IrBlock *block) {
    block->next = builder->block->next;
    builder->block->next = block;
    builder->block = block;
}

IrRegion *ir_new_region(IrBuilder *builder, IrRegionKind kind) {
    IrRegion *region = ARENA_NEW(builder->arena, IrRegion);
    *region = (IrRegion){.id = builder->function->regions.count, .kind = kind};
    VEC_PUSH(builder->arena, builder->function->regions, region);
    return region;
}

IrSlot *ir_new_slot(IrBuilder *builder, uint32_t size, uint32_t alignment) {
    IrSlot *slot = ARENA_NEW(builder->arena, IrSlot);
    *slot = (IrSlot){.id = builder->function->slots.count, .size = size, .alignment = alignment};
    VEC_PUSH(builder->arena, builder->function->slots, slot);
    return slot;
}

IrSlot *ir_new_scalar_slot(IrBuilder *builder, IrType type) {
    IrSlot *slot = ir_new_slot(builder, ir_type_size(type), ir_type_size(type));
    slot->type = type;
    return slot;
}

static IrValue *new_value(IrBuilder *builder, IrOp op, IrType type) {
    IrValue *value = ARENA_NEW(builder->arena, IrValue);
    value->op = op;
    value->type = type;
    value->id = builder->function->value_count++;
    return value;
}

IrValue *ir_constant(IrBuilder *builder, IrType type, int64_t integer) {
    IrValue *value = new_value(builder, IR_CONSTANT, type);
    value->integer = ir_fold_narrow(type, integer);
    return value;
}

IrValue *ir_real(IrBuilder *builder, IrType type, double real) {
    union {
        float single;
        double real;
        int64_t bits;
    } pun = {.bits = 0};
    if (type == IR_F32)
        pun.single = (float)real;
    else
        pun.real = real;
    return ir_constant(builder, type, pun.bits);
}

IrValue *ir_symbol(IrBuilder *builder, IrType type, const Symbol *symbol, int32_t addend) {
    IrValue *value = new_value(builder, IR_SYMBOL, type);
    value->symbol = symbol;
    value->addend = addend;
    return value;
}

IrValue *ir_slot(IrBuilder *builder, IrSlot *slot) {
    IrValue *value = new_value(builder, IR_SLOT, IR_PTR);
    value->slot = slot;
    return value;
}

IrValue *ir_parameter(IrBuilder *builder, uint32_t index) {
    IrValue *value = new_value(builder, IR_PARAMETER, builder->function->signature->parameters[index]);
    value->index = index;
    return value;
}

bool ir_is_non_null(const IrValue *value) {
    if (value->op == IR_CONSTANT) return value->integer != 0;
    return value->op == IR_SYMBOL || value->op == IR_SLOT || (value->flags & IR_NON_NULL);
}

bool ir_same_value(const IrValue *left, const IrValue *right) {
    if (left == right) return true;
    if (left->op != right->op || left->type != right->type) return false;
    switch (left->op) {
    case IR_CONSTANT: return left->integer == right->integer;
    case IR_SYMBOL: return left->symbol == right->symbol && left->addend == right->addend;
    case IR_SLOT: return left->slot == right->slot;
    case IR_PARAMETER: return left->index == right->index;
    default: return false;
    }
}

void ir_append(IrBuilder *builder, IrValue *instruction) {
    IrBlock *block = builder->block;
    assert(!block->last || !ir_is_terminator(block->last));
    instruction->next = NULL;
    *(block->last ? &block->last->next : &block->first) = instruction;
    block->last = instruction;
}

IrValue *ir_emit(IrBuilder *builder, IrOp op, IrType type, uint32_t operand_count, IrValue *const *operands) {
    IrValue *value = new_value(builder, op, type);
    value->operand_count = operand_count;
    value->operands = arena_copy(builder->arena, operands, operand_count * sizeof *operands);
    value->method = builder->method;
    value->il_offset = builder->il_offset;
    ir_append(builder, value);
    return value;
}

static IrValue *emit_with_first(IrBuilder *builder, IrOp op, IrType type, uint32_t head_count, IrValue *const *head,
                                uint32_t tail_count, IrValue *const *tail) {
    IrValue *value = ir_emit(builder, op, type, 0, NULL);
    value->operand_count = head_count + tail_count;
    value->operands = ARENA_ARRAY(builder->arena, IrValue *, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = i < head_count ? head[i] : tail[i - head_count];
    return value;
}

static IrValue *simplify_binary(IrOp op, IrValue *left, IrValue *right) {
    if (right->op != IR_CONSTANT) return NULL;
    switch (op) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_OR:
    case IR_XOR:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED: return right->integer == 0 ? left : NULL;
    case IR_MULTIPLY: return right->integer == 1 ? left : right->integer == 0 ? right : NULL;
    case IR_AND: return right->integer == -1 ? left : right->integer == 0 ? right : NULL;
    default: return NULL;
    }
}

IrValue *ir_binary(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right) {
    if (left->type == IR_I32 || left->type == IR_I64) {
        int64_t folded;
        if (left->op == IR_CONSTANT && right->op == IR_CONSTANT &&
            ir_fold_binary(op, left->type, left->integer, right->integer, &folded))
            return ir_constant(builder, left->type, folded);
        IrValue *simple = simplify_binary(op, left, right);
        bool commutes = op == IR_ADD || op == IR_MULTIPLY || op == IR_AND || op == IR_OR || op == IR_XOR;
        if (!simple && commutes) simple = simplify_binary(op, right, left);
        if (simple) return simple;
    } else if (ir_is_float(left->type) && left->op == IR_CONSTANT && right->op == IR_CONSTANT) {
        int64_t folded;
        if (ir_fold_real(op, left->type, left->integer, right->integer, &folded))
            return ir_constant(builder, left->type, folded);
    }
    return ir_emit(builder, op, left->type, IR_LIST(left, right));
}

IrValue *ir_binary_constant(IrBuilder *builder, IrOp op, IrValue *left, int64_t right) {
    return ir_binary(builder, op, left, ir_constant(builder, left->type, right));
}

// 1 or 0 when it is known whether two values that are not floats are equal, else -1.
static int known_equality(const IrValue *left, const IrValue *right) {
    if (ir_same_value(left, right)) return 1;
    if ((ir_is_constant(left, 0) && ir_is_non_null(right)) || (ir_is_constant(right, 0) && ir_is_non_null(left)))
        return 0;
    bool both_symbols = left->op == IR_SYMBOL && right->op == IR_SYMBOL && left->type == right->type;
    if (both_symbols && (left->type != IR_PTR || left->symbol->kind == SYMBOL_METHOD_TABLE)) return 0;
    return -1;
}

IrValue *ir_compare(IrBuilder *builder, IrCondition condition, IrValue *left, IrValue *right) {
    if (!ir_is_float(left->type)) {
        if (left->op == IR_CONSTANT && right->op == IR_CONSTANT)
            return ir_constant(builder, IR_I32, ir_fold_compare(condition, left->integer, right->integer));
        if (condition == IR_UGT && ir_is_constant(right, 0)) condition = IR_NE;
        int equal = condition <= IR_NE ? known_equality(left, right) : -1;
        if (equal >= 0) return ir_constant(builder, IR_I32, equal == (condition == IR_EQ));
        if (condition == IR_NE && left->op == IR_COMPARE && ir_is_constant(right, 0)) return left;
    }
    IrValue *value = ir_emit(builder, IR_COMPARE, IR_I32, IR_LIST(left, right));
    value->condition = condition;
    return value;
}

IrValue *ir_compare_constant(IrBuilder *builder, IrCondition condition, IrValue *left, int64_t right) {
    return ir_compare(builder, condition, left, ir_constant(builder, left->type, right));
}

IrValue *ir_select(IrBuilder *builder, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    if (condition->op == IR_CONSTANT) return condition->integer ? if_true : if_false;
    return ir_emit(builder, IR_SELECT, if_true->type, IR_LIST(condition, if_true, if_false));
}

IrValue *ir_convert(IrBuilder *builder, IrType type, IrValue *value, bool is_signed) {
    if (value->type == type) return value;
    if (value->op == IR_CONSTANT && !ir_is_float(type) && !ir_is_float(value->type))
        return ir_constant(builder, type, is_signed ? value->integer : (uint32_t)value->integer);
    bool undoes_extension = type == IR_I32 && value->type == IR_I64 && value->op == IR_CONVERT;
    if (undoes_extension && value->operands[0]->type == IR_I32) return value->operands[0];
    IrValue *converted = ir_emit(builder, IR_CONVERT, type, IR_LIST(value));
    converted->flags = is_signed ? IR_SIGNED : 0;
    return converted;
}

IrValue *ir_narrow(IrBuilder *builder, IrType memory_type, IrValue *value) {
    if (memory_type < IR_I8 || value->op == IR_COMPARE) return value;
    if (value->op == IR_CONSTANT) return ir_constant(builder, IR_I32, ir_fold_narrow(memory_type, value->integer));
    if ((value->op == IR_LOAD || value->op == IR_NARROW) &&
        (value->memory_type == memory_type || (value->memory_type == IR_U8 && memory_type >= IR_I16)))
        return value;
    IrValue *narrowed = ir_emit(builder, IR_NARROW, IR_I32, IR_LIST(value));
    narrowed->memory_type = memory_type;
    return narrowed;
}

IrValue *ir_reinterpret(IrBuilder *builder, IrType type, IrValue *value) {
    if (value->type == type) return value;
    if (value->op == IR_CONSTANT)
        return ir_constant(builder, type, type == IR_F32 ? (uint32_t)value->integer : value->integer);
    if (value->op == IR_REINTERPRET && value->operands[0]->type == type) return value->operands[0];
    return ir_emit(builder, IR_REINTERPRET, type, IR_LIST(value));
}

IrValue *ir_offset(IrBuilder *builder, IrValue *base, IrValue *bytes) {
    if (ir_is_constant(bytes, 0) && base->type == IR_PTR) return base;
    // What is added to a constant is the real address: LLVM would take the sum to point into nothing.
    if (base->op == IR_CONSTANT)
        return ir_reinterpret(builder, IR_PTR, ir_binary_constant(builder, IR_ADD, bytes, base->integer));
    return ir_emit(builder, IR_OFFSET, IR_PTR, IR_LIST(base, bytes));
}

IrValue *ir_element(IrBuilder *builder, IrValue *base, IrValue *index, uint32_t size) {
    IrValue *element = ir_emit(builder, IR_ELEMENT, IR_PTR, IR_LIST(base, index));
    element->integer = size;
    element->flags = IR_NON_NULL;
    return element;
}

IrValue *ir_address_value(IrBuilder *builder, IrAddress address) {
    if (address.base->op == IR_SYMBOL)
        return ir_symbol(builder, IR_PTR, address.base->symbol, address.base->addend + address.offset);
    IrValue *value = ir_offset(builder, address.base, ir_constant(builder, IR_I64, address.offset));
    if (value != address.base && value->op == IR_OFFSET) value->flags |= IR_IN_BOUNDS;
    return value;
}

static IrValue *describe_access(IrValue *access, IrType memory_type, IrAddress address) {
    access->memory_type = memory_type;
    bool spans_words = (uint32_t)address.offset % sizeof(uint64_t) + ir_type_size(memory_type) > sizeof(uint64_t);
    access->alias = address.alias == ALIAS_OBJECT_FIELD && spans_words ? ALIAS_UNKNOWN : address.alias;
    access->offset = address.offset;
    access->flags = address.flags;
    return access;
}

IrValue *ir_load(IrBuilder *builder, IrType memory_type, IrAddress address) {
    IrValue *load = ir_emit(builder, IR_LOAD, ir_value_type(memory_type), IR_LIST(address.base));
    return describe_access(load, memory_type, address);
}

void ir_store(IrBuilder *builder, IrType memory_type, IrAddress address, IrValue *value) {
    assert(value->type == ir_value_type(memory_type));
    describe_access(ir_emit(builder, IR_STORE, IR_VOID, IR_LIST(address.base, value)), memory_type, address);
}

IrValue *ir_load_slot(IrBuilder *builder, IrSlot *slot) {
    return ir_load(builder, slot->type, ir_at(ir_slot(builder, slot), 0, ALIAS_ANY));
}

void ir_store_slot(IrBuilder *builder, IrSlot *slot, IrValue *value) {
    ir_store(builder, slot->type, ir_at(ir_slot(builder, slot), 0, ALIAS_ANY), value);
}

IrValue *ir_load_header(IrBuilder *builder, IrValue *object) {
    return ir_load(builder, IR_HEADER, ir_at(object, 0, ALIAS_HEADER));
}

IrValue *ir_load_table(IrBuilder *builder, IrValue *object) {
    IrValue *header = ir_load_header(builder, object);
    IrValue *table = ir_emit(builder, IR_TABLE, IR_PTR, IR_LIST(header));
    table->flags = IR_NON_NULL;
    return table;
}

IrValue *ir_call(IrBuilder *builder, const IrSignature *signature, IrValue *callee, IrValue *const *arguments) {
    IrType result = signature->result_count ? signature->results[0] : IR_VOID;
    IrValue *call = emit_with_first(builder, IR_CALL, result, 1, &callee, signature->parameter_count, arguments);
    call->signature = signature;
    return call;
}

IrValue *ir_result(IrBuilder *builder, IrValue *call, uint32_t index) {
    if (index == 0) return call;
    IrValue *result = ir_emit(builder, IR_RESULT, call->signature->results[index], IR_LIST(call));
    result->index = index;
    return result;
}

IrValue *ir_call_symbol(IrBuilder *builder, const Symbol *callee, IrType result, uint32_t flags, uint32_t count,
                        IrValue *const *arguments) {
    IrType parameters[8];
    assert(count <= COUNT_OF(parameters));
    for (uint32_t i = 0; i < count; i++) parameters[i] = arguments[i]->type;
    const IrSignature *signature = ir_signature(builder->arena, result, count, parameters);
    IrValue *call = ir_call(builder, signature, ir_symbol(builder, IR_PTR, callee, 0), arguments);
    call->flags = flags;
    return call;
}

void ir_check(IrBuilder *builder, IrValue *condition, uint32_t flags, const Symbol *thrower, uint32_t count,
              IrValue *const *arguments) {
    if (flags & IR_NEGATED ? ir_is_non_null(condition) : ir_is_constant(condition, 0)) return;
    IrValue *callee = ir_symbol(builder, IR_PTR, thrower, 0);
    emit_with_first(builder, IR_CHECK, IR_VOID, IR_LIST(condition, callee), count, arguments)->flags = flags;
}

static void set_targets(IrBuilder *builder, IrValue *terminator, uint32_t count, IrBlock *const *targets) {
    terminator->targets = arena_copy(builder->arena, targets, count * sizeof *targets);
    terminator->target_count = count;
}

void ir_jump(IrBuilder *builder, IrBlock *target) {
    set_targets(builder, ir_emit(builder, IR_JUMP, IR_VOID, 0, NULL), 1, &target);
}

void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false) {
    if (ir_is_non_null(condition) || if_true == if_false)
        ir_jump(builder, if_true);
    else if (condition->op == IR_CONSTANT)
        ir_jump(builder, if_false);
    else
        set_targets(builder, ir_emit(builder, IR_BRANCH, IR_VOID, IR_LIST(condition)), 2,
                    (IrBlock *[]){if_true, if_false});
}

void ir_switch(IrBuilder *builder, IrValue *index, uint32_t target_count, IrBlock *const *targets) {
    set_targets(builder, ir_emit(builder, IR_SWITCH, IR_VOID, IR_LIST(index)), target_count, targets);
}

static IrValue *clone_folded(IrBuilder *builder, const IrValue *original, IrValue *const *operands) {
    if (original->op >= IR_ADD && original->op <= IR_SHIFT_RIGHT_UNSIGNED)
        return ir_binary(builder, original->op, operands[0], operands[1]);
    switch (original->op) {
    case IR_COMPARE: return ir_compare(builder, original->condition, operands[0], operands[1]);
    case IR_SELECT: return ir_select(builder, operands[0], operands[1], operands[2]);
    case IR_CONVERT: return ir_convert(builder, original->type, operands[0], original->flags & IR_SIGNED);
    case IR_NARROW: return ir_narrow(builder, original->memory_type, operands[0]);
    case IR_REINTERPRET: return ir_reinterpret(builder, original->type, operands[0]);
    default: return NULL;
    }
}

IrValue *ir_clone(IrBuilder *builder, const IrValue *original, IrValue *const *operands) {
    IrValue *copy = clone_folded(builder, original, operands);
    if (copy) return copy;
    copy = ARENA_NEW(builder->arena, IrValue);
    *copy = *original;
    copy->id = builder->function->value_count++;
    if (ir_is_leaf(copy)) return copy;
    copy->operands = arena_copy(builder->arena, operands, original->operand_count * sizeof *operands);
    copy->method = builder->method;
    copy->il_offset = builder->il_offset;
    if (ir_has_targets(copy)) set_targets(builder, copy, original->target_count, original->targets);
    ir_append(builder, copy);
    return copy;
}

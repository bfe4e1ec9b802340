// Runs unexpanded IR. Any exception ends the evaluation, so handlers are never entered.
#include "compiler/evaluate/evaluation.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/lanes.h"
#include "metadata/types/cast.h"

enum { MAX_CALL_DEPTH = 64, MAX_OPERANDS = 32 };

typedef struct {
    Evaluation *evaluation;
    const Value *arguments;
    Value *values, *slots;         // By id.
    Value results[IR_MAX_RESULTS]; // Of the latest call.
} Frame;

static void refuse_vector(Frame *frame, const IrValue *value) {
    if (ir_is_vector(value->type)) give_up(frame->evaluation, "uses vectors");
}

static Value value_of(Frame *frame, const IrValue *value) {
    refuse_vector(frame, value);
    switch (value->op) {
    case IR_CONSTANT: return number(value->integer);
    case IR_SYMBOL: return address_of_symbol(frame->evaluation, value->symbol, value->addend);
    case IR_PARAMETER: return frame->arguments[value->index];
    case IR_SLOT: {
        Value *slot = &frame->slots[value->slot->id];
        if (!slot->cell) *slot = new_slot(frame->evaluation, value->slot->size);
        return *slot;
    }
    default: return frame->values[value->id];
    }
}

static bool is_true(Value value) {
    return value.cell || value.bits;
}

static Value call(Frame *frame, const IrValue *instruction, const Value *operands) {
    Evaluation *evaluation = frame->evaluation;
    const Symbol *callee = operands[0].cell && !operands[0].bits ? operands[0].cell->symbol : NULL;
    uint32_t count = instruction->operand_count - 1;
    if (instruction->flags & IR_NO_RETURN) give_up(evaluation, "throws");
    if (!callee) give_up(evaluation, "calls what is not code");
    if (!symbol_is_code(callee)) return call_runtime_model(evaluation, callee, operands + 1, count);
    interpret(evaluation, callee, operands + 1, count, frame->results);
    return frame->results[0];
}

static Value exchange(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    IrType type = instruction->memory_type;
    Value address = value_plus(operands[0], instruction->offset), old = memory_load(evaluation, type, address);
    Value replacement = operands[1];
    if (instruction->op == IR_EXCHANGE_ADD) replacement = value_plus(old, as_number(evaluation, operands[1]));
    if (instruction->op == IR_COMPARE_EXCHANGE &&
        !are_equal(evaluation, old, (Value){operands[2].cell, ir_fold_narrow(type, operands[2].bits)}))
        replacement = old;
    memory_store(evaluation, type, address, replacement);
    return old;
}

static Value virtual_target(Evaluation *evaluation, Method *method, Value object) {
    Type *class = class_of(evaluation, object);
    if (!type_can_cast(class, method->owner)) give_up(evaluation, "calls a method that its object lacks");
    return address_of_symbol(evaluation, import_dispatch_target(evaluation->evaluator->importer, class, method), 0);
}

static void check_store(Evaluation *evaluation, Value array, Value value) {
    Type *element = class_of(evaluation, array)->element;
    if (!element || (is_true(value) && !type_can_cast(class_of(evaluation, value), element)))
        give_up(evaluation, "throws");
}

static Value static_address(Evaluation *evaluation, Field *field) {
    if (field_is_thread_static(field)) give_up(evaluation, "uses a thread static");
    return address_of_symbol(evaluation, symbol_of_field(evaluation->evaluator->symbols, SYMBOL_STATIC, field), 0);
}

static Value execute(Frame *frame, const IrValue *instruction, const Value *operands) {
    Evaluation *evaluation = frame->evaluation;
    switch (instruction->op) {
    case IR_LOAD:
        return memory_load(evaluation, instruction->memory_type, value_plus(operands[0], instruction->offset));
    case IR_STORE:
        memory_store(evaluation, instruction->memory_type, value_plus(operands[0], instruction->offset), operands[1]);
        break;
    case IR_COPY:
        memory_copy(evaluation, operands[0], operands[1], (uint64_t)as_number(evaluation, operands[2]));
        break;
    case IR_FILL:
        memory_fill(evaluation, operands[0], (uint8_t)operands[1].bits, (uint64_t)as_number(evaluation, operands[2]));
        break;
    case IR_EXCHANGE:
    case IR_EXCHANGE_ADD:
    case IR_COMPARE_EXCHANGE: return exchange(evaluation, instruction, operands);
    case IR_FENCE:
    case IR_KEEP_ALIVE: break;
    case IR_STACK_ALLOCATE: return new_slot(evaluation, (uint64_t)as_number(evaluation, operands[0]));
    case IR_ALLOCATE: return new_object(evaluation, operands[0]);
    case IR_ALLOCATE_ARRAY: return new_array(evaluation, operands[0], as_number(evaluation, operands[1]));
    case IR_CALL: return call(frame, instruction, operands);
    case IR_RESULT: return frame->results[instruction->index];
    case IR_CHECK:
        if (is_true(operands[0]) == !(instruction->flags & IR_NEGATED)) give_up(evaluation, "throws");
        break;
    case IR_VIRTUAL_TARGET: return virtual_target(evaluation, instruction->callee, operands[0]);
    case IR_DELEGATE_TARGET: return operands[0];
    case IR_CHECK_STORE: check_store(evaluation, operands[0], operands[1]); break;
    case IR_IS_INSTANCE:
        return number(is_true(operands[0]) &&
                      type_can_cast(class_of(evaluation, operands[0]), instruction->class_type));
    case IR_INITIALIZE: require_initialized(evaluation, instruction->class_type); break;
    case IR_STATIC_ADDRESS: return static_address(evaluation, instruction->field);
    default: return compute(evaluation, instruction, operands);
    }
    return number(0);
}

// NULL after a return.
static const IrBlock *leave_block(Frame *frame, const IrValue *last, const Value *operands, Value *results) {
    switch (last->op) {
    case IR_JUMP: return last->targets[0];
    case IR_BRANCH: return last->targets[!is_true(operands[0])];
    case IR_SWITCH: {
        uint32_t index = (uint32_t)as_number(frame->evaluation, operands[0]);
        return last->targets[index < last->target_count ? index : last->target_count - 1];
    }
    case IR_RETURN: memcpy(results, operands, last->operand_count * sizeof *results); return NULL;
    default: give_up(frame->evaluation, "throws");
    }
}

static const IrBlock *run_block(Frame *frame, const IrBlock *block, Value *results) {
    Value operands[MAX_OPERANDS] = {0};
    for (const IrValue *instruction = block->first;; instruction = instruction->next) {
        spend_steps(frame->evaluation, 1);
        refuse_vector(frame, instruction);
        if (instruction->operand_count > MAX_OPERANDS) give_up(frame->evaluation, "passes too many arguments");
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            operands[i] = value_of(frame, instruction->operands[i]);
        if (ir_is_terminator(instruction)) return leave_block(frame, instruction, operands, results);
        frame->values[instruction->id] = execute(frame, instruction, operands);
    }
}

void interpret(Evaluation *evaluation, const Symbol *code, const Value *arguments, uint32_t count, Value *results) {
    if (++evaluation->depth > MAX_CALL_DEPTH) give_up(evaluation, "nests calls too deeply");
    const IrFunction *function = import_function(evaluation->evaluator->importer, code);
    if (function->signature->parameter_count != count) give_up(evaluation, "calls with the wrong signature");
    const Symbol *caller = evaluation->function;
    evaluation->function = code;
    Frame frame = {.evaluation = evaluation,
                   .arguments = arguments,
                   .values = allocate_scratch(evaluation, function->value_count * sizeof(Value)),
                   .slots = allocate_scratch(evaluation, function->slots.count * sizeof(Value))};
    for (const IrBlock *block = function->blocks; block;) block = run_block(&frame, block, results);
    evaluation->function = caller;
    evaluation->depth--;
}

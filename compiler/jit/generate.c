// The walk over blocks and instructions, and branches.
#include "compiler/jit/emitter.h"
#include "metadata/types/names.h"

void refuse_operation(Emitter *emitter, const char *what) {
    const Symbol *symbol = emitter->plan.function->symbol;
    fail(emitter->failure, FAILURE_NOT_SUPPORTED, "cilc cannot compile %s at run time: it needs %s.",
         symbol->method ? method_display_name(symbol->method) : symbol->name, what);
}

Detour *new_detour(Emitter *emitter, const IrValue *value) {
    Detour *detour = ARENA_NEW(emitter->arena, Detour);
    *detour = (Detour){.value = value, .region = emitter->region};
    VEC_PUSH(emitter->arena, emitter->detours, detour);
    return detour;
}

static void go_to(Emitter *emitter, Condition condition, const IrBlock *target) {
    if (condition != ALWAYS || target != emitter->next_block)
        x86_jump(emitter->code, condition, &emitter->blocks[target->id]);
}

static void emit_branch(Emitter *emitter, const IrValue *value) {
    bool negates = value->targets[0] == emitter->next_block;
    go_to(emitter, emit_condition(emitter, value->operands[0]) ^ negates, value->targets[negates]);
    go_to(emitter, ALWAYS, value->targets[!negates]);
}

static void emit_switch(Emitter *emitter, const IrValue *value) {
    enum { MOST_COMPARED = 2 };
    Assembler *code = emitter->code;
    uint32_t cases = value->target_count - 1;
    Register index = use_in_register(emitter, value->operands[0], RAX);
    if (cases <= MOST_COMPARED) {
        for (uint32_t i = 0; i < cases; i++) {
            x86_with_constant(code, X86_CMP, 4, in_register(index), (int32_t)i);
            go_to(emitter, IF_EQUAL, value->targets[i]);
        }
        go_to(emitter, ALWAYS, value->targets[cases]);
        return;
    }
    Label *table = ARENA_NEW(emitter->arena, Label);
    x86_with_constant(code, X86_CMP, 4, in_register(index), (int32_t)cases);
    go_to(emitter, IF_NOT_BELOW, value->targets[cases]);
    x86_address_of_label(code, RCX, table);
    x86_emit(code, X86_MOVSXD, 8, RAX, (Place){.kind = PLACE_MEMORY, .base = RCX, .index = index, .scale = 4});
    x86_emit(code, X86_ADD, 8, RAX, in_register(RCX));
    x86_emit(code, X86_INDIRECT, 4, EXTENSION_JUMP, in_register(RAX));
    x86_align(code, sizeof(int32_t));
    x86_bind(code, table);
    for (uint32_t i = 0; i < cases; i++) x86_distance(code, &emitter->blocks[value->targets[i]->id], table->offset);
}

static void emit_binary(Emitter *emitter, const IrValue *value, X86Opcode for_integers, X86Opcode for_reals) {
    if (ir_is_float(value->type))
        emit_real_binary(emitter, value, for_reals);
    else
        emit_integer_binary(emitter, value, for_integers);
}

static void emit_signed_division(Emitter *emitter, const IrValue *value) {
    if (!ir_is_float(value->type))
        emit_wide(emitter, value, EXTENSION_IDIV, value->op == IR_DIVIDE ? RAX : RDX);
    else if (value->op == IR_DIVIDE)
        emit_real_binary(emitter, value, X86_DIVIDE_REAL);
    else
        emit_real_remainder(emitter, value);
}

static void emit_narrow(Emitter *emitter, const IrValue *value) {
    Register result = result_register(emitter, value, RAX, (Place){0});
    emit_extend(emitter, value->memory_type, result, place_of(emitter, value->operands[0]));
    set_result(emitter, value, result);
}

static void emit_reinterpret(Emitter *emitter, const IrValue *value) {
    emit_move(emitter, value->type, place_of(emitter, value), place_of(emitter, value->operands[0]));
}

static void emit_instruction(Emitter *emitter, const IrValue *value) {
    switch (value->op) {
    case IR_ADD: emit_binary(emitter, value, X86_ADD, X86_ADD_REAL); break;
    case IR_SUBTRACT: emit_binary(emitter, value, X86_SUB, X86_SUBTRACT_REAL); break;
    case IR_MULTIPLY: emit_binary(emitter, value, X86_IMUL, X86_MULTIPLY_REAL); break;
    case IR_DIVIDE:
    case IR_REMAINDER: emit_signed_division(emitter, value); break;
    case IR_DIVIDE_UNSIGNED: emit_wide(emitter, value, EXTENSION_DIV, RAX); break;
    case IR_REMAINDER_UNSIGNED: emit_wide(emitter, value, EXTENSION_DIV, RDX); break;
    case IR_MULTIPLY_HIGH:
        emit_wide(emitter, value, value->flags & IR_SIGNED ? EXTENSION_IMUL : EXTENSION_MUL, RDX);
        break;
    case IR_AND: emit_integer_binary(emitter, value, X86_AND); break;
    case IR_OR: emit_integer_binary(emitter, value, X86_OR); break;
    case IR_XOR: emit_integer_binary(emitter, value, X86_XOR); break;
    case IR_SHIFT_LEFT: emit_shift(emitter, value, EXTENSION_SHL); break;
    case IR_SHIFT_RIGHT: emit_shift(emitter, value, EXTENSION_SAR); break;
    case IR_SHIFT_RIGHT_UNSIGNED: emit_shift(emitter, value, EXTENSION_SHR); break;
    case IR_NEGATE: emit_negate(emitter, value); break;
    case IR_ADD_OVERFLOWS:
    case IR_SUBTRACT_OVERFLOWS:
    case IR_MULTIPLY_OVERFLOWS:
    case IR_COMPARE: emit_test(emitter, value); break;
    case IR_SELECT: emit_select(emitter, value); break;
    case IR_MATH: (ir_is_float(value->type) ? emit_math : emit_bit_count)(emitter, value); break;
    case IR_CONVERT: emit_convert(emitter, value); break;
    case IR_NARROW: emit_narrow(emitter, value); break;
    case IR_REINTERPRET: emit_reinterpret(emitter, value); break;
    case IR_OFFSET:
    case IR_ELEMENT: emit_address(emitter, value); break;
    case IR_LOAD: emit_load(emitter, value); break;
    case IR_STORE: emit_store(emitter, value); break;
    case IR_COPY: emit_copy(emitter, value); break;
    case IR_FILL: emit_fill(emitter, value); break;
    case IR_EXCHANGE: emit_atomic(emitter, value, X86_XCHG); break;
    case IR_EXCHANGE_ADD: emit_atomic(emitter, value, X86_XADD); break;
    case IR_COMPARE_EXCHANGE: emit_atomic(emitter, value, X86_CMPXCHG); break;
    case IR_FENCE: emit_fence(emitter, value); break;
    case IR_STACK_ALLOCATE: emit_stack_allocate(emitter, value); break;
    case IR_THREAD: emit_thread(emitter, value); break;
    case IR_TABLE: emit_table(emitter, value); break;
    case IR_ALLOCATE:
    case IR_ALLOCATE_ARRAY: emit_allocate(emitter, value); break;
    case IR_CALL: emit_call(emitter, value); break;
    case IR_CHECK: emit_check(emitter, value); break;
    case IR_CAUGHT: set_result(emitter, value, RAX); break;
    case IR_JUMP: go_to(emitter, ALWAYS, value->targets[0]); break;
    case IR_BRANCH: emit_branch(emitter, value); break;
    case IR_SWITCH: emit_switch(emitter, value); break;
    case IR_RETURN: emit_return(emitter, value); break;
    case IR_RESUME: emit_resume(emitter, place_of(emitter, value->operands[0]), value->il_offset); break;
    case IR_UNREACHABLE: x86_number(emitter->code, X86_TRAP, 1); break;

    // The plan has seen to these.
    case IR_CONSTANT:
    case IR_SYMBOL:
    case IR_SLOT:
    case IR_PARAMETER:
    case IR_RESULT:
    case IR_KEEP_ALIVE: break;

    case IR_DIVIDE_WIDE:
    case IR_VECTOR:
    case IR_EXTRACT:
    case IR_INSERT:
    case IR_SHUFFLE:
    case IR_LANEWISE:
    case IR_CONVERT_LANES:
    case IR_SIGNS:
    case IR_INTRINSIC:
    case IR_STREAM: refuse_operation(emitter, "a hardware intrinsic"); break;

    case IR_VIRTUAL_TARGET:
    case IR_DELEGATE_TARGET:
    case IR_CHECK_STORE:
    case IR_IS_INSTANCE:
    case IR_INITIALIZE:
    case IR_STATIC_ADDRESS: refuse_operation(emitter, "an operation that was not expanded"); break;
    }
}

static void emit_block(Emitter *emitter, const IrBlock *block) {
    emitter->region = block->region;
    x86_bind(emitter->code, &emitter->blocks[block->id]);
    EACH_INSTRUCTION (value, block) {
        if (!emitter->plan.values[value->id].is_folded) emit_instruction(emitter, value);
        if (value->op == IR_CALL && (value->flags & IR_TAIL)) break;
    }
}

static bool is_cold(const IrBlock *block) {
    EACH_INSTRUCTION (value, block)
        if (value->op == IR_CAUGHT || (value->op == IR_CALL && (value->flags & IR_COLD))) return true;
    return block->last->op == IR_UNREACHABLE;
}

// Cold blocks go last, so that the others fall through to each other.
static void emit_blocks(Emitter *emitter) {
    const IrFunction *function = emitter->plan.function;
    VEC(const IrBlock *) order = {0}, cold = {0};
    EACH_BLOCK (block, function) {
        if (block != function->blocks && is_cold(block))
            VEC_PUSH(emitter->arena, cold, block);
        else
            VEC_PUSH(emitter->arena, order, block);
    }
    EACH (block, cold) VEC_PUSH(emitter->arena, order, *block);
    for (uint32_t i = 0; i < order.count; i++) {
        emitter->next_block = i + 1 < order.count ? order.items[i + 1] : NULL;
        emit_block(emitter, order.items[i]);
    }
}

static void emit_detour(Emitter *emitter, Detour *detour) {
    emitter->region = detour->region;
    x86_bind(emitter->code, &detour->start);
    if (detour->value->op == IR_CHECK) {
        emit_throw(emitter, detour->value);
    } else {
        emit_slow_allocate(emitter, detour->value);
        x86_jump(emitter->code, ALWAYS, &detour->back);
    }
}

bool jit_generate(const IrFunction *function, const JitLinkage *linkage, uintptr_t origin, Arena *arena, JitCode *code,
                  Failure *failure) {
    *code = (JitCode){0};
    Emitter emitter = {.arena = arena,
                       .linkage = linkage,
                       .failure = failure,
                       .plan = {.arena = arena, .function = function},
                       .assembler = {.arena = arena, .origin = origin},
                       .code = &emitter.assembler,
                       .result = code,
                       .blocks = ARENA_ARRAY(arena, Label, function->block_count),
                       .pads = ARENA_ARRAY(arena, Label, function->regions.count)};
    plan_variables(&emitter.plan);
    plan_liveness(&emitter.plan);
    plan_registers(&emitter.plan);

    emit_prologue(&emitter);
    emit_blocks(&emitter);
    EACH (detour, emitter.detours) emit_detour(&emitter, *detour);
    emit_pads(&emitter);
    finish_frame(&emitter);
    x86_finish(emitter.code);
    emit_pad_table(&emitter);
    code->bytes = (Bytes){emitter.assembler.bytes.items, emitter.assembler.bytes.count};
    return failure->kind == FAILURE_NONE;
}

// The frame. From rbp down it holds the saved registers, variables and slots, registers that cold calls shelter, what
// is allocated on the stack, and the arguments of calls.
#include "compiler/jit/emitter.h"

enum { WORD = sizeof(void *), STACK_ALIGNMENT = 16, PAGE = 4096, LARGEST_FRAME = 1 << 30 };

static uint32_t room_for_arguments(const IrFunction *function) {
    int64_t most = 0;
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            if (value->op != IR_CALL) continue;
            ArgumentCursor cursor = {0};
            for (uint32_t i = 1; i < value->operand_count; i++) next_argument(&cursor, value->operands[i]->type);
            if (cursor.stack.number > most) most = cursor.stack.number;
        }
    }
    return (uint32_t)align_up((uint64_t)most, STACK_ALIGNMENT);
}

// Moves rsp down to rax, touching each page so that none can skip the stack's guard.
static void probe_down(Emitter *emitter, Register spare) {
    Assembler *code = emitter->code;
    Label *again = ARENA_NEW(emitter->arena, Label);
    x86_bind(code, again);
    x86_emit(code, X86_LEA, WORD, spare, in_memory(RSP, -PAGE));
    x86_emit(code, X86_CMP, WORD, spare, in_register(RAX));
    x86_emit(code, X86_CMOV + IF_BELOW, WORD, spare, in_register(RAX));
    x86_emit(code, X86_LOAD, WORD, RSP, in_register(spare));
    x86_emit(code, X86_TEST, 4, RAX, in_memory(RSP, 0));
    x86_emit(code, X86_CMP, WORD, spare, in_register(RAX));
    x86_jump(code, IF_NOT_EQUAL, again);
}

// A caller leaves the upper half of an IR_I32's register undefined. A variable that may be read before it is written
// is zeroed for the same reason.
static void receive_parameters(Emitter *emitter) {
    const Plan *plan = &emitter->plan;
    const IrSignature *signature = plan->function->signature;
    ArgumentCursor cursor = {.stack = in_memory(RBP, 2 * WORD)};
    Move *moves = ARENA_ARRAY(emitter->arena, Move, signature->parameter_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Place from = next_argument(&cursor, signature->parameters[i]);
        if (!plan->parameters[i]) continue;
        if (signature->parameters[i] == IR_I32 && from.kind == PLACE_REGISTER)
            x86_emit(emitter->code, X86_LOAD, 4, from.base, from);
        moves[count++] = (Move){signature->parameters[i], plan->parameters[i]->home, from};
    }
    emit_moves(emitter, moves, count);
    EACH (variable, plan->variables)
        if ((*variable)->is_live_at_entry) emit_move(emitter, (*variable)->type, (*variable)->home, as_constant(0));
}

void emit_prologue(Emitter *emitter) {
    enum { PLACEHOLDER = INT32_MIN };
    Assembler *code = emitter->code;
    emitter->argument_size = room_for_arguments(emitter->plan.function);
    emitter->result->saved_registers = emitter->plan.used_registers & CALLEE_SAVED;
    x86_emit_short(code, X86_PUSH, 4, RBP);
    x86_emit(code, X86_LOAD, WORD, RBP, in_register(RSP));
    for (Register which = RAX; which <= R15; which++)
        if (emitter->result->saved_registers >> which & 1) x86_emit_short(code, X86_PUSH, 4, which);

    bool is_large = emitter->plan.frame_size + emitter->argument_size + REGISTER_COUNT * WORD >= PAGE;
    x86_emit(code, X86_LEA, WORD, is_large ? RAX : RSP, in_memory(RBP, PLACEHOLDER));
    emitter->frame_size_offset = code->bytes.count - sizeof(int32_t);
    if (is_large) probe_down(emitter, R11);
    receive_parameters(emitter);
}

void emit_epilogue(Emitter *emitter) {
    int32_t offset = 0;
    for (Register which = RAX; which <= R15; which++) {
        if (emitter->result->saved_registers >> which & 1)
            emit_move(emitter, IR_I64, in_register(which), in_memory(RBP, offset -= WORD));
    }
    x86_number(emitter->code, X86_LEAVE, 1);
}

// A size that would wrap round runs into the guard like any other that is too large.
void emit_stack_allocate(Emitter *emitter, const IrValue *value) {
    Assembler *code = emitter->code;
    x86_emit(code, X86_LOAD, WORD, RAX, in_register(RSP));
    x86_emit(code, X86_SUB, WORD, RAX, use_in_place(emitter, value->operands[0], RCX));
    x86_load_constant(code, RCX, 0);
    x86_emit(code, X86_CMOV + IF_BELOW, WORD, RAX, in_register(RCX));
    x86_with_constant(code, X86_AND, WORD, in_register(RAX), -STACK_ALIGNMENT);
    probe_down(emitter, RCX);
    x86_emit(code, X86_LEA, WORD, RAX, in_memory(RSP, emitter->argument_size));
    set_result(emitter, value, RAX);
}

void finish_frame(Emitter *emitter) {
    uint64_t size = align_up(emitter->plan.frame_size + emitter->argument_size, STACK_ALIGNMENT);
    if (size > LARGEST_FRAME) refuse_operation(emitter, "a frame of over 1 GB");
    int32_t displacement = (int32_t)-size;
    memcpy(emitter->code->bytes.items + emitter->frame_size_offset, &displacement, sizeof displacement);
}

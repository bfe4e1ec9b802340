// Calls, checks and returns. Results come in rax, rdx and rcx, and in xmm0 and xmm1, as LLVM has them.
#include "compiler/jit/emitter.h"

typedef struct {
    const IrValue *origin;
    const IrValue *callee; // NULL for a C function at `address`.
    uintptr_t address;
    uint32_t first_argument; // Among the origin's operands.
    bool is_tail;
} Call;

static void note_call(Emitter *emitter, uint32_t il_offset) {
    VEC_PUSH(emitter->arena, emitter->result->calls, (JitCall){emitter->code->bytes.count, il_offset, emitter->region});
}

// A tail call has stack arguments only if they fit exactly where the function's own were.
static void pass_arguments(Emitter *emitter, const Call *call, bool is_indirect) {
    const IrValue *origin = call->origin;
    ArgumentCursor cursor = {.stack = call->is_tail ? in_memory(RBP, 2 * sizeof(void *)) : in_memory(RSP, 0)};
    Move *moves = ARENA_ARRAY(emitter->arena, Move, origin->operand_count + 1);
    uint32_t count = 0;
    for (uint32_t i = call->first_argument; i < origin->operand_count; i++) {
        const IrValue *argument = origin->operands[i];
        moves[count++] = (Move){argument->type, next_argument(&cursor, argument->type), place_of(emitter, argument)};
    }
    if (is_indirect) moves[count++] = (Move){IR_PTR, in_register(R11), place_of(emitter, call->callee)};
    emit_moves(emitter, moves, count);
    if (origin->op == IR_CALL && origin->signature->is_variadic) x86_load_constant(emitter->code, RAX, cursor.floats);
}

static void transfer(Emitter *emitter, Call call) {
    Assembler *code = emitter->code;
    const JitLinkage *linkage = emitter->linkage;
    bool is_indirect = call.callee && call.callee->op != IR_SYMBOL;
    const void *cell = NULL;
    if (call.callee && !is_indirect) {
        bool is_recursive = call.callee->symbol == emitter->plan.function->symbol;
        call.address = is_recursive ? code->origin : address_of_symbol(emitter, call.callee->symbol);
        cell = linkage->cell_of(&call.address);
    }
    pass_arguments(emitter, &call, is_indirect);
    if (call.is_tail) emit_epilogue(emitter);
    if (cell) x86_load_constant(code, R11, (uintptr_t)cell);
    if (cell || is_indirect)
        x86_emit(code, X86_INDIRECT, 4, call.is_tail ? EXTENSION_JUMP : EXTENSION_CALL,
                 cell ? in_memory(R11, 0) : in_register(R11));
    else
        (call.is_tail ? x86_jump_address : x86_call_address)(code, call.address);
    if (!call.is_tail) note_call(emitter, call.origin->il_offset);
}

// Saves, or restores, the registers that the call would destroy.
static void shelter_registers(Emitter *emitter, const IrValue *call, bool restores) {
    for (Register which = RAX; which < REGISTER_COUNT; which++) {
        if ((CALLEE_SAVED >> which & 1) || !plan_is_live_across(&emitter->plan, which, call)) continue;
        int32_t *offset = &emitter->shelters[which];
        if (!*offset) *offset = plan_frame_memory(&emitter->plan, sizeof(uint64_t), sizeof(uint64_t));
        Place places[] = {in_memory(RBP, *offset), in_register(which)};
        emit_move(emitter, IR_I64, places[restores], places[!restores]);
    }
}

static Place next_result(ArgumentCursor *cursor, IrType type) {
    static const Register integers[IR_MAX_RESULTS] = {RAX, RDX, RCX};
    return in_register(ir_is_float(type) ? XMM0 + cursor->floats++ : integers[cursor->integers++]);
}

void emit_call(Emitter *emitter, const IrValue *value) {
    bool is_tail = value->flags & IR_TAIL,
         preserves = call_preserves_registers(value) && !(value->flags & IR_NO_RETURN);
    if (preserves) shelter_registers(emitter, value, false);
    transfer(emitter, (Call){.origin = value, .callee = value->operands[0], .first_argument = 1, .is_tail = is_tail});
    if (is_tail || (value->flags & IR_NO_RETURN)) return;

    const IrSignature *signature = value->signature;
    ArgumentCursor cursor = {0};
    Move moves[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < signature->result_count; i++) {
        IrType type = signature->results[i];
        moves[i] = (Move){type, emitter->plan.values[value->id].results[i]->home, next_result(&cursor, type)};
    }
    emit_moves(emitter, moves, signature->result_count);
    if (preserves) shelter_registers(emitter, value, true);
}

void emit_helper_call(Emitter *emitter, const IrValue *value, uintptr_t function) {
    shelter_registers(emitter, value, false);
    transfer(emitter, (Call){.origin = value, .address = function});
    if (ir_is_float(value->type)) emit_move(emitter, value->type, in_register(XMM15), in_register(XMM0));
    shelter_registers(emitter, value, true);
}

// Checks share a throw when nothing that a handler or a trace can see tells them apart.
static Detour *throw_of(Emitter *emitter, const IrValue *check) {
    if (check->operand_count > 2) return new_detour(emitter, check);
    bool has_lines = emitter->plan.function->flags & IR_FUNCTION_EXACT_LINES;
    uint64_t place =
        (uint64_t)(emitter->region ? emitter->region->id + 1 : 0) << 32 | (has_lines ? check->il_offset : 0);
    MapKey key = MAP_KEY(check->operands[1]->symbol, place);
    Detour *detour = map_get(&emitter->throws, key);
    if (!detour) map_put(emitter->arena, &emitter->throws, key, detour = new_detour(emitter, check));
    return detour;
}

void emit_check(Emitter *emitter, const IrValue *value) {
    Condition is_not_zero = emit_condition(emitter, value->operands[0]);
    x86_jump(emitter->code, is_not_zero ^ !!(value->flags & IR_NEGATED), &throw_of(emitter, value)->start);
}

void emit_throw(Emitter *emitter, const IrValue *check) {
    transfer(emitter, (Call){.origin = check, .callee = check->operands[1], .first_argument = 2});
}

void emit_resume(Emitter *emitter, Place flight, uint32_t il_offset) {
    emit_move(emitter, IR_REF, in_register(RDI), flight);
    x86_call_address(emitter->code, emitter->linkage->resume);
    note_call(emitter, il_offset);
}

void emit_return(Emitter *emitter, const IrValue *value) {
    ArgumentCursor cursor = {0};
    Move moves[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *result = value->operands[i];
        moves[i] = (Move){result->type, next_result(&cursor, result->type), place_of(emitter, result)};
    }
    emit_moves(emitter, moves, value->operand_count);
    emit_epilogue(emitter);
    x86_number(emitter->code, X86_RET, 1);
}

// Integer arithmetic, tests and selection.
#include "compiler/ir/builder.h"
#include "compiler/ir/lanes.h"
#include "compiler/jit/emitter.h"

static uint32_t size_of(const IrValue *value) {
    return ir_type_size(value->type);
}

// `into` op= `value`, which may go through rcx.
static void apply(Emitter *emitter, X86Opcode opcode, Register into, const IrValue *value) {
    Place place = place_of(emitter, value);
    if (place.kind != PLACE_CONSTANT || !fits_32_bits(place.number))
        x86_emit(emitter->code, opcode, size_of(value), into, use_in_place(emitter, value, RCX));
    else if (opcode == X86_IMUL)
        x86_emit_immediate(emitter->code, X86_IMUL_CONSTANT, size_of(value), into, in_register(into),
                           (int32_t)place.number, 4);
    else
        x86_with_constant(emitter->code, opcode, size_of(value), in_register(into), (int32_t)place.number);
}

static void copy_to(Emitter *emitter, Register to, const IrValue *value) {
    emit_move(emitter, value->type, in_register(to), place_of(emitter, value));
}

void emit_integer_binary(Emitter *emitter, const IrValue *value, X86Opcode opcode) {
    const IrValue *left = value->operands[0], *right = value->operands[1];
    Register result = result_register(emitter, value, RAX, (Place){0});
    if (opcode != X86_SUB && (left->op == IR_CONSTANT || is_register(place_of(emitter, right), result))) {
        left = value->operands[1];
        right = value->operands[0];
    }
    result = result_register(emitter, value, RAX, place_of(emitter, right));
    copy_to(emitter, result, left);
    apply(emitter, opcode, result, right);
    set_result(emitter, value, result);
}

void emit_shift(Emitter *emitter, const IrValue *value, int extension) {
    const IrValue *count = value->operands[1];
    Register result = result_register(emitter, value, RAX, (Place){0});
    if (count->op != IR_CONSTANT) copy_to(emitter, RCX, count);
    copy_to(emitter, result, value->operands[0]);
    if (count->op == IR_CONSTANT)
        x86_shift(emitter->code, extension, size_of(value), result, count->integer & (8 * size_of(value) - 1));
    else
        x86_emit(emitter->code, X86_SHIFT, size_of(value), extension, in_register(result));
    set_result(emitter, value, result);
}

static void apply_wide(Emitter *emitter, const IrValue *value, int extension) {
    uint32_t size = size_of(value->operands[0]);
    Place right = use_in_place(emitter, value->operands[1], RCX);
    copy_to(emitter, RAX, value->operands[0]);
    if (extension == EXTENSION_DIV) x86_load_constant(emitter->code, RDX, 0);
    if (extension == EXTENSION_IDIV) x86_emit_short(emitter->code, X86_CDQ, size, RAX);
    x86_emit(emitter->code, X86_UNARY, size, extension, right);
}

void emit_wide(Emitter *emitter, const IrValue *value, int extension, Register result) {
    apply_wide(emitter, value, extension);
    set_result(emitter, value, result);
}

static Condition test_overflow(Emitter *emitter, const IrValue *value, X86Opcode opcode) {
    bool is_signed = value->flags & IR_SIGNED;
    if (opcode == X86_IMUL && !is_signed) {
        apply_wide(emitter, value, EXTENSION_MUL);
    } else {
        copy_to(emitter, RAX, value->operands[0]);
        apply(emitter, opcode, RAX, value->operands[1]);
    }
    return is_signed ? IF_OVERFLOW : IF_BELOW;
}

static Condition compare(Emitter *emitter, const IrValue *value) {
    static const Condition conditions[] = {[IR_EQ] = IF_EQUAL,       [IR_NE] = IF_NOT_EQUAL,  [IR_LT] = IF_LESS,
                                           [IR_LE] = IF_NOT_GREATER, [IR_GT] = IF_GREATER,    [IR_GE] = IF_NOT_LESS,
                                           [IR_ULT] = IF_BELOW,      [IR_ULE] = IF_NOT_ABOVE, [IR_UGT] = IF_ABOVE,
                                           [IR_UGE] = IF_NOT_BELOW};
    const IrValue *left = value->operands[0], *right = value->operands[1];
    if (ir_is_float(left->type)) return emit_real_comparison(emitter, value);
    if (value->condition <= IR_NE && ir_is_constant(right, 0))
        return emit_condition(emitter, left) ^ (value->condition == IR_EQ);
    apply(emitter, X86_CMP, use_in_register(emitter, left, RAX), right);
    return conditions[value->condition];
}

static Condition evaluate_test(Emitter *emitter, const IrValue *value) {
    switch (value->op) {
    case IR_ADD_OVERFLOWS: return test_overflow(emitter, value, X86_ADD);
    case IR_SUBTRACT_OVERFLOWS: return test_overflow(emitter, value, X86_SUB);
    case IR_MULTIPLY_OVERFLOWS: return test_overflow(emitter, value, X86_IMUL);
    default: return compare(emitter, value);
    }
}

Condition emit_condition(Emitter *emitter, const IrValue *value) {
    if (emitter->plan.values[value->id].is_folded) return evaluate_test(emitter, value);
    Place place = use_in_place(emitter, value, RAX);
    if (place.kind == PLACE_REGISTER)
        x86_emit(emitter->code, X86_TEST, size_of(value), place.base, place);
    else
        x86_with_constant(emitter->code, X86_CMP, size_of(value), place, 0);
    return IF_NOT_EQUAL;
}

void emit_test(Emitter *emitter, const IrValue *value) {
    Register result = result_register(emitter, value, RAX, (Place){0});
    x86_emit(emitter->code, X86_SET + evaluate_test(emitter, value), 1, 0, in_register(RAX));
    emit_extend(emitter, IR_U8, result, in_register(RAX));
    set_result(emitter, value, result);
}

void emit_select(Emitter *emitter, const IrValue *value) {
    Assembler *code = emitter->code;
    Condition condition = emit_condition(emitter, value->operands[0]);
    if (!ir_is_float(value->type) && !ir_is_vector(value->type)) {
        copy_to(emitter, RDX, value->operands[2]);
        x86_emit(code, X86_CMOV + condition, size_of(value), RDX, use_in_place(emitter, value->operands[1], RCX));
        set_result(emitter, value, RDX);
        return;
    }
    uint32_t holds = x86_skip(code, condition);
    emit_move(emitter, value->type, place_of(emitter, value), place_of(emitter, value->operands[2]));
    uint32_t done = x86_skip(code, ALWAYS);
    x86_land(code, holds);
    emit_move(emitter, value->type, place_of(emitter, value), place_of(emitter, value->operands[1]));
    x86_land(code, done);
}

// Both widening and narrowing read 32 bits.
void emit_resize(Emitter *emitter, const IrValue *value) {
    Register result = result_register(emitter, value, RAX, (Place){0});
    bool extends_sign = value->type == IR_I64 && (value->flags & IR_SIGNED);
    x86_emit(emitter->code, extends_sign ? X86_MOVSXD : X86_LOAD, extends_sign ? 8 : 4, result,
             use_in_place(emitter, value->operands[0], RAX));
    set_result(emitter, value, result);
}

void emit_extend(Emitter *emitter, IrType memory_type, Register to, Place from) {
    static const X86Opcode opcodes[] = {X86_MOVSX_BYTE, X86_MOVZX_BYTE, X86_MOVSX_WORD, X86_MOVZX_WORD};
    if (memory_type < IR_I8) {
        emit_move(emitter, memory_type, in_register(to), from);
        return;
    }
    if (from.kind == PLACE_CONSTANT) {
        emit_move(emitter, IR_I32, in_register(to), from);
        from = in_register(to);
    }
    x86_emit(emitter->code, opcodes[memory_type - IR_I8], memory_type <= IR_U8 ? 1 : 4, to, from);
}

// x86-64-v2 lacks lzcnt and tzcnt, and a scan of zero leaves no result.
static void scan_bits(Emitter *emitter, X86Opcode opcode, uint32_t size, Place operand, uint32_t for_zero) {
    x86_emit(emitter->code, opcode, size, RAX, operand);
    x86_load_constant(emitter->code, RCX, for_zero);
    x86_emit(emitter->code, X86_CMOV + IF_EQUAL, size, RAX, in_register(RCX));
}

void emit_bit_count(Emitter *emitter, const IrValue *value) {
    uint32_t size = size_of(value), bits = 8 * size;
    Place operand = use_in_place(emitter, value->operands[0], RAX);
    if (strcmp(value->intrinsic, "llvm.ctpop") == 0) {
        x86_emit(emitter->code, X86_POPCNT, size, RAX, operand);
    } else if (strcmp(value->intrinsic, "llvm.cttz") == 0) {
        scan_bits(emitter, X86_BSF, size, operand, bits);
    } else if (strcmp(value->intrinsic, "llvm.ctlz") == 0) {
        scan_bits(emitter, X86_BSR, size, operand, 2 * bits - 1);
        x86_with_constant(emitter->code, X86_XOR, 4, in_register(RAX), (int32_t)bits - 1);
    } else if (strcmp(value->intrinsic, "llvm.bswap") == 0) {
        emit_move(emitter, value->type, in_register(RAX), operand);
        x86_emit_short(emitter->code, X86_BSWAP, size, RAX);
    } else {
        refuse_operation(emitter, value->intrinsic);
    }
    set_result(emitter, value, RAX);
}

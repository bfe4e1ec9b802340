// Floating-point arithmetic and conversions, in SSE4.1.
#include <math.h>

#include "compiler/jit/emitter.h"

static void copy_to(Emitter *emitter, Register to, const IrValue *value) {
    emit_move(emitter, value->type, in_register(to), place_of(emitter, value));
}

static void apply(Emitter *emitter, X86Opcode opcode, IrType type, Register into, Place other) {
    x86_scalar(emitter->code, opcode, ir_type_size(type), 0, into, other);
}

static void compare(Emitter *emitter, IrType type, Register left, Place right) {
    x86_emit(emitter->code, type == IR_F64 ? X86_UCOMISD : X86_UCOMISS, 0, left, right);
}

static void call_library(Emitter *emitter, const IrValue *value, uintptr_t for_floats, uintptr_t for_doubles) {
    bool of_floats = value->type == IR_F32 || value->operands[0]->type == IR_F32;
    emit_helper_call(emitter, value, of_floats ? for_floats : for_doubles);
    set_result(emitter, value, ir_is_float(value->type) ? XMM15 : RAX);
}

// An unordered pair compares as below and equal, and sets the parity flag.
Condition emit_real_comparison(Emitter *emitter, const IrValue *comparison) {
    static const struct {
        bool swaps;
        Condition holds;
    } forms[] = {[IR_LT] = {true, IF_ABOVE},      [IR_LE] = {true, IF_NOT_BELOW}, [IR_GT] = {false, IF_ABOVE},
                 [IR_GE] = {false, IF_NOT_BELOW}, [IR_ULT] = {false, IF_BELOW},   [IR_ULE] = {false, IF_NOT_ABOVE},
                 [IR_UGT] = {true, IF_BELOW},     [IR_UGE] = {true, IF_NOT_ABOVE}};
    bool swaps = forms[comparison->condition].swaps;
    Register left = use_in_register(emitter, comparison->operands[swaps], XMM15);
    compare(emitter, comparison->operands[0]->type, left, use_in_place(emitter, comparison->operands[!swaps], XMM14));
    if (comparison->condition > IR_NE) return forms[comparison->condition].holds;
    x86_emit(emitter->code, X86_SET + IF_EQUAL, 1, 0, in_register(RAX));
    x86_emit(emitter->code, X86_SET + IF_NO_PARITY, 1, 0, in_register(RCX));
    x86_emit(emitter->code, X86_TEST, 1, RAX, in_register(RCX));
    return comparison->condition == IR_EQ ? IF_NOT_EQUAL : IF_EQUAL;
}

void emit_real_binary(Emitter *emitter, const IrValue *value, X86Opcode opcode) {
    Place right = use_in_place(emitter, value->operands[1], XMM14);
    Register result = result_register(emitter, value, XMM15, right);
    copy_to(emitter, result, value->operands[0]);
    apply(emitter, opcode, value->type, result, right);
    set_result(emitter, value, result);
}

void emit_real_remainder(Emitter *emitter, const IrValue *value) {
    call_library(emitter, value, (uintptr_t)fmodf, (uintptr_t)fmod);
}

// Leaves in `into` the sign bit combined with the operand.
static void combine_with_sign(Emitter *emitter, X86Opcode opcode, Register into, const IrValue *operand) {
    Register source = use_in_register(emitter, operand, XMM13);
    emit_move(emitter, operand->type, in_register(into), as_constant(operand->type == IR_F64 ? INT64_MIN : INT32_MIN));
    x86_emit(emitter->code, opcode, 0, into, in_register(source));
}

void emit_negate(Emitter *emitter, const IrValue *value) {
    combine_with_sign(emitter, X86_XORPS, XMM15, value->operands[0]);
    set_result(emitter, value, XMM15);
}

// These leave their result in xmm15.

static void compute_absolute(Emitter *emitter, const IrValue *value, int unused) {
    (void)unused;
    combine_with_sign(emitter, X86_ANDNPS, XMM15, value->operands[0]);
}

static void compute_with_sign(Emitter *emitter, const IrValue *value, int unused) {
    compute_absolute(emitter, value, unused);
    combine_with_sign(emitter, X86_ANDPS, XMM14, value->operands[1]);
    x86_emit(emitter->code, X86_ORPS, 0, XMM15, in_register(XMM14));
}

static void compute_in_place(Emitter *emitter, const IrValue *value, int opcode) {
    copy_to(emitter, XMM15, value->operands[0]);
    apply(emitter, opcode, value->type, XMM15, in_register(XMM15));
}

static void compute_rounded(Emitter *emitter, const IrValue *value, int mode) {
    copy_to(emitter, XMM15, value->operands[0]);
    x86_emit_immediate(emitter->code, value->type == IR_F64 ? X86_ROUNDSD : X86_ROUNDSS, 0, XMM15, in_register(XMM15),
                       mode, 1);
}

// The instruction neither passes a NaN on nor orders the zeros.
static void compute_extreme(Emitter *emitter, const IrValue *value, int opcode) {
    Assembler *code = emitter->code;
    Place right = in_register(use_in_register(emitter, value->operands[1], XMM14));
    copy_to(emitter, XMM15, value->operands[0]);
    compare(emitter, value->type, XMM15, right);
    uint32_t differ = x86_skip(code, IF_NOT_EQUAL), unordered = x86_skip(code, IF_PARITY);
    x86_emit(code, opcode == X86_MIN ? X86_ORPS : X86_ANDPS, 0, XMM15, right);
    uint32_t equal = x86_skip(code, ALWAYS);
    x86_land(code, unordered);
    apply(emitter, X86_ADD_REAL, value->type, XMM15, right);
    uint32_t added = x86_skip(code, ALWAYS);
    x86_land(code, differ);
    apply(emitter, opcode, value->type, XMM15, right);
    x86_land(code, equal);
    x86_land(code, added);
}

static void compute_fused(Emitter *emitter, const IrValue *value, int unused) {
    (void)unused;
    emit_helper_call(emitter, value, value->type == IR_F64 ? (uintptr_t)fma : (uintptr_t)fmaf);
}

void emit_math(Emitter *emitter, const IrValue *value) {
    enum { TO_NEAREST = 8, DOWN, UP, TOWARDS_ZERO };
    static const struct {
        const char *intrinsic;
        void (*compute)(Emitter *emitter, const IrValue *value, int variant);
        int variant;
    } table[] = {
        {"llvm.sqrt", compute_in_place, X86_SQRT},       {"llvm.fabs", compute_absolute, 0},
        {"llvm.copysign", compute_with_sign, 0},         {"llvm.fma", compute_fused, 0},
        {"llvm.minimum", compute_extreme, X86_MIN},      {"llvm.maximum", compute_extreme, X86_MAX},
        {"llvm.roundeven", compute_rounded, TO_NEAREST}, {"llvm.trunc", compute_rounded, TOWARDS_ZERO},
        {"llvm.floor", compute_rounded, DOWN},           {"llvm.ceil", compute_rounded, UP},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strcmp(table[i].intrinsic, value->intrinsic) != 0) continue;
        table[i].compute(emitter, value, table[i].variant);
        set_result(emitter, value, XMM15);
        return;
    }
    refuse_operation(emitter, value->intrinsic);
}

// The conversions that x86-64 has no instruction for.

static float float_from_unsigned(uint64_t integer) {
    return (float)integer;
}

static double double_from_unsigned(uint64_t integer) {
    return (double)integer;
}

static uint64_t unsigned_from_double(double real) {
    return real >= 0x1p64 ? UINT64_MAX : real > 0 ? (uint64_t)real : 0;
}

static uint64_t unsigned_from_float(float real) {
    return unsigned_from_double(real);
}

// An unsigned IR_I32 converts as the IR_I64 that its register holds.
static void convert_from_integer(Emitter *emitter, const IrValue *value) {
    const IrValue *operand = value->operands[0];
    bool is_signed = value->flags & IR_SIGNED;
    if (!is_signed && operand->type == IR_I64) {
        call_library(emitter, value, (uintptr_t)float_from_unsigned, (uintptr_t)double_from_unsigned);
        return;
    }
    Register source = use_in_register(emitter, operand, RAX);
    Register result = result_register(emitter, value, XMM15, (Place){0});
    emit_move(emitter, value->type, in_register(result), as_constant(0)); // Else it would wait for the old contents.
    x86_scalar(emitter->code, X86_FROM_INTEGER, ir_type_size(value->type), is_signed ? ir_type_size(operand->type) : 8,
               result, in_register(source));
    set_result(emitter, value, result);
}

// Into rax. The instruction gives the least integer for whatever it cannot convert.
static void saturate(Emitter *emitter, const IrValue *operand, uint32_t size) {
    Assembler *code = emitter->code;
    Register source = use_in_register(emitter, operand, XMM15);
    x86_scalar(code, X86_TO_INTEGER, ir_type_size(operand->type), size, RAX, in_register(source));
    x86_with_constant(code, X86_CMP, size, in_register(RAX), 1);
    uint32_t fits = x86_skip(code, IF_NO_OVERFLOW);
    emit_move(emitter, operand->type, in_register(XMM14), as_constant(0));
    compare(emitter, operand->type, source, in_register(XMM14));
    x86_load_constant(code, RCX, 0);
    x86_emit(code, X86_CMOV + IF_PARITY, size, RAX, in_register(RCX));
    uint32_t not_positive = x86_skip(code, IF_NOT_ABOVE);
    x86_with_constant(code, X86_XOR, size, in_register(RAX), -1);
    x86_land(code, not_positive);
    x86_land(code, fits);
}

static void clamp(Emitter *emitter, uint32_t limit, Condition is_beyond) {
    x86_load_constant(emitter->code, RCX, limit);
    x86_emit(emitter->code, X86_CMP, 8, RAX, in_register(RCX));
    x86_emit(emitter->code, X86_CMOV + is_beyond, 8, RAX, in_register(RCX));
}

static void convert_to_integer(Emitter *emitter, const IrValue *value) {
    if (value->flags & IR_SIGNED) {
        saturate(emitter, value->operands[0], ir_type_size(value->type));
    } else if (value->type == IR_I32) {
        saturate(emitter, value->operands[0], 8);
        clamp(emitter, 0, IF_LESS);
        clamp(emitter, UINT32_MAX, IF_GREATER);
    } else {
        call_library(emitter, value, (uintptr_t)unsigned_from_float, (uintptr_t)unsigned_from_double);
        return;
    }
    set_result(emitter, value, RAX);
}

void emit_convert(Emitter *emitter, const IrValue *value) {
    const IrValue *operand = value->operands[0];
    if (!ir_is_float(operand->type)) {
        (ir_is_float(value->type) ? convert_from_integer : emit_resize)(emitter, value);
    } else if (!ir_is_float(value->type)) {
        convert_to_integer(emitter, value);
    } else {
        copy_to(emitter, XMM15, operand);
        apply(emitter, X86_RESIZE_REAL, operand->type, XMM15, in_register(XMM15));
        set_result(emitter, value, XMM15);
    }
}

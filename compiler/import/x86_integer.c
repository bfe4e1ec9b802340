// X86Base, Popcnt, Lzcnt, Bmi1 and Bmi2: the instructions on general registers.
#include "compiler/import/vector.h"

static bool expand_highest_bit(VectorCall *vector) {
    IrValue *value = vector_operand(vector, 0);
    IrValue *zeros = ir_intrinsic(vector->builder, "llvm.ctlz", value->type, vector->lane, 1, &value);
    return give_operand(vector, ir_binary_constant(vector->builder, IR_XOR, zeros, 8 * ir_type_size(value->type) - 1));
}

static IrValue *negate_integer(IrBuilder *builder, IrValue *value) {
    return ir_binary(builder, IR_SUBTRACT, ir_constant(builder, value->type, 0), value);
}

static bool expand_and_not(VectorCall *vector) {
    IrValue *mask = ir_binary_constant(vector->builder, IR_XOR, vector_operand(vector, 0), -1);
    return give_operand(vector, ir_binary(vector->builder, IR_AND, mask, vector_operand(vector, 1)));
}

static bool expand_lowest_bit(VectorCall *vector) {
    IrValue *value = vector_operand(vector, 0);
    return give_operand(vector, ir_binary(vector->builder, IR_AND, value, negate_integer(vector->builder, value)));
}

static bool expand_with_predecessor(VectorCall *vector) {
    IrValue *value = vector_operand(vector, 0), *predecessor = ir_binary_constant(vector->builder, IR_ADD, value, -1);
    return give_operand(vector, ir_binary(vector->builder, (IrOp)vector->rule->variant, value, predecessor));
}

// The instruction takes the start and the length as two bytes of one operand.
static bool expand_bit_field(VectorCall *vector) {
    if (vector->count == 3) {
        IrValue *length = ir_binary_constant(vector->builder, IR_SHIFT_LEFT, vector_operand(vector, 2), 8);
        vector->operands[1].value = ir_binary(vector->builder, IR_OR, vector_operand(vector, 1), length);
        vector->count = 2;
    }
    return vector_instruction(vector);
}

static IrValue *high_product(IrBuilder *builder, IrValue *left, IrValue *right) {
    if (left->type == IR_I64) return ir_emit(builder, IR_MULTIPLY_HIGH, IR_I64, IR_LIST(left, right));
    IrValue *wide = ir_convert(builder, IR_I64, left, false);
    wide = ir_binary(builder, IR_MULTIPLY, wide, ir_convert(builder, IR_I64, right, false));
    return ir_convert(builder, IR_I32, ir_binary_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, wide, 32), false);
}

static bool expand_multiply_high(VectorCall *vector) {
    IrValue *left = vector_operand(vector, 0), *right = vector_operand(vector, 1);
    if (vector->count == 3) {
        IrValue *low = ir_binary(vector->builder, IR_MULTIPLY, left, right);
        ir_store(vector->builder, low->type, vector_memory(vector, 2), low);
    }
    return give_operand(vector, high_product(vector->builder, left, right));
}

static IrValue *divide_unsigned(Import *import, IrValue *low, IrValue *high, IrValue *divisor) {
    IrBuilder *builder = &import->builder;
    check(import, ir_compare_constant(builder, IR_EQ, divisor, 0), HELPER_THROW_DIVIDE_BY_ZERO);
    check(import, ir_compare(builder, IR_UGE, high, divisor), HELPER_THROW_OVERFLOW);
    return ir_emit(builder, IR_DIVIDE_WIDE, low->type, IR_LIST(low, high, divisor));
}

static IrValue *negate_if(IrBuilder *builder, IrValue *condition, IrValue *value) {
    return ir_select(builder, condition, negate_integer(builder, value), value);
}

// Magnitudes are divided, since only then is it plain beforehand whether the instruction would fault.
static IrValue *divide_signed(Import *import, IrValue *low, IrValue *high, IrValue *divisor) {
    IrBuilder *builder = &import->builder;
    IrValue *is_negative = ir_compare_constant(builder, IR_LT, high, 0);
    IrValue *by_negative = ir_compare_constant(builder, IR_LT, divisor, 0);
    IrValue *borrow = ir_convert(builder, low->type, ir_compare_constant(builder, IR_NE, low, 0), false);
    high = ir_select(builder, is_negative, negate_integer(builder, ir_binary(builder, IR_ADD, high, borrow)), high);
    low = negate_if(builder, is_negative, low);
    IrValue *magnitude = divide_unsigned(import, low, high, negate_if(builder, by_negative, divisor));
    IrValue *signs_differ = ir_binary(builder, IR_XOR, is_negative, by_negative);
    IrValue *most = ir_binary_constant(builder, IR_ADD, ir_convert(builder, low->type, signs_differ, false),
                                       low->type == IR_I32 ? INT32_MAX : INT64_MAX);
    check(import, ir_compare(builder, IR_UGT, magnitude, most), HELPER_THROW_OVERFLOW);
    return negate_if(builder, signs_differ, magnitude);
}

static bool expand_divide(VectorCall *vector) {
    Import *import = vector->call->import;
    IrValue *low = vector_operand(vector, 0), *high = vector_operand(vector, 1), *divisor = vector_operand(vector, 2);
    IrValue *quotient = ir_lane_is_unsigned(vector->operands[2].lane) ? divide_unsigned(import, low, high, divisor)
                                                                      : divide_signed(import, low, high, divisor);
    IrValue *product = ir_binary(vector->builder, IR_MULTIPLY, quotient, divisor);
    IrValue *pieces[] = {quotient, ir_binary(vector->builder, IR_SUBTRACT, low, product)};
    return give(vector->call, item_typed(import, shape(import, vector->call->signature->result), pieces));
}

static bool expand_identify(VectorCall *vector) {
    IrValue *registers = item_as(vector->call->import, vector->call->arguments[0], IR_PTR);
    call_runtime(vector->call->import, "cilc_cpuid", IR_VOID, IR_NO_UNWIND,
                 IR_LIST(registers, vector_operand(vector, 1), vector_operand(vector, 2)));
    return true;
}

bool vector_checksum(VectorCall *vector) {
    IrValue *checksum = vector_operand(vector, 0);
    const char *name = arena_printf(vector->builder->arena, "llvm.x86.sse42.crc32.%u.%u",
                                    8 * ir_type_size(checksum->type), 8 * ir_lane_size(vector->operands[1].lane));
    return give_operand(vector, ir_intrinsic(vector->builder, name, checksum->type, vector->lane,
                                             IR_LIST(checksum, vector_operand(vector, 1))));
}

// clang-format off
#define RULE(name, function, ...) {name, LANES_ANY, .expand = function, __VA_ARGS__}
#define BMI(mnemonic) .narrow = "llvm.x86.bmi." mnemonic ".32", .wide = "llvm.x86.bmi." mnemonic ".64"

const VectorRule x86_integer_rules[] = {
    RULE("__cpuidex", expand_identify),
    RULE("Pause", vector_instruction, .narrow = "llvm.x86.sse2.pause"),
    RULE("DivRem", expand_divide),
    RULE("BitScanForward", vector_instruction, .narrow = "llvm.cttz"),
    RULE("BitScanReverse", expand_highest_bit),
    RULE("PopCount", vector_instruction, .narrow = "llvm.ctpop"),
    RULE("LeadingZeroCount", vector_instruction, .narrow = "llvm.ctlz"),
    RULE("TrailingZeroCount", vector_instruction, .narrow = "llvm.cttz"),
    RULE("AndNot", expand_and_not),
    RULE("ExtractLowestSetBit", expand_lowest_bit),
    RULE("ResetLowestSetBit", expand_with_predecessor, .variant = IR_AND),
    RULE("GetMaskUpToLowestSetBit", expand_with_predecessor, .variant = IR_XOR),
    RULE("BitFieldExtract", expand_bit_field, BMI("bextr")),
    RULE("ZeroHighBits", vector_instruction, BMI("bzhi")),
    RULE("ParallelBitDeposit", vector_instruction, BMI("pdep")),
    RULE("ParallelBitExtract", vector_instruction, BMI("pext")),
    RULE("MultiplyNoFlags", expand_multiply_high),
    {0},
};
// clang-format on

#include <math.h>

#include "tests/unit/llvm/sample.h"

static IrBuilder *const code = &sample.main;

static IrValue *operation(IrOp op, IrType type, uint32_t flags, IrValue *left, IrValue *right) {
    IrValue *value = ir_emit(code, op, type, IR_LIST(left, right));
    value->flags = flags;
    return value;
}

static void print_integer(IrOp op, IrType type, int64_t left, int64_t right) {
    IrValue *first = opaque(code, type, left);
    print(code, ir_binary(code, op, first, opaque(code, type, right)));
}

static IrValue *math(const char *intrinsic, IrValue *operand) {
    IrValue *value = ir_emit(code, IR_MATH, operand->type, IR_LIST(operand));
    value->intrinsic = intrinsic;
    return value;
}

START_TEST(integers_wrap_and_shift_counts_are_masked) {
    IrValue *largest = opaque(code, IR_I32, INT32_MAX);
    print(code, ir_compare(code, IR_GT, ir_binary_constant(code, IR_ADD, largest, 1), largest));
    print_integer(IR_SHIFT_LEFT, IR_I32, 1, 33);
    print_integer(IR_SHIFT_RIGHT, IR_I64, -8, 65);
    print_integer(IR_SHIFT_RIGHT_UNSIGNED, IR_I32, -8, 29);
    print(code, ir_binary(code, IR_SHIFT_LEFT, long_value(code, 1), opaque(code, IR_I32, 32)));
    print_integer(IR_REMAINDER, IR_I32, -7, 2);
    print_integer(IR_DIVIDE_UNSIGNED, IR_I32, -2, 2);
    ck_assert_str_eq(sample_run(), "0 2 -4 7 4294967296 -1 2147483647 ");
}
END_TEST

START_TEST(overflow_and_high_product_follow_the_sign) {
    IrValue *minus_one = opaque(code, IR_I64, -1), *two = opaque(code, IR_I64, 2);
    for (uint32_t flags = 0; flags <= IR_SIGNED; flags += IR_SIGNED) {
        print(code, operation(IR_ADD_OVERFLOWS, IR_I32, flags, minus_one, two));
        print(code, operation(IR_SUBTRACT_OVERFLOWS, IR_I32, flags, two, minus_one));
        print(code, operation(IR_MULTIPLY_OVERFLOWS, IR_I32, flags, minus_one, two));
        print(code, operation(IR_MULTIPLY_HIGH, IR_I64, flags, minus_one, two));
    }
    ck_assert_str_eq(sample_run(), "1 1 1 1 0 0 0 -1 ");
}
END_TEST

START_TEST(conversions_saturate_and_narrow) {
    print(code, ir_convert(code, IR_I32, opaque_real(code, 1e30), true));
    print(code, ir_convert(code, IR_I64, opaque_real(code, -1), false));
    print(code, ir_convert(code, IR_I32, opaque_real(code, NAN), true));
    print(code, ir_convert(code, IR_I64, ir_convert(code, IR_F32, opaque(code, IR_I32, -1), false), true));
    print(code, ir_narrow(code, IR_I8, opaque(code, IR_I32, 200)));
    print(code, ir_narrow(code, IR_U16, opaque(code, IR_I32, -1)));
    print(code, ir_convert(code, IR_I32, ir_real(code, IR_F32, -2.5), true));
    ck_assert_str_eq(sample_run(), "2147483647 0 0 4294967296 -56 65535 -2 ");
}
END_TEST

START_TEST(only_unsigned_comparisons_and_inequality_hold_for_nan) {
    IrValue *nan = opaque_real(code, NAN), *one = opaque_real(code, 1);
    for (IrCondition condition = IR_EQ; condition <= IR_UGE; condition++)
        print(code, ir_compare(code, condition, nan, one));
    IrValue *differs = ir_compare(code, IR_NE, nan, one), *equals = ir_compare(code, IR_EQ, nan, one);
    print(code, ir_select(code, ir_binary(code, IR_OR, differs, equals), long_value(code, 5), long_value(code, 6)));
    ck_assert_str_eq(sample_run(), "0 1 0 0 0 0 1 1 1 1 5 ");
}
END_TEST

START_TEST(math_is_defined_at_its_edges) {
    print(code, math("llvm.ctlz", opaque(code, IR_I32, 0)));
    print(code, ir_convert(code, IR_I32, math("llvm.roundeven", opaque_real(code, 2.5)), true));
    IrValue *dividend = ir_emit(code, IR_NEGATE, IR_F64, IR_LIST(opaque_real(code, 7)));
    print(code, ir_convert(code, IR_I32, ir_binary(code, IR_REMAINDER, dividend, opaque_real(code, 4)), true));
    ck_assert_str_eq(sample_run(), "32 2 -3 ");
}
END_TEST

START_TEST(unknown_intrinsic_is_refused_by_name) {
    print(code, math("llvm.nonesuch", long_value(code, 0)));
    Failure failure = {0};
    ck_assert(!sample_compile(&failure));
    ck_assert_str_eq(failure.message, "run uses llvm.nonesuch, which is no arithmetic intrinsic of LLVM");
}
END_TEST

Suite *arithmetic_suite(void) {
    return SAMPLE_SUITE("arithmetic", integers_wrap_and_shift_counts_are_masked,
                        overflow_and_high_product_follow_the_sign, conversions_saturate_and_narrow,
                        only_unsigned_comparisons_and_inequality_hold_for_nan, math_is_defined_at_its_edges,
                        unknown_intrinsic_is_refused_by_name);
}

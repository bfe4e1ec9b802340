// Math, MathF and bit operations: an instruction where there is one, and libm otherwise, as on .NET.
#include "compiler/import/vector.h"

static IrType parameter_type(const IntrinsicCall *call, uint32_t index) {
    return shape(call->import, call->signature->parameters.items[index])->pieces[0].type;
}

static IrValue *operand(IntrinsicCall *call, uint32_t index) {
    return item_as(call->import, call->arguments[index], parameter_type(call, index));
}

static IrValue *emit_math(IrBuilder *builder, const char *name, uint32_t count, IrValue *const *operands) {
    IrValue *value = ir_emit(builder, IR_MATH, operands[0]->type, count, operands);
    value->intrinsic = name;
    return value;
}

// Declines the overloads for integers and decimals, and those with more parameters.
static bool expand_instruction(IntrinsicCall *call) {
    uint32_t count = call->signature->parameters.count;
    if (count != (uint32_t)call->intrinsic->variant || shape(call->import, call->signature->result)->is_struct ||
        !ir_is_float(parameter_type(call, 0)))
        return false;
    IrValue *operands[3];
    for (uint32_t i = 0; i < count; i++) operands[i] = operand(call, i);
    return give_value(call, emit_math(call->builder, call->intrinsic->detail, count, operands));
}

// Only the extern overload is libm's. One that takes pointers writes through them.
static bool expand_libm(IntrinsicCall *call) {
    if (method_has_body(call->method)) return false;
    uint32_t count = call->signature->parameters.count;
    IrValue *operands[3];
    for (uint32_t i = 0; i < count; i++) operands[i] = operand(call, i);
    IrType type = operands[0]->type, result = shape(call->import, call->signature->result)->count ? type : IR_VOID;
    const char *name = arena_printf(&call->import->scratch, "%s%s", call->intrinsic->detail, type == IR_F32 ? "f" : "");
    IrValue *value = call_runtime(call->import, name, result,
                                  operands[count - 1]->type == IR_PTR ? IR_NO_UNWIND : IR_PURE, count, operands);
    return result == IR_VOID || give_value(call, value);
}

// The processor estimates only floats, and with vector instructions, which the JIT lacks.
static bool expand_reciprocal(IntrinsicCall *call) {
    IrValue *value = operand(call, 0);
    if (value->type == IR_F32 && !call->import->importer->options.is_at_run_time) {
        const char *name = call->intrinsic->detail ? "llvm.x86.sse.rsqrt.ss" : "llvm.x86.sse.rcp.ss";
        value = ir_vector(call->builder, IR_V128, IR_LANE_F32, 1, &value);
        value = ir_intrinsic(call->builder, name, IR_V128, IR_LANE_F32, 1, &value);
        return give_value(call, ir_extract_at(call->builder, IR_LANE_F32, value, 0));
    }
    if (call->intrinsic->detail) value = emit_math(call->builder, call->intrinsic->detail, 1, &value);
    return give_value(call, ir_binary(call->builder, IR_DIVIDE, ir_real(call->builder, value->type, 1), value));
}

static bool expand_multiply_add(IntrinsicCall *call) {
    if (call->import->importer->options.cpu_level >= 3) return expand_instruction(call);
    IrValue *left = operand(call, 0), *product = ir_binary(call->builder, IR_MULTIPLY, left, operand(call, 1));
    return give_value(call, ir_binary(call->builder, IR_ADD, product, operand(call, 2)));
}

// The same without vector instructions. Whatever is too small saturates to the least integer anyway.
static IrValue *truncate_plainly(IrBuilder *builder, IrType type, IrValue *real) {
    IrValue *limit = ir_real(builder, real->type, type == IR_I32 ? 0x1p31 : 0x1p63);
    IrValue *fits = ir_compare(builder, IR_LT, real, limit), *saturated = ir_convert(builder, type, real, true);
    return ir_select(builder, fits, saturated, ir_constant(builder, type, type == IR_I32 ? INT32_MIN : INT64_MIN));
}

// x86-64-v3 converts only to signed words, and small integers are cut from those. The other types saturate.
static bool expand_convert_native(IntrinsicCall *call) {
    ElementType target = type_element_type(call->signature->result);
    if ((target >= ELEMENT_I1 && target <= ELEMENT_I4) || target == ELEMENT_I8 || target == ELEMENT_I) {
        IrType type = shape(call->import, call->signature->result)->pieces[0].type;
        IrValue *word = (call->import->importer->options.is_at_run_time ? truncate_plainly : truncate_natively)(
            call->builder, ir_value_type(type), operand(call, 0));
        return give_value(call, ir_narrow(call->builder, type, word));
    }
    Method *portable =
        method_instantiate(type_find_method(call->method->owner, "ConvertToInteger"), call->method->arguments);
    return give(call, call_method(call->import, portable, call->arguments));
}

static bool expand_count_bits(IntrinsicCall *call) {
    IrValue *value = operand(call, 0);
    return give_value(
        call, ir_convert(call->builder, IR_I32, emit_math(call->builder, call->intrinsic->detail, 1, &value), false));
}

static bool expand_log2(IntrinsicCall *call) {
    IrBuilder *builder = call->builder;
    IrValue *value = ir_binary_constant(builder, IR_OR, operand(call, 0), 1);
    IrValue *zeros = ir_convert(builder, IR_I32, emit_math(builder, "llvm.ctlz", 1, &value), false);
    return give_value(call, ir_binary_constant(builder, IR_XOR, zeros, value->type == IR_I32 ? 31 : 63));
}

static bool expand_reverse_bytes(IntrinsicCall *call) {
    const Shape *layout = shape(call->import, call->signature->result);
    if (layout->is_struct || layout->size < sizeof(int32_t)) return false;
    IrValue *value = operand(call, 0);
    return give_value(call, emit_math(call->builder, "llvm.bswap", 1, &value));
}

// The overloads that give the low half through a byref.
static bool expand_big_multiply(IntrinsicCall *call) {
    Import *import = call->import;
    if (call->signature->parameters.count != 3 || parameter_type(call, 0) != IR_I64 ||
        parameter_type(call, 1) != IR_I64)
        return false;
    IrValue *left = operand(call, 0), *right = operand(call, 1);
    ir_store(call->builder, IR_I64, item_dereference(import, call->arguments[2]),
             ir_binary(call->builder, IR_MULTIPLY, left, right));
    IrValue *high = ir_emit(call->builder, IR_MULTIPLY_HIGH, IR_I64, IR_LIST(left, right));
    high->flags = type_is_known(call->signature->result, KNOWN_INT64) ? IR_SIGNED : 0;
    return give_value(call, high);
}

// clang-format off
#define MATH(name, ...) {"System.Math", name, __VA_ARGS__}, {"System.MathF", name, __VA_ARGS__}
#define REAL(name, ...) {"System.Double", name, __VA_ARGS__}, {"System.Single", name, __VA_ARGS__}
#define LIBM(name, function) MATH(name, expand_libm, .detail = function)
#define BITS "System.Numerics.BitOperations"

const Intrinsic math_intrinsics[] = {
    MATH("Abs", expand_instruction, 1, "llvm.fabs"),
    MATH("Sqrt", expand_instruction, 1, "llvm.sqrt"),
    MATH("Ceiling", expand_instruction, 1, "llvm.ceil"),
    MATH("Floor", expand_instruction, 1, "llvm.floor"),
    MATH("Truncate", expand_instruction, 1, "llvm.trunc"),
    MATH("Round", expand_instruction, 1, "llvm.roundeven"),
    MATH("Min", expand_instruction, 2, "llvm.minimum"),
    MATH("Max", expand_instruction, 2, "llvm.maximum"),
    MATH("CopySign", expand_instruction, 2, "llvm.copysign"),
    MATH("FusedMultiplyAdd", expand_instruction, 3, "llvm.fma"),
    MATH("ReciprocalEstimate", .expand = expand_reciprocal),
    MATH("ReciprocalSqrtEstimate", expand_reciprocal, .detail = "llvm.sqrt"),
    LIBM("Acos", "acos"), LIBM("Acosh", "acosh"), LIBM("Asin", "asin"), LIBM("Asinh", "asinh"), LIBM("Atan", "atan"),
    LIBM("Atanh", "atanh"), LIBM("Atan2", "atan2"), LIBM("Cbrt", "cbrt"), LIBM("Cos", "cos"), LIBM("Cosh", "cosh"),
    LIBM("Exp", "exp"), LIBM("Log", "log"), LIBM("Log2", "log2"), LIBM("Log10", "log10"), LIBM("Pow", "pow"),
    LIBM("Sin", "sin"), LIBM("Sinh", "sinh"), LIBM("Tan", "tan"), LIBM("Tanh", "tanh"), LIBM("ModF", "modf"),
    LIBM("SinCos", "sincos"),
    REAL("MultiplyAddEstimate", expand_multiply_add, 3, "llvm.fma"),
    REAL("ConvertToIntegerNative", .expand = expand_convert_native),
    {"System.Math", "BigMul", .expand = expand_big_multiply},
    {BITS, "LeadingZeroCount", expand_count_bits, .detail = "llvm.ctlz"},
    {BITS, "TrailingZeroCount", expand_count_bits, .detail = "llvm.cttz"},
    {BITS, "PopCount", expand_count_bits, .detail = "llvm.ctpop"},
    {BITS, "Log2", .expand = expand_log2},
    {"System.Buffers.Binary.BinaryPrimitives", "ReverseEndianness", .expand = expand_reverse_bytes},
    {0},
};
// clang-format on

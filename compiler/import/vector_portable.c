// The primitives of Vector128, Vector256 and Vector<T>. CoreLib writes the rest of those types with them, and also
// Vector2, Vector3, Vector4, Quaternion, Plane and the matrices.
#include "compiler/import/vector.h"

static bool expand_count(VectorCall *vector) {
    return give_integer(vector->call, vector_lane_count(vector));
}

static bool expand_number(VectorCall *vector) {
    IrLane lane = vector->rule->variant < 0 ? IR_LANE_I32 : vector->lane;
    return give_operand(vector, ir_vector_of_integer(vector->builder, vector->type, lane, vector->rule->variant));
}

static bool expand_indices(VectorCall *vector) {
    IrValue *scalars[IR_MAX_LANES];
    uint32_t count = vector_lane_count(vector);
    for (uint32_t i = 0; i < count; i++) scalars[i] = ir_lane_constant(vector->builder, vector->lane, i);
    return give_operand(vector, ir_vector(vector->builder, vector->type, vector->lane, count, scalars));
}

static bool expand_create(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    if (ir_is_vector(vector->operands[0].type))
        return give_operand(vector,
                            ir_join(builder, vector_operand(vector, 0), vector_operand(vector, vector->count - 1)));
    IrValue *scalars[IR_MAX_LANES];
    for (uint32_t i = 0; i < vector->count; i++) scalars[i] = vector_operand(vector, i);
    return give_operand(vector, ir_vector(builder, vector->type, vector->lane, vector->count, scalars));
}

// Vector2 and Vector3 are held as separate floats.
static IrValue *widen_short_vector(VectorCall *vector) {
    IntrinsicCall *call = vector->call;
    IrValue *zero = ir_constant(vector->builder, IR_F32, 0), *pieces[] = {zero, zero, zero, zero};
    item_pieces(call->import, call->arguments[0], shape(call->import, call->signature->parameters.items[0]), pieces);
    return ir_vector(vector->builder, IR_V128, IR_LANE_F32, COUNT_OF(pieces), pieces);
}

// The same bytes as another type, cut short or followed by zeros. The variant is where they start.
static bool expand_as(VectorCall *vector) {
    IntrinsicCall *call = vector->call;
    IrValue *value = vector_operand(vector, 0) ? vector_operand(vector, 0) : widen_short_vector(vector);
    if (ir_is_vector(vector->result.type))
        return give_operand(vector,
                            ir_slice(vector->builder, vector->result.type, value, (uint32_t)vector->rule->variant));
    const Shape *result = shape(call->import, call->signature->result);
    IrValue *pieces[MAX_VALUE_PIECES];
    for (uint32_t i = 0; i < result->count; i++) pieces[i] = ir_extract_at(vector->builder, IR_LANE_F32, value, i);
    return give(call, item_typed(call->import, result, pieces));
}

static bool expand_with_half(VectorCall *vector) {
    bool is_upper = vector->rule->variant;
    IrValue *given = vector_operand(vector, 1);
    IrValue *kept = ir_slice(vector->builder, IR_V128, vector_operand(vector, 0), is_upper ? 0 : ir_type_size(IR_V128));
    return give_operand(vector, ir_join(vector->builder, is_upper ? kept : given, is_upper ? given : kept));
}

static bool expand_element(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *lanes = vector_operand(vector, 0), *index = vector_operand(vector, 1);
    check(vector->call->import, ir_compare_constant(builder, IR_UGE, index, vector_lane_count(vector)),
          HELPER_THROW_ARGUMENT_OUT_OF_RANGE);
    return give_operand(vector, vector->count == 2
                                    ? ir_extract(builder, vector->lane, lanes, index)
                                    : ir_insert(builder, vector->lane, lanes, index, vector_operand(vector, 2)));
}

static bool expand_negate(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *value = vector_operand(vector, 0), *zeros = ir_constant(builder, vector->type, 0);
    return give_operand(vector, ir_lane_is_float(vector->lane)
                                    ? ir_lanewise(builder, IR_NEGATE, vector->lane, 1, &value)
                                    : ir_lanewise(builder, IR_SUBTRACT, vector->lane, IR_LIST(zeros, value)));
}

static bool expand_complement(VectorCall *vector) {
    return give_operand(vector, ir_complement_lanes(vector->builder, vector->lane, vector_operand(vector, 0)));
}

static bool expand_select_bits(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrLane lane = vector->lane;
    IrValue *mask = vector_operand(vector, 0), *inverse = ir_complement_lanes(builder, lane, mask);
    IrValue *set = ir_lanewise(builder, IR_AND, lane, IR_LIST(vector_operand(vector, 1), mask));
    IrValue *clear = ir_lanewise(builder, IR_AND, lane, IR_LIST(vector_operand(vector, 2), inverse));
    return give_operand(vector, ir_lanewise(builder, IR_OR, lane, IR_LIST(set, clear)));
}

// The count is masked by the width of a lane. Floats shift as signed integers.
static bool expand_shift(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    uint32_t size = ir_lane_size(vector->lane), mask = 8 * size - 1;
    IrLane lane = ir_integer_lane(size, false);
    IrValue *count = vector_operand(vector, 1);
    if (ir_is_vector(count->type)) {
        count = ir_lanewise_constant(builder, IR_AND, lane, count, mask);
    } else {
        count = ir_binary_constant(builder, IR_AND, count, mask);
        count = ir_convert(builder, ir_value_type(ir_lane_type(lane)), count, false);
        count = ir_vector(builder, vector->type, lane, 1, &count);
    }
    IrOp op = (IrOp)vector->rule->variant;
    return give_operand(vector, ir_lanewise(builder, op, lane, IR_LIST(vector_operand(vector, 0), count)));
}

static IrValue *compared_lanes(VectorCall *vector) {
    IrValue *mask = ir_compare_lanes(vector->builder, (IrCondition)vector->rule->variant, vector->lane,
                                     vector_operand(vector, 0), vector_operand(vector, 1));
    return ir_signs(vector->builder, vector->lane, mask);
}

static bool expand_all(VectorCall *vector) {
    int64_t every_lane = (INT64_C(1) << vector_lane_count(vector)) - 1;
    return give_operand(vector, ir_compare_constant(vector->builder, IR_EQ, compared_lanes(vector), every_lane));
}

static bool expand_any(VectorCall *vector) {
    return give_operand(vector, ir_compare_constant(vector->builder, IR_NE, compared_lanes(vector), 0));
}

// Declines Round with a MidpointRounding.
static bool expand_unary(VectorCall *vector) {
    return vector->count == 1 && vector_instruction(vector);
}

static bool expand_multiply_add(VectorCall *vector) {
    if (vector->call->import->importer->options.cpu_level >= 3 && ir_lane_is_float(vector->lane))
        return vector_instruction(vector);
    IrValue *product = ir_lanewise(vector->builder, IR_MULTIPLY, vector->lane,
                                   IR_LIST(vector_operand(vector, 0), vector_operand(vector, 1)));
    return give_operand(
        vector, ir_lanewise(vector->builder, IR_ADD, vector->lane, IR_LIST(product, vector_operand(vector, 2))));
}

// Floats are added in .NET's order: neighbours, then neighbouring pairs, and so on. With two operands it is Dot.
static bool expand_sum(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrLane lane = vector->lane;
    IrValue *sums = vector_operand(vector, 0);
    if (vector->count == 2) sums = ir_lanewise(builder, IR_MULTIPLY, lane, IR_LIST(sums, vector_operand(vector, 1)));
    if (!ir_lane_is_float(lane)) {
        IrValue *total = ir_intrinsic(builder, "llvm.vector.reduce.add", vector->result.type, lane, 1, &sums);
        return give_operand(vector, ir_narrow(builder, ir_lane_type(lane), total));
    }
    uint32_t count = vector_lane_count(vector);
    for (uint32_t distance = 1; distance < count; distance *= 2) {
        uint8_t partners[IR_MAX_LANES];
        for (uint32_t i = 0; i < count; i++) partners[i] = (uint8_t)(i ^ distance);
        IrValue *swapped = ir_shuffle(builder, vector->type, lane, sums, sums, partners);
        sums = ir_lanewise(builder, IR_ADD, lane, IR_LIST(sums, swapped));
    }
    return give_operand(vector, ir_extract_at(builder, lane, sums, 0));
}

// LLVM would saturate one lane at a time. The instruction gives the least integer for NaN and for what is too large.
static bool expand_saturate_to_int32(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *reals = vector_operand(vector, 0);
    IrValue *limit = ir_vector_of_integer(builder, vector->type, IR_LANE_F32, INT64_C(1) << 31);
    IrValue *too_large = ir_compare_lanes(builder, IR_GE, IR_LANE_F32, reals, limit);
    IrValue *is_number = ir_compare_lanes(builder, IR_EQ, IR_LANE_F32, reals, reals);
    IrValue *result = ir_intrinsic(builder, vector_intrinsic_name(vector, vector->type == IR_V256), vector->type,
                                   IR_LANE_F32, 1, &reals);
    result = ir_lanewise(builder, IR_XOR, IR_LANE_I32, IR_LIST(result, too_large));
    return give_operand(vector, ir_lanewise(builder, IR_AND, IR_LANE_I32, IR_LIST(result, is_number)));
}

static bool expand_truncate_to_int64(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *scalars[IR_MAX_LANES];
    uint32_t count = vector_lane_count(vector);
    for (uint32_t i = 0; i < count; i++)
        scalars[i] =
            truncate_natively(builder, IR_I64, ir_extract_at(builder, IR_LANE_F64, vector_operand(vector, 0), i));
    return give_operand(vector, ir_vector(builder, vector->type, IR_LANE_I64, count, scalars));
}

static bool expand_widen_upper(VectorCall *vector) {
    Operand *source = &vector->operands[0];
    source->value = ir_slice(vector->builder, IR_V128, source->value, ir_type_size(vector->type) / 2);
    return vector_convert(vector);
}

static bool expand_narrow_doubles(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *lower = ir_convert_lanes(builder, IR_V128, IR_LANE_F32, IR_LANE_F64, vector_operand(vector, 0));
    IrValue *upper = ir_convert_lanes(builder, IR_V128, IR_LANE_F32, IR_LANE_F64, vector_operand(vector, 1));
    return give_operand(vector, vector->type == IR_V256
                                    ? ir_join(builder, lower, upper)
                                    : ir_shuffle(builder, IR_V128, IR_LANE_F32, lower, upper, (uint8_t[]){0, 1, 4, 5}));
}

static bool expand_narrow(VectorCall *vector) {
    uint8_t low_halves[IR_MAX_LANES];
    for (uint32_t i = 0; i < IR_MAX_LANES; i++) low_halves[i] = (uint8_t)(2 * i);
    return give_operand(vector, ir_shuffle(vector->builder, vector->type, vector->result.lane,
                                           vector_operand(vector, 0), vector_operand(vector, 1), low_halves));
}

static IrValue *bound(VectorCall *vector, const char *intrinsic, IrValue *value, int64_t limit) {
    IrValue *limits = ir_vector_of_integer(vector->builder, vector->type, vector->lane, limit);
    return ir_intrinsic(vector->builder, intrinsic, vector->type, vector->lane, IR_LIST(value, limits));
}

static bool expand_narrow_saturating(VectorCall *vector) {
    int64_t values = INT64_C(1) << (8 * ir_lane_size(vector->result.lane));
    for (Operand *half = vector->operands; half < vector->operands + 2; half++)
        half->value =
            ir_lane_is_unsigned(vector->lane)
                ? bound(vector, "llvm.umin", half->value, values - 1)
                : bound(vector, "llvm.smax", bound(vector, "llvm.smin", half->value, values / 2 - 1), -values / 2);
    return expand_narrow(vector);
}

// clang-format off
#define RULE(name, lanes, function, ...) {name, LANES_##lanes, .expand = function, __VA_ARGS__}
#define LLVM(name, lanes, intrinsic) RULE(name, lanes, vector_instruction, .narrow = "llvm." intrinsic)
#define OPERATOR(name, operator, ...) RULE(name, ANY, __VA_ARGS__), RULE("op_" operator, ANY, __VA_ARGS__)
#define ORDER(name, condition) RULE(name, ANY, vector_compare, .variant = (condition)), \
    RULE(name "All", ANY, expand_all, .variant = (condition)), RULE(name "Any", ANY, expand_any, .variant = (condition))
// CoreLib's bodies for floats are comparisons and selections, and they settle which NaN comes out.
#define EXTREME(name, which) LLVM(name, SIGNED, "s" which), LLVM(name, UNSIGNED, "u" which)
#define SATURATE(name, which, op) LLVM(name, SIGNED, "s" which ".sat"), LLVM(name, UNSIGNED, "u" which ".sat"), \
    RULE(name, FLOAT, vector_binary, .variant = (op))
#define TRUNCATE_FLOATS .narrow = "llvm.x86.sse2.cvttps2dq", .wide = "llvm.x86.avx.cvtt.ps2dq.256"

const VectorRule portable_rules[] = {
    RULE("get_Count", ANY, expand_count),
    RULE("get_ElementCount", ANY, expand_count),
    RULE("get_Zero", ANY, expand_number, .variant = 0),
    RULE("get_One", ANY, expand_number, .variant = 1),
    RULE("get_AllBitsSet", ANY, expand_number, .variant = -1),
    RULE("get_Indices", ANY, expand_indices),
    RULE("Create", ANY, expand_create),
    RULE("CreateScalar", ANY, vector_from_scalar),
    RULE("CreateScalarUnsafe", ANY, vector_from_scalar),

    RULE("As", ANY, expand_as, .flags = RULE_ANY_STRUCT), // And every other name that starts so.
    RULE("op_Explicit", ANY, expand_as),
    RULE("ToVector256", ANY, expand_as),
    RULE("ToVector256Unsafe", ANY, expand_as),
    RULE("GetLower", ANY, expand_as),
    RULE("GetUpper", ANY, expand_as, .variant = 16),
    RULE("WithLower", ANY, expand_with_half, .variant = false),
    RULE("WithUpper", ANY, expand_with_half, .variant = true),
    RULE("GetElement", ANY, expand_element),
    RULE("WithElement", ANY, expand_element),
    RULE("ToScalar", ANY, vector_to_scalar),
    RULE("ExtractMostSignificantBits", ANY, vector_signs),
    RULE("Shuffle", ANY, vector_shuffle, .variant = true),
    RULE("ShuffleNative", ANY, vector_shuffle, .variant = false),

    RULE("Load", ANY, vector_load),
    RULE("LoadUnsafe", ANY, vector_load),
    RULE("LoadAligned", ANY, vector_load),
    RULE("LoadAlignedNonTemporal", ANY, vector_load),
    RULE("Store", ANY, vector_store),
    RULE("StoreUnsafe", ANY, vector_store),
    RULE("StoreAligned", ANY, vector_store),
    RULE("StoreAlignedNonTemporal", ANY, vector_stream),

    OPERATOR("Add", "Addition", vector_binary, .variant = IR_ADD),
    OPERATOR("Subtract", "Subtraction", vector_binary, .variant = IR_SUBTRACT),
    OPERATOR("Multiply", "Multiply", vector_binary, .variant = IR_MULTIPLY),
    OPERATOR("Divide", "Division", vector_binary, .variant = IR_DIVIDE),
    OPERATOR("Negate", "UnaryNegation", expand_negate),
    OPERATOR("BitwiseAnd", "BitwiseAnd", vector_binary, .variant = IR_AND),
    OPERATOR("BitwiseOr", "BitwiseOr", vector_binary, .variant = IR_OR),
    OPERATOR("Xor", "ExclusiveOr", vector_binary, .variant = IR_XOR),
    OPERATOR("OnesComplement", "OnesComplement", expand_complement),
    OPERATOR("ShiftLeft", "LeftShift", expand_shift, .variant = IR_SHIFT_LEFT),
    OPERATOR("ShiftRightLogical", "UnsignedRightShift", expand_shift, .variant = IR_SHIFT_RIGHT_UNSIGNED),
    RULE("op_RightShift", UNSIGNED, expand_shift, .variant = IR_SHIFT_RIGHT_UNSIGNED),
    RULE("op_RightShift", ANY, expand_shift, .variant = IR_SHIFT_RIGHT),
    RULE("ShiftRightArithmetic", SIGNED, expand_shift, .variant = IR_SHIFT_RIGHT),
    RULE("AndNot", ANY, vector_and_not, .variant = 1),
    RULE("ConditionalSelect", ANY, expand_select_bits),

    ORDER("Equals", IR_EQ),
    ORDER("LessThan", IR_LT),
    ORDER("LessThanOrEqual", IR_LE),
    ORDER("GreaterThan", IR_GT),
    ORDER("GreaterThanOrEqual", IR_GE),
    RULE("op_Equality", ANY, expand_all, .variant = IR_EQ),
    RULE("op_Inequality", ANY, expand_any, .variant = IR_NE),

    EXTREME("Min", "min"), EXTREME("MinNative", "min"), EXTREME("MinNumber", "min"),
    EXTREME("Max", "max"), EXTREME("MaxNative", "max"), EXTREME("MaxNumber", "max"),
    SATURATE("AddSaturate", "add", IR_ADD),
    SATURATE("SubtractSaturate", "sub", IR_SUBTRACT),
    LLVM("Abs", SIGNED, "abs"), LLVM("Abs", FLOAT, "fabs"),
    LLVM("Sqrt", FLOAT, "sqrt"),
    LLVM("SquareRoot", FLOAT, "sqrt"),
    LLVM("Ceiling", FLOAT, "ceil"),
    LLVM("Floor", FLOAT, "floor"),
    LLVM("Truncate", FLOAT, "trunc"),
    RULE("Round", FLOAT, expand_unary, .narrow = "llvm.roundeven"),
    LLVM("FusedMultiplyAdd", FLOAT, "fma"),
    RULE("MultiplyAddEstimate", ANY, expand_multiply_add, .narrow = "llvm.fma"),
    RULE("Sum", ANY, expand_sum),
    RULE("Dot", ANY, expand_sum),

    RULE("ConvertToSingle", ANY, vector_convert),
    RULE("ConvertToDouble", ANY, vector_convert),
    RULE("ConvertToInt32", ANY, expand_saturate_to_int32, TRUNCATE_FLOATS),
    RULE("ConvertToInt32Native", ANY, vector_instruction, TRUNCATE_FLOATS),
    RULE("ConvertToInt64", ANY, vector_convert),
    RULE("ConvertToInt64Native", ANY, expand_truncate_to_int64),
    RULE("ConvertToUInt32", ANY, vector_convert),
    RULE("ConvertToUInt32Native", ANY, vector_convert),
    RULE("ConvertToUInt64", ANY, vector_convert),
    RULE("ConvertToUInt64Native", ANY, vector_convert),
    RULE("WidenLower", ANY, vector_convert),
    RULE("WidenUpper", ANY, expand_widen_upper),
    RULE("Narrow", INTEGER, expand_narrow), RULE("Narrow", F64, expand_narrow_doubles),
    RULE("NarrowWithSaturation", INTEGER, expand_narrow_saturating),
    RULE("NarrowWithSaturation", F64, expand_narrow_doubles),
    {0},
};
// clang-format on

#include "compiler/ir/lanes.h"

IrType ir_lane_type(IrLane lane) {
    static const IrType types[] = {
        [IR_LANE_NONE] = IR_VOID, [IR_LANE_I8] = IR_I8,   [IR_LANE_U8] = IR_U8,   [IR_LANE_I16] = IR_I16,
        [IR_LANE_U16] = IR_U16,   [IR_LANE_I32] = IR_I32, [IR_LANE_U32] = IR_I32, [IR_LANE_I64] = IR_I64,
        [IR_LANE_U64] = IR_I64,   [IR_LANE_F32] = IR_F32, [IR_LANE_F64] = IR_F64,
    };
    return types[lane];
}

uint32_t ir_lane_size(IrLane lane) {
    return ir_type_size(ir_lane_type(lane));
}

uint32_t ir_lane_count(IrType vector, IrLane lane) {
    return ir_type_size(vector) / ir_lane_size(lane);
}

IrLane ir_integer_lane(uint32_t size, bool is_unsigned) {
    return (IrLane)(IR_LANE_I8 + 2 * __builtin_ctz(size) + is_unsigned);
}

static IrValue *emit(IrBuilder *builder, IrOp op, IrType type, IrLane lane, uint32_t count, IrValue *const *operands) {
    IrValue *value = ir_emit(builder, op, type, count, operands);
    value->lane = lane;
    return value;
}

IrValue *ir_vector(IrBuilder *builder, IrType type, IrLane lane, uint32_t count, IrValue *const *scalars) {
    if (count == 1 && ir_is_constant(scalars[0], 0)) return ir_constant(builder, type, 0);
    return emit(builder, IR_VECTOR, type, lane, count, scalars);
}

IrValue *ir_lane_constant(IrBuilder *builder, IrLane lane, int64_t integer) {
    IrType type = ir_value_type(ir_lane_type(lane));
    return ir_is_float(type) ? ir_real(builder, type, (double)integer) : ir_constant(builder, type, integer);
}

IrValue *ir_vector_of_integer(IrBuilder *builder, IrType type, IrLane lane, int64_t integer) {
    IrValue *scalar = ir_lane_constant(builder, lane, integer);
    return ir_vector(builder, type, lane, 1, &scalar);
}

IrValue *ir_extract(IrBuilder *builder, IrLane lane, IrValue *vector, IrValue *index) {
    return emit(builder, IR_EXTRACT, ir_value_type(ir_lane_type(lane)), lane, IR_LIST(vector, index));
}

IrValue *ir_extract_at(IrBuilder *builder, IrLane lane, IrValue *vector, uint32_t index) {
    return ir_extract(builder, lane, vector, ir_constant(builder, IR_I32, index));
}

IrValue *ir_insert(IrBuilder *builder, IrLane lane, IrValue *vector, IrValue *index, IrValue *scalar) {
    return emit(builder, IR_INSERT, vector->type, lane, IR_LIST(vector, index, scalar));
}

IrValue *ir_insert_at(IrBuilder *builder, IrLane lane, IrValue *vector, uint32_t index, IrValue *scalar) {
    return ir_insert(builder, lane, vector, ir_constant(builder, IR_I32, index), scalar);
}

static IrValue *emit_shuffle(IrBuilder *builder, IrType type, IrLane lane, IrValue *first, IrValue *second,
                             const uint8_t *sources) {
    IrValue *shuffle = emit(builder, IR_SHUFFLE, type, lane, IR_LIST(first, second));
    shuffle->sources = arena_copy(builder->arena, sources, ir_lane_count(type, lane));
    return shuffle;
}

// Zeros are a third source, so they take a second shuffle unless `second` is not needed.
IrValue *ir_shuffle(IrBuilder *builder, IrType type, IrLane lane, IrValue *first, IrValue *second,
                    const uint8_t *sources) {
    uint32_t count = ir_lane_count(type, lane), first_count = ir_lane_count(first->type, lane);
    uint8_t picked[IR_MAX_LANES], cleared[IR_MAX_LANES];
    bool has_zeros = false, uses_second = false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_zero = sources[i] == IR_ZERO_LANE;
        has_zeros |= is_zero;
        uses_second |= !is_zero && sources[i] >= first_count;
        picked[i] = is_zero ? (uint8_t)first_count : sources[i];
        cleared[i] = (uint8_t)(is_zero ? count + i : i);
    }
    if (!uses_second) return emit_shuffle(builder, type, lane, first, ir_constant(builder, first->type, 0), picked);
    IrValue *result = emit_shuffle(builder, type, lane, first, second, picked);
    return has_zeros ? emit_shuffle(builder, type, lane, result, ir_constant(builder, type, 0), cleared) : result;
}

IrValue *ir_slice(IrBuilder *builder, IrType type, IrValue *vector, uint32_t start) {
    if (type == vector->type && start == 0) return vector;
    uint8_t sources[4];
    for (uint32_t i = 0; i < COUNT_OF(sources); i++) {
        uint32_t source = start / sizeof(uint64_t) + i;
        sources[i] = source < ir_lane_count(vector->type, IR_LANE_I64) ? (uint8_t)source : IR_ZERO_LANE;
    }
    return ir_shuffle(builder, type, IR_LANE_I64, vector, vector, sources);
}

IrValue *ir_join(IrBuilder *builder, IrValue *lower, IrValue *upper) {
    return ir_shuffle(builder, IR_V256, IR_LANE_I64, lower, upper, (uint8_t[]){0, 1, 2, 3});
}

IrValue *ir_lanewise(IrBuilder *builder, IrOp op, IrLane lane, uint32_t count, IrValue *const *operands) {
    bool is_on_bits = op >= IR_AND && op <= IR_SHIFT_RIGHT_UNSIGNED;
    if (is_on_bits && ir_lane_is_float(lane)) lane = ir_integer_lane(ir_lane_size(lane), false);
    IrValue *value = emit(builder, IR_LANEWISE, operands[0]->type, lane, count, operands);
    value->lane_op = op;
    return value;
}

IrValue *ir_lanewise_constant(IrBuilder *builder, IrOp op, IrLane lane, IrValue *left, int64_t right) {
    IrValue *constant = ir_vector_of_integer(builder, left->type, lane, right);
    return ir_lanewise(builder, op, lane, IR_LIST(left, constant));
}

IrValue *ir_complement_lanes(IrBuilder *builder, IrLane lane, IrValue *vector) {
    return ir_lanewise_constant(builder, IR_XOR, ir_integer_lane(ir_lane_size(lane), false), vector, -1);
}

IrValue *ir_compare_lanes(IrBuilder *builder, IrCondition condition, IrLane lane, IrValue *left, IrValue *right) {
    if (ir_lane_is_unsigned(lane) && condition >= IR_LT && condition <= IR_GE) condition += IR_ULT - IR_LT;
    IrValue *value = ir_lanewise(builder, IR_COMPARE, lane, IR_LIST(left, right));
    value->lane_condition = condition;
    return value;
}

IrValue *ir_convert_lanes(IrBuilder *builder, IrType type, IrLane to, IrLane from, IrValue *vector) {
    IrValue *value = emit(builder, IR_CONVERT_LANES, type, from, 1, &vector);
    value->result_lane = to;
    return value;
}

IrValue *ir_signs(IrBuilder *builder, IrLane lane, IrValue *vector) {
    return emit(builder, IR_SIGNS, IR_I32, lane, 1, &vector);
}

IrValue *ir_intrinsic(IrBuilder *builder, const char *name, IrType type, IrLane lane, uint32_t count,
                      IrValue *const *operands) {
    IrValue *value = emit(builder, IR_INTRINSIC, type, lane, count, operands);
    value->intrinsic = name;
    value->flags = type == IR_VOID ? 0 : IR_PURE;
    return value;
}

// lanes.h: builds the instructions on vectors. A vector is only bits; each instruction says how it divides into lanes.
#pragma once
#include "compiler/ir/builder.h"

enum {
    IR_MAX_LANES = 32,
    IR_ZERO_LANE = 0xFF, // As the source of a lane in ir_shuffle.
};

static inline bool ir_is_vector(IrType type) {
    return type == IR_V128 || type == IR_V256;
}

static inline bool ir_lane_is_float(IrLane lane) {
    return lane == IR_LANE_F32 || lane == IR_LANE_F64;
}

static inline bool ir_lane_is_unsigned(IrLane lane) {
    return lane == IR_LANE_U8 || lane == IR_LANE_U16 || lane == IR_LANE_U32 || lane == IR_LANE_U64;
}

// The memory type of one lane.
IrType ir_lane_type(IrLane lane);
uint32_t ir_lane_size(IrLane lane);
uint32_t ir_lane_count(IrType vector, IrLane lane);
IrLane ir_integer_lane(uint32_t size, bool is_unsigned);

// From one scalar for each lane, or one for them all.
IrValue *ir_vector(IrBuilder *builder, IrType type, IrLane lane, uint32_t count, IrValue *const *scalars);

// With this number in every lane.
IrValue *ir_vector_of_integer(IrBuilder *builder, IrType type, IrLane lane, int64_t integer);
IrValue *ir_lane_constant(IrBuilder *builder, IrLane lane, int64_t integer);

IrValue *ir_extract(IrBuilder *builder, IrLane lane, IrValue *vector, IrValue *index);
IrValue *ir_extract_at(IrBuilder *builder, IrLane lane, IrValue *vector, uint32_t index);
IrValue *ir_insert(IrBuilder *builder, IrLane lane, IrValue *vector, IrValue *index, IrValue *scalar);
IrValue *ir_insert_at(IrBuilder *builder, IrLane lane, IrValue *vector, uint32_t index, IrValue *scalar);

// `sources` numbers the lanes of `first` and then of `second`, which have one type. It is copied.
IrValue *ir_shuffle(IrBuilder *builder, IrType type, IrLane lane, IrValue *first, IrValue *second,
                    const uint8_t *sources);

// The bytes of the vector from `start`, a multiple of 8, and then zeros.
IrValue *ir_slice(IrBuilder *builder, IrType type, IrValue *vector, uint32_t start);

// Two IR_V128 as one IR_V256.
IrValue *ir_join(IrBuilder *builder, IrValue *lower, IrValue *upper);

IrValue *ir_lanewise(IrBuilder *builder, IrOp op, IrLane lane, uint32_t count, IrValue *const *operands);
IrValue *ir_lanewise_constant(IrBuilder *builder, IrOp op, IrLane lane, IrValue *left, int64_t right);
IrValue *ir_complement_lanes(IrBuilder *builder, IrLane lane, IrValue *vector);

// Unsigned lanes compare as unsigned.
IrValue *ir_compare_lanes(IrBuilder *builder, IrCondition condition, IrLane lane, IrValue *left, IrValue *right);
IrValue *ir_convert_lanes(IrBuilder *builder, IrType type, IrLane to, IrLane from, IrValue *vector);
IrValue *ir_signs(IrBuilder *builder, IrLane lane, IrValue *vector);

// One with no result is kept for its effect. The name is not copied.
IrValue *ir_intrinsic(IrBuilder *builder, const char *name, IrType type, IrLane lane, uint32_t count,
                      IrValue *const *operands);

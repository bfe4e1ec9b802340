// Moving lanes about, by a vector of indexes or by a pattern. LLVM turns the first kind into the second when the
// indexes are constants.
#include <string.h>

#include "compiler/import/vector.h"

// Indexes of lanes become those of their parts of `unit` bytes.
static IrValue *subdivide(IrBuilder *builder, IrLane lane, IrValue *indexes, uint32_t unit) {
    uint32_t parts = ir_lane_size(lane) / unit;
    if (parts == 1) return indexes;
    uint64_t factor = 0, steps = 0;
    for (uint64_t part = 0; part < parts; part++) {
        factor |= (uint64_t)parts << (8 * unit * part);
        steps |= part << (8 * unit * part);
    }
    indexes = ir_lanewise_constant(builder, IR_MULTIPLY, lane, indexes, (int64_t)factor);
    return ir_lanewise_constant(builder, IR_ADD, lane, indexes, (int64_t)steps);
}

// vpshufb cannot cross the middle, so each half is looked up by itself.
static IrValue *permute_wide_bytes(IrBuilder *builder, IrValue *values, IrValue *indexes) {
    IrValue *found[2];
    for (uint8_t half = 0; half < 2; half++) {
        uint8_t first = 2 * half, sources[] = {first, first + 1, first, first + 1};
        IrValue *table = ir_shuffle(builder, IR_V256, IR_LANE_I64, values, values, sources);
        found[half] = ir_intrinsic(builder, "llvm.x86.avx2.pshuf.b", IR_V256, IR_LANE_U8, IR_LIST(table, indexes));
    }
    IrValue *last_lower = ir_vector_of_integer(builder, IR_V256, IR_LANE_I8, 15);
    IrValue *is_upper = ir_compare_lanes(builder, IR_GT, IR_LANE_I8, indexes, last_lower);
    return ir_lanewise(builder, IR_SELECT, IR_LANE_I8, IR_LIST(is_upper, found[1], found[0]));
}

// An index that is out of range gives any value.
static IrValue *permute(VectorCall *vector, IrLane lane, IrValue *values, IrValue *indexes) {
    IrBuilder *builder = vector->builder;
    bool is_wide = vector->type == IR_V256, has_avx = vector->call->import->importer->options.cpu_level >= 3;
    bool by_words = has_avx && ir_lane_size(lane) >= sizeof(uint32_t);
    indexes = subdivide(builder, lane, indexes, by_words ? sizeof(uint32_t) : 1);
    if (is_wide && !by_words) return permute_wide_bytes(builder, values, indexes);
    const char *name = is_wide    ? "llvm.x86.avx2.permps"
                       : by_words ? "llvm.x86.avx.vpermilvar.ps"
                                  : "llvm.x86.ssse3.pshuf.b.128";
    return ir_intrinsic(builder, name, vector->type, lane, IR_LIST(values, indexes));
}

bool vector_shuffle(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrLane lane = ir_integer_lane(ir_lane_size(vector->lane), true);
    IrValue *indexes = vector_operand(vector, 1), *result = permute(vector, lane, vector_operand(vector, 0), indexes);
    if (!vector->rule->variant) return give_operand(vector, result);
    IrValue *count = ir_vector_of_integer(builder, vector->type, lane, vector_lane_count(vector));
    IrValue *in_range = ir_compare_lanes(builder, IR_LT, lane, indexes, count);
    return give_operand(vector, ir_lanewise(builder, IR_AND, lane, IR_LIST(result, in_range)));
}

typedef struct {
    uint8_t sources[IR_MAX_LANES];
} Pattern;

static Pattern pattern_of(const VectorCall *vector, uint32_t immediate) {
    Pattern pattern = {0};
    LanePlace lane = {
        .count = vector_lane_count(vector), .per_block = ir_lane_count(IR_V128, vector->lane), .immediate = immediate};
    for (; lane.index < ir_lane_count(vector->result.type, vector->lane); lane.index++) {
        lane.place = lane.index % lane.per_block;
        lane.block = lane.index - lane.place;
        pattern.sources[lane.index] = (uint8_t)vector->rule->source(lane);
    }
    return pattern;
}

// With one vector among the operands, it is the second as well.
bool vector_rearrange(VectorCall *vector) {
    bool has_immediate = vector->rule->flags & RULE_IMMEDIATE;
    uint32_t last = vector->count - 1;
    Pattern pattern = pattern_of(vector, has_immediate ? (uint32_t)vector_operand(vector, last)->integer : 0);
    IrValue *second = ir_slice(vector->builder, vector->type, vector_operand(vector, last - has_immediate), 0);
    return give_operand(vector, ir_shuffle(vector->builder, vector->result.type, vector->lane,
                                           vector_operand(vector, 0), second, pattern.sources));
}

uint32_t least_equal_immediate(const VectorCall *vector, uint32_t immediate) {
    if (!vector->rule->source) return immediate;
    Pattern wanted = pattern_of(vector, immediate);
    for (uint32_t least = 0;; least++) {
        Pattern other = pattern_of(vector, least);
        if (memcmp(&wanted, &other, sizeof wanted) == 0) return least;
    }
}

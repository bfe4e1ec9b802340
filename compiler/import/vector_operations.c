// Expansions that the portable vector types and the X86 classes have in common.
#include "compiler/import/vector.h"

// A number stands for a vector that has it in every lane.
static IrValue *spread(VectorCall *vector, uint32_t index) {
    IrValue *value = vector_operand(vector, index);
    return ir_is_vector(value->type) ? value : ir_vector(vector->builder, vector->type, vector->lane, 1, &value);
}

// Small integers are divided as int32, so their one overflow wraps instead of throwing.
static IrValue *checked_divisor(VectorCall *vector, IrValue *dividend, IrValue *divisor) {
    IrBuilder *builder = vector->builder;
    Import *import = vector->call->import;
    IrLane lane = vector->lane;
    IrType type = vector->type;
    IrValue *zeros = ir_compare_lanes(builder, IR_EQ, lane, divisor, ir_constant(builder, type, 0));
    check(import, ir_signs(builder, lane, zeros), HELPER_THROW_DIVIDE_BY_ZERO);
    if (ir_lane_is_unsigned(lane)) return divisor;
    IrValue *least = ir_vector_of_integer(builder, type, lane, (int64_t)(UINT64_MAX << (8 * ir_lane_size(lane) - 1)));
    IrValue *is_least = ir_compare_lanes(builder, IR_EQ, lane, dividend, least);
    IrValue *negates = ir_compare_lanes(builder, IR_EQ, lane, divisor, ir_vector_of_integer(builder, type, lane, -1));
    IrValue *overflows = ir_lanewise(builder, IR_AND, lane, IR_LIST(is_least, negates));
    if (ir_lane_size(lane) >= sizeof(int32_t)) {
        check(import, ir_signs(builder, lane, overflows), HELPER_THROW_OVERFLOW);
        return divisor;
    }
    IrValue *ones = ir_vector_of_integer(builder, type, lane, 1);
    return ir_lanewise(builder, IR_SELECT, lane, IR_LIST(overflows, ones, divisor));
}

bool vector_binary(VectorCall *vector) {
    IrOp op = (IrOp)vector->rule->variant;
    IrValue *left = spread(vector, 0), *right = spread(vector, 1);
    if (op == IR_DIVIDE && !ir_lane_is_float(vector->lane)) right = checked_divisor(vector, left, right);
    return give_operand(vector, ir_lanewise(vector->builder, op, vector->lane, IR_LIST(left, right)));
}

bool vector_compare(VectorCall *vector) {
    return give_operand(vector, ir_compare_lanes(vector->builder, (IrCondition)vector->rule->variant, vector->lane,
                                                 vector_operand(vector, 0), vector_operand(vector, 1)));
}

bool vector_and_not(VectorCall *vector) {
    uint32_t complemented = (uint32_t)vector->rule->variant;
    IrValue *mask = ir_complement_lanes(vector->builder, vector->lane, vector_operand(vector, complemented));
    IrValue *other = vector_operand(vector, 1 - complemented);
    return give_operand(vector, ir_lanewise(vector->builder, IR_AND, vector->lane, IR_LIST(other, mask)));
}

bool vector_convert(VectorCall *vector) {
    return give_operand(vector, ir_convert_lanes(vector->builder, vector->result.type, vector->result.lane,
                                                 vector->lane, vector_operand(vector, 0)));
}

// Addresses go unchecked, since a mask may keep the instruction from using them.
bool vector_instruction(VectorCall *vector) {
    IrValue *operands[IR_MAX_LANES];
    for (uint32_t i = 0; i < vector->count; i++)
        operands[i] = vector->operands[i].type == IR_PTR
                          ? item_as(vector->call->import, vector->call->arguments[i], IR_PTR)
                          : vector_operand(vector, i);
    bool is_wide = vector->type == IR_V256 || vector->result.type == IR_I64;
    return give_operand(vector, ir_intrinsic(vector->builder, vector_intrinsic_name(vector, is_wide),
                                             vector->result.type, vector->lane, vector->count, operands));
}

bool vector_signs(VectorCall *vector) {
    return give_operand(vector, ir_signs(vector->builder, vector->lane, vector_operand(vector, 0)));
}

bool vector_from_scalar(VectorCall *vector) {
    IrValue *zeros = ir_constant(vector->builder, vector->type, 0);
    return give_operand(vector, ir_insert_at(vector->builder, vector->lane, zeros, 0, vector_operand(vector, 0)));
}

bool vector_to_scalar(VectorCall *vector) {
    return give_operand(vector, ir_extract_at(vector->builder, vector->lane, vector_operand(vector, 0), 0));
}

// An operand that follows the address counts lanes from it.
static IrAddress indexed_memory(VectorCall *vector, uint32_t index) {
    IrBuilder *builder = vector->builder;
    IrAddress address = vector_memory(vector, index);
    if (index + 1 == vector->count || vector->operands[index + 1].type != IR_I64) return address;
    IrValue *bytes =
        ir_binary_constant(builder, IR_MULTIPLY, vector_operand(vector, index + 1), ir_lane_size(vector->lane));
    return ir_at(ir_offset(builder, ir_address_value(builder, address), bytes), 0, ALIAS_UNKNOWN);
}

bool vector_load(VectorCall *vector) {
    return give_operand(vector, ir_load(vector->builder, vector->type, indexed_memory(vector, 0)));
}

// The X86 classes put the address first, and the portable ones the vector.
static uint32_t destination_index(const VectorCall *vector) {
    return vector->operands[0].type == IR_PTR ? 0 : 1;
}

bool vector_store(VectorCall *vector) {
    uint32_t index = destination_index(vector);
    ir_store(vector->builder, vector->type, indexed_memory(vector, index), vector_operand(vector, 1 - index));
    return true;
}

bool vector_stream(VectorCall *vector) {
    uint32_t index = destination_index(vector);
    IrValue *address = ir_address_value(vector->builder, vector_memory(vector, index));
    ir_emit(vector->builder, IR_STREAM, IR_VOID, IR_LIST(address, vector_operand(vector, 1 - index)));
    return true;
}

IrValue *truncate_natively(IrBuilder *builder, IrType type, IrValue *real) {
    static const char *const names[2][2] = {{"llvm.x86.sse.cvttss2si", "llvm.x86.sse.cvttss2si64"},
                                            {"llvm.x86.sse2.cvttsd2si", "llvm.x86.sse2.cvttsd2si64"}};
    bool is_double = real->type == IR_F64;
    IrLane lane = is_double ? IR_LANE_F64 : IR_LANE_F32;
    IrValue *lanes = ir_vector(builder, IR_V128, lane, 1, &real);
    return ir_intrinsic(builder, names[is_double][type == IR_I64], type, lane, 1, &lanes);
}

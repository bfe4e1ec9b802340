// Vectors and the processor's own instructions. Between instructions a vector has lanes of i64, as in clang's headers.
#include <string.h>

#include "compiler/ir/lanes.h"
#include "compiler/llvm/lowering.h"

static LLVMTypeRef lanes_type(const Lowering *lowering, IrLane lane, uint32_t count) {
    return LLVMVectorType(lowering->types[ir_lane_type(lane)], count);
}

static LLVMTypeRef vector_type(const Lowering *lowering, IrType vector, IrLane lane) {
    return lanes_type(lowering, lane, ir_lane_count(vector, lane));
}

static LLVMValueRef cast_bits(Lowering *lowering, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMIsABitCastInst(value)) value = LLVMGetOperand(value, 0);
    return LLVMBuildBitCast(lowering->builder, value, type, "");
}

static LLVMValueRef operand_as(Lowering *lowering, const IrValue *value, uint32_t index, IrLane lane) {
    LLVMTypeRef type = vector_type(lowering, value->operands[index]->type, lane);
    return cast_bits(lowering, lower_operand(lowering, value, index), type);
}

static LLVMValueRef lanes_of(Lowering *lowering, const IrValue *value, uint32_t index) {
    return operand_as(lowering, value, index, value->lane);
}

static LLVMValueRef scalar_of(Lowering *lowering, const IrValue *value, uint32_t index) {
    return lower_truncate(lowering, lower_operand(lowering, value, index), ir_lane_type(value->lane));
}

static LLVMValueRef as_result(Lowering *lowering, const IrValue *value, LLVMValueRef lanes) {
    return cast_bits(lowering, lanes, lowering->types[value->type]);
}

static LLVMValueRef shuffle(Lowering *lowering, LLVMValueRef first, LLVMValueRef second, uint32_t count,
                            const uint8_t *sources) {
    LLVMValueRef mask[IR_MAX_LANES];
    for (uint32_t i = 0; i < count; i++) mask[i] = module_integer(lowering->module, IR_I32, sources[i]);
    return LLVMBuildShuffleVector(lowering->builder, first, second, LLVMConstVector(mask, count), "");
}

// Drops the last lanes, or adds lanes of zero.
static LLVMValueRef resize(Lowering *lowering, LLVMValueRef lanes, uint32_t count) {
    uint32_t present = LLVMGetVectorSize(LLVMTypeOf(lanes));
    if (present == count) return lanes;
    uint8_t sources[IR_MAX_LANES];
    for (uint32_t i = 0; i < count; i++) sources[i] = (uint8_t)(i < present ? i : present);
    return shuffle(lowering, lanes, LLVMConstNull(LLVMTypeOf(lanes)), count, sources);
}

LLVMValueRef lower_vector(Lowering *lowering, const IrValue *value) {
    LLVMTypeRef type = vector_type(lowering, value->type, value->lane);
    LLVMValueRef lanes = LLVMGetPoison(type);
    for (uint32_t i = 0; i < value->operand_count; i++)
        lanes = LLVMBuildInsertElement(lowering->builder, lanes, scalar_of(lowering, value, i),
                                       module_integer(lowering->module, IR_I32, i), "");
    if (value->operand_count == 1)
        lanes = shuffle(lowering, lanes, LLVMGetPoison(type), LLVMGetVectorSize(type), (uint8_t[IR_MAX_LANES]){0});
    return as_result(lowering, value, lanes);
}

LLVMValueRef lower_extract(Lowering *lowering, const IrValue *value) {
    LLVMValueRef lanes = lanes_of(lowering, value, 0), index = lower_operand(lowering, value, 1);
    return lower_extend(lowering, LLVMBuildExtractElement(lowering->builder, lanes, index, ""),
                        ir_lane_type(value->lane));
}

LLVMValueRef lower_insert(Lowering *lowering, const IrValue *value) {
    LLVMValueRef lanes = lanes_of(lowering, value, 0), index = lower_operand(lowering, value, 1);
    lanes = LLVMBuildInsertElement(lowering->builder, lanes, scalar_of(lowering, value, 2), index, "");
    return as_result(lowering, value, lanes);
}

LLVMValueRef lower_shuffle(Lowering *lowering, const IrValue *value) {
    LLVMValueRef first = lanes_of(lowering, value, 0), second = lanes_of(lowering, value, 1);
    return as_result(lowering, value,
                     shuffle(lowering, first, second, ir_lane_count(value->type, value->lane), value->sources));
}

static IrLane bits_lane(const IrValue *value) {
    return ir_integer_lane(ir_lane_size(value->lane), false);
}

// The top bit of each lane of the first operand.
static LLVMValueRef sign_bits(Lowering *lowering, const IrValue *value) {
    LLVMValueRef lanes = operand_as(lowering, value, 0, bits_lane(value));
    return LLVMBuildICmp(lowering->builder, LLVMIntSLT, lanes, LLVMConstNull(LLVMTypeOf(lanes)), "");
}

static LLVMOpcode binary_opcode(IrOp op, IrLane lane) {
    bool is_float = ir_lane_is_float(lane);
    switch (op) {
    case IR_ADD: return is_float ? LLVMFAdd : LLVMAdd;
    case IR_SUBTRACT: return is_float ? LLVMFSub : LLVMSub;
    case IR_MULTIPLY: return is_float ? LLVMFMul : LLVMMul;
    case IR_DIVIDE: return is_float ? LLVMFDiv : ir_lane_is_unsigned(lane) ? LLVMUDiv : LLVMSDiv;
    case IR_AND: return LLVMAnd;
    case IR_OR: return LLVMOr;
    case IR_SHIFT_LEFT: return LLVMShl;
    case IR_SHIFT_RIGHT: return LLVMAShr;
    case IR_SHIFT_RIGHT_UNSIGNED: return LLVMLShr;
    default: return LLVMXor;
    }
}

static LLVMValueRef build_lanewise(Lowering *lowering, const IrValue *value) {
    LLVMBuilderRef builder = lowering->builder;
    if (value->lane_op == IR_NEGATE) return LLVMBuildFNeg(builder, lanes_of(lowering, value, 0), "");
    LLVMValueRef second = lanes_of(lowering, value, 1);
    if (value->lane_op == IR_SELECT) {
        LLVMValueRef condition = sign_bits(lowering, value);
        return LLVMBuildSelect(builder, condition, second, lanes_of(lowering, value, 2), "");
    }
    LLVMValueRef first = lanes_of(lowering, value, 0);
    if (value->lane_op != IR_COMPARE)
        return LLVMBuildBinOp(builder, binary_opcode(value->lane_op, value->lane), first, second, "");
    LLVMValueRef bits = lower_comparison(lowering, value->lane_condition, ir_lane_is_float(value->lane), first, second);
    return LLVMBuildSExt(builder, bits, vector_type(lowering, value->type, bits_lane(value)), "");
}

LLVMValueRef lower_lanewise(Lowering *lowering, const IrValue *value) {
    return as_result(lowering, value, build_lanewise(lowering, value));
}

LLVMValueRef lower_convert_lanes(Lowering *lowering, const IrValue *value) {
    IrLane from = value->lane, to = value->result_lane;
    uint32_t given = ir_lane_count(value->operands[0]->type, from), wanted = ir_lane_count(value->type, to);
    uint32_t count = given < wanted ? given : wanted;
    LLVMValueRef lanes = resize(lowering, lanes_of(lowering, value, 0), count);
    lanes = lower_conversion(lowering, lanes, lanes_type(lowering, to, count), ir_lane_is_float(from),
                             ir_lane_is_float(to), !ir_lane_is_unsigned(ir_lane_is_float(from) ? to : from));
    return as_result(lowering, value, resize(lowering, lanes, wanted));
}

LLVMValueRef lower_signs(Lowering *lowering, const IrValue *value) {
    LLVMValueRef bits = sign_bits(lowering, value);
    LLVMTypeRef packed = LLVMIntTypeInContext(lowering->module->context, LLVMGetVectorSize(LLVMTypeOf(bits)));
    return LLVMBuildZExt(lowering->builder, LLVMBuildBitCast(lowering->builder, bits, packed, ""),
                         lowering->types[IR_I32], "");
}

static LLVMValueRef coerce(Lowering *lowering, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        return LLVMBuildIntCast2(lowering->builder, value, type, false, "");
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? cast_bits(lowering, value, type) : value;
}

// NULL when LLVM has none of that name.
static LLVMValueRef declare_intrinsic(Lowering *lowering, const IrValue *value) {
    unsigned id = LLVMLookupIntrinsicID(value->intrinsic, strlen(value->intrinsic));
    if (!id || !LLVMIntrinsicIsOverloaded(id)) return module_intrinsic(lowering->module, value->intrinsic, 0, NULL);
    IrType first = value->operands[0]->type;
    LLVMTypeRef overload = ir_is_vector(first) ? vector_type(lowering, first, value->lane) : lowering->types[first];
    return module_intrinsic(lowering->module, value->intrinsic, 1, &overload);
}

LLVMValueRef lower_intrinsic(Lowering *lowering, const IrValue *value) {
    LLVMValueRef intrinsic = declare_intrinsic(lowering, value);
    if (!intrinsic) {
        fail(lowering->module->failure, FAILURE_NOT_SUPPORTED, "%s uses %s, which is no intrinsic of LLVM",
             lowering->source->symbol->name, value->intrinsic);
        return value->type == IR_VOID ? NULL : LLVMGetPoison(lowering->types[value->type]);
    }
    unsigned count = LLVMCountParams(intrinsic);
    LLVMValueRef *arguments = ARENA_ARRAY(&lowering->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(intrinsic, i));
        arguments[i] =
            i < value->operand_count ? coerce(lowering, lower_operand(lowering, value, i), type) : LLVMConstNull(type);
    }
    LLVMValueRef result = module_call(lowering->module, intrinsic, count, arguments);
    return value->type == IR_VOID ? NULL : coerce(lowering, result, lowering->types[value->type]);
}

LLVMValueRef lower_stream(Lowering *lowering, const IrValue *value) {
    LLVMValueRef address = lower_operand(lowering, value, 0);
    LLVMValueRef store = LLVMBuildStore(lowering->builder, lower_operand(lowering, value, 1), address);
    LLVMValueRef one = module_integer(lowering->module, IR_I32, 1);
    IrType type = value->operands[1]->type;
    LLVMSetAlignment(store, ir_is_vector(type) ? ir_type_size(type) : 1);
    module_set_metadata(lowering->module, store, METADATA_NON_TEMPORAL, 1, &one);
    return store;
}

// LLVM would call a library routine for a dividend of 128 bits.
LLVMValueRef lower_divide_wide(Lowering *lowering, const IrValue *value) {
    static const char code[] = "div $4", constraints[] = "={ax},={dx},0,1,r,~{flags}";
    LLVMTypeRef word = lowering->types[value->type];
    LLVMTypeRef pair = LLVMStructTypeInContext(lowering->module->context, (LLVMTypeRef[]){word, word}, 2, false);
    LLVMTypeRef type = LLVMFunctionType(pair, (LLVMTypeRef[]){word, word, word}, 3, false);
    LLVMValueRef divide = LLVMGetInlineAsm(type, code, strlen(code), constraints, strlen(constraints), false, false,
                                           LLVMInlineAsmDialectATT, false);
    LLVMValueRef operands[3];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) operands[i] = lower_operand(lowering, value, i);
    LLVMValueRef call = LLVMBuildCall2(lowering->builder, type, divide, operands, COUNT_OF(operands), "");
    module_add_attribute(lowering->module, call, ATTRIBUTE_NO_UNWIND);
    return LLVMBuildExtractValue(lowering->builder, call, 0, "");
}

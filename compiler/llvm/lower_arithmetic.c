// Arithmetic and conversions. Nothing carries a no-wrap or fast-math flag: CIL defines every result.
#include "compiler/llvm/lowering.h"

static LLVMValueRef build_on_operands(Lowering *lowering, const IrValue *value, LLVMOpcode opcode) {
    LLVMValueRef left = lower_operand(lowering, value, 0), right = lower_operand(lowering, value, 1);
    return LLVMBuildBinOp(lowering->builder, opcode, left, right, "");
}

LLVMValueRef lower_binary(Lowering *lowering, const IrValue *value, LLVMOpcode integer, LLVMOpcode real) {
    return build_on_operands(lowering, value, ir_is_float(value->type) ? real : integer);
}

LLVMValueRef lower_bitwise(Lowering *lowering, const IrValue *value, LLVMOpcode opcode) {
    LLVMValueRef left = lower_as_bit(lowering, value->operands[0]), right = lower_as_bit(lowering, value->operands[1]);
    if (left && right) return LLVMBuildBinOp(lowering->builder, opcode, left, right, "");
    return build_on_operands(lowering, value, opcode);
}

LLVMValueRef lower_shift(Lowering *lowering, const IrValue *value, LLVMOpcode opcode) {
    LLVMTypeRef type = lowering->types[value->type];
    LLVMValueRef count = LLVMBuildIntCast2(lowering->builder, lower_operand(lowering, value, 1), type, false, "");
    count = LLVMBuildAnd(lowering->builder, count, LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false), "");
    return LLVMBuildBinOp(lowering->builder, opcode, lower_operand(lowering, value, 0), count, "");
}

LLVMValueRef lower_overflows(Lowering *lowering, const IrValue *value, const char *operation) {
    LLVMValueRef left = lower_operand(lowering, value, 0), right = lower_operand(lowering, value, 1);
    LLVMTypeRef type = LLVMTypeOf(left);
    const char *name =
        arena_printf(&lowering->scratch, "llvm.%c%s.with.overflow", value->flags & IR_SIGNED ? 's' : 'u', operation);
    LLVMValueRef pair =
        module_call(lowering->module, module_intrinsic(lowering->module, name, 1, &type), VALUE_LIST(left, right));
    return LLVMBuildExtractValue(lowering->builder, pair, 1, "");
}

LLVMValueRef lower_multiply_high(Lowering *lowering, const IrValue *value) {
    LLVMBuilderRef builder = lowering->builder;
    LLVMTypeRef wide = LLVMInt128TypeInContext(lowering->module->context);
    bool is_signed = value->flags & IR_SIGNED;
    LLVMValueRef left = LLVMBuildIntCast2(builder, lower_operand(lowering, value, 0), wide, is_signed, "");
    LLVMValueRef right = LLVMBuildIntCast2(builder, lower_operand(lowering, value, 1), wide, is_signed, "");
    LLVMValueRef high = LLVMBuildLShr(builder, LLVMBuildMul(builder, left, right, ""), LLVMConstInt(wide, 64, 0), "");
    return LLVMBuildTrunc(builder, high, lowering->types[IR_I64], "");
}

// Headers are compared as tables, so that on the equal side LLVM knows the table and folds loads from it.
static bool compares_tables(const Lowering *lowering, const IrValue *value) {
    return value->operands[0]->type == IR_HEADER && module_is_optimized(lowering->module) &&
           value->operands[0]->op != IR_CONSTANT && value->operands[1]->op != IR_CONSTANT;
}

LLVMValueRef lower_comparison(Lowering *lowering, IrCondition condition, bool of_floats, LLVMValueRef left,
                              LLVMValueRef right) {
    static const struct {
        LLVMIntPredicate integer;
        LLVMRealPredicate real;
    } predicates[] = {
        [IR_EQ] = {LLVMIntEQ, LLVMRealOEQ},   [IR_NE] = {LLVMIntNE, LLVMRealUNE},
        [IR_LT] = {LLVMIntSLT, LLVMRealOLT},  [IR_LE] = {LLVMIntSLE, LLVMRealOLE},
        [IR_GT] = {LLVMIntSGT, LLVMRealOGT},  [IR_GE] = {LLVMIntSGE, LLVMRealOGE},
        [IR_ULT] = {LLVMIntULT, LLVMRealULT}, [IR_ULE] = {LLVMIntULE, LLVMRealULE},
        [IR_UGT] = {LLVMIntUGT, LLVMRealUGT}, [IR_UGE] = {LLVMIntUGE, LLVMRealUGE},
    };
    return of_floats ? LLVMBuildFCmp(lowering->builder, predicates[condition].real, left, right, "")
                     : LLVMBuildICmp(lowering->builder, predicates[condition].integer, left, right, "");
}

LLVMValueRef lower_compare(Lowering *lowering, const IrValue *value) {
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef left = lower_operand(lowering, value, 0), right = lower_operand(lowering, value, 1);
    if (compares_tables(lowering, value)) {
        left = LLVMBuildAddrSpaceCast(builder, left, lowering->types[IR_PTR], "");
        right = LLVMBuildAddrSpaceCast(builder, right, lowering->types[IR_PTR], "");
    }
    return lower_comparison(lowering, value->condition, ir_is_float(value->operands[0]->type), left, right);
}

LLVMValueRef lower_select(Lowering *lowering, const IrValue *value) {
    LLVMValueRef condition = lower_condition(lowering, value->operands[0]);
    LLVMValueRef if_true = lower_operand(lowering, value, 1), if_false = lower_operand(lowering, value, 2);
    return LLVMBuildSelect(lowering->builder, condition, if_true, if_false, "");
}

LLVMValueRef lower_math(Lowering *lowering, const IrValue *value) {
    enum { MOST_OPERANDS = 3 };
    Module *module = lowering->module;
    LLVMTypeRef type = lowering->types[value->type];
    const char *name = value->intrinsic;
    LLVMValueRef intrinsic = module_intrinsic(module, name, 1, &type), arguments[MOST_OPERANDS];
    if (!intrinsic || LLVMCountParams(intrinsic) > MOST_OPERANDS) {
        fail(module->failure, FAILURE_NOT_SUPPORTED, "%s uses %s, which is no arithmetic intrinsic of LLVM",
             lowering->source->symbol->name, name);
        return LLVMGetPoison(type);
    }
    // ctlz, cttz and abs end with a flag that would make their edge case poison.
    LLVMValueRef defined_everywhere = LLVMConstNull(LLVMInt1TypeInContext(module->context));
    unsigned count = LLVMCountParams(intrinsic);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = i < value->operand_count ? lower_operand(lowering, value, i) : defined_everywhere;
    return module_call(module, intrinsic, count, arguments);
}

LLVMValueRef lower_truncate(Lowering *lowering, LLVMValueRef value, IrType memory_type) {
    return memory_type < IR_I8 ? value : LLVMBuildTrunc(lowering->builder, value, lowering->types[memory_type], "");
}

LLVMValueRef lower_extend(Lowering *lowering, LLVMValueRef stored, IrType memory_type) {
    if (memory_type < IR_I8) return stored;
    bool is_signed = memory_type == IR_I8 || memory_type == IR_I16;
    return LLVMBuildIntCast2(lowering->builder, stored, lowering->types[IR_I32], is_signed, "");
}

LLVMValueRef lower_conversion(Lowering *lowering, LLVMValueRef source, LLVMTypeRef type, bool from_float, bool to_float,
                              bool is_signed) {
    LLVMBuilderRef builder = lowering->builder;
    if (to_float) {
        if (from_float) return LLVMBuildFPCast(builder, source, type, "");
        return LLVMBuildCast(builder, is_signed ? LLVMSIToFP : LLVMUIToFP, source, type, "");
    }
    if (!from_float) return LLVMBuildIntCast2(builder, source, type, is_signed, "");
    LLVMValueRef saturate = module_intrinsic(lowering->module, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat", 2,
                                             (LLVMTypeRef[]){type, LLVMTypeOf(source)});
    return module_call(lowering->module, saturate, 1, &source);
}

LLVMValueRef lower_convert(Lowering *lowering, const IrValue *value) {
    return lower_conversion(lowering, lower_operand(lowering, value, 0), lowering->types[value->type],
                            ir_is_float(value->operands[0]->type), ir_is_float(value->type), value->flags & IR_SIGNED);
}

LLVMValueRef lower_reinterpret(Lowering *lowering, const IrValue *value) {
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef bits = lower_operand(lowering, value, 0);
    LLVMTypeRef type = lowering->types[value->type];
    if (LLVMTypeOf(bits) == type) return bits;
    LLVMTypeRef integer = lowering->types[ir_type_size(value->type) == sizeof(int32_t) ? IR_I32 : IR_I64];
    if (LLVMGetTypeKind(LLVMTypeOf(bits)) == LLVMPointerTypeKind) bits = LLVMBuildPtrToInt(builder, bits, integer, "");
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) return LLVMBuildBitCast(builder, bits, type, "");
    return LLVMBuildIntToPtr(builder, LLVMBuildBitCast(builder, bits, integer, ""), type, "");
}

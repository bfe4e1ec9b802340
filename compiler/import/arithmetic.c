// Arithmetic, comparisons and conversions (ECMA-335 III.1.5), with .NET's answer wherever the standard leaves a choice.
#include <math.h>

#include "compiler/import/import.h"

typedef struct {
    IrValue *left, *right;
} Operands;

// An int32 that meets a native int is extended by its sign, except in operations that treat it as unsigned.
static IrValue *widen(Import *import, IrValue *value, bool is_signed) {
    if (ir_is_pointer(value->type)) return ir_reinterpret(&import->builder, IR_I64, value);
    return ir_convert(&import->builder, IR_I64, value, is_signed);
}

static Operands unify(Import *import, IrValue *left, IrValue *right, bool is_signed) {
    IrBuilder *builder = &import->builder;
    if (ir_is_float(left->type) != ir_is_float(right->type)) import_invalid(import);
    if (left->type == right->type && !ir_is_pointer(left->type)) return (Operands){left, right};
    if (ir_is_float(left->type))
        return (Operands){ir_convert(builder, IR_F64, left, true), ir_convert(builder, IR_F64, right, true)};
    return (Operands){widen(import, left, is_signed), widen(import, right, is_signed)};
}

static void check_division(Import *import, IrOp op, Operands operands) {
    IrBuilder *builder = &import->builder;
    check(import, ir_compare_constant(builder, IR_EQ, operands.right, 0), HELPER_THROW_DIVIDE_BY_ZERO);
    if (op != IR_DIVIDE && op != IR_REMAINDER) return;
    int64_t lowest = operands.left->type == IR_I32 ? INT32_MIN : INT64_MIN;
    if (operands.right->op == IR_CONSTANT && operands.right->integer != -1) return;
    // As one comparison, since LLVM would make two into a branch that is nearly always taken.
    IrValue *differences = ir_binary(builder, IR_OR, ir_binary_constant(builder, IR_ADD, operands.right, 1),
                                     ir_binary_constant(builder, IR_XOR, operands.left, lowest));
    check(import, ir_compare_constant(builder, IR_EQ, differences, 0), HELPER_THROW_OVERFLOW);
}

// A pointer plus an integer stays a pointer, so that the optimiser and the collector can follow it.
static IrValue *pointer_arithmetic(Import *import, IrOp op, IrValue *left, IrValue *right) {
    IrBuilder *builder = &import->builder;
    if (ir_is_pointer(left->type) == ir_is_pointer(right->type) || ir_is_float(left->type) || ir_is_float(right->type))
        return NULL;
    if (op == IR_ADD && ir_is_pointer(right->type)) return ir_offset(builder, right, widen(import, left, true));
    if (op == IR_ADD) return ir_offset(builder, left, widen(import, right, true));
    if (op != IR_SUBTRACT || !ir_is_pointer(left->type)) return NULL;
    return ir_offset(builder, left,
                     ir_binary(builder, IR_SUBTRACT, ir_constant(builder, IR_I64, 0), widen(import, right, true)));
}

Item binary_operation(Import *import, IrOp op, Item left, Item right) {
    IrValue *a = item_value(import, left), *b = item_value(import, right);
    IrValue *address = pointer_arithmetic(import, op, a, b);
    if (address) return item_of(import, address);
    bool is_unsigned = op == IR_DIVIDE_UNSIGNED || op == IR_REMAINDER_UNSIGNED;
    Operands operands = unify(import, a, b, !is_unsigned);
    if (ir_is_float(operands.left->type)) {
        if (is_unsigned || op >= IR_AND) import_invalid(import);
    } else if (op >= IR_DIVIDE && op <= IR_REMAINDER_UNSIGNED)
        check_division(import, op, operands);
    return item_of(import, ir_binary(&import->builder, op, operands.left, operands.right));
}

Item checked_operation(Import *import, IrOp op, bool is_signed, Item left, Item right) {
    IrBuilder *builder = &import->builder;
    IrValue *a = item_value(import, left), *b = item_value(import, right);
    Operands operands = unify(import, a, b, is_signed);
    if (ir_is_float(operands.left->type)) import_invalid(import);
    IrOp test = op == IR_ADD ? IR_ADD_OVERFLOWS : op == IR_SUBTRACT ? IR_SUBTRACT_OVERFLOWS : IR_MULTIPLY_OVERFLOWS;
    IrValue *overflows = ir_emit(builder, test, IR_I32, IR_LIST(operands.left, operands.right));
    overflows->flags = is_signed ? IR_SIGNED : 0;
    check(import, overflows, HELPER_THROW_OVERFLOW);
    return item_of(import, ir_binary(builder, op, operands.left, operands.right));
}

static IrValue *integer_of(Import *import, Item item) {
    IrValue *value = item_value(import, item);
    if (ir_is_float(value->type)) import_invalid(import);
    return ir_is_pointer(value->type) ? widen(import, value, true) : value;
}

Item shift_operation(Import *import, IrOp op, Item value, Item count) {
    IrValue *shifted = integer_of(import, value);
    return item_of(import, ir_binary(&import->builder, op, shifted, integer_of(import, count)));
}

Item negate(Import *import, Item value) {
    IrBuilder *builder = &import->builder;
    IrValue *operand = item_value(import, value);
    if (ir_is_float(operand->type))
        return item_of(import, ir_emit(builder, IR_NEGATE, operand->type, IR_LIST(operand)));
    operand = integer_of(import, value);
    return item_of(import, ir_binary(builder, IR_SUBTRACT, ir_constant(builder, operand->type, 0), operand));
}

Item complement(Import *import, Item value) {
    return item_of(import, ir_binary_constant(&import->builder, IR_XOR, integer_of(import, value), -1));
}

IrValue *compare_items(Import *import, IrCondition condition, Item left, Item right) {
    IrBuilder *builder = &import->builder;
    if (condition <= IR_NE && item_is_null(left) && !item_is_null(right))
        return compare_items(import, condition, right, left);
    if (item_is_null(right) && (condition <= IR_NE || condition == IR_UGT))
        return ir_compare_constant(builder, condition == IR_EQ ? IR_EQ : IR_NE, test_not_null(import, left), 0);
    IrValue *a = item_value(import, left), *b = item_value(import, right);
    if (ir_is_pointer(a->type) && ir_is_pointer(b->type)) return ir_compare(builder, condition, a, b);
    Operands operands = unify(import, a, b, true);
    return ir_compare(builder, condition, operands.left, operands.right);
}

typedef struct {
    IrType memory_type;
    bool is_signed;
    int64_t lowest;
    uint64_t highest;
} IntegerType;

static IntegerType integer_type(ElementType type) {
    switch (type) {
    case ELEMENT_I1: return (IntegerType){IR_I8, true, INT8_MIN, INT8_MAX};
    case ELEMENT_U1: return (IntegerType){IR_U8, false, 0, UINT8_MAX};
    case ELEMENT_I2: return (IntegerType){IR_I16, true, INT16_MIN, INT16_MAX};
    case ELEMENT_U2: return (IntegerType){IR_U16, false, 0, UINT16_MAX};
    case ELEMENT_I4: return (IntegerType){IR_I32, true, INT32_MIN, INT32_MAX};
    case ELEMENT_U4: return (IntegerType){IR_I32, false, 0, UINT32_MAX};
    case ELEMENT_I8:
    case ELEMENT_I: return (IntegerType){IR_I64, true, INT64_MIN, INT64_MAX};
    default: return (IntegerType){IR_I64, false, 0, UINT64_MAX};
    }
}

Item convert(Import *import, ElementType target, Item value) {
    IrBuilder *builder = &import->builder;
    IrValue *operand = item_value(import, value);
    if (ir_is_pointer(operand->type) && (target == ELEMENT_I || target == ELEMENT_U)) {
        Item pointer = item_of(import, ir_reinterpret(builder, IR_PTR, operand));
        pointer.known.non_null = value.known.non_null;
        pointer.known.trusted = value.known.trusted;
        return pointer;
    }
    if (ir_is_pointer(operand->type)) operand = widen(import, operand, true);
    if (target == ELEMENT_R4 || target == ELEMENT_R8)
        return item_of(import, ir_convert(builder, target == ELEMENT_R4 ? IR_F32 : IR_F64, operand, true));
    // A float saturates to int32 before it is cut to a smaller type.
    IntegerType type = integer_type(target);
    bool is_small = type.memory_type >= IR_I8;
    operand = ir_convert(builder, ir_value_type(type.memory_type), operand, type.is_signed || is_small);
    if (value.known.narrow != type.memory_type) operand = ir_narrow(builder, type.memory_type, operand);
    Item result = item_of(import, operand);
    if (is_small) result.known.narrow = type.memory_type;
    return result;
}

// Every bound here is a power of two, or small, so it is exact as a double. NaN fails both tests.
static void check_real_range(Import *import, IrValue *real, IntegerType type) {
    IrBuilder *builder = &import->builder;
    real = ir_convert(builder, IR_F64, real, true);
    IrValue *too_low = type.lowest == INT64_MIN
                           ? ir_compare(builder, IR_ULT, real, ir_real(builder, IR_F64, (double)INT64_MIN))
                           : ir_compare(builder, IR_ULE, real, ir_real(builder, IR_F64, (double)type.lowest - 1));
    IrValue *too_high = ir_compare(builder, IR_UGE, real, ir_real(builder, IR_F64, (double)type.highest + 1));
    check(import, ir_binary(builder, IR_OR, too_low, too_high), HELPER_THROW_OVERFLOW);
}

static void check_integer_range(Import *import, IrValue *wide, bool from_signed, IntegerType type) {
    IrBuilder *builder = &import->builder;
    uint64_t highest = from_signed && type.highest > INT64_MAX ? INT64_MAX : type.highest;
    uint64_t lowest = from_signed ? (uint64_t)type.lowest : 0;
    if (highest - lowest == UINT64_MAX) return;
    IrValue *distance = ir_binary_constant(builder, IR_SUBTRACT, wide, (int64_t)lowest);
    check(import, ir_compare_constant(builder, IR_UGT, distance, (int64_t)(highest - lowest)), HELPER_THROW_OVERFLOW);
}

Item convert_checked(Import *import, ElementType target, bool from_signed, Item value) {
    IrValue *operand = item_value(import, value);
    if (ir_is_float(operand->type)) {
        check_real_range(import, operand, integer_type(target));
    } else {
        operand = widen(import, operand, from_signed);
        check_integer_range(import, operand, from_signed, integer_type(target));
    }
    return convert(import, target, item_of(import, operand));
}

Item convert_unsigned_to_real(Import *import, IrType target, Item value) {
    IrValue *operand = item_value(import, value);
    if (ir_is_pointer(operand->type)) operand = widen(import, operand, false);
    return item_of(import, ir_convert(&import->builder, target, operand, false));
}

Item check_finite(Import *import, Item value) {
    IrBuilder *builder = &import->builder;
    IrValue *real = item_value(import, value);
    if (!ir_is_float(real->type)) import_invalid(import);
    IrValue *size = ir_emit(builder, IR_MATH, real->type, IR_LIST(real));
    size->intrinsic = "llvm.fabs";
    check(import, ir_compare(builder, IR_UGE, size, ir_real(builder, real->type, INFINITY)), HELPER_THROW_OVERFLOW);
    return value;
}

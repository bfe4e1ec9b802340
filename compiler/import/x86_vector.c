// The classes from Sse to Avx2 and Fma. A name means the same in all of them, so they share one table.
#include "compiler/import/vector.h"

// Where each lane of a rearrangement comes from.

static uint32_t two_bits(uint32_t immediate, uint32_t position) {
    return (immediate >> (2 * position)) & 3;
}

static uint32_t unpack_low(LanePlace lane) {
    return (lane.place % 2) * lane.count + lane.block + lane.place / 2;
}

static uint32_t unpack_high(LanePlace lane) {
    return unpack_low(lane) + lane.per_block / 2;
}

// The lower half of each block is from the first operand.
static uint32_t shuffle(LanePlace lane) {
    uint32_t place = lane.per_block == 2 ? (lane.immediate >> lane.index) & 1 : two_bits(lane.immediate, lane.place);
    return (lane.place < lane.per_block / 2 ? 0 : lane.count) + lane.block + place;
}

static uint32_t shuffle_low(LanePlace lane) {
    return lane.place < 4 ? lane.block + two_bits(lane.immediate, lane.place) : lane.index;
}

static uint32_t shuffle_high(LanePlace lane) {
    return lane.place < 4 ? lane.index : lane.block + 4 + two_bits(lane.immediate, lane.place - 4);
}

static uint32_t permute_across(LanePlace lane) {
    return two_bits(lane.immediate, lane.index);
}

static uint32_t permute_blocks(LanePlace lane) {
    uint32_t control = lane.immediate >> (lane.block ? 4 : 0);
    return control & 8 ? IR_ZERO_LANE : (control & 3) * lane.per_block + lane.place;
}

static uint32_t extract_block(LanePlace lane) {
    return (lane.immediate & 1) * lane.per_block + lane.place;
}

static uint32_t insert_block(LanePlace lane) {
    return lane.block == (lane.immediate & 1) * lane.per_block ? lane.count + lane.place : lane.index;
}

static uint32_t insert_float(LanePlace lane) {
    if ((lane.immediate >> lane.index) & 1) return IR_ZERO_LANE;
    return lane.index == two_bits(lane.immediate, 2) ? lane.count + two_bits(lane.immediate, 3) : lane.index;
}

static uint32_t blend(LanePlace lane) {
    return ((lane.immediate >> (lane.index % 8)) & 1) * lane.count + lane.index;
}

static uint32_t shift_bytes_left(LanePlace lane) {
    return lane.place >= lane.immediate ? lane.index - lane.immediate : IR_ZERO_LANE;
}

static uint32_t shift_bytes_right(LanePlace lane) {
    return lane.place + lane.immediate < lane.per_block ? lane.index + lane.immediate : IR_ZERO_LANE;
}

static uint32_t align_right(LanePlace lane) {
    uint32_t place = lane.place + lane.immediate;
    if (place < lane.per_block) return lane.count + lane.block + place;
    return place < 2 * lane.per_block ? lane.block + place - lane.per_block : IR_ZERO_LANE;
}

static uint32_t high_to_low(LanePlace lane) {
    return lane.index < 2 ? lane.count + 2 + lane.index : lane.index;
}

static uint32_t low_to_high(LanePlace lane) {
    return lane.index < 2 ? lane.index : lane.count + lane.index - 2;
}

static uint32_t lowest_of_second(LanePlace lane) {
    return lane.index ? lane.index : lane.count;
}

static uint32_t lowest_alone(LanePlace lane) {
    return lane.index ? IR_ZERO_LANE : 0;
}

static uint32_t even_twice(LanePlace lane) {
    return lane.index & ~1U;
}

static uint32_t odd_twice(LanePlace lane) {
    return lane.index | 1;
}

// Arithmetic and comparisons

// Unless the comparison holds the result is the second operand, so also for a NaN and for two zeros.
static bool expand_extreme(VectorCall *vector) {
    IrValue *left = vector_operand(vector, 0), *right = vector_operand(vector, 1);
    IrValue *holds = ir_compare_lanes(vector->builder, (IrCondition)vector->rule->variant, vector->lane, left, right);
    return give_operand(vector, ir_lanewise(vector->builder, IR_SELECT, vector->lane, IR_LIST(holds, left, right)));
}

// The even 32-bit lanes give 64-bit products.
static bool expand_multiply_wide(VectorCall *vector) {
    IrOp extend = ir_lane_is_unsigned(vector->lane) ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_RIGHT;
    IrValue *factors[2];
    for (uint32_t i = 0; i < COUNT_OF(factors); i++) {
        IrValue *raised =
            ir_lanewise_constant(vector->builder, IR_SHIFT_LEFT, IR_LANE_I64, vector_operand(vector, i), 32);
        factors[i] = ir_lanewise_constant(vector->builder, extend, IR_LANE_I64, raised, 32);
    }
    return give_operand(vector, ir_lanewise(vector->builder, IR_MULTIPLY, IR_LANE_I64, COUNT_OF(factors), factors));
}

enum { NEGATE_PRODUCT = 1 << 0, NEGATE_ADDEND = 1 << 2 }; // By the operand's position.

static bool expand_fused(VectorCall *vector) {
    for (uint32_t i = 0; i < vector->count; i++)
        if (vector->rule->variant & (1 << i))
            vector->operands[i].value =
                ir_lanewise(vector->builder, IR_NEGATE, vector->lane, 1, &vector->operands[i].value);
    return vector_instruction(vector);
}

// Each operand is compared with itself, which only a NaN differs from.
static bool expand_ordered(VectorCall *vector) {
    IrCondition condition = (IrCondition)vector->rule->variant;
    IrValue *tests[2];
    for (uint32_t i = 0; i < COUNT_OF(tests); i++)
        tests[i] = ir_compare_lanes(vector->builder, condition, vector->lane, vector_operand(vector, i),
                                    vector_operand(vector, i));
    return give_operand(vector, ir_lanewise(vector->builder, condition == IR_EQ ? IR_AND : IR_OR, vector->lane,
                                            COUNT_OF(tests), tests));
}

static bool expand_compare_lowest(VectorCall *vector) {
    IrValue *left = ir_extract_at(vector->builder, vector->lane, vector_operand(vector, 0), 0);
    IrValue *right = ir_extract_at(vector->builder, vector->lane, vector_operand(vector, 1), 0);
    return give_operand(vector, ir_compare(vector->builder, (IrCondition)vector->rule->variant, left, right));
}

static bool expand_compare_by_mode(VectorCall *vector) {
    enum { MODES = 32 };
    IrValue *is_unknown = ir_compare_constant(vector->builder, IR_UGE, vector_operand(vector, 2), MODES);
    check(vector->call->import, is_unknown, HELPER_THROW_ARGUMENT_OUT_OF_RANGE);
    return ir_is_constant(is_unknown, 0) ? vector_instruction(vector) : give_operand(vector, vector_operand(vector, 0));
}

static bool expand_blend_by_signs(VectorCall *vector) {
    IrValue *operands[] = {vector_operand(vector, 2), vector_operand(vector, 1), vector_operand(vector, 0)};
    return give_operand(vector, ir_lanewise(vector->builder, IR_SELECT, vector->lane, COUNT_OF(operands), operands));
}

// LLVM's shifts by an immediate also take a variable.
static bool expand_shift_by_number(VectorCall *vector) {
    return !ir_is_vector(vector->operands[1].type) && vector_instruction(vector);
}

// Lanes and conversions

// The index, which comes last, wraps.
static bool expand_element(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *lanes = vector_operand(vector, 0), *index = vector_operand(vector, vector->count - 1);
    index = ir_binary_constant(builder, IR_AND, index, vector_lane_count(vector) - 1);
    return give_operand(vector, vector->count == 2
                                    ? ir_extract(builder, vector->lane, lanes, index)
                                    : ir_insert(builder, vector->lane, lanes, index, vector_operand(vector, 1)));
}

static bool expand_convert_into_lowest(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    Operand source = vector->operands[1];
    IrValue *number = ir_is_vector(source.type) ? ir_extract_at(builder, source.lane, source.value, 0) : source.value;
    number = ir_convert(builder, ir_lane_type(vector->lane), number, true);
    return give_operand(vector, ir_insert_at(builder, vector->lane, vector_operand(vector, 0), 0, number));
}

// Memory

static IrValue *load_lane(VectorCall *vector, IrLane lane, uint32_t address_index) {
    return ir_load(vector->builder, ir_lane_type(lane), vector_memory(vector, address_index));
}

// Reads no more than `size` bytes.
static IrValue *load_low_bytes(VectorCall *vector, uint32_t size) {
    IrBuilder *builder = vector->builder;
    if (size == ir_type_size(IR_V128)) return ir_load(builder, IR_V128, vector_memory(vector, 0));
    IrLane lane = ir_integer_lane(size, true);
    return ir_insert_at(builder, lane, ir_constant(builder, IR_V128, 0), 0, load_lane(vector, lane, 0));
}

static bool expand_load_scalar(VectorCall *vector) {
    vector->operands[0].value = load_lane(vector, vector->lane, 0);
    return vector_from_scalar(vector);
}

static bool expand_extend(VectorCall *vector) {
    uint32_t size = ir_lane_count(vector->result.type, vector->result.lane) * ir_lane_size(vector->lane);
    if (vector->operands[0].type == IR_PTR) vector->operands[0].value = load_low_bytes(vector, size);
    return vector_convert(vector);
}

static bool expand_broadcast(VectorCall *vector) {
    IrValue *scalar = vector->operands[0].type == IR_PTR
                          ? load_lane(vector, vector->lane, 0)
                          : ir_extract_at(vector->builder, vector->lane, vector_operand(vector, 0), 0);
    return give_operand(vector, ir_vector(vector->builder, vector->result.type, vector->lane, 1, &scalar));
}

static bool expand_broadcast_block(VectorCall *vector) {
    IrValue *block = load_low_bytes(vector, ir_type_size(IR_V128));
    return give_operand(vector, ir_join(vector->builder, block, block));
}

static bool expand_load_half(VectorCall *vector) {
    return give_operand(vector, ir_insert_at(vector->builder, IR_LANE_F64, vector_operand(vector, 0),
                                             (uint32_t)vector->rule->variant, load_lane(vector, IR_LANE_F64, 1)));
}

static bool expand_store_lane(VectorCall *vector) {
    IrValue *scalar =
        ir_extract_at(vector->builder, vector->lane, vector_operand(vector, 1), (uint32_t)vector->rule->variant);
    ir_store(vector->builder, ir_lane_type(vector->lane), vector_memory(vector, 0), scalar);
    return true;
}

static bool expand_store_half(VectorCall *vector) {
    vector->lane = IR_LANE_F64;
    return expand_store_lane(vector);
}

// The variant is LLVM's measure of locality. The other two numbers ask to read data.
static bool expand_prefetch(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrValue *operands[] = {item_as(vector->call->import, vector->call->arguments[0], IR_PTR),
                           ir_constant(builder, IR_I32, 0), ir_constant(builder, IR_I32, vector->rule->variant),
                           ir_constant(builder, IR_I32, 1)};
    ir_intrinsic(builder, "llvm.prefetch", IR_VOID, IR_LANE_NONE, COUNT_OF(operands), operands);
    return true;
}

// The method's body turns a variable scale into a constant one, and throws for what is no scale.
static bool expand_gather(VectorCall *vector) {
    IrBuilder *builder = vector->builder;
    IrType type = vector->result.type;
    IrValue *scale = vector_operand(vector, vector->count - 1);
    if (scale->op != IR_CONSTANT || scale->integer > 8 || __builtin_popcountll((uint64_t)scale->integer) != 1)
        return false;
    bool is_masked = ir_is_vector(vector->operands[0].type);
    Operand indexes = vector->operands[is_masked + 1];
    IrValue *operands[] = {is_masked ? vector_operand(vector, 0) : ir_constant(builder, type, 0),
                           item_as(vector->call->import, vector->call->arguments[is_masked], IR_PTR), indexes.value,
                           is_masked ? vector_operand(vector, 3) : ir_vector_of_integer(builder, type, IR_LANE_I32, -1),
                           scale};
    const char *name =
        arena_printf(builder->arena, "llvm.x86.avx2.gather.%c.%s", indexes.lane == IR_LANE_I32 ? 'd' : 'q',
                     vector_intrinsic_name(vector, type == IR_V256 || indexes.type == IR_V256));
    return give_operand(vector, ir_intrinsic(builder, name, type, vector->lane, COUNT_OF(operands), operands));
}

// clang-format off
#define RULE(name, lanes, function, ...) {name, lanes, .expand = function, __VA_ARGS__}
#define ANY(name, ...) RULE(name, LANES_ANY, __VA_ARGS__)
#define NAMES(for_128, for_256) .narrow = "llvm.x86." for_128, .wide = "llvm.x86." for_256
#define X86(name, lanes, for_128, for_256, ...) RULE(name, lanes, vector_instruction, NAMES(for_128, for_256), __VA_ARGS__)
#define PLAIN(name, lanes, intrinsic, ...) RULE(name, lanes, vector_instruction, .narrow = "llvm." intrinsic, __VA_ARGS__)
#define MOVE(name, lanes, function, ...) RULE(name, lanes, vector_rearrange, .source = function, __VA_ARGS__)
#define IMMEDIATE .flags = RULE_IMMEDIATE
#define BYTE_IMMEDIATE .flags = RULE_IMMEDIATE | RULE_BYTES

// These also give the form that works on the lowest lane alone.
#define BINARY(name, lanes, ...) RULE(name "Scalar", lanes, __VA_ARGS__, .flags = RULE_LOWEST_LANE), RULE(name, lanes, __VA_ARGS__)
#define UNARY(name, ...) ANY(name, vector_instruction, __VA_ARGS__), \
    ANY(name "Scalar", vector_instruction, __VA_ARGS__, .flags = RULE_LOWEST_LANE | RULE_UNARY)
#define COMPARE(name, function, condition) ANY("Compare" name, function, .variant = (condition)), \
    ANY("CompareScalar" name, function, .variant = (condition), .flags = RULE_LOWEST_LANE)
#define ORDER(name, condition) COMPARE(name, vector_compare, condition), \
    ANY("CompareScalarOrdered" name, expand_compare_lowest, .variant = (condition)), \
    ANY("CompareScalarUnordered" name, expand_compare_lowest, .variant = (condition))
#define FUSED(name, negations) BINARY(name, LANES_ANY, expand_fused, .variant = (negations), .narrow = "llvm.fma")

#define SIGNED_OR_NOT(name, intrinsic) PLAIN(name, LANES_SIGNED, "s" intrinsic), PLAIN(name, LANES_UNSIGNED, "u" intrinsic)
#define SHIFT(name, mnemonic) ANY(name, expand_shift_by_number, NAMES("sse2." mnemonic "i.#", "avx2." mnemonic "i.#")), \
    X86(name, LANES_ANY, "sse2." mnemonic ".#", "avx2." mnemonic ".#"), \
    X86(name "Variable", LANES_ANY, "avx2." mnemonic "v.#", "avx2." mnemonic "v.#.256")
#define HORIZONTAL(name, mnemonic) X86(name, LANES_FLOAT, "sse3." mnemonic ".#", "avx." mnemonic ".#.256"), \
    X86(name, LANES_INTEGER, "ssse3.p" mnemonic ".#.128", "avx2.p" mnemonic ".#"), \
    X86(name "Saturate", LANES_ANY, "ssse3.p" mnemonic ".sw.128", "avx2.p" mnemonic ".sw")
#define TEST(name, flag) X86(name, LANES_INTEGER, "sse41.ptest" flag, "avx.ptest" flag ".256"), \
    X86(name, LANES_FLOAT, "avx.vtest" flag ".#", "avx.vtest" flag ".#.256")
#define MASKED(name, mnemonic) X86(name, LANES_FLOAT, "avx." mnemonic ".#", "avx." mnemonic ".#.256"), \
    X86(name, LANES_INTEGER, "avx2." mnemonic ".#", "avx2." mnemonic ".#.256")
#define TO_INTEGER(name, mnemonic) X86(name, LANES_F32, "sse." mnemonic "ss2si", "sse." mnemonic "ss2si64"), \
    X86(name, LANES_F64, "sse2." mnemonic "sd2si", "sse2." mnemonic "sd2si64")
#define TO_INTEGERS(name, mnemonic) X86(name, LANES_FLOAT, "sse2." mnemonic "#2dq", "avx." mnemonic ".#2dq.256")
#define GATHER(name) ANY(name, expand_gather, .narrow = "#", .wide = "#.256")

const VectorRule x86_rules[] = {
    BINARY("Add", LANES_ANY, vector_binary, .variant = IR_ADD),
    BINARY("Subtract", LANES_ANY, vector_binary, .variant = IR_SUBTRACT),
    BINARY("Divide", LANES_ANY, vector_binary, .variant = IR_DIVIDE),
    BINARY("Multiply", LANES_FLOAT, vector_binary, .variant = IR_MULTIPLY),
    ANY("Multiply", expand_multiply_wide),
    ANY("MultiplyLow", vector_binary, .variant = IR_MULTIPLY),
    X86("MultiplyHigh", LANES_I16, "sse2.pmulh.w", "avx2.pmulh.w"),
    X86("MultiplyHigh", LANES_U16, "sse2.pmulhu.w", "avx2.pmulhu.w"),
    X86("MultiplyHighRoundScale", LANES_ANY, "ssse3.pmul.hr.sw.128", "avx2.pmul.hr.sw"),
    X86("MultiplyAddAdjacent", LANES_I16, "sse2.pmadd.wd", "avx2.pmadd.wd"),
    X86("MultiplyAddAdjacent", LANES_U8, "ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw"),
    SIGNED_OR_NOT("AddSaturate", "add.sat"),
    SIGNED_OR_NOT("SubtractSaturate", "sub.sat"),
    BINARY("Min", LANES_FLOAT, expand_extreme, .variant = IR_LT), SIGNED_OR_NOT("Min", "min"),
    BINARY("Max", LANES_FLOAT, expand_extreme, .variant = IR_GT), SIGNED_OR_NOT("Max", "max"),
    PLAIN("MinHorizontal", LANES_ANY, "x86.sse41.phminposuw"),
    PLAIN("Abs", LANES_ANY, "abs"),
    X86("Sign", LANES_ANY, "ssse3.psign.#.128", "avx2.psign.#"),
    X86("Average", LANES_ANY, "sse2.pavg.#", "avx2.pavg.#"),
    X86("AddSubtract", LANES_ANY, "sse3.addsub.#", "avx.addsub.#.256"),
    HORIZONTAL("HorizontalAdd", "hadd"),
    HORIZONTAL("HorizontalSubtract", "hsub"),
    X86("SumAbsoluteDifferences", LANES_ANY, "sse2.psad.bw", "avx2.psad.bw"),
    X86("MultipleSumAbsoluteDifferences", LANES_ANY, "sse41.mpsadbw", "avx2.mpsadbw", IMMEDIATE),
    X86("DotProduct", LANES_ANY, "sse41.dp#", "avx.dp.#.256", IMMEDIATE),
    FUSED("MultiplyAdd", 0),
    FUSED("MultiplySubtract", NEGATE_ADDEND),
    FUSED("MultiplyAddNegated", NEGATE_PRODUCT),
    FUSED("MultiplySubtractNegated", NEGATE_PRODUCT | NEGATE_ADDEND),
    ANY("MultiplyAddSubtract", expand_fused, NAMES("fma.vfmaddsub.#", "fma.vfmaddsub.#.256")),
    ANY("MultiplySubtractAdd", expand_fused, NAMES("fma.vfmaddsub.#", "fma.vfmaddsub.#.256"), .variant = NEGATE_ADDEND),
    UNARY("Sqrt", .narrow = "llvm.sqrt"),
    UNARY("Reciprocal", NAMES("sse.rcp.ps", "avx.rcp.ps.256")),
    UNARY("ReciprocalSqrt", NAMES("sse.rsqrt.ps", "avx.rsqrt.ps.256")),
    UNARY("Ceiling", .narrow = "llvm.ceil"),
    UNARY("Floor", .narrow = "llvm.floor"),
    UNARY("RoundToPositiveInfinity", .narrow = "llvm.ceil"),
    UNARY("RoundToNegativeInfinity", .narrow = "llvm.floor"),
    UNARY("RoundToZero", .narrow = "llvm.trunc"),
    UNARY("RoundToNearestInteger", .narrow = "llvm.roundeven"),
    UNARY("RoundCurrentDirection", .narrow = "llvm.rint"),

    ANY("And", vector_binary, .variant = IR_AND),
    ANY("Or", vector_binary, .variant = IR_OR),
    ANY("Xor", vector_binary, .variant = IR_XOR),
    ANY("AndNot", vector_and_not, .variant = 0),
    SHIFT("ShiftLeftLogical", "psll"),
    SHIFT("ShiftRightLogical", "psrl"),
    SHIFT("ShiftRightArithmetic", "psra"),
    ANY("MoveMask", vector_signs),
    TEST("TestZ", "z"),
    TEST("TestC", "c"),
    TEST("TestNotZAndNotC", "nzc"),
    ANY("Crc32", vector_checksum),

    ORDER("Equal", IR_EQ),
    ORDER("NotEqual", IR_NE),
    ORDER("LessThan", IR_LT),
    ORDER("LessThanOrEqual", IR_LE),
    ORDER("GreaterThan", IR_GT),
    ORDER("GreaterThanOrEqual", IR_GE),
    COMPARE("NotLessThan", vector_compare, IR_UGE),
    COMPARE("NotLessThanOrEqual", vector_compare, IR_UGT),
    COMPARE("NotGreaterThan", vector_compare, IR_ULE),
    COMPARE("NotGreaterThanOrEqual", vector_compare, IR_ULT),
    COMPARE("Ordered", expand_ordered, IR_EQ),
    COMPARE("Unordered", expand_ordered, IR_NE),
    RULE("Compare", LANES_F32, expand_compare_by_mode, NAMES("sse.cmp.ps", "avx.cmp.ps.256"), IMMEDIATE),
    RULE("Compare", LANES_F64, expand_compare_by_mode, NAMES("sse2.cmp.pd", "avx.cmp.pd.256"), IMMEDIATE),
    RULE("CompareScalar", LANES_F32, expand_compare_by_mode, .narrow = "llvm.x86.sse.cmp.ss", IMMEDIATE),
    RULE("CompareScalar", LANES_F64, expand_compare_by_mode, .narrow = "llvm.x86.sse2.cmp.sd", IMMEDIATE),

    X86("Shuffle", LANES_I8 | LANES_U8, "ssse3.pshuf.b.128", "avx2.pshuf.b"),
    MOVE("Shuffle", LANES_ANY, shuffle, IMMEDIATE),
    MOVE("ShuffleLow", LANES_ANY, shuffle_low, IMMEDIATE),
    MOVE("ShuffleHigh", LANES_ANY, shuffle_high, IMMEDIATE),
    MOVE("Permute", LANES_ANY, shuffle, IMMEDIATE),
    MOVE("Permute4x64", LANES_ANY, permute_across, IMMEDIATE),
    MOVE("Permute2x128", LANES_ANY, permute_blocks, IMMEDIATE),
    X86("PermuteVar", LANES_ANY, "avx.vpermilvar.#", "avx.vpermilvar.#.256"),
    PLAIN("PermuteVar8x32", LANES_ANY, "x86.avx2.perm#"),
    MOVE("Blend", LANES_ANY, blend, IMMEDIATE),
    RULE("BlendVariable", LANES_FLOAT, expand_blend_by_signs),
    RULE("BlendVariable", LANES_INTEGER, expand_blend_by_signs, .flags = RULE_BYTES),
    MOVE("AlignRight", LANES_ANY, align_right, BYTE_IMMEDIATE),
    MOVE("ShiftLeftLogical128BitLane", LANES_ANY, shift_bytes_left, BYTE_IMMEDIATE),
    MOVE("ShiftRightLogical128BitLane", LANES_ANY, shift_bytes_right, BYTE_IMMEDIATE),
    MOVE("UnpackLow", LANES_ANY, unpack_low),
    MOVE("UnpackHigh", LANES_ANY, unpack_high),
    MOVE("MoveHighToLow", LANES_ANY, high_to_low),
    MOVE("MoveLowToHigh", LANES_ANY, low_to_high),
    MOVE("MoveScalar", LANES_FLOAT, lowest_of_second),
    MOVE("MoveScalar", LANES_INTEGER, lowest_alone),
    MOVE("MoveAndDuplicate", LANES_ANY, even_twice),
    MOVE("MoveLowAndDuplicate", LANES_ANY, even_twice),
    MOVE("MoveHighAndDuplicate", LANES_ANY, odd_twice),
    MOVE("DuplicateEvenIndexed", LANES_ANY, even_twice),
    MOVE("DuplicateOddIndexed", LANES_ANY, odd_twice),
    MOVE("ExtractVector128", LANES_ANY, extract_block, IMMEDIATE),
    MOVE("InsertVector128", LANES_ANY, insert_block, IMMEDIATE),
    ANY("Extract", expand_element),
    RULE("Insert", LANES_INTEGER, expand_element),
    MOVE("Insert", LANES_F32, insert_float, IMMEDIATE),
    ANY("BroadcastScalarToVector128", expand_broadcast),
    ANY("BroadcastScalarToVector256", expand_broadcast),
    ANY("BroadcastVector128ToVector256", expand_broadcast_block),

    X86("PackSignedSaturate", LANES_I16, "sse2.packsswb.128", "avx2.packsswb"),
    X86("PackSignedSaturate", LANES_I32, "sse2.packssdw.128", "avx2.packssdw"),
    X86("PackUnsignedSaturate", LANES_I16, "sse2.packuswb.128", "avx2.packuswb"),
    X86("PackUnsignedSaturate", LANES_I32, "sse41.packusdw", "avx2.packusdw"),
    TO_INTEGER("ConvertToInt32", "cvt"), ANY("ConvertToInt32", vector_to_scalar),
    TO_INTEGER("ConvertToInt64", "cvt"), ANY("ConvertToInt64", vector_to_scalar),
    TO_INTEGER("ConvertToInt32WithTruncation", "cvtt"),
    TO_INTEGER("ConvertToInt64WithTruncation", "cvtt"),
    ANY("ConvertToUInt32", vector_to_scalar),
    ANY("ConvertToUInt64", vector_to_scalar),
    ANY("ConvertScalarToVector128Int32", vector_from_scalar),
    ANY("ConvertScalarToVector128UInt32", vector_from_scalar),
    ANY("ConvertScalarToVector128Int64", vector_from_scalar),
    ANY("ConvertScalarToVector128UInt64", vector_from_scalar),
    ANY("ConvertScalarToVector128Single", expand_convert_into_lowest),
    ANY("ConvertScalarToVector128Double", expand_convert_into_lowest),
    ANY("ConvertToVector128Single", vector_convert),
    ANY("ConvertToVector256Single", vector_convert),
    ANY("ConvertToVector128Double", vector_convert),
    ANY("ConvertToVector256Double", vector_convert),
    ANY("ConvertToVector128Int16", expand_extend),
    ANY("ConvertToVector256Int16", expand_extend),
    TO_INTEGERS("ConvertToVector128Int32", "cvt"), ANY("ConvertToVector128Int32", expand_extend),
    TO_INTEGERS("ConvertToVector256Int32", "cvt"), ANY("ConvertToVector256Int32", expand_extend),
    TO_INTEGERS("ConvertToVector128Int32WithTruncation", "cvtt"),
    TO_INTEGERS("ConvertToVector256Int32WithTruncation", "cvtt"),
    ANY("ConvertToVector128Int64", expand_extend),
    ANY("ConvertToVector256Int64", expand_extend),

    ANY("LoadVector128", vector_load),
    ANY("LoadVector256", vector_load),
    ANY("LoadDquVector128", vector_load),
    ANY("LoadDquVector256", vector_load),
    ANY("LoadAlignedVector128", vector_load),
    ANY("LoadAlignedVector256", vector_load),
    ANY("LoadAlignedVector128NonTemporal", vector_load),
    ANY("LoadAlignedVector256NonTemporal", vector_load),
    ANY("LoadScalarVector128", expand_load_scalar),
    ANY("LoadAndDuplicateToVector128", expand_broadcast),
    ANY("LoadLow", expand_load_half, .variant = 0),
    ANY("LoadHigh", expand_load_half, .variant = 1),
    ANY("Store", vector_store),
    ANY("StoreAligned", vector_store),
    ANY("StoreAlignedNonTemporal", vector_stream),
    ANY("StoreNonTemporal", vector_stream),
    ANY("StoreScalar", expand_store_lane, .variant = 0),
    ANY("StoreLow", expand_store_half, .variant = 0),
    ANY("StoreHigh", expand_store_half, .variant = 1),
    MASKED("MaskLoad", "maskload"),
    MASKED("MaskStore", "maskstore"),
    PLAIN("MaskMove", LANES_ANY, "x86.sse2.maskmov.dqu"),
    GATHER("GatherVector128"),
    GATHER("GatherVector256"),
    GATHER("GatherMaskVector128"),
    GATHER("GatherMaskVector256"),
    ANY("Prefetch0", expand_prefetch, .variant = 3),
    ANY("Prefetch1", expand_prefetch, .variant = 2),
    ANY("Prefetch2", expand_prefetch, .variant = 1),
    ANY("PrefetchNonTemporal", expand_prefetch, .variant = 0),
    PLAIN("LoadFence", LANES_ANY, "x86.sse2.lfence"),
    PLAIN("StoreFence", LANES_ANY, "x86.sse.sfence"),
    PLAIN("MemoryFence", LANES_ANY, "x86.sse2.mfence"),
    {0},
};
// clang-format on

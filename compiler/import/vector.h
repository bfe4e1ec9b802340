// vector.h: tables that turn the methods of the vector types and of the X86 classes into instructions.
#pragma once
#include "compiler/import/intrinsic.h"
#include "compiler/ir/lanes.h"

typedef struct VectorRule VectorRule;

// A vector, a number, or the address of numbers.
typedef struct {
    IrValue *value; // NULL for an address, and for the result.
    IrType type;    // IR_PTR for an address, and IR_VOID for anything else.
    IrLane lane;    // The kind of number.
} Operand;

typedef struct {
    IntrinsicCall *call;
    IrBuilder *builder;
    const VectorRule *rule;
    uint32_t count;
    Operand operands[IR_MAX_LANES], result;
    IrLane lane; // Of the first operand, or else of the result or the method's owner.
    IrType type; // Of the first vector among the same.
} VectorCall;

// One lane of the result of a rearrangement.
typedef struct {
    uint32_t index;
    uint32_t count;     // Of the lanes in the first operand. The second one's are numbered from here.
    uint32_t per_block; // How many lanes make 128 bits. Most instructions treat each such block by itself.
    uint32_t block;     // The first lane of this lane's block.
    uint32_t place;     // The index within the block.
    uint32_t immediate;
} LanePlace;

// VectorRule.lanes
enum {
    LANES_I8 = 1 << IR_LANE_I8,
    LANES_U8 = 1 << IR_LANE_U8,
    LANES_I16 = 1 << IR_LANE_I16,
    LANES_U16 = 1 << IR_LANE_U16,
    LANES_I32 = 1 << IR_LANE_I32,
    LANES_U32 = 1 << IR_LANE_U32,
    LANES_I64 = 1 << IR_LANE_I64,
    LANES_U64 = 1 << IR_LANE_U64,
    LANES_F32 = 1 << IR_LANE_F32,
    LANES_F64 = 1 << IR_LANE_F64,
    LANES_SIGNED = LANES_I8 | LANES_I16 | LANES_I32 | LANES_I64,
    LANES_UNSIGNED = LANES_U8 | LANES_U16 | LANES_U32 | LANES_U64,
    LANES_INTEGER = LANES_SIGNED | LANES_UNSIGNED,
    LANES_FLOAT = LANES_F32 | LANES_F64,
    LANES_ANY = LANES_INTEGER | LANES_FLOAT | 1 << IR_LANE_NONE,
};

// VectorRule.flags
enum {
    RULE_IMMEDIATE = 1 << 0,   // The last operand must be a constant.
    RULE_LOWEST_LANE = 1 << 1, // The other lanes of the result are the first operand's.
    RULE_UNARY = 1 << 2,       // With RULE_LOWEST_LANE: of two operands, the first gives only those other lanes.
    RULE_BYTES = 1 << 3,       // The lanes are bytes, whatever the signature says.
    RULE_ANY_STRUCT = 1 << 4,  // Operands may be Vector2 or Vector3.
};

// Rules of one name are adjacent, and the first that accepts a call serves.
struct VectorRule {
    const char *name;
    uint32_t lanes;
    bool (*expand)(VectorCall *vector); // May decline before it emits anything.
    int variant;
    uint32_t flags;
    const char *narrow, *wide; // LLVM's intrinsic for 128 or 32 bits, and for 256 or 64 if that differs.
    uint32_t (*source)(LanePlace lane);
};

// Each ends with a rule that has no name.
extern const VectorRule portable_rules[], x86_rules[], x86_integer_rules[];

// vector_rules.c

// NULL unless it is a static method of a vector type that has a rule, or of an X86 class.
const Intrinsic *find_vector_intrinsic(Importer *importer, Method *method);

static inline IrValue *vector_operand(const VectorCall *vector, uint32_t index) {
    return vector->operands[index].value;
}

static inline uint32_t vector_lane_count(const VectorCall *vector) {
    return ir_lane_count(vector->type, vector->lane);
}

// Gives a vector or a number as the method's result.
bool give_operand(VectorCall *vector, IrValue *value);

// The rule's intrinsic, in which '#' stands for the letters that x86 has for the lane.
const char *vector_intrinsic_name(VectorCall *vector, bool is_wide);

// What the address among the operands points to, after a null check.
IrAddress vector_memory(VectorCall *vector, uint32_t index);

// vector_operations.c: what both tables use. The first four take an operation or condition from the variant.

bool vector_binary(VectorCall *vector);
bool vector_compare(VectorCall *vector);
bool vector_and_not(VectorCall *vector); // The variant says which operand is complemented.
bool vector_convert(VectorCall *vector);
bool vector_instruction(VectorCall *vector);
bool vector_signs(VectorCall *vector);
bool vector_from_scalar(VectorCall *vector);
bool vector_to_scalar(VectorCall *vector);
bool vector_load(VectorCall *vector);
bool vector_store(VectorCall *vector);
bool vector_stream(VectorCall *vector);

// cvttss2si and its relatives, which give the least integer for whatever is out of range.
IrValue *truncate_natively(IrBuilder *builder, IrType type, IrValue *real);

// vector_shuffle.c

// By a vector of indexes. With a variant of 1, those out of range give zero.
bool vector_shuffle(VectorCall *vector);

// By the rule's `source`.
bool vector_rearrange(VectorCall *vector);

// The least immediate with which the rule does what it does with this one.
uint32_t least_equal_immediate(const VectorCall *vector, uint32_t immediate);

// x86_integer.c

bool vector_checksum(VectorCall *vector);

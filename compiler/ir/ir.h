// ir.h: the small typed IR that the importer writes and every later stage reads.
//
// A value is defined once. There are no phis: whatever merges goes through a slot. A value is used only later in its
// own block, or in a block that this one dominates and that follows it in the function's list. Structs exist only as
// bytes in memory and as their scalar pieces.
#pragma once
#include "compiler/ir/symbol.h"
#include "metadata/support/vec.h"

typedef enum {
    IR_VOID,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    IR_REF,    // An object, or null.
    IR_PTR,    // Any other address, into an object or not.
    IR_HEADER, // An object's method-table word.
    IR_V128,
    IR_V256,
    // Only in memory and conversions: such a value is extended to IR_I32.
    IR_I8,
    IR_U8,
    IR_I16,
    IR_U16,
} IrType;

// What a vector is divided into. Integers go by size, and each signed one comes before its unsigned one.
typedef enum {
    IR_LANE_NONE,
    IR_LANE_I8,
    IR_LANE_U8,
    IR_LANE_I16,
    IR_LANE_U16,
    IR_LANE_I32,
    IR_LANE_U32,
    IR_LANE_I64,
    IR_LANE_U64,
    IR_LANE_F32,
    IR_LANE_F64,
} IrLane;

typedef enum {
#define IR_OP(name, ...) IR_##name,
#include "compiler/ir/operations.def"
#undef IR_OP
} IrOp;

// Floats compare as ordered, except with IR_NE and the unsigned forms, which are also true when an operand is NaN.
typedef enum { IR_EQ, IR_NE, IR_LT, IR_LE, IR_GT, IR_GE, IR_ULT, IR_ULE, IR_UGT, IR_UGE } IrCondition;

// What an access may overlap. The kinds form a tree; a child overlaps only its ancestors and itself. Every kind from
// ALIAS_UNKNOWN on stands for two that never overlap: one for IR_REF and one for all other types.
typedef enum {
    ALIAS_ANY,
    ALIAS_CONSTANT,     // Never written while the program runs: method tables, and what they point to.
    ALIAS_HEADER,       // Fixed once the object is allocated.
    ALIAS_LENGTH,       // Of an array or string, from 0 to CILC_MAX_ARRAY_LENGTH. Fixed like the header.
    ALIAS_RUNTIME,      // The thread block and the state of static constructors.
    ALIAS_UNKNOWN,      // Through a byref or pointer. The parent of the rest.
    ALIAS_ELEMENT,      // Inside an array element.
    ALIAS_STATIC,       // Inside a static field.
    ALIAS_OBJECT_FIELD, // Inside one word of an object, counted from the base. Different words never overlap.
} IrAlias;

// IrValue.flags
enum {
    IR_VOLATILE = 1 << 0,  // A load with acquire order, or a store with release order.
    IR_UNALIGNED = 1 << 1, // The address may have any alignment. Otherwise vectors are aligned to 1, scalars naturally.
    IR_NON_NULL = 1 << 2,  // The value is known not to be null or zero.
    IR_IN_BOUNDS = 1 << 3, // An IR_OFFSET that stays inside one object or slot.
    IR_SIGNED = 1 << 4,    // Of a conversion or an overflow test.
    IR_TAIL = 1 << 5,      // A call that must reuse the frame. The next instructions only return its results.
    IR_NO_UNWIND = 1 << 6, // A call that never throws.
    IR_PURE = 1 << 7,      // A call that never throws, and whose result depends only on its arguments.
    IR_NO_RETURN = 1 << 8, // A call that always throws.
    IR_COLD = 1 << 9,      // A call that rarely runs.
    IR_NEGATED = 1 << 10,  // A check that throws when its operand is zero.
    IR_OF_OBJECT = 1 << 11,      // A type test whose operand is not null.
    IR_ENUM_CODE = 1 << 12,      // A load of the element type from some enum's method table.
    IR_CHECKED_TARGET = 1 << 13, // A virtual target that throws at once if the class has no implementation.
    IR_LOWER_BOUND = 1 << 14,    // A load of a lower bound from an array of two or more dimensions.
    IR_NATIVE_STATE =
        1 << 15, // A call that runs in native state. It passes and returns only registers. Never in the JIT.
};

enum { IR_MAX_RESULTS = 3 };

typedef struct {
    uint32_t parameter_count, result_count;
    const IrType *parameters;
    IrType results[IR_MAX_RESULTS];
    bool is_variadic; // The callee may be a variadic C function, so al must bound the float registers used.
} IrSignature;

// Stack memory for one activation. It starts with any contents.
typedef struct {
    uint32_t id; // Its index in IrFunction.slots.
    uint32_t size, alignment;
    IrType type;     // Of a slot that holds one scalar, else IR_VOID.
    bool is_pinning; // What is stored here stays here, for the collector to see, until the next store or the return.
} IrSlot;

typedef struct IrBlock IrBlock;
typedef struct IrValue IrValue;

typedef enum {
    IR_REGION_CATCH,
    IR_REGION_FILTER,
    IR_REGION_CLEANUP, // A finally or fault. Its handler ends in IR_RESUME.
} IrRegionKind;

// One clause. An exception in a block is offered to the block's region and then to each parent in turn.
typedef struct IrRegion {
    uint32_t id; // Its index in IrFunction.regions.
    IrRegionKind kind;
    const struct IrRegion *parent;
    const Symbol *selector; // A catch's method table, or the filter's code.
    bool unwraps;           // It sees what a RuntimeWrappedException holds.
    IrBlock *handler;       // Starts with IR_CAUGHT. Nothing branches to it.
} IrRegion;

struct IrValue {
    IrOp op : 8;
    IrType type : 8;
    uint32_t flags : 16;
    uint32_t id; // Dense, below IrFunction.value_count.
    uint32_t operand_count;
    uint32_t il_offset; // With `method`, where it comes from.
    Method *method;
    IrValue **operands;
    IrValue *next;
    union {
        int64_t integer; // An IR_I32 constant is sign-extended; a float's holds its bits.
        uint32_t index;
        IrCondition condition;
        IrSlot *slot;
        struct {
            const IrSignature *signature;
            const struct ObservedCall *observed; // What a profile saw a virtual or delegate call reach, or NULL.
        };
        Type *class_type;
        Method *callee;
        Field *field;
        struct {
            union {
                const char *intrinsic;
                const uint8_t *sources;
            };
            IrLane lane : 8, result_lane : 8;
            IrOp lane_op : 8;
            IrCondition lane_condition : 8;
        };
        struct {
            const Symbol *symbol;
            int32_t addend;
        };
        struct {
            IrType memory_type : 8;
            IrAlias alias : 8;
            int32_t offset;
        };
        struct {
            IrBlock **targets;
            uint32_t target_count;
            float likelihood;       // That a branch takes its first target; 0 when unknown.
            const uint64_t *counts; // How often a profile saw each target taken, or NULL.
        };
    };
};

struct IrBlock {
    uint32_t id; // Dense, below IrFunction.block_count.
    const IrRegion *region;
    IrValue *first, *last; // The last one, and no other, is a terminator.
    IrBlock *next;
};

// IrFunction.flags
enum {
    IR_FUNCTION_NO_INLINE = 1 << 0,
    IR_FUNCTION_INLINE_HINT = 1 << 1,
    IR_FUNCTION_COLD = 1 << 2,        // Runs once or only to throw, and has no loop.
    IR_FUNCTION_NO_RETURN = 1 << 3,   // Always throws.
    IR_FUNCTION_HIDDEN = 1 << 4,      // Stack traces omit it.
    IR_FUNCTION_EXACT_LINES = 1 << 5, // Checks on different source lines must not share a throw.
    IR_FUNCTION_DEFERRED = 1 << 6,    // Only asks the JIT for the real code, and calls that.
};

typedef struct {
    const Symbol *symbol;
    const IrSignature *signature;
    uint32_t flags;
    IrBlock *blocks; // The first is the entry. Nothing branches to it.
    VEC(IrSlot *) slots;
    VEC(IrRegion *) regions;
    uint32_t value_count, block_count;
    const struct IrVariables *variables; // For a debugger, or NULL.
    struct {
        const uint64_t *items;
        uint32_t count;
    } counts; // From a profile: of entries, and then of the branches' targets. Empty when it has none.
} IrFunction;

#define EACH_BLOCK(block, function) for (IrBlock *block = (function)->blocks; block; block = block->next)
#define EACH_INSTRUCTION(value, block) for (IrValue *value = (block)->first; value; value = value->next)

// Leaves belong to no block, and may be used anywhere in their function.
static inline bool ir_is_leaf(const IrValue *value) {
    return value->op <= IR_PARAMETER;
}

static inline bool ir_is_terminator(const IrValue *value) {
    return value->op >= IR_JUMP;
}

static inline bool ir_has_targets(const IrValue *value) {
    return value->op == IR_JUMP || value->op == IR_BRANCH || value->op == IR_SWITCH;
}

static inline bool ir_is_float(IrType type) {
    return type == IR_F32 || type == IR_F64;
}

static inline bool ir_is_pointer(IrType type) {
    return type == IR_REF || type == IR_PTR;
}

// The type of the value that memory of this type holds.
static inline IrType ir_value_type(IrType memory_type) {
    return memory_type >= IR_I8 ? IR_I32 : memory_type;
}

uint32_t ir_type_size(IrType type);

// By block id: whether a branch goes back to it. NULL for a function without loops.
const bool *ir_find_loop_headers(const IrFunction *function, Arena *arena);

// Takes the instruction that `link` points to out of its block. Its users see the constant instead.
void ir_replace_with_constant(IrValue **link, int32_t constant);

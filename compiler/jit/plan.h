// plan.h: where each value of a function lives, decided before any code is written.
//
// A variable is a value, a parameter, or a piece of a slot whose address is never needed. It has one home for all its
// life: a register, or else memory in the frame. So edges need no moves, and blocks can be written in any order.
#pragma once
#include "compiler/ir/ir.h"
#include "compiler/jit/x86.h"

// No variable lives in rax, rcx, rdx or xmm12 to xmm15. Those are for the instructions of one operation.
enum { CALLEE_SAVED = 1 << RBX | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15 };

// Each instruction has three positions. A result may therefore share its register with an operand.
enum { AT_USE, AT_CALL, AT_DEFINITION, POSITIONS_PER_INSTRUCTION };

typedef struct {
    uint32_t position, block;
} Mention;

typedef struct {
    uint32_t first, last;
} LiveRange;

typedef struct Variable {
    uint32_t id;
    IrType type;
    Place home;
    VEC(Mention) mentions; // Ascending.
    VEC(LiveRange) ranges; // In any order. None if finding them would take too long.
    uint64_t weight;       // What living in memory would cost.
    double density;        // The weight for each position of its ranges.
    bool reaches_handler, is_live_at_entry;
    struct Variable *partners[2]; // Sharing a register with one saves a move,
    Register wish;                // as does having this one.
} Variable;

typedef struct {
    int32_t offset;
    IrType memory_type;
    Variable *variable;
    uint32_t last_store;
} SlotPiece;

typedef struct {
    VEC(SlotPiece) pieces;
    bool is_in_memory;
    int32_t frame_offset;
} SlotPlan;

typedef struct {
    Variable *variable;
    Variable **results; // Of a call.
    uint32_t position, block;
    uint32_t uses, foldable_uses;
    bool is_folded; // A test or an address that each user computes for itself.
    bool is_copied; // A load of a piece that is still needed after the piece may have changed.
} ValuePlan;

typedef struct {
    uint32_t first, last; // Positions.
    uint32_t loop_depth;
    VEC(uint32_t) predecessors;
    VEC(uint32_t) throwers; // Of a handler: the blocks whose exceptions it may see.
} BlockPlan;

typedef struct {
    Arena *arena;
    const IrFunction *function;
    ValuePlan *values; // These three go by id.
    BlockPlan *blocks;
    SlotPlan *slots;
    Variable **parameters; // NULL where unused.
    VEC(Variable *) variables;
    uint32_t position_count;

    uint64_t *occupied[REGISTER_COUNT]; // A bit for each position.
    uint32_t used_registers;            // A bit for each.
    uint64_t frame_size;                // Below rbp, without arguments for calls.
} Plan;

// variables.c
void plan_variables(Plan *plan);

// The piece that a load or store touches, or NULL if it touches memory.
SlotPiece *plan_piece(const Plan *plan, const IrValue *access);

// liveness.c
void plan_liveness(Plan *plan);

// registers.c
void plan_registers(Plan *plan);

// Gives memory below rbp.
int32_t plan_frame_memory(Plan *plan, uint32_t size, uint32_t alignment);

// Whether the register holds something that is needed after the instruction, and was there before it.
bool plan_is_live_across(const Plan *plan, Register which, const IrValue *instruction);

// The System V ABI's places for the arguments of a call, in order. Those on the stack are counted from `stack`.
typedef struct {
    Place stack;
    uint32_t integers, floats;
} ArgumentCursor;

Place next_argument(ArgumentCursor *cursor, IrType type);

// A cold call saves the registers that it would destroy, so that the code around it can use them all.
static inline bool call_preserves_registers(const IrValue *call) {
    return call->flags & IR_COLD;
}

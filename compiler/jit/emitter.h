// emitter.h: what the files that write one function's code share.
//
// A result may share its register with any operand, so an operation writes it only when it has read them all. An IR_I32
// in a register has zeros above it.
#pragma once
#include "compiler/jit/generate.h"
#include "compiler/jit/plan.h"
#include "metadata/support/map.h"

// The rare path of a check or an allocation, which is written after the blocks.
typedef struct {
    const IrValue *value;
    const IrRegion *region;
    Label start, back;
} Detour;

typedef struct {
    Arena *arena;
    const JitLinkage *linkage;
    Failure *failure;
    Plan plan;
    Assembler assembler, *code;
    JitCode *result;

    Label *blocks, *pads;   // By the id of a block, and of a region.
    const IrRegion *region; // Of the code being written.
    const IrBlock *next_block;
    VEC(Detour *) detours;
    Map throws;

    uint32_t argument_size;           // The room at rsp for the stack arguments of calls.
    uint32_t frame_size_offset;       // Where the prologue holds that number.
    int32_t shelters[REGISTER_COUNT]; // Where a cold call keeps each register, or 0.
} Emitter;

typedef struct {
    IrType type;
    Place to, from;
} Move;

// generate.c

// Records a failure, and the code is thrown away.
void refuse_operation(Emitter *emitter, const char *what);
Detour *new_detour(Emitter *emitter, const IrValue *value);

// moves.c

uintptr_t address_of_symbol(Emitter *emitter, const Symbol *symbol);
Place place_of(Emitter *emitter, const IrValue *value);

// `to` is a register or memory. It leaves the flags, and may overwrite rax and xmm15.
void emit_move(Emitter *emitter, IrType type, Place to, Place from);

// As if all at once. It changes the list. rax may be a source only if no move is from memory or a constant.
void emit_moves(Emitter *emitter, Move *moves, uint32_t count);

// The value's own register or memory if it has one, or else `spare`, loaded with it.
Register use_in_register(Emitter *emitter, const IrValue *value, Register spare);
Place use_in_place(Emitter *emitter, const IrValue *value, Register spare);

// Where to compute a value: in its own register, unless it has none or `needed` is there. set_result finishes.
Register result_register(Emitter *emitter, const IrValue *value, Register spare, Place needed);
void set_result(Emitter *emitter, const IrValue *value, Register from);

// emit_integers.c

// Sets the flags, and gives the condition that holds when the value is not zero.
Condition emit_condition(Emitter *emitter, const IrValue *value);
void emit_test(Emitter *emitter, const IrValue *value);
void emit_select(Emitter *emitter, const IrValue *value);
void emit_integer_binary(Emitter *emitter, const IrValue *value, X86Opcode opcode);
void emit_shift(Emitter *emitter, const IrValue *value, int extension);

// Of rax by the second operand, with the result in rax or rdx.
void emit_wide(Emitter *emitter, const IrValue *value, int extension, Register result);
void emit_resize(Emitter *emitter, const IrValue *value);
void emit_extend(Emitter *emitter, IrType memory_type, Register to, Place from);
void emit_bit_count(Emitter *emitter, const IrValue *value);

// emit_reals.c

Condition emit_real_comparison(Emitter *emitter, const IrValue *comparison);
void emit_real_binary(Emitter *emitter, const IrValue *value, X86Opcode opcode);
void emit_real_remainder(Emitter *emitter, const IrValue *value);
void emit_negate(Emitter *emitter, const IrValue *value);
void emit_math(Emitter *emitter, const IrValue *value);
void emit_convert(Emitter *emitter, const IrValue *value);

// emit_memory.c

void emit_address(Emitter *emitter, const IrValue *value);
void emit_load(Emitter *emitter, const IrValue *value);
void emit_store(Emitter *emitter, const IrValue *value);
void emit_copy(Emitter *emitter, const IrValue *value);
void emit_fill(Emitter *emitter, const IrValue *value);
void emit_atomic(Emitter *emitter, const IrValue *value, X86Opcode opcode);
void emit_fence(Emitter *emitter, const IrValue *value);
void emit_thread(Emitter *emitter, const IrValue *value);
void emit_table(Emitter *emitter, const IrValue *value);
void emit_allocate(Emitter *emitter, const IrValue *value);
void emit_slow_allocate(Emitter *emitter, const IrValue *value);

// emit_calls.c

void emit_call(Emitter *emitter, const IrValue *value);

// Calls a C function with the value's operands, keeping every variable. The result is left in rax or xmm15.
void emit_helper_call(Emitter *emitter, const IrValue *value, uintptr_t function);
void emit_check(Emitter *emitter, const IrValue *value);
void emit_throw(Emitter *emitter, const IrValue *check);
void emit_resume(Emitter *emitter, Place flight, uint32_t il_offset);
void emit_return(Emitter *emitter, const IrValue *value);

// emit_frame.c

void emit_prologue(Emitter *emitter);

// All but the last jump or return.
void emit_epilogue(Emitter *emitter);
void emit_stack_allocate(Emitter *emitter, const IrValue *value);
void finish_frame(Emitter *emitter);

// emit_regions.c

void emit_pads(Emitter *emitter);
void emit_pad_table(Emitter *emitter);

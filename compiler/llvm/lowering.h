// lowering.h: what the files that lower one function share.
#pragma once
#include "compiler/llvm/module.h"

// A function attribute. `notail` is not enough, since an invoke cannot have it and may later become a call.
#define NO_TAIL_CALLS "disable-tail-calls"

// Created when first needed.
typedef struct {
    LLVMBasicBlockRef pad;      // Where the region's calls unwind to.
    LLVMBasicBlockRef dispatch; // Offers the exception to this region, and then to its parent.
} RegionBlocks;

typedef struct {
    Module *module;
    LLVMBuilderRef builder;
    const LLVMTypeRef *types;
    Arena scratch;

    const IrFunction *source;
    LLVMValueRef function;
    struct DebugFunction *debug;
    const IrRegion *region; // Of the block being lowered.

    // By id. A comparison stays an i1 here, and a call with several results a struct.
    LLVMValueRef *values, *slots;
    LLVMBasicBlockRef *blocks;
    RegionBlocks *regions;

    Map throw_blocks;
    LLVMBasicBlockRef resume_block;
    LLVMValueRef flight_slot, selector_slot;
} Lowering;

// lower.c

// The value, with exactly its IR type.
LLVMValueRef lower_use(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_operand(Lowering *lowering, const IrValue *user, uint32_t index);

// Whether the value is not zero, as an i1.
LLVMValueRef lower_condition(Lowering *lowering, const IrValue *value);

// The value if it is still an i1, else NULL.
LLVMValueRef lower_as_bit(const Lowering *lowering, const IrValue *value);

// An empty block after the current one, or one out of the way at the function's end.
LLVMBasicBlockRef lower_next_block(Lowering *lowering);
LLVMBasicBlockRef lower_distant_block(Lowering *lowering);

// lower_arithmetic.c
LLVMValueRef lower_binary(Lowering *lowering, const IrValue *value, LLVMOpcode integer, LLVMOpcode real);
LLVMValueRef lower_bitwise(Lowering *lowering, const IrValue *value, LLVMOpcode opcode);
LLVMValueRef lower_shift(Lowering *lowering, const IrValue *value, LLVMOpcode opcode);
LLVMValueRef lower_overflows(Lowering *lowering, const IrValue *value, const char *operation);
LLVMValueRef lower_multiply_high(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_compare(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_select(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_math(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_convert(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_reinterpret(Lowering *lowering, const IrValue *value);

// Of scalars or of vectors. `is_signed` is as IR_CONVERT's flag.
LLVMValueRef lower_comparison(Lowering *lowering, IrCondition condition, bool of_floats, LLVMValueRef left,
                              LLVMValueRef right);
LLVMValueRef lower_conversion(Lowering *lowering, LLVMValueRef source, LLVMTypeRef type, bool from_float, bool to_float,
                              bool is_signed);

// Between a value and what memory of that type holds.
LLVMValueRef lower_truncate(Lowering *lowering, LLVMValueRef value, IrType memory_type);
LLVMValueRef lower_extend(Lowering *lowering, LLVMValueRef stored, IrType memory_type);

// lower_vector.c
LLVMValueRef lower_vector(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_extract(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_insert(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_shuffle(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_lanewise(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_convert_lanes(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_signs(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_intrinsic(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_stream(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_divide_wide(Lowering *lowering, const IrValue *value);

// lower_memory.c
LLVMValueRef lower_slot(Lowering *lowering, const IrSlot *slot);
LLVMValueRef lower_offset(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_element(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_load(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_store(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_copy(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_fill(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_exchange(Lowering *lowering, const IrValue *value, LLVMAtomicRMWBinOp operation);
LLVMValueRef lower_compare_exchange(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_fence(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_stack_allocate(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_thread(Lowering *lowering);
LLVMValueRef lower_table(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_allocate(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_allocate_array(Lowering *lowering, const IrValue *value);

// lower_call.c

// A call that may throw, from the current region, at the position of `origin`.
LLVMValueRef lower_throwing_call(Lowering *lowering, const IrValue *origin, LLVMValueRef function, unsigned count,
                                 LLVMValueRef *arguments);

// The same for a function that always throws. It ends the block.
LLVMValueRef lower_throw(Lowering *lowering, const IrValue *origin, LLVMValueRef function, unsigned count,
                         LLVMValueRef *arguments);

// A tail call also emits the return.
LLVMValueRef lower_call(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_result(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_check(Lowering *lowering, const IrValue *value);
LLVMValueRef lower_return(Lowering *lowering, const IrValue *value);

// lower_native.c: a call with IR_NATIVE_STATE.
LLVMValueRef lower_native_call(Lowering *lowering, const IrValue *value, LLVMValueRef callee, LLVMValueRef *arguments);

// lower_regions.c
LLVMBasicBlockRef lower_landing_pad(Lowering *lowering, const IrRegion *region);
LLVMValueRef lower_caught(Lowering *lowering);

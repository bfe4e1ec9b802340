// builder.h: appends instructions to a function, folding those whose operands are constants.
//
// A function here may therefore return a leaf or one of its operands instead of a new instruction.
#pragma once
#include "compiler/ir/ir.h"

typedef struct {
    Arena *arena;
    IrFunction *function;
    IrBlock *block; // Instructions go to its end, and a block that is started goes after it.
    Method *method; // With il_offset, the position that new instructions get.
    uint32_t il_offset;
} IrBuilder;

// A place in memory.
typedef struct {
    IrValue *base;
    int32_t offset;
    IrAlias alias;
    uint32_t flags; // IR_VOLATILE and IR_UNALIGNED
} IrAddress;

// Starts a function, in its entry block.
IrBuilder ir_begin_function(Arena *arena, const Symbol *symbol, const IrSignature *signature);
const IrSignature *ir_signature(Arena *arena, IrType result, uint32_t parameter_count, const IrType *parameters);

// A block joins the function's list when it is started.
IrBlock *ir_new_block(IrBuilder *builder, const IrRegion *region);
void ir_start_block(IrBuilder *builder, IrBlock *block);
IrRegion *ir_new_region(IrBuilder *builder, IrRegionKind kind);
IrSlot *ir_new_slot(IrBuilder *builder, uint32_t size, uint32_t alignment);
IrSlot *ir_new_scalar_slot(IrBuilder *builder, IrType type);

IrValue *ir_constant(IrBuilder *builder, IrType type, int64_t integer);
IrValue *ir_real(IrBuilder *builder, IrType type, double real);
IrValue *ir_symbol(IrBuilder *builder, IrType type, const Symbol *symbol, int32_t addend);
IrValue *ir_slot(IrBuilder *builder, IrSlot *slot);
IrValue *ir_parameter(IrBuilder *builder, uint32_t index);

// Any instruction, with no folding. The operands are copied.
IrValue *ir_emit(IrBuilder *builder, IrOp op, IrType type, uint32_t operand_count, IrValue *const *operands);
#define IR_LIST(...)                                                                                                   \
    (uint32_t)COUNT_OF(((IrValue *[]){__VA_ARGS__})), (IrValue *[]) {                                                  \
        __VA_ARGS__                                                                                                    \
    }

// Appends an instruction that is in no block.
void ir_append(IrBuilder *builder, IrValue *instruction);

// A copy of a leaf or an instruction, perhaps from another function, with these operands and folded again. Slots,
// parameters and targets are the caller's to map.
IrValue *ir_clone(IrBuilder *builder, const IrValue *original, IrValue *const *operands);

IrValue *ir_binary(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right);
IrValue *ir_binary_constant(IrBuilder *builder, IrOp op, IrValue *left, int64_t right);
IrValue *ir_compare(IrBuilder *builder, IrCondition condition, IrValue *left, IrValue *right);
IrValue *ir_compare_constant(IrBuilder *builder, IrCondition condition, IrValue *left, int64_t right);
IrValue *ir_select(IrBuilder *builder, IrValue *condition, IrValue *if_true, IrValue *if_false);
IrValue *ir_convert(IrBuilder *builder, IrType type, IrValue *value, bool is_signed);
IrValue *ir_narrow(IrBuilder *builder, IrType memory_type, IrValue *value);
IrValue *ir_reinterpret(IrBuilder *builder, IrType type, IrValue *value);
IrValue *ir_offset(IrBuilder *builder, IrValue *base, IrValue *bytes);
IrValue *ir_element(IrBuilder *builder, IrValue *base, IrValue *index, uint32_t size);

IrValue *ir_address_value(IrBuilder *builder, IrAddress address);
IrValue *ir_load(IrBuilder *builder, IrType memory_type, IrAddress address);
void ir_store(IrBuilder *builder, IrType memory_type, IrAddress address, IrValue *value);
IrValue *ir_load_slot(IrBuilder *builder, IrSlot *slot);
void ir_store_slot(IrBuilder *builder, IrSlot *slot, IrValue *value);
IrValue *ir_load_header(IrBuilder *builder, IrValue *object);
IrValue *ir_load_table(IrBuilder *builder, IrValue *object);

IrValue *ir_call(IrBuilder *builder, const IrSignature *signature, IrValue *callee, IrValue *const *arguments);
IrValue *ir_result(IrBuilder *builder, IrValue *call, uint32_t index);

// Calls a function whose signature is that of these arguments.
IrValue *ir_call_symbol(IrBuilder *builder, const Symbol *callee, IrType result, uint32_t flags, uint32_t count,
                        IrValue *const *arguments);

// Calls the thrower if the condition is not zero; with IR_NEGATED, if it is.
void ir_check(IrBuilder *builder, IrValue *condition, uint32_t flags, const Symbol *thrower, uint32_t count,
              IrValue *const *arguments);

void ir_jump(IrBuilder *builder, IrBlock *target);
void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false);
void ir_switch(IrBuilder *builder, IrValue *index, uint32_t target_count, IrBlock *const *targets);

static inline IrAddress ir_at(IrValue *base, size_t offset, IrAlias alias) {
    return (IrAddress){.base = base, .offset = (int32_t)offset, .alias = alias};
}

static inline IrAddress ir_address_plus(IrAddress address, uint32_t offset) {
    address.offset += (int32_t)offset;
    return address;
}

static inline bool ir_is_constant(const IrValue *value, int64_t integer) {
    return value->op == IR_CONSTANT && value->integer == integer;
}

bool ir_is_non_null(const IrValue *value);

// The same value, or leaves that mean the same.
bool ir_same_value(const IrValue *left, const IrValue *right);

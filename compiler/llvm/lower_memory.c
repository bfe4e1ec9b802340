// Addresses, accesses and allocation.
//
// In optimised code references are loaded `unordered` and stored `release`: both are plain moves, but LLVM then neither
// splits them nor publishes an object before its fields. The only atomic stores of a pointer are those of references,
// which is how the collector's pass finds them. Unoptimised code has no atomic moves, as nothing reorders it, x86 gives
// the order, and the fast instruction selector rejects them.
#include "compiler/llvm/alias.h"
#include "compiler/llvm/data.h"
#include "compiler/llvm/lowering.h"
#include "compiler/llvm/runtime_interface.h"
#include "runtime/abi/object.h"

LLVMValueRef lower_slot(Lowering *lowering, const IrSlot *slot) {
    LLVMValueRef *address = &lowering->slots[slot->id];
    if (*address) return *address;
    LLVMTypeRef type =
        slot->type == IR_VOID ? LLVMArrayType2(lowering->types[IR_U8], slot->size) : lowering->types[slot->type];
    return *address = module_entry_alloca(lowering->module, lowering->function, type, slot->alignment);
}

static LLVMValueRef add_bytes(Lowering *lowering, LLVMValueRef base, LLVMValueRef bytes, bool in_bounds) {
    return LLVMBuildGEPWithNoWrapFlags(lowering->builder, lowering->types[IR_U8], base, &bytes, 1, "",
                                       in_bounds ? LLVMGEPFlagInBounds : 0);
}

LLVMValueRef lower_offset(Lowering *lowering, const IrValue *value) {
    LLVMValueRef base = lower_operand(lowering, value, 0);
    return add_bytes(lowering, base, lower_operand(lowering, value, 1), value->flags & IR_IN_BOUNDS);
}

LLVMValueRef lower_element(Lowering *lowering, const IrValue *value) {
    LLVMValueRef base = lower_operand(lowering, value, 0), index = lower_operand(lowering, value, 1);
    LLVMGEPNoWrapFlags flags = LLVMGEPFlagInBounds;
    if (value->operands[1]->type == IR_I32) {
        index = LLVMBuildZExt(lowering->builder, index, lowering->types[IR_I64], "");
        if (LLVMIsAZExtInst(index)) LLVMSetNNeg(index, true);
        flags |= LLVMGEPFlagNUW;
    }
    LLVMTypeRef element = LLVMArrayType2(lowering->types[IR_U8], (uint64_t)value->integer);
    return LLVMBuildGEPWithNoWrapFlags(lowering->builder, element, base, &index, 1, "", flags);
}

static LLVMValueRef address_of(Lowering *lowering, const IrValue *access) {
    const IrValue *base = access->operands[0];
    LLVMValueRef address = lower_use(lowering, base);
    if (access->offset == 0) return address;
    bool in_bounds = base->type == IR_REF || base->op == IR_ELEMENT;
    return add_bytes(lowering, address, module_integer(lowering->module, IR_I64, access->offset), in_bounds);
}

static bool may_be_unaligned(const IrValue *access) {
    IrType type = access->memory_type;
    return type == IR_V128 || type == IR_V256 || ((access->flags & IR_UNALIGNED) && type != IR_REF);
}

static bool is_in_slot(const IrValue *access) {
    return access->operands[0]->op == IR_SLOT;
}

// LLVM has no unaligned atomics, so a volatile access of that kind is ordered by a fence.
static bool needs_fence(const Lowering *lowering, const IrValue *access) {
    return (access->flags & IR_VOLATILE) && may_be_unaligned(access) && module_is_optimized(lowering->module);
}

static void describe_access(Lowering *lowering, const IrValue *access, LLVMValueRef instruction,
                            LLVMAtomicOrdering if_volatile, LLVMAtomicOrdering if_reference) {
    LLVMSetAlignment(instruction, may_be_unaligned(access) ? 1 : ir_type_size(access->memory_type));
    if (!module_is_optimized(lowering->module)) return;
    if (needs_fence(lowering, access))
        LLVMSetVolatile(instruction, true);
    else if (access->flags & IR_VOLATILE)
        LLVMSetOrdering(instruction, if_volatile);
    else if (access->memory_type == IR_REF && !is_in_slot(access))
        LLVMSetOrdering(instruction, if_reference);
    if (!is_in_slot(access))
        alias_annotate(lowering->module, instruction, access->alias, access->memory_type, access->offset);
}

LLVMValueRef lower_load(Lowering *lowering, const IrValue *value) {
    LLVMValueRef load =
        LLVMBuildLoad2(lowering->builder, lowering->types[value->memory_type], address_of(lowering, value), "");
    describe_access(lowering, value, load, LLVMAtomicOrderingAcquire, LLVMAtomicOrderingUnordered);
    if (needs_fence(lowering, value)) LLVMBuildFence(lowering->builder, LLVMAtomicOrderingAcquire, false, "");
    if ((value->flags & IR_NON_NULL) && ir_is_pointer(value->type) && module_is_optimized(lowering->module))
        module_set_metadata(lowering->module, load, METADATA_NON_NULL, 0, NULL);
    return lower_extend(lowering, load, value->memory_type);
}

// Slots and statics are scanned at every collection, and a constant is not in the heap.
static bool needs_barrier(const IrValue *store, LLVMValueRef stored) {
    return store->memory_type == IR_REF && !is_in_slot(store) && store->operands[0]->op != IR_SYMBOL &&
           !LLVMIsConstant(stored);
}

LLVMValueRef lower_store(Lowering *lowering, const IrValue *value) {
    Module *module = lowering->module;
    LLVMValueRef address = address_of(lowering, value);
    LLVMValueRef stored = lower_truncate(lowering, lower_operand(lowering, value, 1), value->memory_type);
    if (!module_is_optimized(module) && needs_barrier(value, stored))
        return module_call(module, runtime_function(module, "cilc_write_reference"), VALUE_LIST(address, stored));
    if (value->memory_type == IR_PTR && (value->flags & IR_VOLATILE))
        stored = LLVMBuildPtrToInt(lowering->builder, stored, lowering->types[IR_I64], "");
    if (needs_fence(lowering, value)) LLVMBuildFence(lowering->builder, LLVMAtomicOrderingRelease, false, "");
    LLVMValueRef store = LLVMBuildStore(lowering->builder, stored, address);
    describe_access(lowering, value, store, LLVMAtomicOrderingRelease, LLVMAtomicOrderingRelease);
    if (is_in_slot(value) && value->operands[0]->slot->is_pinning) LLVMSetVolatile(store, true);
    return store;
}

LLVMValueRef lower_copy(Lowering *lowering, const IrValue *value) {
    LLVMValueRef arguments[3];
    for (uint32_t i = 0; i < COUNT_OF(arguments); i++) arguments[i] = lower_operand(lowering, value, i);
    if (module_is_optimized(lowering->module))
        return LLVMBuildMemMove(lowering->builder, arguments[0], 1, arguments[1], 1, arguments[2]);
    // The fast instruction selector does not know the intrinsic, and no later pass keeps the two objects alive.
    const IrSignature signature = {.parameter_count = 3, .parameters = (IrType[]){IR_PTR, IR_PTR, IR_I64}};
    LLVMTypeRef type = module_signature_type(lowering->module, &signature);
    return LLVMBuildCall2(lowering->builder, type, module_external_function(lowering->module, "cilc_move_bytes", type),
                          arguments, COUNT_OF(arguments), "");
}

LLVMValueRef lower_fill(Lowering *lowering, const IrValue *value) {
    LLVMValueRef address = lower_operand(lowering, value, 0);
    LLVMValueRef byte = lower_truncate(lowering, lower_operand(lowering, value, 1), IR_U8);
    return LLVMBuildMemSet(lowering->builder, address, byte, lower_operand(lowering, value, 2), 1);
}

LLVMValueRef lower_exchange(Lowering *lowering, const IrValue *value, LLVMAtomicRMWBinOp operation) {
    LLVMValueRef address = address_of(lowering, value);
    LLVMValueRef operand = lower_truncate(lowering, lower_operand(lowering, value, 1), value->memory_type);
    LLVMValueRef old = LLVMBuildAtomicRMW(lowering->builder, operation, address, operand,
                                          LLVMAtomicOrderingSequentiallyConsistent, false);
    return lower_extend(lowering, old, value->memory_type);
}

LLVMValueRef lower_compare_exchange(Lowering *lowering, const IrValue *value) {
    LLVMValueRef address = address_of(lowering, value);
    LLVMValueRef desired = lower_truncate(lowering, lower_operand(lowering, value, 1), value->memory_type);
    LLVMValueRef expected = lower_truncate(lowering, lower_operand(lowering, value, 2), value->memory_type);
    LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(lowering->builder, address, expected, desired, order, order, false);
    return lower_extend(lowering, LLVMBuildExtractValue(lowering->builder, pair, 0, ""), value->memory_type);
}

LLVMValueRef lower_fence(Lowering *lowering, const IrValue *value) {
    LLVMAtomicOrdering order =
        value->flags & IR_VOLATILE ? LLVMAtomicOrderingAcquireRelease : LLVMAtomicOrderingSequentiallyConsistent;
    return LLVMBuildFence(lowering->builder, order, false, "");
}

LLVMValueRef lower_stack_allocate(Lowering *lowering, const IrValue *value) {
    enum { STACK_ALIGNMENT = 16 };
    LLVMValueRef memory =
        LLVMBuildArrayAlloca(lowering->builder, lowering->types[IR_U8], lower_operand(lowering, value, 0), "");
    LLVMSetAlignment(memory, STACK_ALIGNMENT);
    return memory;
}

LLVMValueRef lower_thread(Lowering *lowering) {
    Module *module = lowering->module;
    LLVMValueRef block = LLVMGetNamedGlobal(module->llvm, "cilc_thread");
    return module_call(module, module_intrinsic(module, "llvm.threadlocal.address", 1, &module->types[IR_PTR]), 1,
                       &block);
}

LLVMValueRef lower_table(Lowering *lowering, const IrValue *value) {
    LLVMValueRef header = lower_operand(lowering, value, 0);
    if (module_is_optimized(lowering->module))
        return LLVMBuildAddrSpaceCast(lowering->builder, header, lowering->types[IR_PTR], "");
    return module_table_of(lowering->module, header);
}

// The allocator has made this store already. It is repeated for the optimiser to see, and dropped afterwards.
static void repeat_initializing_store(Lowering *lowering, LLVMValueRef address, LLVMValueRef value, IrAlias alias) {
    alias_annotate(lowering->module, LLVMBuildStore(lowering->builder, value, address), alias, IR_I32, 0);
}

static LLVMValueRef call_allocator(Lowering *lowering, const IrValue *value, const char *allocator, unsigned count,
                                   LLVMValueRef *arguments) {
    Module *module = lowering->module;
    LLVMValueRef object = lower_throwing_call(lowering, value, runtime_function(module, allocator), count, arguments);
    if (!module_is_optimized(module)) return object;
    uint64_t size = value->op == IR_ALLOCATE ? (uint64_t)value->integer : sizeof(CilcArray);
    module_add_attribute_at(module, object, LLVMAttributeReturnIndex, ATTRIBUTE_DEREFERENCEABLE, size);
    repeat_initializing_store(lowering, object, module_header(module, value->operands[0]->symbol), ALIAS_HEADER);
    return object;
}

LLVMValueRef lower_allocate(Lowering *lowering, const IrValue *value) {
    LLVMValueRef table = lower_operand(lowering, value, 0);
    if (!module_is_optimized(lowering->module)) return call_allocator(lowering, value, "cilc_allocate", 1, &table);
    LLVMValueRef size = module_integer(lowering->module, IR_I64, value->integer);
    return call_allocator(lowering, value, NEW_OBJECT, VALUE_LIST(table, size));
}

// An unused allocation is deleted, but its exception must not be. The runtime knows which one to throw.
static void reject_invalid_length(Lowering *lowering, const IrValue *value, LLVMValueRef table, LLVMValueRef length) {
    Module *module = lowering->module;
    LLVMBasicBlockRef valid = lower_next_block(lowering), invalid = lower_distant_block(lowering);
    LLVMValueRef longest = module_integer(module, IR_I64, CILC_MAX_ARRAY_LENGTH);
    LLVMBuildCondBr(lowering->builder, LLVMBuildICmp(lowering->builder, LLVMIntUGT, length, longest, ""), invalid,
                    valid);
    LLVMPositionBuilderAtEnd(lowering->builder, invalid);
    lower_throw(lowering, value, runtime_function(module, "cilc_allocate_array"), VALUE_LIST(table, length));
    LLVMPositionBuilderAtEnd(lowering->builder, valid);
}

// As cilc_array_size.
static LLVMValueRef array_size(Lowering *lowering, const IrValue *value, LLVMValueRef length) {
    enum { WORD = 8 };
    Module *module = lowering->module;
    LLVMBuilderRef builder = lowering->builder;
    const DataObject *table = graph_definition(module->graph, value->operands[0]->symbol)->data;
    uint32_t fixed = data_read_u32(table, offsetof(CilcMethodTable, base_size)) - CILC_BASE_SIZE_BIAS + WORD;
    LLVMValueRef elements = LLVMBuildMul(builder, length, module_integer(module, IR_I64, value->integer), "");
    LLVMValueRef size = LLVMBuildAdd(builder, elements, module_integer(module, IR_I64, fixed), "");
    return LLVMBuildAnd(builder, size, module_integer(module, IR_I64, -WORD), "");
}

LLVMValueRef lower_allocate_array(Lowering *lowering, const IrValue *value) {
    Module *module = lowering->module;
    LLVMValueRef table = lower_operand(lowering, value, 0), length = lower_operand(lowering, value, 1);
    if (!module_is_optimized(module))
        return call_allocator(lowering, value, "cilc_allocate_array", VALUE_LIST(table, length));
    reject_invalid_length(lowering, value, table, length);
    LLVMValueRef size = array_size(lowering, value, length);
    LLVMValueRef array = call_allocator(lowering, value, NEW_ARRAY, VALUE_LIST(table, size, length));
    LLVMValueRef word = add_bytes(lowering, array, module_integer(module, IR_I64, offsetof(CilcArray, length)), true);
    repeat_initializing_store(lowering, word, LLVMBuildTrunc(lowering->builder, length, lowering->types[IR_I32], ""),
                              ALIAS_LENGTH);
    return array;
}

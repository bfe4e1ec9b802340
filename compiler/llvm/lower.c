// The walk over functions, blocks and instructions; leaves; and branches.
#include "compiler/llvm/lower.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/ir/builder.h"
#include "compiler/llvm/data.h"
#include "compiler/llvm/debug_info.h"
#include "compiler/llvm/heat.h"
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/lowering.h"
#include "compiler/llvm/runtime_interface.h"

static LLVMValueRef lower_constant(Lowering *lowering, const IrValue *value) {
    LLVMTypeRef type = lowering->types[value->type];
    if (value->integer == 0) return LLVMConstNull(type);
    IrType integer_type = ir_type_size(value->type) == sizeof(int32_t) ? IR_I32 : IR_I64;
    LLVMValueRef bits = module_integer(lowering->module, integer_type, value->integer);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMConstIntToPtr(bits, type) : LLVMConstBitCast(bits, type);
}

static LLVMValueRef lower_symbol(Lowering *lowering, const IrValue *value) {
    if (value->type == IR_HEADER) return module_header(lowering->module, value->symbol);
    LLVMValueRef address = module_symbol_address(lowering->module, value->symbol, value->addend);
    return ir_is_pointer(value->type) ? address : LLVMConstPtrToInt(address, lowering->types[value->type]);
}

static LLVMValueRef lower_parameter(Lowering *lowering, const IrValue *value) {
    if ((value->flags & IR_NON_NULL) && ir_is_pointer(value->type) && module_is_optimized(lowering->module))
        module_add_attribute_at(lowering->module, lowering->function, value->index + 1, ATTRIBUTE_NON_NULL, 0);
    return LLVMGetParam(lowering->function, value->index);
}

static LLVMBasicBlockRef target_of(const Lowering *lowering, const IrValue *terminator, uint32_t index) {
    return lowering->blocks[terminator->targets[index]->id];
}

// With one latch, an `if` that ends a loop's body can become a select. LLVM would make it a loop of its own instead.
static void give_latch(Lowering *lowering, const IrBlock *header) {
    LLVMBasicBlockRef latch = lower_distant_block(lowering);
    LLVMPositionBuilderAtEnd(lowering->builder, latch);
    LLVMBuildBr(lowering->builder, lowering->blocks[header->id]);
    lowering->blocks[header->id] = latch;
}

static LLVMValueRef lower_branch(Lowering *lowering, const IrValue *value) {
    Module *module = lowering->module;
    LLVMValueRef branch = LLVMBuildCondBr(lowering->builder, lower_condition(lowering, value->operands[0]),
                                          target_of(lowering, value, 0), target_of(lowering, value, 1));
    heat_describe_choice(module, branch, value);
    if (!value->counts && value->likelihood != 0 && module_is_optimized(module))
        module_set_likelihood(module, branch, value->likelihood);
    return branch;
}

static LLVMValueRef lower_switch(Lowering *lowering, const IrValue *value) {
    uint32_t cases = value->target_count - 1;
    LLVMValueRef choice =
        LLVMBuildSwitch(lowering->builder, lower_operand(lowering, value, 0), target_of(lowering, value, cases), cases);
    for (uint32_t i = 0; i < cases; i++)
        LLVMAddCase(choice, module_integer(lowering->module, IR_I32, i), target_of(lowering, value, i));
    heat_describe_choice(lowering->module, choice, value);
    return choice;
}

static LLVMValueRef lower_keep_alive(Lowering *lowering, const IrValue *value) {
    module_keep_alive(lowering->module, lower_operand(lowering, value, 0));
    return NULL;
}

static LLVMValueRef lower_resume(Lowering *lowering, const IrValue *value) {
    LLVMValueRef flight = lower_operand(lowering, value, 0);
    return lower_throw(lowering, value, runtime_function(lowering->module, "cilc_resume"), 1, &flight);
}

static LLVMValueRef lower_narrow(Lowering *lowering, const IrValue *value) {
    LLVMValueRef cut = lower_truncate(lowering, lower_operand(lowering, value, 0), value->memory_type);
    return lower_extend(lowering, cut, value->memory_type);
}

static LLVMValueRef reject_high_operation(Lowering *lowering, const IrValue *value) {
    fail(lowering->module->failure, FAILURE_NOT_SUPPORTED, "%s has an operation that was not expanded",
         lowering->source->symbol->name);
    return value->type == IR_VOID ? NULL : LLVMGetPoison(lowering->types[value->type]);
}

static LLVMValueRef lower_value(Lowering *lowering, const IrValue *value) {
    switch (value->op) {
    case IR_CONSTANT: return lower_constant(lowering, value);
    case IR_SYMBOL: return lower_symbol(lowering, value);
    case IR_SLOT: return lower_slot(lowering, value->slot);
    case IR_PARAMETER: return lower_parameter(lowering, value);
    case IR_ADD: return lower_binary(lowering, value, LLVMAdd, LLVMFAdd);
    case IR_SUBTRACT: return lower_binary(lowering, value, LLVMSub, LLVMFSub);
    case IR_MULTIPLY: return lower_binary(lowering, value, LLVMMul, LLVMFMul);
    case IR_DIVIDE: return lower_binary(lowering, value, LLVMSDiv, LLVMFDiv);
    case IR_DIVIDE_UNSIGNED: return lower_binary(lowering, value, LLVMUDiv, LLVMFDiv);
    case IR_REMAINDER: return lower_binary(lowering, value, LLVMSRem, LLVMFRem);
    case IR_REMAINDER_UNSIGNED: return lower_binary(lowering, value, LLVMURem, LLVMFRem);
    case IR_AND: return lower_bitwise(lowering, value, LLVMAnd);
    case IR_OR: return lower_bitwise(lowering, value, LLVMOr);
    case IR_XOR: return lower_bitwise(lowering, value, LLVMXor);
    case IR_SHIFT_LEFT: return lower_shift(lowering, value, LLVMShl);
    case IR_SHIFT_RIGHT: return lower_shift(lowering, value, LLVMAShr);
    case IR_SHIFT_RIGHT_UNSIGNED: return lower_shift(lowering, value, LLVMLShr);
    case IR_NEGATE: return LLVMBuildFNeg(lowering->builder, lower_operand(lowering, value, 0), "");
    case IR_ADD_OVERFLOWS: return lower_overflows(lowering, value, "add");
    case IR_SUBTRACT_OVERFLOWS: return lower_overflows(lowering, value, "sub");
    case IR_MULTIPLY_OVERFLOWS: return lower_overflows(lowering, value, "mul");
    case IR_MULTIPLY_HIGH: return lower_multiply_high(lowering, value);
    case IR_COMPARE: return lower_compare(lowering, value);
    case IR_SELECT: return lower_select(lowering, value);
    case IR_MATH: return lower_math(lowering, value);
    case IR_CONVERT: return lower_convert(lowering, value);
    case IR_NARROW: return lower_narrow(lowering, value);
    case IR_REINTERPRET: return lower_reinterpret(lowering, value);
    case IR_DIVIDE_WIDE: return lower_divide_wide(lowering, value);
    case IR_VECTOR: return lower_vector(lowering, value);
    case IR_EXTRACT: return lower_extract(lowering, value);
    case IR_INSERT: return lower_insert(lowering, value);
    case IR_SHUFFLE: return lower_shuffle(lowering, value);
    case IR_LANEWISE: return lower_lanewise(lowering, value);
    case IR_CONVERT_LANES: return lower_convert_lanes(lowering, value);
    case IR_SIGNS: return lower_signs(lowering, value);
    case IR_INTRINSIC: return lower_intrinsic(lowering, value);
    case IR_STREAM: return lower_stream(lowering, value);
    case IR_OFFSET: return lower_offset(lowering, value);
    case IR_ELEMENT: return lower_element(lowering, value);
    case IR_LOAD: return lower_load(lowering, value);
    case IR_STORE: return lower_store(lowering, value);
    case IR_COPY: return lower_copy(lowering, value);
    case IR_FILL: return lower_fill(lowering, value);
    case IR_EXCHANGE: return lower_exchange(lowering, value, LLVMAtomicRMWBinOpXchg);
    case IR_EXCHANGE_ADD: return lower_exchange(lowering, value, LLVMAtomicRMWBinOpAdd);
    case IR_COMPARE_EXCHANGE: return lower_compare_exchange(lowering, value);
    case IR_FENCE: return lower_fence(lowering, value);
    case IR_STACK_ALLOCATE: return lower_stack_allocate(lowering, value);
    case IR_KEEP_ALIVE: return lower_keep_alive(lowering, value);
    case IR_THREAD: return lower_thread(lowering);
    case IR_TABLE: return lower_table(lowering, value);
    case IR_ALLOCATE: return lower_allocate(lowering, value);
    case IR_ALLOCATE_ARRAY: return lower_allocate_array(lowering, value);
    case IR_CALL: return lower_call(lowering, value);
    case IR_RESULT: return lower_result(lowering, value);
    case IR_CHECK: return lower_check(lowering, value);
    case IR_CAUGHT: return lower_caught(lowering);
    case IR_JUMP: return LLVMBuildBr(lowering->builder, target_of(lowering, value, 0));
    case IR_BRANCH: return lower_branch(lowering, value);
    case IR_SWITCH: return lower_switch(lowering, value);
    case IR_RETURN: return lower_return(lowering, value);
    case IR_RESUME: return lower_resume(lowering, value);
    case IR_UNREACHABLE: return LLVMBuildUnreachable(lowering->builder);
    case IR_VIRTUAL_TARGET:
    case IR_IS_INSTANCE:
    case IR_DELEGATE_TARGET:
    case IR_CHECK_STORE:
    case IR_INITIALIZE:
    case IR_STATIC_ADDRESS: break;
    }
    return reject_high_operation(lowering, value);
}

LLVMValueRef lower_as_bit(const Lowering *lowering, const IrValue *value) {
    LLVMValueRef lowered = lowering->values[value->id];
    return lowered && LLVMTypeOf(lowered) == LLVMInt1TypeInContext(lowering->module->context) ? lowered : NULL;
}

LLVMValueRef lower_use(Lowering *lowering, const IrValue *value) {
    if (ir_is_leaf(value)) return lower_value(lowering, value);
    LLVMValueRef lowered = lowering->values[value->id];
    if (!lowered) {
        fail(lowering->module->failure, FAILURE_NOT_SUPPORTED, "%s uses value %u before its definition",
             lowering->source->symbol->name, value->id);
        return LLVMGetPoison(lowering->types[value->type]);
    }
    if (lower_as_bit(lowering, value))
        return LLVMBuildZExt(lowering->builder, lowered, lowering->types[value->type], "");
    if (value->op == IR_CALL && value->signature->result_count > 1)
        return LLVMBuildExtractValue(lowering->builder, lowered, 0, "");
    return lowered;
}

LLVMValueRef lower_operand(Lowering *lowering, const IrValue *user, uint32_t index) {
    return lower_use(lowering, user->operands[index]);
}

LLVMValueRef lower_condition(Lowering *lowering, const IrValue *value) {
    LLVMValueRef bit = lower_as_bit(lowering, value);
    return bit ? bit : LLVMBuildIsNotNull(lowering->builder, lower_use(lowering, value), "");
}

LLVMBasicBlockRef lower_distant_block(Lowering *lowering) {
    return LLVMAppendBasicBlockInContext(lowering->module->context, lowering->function, "");
}

LLVMBasicBlockRef lower_next_block(Lowering *lowering) {
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(lowering->module->context, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(lowering->builder, block);
    return block;
}

static void lower_block(Lowering *lowering, const IrBlock *block, bool needs_latch) {
    LLVMBasicBlockRef start = lowering->blocks[block->id];
    if (needs_latch) give_latch(lowering, block);
    lowering->region = block->region;
    LLVMPositionBuilderAtEnd(lowering->builder, start);
    EACH_INSTRUCTION (value, block) {
        debug_info_enter(lowering, value);
        lowering->values[value->id] = lower_value(lowering, value);
        if (value->op == IR_CALL && LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(lowering->builder))) break;
    }
}

static void describe_definition(Module *module, LLVMValueRef function) {
    enum { SYNCHRONOUS_UNWIND_TABLE = 1 };
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    module_add_attribute_at(module, function, LLVMAttributeFunctionIndex, ATTRIBUTE_UNWIND_TABLE,
                            SYNCHRONOUS_UNWIND_TABLE);
    if (module_is_optimized(module)) LLVMAddTargetDependentFunctionAttr(function, NO_TAIL_CALLS, "true");
    if (module->effort != EFFORT_SIZE) return;
    module_add_attribute(module, function, ATTRIBUTE_OPT_SIZE);
    module_add_attribute(module, function, ATTRIBUTE_MIN_SIZE);
}

static void lower_function(Module *module, DebugInfo *debug_info, const IrFunction *source, LLVMValueRef function,
                           LLVMLinkage linkage) {
    Lowering lowering = {
        .module = module, .builder = module->builder, .types = module->types, .source = source, .function = function};
    lowering.values = ARENA_ARRAY(&lowering.scratch, LLVMValueRef, source->value_count);
    lowering.slots = ARENA_ARRAY(&lowering.scratch, LLVMValueRef, source->slots.count);
    lowering.blocks = ARENA_ARRAY(&lowering.scratch, LLVMBasicBlockRef, source->block_count);
    lowering.regions = ARENA_ARRAY(&lowering.scratch, RegionBlocks, source->regions.count);
    LLVMSetLinkage(lowering.function, linkage);
    describe_definition(module, lowering.function);
    heat_describe_function(module, lowering.function, source);

    EACH_BLOCK (block, source) lowering.blocks[block->id] = lower_distant_block(&lowering);
    debug_info_begin_function(debug_info, &lowering);
    const bool *is_header = module->effort == EFFORT_SPEED ? ir_find_loop_headers(source, &lowering.scratch) : NULL;
    EACH_BLOCK (block, source) lower_block(&lowering, block, is_header && is_header[block->id]);
    debug_info_end_function(&lowering);
    arena_release(&lowering.scratch);
}

static bool is_worth_unrolling(const Module *module, const FunctionNode *node) {
    enum { HEAVIEST = 150, MOST_CALLS = 4 };
    uint32_t calls = 0;
    EACH (edge, node->edges) calls += edge->target == node && edge->kind == EDGE_CALL;
    // A virtual method calls itself only as one guess among several.
    const Method *method = node->function->symbol->method;
    if (!method || (method->flags & METHOD_VIRTUAL)) return false;
    return calls && calls <= MOST_CALLS && node->weight <= HEAVIEST && node->origin == ORIGIN_PROGRAM &&
           module->effort == EFFORT_SPEED && !module->graph->prefers_size;
}

// LLVM never inlines a function into itself, but it does inline a twin. Half of the calls go, those to leaves among
// them.
static void unroll_recursion(Module *module, DebugInfo *debug_info, const IrFunction *source, LLVMValueRef function) {
    if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, module->attribute_kinds[ATTRIBUTE_NO_INLINE]))
        return;
    LLVMValueRef twin = LLVMAddFunction(module->llvm, "cilc.twin", LLVMGlobalGetValueType(function));
    ValueList users = users_of(&module->arena, function);
    EACH (user, users)
        if (is_call(*user) && LLVMGetCalledValue(*user) == function &&
            LLVMGetBasicBlockParent(LLVMGetInstructionParent(*user)) == function &&
            !(LLVMIsACallInst(*user) && LLVMIsTailCall(*user)))
            LLVMSetOperand(*user, (unsigned)LLVMGetNumOperands(*user) - 1, twin);
    lower_function(module, debug_info, source, twin, LLVMInternalLinkage);
    module_add_attribute(module, twin, ATTRIBUTE_ALWAYS_INLINE);
}

// A copy that is internal lets LLVM infer its attributes, which it will not do for a definition that may be replaced.
bool lower_partition(Module *module, const Partition *partition, const bool *is_exported) {
    if (!runtime_declare(module)) return false;
    heat_describe_module(module);
    DebugInfo debug_info = debug_info_begin(module);
    EACH (node, partition->functions) module_symbol(module, (*node)->function->symbol); // Fixes their order.
    EACH (node, partition->functions) {
        LLVMValueRef function = module_symbol(module, (*node)->function->symbol);
        lower_function(module, &debug_info, (*node)->function, function,
                       is_exported[(*node)->index] ? LLVMExternalLinkage : LLVMInternalLinkage);
        if (is_worth_unrolling(module, *node)) unroll_recursion(module, &debug_info, (*node)->function, function);
    }
    EACH (copy, partition->copies)
        lower_function(module, &debug_info, (*copy)->function, module_symbol(module, (*copy)->function->symbol),
                       (*copy)->is_address_taken ? LLVMAvailableExternallyLinkage : LLVMInternalLinkage);
    debug_info_end(&debug_info);
    if (module_is_optimized(module)) data_reveal_constants(module);
    return module->failure->kind == FAILURE_NONE;
}

// Calls, checks and returns.
#include <assert.h>

#include "compiler/llvm/debug_info.h"
#include "compiler/llvm/lowering.h"
#include "metadata/types/source.h"

typedef struct {
    const IrValue *origin;
    LLVMTypeRef type;
    LLVMValueRef callee, *arguments;
    uint32_t flags; // As an IR_CALL's.
} CallSite;

static void describe_call(Module *module, LLVMValueRef call, uint32_t flags) {
    // Two calls merged into one have neither's line, nor the frames that only one was inlined through.
    module_add_attribute(module, call, flags & (IR_NO_UNWIND | IR_PURE) ? ATTRIBUTE_NO_UNWIND : ATTRIBUTE_NO_MERGE);
    if (flags & (IR_COLD | IR_NO_RETURN)) module_add_attribute(module, call, ATTRIBUTE_COLD);
    if (flags & IR_PURE) {
        module_add_attribute(module, call, ATTRIBUTE_MEMORY); // The payload 0 is memory(none).
        module_add_attribute(module, call, ATTRIBUTE_WILL_RETURN);
    }
    if (flags & IR_NO_RETURN) {
        module_add_attribute(module, call, ATTRIBUTE_NO_RETURN);
        module_add_attribute(module, call, ATTRIBUTE_NO_INLINE);
    }
    if ((flags & IR_NON_NULL) && LLVMTypeOf(call) == module->types[IR_PTR])
        module_add_attribute_at(module, call, LLVMAttributeReturnIndex, ATTRIBUTE_NON_NULL, 0);
}

// Calls are notail: traces keep their frames, and unbounded recursion overflows the stack instead of spinning.
static LLVMValueRef emit_call(Lowering *lowering, CallSite site) {
    LLVMBuilderRef builder = lowering->builder;
    unsigned count = LLVMCountParamTypes(site.type);
    LLVMValueRef call;
    if (lowering->region && !(site.flags & (IR_NO_UNWIND | IR_PURE))) {
        LLVMBasicBlockRef pad = lower_landing_pad(lowering, lowering->region), next = lower_next_block(lowering);
        call = LLVMBuildInvoke2(builder, site.type, site.callee, site.arguments, count, next, pad, "");
        LLVMPositionBuilderAtEnd(builder, next);
    } else {
        call = LLVMBuildCall2(builder, site.type, site.callee, site.arguments, count, "");
        LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
    }
    debug_info_locate(lowering, call, site.origin->il_offset);
    if (module_is_optimized(lowering->module)) describe_call(lowering->module, call, site.flags);
    return call;
}

static LLVMValueRef emit_throw(Lowering *lowering, CallSite site) {
    site.flags = IR_NO_RETURN;
    emit_call(lowering, site);
    return LLVMBuildUnreachable(lowering->builder);
}

static CallSite site_of_function(const IrValue *origin, LLVMValueRef function, unsigned count,
                                 LLVMValueRef *arguments) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    assert(LLVMCountParamTypes(type) == count);
    (void)count;
    return (CallSite){.origin = origin, .type = type, .callee = function, .arguments = arguments};
}

LLVMValueRef lower_throwing_call(Lowering *lowering, const IrValue *origin, LLVMValueRef function, unsigned count,
                                 LLVMValueRef *arguments) {
    return emit_call(lowering, site_of_function(origin, function, count, arguments));
}

LLVMValueRef lower_throw(Lowering *lowering, const IrValue *origin, LLVMValueRef function, unsigned count,
                         LLVMValueRef *arguments) {
    return emit_throw(lowering, site_of_function(origin, function, count, arguments));
}

// The callee is operand `callee_index`, and the arguments are the operands after it.
static CallSite site_of_operands(Lowering *lowering, const IrValue *value, uint32_t callee_index,
                                 const IrSignature *signature) {
    Module *module = lowering->module;
    const IrValue *callee = value->operands[callee_index];
    CallSite site = {.origin = value,
                     .type = module_signature_type(module, signature),
                     .arguments = ARENA_ARRAY(&lowering->scratch, LLVMValueRef, signature->parameter_count),
                     .flags = value->flags};
    if (callee->op == IR_SYMBOL) {
        const FunctionNode *node = graph_definition(module->graph, callee->symbol)->node;
        if (node && (node->function->flags & IR_FUNCTION_NO_RETURN)) site.flags |= IR_NO_RETURN;
        if (callee->symbol->kind == SYMBOL_EXTERNAL)
            site.callee = module_external_function(module, callee->symbol->name, site.type);
    }
    if (!site.callee) site.callee = lower_use(lowering, callee);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        site.arguments[i] = lower_operand(lowering, value, callee_index + 1 + i);
    return site;
}

// LLVM guarantees the jump only between equal prototypes. It makes it for others when no argument is on the stack.
static void return_from_tail_call(Lowering *lowering, LLVMValueRef call, LLVMTypeRef type) {
    LLVMTypeRef own_type = LLVMGlobalGetValueType(lowering->function);
    LLVMRemoveStringAttributeAtIndex(lowering->function, LLVMAttributeFunctionIndex, NO_TAIL_CALLS,
                                     strlen(NO_TAIL_CALLS));
    LLVMSetTailCallKind(call, type == own_type ? LLVMTailCallKindMustTail : LLVMTailCallKindTail);
    if (LLVMTypeOf(call) != LLVMGetReturnType(own_type)) return;
    if (lowering->source->signature->result_count)
        LLVMBuildRet(lowering->builder, call);
    else
        LLVMBuildRetVoid(lowering->builder);
}

LLVMValueRef lower_call(Lowering *lowering, const IrValue *value) {
    CallSite site = site_of_operands(lowering, value, 0, value->signature);
    if (value->flags & IR_NATIVE_STATE) return lower_native_call(lowering, value, site.callee, site.arguments);
    LLVMValueRef call = emit_call(lowering, site);
    if ((value->flags & IR_TAIL) && LLVMIsACallInst(call)) return_from_tail_call(lowering, call, site.type);
    return call;
}

LLVMValueRef lower_result(Lowering *lowering, const IrValue *value) {
    const IrValue *call = value->operands[0];
    if (value->index == 0) return lower_use(lowering, call);
    return LLVMBuildExtractValue(lowering->builder, lowering->values[call->id], value->index, "");
}

static LLVMBasicBlockRef new_throw_block(Lowering *lowering, const IrValue *check) {
    enum { FIRST_ARGUMENT = 2 };
    uint32_t count = check->operand_count - FIRST_ARGUMENT;
    IrType *parameters = ARENA_ARRAY(&lowering->scratch, IrType, count);
    for (uint32_t i = 0; i < count; i++) parameters[i] = check->operands[FIRST_ARGUMENT + i]->type;
    IrSignature signature = {.parameter_count = count, .parameters = parameters};

    LLVMBasicBlockRef current = LLVMGetInsertBlock(lowering->builder), block = lower_distant_block(lowering);
    LLVMPositionBuilderAtEnd(lowering->builder, block);
    emit_throw(lowering, site_of_operands(lowering, check, 1, &signature));
    LLVMPositionBuilderAtEnd(lowering->builder, current);
    return block;
}

// Without a method, each IL offset counts as a line.
static SourceLine line_of(const Lowering *lowering, const IrValue *check) {
    if (!(lowering->source->flags & IR_FUNCTION_EXACT_LINES)) return (SourceLine){0};
    Method *method = lowering->source->symbol->method;
    return method ? method_source_line(method, check->il_offset) : (SourceLine){.line = check->il_offset};
}

// Checks share a throw when nothing that a handler or a trace can see tells them apart.
static LLVMBasicBlockRef throw_block(Lowering *lowering, const IrValue *check) {
    if (check->operand_count > 2) return new_throw_block(lowering, check);
    SourceLine line = line_of(lowering, check);
    uintptr_t identity[] = {(uintptr_t)lowering->region, (uintptr_t)check->operands[1]->symbol,
                            (uintptr_t)check->method, (uintptr_t)line.file, line.line};
    MapKey key = map_key_of_bytes(identity, sizeof identity);
    LLVMBasicBlockRef block = map_get(&lowering->throw_blocks, key);
    if (block) return block;
    block = new_throw_block(lowering, check);
    map_put(&lowering->scratch, &lowering->throw_blocks, key, block);
    return block;
}

LLVMValueRef lower_check(Lowering *lowering, const IrValue *value) {
    LLVMValueRef condition = lower_condition(lowering, value->operands[0]);
    LLVMBasicBlockRef fails = throw_block(lowering, value), passes = lower_next_block(lowering);
    bool is_negated = value->flags & IR_NEGATED;
    LLVMBuildCondBr(lowering->builder, condition, is_negated ? passes : fails, is_negated ? fails : passes);
    LLVMPositionBuilderAtEnd(lowering->builder, passes);
    return NULL;
}

// Reading them here keeps their memory from being reused, and the frame from being dropped, any earlier.
static void use_pinning_slots(Lowering *lowering) {
    EACH (slot, lowering->source->slots)
        if ((*slot)->is_pinning)
            LLVMSetVolatile(LLVMBuildLoad2(lowering->builder, lowering->types[IR_PTR], lower_slot(lowering, *slot), ""),
                            true);
}

LLVMValueRef lower_return(Lowering *lowering, const IrValue *value) {
    if (module_is_optimized(lowering->module)) use_pinning_slots(lowering);
    LLVMValueRef results[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < value->operand_count; i++) results[i] = lower_operand(lowering, value, i);
    if (value->operand_count == 0) return LLVMBuildRetVoid(lowering->builder);
    if (value->operand_count == 1) return LLVMBuildRet(lowering->builder, results[0]);
    return LLVMBuildAggregateRet(lowering->builder, results, value->operand_count);
}

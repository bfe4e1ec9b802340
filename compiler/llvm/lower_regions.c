// Landing pads, and the dispatch from them to handlers.
//
// A pad lists the clauses of all the regions round it, so the first pass of the unwinder can choose one without running
// any code. No `resume` is used: a call to cilc_resume becomes an invoke when the function is inlined in a region.
#include "compiler/llvm/debug_info.h"
#include "compiler/llvm/lowering.h"
#include "compiler/llvm/runtime_interface.h"

// A CilcClause.
static LLVMValueRef clause_of(Lowering *lowering, const IrRegion *region) {
    Module *module = lowering->module;
    // Without inlining, the method that catches is the one that the frame belongs to.
    const Method *method = lowering->source->symbol->method;
    uint32_t token = method && module_is_optimized(module) ? method->token.value : 0;
    MapKey key = MAP_KEY(region->selector, (uint64_t)token << 1 | region->unwraps);
    LLVMValueRef clause = map_get(&module->clauses, key);
    if (clause) return clause;
    LLVMValueRef selector = module_symbol(module, region->selector), null = LLVMConstNull(module->types[IR_PTR]);
    bool is_filter = region->kind == IR_REGION_FILTER;
    LLVMValueRef members[] = {is_filter ? null : selector, is_filter ? selector : null,
                              module_integer(module, IR_I32, token), module_integer(module, IR_I32, region->unwraps)};
    LLVMValueRef contents = LLVMConstStructInContext(module->context, members, COUNT_OF(members), false);
    clause = LLVMAddGlobal(module->llvm, LLVMTypeOf(contents),
                           arena_printf(&module->arena, "clause:%s", region->selector->name));
    LLVMSetInitializer(clause, contents);
    LLVMSetGlobalConstant(clause, true);
    LLVMSetLinkage(clause, LLVMPrivateLinkage);
    map_put(&module->arena, &module->clauses, key, clause);
    return clause;
}

static void create_exception_slots(Lowering *lowering) {
    if (lowering->flight_slot) return;
    Module *module = lowering->module;
    lowering->flight_slot = module_entry_alloca(module, lowering->function, module->types[IR_REF], sizeof(void *));
    lowering->selector_slot = module_entry_alloca(module, lowering->function, module->types[IR_I32], sizeof(int32_t));
}

LLVMValueRef lower_caught(Lowering *lowering) {
    create_exception_slots(lowering);
    return LLVMBuildLoad2(lowering->builder, lowering->types[IR_REF], lowering->flight_slot, "");
}

static LLVMBasicBlockRef resume_block(Lowering *lowering) {
    if (lowering->resume_block) return lowering->resume_block;
    Module *module = lowering->module;
    lowering->resume_block = lower_distant_block(lowering);
    LLVMPositionBuilderAtEnd(lowering->builder, lowering->resume_block);
    LLVMValueRef flight = lower_caught(lowering);
    LLVMValueRef call = module_call(module, runtime_function(module, "cilc_resume"), 1, &flight);
    LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
    debug_info_locate(lowering, call, 0);
    LLVMBuildUnreachable(lowering->builder);
    return lowering->resume_block;
}

// Moves the builder.
static LLVMBasicBlockRef dispatch_block(Lowering *lowering, const IrRegion *region) {
    if (!region) return resume_block(lowering);
    LLVMBasicBlockRef handler = lowering->blocks[region->handler->id];
    if (region->kind == IR_REGION_CLEANUP) return handler;
    LLVMBasicBlockRef *dispatch = &lowering->regions[region->id].dispatch;
    if (*dispatch) return *dispatch;

    Module *module = lowering->module;
    LLVMBuilderRef builder = lowering->builder;
    *dispatch = lower_distant_block(lowering);
    LLVMBasicBlockRef outer = dispatch_block(lowering, region->parent);
    LLVMPositionBuilderAtEnd(builder, *dispatch);
    LLVMValueRef clause = clause_of(lowering, region);
    LLVMValueRef own =
        module_call(module, module_intrinsic(module, "llvm.eh.typeid.for", 1, &module->types[IR_PTR]), 1, &clause);
    LLVMValueRef chosen = LLVMBuildLoad2(builder, module->types[IR_I32], lowering->selector_slot, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, chosen, own, ""), handler, outer);
    return *dispatch;
}

static void fill_pad(Lowering *lowering, const IrRegion *innermost, LLVMBasicBlockRef dispatch) {
    Module *module = lowering->module;
    LLVMBuilderRef builder = lowering->builder;
    LLVMTypeRef members[] = {module->types[IR_REF], module->types[IR_I32]};
    LLVMTypeRef type = LLVMStructTypeInContext(module->context, members, COUNT_OF(members), false);
    LLVMValueRef pad = LLVMBuildLandingPad(builder, type, runtime_function(module, "cilc_personality"), 0, "");
    for (const IrRegion *region = innermost; region; region = region->parent) {
        if (region->kind == IR_REGION_CLEANUP)
            LLVMSetCleanup(pad, true);
        else
            LLVMAddClause(pad, clause_of(lowering, region));
    }
    LLVMBuildStore(builder, LLVMBuildExtractValue(builder, pad, 0, ""), lowering->flight_slot);
    LLVMBuildStore(builder, LLVMBuildExtractValue(builder, pad, 1, ""), lowering->selector_slot);
    LLVMBuildBr(builder, dispatch);
}

LLVMBasicBlockRef lower_landing_pad(Lowering *lowering, const IrRegion *region) {
    LLVMBasicBlockRef *pad = &lowering->regions[region->id].pad;
    if (*pad) return *pad;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(lowering->builder);
    create_exception_slots(lowering);
    *pad = lower_distant_block(lowering);
    LLVMBasicBlockRef dispatch = dispatch_block(lowering, region);
    LLVMPositionBuilderAtEnd(lowering->builder, *pad);
    fill_pad(lowering, region, dispatch);
    LLVMPositionBuilderAtEnd(lowering->builder, current);
    return *pad;
}

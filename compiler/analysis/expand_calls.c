// Virtual, interface and delegate calls.
#include "compiler/analysis/call_plan.h"
#include "compiler/analysis/expansion.h"
#include "compiler/import/shape.h"
#include "compiler/import/table_facts.h"
#include "compiler/profile/guards.h"
#include "metadata/types/dispatch.h"

static IrValue *dispatch(Expansion *expansion, IrValue *object, Method *method) {
    int32_t slot = method_slot(method);
    return load_virtual_code(expansion, object, slot, slot == NO_SLOT ? table_dispatch_key(method) : 0);
}

bool expand_keeps_dispatch(const World *world, Method *method) {
    return world_is_open(world) || !plan_virtual_call(world, method).otherwise;
}

// `subject` is an object's header, or a delegate's function.
static IrValue *test_guard(Expansion *expansion, IrValue *subject, Receiver guard) {
    IrBuilder *builder = &expansion->builder;
    IrValue *expected =
        guard.class ? table_symbol(expansion, IR_HEADER, guard.class) : ir_symbol(builder, IR_PTR, guard.target, 0);
    return ir_compare(builder, IR_EQ, subject, expected);
}

IrValue *expand_virtual_target(Expansion *expansion, const IrValue *target) {
    IrBuilder *builder = &expansion->builder;
    CallPlan plan = plan_virtual_call(expansion->expander->world, target->callee);
    if (!plan.otherwise) return dispatch(expansion, target->operands[0], target->callee);
    IrValue *header = ir_load_header(builder, target->operands[0]),
            *code = ir_symbol(builder, IR_PTR, plan.otherwise, 0);
    for (uint32_t i = 0; i < plan.guard_count; i++) {
        IrValue *matches = test_guard(expansion, header, plan.guards[i]);
        code = ir_select(builder, matches, ir_symbol(builder, IR_PTR, plan.guards[i].target, 0), code);
    }
    return code;
}

// Where a class has no implementation, taking the address throws what a call would.
void check_virtual_target(Expansion *expansion, const IrValue *target) {
    IrBuilder *builder = &expansion->builder;
    Receivers receivers = world_receivers(expansion->expander->world, target->callee);
    EACH (receiver, receivers) {
        if (receiver->target->kind != SYMBOL_FAILED_DISPATCH) continue;
        const IrSignature *signature = import_function(expansion->expander->importer, receiver->target)->signature;
        IrValue **zeros = ARENA_ARRAY(&expansion->scratch, IrValue *, signature->parameter_count);
        for (uint32_t i = 0; i < signature->parameter_count; i++)
            zeros[i] = ir_constant(builder, signature->parameters[i], 0);
        IrBlock *after =
            begin_if(builder, test_guard(expansion, ir_load_header(builder, target->operands[0]), *receiver));
        ir_call(builder, signature, ir_symbol(builder, IR_PTR, receiver->target, 0), zeros)->flags = IR_COLD;
        end_if(builder, after);
    }
}

static IrValue *call_and_keep_results(Expansion *expansion, const IrValue *call, IrValue *code, IrBlock *after) {
    IrBuilder *builder = &expansion->builder;
    IrValue *copy = ir_call(builder, call->signature, code, call->operands + 1), *results[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < call->signature->result_count; i++) results[i] = ir_result(builder, copy, i);
    for (uint32_t i = 0; i < call->signature->result_count; i++)
        ir_store_slot(builder, expansion->result_slots[call->id][i], results[i]);
    ir_jump(builder, after);
    return copy;
}

// A call that almost never runs gets its own copies of large structs, or it would keep the others in memory too.
static void call_unforeseen(Expansion *expansion, const IrValue *call, Method *method, IrValue *code, IrBlock *after) {
    IrBuilder *builder = &expansion->builder;
    const Abi *abi = abi_of_method(&(ShapeCache){.arena = &expansion->scratch}, method);
    IrValue changed = *call;
    changed.operands = arena_copy(&expansion->scratch, call->operands, call->operand_count * sizeof(IrValue *));
    IrValue **argument = changed.operands + 1 + abi->has_result_pointer;
    for (const Shape **shape = abi->parameters; shape < abi->parameters + abi->count; shape++) {
        bool is_by_pointer = shape_passes_by_pointer(*shape);
        if (is_by_pointer && (*argument)->op == IR_SLOT && !(*shape)->has_references) {
            IrValue *copy = ir_slot(builder, ir_new_slot(builder, (*shape)->size, (*argument)->slot->alignment));
            ir_emit(builder, IR_COPY, IR_VOID, IR_LIST(copy, *argument, ir_constant(builder, IR_I64, (*shape)->size)));
            *argument = copy;
        }
        argument += is_by_pointer ? 1 : (*shape)->count;
    }
    call_and_keep_results(expansion, &changed, code, after)->flags |= IR_COLD;
}

static CallPlan plan_for(const Expander *expander, const Symbol *caller, const IrValue *target) {
    if (target->op == IR_DELEGATE_TARGET)
        return plan_delegate_call(expander->world, target->class_type, target->operands[0]->offset);
    CallPlan plan = plan_virtual_call(expander->world, target->callee);
    guess_receivers(&plan, &(CallSite){expander->world, expander->importer, caller, target->callee});
    return plan;
}

static Receivers candidates_for(const World *world, const IrValue *target) {
    if (target->op == IR_VIRTUAL_TARGET) return world_receivers(world, target->callee);
    return world_bound_functions(world, target->class_type, target->operands[0]->offset);
}

// Of the test for the guards from `first` up to `end`.
static const uint64_t *guard_counts(Arena *arena, const CallPlan *plan, uint32_t first, uint32_t end) {
    uint64_t counts[] = {0, plan->calls};
    for (uint32_t i = 0; i < end; i++) {
        if (i >= first) counts[0] += plan->hits[i];
        counts[1] -= plan->hits[i];
    }
    return arena_copy(arena, counts, sizeof counts);
}

// Of a test, when that many guards follow it.
static float guard_likelihood(const CallPlan *plan, uint32_t later_guards) {
    const float all_but_certain = 0.999F;
    if (!plan->covers_all || plan->likely) return 1 / (float)(later_guards + 2);
    return later_guards ? 1 / (float)(later_guards + 1) : all_but_certain;
}

bool expand_guarded_call(Expansion *expansion, const IrValue *call, const IrValue *target) {
    IrBuilder *builder = &expansion->builder;
    if (!expansion->expander->optimize || (builder->function->flags & IR_FUNCTION_COLD) || (call->flags & IR_TAIL))
        return false;
    CallPlan plan = plan_for(expansion->expander, builder->function->symbol, target);
    if (call->observed)
        guard_observed_targets(&plan, call->observed, candidates_for(expansion->expander->world, target),
                               expansion->expander->symbols);
    if (!plan.guard_count && !plan.likely) return false;

    new_result_slots(expansion, call);
    bool is_delegate = target->op == IR_DELEGATE_TARGET;
    IrValue *subject = is_delegate ? target->operands[0] : ir_load_header(builder, target->operands[0]);
    IrBlock *after = ir_new_block(builder, builder->block->region);
    for (uint32_t i = 0; i < plan.guard_count;) {
        const Symbol *function = plan.guards[i].target;
        uint32_t first = i;
        IrValue *matches = ir_constant(builder, IR_I32, 0);
        for (; i < plan.guard_count && plan.guards[i].target == function; i++)
            matches = ir_binary(builder, IR_OR, matches, test_guard(expansion, subject, plan.guards[i]));
        IrBlock *test = builder->block, *next = begin_if(builder, matches);
        test->last->likelihood = guard_likelihood(&plan, plan.guard_count - i);
        if (plan.calls) test->last->counts = guard_counts(builder->arena, &plan, first, i);
        call_and_keep_results(expansion, call, ir_symbol(builder, IR_PTR, function, 0), after);
        ir_start_block(builder, next);
    }
    IrValue *rest = plan.otherwise ? ir_symbol(builder, IR_PTR, plan.otherwise, 0)
                    : is_delegate  ? subject
                                   : dispatch(expansion, target->operands[0], target->callee);
    if (plan.likely) {
        IrValue *likely = ir_symbol(builder, IR_PTR, plan.likely, 0);
        IrBlock *test = builder->block, *next = begin_if(builder, ir_compare(builder, IR_EQ, rest, likely));
        test->last->likelihood = guard_likelihood(&(CallPlan){.covers_all = true}, 0);
        call_and_keep_results(expansion, call, likely, after);
        ir_start_block(builder, next);
    }
    if (plan.covers_all)
        call_unforeseen(expansion, call, target->callee, rest, after);
    else
        call_and_keep_results(expansion, call, rest, after);
    ir_start_block(builder, after);
    return true;
}

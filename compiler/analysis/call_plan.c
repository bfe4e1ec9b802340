#include "compiler/analysis/call_plan.h"

// A row of predicted comparisons is as fast as a predicted indirect call, and some processors and hypervisors predict
// only an indirect call's last target. Only size speaks against it, so the program's own methods get the longest rows.
enum { MAX_FRAMEWORK_GUARDS = 3, MAX_DELEGATE_GUARDS = 4 };
enum { MAX_GUESSED_AMONG = 32, LARGEST_LEAF = 24, MAX_LEAF_GUESSES = 3 };
enum { LONGEST_ENTRY = 128, LONGEST_ROOT = 64 }; // In bytes of IL.

// The target of more than half of the receivers, if there is one (Boyer and Moore's vote); else just some target.
static const Symbol *commonest_target(Receivers receivers) {
    const Symbol *leader = NULL;
    uint32_t lead = 0;
    EACH (receiver, receivers) {
        if (!lead) leader = receiver->target;
        lead = receiver->target == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

static void add_guard(CallPlan *plan, Receiver receiver) {
    uint32_t place = 0;
    while (place < plan->guard_count && plan->guards[place].target != receiver.target) place++;
    for (uint32_t i = plan->guard_count++; i > place; i--) plan->guards[i] = plan->guards[i - 1];
    plan->guards[place] = receiver;
}

static CallPlan plan_row(Receivers receivers, Method *method) {
    uint32_t limit = method->owner->assembly->is_framework ? MAX_FRAMEWORK_GUARDS : MAX_GUARDS;
    // If there is a row, its last target has most of these. Reading them all for each class's table would be quadratic.
    Receivers voters = {.items = receivers.items,
                        .count = receivers.count > 2 * limit ? 2 * limit + 1 : receivers.count};
    CallPlan plan = {.otherwise = commonest_target(voters)};
    EACH (receiver, receivers) {
        if (receiver->target == plan.otherwise) continue;
        if (plan.guard_count == limit) return (CallPlan){0};
        add_guard(&plan, *receiver);
    }
    return plan;
}

CallPlan plan_virtual_call(const World *world, Method *method) {
    Receivers receivers = world_receivers(world, method);
    return receivers.is_complete ? plan_row(receivers, method) : (CallPlan){0};
}

// The row of a closed world, but with a test for its last target too.
static CallPlan plan_open_row(Receivers receivers, Method *method) {
    CallPlan plan = plan_row(receivers, method);
    const Symbol *last = plan.otherwise;
    plan.otherwise = NULL;
    plan.covers_all = last;
    if (receivers.count - plan.guard_count > MAX_OPEN_GUARDS)
        plan.likely = last;
    else
        EACH (receiver, receivers)
            if (receiver->target == last) add_guard(&plan, *receiver);
    return plan;
}

static bool is_own(const Symbol *target) {
    return !target->method->owner->assembly->is_framework;
}

// The caller's blocks are being rewritten, so they show nothing.
static bool is_small_leaf(const CallSite *site, const Symbol *target) {
    const IrFunction *function = import_function(site->importer, target);
    uint32_t size = 0;
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block)
            if (++size > LARGEST_LEAF || (value->op == IR_CALL && !(value->flags & (IR_PURE | IR_COLD)))) return false;
    }
    return target != site->caller && !(function->flags & (IR_FUNCTION_NO_INLINE | IR_FUNCTION_NO_RETURN));
}

// Leaves go first in a row, in the order that they had.
static void put_leaves_first(CallPlan *plan, const CallSite *site) {
    CallPlan sorted = {.otherwise = plan->otherwise, .likely = plan->likely, .covers_all = plan->covers_all};
    for (int wants_leaf = 1; wants_leaf >= 0; wants_leaf--)
        for (uint32_t i = 0; i < plan->guard_count; i++)
            if (is_small_leaf(site, plan->guards[i].target) == wants_leaf) add_guard(&sorted, plan->guards[i]);
    *plan = sorted;
}

// In a recursive structure, half of the calls or more reach leaves, and those cost little more than the call itself.
// With many leaves, none is likely.
static void guess_leaves(CallPlan *plan, const CallSite *site, Receivers receivers) {
    EACH (receiver, receivers) {
        if (!is_small_leaf(site, receiver->target)) continue;
        if (plan->guard_count == MAX_LEAF_GUESSES) {
            plan->guard_count = 0;
            return;
        }
        add_guard(plan, *receiver);
    }
}

// By its IL, which does not depend on whether the function has been expanded yet.
static bool is_short(const CallSite *site, const Symbol *function, uint32_t limit) {
    return function->kind == SYMBOL_METHOD && import_is_short(site->importer, function->method, limit);
}

static bool enters_structure(const CallSite *site, Receivers receivers) {
    EACH (receiver, receivers)
        if (receiver->target == site->caller) return false;
    return receivers.count <= MAX_ENTRY_GUARDS && is_short(site, site->caller, LONGEST_ENTRY) && is_own(site->caller) &&
           (site->caller->method->flags & METHOD_VIRTUAL);
}

// Where one family of classes calls into another, as statements do into expressions, the top node is inlined. Its
// calls then have branches of their own, which are predicted far better than those that all nodes share.
static void guess_roots(CallPlan *plan, const CallSite *site, Receivers receivers) {
    EACH (receiver, receivers) {
        if (!is_short(site, receiver->target, LONGEST_ROOT)) continue;
        add_guard(plan, *receiver);
        import_function(site->importer, receiver->target)->flags |= IR_FUNCTION_INLINE_HINT;
    }
}

void guess_receivers(CallPlan *plan, const CallSite *site) {
    Receivers receivers = world_receivers(site->world, site->callee);
    if (world_is_open(site->world) && !receivers.is_complete) *plan = plan_open_row(receivers, site->callee);
    put_leaves_first(plan, site);
    if (plan->otherwise || plan->likely || plan->guard_count || site->callee->owner->assembly->is_framework) return;
    if (enters_structure(site, receivers))
        guess_roots(plan, site, receivers);
    else if (receivers.count <= MAX_GUESSED_AMONG)
        guess_leaves(plan, site, receivers);
}

CallPlan plan_delegate_call(const World *world, Type *delegate, int32_t offset) {
    Receivers bound = world_bound_functions(world, delegate, offset);
    CallPlan plan = {0};
    EACH (function, bound) {
        if (bound.count > MAX_DELEGATE_GUARDS && !is_own(function->target)) continue;
        if (plan.guard_count == MAX_DELEGATE_GUARDS) return (CallPlan){0};
        add_guard(&plan, *function);
    }
    return plan;
}

#include "compiler/profile/guards.h"

#include "compiler/profile/sites.h"

// A guard has to catch one call in this many, and this many calls in all.
enum { RAREST_GUARDED = 200, FEWEST_GUARDED_CALLS = 50 };

static const Receiver *find_candidate(Receivers candidates, const char *name, SymbolTable *symbols, Arena *scratch) {
    EACH (candidate, candidates) {
        const Symbol *symbol =
            candidate->class ? symbol_of_type(symbols, SYMBOL_METHOD_TABLE, candidate->class) : candidate->target;
        if (strcmp(name_in_profile(symbol, scratch), name) == 0) return candidate;
    }
    return NULL;
}

// Classes that run the same method stay neighbours, and share one call.
static void add_once(CallPlan *plan, Receiver receiver, uint64_t hits) {
    uint32_t place = plan->guard_count;
    for (uint32_t i = 0; i < plan->guard_count; i++) {
        if (plan->guards[i].target != receiver.target) continue;
        if (plan->guards[i].class == receiver.class) return;
        place = i + 1;
    }
    for (uint32_t i = plan->guard_count++; i > place; i--) {
        plan->guards[i] = plan->guards[i - 1];
        plan->hits[i] = plan->hits[i - 1];
    }
    plan->guards[place] = receiver;
    plan->hits[place] = hits;
}

void guard_observed_targets(CallPlan *plan, const ObservedCall *call, Receivers candidates, SymbolTable *symbols) {
    Arena scratch = {0};
    CallPlan revised = {.otherwise = plan->otherwise, .calls = call->total};
    EACH (target, call->targets) {
        if (revised.guard_count == MAX_OBSERVED_GUARDS || target->count < FEWEST_GUARDED_CALLS ||
            target->count < call->total / RAREST_GUARDED)
            break;
        const Receiver *receiver = find_candidate(candidates, target->name, symbols, &scratch);
        if (receiver) add_once(&revised, *receiver, target->count);
    }
    arena_release(&scratch);
    if (!revised.guard_count) return;

    // A plan that has no dispatch to fall back on needs all of its own guards.
    for (uint32_t i = 0; plan->otherwise && i < plan->guard_count; i++) add_once(&revised, plan->guards[i], 0);
    while (revised.guard_count && revised.guards[revised.guard_count - 1].target == revised.otherwise)
        revised.guard_count--;
    *plan = revised;
}

// call_plan.h: which targets of a virtual or delegate call are tested for and called directly, so that they can inline.
#pragma once
#include "compiler/analysis/world.h"

enum { MAX_GUARDS = 7, MAX_OBSERVED_GUARDS = 12, MAX_OPEN_GUARDS = 2, MAX_ENTRY_GUARDS = 16 };
enum { MAX_ROW = MAX_ENTRY_GUARDS + MAX_OBSERVED_GUARDS };

typedef struct {
    Receiver guards[MAX_ROW]; // Tried in order. Those with the same target are neighbours.
    uint32_t guard_count;
    const Symbol *otherwise;       // What all other classes run. NULL when they need a vtable or dispatch map.
    const Symbol *likely;          // Or else what they probably run: it is compared with the code that dispatch finds.
    bool covers_all;               // Only a class that is made at run time gets past the tests.
    uint64_t calls, hits[MAX_ROW]; // From a profile, or else 0.
} CallPlan;

// `otherwise`, and the guards that go with it, depend on the method alone, so tables can leave the method out.
CallPlan plan_virtual_call(const World *world, Method *method);

typedef struct {
    const World *world;
    Importer *importer;
    const Symbol *caller;
    Method *callee;
} CallSite;

// Puts the likeliest guards first, or adds guesses to a plan that still has to dispatch.
void guess_receivers(CallPlan *plan, const CallSite *site);

// Guesses among the functions that are stored at that offset of a delegate of the type.
CallPlan plan_delegate_call(const World *world, Type *delegate, int32_t offset);

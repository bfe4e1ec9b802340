// guards.h: a call's plan, revised by what a profile saw there.
#pragma once
#include "compiler/analysis/call_plan.h"
#include "compiler/profile/profile.h"

// Tests for the commonest targets, in order of frequency. Only those among the candidates count, so the plan is right
// whatever the profile says.
void guard_observed_targets(CallPlan *plan, const ObservedCall *call, Receivers candidates, SymbolTable *symbols);

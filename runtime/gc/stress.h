// stress.h: CILC_GC_STRESS, which makes rare interleavings common and their damage loud.
#pragma once
#include "runtime/gc/heap.h"

// 0 when off. At 2 the number of collections is printed at exit.
extern int cilc_stress_level __attribute__((visibility("hidden")));

void cilc_stress_initialize(void);

// Fills dead memory with a pattern that is neither a valid header nor a valid address.
void cilc_poison(Range range);
void cilc_poison_holes(const Block *block);

// At the end of a collection that the timer began, checks every old object, and ends the process at the first fault.
void cilc_verify_if_due(void);

// late_passes.h: our own passes over optimised LLVM IR, in the order in which they run.
#pragma once
#include "compiler/llvm/module.h"

// LLVM takes a square root to be cheap, and would compute one that a branch was written to avoid. So while the code is
// simplified, roots are calls that it may not speculate.
void hide_square_roots(Module *module);
void restore_square_roots(Module *module);

// Turns the small objects that never leave the function into stack slots. True when there were any.
bool move_objects_to_stack(Module *module, LLVMValueRef function);

// Runs a loop that seldom calls as a copy that never does. The second needs a function in which no value crosses
// blocks.
bool wants_side_exits(Module *module, LLVMValueRef function);
void add_side_exits(Module *module, LLVMValueRef function);

// Peels the first iteration of each innermost loop that repeats checks and loads. True when there were any.
bool peel_invariant_checks(Module *module, LLVMValueRef function);

// See lockstep.h. True when it changed any loop.
bool run_loops_in_lockstep(Module *module, LLVMValueRef function);

// Makes plain the reference stores that need no barrier because their object is newer than their value.
void drop_barriers_into_fresh_objects(Module *module, LLVMValueRef function);

// Adds the uses that keep an object visible to the collector while only addresses derived from it are in use.
void keep_bases_alive(Module *module, LLVMValueRef function);

// Adds barriers, and chooses allocators. The fast paths are left as calls, to be inlined.
void add_collector_code(Module *module, LLVMValueRef function);

// Turns the casts between headers and tables into arithmetic on cilc_type_base, and absolute symbols.
void resolve_headers(Module *module);

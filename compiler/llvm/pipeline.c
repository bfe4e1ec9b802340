#include "compiler/llvm/pipeline.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/llvm/data.h"
#include "compiler/llvm/flow.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"
#include "runtime/abi/trace.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

// Most methods are wrappers. Inlining them cheaply first spares the full pipeline from optimising each on its own.
static const char early_passes[] = "globaldce,function(sroa,early-cse,simplifycfg),always-inline,"
                                   "cgscc(inline,function<eager-inv>(sroa,early-cse,simplifycfg),function-attrs),"
                                   "globaldce";

// These two make up default<O2>, with room between them for our own passes.
static const char simplifying_passes[] =
    "thinlto-pre-link<O2>,elim-avail-extern,globaldce,rpo-function-attrs,function(loop-simplify,lcssa)";
static const char loop_passes[] =
    "function<eager-inv>(lower-constant-intrinsics,loop(loop-rotate,loop-deletion),loop-vectorize,infer-alignment,"
    "loop-load-elim," COMBINE ",simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;"
    "switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>,vector-combine,loop-unroll<O2>,sroa<preserve-"
    "cfg>," COMBINE ",loop-mssa(licm),loop-sink,instsimplify,div-rem-pairs,"
    "simplifycfg<switch-range-to-icmp;switch-to-arithmetic>),globaldce,constmerge,rel-lookup-table-converter";
static const char side_exit_passes[] =
    "sroa,simplifycfg,early-cse<memssa>," COMBINE ",gvn,jump-threading,simplifycfg,"
    "loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch<trivial>),loop-simplify,lcssa";
static const char peeled_passes[] =
    "early-cse<memssa>,gvn,correlated-propagation,simplifycfg," COMBINE ",constraint-elimination,"
    "loop-mssa(licm,loop-rotate,simple-loop-unswitch<trivial>),loop(loop-idiom,indvars,loop-deletion)," COMBINE
    ",simplifycfg";
static const char lockstep_passes[] = "sroa,early-cse<memssa>," COMBINE ",simplifycfg,dse,loop-mssa(licm)";
static const char shrinking_passes[] = "thinlto-pre-link<Oz>"; // Too slow for cold code, except with -Os.
static const char pairing_passes[] = "slp-vectorizer,vector-combine," COMBINE ",loop-mssa(licm)";
static const char size_passes[] = "elim-avail-extern,function(" COMBINE ",simplifycfg),constmerge,globaldce";
static const char stack_object_passes[] = "simplifycfg,sroa,early-cse<memssa>," COMBINE;

// On the one function, or with NULL on the whole module.
static bool run_passes(Module *module, LLVMValueRef function, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, module->machine, options)
                                  : LLVMRunPasses(module->llvm, passes, module->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error) return true;
    char *message = LLVMGetErrorMessage(error);
    fail(module->failure, FAILURE_NOT_SUPPORTED, "LLVM could not run %s: %s", passes, message);
    LLVMDisposeErrorMessage(message);
    return false;
}

// LLVM's passes follow on each function for which ours gives true.
static bool run_own_pass(Module *module, bool (*pass)(Module *, LLVMValueRef), const char *clean_up) {
    ValueList functions = definitions_of(module);
    EACH (function, functions)
        if (pass(module, *function) && !run_passes(module, *function, clean_up)) return false;
    return true;
}

static bool move_cold_calls_out_of_loops(Module *module) {
    if (!module->partition->gets_side_exits) return true;
    ValueList functions = definitions_of(module);
    EACH (function, functions) {
        if (!wants_side_exits(module, *function)) continue;
        if (!run_passes(module, *function, "reg2mem")) return false;
        add_side_exits(module, *function);
        if (!run_passes(module, *function, side_exit_passes)) return false;
    }
    return true;
}

// Pairing integers seldom pays: it lengthens chains, and vectors have no conditional move.
static bool computes_with_floats(Module *module, LLVMValueRef function) {
    (void)module;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        EACH_LLVM_INSTRUCTION (instruction, block) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMFAdd || opcode == LLVMFSub) return true;
        }
    }
    return false;
}

static bool optimize(Module *module) {
    if (module->effort == EFFORT_SPEED) hide_square_roots(module);
    if (!run_passes(module, NULL, early_passes)) return false;
    data_fold_object_loads(module);
    if (module->effort == EFFORT_SIZE)
        return (!module->graph->prefers_size || run_passes(module, NULL, shrinking_passes)) &&
               run_passes(module, NULL, size_passes);
    if (!run_passes(module, NULL, simplifying_passes)) return false;
    restore_square_roots(module);
    return move_cold_calls_out_of_loops(module) && run_own_pass(module, peel_invariant_checks, peeled_passes) &&
           run_own_pass(module, run_loops_in_lockstep, lockstep_passes) && run_passes(module, NULL, loop_passes) &&
           run_own_pass(module, move_objects_to_stack, stack_object_passes) &&
           run_own_pass(module, computes_with_floats, pairing_passes);
}

// No pass that optimises may follow: it would merge or sink the card marks.
static bool run_late_passes(Module *module) {
    if (!runtime_declare(module)) return false;
    ValueList functions = definitions_of(module);
    EACH (function, functions) {
        drop_barriers_into_fresh_objects(module, *function);
        keep_bases_alive(module, *function);
        add_collector_code(module, *function);
    }
    if (module->effort == EFFORT_SPEED &&
        !(runtime_define_fast_paths(module) && run_passes(module, NULL, "always-inline")))
        return false;
    resolve_headers(module);
    return true;
}

// A group of its own gives a function a section of its own, which the linker drops if inlining has left it unused.
static void give_own_section(Module *module, LLVMValueRef function) {
    size_t length;
    LLVMComdatRef group = LLVMGetOrInsertComdat(module->llvm, LLVMGetValueName2(function, &length));
    LLVMSetComdatSelectionKind(group, LLVMNoDeduplicateComdatSelectionKind);
    LLVMSetComdat(function, group);
}

bool pipeline_run(Module *module) {
    if (module_is_optimized(module) && !(optimize(module) && run_late_passes(module))) return false;
    ValueList functions = definitions_of(module);
    EACH (function, functions) {
        LLVMSetSection(*function, CILC_CODE_SECTION);
        // A debugger would take a function without lines for the last line before it in its section.
        if (module_is_optimized(module) || module->graph->image->has_debug_info) give_own_section(module, *function);
    }
    return true;
}

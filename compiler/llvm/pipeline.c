#include "compiler/llvm/pipeline.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/llvm/data.h"
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"
#include "runtime/abi/trace.h"

// Most methods are wrappers. Inlining them cheaply first spares the full pipeline from optimising each on its own.
static const char early_passes[] = "globaldce,function(sroa,early-cse,simplifycfg),"
                                   "cgscc(inline,function<eager-inv>(sroa,early-cse,simplifycfg),function-attrs),"
                                   "globaldce";
static const char speed_passes[] = "default<O2>";
static const char size_passes[] =
    "elim-avail-extern,function(instcombine<no-verify-fixpoint>,simplifycfg),constmerge,globaldce";
static const char stack_object_passes[] = "simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>";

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

static bool optimize(Module *module) {
    if (!run_passes(module, NULL, early_passes)) return false;
    data_fold_object_loads(module);
    if (module->effort == EFFORT_SIZE) return run_passes(module, NULL, size_passes);
    if (!run_passes(module, NULL, speed_passes)) return false;
    ValueList functions = definitions_of(module);
    EACH (function, functions)
        if (move_objects_to_stack(module, *function) && !run_passes(module, *function, stack_object_passes))
            return false;
    return true;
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

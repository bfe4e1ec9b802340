#include "compiler/analysis/compilation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/analysis/expand.h"
#include "compiler/analysis/peel.h"
#include "compiler/analysis/switches.h"
#include "compiler/image/build_image.h"
#include "compiler/import/hardware_intrinsics.h"
#include "compiler/import/overlay.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"
#include "compiler/profile/instrument.h"

struct Compilation {
    Arena arena;
    CompilationOptions options;
    ImporterOptions program;
    RootOptions roots;
    SymbolTable *symbols;
    Evaluator *evaluator;
    Importer *importer;
    World *world;
    Instrumenter instrumenter;
    ProgramImage image;
};

static void dump_function(const Compilation *compilation, const IrFunction *function) {
    const char *reason;
    const Symbol *cause = world_cause(compilation->world, function->symbol, &reason);
    if (cause) fprintf(compilation->options.ir_dump, "# \"%s\" %s\n", cause->name, reason);
    Method *method = function->symbol->method;
    const char *obstacle = method && strcmp(method->name, ".cctor") == 0
                               ? evaluator_obstacle(compilation->evaluator, method->owner)
                               : NULL;
    if (obstacle) fprintf(compilation->options.ir_dump, "# left to run time: it %s\n", obstacle);
    if (function->counts.count)
        fprintf(compilation->options.ir_dump, "# entries in the profile: %" PRIu64 "\n", function->counts.items[0]);
    ir_print(compilation->options.ir_dump, function);
}

// For tests of the JIT: the program's own methods go through it, though the analysis has read them as usual.
static bool forces_jit(const Compilation *compilation) {
    return compilation->options.reflection.allows_jit && getenv("CILC_FORCE_JIT");
}

// A function that is only marked as deferred is hidden from the JIT, which makes its own copy. That is all that can be
// done for a body that allows a null `this`.
static IrFunction *function_of(Compilation *compilation, const Symbol *symbol) {
    IrFunction *function = import_function(compilation->importer, symbol);
    if (!forces_jit(compilation) || symbol->kind != SYMBOL_METHOD) return function;
    const Assembly *assembly = symbol->method->owner->assembly;
    if (!assembly->is_framework && !symbol->index)
        return import_deferred(compilation->importer, symbol, &compilation->arena);
    bool hides_library = strcmp(getenv("CILC_FORCE_JIT"), "library") == 0 && assembly != compilation->options.overlay &&
                         !strstr(symbol->name, X86_NAME_SPACE);
    if (!assembly->is_framework || hides_library) function->flags |= IR_FUNCTION_DEFERRED;
    return function;
}

// What happens to each function that ends up in the program.
static IrFunction *finish_function(void *context, const Symbol *symbol) {
    Compilation *compilation = context;
    IrFunction *function = function_of(compilation, symbol);
    if (world_is_spare(compilation->world, symbol)) function->flags |= IR_FUNCTION_COLD;
    if (compilation->options.profile) profile_annotate(compilation->options.profile, function);
    if (compilation->options.ir_dump) dump_function(compilation, function);
    if (compilation->options.generates_profile) instrument_function(&compilation->instrumenter, function);
    bool may_grow = compilation->options.optimize && !compilation->options.prefers_size;
    if (may_grow && symbol->kind == SYMBOL_METHOD) peel_loops(function, &compilation->arena);
    expand_function(&(Expander){&compilation->arena, compilation->world, compilation->importer, compilation->symbols,
                                compilation->options.optimize},
                    function);
    if (getenv("CILC_VERIFY")) ir_verify(function);
    return function;
}

static MethodList root_observed_methods(Compilation *compilation) {
    const CompilationOptions *options = &compilation->options;
    if (!options->profile) return (MethodList){0};
    MethodList methods = profile_run_time_methods(options->profile, options->types, &compilation->arena);
    EACH (method, methods) VEC_PUSH(&compilation->arena, compilation->roots.hints, (RootHint){.method = *method});
    return methods;
}

static bool analyze(Compilation *compilation, bool has_metadata, Failure *failure) {
    const CompilationOptions *options = &compilation->options;
    Settings given = {options->settings.items, options->settings.count};
    ImporterOptions program = {.types = options->types,
                               .symbols = compilation->symbols,
                               .overlay = options->overlay,
                               .entry_point = options->entry_point,
                               .exports = options->exports,
                               .settings =
                                   switches_with_defaults(options->types, given, has_metadata, &compilation->arena),
                               .has_metadata = has_metadata,
                               .direct_pinvokes = options->direct_pinvokes,
                               .observed = has_metadata ? root_observed_methods(compilation) : (MethodList){0},
                               .allows_jit = options->reflection.allows_jit,
                               .cpu_level = options->cpu_level};
    if (options->debug) program.debugging = options->optimize ? DEBUGGING_NOTES : DEBUGGING_STEPS;
    compilation->evaluator = evaluator_create(&program, failure);
    if (!compilation->evaluator) return false;
    program.build_time = evaluator_values(compilation->evaluator);
    compilation->program = program;
    compilation->importer = importer_create(&program, failure);
    if (compilation->importer)
        compilation->world = world_analyze(compilation->importer, compilation->evaluator, &compilation->program,
                                           &compilation->roots, failure);
    return compilation->world;
}

static void forget_analysis(Compilation *compilation) {
    if (compilation->world) world_destroy(compilation->world);
    if (compilation->importer) importer_destroy(compilation->importer);
    if (compilation->evaluator) evaluator_destroy(compilation->evaluator);
    compilation->world = NULL;
    compilation->importer = NULL;
    compilation->evaluator = NULL;
}

static void dump_need_for_metadata(const Compilation *compilation) {
    const char *reason = "needs metadata";
    for (const Symbol *symbol = world_need_for_metadata(compilation->world); symbol;) {
        fprintf(compilation->options.ir_dump, "# \"%s\" %s\n", symbol->name, reason);
        symbol = world_cause(compilation->world, symbol, &reason);
    }
}

// The first analysis takes the world to be closed. What it found is of no use if it was not.
static bool analyze_in_right_tier(Compilation *compilation, Failure *failure) {
    const ReflectionOptions *reflection = &compilation->options.reflection;
    if (!analyze(compilation, false, failure)) return false;
    if (!world_need_for_metadata(compilation->world) && !forces_jit(compilation)) return true;
    if (compilation->options.ir_dump) dump_need_for_metadata(compilation);
    forget_analysis(compilation);
    return (!reflection->find_roots || reflection->find_roots(reflection->context, &compilation->roots, failure)) &&
           analyze(compilation, true, failure);
}

static bool compile(Compilation *compilation, Failure *failure) {
    const CompilationOptions *options = &compilation->options;
    if (!analyze_in_right_tier(compilation, failure)) return false;
    compilation->instrumenter = (Instrumenter){.arena = &compilation->arena,
                                               .symbols = compilation->symbols,
                                               .world = compilation->world,
                                               .has_jit = importer_has_jit(&compilation->program)};
    compilation->image = build_image(&(ImageSources){.arena = &compilation->arena,
                                                     .program = &compilation->program,
                                                     .framework = options->reflection.framework,
                                                     .importer = compilation->importer,
                                                     .evaluator = compilation->evaluator,
                                                     .world = compilation->world,
                                                     .function_of = finish_function,
                                                     .context = compilation});
    compilation->image.has_debug_info = options->debug;
    if (options->generates_profile) instrument_image(&compilation->instrumenter, &compilation->image);
    return true;
}

Compilation *compilation_run(const CompilationOptions *options, Failure *failure) {
    Compilation *compilation = calloc(1, sizeof *compilation);
    if (!compilation) abort();
    *compilation = (Compilation){.options = *options, .symbols = symbol_table_create()};
    if (compile(compilation, failure)) return compilation;
    compilation_destroy(compilation);
    return NULL;
}

const ProgramImage *compilation_image(const Compilation *compilation) {
    return &compilation->image;
}

const World *compilation_world(const Compilation *compilation) {
    return compilation->world;
}

DynamicCalls compilation_dynamic_calls(const Compilation *compilation) {
    return world_dynamic_calls(compilation->world);
}

void compilation_destroy(Compilation *compilation) {
    forget_analysis(compilation);
    symbol_table_destroy(compilation->symbols);
    arena_release(&compilation->arena);
    free(compilation);
}

static bool every_patch_matches(Assembly *assembly, bool has_metadata, Failure *failure) {
    Arena scratch = {0};
    Overlay overlay;
    bool ok = overlay_load(&overlay, assembly, has_metadata, &scratch, failure) && overlay_match_all(&overlay, failure);
    arena_release(&scratch);
    return ok;
}

bool overlay_check(TypeSystem *types, Assembly *overlay, Failure *failure) {
    for (int has_metadata = 0; has_metadata < 2; has_metadata++) {
        if (!every_patch_matches(overlay, has_metadata, failure)) return false;
        ImporterOptions options = {.types = types, .overlay = overlay, .has_metadata = has_metadata};
        Importer *importer = importer_create(&options, failure);
        if (!importer) return false;
        importer_destroy(importer);
    }
    return true;
}

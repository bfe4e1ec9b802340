#include "compiler/driver/driver.h"

#include <time.h>

#include "compiler/driver/application.h"
#include "compiler/driver/c_header.h"
#include "compiler/driver/cache_settings.h"
#include "compiler/driver/debug_file.h"
#include "compiler/driver/depfile.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/link.h"
#include "compiler/driver/native_libraries.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/program.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/workspace.h"
#include "compiler/inspect/why.h"
#include "compiler/trace/data_object.h"
#include "compiler/trace/trace_table.h"

typedef struct {
    const Options *options;
    Arena arena;
    Installation installation;
    Program program;
    Application application;
    Profile profile;
    const char *workspace;
    Compilation *compilation;
    ObjectCache *cache;
    Link link;
    const char *draft, *trace_table, *result, *debug_file; // Files in the workspace.
    Failure failure;
} Build;

static bool report_failure(const Build *build) {
    return report(ERROR_COMPILATION, "cannot compile '%s': %s", build->options->input, build->failure.message);
}

static bool load_profile(Build *build) {
    const char *path = build->options->profile;
    if (!path) return true;
    FILE *file = fopen(path, "re");
    if (!file)
        return report(ERROR_UNREADABLE_FILE,
                      "cannot read the profile '%s': %m; run a build with --profile-generate to record it", path);
    bool ok = profile_read(&build->profile, file, &build->arena, &build->failure);
    fclose(file);
    return ok || report(ERROR_BAD_PROFILE, "the profile '%s' is %s: %s; record it again with --profile-generate", path,
                        build->failure.kind == FAILURE_NOT_SUPPORTED ? "too new" : "damaged", build->failure.message);
}

static bool load(Build *build) {
    return cache_settings_read(&build->cache, &build->arena) && load_profile(build) &&
           application_check_files(build->options) && installation_find(&build->installation, &build->arena) &&
           program_open(&build->program, build->options, &build->installation, &build->arena);
}

static bool prepare(Build *build) {
    const Options *options = build->options;
    if (!outputs_check(options, &build->program, &build->arena)) return false;
    if (options->debug) debug_file_check_lines(build->program.assembly);
    build->workspace = workspace_create(options->output, options->keep_temporaries, &build->arena);
    if (!build->workspace) return false;
    build->draft = arena_printf(&build->arena, "%s/draft", build->workspace);
    build->trace_table = arena_printf(&build->arena, "%s/trace_table.o", build->workspace);
    build->result = arena_printf(&build->arena, "%s/result", build->workspace);
    build->debug_file = arena_printf(&build->arena, "%s/debug", build->workspace);
    build->link = (Link){.options = options,
                         .installation = &build->installation,
                         .exports = &build->program.exports,
                         .workspace = build->workspace,
                         .keeps_debug = options->debug,
                         .arena = &build->arena};
    native_libraries_add_to_link(&build->link);
    return link_prepare(&build->link);
}

static bool analyse(Build *build) {
    build->application = (Application){&build->program, build->options, &build->arena};
    CompilationOptions options = {
        .types = build->program.types,
        .overlay = build->program.overlay,
        .entry_point = build->program.entry_point,
        .exports = {build->program.exports.methods.items, build->program.exports.methods.count},
        .settings = build->program.settings,
        .direct_pinvokes = {build->options->direct_pinvokes.items, build->options->direct_pinvokes.count},
        .cpu_level = build->options->cpu_level,
        .optimize = build->options->optimize,
        .prefers_size = build->options->prefers_size,
        .debug = build->options->debug,
        .reflection = application_reflection(&build->application),
        .generates_profile = build->options->generates_profile,
        .profile = build->options->profile ? &build->profile : NULL,
        .ir_dump = build->options->dump_ir ? stdout : NULL,
    };
    build->compilation = compilation_run(&options, &build->failure);
    fflush(stdout); // The dump is most wanted when a later phase crashes.
    if (!build->compilation) return report_failure(build);
    application_warn_of_dynamic_code(build->compilation);
    native_libraries_check_direct(&build->program, build->options);
    return true;
}

static bool generate_code(Build *build) {
    BackendOptions options = {
        .optimize = build->options->optimize,
        .prefers_size = build->options->prefers_size,
        .for_any_linker = output_is_relocatable(build->options->kind),
        .cpu = build->options->cpu,
        .threads = build->options->threads,
        .folder = build->workspace,
        .cache = build->cache,
        .on_progress = progress_set_percent,
        .llvm_prefix = build->options->emit_llvm ? build->options->output : NULL,
    };
    const ProgramImage *image = compilation_image(build->compilation);
    return backend_compile(image, &options, &build->arena, &build->link.objects, &build->failure) ||
           report_failure(build);
}

static bool write_metadata(Build *build) {
    Bytes metadata = compilation_image(build->compilation)->metadata;
    if (!metadata.size) return true;
    const char *path = arena_printf(&build->arena, "%s/metadata.o", build->workspace);
    VEC_PUSH(&build->arena, build->link.objects, path);
    return data_object_write(path, "cilc_metadata", metadata, &build->failure) || report_failure(build);
}

static bool lay_out_code(Build *build) {
    return link_draft(&build->link, build->draft);
}

static bool write_trace_table(Build *build) {
    const ProgramImage *image = compilation_image(build->compilation);
    return trace_table_write(build->draft, image, build->trace_table, &build->failure) || report_failure(build);
}

static bool link_output(Build *build) {
    if (debug_file_path(build->options, &build->arena))
        return debug_file_link(&build->link, build->trace_table, build->result, build->debug_file);
    return link_final(&build->link, build->trace_table, build->result);
}

// The output goes last, so that it stays as it was if anything fails.
static bool publish(Build *build) {
    const Options *options = build->options;
    Arena *arena = &build->arena;
    const char *rules = options->depfile ? depfile_text(options, &build->program, &build->installation, arena) : "";
    if (!rules || !native_libraries_publish(&build->program, &build->link)) return false;
    if (options->depfile && !workspace_publish_text(build->workspace, rules, options->depfile, arena)) return false;
    if (options->header && !workspace_publish_text(build->workspace, c_header_text(&build->program.exports, arena),
                                                   options->header, arena))
        return false;
    const char *debug_output = debug_file_path(options, arena);
    return debug_output ? workspace_publish_pair(build->debug_file, debug_output, build->result, options->output)
                        : workspace_publish(build->result, options->output);
}

static const struct {
    const char *name;
    bool (*run)(Build *build);
} phases[] = {
    {"load", load},
    {"prepare", prepare},
    {"analyse", analyse},
    {"generate code", generate_code},
    {"metadata", write_metadata},
    {"draft link", lay_out_code},
    {"trace table", write_trace_table},
    {"final link", link_output},
    {"publish", publish},
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show_timing(const Build *build, const char *name, double start) {
    if (build->options->timings) progress_print("%-14s %7.3f s\n", name, seconds_now() - start);
}

static bool run_phases(Build *build) {
    double build_start = seconds_now();
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        double start = seconds_now();
        progress_set_phase(phases[i].name);
        if (!phases[i].run(build)) return false;
        show_timing(build, phases[i].name, start);
    }
    show_timing(build, "total", build_start);
    if (build->options->timings && build->cache && build->options->optimize)
        progress_print("%-14s %u from the cache, %u compiled\n", "partitions", build->cache->fetched,
                       build->cache->compiled);
    return true;
}

static void release(Build *build) {
    workspace_destroy();
    if (build->compilation) compilation_destroy(build->compilation);
    program_close(&build->program);
    arena_release(&build->arena);
}

bool driver_build(const Options *options) {
    Build build = {.options = options};
    bool ok = run_phases(&build);
    release(&build);
    return ok;
}

static bool explain(const Build *build, const char *name) {
    if (why_print(stdout, build->compilation, name)) return finish_output(stdout, "the chain");
    return report(
        ERROR_NO_MATCH,
        "the compiled program has no method or type '%s': nothing reaches it, or each use of it is inlined or "
        "evaluated at build time; check the name with cilc inspect or cilc size",
        name);
}

bool driver_explain(const Options *options, const char *name) {
    Build build = {.options = options};
    bool ok = load(&build) && analyse(&build) && explain(&build, name);
    release(&build);
    return ok;
}

// Each module is one job. What a job writes depends on the image and the options alone, whichever thread takes it.
#include "compiler/llvm/backend.h"

#include <llvm-c/Analysis.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "compiler/llvm/data.h"
#include "compiler/llvm/debug_info.h"
#include "compiler/llvm/heat.h"
#include "compiler/llvm/lower.h"
#include "compiler/llvm/module_key.h"
#include "compiler/llvm/pipeline.h"

typedef struct {
    const Partition *partition; // NULL for the data.
    const char *name, *object_path;
    Failure failure;
} Job;

typedef struct {
    const BackendOptions *options;
    bool verifies;
    ProgramGraph graph;
    PartitionPlan plan;
    VEC(Job) jobs;
    atomic_uint next_job;
    uint64_t weight;
    _Atomic uint64_t finished_weight;
} Backend;

static bool verify(const Backend *backend, Module *module) {
    if (!backend->verifies) return true;
    char *message;
    if (!LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message)) {
        LLVMDisposeMessage(message);
        return true;
    }
    for (LLVMValueRef next = LLVMGetFirstFunction(module->llvm); next; next = LLVMGetNextFunction(next)) {
        size_t length;
        if (!LLVMIsDeclaration(next) && LLVMVerifyFunction(next, LLVMReturnStatusAction))
            return module_fail(module, arena_printf(&module->arena, "verify %s", LLVMGetValueName2(next, &length)),
                               message);
    }
    return module_fail(module, "verify a module", message);
}

static bool write_text(const Backend *backend, const Job *job, Module *module) {
    if (!backend->options->llvm_prefix) return true;
    const char *path = arena_printf(&module->arena, "%s.%s.ll", backend->options->llvm_prefix, job->name);
    char *message;
    return !LLVMPrintModuleToFile(module->llvm, path, &message) ||
           module_fail(module, arena_printf(&module->arena, "write %s", path), message);
}

static bool write_object(const Backend *backend, const Job *job, Module *module) {
    char *message;
    return write_text(backend, job, module) && verify(backend, module) &&
           (!LLVMTargetMachineEmitToFile(module->machine, module->llvm, job->object_path, LLVMObjectFile, &message) ||
            module_fail(module, arena_printf(&module->arena, "write %s", job->object_path), message));
}

static bool compile_lowered(const Backend *backend, const Job *job, Module *module) {
    return (!module_is_optimized(module) || verify(backend, module)) && pipeline_run(module) &&
           write_object(backend, job, module);
}

// Unoptimised code is quick to make, and holds header numbers that any new type changes. Whoever asks for a module's
// text or its verification needs the passes to run.
static bool compile_partition(const Backend *backend, const Job *job, Module *module) {
    module->partition = job->partition;
    if (!lower_partition(module, job->partition, backend->plan.is_exported)) return false;
    ObjectCache *cache = backend->options->cache;
    if (!cache || !module_is_optimized(module)) return compile_lowered(backend, job, module);
    MapKey key = module_key(module);
    if (!backend->verifies && !backend->options->llvm_prefix && object_cache_fetch(cache, key, job->object_path))
        return true;
    if (!compile_lowered(backend, job, module)) return false;
    object_cache_store(cache, key, job->object_path);
    return true;
}

static bool compile_data(const Backend *backend, const Job *job, Module *module) {
    data_define_all(module);
    debug_info_describe_data(module);
    return write_object(backend, job, module);
}

static bool run_job(const Backend *backend, Job *job) {
    Module module;
    Effort effort = job->partition ? job->partition->effort : EFFORT_NONE;
    bool ok = module_open(&module, &backend->graph, effort, backend->options->cpu, &job->failure) &&
              (job->partition ? compile_partition : compile_data)(backend, job, &module);
    module_close(&module);
    return ok;
}

static void note_progress(Backend *backend, const Job *job) {
    if (!job->partition || !backend->weight || !backend->options->on_progress) return;
    backend->options->on_progress(
        (uint32_t)((backend->finished_weight += job->partition->weight) * 100 / backend->weight));
}

// Jobs start in order, so the first one to fail always runs, whatever the timing.
static void *work(void *argument) {
    Backend *backend = argument;
    for (unsigned index; (index = backend->next_job++) < backend->jobs.count;) {
        if (!run_job(backend, &backend->jobs.items[index])) backend->next_job = backend->jobs.count;
        note_progress(backend, &backend->jobs.items[index]);
    }
    return NULL;
}

static void run_jobs(Backend *backend, Arena *arena) {
    enum { STACK_SIZE = 64 << 20 }; // LLVM recurses as deeply as a function's expressions nest.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    VEC(pthread_t) workers = {0};
    pthread_t worker;
    while (workers.count < backend->options->threads && workers.count < backend->jobs.count &&
           pthread_create(&worker, &attributes, work, backend) == 0)
        VEC_PUSH(arena, workers, worker);
    pthread_attr_destroy(&attributes);
    if (!workers.count) work(backend);
    EACH (started, workers) pthread_join(*started, NULL);
}

// The data has no weight, but it is never in the cache.
static uint64_t job_cost(const Job *job) {
    if (!job->partition) return UINT64_MAX;
    return (uint64_t)job->partition->weight * (job->partition->effort == EFFORT_SPEED ? 2 : 1);
}

static int costliest_first(const void *left, const void *right) {
    const Job *first = left, *second = right;
    if (job_cost(first) != job_cost(second)) return job_cost(first) > job_cost(second) ? -1 : 1;
    return strcmp(first->name, second->name);
}

static void add_job(Backend *backend, Arena *arena, const Partition *partition) {
    const char *kind = partition && partition->effort == EFFORT_SIZE ? "cold" : "code";
    const char *name = partition ? arena_printf(arena, "%s%u", kind, backend->jobs.count) : "data";
    const char *path = arena_printf(arena, "%s/%s.o", backend->options->folder, name);
    VEC_PUSH(arena, backend->jobs, (Job){.partition = partition, .name = name, .object_path = path});
    if (partition) backend->weight += partition->weight;
}

static bool check_jobs(const Backend *backend, Failure *failure) {
    EACH (job, backend->jobs)
        if (job->failure.kind != FAILURE_NONE) return fail(failure, job->failure.kind, "%s", job->failure.message);
    return true;
}

bool backend_compile(const ProgramImage *image, const BackendOptions *options, Arena *arena, PathList *objects,
                     Failure *failure) {
    Arena scratch = {0};
    Backend backend = {.options = options, .verifies = getenv("CILC_VERIFY") != NULL};
    bool ok = program_graph_build(&backend.graph, image, &scratch, failure);
    if (ok) {
        if (image->has_debug_info) debug_name_types(&backend.graph, &scratch);
        if (options->prefers_size) heat_prefer_size(&backend.graph);
        heat_measure(&backend.graph, &scratch);
        backend.graph.has_header_symbols = options->optimize && !options->for_any_linker;
        backend.plan = partition_program(&backend.graph, options, &scratch);
        add_job(&backend, &scratch, NULL);
        EACH (partition, backend.plan.partitions) add_job(&backend, &scratch, partition);
        EACH (job, backend.jobs) VEC_PUSH(arena, *objects, arena_printf(arena, "%s", job->object_path));
        qsort(backend.jobs.items, backend.jobs.count, sizeof(Job), costliest_first);
        run_jobs(&backend, &scratch);
        if (options->cache) object_cache_trim(options->cache);
        ok = check_jobs(&backend, failure);
    }
    arena_release(&scratch);
    return ok;
}

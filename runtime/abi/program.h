// program.h: what the compiler tells the runtime about the whole program.
#pragma once
#include "runtime/abi/metadata.h"

// The managed methods that C calls: the static methods of Cilc.Exports in corlib-stubs. All are always compiled.
//      member           method          result, parameters
#define CILC_EXPORTS(X)                                                                                                \
    X(run_main, "RunMain", int32_t, (int32_t argc, char **argv))                                                       \
    X(throw_out_of_memory, "ThrowOutOfMemory", void, (void))                                                           \
    X(throw_array_too_large, "ThrowArrayTooLarge", void, (void))                                                       \
    X(throw_overflow, "ThrowOverflow", void, (void))                                                                   \
    X(throw_missing_dispatch, "ThrowMissingDispatch", void, (const CilcMethodTable *table))                            \
    X(run_filter, "RunFilter", int32_t, (const void *filter, CilcObject *exception, void *frame))

typedef struct {
    const char *key, *value;
} CilcSetting;

typedef struct {
#define X(member, method, result, parameters) result(*member) parameters;
    CILC_EXPORTS(X)
#undef X

    // The static fields that hold references, to be scanned conservatively.
    void **static_roots, **static_roots_end;

    // The size of each thread's block of thread statics, which is zeroed, aligned to 64 and scanned conservatively.
    uint64_t thread_statics_size;

    const CilcMethodTable *string_table;
    const CilcMethodTable *runtime_type_table;

    // The model for array types made at run time: System.Array's table, whose vtable is filled for all of Object's
    // slots and whose dispatch map also serves the generic interfaces of vectors.
    const CilcMethodTable *array_table;

    // Without a loader: every array, pointer and byref type of the image, so that none is made a second time.
    const CilcMethodTable *const *composite_types;
    uint64_t composite_type_count;

    const CilcAssembly *const *assemblies; // The entry assembly is first.
    uint64_t assembly_count;

    const CilcSetting *settings; // For AppContext: runtimeconfig.json's properties and the feature switches.
    uint64_t setting_count;

    uint64_t cpu_level; // 2 or 3, for x86-64-v2 or v3.

    const CilcLoaderHooks *loader; // NULL in a program without metadata.
    const struct CilcJit *jit;     // NULL in one without the JIT.
} CilcProgram;

extern const CilcProgram cilc_program __attribute__((visibility("hidden")));

// importer.h: the one place that knows what CIL means. It gives the IR of any code symbol.
//
// Constants are folded and dead branches dropped as it goes, so nothing in them is ever mentioned. Every function may
// be called from several threads.
#pragma once
#include "compiler/ir/ir.h"
#include "runtime/abi/program.h"

typedef struct Importer Importer;

typedef struct {
    const CilcSetting *items;
    uint32_t count;
} Settings;

// Each is LIBRARY or LIBRARY!FUNCTION. The linker binds the P/Invokes that they name.
typedef struct {
    const char *const *items;
    uint32_t count;
} DirectPInvokes;

typedef struct {
    const Symbol *symbol; // NULL for a number.
    int64_t bits;         // As IR_CONSTANT holds them, or the symbol's addend.
} BuildTimeValue;

// The results of static constructors that ran at build time. With no functions, all are left to run time. Both are
// called under the importer's lock.
typedef struct {
    void *context;
    // True if the type's static constructor has run.
    bool (*evaluate)(void *context, Type *type);
    // What a SYMBOL_STATIC or SYMBOL_OBJECT holds when the program starts. False if that is not known.
    bool (*read)(void *context, const Symbol *symbol, uint32_t offset, IrType memory_type, BuildTimeValue *value);
} BuildTimeValues;

// What is done for a debugger. See debugging.c.
typedef enum { DEBUGGING_OFF, DEBUGGING_NOTES, DEBUGGING_STEPS } Debugging;

typedef struct {
    TypeSystem *types;
    SymbolTable *symbols;
    Assembly *overlay;
    Method *entry_point; // In a library, the first export.
    MethodList exports;  // None in a program.
    MethodList observed; // A profile saw these run, so they are compiled however deeply they nest.
    Settings settings;
    DirectPInvokes direct_pinvokes;
    uint32_t cpu_level;
    BuildTimeValues build_time;
    Debugging debugging;
    bool has_metadata;   // The program's tier, which chooses among the overlay's patches.
    bool allows_jit;     // If the program turns out to need it.
    bool is_at_run_time; // This importer is the JIT's, so generic recursion has no budget.
} ImporterOptions;

static inline bool importer_has_jit(const ImporterOptions *options) {
    return options->has_metadata && options->allows_jit;
}

typedef enum {
#define HELPER(id, type, name) HELPER_##id,
#include "compiler/import/helpers.def"
#undef HELPER
    HELPER_COUNT
} Helper;

// NULL if the overlay does not fit the framework.
Importer *importer_create(const ImporterOptions *options, Failure *failure);
void importer_destroy(Importer *importer);

// Cached, and never NULL: what cannot be compiled becomes a function that throws what .NET would.
IrFunction *import_function(Importer *importer, const Symbol *symbol);

// The same in the caller's arena, to be changed and freed at will. If the failure is set, before the call or by
// it, the function only throws that.
IrFunction *import_copy(Importer *importer, const Symbol *symbol, Arena *arena, Failure *failure);

// For a SYMBOL_METHOD, a function that has the JIT compile it, and goes on there.
IrFunction *import_deferred(Importer *importer, const Symbol *symbol, Arena *arena);

const Symbol *import_helper(Importer *importer, Helper helper);

// The code that a virtual call to `method` runs on an object of exactly `type`.
const Symbol *import_dispatch_target(Importer *importer, Type *type, Method *method);

// The code that gives the Marshal class what it needs of a type, or NULL if the type has no native form.
const Symbol *import_native_description(Importer *importer, Type *type);

// Whether the method has IL, and no more than that many bytes of it.
bool import_is_short(Importer *importer, Method *method, uint32_t limit);

// The static constructor, unless there is none, it does nothing, or it has run at build time.
Method *import_static_constructor(Importer *importer, Type *type);

// Types that nest deeper are not instantiated, which ends generic recursion.
enum { MAX_INSTANTIATION_DEPTH = 16 };
uint32_t method_instantiation_depth(Method *method);

// Whether it is among the options' `observed`.
bool import_was_observed(const Importer *importer, Method *method);

// module.h: one LLVM module under construction, with its own context. It belongs to one thread.
#pragma once
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include "compiler/llvm/partition.h"
#include "metadata/support/map.h"

// Until the late passes, a header is a 32-bit pointer in this address space, cast from its table's global. LLVM folds
// the cast back, which it cannot do for a difference of addresses.
enum { HEADER_ADDRESS_SPACE = 271 };

//  id          name
#define MODULE_ATTRIBUTES(X)                                                                                           \
    X(ALWAYS_INLINE, "alwaysinline")                                                                                   \
    X(CAPTURES, "captures")                                                                                            \
    X(COLD, "cold")                                                                                                    \
    X(DEREFERENCEABLE, "dereferenceable")                                                                              \
    X(INLINE_HINT, "inlinehint")                                                                                       \
    X(MEMORY, "memory")                                                                                                \
    X(MIN_SIZE, "minsize")                                                                                             \
    X(NO_BUILTIN, "nobuiltin")                                                                                         \
    X(NO_INLINE, "noinline")                                                                                           \
    X(NO_MERGE, "nomerge")                                                                                             \
    X(NO_RETURN, "noreturn")                                                                                           \
    X(NO_UNWIND, "nounwind")                                                                                           \
    X(NON_NULL, "nonnull")                                                                                             \
    X(OPT_SIZE, "optsize")                                                                                             \
    X(SPECULATABLE, "speculatable")                                                                                    \
    X(UNWIND_TABLE, "uwtable")                                                                                         \
    X(WILL_RETURN, "willreturn")

#define MODULE_METADATA(X)                                                                                             \
    X(ALIGN, "align")                                                                                                  \
    X(DEREFERENCEABLE_OR_NULL, "dereferenceable_or_null")                                                              \
    X(INVARIANT_GROUP, "invariant.group")                                                                              \
    X(INVARIANT_LOAD, "invariant.load")                                                                                \
    X(NO_UNDEF, "noundef")                                                                                             \
    X(NON_NULL, "nonnull")                                                                                             \
    X(NON_TEMPORAL, "nontemporal")                                                                                     \
    X(RANGE, "range")                                                                                                  \
    X(PROFILE, "prof")                                                                                                 \
    X(TBAA, "tbaa")

#define X(id, name) ATTRIBUTE_##id,
typedef enum { MODULE_ATTRIBUTES(X) ATTRIBUTE_COUNT } Attribute;
#undef X

#define X(id, name) METADATA_##id,
typedef enum { MODULE_METADATA(X) METADATA_COUNT } MetadataKind;
#undef X

typedef struct {
    const ProgramGraph *graph;
    const Partition *partition; // NULL for the data.
    Effort effort;
    Failure *failure;
    Arena arena;

    LLVMContextRef context;
    LLVMModuleRef llvm;
    LLVMTargetMachineRef machine;
    LLVMBuilderRef builder;
    LLVMTypeRef types[IR_U16 + 1];
    unsigned attribute_kinds[ATTRIBUTE_COUNT], metadata_kinds[METADATA_COUNT];

    // Passes delete globals, so these three are good only while lowering. Later code finds globals by name.
    Map globals, clauses; // By symbol.
    Map alias_tags;

    VEC(const DataObject *) mentioned_data;
} Module;

// The module must be closed even when this fails.
bool module_open(Module *module, const ProgramGraph *graph, Effort effort, const char *cpu, Failure *failure);
void module_close(Module *module);

// Adds declarations or definitions that are written as LLVM's text.
bool module_link_text(Module *module, const char *text);

// Reports and frees a message that LLVM has allocated. Always false.
bool module_fail(Module *module, const char *action, char *message);

static inline bool module_is_optimized(const Module *module) {
    return module->effort != EFFORT_NONE;
}

LLVMTypeRef module_signature_type(Module *module, const IrSignature *signature);
LLVMValueRef module_integer(Module *module, IrType type, int64_t value);

// The global of a symbol, declared on first use.
LLVMValueRef module_symbol(Module *module, const Symbol *symbol);
LLVMValueRef module_symbol_address(Module *module, const Symbol *symbol, int32_t addend);

// A C function, declared with this type unless the module has it already.
LLVMValueRef module_external_function(Module *module, const char *name, LLVMTypeRef type);

// The IR_HEADER that stands for a method table.
LLVMValueRef module_header(Module *module, const Symbol *table);

// The absolute symbol whose value is the table's header.
const char *module_header_name(Module *module, const Symbol *table);

// To a function or a call. `index` is LLVM's: the function, the result, or a parameter counted from 1.
void module_add_attribute_at(Module *module, LLVMValueRef target, LLVMAttributeIndex index, Attribute attribute,
                             uint64_t value);
void module_add_attribute(Module *module, LLVMValueRef target, Attribute attribute);

void module_set_metadata(Module *module, LLVMValueRef instruction, MetadataKind kind, unsigned count,
                         LLVMValueRef *operands);

// That a conditional branch takes its first target.
void module_set_likelihood(Module *module, LLVMValueRef branch, float likelihood);

#define VALUE_LIST(...)                                                                                                \
    (unsigned)COUNT_OF(((LLVMValueRef[]){__VA_ARGS__})), (LLVMValueRef[]) {                                            \
        __VA_ARGS__                                                                                                    \
    }

// The rest emit at the builder's position.
LLVMValueRef module_call(Module *module, LLVMValueRef function, unsigned count, LLVMValueRef *arguments);

// A stack slot in the function's entry block, wherever the builder is.
LLVMValueRef module_entry_alloca(Module *module, LLVMValueRef function, LLVMTypeRef type, unsigned alignment);

// A use that no pass removes or moves across a memory access, and that costs no instruction.
void module_keep_alive(Module *module, LLVMValueRef value);

// NULL when LLVM has no such intrinsic.
LLVMValueRef module_intrinsic(Module *module, const char *name, unsigned overload_count, LLVMTypeRef *overloads);

// cilc_type_base plus a header that is an i32.
LLVMValueRef module_table_of(Module *module, LLVMValueRef header);

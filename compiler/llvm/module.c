#include "compiler/llvm/module.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <pthread.h>

#include "compiler/llvm/data.h"
#include "metadata/support/text.h"

static const char triple[] = "x86_64-unknown-linux-gnu";

static void initialize_llvm(void) {
    static const char *const arguments[] = {
        "cilc",
        "-accel-tables=Disable",          // Nothing looks up names in the DWARF.
        "-inlinehint-threshold=3000",     // AggressiveInlining is nearly an order.
        "-no-x86-call-frame-opt",         // Pushed arguments would need DW_CFA_GNU_args_size in the unwinder.
        "-use-unknown-locations=Disable", // Only calls need rows in the line table.
        "-min-jump-table-entries=17",     // Four comparisons are predicted better than one indirect jump.
        "-unroll-runtime=false",          // It adds much code, and most loops are short.
        "-x86-cmov-converter=false",      // Choices that depend on data are seldom predictable.
        // Changing one byte of a field's flags would stall the next load of the whole field.
        "-combiner-reduce-load-op-store-width=false",
        "-combiner-shrink-load-replace-store-with-store=false",
    };
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
}

bool module_fail(Module *module, const char *action, char *message) {
    fail(module->failure, FAILURE_NOT_SUPPORTED, "LLVM could not %s: %s", action, message);
    LLVMDisposeMessage(message);
    return false;
}

static bool create_machine(Module *module, const char *cpu) {
    static const LLVMCodeGenOptLevel levels[] = {[EFFORT_NONE] = LLVMCodeGenLevelNone,
                                                 [EFFORT_SIZE] = LLVMCodeGenLevelLess,
                                                 [EFFORT_SPEED] = LLVMCodeGenLevelDefault};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_llvm);
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) return module_fail(module, "find its target", message);
    module->machine =
        LLVMCreateTargetMachine(target, triple, cpu, "", levels[module->effort], LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(module->machine);
    LLVMSetModuleDataLayout(module->llvm, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module->llvm, triple);
    return true;
}

static void create_types(Module *module) {
    LLVMContextRef context = module->context;
    LLVMTypeRef *types = module->types;
    types[IR_VOID] = LLVMVoidTypeInContext(context);
    types[IR_I8] = types[IR_U8] = LLVMInt8TypeInContext(context);
    types[IR_I16] = types[IR_U16] = LLVMInt16TypeInContext(context);
    types[IR_I32] = LLVMInt32TypeInContext(context);
    types[IR_I64] = LLVMInt64TypeInContext(context);
    types[IR_F32] = LLVMFloatTypeInContext(context);
    types[IR_F64] = LLVMDoubleTypeInContext(context);
    types[IR_REF] = types[IR_PTR] = LLVMPointerTypeInContext(context, 0);
    types[IR_HEADER] =
        module_is_optimized(module) ? LLVMPointerTypeInContext(context, HEADER_ADDRESS_SPACE) : types[IR_I32];
    types[IR_V128] = LLVMVectorType(types[IR_I64], 2);
    types[IR_V256] = LLVMVectorType(types[IR_I64], 4);
}

static void look_up_kinds(Module *module) {
#define X(id, name) module->attribute_kinds[ATTRIBUTE_##id] = LLVMGetEnumAttributeKindForName(name, sizeof name - 1);
    MODULE_ATTRIBUTES(X)
#undef X
#define X(id, name)                                                                                                    \
    module->metadata_kinds[METADATA_##id] = LLVMGetMDKindIDInContext(module->context, name, sizeof name - 1);
    MODULE_METADATA(X)
#undef X
}

bool module_open(Module *module, const ProgramGraph *graph, Effort effort, const char *cpu, Failure *failure) {
    *module = (Module){.graph = graph, .effort = effort, .failure = failure, .context = LLVMContextCreate()};
    LLVMContextSetDiscardValueNames(module->context, true);
    module->llvm = LLVMModuleCreateWithNameInContext("cilc", module->context);
    module->builder = LLVMCreateBuilderInContext(module->context);
    create_types(module);
    look_up_kinds(module);
    return create_machine(module, cpu);
}

void module_close(Module *module) {
    LLVMDisposeBuilder(module->builder);
    LLVMContextDispose(module->context);
    if (module->machine) LLVMDisposeTargetMachine(module->machine);
    arena_release(&module->arena);
}

bool module_link_text(Module *module, const char *text) {
    const char *source = arena_printf(&module->arena, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n%s",
                                      LLVMGetDataLayoutStr(module->llvm), triple, text);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(source, strlen(source), "runtime", true);
    LLVMModuleRef parsed;
    char *message;
    LLVMContextSetDiscardValueNames(module->context, false); // The parser needs them.
    bool failed = LLVMParseIRInContext2(module->context, buffer, &parsed, &message);
    LLVMContextSetDiscardValueNames(module->context, true);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed) return module_fail(module, "read the runtime's interface", message);
    return !LLVMLinkModules2(module->llvm, parsed) ||
           fail(module->failure, FAILURE_NOT_SUPPORTED, "LLVM could not link the runtime's interface");
}

static LLVMTypeRef result_type(Module *module, const IrSignature *signature) {
    if (signature->result_count <= 1) return module->types[signature->result_count ? signature->results[0] : IR_VOID];
    LLVMTypeRef members[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < signature->result_count; i++) members[i] = module->types[signature->results[i]];
    return LLVMStructTypeInContext(module->context, members, signature->result_count, false);
}

LLVMTypeRef module_signature_type(Module *module, const IrSignature *signature) {
    LLVMTypeRef parameters[signature->parameter_count + 1];
    for (uint32_t i = 0; i < signature->parameter_count; i++) parameters[i] = module->types[signature->parameters[i]];
    return LLVMFunctionType(result_type(module, signature), parameters, signature->parameter_count,
                            signature->is_variadic);
}

LLVMValueRef module_integer(Module *module, IrType type, int64_t value) {
    return LLVMConstInt(module->types[type], type == IR_I32 ? (uint32_t)value : (uint64_t)value, false);
}

void module_add_attribute_at(Module *module, LLVMValueRef target, LLVMAttributeIndex index, Attribute attribute,
                             uint64_t value) {
    LLVMAttributeRef created = LLVMCreateEnumAttribute(module->context, module->attribute_kinds[attribute], value);
    if (LLVMIsAFunction(target))
        LLVMAddAttributeAtIndex(target, index, created);
    else
        LLVMAddCallSiteAttribute(target, index, created);
}

void module_add_attribute(Module *module, LLVMValueRef target, Attribute attribute) {
    module_add_attribute_at(module, target, LLVMAttributeFunctionIndex, attribute, 0);
}

void module_set_metadata(Module *module, LLVMValueRef instruction, MetadataKind kind, unsigned count,
                         LLVMValueRef *operands) {
    LLVMSetMetadata(instruction, module->metadata_kinds[kind], LLVMMDNodeInContext(module->context, operands, count));
}

void module_set_likelihood(Module *module, LLVMValueRef branch, float likelihood) {
    enum { TOTAL_WEIGHT = 1 << 20 };
    static const char kind[] = "branch_weights";
    int64_t taken = (int64_t)(likelihood * TOTAL_WEIGHT);
    LLVMValueRef weights[] = {LLVMMDStringInContext(module->context, kind, sizeof kind - 1),
                              module_integer(module, IR_I32, taken),
                              module_integer(module, IR_I32, TOTAL_WEIGHT - taken)};
    module_set_metadata(module, branch, METADATA_PROFILE, COUNT_OF(weights), weights);
}

static bool has_filter(const IrFunction *function) {
    EACH (region, function->regions)
        if ((*region)->kind == IR_REGION_FILTER) return true;
    return false;
}

// Says what callers need to know. Inlined copies of a filter's clause would collapse into one.
static LLVMValueRef declare_function(Module *module, const FunctionNode *node) {
    const IrFunction *function = node->function;
    LLVMValueRef global =
        LLVMAddFunction(module->llvm, function->symbol->name, module_signature_type(module, function->signature));
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    if (!module_is_optimized(module)) return global;
    if (module->graph->prefers_size && !node->is_busy) module_add_attribute(module, global, ATTRIBUTE_OPT_SIZE);
    uint32_t flags = function->flags;
    if (flags & IR_FUNCTION_NO_RETURN) module_add_attribute(module, global, ATTRIBUTE_NO_RETURN);
    if ((flags & (IR_FUNCTION_NO_RETURN | IR_FUNCTION_COLD)) && !node->is_hot)
        module_add_attribute(module, global, ATTRIBUTE_COLD);
    if ((flags & (IR_FUNCTION_NO_RETURN | IR_FUNCTION_NO_INLINE)) || has_filter(function))
        module_add_attribute(module, global, ATTRIBUTE_NO_INLINE);
    else if (node->joins_caller && !module->graph->prefers_size)
        module_add_attribute(module, global, ATTRIBUTE_ALWAYS_INLINE);
    else if (graph_honours_hint(module->graph, node))
        module_add_attribute(module, global, ATTRIBUTE_INLINE_HINT);
    return global;
}

static LLVMValueRef find_global(Module *module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
    return function ? function : LLVMGetNamedGlobal(module->llvm, name);
}

// Only the runtime is sure to be in the same file.
static LLVMValueRef hide_if_runtime(LLVMValueRef global, const char *name) {
    if (text_starts_with(name, "cilc_")) LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

LLVMValueRef module_external_function(Module *module, const char *name, LLVMTypeRef type) {
    LLVMValueRef global = find_global(module, name);
    if (global) return global;
    global = LLVMAddFunction(module->llvm, name, type);
    module_add_attribute(module, global, ATTRIBUTE_NO_BUILTIN);
    return hide_if_runtime(global, name);
}

static LLVMValueRef declare_external(Module *module, const char *name) {
    LLVMValueRef global = find_global(module, name);
    return global ? global : hide_if_runtime(LLVMAddGlobal(module->llvm, module->types[IR_U8], name), name);
}

LLVMValueRef module_symbol(Module *module, const Symbol *symbol) {
    LLVMValueRef global = map_get(&module->globals, MAP_KEY(symbol, 0));
    if (global) return global;
    const Definition *definition = graph_definition(module->graph, symbol);
    if (definition->node) {
        global = declare_function(module, definition->node);
    } else if (definition->data) {
        global = data_declare(module, definition->data);
        VEC_PUSH(&module->arena, module->mentioned_data, definition->data);
    } else {
        global = declare_external(module, symbol->name);
    }
    map_put(&module->arena, &module->globals, MAP_KEY(symbol, 0), global);
    return global;
}

LLVMValueRef module_symbol_address(Module *module, const Symbol *symbol, int32_t addend) {
    LLVMValueRef global = module_symbol(module, symbol), offset = module_integer(module, IR_I64, addend);
    return addend ? LLVMConstGEP2(module->types[IR_U8], global, &offset, 1) : global;
}

// The fast instruction selector handles neither the casts nor absolute symbols, so plain code gets the number.
LLVMValueRef module_header(Module *module, const Symbol *table) {
    if (!module_is_optimized(module))
        return module_integer(module, IR_I32, graph_definition(module->graph, table)->header);
    return LLVMConstAddrSpaceCast(module_symbol(module, table), module->types[IR_HEADER]);
}

const char *module_header_name(Module *module, const Symbol *table) {
    return arena_printf(&module->arena, "header:%s", table->name);
}

LLVMValueRef module_call(Module *module, LLVMValueRef function, unsigned count, LLVMValueRef *arguments) {
    return LLVMBuildCall2(module->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef module_entry_alloca(Module *module, LLVMValueRef function, LLVMTypeRef type, unsigned alignment) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
    LLVMSetAlignment(slot, alignment);
    LLVMDisposeBuilder(builder);
    return slot;
}

void module_keep_alive(Module *module, LLVMValueRef value) {
    static const char constraints[] = "r,~{memory}";
    LLVMTypeRef parameter = LLVMTypeOf(value), type = LLVMFunctionType(module->types[IR_VOID], &parameter, 1, false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, constraints, sizeof constraints - 1, true, false, LLVMInlineAsmDialectATT, false);
    module_add_attribute(module, LLVMBuildCall2(module->builder, type, nothing, &value, 1, ""), ATTRIBUTE_NO_UNWIND);
}

LLVMValueRef module_intrinsic(Module *module, const char *name, unsigned overload_count, LLVMTypeRef *overloads) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return id ? LLVMGetIntrinsicDeclaration(module->llvm, id, overloads, overload_count) : NULL;
}

LLVMValueRef module_table_of(Module *module, LLVMValueRef header) {
    LLVMValueRef offset = LLVMBuildZExt(module->builder, header, module->types[IR_I64], "");
    LLVMValueRef base = LLVMGetNamedGlobal(module->llvm, "cilc_type_base");
    return LLVMBuildGEP2(module->builder, module->types[IR_U8], base, &offset, 1, "");
}

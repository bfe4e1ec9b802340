// The code generator would take a cast between a header and its table for a plain extension or truncation.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"

typedef struct {
    Module *module;
    Map tables; // From a table's global to its symbol.
} Pass;

// As an i32. The range tells the code generator that the symbol fits an immediate operand.
static LLVMValueRef header_symbol(Module *module, const Symbol *table) {
    if (!module->graph->has_header_symbols)
        return module_integer(module, IR_I32, graph_definition(module->graph, table)->header);
    const char *name = module_header_name(module, table);
    LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, name);
    if (!global) {
        static const char kind[] = "absolute_symbol";
        global = LLVMAddGlobal(module->llvm, module->types[IR_U8], name);
        LLVMSetVisibility(global, LLVMHiddenVisibility);
        LLVMMetadataRef range[] = {LLVMValueAsMetadata(module_integer(module, IR_I64, 0)),
                                   LLVMValueAsMetadata(module_integer(module, IR_I64, INT32_MAX))};
        LLVMGlobalSetMetadata(global, LLVMGetMDKindIDInContext(module->context, kind, sizeof kind - 1),
                              LLVMMDNodeInContext2(module->context, range, COUNT_OF(range)));
    }
    return LLVMConstPtrToInt(global, module->types[IR_I32]);
}

static bool is_loaded_table(const Module *module, LLVMValueRef value) {
    return LLVMIsAAddrSpaceCastInst(value) && LLVMTypeOf(value) == module->types[IR_PTR];
}

static bool has_header_at_hand(const Pass *pass, LLVMValueRef table) {
    return is_loaded_table(pass->module, table) || map_get(&pass->tables, MAP_KEY(table, 0));
}

// As an i32.
static LLVMValueRef header_of(const Pass *pass, LLVMValueRef table) {
    Module *module = pass->module;
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef word = module->types[IR_I32];
    if (is_loaded_table(module, table)) return LLVMBuildPtrToInt(builder, LLVMGetOperand(table, 0), word, "");
    const Symbol *known = map_get(&pass->tables, MAP_KEY(table, 0));
    if (known) return header_symbol(module, known);
    LLVMValueRef base = LLVMConstPtrToInt(LLVMGetNamedGlobal(module->llvm, "cilc_type_base"), word);
    return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, table, word, ""), base, "");
}

// A type test then needs no base: it compares the word in the object with an immediate.
static void compare_headers(const Pass *pass, LLVMValueRef compare) {
    LLVMValueRef left = LLVMGetOperand(compare, 0), right = LLVMGetOperand(compare, 1);
    if (!has_header_at_hand(pass, left) || !has_header_at_hand(pass, right)) return;
    LLVMPositionBuilderBefore(pass->module->builder, compare);
    left = header_of(pass, left);
    right = header_of(pass, right);
    replace_instruction(compare, LLVMBuildICmp(pass->module->builder, LLVMGetICmpPredicate(compare), left, right, ""));
}

static void resolve_cast(const Pass *pass, LLVMValueRef cast) {
    Module *module = pass->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef operand = LLVMGetOperand(cast, 0);
    LLVMPositionBuilderBefore(builder, cast);
    if (!LLVMGetFirstUse(cast))
        LLVMInstructionEraseFromParent(cast);
    else if (is_loaded_table(module, cast))
        replace_instruction(cast, module_table_of(module, header_of(pass, cast)));
    else
        replace_instruction(cast, LLVMBuildIntToPtr(builder, header_of(pass, operand), module->types[IR_HEADER], ""));
}

static void resolve_instructions(const Pass *pass, LLVMValueRef function) {
    Arena scratch = {0};
    ValueList instructions = instructions_of(&scratch, function), casts = {0};
    EACH (instruction, instructions) {
        if (LLVMIsAICmpInst(*instruction))
            compare_headers(pass, *instruction);
        else if (LLVMIsAAddrSpaceCastInst(*instruction))
            VEC_PUSH(&scratch, casts, *instruction);
    }
    EACH (cast, casts) resolve_cast(pass, *cast);
    arena_release(&scratch);
}

static void resolve_constant(Module *module, const Symbol *table, LLVMValueRef global) {
    LLVMValueRef cast = LLVMConstAddrSpaceCast(global, module->types[IR_HEADER]);
    if (LLVMGetFirstUse(cast))
        LLVMReplaceAllUsesWith(cast, LLVMConstIntToPtr(header_symbol(module, table), module->types[IR_HEADER]));
}

void resolve_headers(Module *module) {
    Pass pass = {.module = module};
    EACH (object, module->mentioned_data) {
        if ((*object)->kind != DATA_METHOD_TABLE) continue;
        LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, (*object)->symbol->name);
        if (!global) continue;
        map_put(&module->arena, &pass.tables, MAP_KEY(global, 0), (*object)->symbol);
        resolve_constant(module, (*object)->symbol, global);
    }
    ValueList functions = definitions_of(module);
    EACH (function, functions) resolve_instructions(&pass, *function);
}

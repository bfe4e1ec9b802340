#include "compiler/llvm/debug_info.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "compiler/ir/variables.h"
#include "compiler/llvm/debug_position.h"
#include "metadata/types/names.h"

static void add_module_flag(Module *module, const char *name, uint32_t value) {
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, DEBUG_TEXT(name),
                      LLVMValueAsMetadata(module_integer(module, IR_I32, value)));
}

static LLVMMetadataRef create_file(DebugInfo *info, const char *path) {
    return LLVMDIBuilderCreateFile(info->types.builder, DEBUG_TEXT(path), "", 0);
}

// Debuggers have no support for C#. As C++, it has references, and fields are found through `this`.
static DebugInfo begin_unit(Module *module, const char *producer) {
    DebugInfo info = {.types = {.module = module, .builder = LLVMCreateDIBuilder(module->llvm)}};
    info.file = create_file(&info, "IL");
    bool is_full = module->graph->image->has_debug_info;
    // Without this, line tables alone describe only the functions that have something inlined in them.
    bool for_profiling = true;
    info.unit = LLVMDIBuilderCreateCompileUnit(
        info.types.builder, is_full ? LLVMDWARFSourceLanguageC_plus_plus : LLVMDWARFSourceLanguageC, info.file,
        DEBUG_TEXT(producer), module_is_optimized(module), "", 0, 0, "", 0,
        is_full ? LLVMDWARFEmissionFull : LLVMDWARFEmissionLineTablesOnly, 0, false, for_profiling, "", 0, "", 0);
    info.function_type = LLVMDIBuilderCreateSubroutineType(info.types.builder, info.file, NULL, 0, LLVMDIFlagZero);
    add_module_flag(module, "Debug Info Version", LLVMDebugMetadataVersion());
    // Version 5 is smaller, but binutils 2.40, and so perf, takes its first source file for the unit's own.
    add_module_flag(module, "Dwarf Version", is_full ? 4 : 5);
    return info;
}

DebugInfo debug_info_begin(Module *module) {
    return begin_unit(module, "cilc");
}

void debug_info_end(DebugInfo *info) {
    LLVMDIBuilderFinalize(info->types.builder);
    LLVMDisposeDIBuilder(info->types.builder);
}

static LLVMMetadataRef create_global(DebugInfo *info, const char *name, LLVMMetadataRef type) {
    LLVMDIBuilderRef builder = info->types.builder;
    return LLVMDIBuilderCreateGlobalVariableExpression(builder, info->unit, DEBUG_TEXT(name), "", 0, NULL, 0, type,
                                                       false, LLVMDIBuilderCreateExpression(builder, NULL, 0), NULL, 0);
}

static void describe_global(DebugInfo *info, LLVMValueRef global, const char *name, LLVMMetadataRef type) {
    unsigned kind = LLVMGetMDKindIDInContext(info->types.module->context, DEBUG_TEXT("dbg"));
    LLVMGlobalSetMetadata(global, kind, create_global(info, name, type));
}

// The gdb script gets from an object's header to its type through this variable, which has no storage.
static void describe_table(DebugInfo *info, const Symbol *table) {
    Module *module = info->types.module;
    Type *type = table->type;
    if (type->is_open || type_is_known(type, KNOWN_VOID) || (type->kind != TYPE_NAMED && !type_is_array(type))) return;
    uint32_t header = graph_definition(module->graph, table)->header;
    create_global(info, arena_printf(&module->arena, "cilc_header_%" PRIx32, header),
                  debug_pointer_to(&info->types, debug_object_type(&info->types, type)));
}

static void describe_static(DebugInfo *info, const Symbol *symbol) {
    Module *module = info->types.module;
    Field *field = symbol->field;
    if (field->owner->assembly->is_framework) return;
    const char *name =
        arena_printf(&module->arena, "%s.%s", type_display_name(field->owner), debug_field_name(field, &module->arena));
    describe_global(info, module_symbol(module, symbol), name, debug_type(&info->types, field_type(field)));
}

void debug_info_describe_data(Module *module) {
    const ProgramImage *image = module->graph->image;
    if (!image->has_debug_info) return;
    DebugInfo info = begin_unit(module, "cilc, for data");
    EACH (object, image->data) {
        const Symbol *symbol = (*object)->symbol;
        if (symbol->kind == SYMBOL_METHOD_TABLE) describe_table(&info, symbol);
        if (symbol->kind == SYMBOL_STATIC) describe_static(&info, symbol);
    }
    describe_global(&info, LLVMGetNamedGlobal(module->llvm, "cilc_type_base"), "cilc_type_base",
                    debug_pointer_to(&info.types, NULL));
    debug_info_end(&info);
    // The runtime's own references are weak, so only this one brings in runtime/debugger.c.
    LLVMAppendModuleInlineAsm(module->llvm, DEBUG_TEXT(".globl cilc_debugger_support"));
}

static LLVMMetadataRef file_of(Lowering *lowering, const SequencePoint *point) {
    return create_file(lowering->debug->info, method_document_name(lowering->source->symbol->method, point->document));
}

// Structs come back in registers that the C convention would not choose, so only other results are declared.
static LLVMMetadataRef source_function_type(DebugInfo *info, Method *method) {
    Type *result = method_signature(method)->result;
    bool is_struct = type_is_value_type(result) && !type_is_primitive(type_underlying(result));
    LLVMMetadataRef types[] = {is_struct ? NULL : debug_type(&info->types, result)};
    return LLVMDIBuilderCreateSubroutineType(info->types.builder, info->file, types, COUNT_OF(types), LLVMDIFlagZero);
}

// Debuggers and profilers show the linkage name in preference to the name, so that is the one for people.
static const char *shown_name(Lowering *lowering) {
    const Symbol *symbol = lowering->source->symbol;
    if (!lowering->module->graph->image->has_debug_info || !symbol->method) return "";
    if (symbol->kind != SYMBOL_METHOD && !lowering->debug->shows_source) return "";
    return arena_printf(&lowering->scratch, "%s.%s", type_display_name(symbol->method->owner), symbol->method->name);
}

static LLVMMetadataRef create_subprogram(Lowering *lowering) {
    const DebugFunction *debug = lowering->debug;
    const Symbol *symbol = lowering->source->symbol;
    LLVMMetadataRef file = debug->info->file, type = debug->info->function_type;
    uint32_t line = 0;
    if (debug->shows_source) {
        file = file_of(lowering, &debug->points.items[0]);
        line = debug->points.items[0].line;
        if (symbol->kind != SYMBOL_FILTER) type = source_function_type(debug->info, symbol->method);
    }
    const char *shown = shown_name(lowering);
    return LLVMDIBuilderCreateFunction(debug->info->types.builder, file, DEBUG_TEXT(symbol->name), DEBUG_TEXT(shown),
                                       file, line, type, false, true, line, LLVMDIFlagZero,
                                       module_is_optimized(lowering->module));
}

// Scopes come outermost first, so one pass over them and the statements keeps the open ones on a stack. Code between
// statements stays in the scope of the last one: gdb would put a breakpoint in each scope that has code for a line.
static void create_blocks(Lowering *lowering) {
    DebugFunction *debug = lowering->debug;
    LLVMDIBuilderRef builder = debug->info->types.builder;
    const LocalScope *scopes = debug->scopes.items;
    uint32_t *open = ARENA_ARRAY(&lowering->scratch, uint32_t, debug->scopes.count), depth = 0, next = 0;
    debug->blocks = ARENA_ARRAY(&lowering->scratch, LLVMMetadataRef, debug->scopes.count);
    debug->statement_scopes = ARENA_ARRAY(&lowering->scratch, LLVMMetadataRef, debug->points.count);
    EACH (point, debug->points) {
        LLVMMetadataRef file = file_of(lowering, point);
        for (; next < debug->scopes.count && scopes[next].start <= point->il_offset; next++) {
            while (depth && scopes[open[depth - 1]].end <= scopes[next].start) depth--;
            LLVMMetadataRef outer = depth ? debug->blocks[open[depth - 1]] : debug->subprogram;
            bool needs_block = scopes[next].locals.count && (next || scopes[next].start);
            debug->blocks[next] = needs_block ? LLVMDIBuilderCreateLexicalBlock(builder, outer, file, 0, 0) : outer;
            open[depth++] = next;
        }
        while (depth && scopes[open[depth - 1]].end <= point->il_offset) depth--;
        LLVMMetadataRef scope = depth ? debug->blocks[open[depth - 1]] : debug->subprogram;
        if (LLVMDIScopeGetFile(scope) != file) scope = LLVMDIBuilderCreateLexicalBlockFile(builder, scope, file, 0);
        debug->statement_scopes[point - debug->points.items] = scope;
    }
}

// A handler starts at the position of its `try`.
static int64_t position_of(const IrBlock *block) {
    return (block->first->op == IR_CAUGHT ? block->last : block->first)->il_offset;
}

static int compare_positions(const void *left, const void *right) {
    const IrBlock *first = *(const IrBlock *const *)left, *second = *(const IrBlock *const *)right;
    int64_t distance = position_of(first) - position_of(second);
    if (!distance) distance = (int64_t)first->id - second->id;
    return (distance > 0) - (distance < 0);
}

// gdb breaks at a line's lowest address, and the code that a compiler adds after a statement has that line too. When it
// steps into a function, it finds the end of the prologue only if that sets up a frame pointer.
static void prepare_for_stepping(Lowering *lowering) {
    const IrBlock *entry = lowering->source->blocks;
    VEC(const IrBlock *) blocks = {0};
    for (const IrBlock *block = entry->next; block; block = block->next) VEC_PUSH(&lowering->scratch, blocks, block);
    if (blocks.count) qsort((void *)blocks.items, blocks.count, sizeof(IrBlock *), compare_positions);
    for (uint32_t i = 0; i < blocks.count; i++)
        LLVMMoveBasicBlockAfter(lowering->blocks[blocks.items[i]->id],
                                lowering->blocks[(i ? blocks.items[i - 1] : entry)->id]);
    LLVMAddTargetDependentFunctionAttr(lowering->function, "frame-pointer", "all");
}

void debug_info_begin_function(DebugInfo *info, Lowering *lowering) {
    const IrFunction *source = lowering->source;
    DebugFunction *debug = lowering->debug = ARENA_NEW(&lowering->scratch, DebugFunction);
    *debug = (DebugFunction){.info = info, .shows_source = debug_shows_source(lowering->module->graph->image, source)};
    if (debug->shows_source) {
        debug->points = method_sequence_points(source->symbol->method);
        debug->scopes = method_local_scopes(source->symbol->method, &lowering->scratch);
        debug->is_in_prologue = source->variables && source->variables->statement_slot;
    }
    if (debug->is_in_prologue) prepare_for_stepping(lowering);
    debug->subprogram = create_subprogram(lowering);
    LLVMSetSubprogram(lowering->function, debug->subprogram);
    if (debug->shows_source) create_blocks(lowering);
}

void debug_info_end_function(Lowering *lowering) {
    LLVMSetCurrentDebugLocation2(lowering->builder, NULL);
    if (lowering->debug->shows_source && lowering->source->variables) debug_declare_variables(lowering);
}

static LLVMMetadataRef location_of(Lowering *lowering, const SequencePoint *point, DebugPosition position) {
    const DebugFunction *debug = lowering->debug;
    LLVMMetadataRef scope = point ? debug->statement_scopes[point - debug->points.items] : debug->subprogram;
    return LLVMDIBuilderCreateDebugLocation(lowering->module->context, position.line, position.column, scope, NULL);
}

// The prologue, which puts the arguments in memory, has no position, so that a breakpoint on the function follows it.
void debug_info_enter(Lowering *lowering, const IrValue *value) {
    DebugFunction *debug = lowering->debug;
    if (!debug->shows_source) return;
    const SequencePoint *point = sequence_point_at(debug->points, value->il_offset);
    if (debug->is_in_prologue) {
        const IrValue *address = value->op == IR_STORE ? value->operands[0] : NULL;
        if (!address || address->op != IR_SLOT || address->slot != lowering->source->variables->statement_slot) return;
        debug->is_in_prologue = false;
    }
    LLVMSetCurrentDebugLocation2(
        lowering->builder,
        point ? location_of(lowering, point, (DebugPosition){point->line, COLUMN_OF_OTHER_CODE}) : NULL);
}

void debug_info_locate(Lowering *lowering, LLVMValueRef call, uint32_t il_offset) {
    DebugPosition position = debug_position_of_call(lowering->module->graph->image, lowering->source, il_offset);
    LLVMInstructionSetDebugLoc(call,
                               location_of(lowering, sequence_point_at(lowering->debug->points, il_offset), position));
}

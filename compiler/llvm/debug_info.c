#include "compiler/llvm/debug_info.h"

#include <llvm-c/DebugInfo.h>

static void add_module_flag(Module *module, const char *name, uint32_t value) {
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(module_integer(module, IR_I32, value)));
}

DebugInfo debug_info_begin(Module *module) {
    enum { DWARF_VERSION = 5 };
    static const char producer[] = "cilc", file_name[] = "il";
    DebugInfo info = {.builder = LLVMCreateDIBuilder(module->llvm), .is_optimized = module_is_optimized(module)};
    info.file = LLVMDIBuilderCreateFile(info.builder, file_name, sizeof file_name - 1, "", 0);
    // Without this, line tables alone describe only the functions that have something inlined in them.
    bool for_profiling = true;
    LLVMDIBuilderCreateCompileUnit(info.builder, LLVMDWARFSourceLanguageC, info.file, producer, sizeof producer - 1,
                                   info.is_optimized, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                   for_profiling, "", 0, "", 0);
    info.function_type = LLVMDIBuilderCreateSubroutineType(info.builder, info.file, NULL, 0, LLVMDIFlagZero);
    add_module_flag(module, "Debug Info Version", LLVMDebugMetadataVersion());
    add_module_flag(module, "Dwarf Version", DWARF_VERSION);
    return info;
}

void debug_info_end(DebugInfo *info) {
    LLVMDIBuilderFinalize(info->builder);
    LLVMDisposeDIBuilder(info->builder);
}

LLVMMetadataRef debug_info_describe(DebugInfo *info, LLVMValueRef function, const Symbol *symbol) {
    LLVMMetadataRef subprogram =
        LLVMDIBuilderCreateFunction(info->builder, info->file, symbol->name, strlen(symbol->name), "", 0, info->file, 0,
                                    info->function_type, false, true, 0, LLVMDIFlagZero, info->is_optimized);
    LLVMSetSubprogram(function, subprogram);
    return subprogram;
}

void debug_info_locate(Module *module, LLVMValueRef call, LLVMMetadataRef subprogram, uint32_t il_offset) {
    LLVMInstructionSetDebugLoc(call,
                               LLVMDIBuilderCreateDebugLocation(module->context, il_offset + 1, 0, subprogram, NULL));
}

#include "compiler/llvm/assembler.h"

#include "compiler/llvm/module.h"

bool assemble_object(const char *text, const char *path, Failure *failure) {
    Module module;
    bool ok = module_open(&module, NULL, EFFORT_NONE, "x86-64", failure);
    if (ok) {
        LLVMSetModuleInlineAsm2(module.llvm, text, strlen(text));
        char *message;
        ok = !LLVMTargetMachineEmitToFile(module.machine, module.llvm, path, LLVMObjectFile, &message) ||
             module_fail(&module, arena_printf(&module.arena, "write %s", path), message);
    }
    module_close(&module);
    return ok;
}

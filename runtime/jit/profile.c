// profile.c: the part of a profile that lists what the JIT compiled. Only an instrumented program links it.
#include "runtime/abi/profile.h"

#include "metadata/types/portable_name.h"
#include "runtime/jit/frames.h"
#include "runtime/reflection/loader.h"

void cilc_jit_list_methods(void (*visit)(void *context, const char *name), void *context) {
    cilc_loader_lock();
    const Symbol *symbol;
    for (uint32_t i = 0; (symbol = jit_installed_symbol(i)); i++) {
        Arena scratch = {0};
        const char *name = symbol->kind == SYMBOL_METHOD ? method_portable_name(symbol->method, &scratch) : NULL;
        if (name) visit(context, name);
        arena_release(&scratch);
    }
    cilc_loader_unlock();
}

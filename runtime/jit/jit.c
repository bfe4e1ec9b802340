// jit.c: gives out stubs, and compiles a stub's symbol when it is first called.
//
// The compiling thread holds the loader's lock. It runs no managed code and touches no object, so the collector may
// stop it anywhere, and it need not even be attached.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/abi/calls.h"
#include "runtime/fatal.h"
#include "runtime/jit/code_heap.h"
#include "runtime/jit/externals.h"
#include "runtime/jit/frames.h"
#include "runtime/jit/rules.h"
#include "runtime/reflection/loader.h"

// In first_call.S, which calls the other.
void cilc_jit_first_call(void);
const void *cilc_jit_compile(StubCell *cell);

void *cilc_jit_stub(const Symbol *code) {
    return code_heap_new_stub((StubCell){.code = (const void *)cilc_jit_first_call, .symbol = code});
}

static bool is_compiled(const StubCell *cell) {
    return cell->code != (const void *)cilc_jit_first_call;
}

static uintptr_t address_of(const Symbol *symbol, Failure *failure) {
    uintptr_t external = symbol->kind == SYMBOL_EXTERNAL ? jit_find_external(symbol->name) : 0;
    if (external) return external;
    if (symbol->kind == SYMBOL_SINGLETON && !cilc_prepare_objects(cilc_table_of_type(symbol->type), failure)) return 0;
    return (uintptr_t)cilc_symbol_address(symbol, failure);
}

static const void *cell_of(uintptr_t *address) {
    const StubCell *cell = code_heap_cell(*address);
    if (!cell || !is_compiled(cell)) return cell;
    *address = (uintptr_t)cell->code;
    return NULL;
}

static bool prepare_allocations(const IrFunction *function, Failure *failure) {
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            if (value->op != IR_ALLOCATE && value->op != IR_ALLOCATE_ARRAY) continue;
            if (!cilc_prepare_objects(cilc_table_of_type(value->operands[0]->symbol->type), failure)) return false;
        }
    }
    return true;
}

static void log_function(const Symbol *symbol, const JitCode *code) {
    static enum { UNKNOWN, OFF, ON } logging;
    if (logging == UNKNOWN) {
        const char *subject = getenv("CILC_LOG");
        logging = subject && strcmp(subject, "jit") == 0 ? ON : OFF;
    }
    if (logging == ON) fprintf(stderr, "jit: %#lx %5u %s\n", code_heap_next(), code->bytes.size, symbol->name);
}

static bool translate(IrFunction *function, Arena *scratch, Failure *failure) {
    const JitLinkage linkage = {
        .address_of = address_of,
        .cell_of = cell_of,
        .type_base = (uintptr_t)cilc_type_base,
        .cards = (uintptr_t)cilc_cards,
        .card_mask = cilc_card_mask,
        .thread_offset = (intptr_t)&cilc_thread - (intptr_t)__builtin_thread_pointer(),
        .allocate = (uintptr_t)cilc_allocate,
        .allocate_array = (uintptr_t)cilc_allocate_array,
        .move_bytes = (uintptr_t)cilc_move_bytes,
        .resume = (uintptr_t)cilc_resume,
    };
    if (!prepare_allocations(function, failure)) return false;
    jit_expand(function, scratch);
    JitCode code;
    if (!jit_generate(function, &linkage, code_heap_next(), scratch, &code, failure)) return false;
    log_function(function->symbol, &code);
    jit_install(function, &code);
    return true;
}

// What cannot be compiled becomes a function that throws the reason.
static const void *compile(Importer *importer, const Symbol *symbol) {
    Arena scratch = {0};
    Failure failure = {0}, second = {0};
    IrFunction *function = import_copy(importer, symbol, &scratch, NULL);
    uintptr_t code = code_heap_next();
    if (!translate(function, &scratch, &failure) &&
        !translate(import_copy(importer, symbol, &scratch, &failure), &scratch, &second))
        cilc_fatal("%s", failure.message);
    arena_release(&scratch);
    return (const void *)code;
}

// The method may be the one that reads errno after a native call.
const void *cilc_jit_compile(StubCell *cell) {
    int error = errno;
    Importer *importer = cilc_loader_importer();
    cilc_loader_lock();
    if (!is_compiled(cell)) __atomic_store_n(&cell->code, compile(importer, cell->symbol), __ATOMIC_RELEASE);
    cilc_loader_unlock();
    errno = error;
    return cell->code;
}

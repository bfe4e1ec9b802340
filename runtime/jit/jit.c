// jit.c: gives out stubs, and compiles a stub's symbol when it is first called.
//
// The compiling thread holds the loader's lock. It runs no managed code and touches no object, so the collector may
// stop it anywhere, and it need not even be attached.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "metadata/types/dynamic.h"
#include "runtime/abi/calls.h"
#include "runtime/fatal.h"
#include "runtime/jit/code_heap.h"
#include "runtime/jit/externals.h"
#include "runtime/jit/frames.h"
#include "runtime/jit/places.h"
#include "runtime/jit/rules.h"
#include "runtime/reflection/loader.h"

// In first_call.S, which calls the other.
void cilc_jit_first_call(void);
const void *cilc_jit_compile(StubCell *cell);

// The collector reads the heap's bounds as soon as it hears of it, so they are set first.
static void *new_stub(const Symbol *code) {
    void *stub = code_heap_new_stub((StubCell){.code = (const void *)cilc_jit_first_call, .symbol = code});
    jit_announce_code();
    return stub;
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

static void log_function(const Symbol *symbol, uintptr_t start, const JitCode *code) {
    static enum { UNKNOWN, OFF, ON } logging;
    if (logging == UNKNOWN) {
        const char *subject = getenv("CILC_LOG");
        logging = subject && strcmp(subject, "jit") == 0 ? ON : OFF;
    }
    const DynamicMethod *dynamic = method_as_dynamic(symbol->method);
    if (logging == ON)
        fprintf(stderr, "jit: %#lx %5u %s\n", start, code->bytes.size, dynamic ? dynamic->trace_name : symbol->name);
}

static bool translate(StubCell *cell, IrFunction *function, Arena *scratch, Failure *failure) {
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
    uintptr_t start = code_heap_next();
    if (!jit_generate(function, &linkage, start, scratch, &code, failure)) return false;
    uint32_t room = method_as_dynamic(cell->symbol->method) ? 0 : code.bytes.size;
    // Only now is the size known. Code is made for one address, and may come out longer at another.
    while (code.bytes.size > room) {
        const Place *place = place_take(cell, code.bytes.size);
        room = place->room;
        if (place->start == code_heap_next()) jit_add_place(cell->symbol, room);
        if (place->start != start && !jit_generate(function, &linkage, place->start, scratch, &code, failure))
            return false;
        start = place->start;
    }
    log_function(cell->symbol, start, &code);
    jit_install(function, &code, start);
    __atomic_store_n(&cell->code, (const void *)start, __ATOMIC_RELEASE);
    return true;
}

// If the failure is set, the code only throws it.
static bool compile(StubCell *cell, Failure *failure) {
    Arena scratch = {0};
    bool throws = failure->kind != FAILURE_NONE;
    IrFunction *function = import_copy(cilc_loader_importer(), cell->symbol, &scratch, failure);
    bool is_done = throws ? translate(cell, function, &scratch, &(Failure){0})
                          : failure->kind == FAILURE_NONE && translate(cell, function, &scratch, failure);
    arena_release(&scratch);
    return is_done;
}

static bool compile_stub(const void *stub, Failure *failure) {
    StubCell *cell = code_heap_cell((uintptr_t)stub);
    return is_compiled(cell) || compile(cell, failure);
}

// What cannot be compiled becomes a function that throws the reason. The method may be the one that reads errno after
// a native call.
const void *cilc_jit_compile(StubCell *cell) {
    int error = errno;
    Failure failure = {0};
    cilc_loader_lock();
    if (!is_compiled(cell) && !compile(cell, &failure) && !compile(cell, &failure)) cilc_fatal("%s", failure.message);
    const void *code = cell->code;
    cilc_loader_unlock();
    errno = error;
    return code;
}

static void discard(Method *method, bool frees) {
    for (const Place *place = places_of(method); place; place = place->next)
        __atomic_store_n(&place->cell->code, (const void *)cilc_jit_first_call, __ATOMIC_RELEASE);
    if (frees) places_free(method);
}

const CilcJit cilc_jit = {.stub = new_stub, .compile = compile_stub, .discard = discard};

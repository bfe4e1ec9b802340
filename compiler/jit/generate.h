// generate.h: the JIT's back end. It turns expanded IR into x86-64 code for this process, with the calling convention,
// barriers and landing-pad tables of LLVM's code. It has no vector instructions: it can only copy vectors.
#pragma once
#include "compiler/ir/ir.h"

// What the code is linked with.
typedef struct {
    uintptr_t (*address_of)(const Symbol *symbol, Failure *failure); // 0 on failure.

    // For the address of a stub, the cell that it jumps through, with the cell's own address in r11. Otherwise NULL.
    // When the stub's code is final, this moves `address` to it and gives NULL too.
    const void *(*cell_of)(uintptr_t *address);

    uintptr_t type_base, cards, card_mask; // The values of the runtime's variables.
    intptr_t thread_offset;                // Of cilc_thread, from the thread pointer.
    uintptr_t allocate, allocate_array, move_bytes, resume;
} JitLinkage;

typedef struct {
    uint32_t end; // The offset of its return address.
    uint32_t il_offset;
    const IrRegion *region;
} JitCall;

// Every function starts with `push rbp; mov rbp, rsp`, and then pushes the registers that it saves.
typedef struct {
    Bytes bytes;              // The code, and then its tables.
    uint32_t pad_table;       // The offset of its LSDA, or 0.
    uint32_t saved_registers; // A bit for each of rbx and r12 to r15, by its number. The lowest is pushed first.
    VEC(JitCall) calls;       // Ascending.
} JitCode;

// The code is for the address `origin`, which is aligned to 16.
bool jit_generate(const IrFunction *function, const JitLinkage *linkage, uintptr_t origin, Arena *arena, JitCode *code,
                  Failure *failure);

// registers.h: the machine state that survives a call.
#pragma once
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

enum { SAVED_RBX, SAVED_RBP, SAVED_R12, SAVED_R13, SAVED_R14, SAVED_R15, SAVED_COUNT };

// A frame as it will be when the call that it is making returns.
typedef struct {
    uintptr_t saved[SAVED_COUNT];
    uintptr_t sp, ip;
} CilcRegisters;

static_assert(offsetof(CilcRegisters, sp) == 48 && offsetof(CilcRegisters, ip) == 56, "registers.S has these offsets");

// Describes the caller's frame.
void cilc_capture_registers(CilcRegisters *registers);

// Abandons every frame below the described one, and continues at its `ip` with the arguments in rax and edx.
_Noreturn void cilc_enter_pad(const CilcRegisters *registers, void *flight, int32_t selector);

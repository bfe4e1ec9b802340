// eh_frame.h: what this executable's .eh_frame says about the frame that makes a call.
#pragma once
#include <stdbool.h>

#include "runtime/exceptions/registers.h"

// The frame's base is DWARF's canonical frame address: the caller's stack pointer, just above the return address.
typedef struct {
    int32_t base_offset;       // From rbp or rsp.
    uint32_t pushed_size;      // Arguments on the stack, which a landing pad expects to be gone.
    int8_t slots[SAVED_COUNT]; // Where each register is saved, in words from the base; 0 if it is not.
    bool based_on_rbp;
    bool is_probing; // In the loop of a stack probe, which makes no call, r11 stands in for rsp.
} CilcFrameLayout;

typedef struct {
    CilcFrameLayout layout;
    uintptr_t function;
    const uint8_t *pad_table; // The LSDA, if the personality is cilc_personality.
    bool is_temporary;        // Other code may come to have this address.
} CilcFrameRecord;

// False for code in another shared object, and for the outermost frame.
bool cilc_read_eh_frame(uintptr_t return_address, CilcFrameRecord *record);

#include "runtime/exceptions/trace.h"

#include "runtime/exceptions/walk.h"

extern const char code_start[] __asm__("__start_" CILC_CODE_SECTION) __attribute__((visibility("hidden")));
extern const char code_end[] __asm__("__stop_" CILC_CODE_SECTION) __attribute__((visibility("hidden")));

static const void *table_part(uint32_t offset) {
    return offset ? (const void *)((uintptr_t)&cilc_trace_table + offset) : NULL;
}

__attribute__((noinline)) int32_t cilc_capture_trace(uintptr_t *return_addresses, int32_t capacity) {
    CilcWalk walk = {0};
    cilc_capture_registers(&walk.registers);
    int32_t count = 0;
    for (; cilc_walk_up(&walk); count++) {
        if (count < capacity) return_addresses[count] = walk.registers.ip;
    }
    return count;
}

uint32_t cilc_frame_at(uintptr_t return_address) {
    uintptr_t offset = return_address - 1 - (uintptr_t)code_start;
    if (offset >= (uintptr_t)code_end - (uintptr_t)code_start) return CILC_NO_FRAME;

    const CilcTraceRange *ranges = table_part(cilc_trace_table.ranges);
    uint32_t low = 0, high = cilc_trace_table.range_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ranges[middle].code_offset <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? CILC_NO_FRAME : ranges[low - 1].frame;
}

bool cilc_describe_frame(uint32_t frame, CilcSourceFrame *description) {
    if (frame == CILC_NO_FRAME) return false;

    const CilcTraceFrame *entry = (const CilcTraceFrame *)table_part(cilc_trace_table.frames) + frame;
    const CilcTraceMethod *method = (const CilcTraceMethod *)table_part(cilc_trace_table.methods) + entry->method;
    *description = (CilcSourceFrame){
        .method = table_part(method->name),
        .signature = table_part(method->signature),
        .assembly = table_part(method->assembly_name),
        .file = table_part(method->file),
        .line = entry->line,
        .flags = method->flags,
        .token = method->token,
        .caller = entry->caller,
    };
    return true;
}

#include "runtime/exceptions/trace.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "runtime/exceptions/callers.h"
#include "runtime/exceptions/encoding.h"
#include "runtime/exceptions/run_time_code.h"

extern const char code_start[] __asm__("__start_" CILC_CODE_SECTION) __attribute__((visibility("hidden")));
extern const char code_end[] __asm__("__stop_" CILC_CODE_SECTION) __attribute__((visibility("hidden")));

enum { METHOD_DEF_TOKENS = 0x06000000 };

static const uint8_t *table_part(uint64_t offset) {
    return (const uint8_t *)((uintptr_t)&cilc_trace_table + offset);
}

static uint32_t cell(CilcTraceColumn column, uint32_t row) {
    uint64_t width = cilc_trace_table.columns[column].width, bit = row * width;
    const uint8_t *start = table_part(cilc_trace_table.columns[column].offset + bit / 8);
    return (uint32_t)(read_fixed(&start, sizeof(uint64_t)) >> bit % 8 & ((UINT64_C(1) << width) - 1));
}

static const char *word_at(uint64_t offset) {
    return offset ? (const char *)table_part(cilc_trace_table.words + offset) : NULL;
}

// Room for every name, of which only the pages that are written cost memory. It takes no lock and does not use malloc,
// since signal handlers print traces. NULL when the system has no memory left.
static char *text_space(void) {
    static char *_Atomic space;
    char *known = space;
    if (known) return known;
    size_t size = cilc_trace_table.text_size;
    char *made = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made == MAP_FAILED) return NULL;
    if (atomic_compare_exchange_strong(&space, &known, made)) return made;
    munmap(made, size);
    return known;
}

// Gives where the next name goes. The terminator is there already, so threads that race write only the same bytes.
static char *spell(char *text, const uint8_t **spelling) {
    for (const char *word; (word = word_at(read_uleb(spelling)));) text = mempcpy(text, word, strlen(word));
    return text + 1;
}

static void name_method(uint32_t method, CilcSourceFrame *description) {
    uint32_t offset = cell(CILC_METHOD_SPELLING, method);
    if (!offset) return;
    const uint8_t *spelling = table_part(cilc_trace_table.spellings + offset);
    char *space = text_space();
    if (!space) {
        description->method = word_at(read_uleb(&spelling)); // Its type, at least.
        return;
    }
    char *name = space + cell(CILC_METHOD_TEXT, method), *signature = spell(name, &spelling);
    description->method = name;
    if (!(cell(CILC_METHOD_FLAGS, method) & CILC_TRACE_HAS_SIGNATURE)) return;
    spell(signature, &spelling);
    description->signature = signature;
}

__attribute__((noinline)) int32_t cilc_capture_trace(uintptr_t *return_addresses, int32_t capacity) {
    CilcWalk walk = {0};
    cilc_capture_registers(&walk.registers);
    int32_t count = 0;
    for (; cilc_walk_up(&walk) || cilc_walk_past_native(&walk); count++) {
        if (count < capacity) return_addresses[count] = walk.registers.ip;
    }
    return count;
}

__attribute__((noinline)) int32_t cilc_capture_nearest_frames(uint32_t *frames, int32_t capacity) {
    CilcWalk walk = {0};
    cilc_capture_registers(&walk.registers);
    int32_t count = 0;
    while (count < capacity && (cilc_walk_up(&walk) || cilc_walk_past_native(&walk)))
        frames[count++] = cilc_frame_at(walk.registers.ip);
    return count;
}

uint32_t cilc_frame_at(uintptr_t return_address) {
    uintptr_t offset = return_address - 1 - (uintptr_t)code_start;
    if (offset >= (uintptr_t)code_end - (uintptr_t)code_start)
        return cilc_run_time_code ? cilc_run_time_code->frame_at(return_address) : CILC_NO_FRAME;

    uint32_t low = 0, high = cilc_trace_table.range_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cell(CILC_RANGE_START, middle) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? CILC_NO_FRAME : cell(CILC_RANGE_FRAME, low - 1);
}

bool cilc_describe_frame(uint32_t frame, CilcSourceFrame *description) {
    if (frame == CILC_NO_FRAME) return false;
    if (frame >= CILC_RUN_TIME_FRAME) return cilc_run_time_code->describe_frame(frame, description);

    uint32_t method = cell(CILC_FRAME_METHOD, frame), row = cell(CILC_METHOD_ROW, method);
    *description = (CilcSourceFrame){
        .assembly = word_at(cell(CILC_METHOD_ASSEMBLY, method)),
        .file = word_at(cell(CILC_METHOD_FILE, method)),
        .line = cell(CILC_FRAME_LINE, frame),
        .column = (uint16_t)cell(CILC_FRAME_COLUMN, frame),
        .flags = (uint16_t)cell(CILC_METHOD_FLAGS, method) & ~CILC_TRACE_HAS_SIGNATURE,
        .token = row ? METHOD_DEF_TOKENS | row : 0,
        .caller = cell(CILC_FRAME_CALLER, frame),
    };
    name_method(method, description);
    return true;
}

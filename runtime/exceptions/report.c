#include "runtime/exceptions/report.h"

#include <string.h>

#include "runtime/exceptions/trace.h"
#include "runtime/exceptions/walk.h"
#include "runtime/fatal.h"

// A recursion is looked for in the innermost WINDOW frames, which must fit on the signal stack.
enum { WINDOW = 2048, MIN_REPEATED_FRAMES = 4 };

// Yields the methods on a stack, inlined ones too.
typedef struct {
    CilcWalk walk;
    uint32_t next_frame;
} Cursor;

// The frames from `start` on repeat every `period`.
typedef struct {
    uint32_t start, period;
} Recursion;

// NULL at the end.
static const char *next_method(Cursor *cursor) {
    for (;;) {
        CilcSourceFrame frame;
        if (cilc_describe_frame(cursor->next_frame, &frame)) {
            cursor->next_frame = frame.caller;
            if (frame.method) return frame.signature ? frame.signature : frame.method;
        } else if (cilc_walk_up(&cursor->walk)) {
            cursor->next_frame = cilc_frame_at(cursor->walk.registers.ip);
        } else {
            return NULL;
        }
    }
}

// A method has a name in the table for each source file that its frames have, and one for those that have none.
static bool is_same_method(const char *first, const char *second) {
    return first == second || (first && strcmp(first, second) == 0);
}

// The one with the most frames that equal the frame a period before. Its period is 0 if there is none.
static Recursion find_recursion(const char *const *methods, uint32_t count) {
    Recursion best = {0};
    uint32_t best_run = 0;
    for (uint32_t period = 1; period <= count / 2; period++) {
        for (uint32_t i = period, run = 0; i < count; i++) {
            run = is_same_method(methods[i], methods[i - period]) ? run + 1 : 0;
            if (run <= best_run || run < period || run + period < MIN_REPEATED_FRAMES) continue;
            best = (Recursion){.start = i + 1 - run - period, .period = period};
            best_run = run;
        }
    }
    return best;
}

static void write_methods(const char *const *methods, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        cilc_write_error("   at ");
        cilc_write_error(methods[i]);
        cilc_write_error("\n");
    }
}

// printf is not safe in a signal handler.
static void write_number(uint64_t number) {
    if (number >= 10) write_number(number / 10);
    cilc_write_error((char[]){(char)('0' + number % 10), '\0'});
}

static void write_recursion(const char *const *cycle, uint32_t period, uint64_t frame_count) {
    static const char rule[] = "--------------------------------\n";
    cilc_write_error("Repeated ");
    write_number(frame_count / period);
    cilc_write_error(" times:\n");
    cilc_write_error(rule);
    write_methods(cycle, period);
    cilc_write_error(rule);
    write_methods(cycle, frame_count % period);
}

// The cursor must not have moved yet.
static void write_stack(Cursor cursor) {
    const char *methods[WINDOW], *method;
    uint32_t count = 0;
    for (Cursor ahead = cursor; count < WINDOW && (method = next_method(&ahead));) methods[count++] = method;
    Recursion recursion = find_recursion(methods, count);

    write_methods(methods, recursion.start);
    for (uint32_t i = 0; i <= recursion.start; i++) method = next_method(&cursor);
    if (recursion.period) {
        const char *const *cycle = methods + recursion.start;
        uint64_t repeated = 0;
        for (; is_same_method(method, cycle[repeated % recursion.period]); method = next_method(&cursor)) repeated++;
        write_recursion(cycle, recursion.period, repeated);
    }
    for (; method; method = next_method(&cursor)) write_methods(&method, 1);
}

// It must have a frame of its own for as long as the walk lasts.
__attribute__((noinline)) void cilc_report_stack(void) {
    Cursor cursor = {0};
    cilc_capture_registers(&cursor.walk.registers);
    write_stack(cursor);
    __asm__ volatile("");
}

// Only calls have locations, so the methods inlined at any other instruction are not known.
static uint32_t outermost_frame_at(uintptr_t address) {
    uint32_t outermost = CILC_NO_FRAME;
    CilcSourceFrame frame;
    for (uint32_t next = cilc_frame_at(address); cilc_describe_frame(next, &frame); next = frame.caller)
        if (frame.method) outermost = next;
    return outermost;
}

void cilc_report_interrupted_stack(const ucontext_t *context) {
    const greg_t *machine = context->uc_mcontext.gregs;
    CilcRegisters registers = {.saved[SAVED_RBP] = (uintptr_t)machine[REG_RBP],
                               .sp = (uintptr_t)machine[REG_RSP],
                               .ip = (uintptr_t)machine[REG_RIP] + 1}; // As if the instruction were a call.
    CilcFrameRecord record;
    if (cilc_read_eh_frame(registers.ip, &record)) {
        if (record.layout.is_probing) registers.sp = (uintptr_t)machine[REG_R11];
        write_stack((Cursor){.walk.registers = registers, .next_frame = outermost_frame_at(registers.ip)});
        return;
    }
    // Foreign code can be left only if it has no frame, as memcpy has none.
    memcpy(&registers.ip, (const void *)registers.sp, sizeof registers.ip);
    registers.sp += sizeof registers.ip;
    write_stack((Cursor){.walk.registers = registers, .next_frame = cilc_frame_at(registers.ip)});
}

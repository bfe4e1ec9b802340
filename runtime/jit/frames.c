// A frame's number is CILC_RUN_TIME_FRAME plus its call's place in the heap.
#include "runtime/jit/frames.h"

#include "compiler/data/trace_method.h"
#include "compiler/jit/x86.h"
#include "metadata/types/dynamic.h"
#include "metadata/types/source.h"
#include "runtime/exceptions/run_time_code.h"
#include "runtime/jit/code_heap.h"

typedef struct {
    uint32_t end;
    SourceLine source;
} CallLine;

typedef struct {
    CilcFrameRecord frame;
    const Symbol *symbol;
    TraceMethod method;
    const CallLine *lines; // Ascending. None without a PDB.
    uint32_t line_count;
} FunctionRecord;

static_assert((int)CODE_HEAP_LIMIT <= (int)CILC_RUN_TIME_FRAME, "a frame's number is a positive int");

static Arena records;

// Only a stack overflow stops a function before rbp is its own.
static bool read_frame(uintptr_t return_address, CilcFrameRecord *frame) {
    const FunctionRecord *record = code_heap_find(return_address - 1);
    if (!record) return false;
    *frame = record->frame;
    if (return_address - 1 == frame->function) frame->layout = (CilcFrameLayout){.base_offset = sizeof(void *)};
    return true;
}

static uint32_t frame_at(uintptr_t return_address) {
    uintptr_t call = return_address - 1;
    return code_heap_find(call) ? CILC_RUN_TIME_FRAME + (uint32_t)(call - code_heap_start()) : CILC_NO_FRAME;
}

static uintptr_t call_of(uint32_t frame) {
    return code_heap_start() + frame - CILC_RUN_TIME_FRAME;
}

static bool describe_frame(uint32_t frame, CilcSourceFrame *description) {
    const FunctionRecord *record = code_heap_find(call_of(frame));
    const TraceMethod *method = &record->method;
    SourceLine source = {0};
    for (uint32_t i = 0; i < record->line_count; i++)
        if (record->frame.function + record->lines[i].end - 1 == call_of(frame)) source = record->lines[i].source;
    *description = (CilcSourceFrame){.method = method->name,
                                     .signature = method->signature,
                                     .assembly = method->assembly,
                                     .file = source.file,
                                     .line = source.line,
                                     .column = source.column,
                                     .flags = (uint16_t)method->flags,
                                     .token = method->token,
                                     .loaded = record->symbol->method};
    return true;
}

static const struct Handle *owner_of(uintptr_t address) {
    const FunctionRecord *record = code_heap_find(address);
    const Symbol *symbol = record ? record->symbol : code_heap_stub_symbol(address);
    const DynamicMethod *dynamic = symbol ? method_as_dynamic(symbol->method) : NULL;
    return dynamic ? dynamic->owner : NULL;
}

static CilcFrameLayout layout_of(const JitCode *code) {
    static const Register saved[SAVED_COUNT] = {[SAVED_RBX] = RBX, [SAVED_RBP] = RBP, [SAVED_R12] = R12,
                                                [SAVED_R13] = R13, [SAVED_R14] = R14, [SAVED_R15] = R15};
    int8_t word = -2;
    CilcFrameLayout layout = {.base_offset = 2 * sizeof(void *), .based_on_rbp = true, .slots[SAVED_RBP] = word};
    for (int i = 0; i < SAVED_COUNT; i++)
        if (code->saved_registers >> saved[i] & 1) layout.slots[i] = --word;
    return layout;
}

static void find_lines(FunctionRecord *record, const JitCode *code) {
    CallLine *lines = ARENA_ARRAY(&records, CallLine, code->calls.count);
    EACH (call, code->calls)
        lines[record->line_count++] =
            (CallLine){call->end, method_source_line(record->symbol->method, call->il_offset)};
    record->lines = lines;
}

void jit_add_place(const Symbol *symbol, uint32_t room) {
    code_heap_add(room, arena_copy(&records, &(FunctionRecord){.symbol = symbol}, sizeof(FunctionRecord)));
}

// The collector may read the record's symbol at any moment.
void jit_install(const IrFunction *function, const JitCode *code, uintptr_t start) {
    const Symbol *symbol = function->symbol;
    if (start == code_heap_next()) jit_add_place(symbol, code->bytes.size);
    FunctionRecord *record = code_heap_find(start);
    __atomic_store_n(&record->symbol, symbol, __ATOMIC_RELEASE);
    record->frame = (CilcFrameRecord){.layout = layout_of(code),
                                      .function = start,
                                      .pad_table = code->pad_table ? (const uint8_t *)start + code->pad_table : NULL,
                                      .is_temporary = method_as_dynamic(symbol->method)};
    record->method = trace_method_of(function);
    if (function->flags & IR_FUNCTION_EXACT_LINES) find_lines(record, code);
    code_heap_write(start, code->bytes);
}

void jit_announce_code(void) {
    static const CilcRunTimeCode readers = {read_frame, frame_at, describe_frame, owner_of};
    __atomic_store_n(&cilc_run_time_code, &readers, __ATOMIC_RELEASE);
}

const Symbol *jit_installed_symbol(uint32_t index) {
    const FunctionRecord *record = code_heap_record(index);
    return record ? record->symbol : NULL;
}

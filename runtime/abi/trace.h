// trace.h: the table from return addresses to methods, inlined ones too. It holds no addresses, so it needs no
// relocation: everything is found by its offset from the table's start.
//
// It has three lists of records (ranges, frames and methods), stored as one column for each member. A column's numbers
// are packed, lowest bit first, at the width of the largest. Names are spelled from a pool of words.
#pragma once
#include <stdint.h>

// All managed code is in this section.
#define CILC_CODE_SECTION "cilc_code"

enum { CILC_NO_FRAME = 0 };

typedef enum {
    // A range is the code from an offset in the section up to the next range's. Look up the byte before a return
    // address.
    CILC_RANGE_START, // Ascending.
    CILC_RANGE_FRAME, // The innermost one.

    // Frame 0 is unused.
    CILC_FRAME_METHOD,
    CILC_FRAME_CALLER, // The frame that this one is inlined in, or CILC_NO_FRAME.
    CILC_FRAME_LINE,   // 0 when unknown.
    CILC_FRAME_COLUMN,

    // A method with statements in several files has a record for each.
    CILC_METHOD_SPELLING, // An offset in the spellings. 0 for what .NET would have no frame for, such as a thunk.
    CILC_METHOD_TEXT,     // Where its names go, in text_size bytes that the runtime provides.
    CILC_METHOD_ASSEMBLY, // A word.
    CILC_METHOD_FILE,     // A word.
    CILC_METHOD_FLAGS,
    CILC_METHOD_ROW, // Of its MethodDef, or 0.
    CILC_TRACE_COLUMN_COUNT
} CilcTraceColumn;

// CILC_METHOD_FLAGS
enum {
    CILC_TRACE_HIDDEN = 1 << 0,         // The text of a trace has it only as the last frame.
    CILC_TRACE_ASYNC = 1 << 1,          // It belongs to the state machine of an async method.
    CILC_TRACE_IN_DIAGNOSTICS = 1 << 2, // Its namespace is System.Diagnostics.
    CILC_TRACE_HAS_SIGNATURE = 1 << 3,  // The name printed after a fatal error follows the one printed after "at ".
};

// A word is UTF-8 with a terminator, and goes by its offset in the pool; 0 is none. A spelling is a name's words, each
// as a ULEB128 number, and then a 0. The table ends in 8 bytes of padding, so a column can be read in whole words.
typedef struct {
    uint32_t range_count;
    uint32_t words, spellings;
    uint32_t text_size;
    struct {
        uint32_t offset, width;
    } columns[CILC_TRACE_COLUMN_COUNT];
} CilcTraceTable;

extern const CilcTraceTable cilc_trace_table __attribute__((visibility("hidden")));

// debug_position.h: how a place in a function's IL is written as a line and a column of DWARF, and read back.
//
// The line is the IL offset plus one, and only calls have a position. But with -g, a function that a PDB describes has
// its source lines on every instruction, and a call's column says which statement it is in.
#pragma once
#include "compiler/image/program_image.h"

typedef struct {
    uint32_t line, column;
} DebugPosition;

// The column of what is not a call. Stack traces have no need of those rows.
enum { COLUMN_OF_OTHER_CODE = 0 };

static inline bool debug_shows_source(const ProgramImage *image, const IrFunction *function) {
    return image->has_debug_info && (function->flags & IR_FUNCTION_EXACT_LINES);
}

DebugPosition debug_position_of_call(const ProgramImage *image, const IrFunction *function, uint32_t il_offset);

// The call's IL offset, or that of its statement. UINT32_MAX when it is not known, as where LLVM has merged calls.
uint32_t debug_position_offset(const ProgramImage *image, const IrFunction *function, DebugPosition position);

#include "compiler/llvm/debug_position.h"

#include "metadata/types/source.h"

// LLVM's columns have 16 bits. In a method with more statements than that, the line tells the rest.
enum { COLUMN_BEFORE_STATEMENTS = 1, FIRST_STATEMENT_COLUMN = 2, STATEMENT_COLUMNS = 0x10000 - FIRST_STATEMENT_COLUMN };

DebugPosition debug_position_of_call(const ProgramImage *image, const IrFunction *function, uint32_t il_offset) {
    if (!debug_shows_source(image, function)) return (DebugPosition){.line = il_offset + 1};
    SequencePoints points = method_sequence_points(function->symbol->method);
    const SequencePoint *point = sequence_point_at(points, il_offset);
    if (!point) return (DebugPosition){points.items[0].line, COLUMN_BEFORE_STATEMENTS};
    return (DebugPosition){point->line, FIRST_STATEMENT_COLUMN + (uint32_t)(point - points.items) % STATEMENT_COLUMNS};
}

uint32_t debug_position_offset(const ProgramImage *image, const IrFunction *function, DebugPosition position) {
    if (!debug_shows_source(image, function)) return position.line - 1;
    if (position.column < FIRST_STATEMENT_COLUMN) return UINT32_MAX;
    SequencePoints points = method_sequence_points(function->symbol->method);
    for (uint32_t i = position.column - FIRST_STATEMENT_COLUMN; i < points.count; i += STATEMENT_COLUMNS)
        if (points.items[i].line == position.line) return points.items[i].il_offset;
    return UINT32_MAX;
}

#include "compiler/ir/ir.h"

uint32_t ir_type_size(IrType type) {
    static const uint8_t sizes[] = {
        [IR_VOID] = 0,   [IR_I32] = 4,   [IR_I64] = 8,   [IR_F32] = 4, [IR_F64] = 8, [IR_REF] = 8, [IR_PTR] = 8,
        [IR_HEADER] = 4, [IR_V128] = 16, [IR_V256] = 32, [IR_I8] = 1,  [IR_U8] = 1,  [IR_I16] = 2, [IR_U16] = 2,
    };
    return sizes[type];
}

// Every cycle has an edge that goes up the list of blocks.
const bool *ir_find_loop_headers(const IrFunction *function, Arena *arena) {
    bool *is_seen = ARENA_ARRAY(arena, bool, function->block_count), *is_header = NULL;
    EACH_BLOCK (block, function) {
        is_seen[block->id] = true;
        for (uint32_t i = 0; ir_has_targets(block->last) && i < block->last->target_count; i++) {
            if (!is_seen[block->last->targets[i]->id]) continue;
            if (!is_header) is_header = ARENA_ARRAY(arena, bool, function->block_count);
            is_header[block->last->targets[i]->id] = true;
        }
    }
    return is_header;
}

void ir_replace_with_constant(IrValue **link, int32_t constant) {
    IrValue *value = *link;
    *link = value->next;
    *value = (IrValue){.op = IR_CONSTANT, .type = IR_I32, .id = value->id, .integer = constant};
}

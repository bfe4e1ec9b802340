#include "compiler/ir/ir.h"

uint32_t ir_type_size(IrType type) {
    static const uint8_t sizes[] = {
        [IR_VOID] = 0,   [IR_I32] = 4,   [IR_I64] = 8,   [IR_F32] = 4, [IR_F64] = 8, [IR_REF] = 8, [IR_PTR] = 8,
        [IR_HEADER] = 4, [IR_V128] = 16, [IR_V256] = 32, [IR_I8] = 1,  [IR_U8] = 1,  [IR_I16] = 2, [IR_U16] = 2,
    };
    return sizes[type];
}

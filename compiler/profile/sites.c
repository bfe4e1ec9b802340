#include "compiler/profile/sites.h"

#include <stdio.h>

#include "compiler/ir/builder.h"
#include "metadata/support/map.h"
#include "metadata/types/names.h"

static uint64_t digest_callee(const IrValue *target) {
    bool is_virtual = target->op == IR_VIRTUAL_TARGET;
    return map_key_of_text(is_virtual ? method_unique_name(target->callee) : type_unique_name(target->class_type))
        .first;
}

FunctionShape shape_of_function(const IrFunction *function, Arena *scratch) {
    FunctionShape shape = {.count_count = 1};
    VEC(uint64_t) words = {0};
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            if (!is_counted_call(value)) continue;
            shape.site_count++;
            VEC_PUSH(scratch, words, digest_callee(value->operands[0]));
        }
        const IrValue *last = block->last;
        uint32_t target_count = ir_has_targets(last) ? last->target_count : 0;
        if (is_counted_choice(last)) shape.count_count += target_count;
        VEC_PUSH(scratch, words, target_count);
        for (uint32_t i = 0; i < target_count; i++) VEC_PUSH(scratch, words, last->targets[i]->id);
    }
    shape.checksum = map_key_of_bytes(words.items, words.count * sizeof *words.items).first;
    return shape;
}

const char *name_in_profile(const Symbol *symbol, Arena *arena) {
    char *text = arena_allocate(arena, 3 * strlen(symbol->name) + 1), *next = text;
    for (const unsigned char *letter = (const unsigned char *)symbol->name; *letter; letter++) {
        if (*letter > '~')
            next += snprintf(next, sizeof "%FF", "%%%02X", *letter);
        else
            *next++ = (char)*letter;
    }
    return text;
}

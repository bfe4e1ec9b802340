#include "runtime/exceptions/pad.h"

#include "runtime/exceptions/encoding.h"

// An action is a selector, 0 for a clean-up, and the distance to the next action.
static int32_t take_action(const uint8_t **actions) {
    int32_t selector = (int32_t)read_sleb(actions);
    const uint8_t *link = *actions;
    int64_t distance = read_sleb(actions);
    *actions = distance ? link + distance : NULL;
    return selector;
}

static bool has_cleanup(const uint8_t *actions) {
    if (!actions) return true;
    while (actions) {
        if (take_action(&actions) == 0) return true;
    }
    return false;
}

CilcPad cilc_find_pad(const uint8_t *table, uintptr_t function, uintptr_t return_address) {
    const uint8_t *cursor = table;
    uint8_t origin_encoding = *cursor++;
    uintptr_t origin = origin_encoding == ENCODING_OMITTED ? function : read_pointer(&cursor, origin_encoding);

    CilcPad pad = {.clause_encoding = *cursor++};
    if (pad.clause_encoding != ENCODING_OMITTED) {
        uint64_t distance = read_uleb(&cursor);
        pad.clauses = cursor + distance;
    }

    uint8_t encoding = *cursor++;
    uint64_t size = read_uleb(&cursor);
    for (const uint8_t *end = cursor + size; cursor < end;) {
        uintptr_t start = function + read_number(&cursor, encoding);
        uint64_t length = read_number(&cursor, encoding);
        uint64_t offset = read_number(&cursor, encoding);
        uint64_t action = read_uleb(&cursor);
        if (return_address - 1 - start >= length || offset == 0) continue;

        pad.code = origin + offset;
        pad.actions = action ? end + action - 1 : NULL;
        pad.cleans_up = has_cleanup(pad.actions);
        break;
    }
    return pad;
}

int32_t cilc_next_clause(CilcPad *pad, const CilcClause **clause) {
    while (pad->actions) {
        int32_t selector = take_action(&pad->actions);
        if (selector <= 0) continue;

        const uint8_t *entry = pad->clauses - (size_t)selector * encoded_size(pad->clause_encoding);
        *clause = (const CilcClause *)read_pointer(&entry, pad->clause_encoding);
        return selector;
    }
    return 0;
}

// dispatch.c: interface and generic virtual calls whose key was not in its first place.
#include "runtime/abi/calls.h"
#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/types/table.h"

static const void *find_code(const CilcMethodTable *table, uint64_t key) {
    uint64_t first = key & table->dispatch_mask, offset = first;
    do {
        const CilcDispatchEntry *entry = &table->dispatch[offset / sizeof *entry];
        if (entry->key == key) return entry->code;
        if (entry->key == 0) break;
        offset = (offset + sizeof *entry) & table->dispatch_mask;
    } while (offset != first);
    return NULL;
}

const void *cilc_find_dispatch(const CilcMethodTable *table, uint64_t key) {
    const void *code = find_code(table, key);
    if (!code && table_category(table) == CILC_TABLE_VECTOR) code = find_code(cilc_program.array_table, key);
    if (!code && cilc_program.loader) code = cilc_program.loader->dispatch(table, key);
    return code;
}

const void *cilc_resolve_dispatch(const CilcMethodTable *table, uint64_t key) {
    const void *code = cilc_find_dispatch(table, key);
    if (code) return code;

    cilc_program.throw_missing_dispatch(table);
    cilc_fatal("A failed dispatch did not throw.");
}

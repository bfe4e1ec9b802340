// table.h: reading the packed parts of a method table.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

static inline uint32_t table_category(const CilcMethodTable *table) {
    return table->flags & CILC_TABLE_CATEGORY_MASK;
}

// Tests a flag that shares its bit with the component size.
static inline bool table_has_low_flag(const CilcMethodTable *table, uint32_t flag) {
    return (table->flags & (CILC_TABLE_HAS_COMPONENT_SIZE | flag)) == flag;
}

// The lengths and lower bounds of an array are part of its base size.
enum { TABLE_BYTES_PER_DIMENSION = 8 };

// Of an array: 0 for a vector.
static inline uint32_t table_rank(const CilcMethodTable *table) {
    return (table->base_size - CILC_MINIMUM_BASE_SIZE) / TABLE_BYTES_PER_DIMENSION;
}

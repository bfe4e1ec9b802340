// cast.c: the compiler's cast rules, applied to method tables.
#include <stdatomic.h>

#include "metadata/reader/element_type.h"
#include "runtime/abi/calls.h"
#include "runtime/abi/program.h"
#include "runtime/types/table.h"

typedef const CilcMethodTable *CastType;

static ElementType cast_element_type(CastType type) {
    return (ElementType)type->element_type;
}

static bool cast_is_interface(CastType type) {
    return table_category(type) == CILC_TABLE_INTERFACE;
}

static CastType cast_parent(CastType type) {
    return type->parent;
}

static uint32_t cast_interface_count(CastType type) {
    return type->interface_count;
}

static CastType cast_interface(CastType type, uint32_t index) {
    return type->interfaces[index];
}

static uint32_t cast_rank(CastType type) {
    return table_rank(type);
}

static bool cast_is_array_interface(CastType type) {
    return type->traits & CILC_TRAIT_ARRAY_INTERFACE;
}

static bool cast_has_variance(CastType type) {
    return table_has_low_flag(type, CILC_TABLE_HAS_VARIANCE);
}

static CastType cast_definition(CastType type) {
    return type->info->generic_definition ? type->info->generic_definition : type;
}

static uint32_t cast_argument_count(CastType type) {
    return type->info->argument_count;
}

static CastType cast_argument(CastType type, uint32_t index) {
    return type->info->arguments[index];
}

static CastType cast_element(CastType type) {
    return cast_argument(type, 0);
}

static int cast_variance(CastType type, uint32_t index) {
    return type->info->definition->variance[index];
}

#include "metadata/types/cast_rules.h"

enum { CACHE_BITS = 11 };

// An entry is the two tables' offsets, with the answer in bit 0, which an offset never uses. Being one word, it is
// always consistent, whichever thread wrote it last.
static _Atomic uint64_t cache[1 << CACHE_BITS];

// The compiler's tables list every interface that one of them could be cast to. The loader's list none.
static bool only_loader_knows(CastType table, CastType target) {
    bool is_plain_class = table_category(target) == CILC_TABLE_CLASS && !cast_has_variance(target);
    return cilc_program.loader &&
           (((table->flags | target->flags) & CILC_TABLE_OPEN) ||
            (((table->traits | target->traits) & CILC_TRAIT_MADE_AT_RUN_TIME) && !is_plain_class));
}

static __attribute__((noinline)) bool decide_and_cache(CastType table, CastType target, uint64_t key, size_t index) {
    bool answer = cast_is_assignable(table, target) ||
                  (only_loader_knows(table, target) && cilc_program.loader->can_cast(table, target));
    atomic_store_explicit(&cache[index], key | answer, memory_order_relaxed);
    return answer;
}

bool cilc_can_cast(const CilcMethodTable *table, const CilcMethodTable *target) {
    if (table == target || table->parent == target) return true;

    uint64_t key = (uint64_t)cilc_header_of(table) << 32 | cilc_header_of(target);
    size_t index = (key * 0x9E3779B97F4A7C15U) >> (64 - CACHE_BITS);
    uint64_t difference = atomic_load_explicit(&cache[index], memory_order_relaxed) ^ key;
    return difference <= 1 ? difference : decide_and_cache(table, target, key, index);
}

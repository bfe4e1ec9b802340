#include "metadata/types/cast.h"

#include <stddef.h>

typedef Type *CastType;

static inline ElementType cast_element_type(CastType type) {
    return type_element_type(type_underlying(type));
}

static inline bool cast_is_interface(CastType type) {
    return type_is_interface(type);
}

static inline CastType cast_parent(CastType type) {
    return type_parent(type);
}

static inline uint32_t cast_interface_count(CastType type) {
    return type_interfaces(type).count;
}

static inline CastType cast_interface(CastType type, uint32_t index) {
    return type_interfaces(type).items[index];
}

static inline CastType cast_element(CastType type) {
    return type->element;
}

static inline uint32_t cast_rank(CastType type) {
    return type->rank;
}

static inline bool cast_is_array_interface(CastType type) {
    return type_is_array_interface(type);
}

static inline bool cast_has_variance(CastType type) {
    return type_has_variance(type);
}

static inline CastType cast_definition(CastType type) {
    return type->definition;
}

static inline uint32_t cast_argument_count(CastType type) {
    return type->arguments.count;
}

static inline CastType cast_argument(CastType type, uint32_t index) {
    return type->arguments.items[index];
}

static inline int cast_variance(CastType type, uint32_t index) {
    return type_variance(type, index);
}

#include "metadata/types/cast_rules.h"

bool type_can_cast(Type *from, Type *to) {
    return cast_is_assignable(from, to);
}

bool type_matches_by_variance(Type *from, Type *to) {
    return cast_matches_by_variance(from, to);
}

// cast_rules.h: which types convert to which (ECMA-335 I.8.7, as CoreCLR reads it). The compiler applies these rules to
// its types, and the runtime to method tables.
//
// Before including this file, define `CastType`, a pointer type that compares equal exactly for the same type, and:
//
//   ElementType cast_element_type(CastType)       A primitive's own, and an enum's underlying one. SZARRAY, ARRAY, PTR,
//                                                 BYREF, FNPTR, VAR, MVAR and VALUETYPE for those. Any other reference
//                                                 type may give CLASS, STRING or OBJECT.
//   bool cast_is_interface(CastType)
//   CastType cast_parent(CastType)                NULL for Object, interfaces, pointers and variables.
//   uint32_t cast_interface_count(CastType)       Inherited interfaces too. A vector's generic ones may be left out.
//   CastType cast_interface(CastType, uint32_t)
//   CastType cast_element(CastType)               Of an array, pointer or byref.
//   uint32_t cast_rank(CastType)                  Of a multi-dimensional array.
//   bool cast_is_array_interface(CastType)        An instantiation of IList<T> or one of its four relatives.
//   bool cast_has_variance(CastType)              Some parameter of its generic definition is `in` or `out`.
//
// These are asked only of a type for which one of the last two is true:
//
//   CastType cast_definition(CastType)
//   uint32_t cast_argument_count(CastType)
//   CastType cast_argument(CastType, uint32_t)
//   int cast_variance(CastType, uint32_t)         VARIANCE_* of that parameter.
//
// The entry points are cast_is_assignable and cast_matches_by_variance.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "metadata/reader/element_type.h"
#include "metadata/reader/flags.h"

// The questions being answered. With contravariance one can lead back to itself, or to ever larger ones.
typedef struct CastQuestion {
    CastType from, to;
    const struct CastQuestion *outer;
    uint32_t depth;
} CastQuestion;

enum { CAST_MAX_DEPTH = 64 };

static inline bool cast_decide(CastType from, CastType to, const CastQuestion *outer);

static inline bool cast_is_reference(CastType type) {
    ElementType code = cast_element_type(type);
    return code == ELEMENT_CLASS || code == ELEMENT_STRING || code == ELEMENT_OBJECT || code == ELEMENT_SZARRAY ||
           code == ELEMENT_ARRAY;
}

// What an integer or an enum is once its sign is ignored; ELEMENT_END for any other type.
static inline ElementType cast_reduced_type(CastType type) {
    ElementType code = cast_element_type(type);
    if (code == ELEMENT_U1 || code == ELEMENT_U2 || code == ELEMENT_U4 || code == ELEMENT_U8 || code == ELEMENT_U)
        return (ElementType)(code - 1);
    return (code >= ELEMENT_BOOLEAN && code <= ELEMENT_R8) || code == ELEMENT_I ? code : ELEMENT_END;
}

static inline bool cast_argument_converts(CastType from, CastType to, const CastQuestion *question) {
    return from == to || (cast_is_reference(from) && cast_decide(from, to, question));
}

static inline bool cast_element_converts(CastType from, CastType to, const CastQuestion *question) {
    if (cast_argument_converts(from, to, question)) return true;
    ElementType reduced = cast_reduced_type(from);
    return reduced != ELEMENT_END && reduced == cast_reduced_type(to);
}

// `to` has variance.
static inline bool cast_variant_converts(CastType from, CastType to, const CastQuestion *question) {
    if (!cast_has_variance(from) || cast_definition(from) != cast_definition(to)) return false;
    for (uint32_t i = 0; i < cast_argument_count(to); i++) {
        CastType given = cast_argument(from, i), wanted = cast_argument(to, i);
        int variance = cast_variance(to, i);
        bool converts = variance == VARIANCE_COVARIANT       ? cast_argument_converts(given, wanted, question)
                        : variance == VARIANCE_CONTRAVARIANT ? cast_argument_converts(wanted, given, question)
                                                             : given == wanted;
        if (!converts) return false;
    }
    return true;
}

static inline bool cast_to_interface(CastType from, CastType to, const CastQuestion *question) {
    if (cast_element_type(from) == ELEMENT_SZARRAY && cast_is_array_interface(to))
        return cast_element_converts(cast_element(from), cast_argument(to, 0), question);
    uint32_t count = cast_interface_count(from);
    for (uint32_t i = 0; i < count; i++)
        if (cast_interface(from, i) == to) return true;
    if (!cast_has_variance(to)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (cast_variant_converts(cast_interface(from, i), to, question)) return true;
    return cast_variant_converts(from, to, question);
}

static inline bool cast_to_class(CastType from, CastType to, const CastQuestion *question) {
    if (cast_is_interface(from)) return cast_is_reference(to) && !cast_parent(to);
    for (CastType ancestor = cast_parent(from); ancestor; ancestor = cast_parent(ancestor))
        if (ancestor == to) return true;
    // Only delegates have variance, and they are sealed.
    return cast_has_variance(to) && cast_variant_converts(from, to, question);
}

static inline bool cast_has_same_shape(CastType from, CastType to) {
    ElementType from_code = cast_element_type(from), to_code = cast_element_type(to);
    if (to_code != ELEMENT_ARRAY) return from_code == to_code;
    if (from_code == ELEMENT_SZARRAY) return cast_rank(to) == 1;
    return from_code == ELEMENT_ARRAY && cast_rank(from) == cast_rank(to);
}

static inline bool cast_decide(CastType from, CastType to, const CastQuestion *outer) {
    if (from == to) return true;
    CastQuestion question = {from, to, outer, outer ? outer->depth + 1 : 0};
    if (question.depth > CAST_MAX_DEPTH) return false;
    for (; outer; outer = outer->outer)
        if (outer->from == from && outer->to == to) return false;

    ElementType code = cast_element_type(to);
    if (code == ELEMENT_SZARRAY || code == ELEMENT_ARRAY || code == ELEMENT_PTR || code == ELEMENT_BYREF)
        return cast_has_same_shape(from, to) && cast_element_converts(cast_element(from), cast_element(to), &question);
    return cast_is_interface(to) ? cast_to_interface(from, to, &question) : cast_to_class(from, to, &question);
}

// Whether an object of exactly type `from`, boxed if that is a value type, is an instance of `to`. T is not taken for
// Nullable<T>, and the constraints of a generic variable are not consulted.
static inline bool cast_is_assignable(CastType from, CastType to) {
    return cast_decide(from, to, NULL);
}

// Whether `from` is `to`, or an instantiation of the same definition that converts to it. Dispatch asks this of each
// interface that a type implements.
static inline bool cast_matches_by_variance(CastType from, CastType to) {
    return from == to || (cast_has_variance(to) && cast_variant_converts(from, to, NULL));
}

// references.h: visiting the references in an object. Everything is inlined, the visitor too.
#pragma once
#include "runtime/gc/heap.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef void SlotVisitor(void *context, CilcObject **slot);

ALWAYS_INLINE void visit_slots(CilcObject **first, CilcObject **end, Range within, SlotVisitor *visit, void *context) {
    if ((uint8_t *)first < within.start) first = (CilcObject **)within.start;
    if ((uint8_t *)end > within.end) end = (CilcObject **)within.end;
    while (end > first) visit(context, --end);
}

ALWAYS_INLINE void visit_fields(CilcObject **fields, CilcReferenceMap map, Range within, SlotVisitor *visit,
                                void *context) {
    if (map & 1) {
        for (uintptr_t bits = map >> 1; bits; bits &= bits - 1) visit(context, fields + __builtin_ctzll(bits));
        return;
    }
    const CilcReferenceRuns *runs = (const CilcReferenceRuns *)map;
    for (uint32_t i = 0; i < runs->count; i++) {
        CilcObject **first = fields + runs->runs[i].first_word;
        visit_slots(first, first + runs->runs[i].words, within, visit, context);
    }
}

// Visits at least the references that lie in a word-aligned range which overlaps the object. Its type has references.
ALWAYS_INLINE void visit_references(CilcObject *object, const CilcMethodTable *table, Range within, SlotVisitor *visit,
                                    void *context) {
    CilcReferenceMap map = table->references;
    if (!(table->flags & CILC_TABLE_HAS_COMPONENT_SIZE)) {
        visit_fields((CilcObject **)(object + 1), map, within, visit, context);
        return;
    }
    size_t stride = table->flags & CILC_TABLE_COMPONENT_SIZE_MASK;
    uint8_t *element = (uint8_t *)object + table->base_size - CILC_BASE_SIZE_BIAS;
    uint8_t *end = element + stride * ((CilcArray *)object)->length;
    if (map == CILC_ONE_REFERENCE && stride == WORD_SIZE) {
        visit_slots((CilcObject **)element, (CilcObject **)end, within, visit, context);
        return;
    }
    if (element < within.start) element += (size_t)(within.start - element) / stride * stride;
    for (; element < end && element < within.end; element += stride) {
        visit_fields((CilcObject **)element, map, within, visit, context);
    }
}

ALWAYS_INLINE Range whole_object(CilcObject *object, size_t size) {
    return (Range){(uint8_t *)object, (uint8_t *)object + size};
}

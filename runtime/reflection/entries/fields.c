// Fields: listing them, and finding their storage.
#include <stddef.h>

#include "metadata/types/layout.h"
#include "runtime/reflection/entries/entries.h"

static_assert(offsetof(Field, token) == 16 && offsetof(Field, flags) == 20, "FieldEntity in Entities.cs");

typedef enum { INSTANCE_FIELDS, STATIC_FIELDS, THREAD_STATIC_FIELDS, LITERAL_FIELDS } FieldGroup;

static FieldGroup group_of(Field *field) {
    if (field->flags & FIELD_LITERAL) return LITERAL_FIELDS;
    if (!(field->flags & FIELD_STATIC)) return INSTANCE_FIELDS;
    return field_is_thread_static(field) ? THREAD_STATIC_FIELDS : STATIC_FIELDS;
}

Field *cilc_reflect_member_field(CilcMember *member) {
    return cilc_member_of(member).field;
}

// Stores as many as fit, in CoreCLR's order and without literals, and tells how many there are.
uint32_t cilc_reflect_fields(TableRef table, Field **listed, uint32_t capacity) {
    FieldList fields = type_fields(cilc_type_of_table(table));
    uint32_t count = 0;
    for (FieldGroup group = INSTANCE_FIELDS; group < LITERAL_FIELDS; group++) {
        EACH (field, fields) {
            if (group_of(*field) != group) continue;
            if (count < capacity) listed[count] = *field;
            count++;
        }
    }
    return count;
}

Type *cilc_reflect_field_type(Field *field) {
    return declared_field_type(field);
}

uint32_t cilc_reflect_field_offset(Field *field) {
    return field_offset(field);
}

bool cilc_reflect_is_thread_static(Field *field) {
    return field_is_thread_static(field);
}

void *cilc_reflect_static_address(Field *field) {
    return cilc_static_address(field);
}

// No bytes for a field that has no RVA.
Bytes cilc_reflect_field_data(Field *field) {
    Bytes data;
    if (!(field->flags & FIELD_HAS_RVA) || !field_data(field, &data, cilc_reflect_new_failure())) return (Bytes){0};
    return (Bytes){cilc_static_address(field), data.size};
}

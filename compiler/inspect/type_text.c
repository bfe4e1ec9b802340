#include "compiler/inspect/type_text.h"

#include <stdlib.h>

#include "compiler/import/table_facts.h"
#include "compiler/inspect/listing.h"
#include "metadata/support/vec.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"
#include "runtime/abi/object.h"

static const char *kind_of(Type *type) {
    if (type_is_array(type)) return "array";
    if (type_is_interface(type)) return "interface";
    if (type_is_enum(type)) return "enum";
    if (type_is_byref_like(type)) return "ref struct";
    if (type_is_value_type(type)) return "struct";
    if (type->kind != TYPE_NAMED) return "pointer";
    return type->flags & TYPE_ABSTRACT ? "abstract class" : type->flags & TYPE_SEALED ? "sealed class" : "class";
}

static void print_row(FILE *out, uint32_t offset, uint32_t size, const char *text) {
    fprintf(out, "  %6u %6u  ", offset, size);
    print_plain(out, text);
    putc('\n', out);
}

static int compare_offsets(const void *left, const void *right) {
    Field *first = *(Field *const *)left, *second = *(Field *const *)right;
    int64_t distance = (int64_t)field_offset(first) - field_offset(second);
    if (!distance) distance = (int64_t)first->token.value - second->token.value;
    return (distance > 0) - (distance < 0);
}

static FieldList instance_fields(Type *type, Arena *arena) {
    VEC(Field *) fields = {0};
    for (; type; type = type_parent(type)) {
        FieldList own = type_fields(type);
        EACH (field, own)
            if (!((*field)->flags & FIELD_STATIC)) VEC_PUSH(arena, fields, *field);
    }
    if (fields.count) qsort((void *)fields.items, fields.count, sizeof(Field *), compare_offsets);
    return (FieldList){fields.items, fields.count};
}

static const char *field_text(Field *field, Type *type, Arena *arena) {
    const char *text = arena_printf(arena, "%s %s", type_display_name(field_type(field)), field->name);
    uint32_t repeats = type_inline_array_length(field->owner);
    if (repeats) text = arena_printf(arena, "%s[%u]", text, repeats);
    return field->owner == type ? text : arena_printf(arena, "%s, from %s", text, type_display_name(field->owner));
}

static void print_layout(FILE *out, Type *type, Arena *arena) {
    bool is_value = type_is_value_type(type);
    uint32_t base = is_value ? 0 : sizeof(CilcObject), end = base,
             size = is_value ? type_size(type) : (uint32_t)cilc_object_size(table_base_size(type));
    fprintf(out, "Layout: %u bytes, aligned to %u\n  Offset   Size  Field\n", size, type_alignment(type));
    if (!is_value) print_row(out, 0, base, "(header)");
    FieldList fields = instance_fields(type, arena);
    EACH (field, fields) {
        uint32_t offset = base + field_offset(*field), repeats = type_inline_array_length((*field)->owner);
        uint32_t field_size = type_size(field_type(*field)) * (repeats ? repeats : 1);
        if (offset > end) print_row(out, end, offset - end, "(padding)");
        print_row(out, offset, field_size, field_text(*field, type, arena));
        if (offset + field_size > end) end = offset + field_size;
    }
    if (size > end) print_row(out, end, size - end, "(padding)");
}

static void print_target(FILE *out, Type *type, Method *method) {
    Failure failure = {0};
    Method *target = dispatch_resolve(type, method, &failure);
    print_plain(out, method_display_name(target ? target : method));
    fputs(target ? "\n" : ", which has no implementation\n", out);
}

static void print_slots(FILE *out, Type *type) {
    MethodList slots = type_slots(type);
    fprintf(out, "Method table: %u slots\n    Slot Offset  Method\n", slots.count);
    for (uint32_t i = 0; i < slots.count; i++) {
        fprintf(out, "  %6u %6zu  ", i, offsetof(CilcMethodTable, slots) + i * sizeof(void *));
        print_target(out, type, slots.items[i]);
    }
}

static void print_interface(FILE *out, Type *type, Type *interface) {
    fputs("Interface ", out);
    print_plain(out, type_display_name(interface));
    putc('\n', out);
    MethodList methods = type_methods(interface);
    EACH (method, methods) {
        if (!((*method)->flags & METHOD_VIRTUAL) || type_is_interface(type)) continue;
        fputs("  ", out);
        print_plain(out, (*method)->name);
        fputs(" -> ", out);
        print_target(out, type, *method);
    }
}

void print_type(FILE *out, Type *type) {
    Arena scratch = {0};
    print_plain(out, arena_printf(&scratch, "%s %s", kind_of(type), type_display_name(type)));
    putc('\n', out);
    print_fact(out, "Assembly", "%s", type->assembly->name);
    if (type->kind == TYPE_NAMED) print_fact(out, "Token", "0x%08x", type->token.value);
    if (type_parent(type)) print_fact(out, "Parent", "%s", type_display_name(type_parent(type)));
    if (type_is_array(type)) print_fact(out, "Element", "%u bytes", type_size(type->element));
    if (type->is_open)
        fputs("Layout: it depends on the type's arguments, which go in brackets: Name`1[System.Int32]\n", out);
    else if (type->kind == TYPE_NAMED && !type_is_interface(type))
        print_layout(out, type, &scratch);
    if (type_parent(type) || type_is_known(type, KNOWN_OBJECT)) print_slots(out, type);
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces) print_interface(out, type, *interface);
    arena_release(&scratch);
}

// The types are all found and named first, so that no field or parameter takes the name of one.
#include "compiler/driver/c_header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compiler/driver/c_names.h"
#include "metadata/types/attributes.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

// A generic struct can point to ever deeper instantiations of itself. Those past this depth are left as void.
enum { MAX_POINTEE_DEPTH = 4 };

typedef struct {
    Arena *arena;
    CScope globals;
    Map names, defined; // By type.
    VEC(Type *) types;
    Text text;
} Header;

// A field, as `count` elements if it is an array.
typedef struct {
    const char *name;
    Type *type;
    uint32_t offset, count, size, index;
} Member;

typedef VEC(Member) MemberList;

// NULL if the type is not one of C's own.
static const char *scalar_name(Type *type) {
    static const char *const primitives[] = {
        [ELEMENT_VOID] = "void",   [ELEMENT_BOOLEAN] = "bool", [ELEMENT_CHAR] = "char16_t", [ELEMENT_I1] = "int8_t",
        [ELEMENT_U1] = "uint8_t",  [ELEMENT_I2] = "int16_t",   [ELEMENT_U2] = "uint16_t",   [ELEMENT_I4] = "int32_t",
        [ELEMENT_U4] = "uint32_t", [ELEMENT_I8] = "int64_t",   [ELEMENT_U8] = "uint64_t",   [ELEMENT_R4] = "float",
        [ELEMENT_R8] = "double",   [ELEMENT_I] = "intptr_t",   [ELEMENT_U] = "uintptr_t"};
    static const char *const wrappers[][2] = {{"CLong", "long"}, {"CULong", "unsigned long"}, {"NFloat", "double"}};
    ElementType element = type_element_type(type);
    if (element < COUNT_OF(primitives) && primitives[element]) return primitives[element];
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (type->assembly == type_system_core_library(type->system) && strcmp(type->name, wrappers[i][0]) == 0)
            return wrappers[i][1];
    return NULL;
}

static bool is_callable_from_c(Type *type) {
    return type->kind == TYPE_FUNCTION_POINTER && type->signature->convention == CONVENTION_UNMANAGED;
}

// A struct or enum that C can declare.
static bool needs_definition(Type *type) {
    return type->kind == TYPE_NAMED && !scalar_name(type) && type_load(type, &(Failure){.kind = FAILURE_NONE}) &&
           type_is_value_type(type) && !type_has_references(type);
}

// The compiler calls a property's field <Name>k__BackingField, and a captured parameter's <name>P.
static const char *source_name(Arena *arena, const Field *field) {
    const char *end = *field->name == '<' ? strchr(field->name, '>') : NULL;
    return end ? arena_printf(arena, "%.*s", (int)(end - field->name - 1), field->name + 1) : field->name;
}

static Member member_of(Arena *arena, Field *field, uint32_t index) {
    Member member = {.name = source_name(arena, field),
                     .type = field_type(field),
                     .offset = field_offset(field),
                     .count = type_inline_array_length(field->owner),
                     .index = index};
    member.size = type_size(member.type) * (member.count ? member.count : 1);
    Field *element = type_find_field(member.type, "FixedElementField");
    if (element && attribute_find(field->owner->assembly, field->token,
                                  "System.Runtime.CompilerServices.FixedBufferAttribute", NULL)) {
        member.type = field_type(element);
        member.count = member.size / type_size(member.type);
    }
    return member;
}

static int compare_members(const void *left, const void *right) {
    const Member *first = left, *second = right;
    if (first->offset != second->offset) return first->offset < second->offset ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static MemberList members_of(Arena *arena, Type *type) {
    MemberList members = {0};
    FieldList fields = type_fields(type);
    EACH (field, fields)
        if (!((*field)->flags & FIELD_STATIC)) VEC_PUSH(arena, members, member_of(arena, *field, members.count));
    if (members.count) qsort(members.items, members.count, sizeof(Member), compare_members);
    return members;
}

// Pair<int> is Pair_Int32.
static const char *plain_name(Arena *arena, Type *type) {
    if (type->kind != TYPE_NAMED) return type_display_name(type);
    const char *name = arena_printf(arena, "%.*s", (int)strcspn(type->name, "`"), type->name);
    EACH (argument, type->arguments) name = arena_printf(arena, "%s_%s", name, plain_name(arena, *argument));
    return name;
}

static void find_types(Header *header, Type *type);

static void find_signature_types(Header *header, const Signature *signature) {
    find_types(header, signature->result);
    EACH (parameter, signature->parameters) find_types(header, *parameter);
}

static void find_types(Header *header, Type *type) {
    if (type->kind == TYPE_POINTER && type->element->depth <= MAX_POINTEE_DEPTH) find_types(header, type->element);
    if (is_callable_from_c(type) && type->depth <= MAX_POINTEE_DEPTH) find_signature_types(header, type->signature);
    if (map_get(&header->names, MAP_KEY(type, 0)) || !needs_definition(type)) return;
    map_put(header->arena, &header->names, MAP_KEY(type, 0),
            c_name_declare(&header->globals, plain_name(header->arena, type)));
    VEC_PUSH(header->arena, header->types, type);
}

static const char *name_of(const Header *header, Type *type) {
    return type->kind == TYPE_NAMED && scalar_name(type) ? scalar_name(type)
                                                         : map_get(&header->names, MAP_KEY(type, 0));
}

static bool can_spell(const Header *header, Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_FUNCTION_POINTER || name_of(header, type);
}

static bool can_spell_function(const Header *header, Type *type) {
    if (!is_callable_from_c(type) || !can_spell(header, type->signature->result)) return false;
    EACH (parameter, type->signature->parameters)
        if (!can_spell(header, *parameter)) return false;
    return true;
}

static const char *declare(const Header *header, Type *type, const char *declarator);

// The parameters have names if there is a method.
static const char *declare_function(const Header *header, const Signature *signature, const char *declarator,
                                    Method *method) {
    CScope scope = {.arena = header->arena, .enclosing = &header->globals};
    Text text = {.arena = header->arena};
    text_append(&text, "%s(%s", declarator, signature->parameters.count ? "" : "void");
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const char *name = method ? method_parameter_name(method, i) : NULL;
        text_append(&text, "%s%s", i ? ", " : "",
                    declare(header, signature->parameters.items[i], name ? c_name_declare(&scope, name) : ""));
    }
    text_append(&text, ")");
    return declare(header, signature->result, text_string(&text));
}

// C's declarators grow outwards from the name. A pointer to what C cannot express is a pointer to void.
static const char *declare(const Header *header, Type *type, const char *declarator) {
    Arena *arena = header->arena;
    if (can_spell_function(header, type))
        return declare_function(header, type->signature, arena_printf(arena, "(*%s)", declarator), NULL);
    if (type->kind == TYPE_POINTER && can_spell(header, type->element))
        return declare(header, type->element, arena_printf(arena, "*%s", declarator));
    if (type->kind != TYPE_NAMED) return arena_printf(arena, "void *%s", declarator);
    return arena_printf(arena, "%s%s%s", name_of(header, type), *declarator ? " " : "", declarator);
}

// An enumerator must fit in an int.
static void write_enum(Header *header, Text *text, Type *type) {
    const char *name = name_of(header, type);
    bool is_unsigned = *scalar_name(type_underlying(type)) == 'u';
    Text enumerators = {.arena = header->arena};
    text_append(text, "typedef %s;\n", declare(header, type_underlying(type), name));
    FieldList fields = type_fields(type);
    EACH (field, fields) {
        uint64_t bits;
        if (!((*field)->flags & FIELD_LITERAL) || !field_integer_constant(*field, &bits)) continue;
        const char *constant =
            c_name_declare(&header->globals, arena_printf(header->arena, "%s_%s", name, (*field)->name));
        if (is_unsigned ? bits <= INT32_MAX : (int64_t)bits == (int32_t)bits)
            text_append(&enumerators, "    %s = %" PRId64 ",\n", constant, (int64_t)bits);
        else
            text_append(text, "#define %s ((%s)0x%" PRIX64 "U)\n", constant, name, bits);
    }
    if (*text_string(&enumerators)) text_append(text, "enum {\n%s};\n", text_string(&enumerators));
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

typedef struct {
    Header *header;
    Text *text;
    CScope scope;
    uint32_t alignment; // The largest that C gives a member.
    bool is_packed, overlaps;
} Layout;

static void write_padding(Layout *layout, const char *indent, uint32_t size) {
    text_append(layout->text, "%suint8_t %s[%u];\n", indent, c_name_declare(&layout->scope, "padding"), size);
}

// Writes a member that follows `end` bytes, and gives its own end.
static uint32_t write_member(Layout *layout, const char *indent, const Member *member, uint32_t end) {
    if (round_up(end, layout->is_packed ? 1 : type_alignment(member->type)) < member->offset)
        write_padding(layout, indent, member->offset - end);
    const char *name = c_name_declare(&layout->scope, member->name);
    if (member->count) name = arena_printf(layout->header->arena, "%s[%u]", name, member->count);
    text_append(layout->text, "%s%s;\n", indent, declare(layout->header, member->type, name));
    return member->offset + member->size;
}

static void write_sequence(Layout *layout, MemberList members, uint32_t size) {
    uint32_t end = 0;
    EACH (member, members) end = write_member(layout, "    ", member, end);
    if (round_up(end, layout->alignment) < size) write_padding(layout, "    ", size - end);
}

static void write_overlays(Layout *layout, MemberList members, uint32_t size) {
    uint32_t end = 0;
    EACH (member, members) {
        if (member->offset)
            text_append(layout->text, "    __extension__ struct %s{\n",
                        layout->is_packed ? "__attribute__((packed)) " : "");
        uint32_t member_end = write_member(layout, member->offset ? "        " : "    ", member, 0);
        if (member->offset) text_append(layout->text, "    };\n");
        if (member_end > end) end = member_end;
    }
    if (round_up(end, layout->alignment) < size) write_padding(layout, "    ", size);
}

static Layout plan_layout(Header *header, Type *type, MemberList members) {
    Layout layout = {
        .header = header, .scope = {.arena = header->arena, .enclosing = &header->globals}, .alignment = 1};
    uint32_t end = 0;
    EACH (member, members) {
        uint32_t alignment = type_alignment(member->type);
        if (alignment > layout.alignment) layout.alignment = alignment;
        layout.is_packed |= member->offset % alignment != 0;
        layout.overlaps |= member->offset < end;
        end = member->offset + member->size;
    }
    layout.is_packed |= layout.alignment > type_alignment(type) || type_size(type) % layout.alignment != 0;
    if (layout.is_packed) layout.alignment = 1;
    return layout;
}

static const char *tag_of(Header *header, Type *type) {
    return plan_layout(header, type, members_of(header->arena, type)).overlaps ? "union" : "struct";
}

static void write_struct(Header *header, Text *text, Type *type, MemberList members) {
    Layout layout = plan_layout(header, type, members);
    layout.text = text;
    uint32_t size = type_size(type), alignment = type_alignment(type);
    text_append(text, "%s %s {\n", tag_of(header, type), name_of(header, type));
    (layout.overlaps ? write_overlays : write_sequence)(&layout, members, size);
    text_append(text, "}%s", layout.is_packed ? " __attribute__((packed))" : "");
    if (alignment > layout.alignment && size % alignment == 0)
        text_append(text, " __attribute__((aligned(%u)))", alignment);
    text_append(text, ";\n");
}

// The guard lets the headers of two libraries share a type. Two different types of one name still clash.
static void define(Header *header, Type *type) {
    if (!map_get(&header->names, MAP_KEY(type, 0)) || !map_add(header->arena, &header->defined, MAP_KEY(type, 0)))
        return;
    Text text = {.arena = header->arena};
    if (type_is_enum(type)) {
        write_enum(header, &text, type);
    } else {
        MemberList members = members_of(header->arena, type);
        EACH (member, members) define(header, member->type);
        write_struct(header, &text, type, members);
    }
    const char *guard =
        arena_printf(header->arena, "CILC_TYPE_%08" PRIX32, (uint32_t)map_key_of_text(text_string(&text)).first);
    text_append(&header->text, "\n#ifndef %s\n#define %s\n%s#endif\n", guard, guard, text_string(&text));
}

// Pointers may come before what they point to, so enums and the names of structs are first.
static void write_types(Header *header) {
    EACH (type, header->types)
        if (type_is_enum(*type)) define(header, *type);
    const char *separator = "\n";
    EACH (type, header->types) {
        if (type_is_enum(*type)) continue;
        const char *name = name_of(header, *type);
        text_append(&header->text, "%stypedef %s %s %s;\n", separator, tag_of(header, *type), name, name);
        separator = "";
    }
    EACH (type, header->types) define(header, *type);
}

// A symbol that is not an identifier is declared under one that is.
static void write_export(Header *header, Method *method, const char *symbol) {
    Arena *arena = header->arena;
    bool is_usable = c_name_is_usable(arena, symbol);
    const char *name = is_usable ? symbol : c_name_declare(&header->globals, symbol);
    text_append(&header->text, "\n// %s.%s\n%s", c_spelling(arena, method->owner->name),
                c_spelling(arena, method->name), declare_function(header, method_signature(method), name, method));
    if (!is_usable) text_append(&header->text, " __asm__(\"%s\")", symbol);
    text_append(&header->text, ";\n");
}

const char *c_header_text(const Exports *exports, Arena *arena) {
    Header header = {.arena = arena, .globals.arena = arena, .text.arena = arena};
    EACH (name, exports->names) map_add(arena, &header.globals.taken, map_key_of_text(*name));
    EACH (method, exports->methods) find_signature_types(&header, method_signature(*method));
    for (uint32_t i = 0; i < header.types.count; i++) {
        MemberList members = members_of(arena, header.types.items[i]);
        EACH (member, members) find_types(&header, member->type);
    }

    text_append(&header.text,
                C_HEADER_BANNER " from the assembly %s. Do not edit.\n#pragma once\n"
                                "#include <stdbool.h>\n#include <stdint.h>\n#include <uchar.h>\n\n"
                                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
                c_spelling(arena, exports->methods.items[0]->owner->assembly->name));
    write_types(&header);
    for (uint32_t i = 0; i < exports->names.count; i++)
        write_export(&header, exports->methods.items[i], exports->names.items[i]);
    text_append(&header.text, "\n#ifdef __cplusplus\n}\n#endif\n");
    return text_string(&header.text);
}

#include "metadata/types/portable_name.h"

#include <inttypes.h>
#include <stdlib.h>

#include "metadata/support/map.h"
#include "metadata/support/vec.h"
#include "metadata/types/names.h"

// This also bounds the depth of recursion, both ways.
enum { LONGEST_TEXT = 8192, MAX_RANK = 32 };

static const char plain_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_`";

static uint64_t digest_of(Method *method) {
    return map_key_of_text(method_unique_name(method->definition)).first;
}

typedef struct {
    Arena *arena;
    VEC(char) text;
    bool has_failed;
} Writer;

static void write_text(Writer *writer, const char *text) {
    for (; *text; text++) VEC_PUSH(writer->arena, writer->text, *text);
    writer->has_failed |= writer->text.count >= LONGEST_TEXT;
}

static void write_name(Writer *writer, const char *name, bool keeps_dots) {
    for (; *name; name++) {
        bool is_plain = strchr(plain_letters, *name) || (keeps_dots && *name == '.');
        write_text(writer, is_plain ? (char[]){*name, '\0'} : arena_printf(writer->arena, "%%%02X", (uint8_t)*name));
    }
}

static void write_definition(Writer *writer, Type *type) {
    if (type_enclosing(type)) {
        write_definition(writer, type_enclosing(type));
        write_text(writer, "+");
    } else {
        write_text(writer, "[");
        write_name(writer, type->assembly->name, true);
        write_text(writer, "]");
        write_name(writer, type->name_space, true);
        if (*type->name_space) write_text(writer, ".");
    }
    write_name(writer, type->name, false);
}

static void write_type(Writer *writer, Type *type);

static void write_arguments(Writer *writer, TypeList arguments) {
    for (uint32_t i = 0; i < arguments.count; i++) {
        write_text(writer, i ? "," : "<");
        write_type(writer, arguments.items[i]);
    }
    if (arguments.count) write_text(writer, ">");
}

static void write_type(Writer *writer, Type *type) {
    writer->has_failed |= type->is_open || type->kind == TYPE_FUNCTION_POINTER || type->depth >= LONGEST_TEXT;
    if (writer->has_failed) return;
    if (type->kind == TYPE_NAMED) {
        write_definition(writer, type->definition);
        write_arguments(writer, type->arguments);
        return;
    }
    write_type(writer, type->element);
    if (type_is_array(type))
        write_text(writer, arena_printf(writer->arena, "{%" PRIu32 "}", type->kind == TYPE_ARRAY ? type->rank : 0));
    else
        write_text(writer, type->kind == TYPE_POINTER ? "*" : "&");
}

const char *method_portable_name(Method *method, Arena *arena) {
    if (method->array_method) return NULL;
    Writer writer = {.arena = arena};
    write_type(&writer, method->owner);
    write_text(&writer, ":");
    write_name(&writer, method->name, true);
    write_text(&writer, arena_printf(arena, "#%016" PRIx64, digest_of(method)));
    write_arguments(&writer, method->arguments);
    VEC_PUSH(arena, writer.text, '\0');
    return writer.has_failed ? NULL : writer.text.items;
}

typedef struct {
    TypeSystem *system;
    Arena arena;
    const char *next;
} Reader;

static bool take(Reader *reader, char letter) {
    if (*reader->next != letter) return false;
    reader->next++;
    return true;
}

static char *read_name(Reader *reader, bool stops_at_dot) {
    VEC(char) name = {0};
    for (const char *next; *(next = reader->next); reader->next++) {
        if (*next == '%' && strspn(next + 1, "0123456789ABCDEF") >= 2) {
            VEC_PUSH(&reader->arena, name, (char)strtoul((char[]){next[1], next[2], '\0'}, NULL, 16));
            reader->next += 2;
        } else if (strchr(plain_letters, *next) || (*next == '.' && !stops_at_dot)) {
            VEC_PUSH(&reader->arena, name, *next);
        } else {
            break;
        }
    }
    VEC_PUSH(&reader->arena, name, '\0');
    return name.items;
}

static uint64_t read_number(Reader *reader, int base) {
    char *end;
    uint64_t number = strtoull(reader->next, &end, base);
    reader->next = end;
    return number;
}

static Assembly *read_assembly(Reader *reader) {
    const char *name = take(reader, '[') ? read_name(reader, false) : NULL;
    if (!name || !take(reader, ']')) return NULL;
    AssemblyList assemblies = type_system_assemblies(reader->system);
    EACH (assembly, assemblies)
        if (strcmp((*assembly)->name, name) == 0) return (*assembly)->manifest;
    return NULL;
}

static Type *read_definition(Reader *reader) {
    Assembly *assembly = read_assembly(reader);
    if (!assembly) return NULL;
    const char *name_space = NULL, *name = read_name(reader, true);
    for (; take(reader, '.'); name = read_name(reader, true))
        name_space = name_space ? arena_printf(&reader->arena, "%s.%s", name_space, name) : name;
    Type *type = assembly_find_type(assembly, name_space ? name_space : "", name);
    while (type && take(reader, '+')) type = type_find_nested(type, read_name(reader, true));
    return type;
}

static Type *read_type(Reader *reader);

// There must be as many as `variables` has, and they replace those.
static bool read_arguments(Reader *reader, TypeList *variables) {
    Type **arguments = ARENA_ARRAY(&reader->arena, Type *, variables->count);
    for (uint32_t i = 0; i < variables->count; i++)
        if (!take(reader, i ? ',' : '<') || !(arguments[i] = read_type(reader))) return false;
    variables->items = arguments;
    return !variables->count || take(reader, '>');
}

static Type *read_array(Reader *reader, Type *element) {
    uint64_t rank = read_number(reader, 10);
    if (rank > MAX_RANK || !take(reader, '}')) return NULL;
    return rank ? type_array_of(element, (uint32_t)rank) : type_vector_of(element);
}

static Type *read_type(Reader *reader) {
    Type *type = read_definition(reader);
    TypeList arguments = type ? type->arguments : (TypeList){0};
    if (!type || !read_arguments(reader, &arguments)) return NULL;
    if (arguments.count) type = type_instantiate(type, arguments);
    while (type) {
        if (take(reader, '*'))
            type = type_pointer_to(type);
        else if (take(reader, '&'))
            type = type_byref_to(type);
        else if (take(reader, '{'))
            type = read_array(reader, type);
        else
            break;
    }
    return type;
}

static Method *read_method(Reader *reader) {
    Type *owner = read_type(reader);
    if (!owner || owner->kind != TYPE_NAMED || !take(reader, ':')) return NULL;
    const char *name = read_name(reader, false);
    if (!take(reader, '#')) return NULL;
    uint64_t digest = read_number(reader, 16);
    MethodList definitions = type_methods(owner->definition);
    EACH (definition, definitions) {
        if (strcmp((*definition)->name, name) != 0 || digest_of(*definition) != digest) continue;
        Method *method = method_on(owner, *definition);
        TypeList arguments = method->arguments;
        if (!read_arguments(reader, &arguments) || *reader->next) return NULL;
        return arguments.count ? method_instantiate(method, arguments) : method;
    }
    return NULL;
}

Method *method_from_portable_name(TypeSystem *system, const char *text) {
    Reader reader = {.system = system, .next = text};
    Method *method = strlen(text) < LONGEST_TEXT ? read_method(&reader) : NULL;
    arena_release(&reader.arena);
    return method;
}

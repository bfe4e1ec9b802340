#include "compiler/driver/root_files.h"

#include <fnmatch.h>
#include <libxml/parser.h>
#include <strings.h>

#include "metadata/reader/image.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"

typedef struct {
    TypeSystem *types;
    RootOptions *roots;
    Arena *arena;
} Reader;

#define EACH_CHILD(child, node)                                                                                        \
    for (xmlNode *child = xmlFirstElementChild(node); child; (child) = xmlNextElementSibling(child))

// The two formats differ in case.
static bool is_named(const xmlNode *node, const char *name) {
    return strcasecmp((const char *)node->name, name) == 0;
}

// NULL when it is absent.
static char *attribute_of(const Reader *reader, xmlNode *node, const char *name) {
    xmlChar *value = xmlGetProp(node, (const xmlChar *)name);
    char *copy = value ? arena_printf(reader->arena, "%s", (const char *)value) : NULL;
    xmlFree(value);
    return copy;
}

static char *name_of(const Reader *reader, xmlNode *node) {
    char *name = attribute_of(reader, node, "fullname");
    if (!name) name = attribute_of(reader, node, "name");
    return name ? name : attribute_of(reader, node, "Name");
}

static void add_type(const Reader *reader, Type *type, uint32_t members) {
    VEC_PUSH(reader->arena, reader->roots->hints, (RootHint){.type = type, .members = members});
}

// A signature is "Result Name(Parameters)". Every overload of the name is taken.
static const char *member_name(const Reader *reader, xmlNode *node) {
    char *name = name_of(reader, node), *signature = attribute_of(reader, node, "signature");
    if (name || !signature) return name;
    signature[strcspn(signature, "(")] = '\0';
    name = strrchr(signature, ' ');
    return name ? name + 1 : signature;
}

static void read_method(const Reader *reader, xmlNode *node, Type *type) {
    const char *name = member_name(reader, node);
    VEC(Type *) arguments = {0};
    EACH_CHILD(child, node) {
        const char *text = is_named(child, "GenericArgument") ? name_of(reader, child) : NULL;
        Type *argument = text ? type_parse_name(type->assembly, text, &(Failure){0}) : NULL;
        if (argument) VEC_PUSH(reader->arena, arguments, argument);
    }
    MethodList methods = type_methods(type);
    EACH (method, methods)
        if (name && strcmp((*method)->name, name) == 0 && (*method)->arguments.count == arguments.count)
            VEC_PUSH(reader->arena, reader->roots->hints,
                     (RootHint){.method = method_instantiate(*method, (TypeList){arguments.items, arguments.count})});
}

static void read_members(const Reader *reader, xmlNode *node, Type *type) {
    const char *preserved = attribute_of(reader, node, "preserve");
    if (preserved && strcmp(preserved, "fields") == 0)
        add_type(reader, type, MEMBERS_FIELDS | MEMBERS_HIDDEN);
    else if (preserved ? strcmp(preserved, "nothing") != 0
                       : !xmlFirstElementChild(node) || attribute_of(reader, node, "Dynamic"))
        add_type(reader, type, MEMBERS_ALL);
    EACH_CHILD(child, node) {
        if (is_named(child, "method")) read_method(reader, child, type);
        if (is_named(child, "field")) add_type(reader, type, MEMBERS_FIELDS | MEMBERS_HIDDEN);
        if (is_named(child, "property") || is_named(child, "event"))
            add_type(reader, type, MEMBERS_ACCESSORS | MEMBERS_HIDDEN);
    }
}

static void read_matching_types(const Reader *reader, xmlNode *node, Assembly *assembly, const char *pattern) {
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        if (fnmatch(pattern, type_display_name(type), FNM_NOESCAPE) == 0) read_members(reader, node, type);
    }
}

static void read_type(const Reader *reader, xmlNode *node, Assembly *assembly) {
    char *name = name_of(reader, node);
    if (!name) return;
    for (char *slash; (slash = strchr(name, '/'));) *slash = '+';
    Type *type = strchr(name, '*') ? NULL : type_parse_name(assembly, name, &(Failure){0});
    if (type)
        read_members(reader, node, type);
    else
        read_matching_types(reader, node, assembly, name);
}

static void read_assembly(const Reader *reader, xmlNode *node) {
    char *name = name_of(reader, node);
    if (name) name[strcspn(name, ",")] = '\0';
    Assembly *assembly = name ? assembly_load(reader->types, name, &(Failure){0}) : NULL;
    if (!assembly) return;
    const char *preserved = attribute_of(reader, node, "preserve");
    if (preserved ? strcmp(preserved, "all") == 0
                  : !xmlFirstElementChild(node) || attribute_of(reader, node, "Dynamic"))
        for (uint32_t i = 0; i < assembly_type_count(assembly); i++)
            add_type(reader, assembly_type_at(assembly, i), MEMBERS_ALL);
    EACH_CHILD(child, node) {
        const char *name_space = is_named(child, "namespace") ? name_of(reader, child) : NULL;
        if (name_space) read_matching_types(reader, child, assembly, arena_printf(reader->arena, "%s.*", name_space));
        if (is_named(child, "type")) read_type(reader, child, assembly);
    }
}

static void read_element(const Reader *reader, xmlNode *node) {
    if (is_named(node, "assembly"))
        read_assembly(reader, node);
    else
        EACH_CHILD(child, node) read_element(reader, child);
}

static bool read_document(const Reader *reader, Bytes text, const char *path, Failure *failure) {
    xmlDoc *document = xmlReadMemory((const char *)text.data, (int)text.size, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document) {
        const xmlError *error = xmlGetLastError();
        const char *message = error && error->message ? error->message : "it is not XML";
        return fail(failure, FAILURE_BAD_IMAGE, "'%s', line %d: %.*s", path, error ? error->line : 1,
                    (int)strcspn(message, "\n"), message);
    }
    xmlNode *root = xmlDocGetRootElement(document);
    bool is_known = is_named(root, "linker") || is_named(root, "Directives");
    if (is_known) read_element(reader, root);
    xmlFreeDoc(document);
    return is_known || fail(failure, FAILURE_BAD_IMAGE, "'%s' starts with neither <linker> nor <Directives>", path);
}

bool root_file_read(const char *path, TypeSystem *types, RootOptions *roots, Arena *arena, Failure *failure) {
    Bytes text;
    Failure cause = {0};
    if (!file_map(path, &text, &cause)) return fail(failure, cause.kind, "cannot read '%s': %s", path, cause.message);
    bool ok = read_document(&(Reader){types, roots, arena}, text, path, failure);
    file_unmap(text);
    return ok;
}

void root_files_read_embedded(Assembly *assembly, RootOptions *roots, Arena *arena) {
    const Metadata *metadata = &assembly->image->metadata;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_MANIFEST_RESOURCE); row++) {
        const char *name = table_string(metadata, COLUMN_MANIFEST_RESOURCE_NAME, row);
        Bytes text;
        if ((fnmatch("*ILLink.Descriptors.xml", name, 0) == 0 || fnmatch("*rd.xml", name, 0) == 0) &&
            image_resource_at(assembly->image, row, &text))
            read_document(&(Reader){assembly->system, roots, arena}, text, name, &(Failure){0});
    }
}

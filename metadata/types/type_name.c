// Reads reflection's type names, such as Ns.Outer+Inner`1[[System.Int32, mscorlib]][], Assembly, Version=1.0.0.0.
#include "metadata/types/attributes.h"
#include "metadata/types/internal.h"

typedef struct {
    Assembly *scope;
    const char *next;
    Arena scratch;
    uint32_t nesting;
    Failure *failure;
} NameParser;

static const char delimiters[] = ",+&*[]";

static bool accept(NameParser *parser, char expected) {
    parser->next += strspn(parser->next, " ");
    if (*parser->next != expected) return false;
    parser->next++;
    return true;
}

// Up to a delimiter that has no backslash before it.
static char *read_identifier(NameParser *parser) {
    VEC(char) text = {0};
    for (parser->next += strspn(parser->next, " "); !strchr(delimiters, *parser->next); parser->next++) {
        if (parser->next[0] == '\\' && parser->next[1]) parser->next++;
        VEC_PUSH(&parser->scratch, text, *parser->next);
    }
    VEC_PUSH(&parser->scratch, text, '\0');
    return text.items;
}

// The assembly's name comes last, but is needed first. This finds the comma before it, or else the end of the type.
static const char *end_of_type(const char *text) {
    for (uint32_t open = 0; *text && (open || (*text != ',' && *text != ']')); text++) {
        if (*text == '[') open++;
        if (*text == ']') open--;
        if (text[0] == '\\' && text[1]) text++;
    }
    return text;
}

static Assembly *load_named_assembly(NameParser *parser, const char *text) {
    text += strspn(text, " ");
    size_t length = strcspn(text, ",]");
    while (length && text[length - 1] == ' ') length--;
    return assembly_load(parser->scope->system, arena_printf(&parser->scratch, "%.*s", (int)length, text),
                         parser->failure);
}

static Type *read_definition(NameParser *parser, Assembly *assembly) {
    char *full_name = read_identifier(parser), *dot = strrchr(full_name, '.');
    const char *name_space = dot ? full_name : "", *name = dot ? dot + 1 : full_name;
    if (dot) *dot = '\0';
    if (!assembly) {
        Assembly *core = parser->scope->system->core_library;
        bool is_in_core =
            !assembly_find_type(parser->scope, name_space, name) && assembly_find_type(core, name_space, name);
        assembly = is_in_core ? core : parser->scope;
    }
    Type *type = assembly_require_type(assembly, name_space, name);
    while (accept(parser, '+')) type = type_require_nested(type, "", read_identifier(parser));
    return type;
}

static Type *read_type(NameParser *parser, bool may_name_assembly);

static bool at_arguments(const NameParser *parser) {
    return parser->next[0] == '[' && !strchr(",*]", parser->next[1 + strspn(parser->next + 1, " ")]);
}

static Type *read_arguments(NameParser *parser, Type *definition) {
    VEC(Type *) arguments = {0};
    accept(parser, '[');
    do {
        bool is_bracketed = accept(parser, '[');
        Type *argument = read_type(parser, is_bracketed);
        if (!argument || (is_bracketed && !accept(parser, ']'))) return NULL;
        VEC_PUSH(&parser->scratch, arguments, argument);
    } while (accept(parser, ','));
    return accept(parser, ']') ? type_instantiate(definition, (TypeList){arguments.items, arguments.count}) : NULL;
}

static Type *read_array(NameParser *parser, Type *element) {
    if (accept(parser, ']')) return type_vector_of(element);
    uint32_t rank = 1;
    if (!accept(parser, '*'))
        while (accept(parser, ',')) rank++;
    return accept(parser, ']') ? type_array_of(element, rank) : NULL;
}

static Type *read_suffixes(NameParser *parser, Type *type) {
    while (type) {
        if (accept(parser, '*'))
            type = type_pointer_to(type);
        else if (accept(parser, '&'))
            type = type_byref_to(type);
        else if (accept(parser, '['))
            type = read_array(parser, type);
        else
            break;
    }
    return type;
}

static Type *read_type(NameParser *parser, bool may_name_assembly) {
    const char *end = end_of_type(parser->next);
    bool names_assembly = may_name_assembly && *end == ',';
    Assembly *assembly = names_assembly ? load_named_assembly(parser, end + 1) : NULL;
    if ((names_assembly && !assembly) || parser->nesting == MAX_NESTING) return NULL;

    parser->nesting++;
    Type *type = read_definition(parser, assembly);
    type = read_suffixes(parser, at_arguments(parser) ? read_arguments(parser, type) : type);
    parser->nesting--;
    if (parser->next != end) return NULL;
    if (names_assembly) parser->next += strcspn(end, "]");
    return type;
}

Type *type_parse_name(Assembly *scope, const char *name, Failure *failure) {
    NameParser parser = {.scope = scope, .next = name, .failure = failure};
    Type *type = read_type(&parser, true);
    arena_release(&parser.scratch);
    if (type && !*parser.next) return problem_report(type->state->defect, failure) ? type : NULL;
    fail(failure, FAILURE_TYPE_LOAD, "The type name '%s' is malformed.", name);
    return NULL;
}

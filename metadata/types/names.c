#include "metadata/types/names.h"

#include <inttypes.h>

#include "metadata/reader/strong_name.h"
#include "metadata/types/attributes.h"
#include "metadata/types/internal.h"

// Generic code can double a name's length at each step.
enum { MAX_UNIQUE_LENGTH = 320, DIGEST_LENGTH = 33, MAX_TEXT_LENGTH = 1 << 16 };

// Text being built, under the lock.
typedef struct {
    Arena scratch;
    VEC(char) bytes;
} Text;

typedef void TypeWriter(Text *text, Type *type);

static void put_char(Text *text, char character) {
    VEC_PUSH(&text->scratch, text->bytes, character);
}

static void put(Text *text, const char *string) {
    while (*string) put_char(text, *string++);
}

#define PUT_FORMAT(text, ...) put(text, arena_printf(&(text)->scratch, __VA_ARGS__))

static const char *finish(TypeSystem *system, Text *text) {
    if (text->bytes.count > MAX_TEXT_LENGTH) {
        text->bytes.count = MAX_TEXT_LENGTH;
        put(text, "...");
    }
    put_char(text, '\0');
    const char *kept = arena_copy(&system->arena, text->bytes.items, text->bytes.count);
    arena_release(&text->scratch);
    return kept;
}

static const char *finish_unique(TypeSystem *system, Text *text) {
    if (text->bytes.count > MAX_UNIQUE_LENGTH) {
        MapKey digest = map_key_of_bytes(text->bytes.items, text->bytes.count);
        text->bytes.count = MAX_UNIQUE_LENGTH - DIGEST_LENGTH;
        while (text->bytes.count && (text->bytes.items[text->bytes.count] & 0xC0) == 0x80)
            text->bytes.count--; // Whole UTF-8.
        PUT_FORMAT(text, "~%016" PRIx64 "%016" PRIx64, digest.first, digest.second);
    }
    return finish(system, text);
}

static void put_list(Text *text, const char *open, TypeList types, const char *separator, const char *close,
                     TypeWriter *writer) {
    put(text, open);
    for (uint32_t i = 0; i < types.count; i++) {
        if (i) put(text, separator);
        writer(text, types.items[i]);
    }
    put(text, close);
}

// Writes a type that is made from others, as reflection does. False for a named type or a variable.
static bool put_constructed(Text *text, Type *type, TypeWriter *writer) {
    if (type->kind == TYPE_FUNCTION_POINTER) {
        writer(text, type->signature->result);
        put_list(text, "(", type->signature->parameters, ", ", ")", writer);
        return true;
    }
    if (!type->element) return false;
    writer(text, type->element);
    if (!type_is_array(type)) {
        put(text, type->kind == TYPE_POINTER ? "*" : "&");
        return true;
    }
    put(text, type->kind == TYPE_ARRAY && type->rank == 1 ? "[*" : "[");
    for (uint32_t i = 1; i < type->rank && i <= MAX_RANK; i++) put_char(text, ',');
    put_char(text, ']');
    return true;
}

static void put_escaped(Text *text, const char *name) {
    for (; *name; name++) {
        if (strchr(",+&*[]\\", *name)) put_char(text, '\\');
        put_char(text, *name);
    }
}

static void put_qualified(Text *text, Type *type, void (*put_part)(Text *, const char *)) {
    put_part(text, type->name_space);
    if (*type->name_space) put_char(text, '.');
    put_part(text, type->name);
}

static void put_full_name(Text *text, Type *type, char nesting_separator) {
    Type *enclosing = type->kind == TYPE_NAMED ? type_enclosing(type) : NULL;
    if (enclosing) {
        put_full_name(text, enclosing, nesting_separator);
        put_char(text, nesting_separator);
    }
    put_qualified(text, type, put_escaped);
}

static void put_display_name(Text *text, Type *type) {
    put(text, type_display_name(type));
}

static const char *make_display_name(Type *type) {
    Text text = {0};
    if (!put_constructed(&text, type, put_display_name)) put_full_name(&text, type, '+');
    if (type->arguments.count) put_list(&text, "[", type->arguments, ",", "]", put_display_name);
    return finish(type->system, &text);
}

const char *type_display_name(Type *type) {
    return LAZY(type->system, type->state->display_name, make_display_name(type));
}

// CoreCLR's loader leaves out enclosing types.
const char *type_definition_name(Type *type) {
    if (type->kind != TYPE_NAMED) return type_display_name(type);
    LOCK(type->system);
    Text text = {0};
    put_qualified(&text, type, put);
    return finish(type->system, &text);
}

static const char *make_method_display_name(Method *method) {
    Text text = {0};
    PUT_FORMAT(&text, "%s.%s", type_display_name(method->owner), method->name);
    if (method->arguments.count) put_list(&text, "[", method->arguments, ",", "]", put_display_name);
    put_list(&text, "(", method_declared_signature(method)->parameters, ", ", ")", put_display_name);
    return finish(method->owner->system, &text);
}

const char *method_display_name(Method *method) {
    return LAZY(method->owner->system, method->state->display_name, make_method_display_name(method));
}

static void put_in_reference(Text *text, Type *type) {
    if (type->kind == TYPE_BYREF) {
        put_in_reference(text, type->element);
        put(text, " ByRef");
    } else if (type_is_primitive(type) || type_is_known(type, KNOWN_VOID)) {
        put(text, type->name);
    } else if (!put_constructed(text, type, put_in_reference)) {
        put_qualified(text, type, put);
        if (type->arguments.count) put_list(text, "<", type->arguments, ",", ">", put_in_reference);
    }
}

const char *method_reference_name(Type *owner, const char *name, const Signature *signature) {
    LOCK(owner->system);
    Text text = {0};
    put_in_reference(&text, signature->result);
    PUT_FORMAT(&text, " %s.%s", type_definition_name(owner), name);
    put_list(&text, "(", signature->parameters, ", ", ")", put_in_reference);
    return finish(owner->system, &text);
}

static void put_unique_name(Text *text, Type *type) {
    put(text, type_unique_name(type));
}

// [Assembly]Ns.Outer/Inner, with no assembly for CoreLib. The row is added where the name alone could mean another
// type.
static void put_unique_definition(Text *text, Type *type) {
    Assembly *assembly = type->assembly;
    Type *enclosing = type_enclosing(type);
    if (enclosing)
        PUT_FORMAT(text, "%s/", type_unique_name(enclosing));
    else if (assembly->state->namesakes)
        PUT_FORMAT(text, "[%s#%u]", assembly->name, assembly->state->namesakes);
    else if (assembly != type->system->core_library)
        PUT_FORMAT(text, "[%s]", assembly->name);
    put_qualified(text, type, put_escaped);
    bool is_ambiguous = (!enclosing && strchr(type->name, '.')) ||
                        assembly_own_type(assembly, type->state->enclosing_row, type->name_space, type->name) != type;
    if (is_ambiguous) PUT_FORMAT(text, "#%u", token_row(type->token));
}

static void put_unique_variable(Text *text, Type *variable) {
    uint32_t row = token_row(variable->state->declarer);
    Method *method = variable->state->code == ELEMENT_MVAR ? method_definition_at(variable->assembly, row) : NULL;
    if (row) put(text, method ? method_unique_name(method) : type_unique_name(type_enclosing(variable)));
    PUT_FORMAT(text, "%s%u", variable->state->code == ELEMENT_MVAR ? "!!" : "!", variable->rank);
}

static const char *make_unique_name(Type *type) {
    static const char *const conventions[] = {
        [CONVENTION_MANAGED] = "", [CONVENTION_VARARG] = "vararg ", [CONVENTION_UNMANAGED] = "unmanaged "};
    Text text = {0};
    if (type->signature)
        PUT_FORMAT(&text, "method %s%s", type->signature->has_this ? "instance " : "",
                   conventions[type->signature->convention]);
    if (type->kind == TYPE_VARIABLE) {
        put_unique_variable(&text, type);
    } else if (type != type->definition) {
        put_unique_name(&text, type->definition);
        put_list(&text, "<", type->arguments, ",", ">", put_unique_name);
    } else if (!put_constructed(&text, type, put_unique_name)) {
        put_unique_definition(&text, type);
    }
    if (type->signature) put_char(&text, ';');
    return finish_unique(type->system, &text);
}

const char *type_unique_name(Type *type) {
    return LAZY(type->system, type->state->unique_name, make_unique_name(type));
}

// As Type.Name.
static void put_short_name(Text *text, Type *type) {
    if (type->kind != TYPE_FUNCTION_POINTER && !put_constructed(text, type, put_short_name))
        put_escaped(text, type->name);
}

static const char *make_parameter_text(Method *definition) {
    Text text = {0};
    if (definition->arguments.count) PUT_FORMAT(&text, "`%u", definition->arguments.count);
    put_list(&text, "(", method_declared_signature(definition)->parameters, ",", ")", put_short_name);
    return finish(definition->owner->system, &text);
}

static const char *parameter_text(Method *definition) {
    return LAZY(definition->owner->system, definition->state->parameter_text, make_parameter_text(definition));
}

// The parameters in brief, and a number when earlier overloads read the same.
static const char *make_overload_text(Method *definition) {
    const char *parameters = parameter_text(definition);
    uint32_t alike = 0;
    for (Method *other = first_method_named(definition->owner, definition->name); other;
         other = next_method_named(other)) {
        if (other == definition) break;
        alike += !strcmp(parameter_text(other), parameters);
    }
    return alike ? arena_printf(&definition->owner->system->arena, "%s#%u", parameters, alike) : parameters;
}

static const char *make_method_unique_name(Method *method) {
    TypeSystem *system = method->owner->system;
    Text text = {0};
    put_unique_name(&text, method->owner);
    put(&text, "::");
    put(&text, method->name);
    put(&text, LAZY(system, method->definition->state->overload_text, make_overload_text(method->definition)));
    if (method != method->generic) put_list(&text, "<", method->arguments, ",", ">", put_unique_name);
    return finish_unique(system, &text);
}

const char *method_unique_name(Method *method) {
    return LAZY(method->owner->system, method->state->unique_name, make_method_unique_name(method));
}

static const char *make_field_unique_name(Field *field) {
    Text text = {0};
    PUT_FORMAT(&text, "%s::%s", type_unique_name(field->owner), field->name);
    if (type_find_field(field->definition->owner, field->name) != field->definition)
        PUT_FORMAT(&text, "#%u", token_row(field->token));
    return finish_unique(field->owner->system, &text);
}

const char *field_unique_name(Field *field) {
    return LAZY(field->owner->system, field->state->unique_name, make_field_unique_name(field));
}

static bool has_state_machine(Method *method, const char *attribute, Type *machine, Arena *scratch) {
    Assembly *assembly = method->owner->assembly;
    AttributeArguments arguments;
    const char *name;
    return attribute_find(assembly, method->token, attribute, &arguments) &&
           attribute_read_string(&arguments, scratch, &name) && name &&
           type_parse_name(assembly, name, &(Failure){0}) == machine;
}

// The async method or iterator that a compiler turned into this type, or NULL.
static Method *state_machine_source(Type *machine, bool *is_iterator, Arena *scratch) {
    Type *enclosing = type_enclosing(machine);
    if (!enclosing || !type_interfaces(machine).count ||
        !type_has_attribute(machine, "System.Runtime.CompilerServices.CompilerGeneratedAttribute"))
        return NULL;
    MethodList methods = type_methods(enclosing);
    EACH (method, methods) {
        *is_iterator = has_state_machine(*method, "System.Runtime.CompilerServices.IteratorStateMachineAttribute",
                                         machine, scratch) ||
                       has_state_machine(*method, "System.Runtime.CompilerServices.AsyncIteratorStateMachineAttribute",
                                         machine, scratch);
        if (*is_iterator ||
            has_state_machine(*method, "System.Runtime.CompilerServices.AsyncStateMachineAttribute", machine, scratch))
            return *method;
    }
    return NULL;
}

const char *method_parameter_name(Method *method, uint32_t index) {
    uint32_t row = token_row(method_parameter_token(method, index + 1));
    return row ? table_string(metadata_of(method->owner->assembly), COLUMN_PARAM_NAME, row) : NULL;
}

static void put_frame(Text *text, Method *method) {
    bool is_global = !method->array_method && token_row(method->owner->token) == 1;
    if (!is_global && !put_constructed(text, method->owner, put_display_name)) put_full_name(text, method->owner, '.');
    PUT_FORMAT(text, "%s%s", is_global ? "" : ".", method->name);
    if (method->arguments.count) put_list(text, "[", method->arguments, ",", "]", put_short_name);
    TypeList parameters = method_declared_signature(method)->parameters;
    put_char(text, '(');
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (i) put(text, ", ");
        put_short_name(text, parameters.items[i]);
        const char *name = method_parameter_name(method, i);
        if (name) PUT_FORMAT(text, " %s", name);
    }
    put_char(text, ')');
}

// A state machine's frame is shown as the method that it came from.
static const char *make_trace_name(Method *definition) {
    Text text = {0};
    bool is_iterator = false;
    Method *source = state_machine_source(definition->owner, &is_iterator, &text.scratch);
    put_frame(&text, source ? source : definition);
    if (is_iterator) PUT_FORMAT(&text, "+%s()", definition->name);
    return finish(definition->owner->system, &text);
}

const char *method_trace_name(Method *method) {
    return LAZY(method->owner->system, method->definition->state->trace_name, make_trace_name(method->definition));
}

const char *method_report_name(Method *method) {
    Method *definition = method->definition;
    LOCK(definition->owner->system);
    Text text = {0};
    PUT_FORMAT(&text, "%s.%s", type_display_name(definition->owner), definition->name);
    put_list(&text, "(", method_declared_signature(definition)->parameters, ", ", ")", put_in_reference);
    return finish(definition->owner->system, &text);
}

static const char *token_text(Arena *arena, const AssemblyIdentity *identity) {
    Bytes key = identity->public_key;
    if (!key.size) return "null";
    uint64_t token = 0;
    if (key.size != sizeof token)
        token = public_key_token(key);
    else
        for (uint32_t i = 0; i < key.size; i++) token = token << 8 | key.data[i];
    return arena_printf(arena, "%016" PRIx64, token);
}

const char *identity_display_name(Arena *arena, const AssemblyIdentity *identity) {
    const uint16_t *version = identity->version;
    return arena_printf(arena, "%s, Version=%u.%u.%u.%u, Culture=%s, PublicKeyToken=%s%s", identity->name, version[0],
                        version[1], version[2], version[3], *identity->culture ? identity->culture : "neutral",
                        token_text(arena, identity),
                        identity->flags & ASSEMBLY_RETARGETABLE ? ", Retargetable=Yes" : "");
}

static const char *make_assembly_name(Assembly *assembly) {
    AssemblyIdentity identity;
    image_identity(assembly->image, &identity);
    return identity_display_name(&assembly->system->arena, &identity);
}

const char *assembly_display_name(Assembly *assembly) {
    return LAZY(assembly->system, assembly->state->display_name, make_assembly_name(assembly));
}

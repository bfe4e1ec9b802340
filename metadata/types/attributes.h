// attributes.h: custom attributes, found by the full name of their class without loading it (ECMA-335 II.23.3).
#pragma once
#include "metadata/types/member.h"

// The arguments still unread, after the prolog.
typedef struct {
    const uint8_t *next, *end;
} AttributeArguments;

// `parent` is a token of `assembly`. `arguments` may be NULL.
bool attribute_find(Assembly *assembly, Token parent, const char *full_name, AttributeArguments *arguments);

typedef struct {
    Method *constructor;
    AttributeArguments arguments;
} AttributeUse;

typedef struct {
    const AttributeUse *items;
    uint32_t count;
} AttributeUses;

// Every attribute of that class whose constructor can be resolved.
AttributeUses attribute_uses(Assembly *assembly, Token parent, const char *full_name, Arena *arena);

// An attribute of the assembly itself, and one of the property that a method is the getter of.
bool assembly_find_attribute(Assembly *assembly, const char *full_name, AttributeArguments *arguments);
bool getter_find_property_attribute(Method *getter, const char *full_name, AttributeArguments *arguments);

// Each is false when the blob is too short. A null string gives NULL. A System.Type argument is a string.
bool attribute_read_int32(AttributeArguments *arguments, int32_t *value);
bool attribute_read_string(AttributeArguments *arguments, Arena *arena, const char **value);

// A type in reflection's syntax, as attributes hold it. With no assembly named, `scope` and then CoreLib are searched.
Type *type_parse_name(Assembly *scope, const char *name, Failure *failure);

static inline bool type_has_attribute(Type *type, const char *full_name) {
    return attribute_find(type->assembly, type->token, full_name, NULL);
}

static inline bool method_has_attribute(Method *method, const char *full_name) {
    return attribute_find(method->owner->assembly, method->token, full_name, NULL);
}

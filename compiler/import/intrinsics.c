// Finds the intrinsic that a method is, and holds those that go by a rule rather than by a name.
#include <string.h>

#include "compiler/import/vector.h"
#include "metadata/support/text.h"
#include "metadata/support/utf16.h"
#include "metadata/types/attributes.h"

bool expand_constant(IntrinsicCall *call) {
    return give_integer(call, call->intrinsic->variant);
}

static const char *constant_text(Import *import, Item item) {
    if (item.kind != ITEM_SCALAR || item.value->op != IR_SYMBOL || item.value->symbol->kind != SYMBOL_STRING)
        return NULL;
    return (const char *)utf8_from_utf16(&import->scratch, item.value->symbol->bytes).data;
}

// Messages stay exact, and ResourceManager with all that it needs stays out.
static bool expand_resource_string(IntrinsicCall *call) {
    const char *key = call->signature->parameters.count ? constant_text(call->import, call->arguments[0]) : NULL;
    Bytes text;
    return key && assembly_resource_string(call->method->owner->assembly, key, &text) &&
           give(call, item_text(call->import, text));
}

static const char *switch_name(Method *method, Arena *arena) {
    AttributeArguments arguments;
    const char *name = NULL;
    if (getter_find_property_attribute(method, "System.Diagnostics.CodeAnalysis.FeatureSwitchDefinitionAttribute",
                                       &arguments))
        attribute_read_string(&arguments, arena, &name);
    return name;
}

static bool expand_feature_switch(IntrinsicCall *call) {
    bool value;
    return import_setting(call->import->importer, call->intrinsic->detail, &value) && give_integer(call, value);
}

static bool expand_overlay_switch(IntrinsicCall *call) {
    const char *name = constant_text(call->import, call->arguments[0]);
    bool value;
    if (!name) return false;
    return import_setting(call->import->importer, name, &value) ? give_integer(call, value)
                                                                : give(call, call->arguments[1]);
}

static const Intrinsic resource_string = {.expand = expand_resource_string},
                       overlay_switch = {.expand = expand_overlay_switch}, always_false = {.expand = expand_constant};

static const Intrinsic *find_by_rule(Importer *importer, Method *method) {
    Type *owner = method->owner;
    if (strcmp(owner->name, "SR") == 0) {
        if (strcmp(method->name, "GetResourceString") == 0) return &resource_string;
        if (strcmp(method->name, "UsingResourceKeys") == 0) return &always_false;
    }
    if (owner->assembly == importer->overlay.assembly)
        return strcmp(owner->name, "Intrinsics") == 0 && strcmp(method->name, "Switch") == 0 ? &overlay_switch : NULL;
    if (!(method->flags & METHOD_STATIC) || !text_starts_with(method->name, "get_")) return NULL;
    const char *name = switch_name(method, &importer->arena);
    if (!name) return NULL;
    Intrinsic feature = {.expand = expand_feature_switch, .detail = name};
    return arena_copy(&importer->arena, &feature, sizeof feature);
}

static bool names_type(const char *full_name, const Type *type) {
    size_t length = strlen(type->name_space);
    return strncmp(full_name, type->name_space, length) == 0 && full_name[length] == '.' &&
           strcmp(full_name + length + 1, type->name) == 0;
}

static const Intrinsic *find_by_name(Method *method) {
    static const Intrinsic *const tables[] = {memory_intrinsics, native_intrinsics, math_intrinsics, type_intrinsics,
                                              object_intrinsics};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Intrinsic *entry = tables[i]; entry->name; entry++)
            if (strcmp(entry->name, method->name) == 0 && names_type(entry->type, method->owner)) return entry;
    return NULL;
}

static const Intrinsic *find_intrinsic(Importer *importer, Method *method) {
    static const Intrinsic none;
    if (method->array_method || !method->owner->assembly->is_framework) return NULL;
    method = method->definition;
    const Intrinsic *intrinsic = map_get(&importer->intrinsics, MAP_KEY(method, 0));
    if (!intrinsic) {
        Assembly *assembly = method->owner->assembly;
        if (assembly == importer->overlay.assembly || assembly == type_system_core_library(assembly->system))
            intrinsic = find_by_name(method);
        if (!intrinsic) intrinsic = find_vector_intrinsic(importer, method);
        if (!intrinsic) intrinsic = find_by_rule(importer, method);
        map_put(&importer->arena, &importer->intrinsics, MAP_KEY(method, 0), intrinsic ? intrinsic : &none);
    }
    return intrinsic == &none ? NULL : intrinsic;
}

bool call_intrinsic(Import *import, Method *method, Item *arguments, Item *result) {
    const Intrinsic *intrinsic = find_intrinsic(import->importer, method);
    if (!intrinsic) return false;
    // IL may pass anything, and an expansion should not have to doubt its arguments.
    const Abi *abi = abi_of_method(&import->importer->shapes, method);
    for (uint32_t i = 0; i < abi->count; i++) arguments[i] = item_conform(import, arguments[i], abi->parameters[i]);
    IntrinsicCall call = {.import = import,
                          .builder = &import->builder,
                          .intrinsic = intrinsic,
                          .method = method,
                          .signature = method_signature(method),
                          .arguments = arguments};
    Prefixes prefixes = import->prefixes;
    import->prefixes = (Prefixes){0};
    bool is_expanded = intrinsic->expand(&call);
    import->prefixes = prefixes;
    *result = call.result;
    return is_expanded;
}

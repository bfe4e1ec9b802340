#include "compiler/analysis/predictions.h"

#include "metadata/reader/image.h"
#include "metadata/support/text.h"
#include "metadata/types/cast.h"

enum { MAX_SERIALIZED_TYPES = 256, SMALL_CONSTRUCTOR = 4, MAX_CONVERTER_ARGUMENTS = SMALL_CONSTRUCTOR + 1 };

static bool is_new(Predictions *predictions, const void *subject, const void *question) {
    return map_add(predictions->arena, &predictions->seen, MAP_KEY(subject, question));
}

// System.Text.Json makes a converter for each type, and all else that is generic follows from the converter's code.

static void predict_converter(Predictions *predictions, const char *name, Type *first, TypeList rest) {
    Type *definition = assembly_find_type(predictions->json, "System.Text.Json.Serialization.Converters", name);
    if (!definition || definition->arguments.count != rest.count + 1) return;
    Type *arguments[MAX_CONVERTER_ARGUMENTS] = {first};
    for (uint32_t i = 0; i < rest.count; i++) arguments[i + 1] = rest.items[i];
    predictions->predict(predictions->context, type_instantiate(definition, (TypeList){arguments, rest.count + 1}));
}

static const char *collection_converter(Type *type) {
    static const char *const converters[][2] = {
        {"List`1", "ListOfTConverter`2"},
        {"IList`1", "IListOfTConverter`2"},
        {"ICollection`1", "ICollectionOfTConverter`2"},
        {"IEnumerable`1", "IEnumerableOfTConverter`2"},
        {"IReadOnlyList`1", "IEnumerableOfTConverter`2"},
        {"IReadOnlyCollection`1", "IEnumerableOfTConverter`2"},
        {"HashSet`1", "ISetOfTConverter`2"},
        {"Dictionary`2", "DictionaryOfTKeyTValueConverter`3"},
        {"IDictionary`2", "IDictionaryOfTKeyTValueConverter`3"},
        {"IReadOnlyDictionary`2", "IReadOnlyDictionaryOfTKeyTValueConverter`3"},
    };
    for (size_t i = 0; i < COUNT_OF(converters); i++)
        if (strcmp(type->name, converters[i][0]) == 0) return converters[i][1];
    return NULL;
}

static bool is_public_instance(const Method *method) {
    return (method->flags & (METHOD_ACCESS_MASK | METHOD_STATIC)) == METHOD_PUBLIC;
}

// Those of the one public constructor, which the serializer calls if there is no other way.
static TypeList constructor_parameters(Type *type) {
    Method *only = NULL;
    MethodList methods = type_is_value_type(type) ? (MethodList){0} : type_methods(type);
    EACH (method, methods) {
        if (!is_public_instance(*method) || strcmp((*method)->name, ".ctor") != 0) continue;
        if (only) return (TypeList){0};
        only = *method;
    }
    return only ? method_signature(only)->parameters : (TypeList){0};
}

static void predict_object_converter(Predictions *predictions, Type *type) {
    TypeList parameters = constructor_parameters(type);
    Type *padded[SMALL_CONSTRUCTOR];
    for (uint32_t i = 0; i < SMALL_CONSTRUCTOR; i++)
        padded[i] = i < parameters.count ? parameters.items[i] : known_type(type->system, KNOWN_OBJECT);
    if (!parameters.count)
        predict_converter(predictions, "ObjectDefaultConverter`1", type, (TypeList){0});
    else if (parameters.count <= SMALL_CONSTRUCTOR)
        predict_converter(predictions, "SmallObjectWithParameterizedConstructorConverter`5", type,
                          (TypeList){padded, SMALL_CONSTRUCTOR});
    else
        predict_converter(predictions, "LargeObjectWithParameterizedConstructorConverterWithReflection`1", type,
                          (TypeList){0});
}

static void serialize(Predictions *predictions, Type *type);

static void serialize_properties(Predictions *predictions, Type *type) {
    for (; type && !type->assembly->is_framework; type = type_parent(type)) {
        MethodList methods = type_methods(type);
        EACH (method, methods)
            if (is_public_instance(*method) && text_starts_with((*method)->name, "get_"))
                serialize(predictions, method_signature(*method)->result);
    }
}

// What is declared as an interface may be written as the class that it really is.
static void serialize_usual_collections(Predictions *predictions, TypeList element) {
    Type *list =
        assembly_find_type(type_system_core_library(element.items[0]->system), "System.Collections.Generic", "List`1");
    serialize(predictions, type_vector_of(element.items[0]));
    serialize(predictions, type_instantiate(list, element));
}

// Any other generic type of the framework, such as Task<T>, is taken for a wrapper.
static void serialize(Predictions *predictions, Type *type) {
    if (type->is_open || (type->kind != TYPE_NAMED && type->kind != TYPE_VECTOR) || type_is_delegate(type)) return;
    if (!predictions->json) {
        VEC_PUSH(predictions->arena, predictions->to_serialize, type);
        return;
    }
    bool is_built_in = type->assembly->is_framework && !type->depth && !type_is_enum(type);
    if (is_built_in || predictions->serialized_count == MAX_SERIALIZED_TYPES || !is_new(predictions, type, serialize))
        return;
    predictions->serialized_count++;
    TypeList parts = type->element ? (TypeList){&type->element, 1} : type->arguments;
    if (type->element) {
        predict_converter(predictions, "ArrayConverter`2", type, parts);
    } else if (type_is_enum(type)) {
        predict_converter(predictions, "EnumConverter`1", type, (TypeList){0});
    } else if (type_nullable_argument(type)) {
        predict_converter(predictions, "NullableConverter`1", type_nullable_argument(type), (TypeList){0});
    } else if (!type->assembly->is_framework) {
        predict_object_converter(predictions, type);
        serialize_properties(predictions, type);
    } else if (collection_converter(type)) {
        predict_converter(predictions, collection_converter(type), type, parts);
        if (type_is_interface(type) && parts.count == 1) serialize_usual_collections(predictions, parts);
    }
    EACH (part, parts) serialize(predictions, *part);
}

void predict_from_table(Predictions *predictions, Type *type) {
    if (predictions->json || !type->assembly->is_framework || strcmp(type->name, "DefaultJsonTypeInfoResolver") != 0)
        return;
    predictions->json = type->assembly;
    EACH (waiting, predictions->to_serialize) serialize(predictions, *waiting);
}

static bool is_controller(Type *type) {
    while (type && !type->assembly->is_framework) type = type_parent(type);
    return type && (strcmp(type->name, "ControllerBase") == 0 || strcmp(type->name, "Controller") == 0);
}

static bool refers_to_routing(Assembly *assembly) {
    for (uint32_t i = 0; i < image_reference_count(assembly->image); i++)
        if (strcmp(image_reference(assembly->image, i).name, "Microsoft.AspNetCore.Routing") == 0) return true;
    return false;
}

// A controller's action, or a lambda in a program that maps routes.
static bool may_be_endpoint(Method *method) {
    if (method->name[0] == '<') return refers_to_routing(method->owner->assembly);
    return is_public_instance(method) && method->name[0] != '.' && is_controller(method->owner);
}

void predict_from_method(Predictions *predictions, Method *method) {
    Type *owner = method->owner;
    if (owner->assembly->is_framework) {
        bool takes_data = strcmp(owner->name, "JsonSerializer") == 0 || strstr(owner->name, "JsonExtensions") ||
                          strcmp(owner->name, "JsonContent") == 0 || strcmp(owner->name, "TypedResults") == 0;
        if (takes_data)
            EACH (argument, method->arguments) serialize(predictions, *argument);
    } else if (may_be_endpoint(method)) {
        const Signature *signature = method_signature(method);
        serialize(predictions, signature->result);
        if (method->name[0] != '<')
            EACH (parameter, signature->parameters) serialize(predictions, *parameter);
    }
}

// A container that is told that Foo<> implements IFoo<> makes a Foo<X> when something needs an IFoo<X>.

typedef struct {
    VEC(Type *) implementations, requests;
} Service;

static Service *service_of(Predictions *predictions, Type *definition) {
    Service *service = map_get(&predictions->services, MAP_KEY(definition, 0));
    if (!service)
        map_put(predictions->arena, &predictions->services, MAP_KEY(definition, 0),
                service = ARENA_NEW(predictions->arena, Service));
    return service;
}

static void serve(Predictions *predictions, Type *implementation, Type *request) {
    predictions->predict(predictions->context, type_instantiate(implementation, request->arguments));
}

static bool is_generic_definition(Type *type) {
    return type->kind == TYPE_NAMED && type->arguments.count && type->definition == type;
}

void predict_from_pair(Predictions *predictions, Type *first, Type *second) {
    if (!is_generic_definition(first) || !is_generic_definition(second) || type_is_interface(second) ||
        first->arguments.count != second->arguments.count ||
        !type_can_cast(second, type_instantiate(first, second->arguments)) || !is_new(predictions, first, second))
        return;
    Service *service = service_of(predictions, first);
    VEC_PUSH(predictions->arena, service->implementations, second);
    EACH (request, service->requests) serve(predictions, second, *request);
}

void predict_from_request(Predictions *predictions, Type *type) {
    if (type->kind != TYPE_NAMED || type->is_open || !type->arguments.count || !is_new(predictions, type, serve))
        return;
    Service *service = service_of(predictions, type->definition);
    VEC_PUSH(predictions->arena, service->requests, type);
    EACH (implementation, service->implementations) serve(predictions, *implementation, type);
}

#include "compiler/analysis/roots.h"

#include <ctype.h>

#include "compiler/analysis/predictions.h"
#include "compiler/data/writer.h"
#include "compiler/image/embed.h"
#include "compiler/import/hardware_intrinsics.h"
#include "metadata/support/text.h"
#include "metadata/support/utf16.h"
#include "metadata/types/attributes.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/survey.h"

// A member of Foo<T> may mention Foo<Foo<T>>, and so on for ever.
enum { MAX_ROOT_DEPTH = 3, LONGEST_NAME = 1024 };
enum { SPECIAL_NAME = 0x800 };

struct Roots {
    RootsClient client;
    bool has_jit, takes_spares;
    Map own, rooted; // A set of assemblies; and the MEMBERS_* of each type.
    VEC(RootHint) spares;
    Predictions predictions;
    DynamicCalls dynamic_calls;
};

static void reach(Roots *roots, Symbol symbol) {
    roots->client.reach(roots->client.context, symbol_intern(roots->client.program->symbols, symbol));
}

static void construct(Roots *roots, Type *type) {
    if (type_can_have_objects(type) && !type_is_byref_like(type) && !type_nullable_argument(type) &&
        !type_is_known(type, KNOWN_VOID))
        roots->client.construct(roots->client.context, type);
}

// Reflection boxes what it reads. Only the JIT could compile the box's methods later.
static void box(Roots *roots, Type *type) {
    if (type->kind == TYPE_BYREF) type = type->element;
    if (type_nullable_argument(type)) type = type_nullable_argument(type);
    if (!roots->has_jit && type_is_value_type(type) && type->depth <= MAX_ROOT_DEPTH && type_load(type, &(Failure){0}))
        construct(roots, type);
}

static void root_method(Roots *roots, Method *method) {
    bool is_generic = method->arguments.count && method->generic == method;
    bool is_delegates_own = type_is_delegate(method->owner) && strcmp(method->name, "Invoke") != 0;
    if (is_generic || is_delegates_own || method->owner->is_open || !method_load(method, &(Failure){0})) return;
    const Signature *signature = method_signature(method);
    box(roots, signature->result);
    if (!roots->has_jit && (method->flags & METHOD_VIRTUAL) && signature->has_this &&
        !type_is_value_type(method->owner))
        reach(roots, (Symbol){.kind = SYMBOL_VIRTUAL_THUNK, .method = method});
    if (method->flags & METHOD_ABSTRACT) return;
    reach(roots, (Symbol){.kind = SYMBOL_METHOD, .method = method});
    if (strcmp(method->name, ".ctor") == 0) {
        construct(roots, method->owner);
        EACH (parameter, signature->parameters) predict_from_request(&roots->predictions, *parameter);
    } else if (!roots->has_jit && signature->has_this && type_is_value_type(method->owner) &&
               !type_is_byref_like(method->owner))
        reach(roots, (Symbol){.kind = SYMBOL_UNBOXING_THUNK, .method = method});
}

static void root_field(Roots *roots, Field *field) {
    if (!field_load(field, &(Failure){0})) return;
    box(roots, field_type(field));
    if ((field->flags & (FIELD_STATIC | FIELD_LITERAL | FIELD_HAS_RVA)) != FIELD_STATIC) return;
    if (import_static_constructor(roots->client.importer, field->owner))
        reach(roots, (Symbol){.kind = SYMBOL_CLASS_INIT, .type = field->owner});
    if (!field_is_thread_static(field)) reach(roots, (Symbol){.kind = SYMBOL_STATIC, .field = field});
}

// Nobody looks up a lambda or a local function, and a static constructor is reached with the statics.
static uint32_t kinds_of(Method *method) {
    if (method->name[0] == '<' || strcmp(method->name, ".cctor") == 0) return 0;
    if (strcmp(method->name, ".ctor") == 0) return MEMBERS_CONSTRUCTORS;
    bool is_accessor = (method->flags & SPECIAL_NAME) && !text_starts_with(method->name, "op_");
    return MEMBERS_METHODS | (is_accessor ? MEMBERS_ACCESSORS : 0);
}

bool roots_is_own(const Roots *roots, const Type *type) {
    return type->assembly && map_get(&roots->own, MAP_KEY(type->assembly->manifest, 0));
}

static void root_delegate(Roots *roots, Type *type) {
    Method *invoke = type_find_method(type, "Invoke");
    if (!invoke || !method_load(invoke, &(Failure){0})) return;
    construct(roots, type);
    root_method(roots, invoke);
    reach(roots, (Symbol){.kind = SYMBOL_OPEN_THUNK, .method = invoke});
}

static void root_members(Roots *roots, Type *type, uint32_t members) {
    if (!type || type->kind != TYPE_NAMED || type->is_open || type->depth > MAX_ROOT_DEPTH) return;
    if (!map_add(roots->client.arena, &roots->rooted, MAP_KEY(type, members)) || !type_load(type, &(Failure){0}))
        return;
    if (type_is_delegate(type)) {
        root_delegate(roots, type);
        return;
    }
    if (members & MEMBERS_CONSTRUCTORS) box(roots, type);
    MethodList methods = type_methods(type);
    EACH (method, methods)
        if ((kinds_of(*method) & members) &&
            ((members & MEMBERS_HIDDEN) || ((*method)->flags & METHOD_ACCESS_MASK) == METHOD_PUBLIC))
            root_method(roots, *method);
    FieldList fields = members & MEMBERS_FIELDS ? type_fields(type) : (FieldList){0};
    EACH (field, fields)
        if ((members & MEMBERS_HIDDEN) || ((*field)->flags & FIELD_ACCESS_MASK) == FIELD_PUBLIC)
            root_field(roots, *field);

    // Constructors are not inherited, and the framework's private members are not the application's business.
    Type *parent = type_parent(type);
    if (!parent || (parent->assembly->is_framework && parent->assembly != type->assembly && roots->has_jit)) return;
    root_members(roots, parent,
                 members & ~MEMBERS_CONSTRUCTORS & (parent->assembly->is_framework ? ~MEMBERS_HIDDEN : ~0U));
}

static void root_spare(Roots *roots, Type *type, uint32_t members) {
    if (roots->takes_spares)
        root_members(roots, type, members);
    else if (!roots->has_jit)
        VEC_PUSH(roots->client.arena, roots->spares, (RootHint){.type = type, .members = members});
}

// The code of a closure or a state machine is reached in the ordinary way. Anonymous types are data.
static bool is_generated(Type *type) {
    return (type->name[0] == '<' && !strstr(type->name, "AnonymousType") && token_row(type->token) != 1) ||
           strchr(type->name, '@');
}

static void root_application_type(Roots *roots, Type *type) {
    if (type->kind != TYPE_NAMED || type->assembly->is_framework || is_generated(type)) return;
    if (roots_is_own(roots, type))
        root_members(roots, type, MEMBERS_ALL);
    else
        root_spare(roots, type, MEMBERS_ALL);
}

static void root_assembly(Roots *roots, Assembly *assembly, bool is_named) {
    for (uint32_t i = 0; i < assembly_type_count(assembly) && (is_named || !roots->has_jit); i++) {
        Type *type = assembly_type_at(assembly, i);
        if (assembly->is_framework)
            root_members(roots, type, type_is_visible(type) ? MEMBERS_ALL & ~MEMBERS_HIDDEN : 0);
        else
            root_application_type(roots, type);
    }
    TypeList attributes = assembly_attribute_types(assembly, roots->client.arena);
    EACH (attribute, attributes) {
        uint32_t members = MEMBERS_CONSTRUCTORS | MEMBERS_ACCESSORS;
        if (is_named)
            root_members(roots, *attribute, members);
        else
            root_spare(roots, *attribute, members);
    }
}

static void root_prediction(void *roots, Type *type) {
    root_members(roots, type, MEMBERS_CONSTRUCTORS);
}

Roots *roots_create(const RootsClient *client) {
    Roots *roots = ARENA_NEW(client->arena, Roots);
    *roots = (Roots){.client = *client, .has_jit = importer_has_jit(client->program)};
    roots->predictions = (Predictions){.arena = client->arena, .context = roots, .predict = root_prediction};
    const RootOptions *options = client->options;
    EACH (assembly, options->own) map_add(client->arena, &roots->own, MAP_KEY(*assembly, 0));
    EACH (assembly, options->own) root_assembly(roots, *assembly, true);
    EACH (assembly, options->packages) root_assembly(roots, *assembly, false);
    EACH (hint, options->hints) {
        if (hint->method) root_method(roots, hint->method);
        root_members(roots, hint->type, hint->members);
    }
    root_spare(roots, known_type(client->program->types, KNOWN_STRING), MEMBERS_METHODS);
    return roots;
}

// The JIT cannot compile these, so the image has all that its IL calls.
static void root_hardware_intrinsics(Roots *roots) {
    Arena *arena = roots->client.arena;
    Map called = {0};
    TypeSystem *types = roots->client.program->types;
    embed_open_references(types, (NameList){0});
    AssemblyList assemblies = type_system_assemblies(types);
    EACH (assembly, assemblies) assembly_find_callees(*assembly, X86_NAME_SPACE, arena, &called);
    MethodList intrinsics = import_hardware_intrinsics(roots->client.importer, arena);
    EACH (method, intrinsics)
        if (map_get(&called, MAP_KEY(*method, 0))) root_method(roots, *method);
}

void roots_add_spare(Roots *roots) {
    if (roots->has_jit) root_hardware_intrinsics(roots);
    roots->takes_spares = !roots->has_jit;
    EACH (spare, roots->spares) root_members(roots, spare->type, spare->members);
}

// The MEMBERS_* for a DynamicallyAccessedMemberTypes.
static uint32_t members_of_annotation(int32_t member_types) {
    enum { CONSTRUCTORS = 0x7, METHODS = 0x18, FIELDS = 0x60, ACCESSORS = 0x1E00, NON_PUBLIC = 0x1454 };
    return (member_types & CONSTRUCTORS ? MEMBERS_CONSTRUCTORS : 0) | (member_types & METHODS ? MEMBERS_METHODS : 0) |
           (member_types & FIELDS ? MEMBERS_FIELDS : 0) | (member_types & ACCESSORS ? MEMBERS_ACCESSORS : 0) |
           (member_types & NON_PUBLIC ? MEMBERS_HIDDEN : 0);
}

static void root_annotated(Roots *roots, Assembly *assembly, Token annotated, Type *type) {
    AttributeArguments arguments;
    int32_t member_types;
    if (attribute_find(assembly, annotated, "System.Diagnostics.CodeAnalysis.DynamicallyAccessedMembersAttribute",
                       &arguments) &&
        attribute_read_int32(&arguments, &member_types))
        root_members(roots, type, members_of_annotation(member_types));
}

// CoreLib's annotations are mostly for Activator.CreateInstance<T>, which is compiled as a direct call.
static void root_annotated_arguments(Roots *roots, TypeList variables, TypeList arguments) {
    for (uint32_t i = 0; i < variables.count && i < arguments.count; i++) {
        Type *variable = variables.items[i];
        if (variable->assembly != type_system_core_library(variable->system))
            root_annotated(roots, variable->assembly, variable->token, arguments.items[i]);
    }
}

static void note_table(Roots *roots, Type *type) {
    if (type->kind != TYPE_NAMED || type->is_open) return;
    predict_from_table(&roots->predictions, type);
    if (type->definition != type) root_application_type(roots, type);
    root_annotated_arguments(roots, type->definition->arguments, type->arguments);
}

// What typeof names is what serializers and containers are given.
static void note_named_type(Roots *roots, Type *type, const Symbol *cause) {
    Assembly *user = cause && cause->method ? cause->method->owner->assembly : NULL;
    predict_from_request(&roots->predictions, type);
    bool is_by_application = user && !user->is_framework;
    if (!type->assembly->is_framework)
        root_members(roots, type, MEMBERS_CONSTRUCTORS | MEMBERS_ACCESSORS);
    else if (is_by_application)
        root_spare(roots, type, MEMBERS_ALL & ~MEMBERS_HIDDEN);
}

// "Type, Assembly" and "Assembly" open that assembly, so that it is embedded.
static void note_string(Roots *roots, const Symbol *symbol, const Symbol *cause) {
    if (!symbol->bytes.size || symbol->bytes.size > LONGEST_NAME * sizeof(uint16_t) || !isalpha(symbol->bytes.data[0]))
        return;
    Arena scratch = {0};
    char *text = (char *)utf8_from_utf16(&scratch, symbol->bytes).data;
    Assembly *scope = roots->client.program->entry_point->owner->assembly;
    size_t length = strcspn(text, ", ");
    if (text[length] == ',')
        root_spare(roots, type_parse_name(scope, text, &(Failure){0}), MEMBERS_ALL & ~MEMBERS_HIDDEN);
    if (text[length] != ' ' && cause && cause->method && !cause->method->owner->assembly->is_framework) {
        text[length] = '\0';
        assembly_load(scope->system, text, &(Failure){0});
    }
    arena_release(&scratch);
}

// DynamicDependency names a member by its documentation signature, or gives member types, and then perhaps a type.
// Every overload of a name is taken.
static void root_dependency(Roots *roots, Method *method, Method *constructor, AttributeArguments arguments) {
    Arena *arena = roots->client.arena;
    TypeList parameters = method_signature(constructor)->parameters;
    const char *name = NULL, *type_name = NULL, *assembly_name = NULL;
    int32_t member_types = 0;
    if (!parameters.count) return;
    if (type_is_known(parameters.items[0], KNOWN_STRING))
        attribute_read_string(&arguments, arena, &name);
    else
        attribute_read_int32(&arguments, &member_types);
    if (parameters.count > 1) attribute_read_string(&arguments, arena, &type_name);
    if (parameters.count > 2 && attribute_read_string(&arguments, arena, &assembly_name) && type_name && assembly_name)
        type_name = arena_printf(arena, "%s, %s", type_name, assembly_name);
    Type *type = type_name ? type_parse_name(method->owner->assembly, type_name, &(Failure){0}) : method->owner;
    if (member_types) root_members(roots, type, members_of_annotation(member_types));
    if (!name || !type) return;
    size_t length = strcspn(name, "(`");
    MethodList methods = type_methods(type);
    EACH (candidate, methods) {
        bool is_constructor = strncmp(name, "#ctor", length) == 0 && kinds_of(*candidate) == MEMBERS_CONSTRUCTORS;
        const char *own = (*candidate)->name;
        if (kinds_of(*candidate) & MEMBERS_ACCESSORS && strncmp(own, name, length) != 0)
            own += strcspn(own, "_") + !!strchr(own, '_');
        if (is_constructor || (strncmp(own, name, length) == 0 && !own[length])) root_method(roots, *candidate);
    }
}

static void note_method(Roots *roots, Method *method) {
    if (method->array_method) return;
    predict_from_method(&roots->predictions, method);
    if (method->generic != method) root_annotated_arguments(roots, method->definition->arguments, method->arguments);
    AttributeUses uses =
        attribute_uses(method->owner->assembly, method->token,
                       "System.Diagnostics.CodeAnalysis.DynamicDependencyAttribute", roots->client.arena);
    EACH (use, uses) root_dependency(roots, method, use->constructor, use->arguments);
}

// Which parameter a type is passed for is not kept, so each type gets what any of them asks.
static void note_type_argument(Roots *roots, Method *callee, Type *type) {
    if (callee->array_method) return;
    for (uint32_t position = 1; position <= method_signature(callee)->parameters.count; position++)
        root_annotated(roots, callee->owner->assembly, method_parameter_token(callee, position), type);
}

// An override need not repeat the attribute, and a class's stands for its constructors and static methods.
static bool requires_dynamic_code(Method *method) {
    static const char attribute[] = "System.Diagnostics.CodeAnalysis.RequiresDynamicCodeAttribute";
    if (method_has_attribute(method, attribute)) return true;
    if (!method_signature(method)->has_this || strcmp(method->name, ".ctor") == 0)
        return type_has_attribute(method->owner, attribute);
    int32_t slot = method_slot(method);
    Method *introducer = slot == NO_SLOT ? method : type_slots(method->owner).items[slot];
    return method_has_attribute(introducer, attribute);
}

static void note_dynamic_call(Roots *roots, const IrValue *call, Method *callee) {
    Method *caller = call->method;
    if (caller && !caller->owner->assembly->is_framework && !callee->array_method && requires_dynamic_code(callee) &&
        map_add(roots->client.arena, &roots->rooted, MAP_KEY(caller->definition, call->il_offset)))
        VEC_PUSH(roots->client.arena, roots->dynamic_calls,
                 (DynamicCall){caller->definition, callee->definition, call->il_offset});
}

void roots_note_call(Roots *roots, const IrValue *call) {
    const IrValue *code = call->operands[0];
    Method *callee = call->op == IR_VIRTUAL_TARGET ? call->callee : code->op == IR_SYMBOL ? code->symbol->method : NULL;
    if (!callee) return;
    if (!roots->has_jit) note_dynamic_call(roots, call, callee);
    Type *previous = NULL;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        if (argument->op != IR_SYMBOL || argument->symbol->kind != SYMBOL_TYPE_STATE) continue;
        note_type_argument(roots, callee, argument->symbol->type);
        if (previous) predict_from_pair(&roots->predictions, previous, argument->symbol->type);
        previous = argument->symbol->type;
    }
}

DynamicCalls roots_dynamic_calls(const Roots *roots) {
    return roots->dynamic_calls;
}

void roots_note(Roots *roots, const Symbol *symbol, const Symbol *cause) {
    switch (symbol->kind) {
    case SYMBOL_METHOD: note_method(roots, symbol->method); break;
    case SYMBOL_METHOD_TABLE: note_table(roots, symbol->type); break;
    case SYMBOL_TYPE_STATE: note_named_type(roots, symbol->type, cause); break;
    case SYMBOL_STRING: note_string(roots, symbol, cause); break;
    case SYMBOL_MEMBER:
        if (symbol->method)
            root_method(roots, symbol->method);
        else if (!symbol->field->owner->is_open)
            root_field(roots, symbol->field);
        break;
    default: break;
    }
}

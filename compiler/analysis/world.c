// Rapid type analysis over the IR: a virtual method is reached once it is both called and inherited by a constructed
// type.
#include <stdlib.h>
#include <string.h>

#include "compiler/analysis/world_state.h"
#include "compiler/import/overlay.h"
#include "compiler/import/table_facts.h"
#include "metadata/support/text.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"

// Generic virtual methods can feed each other new arguments without end, well within the limit on depth.
enum { NESTED_GENERIC_VIRTUAL = 3, MAX_NESTED_GENERIC_VIRTUALS = 256 };

// For a use whose effect the assumptions see for themselves: a direct call, or a static's address.
static void enqueue(World *world, const Symbol *symbol, const Symbol *cause, const char *reason) {
    if (map_get(&world->edges, MAP_KEY(symbol, 0))) return;
    map_put(&world->arena, &world->edges, MAP_KEY(symbol, 0),
            arena_copy(&world->arena, &(Edge){symbol, cause, reason, world->reaches_spares}, sizeof(Edge)));
    VEC_PUSH(&world->arena, world->queue, symbol);
}

static void reach_from(World *world, const Symbol *symbol, const Symbol *cause, const char *reason) {
    assumptions_expose(world->assumptions, symbol);
    enqueue(world, symbol, cause, reason);
}

static void reach(World *world, const Symbol *symbol, const char *reason) {
    reach_from(world, symbol, world->current, reason);
}

static void reach_table(World *world, Type *type, const char *reason) {
    if (type && !use_of(world, type)->has_table) {
        use_of(world, type)->has_table = true;
        assumptions_admit_table(world->assumptions, type);
        reach(world, symbol_of_type(world->symbols, SYMBOL_METHOD_TABLE, type), reason);
    }
}

static void construct(World *world, Type *type) {
    TypeUse *use = use_of(world, type);
    if (use->is_constructed || type->is_open) return;
    use->is_constructed = true;
    reach_table(world, type, "constructs");
    VEC_PUSH(&world->arena, world->to_construct, type);
}

static bool has_reference_argument(Type *type) {
    EACH (argument, type->arguments)
        if (type_is_reference(*argument)) return true;
    return false;
}

// Types that may convert to each other without inheriting, through variance or the rules for arrays, form one family.
// Any other type is a family by itself, so only members of one family are ever tested against each other.
static TypeUse *family_of(World *world, Type *type) {
    if (type_is_array(type)) return use_of(world, known_type(world->types, KNOWN_ARRAY));
    bool is_related = type_is_array_interface(type) || (type_has_variance(type) && has_reference_argument(type));
    return use_of(world, is_related ? type->definition : type);
}

static bool within_generic_virtual_budget(World *world, const Symbol *target) {
    Method *method = target->method;
    if (!method->arguments.count || method_instantiation_depth(method) < NESTED_GENERIC_VIRTUAL) return true;
    if (map_get(&world->edges, MAP_KEY(target, 0))) return true;
    uint32_t *count = map_get(&world->generic_virtual_counts, MAP_KEY(method->definition, 0));
    if (!count) {
        count = ARENA_NEW(&world->arena, uint32_t);
        map_put(&world->arena, &world->generic_virtual_counts, MAP_KEY(method->definition, 0), count);
    }
    return ++*count <= MAX_NESTED_GENERIC_VIRTUALS;
}

static bool leaves_to_jit(World *world, const VirtualCall *call, const Symbol *target) {
    return world->is_open && world->allows_jit && target->kind != SYMBOL_FAILED_DISPATCH &&
           !world_reaches(world, target) && deferral_takes(&world->deferral, call->method, target->method);
}

// A dispatch map that lacks a method sends the call to the loader by itself. A slot needs a thunk for that.
static void defer_entry(World *world, Type *holder, VirtualCall *call) {
    call->has_unlisted_receivers = true;
    if (method_slot(call->method) == NO_SLOT) return;
    const Symbol *thunk = symbol_intern(
        world->symbols, (Symbol){.kind = SYMBOL_VIRTUAL_THUNK, .method = call->method, .index = THUNK_ASKS_LOADER});
    VEC_PUSH(&world->arena, use_of(world, holder)->entries, (VirtualEntry){call->method, thunk});
    reach_from(world, thunk, call->caller, "calls virtually");
}

// The entry goes to `holder`, which is the class itself unless that only stands for vectors made at run time.
static void add_entry(World *world, Type *holder, Type *class, VirtualCall *call) {
    const Symbol *target = import_dispatch_target(world->importer, class, call->method);
    if (leaves_to_jit(world, call, target)) {
        defer_entry(world, holder, call);
        return;
    }
    if (call->method->arguments.count && !within_generic_virtual_budget(world, target)) {
        call->has_unlisted_receivers = true; // With no entry, the call goes to the JIT, or throws.
        if (world->allows_jit && !world->is_open) world->need_for_metadata = call->caller;
        return;
    }
    if (holder == class) VEC_PUSH(&world->arena, call->receivers, (Receiver){class, target});
    VEC_PUSH(&world->arena, use_of(world, holder)->entries, (VirtualEntry){call->method, target});
    reach_from(world, target, call->caller, "calls virtually");
}

static void add_instance(World *world, TypeUse *tested, Type *class) {
    if (!type_can_cast(class, tested->type)) return;
    VEC_PUSH(&world->arena, tested->instances, class);
    assumptions_admit_instance(world->assumptions, tested->type);
    EACH (call, tested->calls) add_entry(world, class, class, *call);
}

static void join_family(World *world, Type *class, Type *supertype) {
    TypeUse *family = family_of(world, supertype);
    uint32_t count = family->constructed_members.count;
    if (count && family->constructed_members.items[count - 1] == class) return;
    VEC_PUSH(&world->arena, family->constructed_members, class);
    EACH (tested, family->tested_members) add_instance(world, *tested, class);
}

static TypeUse *test_type(World *world, Type *type) {
    TypeUse *use = use_of(world, type);
    if (use->is_tested) return use;
    use->is_tested = true;
    TypeUse *family = family_of(world, type);
    VEC_PUSH(&world->arena, family->tested_members, use);
    EACH (class, family->constructed_members) add_instance(world, use, *class);
    if (type_is_array_interface(type)) VEC_PUSH(&world->arena, world->array_interfaces, use);
    return use;
}

// The framework makes vectors by Type only for elements that a program hands it.
static bool may_get_new_vectors(World *world, Type *element) {
    return type_is_reference(element) || type_is_primitive(type_underlying(element)) ||
           !element->assembly->is_framework || use_of(world, element)->is_named;
}

static void serve_new_vectors(World *world, VirtualCall *call) {
    Type *element = call->method->owner->arguments.items[0];
    if (may_get_new_vectors(world, element))
        add_entry(world, known_type(world->types, KNOWN_ARRAY), type_vector_of(element), call);
    call->has_unlisted_receivers = true;
}

static void call_virtually(World *world, Method *method) {
    if (map_get(&world->calls, MAP_KEY(method, 0))) return;
    VirtualCall *call =
        arena_copy(&world->arena, &(VirtualCall){.method = method, .caller = world->current}, sizeof *call);
    map_put(&world->arena, &world->calls, MAP_KEY(method, 0), call);
    VEC_PUSH(&world->arena, world->receiver_lists, &call->receivers);
    VEC_PUSH(&world->arena, world->virtual_calls, method);
    TypeUse *owner = test_type(world, method->owner);
    VEC_PUSH(&world->arena, owner->calls, call);
    EACH (class, owner->instances) add_entry(world, *class, *class, call);
    if (world->features[FEATURE_NEW_ARRAY_TYPES] && type_is_array_interface(method->owner))
        serve_new_vectors(world, call);
}

static void visit_constructed(World *world, Type *class) {
    world->current = symbol_of_type(world->symbols, SYMBOL_METHOD_TABLE, class);
    for (Type *type = class; type; type = type_parent(type)) join_family(world, class, type);
    TypeList interfaces = type_interfaces(class);
    EACH (interface, interfaces) join_family(world, class, *interface);
    Method *finalizer = type_finalizer(class),
           *invoke = type_is_delegate(class) ? type_find_method(class, "Invoke") : NULL;
    if (finalizer) reach(world, symbol_of_method(world->symbols, SYMBOL_METHOD, finalizer), "is finalized by");
    if (invoke) reach(world, symbol_of_method(world->symbols, SYMBOL_MULTICAST_THUNK, invoke), "is combined with");
}

// CoreLib boxes a value by its method table alone.
static void box_dynamically(World *world, Type *type) {
    if (type_nullable_argument(type)) type = type_nullable_argument(type);
    if (type_is_value_type(type) && !type_is_byref_like(type) && !type_is_known(type, KNOWN_VOID))
        construct(world, type);
}

// A table lists the interfaces that have tables. Those that a cast could reach by variance need one too.
static void reach_variant_interfaces(World *world, Type *type) {
    TypeUse *family = type_is_array(type) ? NULL : family_of(world, type);
    if (family && family->type != type && !family->has_member_table) {
        family->has_member_table = true;
        EACH (member, family->unlisted_members) reach_table(world, *member, "converts by variance from");
    }
    TypeList interfaces = type->kind == TYPE_NAMED && !type->is_open ? type_interfaces(type) : (TypeList){0};
    EACH (interface, interfaces) {
        if (!type_has_variance(*interface) || !has_reference_argument(*interface) ||
            (*interface)->depth > MAX_INSTANTIATION_DEPTH)
            continue;
        family = family_of(world, *interface);
        if (family->has_member_table)
            reach_table(world, *interface, "converts by variance from");
        else
            VEC_PUSH(&world->arena, family->unlisted_members, *interface);
    }
}

// Of the framework's types, only the plain public ones can reach the Marshal class.
static void reach_native_description(World *world, Type *type) {
    if (!world->features[FEATURE_MARSHAL_BY_TYPE] || type->kind != TYPE_NAMED ||
        (type->assembly->is_framework && (!type_is_visible(type) || type->arguments.count)))
        return;
    const Symbol *description = use_of(world, type)->native_description =
        import_native_description(world->importer, type);
    if (description) reach(world, description, "may be marshalled by");
}

static void visit_table(World *world, Type *type) {
    reach_native_description(world, type);
    TypeList arguments = table_arguments(type, &world->arena);
    EACH (argument, arguments) reach_table(world, *argument, "is made of");
    reach_table(world, table_parent(type), "derives from");
    if (type->kind == TYPE_NAMED) {
        reach_table(world, type->definition, "instantiates");
        reach_table(world, type_enclosing(type), "is nested in");
    }
    reach_variant_interfaces(world, type);
    if (type_is_enum(type)) box_dynamically(world, type);
    if (!type_is_array(type)) return;
    construct(world, type);
    // The framework's private structs never meet Array.GetValue.
    if (type->element->kind == TYPE_NAMED && (!type->element->assembly->is_framework || type_is_visible(type->element)))
        box_dynamically(world, type->element);
}

static void reach_static_constructor(World *world, Type *type) {
    if (!type->is_open && type->kind == TYPE_NAMED && import_static_constructor(world->importer, type))
        reach(world, symbol_of_type(world->symbols, SYMBOL_CLASS_INIT, type), "initializes");
}

// What CoreLib may do with a type that it gets from typeof.
static void visit_reflected(World *world, Type *type) {
    if (type->kind != TYPE_NAMED || type->is_open) return;
    bool is_created = world->features[FEATURE_CREATE_BY_TYPE];
    if (is_created || !type->assembly->is_framework || type_is_primitive(type)) box_dynamically(world, type);
    if (is_created && type_is_reference(type) && !(type->flags & (TYPE_ABSTRACT | TYPE_INTERFACE)))
        construct(world, type);
    if (world->features[FEATURE_INITIALIZE_BY_HANDLE]) reach_static_constructor(world, type);
}

// The program may hand CoreLib a value type of the framework too, for a box or an array.
static void note_named_type(World *world, Type *type) {
    if (type->kind != TYPE_NAMED || type->is_open || may_get_new_vectors(world, type)) return;
    use_of(world, type)->is_named = true;
    box_dynamically(world, type);
    if (!world->features[FEATURE_NEW_ARRAY_TYPES] || type_is_byref_like(type)) return;
    EACH (interface, world->array_interfaces) {
        if ((*interface)->type->arguments.items[0] != type) continue;
        EACH (call, (*interface)->calls) serve_new_vectors(world, *call);
    }
}

static void enable(World *world, Feature feature) {
    if (world->features[feature] || (world->is_open && world->allows_jit)) return;
    world->features[feature] = true;
    EACH (symbol, world->queue)
        if (feature == FEATURE_MARSHAL_BY_TYPE && (*symbol)->kind == SYMBOL_METHOD_TABLE)
            reach_native_description(world, (*symbol)->type);
    EACH (use, world->reflected) visit_reflected(world, (*use)->type);
    if (feature != FEATURE_NEW_ARRAY_TYPES) return;
    construct(world, known_type(world->types, KNOWN_ARRAY));
    EACH (interface, world->array_interfaces) {
        EACH (call, (*interface)->calls) serve_new_vectors(world, *call);
    }
}

static void note_features(World *world, Method *method) {
    static const struct {
        const char *type, *name;
        Feature feature;
    } triggers[] = {
        {"RuntimeHelpers", "GetUninitializedObject", FEATURE_CREATE_BY_TYPE},
        {"RuntimeHelpers", "RunClassConstructor", FEATURE_INITIALIZE_BY_HANDLE},
        {"RuntimeType", "CreateInstanceDefaultCtor", FEATURE_CREATE_BY_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(triggers) && method->owner->assembly->is_framework; i++)
        if (strcmp(method->name, triggers[i].name) == 0 && strcmp(method->owner->name, triggers[i].type) == 0)
            enable(world, triggers[i].feature);
}

static void cast_to(World *world, Type *type) {
    TypeUse *use = test_type(world, type);
    if (use->is_cast_target) return;
    use->is_cast_target = true;
    VEC_PUSH(&world->arena, world->cast_targets, use);
    reach_table(world, type, "casts to");
}

static void bind_function(World *world, Type *class, int32_t offset, const Symbol *function) {
    MapKey key = MAP_KEY(class, offset);
    ReceiverList *list = map_get(&world->bound_functions, key);
    if (!list) {
        map_put(&world->arena, &world->bound_functions, key, list = ARENA_NEW(&world->arena, ReceiverList));
        VEC_PUSH(&world->arena, world->receiver_lists, list);
    }
    if (map_add(&world->arena, &world->bound_functions, MAP_KEY(list, function)))
        VEC_PUSH(&world->arena, *list, (Receiver){NULL, function});
}

// A delegate's constructor is expanded in place, so its function is a symbol that is stored in a fresh object.
static void note_binding(World *world, const IrValue *store) {
    const IrValue *object = store->operands[0], *function = store->operands[1];
    if (object->op != IR_ALLOCATE || function->op != IR_SYMBOL || !symbol_is_code(function->symbol)) return;
    bind_function(world, object->operands[0]->symbol->type, store->offset, function->symbol);
}

static void visit_instruction(void *context, const IrValue *value) {
    World *world = context;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->op != IR_SYMBOL) continue;
        if (operand->symbol->kind == SYMBOL_TYPE_STATE && value->method &&
            !value->method->owner->assembly->is_framework)
            note_named_type(world, operand->symbol->type);
        if (operand->symbol->kind == SYMBOL_METHOD_TABLE)
            reach_table(world, operand->symbol->type, "names");
        else if (value->op == IR_CALL && i == 0)
            enqueue(world, operand->symbol, world->current, "calls");
        else
            reach(world, operand->symbol, "refers to");
    }
    if (world->is_open && (value->op == IR_CALL || value->op == IR_VIRTUAL_TARGET))
        roots_note_call(world->roots, value);
    switch (value->op) {
    case IR_ALLOCATE:
    case IR_ALLOCATE_ARRAY: construct(world, value->operands[0]->symbol->type); break;
    case IR_VIRTUAL_TARGET: call_virtually(world, value->callee); break;
    case IR_INITIALIZE: reach_static_constructor(world, value->class_type); break;
    case IR_STATIC_ADDRESS:
        enqueue(world, symbol_of_field(world->symbols, SYMBOL_STATIC, value->field), world->current, "uses");
        break;
    case IR_IS_INSTANCE: cast_to(world, value->class_type); break;
    case IR_CHECK_STORE:
        reach(world, import_helper(world->importer, HELPER_CHECK_ARRAY_STORE), "calls");
        if (value->class_type) test_type(world, value->class_type);
        break;
    case IR_STORE: note_binding(world, value); break;
    default: break;
    }
}

static void visit_function(World *world, const Symbol *symbol) {
    IrFunction *function = import_function(world->importer, symbol);
    if (symbol->kind == SYMBOL_METHOD) note_features(world, symbol->method);
    assumptions_scan(world->assumptions, function);
    EACH (region, function->regions) {
        if ((*region)->kind == IR_REGION_CATCH)
            reach_table(world, (*region)->selector->type, "catches");
        else if ((*region)->selector)
            reach(world, (*region)->selector, "filters with");
    }
}

static void revisit_function(void *context, const Symbol *symbol) {
    World *world = context;
    VEC_PUSH(&world->arena, world->queue, symbol);
}

static void visit_contents(World *world, const DataObject *contents) {
    if (!contents) return;
    EACH (relocation, contents->relocations) {
        if (contents->symbol->type && symbol_is_code(relocation->target))
            bind_function(world, contents->symbol->type, (int32_t)relocation->offset, relocation->target);
        if (relocation->kind == RELOCATION_HEADER)
            construct(world, relocation->target->type);
        else if (relocation->target->kind == SYMBOL_METHOD_TABLE)
            reach_table(world, relocation->target->type, "holds");
        else
            reach(world, relocation->target, "holds");
    }
}

// The JIT may use any static of a type, and cannot run its constructor a second time to get one.
static void reach_evaluated_statics(World *world, const Symbol *symbol) {
    Type *owner = symbol->field->owner;
    if (!evaluator_contents(world->evaluator, symbol) || !map_add(&world->arena, &world->uses, MAP_KEY(owner, 1)))
        return;
    FieldList fields = type_fields(owner);
    EACH (field, fields) {
        const Symbol *sibling =
            (*field)->flags & FIELD_STATIC ? symbol_of_field(world->symbols, SYMBOL_STATIC, *field) : NULL;
        if (sibling && evaluator_contents(world->evaluator, sibling)) reach(world, sibling, "is initialized with");
    }
}

static bool needs_metadata(const Symbol *symbol) {
    return symbol->kind == SYMBOL_EXTERNAL && text_starts_with(symbol->name, "cilc_reflect_");
}

static void visit_for_reflection(World *world, const Symbol *symbol) {
    if (!world->is_open) {
        if (needs_metadata(symbol)) world->need_for_metadata = symbol;
        return;
    }
    if (symbol->kind == SYMBOL_STATIC || symbol->kind == SYMBOL_OBJECT) reach_evaluated_statics(world, symbol);
    const char *reason;
    roots_note(world->roots, symbol, world_cause(world, symbol, &reason));
}

static void visit_symbol(World *world, const Symbol *symbol) {
    world->current = symbol;
    visit_for_reflection(world, symbol);
    if (symbol_is_code(symbol)) visit_function(world, symbol);
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE: visit_table(world, symbol->type); break;
    case SYMBOL_SINGLETON: construct(world, symbol->type); break;
    case SYMBOL_STATIC:
    case SYMBOL_OBJECT: visit_contents(world, evaluator_contents(world->evaluator, symbol)); break;
    case SYMBOL_TYPE_STATE:
        reach_table(world, symbol->type, "describes");
        VEC_PUSH(&world->arena, world->reflected, use_of(world, symbol->type));
        visit_reflected(world, symbol->type);
        break;
    case SYMBOL_CLASS_INIT:
        reach_table(world, symbol->type, "belongs to");
        reach(world,
              symbol_of_method(world->symbols, SYMBOL_METHOD, import_static_constructor(world->importer, symbol->type)),
              "runs");
        break;
    case SYMBOL_EXTERNAL:
        // Only the Marshal class looks in a dispatch map by itself, for a native description.
        if (strcmp(symbol->name, "cilc_find_dispatch") == 0) enable(world, FEATURE_MARSHAL_BY_TYPE);
        if (strcmp(symbol->name, "cilc_composite_type") == 0) enable(world, FEATURE_NEW_ARRAY_TYPES);
        break;
    default: break;
    }
}

static bool reach_roots(World *world, Assembly *overlay, Failure *failure) {
    static const char *const names[] = {
#define X(member, method, result, parameters) method,
        CILC_EXPORTS(X)
#undef X
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Method *method = overlay_find(overlay, "Exports", names[i], failure);
        if (!method) return false;
        VEC_PUSH(&world->arena, world->exports, symbol_of_method(world->symbols, SYMBOL_METHOD, method));
        reach(world, world->exports.items[i], "is called by the runtime");
    }
    reach(world, import_helper(world->importer, HELPER_RUN_STATIC_CONSTRUCTOR), "is called by compiled code");
    reach(world, import_helper(world->importer, HELPER_THROW_NOT_COMPILED), "is called by compiled code");
    construct(world, known_type(world->types, KNOWN_STRING));
    construct(world, known_type(world->types, KNOWN_RUNTIME_TYPE));
    reach_table(world, known_type(world->types, KNOWN_ARRAY), "is needed by the runtime");
    return true;
}

static void reach_for_reflection(void *world, const Symbol *symbol) {
    reach(world, symbol, "may reflect on");
}

static void construct_for_reflection(void *world, Type *type) {
    construct(world, type);
}

static void open_world(World *world, const ImporterOptions *options, const RootOptions *roots) {
    construct(world, known_type(world->types, KNOWN_ARRAY));
    if (world->allows_jit) reach(world, import_helper(world->importer, HELPER_DEFERRED_CODE), "enters the JIT");
    world->roots = roots_create(&(RootsClient){&world->arena, world->importer, options, roots, world,
                                               reach_for_reflection, construct_for_reflection});
    world->deferral = deferral_begin(&world->arena, world->importer, world->roots);
}

// Breadth first, so that the budgets are spent on the shallowest instantiations.
static void reach_everything(World *world) {
    for (uint32_t symbols = 0, classes = 0; !world->need_for_metadata;) {
        if (classes < world->to_construct.count) {
            visit_constructed(world, world->to_construct.items[classes++]);
        } else if (symbols < world->queue.count) {
            visit_symbol(world, world->queue.items[symbols++]);
        } else if (world->is_open && !world->reaches_spares) {
            world->reaches_spares = true;
            world->current = NULL;
            roots_add_spare(world->roots);
        } else {
            return;
        }
    }
}

World *world_analyze(Importer *importer, Evaluator *evaluator, const ImporterOptions *options, const RootOptions *roots,
                     Failure *failure) {
    World *world = calloc(1, sizeof *world);
    if (!world) abort();
    *world = (World){.importer = importer,
                     .evaluator = evaluator,
                     .types = options->types,
                     .symbols = options->symbols,
                     .is_open = options->has_metadata,
                     .allows_jit = options->allows_jit};
    world->assumptions = assumptions_create(&(AssumptionsClient){&world->arena, world->symbols, evaluator, world,
                                                                 visit_instruction, revisit_function, world->is_open});
    if (!reach_roots(world, options->overlay, failure)) {
        world_destroy(world);
        return NULL;
    }
    EACH (method, options->exports)
        reach(world, symbol_of_method(world->symbols, SYMBOL_NATIVE_ENTRY, *method), "is exported");
    if (world->is_open) open_world(world, options, roots);
    reach_everything(world);
    if (world->need_for_metadata) return world;
    assumptions_apply(world->assumptions);
    world_settle_facts(world);
    return world;
}

void world_destroy(World *world) {
    arena_release(&world->arena);
    free(world);
}

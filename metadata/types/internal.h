// internal.h: the state behind types, methods and fields, which only this folder sees.
//
// State changes under the type system's one recursive lock. A member that is read without the lock is written once,
// with PUBLISH, and read with CACHED. The functions declared here take the lock themselves when they need it.
#pragma once
#include <pthread.h>

#include "metadata/reader/image.h"
#include "metadata/reader/resources.h"
#include "metadata/support/map.h"
#include "metadata/support/vec.h"
#include "metadata/types/dynamic.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

// A Failure, kept for as long as the entity that it is about.
typedef struct {
    FailureKind kind;
    const char *message;
} Problem;

// Bounds on what an image can make us recurse through. No real program comes near them.
enum { MAX_NESTING = 256, MAX_HIERARCHY_DEPTH = 1024, MAX_TYPE_DEPTH = 4096, MAX_INTERFACES = 4096, MAX_RANK = 32 };
enum { MAX_ENCLOSING_TYPES = 1024 };

struct TypeSystem {
    pthread_mutex_t lock;
    Arena arena;
    AssemblyLocator *locator;
    void *locator_context;
    VEC(Assembly *) assemblies;
    Assembly *core_library;
    Type *known[KNOWN_TYPE_COUNT];
    Type *coded[ELEMENT_OBJECT + 1]; // The types that a signature names by their code alone.
    Signature empty_signature;
    Map bindings;           // Simple name -> Binding
    Map types, members;     // What is constructed, by what it is constructed from.
    Map interface_bindings; // See dispatch.c.
    uint32_t layout_depth, vector_size;
};

typedef struct {
    Assembly *target;
    bool is_used;
} SetReference;

// The entities are indexed by row, and made on first use.
struct AssemblyState {
    Image image;
    Type **definitions, **references;
    SetReference *set_references; // By AssemblyRef. NULL until one is set.
    Method **methods;
    Field **fields;
    Map member_references; // By row and owner. Those that Reflection.Emit has bound have no owner.
    Map call_signatures;   // By token, and the calling method if that is generic.
    Map defined_names, exported_names;
    uint32_t named_rows;              // How many TypeDefs have been added to defined_names.
    const Map *attributed_properties; // By the row of the getter.
    Type *malformed;
    const StringResources *strings;
    Bytes pdb; // If it was given, and so is not looked for.
    struct Sources *sources;
    const char *display_name;
    uint32_t position;
    uint32_t namesakes; // How many assemblies of the same simple name were opened before.
};

typedef enum { CATEGORY_UNKNOWN, CATEGORY_OTHER, CATEGORY_REFERENCE, CATEGORY_STRUCT, CATEGORY_ENUM } Category;
typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

static inline Answer answer(bool yes) {
    return yes ? ANSWER_YES : ANSWER_NO;
}

// What a definition says that it extends and implements, over its own variables.
typedef struct {
    Type *parent;
    TypeList interfaces;
    uint32_t depth;
    const Problem *problem;
} Supertypes;

typedef struct {
    uint32_t size, alignment;
    uint32_t inline_array_length;
    uint32_t nesting;      // Of structs within it.
    uint64_t object_count; // References that overlap count twice.
    bool has_objects, has_byrefs, is_opaque;
    const uint32_t *offsets; // By position among all the type's fields.
    const Problem *problem;
} Layout;

struct TypeState {
    // Set at creation. A type that is missing or malformed is a stand-in with a defect, which every type made from it
    // shares: signatures that mention it can still be compared.
    const Problem *defect;
    ElementType code;       // Of the types that signatures have a code for.
    uint32_t nodes;         // How many types a substitution would visit.
    uint32_t enclosing_row; // Of a definition.
    Token declarer;         // Of a variable.
    uint8_t variance;

    uint8_t category, is_byref_like;
    bool is_loaded, is_finding_supertypes, is_laying_out;
    const Problem *load_problem;
    Type *parent, *underlying;
    const Supertypes *supertypes;
    const TypeList *interfaces;
    const MethodList *methods, *slots;
    const FieldList *fields;
    const Layout *layout;
    const OffsetList *reference_offsets;
    const struct MethodIndex *method_index;
    const struct VirtualTable *virtuals;
    const struct Overrides *overrides;
    const char *display_name, *unique_name;
};

struct MethodState {
    const Signature *declared; // With stand-ins for missing types.
    const Problem *defect;     // Set before `declared`.
    const struct Shape *shape;
    DynamicMethod *dynamic;
    uint32_t virtual_index; // Of a definition, in its owner's VirtualTable.
    bool is_loaded;
    const char *display_name, *unique_name, *trace_name, *parameter_text, *overload_text;
};

struct FieldState {
    Type *declared; // Possibly a stand-in.
    uint8_t is_thread_static;
    const char *unique_name;
};

#define CACHED(member) __atomic_load_n(&(member), __ATOMIC_ACQUIRE)
#define PUBLISH(member, value) __atomic_store_n(&(member), value, __ATOMIC_RELEASE)

static inline TypeSystem *system_lock(TypeSystem *system) {
    pthread_mutex_lock(&system->lock);
    return system;
}

static inline void system_unlock(TypeSystem **system) {
    pthread_mutex_unlock(&(*system)->lock);
}

// Holds the lock until the end of the enclosing block.
#define LOCK(system) TypeSystem *locked_ __attribute__((cleanup(system_unlock), unused)) = system_lock(system)

// The member's value. While that is 0, `compute` gives it, under the lock.
#define LAZY(system, member, compute)                                                                                  \
    __extension__({                                                                                                    \
        __typeof__(member) lazy_ = CACHED(member);                                                                     \
        if (!lazy_) {                                                                                                  \
            LOCK(system);                                                                                              \
            if (!(member)) PUBLISH(member, compute);                                                                   \
            lazy_ = (member);                                                                                          \
        }                                                                                                              \
        lazy_;                                                                                                         \
    })

// A lasting copy of a value. The lock must be held.
#define KEEP(system, value) ((__typeof__(value) *)arena_copy(&(system)->arena, &(value), sizeof(value)))

static inline const Metadata *metadata_of(const Assembly *assembly) {
    return &assembly->image->metadata;
}

static inline MapKey key_extend(MapKey key, uint64_t word) {
    uint64_t words[] = {key.first, key.second, word};
    return map_key_of_bytes(words, sizeof words);
}

static inline bool keys_equal(MapKey left, MapKey right) {
    return left.first == right.first && left.second == right.second;
}

static inline MapKey key_of_types(const void *head, TypeList types) {
    MapKey key = MAP_KEY(head, types.count);
    EACH (type, types) key = key_extend(key, (uintptr_t)*type);
    return key;
}

static inline bool type_lists_equal(TypeList left, TypeList right) {
    return left.count == right.count && (!left.count || !memcmp(left.items, right.items, left.count * sizeof(Type *)));
}

static inline bool type_list_contains(TypeList list, const Type *type) {
    EACH (item, list)
        if (*item == type) return true;
    return false;
}

// problem.c
const Problem *problem_new(TypeSystem *system, FailureKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// constraints.c
bool variable_allows_byref_like(Type *variable);

// Whether an override asks no more of its type arguments than `declaration`, a method of `declarer`, does.
bool method_keeps_constraints(Method *override, Method *declaration, Type *declarer);

// variance.c
const Problem *definition_check_variance(Type *definition);

// expansion.c
bool definition_is_expansive(Type *definition);

// "Could not load type 'T' from assembly 'A'", and then the reason, which brings its own punctuation.
const Problem *problem_loading(Type *type, const char *reason);
const Problem *problem_bad_image(Assembly *assembly, const char *what);

// True when there is no problem.
bool problem_report(const Problem *problem, Failure *failure);

// binding.c. These give a stand-in for what is missing.
Type *assembly_named_type(Assembly *assembly, Token definition_or_reference);
Type *assembly_require_type(Assembly *assembly, const char *name_space, const char *name);
Type *type_require_nested(Type *type, const char *name_space, const char *name);

// NULL when absent. `assembly` is then the last one searched, and there is a problem if a forwarder led nowhere.
Type *follow_forwarders(Assembly **assembly, const char *name_space, const char *name, const Problem **problem);

// The first TypeDef of that name, or NULL. The enclosing row of a top-level type is 0.
Type *assembly_own_type(Assembly *assembly, uint32_t enclosing_row, const char *name_space, const char *name);

// False, with empty names, unless the token is a TypeDef or a TypeRef.
bool token_type_name(Assembly *assembly, Token token, const char **name_space, const char **name);

// emitted.c
bool definition_is_unfinished(Type *definition);

// assembly.c
Assembly *new_assembly(TypeSystem *system, const Image *image, const AssemblyIdentity *identity,
                       AssemblyLocation location);

// What an AssemblyRef, ModuleRef, File or Module token names. NULL with a problem.
Assembly *assembly_bind_scope(Assembly *assembly, Token scope, const Problem **problem);
Assembly *assembly_bind_module(Assembly *assembly, const char *name, const Problem **problem);
Assembly *assembly_bind_reference(Assembly *assembly, uint32_t row, const Problem **problem);

// construct.c. What a substitution puts in place of variables; an empty list leaves that kind alone.
typedef struct {
    TypeList type, method;
} GenericContext;

uint32_t enclosing_row_of(const Metadata *metadata, uint32_t row);
Type *type_malformed(Assembly *assembly); // The stand-in for a bad token or signature.
Type *type_definition_at(Assembly *assembly, uint32_t row);
TypeList generic_variables(Assembly *assembly, Token declarer);
Type *type_stand_in(Assembly *assembly, const char *name_space, const char *name, const Problem *defect);
Type *type_placeholder(TypeSystem *system, ElementType variable_kind, uint32_t position);
Type *type_function_pointer(TypeSystem *system, const Signature *signature);
Type *type_substitute(Type *type, GenericContext context);
const Signature *signature_substitute(const Signature *signature, GenericContext context);
const Problem *signature_defect(const Signature *signature);

static inline GenericContext method_context(const Method *method) {
    return (GenericContext){method->owner->arguments, method->arguments};
}

// A type that is written over the variables of `instance`'s definition, as `instance` sees it.
static inline Type *type_within(Type *type, Type *instance) {
    return type_substitute(type, (GenericContext){.type = instance->arguments});
}

// Room for a list that is about to be interned, which lasts until the end of the block unless the list is long.
enum { SHORT_LIST = 8 };
#define SCRATCH_TYPES(name, system, count)                                                                             \
    Type *name##_short[SHORT_LIST];                                                                                    \
    Type **name = (count) <= SHORT_LIST ? name##_short : ARENA_ARRAY(&(system)->arena, Type *, count)

// hierarchy.c
const Supertypes *definition_supertypes(Type *definition);
Type *enum_value_type(Type *type); // NULL when the enum is malformed.

// The type itself or the ancestor that has this definition, or NULL.
Type *type_ancestor(Type *type, Type *definition);

// member.c
RowRange type_method_rows(Type *type);
RowRange type_field_rows(Type *type);
uint32_t member_row(Type *type, Table members, uint32_t position); // Of a position in one of those.
Method *method_definition_at(Assembly *assembly, uint32_t row);    // NULL when no type has that row.
Field *field_definition_at(Assembly *assembly, uint32_t row);
Method *method_on_ancestor(Type *type, Method *definition);
Token method_token_owner(const Metadata *metadata, Token definition_or_reference);
const Signature *method_declared_signature(Method *method);
Type *field_declared_type(Field *field);
Bytes field_signature_blob(Field *field);

// The methods of one name that a type's definition declares, in metadata order, and then NULL.
Method *first_method_named(Type *type, const char *name);
Method *next_method_named(Method *definition);

// resolve.c. A MethodDef, MemberRef or MethodSpec, not yet loaded. NULL with a problem.
Method *method_from_token(Assembly *assembly, Token token, GenericContext context, const Problem **problem);
Field *field_from_token(Assembly *assembly, Token token, GenericContext context, const Problem **problem);

// load.c. What a parameter, local or field needs: no missing type, and a value type loaded.
bool type_load_for_storage(Type *type, Failure *failure);
bool signature_load(const Signature *signature, Failure *failure);

// attributes.c
bool assembly_sees_internals(Assembly *user, Assembly *owner);

// layout.c
const Layout *type_layout(Type *type);

// names.c. As the loader's messages have it.
const char *type_definition_name(Type *type);

// As MissingMethodException has it.
const char *method_reference_name(Type *owner, const char *name, const Signature *signature);

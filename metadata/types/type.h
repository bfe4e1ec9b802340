// type.h: types, their hierarchy and their members.
//
// No query here fails. A type that cannot be loaded gives harmless answers (Object as its parent, no members, a size
// of 1), and type_load says what is wrong with it.
#pragma once
#include "metadata/reader/element_type.h"
#include "metadata/reader/flags.h"
#include "metadata/reader/token.h"
#include "metadata/types/type_system.h"

typedef enum {
    TYPE_NAMED,  // A class, interface or value type: plain, a generic definition, or an instantiation.
    TYPE_VECTOR, // One dimension, from zero.
    TYPE_ARRAY,
    TYPE_POINTER,
    TYPE_BYREF,
    TYPE_FUNCTION_POINTER,
    TYPE_VARIABLE, // Of a type or a method.
} TypeKind;

typedef enum { CONVENTION_MANAGED, CONVENTION_VARARG, CONVENTION_UNMANAGED } CallingConvention;

// Custom modifiers are dropped. `parameters` omits `this`, even an explicit one.
typedef struct {
    bool has_this;
    bool suppresses_gc_transition; // An unmanaged signature with that modifier.
    CallingConvention convention;
    Type *result;
    TypeList parameters;
} Signature;

struct Type {
    TypeSystem *system;
    TypeKind kind;
    uint32_t flags;                // TYPE_*
    Assembly *assembly;            // Of the definition, or of the element.
    Token token;                   // Of the TypeDef.
    const char *name_space, *name; // As in metadata; empty unless named or a variable.
    Type *definition;              // Itself, unless this is an instantiation.
    TypeList arguments;            // An instantiation's arguments, or a generic definition's own variables.
    Type *element;                 // Of an array, pointer or byref.
    uint32_t rank;                 // Of an array; a variable's position.
    const Signature *signature;    // Of a function pointer.
    uint32_t depth;                // How deeply arguments and elements nest: 0 for a plain type.
    bool is_open;                  // Mentions a variable, as generic definitions do.
    struct TypeState *state;
    const void *loaded_table; // The loader's to keep, once the type has loaded.
};

Type *type_instantiate(Type *definition, TypeList arguments);
Type *type_vector_of(Type *element);
Type *type_array_of(Type *element, uint32_t rank);
Type *type_pointer_to(Type *element);
Type *type_byref_to(Type *element);

// Loads the parents, interfaces, arguments, layout and virtual slots. The answer is cached.
bool type_load(Type *type, Failure *failure);

Type *type_parent(Type *type);    // NULL for Object, interfaces, pointers and variables.
Type *type_enclosing(Type *type); // A definition, or NULL.

// Every interface once, inherited ones too, in CoreCLR's order. A vector has the five generic ones of its element.
TypeList type_interfaces(Type *type);

// The code that a signature would give: a primitive's own (an enum gives VALUETYPE), STRING, OBJECT, CLASS, PTR...
// Never GENERICINST.
ElementType type_element_type(Type *type);

// An enum's underlying primitive; any other type itself.
Type *type_underlying(Type *type);

bool type_is_value_type(Type *type); // Named ones only: pointers are not.
bool type_is_reference(Type *type);  // Classes, interfaces and arrays.
bool type_is_interface(Type *type);
bool type_is_primitive(Type *type); // As Type.IsPrimitive.
bool type_is_enum(Type *type);
bool type_is_delegate(Type *type); // Derives from MulticastDelegate.
bool type_is_byref_like(Type *type);
bool type_is_visible(Type *type);              // The definition is public, and so are those around it.
Type *type_nullable_argument(Type *type);      // T for Nullable<T>, else NULL.
int type_variance(Type *type, uint32_t index); // VARIANCE_* of that parameter of the definition.
bool type_has_variance(Type *type);            // Some parameter is `in` or `out`.

// True for that type of CoreLib and its instantiations.
bool type_is_known(Type *type, KnownType which);

static inline bool type_is_array(Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY;
}

// IList<T>, or one of the four other generic interfaces that vectors implement.
bool type_is_array_interface(Type *type);

// Declared members in metadata order, with the type's arguments applied. Generic methods are definitions.
MethodList type_methods(Type *type);
FieldList type_fields(Type *type);

// The first declared member of that name, or NULL. Cheaper than the lists: it instantiates no other member.
Method *type_find_method(Type *type, const char *name);
Field *type_find_field(Type *type, const char *name);
Type *type_find_nested(Type *type, const char *name);
Method *type_static_constructor(Type *type);
Method *type_default_constructor(Type *type); // Of any accessibility.

// type_system.h: the assemblies of one program, and the types, methods and fields in them.
//
// Entities are interned, so they compare by address, and they live as long as their TypeSystem. Everything loads
// lazily, and every function may be called from several threads.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "metadata/support/bytes.h"
#include "metadata/support/failure.h"

typedef struct TypeSystem TypeSystem;
typedef struct Assembly Assembly;
typedef struct Image Image;
typedef struct Type Type;
typedef struct Method Method;
typedef struct Field Field;

typedef struct {
    Type *const *items;
    uint32_t count;
} TypeList;

typedef struct {
    Method *const *items;
    uint32_t count;
} MethodList;

typedef struct {
    Field *const *items;
    uint32_t count;
} FieldList;

typedef struct {
    const char *path; // NULL when there is no such assembly.
    bool is_framework;
    Bytes contents;     // If set, they stand for the file, and outlive the type system.
    Bytes pdb;          // Likewise for its PDB.
    const char *advice; // With no path: a sentence to add to the failure, or NULL.
} AssemblyLocation;

typedef struct {
    Assembly *const *items;
    uint32_t count;
} AssemblyList;

// Finds an assembly by its simple name. It is asked once for each name, under the type system's lock. A further
// module is first asked for as ASSEMBLY/FILE.
typedef AssemblyLocation AssemblyLocator(void *context, const char *name);

// Each further module of a multi-module assembly has one of these too, with the assembly's identity.
struct Assembly {
    TypeSystem *system;
    Assembly *manifest; // Itself, except in such a module.
    const Image *image;
    const char *path, *name, *culture, *module_name;
    uint16_t version[4];
    uint32_t flags, hash_algorithm;
    Bytes public_key;
    bool is_framework;
    struct AssemblyState *state;
};

// Loads System.Private.CoreLib through the locator. NULL on failure.
TypeSystem *type_system_create(AssemblyLocator *locator, void *context, Failure *failure);
void type_system_destroy(TypeSystem *system);
Assembly *type_system_core_library(TypeSystem *system);
AssemblyLocation type_system_locate(TypeSystem *system, const char *name);

// Those that are open now, in the order of their opening, which gives each its position.
AssemblyList type_system_assemblies(TypeSystem *system);
uint32_t assembly_position(Assembly *assembly);

// The bytes of the processor's widest vector, and so of a Vector<T>. It is 16 unless set before any type is laid out.
uint32_t type_system_vector_size(TypeSystem *system);
void type_system_set_vector_size(TypeSystem *system, uint32_t size);

// Opens a file, which from then on answers to its own simple name.
Assembly *assembly_open(TypeSystem *system, AssemblyLocation location, Failure *failure);

// Opens bytes that outlive the type system, under a label of their own that stands for the path. No name binds to them.
Assembly *assembly_open_bytes(TypeSystem *system, const char *label, Bytes contents, Failure *failure);

// Binds by simple name alone, ignoring case.
Assembly *assembly_load(TypeSystem *system, const char *name, Failure *failure);

// An AssemblyRef, from 0: its full name, and what it is to stand for in place of the assembly of its simple name.
// That can be set again until it has been used.
const char *assembly_reference_name(Assembly *assembly, uint32_t index);
void assembly_set_reference(Assembly *assembly, uint32_t index, Assembly *target);

Assembly *assembly_load_module(Assembly *assembly, const char *file_name, Failure *failure);

// Its simple name, with a number if another of that name was opened first.
const char *assembly_unique_name(Assembly *assembly);

// A top-level type, following forwarders. NULL when absent.
Type *assembly_find_type(Assembly *assembly, const char *name_space, const char *name);

// Types in TypeDef order, from 0, which is <Module>.
uint32_t assembly_type_count(Assembly *assembly);
Type *assembly_type_at(Assembly *assembly, uint32_t index);

// NULL, with no failure, for a library.
Method *assembly_entry_point(Assembly *assembly, Failure *failure);

// The value of a string in the assembly's embedded *Strings.resources or *SR.resources, in UTF-8.
bool assembly_resource_string(Assembly *assembly, const char *key, Bytes *value);

// The types of CoreLib that the type system and the compiler know by name.
#define KNOWN_TYPES(X)                                                                                                 \
    X(OBJECT, "System", "Object")                                                                                      \
    X(VALUE_TYPE, "System", "ValueType")                                                                               \
    X(ENUM, "System", "Enum")                                                                                          \
    X(ARRAY, "System", "Array")                                                                                        \
    X(STRING, "System", "String")                                                                                      \
    X(VOID, "System", "Void")                                                                                          \
    X(BOOLEAN, "System", "Boolean")                                                                                    \
    X(CHAR, "System", "Char")                                                                                          \
    X(SBYTE, "System", "SByte")                                                                                        \
    X(BYTE, "System", "Byte")                                                                                          \
    X(INT16, "System", "Int16")                                                                                        \
    X(UINT16, "System", "UInt16")                                                                                      \
    X(INT32, "System", "Int32")                                                                                        \
    X(UINT32, "System", "UInt32")                                                                                      \
    X(INT64, "System", "Int64")                                                                                        \
    X(UINT64, "System", "UInt64")                                                                                      \
    X(SINGLE, "System", "Single")                                                                                      \
    X(DOUBLE, "System", "Double")                                                                                      \
    X(INTPTR, "System", "IntPtr")                                                                                      \
    X(UINTPTR, "System", "UIntPtr")                                                                                    \
    X(TYPED_REFERENCE, "System", "TypedReference")                                                                     \
    X(NULLABLE, "System", "Nullable`1")                                                                                \
    X(EXCEPTION, "System", "Exception")                                                                                \
    X(DELEGATE, "System", "Delegate")                                                                                  \
    X(MULTICAST_DELEGATE, "System", "MulticastDelegate")                                                               \
    X(RUNTIME_TYPE, "System", "RuntimeType")                                                                           \
    X(RUNTIME_TYPE_HANDLE, "System", "RuntimeTypeHandle")                                                              \
    X(RUNTIME_METHOD_HANDLE, "System", "RuntimeMethodHandle")                                                          \
    X(RUNTIME_FIELD_HANDLE, "System", "RuntimeFieldHandle")                                                            \
    X(SZ_ARRAY_HELPER, "System", "SZArrayHelper")                                                                      \
    X(CRITICAL_FINALIZER_OBJECT, "System.Runtime.ConstrainedExecution", "CriticalFinalizerObject")                     \
    X(STREAM, "System.IO", "Stream")                                                                                   \
    X(ILIST, "System.Collections.Generic", "IList`1")                                                                  \
    X(ICOLLECTION, "System.Collections.Generic", "ICollection`1")                                                      \
    X(IENUMERABLE, "System.Collections.Generic", "IEnumerable`1")                                                      \
    X(IREADONLY_LIST, "System.Collections.Generic", "IReadOnlyList`1")                                                 \
    X(IREADONLY_COLLECTION, "System.Collections.Generic", "IReadOnlyCollection`1")

typedef enum {
#define X(id, name_space, name) KNOWN_##id,
    KNOWN_TYPES(X)
#undef X
        KNOWN_TYPE_COUNT
} KnownType;

Type *known_type(TypeSystem *system, KnownType which);

// object.h: objects and method tables, as the compiler emits them and the runtime and CoreLib read them.
//
// CoreLib's own code reads the members marked CoreCLR, so their offsets and meaning are not ours to choose.
#pragma once
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef struct CilcMethodTable CilcMethodTable;

typedef struct {
    uint32_t table; // The method table's offset from cilc_type_base: even, never 0, and constant outside collections.
    uint32_t sync;  // The lock and hash word. 0 in a fresh object, and in those of the image, which are all writable.
} CilcObject;

// A multi-dimensional array has `rank` lengths and then `rank` lower bounds, 32 bits each, before its elements.
typedef struct {
    CilcObject object;
    uint32_t length, padding;
    uint8_t data[];
} CilcArray;

typedef struct {
    CilcObject object;
    uint32_t length;
    uint16_t chars[]; // With a terminator.
} CilcString;

enum {
    // base_size counts a header before the object, as on CoreCLR, which our objects do not have.
    CILC_BASE_SIZE_BIAS = 8,
    CILC_MINIMUM_BASE_SIZE = 24,
    CILC_STRING_BASE_SIZE = 22,
    CILC_MAX_ARRAY_LENGTH = 0x7FFFFFC7,
};

// CilcMethodTable.flags (CoreCLR). With HAS_COMPONENT_SIZE the low 16 bits are that size, and hold no flags.
#define CILC_TABLE_HAS_COMPONENT_SIZE 0x80000000U
enum {
    CILC_TABLE_COMPONENT_SIZE_MASK = 0xFFFF,
    CILC_TABLE_GENERIC_MASK = 0x30,
    CILC_TABLE_INSTANTIATION = 0x10,
    CILC_TABLE_GENERIC_DEFINITION = 0x30,
    CILC_TABLE_HAS_VARIANCE = 0x100,
    CILC_TABLE_HAS_DEFAULT_CONSTRUCTOR = 0x200,
    CILC_TABLE_BYREF_LIKE = 0x1000,
    CILC_TABLE_CATEGORY_MASK = 0xF0000,
    CILC_TABLE_CLASS = 0x00000,
    CILC_TABLE_STRUCT = 0x40000,
    CILC_TABLE_NULLABLE = 0x50000,
    CILC_TABLE_ENUM = 0x60000,
    CILC_TABLE_PRIMITIVE = 0x70000,
    CILC_TABLE_ARRAY = 0x80000,
    CILC_TABLE_VECTOR = 0xA0000,
    CILC_TABLE_INTERFACE = 0xC0000,
    CILC_TABLE_HAS_FINALIZER = 0x100000,
    CILC_TABLE_HAS_REFERENCES = 0x1000000,
    CILC_TABLE_OPEN = 0x20000000,
};

// CilcMethodTable.traits
enum {
    CILC_TRAIT_CRITICAL_FINALIZER = 0x1,
    CILC_TRAIT_DELEGATE = 0x2,
    CILC_TRAIT_ARRAY_INTERFACE = 0x4, // IList<T> or one of its four relatives that vectors implement.
    CILC_TRAIT_SEALED = 0x8,          // Nothing else casts to it: never set on arrays or types with variance.
    CILC_TRAIT_FLAGS_ENUM = 0x10,
    CILC_TRAIT_MADE_AT_RUN_TIME = 0x20, // Or finished then. Its cast_bits and interfaces may lack some.
    CILC_TRAIT_UNFORESEEN = 0x40,       // It has no vtable, so no objects either, until a loader gives it one.
};

// CilcTypeState.flags (CoreCLR): presets for System.IO.Stream's test of what a subclass overrides.
enum { CILC_STREAM_CHECKED = 0x400, CILC_STREAM_OVERRIDES_READ = 0x800, CILC_STREAM_OVERRIDES_WRITE = 0x1000 };

// What CoreLib holds for a type: the address of its method table, or, for a pointer, byref, function pointer or generic
// variable, the address of its CilcTypeState.table plus CILC_HANDLE_TAG.
typedef uintptr_t CilcTypeHandle;
enum { CILC_HANDLE_TAG = 2 };

// A System.RuntimeType.
typedef struct {
    CilcObject object;
    CilcObject *keep_alive; // Always null, so this is no root.
    intptr_t cache;
    CilcTypeHandle handle;
} CilcRuntimeType;

// The writable part of a type.
typedef struct {
    uint32_t flags; // CoreCLR
    uint32_t index; // In a program with metadata, where the loader keeps the type.
    const CilcMethodTable *table;
    CilcRuntimeType *exposed; // CoreCLR
} CilcTypeState;

// The two always lie together, so an object's type is one load from its table. The object is first because LLVM's
// invariant.group, which header loads have, goes wrong on an offset from a global.
typedef struct {
    CilcRuntimeType object;
    CilcTypeState state;
} CilcTypeRecord;

// Interface and generic virtual calls look for the method's key, a hash of its name that is never 0, at the byte offset
// `key & dispatch_mask` of the map, and then in the entries that follow, wrapping round, up to a key of 0.
typedef struct {
    uint64_t key;
    const void *code;
} CilcDispatchEntry;

// Every delegate type that is constructed has this key, for the code that calls an invocation list.
enum { CILC_KEY_MULTICAST_THUNK = 1, CILC_KEY_NATIVE_TYPE = 2 };

// References that a bitmap cannot describe.
typedef struct {
    uint32_t count;
    struct {
        uint32_t first_word, words;
    } runs[];
} CilcReferenceRuns;

// Which words hold references, counting from an object's first field or from the start of an array element. With bit 0
// set, bit i + 1 stands for word i; otherwise it is the address of a CilcReferenceRuns. Unused without HAS_REFERENCES.
typedef uintptr_t CilcReferenceMap;
enum { CILC_ONE_REFERENCE = 3 }; // The map of an element that is itself a reference.

// Strings are UTF-8, with a terminator.
typedef struct {
    const char *name, *full_name, *culture, *module_name, *runtime_version;
    const uint8_t *public_key;
    uint32_t public_key_size, flags, hash_algorithm;
    uint32_t index; // In CilcProgram.assemblies.
    uint16_t version[4];
} CilcAssembly;

// Ascending by value, zero-extended from the underlying type; equal values are in metadata order.
typedef struct {
    uint64_t value;
    const char *name;
} CilcEnumMember;

// The state of a static constructor. Compiled code calls Cilc.StaticConstructors.Run until `done` is not 0.
typedef struct {
    uint32_t done;
    uint32_t owner; // For the overlay's use.
    void (*run)(void);
    const CilcMethodTable *table;
} CilcClassInit;

// What all instantiations of a definition share. Generic variables have one too, for their name.
typedef struct {
    const char *name_space, *name;
    const CilcAssembly *assembly;
    const CilcMethodTable
        *enclosing;          // The definition that this is nested in; for a variable, the one that declares it.
    const uint8_t *variance; // One for each parameter: 0 none, 1 out, 2 in. NULL when all are 0.
    const CilcEnumMember *enum_members;
    uint32_t enum_member_count;
    uint32_t attributes; // TypeAttributes
    uint32_t token;
    uint32_t arity; // For a variable, its position.
} CilcTypeDefinition;

// What is rarely read.
typedef struct {
    const CilcTypeDefinition *definition;      // NULL for arrays, pointers, byrefs and function pointers.
    const CilcMethodTable *generic_definition; // Of an instantiation.
    void (*finalizer)(CilcObject *);
    CilcClassInit *class_init; // Only in programs that reach RuntimeHelpers.RunClassConstructor.
    uint32_t value_size;       // The room that a field of the type takes.
    uint32_t argument_count;
    // An instantiation's arguments; a generic definition's variables; the element of an array, pointer or byref; an
    // enum's underlying type, if it is not generic; a function pointer's result and parameters.
    const CilcMethodTable *arguments[];
} CilcTypeInfo;

// Every type has one, pointers and variables too.
struct CilcMethodTable {
    uint32_t flags;     // CoreCLR
    uint32_t base_size; // CoreCLR
    uint32_t dispatch_mask;
    uint8_t element_type; // CorElementType: a primitive's, an enum's underlying one, else VALUETYPE, CLASS, SZARRAY...
    uint8_t traits;
    uint16_t interface_count;          // CoreCLR
    const CilcMethodTable *parent;     // CoreCLR
    const CilcDispatchEntry *dispatch; // Never NULL.
    CilcTypeState *state;              // CoreCLR
    const CilcTypeInfo *info;
    union { // CoreCLR
        CilcTypeHandle element;
        const CilcMethodTable *const *const *nullable_argument;
    };
    union { // CoreCLR
        // Leaves out interfaces that nothing in the program can name or reach by variance, and a vector's generic ones.
        const CilcMethodTable *const *interfaces;
        struct {
            uint32_t nullable_value_offset, nullable_value_size;
        };
    };
    CilcReferenceMap references;
    const uint8_t *cast_bits; // One for each type that compiled code tests for, set if the test passes.
    const void *slots[];      // The vtable, up to the last slot that is called.
};

static_assert(sizeof(CilcObject) == 8, "fields start at 8");
static_assert(offsetof(CilcArray, length) == 8 && offsetof(CilcArray, data) == 16, "CoreLib's RawArrayData");
static_assert(offsetof(CilcString, length) == 8 && offsetof(CilcString, chars) == 12, "CoreLib's String");
static_assert(offsetof(CilcTypeState, exposed) == 16, "CoreLib's MethodTableAuxiliaryData");
static_assert(offsetof(CilcTypeState, exposed) - offsetof(CilcTypeState, table) == 8, "CoreLib's TypeDesc");
static_assert(offsetof(CilcMethodTable, base_size) == 4 && offsetof(CilcMethodTable, interface_count) == 14 &&
                  offsetof(CilcMethodTable, parent) == 16 && offsetof(CilcMethodTable, state) == 32 &&
                  offsetof(CilcMethodTable, element) == 48 && offsetof(CilcMethodTable, interfaces) == 56,
              "CoreLib's MethodTable");

// The image's method tables follow this address. Those made at run time must lie in the 4 GB after it.
extern const char cilc_type_base[] __attribute__((visibility("hidden")));

static inline const CilcMethodTable *cilc_table_of(const CilcObject *object) {
    return (const CilcMethodTable *)((uintptr_t)cilc_type_base + object->table);
}

static inline uint32_t cilc_header_of(const CilcMethodTable *table) {
    return (uint32_t)((uintptr_t)table - (uintptr_t)cilc_type_base);
}

// The heap bytes of an object without elements.
static inline uint64_t cilc_object_size(uint32_t base_size) {
    return ((uint64_t)base_size - CILC_BASE_SIZE_BIAS + 7) & ~(uint64_t)7;
}

// The heap bytes of an array or string. One is spare, so that a byref just past the end still points inside.
static inline uint64_t cilc_array_size(uint32_t base_size, uint32_t component_size, uint64_t length) {
    return (base_size - CILC_BASE_SIZE_BIAS + component_size * length + 8) & ~(uint64_t)7;
}

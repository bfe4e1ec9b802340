// loader.h: the program's own type system, over the assemblies embedded in it, and the address of anything in it.
//
// The loader is a linker that never finishes. It finds a symbol in the image's directory, or else defines it with the
// code that the compiler uses. Nothing is ever unloaded. Every function may be called from any thread, and none runs
// managed code or throws.
#pragma once
#include "compiler/import/importer.h"
#include "metadata/types/resolve.h"
#include "runtime/abi/metadata.h"

TypeSystem *cilc_loader_types(void);
SymbolTable *cilc_loader_symbols(void);

// Has the options that the program was compiled with. A static constructor that has already run counts as absent.
Importer *cilc_loader_importer(void);

// One recursive lock guards the loader and the JIT. It is taken before the importer's and the type system's.
void cilc_loader_lock(void);
void cilc_loader_unlock(void);

// Symbols

// The address of code or data, which never changes. Data is always there. Code that the compiler left out is the JIT's
// stub, and is NULL, with a failure, in a program that has no JIT. So is an external that the image does not list.
void *cilc_symbol_address(const Symbol *symbol, Failure *failure);

// The same, but NULL for what the image lacks.
void *cilc_directory_address(const Symbol *symbol);

// The code symbol that has exactly this address, or NULL.
const Symbol *cilc_symbol_at(const void *code);

// The literal with that text, in the image or in code made since, or NULL.
CilcString *cilc_reflect_find_literal(Bytes utf16);

// What a SYMBOL_MEMBER stands for.
Member cilc_member_of(CilcMember *member);

// Types and assemblies

// Any type has a table, open ones and variables too. The caller checks with type_load that the type is sound.
const CilcMethodTable *cilc_table_of_type(Type *type);
Type *cilc_type_of_table(const CilcMethodTable *table);

// Must precede the first object or box of a type whose table has CILC_TRAIT_UNFORESEEN. It fills in the vtable and the
// finalizer, and clears the trait. It fails if the type does not load.
bool cilc_prepare_objects(const CilcMethodTable *table, Failure *failure);

const CilcAssembly *cilc_record_of_assembly(Assembly *assembly);
Assembly *cilc_assembly_of_record(const CilcAssembly *record);

// An embedded satellite assembly, by the name that ends in ".resources". NULL when there is none.
Assembly *cilc_find_satellite(const char *name, const char *culture);

// Methods

// The method's own body, as SYMBOL_METHOD. A value type's takes `this` by reference.
const void *cilc_method_code(Method *method, Failure *failure);

// The same, for the member of a method that the compiler left to the JIT.
const void *cilc_reflect_deferred_code(CilcMember *member, Failure *failure);

// What a virtual or interface call runs on an object of that table. It takes the object, even if that is a box.
const void *cilc_virtual_code(const CilcMethodTable *table, Method *method, Failure *failure);

// How new code calls a method virtually. Tables have only the slots that the compiler saw called, so for any other
// method this is NO_SLOT, and the call goes through the dispatch map and cilc_resolve_dispatch with the key.
int32_t cilc_dispatch_slot(Method *method);
uint64_t cilc_dispatch_key(Method *method);

// Statics

// For a thread static, the calling thread's. The caller runs the static constructor.
void *cilc_static_address(Field *field);

// For Cilc.StaticConstructors.Run. NULL when the type has no static constructor.
CilcClassInit *cilc_class_init_of(Type *type);
CilcClassInit *cilc_class_init_of_table(const CilcMethodTable *table);

// What the JIT defines, as `cilc_jit`. All are called under the loader's lock.
typedef struct CilcJit {
    // The lasting address of a stub that compiles the symbol on its first call. It is asked once for each symbol.
    void *(*stub)(const Symbol *code);

    // Compiles that now. If it cannot, the stub stays as it was.
    bool (*compile)(const void *stub, Failure *failure);

    // Has a dynamic method compiled anew on its next call. `frees` says that nothing runs or refers to its code.
    void (*discard)(Method *method, bool frees);
} CilcJit;

// debug_types.h: managed types as DWARF types. A reference is a pointer to a struct whose first member is `__header`.
// Code only declares the classes that have method tables, and the module of data defines them.
#pragma once
#include "compiler/llvm/module.h"

typedef struct {
    Module *module;
    LLVMDIBuilderRef builder;
    Map known;
    uint32_t depth;
} DebugTypes;

// Names the types that have tables, in `graph->debug_names`. A debugger finds a definition by its name alone.
void debug_name_types(ProgramGraph *graph, Arena *arena);

// Of a variable or field. NULL for void.
LLVMMetadataRef debug_type(DebugTypes *types, Type *type);
LLVMMetadataRef debug_pointer_to(DebugTypes *types, LLVMMetadataRef target);

// Of an object in the heap, which for a value type is its box.
LLVMMetadataRef debug_object_type(DebugTypes *types, Type *type);

// The name in the source of what a compiler made a field for: `<Count>k__BackingField` is `Count`.
const char *debug_field_name(Field *field, Arena *arena);

#define DEBUG_TEXT(text) (text), strlen(text)

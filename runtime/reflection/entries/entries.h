// entries.h: what the functions of this folder share. They serve corlib-stubs/Reflection, which declares them.
//
// A type goes in as its method table. It comes out as a table too, or as a Type for cilc_reflect_load_type. A function
// that fails gives NULL or false, and leaves the cause in the thread's failure.
#pragma once
#include "metadata/reader/image.h"
#include "metadata/support/vec.h"
#include "metadata/types/declared.h"
#include "runtime/reflection/loader.h"

typedef const CilcMethodTable *TableRef;

// The thread's failure, cleared.
Failure *cilc_reflect_new_failure(void);

// The table of a type that .NET would load.
TableRef cilc_reflect_load_type(Type *type);

// A list of the types of some tables, which lasts until the end of the block.
#define TYPES_OF_TABLES(name, tables, length)                                                                          \
    Type *name##_items[(length) + 1];                                                                                  \
    for (uint32_t name##_index = 0; name##_index < (length); name##_index++)                                           \
        name##_items[name##_index] = cilc_type_of_table((tables)[name##_index]);                                       \
    TypeList name = {name##_items, (length)}

static inline const Metadata *cilc_metadata_of(const Assembly *assembly) {
    return &assembly->image->metadata;
}

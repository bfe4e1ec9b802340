#include "compiler/llvm/debug_types.h"

#include <dwarf.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>

#include "metadata/types/layout.h"
#include "metadata/types/names.h"
#include "runtime/abi/object.h"

// Pointers can lead from a struct to itself, or to ever larger instantiations.
enum { MAX_POINTER_DEPTH = 4, POINTER_BITS = 64 };

static const struct {
    const char *name;
    LLVMDWARFTypeEncoding encoding;
} primitives[ELEMENT_U + 1] = {
    [ELEMENT_BOOLEAN] = {"bool", DW_ATE_boolean}, [ELEMENT_CHAR] = {"char16_t", DW_ATE_UTF},
    [ELEMENT_I1] = {"sbyte", DW_ATE_signed},      [ELEMENT_U1] = {"byte", DW_ATE_unsigned},
    [ELEMENT_I2] = {"short", DW_ATE_signed},      [ELEMENT_U2] = {"ushort", DW_ATE_unsigned},
    [ELEMENT_I4] = {"int", DW_ATE_signed},        [ELEMENT_U4] = {"uint", DW_ATE_unsigned},
    [ELEMENT_I8] = {"long", DW_ATE_signed},       [ELEMENT_U8] = {"ulong", DW_ATE_unsigned},
    [ELEMENT_I] = {"nint", DW_ATE_signed},        [ELEMENT_U] = {"nuint", DW_ATE_unsigned},
    [ELEMENT_R4] = {"float", DW_ATE_float},       [ELEMENT_R8] = {"double", DW_ATE_float},
};

void debug_name_types(ProgramGraph *graph, Arena *arena) {
    Map taken = {0};
    EACH (object, graph->image->data) {
        Type *type = (*object)->symbol->type;
        if ((*object)->symbol->kind != SYMBOL_METHOD_TABLE) continue;
        const char *name = type_display_name(type);
        bool is_first = map_add(arena, &taken, map_key_of_text(name));
        map_put(arena, &graph->debug_names, MAP_KEY(type, 0), is_first ? name : type_unique_name(type));
    }
}

// NULL if it has no table.
static const char *name_with_table(const DebugTypes *types, Type *type) {
    return map_get(&types->module->graph->debug_names, MAP_KEY(type, 0));
}

static const char *name_of(const DebugTypes *types, Type *type) {
    const char *name = name_with_table(types, type);
    return name ? name : type_display_name(type);
}

static uint64_t bits(uint64_t bytes) {
    return bytes * CHAR_BIT;
}

static LLVMMetadataRef known(DebugTypes *types, Type *relative, KnownType which) {
    return debug_type(types, known_type(relative->system, which));
}

LLVMMetadataRef debug_pointer_to(DebugTypes *types, LLVMMetadataRef target) {
    return LLVMDIBuilderCreatePointerType(types->builder, target, POINTER_BITS, 0, 0, "", 0);
}

static LLVMMetadataRef declaration(DebugTypes *types, Type *type) {
    return LLVMDIBuilderCreateForwardDecl(types->builder, DW_TAG_structure_type, DEBUG_TEXT(name_of(types, type)), NULL,
                                          NULL, 0, 0, 0, 0, "", 0);
}

static LLVMMetadataRef array_of(DebugTypes *types, LLVMMetadataRef element, uint32_t element_size, uint32_t count) {
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(types->builder, 0, count);
    return LLVMDIBuilderCreateArrayType(types->builder, bits((uint64_t)element_size * count), 0, element, &range, 1);
}

typedef struct {
    DebugTypes *types;
    VEC(LLVMMetadataRef) members;
} Record;

static void add_member(Record *record, const char *name, LLVMMetadataRef type, uint64_t offset, uint64_t size) {
    VEC_PUSH(&record->types->module->arena, record->members,
             LLVMDIBuilderCreateMemberType(record->types->builder, NULL, DEBUG_TEXT(name), NULL, 0, bits(size), 0,
                                           bits(offset), LLVMDIFlagZero, type));
}

static LLVMMetadataRef finish_record(Record *record, const char *name, uint64_t size) {
    return LLVMDIBuilderCreateStructType(record->types->builder, NULL, DEBUG_TEXT(name), NULL, 0, bits(size), 0,
                                         LLVMDIFlagZero, NULL, record->members.items, record->members.count, 0, NULL,
                                         "", 0);
}

const char *debug_field_name(Field *field, Arena *arena) {
    const char *name = field->name, *end = strrchr(name, '>');
    bool is_generated = name[0] == '<' && end && end > name + 1;
    return is_generated ? arena_printf(arena, "%.*s", (int)(end - name - 1), name + 1) : name;
}

typedef VEC(Field *) Fields;

static void collect_fields(Type *type, Fields *fields, Arena *arena) {
    if (type_parent(type)) collect_fields(type_parent(type), fields, arena);
    FieldList own = type_fields(type);
    EACH (field, own)
        if (!((*field)->flags & FIELD_STATIC)) VEC_PUSH(arena, *fields, *field);
}

static void add_field(Record *record, Field *field, const char *name, uint32_t base) {
    LLVMMetadataRef type = debug_type(record->types, field_type(field));
    uint32_t size = type_size(field_type(field)), repeats = type_inline_array_length(field->owner);
    if (repeats) type = array_of(record->types, type, size, repeats);
    add_member(record, name, type, base + field_offset(field), (uint64_t)size * (repeats ? repeats : 1));
}

// Inherited ones too. Fields of one name, as an async method has for the `i` of two loops, all get a number, so that
// the bare name never shows the wrong one.
static void add_fields(Record *record, Type *type, uint32_t base) {
    Arena scratch = {0};
    Fields fields = {0};
    Map seen = {0}, repeated = {0};
    collect_fields(type, &fields, &scratch);
    EACH (field, fields) {
        MapKey key = map_key_of_text(debug_field_name(*field, &scratch));
        if (!map_add(&scratch, &seen, key)) map_add(&scratch, &repeated, key);
    }
    uint32_t number = 0;
    EACH (field, fields) {
        const char *name = debug_field_name(*field, &scratch);
        if (map_get(&repeated, map_key_of_text(name))) name = arena_printf(&scratch, "%s_%u", name, ++number);
        add_field(record, *field, name, base);
    }
    arena_release(&scratch);
}

static Record begin_object(DebugTypes *types, Type *type) {
    Record record = {.types = types};
    add_member(&record, "__header", known(types, type, KNOWN_UINT64), 0, sizeof(CilcObject));
    return record;
}

static LLVMMetadataRef array_object(DebugTypes *types, Type *type) {
    Record record = begin_object(types, type);
    LLVMMetadataRef integer = known(types, type, KNOWN_INT32);
    add_member(&record, "Length", integer, offsetof(CilcArray, length), sizeof(int32_t));
    uint32_t offset = offsetof(CilcArray, data);
    if (type->kind == TYPE_ARRAY) {
        LLVMMetadataRef bounds = array_of(types, integer, sizeof(int32_t), type->rank);
        uint32_t size = type->rank * sizeof(int32_t);
        add_member(&record, "lengths", bounds, offset, size);
        add_member(&record, "lower_bounds", bounds, offset + size, size);
        offset += 2 * size;
    }
    add_member(&record, "data", array_of(types, debug_type(types, type->element), 0, 0), offset, 0);
    return finish_record(&record, name_of(types, type), offset);
}

LLVMMetadataRef debug_object_type(DebugTypes *types, Type *type) {
    if (type_is_array(type)) return array_object(types, type);
    Record record = begin_object(types, type);
    const char *name = name_of(types, type);
    if (!name_with_table(types, type)) return finish_record(&record, name, sizeof(CilcObject));
    if (type_is_value_type(type)) {
        name = arena_printf(&types->module->arena, "boxed %s", name);
        add_member(&record, "value", debug_type(types, type), sizeof(CilcObject), type_size(type));
    } else {
        add_fields(&record, type, sizeof(CilcObject));
    }
    return finish_record(&record, name, sizeof(CilcObject) + type_instance_size(type));
}

static LLVMMetadataRef enum_type(DebugTypes *types, Type *type) {
    Type *underlying = type_underlying(type);
    bool is_unsigned = primitives[type_element_type(underlying)].encoding != DW_ATE_signed;
    VEC(LLVMMetadataRef) members = {0};
    FieldList fields = type_fields(type);
    uint64_t value;
    EACH (field, fields)
        if (field_integer_constant(*field, &value))
            VEC_PUSH(
                &types->module->arena, members,
                LLVMDIBuilderCreateEnumerator(types->builder, DEBUG_TEXT((*field)->name), (int64_t)value, is_unsigned));
    return LLVMDIBuilderCreateEnumerationType(types->builder, NULL, DEBUG_TEXT(name_of(types, type)), NULL, 0,
                                              bits(type_size(type)), 0, members.items, members.count,
                                              debug_type(types, underlying));
}

static LLVMMetadataRef pointee(DebugTypes *types, Type *type) {
    if (types->depth >= MAX_POINTER_DEPTH && type_is_value_type(type) && !type_is_primitive(type))
        return declaration(types, type);
    types->depth++;
    LLVMMetadataRef target = debug_type(types, type);
    types->depth--;
    return target;
}

// A struct may hold an array of itself.
static LLVMMetadataRef object_of_reference(DebugTypes *types, Type *type) {
    if (name_with_table(types, type) || types->depth >= MAX_POINTER_DEPTH) return declaration(types, type);
    types->depth++;
    LLVMMetadataRef object = debug_object_type(types, type);
    types->depth--;
    return object;
}

static LLVMMetadataRef create_type(DebugTypes *types, Type *type) {
    ElementType code = type_element_type(type);
    if (code < COUNT_OF(primitives) && primitives[code].name)
        return LLVMDIBuilderCreateBasicType(types->builder, DEBUG_TEXT(primitives[code].name), bits(type_size(type)),
                                            primitives[code].encoding, LLVMDIFlagZero);
    if (type->kind == TYPE_BYREF)
        return LLVMDIBuilderCreateReferenceType(types->builder, DW_TAG_reference_type, pointee(types, type->element));
    if (type->kind == TYPE_POINTER) return debug_pointer_to(types, pointee(types, type->element));
    if (type_is_reference(type)) return debug_pointer_to(types, object_of_reference(types, type));
    if (!type_is_value_type(type)) return debug_pointer_to(types, NULL);
    if (type_is_enum(type) && type_is_primitive(type_underlying(type))) return enum_type(types, type);
    Record record = {.types = types};
    if (type_load(type, &(Failure){0})) add_fields(&record, type, 0);
    return finish_record(&record, name_of(types, type), type_size(type));
}

LLVMMetadataRef debug_type(DebugTypes *types, Type *type) {
    if (type_is_known(type, KNOWN_VOID)) return NULL;
    LLVMMetadataRef described = map_get(&types->known, MAP_KEY(type, 0));
    if (described) return described;
    described = create_type(types, type);
    map_put(&types->module->arena, &types->known, MAP_KEY(type, 0), described);
    return described;
}

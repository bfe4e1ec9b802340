// Value types get CoreCLR's layout, which programs can observe. Classes are packed tightly, references first.
#include <stdlib.h>

#include "metadata/types/attributes.h"
#include "metadata/types/names.h"
#include "metadata/types/signature.h"

enum { WORD = 8, MAX_PACKING = 128, MAX_FIELD_OFFSET = (1 << 27) - 8, MAX_LAYOUT_DEPTH = 1024, MAX_FIELDS = 0xFFFF };

// Our own limits: the places of references are listed one by one, and explicit fields are compared pair by pair.
enum { MAX_OBJECT_COUNT = 1 << 19, MAX_OVERLAP_STEPS = 1 << 22 };

// The types that the ABI aligns further than their fields ask. CoreCLR widens Vector<T> to the processor's vectors.
static const struct {
    const char *name_space, *name;
    uint32_t size, alignment; // A size of 0 is that of those vectors.
} special_types[] = {
    {"System", "Int128", 16, 16},
    {"System", "UInt128", 16, 16},
    {"System.Runtime.Intrinsics", "Vector128`1", 16, 16},
    {"System.Runtime.Intrinsics", "Vector256`1", 32, 32},
    {"System.Runtime.Intrinsics", "Vector512`1", 64, 64},
    {"System.Numerics", "Vector`1", 0, WORD},
};

// An instance field on its way to an offset.
typedef struct {
    uint32_t position; // Among all the type's fields.
    Type *type;
    Layout room;
    bool is_struct;
    uint64_t offset;
} Placement;

typedef struct {
    Type *type;
    Arena scratch;
    VEC(Placement) fields;
    uint32_t packing, declared_size, overlap_steps;
    uint64_t start, end; // Of the type's own fields.
    Layout layout;
} Builder;

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

static uint32_t primitive_size(ElementType code) {
    if (code == ELEMENT_BOOLEAN || code == ELEMENT_I1 || code == ELEMENT_U1) return 1;
    if (code == ELEMENT_CHAR || code == ELEMENT_I2 || code == ELEMENT_U2) return 2;
    return code == ELEMENT_I4 || code == ELEMENT_U4 || code == ELEMENT_R4 ? 4 : WORD;
}

static bool is_struct(Type *type) {
    return type_is_value_type(type) && !type_is_primitive(type_underlying(type));
}

// What a field of the type takes.
static Layout room_for(Type *type) {
    if (is_struct(type)) return *type_layout(type);
    uint32_t size = primitive_size(type_element_type(type_underlying(type)));
    return (Layout){.size = size,
                    .alignment = size,
                    .object_count = type_is_reference(type),
                    .has_objects = type_is_reference(type),
                    .has_byrefs = type->kind == TYPE_BYREF};
}

// What a field of `owner` holds, as far as layout cares. A missing class is still a reference, as on .NET.
static Type *stored_type(Type *owner, Field *definition) {
    Type *type = field_declared_type(definition);
    if (type->state->defect) {
        ElementType indirection = signature_field_indirection(field_signature_blob(definition));
        return indirection ? owner->system->coded[indirection] : type;
    }
    return type->kind == TYPE_VARIABLE || type_is_value_type(type) ? type_within(type, owner) : type;
}

static const Problem *add_field(Builder *builder, uint32_t position, Field *definition) {
    Type *owner = builder->type, *type = stored_type(owner, definition);
    if (type->state->defect) return type->state->defect;
    if (type->state->is_laying_out && is_struct(type)) return problem_loading(owner, ".");
    if (type_is_known(type, KNOWN_VOID)) return problem_loading(owner, " because the format is invalid.");
    if ((type->kind == TYPE_BYREF || type_is_byref_like(type)) && !type_is_byref_like(owner))
        return problem_new(
            owner->system, FAILURE_TYPE_LOAD,
            "A ByRef or ByRef-like type cannot be used as the type for an instance field in a non-ByRef-like type.");

    Placement field = {.position = position, .type = type, .room = room_for(type), .is_struct = is_struct(type)};
    if (!type_is_value_type(owner)) field.room.alignment = smaller(field.room.alignment, WORD);
    if (field.room.nesting == MAX_TYPE_DEPTH)
        return problem_loading(owner, " because its fields are nested too deeply.");
    builder->layout.nesting = (uint32_t)larger(builder->layout.nesting, field.room.nesting + 1);
    builder->layout.object_count += field.room.object_count;
    builder->layout.has_objects |= field.room.has_objects;
    builder->layout.has_byrefs |= field.room.has_byrefs;
    VEC_PUSH(&builder->scratch, builder->fields, field);
    return field.room.problem;
}

static const Problem *gather_fields(Builder *builder) {
    FieldList fields = type_fields(builder->type->definition);
    for (uint32_t i = 0; i < fields.count; i++) {
        const Problem *problem = fields.items[i]->flags & FIELD_STATIC ? NULL : add_field(builder, i, fields.items[i]);
        if (problem) return problem;
    }
    return builder->fields.count > MAX_FIELDS
               ? problem_new(builder->type->system, FAILURE_TYPE_LOAD, "Internal limitation: too many fields.")
               : NULL;
}

static void place_at(Builder *builder, Placement *field, uint64_t offset, uint32_t alignment) {
    field->offset = offset;
    builder->end = larger(builder->end, offset + field->room.size);
    builder->layout.alignment = (uint32_t)larger(builder->layout.alignment, alignment);
}

static void place_next(Builder *builder, Placement *field, uint32_t alignment) {
    place_at(builder, field, align_up(builder->end, alignment), alignment);
}

static bool is_tracked(const Layout *room) {
    return room->has_objects || room->has_byrefs;
}

// The collector needs references aligned, whatever the packing. CoreCLR lets a ref struct's byrefs stray; we do not.
static uint32_t packed_alignment(const Builder *builder, const Placement *field) {
    return (uint32_t)larger(smaller(field->room.alignment, builder->packing), is_tracked(&field->room) ? WORD : 1);
}

// A declared size is taken as it is, without rounding.
static void finish_declared_layout(Builder *builder) {
    uint64_t natural = align_up(larger(builder->end, type_is_value_type(builder->type)), builder->layout.alignment);
    builder->end = builder->declared_size ? larger(builder->end, builder->start + builder->declared_size) : natural;
    if (is_tracked(&builder->layout)) builder->end = align_up(builder->end, WORD);
    builder->layout.is_opaque |= builder->end > natural;
}

static void place_in_sequence(Builder *builder) {
    EACH (field, builder->fields) place_next(builder, field, packed_alignment(builder, field));
    finish_declared_layout(builder);
}

typedef enum { WORD_DATA, WORD_OBJECT, WORD_BYREF } WordKind;

// The fields of an inline array repeat.
static uint32_t element_stride(const Layout *layout) {
    return layout->size / (uint32_t)larger(layout->inline_array_length, 1);
}

// What a value of the type holds in the aligned word at that offset.
static WordKind word_kind(Builder *builder, Type *type, uint64_t offset) {
    Layout room = room_for(type);
    if (!is_tracked(&room)) return WORD_DATA;
    if (!is_struct(type)) return room.has_objects ? WORD_OBJECT : WORD_BYREF;
    offset %= element_stride(&room);
    builder->overlap_steps++;
    FieldList fields = type_fields(type->definition);
    for (uint32_t i = 0; i < fields.count; i++, builder->overlap_steps++) {
        if (fields.items[i]->flags & FIELD_STATIC) continue;
        Type *stored = stored_type(type, fields.items[i]);
        if (offset - room.offsets[i] < type_size(stored)) return word_kind(builder, stored, offset - room.offsets[i]);
    }
    return WORD_DATA;
}

static WordKind word_in_field(Builder *builder, const Placement *field, uint64_t offset) {
    return field->offset % WORD ? WORD_DATA : word_kind(builder, field->type, offset - field->offset);
}

static bool overlap_safely(Builder *builder, const Placement *left, const Placement *right) {
    if (++builder->overlap_steps > MAX_OVERLAP_STEPS) return false;
    if (!is_tracked(&left->room) && !is_tracked(&right->room)) return true;
    for (uint64_t at = larger(left->offset, right->offset) & -(uint64_t)WORD;
         at < left->offset + left->room.size && at < right->offset + right->room.size; at += WORD)
        if (builder->overlap_steps > MAX_OVERLAP_STEPS ||
            word_in_field(builder, left, at) != word_in_field(builder, right, at))
            return false;
    return true;
}

// II.10.7: a reference is aligned, and shares its bytes only with references of its own kind.
static bool is_safely_placed(Builder *builder, const Placement *field) {
    if (!is_tracked(&builder->layout)) return true;
    if (is_tracked(&field->room) && field->offset % WORD) return false;
    for (const Placement *earlier = builder->fields.items; earlier != field; earlier++)
        if (!overlap_safely(builder, earlier, field)) return false;
    return true;
}

static const Problem *place_explicitly(Builder *builder) {
    Type *type = builder->type;
    const Metadata *metadata = metadata_of(type->assembly);
    if (type->arguments.count) return problem_loading(type, " because generic types cannot have explicit layout.");
    EACH (field, builder->fields) {
        uint32_t row = table_find(metadata, COLUMN_FIELD_LAYOUT_FIELD, type_fields(type).items[field->position]->token);
        if (!row) return problem_loading(type, " because a field was not given an explicit offset.");
        place_at(builder, field, builder->start + table_cell(metadata, COLUMN_FIELD_LAYOUT_OFFSET, row),
                 packed_alignment(builder, field));
    }
    EACH (field, builder->fields) {
        if (is_safely_placed(builder, field)) continue;
        if (builder->overlap_steps > MAX_OVERLAP_STEPS)
            return problem_loading(type, " because its explicit layout is too complex for cilc to check.");
        return problem_loading(type, arena_printf(&builder->scratch,
                                                  " because it contains an object field at offset %u that is "
                                                  "incorrectly aligned or overlapped by a non-object field.",
                                                  (uint32_t)field->offset));
    }
    builder->layout.is_opaque = true;
    finish_declared_layout(builder);
    return NULL;
}

static int compare_by_rank(const Placement *left, uint32_t left_rank, const Placement *right, uint32_t right_rank) {
    if (left_rank != right_rank) return left_rank > right_rank ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

// References, then primitives from the largest down, then structs.
static uint32_t rank_in_struct(const Placement *field) {
    return field->is_struct ? 0 : field->room.size + field->room.has_objects;
}

// References, then structs with references, then the rest by alignment.
static uint32_t rank_in_class(const Placement *field) {
    return field->room.alignment + (field->room.has_objects ? 2 - field->is_struct : 0);
}

static int compare_in_struct(const void *left, const void *right) {
    return compare_by_rank(left, rank_in_struct(left), right, rank_in_struct(right));
}

static int compare_in_class(const void *left, const void *right) {
    return compare_by_rank(left, rank_in_class(left), right, rank_in_class(right));
}

static void sort_fields(Builder *builder, int (*compare)(const void *, const void *)) {
    if (builder->fields.count) qsort(builder->fields.items, builder->fields.count, sizeof(Placement), compare);
}

// CoreCLR rounds a small struct up to a power of two, and a larger one with any primitive field to whole words.
static void place_struct_automatically(Builder *builder) {
    sort_fields(builder, compare_in_struct);
    uint32_t alignment = 1;
    EACH (field, builder->fields) {
        place_next(builder, field, field->room.has_objects ? WORD : field->room.alignment);
        alignment = (uint32_t)larger(alignment, field->is_struct ? field->room.alignment : WORD);
    }
    if (builder->layout.has_objects) alignment = WORD;
    if (builder->end <= WORD)
        for (alignment = 1; alignment < builder->end;) alignment *= 2;
    builder->layout.alignment = alignment;
    builder->end = align_up(larger(builder->end, 1), alignment);
}

// Small fields first fill the word that the parent left unfinished.
static void place_class_automatically(Builder *builder) {
    sort_fields(builder, compare_in_class);
    uint64_t word_end = align_up(builder->end, WORD);
    bool *is_placed = ARENA_ARRAY(&builder->scratch, bool, builder->fields.count);
    for (uint32_t i = 0; i < builder->fields.count; i++) {
        Placement *field = &builder->fields.items[i];
        is_placed[i] = align_up(builder->end, field->room.alignment) + field->room.size <= word_end;
        if (is_placed[i]) place_next(builder, field, field->room.alignment);
    }
    for (uint32_t i = 0; i < builder->fields.count; i++)
        if (!is_placed[i]) place_next(builder, &builder->fields.items[i], builder->fields.items[i].room.alignment);
}

static const Problem *place_fields(Builder *builder) {
    Type *type = builder->type, *nullable = type_nullable_argument(type);
    uint32_t kind = type->flags & TYPE_LAYOUT_MASK;
    if (kind == TYPE_LAYOUT_MASK || builder->packing > MAX_PACKING || builder->packing & (builder->packing - 1))
        return problem_loading(type, " because the format is invalid.");
    if (kind == TYPE_EXPLICIT_LAYOUT) return place_explicitly(builder);

    // References make a sequential struct automatic, but hasValue must stay first whatever Nullable is given.
    bool may_reorder =
        type_is_value_type(type) && builder->layout.has_objects && !(nullable && type_is_reference(nullable));
    if (kind == TYPE_SEQUENTIAL_LAYOUT && !may_reorder)
        place_in_sequence(builder);
    else if (type_is_value_type(type))
        place_struct_automatically(builder);
    else
        place_class_automatically(builder);
    return NULL;
}

static const Problem *repeat_inline_array(Builder *builder) {
    Type *type = builder->type;
    AttributeArguments arguments;
    int32_t length;
    if (!attribute_find(type->assembly, type->token, "System.Runtime.CompilerServices.InlineArrayAttribute",
                        &arguments))
        return NULL;
    if (!attribute_read_int32(&arguments, &length) || length <= 0 || builder->fields.count != 1 ||
        builder->layout.is_opaque)
        return problem_loading(
            type,
            " because InlineArrayAttribute needs a positive length and a single field of automatic offset and size.");
    builder->layout.inline_array_length = (uint32_t)length;
    uint64_t element_size = builder->end;
    builder->end *= (uint32_t)length;
    builder->layout.object_count *= (uint32_t)length;

    // CoreCLR aligns an automatic struct by its size, unless its fields ask for something else.
    uint32_t by_size = builder->end < WORD ? (uint32_t)builder->end : WORD;
    if (!(type->flags & TYPE_LAYOUT_MASK) && builder->layout.alignment == element_size && element_size < WORD &&
        !(by_size & (by_size - 1)))
        builder->layout.alignment = by_size;
    return NULL;
}

static void apply_special_layout(Builder *builder) {
    Type *type = builder->type;
    for (size_t i = 0; type->assembly == type->system->core_library && i < COUNT_OF(special_types); i++) {
        if (strcmp(type->name, special_types[i].name) != 0 ||
            strcmp(type->name_space, special_types[i].name_space) != 0)
            continue;
        uint32_t size = special_types[i].size ? special_types[i].size : type->system->vector_size;
        builder->layout.is_opaque |= builder->end < size;
        builder->end = size;
        builder->layout.alignment = special_types[i].alignment;
    }
}

static const Problem *start_from_parent(Builder *builder) {
    Type *parent = type_is_value_type(builder->type) ? NULL : type_parent(builder->type);
    if (!parent) return NULL;
    const Layout *inherited = type_layout(parent);
    builder->start = builder->end = inherited->size;
    builder->layout.object_count = inherited->object_count;
    builder->layout.has_objects = inherited->has_objects;
    return inherited->problem;
}

static const Problem *check_size(const Builder *builder) {
    Type *type = builder->type;
    bool is_plain_data = !is_tracked(&builder->layout) && !builder->layout.inline_array_length;
    if (builder->end > (is_plain_data ? INT32_MAX : MAX_FIELD_OFFSET))
        return problem_new(type->system, FAILURE_TYPE_LOAD,
                           "Size of field of type '%s' from assembly '%s' is too large.", type_definition_name(type),
                           assembly_display_name(type->assembly));
    EACH (field, builder->fields)
        if (field->offset > MAX_FIELD_OFFSET) return problem_loading(type, " because the format is invalid.");
    if (builder->layout.object_count > MAX_OBJECT_COUNT)
        return problem_loading(type, " because cilc limits a type to 524,288 references.");
    return NULL;
}

static const Problem *build(Builder *builder) {
    Type *type = builder->type;
    const Metadata *metadata = metadata_of(type->assembly);
    uint32_t row = table_find(metadata, COLUMN_CLASS_LAYOUT_PARENT, type->token);
    builder->packing = table_cell(metadata, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row) ?: MAX_PACKING;
    builder->declared_size = table_cell(metadata, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);

    const Problem *problem = type->state->defect;
    if (!problem) problem = start_from_parent(builder);
    if (!problem) problem = gather_fields(builder);
    if (!problem) problem = place_fields(builder);
    if (!problem) problem = check_size(builder);
    if (problem || !type_is_value_type(type)) return problem;
    apply_special_layout(builder);
    return repeat_inline_array(builder) ?: check_size(builder);
}

// The depth limit ends a struct that contains ever larger instantiations of itself.
static const Layout *lay_out(Type *type) {
    TypeSystem *system = type->system;
    Builder builder = {.type = type, .layout.alignment = 1};
    type->state->is_laying_out = true;
    const Problem *problem = ++system->layout_depth > MAX_LAYOUT_DEPTH
                                 ? problem_loading(type, " because it has recursive generic definition.")
                                 : build(&builder);
    system->layout_depth--;
    type->state->is_laying_out = false;

    uint32_t *offsets = ARENA_ARRAY(&system->arena, uint32_t, type_fields(type->definition).count);
    if (problem) {
        builder.layout = (Layout){.size = 1, .alignment = 1, .problem = problem};
    } else {
        builder.layout.size = (uint32_t)builder.end;
        EACH (field, builder.fields) offsets[field->position] = (uint32_t)field->offset;
    }
    builder.layout.offsets = offsets;
    arena_release(&builder.scratch);
    return KEEP(system, builder.layout);
}

const Layout *type_layout(Type *type) {
    return LAZY(type->system, type->state->layout, lay_out(type));
}

uint32_t type_size(Type *type) {
    return room_for(type).size;
}

uint32_t type_alignment(Type *type) {
    return room_for(type).alignment;
}

uint32_t type_instance_size(Type *type) {
    return type_is_reference(type) ? type_layout(type)->size : type_size(type);
}

uint32_t field_offset(Field *field) {
    const Metadata *metadata = metadata_of(field->owner->assembly);
    uint32_t first = table_list_position(metadata, type_fields(field->definition->owner).items[0]->token);
    return type_layout(field->owner)->offsets[table_list_position(metadata, field->token) - first];
}

bool type_has_references(Type *type) {
    Layout room = room_for(type);
    return is_tracked(&room);
}

uint32_t type_inline_array_length(Type *type) {
    return room_for(type).inline_array_length;
}

bool type_has_opaque_layout(Type *type) {
    return room_for(type).is_opaque;
}

// Flags the words of one element, or of the whole type when it is no inline array.
static void mark_references(Type *type, bool *is_reference) {
    const Layout *layout = type_layout(type);
    OffsetList inherited =
        type_is_reference(type) && type_parent(type) ? type_reference_offsets(type_parent(type)) : (OffsetList){0};
    EACH (offset, inherited) is_reference[*offset / WORD] = true;
    FieldList fields = type_fields(type->definition);
    for (uint32_t i = 0; i < fields.count; i++) {
        if (fields.items[i]->flags & FIELD_STATIC) continue;
        Type *stored = stored_type(type, fields.items[i]);
        if (type_is_reference(stored)) is_reference[layout->offsets[i] / WORD] = true;
        OffsetList nested = is_struct(stored) ? type_reference_offsets(stored) : (OffsetList){0};
        EACH (offset, nested) is_reference[(layout->offsets[i] + *offset) / WORD] = true;
    }
}

static const OffsetList *list_references(Type *type) {
    const Layout *layout = type_layout(type);
    Arena scratch = {0};
    uint32_t stride = element_stride(layout);
    bool *is_reference = ARENA_ARRAY(&scratch, bool, stride / WORD + 1);
    mark_references(type, is_reference);
    VEC(uint32_t) found = {0};
    for (uint32_t offset = 0; offset < layout->size; offset += WORD)
        if (is_reference[offset % stride / WORD]) VEC_PUSH(&scratch, found, offset);
    OffsetList offsets = {arena_copy(&type->system->arena, found.items, found.count * sizeof(uint32_t)), found.count};
    arena_release(&scratch);
    return KEEP(type->system, offsets);
}

OffsetList type_reference_offsets(Type *type) {
    if (!type_layout(type)->has_objects) return (OffsetList){0};
    return *LAZY(type->system, type->state->reference_offsets, list_references(type));
}

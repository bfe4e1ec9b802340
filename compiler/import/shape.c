#include "compiler/import/shape.h"

#include <string.h>

#include "compiler/ir/lanes.h"
#include "metadata/types/layout.h"

// IR_VOID for void and for structs.
static IrType scalar_type(Type *type) {
    switch (type_element_type(type_underlying(type))) {
    case ELEMENT_BOOLEAN:
    case ELEMENT_U1: return IR_U8;
    case ELEMENT_I1: return IR_I8;
    case ELEMENT_I2: return IR_I16;
    case ELEMENT_CHAR:
    case ELEMENT_U2: return IR_U16;
    case ELEMENT_I4:
    case ELEMENT_U4: return IR_I32;
    case ELEMENT_I8:
    case ELEMENT_U8:
    case ELEMENT_I:
    case ELEMENT_U: return IR_I64;
    case ELEMENT_R4: return IR_F32;
    case ELEMENT_R8: return IR_F64;
    case ELEMENT_PTR:
    case ELEMENT_BYREF:
    case ELEMENT_FNPTR: return IR_PTR;
    case ELEMENT_VOID:
    case ELEMENT_VALUETYPE:
    case ELEMENT_TYPEDBYREF: return IR_VOID;
    default: return IR_REF;
    }
}

// A vector that is wider than the processor's is held as its halves.
IrType shape_vector_type(Type *type) {
    static const char *const names[] = {"Vector128`1", "Vector256`1", "Vector`1", "Vector4", "Quaternion", "Plane"};
    if (type->assembly != type_system_core_library(type->system)) return IR_VOID;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(type->name, names[i]) == 0 && type_size(type) <= type_system_vector_size(type->system))
            return type_size(type) == ir_type_size(IR_V128) ? IR_V128 : IR_V256;
    return IR_VOID;
}

static bool add_piece(Shape *shape, Piece piece) {
    if (shape->count == MAX_COPY_PIECES) return false;
    shape->pieces[shape->count++] = piece;
    return true;
}

// Covers all of a type's bytes, whatever its fields are.
static bool add_words(Shape *shape, Type *type, uint32_t base) {
    OffsetList references = type_reference_offsets(type);
    uint32_t size = type_size(type), next_reference = 0;
    for (uint32_t offset = 0; offset < size;) {
        uint32_t left = size - offset;
        IrType word = left >= 8 ? IR_I64 : left >= 4 ? IR_I32 : left >= 2 ? IR_U16 : IR_U8;
        if (next_reference < references.count && references.items[next_reference] == offset) {
            word = IR_REF;
            next_reference++;
        }
        if (!add_piece(shape, (Piece){base + offset, word})) return false;
        offset += ir_type_size(word);
    }
    return true;
}

typedef bool FieldVisitor(void *context, Type *type, uint32_t offset);

static bool visit_fields(Type *type, uint32_t offset, FieldVisitor *visit, void *context) {
    uint32_t repeats = type_inline_array_length(type);
    FieldList fields = type_fields(type);
    for (uint32_t i = 0; i < fields.count; i++) {
        Field *field = fields.items[i];
        if (field->flags & FIELD_STATIC) continue;
        for (uint32_t copy = 0; copy == 0 || copy < repeats; copy++) {
            uint32_t start = offset + field_offset(field) + copy * type_size(field_type(field));
            if (!visit(context, field_type(field), start)) return false;
        }
    }
    return true;
}

static bool add_fields(void *shape, Type *type, uint32_t offset) {
    IrType scalar = scalar_type(type);
    if (scalar == IR_VOID) scalar = shape_vector_type(type);
    if (scalar != IR_VOID) return add_piece(shape, (Piece){offset, scalar});
    return type_has_opaque_layout(type) ? add_words(shape, type, offset)
                                        : visit_fields(type, offset, add_fields, shape);
}

typedef struct {
    LeafVisitor *visit;
    void *context;
    uint32_t steps;
} LeafWalk;

static bool walk_leaves(void *context, Type *type, uint32_t offset) {
    enum { MAX_STEPS = 1 << 16 }; // Unions of unions have exponentially many leaves.
    LeafWalk *walk = context;
    if (++walk->steps > MAX_STEPS) return false;
    IrType scalar = scalar_type(type);
    if (scalar != IR_VOID) return walk->visit(walk->context, (Piece){offset, scalar});
    return visit_fields(type, offset, walk_leaves, context);
}

bool shape_visit_leaves(Type *type, uint32_t offset, LeafVisitor *visit, void *context) {
    return walk_leaves(&(LeafWalk){visit, context, 0}, type, offset);
}

static bool leaves_bytes_out(const Shape *shape) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < shape->count; i++) covered += ir_type_size(shape->pieces[i].type);
    return covered != shape->size;
}

static bool is_transparent(void *context, Type *type, uint32_t offset) {
    if (scalar_type(type) != IR_VOID) return true;
    return !type_has_opaque_layout(type) && visit_fields(type, offset, is_transparent, context);
}

// Fields make the best pieces, since the optimiser then sees each one. Many small ones go as words instead. As on .NET,
// only a small plain struct loses its padding in a copy: others may be images of native data.
static void split_struct(Shape *shape, Type *type) {
    enum { LARGEST_SPLIT = MAX_COPY_PIECES * 64 }; // Empty structs add no pieces, so only this bounds the walk.
    // A type that does not load may contain itself.
    shape->is_block = shape->size > LARGEST_SPLIT || !type_load(type, &(Failure){0}) || !add_fields(shape, type, 0);
    bool is_small = shape_in_pieces(shape);
    bool keeps_padding =
        leaves_bytes_out(shape) && !shape->has_references && !(is_small && is_transparent(NULL, type, 0));
    if ((!is_small || keeps_padding) && !type_is_byref_like(type)) {
        Shape words = *shape;
        words.count = 0;
        words.is_block = !add_words(&words, type, 0);
        if (shape_in_pieces(&words) || (shape->is_block && shape->has_references))
            *shape = words;
        else if (keeps_padding)
            shape->is_block = true;
    }
    shape->has_padding = leaves_bytes_out(shape);
    for (uint32_t i = 0; i < shape->count; i++) shape->has_vectors |= ir_is_vector(shape->pieces[i].type);
}

const Shape *shape_of(ShapeCache *cache, Type *type) {
    Shape *shape = map_get(&cache->shapes, MAP_KEY(type, 0));
    if (shape) return shape;
    shape = ARENA_NEW(cache->arena, Shape);
    shape->type = type;
    IrType scalar = scalar_type(type);
    if (scalar != IR_VOID) {
        shape->size = shape->alignment = ir_type_size(scalar);
        shape->has_references = scalar == IR_REF;
        add_piece(shape, (Piece){0, scalar});
    } else if (!type_is_known(type, KNOWN_VOID)) {
        shape->is_struct = true;
        shape->size = type_size(type);
        shape->alignment = type_alignment(type);
        shape->has_references = type_reference_offsets(type).count > 0;
        split_struct(shape, type);
    }
    map_put(cache->arena, &cache->shapes, MAP_KEY(type, 0), shape);
    return shape;
}

// x86-64 returns three integers in registers, but only two floats.
static bool returns_in_registers(const Shape *shape) {
    if (shape_passes_by_pointer(shape) || shape->count > IR_MAX_RESULTS) return false;
    uint32_t floats = 0;
    for (uint32_t i = 0; i < shape->count; i++) floats += ir_is_float(shape->pieces[i].type);
    return floats <= 2;
}

static const Abi *new_abi(ShapeCache *cache, const Signature *signature, Type *first) {
    Abi *abi = ARENA_NEW(cache->arena, Abi);
    IrSignature *lowered = ARENA_NEW(cache->arena, IrSignature);
    abi->signature = lowered;
    abi->result = shape_of(cache, signature->result);
    abi->has_result_pointer = !returns_in_registers(abi->result);
    abi->parameters = ARENA_ARRAY(cache->arena, const Shape *, signature->parameters.count + 1);
    if (first) abi->parameters[abi->count++] = shape_of(cache, first);
    EACH (type, signature->parameters) abi->parameters[abi->count++] = shape_of(cache, *type);

    VEC(IrType) parameters = {0};
    if (abi->has_result_pointer)
        VEC_PUSH(cache->arena, parameters, IR_PTR);
    else
        for (; lowered->result_count < abi->result->count; lowered->result_count++)
            lowered->results[lowered->result_count] = ir_value_type(abi->result->pieces[lowered->result_count].type);
    for (uint32_t i = 0; i < abi->count; i++) {
        const Shape *shape = abi->parameters[i];
        if (shape_passes_by_pointer(shape))
            VEC_PUSH(cache->arena, parameters, IR_PTR);
        else
            for (uint32_t j = 0; j < shape->count; j++)
                VEC_PUSH(cache->arena, parameters, ir_value_type(shape->pieces[j].type));
    }
    lowered->parameters = parameters.items;
    lowered->parameter_count = parameters.count;
    return abi;
}

const Abi *abi_of_signature(ShapeCache *cache, const Signature *signature, Type *first) {
    MapKey parameters =
        map_key_of_bytes((const void *)signature->parameters.items, signature->parameters.count * sizeof(Type *));
    uint64_t words[] = {parameters.first, parameters.second, (uintptr_t)signature->result, (uintptr_t)first};
    MapKey key = map_key_of_bytes(words, sizeof words);
    const Abi *abi = map_get(&cache->methods, key);
    if (abi) return abi;
    abi = new_abi(cache, signature, first);
    map_put(cache->arena, &cache->methods, key, abi);
    return abi;
}

const Abi *abi_of_method(ShapeCache *cache, Method *method) {
    const Abi *abi = map_get(&cache->methods, MAP_KEY(method, 0));
    if (abi) return abi;
    const Signature *signature = method_signature(method);
    Type *self = NULL;
    if (signature->has_this) self = type_is_value_type(method->owner) ? type_byref_to(method->owner) : method->owner;
    abi = new_abi(cache, signature, self);
    map_put(cache->arena, &cache->methods, MAP_KEY(method, 0), abi);
    return abi;
}

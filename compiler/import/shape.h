// shape.h: how values of each type are held, copied and passed. This is the whole managed calling convention: the C
// one, applied to the scalars and pointers given here.
#pragma once
#include "compiler/ir/ir.h"
#include "metadata/support/map.h"

enum {
    MAX_VALUE_PIECES = 4, // A struct of more lives in memory, and is passed by pointer to a copy that the callee owns.
    MAX_COPY_PIECES = 12, // A struct of more is copied as a block.
};

typedef struct {
    uint32_t offset;
    IrType type;
} Piece;

typedef struct {
    Type *type;
    bool is_struct;
    bool has_references; // To objects. Those move whole, and with the barrier.
    bool has_padding;    // Its pieces leave bytes out.
    bool is_block;       // It has too many pieces to list.
    bool has_vectors;    // Among its pieces.
    uint32_t size, alignment;
    uint32_t count; // A scalar has one piece, and void none.
    Piece pieces[MAX_COPY_PIECES];
} Shape;

typedef struct {
    const IrSignature *signature;
    const Shape *result;
    bool has_result_pointer; // It comes before `this`.
    uint32_t count;
    const Shape **parameters; // `this` is first.
} Abi;

typedef struct {
    Arena *arena;
    Map shapes, methods;
} ShapeCache;

const Shape *shape_of(ShapeCache *cache, Type *type);

// IR_V128 or IR_V256 for a type that is held as one of those, else IR_VOID.
IrType shape_vector_type(Type *type);

// `first` is a parameter to put before the signature's own, or NULL.
const Abi *abi_of_signature(ShapeCache *cache, const Signature *signature, Type *first);
const Abi *abi_of_method(ShapeCache *cache, Method *method);

// Calls the visitor for each scalar field of a type, nested ones too, until it returns false.
typedef bool LeafVisitor(void *context, Piece leaf);
bool shape_visit_leaves(Type *type, uint32_t offset, LeafVisitor *visit, void *context);

static inline bool shape_in_pieces(const Shape *shape) {
    return !shape->is_block && shape->count <= MAX_VALUE_PIECES;
}

// Vectors cross calls in memory, so that code which has no vector instructions can take part.
static inline bool shape_passes_by_pointer(const Shape *shape) {
    return !shape_in_pieces(shape) || shape->has_vectors;
}

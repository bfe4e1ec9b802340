// A shape is a list of moves between the arguments and the words that call_words.S puts in registers and on the stack.
#include "runtime/reflection/call.h"

#include <alloca.h>

#include "compiler/import/shape.h"
#include "runtime/abi/calls.h"
#include "runtime/reflection/loader_state.h"

// The words are the integer registers, the float ones and the stack. Results come back in the first of each kind.
enum { FIRST_FLOAT = CILC_INTEGER_REGISTERS, FIRST_STACK = FIRST_FLOAT + CILC_FLOAT_REGISTERS, COPY_ALIGNMENT = 64 };

void cilc_call_words(const void *code, uint64_t *words, uint64_t stack_count);

// With the type IR_VOID, the word is the address of a copy of `size` bytes at `offset` of the scratch space.
typedef struct {
    uint32_t argument, offset, word, size;
    IrType type;
} Move;

struct CilcCallShape {
    VEC(Move) arguments, results;
    const Shape *result;
    bool has_result_pointer;
    uint32_t integers, floats, stack_count;
    uint32_t scratch_size; // The result is at its start.
};

static ShapeCache shapes = {.arena = &cilc_loader_arena};
static Map call_shapes;

static uint32_t next_word(CilcCallShape *call, IrType type) {
    if (ir_is_float(type) && call->floats < CILC_FLOAT_REGISTERS) return FIRST_FLOAT + call->floats++;
    if (!ir_is_float(type) && call->integers < CILC_INTEGER_REGISTERS) return call->integers++;
    return FIRST_STACK + call->stack_count++;
}

static void add_argument(CilcCallShape *call, uint32_t index, const Shape *shape) {
    if (shape_passes_by_pointer(shape)) {
        VEC_PUSH(&cilc_loader_arena, call->arguments,
                 (Move){index, call->scratch_size, next_word(call, IR_PTR), shape->size, IR_VOID});
        call->scratch_size += (uint32_t)align_up(shape->size, COPY_ALIGNMENT);
        return;
    }
    for (const Piece *piece = shape->pieces; piece < shape->pieces + shape->count; piece++)
        VEC_PUSH(&cilc_loader_arena, call->arguments,
                 (Move){index, piece->offset, next_word(call, piece->type), 0, piece->type});
}

static void add_results(CilcCallShape *call) {
    CilcCallShape registers = {0};
    for (const Piece *piece = call->result->pieces; piece < call->result->pieces + call->result->count; piece++)
        VEC_PUSH(&cilc_loader_arena, call->results,
                 (Move){0, piece->offset, next_word(&registers, piece->type), ir_type_size(piece->type), piece->type});
}

const CilcCallShape *cilc_call_shape(Method *method) {
    LOADER_LOCK();
    CilcCallShape *call = map_get(&call_shapes, MAP_KEY(method, 0));
    if (call) return call;
    const Abi *abi = abi_of_method(&shapes, method);
    call = ARENA_NEW(&cilc_loader_arena, CilcCallShape);
    *call = (CilcCallShape){.result = abi->result,
                            .has_result_pointer = abi->has_result_pointer,
                            .integers = abi->has_result_pointer,
                            .scratch_size = (uint32_t)align_up(abi->result->size, COPY_ALIGNMENT)};
    for (uint32_t i = 0; i < abi->count; i++) add_argument(call, i, abi->parameters[i]);
    if (!abi->has_result_pointer) add_results(call);
    map_put(&cilc_loader_arena, &call_shapes, MAP_KEY(method, 0), call);
    return call;
}

uint32_t cilc_call_result_pieces(const CilcCallShape *shape, uint8_t (*pieces)[2]) {
    if (!shape->result->is_struct || shape->result->size > UINT8_MAX) return 0;
    EACH (move, shape->results) {
        if (ir_is_float(move->type)) return 0;
        pieces[move->word][0] = (uint8_t)move->offset;
        pieces[move->word][1] = (uint8_t)move->size;
    }
    return shape->results.count;
}

static uint64_t load_word(const void *value, IrType type) {
    typedef uint16_t Half __attribute__((aligned(1)));
    typedef uint32_t Single __attribute__((aligned(1)));
    typedef uint64_t Double __attribute__((aligned(1)));
    switch (type) {
    case IR_I8: return (uint64_t)*(const int8_t *)value;
    case IR_U8: return *(const uint8_t *)value;
    case IR_I16: return (uint64_t)(int16_t)*(const Half *)value;
    case IR_U16: return *(const Half *)value;
    case IR_I32:
    case IR_F32: return *(const Single *)value;
    default: return *(const Double *)value;
    }
}

static void copy(void *destination, const void *source, const size_t size, bool has_references) {
    if (has_references)
        cilc_move_references(destination, source, size);
    else if (size == sizeof(uint32_t))
        memcpy(destination, source, sizeof(uint32_t));
    else
        cilc_move_bytes(destination, source, size);
}

void cilc_call(const CilcCallShape *shape, const void *code, void *const *arguments, void *result) {
    uint64_t words[FIRST_STACK + shape->stack_count];
    uint8_t *scratch = (uint8_t *)align_up((uintptr_t)alloca(shape->scratch_size + COPY_ALIGNMENT), COPY_ALIGNMENT);
    words[0] = (uintptr_t)scratch;
    EACH (move, shape->arguments) {
        const uint8_t *value = arguments[move->argument];
        if (move->type == IR_VOID) copy(scratch + move->offset, value, move->size, move->size % sizeof(void *) == 0);
        words[move->word] =
            move->type == IR_VOID ? (uintptr_t)(scratch + move->offset) : load_word(value + move->offset, move->type);
    }
    cilc_call_words(code, words, shape->stack_count);
    const Shape *returned = shape->result;
    if (!returned->size) return;
    if (!returned->is_struct) {
        const uint64_t *word = &words[shape->results.items[0].word];
        if (returned->has_references)
            cilc_write_reference(result, (CilcObject *)*word);
        else
            copy(result, word, returned->size, false);
        return;
    }
    if (!shape->has_result_pointer) memset(scratch, 0, returned->size);
    EACH (move, shape->results) memcpy(scratch + move->offset, &words[move->word], move->size);
    copy(result, scratch, returned->size, returned->has_references);
}

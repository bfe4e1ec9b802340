// The System V convention, in terms that any back end has. Registers are assigned here, and listed first: integers,
// then floats. What goes on the stack follows as integers, after enough unused ones to fill the registers.
#include "compiler/import/native.h"
#include "runtime/abi/calls.h"

static uint16_t byte_mask(uint32_t start, uint32_t end) {
    if (end > REGISTER_BYTES) end = REGISTER_BYTES;
    return start < end ? (uint16_t)((1U << end) - (1U << start)) : 0;
}

NativeForm form_of_scalar(IrType type) {
    uint32_t size = ir_type_size(type);
    NativeForm form = {.size = size, .alignment = size, .scalar = type, .leaf_sizes = {(uint8_t)size}};
    *(ir_is_float(type) ? &form.float_bytes : &form.integer_bytes) = byte_mask(0, size);
    return form;
}

void form_add_member(NativeForm *whole, const NativeForm *member, uint32_t offset) {
    whole->needs_memory |= member->needs_memory;
    whole->has_int128 |= member->has_int128;
    if (offset >= REGISTER_BYTES) return;
    whole->integer_bytes |= (uint16_t)(member->integer_bytes << offset);
    whole->float_bytes |= (uint16_t)(member->float_bytes << offset);
    for (uint32_t i = offset; i < REGISTER_BYTES; i++)
        if (whole->leaf_sizes[i] < member->leaf_sizes[i - offset])
            whole->leaf_sizes[i] = member->leaf_sizes[i - offset];
}

NativeForm form_repeated(const NativeForm *element, uint32_t count) {
    uint64_t size = (uint64_t)element->size * count;
    NativeForm array = {.size = size > INT32_MAX ? UINT32_MAX : (uint32_t)size, .alignment = element->alignment};
    for (uint32_t i = 0; i < count && i < REGISTER_BYTES && size <= INT32_MAX; i++)
        form_add_member(&array, element, i * element->size);
    return array;
}

void form_finish(NativeForm *whole, uint32_t size) {
    whole->size = size;
    uint32_t used = whole->integer_bytes | whole->float_bytes;
    whole->needs_memory |= !used; // .NET passes an empty struct on the stack.
    if (!used) return;
    uint32_t last = 31 - (uint32_t)__builtin_clz(used);
    *(whole->integer_bytes >> last ? &whole->integer_bytes : &whole->float_bytes) |= byte_mask(last, size);
}

static uint32_t eightbytes(const NativeForm *form) {
    return (form->size + EIGHTBYTE - 1) / EIGHTBYTE;
}

static bool fits_registers(const NativeForm *form) {
    if (form->size > REGISTER_BYTES || form->needs_memory) return false;
    for (uint32_t offset = 0; offset < REGISTER_BYTES; offset++)
        if (form->leaf_sizes[offset] && offset % form->leaf_sizes[offset]) return false;
    return true;
}

static IrType register_type(const NativeForm *form, uint32_t eightbyte) {
    if (form->scalar) return ir_value_type(form->scalar);
    uint16_t bytes = byte_mask(eightbyte * EIGHTBYTE, (eightbyte + 1) * EIGHTBYTE);
    return (form->float_bytes & bytes) && !(form->integer_bytes & bytes) ? IR_F64 : IR_I64;
}

static IrType stack_type(const NativeForm *form) {
    if (form->scalar == IR_F32) return IR_I32;
    return form->scalar && form->scalar != IR_F64 ? ir_value_type(form->scalar) : IR_I64;
}

typedef enum { AREA_INTEGERS, AREA_FLOATS, AREA_STACK, AREA_COUNT } Area;

typedef struct {
    IrType type;
    uint32_t *position; // NULL for padding.
} Word;

typedef struct {
    Arena *arena;
    VEC(Word) areas[AREA_COUNT];
} Assignment;

// A struct goes into registers whole or not at all.
static bool has_registers_for(const Assignment *assignment, const NativeForm *form) {
    if (!fits_registers(form)) return false;
    uint32_t integers = assignment->areas[AREA_INTEGERS].count, floats = assignment->areas[AREA_FLOATS].count;
    for (uint32_t i = 0; i < eightbytes(form); i++) ++*(ir_is_float(register_type(form, i)) ? &floats : &integers);
    return integers <= CILC_INTEGER_REGISTERS && floats <= CILC_FLOAT_REGISTERS;
}

static NativePlace assign(Assignment *assignment, const NativeForm *form) {
    Arena *arena = assignment->arena;
    NativePlace place = {form, eightbytes(form), ARENA_ARRAY(arena, uint32_t, eightbytes(form))};
    bool in_registers = has_registers_for(assignment, form);
    if (!in_registers && form->alignment > EIGHTBYTE && assignment->areas[AREA_STACK].count % 2)
        VEC_PUSH(arena, assignment->areas[AREA_STACK], (Word){IR_I64, NULL});
    for (uint32_t i = 0; i < place.count; i++) {
        IrType type = in_registers ? register_type(form, i) : stack_type(form);
        Area area = !in_registers ? AREA_STACK : ir_is_float(type) ? AREA_FLOATS : AREA_INTEGERS;
        VEC_PUSH(arena, assignment->areas[area], (Word){type, &place.positions[i]});
    }
    return place;
}

static void list_parameters(Assignment *assignment, Arena *arena, IrSignature *signature) {
    while (assignment->areas[AREA_STACK].count && assignment->areas[AREA_INTEGERS].count < CILC_INTEGER_REGISTERS)
        VEC_PUSH(assignment->arena, assignment->areas[AREA_INTEGERS], (Word){IR_I64, NULL});
    // Alignment would leave a stale word among the arguments, which a stack trace could take for the return address.
    if (assignment->areas[AREA_STACK].count % 2)
        VEC_PUSH(assignment->arena, assignment->areas[AREA_STACK], (Word){IR_I64, NULL});
    VEC(IrType) types = {0};
    for (Area area = 0; area < AREA_COUNT; area++) {
        EACH (word, assignment->areas[area]) {
            if (word->position) *word->position = types.count;
            VEC_PUSH(arena, types, word->type);
        }
    }
    signature->parameters = types.items;
    signature->parameter_count = types.count;
}

NativeAbi native_abi(Import *import, const NativeForm *result, uint32_t count, const NativeForm *const *parameters) {
    NativeAbi abi = {.signature = ARENA_NEW(import->builder.arena, IrSignature),
                     .result = result,
                     .has_result_pointer = !fits_registers(result),
                     .parameters = ARENA_ARRAY(&import->scratch, NativePlace, count)};
    Assignment assignment = {.arena = &import->scratch};
    if (abi.has_result_pointer) VEC_PUSH(&import->scratch, assignment.areas[AREA_INTEGERS], (Word){IR_PTR, NULL});
    for (uint32_t i = 0; i < count; i++) abi.parameters[i] = assign(&assignment, parameters[i]);
    list_parameters(&assignment, import->builder.arena, abi.signature);
    abi.signature->result_count = abi.has_result_pointer ? 1 : eightbytes(result);
    for (uint32_t i = 0; i < abi.signature->result_count; i++)
        abi.signature->results[i] = abi.has_result_pointer ? IR_PTR : register_type(result, i);
    return abi;
}

IrValue *new_native_memory(Import *import, const NativeForm *form) {
    uint32_t alignment = form->alignment < EIGHTBYTE ? EIGHTBYTE : form->alignment;
    return ir_slot(&import->builder, ir_new_slot(&import->builder, eightbytes(form) * EIGHTBYTE, alignment));
}

static IrAddress eightbyte_at(IrValue *memory, uint32_t index) {
    return ir_at(memory, (size_t)index * EIGHTBYTE, ALIAS_ANY);
}

static IrValue *as_type(Import *import, IrType type, IrValue *value) {
    return value->type == type ? value : ir_reinterpret(&import->builder, type, value);
}

// C leaves the upper bits of a small integer undefined.
static IrValue *as_scalar(Import *import, IrType scalar, IrValue *value) {
    return ir_narrow(&import->builder, scalar, as_type(import, ir_value_type(scalar), value));
}

void pass_native(Import *import, const NativeAbi *abi, uint32_t index, IrValue *value, IrValue **arguments) {
    const NativePlace *place = &abi->parameters[index];
    for (uint32_t i = 0; i < place->count; i++) {
        IrType type = abi->signature->parameters[place->positions[i]];
        arguments[place->positions[i]] = place->form->scalar ? as_type(import, type, value)
                                                             : ir_load(&import->builder, type, eightbyte_at(value, i));
    }
}

IrValue *receive_native(Import *import, const NativeAbi *abi, uint32_t index) {
    IrBuilder *builder = &import->builder;
    const NativePlace *place = &abi->parameters[index];
    if (place->form->scalar) return as_scalar(import, place->form->scalar, ir_parameter(builder, place->positions[0]));
    IrValue *memory = new_native_memory(import, place->form);
    for (uint32_t i = 0; i < place->count; i++) {
        IrValue *word = ir_parameter(builder, place->positions[i]);
        ir_store(builder, word->type, eightbyte_at(memory, i), word);
    }
    return memory;
}

IrValue *result_from_native(Import *import, const NativeAbi *abi, IrValue *call) {
    IrBuilder *builder = &import->builder;
    uint32_t count = abi->signature->result_count;
    IrValue *words[IR_MAX_RESULTS];
    for (uint32_t i = 0; i < count; i++) words[i] = ir_result(builder, call, i);
    if (!count) return NULL;
    if (abi->result->scalar) return as_scalar(import, abi->result->scalar, words[0]);
    IrValue *memory = new_native_memory(import, abi->result);
    for (uint32_t i = 0; i < count; i++) ir_store(builder, words[i]->type, eightbyte_at(memory, i), words[i]);
    return memory;
}

void result_to_native(Import *import, const NativeAbi *abi, IrValue *value, IrValue **results) {
    for (uint32_t i = 0; i < abi->signature->result_count; i++)
        results[i] =
            abi->result->scalar ? value : ir_load(&import->builder, abi->signature->results[i], eightbyte_at(value, i));
}

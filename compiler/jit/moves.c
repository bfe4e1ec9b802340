// Where values are, and moving them between places.
#include "compiler/ir/lanes.h"
#include "compiler/jit/emitter.h"

uintptr_t address_of_symbol(Emitter *emitter, const Symbol *symbol) {
    return emitter->linkage->address_of(symbol, emitter->failure);
}

Place place_of(Emitter *emitter, const IrValue *value) {
    if (value->op == IR_CONSTANT)
        return as_constant(ir_type_size(value->type) == sizeof(int32_t) ? (int32_t)value->integer : value->integer);
    if (value->op == IR_SYMBOL) {
        uintptr_t address = address_of_symbol(emitter, value->symbol) + value->addend;
        return as_constant(value->type == IR_HEADER ? (int32_t)(address - emitter->linkage->type_base)
                                                    : (int64_t)address);
    }
    if (value->op != IR_SLOT) return emitter->plan.values[value->id].variable->home;
    Place address = in_memory(RBP, emitter->plan.slots[value->slot->id].frame_offset);
    address.kind = PLACE_ADDRESS;
    return address;
}

static bool is_vector_register(Place place) {
    return place.kind == PLACE_REGISTER && place.base >= XMM0;
}

static void load_integer(Assembler *code, uint32_t size, Register to, Place from) {
    if (from.kind == PLACE_CONSTANT) {
        x86_load_constant(code, to, size == sizeof(int32_t) ? (uint32_t)from.number : (uint64_t)from.number);
    } else if (from.kind == PLACE_ADDRESS) {
        from.kind = PLACE_MEMORY;
        x86_emit(code, X86_LEA, sizeof(void *), to, from);
    } else if (is_vector_register(from)) {
        x86_emit(code, X86_MOVD_FROM_VECTOR, size, from.base, in_register(to));
    } else {
        x86_emit(code, X86_LOAD, size, to, from);
    }
}

static Register through_integer_register(Assembler *code, uint32_t size, Place from) {
    if (from.kind == PLACE_REGISTER) return from.base;
    load_integer(code, size, RAX, from);
    return RAX;
}

static void load_real(Assembler *code, uint32_t size, Register to, Place from) {
    if (is_vector_register(from))
        x86_emit(code, X86_MOVAPS, 0, to, from);
    else if (from.kind == PLACE_MEMORY)
        x86_scalar(code, X86_LOAD_REAL, size, 0, to, from);
    else if (from.kind == PLACE_CONSTANT && from.number == 0)
        x86_emit(code, X86_XORPS, 0, to, in_register(to));
    else
        x86_emit(code, X86_MOVD_TO_VECTOR, size, to, in_register(through_integer_register(code, size, from)));
}

static void store(Assembler *code, uint32_t size, Place to, Place from) {
    if (is_vector_register(from))
        x86_scalar(code, X86_STORE_REAL, size, 0, from.base, to);
    else if (from.kind == PLACE_CONSTANT && fits_32_bits(from.number))
        x86_emit_immediate(code, X86_STORE_CONSTANT, size, 0, to, (int32_t)from.number, size < 4 ? size : 4);
    else
        x86_emit(code, X86_STORE, size, through_integer_register(code, size, from), to);
}

// From memory, or the constant zero, to memory.
static void move_vector(Assembler *code, uint32_t size, Place to, Place from) {
    for (uint32_t done = 0; done < size; done += 16, to.number += 16, from.number += 16) {
        if (from.kind == PLACE_CONSTANT)
            x86_emit(code, X86_XORPS, 0, XMM15, in_register(XMM15));
        else
            x86_emit(code, X86_LOAD_VECTOR, 0, XMM15, from);
        x86_emit(code, X86_STORE_VECTOR, 0, XMM15, to);
    }
}

void emit_move(Emitter *emitter, IrType type, Place to, Place from) {
    uint32_t size = ir_type_size(type);
    if (to.kind == PLACE_REGISTER && is_register(from, to.base)) return;
    if (ir_is_vector(type))
        move_vector(emitter->code, size, to, from);
    else if (to.kind == PLACE_MEMORY)
        store(emitter->code, size, to, from);
    else if (is_vector_register(to))
        load_real(emitter->code, size, to.base, from);
    else
        load_integer(emitter->code, size, to.base, from);
}

static void take_move(Emitter *emitter, Move *move) {
    emit_move(emitter, move->type, move->to, move->from);
    move->to.kind = PLACE_NONE;
}

static bool is_between_registers(const Move *move) {
    return move->to.kind == PLACE_REGISTER && move->from.kind == PLACE_REGISTER;
}

static bool would_destroy_source(const Move *moves, uint32_t count, const Move *move) {
    for (const Move *other = moves; other < moves + count; other++)
        if (other != move && is_between_registers(other) && other->from.base == move->to.base) return true;
    return false;
}

// All the moves that are left form cycles.
static void swap_registers(Emitter *emitter, Move *moves, uint32_t count, Move *move) {
    Place to = move->to, from = move->from;
    if (is_vector_register(to)) {
        emit_move(emitter, IR_F64, in_register(XMM15), to);
        emit_move(emitter, IR_F64, to, from);
        emit_move(emitter, IR_F64, from, in_register(XMM15));
    } else {
        x86_emit(emitter->code, X86_XCHG, sizeof(void *), to.base, from);
    }
    move->to.kind = PLACE_NONE;
    for (Move *other = moves; other < moves + count; other++)
        if (is_register(other->from, to.base)) other->from = from;
}

static void shuffle_registers(Emitter *emitter, Move *moves, uint32_t count) {
    for (;;) {
        Move *blocked = NULL;
        bool has_moved = false;
        for (Move *move = moves; move < moves + count; move++) {
            if (!is_between_registers(move)) continue;
            if (move->to.base != move->from.base && would_destroy_source(moves, count, move)) {
                blocked = move;
            } else {
                take_move(emitter, move);
                has_moved = true;
            }
        }
        if (!blocked) return;
        if (!has_moved) swap_registers(emitter, moves, count, blocked);
    }
}

static void move_to_class(Emitter *emitter, Move *moves, uint32_t count, bool is_vector) {
    Move chosen[REGISTER_COUNT];
    uint32_t chosen_count = 0;
    for (const Move *move = moves; move < moves + count; move++)
        if (move->to.kind == PLACE_REGISTER && is_vector_register(move->to) == is_vector)
            chosen[chosen_count++] = *move;
    shuffle_registers(emitter, chosen, chosen_count);
    for (Move *move = chosen; move < chosen + chosen_count; move++)
        if (move->to.kind != PLACE_NONE) take_move(emitter, move);
}

// General registers are written last, since the other moves may pass through rax.
void emit_moves(Emitter *emitter, Move *moves, uint32_t count) {
    for (Move *move = moves; move < moves + count; move++)
        if (move->to.kind == PLACE_MEMORY) take_move(emitter, move);
    move_to_class(emitter, moves, count, true);
    move_to_class(emitter, moves, count, false);
}

Register use_in_register(Emitter *emitter, const IrValue *value, Register spare) {
    Place place = place_of(emitter, value);
    if (place.kind == PLACE_REGISTER) return place.base;
    emit_move(emitter, value->type, in_register(spare), place);
    return spare;
}

Place use_in_place(Emitter *emitter, const IrValue *value, Register spare) {
    Place place = place_of(emitter, value);
    return place.kind == PLACE_MEMORY ? place : in_register(use_in_register(emitter, value, spare));
}

Register result_register(Emitter *emitter, const IrValue *value, Register spare, Place needed) {
    Place home = place_of(emitter, value);
    return home.kind == PLACE_REGISTER && !is_register(needed, home.base) ? home.base : spare;
}

void set_result(Emitter *emitter, const IrValue *value, Register from) {
    emit_move(emitter, value->type, place_of(emitter, value), in_register(from));
}

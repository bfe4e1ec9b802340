// Addresses, accesses and allocation. x86 orders plain moves as acquire and release, so volatile ones need nothing.
#include "compiler/ir/builder.h"
#include "compiler/ir/lanes.h"
#include "compiler/jit/emitter.h"
#include "runtime/abi/calls.h"

enum { WORD = sizeof(void *), VECTOR = 16, LARGEST_INLINE_BLOCK = 4 * VECTOR };

static bool is_small(int64_t number) {
    return number > -(1 << 28) && number < 1 << 28;
}

// The memory at a value, with the base in `spare` if it has to be loaded. An index needs a real base register.
static Place memory_at(Emitter *emitter, const IrValue *base, Register spare, bool will_index) {
    Place place = place_of(emitter, base);
    if (place.kind == PLACE_ADDRESS && is_small(place.number)) return in_memory(place.base, place.number);
    if (base->op == IR_SYMBOL && !will_index && x86_reaches(emitter->code, (uintptr_t)place.number))
        return in_memory(BASE_ABSOLUTE, place.number);
    return in_memory(use_in_register(emitter, base, spare), 0);
}

// Of an IR_OFFSET or IR_ELEMENT. It may use rax and rcx.
static Place indexed_memory(Emitter *emitter, const IrValue *address) {
    const IrValue *index = address->operands[1];
    int64_t scale = address->op == IR_ELEMENT ? address->integer : 1;
    Place memory = memory_at(emitter, address->operands[0], RAX, true);
    if (index->op == IR_CONSTANT && is_small(index->integer) && is_small(index->integer * scale)) {
        memory.number += index->integer * scale;
        return memory;
    }
    memory.index = use_in_register(emitter, index, RCX);
    memory.scale = scale == 2 || scale == 4 || scale == 8 ? (uint8_t)scale : 1;
    if (memory.scale != scale) {
        x86_emit_immediate(emitter->code, X86_IMUL_CONSTANT, WORD, RCX, in_register(memory.index), (int32_t)scale, 4);
        memory.index = RCX;
    }
    return memory;
}

// It may use rax and rcx.
static Place accessed_memory(Emitter *emitter, const IrValue *access) {
    const IrValue *base = access->operands[0];
    Place memory =
        emitter->plan.values[base->id].is_folded ? indexed_memory(emitter, base) : memory_at(emitter, base, RAX, false);
    if (!is_small(access->offset)) {
        x86_emit(emitter->code, X86_LEA, WORD, RAX, memory);
        memory = in_memory(RAX, 0);
    }
    memory.number += access->offset;
    return memory;
}

void emit_address(Emitter *emitter, const IrValue *value) {
    Register result = result_register(emitter, value, RAX, (Place){0});
    x86_emit(emitter->code, X86_LEA, WORD, result, indexed_memory(emitter, value));
    set_result(emitter, value, result);
}

void emit_load(Emitter *emitter, const IrValue *value) {
    const SlotPiece *piece = plan_piece(&emitter->plan, value);
    if (piece) {
        if (emitter->plan.values[value->id].is_copied)
            emit_move(emitter, value->type, place_of(emitter, value), piece->variable->home);
    } else if (ir_is_vector(value->type)) {
        emit_move(emitter, value->type, place_of(emitter, value), accessed_memory(emitter, value));
    } else {
        Register result = result_register(emitter, value, RAX, (Place){0});
        emit_extend(emitter, value->memory_type, result, accessed_memory(emitter, value));
        set_result(emitter, value, result);
    }
}

static void store_piece(Emitter *emitter, const SlotPiece *piece, const IrValue *stored) {
    Place home = piece->variable->home, from = place_of(emitter, stored);
    if (piece->memory_type >= IR_I8) {
        Register narrowed = home.kind == PLACE_REGISTER ? home.base : RAX;
        emit_extend(emitter, piece->memory_type, narrowed, from);
        from = in_register(narrowed);
    }
    emit_move(emitter, stored->type, home, from);
}

// Slots and statics are scanned at every collection, and a constant is not in the heap.
static bool needs_barrier(const IrValue *store) {
    IrOp base = store->operands[0]->op, stored = store->operands[1]->op;
    return store->memory_type == IR_REF && base != IR_SLOT && base != IR_SYMBOL && stored != IR_CONSTANT &&
           stored != IR_SYMBOL;
}

// The stored value is still in its register meanwhile.
static void mark_card(Emitter *emitter, Place slot) {
    Assembler *code = emitter->code;
    x86_emit(code, X86_LEA, WORD, RAX, slot);
    x86_shift(code, EXTENSION_SHR, WORD, RAX, CILC_CARD_SHIFT);
    x86_load_constant(code, RCX, emitter->linkage->card_mask);
    x86_emit(code, X86_AND, WORD, RAX, in_register(RCX));
    x86_load_constant(code, RCX, emitter->linkage->cards);
    Place card = {.kind = PLACE_MEMORY, .base = RCX, .index = RAX, .scale = 1};
    x86_with_constant(code, X86_CMP, 1, card, 0);
    uint32_t is_dirty = x86_skip(code, IF_NOT_EQUAL);
    emit_move(emitter, IR_U8, card, as_constant(1));
    x86_land(code, is_dirty);
}

void emit_store(Emitter *emitter, const IrValue *value) {
    const IrValue *stored = value->operands[1];
    const SlotPiece *piece = plan_piece(&emitter->plan, value);
    if (piece) {
        store_piece(emitter, piece, stored);
        return;
    }
    Place from = place_of(emitter, stored);
    if (!ir_is_vector(stored->type) && !(from.kind == PLACE_CONSTANT && fits_32_bits(from.number)))
        from = in_register(use_in_register(emitter, stored, RDX));
    Place memory = accessed_memory(emitter, value);
    emit_move(emitter, value->memory_type, memory, from);
    if (needs_barrier(value)) mark_card(emitter, memory);
}

// Only whole words, so that no reference in a slot is ever in two halves.
static bool is_inline_size(const IrValue *size) {
    return size->op == IR_CONSTANT && size->integer >= VECTOR && size->integer <= LARGEST_INLINE_BLOCK &&
           size->integer % WORD == 0;
}

// Moves a block to or from xmm12 and the registers after it, or with a step of 0 from that one alone.
static void move_block(Emitter *emitter, X86Opcode opcode, Place memory, int64_t size, uint32_t step) {
    Register next = XMM12;
    for (int64_t offset = 0; offset < size; offset += VECTOR, next += step) {
        Place part = memory;
        part.number += offset + VECTOR <= size ? offset : size - VECTOR;
        x86_emit(emitter->code, opcode, 0, next, part);
    }
}

void emit_copy(Emitter *emitter, const IrValue *value) {
    const IrValue *size = value->operands[2];
    if (!is_inline_size(size)) {
        emit_helper_call(emitter, value, emitter->linkage->move_bytes);
        return;
    }
    move_block(emitter, X86_LOAD_VECTOR, memory_at(emitter, value->operands[1], RCX, false), size->integer, 1);
    move_block(emitter, X86_STORE_VECTOR, memory_at(emitter, value->operands[0], RAX, false), size->integer, 1);
}

void emit_fill(Emitter *emitter, const IrValue *value) {
    const IrValue *size = value->operands[2];
    if (!is_inline_size(size) || !ir_is_constant(value->operands[1], 0)) {
        emit_helper_call(emitter, value, (uintptr_t)memset);
        return;
    }
    emit_move(emitter, IR_F64, in_register(XMM12), as_constant(0));
    move_block(emitter, X86_STORE_VECTOR, memory_at(emitter, value->operands[0], RAX, false), size->integer, 0);
}

void emit_atomic(Emitter *emitter, const IrValue *value, X86Opcode opcode) {
    Assembler *code = emitter->code;
    x86_emit(code, X86_LEA, WORD, RCX, accessed_memory(emitter, value));
    emit_move(emitter, value->type, in_register(RDX), place_of(emitter, value->operands[1]));
    if (opcode == X86_CMPXCHG) emit_move(emitter, value->type, in_register(RAX), place_of(emitter, value->operands[2]));
    x86_number(code, X86_LOCK, 1);
    x86_emit(code, opcode, ir_type_size(value->memory_type), RDX, in_memory(RCX, 0));
    emit_extend(emitter, value->memory_type, RAX, in_register(opcode == X86_CMPXCHG ? RAX : RDX));
    set_result(emitter, value, RAX);
}

void emit_fence(Emitter *emitter, const IrValue *value) {
    if (value->flags & IR_VOLATILE) return;
    x86_number(emitter->code, X86_LOCK, 1);
    x86_with_constant(emitter->code, X86_OR, 4, in_memory(RSP, 0), 0);
}

// The thread pointer is the address of a word that holds it.
void emit_thread(Emitter *emitter, const IrValue *value) {
    emit_move(emitter, IR_PTR, in_register(RAX), in_memory(BASE_THREAD, 0));
    x86_with_constant(emitter->code, X86_ADD, WORD, in_register(RAX), (int32_t)emitter->linkage->thread_offset);
    set_result(emitter, value, RAX);
}

void emit_table(Emitter *emitter, const IrValue *value) {
    Register header = use_in_register(emitter, value->operands[0], RCX);
    Register result = result_register(emitter, value, RAX, (Place){0});
    x86_load_constant(emitter->code, RAX, emitter->linkage->type_base);
    x86_emit(emitter->code, X86_LEA, WORD, result,
             (Place){.kind = PLACE_MEMORY, .base = RAX, .index = header, .scale = 1});
    set_result(emitter, value, result);
}

static Place thread_member(const Emitter *emitter, size_t offset) {
    return in_memory(BASE_THREAD, emitter->linkage->thread_offset + (intptr_t)offset);
}

// With the object in rax, puts its end in rcx, as cilc_array_size has it. Gives the register of the length.
static Register find_array_end(Emitter *emitter, const IrValue *value, const CilcMethodTable *table, Detour *slow) {
    Assembler *code = emitter->code;
    Register length = use_in_register(emitter, value->operands[1], RDX);
    x86_with_constant(code, X86_CMP, WORD, in_register(length), CILC_MAX_ARRAY_LENGTH);
    x86_jump(code, IF_ABOVE, &slow->start);
    x86_emit_immediate(code, X86_IMUL_CONSTANT, WORD, RCX, in_register(length), (int32_t)value->integer, 4);
    int64_t fixed = table->base_size - CILC_BASE_SIZE_BIAS + WORD;
    x86_emit(code, X86_LEA, WORD, RCX,
             (Place){.kind = PLACE_MEMORY, .base = RAX, .index = RCX, .scale = 1, .number = fixed});
    x86_with_constant(code, X86_AND, WORD, in_register(RCX), -WORD);
    return length;
}

// A thread can be stopped at any instruction, so the order is the cursor, the length, and then the header.
void emit_allocate(Emitter *emitter, const IrValue *value) {
    Assembler *code = emitter->code;
    uintptr_t table = address_of_symbol(emitter, value->operands[0]->symbol);
    if (!table) return;
    Detour *slow = new_detour(emitter, value);
    Place cursor = thread_member(emitter, offsetof(CilcThreadBlock, cursor));
    Register length = NO_REGISTER;
    emit_move(emitter, IR_PTR, in_register(RAX), cursor);
    if (value->op == IR_ALLOCATE_ARRAY)
        length = find_array_end(emitter, value, (const CilcMethodTable *)table, slow);
    else
        x86_emit(code, X86_LEA, WORD, RCX, in_memory(RAX, value->integer));
    x86_emit(code, X86_CMP, WORD, RCX, thread_member(emitter, offsetof(CilcThreadBlock, limit)));
    x86_jump(code, IF_ABOVE, &slow->start);
    emit_move(emitter, IR_PTR, cursor, in_register(RCX));
    if (length != NO_REGISTER)
        emit_move(emitter, IR_I32, in_memory(RAX, offsetof(CilcArray, length)), in_register(length));
    emit_move(emitter, IR_HEADER, in_memory(RAX, 0), as_constant((int32_t)(table - emitter->linkage->type_base)));
    x86_bind(code, &slow->back);
    set_result(emitter, value, RAX);
}

void emit_slow_allocate(Emitter *emitter, const IrValue *value) {
    const JitLinkage *linkage = emitter->linkage;
    emit_helper_call(emitter, value, value->op == IR_ALLOCATE ? linkage->allocate : linkage->allocate_array);
}

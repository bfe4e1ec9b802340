#include "compiler/jit/x86.h"

#include <assert.h>

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { PREFIX_FS = 0x64, PREFIX_WORD = 0x66, PREFIX_DOUBLE = 0xF2, PREFIX_SINGLE = 0xF3, ESCAPE = 0x0F };
enum { MODE_PLAIN = 0, MODE_BYTE = 1, MODE_LONG = 2, MODE_REGISTER = 3, HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };

static void put(Assembler *code, uint32_t byte) {
    VEC_PUSH(code->arena, code->bytes, (uint8_t)byte);
}

void x86_number(Assembler *code, uint64_t number, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) put(code, (uint32_t)(number >> 8 * i));
}

void x86_align(Assembler *code, uint32_t alignment) {
    while (code->bytes.count % alignment) put(code, X86_TRAP);
}

bool x86_reaches(const Assembler *code, uintptr_t address) {
    enum { REACH = INT32_MAX - (1 << 28) }; // The rest is for the function's own length.
    int64_t distance = (int64_t)(address - code->origin);
    return distance > -REACH && distance < REACH;
}

static uint32_t three_fields(uint32_t first, uint32_t second, uint32_t third) {
    return first << 6 | (second & 7) << 3 | (third & 7);
}

static bool is_extended(Register which) {
    return which < REGISTER_COUNT && (which & 8);
}

static void put_distance(Assembler *code, uintptr_t address, uint32_t bytes_after) {
    x86_number(code, address - (code->origin + code->bytes.count + sizeof(int32_t) + bytes_after), sizeof(int32_t));
}

static void put_memory(Assembler *code, Register named, Place memory, uint32_t bytes_after) {
    if (memory.base == BASE_ABSOLUTE) {
        put(code, three_fields(MODE_PLAIN, named, NO_BASE));
        put_distance(code, (uintptr_t)memory.number, bytes_after);
        return;
    }
    bool has_base = memory.base != BASE_THREAD, has_index = memory.index != NO_REGISTER;
    uint32_t base = has_base ? memory.base & 7 : NO_BASE;
    uint32_t mode = !has_base || (memory.number == 0 && base != NO_BASE) ? MODE_PLAIN
                    : memory.number == (int8_t)memory.number             ? MODE_BYTE
                                                                         : MODE_LONG;
    bool has_sib = has_index || !has_base || base == HAS_SIB;
    put(code, three_fields(mode, named, has_sib ? HAS_SIB : base));
    if (has_sib)
        put(code, three_fields(has_index ? __builtin_ctz(memory.scale) : 0, has_index ? memory.index : NO_INDEX, base));
    x86_number(code, (uint64_t)memory.number, mode == MODE_BYTE ? 1 : mode == MODE_LONG || !has_base ? 4 : 0);
}

// The low bytes of rsi and rdi need a REX prefix, so every operation on bytes gets one.
static void put_opcode(Assembler *code, uint32_t opcode, uint32_t size, uint32_t rex) {
    uint8_t prefix = (uint8_t)(opcode >> 16), escape = (uint8_t)(opcode >> 8);
    if (size == 2) put(code, PREFIX_WORD);
    if (prefix) put(code, prefix);
    if (size == 8) rex |= REX_W;
    if (rex || size == 1) put(code, REX | rex);
    if (escape) put(code, ESCAPE);
    if (escape && escape != ESCAPE) put(code, escape);
    put(code, opcode);
}

// An instruction's form for bytes is the even opcode before the wider one's.
void x86_emit_immediate(Assembler *code, X86Opcode opcode, uint32_t size, Register named, Place other,
                        int32_t immediate, uint32_t immediate_size) {
    assert(other.kind == PLACE_REGISTER || other.kind == PLACE_MEMORY);
    bool is_memory = other.kind == PLACE_MEMORY, is_set = (opcode & ~0xFU) == X86_SET;
    if (other.base == BASE_THREAD) put(code, PREFIX_FS);
    uint32_t rex = (is_extended(named) ? REX_R : 0) | (is_memory && is_extended(other.index) ? REX_X : 0) |
                   (is_extended(other.base) ? REX_B : 0);
    put_opcode(code, size == 1 && !is_set ? opcode & ~1U : opcode, size, rex);
    if (is_memory)
        put_memory(code, named, other, immediate_size);
    else
        put(code, three_fields(MODE_REGISTER, named, other.base));
    x86_number(code, (uint64_t)immediate, immediate_size);
}

void x86_emit(Assembler *code, X86Opcode opcode, uint32_t size, Register named, Place other) {
    x86_emit_immediate(code, opcode, size, named, other, 0, 0);
}

void x86_emit_short(Assembler *code, uint32_t opcode, uint32_t size, Register which) {
    put_opcode(code, opcode + (which & 7), size, is_extended(which) ? REX_B : 0);
}

void x86_scalar(Assembler *code, X86Opcode opcode, uint32_t real_size, uint32_t integer_size, Register named,
                Place other) {
    uint32_t prefix = real_size == sizeof(double) ? PREFIX_DOUBLE : PREFIX_SINGLE;
    x86_emit(code, prefix << 16 | opcode, integer_size, named, other);
}

void x86_with_constant(Assembler *code, X86Opcode opcode, uint32_t size, Place place, int32_t constant) {
    enum { WITH_LONG = 0x81, WITH_BYTE = 0x83 };
    bool is_short = constant == (int8_t)constant;
    x86_emit_immediate(code, is_short && size != 1 ? WITH_BYTE : WITH_LONG, size, opcode >> 3, place, constant,
                       is_short ? 1 : 4);
}

void x86_shift(Assembler *code, int extension, uint32_t size, Register which, uint8_t count) {
    x86_emit_immediate(code, X86_SHIFT_CONSTANT, size, extension, in_register(which), count, 1);
}

void x86_load_constant(Assembler *code, Register which, uint64_t constant) {
    enum { LOAD_CONSTANT = 0xB8 };
    if (constant > UINT32_MAX && fits_32_bits((int64_t)constant)) {
        x86_emit_immediate(code, X86_STORE_CONSTANT, 8, 0, in_register(which), (int32_t)constant, 4);
    } else if (constant > UINT32_MAX && x86_reaches(code, constant)) {
        x86_emit(code, X86_LEA, 8, which, in_memory(BASE_ABSOLUTE, (int64_t)constant));
    } else {
        uint32_t size = constant > UINT32_MAX ? 8 : 4;
        x86_emit_short(code, LOAD_CONSTANT, size, which);
        x86_number(code, constant, size);
    }
}

void x86_bind(Assembler *code, Label *label) {
    *label = (Label){.is_bound = true, .offset = code->bytes.count};
}

void x86_distance(Assembler *code, const Label *label, uint32_t from) {
    VEC_PUSH(code->arena, code->uses, (LabelUse){label, code->bytes.count, from});
    x86_number(code, 0, sizeof(int32_t));
}

enum { CALL = 0xE8, JUMP = 0xE9, SHORT_JUMP = 0xEB, BRANCH = 0x0F80, SHORT_BRANCH = 0x70 };

uint32_t x86_skip(Assembler *code, Condition condition) {
    put(code, condition == ALWAYS ? SHORT_JUMP : SHORT_BRANCH + condition);
    put(code, 0);
    return code->bytes.count;
}

void x86_land(Assembler *code, uint32_t skip) {
    assert(code->bytes.count - skip <= INT8_MAX);
    code->bytes.items[skip - 1] = (uint8_t)(code->bytes.count - skip);
}

void x86_jump(Assembler *code, Condition condition, const Label *label) {
    if (label->is_bound && code->bytes.count + 2 - label->offset <= -INT8_MIN) {
        uint32_t end = x86_skip(code, condition);
        code->bytes.items[end - 1] = (uint8_t)(label->offset - end);
        return;
    }
    put_opcode(code, condition == ALWAYS ? JUMP : BRANCH + condition, 4, 0);
    x86_distance(code, label, code->bytes.count + sizeof(int32_t));
}

void x86_address_of_label(Assembler *code, Register which, const Label *label) {
    x86_emit(code, X86_LEA, 8, which, in_memory(BASE_ABSOLUTE, (int64_t)code->origin));
    VEC_PUSH(code->arena, code->uses, (LabelUse){label, code->bytes.count - sizeof(int32_t), code->bytes.count});
}

static void transfer(Assembler *code, uintptr_t address, uint8_t opcode, int extension) {
    if (x86_reaches(code, address)) {
        put(code, opcode);
        put_distance(code, address, 0);
    } else {
        x86_load_constant(code, R11, address);
        x86_emit(code, X86_INDIRECT, 4, extension, in_register(R11));
    }
}

void x86_call_address(Assembler *code, uintptr_t address) {
    transfer(code, address, CALL, EXTENSION_CALL);
}

void x86_jump_address(Assembler *code, uintptr_t address) {
    transfer(code, address, JUMP, EXTENSION_JUMP);
}

void x86_finish(Assembler *code) {
    EACH (use, code->uses) {
        assert(use->label->is_bound);
        uint32_t distance = use->label->offset - use->from;
        memcpy(code->bytes.items + use->offset, &distance, sizeof distance);
    }
}

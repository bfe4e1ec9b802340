// x86.h: encodes x86-64 instructions (Intel's manual, volume 2, chapter 2) for an address that is known beforehand.
#pragma once
#include <stdbool.h>

#include "metadata/support/vec.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM12 = XMM0 + 12, XMM13, XMM14, XMM15,
    REGISTER_COUNT,
    NO_REGISTER = REGISTER_COUNT,
    BASE_ABSOLUTE, // The displacement is an address within reach of the code.
    BASE_THREAD,   // It is counted from the thread pointer.
} Register;

// Flipping the lowest bit negates one.
typedef enum {
    IF_OVERFLOW, IF_NO_OVERFLOW, IF_BELOW, IF_NOT_BELOW, IF_EQUAL, IF_NOT_EQUAL, IF_NOT_ABOVE, IF_ABOVE,
    IF_SIGN, IF_NO_SIGN, IF_PARITY, IF_NO_PARITY, IF_LESS, IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER,
    ALWAYS,
} Condition;

// From the top: a mandatory prefix, an escape (0x0F, or 0x3A for 0x0F 0x3A), and the opcode.
typedef enum {
    // With a register as the destination. X86_ADD to X86_CMP also serve x86_with_constant.
    X86_ADD = 0x03, X86_OR = 0x0B, X86_AND = 0x23, X86_SUB = 0x2B, X86_XOR = 0x33, X86_CMP = 0x3B,
    X86_MOVSXD = 0x63, X86_IMUL_CONSTANT = 0x69, X86_TEST = 0x85, X86_XCHG = 0x87, X86_LOAD = 0x8B, X86_LEA = 0x8D,
    X86_CMOV = 0x0F40, X86_IMUL = 0x0FAF, X86_BSF = 0x0FBC, X86_BSR = 0x0FBD, X86_POPCNT = 0xF30FB8,
    X86_MOVZX_BYTE = 0x0FB6, X86_MOVZX_WORD = 0x0FB7, X86_MOVSX_BYTE = 0x0FBE, X86_MOVSX_WORD = 0x0FBF,

    // With a register as the source.
    X86_STORE = 0x89, X86_CMPXCHG = 0x0FB1, X86_XADD = 0x0FC1,

    // With one of the extensions below in place of the register.
    X86_SHIFT_CONSTANT = 0xC1, X86_STORE_CONSTANT = 0xC7, X86_SHIFT = 0xD3, X86_UNARY = 0xF7, X86_INDIRECT = 0xFF,
    X86_SET = 0x0F90,

    // For whole vector registers.
    X86_LOAD_VECTOR = 0x0F10, X86_STORE_VECTOR = 0x0F11, X86_MOVAPS = 0x0F28,
    X86_ANDPS = 0x0F54, X86_ANDNPS = 0x0F55, X86_ORPS = 0x0F56, X86_XORPS = 0x0F57,
    X86_MOVD_TO_VECTOR = 0x660F6E, X86_MOVD_FROM_VECTOR = 0x660F7E,

    // For x86_scalar.
    X86_LOAD_REAL = 0x0F10, X86_STORE_REAL = 0x0F11, X86_FROM_INTEGER = 0x0F2A, X86_TO_INTEGER = 0x0F2C,
    X86_SQRT = 0x0F51, X86_ADD_REAL = 0x0F58, X86_MULTIPLY_REAL = 0x0F59, X86_RESIZE_REAL = 0x0F5A,
    X86_SUBTRACT_REAL = 0x0F5C, X86_MIN = 0x0F5D, X86_DIVIDE_REAL = 0x0F5E, X86_MAX = 0x0F5F,

    X86_UCOMISS = 0x0F2E, X86_UCOMISD = 0x660F2E, X86_ROUNDSS = 0x663A0A, X86_ROUNDSD = 0x663A0B,
} X86Opcode;

enum {
    EXTENSION_SHL = 4, EXTENSION_SHR = 5, EXTENSION_SAR = 7,
    EXTENSION_MUL = 4, EXTENSION_IMUL = 5, EXTENSION_DIV = 6, EXTENSION_IDIV = 7,
    EXTENSION_CALL = 2, EXTENSION_JUMP = 4,
};

// Instructions and prefixes of one byte, and those that hold their register in it.
enum { X86_PUSH = 0x50, X86_POP = 0x58, X86_CDQ = 0x99, X86_RET = 0xC3, X86_BSWAP = 0x0FC8, X86_LEAVE = 0xC9,
       X86_TRAP = 0xCC, X86_LOCK = 0xF0 };
// clang-format on

typedef enum {
    PLACE_NONE,
    PLACE_REGISTER, // `base`
    PLACE_MEMORY,   // At base + index * scale + number.
    PLACE_CONSTANT, // `number`
    PLACE_ADDRESS,  // The address that PLACE_MEMORY would read. No instruction takes this directly.
} PlaceKind;

typedef struct {
    PlaceKind kind : 8;
    Register base : 8, index : 8;
    uint8_t scale;
    int64_t number;
} Place;

// A zeroed one is not yet bound.
typedef struct {
    bool is_bound;
    uint32_t offset;
} Label;

typedef struct {
    const Label *label;
    uint32_t offset, from; // The 32 bits at `offset` become the label's distance from `from`.
} LabelUse;

typedef struct {
    Arena *arena;
    uintptr_t origin; // Where the first byte will be.
    VEC(uint8_t) bytes;
    VEC(LabelUse) uses;
} Assembler;

static inline Place in_register(Register which) {
    return (Place){.kind = PLACE_REGISTER, .base = which};
}

static inline Place in_memory(Register base, int64_t displacement) {
    return (Place){.kind = PLACE_MEMORY, .base = base, .index = NO_REGISTER, .number = displacement};
}

static inline Place as_constant(int64_t number) {
    return (Place){.kind = PLACE_CONSTANT, .number = number};
}

static inline bool is_register(Place place, Register which) {
    return place.kind == PLACE_REGISTER && place.base == which;
}

static inline bool fits_32_bits(int64_t number) {
    return number == (int32_t)number;
}

void x86_number(Assembler *code, uint64_t number, uint32_t size);
void x86_align(Assembler *code, uint32_t alignment);

// Whether every instruction of the function can name the address by its distance.
bool x86_reaches(const Assembler *code, uintptr_t address);

// `size` is the width of the operation in bytes, and `other` a register or memory.
void x86_emit(Assembler *code, X86Opcode opcode, uint32_t size, Register named, Place other);
void x86_emit_immediate(Assembler *code, X86Opcode opcode, uint32_t size, Register named, Place other,
                        int32_t immediate, uint32_t immediate_size);
void x86_emit_short(Assembler *code, uint32_t opcode, uint32_t size, Register which);

// An SSE instruction on one float or double. `integer_size` is that of its general register, if it has one.
void x86_scalar(Assembler *code, X86Opcode opcode, uint32_t real_size, uint32_t integer_size, Register named,
                Place other);

void x86_with_constant(Assembler *code, X86Opcode opcode, uint32_t size, Place place, int32_t constant);
void x86_shift(Assembler *code, int extension, uint32_t size, Register which, uint8_t count);

// Leaves the flags as they are.
void x86_load_constant(Assembler *code, Register which, uint64_t constant);

void x86_bind(Assembler *code, Label *label);
void x86_jump(Assembler *code, Condition condition, const Label *label);
void x86_address_of_label(Assembler *code, Register which, const Label *label);
void x86_distance(Assembler *code, const Label *label, uint32_t from);

// A jump forwards over a few instructions, up to x86_land.
uint32_t x86_skip(Assembler *code, Condition condition);
void x86_land(Assembler *code, uint32_t skip);

// Both may overwrite r11.
void x86_call_address(Assembler *code, uintptr_t address);
void x86_jump_address(Assembler *code, uintptr_t address);

// Fills in the uses of labels, which must all be bound.
void x86_finish(Assembler *code);

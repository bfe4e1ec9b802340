#include "metadata/reader/il.h"

#include "metadata/reader/blob.h"
#include "metadata/support/vec.h"

typedef struct {
    const char *mnemonic;
    OperandKind operand;
    OpcodeFlow flow;
    Opcode general;
    int implied;
} OpcodeForm;

static const OpcodeForm forms[] = {
#define OPCODE(name, mnemonic, encoding, operand, flow, general, implied)                                              \
    {mnemonic, OPERAND_##operand, FLOW_##flow, OP_##general, implied},
#include "metadata/reader/opcodes.def"
#undef OPCODE
};

enum { TWO_BYTE_PREFIX = 0xFE, SECOND_PAGE = 0x100 };

static const OpcodeForm *const forms_by_encoding[2 * SECOND_PAGE] = {
#define OPCODE(name, mnemonic, encoding, ...)                                                                          \
    [((encoding) > 0xFF) * SECOND_PAGE + ((encoding) & 0xFF)] = &forms[OP_##name],
#include "metadata/reader/opcodes.def"
#undef OPCODE
};

const char *opcode_mnemonic(Opcode opcode) {
    return forms[opcode].mnemonic;
}

OperandKind opcode_operand(Opcode opcode) {
    return forms[opcode].operand;
}

OpcodeFlow opcode_flow(Opcode opcode) {
    return forms[opcode].flow;
}

bool opcode_has_token(Opcode opcode) {
    return forms[opcode].operand == OPERAND_TOKEN;
}

static double read_real(BlobReader *reader, uint32_t size) {
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {.bits = blob_integer(reader, size)};
    return size == sizeof(float) ? value.single : value.real;
}

// A branch's target is left relative to the next instruction.
static void read_operand(BlobReader *reader, const OpcodeForm *form, IlInstruction *instruction) {
    switch (form->operand) {
    case OPERAND_NONE: break;
    case OPERAND_IMPLIED_INDEX: instruction->index = (uint32_t)form->implied; break;
    case OPERAND_IMPLIED_INT: instruction->integer = form->implied; break;
    case OPERAND_INDEX8: instruction->index = blob_u8(reader); break;
    case OPERAND_INDEX16: instruction->index = blob_u16(reader); break;
    case OPERAND_INT8: instruction->integer = (int64_t)(int8_t)blob_u8(reader); break;
    case OPERAND_INT32: instruction->integer = (int32_t)blob_u32(reader); break;
    case OPERAND_INT64: instruction->integer = (int64_t)blob_integer(reader, 8); break;
    case OPERAND_REAL32: instruction->real = read_real(reader, sizeof(float)); break;
    case OPERAND_REAL64: instruction->real = read_real(reader, sizeof(double)); break;
    case OPERAND_TOKEN: instruction->token = (Token){blob_u32(reader)}; break;
    case OPERAND_BRANCH8: instruction->target = (uint32_t)(int8_t)blob_u8(reader); break;
    case OPERAND_BRANCH32: instruction->target = blob_u32(reader); break;
    case OPERAND_SWITCH:
        instruction->cases.count = blob_u32(reader);
        instruction->cases.deltas = blob_bytes(reader, (uint64_t)instruction->cases.count * sizeof(int32_t)).data;
        break;
    }
}

static bool targets_are_inside(const IlInstruction *instruction, OpcodeFlow flow, uint32_t size) {
    if (flow == FLOW_BRANCH || flow == FLOW_CONDITIONAL_BRANCH) return instruction->target < size;
    for (uint32_t i = 0; flow == FLOW_SWITCH && i < instruction->cases.count; i++)
        if (il_switch_target(instruction, i) >= size) return false;
    return true;
}

bool il_decode(Bytes code, uint32_t offset, IlInstruction *instruction, Failure *failure) {
    BlobReader reader = blob_reader_at(code, offset);
    uint32_t encoding = blob_u8(&reader);
    if (encoding == TWO_BYTE_PREFIX) encoding = SECOND_PAGE + blob_u8(&reader);
    const OpcodeForm *form = forms_by_encoding[encoding];
    if (!form) return fail(failure, FAILURE_INVALID_PROGRAM, "IL_%04x: unknown opcode", offset);

    *instruction =
        (IlInstruction){.opcode = form->general, .written_as = (Opcode)(form - forms), .offset = offset, .cases = {0}};
    read_operand(&reader, form, instruction);
    if (reader.failed) return fail(failure, FAILURE_INVALID_PROGRAM, "IL_%04x: the code ends too soon", offset);
    instruction->next = code.size - reader.left;
    if (form->operand == OPERAND_BRANCH8 || form->operand == OPERAND_BRANCH32) instruction->target += instruction->next;
    return targets_are_inside(instruction, form->flow, code.size) ||
           fail(failure, FAILURE_INVALID_PROGRAM, "IL_%04x: '%s' leaves the method", offset, form->mnemonic);
}

uint32_t il_switch_target(const IlInstruction *instruction, uint32_t index) {
    uint32_t delta;
    memcpy(&delta, instruction->cases.deltas + (size_t)index * sizeof delta, sizeof delta);
    return instruction->next + delta;
}

enum {
    HEADER_FORMAT_MASK = 0x3,
    HEADER_TINY = 0x2,
    HEADER_FAT = 0x3,
    HEADER_SECTIONS = 0x8,
    HEADER_INIT_LOCALS = 0x10
};
enum { SECTION_KIND_MASK = 0x3F, SECTION_CLAUSES = 0x1, SECTION_FAT = 0x40, SECTION_MORE = 0x80 };
enum {
    TINY_MAX_STACK = 8,
    FAT_HEADER_SIZE = 12,
    SECTION_HEADER_SIZE = 4,
    SMALL_CLAUSE_SIZE = 12,
    FAT_CLAUSE_SIZE = 24
};

enum { MAX_CLAUSES = 8192 }; // They may nest, and the compiler recurses through them.

static bool read_range(BlobReader *reader, bool is_fat, uint32_t code_size, uint32_t *start, uint32_t *end) {
    *start = is_fat ? blob_u32(reader) : blob_u16(reader);
    *end = *start + (is_fat ? blob_u32(reader) : blob_u8(reader));
    return *start < *end && *end <= code_size;
}

// II.25.4.6
static bool read_clause(BlobReader *reader, bool is_fat, uint32_t code_size, IlClause *clause) {
    uint32_t kind = is_fat ? blob_u32(reader) : blob_u16(reader);
    if (kind > CLAUSE_FINALLY && kind != CLAUSE_FAULT) return false;
    *clause = (IlClause){.kind = kind};
    if (!read_range(reader, is_fat, code_size, &clause->try_start, &clause->try_end)) return false;
    if (!read_range(reader, is_fat, code_size, &clause->handler_start, &clause->handler_end)) return false;
    uint32_t operand = blob_u32(reader);
    if (kind == CLAUSE_CATCH) clause->catch_type = (Token){operand};
    if (kind == CLAUSE_FILTER) clause->filter_start = operand;
    return !reader->failed && (kind != CLAUSE_FILTER || operand < clause->handler_start);
}

// II.25.4.5. `rva` is that of the reader's position: sections are aligned in the image.
static bool read_sections(BlobReader *reader, uint32_t rva, Arena *arena, IlBody *body) {
    VEC(IlClause) clauses = {0};
    for (uint8_t kind = SECTION_MORE; kind & SECTION_MORE;) {
        blob_bytes(reader, -rva & 3);
        uint32_t header = blob_u32(reader);
        kind = (uint8_t)header;
        bool is_fat = kind & SECTION_FAT;
        uint32_t size = is_fat ? header >> 8 : header >> 8 & 0xFF;
        if (size < SECTION_HEADER_SIZE) return false;
        // Some compilers leave the header out of the size, so the count comes from rounding down.
        uint32_t count = size / (is_fat ? FAT_CLAUSE_SIZE : SMALL_CLAUSE_SIZE);
        if ((kind & SECTION_KIND_MASK) != SECTION_CLAUSES) {
            blob_bytes(reader, size - SECTION_HEADER_SIZE);
            rva = size;
            continue;
        }
        for (IlClause clause; count > 0; count--) {
            if (!read_clause(reader, is_fat, body->code.size, &clause)) return false;
            VEC_PUSH(arena, clauses, clause);
        }
        rva = 0;
    }
    body->clauses.items = clauses.items;
    body->clauses.count = clauses.count;
    return !reader->failed;
}

// II.25.4.3
static bool read_fat_body(BlobReader *reader, uint32_t rva, Arena *arena, IlBody *body, Failure *failure) {
    uint16_t flags = blob_u16(reader);
    uint32_t header_size = (flags >> 12) * 4U;
    body->init_locals = flags & HEADER_INIT_LOCALS;
    body->max_stack = blob_u16(reader);
    uint32_t code_size = blob_u32(reader);
    body->locals = (Token){blob_u32(reader)};
    if ((flags & HEADER_FORMAT_MASK) != HEADER_FAT || header_size < FAT_HEADER_SIZE)
        return fail(failure, FAILURE_BAD_IMAGE, "Bad IL format: the method header is malformed.");
    blob_bytes(reader, header_size - FAT_HEADER_SIZE);
    body->code = blob_bytes(reader, code_size);
    if (reader->failed || !(flags & HEADER_SECTIONS)) return true;
    if (!read_sections(reader, rva + header_size + code_size, arena, body))
        return fail(failure, FAILURE_INVALID_PROGRAM, "an exception clause is malformed");
    return body->clauses.count <= MAX_CLAUSES ||
           fail(failure, FAILURE_NOT_SUPPORTED, "cilc does not compile a method with more than %d exception clauses.",
                MAX_CLAUSES);
}

bool il_read_body(Bytes bytes, uint32_t rva, Arena *arena, IlBody *body, Failure *failure) {
    BlobReader reader = blob_reader(bytes);
    *body = (IlBody){.max_stack = TINY_MAX_STACK};
    if ((blob_peek(&reader) & HEADER_FORMAT_MASK) == HEADER_TINY)
        body->code = blob_bytes(&reader, blob_u8(&reader) >> 2);
    else if (!read_fat_body(&reader, rva, arena, body, failure))
        return false;
    return !reader.failed || fail(failure, FAILURE_BAD_IMAGE, "Bad IL range.");
}

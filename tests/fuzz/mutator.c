// Mutations that know the format. Nearly all of libFuzzer's own move bytes, which breaks the headers, so the input is
// refused before anything interesting reads it. These change an instruction, a table cell or a signature in place.
#include <stdlib.h>

#include "metadata/reader/element_type.h"
#include "metadata/reader/il.h"
#include "metadata/reader/image.h"
#include "metadata/support/vec.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

typedef struct {
    Arena arena;
    Image image; // Borrows the bytes that are being changed.
    unsigned seed;
} Mutator;

typedef struct {
    uint8_t *bytes;
    uint32_t size;
    IlInstruction decoded;
} Instruction;

static const Table column_tables[] = {
#define TABLE(name, number)
#define COLUMN(table, name, kind, target) TABLE_##table,
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
};

static const uint16_t encodings[] = {
#define OPCODE(name, mnemonic, encoding, ...) encoding,
#include "metadata/reader/opcodes.def"
#undef OPCODE
};

static uint32_t below(Mutator *mutator, uint32_t bound) {
    return bound ? (uint32_t)rand_r(&mutator->seed) % bound : 0;
}

static uint32_t any_row(Mutator *mutator, Table table) {
    return 1 + below(mutator, table_row_count(&mutator->image.metadata, table));
}

static uint32_t perturb(Mutator *mutator, uint32_t value) {
    static const uint32_t edges[] = {0,      1,      2,       8,       0x7F,      0x80,      0xFF,
                                     0x7FFF, 0xFFFF, 1 << 20, 1 << 27, INT32_MAX, UINT32_MAX};
    switch (below(mutator, 4)) {
    case 0: return edges[below(mutator, COUNT_OF(edges))];
    case 1: return value ^ 1U << below(mutator, 16);
    default: return value + below(mutator, 17) - 8;
    }
}

static void perturb_bytes(Mutator *mutator, Bytes bytes) {
    if (!bytes.size) return;
    uint32_t offset = below(mutator, bytes.size), width = 1U << below(mutator, 3), value = 0;
    if (width > bytes.size - offset) width = 1;
    memcpy(&value, bytes.data + offset, width);
    value = perturb(mutator, value);
    memcpy((uint8_t *)bytes.data + offset, &value, width);
}

static void mutate_cell(Mutator *mutator) {
    const Metadata *metadata = &mutator->image.metadata;
    Column column = below(mutator, COLUMN_COUNT);
    for (int tries = 0; tries < 64 && table_row_count(metadata, column_tables[column]) <= below(mutator, 4); tries++)
        column = below(mutator, COLUMN_COUNT);
    uint32_t row = any_row(mutator, column_tables[column]);
    uint32_t value = below(mutator, 2) ? table_cell(metadata, column, any_row(mutator, column_tables[column]))
                                       : perturb(mutator, table_cell(metadata, column, row));
    Bytes cell = table_cell_bytes(metadata, column, row);
    if (cell.size) memcpy((uint8_t *)cell.data, &value, cell.size);
}

static void mutate_blob(Mutator *mutator) {
    static const Column columns[] = {
        COLUMN_METHOD_DEF_SIGNATURE,      COLUMN_MEMBER_REF_SIGNATURE, COLUMN_FIELD_SIGNATURE,
        COLUMN_STAND_ALONE_SIG_SIGNATURE, COLUMN_TYPE_SPEC_SIGNATURE,  COLUMN_METHOD_SPEC_INSTANTIATION,
        COLUMN_CUSTOM_ATTRIBUTE_VALUE,
    };
    Column column = columns[below(mutator, COUNT_OF(columns))];
    Bytes blob = table_blob(&mutator->image.metadata, column, any_row(mutator, column_tables[column]));
    if (blob.size && below(mutator, 4))
        ((uint8_t *)blob.data)[below(mutator, blob.size)] = (uint8_t)below(mutator, ELEMENT_MVAR + 3);
    else
        perturb_bytes(mutator, blob);
}

static Bytes pick_body(Mutator *mutator, IlBody *body) {
    uint32_t rva = table_cell(&mutator->image.metadata, COLUMN_METHOD_DEF_RVA, any_row(mutator, TABLE_METHOD_DEF));
    Bytes bytes = image_at(&mutator->image, rva);
    if (!il_read_body(bytes, rva, &mutator->arena, body, &(Failure){0})) *body = (IlBody){0};
    return bytes;
}

// The header before the code, or the clauses after it.
static void mutate_frame(Mutator *mutator) {
    enum { SMALL_CLAUSE_SIZE = 12, SECTION_START = 8 };
    IlBody body;
    Bytes bytes = pick_body(mutator, &body);
    if (!body.code.size) return;
    uint32_t header = (uint32_t)(body.code.data - bytes.data), end = header + body.code.size;
    uint32_t clauses = SECTION_START + body.clauses.count * SMALL_CLAUSE_SIZE;
    bool has_clauses = body.clauses.count && clauses <= bytes.size - end;
    perturb_bytes(mutator, has_clauses ? (Bytes){bytes.data + end, clauses} : (Bytes){bytes.data, header});
}

// Its size is 0 when the method has none.
static Instruction pick_instruction(Mutator *mutator, Bytes code) {
    Instruction chosen = {0};
    IlInstruction next;
    for (uint32_t offset = 0, count = 0; offset < code.size && il_decode(code, offset, &next, &(Failure){0});
         offset = next.next)
        if (below(mutator, ++count) == 0)
            chosen = (Instruction){(uint8_t *)code.data + offset, next.next - offset, next};
    return chosen;
}

// Keeps the operand, so it looks for an opcode that takes one of the same size.
static void replace_opcode(Mutator *mutator, Bytes code, Instruction instruction) {
    bool is_long = instruction.bytes[0] == 0xFE;
    for (int tries = 0; tries < 64; tries++) {
        uint16_t encoding = encodings[below(mutator, COUNT_OF(encodings))];
        if ((encoding > 0xFF) != is_long) continue;
        instruction.bytes[is_long] = (uint8_t)encoding;
        IlInstruction changed;
        if (il_decode(code, instruction.decoded.offset, &changed, &(Failure){0}) &&
            changed.next == instruction.decoded.next)
            return;
    }
}

static void replace_operand(Mutator *mutator, Bytes code, Instruction instruction) {
    OpcodeFlow flow = opcode_flow(instruction.decoded.opcode);
    uint32_t size = instruction.size > sizeof(uint32_t) ? sizeof(uint32_t) : 1, operand;
    if (flow == FLOW_BRANCH || flow == FLOW_CONDITIONAL_BRANCH || flow == FLOW_SWITCH) {
        operand = pick_instruction(mutator, code).decoded.offset - instruction.decoded.next;
    } else if (table_has_row(&mutator->image.metadata, instruction.decoded.token)) {
        Table table = token_table(instruction.decoded.token);
        operand = (uint32_t)table << 24 | any_row(mutator, table);
    } else {
        operand = perturb(mutator, instruction.bytes[instruction.size - size]);
    }
    memcpy(instruction.bytes + instruction.size - size, &operand, size);
}

// Writes an instruction of any method over this one and as many more as it needs, with nops to fill.
static void graft_instruction(Mutator *mutator, Bytes code, Instruction instruction) {
    IlBody other;
    pick_body(mutator, &other);
    Instruction graft = pick_instruction(mutator, other.code);
    IlInstruction last = instruction.decoded;
    while (last.next - instruction.decoded.offset < graft.size)
        if (!il_decode(code, last.next, &last, &(Failure){0})) return;
    if (graft.size) memmove(instruction.bytes, graft.bytes, graft.size);
    memset(instruction.bytes + graft.size, 0, last.next - instruction.decoded.offset - graft.size);
}

static void mutate_code(Mutator *mutator) {
    static void (*const edits[])(Mutator *, Bytes, Instruction) = {replace_opcode, replace_operand, graft_instruction};
    IlBody body;
    pick_body(mutator, &body);
    Instruction instruction = pick_instruction(mutator, body.code);
    if (instruction.size) edits[below(mutator, COUNT_OF(edits))](mutator, body.code, instruction);
}

typedef VEC(uint8_t) Code;

static void append(Mutator *mutator, Code *code, uint32_t value, uint32_t size) {
    for (; size; size--, value >>= 8) VEC_PUSH(&mutator->arena, *code, (uint8_t)value);
}

static void append_opcode(Mutator *mutator, Code *code, Opcode opcode) {
    if (encodings[opcode] > 0xFF) append(mutator, code, encodings[opcode] >> 8, 1);
    append(mutator, code, encodings[opcode], 1);
}

static void append_load(Mutator *mutator, Code *code) {
    static const Opcode loads[] = {OP_LDARG_0, OP_LDARG_0, OP_LDARG_1,  OP_LDARG_1,   OP_LDARG_2,
                                   OP_LDARG_3, OP_LDNULL,  OP_LDC_I4_0, OP_LDC_I4_M1, OP_LDARGA_S};
    Opcode load = loads[below(mutator, COUNT_OF(loads))];
    append_opcode(mutator, code, load);
    if (load == OP_LDARGA_S) append(mutator, code, below(mutator, 3), 1);
}

// An instruction of some method, half the time with another opcode: tokens then mostly suit their instructions.
static void append_operation(Mutator *mutator, Code *code) {
    IlBody other;
    pick_body(mutator, &other);
    Instruction model = pick_instruction(mutator, other.code);
    OpcodeFlow flow = opcode_flow(model.decoded.opcode);
    if (!model.size || (flow != FLOW_NEXT && flow != FLOW_PREFIX)) return;
    Instruction copy = {arena_copy(&mutator->arena, model.bytes, model.size), model.size, {.next = model.size}};
    if (below(mutator, 2)) replace_opcode(mutator, (Bytes){copy.bytes, copy.size}, copy);
    for (uint32_t i = 0; i < copy.size; i++) append(mutator, code, copy.bytes[i], 1);
}

// Most edits unbalance the stack, and the method is refused. This one applies operations to operands of any type.
static void rewrite_method(Mutator *mutator) {
    IlBody body;
    pick_body(mutator, &body);
    Code code = {0};
    for (uint32_t i = 1 + below(mutator, 3); i > 0; i--) append_load(mutator, &code);
    do {
        if (below(mutator, 4) == 0) append_load(mutator, &code);
        append_operation(mutator, &code);
    } while (below(mutator, 3));
    append_opcode(mutator, &code, below(mutator, 2) ? OP_RET : OP_THROW);
    if (code.count > body.code.size) return;
    memset((uint8_t *)body.code.data, 0, body.code.size);
    memcpy((uint8_t *)body.code.data, code.items, code.count);
}

static void mutate_anywhere(Mutator *mutator) {
    perturb_bytes(mutator, mutator->image.file);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static void (*const mutations[])(Mutator *) = {rewrite_method, rewrite_method, rewrite_method, mutate_code,
                                                   mutate_code,    mutate_code,    mutate_code,    mutate_cell,
                                                   mutate_cell,    mutate_blob,    mutate_frame,   mutate_anywhere};
    Mutator mutator = {.seed = seed};
    Bytes file = {data, (uint32_t)size};
    if (metadata_parse(&mutator.image.metadata, file, &(Failure){0}) && below(&mutator, 2)) { // A PDB.
        mutate_cell(&mutator);
        return size;
    }
    if (below(&mutator, 32) == 0 || !image_parse(&mutator.image, file, &(Failure){0}))
        return LLVMFuzzerMutate(data, size, max_size);
    // Methods fail one by one, so several changes at once waste little. Each may move what the next one looks for.
    do {
        mutations[below(&mutator, COUNT_OF(mutations))](&mutator);
    } while (below(&mutator, 4) && image_parse(&mutator.image, file, &(Failure){0}));
    arena_release(&mutator.arena);
    return size;
}

// il.h: method bodies and their instructions (ECMA-335 II.25.4 and partition III).
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "metadata/reader/token.h"
#include "metadata/support/arena.h"
#include "metadata/support/bytes.h"
#include "metadata/support/failure.h"

// One constant for each mnemonic, in capitals with '_' for '.': OP_CONV_OVF_I4_UN, OP_CONSTRAINED.
typedef enum {
#define OPCODE(name, ...) OP_##name,
#include "metadata/reader/opcodes.def"
#undef OPCODE
} Opcode;

typedef enum {
    FLOW_NEXT,
    FLOW_PREFIX,
    FLOW_BRANCH, // br and leave
    FLOW_CONDITIONAL_BRANCH,
    FLOW_SWITCH,
    FLOW_END, // ret, jmp, throw, rethrow, endfinally and endfilter
} OpcodeFlow;

typedef enum {
    OPERAND_NONE,
    OPERAND_IMPLIED_INDEX,
    OPERAND_IMPLIED_INT,
    OPERAND_INDEX8,
    OPERAND_INDEX16,
    OPERAND_INT8,
    OPERAND_INT32,
    OPERAND_INT64,
    OPERAND_REAL32,
    OPERAND_REAL64,
    OPERAND_TOKEN,
    OPERAND_BRANCH8,
    OPERAND_BRANCH32,
    OPERAND_SWITCH,
} OperandKind;

const char *opcode_mnemonic(Opcode opcode);
OperandKind opcode_operand(Opcode opcode);
OpcodeFlow opcode_flow(Opcode opcode);
bool opcode_has_token(Opcode opcode);

// Short and implicit forms decode to their general one: ldarg.0 and ldarg.s to OP_LDARG, ldc.i4.m1 to OP_LDC_I4, br.s
// to OP_BR.
typedef struct {
    Opcode opcode, written_as;
    uint32_t offset, next;
    union {
        int64_t integer;
        double real;
        uint32_t index;  // Of an argument or a local.
        uint32_t target; // Of a branch: an offset inside the code.
        Token token;
        struct {
            uint32_t count;
            const uint8_t *deltas;
        } cases;
    };
} IlInstruction;

// Fails on an unknown opcode, a truncated operand, or a target outside the code.
bool il_decode(Bytes code, uint32_t offset, IlInstruction *instruction, Failure *failure);
uint32_t il_switch_target(const IlInstruction *instruction, uint32_t index);

typedef enum { CLAUSE_CATCH = 0, CLAUSE_FILTER = 1, CLAUSE_FINALLY = 2, CLAUSE_FAULT = 4 } IlClauseKind;

// All offsets lie inside the code, ends are exclusive, and no range is empty.
typedef struct {
    IlClauseKind kind;
    uint32_t try_start, try_end, handler_start, handler_end;
    uint32_t filter_start; // A filter ends where its handler starts.
    Token catch_type;
} IlClause;

typedef struct {
    Bytes code;
    uint32_t max_stack;
    bool init_locals;
    Token locals;
    struct {
        const IlClause *items; // Inner ones first.
        uint32_t count;
    } clauses;
} IlBody;

// `bytes` start at the body's header, whose RVA is `rva`. The clauses are put in the arena.
bool il_read_body(Bytes bytes, uint32_t rva, Arena *arena, IlBody *body, Failure *failure);

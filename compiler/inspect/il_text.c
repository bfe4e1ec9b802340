// A method's declaration and instructions.
#include <inttypes.h>

#include "compiler/inspect/listing.h"
#include "metadata/reader/flags.h"
#include "metadata/reader/il.h"
#include "metadata/support/vec.h"

static void list_flags(Listing *listing, uint32_t flags) {
    static const char *const accesses[METHOD_ACCESS_MASK + 1] = {
        "privatescope", "private", "famandassem", "assembly", "family", "famorassem", "public", "access7"};
    static const struct {
        uint32_t flag;
        const char *word;
    } words[] = {{METHOD_STATIC, "static"},     {METHOD_FINAL, "final"},     {METHOD_NEW_SLOT, "newslot"},
                 {METHOD_ABSTRACT, "abstract"}, {METHOD_VIRTUAL, "virtual"}, {METHOD_PINVOKE, "pinvokeimpl"}};
    fprintf(listing->out, "%s ", accesses[flags & METHOD_ACCESS_MASK]);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (flags & words[i].flag) fprintf(listing->out, "%s ", words[i].word);
}

static void list_cases(Listing *listing, const IlInstruction *instruction) {
    putc('(', listing->out);
    for (uint32_t i = 0; i < instruction->cases.count; i++)
        fprintf(listing->out, "%sIL_%04x", i ? ", " : "", il_switch_target(instruction, i));
    putc(')', listing->out);
}

static void list_instruction(Listing *listing, const IlInstruction *instruction) {
    FILE *out = listing->out;
    OperandKind operand = opcode_operand(instruction->written_as);
    fprintf(out, operand <= OPERAND_IMPLIED_INT ? "  IL_%04x: %s" : "  IL_%04x: %-10s ", instruction->offset,
            opcode_mnemonic(instruction->written_as));
    switch (operand) {
    case OPERAND_NONE:
    case OPERAND_IMPLIED_INDEX:
    case OPERAND_IMPLIED_INT: break;
    case OPERAND_INDEX8:
    case OPERAND_INDEX16: fprintf(out, "%u", instruction->index); break;
    case OPERAND_INT8:
    case OPERAND_INT32:
    case OPERAND_INT64: fprintf(out, "%" PRId64, instruction->integer); break;
    case OPERAND_REAL32: fprintf(out, "%.9g", instruction->real); break;
    case OPERAND_REAL64: fprintf(out, "%.17g", instruction->real); break;
    case OPERAND_BRANCH8:
    case OPERAND_BRANCH32: fprintf(out, "IL_%04x", instruction->target); break;
    case OPERAND_SWITCH: list_cases(listing, instruction); break;
    case OPERAND_TOKEN: list_token(listing, instruction->token); fprintf(out, " // 0x%08x", instruction->token.value);
    }
    putc('\n', out);
}

static void list_clause(Listing *listing, const IlClause *clause) {
    FILE *out = listing->out;
    fprintf(out, "  .try IL_%04x to IL_%04x ", clause->try_start, clause->try_end);
    switch (clause->kind) {
    case CLAUSE_FILTER: fprintf(out, "filter IL_%04x", clause->filter_start); break;
    case CLAUSE_FINALLY: fputs("finally", out); break;
    case CLAUSE_FAULT: fputs("fault", out); break;
    case CLAUSE_CATCH: fputs("catch ", out); list_token(listing, clause->catch_type);
    }
    fprintf(out, " handler IL_%04x to IL_%04x\n", clause->handler_start, clause->handler_end);
}

static bool list_body(Listing *listing, uint32_t rva, Arena *scratch, Failure *failure) {
    IlBody body;
    if (!il_read_body(image_at(listing->image, rva), rva, scratch, &body, failure)) return false;
    fprintf(listing->out, "  .maxstack %u\n", body.max_stack);
    if (token_row(body.locals)) {
        fputs(body.init_locals ? "  .locals init " : "  .locals ", listing->out);
        list_token(listing, body.locals);
        putc('\n', listing->out);
    }
    IlInstruction instruction;
    for (uint32_t offset = 0; offset < body.code.size; offset = instruction.next) {
        if (!il_decode(body.code, offset, &instruction, failure)) return false;
        list_instruction(listing, &instruction);
    }
    EACH (clause, body.clauses) list_clause(listing, clause);
    return true;
}

void list_method(Listing *listing, uint32_t row) {
    const Metadata *metadata = listing->metadata;
    Token token = make_token(TABLE_METHOD_DEF, row);
    fputs(".method ", listing->out);
    list_flags(listing, table_cell(metadata, COLUMN_METHOD_DEF_FLAGS, row));
    list_token(listing, token);
    fprintf(listing->out, " // 0x%08x\n{\n", token.value);
    uint32_t rva = table_cell(metadata, COLUMN_METHOD_DEF_RVA, row);
    bool is_il = !(table_cell(metadata, COLUMN_METHOD_DEF_IMPL_FLAGS, row) & METHOD_IMPL_CODE_TYPE_MASK);
    Arena scratch = {0};
    Failure failure = {0};
    if (rva && is_il && !list_body(listing, rva, &scratch, &failure)) {
        list_damage(listing, "the body of 0x%08x: %s", token.value, failure.message);
        putc('\n', listing->out);
    }
    arena_release(&scratch);
    fputs("}\n", listing->out);
}

// Landing pads, and the table (the LSDA of the Itanium C++ ABI) by which the unwinder finds them. A region's selector
// is one more than its id.
#include "compiler/jit/emitter.h"
#include "runtime/abi/calls.h"

// Each pad tries its own region and goes on to its parent's. The flight stays in rax, and the selector in edx.
void emit_pads(Emitter *emitter) {
    Assembler *code = emitter->code;
    emitter->region = NULL;
    EACH (each, emitter->plan.function->regions) {
        const IrRegion *region = *each;
        const Label *handler = &emitter->blocks[region->handler->id];
        x86_bind(code, &emitter->pads[region->id]);
        if (region->kind == IR_REGION_CLEANUP) {
            x86_jump(code, ALWAYS, handler);
            continue;
        }
        x86_with_constant(code, X86_CMP, 4, in_register(RDX), (int32_t)region->id + 1);
        x86_jump(code, IF_EQUAL, handler);
        if (region->parent)
            x86_jump(code, ALWAYS, &emitter->pads[region->parent->id]);
        else
            emit_resume(emitter, in_register(RAX), 0);
    }
}

// Every LEB128 number here is padded to one size, so that all offsets are known beforehand.
enum { NUMBER_SIZE = 5, ACTION_SIZE = 2 * NUMBER_SIZE, CALL_SITE_SIZE = 3 * sizeof(uint32_t) + NUMBER_SIZE };

static void put_number(Assembler *code, int64_t number) {
    for (int i = 1; i <= NUMBER_SIZE; i++, number >>= 7) x86_number(code, (number & 0x7F) | (i < NUMBER_SIZE) << 7, 1);
}

static void put_clause(Emitter *emitter, const IrRegion *region) {
    CilcClause clause = {.unwraps = region->unwraps};
    if (region->kind == IR_REGION_CATCH)
        clause.type = (const CilcMethodTable *)address_of_symbol(emitter, region->selector);
    if (region->kind == IR_REGION_FILTER) clause.filter = (const void *)address_of_symbol(emitter, region->selector);
    for (size_t i = 0; i < sizeof clause; i++) x86_number(emitter->code, ((const uint8_t *)&clause)[i], 1);
}

// Calls that follow each other in one region share an entry. Gives the number of entries, and writes them if asked.
static uint32_t list_call_sites(Emitter *emitter, bool writes) {
    const JitCall *calls = emitter->result->calls.items;
    uint32_t count = 0;
    for (uint32_t first = 0, last = 0; first < emitter->result->calls.count; first = ++last) {
        const IrRegion *region = calls[first].region;
        while (last + 1 < emitter->result->calls.count && calls[last + 1].region == region) last++;
        count += region != NULL;
        if (!region || !writes) continue;
        x86_number(emitter->code, calls[first].end - 1, sizeof(uint32_t));
        x86_number(emitter->code, calls[last].end - calls[first].end + 1, sizeof(uint32_t));
        x86_number(emitter->code, emitter->pads[region->id].offset, sizeof(uint32_t));
        put_number(emitter->code, region->id * ACTION_SIZE + 1);
    }
    return count;
}

static void put_action(Assembler *code, const IrRegion *region) {
    put_number(code, region->kind == IR_REGION_CLEANUP ? 0 : region->id + 1);
    put_number(code, region->parent ? ((int64_t)region->parent->id - region->id) * ACTION_SIZE - NUMBER_SIZE : 0);
}

void emit_pad_table(Emitter *emitter) {
    enum { ENCODING_ADDRESS = 0x00, ENCODING_32_BITS = 0x03, ENCODING_NONE = 0xFF };
    Assembler *code = emitter->code;
    const IrFunction *function = emitter->plan.function;
    uint32_t count = function->regions.count;
    if (!count) return;
    x86_align(code, _Alignof(CilcClause));
    uintptr_t clauses = code->origin + code->bytes.count;
    EACH (region, function->regions) put_clause(emitter, *region);

    emitter->result->pad_table = code->bytes.count;
    uint32_t sites_size = list_call_sites(emitter, false) * CALL_SITE_SIZE;
    x86_number(code, ENCODING_NONE, 1);
    x86_number(code, ENCODING_ADDRESS, 1);
    put_number(code, 1 + NUMBER_SIZE + sites_size + count * (ACTION_SIZE + sizeof(void *)));
    x86_number(code, ENCODING_32_BITS, 1);
    put_number(code, sites_size);
    list_call_sites(emitter, true);
    EACH (region, function->regions) put_action(code, *region);
    for (uint32_t id = count; id--;) x86_number(code, clauses + id * sizeof(CilcClause), sizeof(void *));
}

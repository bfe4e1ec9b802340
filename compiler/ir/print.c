#include "compiler/ir/print.h"

#include <inttypes.h>

#include "compiler/ir/lanes.h"
#include "metadata/types/names.h"

static const char *const op_names[] = {
#define IR_OP(name, text, effect) text,
#include "compiler/ir/operations.def"
#undef IR_OP
};
static const char *const type_names[] = {"void",   "i32",  "i64",  "f32", "f64", "ref", "ptr",
                                         "header", "v128", "v256", "i8",  "u8",  "i16", "u16"};
static const char *const condition_names[] = {"eq", "ne", "lt", "le", "gt", "ge", "ult", "ule", "ugt", "uge"};
static const char *const alias_names[] = {"any",     "constant", "header", "length", "runtime",
                                          "unknown", "element",  "static", "field"};
static const char *const flag_names[] = {"volatile", "unaligned", "nonnull",  "inbounds", "signed",
                                         "tail",     "nounwind",  "pure",     "noreturn", "cold",
                                         "negated",  "ofobject",  "enumcode", "checked",  "lowerbound"};
static const char *const lane_names[] = {"none", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
static const char *const region_names[] = {"catch", "filter", "cleanup"};

static void print_operand(FILE *out, const IrValue *value) {
    switch (value->op) {
    case IR_CONSTANT: fprintf(out, "%s:%" PRId64, type_names[value->type], value->integer); break;
    case IR_SYMBOL:
        fprintf(out, "@\"%s\"", value->symbol->name);
        if (value->addend) fprintf(out, "+%" PRId32, value->addend);
        break;
    case IR_SLOT: fprintf(out, "slot%" PRIu32, value->slot->id); break;
    case IR_PARAMETER: fprintf(out, "parameter%" PRIu32, value->index); break;
    default: fprintf(out, "%%%" PRIu32, value->id);
    }
}

static void print_lanes(FILE *out, const IrValue *value) {
    if (value->op == IR_INTRINSIC) fprintf(out, " %s", value->intrinsic);
    if (value->op == IR_LANEWISE) fprintf(out, " %s", op_names[value->lane_op]);
    if (value->lane_op == IR_COMPARE) fprintf(out, " %s", condition_names[value->lane_condition]);
    fprintf(out, " %s", lane_names[value->lane]);
    if (value->op == IR_CONVERT_LANES) fprintf(out, " to %s", lane_names[value->result_lane]);
    for (uint32_t i = 0; value->op == IR_SHUFFLE && i < ir_lane_count(value->type, value->lane); i++)
        fprintf(out, "%c%u", i ? '.' : ' ', value->sources[i]);
}

static void print_details(FILE *out, const IrValue *value) {
    if (value->op >= IR_VECTOR && value->op <= IR_INTRINSIC) print_lanes(out, value);
    switch (value->op) {
    case IR_COMPARE: fprintf(out, " %s", condition_names[value->condition]); break;
    case IR_MATH: fprintf(out, " %s", value->intrinsic); break;
    case IR_NARROW: fprintf(out, " %s", type_names[value->memory_type]); break;
    case IR_ELEMENT:
    case IR_ALLOCATE:
    case IR_ALLOCATE_ARRAY: fprintf(out, " size=%" PRId64, value->integer); break;
    case IR_RESULT: fprintf(out, " %" PRIu32, value->index); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_EXCHANGE:
    case IR_EXCHANGE_ADD:
    case IR_COMPARE_EXCHANGE:
        fprintf(out, " %s %s+%" PRId32, type_names[value->memory_type], alias_names[value->alias], value->offset);
        break;
    case IR_VIRTUAL_TARGET: fprintf(out, " \"%s\"", method_unique_name(value->callee)); break;
    case IR_DELEGATE_TARGET:
    case IR_IS_INSTANCE:
    case IR_INITIALIZE: fprintf(out, " \"%s\"", type_unique_name(value->class_type)); break;
    case IR_STATIC_ADDRESS: fprintf(out, " \"%s\"", field_unique_name(value->field)); break;
    default: break;
    }
}

static void print_instruction(FILE *out, const IrValue *value) {
    fprintf(out, "  IL_%04" PRIx32 "  ", value->il_offset);
    if (value->type != IR_VOID) fprintf(out, "%%%" PRIu32 ":%s = ", value->id, type_names[value->type]);
    fputs(op_names[value->op], out);
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (value->flags & (1U << i)) fprintf(out, " %s", flag_names[i]);
    print_details(out, value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        fputs(i ? ", " : " ", out);
        print_operand(out, value->operands[i]);
    }
    if (ir_has_targets(value))
        for (uint32_t i = 0; i < value->target_count; i++) fprintf(out, " block%" PRIu32, value->targets[i]->id);
    fputc('\n', out);
}

static void print_types(FILE *out, const IrType *types, uint32_t count) {
    fputc('(', out);
    for (uint32_t i = 0; i < count; i++) fprintf(out, "%s%s", i ? ", " : "", type_names[types[i]]);
    fputc(')', out);
}

static void print_region(FILE *out, const IrRegion *region) {
    fprintf(out, "  region%" PRIu32 ": %s", region->id, region_names[region->kind]);
    if (region->selector) fprintf(out, " @\"%s\"", region->selector->name);
    fprintf(out, " -> block%" PRIu32, region->handler->id);
    if (region->parent) fprintf(out, " in region%" PRIu32, region->parent->id);
    fputc('\n', out);
}

void ir_print(FILE *out, const IrFunction *function) {
    fprintf(out, "function \"%s\" ", function->symbol->name);
    print_types(out, function->signature->parameters, function->signature->parameter_count);
    fputs(" -> ", out);
    print_types(out, function->signature->results, function->signature->result_count);
    fputc('\n', out);
    EACH (slot, function->slots)
        fprintf(out, "  slot%" PRIu32 ": %" PRIu32 " bytes%s\n", (*slot)->id, (*slot)->size,
                (*slot)->is_pinning ? ", pinning" : "");
    EACH (region, function->regions) print_region(out, *region);
    EACH_BLOCK (block, function) {
        fprintf(out, "block%" PRIu32, block->id);
        if (block->region) fprintf(out, " in region%" PRIu32, block->region->id);
        fputs(":\n", out);
        EACH_INSTRUCTION (value, block) print_instruction(out, value);
    }
    fputc('\n', out);
}

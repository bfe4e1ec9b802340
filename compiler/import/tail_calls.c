// Calls that reuse their caller's frame (ECMA-335 III.2.4), whatever the two signatures are.
#include <stddef.h>

#include "compiler/import/import.h"
#include "runtime/abi/calls.h"

static bool same_register_class(IrType left, IrType right) {
    return left == right || (ir_is_pointer(left) && ir_is_pointer(right));
}

static bool same_types(const IrType *left, uint32_t left_count, const IrType *right, uint32_t right_count) {
    for (uint32_t i = 0; i < left_count && left_count == right_count; i++)
        if (!same_register_class(left[i], right[i])) return false;
    return left_count == right_count;
}

static bool points_into_frame(const IrValue *value) {
    while (value->op == IR_OFFSET || value->op == IR_ELEMENT) value = value->operands[0];
    return value->op == IR_SLOT || value->op == IR_STACK_ALLOCATE;
}

static bool returns_alike(const Abi *own, const Abi *callee) {
    if (own->result->is_struct || callee->result->is_struct) return own->result == callee->result;
    return own->result->count == callee->result->count &&
           (!own->result->count || same_register_class(own->result->pieces[0].type, callee->result->pieces[0].type));
}

bool can_tail_call(Import *import, const Abi *abi, const Item *arguments) {
    if (import->builder.block->region || !returns_alike(import->abi, abi) ||
        abi->signature->parameter_count > CILC_TAIL_STACK_WORDS)
        return false;
    for (uint32_t i = 0; i < abi->count; i++) {
        Item argument = arguments[i];
        if (argument.kind == ITEM_ADDRESS && points_into_frame(argument.address.base)) return false;
        if (argument.kind == ITEM_SCALAR && points_into_frame(argument.value)) return false;
        bool needs_box = argument.kind == ITEM_MEMORY && points_into_frame(argument.address.base);
        if (needs_box && type_is_byref_like(argument.known.type)) return false;
    }
    return true;
}

// A struct that is passed by pointer must outlive the frame, so its copy moves to the heap.
IrValue *lasting_copy(Import *import, IrAddress copy, Type *type) {
    if (!points_into_frame(copy.base)) return ir_address_value(&import->builder, copy);
    IrAddress box = ir_at(allocate_object(import, type).value, sizeof(CilcObject), ALIAS_UNKNOWN);
    copy_value(import, type, box, copy);
    return ir_address_value(&import->builder, box);
}

static bool uses_stack(const IrSignature *signature) {
    uint32_t floats = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) floats += ir_is_float(signature->parameters[i]);
    return floats > CILC_FLOAT_REGISTERS || signature->parameter_count - floats > CILC_INTEGER_REGISTERS;
}

// The record is a thread static, so the collector sees the references in it.
static IrValue *write_record(Import *import, const IrSignature *signature, IrValue *code, IrValue *const *values) {
    IrBuilder *builder = &import->builder;
    Type *holder = assembly_find_type(import->importer->overlay.assembly, "Cilc", "TailCalls");
    IrValue *record = ir_address_value(builder, static_field_address(import, core_field(import, holder, "Pending")));
    uint32_t integers = 0, floats = 0, words = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        IrValue *value = values[i]->type == IR_REF ? ir_reinterpret(builder, IR_PTR, values[i]) : values[i];
        size_t offset;
        if (ir_is_float(value->type) && floats < CILC_FLOAT_REGISTERS)
            offset = offsetof(CilcTailCall, floats) + floats++ * sizeof(uint64_t);
        else if (!ir_is_float(value->type) && integers < CILC_INTEGER_REGISTERS)
            offset = offsetof(CilcTailCall, integers) + integers++ * sizeof(uint64_t);
        else
            offset = offsetof(CilcTailCall, stack) + words++ * sizeof(uint64_t);
        ir_store(builder, value->type, ir_at(record, offset, ALIAS_ANY), value);
    }
    ir_store(builder, IR_PTR, ir_at(record, offsetof(CilcTailCall, code), ALIAS_ANY), code);
    ir_store(builder, IR_I64, ir_at(record, offsetof(CilcTailCall, stack_words), ALIAS_ANY),
             ir_constant(builder, IR_I64, words));
    return record;
}

// LLVM jumps only when the callee's stack arguments fit exactly where the caller's own are, or there are none.
void emit_tail_call(Import *import, const IrSignature *signature, IrValue *code, IrValue *const *values) {
    IrBuilder *builder = &import->builder;
    const IrSignature *own = builder->function->signature;
    IrValue *call, *results[IR_MAX_RESULTS];
    if (!uses_stack(signature) ||
        same_types(signature->parameters, signature->parameter_count, own->parameters, own->parameter_count)) {
        call = ir_call(builder, signature, code, values);
    } else {
        static const IrType pointer = IR_PTR;
        IrSignature *through_record = arena_copy(builder->arena, signature, sizeof *signature);
        through_record->parameter_count = 1;
        through_record->parameters = &pointer;
        IrValue *record = write_record(import, signature, code, values);
        const Symbol *dispatcher = symbol_of_text(import->symbols, SYMBOL_EXTERNAL, "cilc_tail_call");
        call = ir_call(builder, through_record, ir_symbol(builder, IR_PTR, dispatcher, 0), &record);
    }
    call->flags = IR_TAIL;
    for (uint32_t i = 0; i < own->result_count; i++)
        results[i] = ir_reinterpret(builder, own->results[i], ir_result(builder, call, i));
    ir_emit(builder, IR_RETURN, IR_VOID, own->result_count, results);
    end_block(import);
}

// Takes each instruction's operands from the stack and its token, and hands them to the file that knows the operation.
#include "compiler/import/flow.h"
#include "metadata/types/dynamic.h"
#include "metadata/types/layout.h"

// What the opcodes of a family differ in.
typedef struct {
    KnownType type;
    ElementType target;
    IrOp op;
    IrCondition condition;
    bool is_signed;
} Variant;

// clang-format off
#define TYPED(suffix, known) [OP_LDIND_##suffix] = {.type = KNOWN_##known}, [OP_LDELEM_##suffix] = {.type = KNOWN_##known}
#define STORED(suffix, known) TYPED(suffix, known), \
    [OP_STIND_##suffix] = {.type = KNOWN_##known}, [OP_STELEM_##suffix] = {.type = KNOWN_##known}
#define CONVERTED(suffix) [OP_CONV_##suffix] = {.target = ELEMENT_##suffix}, \
    [OP_CONV_OVF_##suffix] = {.target = ELEMENT_##suffix, .is_signed = true}, \
    [OP_CONV_OVF_##suffix##_UN] = {.target = ELEMENT_##suffix}
#define CHECKED(name, operation) [OP_##name] = {.op = IR_##operation}, \
    [OP_##name##_OVF] = {.op = IR_##operation, .is_signed = true}, [OP_##name##_OVF_UN] = {.op = IR_##operation}
#define ORDERED(name) [OP_B##name] = {.condition = IR_##name}, [OP_B##name##_UN] = {.condition = IR_U##name}
static const Variant variants[] = {
    STORED(I1, SBYTE), STORED(I2, INT16), STORED(I4, INT32), STORED(I8, INT64), STORED(I, INTPTR), STORED(R4, SINGLE),
    STORED(R8, DOUBLE), STORED(REF, OBJECT), TYPED(U1, BYTE), TYPED(U2, UINT16), TYPED(U4, UINT32),
    CONVERTED(I1), CONVERTED(I2), CONVERTED(I4), CONVERTED(I8), CONVERTED(I),
    CONVERTED(U1), CONVERTED(U2), CONVERTED(U4), CONVERTED(U8), CONVERTED(U),
    [OP_CONV_R4] = {.target = ELEMENT_R4}, [OP_CONV_R8] = {.target = ELEMENT_R8},
    CHECKED(ADD, ADD), CHECKED(SUB, SUBTRACT), CHECKED(MUL, MULTIPLY),
    [OP_DIV] = {.op = IR_DIVIDE}, [OP_DIV_UN] = {.op = IR_DIVIDE_UNSIGNED},
    [OP_REM] = {.op = IR_REMAINDER}, [OP_REM_UN] = {.op = IR_REMAINDER_UNSIGNED},
    [OP_AND] = {.op = IR_AND}, [OP_OR] = {.op = IR_OR}, [OP_XOR] = {.op = IR_XOR},
    [OP_SHL] = {.op = IR_SHIFT_LEFT}, [OP_SHR] = {.op = IR_SHIFT_RIGHT}, [OP_SHR_UN] = {.op = IR_SHIFT_RIGHT_UNSIGNED},
    ORDERED(LT), ORDERED(LE), ORDERED(GT), ORDERED(GE), [OP_BEQ] = {.condition = IR_EQ}, [OP_BNE_UN] = {.condition = IR_NE},
    [OP_CEQ] = {.condition = IR_EQ}, [OP_CLT] = {.condition = IR_LT}, [OP_CLT_UN] = {.condition = IR_ULT},
    [OP_CGT] = {.condition = IR_GT}, [OP_CGT_UN] = {.condition = IR_UGT},
};
// clang-format on

static void *resolved(Import *import, void *entity) {
    if (!entity) import_abandon(import);
    return entity;
}

static Type *type_operand(Import *import, const IlInstruction *instruction) {
    Type *type = resolved(import, resolve_type(import->context, instruction->token, &import->failure));
    if (type->is_open) import_invalid(import);
    return type;
}

static Method *method_operand(Import *import, const IlInstruction *instruction) {
    Method *method = resolved(import, resolve_method(import->context, instruction->token, &import->failure));
    bool is_open = method->owner->is_open;
    EACH (argument, method->arguments) is_open |= (*argument)->is_open;
    if (is_open) import_invalid(import);
    if (method_signature(method)->convention == CONVENTION_VARARG) {
        fail(&import->failure, FAILURE_INVALID_PROGRAM, "Vararg calling convention not supported.");
        import_abandon(import);
    }
    return method;
}

static Field *field_operand(Import *import, const IlInstruction *instruction) {
    Field *field = resolved(import, resolve_field(import->context, instruction->token, &import->failure));
    if (field->owner->is_open) import_invalid(import);
    return field;
}

// The type that a load or store names by its suffix or its token.
static Type *accessed_type(Import *import, const IlInstruction *instruction) {
    Opcode opcode = instruction->opcode;
    bool has_token = opcode == OP_LDOBJ || opcode == OP_STOBJ || opcode == OP_LDELEM || opcode == OP_STELEM;
    Type *type = has_token ? type_operand(import, instruction) : known(import, variants[opcode].type);
    if (!shape(import, type)->size) import_invalid(import);
    return type;
}

static void import_dup(Import *import) {
    Item item = item_settle(import, pop(import));
    push(import, item);
    push(import, item.kind == ITEM_MEMORY ? load_value(import, item.known.type, item.address) : item);
}

// A box is made only when it is used, but one of a ref struct fails even if it is not.
static void import_pop(Import *import) {
    Item item = pop(import);
    if (item.kind == ITEM_BOX && type_is_byref_like(item.known.type)) item_settle(import, item);
}

static void import_binary(Import *import, const IlInstruction *instruction) {
    Variant variant = variants[instruction->opcode];
    Item right = pop(import), left = pop(import);
    bool is_shift = variant.op >= IR_SHIFT_LEFT && variant.op <= IR_SHIFT_RIGHT_UNSIGNED;
    push(import, (is_shift ? shift_operation : binary_operation)(import, variant.op, left, right));
}

static void import_checked(Import *import, const IlInstruction *instruction) {
    Item right = pop(import), left = pop(import);
    push(import, checked_operation(import, variants[instruction->opcode].op, variants[instruction->opcode].is_signed,
                                   left, right));
}

static IrValue *import_comparison(Import *import, const IlInstruction *instruction) {
    Item right = pop(import), left = pop(import);
    return compare_items(import, variants[instruction->opcode].condition, left, right);
}

// Followed by conv.r4 it rounds once, as on .NET.
static void import_unsigned_to_real(Import *import, const IlInstruction *instruction) {
    bool to_single = decode(import, instruction->next).opcode == OP_CONV_R4;
    push(import, convert_unsigned_to_real(import, to_single ? IR_F32 : IR_F64, pop(import)));
}

// `tested` is known not to be null where the condition holds.
static void branch(Import *import, IrValue *condition, uint32_t if_true, uint32_t if_false, const Item *tested) {
    IrBuilder *builder = &import->builder;
    if (ir_is_non_null(condition) || condition->op == IR_CONSTANT) {
        ir_jump(builder, flow_to(import, ir_is_non_null(condition) ? if_true : if_false));
        return;
    }
    IrBlock *false_block = flow_to(import, if_false);
    if (tested && ir_is_pointer(condition->type)) learn_non_null(import, *tested);
    ir_branch(builder, condition, flow_to(import, if_true), false_block);
}

static void import_branch_on_value(Import *import, const IlInstruction *instruction) {
    Item item = pop(import);
    IrValue *condition = test_not_null(import, item);
    if (instruction->opcode == OP_BRTRUE)
        branch(import, condition, instruction->target, instruction->next, &item);
    else
        branch(import, condition, instruction->next, instruction->target, &item);
}

static void import_switch(Import *import, const IlInstruction *instruction) {
    IrBuilder *builder = &import->builder;
    uint32_t count = instruction->cases.count;
    Item item = pop(import);
    IrValue *index = item_value(import, item);
    if (index->type != IR_I32) {
        index = item_as(import, item, IR_I64);
        index = ir_select(builder, ir_compare_constant(builder, IR_ULT, index, count),
                          ir_convert(builder, IR_I32, index, false), ir_constant(builder, IR_I32, count));
    }
    if (index->op == IR_CONSTANT) {
        uint32_t chosen = (uint32_t)index->integer;
        ir_jump(builder, flow_to(import, chosen < count ? il_switch_target(instruction, chosen) : instruction->next));
        return;
    }
    IrBlock **targets = ARENA_ARRAY(&import->scratch, IrBlock *, count + 1);
    for (uint32_t i = 0; i <= count; i++)
        targets[i] = flow_to(import, i < count ? il_switch_target(instruction, i) : instruction->next);
    ir_switch(builder, index, count + 1, targets);
}

static void import_return(Import *import, Item result) {
    if (import->symbol->kind == SYMBOL_FILTER || import->builder.block->region || import->flow->depth)
        import_invalid(import);
    // Boxing may throw, and must do so while the frame is linked.
    result = item_settle(import, result);
    unlink_filter_frame(import);
    return_item(import, result);
}

static Item *pop_arguments(Import *import, const Signature *signature, uint32_t spare) {
    return pop_many(import, signature->has_this + signature->parameters.count, spare);
}

// A method that must unlock, unpin or unlink something keeps its frame, as on .NET.
static bool may_leave_frame(Import *import) {
    Flow *flow = import->flow;
    for (uint32_t i = 0; i < flow->variable_count; i++)
        if (flow->variables[i].is_pinned) return false;
    return import->symbol->kind == SYMBOL_METHOD && !flow->frame;
}

// .NET optimises a DynamicMethod from its first call, and makes a jump of a call before `ret`. Compiled expressions
// that recurse, which they do through a delegate, rely on that.
static bool is_implied_tail_call(Import *import, const IlInstruction *call, Method *callee) {
    Flow *flow = import->flow;
    return method_as_dynamic(import->context) && (method_as_dynamic(callee) || type_is_delegate(callee->owner)) &&
           call->next < flow->body.code.size && decode(import, call->next).opcode == OP_RET && !flow->depth &&
           !flow->exposes_frame && may_leave_frame(import);
}

static void import_call(Import *import, const IlInstruction *instruction) {
    Method *method = method_operand(import, instruction);
    Type *constrained = import->prefixes.constrained;
    Item *arguments = pop_arguments(import, method_signature(method), 0);
    if (is_implied_tail_call(import, instruction, method)) import->prefixes.is_tail = true;
    if (constrained && (method->flags & METHOD_STATIC))
        push(import, call_method(import, resolve_static_virtual(import, constrained, method), arguments));
    else if (constrained)
        push(import, call_constrained(import, constrained, method, arguments));
    else if (instruction->opcode == OP_CALLVIRT)
        push(import, call_virtual(import, method, arguments));
    else
        push(import, call_non_virtually(import, method, arguments));
}

static void import_calli(Import *import, const IlInstruction *instruction) {
    const Signature *signature = resolve_call_signature(import->context, instruction->token, &import->failure);
    if (!signature) import_abandon(import);
    Item code = pop(import), *arguments = pop_arguments(import, signature, 1);
    arguments[0] = code;
    if (signature->convention == CONVENTION_UNMANAGED) {
        push(import, call_native_pointer(import, signature, arguments));
        return;
    }
    Type *self = signature->has_this ? type_pointer_to(known(import, KNOWN_VOID)) : NULL;
    const Abi *abi = abi_of_signature(&import->importer->shapes, signature, self);
    push(import, call_code(import, abi, check_not_null(import, code), arguments + 1));
}

static void import_jmp(Import *import, const IlInstruction *instruction) {
    Flow *flow = import->flow;
    Method *method = method_operand(import, instruction);
    if (abi_of_method(&import->importer->shapes, method)->count != flow->argument_count) import_invalid(import);
    Item *arguments = ARENA_ARRAY(&import->scratch, Item, flow->argument_count);
    for (uint32_t i = 0; i < flow->argument_count; i++) arguments[i] = load_variable(import, &flow->variables[i]);
    import->prefixes.is_tail = may_leave_frame(import);
    import_return(import, call_method(import, method, arguments));
}

static void import_newobj(Import *import, const IlInstruction *instruction) {
    Method *constructor = method_operand(import, instruction);
    push(import,
         construct_object(import, constructor, pop_many(import, method_signature(constructor)->parameters.count, 1)));
}

static void import_ldftn(Import *import, const IlInstruction *instruction) {
    Method *method = method_operand(import, instruction);
    if (import->prefixes.constrained) method = resolve_static_virtual(import, import->prefixes.constrained, method);
    push(import, address_of_method(import, method));
}

static void import_ldstr(Import *import, const IlInstruction *instruction) {
    Bytes utf16;
    if (!resolve_string(import->context, instruction->token, &utf16, &import->failure)) import_abandon(import);
    push(import, item_string(import, utf16));
}

static void import_ldtoken(Import *import, const IlInstruction *instruction) {
    Member member;
    if (!resolve_member(import->context, instruction->token, &member, &import->failure)) import_abandon(import);
    if (member.type) {
        IrValue *object = item_type_object(import, member.type).value;
        push(import, item_typed(import, shape(import, known(import, KNOWN_RUNTIME_TYPE_HANDLE)), &object));
        return;
    }
    Type *handle = known(import, member.method ? KNOWN_RUNTIME_METHOD_HANDLE : KNOWN_RUNTIME_FIELD_HANDLE);
    push(import, (Item){.kind = ITEM_TOKEN, .known.type = handle, .member = member});
}

static void import_store_field(Import *import, const IlInstruction *instruction) {
    Field *field = field_operand(import, instruction);
    Item value = item_settle(import, pop(import));
    IrAddress address = instruction->opcode == OP_STSFLD ? static_field_address(import, field)
                                                         : instance_field_address(import, field, pop(import));
    store_value(import, field_type(field), address, value);
}

static void import_store_indirect(Import *import, const IlInstruction *instruction) {
    Item value = item_settle(import, pop(import));
    store_value(import, accessed_type(import, instruction), item_dereference(import, pop(import)), value);
}

static void import_cpobj(Import *import, const IlInstruction *instruction) {
    IrAddress source = item_dereference(import, pop(import));
    copy_value(import, type_operand(import, instruction), item_dereference(import, pop(import)), source);
}

static void import_element_access(Import *import, const IlInstruction *instruction) {
    Item index = pop(import), array = pop(import);
    if (instruction->opcode == OP_LDELEMA)
        push(import, address_of_element(import, type_operand(import, instruction), array, index));
    else
        push(import, load_element(import, accessed_type(import, instruction), array, index));
}

static void import_store_element(Import *import, const IlInstruction *instruction) {
    Item *operands = pop_many(import, 3, 0);
    store_element(import, accessed_type(import, instruction), operands[0], operands[1], operands[2]);
}

static void import_newarr(Import *import, const IlInstruction *instruction) {
    Type *element = type_operand(import, instruction);
    if (type_is_known(element, KNOWN_VOID)) import_invalid(import);
    push(import, allocate_vector(import, type_vector_of(element), pop(import)));
}

static void import_localloc(Import *import, const IlInstruction *instruction) {
    IrBuilder *builder = &import->builder;
    IrValue *size = item_as_size(import, pop(import)), *memory;
    if (import->flow->depth || is_in_handler(import, instruction->offset)) import_invalid(import);
    // Outside loops a small constant size is an ordinary slot, which leaves the function free to inline.
    if (size->op == IR_CONSTANT && size->integer > 0 && size->integer <= 1024 && !import->flow->has_loop)
        memory = ir_slot(builder, ir_new_slot(builder, (uint32_t)size->integer, 16));
    else
        memory = ir_emit(builder, IR_STACK_ALLOCATE, IR_PTR, IR_LIST(size));
    IrValue *zero = ir_constant(builder, IR_I32, 0);
    if (import->flow->body.init_locals) ir_emit(builder, IR_FILL, IR_VOID, IR_LIST(memory, zero, size));
    // .NET gives null for no bytes.
    Item result = item_of(import, ir_select(builder, ir_compare_constant(builder, IR_NE, size, 0), memory,
                                            ir_constant(builder, IR_PTR, 0)));
    result.known.trusted = true;
    push(import, result);
}

static void import_endfilter(Import *import) {
    if (import->symbol->kind != SYMBOL_FILTER) import_invalid(import);
    return_item(import, pop(import));
}

typedef Item TypeOperation(Import *import, Type *type, Item operand);

static void apply(Import *import, const IlInstruction *instruction, TypeOperation *operation) {
    Type *type = type_operand(import, instruction);
    push(import, operation(import, type, pop(import)));
}

// The short and implicit forms never come here: il_decode gives their general one.
void import_instruction(Import *import, const IlInstruction *instruction) {
    IrBuilder *builder = &import->builder;
    Prefixes *prefixes = &import->prefixes;
    Opcode opcode = instruction->opcode;
    // clang-format off
    switch (opcode) {
    case OP_NOP: case OP_BREAK: case OP_NO: break;
    case OP_CONSTRAINED: prefixes->constrained = type_operand(import, instruction); break;
    case OP_VOLATILE: prefixes->access_flags |= IR_VOLATILE; break;
    case OP_UNALIGNED: prefixes->access_flags |= IR_UNALIGNED; break;
    case OP_READONLY: prefixes->is_readonly = true; break;
    case OP_TAIL: prefixes->is_tail = may_leave_frame(import); break;

    case OP_LDARG: case OP_LDLOC: push(import, load_variable(import, variable_at(import, instruction))); break;
    case OP_LDARGA: case OP_LDLOCA: push(import, address_of_variable(import, variable_at(import, instruction))); break;
    case OP_STARG: case OP_STLOC: store_variable(import, variable_at(import, instruction), pop(import)); break;
    case OP_LDNULL: push(import, item_integer(import, IR_REF, 0)); break;
    case OP_LDC_I4: push(import, item_integer(import, IR_I32, instruction->integer)); break;
    case OP_LDC_I8: push(import, item_integer(import, IR_I64, instruction->integer)); break;
    case OP_LDC_R4: push(import, item_of(import, ir_real(builder, IR_F32, instruction->real))); break;
    case OP_LDC_R8: push(import, item_of(import, ir_real(builder, IR_F64, instruction->real))); break;
    case OP_LDSTR: import_ldstr(import, instruction); break;
    case OP_LDTOKEN: import_ldtoken(import, instruction); break;
    case OP_SIZEOF: push(import, item_integer(import, IR_I32, type_size(type_operand(import, instruction)))); break;
    case OP_DUP: import_dup(import); break;
    case OP_POP: import_pop(import); break;

    case OP_ADD: case OP_SUB: case OP_MUL: case OP_DIV: case OP_DIV_UN: case OP_REM: case OP_REM_UN:
    case OP_AND: case OP_OR: case OP_XOR: case OP_SHL: case OP_SHR: case OP_SHR_UN:
        import_binary(import, instruction); break;
    case OP_ADD_OVF: case OP_ADD_OVF_UN: case OP_SUB_OVF: case OP_SUB_OVF_UN: case OP_MUL_OVF: case OP_MUL_OVF_UN:
        import_checked(import, instruction); break;
    case OP_NEG: push(import, negate(import, pop(import))); break;
    case OP_NOT: push(import, complement(import, pop(import))); break;
    case OP_CKFINITE: push(import, check_finite(import, pop(import))); break;
    case OP_CEQ: case OP_CGT: case OP_CGT_UN: case OP_CLT: case OP_CLT_UN:
        push(import, item_of(import, import_comparison(import, instruction))); break;
    case OP_CONV_I1: case OP_CONV_I2: case OP_CONV_I4: case OP_CONV_I8: case OP_CONV_I: case OP_CONV_R4:
    case OP_CONV_U1: case OP_CONV_U2: case OP_CONV_U4: case OP_CONV_U8: case OP_CONV_U: case OP_CONV_R8:
        push(import, convert(import, variants[opcode].target, pop(import))); break;
    case OP_CONV_OVF_I1: case OP_CONV_OVF_I2: case OP_CONV_OVF_I4: case OP_CONV_OVF_I8: case OP_CONV_OVF_I:
    case OP_CONV_OVF_U1: case OP_CONV_OVF_U2: case OP_CONV_OVF_U4: case OP_CONV_OVF_U8: case OP_CONV_OVF_U:
    case OP_CONV_OVF_I1_UN: case OP_CONV_OVF_I2_UN: case OP_CONV_OVF_I4_UN: case OP_CONV_OVF_I8_UN: case OP_CONV_OVF_I_UN:
    case OP_CONV_OVF_U1_UN: case OP_CONV_OVF_U2_UN: case OP_CONV_OVF_U4_UN: case OP_CONV_OVF_U8_UN: case OP_CONV_OVF_U_UN:
        push(import, convert_checked(import, variants[opcode].target, variants[opcode].is_signed, pop(import))); break;
    case OP_CONV_R_UN: import_unsigned_to_real(import, instruction); break;

    case OP_BR: ir_jump(builder, flow_to(import, instruction->target)); break;
    case OP_BRTRUE: case OP_BRFALSE: import_branch_on_value(import, instruction); break;
    case OP_BEQ: case OP_BGE: case OP_BGT: case OP_BLE: case OP_BLT:
    case OP_BNE_UN: case OP_BGE_UN: case OP_BGT_UN: case OP_BLE_UN: case OP_BLT_UN:
        branch(import, import_comparison(import, instruction), instruction->target, instruction->next, NULL); break;
    case OP_SWITCH: import_switch(import, instruction); break;
    case OP_RET: import_return(import, import->abi->result->size ? pop(import) : (Item){.kind = ITEM_VOID}); break;
    case OP_THROW: call_thrower(import, HELPER_THROW, pop(import)); break;
    case OP_RETHROW: import_rethrow(import, instruction); break;
    case OP_LEAVE: import_leave(import, instruction); break;
    case OP_ENDFINALLY: import_endfinally(import, instruction); break;
    case OP_ENDFILTER: import_endfilter(import); break;

    case OP_CALL: case OP_CALLVIRT: import_call(import, instruction); break;
    case OP_CALLI: import_calli(import, instruction); break;
    case OP_JMP: import_jmp(import, instruction); break;
    case OP_NEWOBJ: import_newobj(import, instruction); break;
    case OP_LDFTN: import_ldftn(import, instruction); break;
    case OP_LDVIRTFTN: push(import, address_of_virtual(import, method_operand(import, instruction), pop(import))); break;

    case OP_LDFLD: push(import, load_instance_field(import, field_operand(import, instruction), pop(import))); break;
    case OP_LDFLDA:
        push(import, item_address(instance_field_address(import, field_operand(import, instruction), pop(import)))); break;
    case OP_LDSFLD: push(import, load_static_field(import, field_operand(import, instruction))); break;
    case OP_LDSFLDA: push(import, item_address(static_field_address(import, field_operand(import, instruction)))); break;
    case OP_STFLD: case OP_STSFLD: import_store_field(import, instruction); break;
    case OP_LDIND_I1: case OP_LDIND_I2: case OP_LDIND_I4: case OP_LDIND_I8: case OP_LDIND_I: case OP_LDIND_R4:
    case OP_LDIND_U1: case OP_LDIND_U2: case OP_LDIND_U4: case OP_LDIND_R8: case OP_LDIND_REF: case OP_LDOBJ:
        push(import, load_value(import, accessed_type(import, instruction), item_dereference(import, pop(import)))); break;
    case OP_STIND_I1: case OP_STIND_I2: case OP_STIND_I4: case OP_STIND_I8: case OP_STIND_I: case OP_STIND_R4:
    case OP_STIND_R8: case OP_STIND_REF: case OP_STOBJ:
        import_store_indirect(import, instruction); break;
    case OP_INITOBJ: store_zero(import, type_operand(import, instruction), item_dereference(import, pop(import))); break;
    case OP_CPOBJ: import_cpobj(import, instruction); break;
    case OP_CPBLK: copy_block(import, pop_many(import, 3, 0)); break;
    case OP_INITBLK: fill_block(import, pop_many(import, 3, 0)); break;
    case OP_LOCALLOC: import_localloc(import, instruction); break;

    case OP_NEWARR: import_newarr(import, instruction); break;
    case OP_LDLEN: push(import, convert(import, ELEMENT_U, item_of(import, array_length(import, pop(import))))); break;
    case OP_LDELEM_I1: case OP_LDELEM_I2: case OP_LDELEM_I4: case OP_LDELEM_I8: case OP_LDELEM_I: case OP_LDELEM_R4:
    case OP_LDELEM_U1: case OP_LDELEM_U2: case OP_LDELEM_U4: case OP_LDELEM_R8: case OP_LDELEM_REF: case OP_LDELEM:
    case OP_LDELEMA:
        import_element_access(import, instruction); break;
    case OP_STELEM_I1: case OP_STELEM_I2: case OP_STELEM_I4: case OP_STELEM_I8: case OP_STELEM_I: case OP_STELEM_R4:
    case OP_STELEM_R8: case OP_STELEM_REF: case OP_STELEM:
        import_store_element(import, instruction); break;

    case OP_BOX: apply(import, instruction, box_value); break;
    case OP_UNBOX: apply(import, instruction, unbox_address); break;
    case OP_UNBOX_ANY: apply(import, instruction, unbox_value); break;
    case OP_ISINST: apply(import, instruction, cast_or_null); break;
    case OP_CASTCLASS: apply(import, instruction, cast_or_throw); break;
    case OP_MKREFANY: apply(import, instruction, make_typed_reference); break;
    case OP_REFANYVAL: apply(import, instruction, typed_reference_value); break;
    case OP_REFANYTYPE: push(import, typed_reference_type(import, pop(import))); break;
    default: import_invalid(import); // arglist: .NET has no varargs on Linux.
    }
    // clang-format on
}

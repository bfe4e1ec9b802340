// Arguments and locals. They are described once the function is built, from what is there, so that describing them adds
// no instruction, slot or attribute.
#include <dwarf.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>

#include "compiler/ir/variables.h"
#include "compiler/llvm/debug_info.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"
#include "runtime/abi/object.h"

// A name in the source.
typedef struct {
    const char *name;
    LLVMMetadataRef scope, type;
    uint32_t argument_number; // From 1; 0 for a local.
    const IrVariable *variable;
    uint32_t field_offset; // If not 0, the variable is an object, and the name stands for what that holds here.
} Binding;

typedef struct {
    uint64_t words[8];
    size_t count;
} Expression;

static void add_operation(Expression *expression, uint64_t operation) {
    expression->words[expression->count++] = operation;
}

static void add_offset(Expression *expression, uint64_t offset) {
    if (!offset) return;
    add_operation(expression, DW_OP_plus_uconst);
    add_operation(expression, offset);
}

// NULL if the function has not got it.
static LLVMValueRef existing_value(Lowering *lowering, const IrValue *value) {
    const IrFunction *source = lowering->source;
    switch (value->op) {
    case IR_CONSTANT: return lower_use(lowering, value);
    case IR_PARAMETER: return LLVMGetParam(lowering->function, value->index);
    case IR_SYMBOL:
        return value->addend || !ir_is_pointer(value->type)
                   ? NULL
                   : map_get(&lowering->module->globals, MAP_KEY(value->symbol, 0));
    case IR_SLOT: {
        uint32_t id = value->slot->id;
        return id < source->slots.count && source->slots.items[id] == value->slot ? lowering->slots[id] : NULL;
    }
    default: return value->op == IR_CALL && value->signature->result_count > 1 ? NULL : lowering->values[value->id];
    }
}

// The instruction before which a value is first available.
static LLVMValueRef place_after(Lowering *lowering, LLVMValueRef value) {
    if (LLVMIsAInvokeInst(value)) return LLVMGetFirstInstruction(LLVMGetNormalDest(value));
    LLVMValueRef next = LLVMIsAInstruction(value) ? LLVMGetNextInstruction(value)
                                                  : LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(lowering->function));
    while (next && (LLVMIsAAllocaInst(next) || LLVMIsAPHINode(next))) next = LLVMGetNextInstruction(next);
    return next;
}

typedef LLVMDbgRecordRef RecordInserter(LLVMDIBuilderRef builder, LLVMValueRef value, LLVMMetadataRef variable,
                                        LLVMMetadataRef expression, LLVMMetadataRef location, LLVMValueRef before);

static void add_record(Lowering *lowering, RecordInserter *insert, const Binding *binding, LLVMMetadataRef described,
                       LLVMValueRef value, Expression expression) {
    LLVMDIBuilderRef builder = lowering->debug->info->types.builder;
    LLVMValueRef before = place_after(lowering, value);
    if (before)
        insert(builder, value, described, LLVMDIBuilderCreateExpression(builder, expression.words, expression.count),
               LLVMDIBuilderCreateDebugLocation(lowering->module->context, 0, 0, binding->scope, NULL), before);
}

static void locate_in_memory(Lowering *lowering, const Binding *binding, LLVMMetadataRef described, LLVMValueRef base) {
    Expression expression = {0};
    add_offset(&expression, (uint64_t)binding->variable->home.offset);
    if (binding->field_offset) add_operation(&expression, DW_OP_deref);
    add_offset(&expression, binding->field_offset);
    add_record(lowering, LLVMDIBuilderInsertDeclareRecordBefore, binding, described, base, expression);
}

static void locate_piece(Lowering *lowering, const Binding *binding, LLVMMetadataRef described,
                         const IrVariablePiece *piece) {
    enum { DW_OP_LLVM_FRAGMENT = 0x1000 };
    LLVMValueRef value = existing_value(lowering, piece->value);
    if (!value) return;
    Expression expression = {0};
    if (binding->field_offset) {
        add_offset(&expression, binding->field_offset);
        add_operation(&expression, DW_OP_deref);
    } else if (piece->size != type_size(binding->variable->type)) {
        expression = (Expression){
            {DW_OP_LLVM_FRAGMENT, (uint64_t)piece->offset * CHAR_BIT, (uint64_t)piece->size * CHAR_BIT}, 3};
    }
    add_record(lowering, LLVMDIBuilderInsertDbgValueRecordBefore, binding, described, value, expression);
}

static void bind(Lowering *lowering, Binding binding) {
    LLVMDIBuilderRef builder = lowering->debug->info->types.builder;
    LLVMMetadataRef described =
        binding.argument_number
            ? LLVMDIBuilderCreateParameterVariable(builder, binding.scope, DEBUG_TEXT(binding.name),
                                                   binding.argument_number, NULL, 0, binding.type, true, LLVMDIFlagZero)
            : LLVMDIBuilderCreateAutoVariable(builder, binding.scope, DEBUG_TEXT(binding.name), NULL, 0, binding.type,
                                              true, LLVMDIFlagZero, 0);
    const IrValue *home = binding.variable->home.base;
    LLVMValueRef base = home ? existing_value(lowering, home) : NULL;
    if (base)
        locate_in_memory(lowering, &binding, described, base);
    else
        EACH (piece, binding.variable->pieces) locate_piece(lowering, &binding, described, piece);
}

static void bind_argument(Lowering *lowering, uint32_t index) {
    DebugTypes *types = &lowering->debug->info->types;
    Method *method = lowering->source->symbol->method;
    const IrVariable *variable = &lowering->source->variables->items[index];
    bool has_this = method_signature(method)->has_this, is_this = has_this && index == 0;
    const char *name = is_this ? "this" : method_parameter_name(method, index - has_this);
    bind(lowering, (Binding){.name = name && *name ? name : arena_printf(&lowering->scratch, "argument%u", index),
                             .scope = lowering->debug->subprogram,
                             .type = is_this && variable->type->kind == TYPE_BYREF
                                         ? debug_pointer_to(types, debug_type(types, variable->type->element))
                                         : debug_type(types, variable->type),
                             .argument_number = index + 1,
                             .variable = variable});
}

// C# and Visual Basic move the variables that a lambda captures to the fields of an object, or of a struct.
static bool is_closure(const char *name) {
    return strstr(name, "CS$<>8__locals") == name || strstr(name, "$VB$Closure_") == name;
}

static void bind_captured(Lowering *lowering, const IrVariable *closure, LLVMMetadataRef scope) {
    FieldList fields = type_fields(closure->type);
    EACH (field, fields) {
        const char *name = (*field)->name;
        if (((*field)->flags & FIELD_STATIC) || name[0] == '<' || is_closure(name)) continue;
        IrVariable part = {.type = field_type(*field), .home = closure->home};
        part.home.offset += (int32_t)field_offset(*field);
        bool is_object = type_is_reference(closure->type);
        bind(lowering, (Binding){.name = name,
                                 .scope = scope,
                                 .type = debug_type(&lowering->debug->info->types, part.type),
                                 .variable = is_object ? closure : &part,
                                 .field_offset = is_object ? sizeof(CilcObject) + field_offset(*field) : 0});
    }
}

static void bind_local(Lowering *lowering, const NamedLocal *local, LLVMMetadataRef scope) {
    const IrVariables *variables = lowering->source->variables;
    if (local->index >= variables->count - variables->argument_count) return;
    const IrVariable *variable = &variables->items[variables->argument_count + local->index];
    if (is_closure(local->name))
        bind_captured(lowering, variable, scope);
    else
        bind(lowering, (Binding){.name = local->name,
                                 .scope = scope,
                                 .type = debug_type(&lowering->debug->info->types, variable->type),
                                 .variable = variable});
}

void debug_declare_variables(Lowering *lowering) {
    const DebugFunction *debug = lowering->debug;
    for (uint32_t i = 0; i < lowering->source->variables->argument_count; i++) bind_argument(lowering, i);
    for (uint32_t i = 0; i < debug->scopes.count && debug->blocks[i]; i++)
        EACH (local, debug->scopes.items[i].locals) bind_local(lowering, local, debug->blocks[i]);
}

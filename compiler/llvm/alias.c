// TBAA's type tree is IrAlias's. It names no class or element type, so Unsafe.As and MemoryMarshal.Cast stay correct.
#include "compiler/llvm/alias.h"

#include "compiler/llvm/instructions.h"
#include "runtime/abi/object.h"

static LLVMValueRef node_of(Module *module, unsigned count, LLVMValueRef *operands) {
    return LLVMMDNodeInContext(module->context, operands, count);
}

static LLVMValueRef type_node(Module *module, IrAlias alias, bool is_reference, int32_t word) {
    static const char *const names[] = {
        [ALIAS_ANY] = "cil",         [ALIAS_HEADER] = "header",      [ALIAS_LENGTH] = "length",
        [ALIAS_RUNTIME] = "runtime", [ALIAS_UNKNOWN] = "unknown",    [ALIAS_ELEMENT] = "element",
        [ALIAS_STATIC] = "static",   [ALIAS_OBJECT_FIELD] = "field",
    };
    const char *text = names[alias];
    if (alias == ALIAS_OBJECT_FIELD) text = arena_printf(&module->arena, "%s %d", text, word);
    if (alias >= ALIAS_UNKNOWN) text = arena_printf(&module->arena, "%s %s", is_reference ? "ref" : "scalar", text);
    LLVMValueRef name = LLVMMDStringInContext(module->context, text, (unsigned)strlen(text));
    if (alias == ALIAS_ANY) return node_of(module, 1, &name);
    LLVMValueRef parent = type_node(module, alias > ALIAS_UNKNOWN ? ALIAS_UNKNOWN : ALIAS_ANY, is_reference, 0);
    return node_of(module, VALUE_LIST(name, parent, module_integer(module, IR_I64, 0)));
}

static LLVMValueRef access_tag(Module *module, IrAlias alias, bool is_reference, int32_t word) {
    MapKey key = MAP_KEY(alias * 2 + is_reference, alias == ALIAS_OBJECT_FIELD ? word : 0);
    LLVMValueRef tag = map_get(&module->alias_tags, key);
    if (tag) return tag;
    LLVMValueRef type = type_node(module, alias, is_reference, word);
    tag = node_of(module, VALUE_LIST(type, type, module_integer(module, IR_I64, 0)));
    map_put(&module->arena, &module->alias_tags, key, tag);
    return tag;
}

// Only in the heap and in statics is a reference sure to be initialised.
static void describe_loaded_value(Module *module, LLVMValueRef load, IrAlias alias, IrType memory_type) {
    bool is_object = memory_type == IR_REF && alias > ALIAS_UNKNOWN;
    if (is_object || alias == ALIAS_HEADER || alias == ALIAS_LENGTH)
        module_set_metadata(module, load, METADATA_NO_UNDEF, 0, NULL);
    if (is_object) {
        LLVMValueRef size = module_integer(module, IR_I64, CILC_MINIMUM_BASE_SIZE - CILC_BASE_SIZE_BIAS);
        LLVMValueRef alignment = module_integer(module, IR_I64, sizeof(void *));
        module_set_metadata(module, load, METADATA_DEREFERENCEABLE_OR_NULL, 1, &size);
        module_set_metadata(module, load, METADATA_ALIGN, 1, &alignment);
    }
    if (alias == ALIAS_LENGTH && memory_type == IR_I32) {
        LLVMValueRef range[] = {module_integer(module, IR_I32, 0),
                                module_integer(module, IR_I32, CILC_MAX_ARRAY_LENGTH + 1)};
        module_set_metadata(module, load, METADATA_RANGE, COUNT_OF(range), range);
    }
    if (alias == ALIAS_CONSTANT || alias == ALIAS_LENGTH)
        module_set_metadata(module, load, METADATA_INVARIANT_LOAD, 0, NULL);
}

void alias_annotate(Module *module, LLVMValueRef access, IrAlias alias, IrType memory_type, int32_t offset) {
    if (LLVMIsALoadInst(access)) describe_loaded_value(module, access, alias, memory_type);
    if (alias == ALIAS_ANY || alias == ALIAS_CONSTANT) return;
    // On a load at an offset from a global, as a literal's length is, invariant.group makes LLVM 22's GVN take a value
    // from another function. On the store it only marks a repeat of the allocator's.
    if (alias == ALIAS_HEADER || (alias == ALIAS_LENGTH && LLVMIsAStoreInst(access)))
        module_set_metadata(module, access, METADATA_INVARIANT_GROUP, 0, NULL);
    LLVMSetMetadata(access, module->metadata_kinds[METADATA_TBAA],
                    access_tag(module, alias, memory_type == IR_REF, offset / (int32_t)sizeof(uint64_t)));
}

// A tag gives its type node first, and a type node its name and then its parent.
static LLVMValueRef node_operand(LLVMValueRef node, unsigned index) {
    LLVMValueRef operands[4] = {0};
    if (node && LLVMGetMDNodeNumOperands(node) <= COUNT_OF(operands)) LLVMGetMDNodeOperands(node, operands);
    return operands[index];
}

static LLVMValueRef type_of_access(const Module *module, LLVMValueRef access) {
    return node_operand(LLVMGetMetadata(access, module->metadata_kinds[METADATA_TBAA]), 0);
}

static bool descends_from(LLVMValueRef type, LLVMValueRef ancestor) {
    while (type && type != ancestor) type = node_operand(type, 1);
    return type == ancestor;
}

bool alias_may_overlap(const Module *module, LLVMValueRef first, LLVMValueRef second) {
    if (has_metadata(module, first, METADATA_INVARIANT_LOAD) || has_metadata(module, second, METADATA_INVARIANT_LOAD))
        return false;
    LLVMValueRef one = type_of_access(module, first), other = type_of_access(module, second);
    return descends_from(one, other) || descends_from(other, one);
}

// Elements, statics and fields are the tree's third level.
bool alias_is_checked(const Module *module, LLVMValueRef access) {
    return is_length_load(module, access) || node_operand(node_operand(type_of_access(module, access), 1), 1);
}

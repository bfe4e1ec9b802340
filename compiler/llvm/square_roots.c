#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"

static const struct {
    IrType type;
    const char *stand_in;
} roots[] = {{IR_F32, "cilc.sqrt.f32"}, {IR_F64, "cilc.sqrt.f64"}};

static LLVMValueRef intrinsic_for(Module *module, IrType type) {
    return module_intrinsic(module, "llvm.sqrt", 1, &module->types[type]);
}

static void redirect_calls(Module *module, LLVMValueRef from, LLVMValueRef to) {
    ValueList calls = users_of(&module->arena, from);
    EACH (call, calls) {
        LLVMValueRef operand = LLVMGetOperand(*call, 0);
        replace_instruction(*call, call_in_place_of(module, *call, to, 1, &operand));
    }
    LLVMDeleteFunction(from);
}

void hide_square_roots(Module *module) {
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        LLVMValueRef intrinsic = intrinsic_for(module, roots[i].type);
        LLVMValueRef stand_in = LLVMAddFunction(module->llvm, roots[i].stand_in, LLVMGlobalGetValueType(intrinsic));
        module_add_attribute(module, stand_in, ATTRIBUTE_MEMORY);
        module_add_attribute(module, stand_in, ATTRIBUTE_NO_UNWIND);
        module_add_attribute(module, stand_in, ATTRIBUTE_WILL_RETURN);
        redirect_calls(module, intrinsic, stand_in);
    }
}

void restore_square_roots(Module *module) {
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        LLVMValueRef stand_in = LLVMGetNamedFunction(module->llvm, roots[i].stand_in);
        if (stand_in) redirect_calls(module, stand_in, intrinsic_for(module, roots[i].type));
    }
}

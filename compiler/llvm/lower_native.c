// A call that switches to native state and back, as one block of assembly.
//
// The collector reads a thread's frames while it is in native state, so they must not change then. The register
// allocator can put nothing inside the block, which therefore needs no frame of its own and may be inlined.
#include "compiler/llvm/debug_info.h"
#include "compiler/llvm/lowering.h"
#include "runtime/threads/mutator.h"

static_assert(MUTATOR_STOPPED_AT == 0 && MUTATOR_REGISTERS == 8, "the numbers in the text below");

// clang-format off
#define FIND_MUTATOR "movq cilc_mutator@gottpoff(%rip), %r10\n"
static const char transition[] =
    FIND_MUTATOR
    "movq %rbx, %fs:8(%r10); movq %rbp, %fs:16(%r10); movq %r12, %fs:24(%r10)\n"
    "movq %r13, %fs:32(%r10); movq %r14, %fs:40(%r10); movq %r15, %fs:48(%r10)\n"
    "movq %rsp, %fs:(%r10)\n"
    "call *%r11\n"
    FIND_MUTATOR
    "movq $$0, %fs:(%r10)\n"
    "cmpl $$0, cilc_stop_requested(%rip)\n"
    "je 1f\n"
    "call cilc_sit_out_with_result\n"
    "1:";
// clang-format on

enum { VECTOR_REGISTERS = 32, MASK_REGISTERS = 8 };
static const char *const integer_arguments[] = {"di", "si", "dx", "cx", "r8", "r9"};

static const char *register_of_result(const IrSignature *signature) {
    return !signature->result_count ? "" : ir_is_float(signature->results[0]) ? "xmm0" : "ax";
}

static const char *add_clobber(Arena *arena, const char *text, const char *name, const char *result) {
    return strcmp(name, result) == 0 ? text : arena_printf(arena, "%s,~{%s}", text, name);
}

// The callee comes first. Whatever the C convention lets it destroy is clobbered.
static const char *constraints_of(Arena *arena, const IrSignature *signature) {
    // Shrink-wrapping overlooks the wish for an aligned stack, but not rbx, which keeps the prologue before the block.
    static const char *const scratch[] = {"ax", "bx", "r10", "r11", "memory", "flags", "fpsr", "dirflag"};
    const char *result = register_of_result(signature);
    const char *text = *result ? arena_printf(arena, "={%s},{r11}", result) : "{r11}";
    for (uint32_t i = 0, integers = 0, floats = 0; i < signature->parameter_count; i++)
        text = ir_is_float(signature->parameters[i])
                   ? arena_printf(arena, "%s,{xmm%u}", text, floats++)
                   : arena_printf(arena, "%s,{%s}", text, integer_arguments[integers++]);
    for (size_t i = 0; i < COUNT_OF(integer_arguments); i++)
        text = add_clobber(arena, text, integer_arguments[i], result);
    for (size_t i = 0; i < COUNT_OF(scratch); i++) text = add_clobber(arena, text, scratch[i], result);
    for (uint32_t i = 0; i < VECTOR_REGISTERS; i++)
        text = add_clobber(arena, text, arena_printf(arena, "xmm%u", i), result);
    for (uint32_t i = 0; i < MASK_REGISTERS; i++)
        text = add_clobber(arena, text, arena_printf(arena, "k%u", i), result);
    return text;
}

LLVMValueRef lower_native_call(Lowering *lowering, const IrValue *value, LLVMValueRef callee, LLVMValueRef *arguments) {
    Module *module = lowering->module;
    Arena *scratch = &lowering->scratch;
    IrSignature signature = *value->signature;
    const char *constraints = constraints_of(scratch, &signature);
    const char *text = arena_printf(scratch, "%s%s%s", module->graph->image->cpu_level >= 3 ? "vzeroupper\n" : "",
                                    signature.is_variadic ? "movl $$8, %eax\n" : "", transition);

    IrType *types = ARENA_ARRAY(scratch, IrType, signature.parameter_count + 1);
    LLVMValueRef *operands = ARENA_ARRAY(scratch, LLVMValueRef, signature.parameter_count + 1);
    types[0] = IR_PTR;
    operands[0] = callee;
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        types[i + 1] = signature.parameters[i];
        operands[i + 1] = arguments[i];
    }
    signature.parameters = types;
    signature.parameter_count++;
    signature.is_variadic = false;

    // Asking for an aligned stack also keeps the function from using the red zone.
    LLVMTypeRef type = module_signature_type(module, &signature);
    LLVMValueRef block = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, true,
                                          LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(lowering->builder, type, block, operands, signature.parameter_count, "");
    module_add_attribute(module, call, ATTRIBUTE_NO_UNWIND);
    debug_info_locate(lowering, call, value->il_offset);
    return call;
}

// transition.S: the moves between managed and native state that must see the caller's registers untouched.
#include "runtime/threads/mutator.h"

    .text
    .globl cilc_enter_native
    .hidden cilc_enter_native
    .type cilc_enter_native, @function
    .p2align 4
cilc_enter_native:
    .cfi_startproc
    movq cilc_mutator@gottpoff(%rip), %rax
    movq %rbx, %fs:MUTATOR_REGISTERS(%rax)
    movq %rbp, %fs:MUTATOR_REGISTERS+8(%rax)
    movq %r12, %fs:MUTATOR_REGISTERS+16(%rax)
    movq %r13, %fs:MUTATOR_REGISTERS+24(%rax)
    movq %r14, %fs:MUTATOR_REGISTERS+32(%rax)
    movq %r15, %fs:MUTATOR_REGISTERS+40(%rax)
    leaq 8(%rsp), %rcx
    movq %rcx, %fs:MUTATOR_STOPPED_AT(%rax)
    ret
    .cfi_endproc
    .size cilc_enter_native, . - cilc_enter_native

// The slow path of a call that optimised code makes in one block (compiler/llvm/lower_native.c).
    .globl cilc_sit_out_with_result
    .hidden cilc_sit_out_with_result
    .type cilc_sit_out_with_result, @function
cilc_sit_out_with_result:
    .cfi_startproc
    leaq 8(%rsp), %rdi
    subq $24, %rsp
    .cfi_adjust_cfa_offset 24
    movq %rax, (%rsp)
    movq %xmm0, 8(%rsp)
    call cilc_sit_out_collections
    movq (%rsp), %rax
    movq 8(%rsp), %xmm0
    addq $24, %rsp
    .cfi_adjust_cfa_offset -24
    ret
    .cfi_endproc
    .size cilc_sit_out_with_result, . - cilc_sit_out_with_result

    .section .note.GNU-stack, "", @progbits

// transition.S: the move from managed to native state, which must see the caller's registers untouched.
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

    .section .note.GNU-stack, "", @progbits

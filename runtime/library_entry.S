// library_entry.S: the way into every export of a library, whose stub leaves the method's native entry in r11.
//
// Compiled code may use AVX from its first instruction, so the processor is checked before any of it runs.

    .text
    .globl cilc_enter_library
    .hidden cilc_enter_library
    .type cilc_enter_library, @function
    .p2align 4
cilc_enter_library:
    .cfi_startproc
    movq cilc_admitted_stack@gottpoff(%rip), %rax
    cmpq %fs:(%rax), %rsp
    jb 1f
    cmpq %fs:8(%rax), %rsp
    jae 1f
    jmp *%r11

1:
    .irp register, rdi, rsi, rdx, rcx, r8, r9, r11
    pushq %\register
    .cfi_adjust_cfa_offset 8
    .endr
    subq $128, %rsp
    .cfi_adjust_cfa_offset 128
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\number, 16*\number(%rsp)
    .endr
    call cilc_admit_caller
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16*\number(%rsp), %xmm\number
    .endr
    addq $128, %rsp
    .cfi_adjust_cfa_offset -128
    .irp register, r11, r9, r8, rcx, rdx, rsi, rdi
    popq %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
    .size cilc_enter_library, . - cilc_enter_library

    .section .note.GNU-stack, "", @progbits

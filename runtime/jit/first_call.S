// first_call.S: where a stub leads until its method is compiled. r11 holds the stub's cell. The arguments wait on the
// stack, where the collector sees them.
        .text
        .globl  cilc_jit_first_call
        .hidden cilc_jit_first_call
        .type   cilc_jit_first_call, @function
cilc_jit_first_call:
        .cfi_startproc
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        .irp    register, rdi, rsi, rdx, rcx, r8, r9
        push    %\register
        .endr
        sub     $64, %rsp
        .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
        movq    %xmm\index, 8 * \index(%rsp)
        .endr

        mov     %r11, %rdi
        call    cilc_jit_compile

        .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
        movq    8 * \index(%rsp), %xmm\index
        .endr
        add     $64, %rsp
        .irp    register, r9, r8, rcx, rdx, rsi, rdi
        pop     %\register
        .endr
        pop     %rbp
        .cfi_def_cfa %rsp, 8
        jmp     *%rax
        .cfi_endproc
        .size   cilc_jit_first_call, . - cilc_jit_first_call

        .section .note.GNU-stack, "", @progbits

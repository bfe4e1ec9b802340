// registers.S: see registers.h.
        .text

        .globl  cilc_capture_registers
        .hidden cilc_capture_registers
        .type   cilc_capture_registers, @function
cilc_capture_registers:
        .cfi_startproc
        mov     %rbx, 0(%rdi)
        mov     %rbp, 8(%rdi)
        mov     %r12, 16(%rdi)
        mov     %r13, 24(%rdi)
        mov     %r14, 32(%rdi)
        mov     %r15, 40(%rdi)
        lea     8(%rsp), %rax
        mov     %rax, 48(%rdi)
        mov     (%rsp), %rax
        mov     %rax, 56(%rdi)
        ret
        .cfi_endproc
        .size   cilc_capture_registers, . - cilc_capture_registers

// The stack pointer moves last: from then on a signal may overwrite the record, and the collector no longer scans it.
        .globl  cilc_enter_pad
        .hidden cilc_enter_pad
        .type   cilc_enter_pad, @function
cilc_enter_pad:
        .cfi_startproc
        .cfi_undefined %rip
        mov     %rsi, %rax
        mov     0(%rdi), %rbx
        mov     8(%rdi), %rbp
        mov     16(%rdi), %r12
        mov     24(%rdi), %r13
        mov     32(%rdi), %r14
        mov     40(%rdi), %r15
        mov     56(%rdi), %rcx
        mov     48(%rdi), %rsp
        jmp     *%rcx
        .cfi_endproc
        .size   cilc_enter_pad, . - cilc_enter_pad

        .section .note.GNU-stack, "", @progbits

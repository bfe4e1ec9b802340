// call_words.S: void cilc_call_words(const void *code, uint64_t *words, uint64_t stack_count); see call.c.
        .text
        .globl  cilc_call_words
        .hidden cilc_call_words
        .type   cilc_call_words, @function
cilc_call_words:
        .cfi_startproc
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        push    %rsi
        mov     %rdi, %r11
        mov     %rsi, %r10
        test    $1, %dl
        jnz     1f
        push    $0                          // The stack stays aligned to 16.
1:      sub     $1, %rdx
        jc      2f
        push    112(%r10,%rdx,8)
        jmp     1b

2:      mov     0(%r10), %rdi
        mov     8(%r10), %rsi
        mov     16(%r10), %rdx
        mov     24(%r10), %rcx
        mov     32(%r10), %r8
        mov     40(%r10), %r9
        .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
        movq    48 + 8 * \index(%r10), %xmm\index
        .endr
        call    *%r11

        mov     -8(%rbp), %r10
        mov     %rax, 0(%r10)
        mov     %rdx, 8(%r10)
        mov     %rcx, 16(%r10)
        movq    %xmm0, 48(%r10)
        movq    %xmm1, 56(%r10)
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_endproc
        .size   cilc_call_words, . - cilc_call_words

        .section .note.GNU-stack, "", @progbits

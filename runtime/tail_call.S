// tail_call.S: see CilcTailCall in runtime/abi/calls.h. The offsets here are checked there.
        .text

// A method jumps here in place of its callee. If it was itself called from here, the return address shows that, and rbp
// still points at our frame, which is used again. So a chain of tail calls takes one frame, however long it is.
        .globl  cilc_tail_call
        .hidden cilc_tail_call
        .type   cilc_tail_call, @function
cilc_tail_call:
        .cfi_startproc
        lea     .Lreturned(%rip), %rax
        cmp     %rax, (%rsp)
        je      .Lagain
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
.Lagain:
        mov     %rbp, %rsp
        mov     %rdi, %r11
        mov     8(%r11), %rax
        test    $1, %al
        jz      1f
        push    $0                          // The stack stays aligned to 16.
1:      sub     $1, %rax
        jc      2f
        push    128(%r11,%rax,8)
        movq    $0, 128(%r11,%rax,8)        // What stays in the record stays alive.
        jmp     1b

        .macro  take register, offset
        movq    \offset(%r11), \register
        movq    $0, \offset(%r11)
        .endm
2:      take    %rdi, 16
        take    %rsi, 24
        take    %rdx, 32
        take    %rcx, 40
        take    %r8, 48
        take    %r9, 56
        .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
        movq    64 + 8 * \index(%r11), %xmm\index
        .endr
        call    *(%r11)
.Lreturned:
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_endproc
        .size   cilc_tail_call, . - cilc_tail_call

        .section .note.GNU-stack, "", @progbits

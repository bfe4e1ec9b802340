// callback_dispatch.S: between a delegate's trampoline and its entry, with every argument register still in use.
    .section .text.cilc_dispatch_callback, "ax", @progbits
    .globl cilc_dispatch_callback
    .hidden cilc_dispatch_callback
    .type cilc_dispatch_callback, @function
    .p2align 4
cilc_dispatch_callback:
    .cfi_startproc
    movq cilc_passed_cell@gottpoff(%rip), %r11
    movq %r10, %fs:(%r11)
    jmpq *(%r10)
    .cfi_endproc
    .size cilc_dispatch_callback, . - cilc_dispatch_callback

    .section .note.GNU-stack, "", @progbits

// frames.S: frames with landing pads. See image.h.
        .macro  function name
        .section cilc_code, "ax", @progbits
        .globl  \name
        .type   \name, @function
\name:
        .cfi_startproc
        .cfi_personality 0x9b, personality
        .cfi_lsda 0x1b, .L\name\()_table
        .endm

        .macro  save register
        push    \register
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset \register, 0
        .endm

        .macro  restore register
        pop     \register
        .cfi_adjust_cfa_offset -8
        .cfi_restore \register
        .endm

// A table's call sites go between `table` and `end_table`. Every table has the same actions.
        .set    CATCH_BOTH, 1
        .set    CATCH_OUTER, 3
        .set    CATCH_OUTER_AND_CLEAN_UP, 5
        .set    CLEAN_UP, 0

        .macro  table name
        .cfi_endproc
        .section .gcc_except_table, "a", @progbits
.L\name\()_table:
        .byte   0xff, 0x9b
        .uleb128 9f - 7f
7:      .byte   0x01
        .uleb128 8f - 6f
6:
        .endm

        .macro  site name, start, end, pad, action
        .uleb128 \start - \name, \end - \start, \pad - \name, \action
        .endm

        .macro  end_table
8:      .byte   1, 1, 2, 0, 2, 1, 0, 0
        .long   outer_slot - ., inner_slot - .
9:
        .endm

        function call_in_try_catch
        save    %rbx
1:      call    *%rdi
2:      xor     %edx, %edx
3:      mov     %edx, %eax
        restore %rbx
        ret
        table   call_in_try_catch
        site    call_in_try_catch, 1b, 2b, 3b, CATCH_BOTH
        end_table

        function call_in_try_finally
        .irp    register, %rbx, %rbp, %r12, %r13, %r14, %r15, %rax
        save    \register
        .endr
        .irp    register, %rbp, %r12, %r13, %r14, %r15
        mov     $-1, \register
        .endr
        mov     %rsi, %rbx
1:      call    *%rdi
2:      .cfi_remember_state
        .irp    register, %rax, %r15, %r14, %r13, %r12, %rbp, %rbx
        restore \register
        .endr
        ret
        .cfi_restore_state
3:      mov     %rax, %r12
        call    *%rbx
        mov     %r12, %rdi
        call    cilc_resume
        table   call_in_try_finally
        site    call_in_try_finally, 1b, 2b, 3b, CLEAN_UP
        end_table

// Based on rbp, with arguments left on the stack at the first call.
        function call_in_try_finally_catch
        save    %rbp
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        push    %rsi
        push    %rsi
        .cfi_escape 0x2e, 16 // DW_CFA_GNU_args_size
        sub     $16, %rsp
1:      call    *%rdi
2:      .cfi_escape 0x2e, 0
        xor     %edx, %edx
        jmp     5f
3:      mov     %rax, 8(%rsp)
        call    *(%rsp)
        mov     8(%rsp), %rdi
4:      call    cilc_resume
5:      mov     %edx, %eax
        leave
        .cfi_def_cfa %rsp, 8
        ret
        table   call_in_try_finally_catch
        site    call_in_try_finally_catch, 1b, 2b, 3b, CATCH_OUTER_AND_CLEAN_UP
        site    call_in_try_finally_catch, 4b, 5b, 5b, CATCH_OUTER
        end_table

        .data
        .balign 8
personality:
        .quad   cilc_personality
inner_slot:
        .quad   inner_clause
outer_slot:
        .quad   outer_clause

        .globl  inner_clause, outer_clause
inner_clause:
        .zero   24
outer_clause:
        .zero   24

        .section .note.GNU-stack, "", @progbits

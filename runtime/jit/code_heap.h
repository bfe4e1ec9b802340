// code_heap.h: memory for code and stubs. Each is a file in memory that is mapped only for reading and executing, and
// is written with pwrite, so no page is ever writable and executable. Nothing is freed. Writers hold the loader's lock.
#pragma once
#include "compiler/ir/symbol.h"

// A stub is `lea cell, r11; jmp *(r11)`.
typedef struct {
    const void *code;
    const Symbol *symbol;
} StubCell;

enum { CODE_HEAP_LIMIT = 1 << 29 };

// Adds a stub, whose cell has these contents.
void *code_heap_new_stub(StubCell cell);

// NULL unless the address is a stub's.
StubCell *code_heap_cell(uintptr_t address);

// Where the next code will go.
uintptr_t code_heap_next(void);

// Writes it there, and remembers `record` for it.
void code_heap_add(Bytes code, const void *record);

// The records in the order of their adding, and then NULL.
const void *code_heap_record(uint32_t index);

// The rest takes no lock and allocates nothing.

uintptr_t code_heap_start(void);

// The record of the code that holds the address, or NULL.
const void *code_heap_find(uintptr_t address);

// code_heap.h: memory for code and stubs. Each is a file in memory that is mapped only for reading and executing, and
// is written with pwrite, so no page is ever writable and executable. A place keeps its bounds and its record for
// ever, though its code may be replaced. Writers hold the loader's lock.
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

// Where the next code will go.
uintptr_t code_heap_next(void);

// Makes a place of that size there, and remembers `record` for it.
void code_heap_add(uint32_t size, void *record);

void code_heap_write(uintptr_t address, Bytes code);

// The records in the order of their adding, and then NULL.
const void *code_heap_record(uint32_t index);

// The rest takes no lock and allocates nothing.

uintptr_t code_heap_start(void);

// The record of the code that holds the address, or NULL.
void *code_heap_find(uintptr_t address);

// NULL unless the address is in a stub.
StubCell *code_heap_cell(uintptr_t address);

// The symbol of the stub or the cell that holds the address, or NULL.
const Symbol *code_heap_stub_symbol(uintptr_t address);

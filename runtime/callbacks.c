#include "runtime/callbacks.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/fatal.h"
#include "runtime/threads/lock.h"

enum { PAGE = 4096, CELLS = PAGE / sizeof(CilcCallbackCell) };

// The last cell of each page holds the dispatcher and the previous page.
enum { HEAD = CELLS - 1 };

_Thread_local CilcCallbackCell *cilc_passed_cell __attribute__((tls_model("initial-exec")));

// In callback_dispatch.S: notes the cell in r10, and jumps to its entry.
void cilc_dispatch_callback(void);

static Lock lock;
static CilcCallbackCell *last_page;

// Cells are reused oldest first, so that a call through a stale pointer is likely to be reported.
static CilcCallbackCell *first_free, *last_free;

static void report_stale_call(void) {
    cilc_fatal("A callback was made on a garbage collected delegate.");
}

static void add_free(CilcCallbackCell *cell) {
    *cell = (CilcCallbackCell){.entry = report_stale_call};
    if (first_free)
        last_free->handle = (uintptr_t)cell;
    else
        first_free = cell;
    last_free = cell;
}

static void write_trampoline(uint8_t *code, const CilcCallbackCell *head) {
    static const uint8_t load_cell[] = {0x4C, 0x8D, 0x15}, jump[] = {0xFF, 0x25}; // lea x(%rip), %r10; jmp *y(%rip)
    enum { LOAD_END = sizeof load_cell + sizeof(int32_t), JUMP_END = LOAD_END + sizeof jump + sizeof(int32_t) };
    int32_t to_cell = PAGE - LOAD_END, to_head = (int32_t)((const uint8_t *)head - (code + JUMP_END));
    code = mempcpy(mempcpy(code, load_cell, sizeof load_cell), &to_cell, sizeof to_cell);
    memcpy(mempcpy(code, jump, sizeof jump), &to_head, sizeof to_head);
}

static bool add_page(void) {
    uint8_t *code = mmap(NULL, 2UL * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) return false;
    CilcCallbackCell *cells = (CilcCallbackCell *)(code + PAGE);
    for (size_t i = 0; i < HEAD; i++) write_trampoline(code + i * sizeof *cells, &cells[HEAD]);
    if (mprotect(code, PAGE, PROT_READ | PROT_EXEC) != 0)
        cilc_fatal("Cannot make the code of a callback executable. Use a function pointer to an UnmanagedCallersOnly "
                   "method instead of a delegate.");
    cells[HEAD] = (CilcCallbackCell){cilc_dispatch_callback, (uintptr_t)last_page};
    last_page = cells;
    for (size_t i = 0; i < HEAD; i++) add_free(&cells[i]);
    return true;
}

CilcCallbackCell *cilc_callback_create(const void *entry, uintptr_t handle) {
    cilc_lock(&lock);
    CilcCallbackCell *cell = first_free || add_page() ? first_free : NULL;
    if (cell) {
        first_free = (CilcCallbackCell *)cell->handle;
        *cell = (CilcCallbackCell){entry, handle};
    }
    cilc_unlock(&lock);
    return cell;
}

void cilc_callback_destroy(CilcCallbackCell *cell) {
    cilc_lock(&lock);
    add_free(cell);
    cilc_unlock(&lock);
}

void *cilc_callback_code(CilcCallbackCell *cell) {
    return (uint8_t *)cell - PAGE;
}

CilcCallbackCell *cilc_callback_find(void *code) {
    CilcCallbackCell *cell = (CilcCallbackCell *)((uintptr_t)code + PAGE);
    cilc_lock(&lock);
    CilcCallbackCell *page = last_page;
    while (page && (uintptr_t)cell - (uintptr_t)page >= HEAD * sizeof *cell)
        page = (CilcCallbackCell *)page[HEAD].handle;
    bool is_used = page && (uintptr_t)cell % sizeof *cell == 0 && cell->entry != report_stale_call;
    cilc_unlock(&lock);
    return is_used ? cell : NULL;
}

CilcCallbackCell *cilc_current_callback(void) {
    return cilc_passed_cell;
}

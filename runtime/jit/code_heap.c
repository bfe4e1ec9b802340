#include "runtime/jit/code_heap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/jit/x86.h"
#include "runtime/abi/object.h"
#include "runtime/fatal.h"

enum { ALIGNMENT = 16, STUB_BATCH = 4096, SMALLEST_HEAP = 1 << 22 };

typedef struct {
    uintptr_t start;
    void *record;
} IndexEntry;

// One reservation holds the index, the cells, the stubs and the code. Each of the first three is a `part` long, so a
// stub's cell is that far before it.
enum { CODE_PARTS = 8, WRITABLE_PARTS = 2, ALL_PARTS = WRITABLE_PARTS + 1 + CODE_PARTS };

static struct {
    int stub_file, code_file;
    size_t part;
    IndexEntry *index;
    uint32_t count;
    uintptr_t stubs, stubs_end, code, code_end;
} heap;

static_assert(sizeof(StubCell) == ALIGNMENT, "stubs and their cells are spaced alike");

// Next to the program if there is room, where calls and data are within reach of 32 bits.
static void *reserve(void) {
    enum { IMAGE_ROOM = 1 << 29 };
    for (heap.part = CODE_HEAP_LIMIT / CODE_PARTS; heap.part * CODE_PARTS >= SMALLEST_HEAP; heap.part /= 2) {
        size_t size = ALL_PARTS * heap.part;
        void *hint = (void *)(((uintptr_t)cilc_type_base - IMAGE_ROOM - size) & -(uintptr_t)SMALLEST_HEAP);
        void *memory = mmap(hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory != MAP_FAILED) return memory;
    }
    return NULL;
}

static void require_memory(bool has_memory) {
    if (!has_memory) cilc_fatal("There is no memory for code made at run time: %s.", strerror(errno));
}

// The descriptor must not pass for a standard stream that the program was started without.
static int map_file(uintptr_t address, size_t size) {
    int first = memfd_create("cilc-jit", MFD_CLOEXEC);
    require_memory(first >= 0);
    int file = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    require_memory(file >= 0 &&
                   mmap((void *)address, size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED);
    close(first);
    return file;
}

static void start(void) {
    if (heap.index) return;
    heap.index = reserve();
    require_memory(heap.index);
    heap.stubs = heap.stubs_end = (uintptr_t)heap.index + WRITABLE_PARTS * heap.part;
    heap.code = heap.stubs + heap.part;
    heap.stub_file = map_file(heap.stubs, heap.part);
    heap.code_file = map_file(heap.code, CODE_PARTS * heap.part);
    __atomic_store_n(&heap.code_end, heap.code, __ATOMIC_RELEASE);
}

static void write_at(int file, size_t offset, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = pwrite(file, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        require_memory(written > 0 || errno == EINTR);
        if (written > 0) done += (size_t)written;
    }
}

static void require_room(bool has_room) {
    if (!has_room) cilc_fatal("There is no room for more code made at run time.");
}

static void write_stubs(void) {
    Arena arena = {0};
    Assembler code = {.arena = &arena, .origin = heap.stubs_end};
    while (code.bytes.count < STUB_BATCH) {
        x86_emit(&code, X86_LEA, 8, R11,
                 in_memory(BASE_ABSOLUTE, (int64_t)(code.origin + code.bytes.count - heap.part)));
        x86_emit(&code, X86_INDIRECT, 4, EXTENSION_JUMP, in_memory(R11, 0));
        x86_align(&code, ALIGNMENT);
    }
    write_at(heap.stub_file, code.origin - heap.stubs, (Bytes){code.bytes.items, code.bytes.count});
    arena_release(&arena);
}

void *code_heap_new_stub(StubCell cell) {
    start();
    require_room(heap.stubs_end < heap.code);
    if (heap.stubs_end % STUB_BATCH == 0) write_stubs();
    uintptr_t stub = heap.stubs_end;
    heap.stubs_end += ALIGNMENT;
    *code_heap_cell(stub) = cell;
    return (void *)stub;
}

StubCell *code_heap_cell(uintptr_t address) {
    return address >= heap.stubs && address < heap.stubs_end ? (StubCell *)(address - address % ALIGNMENT - heap.part)
                                                             : NULL;
}

const Symbol *code_heap_stub_symbol(uintptr_t address) {
    const StubCell *cell = code_heap_cell(address) ?: code_heap_cell(address + heap.part);
    return cell ? cell->symbol : NULL;
}

uintptr_t code_heap_next(void) {
    start();
    return heap.code_end;
}

void code_heap_write(uintptr_t address, Bytes code) {
    write_at(heap.code_file, address - heap.code, code);
}

void code_heap_add(uint32_t size, void *record) {
    uintptr_t end = align_up(heap.code_end + size, ALIGNMENT);
    require_room(end - heap.code <= CODE_PARTS * heap.part && heap.count < heap.part / sizeof(IndexEntry));
    heap.index[heap.count] = (IndexEntry){heap.code_end, record};
    __atomic_store_n(&heap.count, heap.count + 1, __ATOMIC_RELEASE);
    __atomic_store_n(&heap.code_end, end, __ATOMIC_RELEASE);
}

const void *code_heap_record(uint32_t index) {
    return index < heap.count ? heap.index[index].record : NULL;
}

uintptr_t code_heap_start(void) {
    return heap.code;
}

void *code_heap_find(uintptr_t address) {
    if (address >= __atomic_load_n(&heap.code_end, __ATOMIC_ACQUIRE) || address < heap.code) return NULL;
    uint32_t low = 0, high = __atomic_load_n(&heap.count, __ATOMIC_ACQUIRE);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (heap.index[middle].start <= address)
            low = middle;
        else
            high = middle;
    }
    return heap.index[low].record;
}

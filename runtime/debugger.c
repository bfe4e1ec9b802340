#include "runtime/debugger.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/gc/heap.h"

// gdb runs this script when it loads the DWARF, which the section goes with. The 4 says that Python's text follows.
__asm__(".pushsection .debug_gdb_scripts, \"\", @progbits\n"
        ".byte 4\n"
        ".ascii \"cilc_gdb.py\\n\"\n"
        ".incbin \"compiler/integration/gdb/cilc_gdb.py\"\n"
        ".byte 0\n"
        ".popsection");

static bool is_traced(void) {
    char status[1024] = {0};
    int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool has_status = read(file, status, sizeof status - 1) > 0;
    close(file);
    return has_status && strstr(status, "\nTracerPid:\t") && !strstr(status, "\nTracerPid:\t0\n");
}

// gdb stops at a real-time signal unless it is told not to, but passes SIGURG on in silence.
static int choose_stop_signal(int usual) {
    return is_traced() ? SIGURG : usual;
}

static void allow_dump(void *start, size_t size) {
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    madvise((uint8_t *)start - into_page, into_page + size, MADV_DODUMP);
}

static void dump_heap_tables(size_t heap_size) {
    size_t blocks = heap_size / BLOCK_SIZE;
    allow_dump(cilc_heap.lines, blocks * BLOCK_LINES);
    allow_dump(cilc_heap.marks, blocks * BLOCK_MARK_WORDS * sizeof *cilc_heap.marks);
    allow_dump(cilc_heap.blocks, blocks * sizeof *cilc_heap.blocks);
}

const DebuggerSupport cilc_debugger_support = {
    .block_size = BLOCK_SIZE,
    .line_size = LINE_SIZE,
    .small_kind = BLOCK_SMALL,
    .large_kind = BLOCK_LARGE,
    .choose_stop_signal = choose_stop_signal,
    .dump_heap_tables = dump_heap_tables,
};

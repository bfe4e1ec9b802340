// main.c: the entry point of a compiled program.
#include <cpuid.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/abi/program.h"
#include "runtime/environment.h"
#include "runtime/threads/thread.h"

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

// The levels of the x86-64 psABI, 3.1.1. It asks as little as it can, because a hypervisor makes cpuid slow.
static uint64_t processor_level(void) {
    unsigned eax = 0, ebx = 0, basic = 0, extended = 0, edx = 0;
    __cpuid(1, eax, ebx, basic, edx);
    __cpuid(0x80000001, eax, ebx, extended, edx);
    if (!has_all(basic, bit_CMPXCHG16B | bit_POPCNT | bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2) ||
        !has_all(extended, bit_LAHF_LM)) {
        return 1;
    }
    // The compiler's own tests of AVX2 also check that the kernel saves its registers.
    bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
              has_all(basic, bit_F16C | bit_FMA | bit_MOVBE) && has_all(extended, bit_LZCNT);
    return v3 ? 3 : 2;
}

int main(int argc, char **argv) {
    uint64_t level = processor_level();
    if (level < cilc_program.cpu_level) {
        (void)fprintf(stderr, "%s: this program was compiled for x86-64-v%d processors, and this one is x86-64-v%d.\n",
                      argc > 0 ? argv[0] : "error", (int)cilc_program.cpu_level, (int)level);
        return EXIT_FAILURE;
    }

    // The class library expects a write to a closed pipe to fail with EPIPE.
    (void)signal(SIGPIPE, SIG_IGN);
    cilc_environment();
    cilc_runtime_initialize();
    return cilc_program.run_main(argc, argv);
}

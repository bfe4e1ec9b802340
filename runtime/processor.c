#include "runtime/processor.h"

#include <cpuid.h>
#include <stdbool.h>

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

// It asks as little as it can, because a hypervisor makes cpuid slow.
uint64_t cilc_processor_level(void) {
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

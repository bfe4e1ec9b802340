#include "runtime/processor.h"

#include <cpuid.h>
#include <stdbool.h>

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

// Only for a processor with OSXSAVE, which implies leaf 7. The kernel must save the vector registers.
static bool has_usable_avx2(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    unsigned eax = 0, features = 0, ecx = 0, edx = 0, saved = 0;
    __cpuid_count(7, 0, eax, features, ecx, edx);
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    return has_all(features, bit_AVX2 | bit_BMI | bit_BMI2) && has_all(saved, SSE_AND_AVX_STATE);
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
    bool v3 = has_all(basic, bit_AVX | bit_OSXSAVE | bit_F16C | bit_FMA | bit_MOVBE) && has_all(extended, bit_LZCNT) &&
              has_usable_avx2();
    return v3 ? 3 : 2;
}

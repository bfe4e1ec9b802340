// cpuid.c: X86Base.CpuId.
#include <cpuid.h>

#include "runtime/abi/calls.h"

void cilc_cpuid(uint32_t registers[4], uint32_t leaf, uint32_t subleaf) {
    __cpuid_count(leaf, subleaf, registers[0], registers[1], registers[2], registers[3]);
}

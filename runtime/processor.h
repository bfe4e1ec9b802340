// processor.h: whether this machine can run the compiled code.
#pragma once
#include <stdint.h>

// 1, 2 or 3, for the levels of the x86-64 psABI, 3.1.1.
uint64_t cilc_processor_level(void);

// resources.h: the memory and processors that the machine, the container and the settings allow.
#pragma once
#include <stddef.h>
#include <stdint.h>

// GCHeapHardLimit or GCHeapHardLimitPercent, in bytes; 0 when neither is set, which it finds without reading a file.
size_t cilc_configured_heap_limit(void);

// The tightest limits of the process's control group and those above it, or UINT64_MAX. `root` is the folder that holds
// proc and sys, without a final slash.
uint64_t cilc_group_memory_limit(const char *root);
uint64_t cilc_group_processor_limit(const char *root);

// Three quarters of the container's memory, or else all of the machine's.
size_t cilc_default_heap_limit(void);

// The container's memory or the machine's, and how much of it is in use.
size_t cilc_physical_memory(void);
size_t cilc_physical_memory_in_use(void);

// Environment.ProcessorCount.
int32_t cilc_processor_count(void);

// How many of the machine's processors have nothing to run just now. It takes no libc lock once cilc_processor_count
// has been called.
int32_t cilc_idle_processor_count(void);

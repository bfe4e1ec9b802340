// prefault.h: keeping page faults off the threads of a program whose heap is growing.
#pragma once

// If the heap has grown, has a helper thread fault in the memory that it will grow into next. The caller holds the heap
// lock, and the world must be running.
void cilc_prefault_ahead(void);

// faults.h: what happens when the processor traps. Null checks are explicit, so no fault becomes an exception.
#pragma once

void cilc_faults_initialize(void);

// The same in a library, where a fault outside its managed code goes to the handler that was there before.
void cilc_faults_initialize_as_guest(void);

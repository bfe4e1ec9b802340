// faults.h: what happens when the processor traps. Null checks are explicit, so no fault becomes an exception.
#pragma once

void cilc_faults_initialize(void);

// monitor.h: System.Threading.Monitor. Objects are never null, and a negative timeout is infinite.
#pragma once
#include "runtime/threads/park.h"

WaitResult cilc_monitor_enter(CilcObject *object, int32_t milliseconds);
WaitResult cilc_monitor_exit(CilcObject *object);
bool cilc_monitor_is_entered(const CilcObject *object);

// The caller owns the monitor again afterwards, even if it was interrupted.
WaitResult cilc_monitor_wait(CilcObject *object, int32_t milliseconds);
WaitResult cilc_monitor_pulse(CilcObject *object, bool all);

// How often a thread has had to sleep for a monitor.
int64_t cilc_monitor_contention_count(void);

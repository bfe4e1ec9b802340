// workers.h: sharing the tracing among threads.
//
// The collecting thread is worker 0. Helpers join whenever they get to run, and nobody waits for one that has not.
#pragma once
#include "runtime/gc/pages.h"

enum { MOST_WORKERS = 8 };

// Starts the helper threads if they do not exist. It takes libc's locks, so the world must be running.
void cilc_hire_helpers(void);

// Has as many helpers as there are idle processors call `work`, and says whether there are any. The caller then counts
// as busy, and must work too.
bool cilc_call_helpers(void (*work)(uint32_t worker));

// Fills an empty stack and makes the caller busy, unless it is so already. False means that all the work is done.
bool cilc_find_work(WordStack *stack, bool already_busy);
void cilc_finish_work(void);

// Gives some of the stack away if a worker is idle.
void cilc_share_work(WordStack *stack);

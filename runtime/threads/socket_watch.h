// socket_watch.h: who looks for the events of sockets.
//
// The class library has a thread, the engine, that waits for them and hands them to the thread pool. That costs two
// wake-ups for each. So while the pool's workers keep running out of work, the engine lends them the watch and sleeps,
// and an idle worker polls where it would have spun. The engine takes the watch back when a thread blocks and no worker
// is idle, or when a whole millisecond of its sleep has seen no poll.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// System.Net.Sockets' Interop.Sys.SocketEvent.
typedef struct {
    uint64_t data;
    uint32_t events, padding;
} SocketEvent;

// For the engine. It returns when the watch is the engine's again, which is at once if no worker wants it.
void cilc_lend_socket_watch(void);

// A worker may borrow the watch only between these two.
void cilc_begin_idling(void);
void cilc_end_idling(void);

// One worker at a time has it, and with it the engine's buffer.
bool cilc_borrow_socket_watch(void);
void cilc_return_socket_watch(void);

// Gives the number of events, without waiting for any. Errors are left for the engine to meet.
int32_t cilc_poll_sockets(intptr_t port, SocketEvent *events, int32_t capacity);

// For a thread that is about to sleep, perhaps until a socket is ready.
void cilc_recall_socket_watch(void);

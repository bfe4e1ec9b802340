// socket_watch.c: lending the watch to idle workers.
//
// The engine stores `holder` and then loads `wanted`; a thread that recalls it stores `wanted` and then loads `holder`.
// So the engine either stays awake or is woken.
#include "runtime/threads/socket_watch.h"

#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/param.h>

#include "runtime/threads/mutator.h"

enum { ENGINE, NOBODY, WORKER };
enum { LONGEST_NEGLECT = MILLISECOND, MOST_POLLED = 128 };
enum { SOCKET_READ = 1, SOCKET_WRITE = 2, SOCKET_READ_CLOSED = 4, SOCKET_ERROR = 16 };

// Idle workers write it all the time, so it shares its cache lines with nothing.
static struct __attribute__((aligned(128))) {
    _Atomic uint32_t holder, idle_workers;
    _Atomic uint32_t wanted; // A worker has asked for the watch since it was last recalled.
    atomic_bool was_polled;  // Since the engine last looked.
} watch;

static void sleep_while_polled(void) {
    do {
        Instant deadline = cilc_now() + LONGEST_NEGLECT;
        while (watch.wanted && cilc_block((const uint32_t *)&watch.wanted, true, deadline)) {
        }
    } while (watch.wanted && atomic_exchange(&watch.was_polled, false));
}

static bool take_watch(uint32_t taker) {
    uint32_t nobody = NOBODY;
    return watch.holder == NOBODY && atomic_compare_exchange_strong(&watch.holder, &nobody, taker);
}

void cilc_lend_socket_watch(void) {
    if (!watch.wanted) return;
    watch.holder = NOBODY;
    sleep_while_polled();
    for (uint32_t attempts = 0; !take_watch(ENGINE); attempts++) cilc_back_off(attempts);
    watch.wanted = false;
}

void cilc_begin_idling(void) {
    watch.idle_workers++;
}

void cilc_end_idling(void) {
    watch.idle_workers--;
}

bool cilc_borrow_socket_watch(void) {
    if (!watch.wanted) watch.wanted = true;
    return take_watch(WORKER);
}

void cilc_return_socket_watch(void) {
    atomic_store_explicit(&watch.was_polled, true, memory_order_relaxed);
    atomic_store_explicit(&watch.holder, NOBODY, memory_order_release);
}

// As in the class library's own wait, a hang-up shows as readiness, so that the operations find it themselves.
static uint32_t socket_events(uint32_t events) {
    return (events & (EPOLLIN | EPOLLHUP) ? SOCKET_READ : 0) | (events & (EPOLLOUT | EPOLLHUP) ? SOCKET_WRITE : 0) |
           (events & EPOLLRDHUP ? SOCKET_READ_CLOSED : 0) | (events & EPOLLERR ? SOCKET_ERROR : 0);
}

int32_t cilc_poll_sockets(intptr_t port, SocketEvent *events, int32_t capacity) {
    struct epoll_event ready[MOST_POLLED];
    int count = epoll_wait((int)port, ready, MIN(capacity, MOST_POLLED), 0);
    for (int i = 0; i < count; i++) events[i] = (SocketEvent){ready[i].data.u64, socket_events(ready[i].events), 0};
    return MAX(count, 0);
}

void cilc_recall_socket_watch(void) {
    if (!watch.wanted || watch.idle_workers) return;
    watch.wanted = false;
    if (watch.holder != ENGINE) cilc_futex_wake((const uint32_t *)&watch.wanted, 1);
}

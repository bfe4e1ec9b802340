// Lending the watch on sockets, with the tests' threads in the places of the engine and the workers.
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "runtime/threads/futex.h"
#include "runtime/threads/socket_watch.h"
#include "tests/unit/gc/fixture.h"

static atomic_bool has_taken_back;

static void lend(void *unused) {
    (void)unused;
    cilc_lend_socket_watch();
    has_taken_back = true;
}

// The engine may take the watch back before this thread has run, so it tries until it is the borrower.
static CilcThread *borrow_from_engine(void) {
    for (;;) {
        has_taken_back = false;
        ck_assert(!cilc_borrow_socket_watch());
        CilcThread *engine = start_thread(lend, NULL);
        while (!has_taken_back)
            if (cilc_borrow_socket_watch()) return engine;
        join_thread(engine);
    }
}

START_TEST(a_watch_that_nobody_wants_is_not_lent) {
    cilc_lend_socket_watch();
    ck_assert(!cilc_borrow_socket_watch());
}
END_TEST

START_TEST(the_engine_waits_for_the_one_borrower) {
    CilcThread *engine = borrow_from_engine();
    ck_assert(!cilc_borrow_socket_watch());
    cilc_recall_socket_watch();
    cilc_nap((int64_t)10 * MILLISECOND);
    ck_assert(!has_taken_back);
    cilc_return_socket_watch();
    join_thread(engine);
    ck_assert(!cilc_borrow_socket_watch());
}
END_TEST

START_TEST(a_neglected_watch_goes_back_though_a_worker_idles) {
    cilc_begin_idling();
    CilcThread *engine = borrow_from_engine();
    cilc_return_socket_watch();
    join_thread(engine);
    ck_assert(!cilc_borrow_socket_watch());
}
END_TEST

START_TEST(polling_gives_the_class_librarys_events) {
    enum { READ = 1, WRITE = 2, READ_CLOSED = 4, DATA = 77 };
    int port = epoll_create1(0), ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    struct epoll_event interest = {EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, {.u64 = DATA}};
    ck_assert_int_eq(epoll_ctl(port, EPOLL_CTL_ADD, ends[0], &interest), 0);
    SocketEvent event;

    ck_assert_int_eq(cilc_poll_sockets(port, &event, 1), 1);
    ck_assert_uint_eq(event.data, DATA);
    ck_assert_uint_eq(event.events, WRITE);
    ck_assert_int_eq(cilc_poll_sockets(port, &event, 1), 0);
    close(ends[1]);
    ck_assert_int_eq(cilc_poll_sockets(port, &event, 1), 1);
    ck_assert_uint_eq(event.events, READ | WRITE | READ_CLOSED);
    close(port);
    ck_assert_int_eq(cilc_poll_sockets(port, &event, 1), 0);
}
END_TEST

Suite *socket_watch_suite(void) {
    Suite *suite = suite_create("socket_watch");
    TCase *tests = add_case(suite, "socket_watch", true);
    tcase_add_test(tests, a_watch_that_nobody_wants_is_not_lent);
    tcase_add_test(tests, the_engine_waits_for_the_one_borrower);
    tcase_add_test(tests, a_neglected_watch_goes_back_though_a_worker_idles);
    tcase_add_test(tests, polling_gives_the_class_librarys_events);
    return suite;
}

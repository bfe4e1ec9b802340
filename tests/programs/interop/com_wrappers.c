// A COM object with one method of its own, and a caller of such objects.
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Counter Counter;

typedef struct {
    int32_t (*query_interface)(Counter *self, const uint32_t *id, Counter **result);
    uint32_t (*add_ref)(Counter *self);
    uint32_t (*release)(Counter *self);
    int32_t (*add)(Counter *self, int32_t amount, int32_t *total);
} CounterMethods;

struct Counter {
    const CounterMethods *methods;
    _Atomic uint32_t references;
    int32_t total;
};

// The first words of the two identifiers.
enum { UNKNOWN_ID = 0, COUNTER_ID = 0x11111111 };
enum { NO_INTERFACE = (int32_t)0x80004002, INVALID_ARGUMENT = (int32_t)0x80070057 };

static _Atomic int live;

static uint32_t add_ref(Counter *self) {
    return ++self->references;
}

static uint32_t release(Counter *self) {
    uint32_t left = --self->references;
    if (left > 0) return left;
    free(self);
    live--;
    return 0;
}

static int32_t query_interface(Counter *self, const uint32_t *id, Counter **result) {
    *result = *id == UNKNOWN_ID || *id == COUNTER_ID ? self : NULL;
    if (!*result) return NO_INTERFACE;
    add_ref(self);
    return 0;
}

static int32_t add(Counter *self, int32_t amount, int32_t *total) {
    if (amount < 0) return INVALID_ARGUMENT;
    *total = self->total += amount;
    return 0;
}

Counter *new_counter(void) {
    static const CounterMethods methods = {query_interface, add_ref, release, add};
    Counter *counter = malloc(sizeof *counter);
    *counter = (Counter){&methods, 1, 0};
    live++;
    return counter;
}

int live_counters(void) {
    return live;
}

// Gives the total, or the failure.
int32_t add_to(Counter *counter, int32_t amount) {
    int32_t total, result = counter->methods->add(counter, amount, &total);
    return result < 0 ? result : total;
}

static void *release_counter(void *counter) {
    ((Counter *)counter)->methods->release(counter);
    return NULL;
}

void release_on_new_thread(Counter *counter) {
    pthread_t thread;
    pthread_create(&thread, NULL, release_counter, counter);
    pthread_join(thread, NULL);
}

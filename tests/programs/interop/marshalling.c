// The native side of marshalling.cs. Functions describe what they received in a text that `said` returns.
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

static char text[4096];

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t used = strlen(text);
    vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
}

char *said(void) {
    char *copy = strdup(text);
    text[0] = 0;
    return copy;
}

intptr_t identity(intptr_t value) {
    return value;
}

void dump(const uint8_t *bytes, int count) {
    if (!bytes) say("null");
    for (int i = 0; bytes && i < count; i++) say("%02X", bytes[i]);
}

void dump_and_fill(uint8_t *bytes, int count, int fill) {
    dump(bytes, count);
    memset(bytes, fill, (size_t)count);
}

void dump_indirect(uint8_t **bytes, int count) {
    dump(*bytes, count);
}

// Frees what is there, and leaves a copy of the bytes.
void replace(void **place, const void *bytes, int count) {
    free(*place);
    *place = memcpy(malloc((size_t)count), bytes, (size_t)count);
}

void *duplicate(const void *bytes, int count) {
    return memcpy(malloc((size_t)count), bytes, (size_t)count);
}

void copy_into(void *place, const void *bytes, int count) {
    memcpy(place, bytes, (size_t)count);
}

void exchange(intptr_t *place, intptr_t value) {
    say("%ld", *place);
    if (value) *place = value;
}

void list_texts(char **texts, int count) {
    for (int i = 0; i < count; i++) {
        say("%s;", texts[i] ? texts[i] : "null");
        free(texts[i]);
        texts[i] = strdup(i % 2 ? "odd" : "even");
    }
}

void make_squares(int **items, int *count) {
    *count = 4;
    *items = calloc(5, sizeof **items);
    for (int i = 0; i < 5; i++) (*items)[i] = i * i;
}

int fail_with(int error) {
    if (error) errno = error;
    return -1;
}

int hresult_of(int hresult, char **result) {
    *result = hresult < 0 ? NULL : strdup("fine");
    return hresult;
}

// Each struct passes through a function that crowds the registers, and through one that calls back.
#define PASS(Name, ...)                                                                                                \
    typedef struct __VA_ARGS__ Name;                                                                                   \
    Name echo_##Name(Name value) {                                                                                     \
        return value;                                                                                                  \
    }                                                                                                                  \
    Name crowd_##Name(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j,        \
                      double k, double l, Name value, int m, float n, Name other, float o) {                           \
        say("%ld %g %d %g %g", a + b + c + d + e, f + g + h + i + j + k + l, m, n, o);                                 \
        return m ? value : other;                                                                                      \
    }                                                                                                                  \
    Name relay_##Name(Name (*callback)(long, long, long, long, long, Name, float, int, Name), Name value,              \
                      Name other) {                                                                                    \
        return callback(1, 2, 3, 4, 5, value, 0.5F, 6, other);                                                         \
    }

// clang-format off
PASS(Bytes, { uint8_t a, b, c; })
PASS(Floats, { float a, b, c; })
PASS(Mixed, { double a; int b; })
PASS(Shared, { int a; float b; })
PASS(Longs, { long a, b; })
PASS(Large, { long a; double b; short c; })
PASS(Packed, __attribute__((packed)) { uint8_t a; int b; })
PASS(Buffer, { uint8_t a[12]; })
PASS(FloatBuffer, { float a[4]; })
PASS(Either, { union { float a; int b; }; float c; })
PASS(Switches, { int a; uint8_t b; char c; float d; })
PASS(Label, { char a[6]; short b[3]; })
// clang-format on

typedef struct {
    char *name;
    int flag;
    struct {
        char16_t *title;
        double date;
    } inner;
    int (*function)(int);
    char *aliases[2];
} Person;

static void say_person(const Person *person) {
    say("%s %d %c %g %d %s;", person->name ?: "null", person->flag, person->inner.title ? person->inner.title[0] : '-',
        person->inner.date, person->function ? person->function(20) : 0, person->aliases[1] ?: "null");
}

static int negate(int value) {
    return -value;
}

void change_people(Person *people, int count) {
    for (Person *person = people; person < people + count; person++) {
        say_person(person);
        free(person->name);
        person->name = strdup("Zoë");
        person->flag = !person->flag;
        person->inner.date += 1.5;
        person->function = negate;
    }
}

void change_person_indirectly(Person **person) {
    change_people(*person, 1);
}

Person make_person(Person model) {
    say_person(&model);
    return (Person){.name = strdup(model.name), .flag = 7, .inner.date = 2, .aliases = {strdup("x")}};
}

void call_with_everything(char *(*callback)(const char *, const char16_t *, int, char, int *, int, char **, char *,
                                            Person *)) {
    int numbers[] = {1, 2, 3};
    char *owned = strdup("before"), buffer[16] = "buffer";
    Person person = {.name = strdup("Ann"), .flag = 1};
    char *result = callback("é", u"wide", 2, 'c', numbers, 3, &owned, buffer, &person);
    say("%s %d %s %s ", result, numbers[2], owned, buffer);
    say_person(&person);
    free(result);
    free(owned);
    free(person.name);
}

int apply(int (*function)(int), int value) {
    return function ? function(value) : -1;
}

void on_new_thread(void *(*start)(void *)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, start, (void *)41);
    pthread_join(thread, &result);
    say("%ld", (long)result);
}

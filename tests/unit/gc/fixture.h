// fixture.h: a hand-made program for the collector to run, with the C of the tests in the place of compiled code.
#pragma once
#include <check.h>
#include <setjmp.h>

#include "runtime/abi/calls.h"
#include "runtime/threads/managed_thread.h"

#define NOINLINE __attribute__((noinline))

typedef struct Node {
    CilcObject object;
    struct Node *left;
    int64_t value;
    struct Node *right;
} Node;

// An element of an array of structs.
typedef struct {
    int64_t number;
    Node *node;
    int64_t more;
} Pair;

// Too wide for a reference bitmap.
enum { WIDE_GAP = 70, WIDE_NODES = 5000 };
typedef struct {
    CilcObject object;
    Node *first;
    int64_t gap[WIDE_GAP];
    Node *nodes[WIDE_NODES];
} Wide;

// The two finalizable types are laid out as Node is, and their finalizer calls `on_finalize`.
typedef enum { NODE, FINALIZABLE, CRITICAL_FINALIZABLE, WIDE, BYTES, NODES, PAIRS, TYPE_COUNT } TestType;
extern void (*on_finalize)(Node *node);

enum { STATIC_ROOT_COUNT = 8, THREAD_STATIC_COUNT = 4 };
extern void *static_roots[STATIC_ROOT_COUNT];

// Where the runtime's exceptions land.
enum { THROWN_OUT_OF_MEMORY = 1, THROWN_OVERFLOW };
extern _Thread_local jmp_buf catcher;

void start_runtime(void);
TCase *add_case(Suite *suite, const char *name, bool starts_runtime);
const CilcMethodTable *table_for(TestType type);

void store(Node **slot, Node *value);
Node *new_object(TestType type, int64_t value);
Node *new_node(int64_t value, Node *left, Node *right);
CilcArray *new_array(TestType type, int64_t length);
Node **nodes_of(CilcArray *array);

// Each node's value is its depth. The sum checks that, and counts the nodes.
Node *new_tree(int depth);
int64_t count_tree(const Node *tree, int depth);

void make_garbage(size_t bytes);
void collect_minor(void);
void collect_major(void);

CilcThread *start_thread(void (*entry)(void *), void *argument);
void join_thread(CilcThread *thread);
void wait_until_asleep(const CilcThread *thread);

// Runs on a thread of its own, so that no stale word of the caller's stack keeps its objects alive.
void run_apart(void (*entry)(void *), void *argument);

// An address that the collector does not recognise.
uintptr_t disguise(const void *pointer);

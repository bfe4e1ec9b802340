// calls.h: the thread state and the C functions that compiled code uses directly.
//
// What allocates a managed object or throws is in C#, in corlib-stubs/Cilc, and reaches C through its own externs.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

// A method with filters links one of these, followed by the locals that its filters use, for as long as it runs.
typedef struct CilcFilterFrame {
    struct CilcFilterFrame *previous;
} CilcFilterFrame;

typedef struct {
    // Memory from cursor to limit is zeroed. Inline allocation stores the new cursor, the length, then the header.
    uint8_t *cursor, *limit;
    uint8_t *statics;
    CilcFilterFrame *filter_frames;
    struct CilcThread *thread; // The runtime's own state.
} CilcThreadBlock;

extern _Thread_local CilcThreadBlock cilc_thread __attribute__((visibility("hidden"), tls_model("initial-exec")));

// The barrier: *slot = value; card = cards + ((slot >> CILC_CARD_SHIFT) & mask); if (!*card) *card = 1; use(value).
enum { CILC_CARD_SHIFT = 7 };
extern uint8_t *cilc_cards __attribute__((visibility("hidden")));
extern uintptr_t cilc_card_mask __attribute__((visibility("hidden")));

// The whole barrier, store included, for code that is not worth inlining it in.
void cilc_write_reference(CilcObject **slot, CilcObject *value);
CilcObject *cilc_exchange_reference(CilcObject **slot, CilcObject *value);
CilcObject *cilc_compare_exchange_reference(CilcObject **slot, CilcObject *value, CilcObject *expected);

// Whole words at a time, with the barrier. The ranges may overlap, and need not be in the heap.
void cilc_move_references(void *destination, const void *source, size_t size);
void cilc_clear_references(void *destination, size_t size);

// memmove, with both objects kept in place: glibc's has moments when it holds only the distance between the two.
void cilc_move_bytes(void *destination, const void *source, size_t size);

// Both allocate from the thread's buffer when they can, so they serve as the slow path and as the only one. They
// register finalizers, and throw through cilc_program. A negative length is an overflow. Strings are arrays here.
CilcObject *cilc_allocate(const CilcMethodTable *table);
CilcObject *cilc_allocate_array(const CilcMethodTable *table, int64_t length);

// Whether an object of type `table` is an instance of `target`. It depends on nothing else, and never throws.
bool cilc_can_cast(const CilcMethodTable *table, const CilcMethodTable *target);

// The rest of a dispatch whose first entry did not match.
const void *cilc_resolve_dispatch(const CilcMethodTable *table, uint64_t key);

// The same, but NULL instead of throwing.
const void *cilc_find_dispatch(const CilcMethodTable *table, uint64_t key);

// A landing pad's clause. A filter is `int32_t (CilcObject *exception, CilcFilterFrame *frame)`.
typedef struct {
    const CilcMethodTable *type;
    const void *filter;
    uint32_t method_token; // Of the method that has the clause, which may be inlined. 0 when no trace needs it.
    uint32_t unwraps;      // Whether it is offered the flight's `unwrapped` instead of its `exception`.
} CilcClause;

// An exception on its way to a handler: a Cilc.Flight. Being in the heap, it needs no cleaning up when another
// exception replaces it. A pad is entered with it in rax, and in edx the selector of the chosen clause if this is the
// handler's frame and the pad lists that clause, else 0.
typedef struct {
    CilcObject object;
    CilcObject *exception;
    CilcObject *unwrapped; // What a RuntimeWrappedException holds, or else the exception itself.
    uintptr_t handler_frame;
    const CilcClause *handler_clause;
} CilcFlight;

// Goes on with the second pass from the caller's own call site, whose pad may be the next one.
_Noreturn void cilc_resume(CilcFlight *flight);

// The personality of functions with pads. It only marks their LSDA as ours.
void cilc_personality(void);

// Around a call to native code, from a function that is never inlined and holds no reference. Both preserve errno.
void cilc_enter_native(void);
void cilc_leave_native(void);

// Around a method that native code calls, on any thread. The frame keeps the state of the native call that this
// interrupts, since the method's own native calls overwrite that.
typedef struct CilcCallbackFrame {
    uintptr_t stopped_at, registers[6];
    const struct CilcCallbackFrame *outer;
} CilcCallbackFrame;
void cilc_enter_managed(CilcCallbackFrame *frame);
void cilc_leave_managed(CilcCallbackFrame *frame);

// Leaves what the instruction gives in eax, ebx, ecx and edx.
void cilc_cpuid(uint32_t registers[4], uint32_t leaf, uint32_t subleaf);

// A tail call whose arguments do not fit the caller's own stack area: the caller fills this in, and jumps to
// `cilc_tail_call(CilcTailCall *)`, which returns whatever the callee does.
enum { CILC_INTEGER_REGISTERS = 6, CILC_FLOAT_REGISTERS = 8, CILC_TAIL_STACK_WORDS = 128 };
typedef struct {
    const void *code;
    uint64_t stack_words;
    uint64_t integers[CILC_INTEGER_REGISTERS], floats[CILC_FLOAT_REGISTERS], stack[CILC_TAIL_STACK_WORDS];
} CilcTailCall;

static_assert(offsetof(CilcTailCall, stack_words) == 8 && offsetof(CilcTailCall, integers) == 16 &&
                  offsetof(CilcTailCall, floats) == 64 && offsetof(CilcTailCall, stack) == 128 &&
                  sizeof(CilcTailCall) == 144 * sizeof(uint64_t),
              "tail_call.S and Cilc.TailCalls");

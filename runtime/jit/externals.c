#include "runtime/jit/externals.h"

#include <math.h>

#include "runtime/abi/calls.h"
#include "runtime/callbacks.h"
#include "runtime/jit/rules.h"

void cilc_tail_call(CilcTailCall *call);

// clang-format off
#define FUNCTION(name) {#name, (void (*)(void))(name)}
#define LIBM(name) FUNCTION(name), FUNCTION(name##f)

static const struct {
    const char *name;
    void (*address)(void);
} externals[] = {
    FUNCTION(cilc_allocate), FUNCTION(cilc_can_cast), FUNCTION(cilc_resolve_dispatch), FUNCTION(cilc_jit_check_target),
    FUNCTION(cilc_move_references), FUNCTION(cilc_clear_references), FUNCTION(cilc_tail_call), FUNCTION(cilc_current_callback),
    FUNCTION(cilc_enter_native), FUNCTION(cilc_leave_native), FUNCTION(cilc_enter_managed), FUNCTION(cilc_leave_managed),
    LIBM(acos), LIBM(acosh), LIBM(asin), LIBM(asinh), LIBM(atan), LIBM(atanh), LIBM(atan2), LIBM(cbrt), LIBM(cos),
    LIBM(cosh), LIBM(exp), LIBM(log), LIBM(log2), LIBM(log10), LIBM(pow), LIBM(sin), LIBM(sinh), LIBM(tan), LIBM(tanh),
    LIBM(modf), LIBM(sincos),
};
// clang-format on

uintptr_t jit_find_external(const char *name) {
    for (size_t i = 0; i < COUNT_OF(externals); i++)
        if (strcmp(externals[i].name, name) == 0) return (uintptr_t)externals[i].address;
    return 0;
}

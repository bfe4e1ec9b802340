// class_init.h: which thread runs a static constructor, and who waits for it (ECMA-335 II.10.5.3.3).
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

typedef enum {
    CILC_CLASS_INIT_RUN,     // The caller must run the constructor, then call cilc_class_init_end.
    CILC_CLASS_INIT_PROCEED, // It has run, or waiting for it would never end.
    CILC_CLASS_INIT_FAILED,  // It threw, and is never run again.
} CilcClassInitTurn;

// Blocks while another thread runs the constructor, unless that thread is in turn waiting for this one.
CilcClassInitTurn cilc_class_init_begin(CilcClassInit *state);

void cilc_class_init_end(CilcClassInit *state, bool succeeded);

// stable_order.h: orders and numbers that come from names, and not from when the analysis met something. They end up in
// the code, and an edit to the program must not change the code of what it does not touch.
#pragma once
#include "compiler/analysis/world.h"

void sort_types(Type **types, uint32_t count);
void sort_receivers(Receiver *receivers, uint32_t count);

// Gives each type a different number below the result, which is a multiple of 8. Few numbers change when a type is
// added.
uint32_t number_types(Type *const *types, uint32_t count, uint32_t *numbers);

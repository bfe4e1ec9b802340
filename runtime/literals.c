#include "runtime/literals.h"

CilcString *cilc_string_literal(int32_t index) {
    return cilc_string_literals[index];
}

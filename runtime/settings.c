#include "runtime/settings.h"

#include <string.h>

#include "runtime/abi/program.h"

const char *cilc_setting(const char *key) {
    for (uint64_t i = 0; i < cilc_program.setting_count; i++) {
        if (strcmp(cilc_program.settings[i].key, key) == 0) return cilc_program.settings[i].value;
    }
    return NULL;
}

// locale.h: what can be told of the user's locale without loading ICU.
#pragma once
#include <stdbool.h>

// True only if ICU's default locale would be the POSIX one.
bool cilc_locale_is_posix(void);

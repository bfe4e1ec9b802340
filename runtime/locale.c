#include "runtime/locale.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool is_plain(const char *locale) {
    return !locale || strcmp(locale, "C") == 0 || strcmp(locale, "POSIX") == 0;
}

// It looks where ICU's uprv_getDefaultLocaleID does. An empty variable counts as set.
bool cilc_locale_is_posix(void) {
    const char *locale = setlocale(LC_MESSAGES, NULL);
    if (is_plain(locale)) locale = getenv("LC_ALL");
    if (!locale) locale = getenv("LC_MESSAGES");
    if (!locale) locale = getenv("LANG");
    return is_plain(locale) || strcmp(locale, "C.UTF-8") == 0 || strcmp(locale, "C.utf8") == 0;
}

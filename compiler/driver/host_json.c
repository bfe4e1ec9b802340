#include "compiler/driver/host_json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/text.h"

// The end of the comment that starts here, or NULL if none does.
static char *comment_end(char *text) {
    if (strncmp(text, "//", 2) == 0) return strchrnul(text, '\n');
    char *close = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
    return close ? close + 2 : NULL;
}

// Keeps line breaks, so that the parser's line numbers stay true.
static void blank_comments(char *text) {
    bool in_string = false;
    while (*text) {
        char *end = in_string ? NULL : comment_end(text);
        if (end) {
            for (; text < end; text++)
                if (*text != '\n') *text = ' ';
            continue;
        }
        if (*text == '"') in_string = !in_string;
        text += *text == '\\' && text[1] ? 2 : 1;
    }
}

bool host_json_load(const char *path, Arena *arena, json_t **root) {
    *root = NULL;
    char *text = text_read_file(path, arena, &(bool){false});
    if (!text)
        return errno == ENOENT || report(ERROR_UNREADABLE_FILE, "cannot read '%s': %m; check its permissions", path);
    blank_comments(text);

    json_error_t error;
    json_t *value = json_loads(text, JSON_DISABLE_EOF_CHECK, &error);
    if (!value)
        return report(ERROR_BAD_JSON, "'%s' is not valid JSON at line %d: %s; correct it or build the program again",
                      path, error.line, error.text);
    if (!json_is_object(value)) {
        json_decref(value);
        return report(ERROR_BAD_JSON, "'%s' does not hold a JSON object; correct it or build the program again", path);
    }
    *root = value;
    return true;
}

const char *host_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int version_compare(const char *first, const char *second) {
    for (int part = 0; part < 4; part++) {
        char *first_end, *second_end;
        unsigned long a = strtoul(*first == '-' ? "" : first, &first_end, 10);
        unsigned long b = strtoul(*second == '-' ? "" : second, &second_end, 10);
        if (a != b) return a < b ? -1 : 1;
        first = first_end + (*first_end == '.');
        second = second_end + (*second_end == '.');
    }
    return 0;
}

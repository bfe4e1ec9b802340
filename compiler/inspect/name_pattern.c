#include "compiler/inspect/name_pattern.h"

#include <ctype.h>
#include <string.h>

const char *name_pattern(const char *name, Arena *arena) {
    char *pattern = arena_allocate(arena, strlen(name) + 1), *end = pattern;
    int brackets = 0;
    for (const char *next = name; *next && (brackets || *next != '('); next++) {
        bool follows_name = next > name && isalnum((unsigned char)next[-1]); // Unlike the '<' of <Main>d__0.
        if (*next == '[' || (*next == '<' && (brackets || follows_name))) {
            brackets++;
        } else if (brackets && (*next == ']' || *next == '>')) {
            brackets--;
        } else if (*next == '`') {
            next += strspn(next + 1, "0123456789");
        } else if (!brackets) {
            next += next[0] == ':' && next[1] == ':';
            *end++ = (char)(strchr("+/:", *next) ? '.' : *next);
        }
    }
    return pattern;
}

bool name_pattern_matches(const char *pattern, const char *name, Arena *arena) {
    const char *reduced = name_pattern(name, arena);
    size_t length = strlen(reduced), wanted = strlen(pattern);
    if (!wanted || wanted > length) return false;
    const char *tail = reduced + length - wanted;
    return strcmp(tail, pattern) == 0 && (tail == reduced || tail[-1] == '.');
}

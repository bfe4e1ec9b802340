#include "compiler/driver/response_file.h"

#include <ctype.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/text.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    PathList *words;
    Arena *arena;
    int depth;
} Expansion;

static bool add_word(Expansion *expansion, const char *word);

// Unquotes one word in place. Gives what follows it, or NULL if a quote stays open.
static char *cut_word(char *word) {
    char *from = word, *to = word, quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    char *rest = *from ? from + 1 : from;
    *to = '\0';
    return quote ? NULL : rest;
}

static bool add_file(Expansion *expansion, const char *path) {
    if (expansion->depth == MAX_DEPTH)
        return report(ERROR_USAGE, "the response file '%s' includes itself; remove the @ that leads back to it", path);
    bool has_zero;
    char *next = text_read_file(path, expansion->arena, &has_zero);
    if (!next)
        return report(ERROR_UNREADABLE_FILE, "cannot read the response file '%s': %m; check the name after the @",
                      path);
    if (has_zero) return report(ERROR_USAGE, "the response file '%s' is not text; save it as UTF-8", path);
    expansion->depth++;
    for (char *word; *(word = next + strspn(next, " \t\n\v\f\r"));) {
        next = cut_word(word);
        if (!next) return report(ERROR_USAGE, "a quote in the response file '%s' is never closed; close it", path);
        if (!add_word(expansion, word)) return false;
    }
    expansion->depth--;
    return true;
}

static bool add_word(Expansion *expansion, const char *word) {
    if (word[0] == '@' && word[1]) return add_file(expansion, word + 1);
    VEC_PUSH(expansion->arena, *expansion->words, word);
    return true;
}

bool response_files_expand(int argc, char **argv, PathList *words, Arena *arena) {
    Expansion expansion = {words, arena, 0};
    VEC_PUSH(arena, *words, "cilc");
    for (int i = 1; i < argc; i++)
        if (!add_word(&expansion, argv[i])) return false;
    return true;
}

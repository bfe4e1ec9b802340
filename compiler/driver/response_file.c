#include "compiler/driver/response_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/diagnostic.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    PathList *words;
    Arena *arena;
    int depth;
} Expansion;

static bool add_word(Expansion *expansion, const char *word);

static char *read_text(const char *path, Arena *arena) {
    FILE *file = fopen(path, "re");
    char *line = NULL, *text = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&line, &capacity, '\0', file) : -1;
    if (!file || ferror(file))
        report(ERROR_UNREADABLE_FILE, "cannot read the response file '%s': %m; check the name after the @", path);
    else if (length > 0 && !line[length - 1])
        report(ERROR_USAGE, "the response file '%s' is not text; save it as UTF-8", path);
    else
        text = arena_printf(arena, "%s", length > 0 ? line : "");
    free(line);
    if (file) fclose(file);
    return text;
}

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
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (expansion->depth == MAX_DEPTH)
        return report(ERROR_USAGE, "the response file '%s' includes itself; remove the @ that leads back to it", path);
    char *next = read_text(path, expansion->arena);
    if (!next) return false;
    if (strncmp(next, byte_order_mark, strlen(byte_order_mark)) == 0) next += strlen(byte_order_mark);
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

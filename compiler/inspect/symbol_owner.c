#include "compiler/inspect/symbol_owner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "metadata/support/text.h"
#include "metadata/support/vec.h"

// How the names of symbols that belong to no type begin.
static const struct {
    const char *prefix, *title;
} shared_parts[] = {
    {"string:", "string literals"},
    {"text:", "names and other text"},
    {"assembly:", "assembly records"},
    {"program:", "program records"},
    {"native:", "native call thunks"},
    {"cilc_trace_table", "stack-trace table"},
    {"cilc_metadata", "assemblies embedded for reflection"},
    {"cilc_addresses", "addresses for reflection"},
};

static char *slice(const char *start, const char *end, Arena *arena) {
    return arena_printf(arena, "%.*s", (int)(end - start), start);
}

// Undoes the %XX that keeps a name safe for the linker.
static const char *unescape(const char *name, Arena *arena) {
    if (!strchr(name, '%')) return name;
    char *text = arena_allocate(arena, strlen(name) + 1), *end = text;
    for (; *name; name++) {
        bool is_escape = *name == '%' && strspn(name + 1, "0123456789ABCDEF") >= 2;
        *end++ = (char)(is_escape ? strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name);
        if (is_escape) name += 2;
    }
    return text;
}

// The length of a leading "table:" or "filter2:", or 0.
static size_t kind_length(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789");
    return length && name[length] == ':' && name[length + 1] != ':' ? length + 1 : 0;
}

// Reads the definition's namespace and name, and gives what follows. Generated names such as <Main>d__0 have brackets
// too, but type arguments always follow a letter or a digit.
static const char *read_type(const char *start, SymbolOwner *owner, Arena *arena) {
    char *text = arena_allocate(arena, strlen(start) + 1), *end = text, *dot = NULL;
    const char *next = start;
    bool is_nested = false;
    for (int open = 0; *next && !(next[0] == ':' && next[1] == ':'); next++) {
        bool is_escaped = *next == '\\' && next[1];
        bool follows_name = next > start && isalnum((unsigned char)next[-1]);
        if (!open && (strchr("[*&~:", *next) || (*next == '<' && follows_name))) break;
        open += *next == '<' ? 1 : *next == '>' && open ? -1 : 0;
        if (!open && !is_nested && *next == '.') dot = end;
        bool nests = !open && *next == '/';
        is_nested |= nests;
        next += is_escaped;
        *end++ = (char)(nests ? '+' : *next);
    }
    owner->name_space = dot ? slice(text, dot, arena) : "(no namespace)";
    owner->type = dot ? dot + 1 : text;
    return next;
}

static const char *member_name(const char *after_type, Arena *arena) {
    const char *separator = strstr(after_type, "::");
    if (!separator) return "(type data)";
    const char *name = separator + 2, *end = name + strcspn(name, "(");
    const char *arity = *end ? memrchr(name, '`', (size_t)(end - name)) : NULL;
    bool has_arity = arity && arity + 1 + strspn(arity + 1, "0123456789") == end;
    return slice(name, has_arity ? arity : end, arena);
}

static bool find_shared(const char *name, SymbolOwner *owner) {
    for (size_t i = 0; i < COUNT_OF(shared_parts); i++) {
        if (!text_starts_with(name, shared_parts[i].prefix)) continue;
        *owner = (SymbolOwner){.assembly = "(shared data)", .name_space = shared_parts[i].title};
        return true;
    }
    return false;
}

bool symbol_owner(const char *name, SymbolOwner *owner, Arena *arena) {
    name = unescape(name, arena);
    if (find_shared(name, owner)) return true;
    size_t length = kind_length(name);
    if (!length && !strstr(name, "::") && !strchr(name, '~')) return false;
    for (; length; length = kind_length(name)) name += length;
    *owner = (SymbolOwner){.assembly = "System.Private.CoreLib"};
    const char *close = *name == '[' ? strchr(name, ']') : NULL;
    if (close) {
        owner->assembly = slice(name + 1, close, arena);
        name = close + 1;
    }
    owner->member = member_name(read_type(name, owner, arena), arena);
    if (!*owner->type) *owner = (SymbolOwner){.assembly = "(shared data)", .name_space = "program records"};
    return true;
}

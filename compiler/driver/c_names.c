#include "compiler/driver/c_names.h"

#include <string.h>

// The keywords of C23 and C++23, the types that a header uses, and macros that compilers or common headers define.
static const char reserved[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit"
    " continue decltype default delete do double dynamic_cast else enum EOF errno explicit export extern false FILE"
    " float for friend goto if inline int int8_t int16_t int32_t int64_t intptr_t linux long mutable namespace new"
    " noexcept not not_eq NULL nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed size_t sizeof static static_assert static_cast stderr stdin stdout struct switch"
    " template this thread_local throw true try typedef typeid typename typeof typeof_unqual uint8_t uint16_t"
    " uint32_t uint64_t uintptr_t union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";

static bool is_digit(unsigned char byte) {
    return byte >= '0' && byte <= '9';
}

// Both languages allow letters beyond ASCII, in UTF-8.
static bool is_identifier_byte(unsigned char byte) {
    return byte >= 0x80 || byte == '_' || is_digit(byte) || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
}

const char *c_spelling(Arena *arena, const char *text) {
    char *spelling = arena_allocate(arena, strlen(text) + 2), *end = spelling;
    for (const char *next = text; *next; next++) {
        if (!is_identifier_byte(*next)) continue;
        if (end == spelling ? is_digit(*next) : !is_identifier_byte(next[-1])) *end++ = '_';
        *end++ = *next;
    }
    return *spelling ? spelling : "unnamed";
}

static bool is_reserved(Arena *arena, const char *name) {
    return strstr(reserved, arena_printf(arena, " %s ", name)) != NULL;
}

bool c_name_is_usable(Arena *arena, const char *text) {
    return strcmp(c_spelling(arena, text), text) == 0 && !is_reserved(arena, text);
}

static bool is_taken(const CScope *scope, const char *name) {
    return scope && (map_get(&scope->taken, map_key_of_text(name)) || is_taken(scope->enclosing, name));
}

const char *c_name_declare(CScope *scope, const char *text) {
    const char *spelling = c_spelling(scope->arena, text), *name = spelling;
    if (is_reserved(scope->arena, name) || is_taken(scope, name)) name = arena_printf(scope->arena, "%s_", spelling);
    // Numbering from the count keeps many equal names from being tried again and again.
    for (uint32_t number = scope->taken.count; is_taken(scope, name); number++)
        name = arena_printf(scope->arena, "%s_%u", spelling, number);
    map_add(scope->arena, &scope->taken, map_key_of_text(name));
    return name;
}

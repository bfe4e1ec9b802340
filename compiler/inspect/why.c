#include "compiler/inspect/why.h"

#include "compiler/analysis/world.h"
#include "compiler/inspect/listing.h"
#include "compiler/inspect/name_pattern.h"
#include "metadata/types/names.h"

enum { MAX_CHAINS = 10 };

typedef VEC(const Symbol *) SymbolList;

// As the user would write it: without parameters.
static const char *plain_name(const Symbol *symbol, Arena *arena) {
    if (symbol->kind == SYMBOL_METHOD_TABLE) return symbol->type->element ? "" : type_display_name(symbol->type);
    if (symbol->kind != SYMBOL_METHOD) return "";
    return arena_printf(arena, "%s.%s", type_display_name(symbol->method->owner), symbol->method->name);
}

static const char *title_of(const Symbol *symbol, Arena *arena) {
    if (symbol->kind == SYMBOL_METHOD) return method_display_name(symbol->method);
    if (symbol->kind == SYMBOL_METHOD_TABLE) return arena_printf(arena, "the type %s", type_display_name(symbol->type));
    return symbol->name;
}

static SymbolList all_symbols(const ProgramImage *image, Arena *arena) {
    SymbolList symbols = {0};
    EACH (function, image->functions) VEC_PUSH(arena, symbols, (*function)->symbol);
    EACH (object, image->data) VEC_PUSH(arena, symbols, (*object)->symbol);
    return symbols;
}

// A name that is given in full, as a chain or `nm` prints it, picks that one thing.
static SymbolList find(const ProgramImage *image, const char *name, Arena *arena) {
    SymbolList all = all_symbols(image, arena), exact = {0}, alike = {0};
    const char *pattern = name_pattern(name, arena);
    EACH (symbol, all) {
        bool is_alike = name_pattern_matches(pattern, plain_name(*symbol, arena), arena);
        if (is_alike) VEC_PUSH(arena, alike, *symbol);
        bool may_be_titled = (*symbol)->kind == SYMBOL_METHOD && strstr(name, (*symbol)->method->name);
        if (strcmp((*symbol)->name, name) == 0 || (may_be_titled && strcmp(title_of(*symbol, arena), name) == 0))
            VEC_PUSH(arena, exact, *symbol);
    }
    return exact.count ? exact : alike;
}

static void print_chain(FILE *out, const World *world, const Symbol *symbol, Arena *arena) {
    VEC(const char *) lines = {0};
    while (symbol) {
        const char *reason = NULL, *title = title_of(symbol, arena);
        symbol = world_cause(world, symbol, &reason);
        VEC_PUSH(arena, lines,
                 symbol ? arena_printf(arena, "  %s %s", reason, title)
                        : arena_printf(arena, "%s %s", title, reason ? reason : "is needed by generated code or data"));
    }
    while (lines.count) {
        print_plain(out, lines.items[--lines.count]);
        putc('\n', out);
    }
}

bool why_print(FILE *out, const Compilation *compilation, const char *name) {
    Arena arena = {0};
    SymbolList found = find(compilation_image(compilation), name, &arena);
    for (uint32_t i = 0; i < found.count && i < MAX_CHAINS; i++) {
        if (i) putc('\n', out);
        print_chain(out, compilation_world(compilation), found.items[i], &arena);
    }
    if (found.count > MAX_CHAINS) fprintf(out, "\nThe name also fits these; give one in full to see its chain:\n");
    for (uint32_t i = MAX_CHAINS; i < found.count; i++) {
        const Symbol *symbol = found.items[i];
        fputs("  ", out);
        print_plain(out, symbol->kind == SYMBOL_METHOD ? title_of(symbol, &arena) : symbol->name);
        putc('\n', out);
    }
    arena_release(&arena);
    return found.count > 0;
}

#include "compiler/ir/symbol.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "metadata/support/map.h"
#include "metadata/support/text.h"
#include "metadata/types/names.h"

struct SymbolTable {
    pthread_mutex_t lock;
    Arena arena;
    Map symbols;
    uint32_t count;
};

SymbolTable *symbol_table_create(void) {
    SymbolTable *table = calloc(1, sizeof *table);
    if (!table) abort();
    pthread_mutex_init(&table->lock, NULL);
    return table;
}

void symbol_table_destroy(SymbolTable *table) {
    arena_release(&table->arena);
    pthread_mutex_destroy(&table->lock);
    free(table);
}

uint32_t symbol_count(SymbolTable *table) {
    pthread_mutex_lock(&table->lock);
    uint32_t count = table->count;
    pthread_mutex_unlock(&table->lock);
    return count;
}

static const char *digest_name(Arena *arena, const char *prefix, Bytes bytes) {
    MapKey digest = map_key_of_bytes(bytes.data, bytes.size);
    return arena_printf(arena, "%s:%016" PRIx64 "%016" PRIx64, prefix, digest.first, digest.second);
}

static const char *signature_name(Arena *arena, const Signature *signature) {
    const char *text = type_unique_name(signature->result);
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        text = arena_printf(arena, "%s,%s", text, type_unique_name(signature->parameters.items[i]));
    return text;
}

static const char *plain_name(Arena *arena, const Symbol *symbol) {
    const char *method = symbol->method ? method_unique_name(symbol->method) : NULL;
    const char *type = symbol->type ? type_unique_name(symbol->type) : NULL;
    const char *field = symbol->field ? field_unique_name(symbol->field) : NULL;
    switch (symbol->kind) {
    case SYMBOL_METHOD:
        return symbol->index == BODY_FOR_NULL_THIS ? arena_printf(arena, "nullable:%s", method) : method;
    case SYMBOL_FILTER: return arena_printf(arena, "filter%" PRIu32 ":%s", symbol->index, method);
    case SYMBOL_SYNCHRONIZED: return arena_printf(arena, "locked:%s", method);
    case SYMBOL_UNBOXING_THUNK: return arena_printf(arena, "unbox:%s", method);
    case SYMBOL_VIRTUAL_THUNK: return arena_printf(arena, "%s:%s", symbol->index ? "late" : "virtual", method);
    case SYMBOL_NATIVE_ENTRY: return arena_printf(arena, "entry:%s", method);
    case SYMBOL_NATIVE_CALL:
        return arena_printf(arena, "native%" PRIu32 ":%s", symbol->index, signature_name(arena, symbol->signature));
    case SYMBOL_NATIVE_THUNK: return arena_printf(arena, "thunk:%s", method);
    case SYMBOL_OPEN_THUNK: return arena_printf(arena, "open:%s", method);
    case SYMBOL_MULTICAST_THUNK: return arena_printf(arena, "multicast:%s", method);
    case SYMBOL_FAILED_DISPATCH: return arena_printf(arena, "missing:%s:%s", type, method);
    case SYMBOL_EXTERNAL:
    case SYMBOL_IMAGE_PART: return (const char *)symbol->bytes.data;
    case SYMBOL_METHOD_TABLE: return arena_printf(arena, "table:%s", type);
    case SYMBOL_TYPE_STATE: return arena_printf(arena, "type:%s", type);
    case SYMBOL_CLASS_INIT: return arena_printf(arena, "init:%s", type);
    case SYMBOL_SINGLETON: return arena_printf(arena, "singleton:%s", type);
    case SYMBOL_OBJECT: return arena_printf(arena, "object%" PRIu32 ":%s", symbol->index, field);
    case SYMBOL_STRING: return digest_name(arena, "string", symbol->bytes);
    case SYMBOL_TEXT: return digest_name(arena, "text", symbol->bytes);
    case SYMBOL_STATIC: return arena_printf(arena, "static:%s", field);
    case SYMBOL_THREAD_STATIC_OFFSET: return arena_printf(arena, "offset:%s", field);
    case SYMBOL_MEMBER: return arena_printf(arena, "member:%s", method ? method : field);
    case SYMBOL_NATIVE_CELL: return arena_printf(arena, "cell:%s", method);
    }
    abort();
}

// Linkers read '@' as a version, and assemblers read quotes, backslashes and line ends.
static bool needs_escape(unsigned char letter) {
    return letter < ' ' || strchr("@%\"\\", letter);
}

static const char *escaped(Arena *arena, const char *name) {
    size_t length = 0, escapes = 0;
    for (; name[length]; length++) escapes += needs_escape((unsigned char)name[length]);
    if (!escapes) return name;
    char *text = arena_allocate(arena, length + 2 * escapes + 1), *next = text;
    for (; *name; name++) {
        if (needs_escape((unsigned char)*name))
            next += snprintf(next, 4, "%%%02X", (unsigned char)*name);
        else
            *next++ = *name;
    }
    return text;
}

const char *symbol_name(Arena *arena, const Symbol *description) {
    return escaped(arena, plain_name(arena, description));
}

// Equal signatures may have different addresses, so they are told apart by their text.
static MapKey key_of(const Symbol *symbol) {
    MapKey content = {0};
    if (symbol->signature) {
        Arena scratch = {0};
        content = map_key_of_text(signature_name(&scratch, symbol->signature));
        arena_release(&scratch);
    } else if (symbol->bytes.size) {
        content = map_key_of_bytes(symbol->bytes.data, symbol->bytes.size);
    }
    uint64_t words[] = {
        symbol->kind,  (uintptr_t)symbol->type, (uintptr_t)symbol->method, (uintptr_t)symbol->field, symbol->index,
        content.first, content.second};
    return map_key_of_bytes(words, sizeof words);
}

static const Signature *copy_signature(Arena *arena, const Signature *signature) {
    Signature *copy = arena_copy(arena, signature, sizeof *signature);
    copy->parameters.items =
        arena_copy(arena, signature->parameters.items, signature->parameters.count * sizeof(Type *));
    return copy;
}

const Symbol *symbol_intern(SymbolTable *table, Symbol description) {
    pthread_mutex_lock(&table->lock);
    Arena *arena = &table->arena;
    MapKey key = key_of(&description);
    Symbol *symbol = map_get(&table->symbols, key);
    if (!symbol) {
        symbol = arena_copy(arena, &description, sizeof description);
        uint8_t *bytes = arena_allocate(arena, (size_t)description.bytes.size + 1);
        if (description.bytes.size) memcpy(bytes, description.bytes.data, description.bytes.size);
        symbol->bytes.data = bytes;
        if (symbol->signature) symbol->signature = copy_signature(arena, symbol->signature);
        symbol->id = table->count++;
        symbol->name = symbol_name(arena, symbol);
        map_put(arena, &table->symbols, key, symbol);
    }
    pthread_mutex_unlock(&table->lock);
    return symbol;
}

const Symbol *symbol_of_method(SymbolTable *table, SymbolKind kind, Method *method) {
    return symbol_intern(table, (Symbol){.kind = kind, .method = method});
}

const Symbol *symbol_of_type(SymbolTable *table, SymbolKind kind, Type *type) {
    return symbol_intern(table, (Symbol){.kind = kind, .type = type});
}

const Symbol *symbol_of_field(SymbolTable *table, SymbolKind kind, Field *field) {
    return symbol_intern(table, (Symbol){.kind = kind, .field = field});
}

const Symbol *symbol_of_text(SymbolTable *table, SymbolKind kind, const char *text) {
    return symbol_intern(table, (Symbol){.kind = kind, .bytes = bytes_of_text(text)});
}

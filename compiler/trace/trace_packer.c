#include "compiler/trace/trace_packer.h"

#include <stdlib.h>

enum { ROW_MASK = 0xFFFFFF };

typedef struct {
    const char *start;
    uint32_t length, uses, index, offset;
} Word;

typedef VEC(Word *) WordList;
typedef VEC(uint8_t) ByteList;

typedef struct {
    Arena *arena;
    Map known_words;
    WordList words;
    ByteList pool, spellings;
    VEC(uint32_t) columns[CILC_TRACE_COLUMN_COUNT];
    uint32_t text_size;
} Packer;

static Word *word_of(Packer *packer, const char *start, size_t length) {
    MapKey key = map_key_of_bytes(start, length);
    Word *word = map_get(&packer->known_words, key);
    if (word) return word;
    word = ARENA_NEW(packer->arena, Word);
    *word = (Word){.start = start, .length = (uint32_t)length, .index = packer->words.count};
    map_put(packer->arena, &packer->known_words, key, word);
    VEC_PUSH(packer->arena, packer->words, word);
    return word;
}

// Any division would do. This one repeats most: "Space.Type." "Method(" "Int32 " "count, " "T " "item)".
static void split_name(Packer *packer, const char *name, WordList *words) {
    const char *dot = name ? memrchr(name, '.', strcspn(name, "(")) : NULL;
    for (const char *start = name, *end; name && *start; start = end) {
        end = dot && start <= dot ? dot : start + strcspn(start, "( ");
        end += *end != '\0';
        VEC_PUSH(packer->arena, *words, word_of(packer, start, (size_t)(end - start)));
    }
    VEC_PUSH(packer->arena, *words, NULL);
}

// Of its names, each followed by NULL.
static WordList split_names(Packer *packer, const TraceMethod *method) {
    WordList words = {0};
    if (method->name) split_name(packer, method->name, &words);
    if (method->signature) split_name(packer, method->signature, &words);
    return words;
}

static Word *whole_word(Packer *packer, const char *text) {
    return text ? word_of(packer, text, strlen(text)) : NULL;
}

static int commonest_first(const void *left, const void *right) {
    const Word *first = *(Word *const *)left, *second = *(Word *const *)right;
    if (first->uses != second->uses) return first->uses > second->uses ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

static void append(Packer *packer, ByteList *bytes, const void *items, size_t size) {
    for (size_t i = 0; i < size; i++) VEC_PUSH(packer->arena, *bytes, ((const uint8_t *)items)[i]);
}

// Small offsets take few bytes in a spelling. They also make narrow columns, so assemblies and files come first.
static void fill_pool(Packer *packer, const TraceBuilder *builder, const WordList *names) {
    for (uint32_t i = 0; i < builder->methods.count; i++)
        EACH (word, names[i])
            if (*word) (*word)->uses++;
    EACH (method, builder->methods) {
        if (method->assembly) whole_word(packer, method->assembly)->uses = UINT32_MAX;
        if (method->file) whole_word(packer, method->file)->uses = UINT32_MAX - 1;
    }
    if (packer->words.count) qsort((void *)packer->words.items, packer->words.count, sizeof(Word *), commonest_first);
    append(packer, &packer->pool, "", 1);
    EACH (word, packer->words) {
        (*word)->offset = packer->pool.count;
        append(packer, &packer->pool, (*word)->start, (*word)->length);
        append(packer, &packer->pool, "", 1);
    }
}

static uint32_t offset_of(const Word *word) {
    return word ? word->offset : 0;
}

static void put_cell(Packer *packer, CilcTraceColumn column, uint32_t value) {
    VEC_PUSH(packer->arena, packer->columns[column], value);
}

static void put_method(Packer *packer, const TraceMethod *method, WordList names) {
    put_cell(packer, CILC_METHOD_SPELLING, names.count ? packer->spellings.count : 0);
    put_cell(packer, CILC_METHOD_TEXT, packer->text_size);
    put_cell(packer, CILC_METHOD_ASSEMBLY, offset_of(whole_word(packer, method->assembly)));
    put_cell(packer, CILC_METHOD_FILE, offset_of(whole_word(packer, method->file)));
    put_cell(packer, CILC_METHOD_FLAGS, method->flags | (method->signature ? CILC_TRACE_HAS_SIGNATURE : 0));
    put_cell(packer, CILC_METHOD_ROW, method->token & ROW_MASK);
    EACH (word, names) {
        packer->text_size += *word ? (*word)->length : 1;
        uint32_t rest = offset_of(*word);
        for (; rest >= 0x80; rest >>= 7) VEC_PUSH(packer->arena, packer->spellings, (uint8_t)(rest | 0x80));
        VEC_PUSH(packer->arena, packer->spellings, (uint8_t)rest);
    }
}

static void put_methods(Packer *packer, const TraceBuilder *builder) {
    WordList *names = ARENA_ARRAY(packer->arena, WordList, builder->methods.count);
    for (uint32_t i = 0; i < builder->methods.count; i++) names[i] = split_names(packer, &builder->methods.items[i]);
    fill_pool(packer, builder, names);
    append(packer, &packer->spellings, "", 1);
    for (uint32_t i = 0; i < builder->methods.count; i++) put_method(packer, &builder->methods.items[i], names[i]);
}

static void put_frame(Packer *packer, TraceFrame frame) {
    put_cell(packer, CILC_FRAME_METHOD, frame.method);
    put_cell(packer, CILC_FRAME_CALLER, frame.caller);
    put_cell(packer, CILC_FRAME_LINE, frame.line);
    put_cell(packer, CILC_FRAME_COLUMN, frame.column);
}

// Gives its width.
static uint32_t append_column(Packer *packer, ByteList *bytes, CilcTraceColumn column) {
    uint32_t all = 0, pending_count = 0;
    EACH (value, packer->columns[column]) all |= *value;
    uint32_t width = all ? 32 - (uint32_t)__builtin_clz(all) : 0;
    uint64_t pending = 0;
    EACH (value, packer->columns[column]) {
        pending |= (uint64_t)*value << pending_count;
        for (pending_count += width; pending_count >= 8; pending_count -= 8, pending >>= 8)
            append(packer, bytes, &pending, 1);
    }
    if (pending_count) append(packer, bytes, &pending, 1);
    return width;
}

Bytes trace_pack(const TraceBuilder *builder) {
    Packer packer = {.arena = builder->arena};
    put_methods(&packer, builder);
    put_frame(&packer, (TraceFrame){0});
    EACH (frame, builder->frames) put_frame(&packer, *frame);
    EACH (range, builder->ranges) {
        put_cell(&packer, CILC_RANGE_START, range->code_offset);
        put_cell(&packer, CILC_RANGE_FRAME, range->frame);
    }

    CilcTraceTable table = {.range_count = builder->ranges.count, .text_size = packer.text_size};
    ByteList bytes = {0};
    append(&packer, &bytes, &table, sizeof table);
    table.words = bytes.count;
    append(&packer, &bytes, packer.pool.items, packer.pool.count);
    table.spellings = bytes.count;
    append(&packer, &bytes, packer.spellings.items, packer.spellings.count);
    for (CilcTraceColumn column = 0; column < CILC_TRACE_COLUMN_COUNT; column++) {
        table.columns[column].offset = bytes.count;
        table.columns[column].width = append_column(&packer, &bytes, column);
    }
    append(&packer, &bytes, &(uint64_t){0}, sizeof(uint64_t));
    memcpy(bytes.items, &table, sizeof table);
    return (Bytes){bytes.items, bytes.count};
}

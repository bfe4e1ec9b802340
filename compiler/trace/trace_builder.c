#include "compiler/trace/trace_builder.h"

#include "metadata/types/source.h"

// The number that the key has, or else `fresh`, which it has from now on.
static uint32_t intern(TraceBuilder *builder, Map *map, MapKey key, uint32_t fresh) {
    const uint32_t *known = map_get(map, key);
    if (known) return *known;
    map_put(builder->arena, map, key, arena_copy(builder->arena, &fresh, sizeof fresh));
    return fresh;
}

// Equal texts get one address. NULL stays NULL.
static const char *intern_text(TraceBuilder *builder, const char *text) {
    if (!text) return NULL;
    MapKey key = map_key_of_text(text);
    const char *known = map_get(&builder->known_texts, key);
    if (!known) map_put(builder->arena, &builder->known_texts, key, text);
    return known ? known : text;
}

static TraceMethod describe(TraceBuilder *builder, const IrFunction *function, const char *file) {
    TraceMethod record = trace_method_of(function);
    record.name = intern_text(builder, record.name);
    record.signature = intern_text(builder, record.signature);
    record.assembly = intern_text(builder, record.assembly);
    if (record.name) record.file = intern_text(builder, file);
    return record;
}

// Instantiations of one definition read the same, and so share a record.
static uint32_t method_index(TraceBuilder *builder, const IrFunction *function, const char *file) {
    const uint32_t *known = map_get(&builder->known_functions, MAP_KEY(function, file));
    if (known) return *known;
    TraceMethod method = describe(builder, function, file);
    uint32_t index =
        intern(builder, &builder->known_methods, map_key_of_bytes(&method, sizeof method), builder->methods.count);
    if (index == builder->methods.count) VEC_PUSH(builder->arena, builder->methods, method);
    return intern(builder, &builder->known_functions, MAP_KEY(function, file), index);
}

uint32_t trace_frame(TraceBuilder *builder, const IrFunction *function, uint32_t il_offset, uint32_t caller) {
    Method *method = function->symbol->method;
    bool has_line = method && (function->flags & IR_FUNCTION_EXACT_LINES) && il_offset != TRACE_UNKNOWN_OFFSET;
    SourceLine source = has_line ? method_source_line(method, il_offset) : (SourceLine){0};
    TraceFrame frame = {method_index(builder, function, source.file), caller, source.line, source.column};
    // What has no name and no token cannot change a trace, so its inlined copies need no records.
    if (caller != CILC_NO_FRAME && !builder->methods.items[frame.method].token) return caller;
    uint32_t fresh = builder->frames.count + 1;
    uint32_t index =
        intern(builder, &builder->known_frames,
               MAP_KEY((uint64_t)frame.method << 32 | frame.line, (uint64_t)frame.column << 32 | caller), fresh);
    if (index == fresh) VEC_PUSH(builder->arena, builder->frames, frame);
    return index;
}

void trace_add_range(TraceBuilder *builder, uint32_t code_offset, uint32_t frame) {
    const TraceRange *ranges = builder->ranges.items;
    uint32_t *count = &builder->ranges.count;
    if (*count && ranges[*count - 1].code_offset == code_offset) --*count;
    if (*count && ranges[*count - 1].frame == frame) return;
    VEC_PUSH(builder->arena, builder->ranges, (TraceRange){code_offset, frame});
}

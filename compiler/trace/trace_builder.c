#include "compiler/trace/trace_builder.h"

#include "metadata/types/names.h"
#include "metadata/types/type_system.h"

// The number that the key has, or else `fresh`, which it has from now on.
static uint32_t intern(TraceBuilder *builder, Map *map, MapKey key, uint32_t fresh) {
    const uint32_t *known = map_get(map, key);
    if (known) return *known;
    map_put(builder->arena, map, key, arena_copy(builder->arena, &fresh, sizeof fresh));
    return fresh;
}

// Text comes first in the table, so its offsets are final at once.
static uint32_t text_offset(TraceBuilder *builder, const char *text) {
    uint32_t fresh = sizeof(CilcTraceTable) + builder->text_size;
    uint32_t offset = intern(builder, &builder->known_texts, map_key_of_text(text), fresh);
    if (offset == fresh) {
        VEC_PUSH(builder->arena, builder->texts, text);
        builder->text_size += (uint32_t)strlen(text) + 1;
    }
    return offset;
}

static CilcTraceMethod describe(TraceBuilder *builder, const IrFunction *function) {
    Method *method = function->symbol->method;
    if (!method || (function->flags & IR_FUNCTION_HIDDEN)) return (CilcTraceMethod){.flags = CILC_TRACE_HIDDEN};
    uint32_t name = text_offset(builder, method_trace_name(method));
    return (CilcTraceMethod){.name = name, .assembly_name = text_offset(builder, method->owner->assembly->name)};
}

// Instantiations of one definition read the same, and so share a record.
static uint32_t method_index(TraceBuilder *builder, const IrFunction *function) {
    const uint32_t *known = map_get(&builder->known_functions, MAP_KEY(function, 0));
    if (known) return *known;
    CilcTraceMethod method = describe(builder, function);
    uint32_t index =
        intern(builder, &builder->known_methods, map_key_of_bytes(&method, sizeof method), builder->methods.count);
    if (index == builder->methods.count) VEC_PUSH(builder->arena, builder->methods, method);
    return intern(builder, &builder->known_functions, MAP_KEY(function, 0), index);
}

// The one step from IL to source. No PDB is read, so every line is unknown.
static uint32_t source_line(const Method *method, uint32_t il_offset) {
    (void)method;
    (void)il_offset;
    return 0;
}

uint32_t trace_frame(TraceBuilder *builder, const IrFunction *function, uint32_t il_offset, uint32_t caller) {
    CilcTraceFrame frame = {.method = method_index(builder, function),
                            .caller = caller,
                            .line = source_line(function->symbol->method, il_offset)};
    // A hidden frame prints nothing, so its inlined copies need no records.
    if (caller != CILC_NO_FRAME && (builder->methods.items[frame.method].flags & CILC_TRACE_HIDDEN)) return caller;
    uint32_t fresh = builder->frames.count + 1;
    uint32_t index =
        intern(builder, &builder->known_frames, MAP_KEY((uint64_t)frame.method << 32 | frame.line, caller), fresh);
    if (index == fresh) VEC_PUSH(builder->arena, builder->frames, frame);
    return index;
}

void trace_add_range(TraceBuilder *builder, uint32_t code_offset, uint32_t frame) {
    const CilcTraceRange *ranges = builder->ranges.items;
    uint32_t *count = &builder->ranges.count;
    if (*count && ranges[*count - 1].code_offset == code_offset) --*count;
    if (*count && ranges[*count - 1].frame == frame) return;
    VEC_PUSH(builder->arena, builder->ranges, (CilcTraceRange){code_offset, frame});
}

static void copy_array(uint8_t *destination, const void *items, size_t size) {
    if (size) memcpy(destination, items, size);
}

Bytes trace_serialize(TraceBuilder *builder) {
    uint32_t ranges_size = builder->ranges.count * sizeof(CilcTraceRange);
    uint32_t frames_size = builder->frames.count * sizeof(CilcTraceFrame);
    uint32_t methods_size = builder->methods.count * sizeof(CilcTraceMethod);
    CilcTraceTable table = {.range_count = builder->ranges.count};
    table.ranges = (uint32_t)align_up(sizeof table + builder->text_size, sizeof(uint32_t));
    table.frames = table.ranges + ranges_size;
    table.methods = table.frames + sizeof(CilcTraceFrame) + frames_size;

    uint8_t *bytes = arena_allocate(builder->arena, table.methods + methods_size);
    memcpy(bytes, &table, sizeof table);
    char *next_text = (char *)bytes + sizeof table;
    EACH (text, builder->texts) next_text = stpcpy(next_text, *text) + 1;
    copy_array(bytes + table.ranges, builder->ranges.items, ranges_size);
    copy_array(bytes + table.frames + sizeof(CilcTraceFrame), builder->frames.items, frames_size);
    copy_array(bytes + table.methods, builder->methods.items, methods_size);
    return (Bytes){bytes, table.methods + methods_size};
}

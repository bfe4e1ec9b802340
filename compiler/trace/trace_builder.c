#include "compiler/trace/trace_builder.h"

#include "metadata/reader/flags.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"
#include "metadata/types/source.h"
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

// .NET hides methods that ask to be inlined, so that traces do not depend on whether they were.
static bool is_hidden(Method *method) {
    static const char attribute[] = "System.Diagnostics.StackTraceHiddenAttribute";
    return (method->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING) || method_has_attribute(method, attribute) ||
           type_has_attribute(method->owner, attribute);
}

static bool is_named(const Type *type, const char *name_space, const char *name) {
    return !strcmp(type->name_space, name_space) && !strcmp(type->name, name);
}

static bool is_async_state_machine(Type *type) {
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces)
        if (is_named(*interface, "System.Runtime.CompilerServices", "IAsyncStateMachine"))
            return type_has_attribute(type, "System.Runtime.CompilerServices.CompilerGeneratedAttribute");
    return false;
}

static bool is_in_diagnostics(Type *type) {
    while (type_enclosing(type)) type = type_enclosing(type);
    return !strcmp(type->name_space, "System.Diagnostics");
}

// A second name for each method of the framework would double the text. Those of Environment start FailFast's report.
static bool needs_signature(const Type *owner) {
    return !owner->assembly->is_framework || is_named(owner, "System", "Environment");
}

static CilcTraceMethod describe(TraceBuilder *builder, const IrFunction *function, const char *file) {
    Method *method = function->symbol->method;
    // A trace may end at any method that catches.
    if (!method || method->array_method || (function->flags & IR_FUNCTION_HIDDEN))
        return (CilcTraceMethod){.flags = CILC_TRACE_HIDDEN,
                                 .token = method && function->regions.count ? method->token.value : 0};
    Type *owner = method->definition->owner;
    CilcTraceMethod record = {.token = method->token.value};
    record.name = text_offset(builder, method_trace_name(method));
    record.assembly_name = text_offset(builder, owner->assembly->name);
    if (file) record.file = text_offset(builder, file);
    if (needs_signature(owner)) record.signature = text_offset(builder, method_report_name(method));
    if (is_hidden(method)) record.flags |= CILC_TRACE_HIDDEN;
    if (is_async_state_machine(owner)) record.flags |= CILC_TRACE_ASYNC;
    if (is_in_diagnostics(owner)) record.flags |= CILC_TRACE_IN_DIAGNOSTICS;
    return record;
}

// Instantiations of one definition read the same, and so share a record.
static uint32_t method_index(TraceBuilder *builder, const IrFunction *function, const char *file) {
    const uint32_t *known = map_get(&builder->known_functions, MAP_KEY(function, file));
    if (known) return *known;
    CilcTraceMethod method = describe(builder, function, file);
    uint32_t index =
        intern(builder, &builder->known_methods, map_key_of_bytes(&method, sizeof method), builder->methods.count);
    if (index == builder->methods.count) VEC_PUSH(builder->arena, builder->methods, method);
    return intern(builder, &builder->known_functions, MAP_KEY(function, file), index);
}

uint32_t trace_frame(TraceBuilder *builder, const IrFunction *function, uint32_t il_offset, uint32_t caller) {
    Method *method = function->symbol->method;
    bool has_line = method && (function->flags & IR_FUNCTION_EXACT_LINES) && il_offset != TRACE_UNKNOWN_OFFSET;
    SourceLine source = has_line ? method_source_line(method, il_offset) : (SourceLine){0};
    CilcTraceFrame frame = {
        .method = method_index(builder, function, source.file), .caller = caller, .line = source.line};
    // What has no name and no token cannot change a trace, so its inlined copies need no records.
    if (caller != CILC_NO_FRAME && !builder->methods.items[frame.method].token) return caller;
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

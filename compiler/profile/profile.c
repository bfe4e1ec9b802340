#include "compiler/profile/profile.h"

#include <jansson.h>
#include <stdlib.h>

#include "compiler/profile/sites.h"
#include "metadata/types/portable_name.h"
#include "runtime/abi/profile.h"

// Far beyond any run, and small enough that a function's or a site's counts add up without overflow.
static const uint64_t largest_count = UINT64_C(1) << 44;

typedef struct {
    uint64_t checksum;
    VEC(uint64_t) counts;
    VEC(ObservedCall) calls;
} MethodProfile;

static bool read_count(const json_t *json, uint64_t *count) {
    *count = (uint64_t)json_integer_value(json);
    if (*count > largest_count) *count = largest_count;
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

static int commonest_first(const void *first, const void *second) {
    const ObservedTarget *a = first, *b = second;
    return a->count == b->count ? strcmp(a->name, b->name) : a->count > b->count ? -1 : 1;
}

static bool read_call(json_t *json, ObservedCall *call, Arena *arena) {
    json_t *targets = json_object_get(json, "targets"), *count;
    if (!read_count(json_object_get(json, "total"), &call->total) || !json_is_object(targets)) return false;
    const char *name;
    uint64_t sum = 0;
    json_object_foreach(targets, name, count) {
        ObservedTarget target = {.name = arena_printf(arena, "%s", name)};
        if (!read_count(count, &target.count)) return false;
        VEC_PUSH(arena, call->targets, target);
        sum += target.count;
    }
    if (sum > call->total) call->total = sum; // Racing threads lose some of the total.
    if (call->targets.count) qsort(call->targets.items, call->targets.count, sizeof(ObservedTarget), commonest_first);
    return true;
}

static bool read_method(json_t *json, MethodProfile *method, Arena *arena) {
    const char *checksum = json_string_value(json_object_get(json, "checksum"));
    json_t *counts = json_object_get(json, "counts"), *calls = json_object_get(json, "calls");
    if (!checksum || !json_array_size(counts) || !json_is_array(calls)) return false;
    method->checksum = strtoull(checksum, NULL, 16);
    for (size_t i = 0; i < json_array_size(counts); i++) {
        uint64_t count;
        if (!read_count(json_array_get(counts, i), &count)) return false;
        VEC_PUSH(arena, method->counts, count);
    }
    for (size_t i = 0; i < json_array_size(calls); i++) {
        ObservedCall call = {0};
        if (!read_call(json_array_get(calls, i), &call, arena)) return false;
        VEC_PUSH(arena, method->calls, call);
    }
    return true;
}

// Profiles from before the JIT lack the list.
static bool read_run_time(Profile *profile, const json_t *names, Arena *arena) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) return false;
        VEC_PUSH(arena, profile->run_time, arena_printf(arena, "%s", name));
    }
    return !names || json_is_array(names);
}

static bool read_root(Profile *profile, json_t *root, Arena *arena, Failure *failure) {
    const char *format = json_string_value(json_object_get(root, "format")), *name;
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (!format || strcmp(format, "cilc-profile") != 0 || version < 1)
        return fail(failure, FAILURE_BAD_IMAGE, "it has no profile's format and version");
    if (version > CILC_PROFILE_VERSION)
        return fail(failure, FAILURE_NOT_SUPPORTED, "it has version %lld, and this cilc reads up to version %d",
                    (long long)version, CILC_PROFILE_VERSION);
    json_t *methods = json_object_get(root, "methods"), *json;
    if (!json_is_object(methods)) return fail(failure, FAILURE_BAD_IMAGE, "it has no methods");
    json_object_foreach(methods, name, json) {
        MethodProfile *method = ARENA_NEW(arena, MethodProfile);
        if (!read_method(json, method, arena))
            return fail(failure, FAILURE_BAD_IMAGE, "the entry of %s is malformed", name);
        map_put(arena, &profile->methods, map_key_of_text(name), method);
    }
    return read_run_time(profile, json_object_get(root, "run_time"), arena) ||
           fail(failure, FAILURE_BAD_IMAGE, "its run_time is not a list of names");
}

bool profile_read(Profile *profile, FILE *file, Arena *arena, Failure *failure) {
    json_error_t error;
    json_t *root = json_loadf(file, 0, &error);
    if (!root) return fail(failure, FAILURE_BAD_IMAGE, "at line %d, %s", error.line, error.text);
    bool ok = read_root(profile, root, arena, failure);
    json_decref(root);
    return ok;
}

MethodList profile_run_time_methods(const Profile *profile, TypeSystem *types, Arena *arena) {
    VEC(Method *) methods = {0};
    EACH (name, profile->run_time) {
        Method *method = method_from_portable_name(types, *name);
        if (method) VEC_PUSH(arena, methods, method);
    }
    return (MethodList){methods.items, methods.count};
}

static const MethodProfile *find_method(const Profile *profile, const IrFunction *function) {
    Arena scratch = {0};
    const MethodProfile *method =
        map_get(&profile->methods, map_key_of_text(name_in_profile(function->symbol, &scratch)));
    FunctionShape shape = shape_of_function(function, &scratch);
    arena_release(&scratch);
    bool fits = method && method->checksum == shape.checksum && method->counts.count == shape.count_count &&
                method->calls.count == shape.site_count;
    return fits ? method : NULL;
}

void profile_annotate(const Profile *profile, IrFunction *function) {
    const MethodProfile *method = find_method(profile, function);
    if (!method) return;
    function->counts.items = method->counts.items;
    function->counts.count = method->counts.count;
    const uint64_t *next_count = method->counts.items + 1;
    const ObservedCall *next_call = method->calls.items;
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block)
            if (is_counted_call(value)) value->observed = next_call++;
        if (!is_counted_choice(block->last)) continue;
        block->last->counts = next_count;
        next_count += block->last->target_count;
    }
}

#include "compiler/import/overlay.h"

#include <string.h>

#include "metadata/support/vec.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"

// NULL when the attribute is absent.
static const char *attribute_text(Assembly *assembly, Token parent, const char *name, Arena *arena) {
    AttributeArguments arguments;
    const char *text = NULL;
    if (attribute_find(assembly, parent, name, &arguments)) attribute_read_string(&arguments, arena, &text);
    return text;
}

static Method *instantiate_like(Method *patch, Method *target) {
    if (patch->owner->arguments.count)
        patch = method_on(type_instantiate(patch->owner, target->owner->arguments), patch);
    return patch->arguments.count ? method_instantiate(patch, target->arguments) : patch;
}

static bool signatures_match(Method *patch, Method *target) {
    if (patch->arguments.count != target->arguments.count) return false;
    const Signature *ours = method_signature(instantiate_like(patch, target)), *theirs = method_signature(target);
    uint32_t skipped = theirs->has_this;
    if (ours->result != theirs->result || ours->parameters.count != theirs->parameters.count + skipped) return false;
    Type *self = type_is_value_type(target->owner) ? type_byref_to(target->owner) : target->owner;
    if (skipped && ours->parameters.items[0] != self) return false;
    for (uint32_t i = 0; i < theirs->parameters.count; i++)
        if (ours->parameters.items[i + skipped] != theirs->parameters.items[i]) return false;
    return true;
}

static bool has_entry_point(Method *method, const char *entry_point) {
    PInvoke pinvoke;
    return method_pinvoke(method, &pinvoke) && strcmp(pinvoke.entry_point, entry_point) == 0;
}

static bool match_patch(Overlay *overlay, Method *patch, Type *target, Arena *arena) {
    const char *entry_point = attribute_text(overlay->assembly, patch->token, "Cilc.QCallAttribute", arena);
    const char *name = attribute_text(overlay->assembly, patch->token, "Cilc.TargetAttribute", arena);
    bool matched = false;
    MethodList candidates = type_methods(target);
    EACH (candidate, candidates) {
        bool named = entry_point ? has_entry_point(*candidate, entry_point)
                                 : strcmp((*candidate)->name, name ? name : patch->name) == 0;
        if (!named || !signatures_match(patch, *candidate)) continue;
        if (map_get(&overlay->patches, MAP_KEY(*candidate, 0))) return false;
        map_put(arena, &overlay->patches, MAP_KEY(*candidate, 0), patch);
        matched = true;
    }
    return matched;
}

bool overlay_load(Overlay *overlay, Assembly *assembly, bool has_metadata, Arena *arena, Failure *failure) {
    const char *other_tier = has_metadata ? "Cilc.NamesTierAttribute" : "Cilc.MetadataTierAttribute";
    *overlay = (Overlay){.assembly = assembly};
    const char *unmatched = "";
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *patches = assembly_type_at(assembly, i);
        const char *target_name = attribute_text(assembly, patches->token, "Cilc.PatchAttribute", arena);
        if (!target_name || type_has_attribute(patches, other_tier)) continue;
        Type *target = type_parse_name(assembly, target_name, failure);
        if (!target) return false;
        bool same_arity = target->arguments.count == patches->arguments.count;
        MethodList methods = type_methods(patches);
        EACH (patch, methods) {
            if (((*patch)->flags & METHOD_ACCESS_MASK) != METHOD_PUBLIC || method_has_attribute(*patch, other_tier))
                continue;
            if (!same_arity || !match_patch(overlay, *patch, target, arena))
                unmatched = arena_printf(arena, "%s %s.%s", unmatched, patches->name, (*patch)->name);
        }
    }
    return !*unmatched || fail(failure, FAILURE_MISSING_METHOD, "patches without a target of their own:%s", unmatched);
}

Method *overlay_body_of(const Overlay *overlay, Method *method) {
    Method *patch = map_get(&overlay->patches, MAP_KEY(method->definition, 0));
    return patch ? instantiate_like(patch, method) : method;
}

Method *overlay_find(Assembly *overlay, const char *type_name, const char *name, Failure *failure) {
    Type *type = assembly_find_type(overlay, "Cilc", type_name);
    Method *method = type ? type_find_method(type, name) : NULL;
    if (!method) fail(failure, FAILURE_MISSING_METHOD, "%s lacks Cilc.%s.%s", overlay->path, type_name, name);
    return method;
}

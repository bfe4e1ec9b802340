#include "compiler/import/overlay.h"

#include <string.h>

#include "metadata/types/attributes.h"
#include "metadata/types/names.h"
#include "metadata/types/type_system.h"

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

static const char *other_tier(const Overlay *overlay) {
    return overlay->has_metadata ? "Cilc.NamesTierAttribute" : "Cilc.MetadataTierAttribute";
}

// An attribute may leave out the assembly of a type of CoreLib's (ECMA-335 II.23.3).
static bool is_defined_in(const char *type_name, Assembly *assembly) {
    const char *comma = strchr(type_name, ',');
    if (!comma) return assembly == type_system_core_library(assembly->system);
    const char *name = comma + 1 + strspn(comma + 1, " ");
    size_t length = strcspn(name, ",");
    return strncmp(name, assembly->name, length) == 0 && !assembly->name[length];
}

static bool patch_assembly(Overlay *overlay, Assembly *assembly, Failure *failure) {
    Arena *arena = overlay->arena;
    if (!assembly->is_framework || !map_add(arena, &overlay->patched_assemblies, MAP_KEY(assembly, 0))) return true;
    const char *unmatched = "";
    EACH (class, overlay->classes) {
        if (!is_defined_in(class->target_name, assembly)) continue;
        Type *target = type_parse_name(overlay->assembly, class->target_name, failure);
        if (!target) return false;
        bool same_arity = target->arguments.count == class->type->arguments.count;
        MethodList methods = type_methods(class->type);
        EACH (patch, methods) {
            if (((*patch)->flags & METHOD_ACCESS_MASK) != METHOD_PUBLIC ||
                method_has_attribute(*patch, other_tier(overlay)))
                continue;
            if (!same_arity || !match_patch(overlay, *patch, target, arena))
                unmatched = arena_printf(arena, "%s %s.%s", unmatched, class->type->name, (*patch)->name);
        }
    }
    return !*unmatched || fail(failure, FAILURE_MISSING_METHOD, "patches without a target of their own:%s", unmatched);
}

bool overlay_load(Overlay *overlay, Assembly *assembly, bool has_metadata, Arena *arena, Failure *failure) {
    *overlay = (Overlay){.assembly = assembly, .arena = arena, .has_metadata = has_metadata};
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        const char *target_name = attribute_text(assembly, type->token, "Cilc.PatchAttribute", arena);
        if (target_name && !type_has_attribute(type, other_tier(overlay)))
            VEC_PUSH(arena, overlay->classes, (PatchClass){type, target_name});
    }
    AssemblyList open = type_system_assemblies(assembly->system);
    EACH (patched, open)
        if (!patch_assembly(overlay, *patched, failure)) return false;
    return true;
}

bool overlay_match_all(Overlay *overlay, Failure *failure) {
    EACH (class, overlay->classes) {
        Type *target = type_parse_name(overlay->assembly, class->target_name, failure);
        if (!target || !patch_assembly(overlay, target->assembly, failure)) return false;
    }
    return true;
}

// The framework is pinned, and cilc's own build has matched every patch to it.
Method *overlay_body_of(Overlay *overlay, Method *method) {
    if (method->owner->assembly) patch_assembly(overlay, method->owner->assembly, &(Failure){0});
    Method *patch = map_get(&overlay->patches, MAP_KEY(method->definition, 0));
    return patch ? instantiate_like(patch, method) : method;
}

Method *overlay_find(Assembly *overlay, const char *type_name, const char *name, Failure *failure) {
    Type *type = assembly_find_type(overlay, "Cilc", type_name);
    Method *method = type ? type_find_method(type, name) : NULL;
    if (!method) fail(failure, FAILURE_MISSING_METHOD, "%s lacks Cilc.%s.%s", overlay->path, type_name, name);
    return method;
}

#include "compiler/analysis/deferral.h"

#include <string.h>

#include "metadata/support/text.h"

// Instantiations of one generic virtual method. The analysis goes breadth first, so those nearest to Main are kept.
enum { MOST_OVER_OWN_TYPES = 512, MOST_OVER_OTHER_TYPES = 48 };

static bool is_own_type(const void *roots, Type *type) {
    return roots_is_own(roots, type);
}

Deferral deferral_begin(Arena *arena, const Importer *importer, const Roots *roots) {
    return (Deferral){.arena = arena,
                      .importer = importer,
                      .roots = roots,
                      .own_types = {.arena = arena, .matches = is_own_type, .context = roots}};
}

static bool is_over_budget(Deferral *deferral, Method *target) {
    bool is_own = method_mentions(&deferral->own_types, target);
    uint32_t *count = map_get(&deferral->counts, MAP_KEY(target->definition, is_own));
    if (!count)
        map_put(deferral->arena, &deferral->counts, MAP_KEY(target->definition, is_own),
                count = ARENA_NEW(deferral->arena, uint32_t));
    return ++*count > (is_own ? MOST_OVER_OWN_TYPES : MOST_OVER_OTHER_TYPES);
}

// Enumerators and state machines are boxed all the time, and never compared.
static bool may_be_compared_in_a_box(const Deferral *deferral, Type *value_type) {
    return roots_is_own(deferral->roots, value_type) && value_type->name[0] != '<' && !value_type->arguments.count;
}

// IList, IDictionary, IComparer and the like. Generic enumeration still goes through IEnumerator.
static bool predates_generics(const Type *interface) {
    return strcmp(interface->name_space, "System.Collections") == 0 && !text_starts_with(interface->name, "IEnumera");
}

// These are large, and serve a whole document, which is seldom a bare value of the framework.
static bool serves_json_document(const Method *called) {
    return strcmp(called->owner->name, "JsonTypeInfo") == 0 && strstr(called->name, "erializeAsObject");
}

bool deferral_takes(Deferral *deferral, Method *called, Method *target) {
    if (import_was_observed(deferral->importer, target)) return false;
    if (called->arguments.count) return is_over_budget(deferral, target);
    bool is_made_for_struct = target->arguments.count && !type_is_interface(called->owner);
    if (is_made_for_struct) return !may_be_compared_in_a_box(deferral, target->arguments.items[0]);
    if (!target->owner->assembly->is_framework || !target->owner->arguments.count) return false;
    return predates_generics(called->owner) ||
           (serves_json_document(called) && !method_mentions(&deferral->own_types, target));
}

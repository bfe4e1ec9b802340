#include "compiler/analysis/deferral.h"

#include <string.h>

#include "metadata/support/text.h"

// Instantiations of one generic virtual method. The analysis goes breadth first, so those nearest to Main are kept.
enum { MOST_OVER_OWN_TYPES = 512, MOST_OVER_OTHER_TYPES = 48 };

static bool mentions_own_type(Deferral *deferral, TypeList types) {
    EACH (type, types) {
        if (map_get(&deferral->foreign_types, MAP_KEY(*type, 0))) continue;
        TypeList parts = (*type)->element ? (TypeList){&(*type)->element, 1} : (*type)->arguments;
        if (roots_is_own(deferral->roots, *type) || mentions_own_type(deferral, parts)) return true;
        map_add(deferral->arena, &deferral->foreign_types, MAP_KEY(*type, 0));
    }
    return false;
}

static bool is_about_own_types(Deferral *deferral, Method *method) {
    return mentions_own_type(deferral, (TypeList){&method->owner, 1}) || mentions_own_type(deferral, method->arguments);
}

static bool is_over_budget(Deferral *deferral, Method *target) {
    bool is_own = is_about_own_types(deferral, target);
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
    return predates_generics(called->owner) || (serves_json_document(called) && !is_about_own_types(deferral, target));
}

#include "metadata/types/mentions.h"

#include "metadata/support/vec.h"

static bool any_mentions(TypeSearch *search, TypeList types);

static bool type_mentions(TypeSearch *search, Type *type) {
    static const bool answers[] = {false, true};
    if (search->matches(search->context, type)) return true;
    if (type->depth == 0) return false;
    const bool *answer = map_get(&search->answers, MAP_KEY(type, 0));
    if (!answer) {
        answer = &answers[type->element ? type_mentions(search, type->element) : any_mentions(search, type->arguments)];
        map_put(search->arena, &search->answers, MAP_KEY(type, 0), answer);
    }
    return *answer;
}

static bool any_mentions(TypeSearch *search, TypeList types) {
    EACH (type, types)
        if (type_mentions(search, *type)) return true;
    return false;
}

bool method_mentions(TypeSearch *search, const Method *method) {
    return type_mentions(search, method->owner) || any_mentions(search, method->arguments);
}

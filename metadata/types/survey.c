#include "metadata/types/survey.h"

#include "metadata/types/internal.h"

void assembly_bind_types(Assembly *assembly) {
    for (uint32_t row = 1; row <= table_row_count(metadata_of(assembly), TABLE_TYPE_REF); row++)
        assembly_named_type(assembly, make_token(TABLE_TYPE_REF, row));
}

MethodList assembly_pinvokes(Assembly *assembly, Arena *arena) {
    const Metadata *metadata = metadata_of(assembly);
    VEC(Method *) methods = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_IMPL_MAP); row++) {
        Token member = table_token(metadata, COLUMN_IMPL_MAP_MEMBER, row);
        Method *method =
            token_table(member) == TABLE_METHOD_DEF ? method_definition_at(assembly, token_row(member)) : NULL;
        if (method) VEC_PUSH(arena, methods, method);
    }
    return (MethodList){methods.items, methods.count};
}

TypeList assembly_attribute_types(Assembly *assembly, Arena *arena) {
    const Metadata *metadata = metadata_of(assembly);
    VEC(Type *) types = {0};
    Map seen = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_CUSTOM_ATTRIBUTE); row++) {
        Token token = table_token(metadata, COLUMN_CUSTOM_ATTRIBUTE_TYPE, row);
        if (!map_add(arena, &seen, MAP_KEY(token.value, 0))) continue;
        const Problem *problem = NULL;
        Method *constructor = method_from_token(assembly, token, (GenericContext){0}, &problem);
        if (constructor && map_add(arena, &seen, MAP_KEY(constructor->owner, 1)))
            VEC_PUSH(arena, types, constructor->owner);
    }
    return (TypeList){types.items, types.count};
}

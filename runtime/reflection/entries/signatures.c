// Signatures. A blob belongs to the assembly of the type that goes with it.
#include "metadata/reader/rows.h"
#include "metadata/types/signature_parts.h"
#include "runtime/reflection/entries/entries.h"

static Assembly *assembly_of(TableRef table) {
    return cilc_type_of_table(table)->assembly;
}

Bytes cilc_reflect_member_blob(Type *owner, Token member) {
    return row_signature(cilc_metadata_of(owner->assembly), member);
}

TypeList cilc_reflect_parameter_types(Method *method) {
    return declared_signature(method)->parameters;
}

Type *cilc_reflect_result_type(Method *method) {
    return declared_signature(method)->result;
}

uint32_t cilc_reflect_parameter_count(Bytes blob) {
    return signature_parameter_count(blob);
}

int32_t cilc_reflect_parameter_offset(TableRef owner, Bytes blob, uint32_t position) {
    return signature_parameter_offset(assembly_of(owner), blob, position);
}

Type *cilc_reflect_type_at(TableRef owner, Bytes blob, uint32_t offset) {
    return signature_type_at(cilc_type_of_table(owner), blob, offset);
}

int32_t cilc_reflect_component_offset(TableRef owner, Bytes blob, uint32_t offset, uint32_t position) {
    return signature_component_offset(assembly_of(owner), blob, offset, position);
}

int32_t cilc_reflect_convention_at(Bytes blob, uint32_t offset) {
    return signature_convention_at(blob, offset);
}

// NULL past the last.
Type *cilc_reflect_modifier_at(TableRef owner, Bytes blob, uint32_t offset, bool required, uint32_t index) {
    Token modifier = signature_modifier_at(blob, offset, required, index);
    Type *type = cilc_type_of_table(owner);
    TokenScope scope = {.assembly = type->assembly, .type_arguments = type->arguments};
    return modifier.value ? declared_type(&scope, modifier) : NULL;
}

bool cilc_reflect_signatures_are_equal(TableRef left_owner, Bytes left, TableRef right_owner, Bytes right) {
    return signatures_are_equal(assembly_of(left_owner), left, assembly_of(right_owner), right);
}

#include "compiler/analysis/signs.h"

#include "metadata/reader/element_type.h"
#include "metadata/support/text.h"

static bool is_type_of(const Sign *sign, const Metadata *metadata, uint32_t row) {
    return (!sign->type || strcmp(table_string(metadata, COLUMN_TYPE_REF_NAME, row), sign->type) == 0) &&
           text_starts_with(table_string(metadata, COLUMN_TYPE_REF_NAMESPACE, row), sign->name_space);
}

// A token may happen to look like byte[], which only turns a feature on.
static bool is_member_of(const Sign *sign, const Metadata *metadata, uint32_t row) {
    static const uint8_t bytes[] = {ELEMENT_SZARRAY, ELEMENT_U1};
    Token owner = table_token(metadata, COLUMN_MEMBER_REF_CLASS, row);
    if (token_table(owner) != TABLE_TYPE_REF ||
        !strstr(table_string(metadata, COLUMN_MEMBER_REF_NAME, row), sign->member) ||
        !is_type_of(sign, metadata, token_row(owner)))
        return false;
    Bytes signature = table_blob(metadata, COLUMN_MEMBER_REF_SIGNATURE, row);
    return !sign->takes_bytes || (signature.size && memmem(signature.data, signature.size, bytes, sizeof bytes));
}

static bool has_sign(const Metadata *metadata, const Sign *sign) {
    for (uint32_t row = 1; row <= table_row_count(metadata, sign->member ? TABLE_MEMBER_REF : TABLE_TYPE_REF); row++)
        if ((sign->member ? is_member_of : is_type_of)(sign, metadata, row)) return true;
    return false;
}

uint32_t features_of_signs(const Metadata *metadata, const Sign *signs, size_t count) {
    uint32_t features = 0;
    for (const Sign *sign = signs; sign < signs + count; sign++)
        if (has_sign(metadata, sign)) features |= sign->features;
    return features;
}

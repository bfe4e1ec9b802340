#include "metadata/types/signature_parts.h"

#include "metadata/types/signature.h"

enum { CONVENTION_MASK = 0xF, HEADER_GENERIC = 0x10 };

static int32_t offset_of(Bytes blob, const BlobReader *reader) {
    return reader->failed ? PART_MALFORMED : (int32_t)(blob.size - reader->left);
}

// Stops at the result, and gives the number of parameters.
static uint32_t skip_header(BlobReader *reader) {
    bool is_field = signature_is_field((Bytes){reader->next, reader->left});
    if (blob_u8(reader) & HEADER_GENERIC) blob_compressed(reader);
    return is_field ? 0 : blob_count(reader);
}

static void skip_types(Assembly *assembly, BlobReader *reader, uint32_t count) {
    for (; count > 0 && !reader->failed; count--) signature_read_type(assembly, reader, NULL);
}

// Gives the code that follows them.
static uint8_t skip_modifiers(BlobReader *reader) {
    uint8_t code;
    while ((code = blob_u8(reader)) == ELEMENT_CMOD_REQD || code == ELEMENT_CMOD_OPT) blob_type_token(reader);
    return code;
}

uint32_t signature_parameter_count(Bytes blob) {
    BlobReader reader = blob_reader(blob);
    return skip_header(&reader);
}

int32_t signature_parameter_offset(Assembly *assembly, Bytes blob, uint32_t position) {
    BlobReader reader = blob_reader(blob);
    if (position > skip_header(&reader)) return PART_MALFORMED;
    skip_types(assembly, &reader, position);
    return offset_of(blob, &reader);
}

Type *signature_type_at(Type *owner, Bytes blob, uint32_t offset) {
    BlobReader reader = blob_reader_at(blob, offset);
    return signature_read_type(owner->assembly, &reader, &(GenericContext){.type = owner->arguments});
}

int32_t signature_component_offset(Assembly *assembly, Bytes blob, uint32_t offset, uint32_t position) {
    BlobReader reader = blob_reader_at(blob, offset);
    switch (skip_modifiers(&reader)) {
    case ELEMENT_FNPTR: skip_header(&reader); break;
    case ELEMENT_GENERICINST:
        blob_u8(&reader);
        blob_type_token(&reader);
        blob_count(&reader);
        break;
    case ELEMENT_ARRAY:
    case ELEMENT_SZARRAY:
    case ELEMENT_BYREF:
    case ELEMENT_PTR: break;
    case ELEMENT_VAR:
    case ELEMENT_MVAR: return PART_IN_VARIABLE;
    default: return PART_MALFORMED;
    }
    skip_types(assembly, &reader, position);
    return offset_of(blob, &reader);
}

int32_t signature_convention_at(Bytes blob, uint32_t offset) {
    BlobReader reader = blob_reader_at(blob, offset);
    return skip_modifiers(&reader) == ELEMENT_FNPTR ? blob_u8(&reader) & CONVENTION_MASK : 0;
}

Token signature_modifier_at(Bytes blob, uint32_t offset, bool required, uint32_t index) {
    BlobReader reader = blob_reader_at(blob, offset);
    for (uint8_t code; (code = blob_u8(&reader)) == ELEMENT_CMOD_REQD || code == ELEMENT_CMOD_OPT;) {
        Token modifier = blob_type_token(&reader);
        if ((code == ELEMENT_CMOD_REQD) == required && index-- == 0) return modifier;
    }
    return (Token){0};
}

bool signatures_are_equal(Assembly *left_assembly, Bytes left, Assembly *right_assembly, Bytes right) {
    BlobReader ours = blob_reader(left), theirs = blob_reader(right);
    if (blob_peek(&ours) != blob_peek(&theirs)) return false;
    uint32_t count = skip_header(&ours);
    if (count != skip_header(&theirs)) return false;
    for (uint32_t i = 0; i <= count; i++)
        if (signature_read_type(left_assembly, &ours, NULL) != signature_read_type(right_assembly, &theirs, NULL))
            return false;
    return true;
}

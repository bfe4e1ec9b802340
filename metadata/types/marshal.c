#include "metadata/types/marshal.h"

#include "metadata/reader/blob.h"
#include "metadata/types/attributes.h"
#include "metadata/types/internal.h"

// Each part is optional. An array with neither a length nor a parameter for it has one element.
static void read_array(BlobReader *reader, MarshalSpec *spec) {
    if (reader->left) spec->element = (NativeKind)blob_compressed(reader);
    if (!reader->left) return;
    spec->length_parameter = blob_compressed(reader);
    spec->length = reader->left ? blob_compressed(reader) : 0;
    spec->has_length_parameter = !reader->left || (blob_compressed(reader) & 1);
}

static void read_custom(BlobReader *reader, MarshalSpec *spec) {
    blob_counted_bytes(reader); // A GUID and a native type's name, both unused.
    blob_counted_bytes(reader);
    spec->marshaler = blob_counted_bytes(reader);
    spec->cookie = blob_counted_bytes(reader);
}

MarshalSpec marshal_spec(Assembly *assembly, Token parent) {
    const Metadata *metadata = metadata_of(assembly);
    MarshalSpec spec = {.kind = NATIVE_DEFAULT, .element = NATIVE_DEFAULT, .length = 1};
    uint32_t row = token_row(parent) ? table_find(metadata, COLUMN_FIELD_MARSHAL_PARENT, parent) : 0;
    if (!row) return spec;
    BlobReader reader = blob_reader(table_blob(metadata, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, row));
    spec.kind = (NativeKind)blob_u8(&reader);
    if (spec.kind == NATIVE_FIXED_STRING || spec.kind == NATIVE_FIXED_ARRAY) spec.length = blob_compressed(&reader);
    if (spec.kind == NATIVE_FIXED_ARRAY && reader.left) spec.element = (NativeKind)blob_compressed(&reader);
    if (spec.kind == NATIVE_ARRAY) read_array(&reader, &spec);
    if (spec.kind == NATIVE_CUSTOM) read_custom(&reader, &spec);
    return spec;
}

uint32_t parameter_flags(Assembly *assembly, Token parameter) {
    return table_cell(metadata_of(assembly), COLUMN_PARAM_FLAGS, token_row(parameter));
}

DeclaredLayout type_declared_layout(Type *type) {
    const Metadata *metadata = metadata_of(type->assembly);
    uint32_t row = table_find(metadata, COLUMN_CLASS_LAYOUT_PARENT, type->token);
    return (DeclaredLayout){table_cell(metadata, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row),
                            table_cell(metadata, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row)};
}

uint32_t field_declared_offset(Field *field) {
    const Metadata *metadata = metadata_of(field->owner->assembly);
    return table_cell(metadata, COLUMN_FIELD_LAYOUT_OFFSET,
                      table_find(metadata, COLUMN_FIELD_LAYOUT_FIELD, field->token));
}

static bool is_named(Bytes name, const char *text) {
    return name.size == strlen(text) && memcmp(name.data, text, name.size) == 0;
}

// The attribute's named arguments are the enum CharSet and three booleans.
uint16_t delegate_pinvoke_flags(Type *type) {
    enum { CHAR_SET_UNICODE = 3 };
    AttributeArguments arguments;
    if (!attribute_find(type->assembly, type->token, "System.Runtime.InteropServices.UnmanagedFunctionPointerAttribute",
                        &arguments))
        return 0;
    BlobReader reader = blob_reader((Bytes){arguments.next, (uint32_t)(arguments.end - arguments.next)});
    blob_u32(&reader); // x86-64 has one calling convention.
    uint16_t flags = 0;
    for (uint32_t count = blob_u16(&reader); count && !reader.failed; count--) {
        blob_u8(&reader);
        bool is_enum = blob_u8(&reader) != ELEMENT_BOOLEAN;
        if (is_enum) blob_counted_bytes(&reader);
        Bytes name = blob_counted_bytes(&reader);
        uint32_t value = is_enum ? blob_u32(&reader) : blob_u8(&reader);
        if (is_named(name, "CharSet") && value == CHAR_SET_UNICODE) flags |= PINVOKE_UNICODE;
        if (is_named(name, "SetLastError") && value) flags |= PINVOKE_SET_LAST_ERROR;
    }
    return flags;
}

// "z", "libz" and "libz.so" are one library, as they are to .NET's probing.
static Bytes library_stem(const char *name, size_t length) {
    if (length > strlen("lib") && strncmp(name, "lib", strlen("lib")) == 0) {
        name += strlen("lib");
        length -= strlen("lib");
    }
    const char *suffix = memmem(name, length, ".so", strlen(".so"));
    if (suffix && (suffix + strlen(".so") == name + length || suffix[strlen(".so")] == '.'))
        length = (size_t)(suffix - name);
    return (Bytes){(const uint8_t *)name, (uint32_t)length};
}

bool pinvoke_is_named(const PInvoke *pinvoke, const char *name) {
    const char *function = strchrnul(name, '!');
    Bytes library = library_stem(pinvoke->library, strlen(pinvoke->library));
    Bytes named = library_stem(name, (size_t)(function - name));
    return named.size == library.size && memcmp(named.data, library.data, named.size) == 0 &&
           (!*function || strcmp(function + 1, pinvoke->entry_point) == 0);
}

bool assembly_pinvoke_at(Assembly *assembly, uint32_t index, PInvoke *pinvoke) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t row = index + 1;
    *pinvoke = (PInvoke){.library = table_string(metadata, COLUMN_MODULE_REF_NAME,
                                                 table_cell(metadata, COLUMN_IMPL_MAP_IMPORT_SCOPE, row)),
                         .entry_point = table_string(metadata, COLUMN_IMPL_MAP_IMPORT_NAME, row),
                         .flags = (uint16_t)table_cell(metadata, COLUMN_IMPL_MAP_FLAGS, row)};
    return index < table_row_count(metadata, TABLE_IMPL_MAP);
}

// Names and signatures (ECMA-335 II.23.2).
#include "compiler/inspect/listing.h"
#include "metadata/reader/blob.h"
#include "metadata/reader/element_type.h"
#include "metadata/reader/rows.h"
#include "metadata/support/utf16.h"
#include "metadata/support/vec.h"

// Only a damaged file nests deeper, and it may go round in a circle.
enum { MAX_DEPTH = 256, MAX_RANK = 32 };

enum { SIGNATURE_KIND_MASK = 0xF, SIGNATURE_FIELD = 0x6, SIGNATURE_LOCALS = 0x7 };
enum { SIGNATURE_GENERIC = 0x10, SIGNATURE_HAS_THIS = 0x20, SIGNATURE_EXPLICIT_THIS = 0x40 };

static const char *const simple_types[] = {
    [ELEMENT_VOID] = "void",    [ELEMENT_BOOLEAN] = "bool",  [ELEMENT_CHAR] = "char",
    [ELEMENT_I1] = "int8",      [ELEMENT_U1] = "uint8",      [ELEMENT_I2] = "int16",
    [ELEMENT_U2] = "uint16",    [ELEMENT_I4] = "int32",      [ELEMENT_U4] = "uint32",
    [ELEMENT_I8] = "int64",     [ELEMENT_U8] = "uint64",     [ELEMENT_R4] = "float32",
    [ELEMENT_R8] = "float64",   [ELEMENT_STRING] = "string", [ELEMENT_TYPEDBYREF] = "typedref",
    [ELEMENT_I] = "native int", [ELEMENT_U] = "native uint", [ELEMENT_OBJECT] = "object",
};

static const char *const conventions[SIGNATURE_KIND_MASK + 1] = {
    [0] = "",  "unmanaged cdecl ",         "unmanaged stdcall ", "unmanaged thiscall ", "unmanaged fastcall ",
    "vararg ", [8] = "" /* A property. */, "unmanaged ",
};

static void put(Listing *listing, const char *text) {
    fputs_unlocked(text, listing->out);
}

static void put_cell(Listing *listing, Column column, uint32_t row) {
    print_plain(listing->out, table_string(listing->metadata, column, row));
}

static bool check_row(Listing *listing, Token token) {
    if (table_has_row(listing->metadata, token)) return true;
    list_damage(listing, "the token 0x%08x names no row", token.value);
    return false;
}

static uint32_t enclosing_row(const Metadata *metadata, uint32_t row) {
    return token_row(row_parent(metadata, make_token(TABLE_TYPE_DEF, row)));
}

const char *type_row_name(const Metadata *metadata, uint32_t row, Arena *arena) {
    const char *name = NULL;
    for (int depth = 0; row && depth < MAX_DEPTH; depth++, row = enclosing_row(metadata, row)) {
        const char *name_space = table_string(metadata, COLUMN_TYPE_DEF_NAMESPACE, row);
        name = arena_printf(arena, "%s%s%s%s%s", name_space, *name_space ? "." : "",
                            table_string(metadata, COLUMN_TYPE_DEF_NAME, row), name ? "+" : "", name ? name : "");
    }
    return name ? name : "";
}

static void put_named_type(Listing *listing, Token token, int depth) {
    if (depth > MAX_DEPTH) list_damage(listing, "the type 0x%08x is nested in itself", token.value);
    if (depth > MAX_DEPTH || !check_row(listing, token)) return;
    const Metadata *metadata = listing->metadata;
    uint32_t row = token_row(token);
    bool is_definition = token_table(token) == TABLE_TYPE_DEF;
    Token scope = is_definition ? make_token(TABLE_TYPE_DEF, enclosing_row(metadata, row))
                                : table_token(metadata, COLUMN_TYPE_REF_SCOPE, row);
    if (token_row(scope) && token_table(scope) == token_table(token)) {
        put_named_type(listing, scope, depth + 1);
        put(listing, "/");
    } else if (token_row(scope) && token_table(scope) != TABLE_MODULE) {
        list_token(listing, scope);
    }
    Column name_space = is_definition ? COLUMN_TYPE_DEF_NAMESPACE : COLUMN_TYPE_REF_NAMESPACE;
    put_cell(listing, name_space, row);
    if (*table_string(metadata, name_space, row)) put(listing, ".");
    put_cell(listing, is_definition ? COLUMN_TYPE_DEF_NAME : COLUMN_TYPE_REF_NAME, row);
}

// A TypeSpec is left as its token: expanding those could double the text at each step.
static void put_encoded_type(Listing *listing, BlobReader *reader) {
    Token token = blob_type_token(reader);
    if (token_table(token) == TABLE_TYPE_DEF || token_table(token) == TABLE_TYPE_REF)
        put_named_type(listing, token, 0);
    else
        fprintf(listing->out, "0x%08x", token.value);
}

static void put_type(Listing *listing, BlobReader *reader, int depth);

static void put_types(Listing *listing, BlobReader *reader, uint32_t count, const char *brackets, int depth) {
    putc(brackets[0], listing->out);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        if (i) put(listing, ", ");
        put_type(listing, reader, depth + 1);
    }
    putc(brackets[1], listing->out);
}

static void put_array_shape(Listing *listing, BlobReader *reader) {
    uint32_t rank = blob_compressed(reader), sizes[MAX_RANK], size_count = blob_count(reader);
    if (rank > MAX_RANK || size_count > rank) blob_fail(reader);
    for (uint32_t i = 0; i < size_count && !reader->failed; i++) sizes[i] = blob_compressed(reader);
    uint32_t bound_count = blob_count(reader);
    put(listing, "[");
    for (uint32_t i = 0; i < rank && !reader->failed; i++) {
        int64_t low = i < bound_count ? blob_compressed_signed(reader) : 0;
        if (i) put(listing, ",");
        if (i < size_count)
            fprintf(listing->out, "%jd...%jd", (intmax_t)low, (intmax_t)(low + sizes[i] - 1));
        else if (i < bound_count)
            fprintf(listing->out, "%jd...", (intmax_t)low);
    }
    put(listing, "]");
}

// Up to where the name goes. It gives the number of parameters, which follow.
static uint32_t put_method_result(Listing *listing, BlobReader *reader, uint32_t *arity, int depth) {
    uint8_t flags = blob_u8(reader);
    const char *convention = conventions[flags & SIGNATURE_KIND_MASK];
    if (!convention) blob_fail(reader);
    if (flags & SIGNATURE_HAS_THIS) put(listing, flags & SIGNATURE_EXPLICIT_THIS ? "instance explicit " : "instance ");
    put(listing, convention ? convention : "");
    *arity = flags & SIGNATURE_GENERIC ? blob_compressed(reader) : 0;
    uint32_t count = blob_count(reader);
    put_type(listing, reader, depth + 1);
    return count;
}

static void put_suffixed(Listing *listing, BlobReader *reader, const char *suffix, int depth) {
    put_type(listing, reader, depth + 1);
    put(listing, suffix);
}

static void put_modified(Listing *listing, BlobReader *reader, const char *modifier, int depth) {
    BlobReader token = *reader;
    blob_type_token(reader);
    put_suffixed(listing, reader, modifier, depth);
    put_encoded_type(listing, &token);
    put(listing, ")");
}

static void put_function_pointer(Listing *listing, BlobReader *reader, int depth) {
    put(listing, "method ");
    uint32_t arity, count = put_method_result(listing, reader, &arity, depth);
    put(listing, " *");
    put_types(listing, reader, count, "()", depth);
}

static void put_type(Listing *listing, BlobReader *reader, int depth) {
    uint8_t code = depth < MAX_DEPTH ? blob_u8(reader) : ELEMENT_END;
    switch (code) {
    case ELEMENT_PTR: put_suffixed(listing, reader, "*", depth); break;
    case ELEMENT_BYREF: put_suffixed(listing, reader, "&", depth); break;
    case ELEMENT_SZARRAY: put_suffixed(listing, reader, "[]", depth); break;
    case ELEMENT_PINNED: put_suffixed(listing, reader, " pinned", depth); break;
    case ELEMENT_CMOD_REQD: put_modified(listing, reader, " modreq(", depth); break;
    case ELEMENT_CMOD_OPT: put_modified(listing, reader, " modopt(", depth); break;
    case ELEMENT_VAR: fprintf(listing->out, "!%u", blob_compressed(reader)); break;
    case ELEMENT_MVAR: fprintf(listing->out, "!!%u", blob_compressed(reader)); break;
    case ELEMENT_FNPTR: put_function_pointer(listing, reader, depth); break;
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE:
        put(listing, code == ELEMENT_CLASS ? "class " : "valuetype ");
        put_encoded_type(listing, reader);
        break;
    case ELEMENT_ARRAY:
        put_type(listing, reader, depth + 1);
        put_array_shape(listing, reader);
        break;
    case ELEMENT_GENERICINST:
        put_type(listing, reader, depth + 1);
        put_types(listing, reader, blob_count(reader), "<>", depth);
        break;
    case ELEMENT_SENTINEL:
        put(listing, "..., ");
        put_type(listing, reader, depth + 1);
        break;
    default:
        if (code < COUNT_OF(simple_types) && simple_types[code])
            put(listing, simple_types[code]);
        else
            blob_fail(reader);
    }
}

static void finish(Listing *listing, const BlobReader *reader, Token owner) {
    if (!reader->failed) return;
    if (owner.value)
        list_damage(listing, "the signature of 0x%08x is malformed", owner.value);
    else
        list_damage(listing, "a signature is malformed");
}

// What a signature belongs to. All but the signature may be empty.
typedef struct {
    Token token, parent;
    const char *name;
    Bytes signature, instantiation;
} MemberText;

static void put_member_name(Listing *listing, const MemberText *member) {
    if (!member->name) return;
    put(listing, " ");
    // The parent of a vararg call site is the method that it calls.
    Token parent = member->parent;
    if (token_table(parent) == TABLE_METHOD_DEF) parent = row_parent(listing->metadata, parent);
    list_token(listing, parent);
    put(listing, "::");
    print_plain(listing->out, member->name);
}

static void put_instantiation(Listing *listing, const MemberText *member) {
    BlobReader reader = blob_reader(member->instantiation);
    blob_u8(&reader);
    put_types(listing, &reader, blob_count(&reader), "<>", 0);
    finish(listing, &reader, member->token);
}

static void put_member(Listing *listing, MemberText member) {
    BlobReader reader = blob_reader(member.signature);
    uint8_t kind = blob_peek(&reader);
    if (kind == SIGNATURE_FIELD || kind == SIGNATURE_LOCALS) blob_u8(&reader);
    if (kind == SIGNATURE_FIELD) {
        put_type(listing, &reader, 0);
        put_member_name(listing, &member);
    } else if (kind == SIGNATURE_LOCALS) {
        put_types(listing, &reader, blob_count(&reader), "()", 0);
    } else {
        uint32_t arity, count = put_method_result(listing, &reader, &arity, 0);
        put_member_name(listing, &member);
        if (member.instantiation.size)
            put_instantiation(listing, &member);
        else if (arity)
            fprintf(listing->out, "<[%u]>", arity);
        put_types(listing, &reader, count, "()", 0);
    }
    finish(listing, &reader, member.token);
}

void list_signature(Listing *listing, Bytes blob) {
    put_member(listing, (MemberText){.signature = blob});
}

static MemberText member_text(const Metadata *metadata, Token token) {
    return (MemberText){.token = token,
                        .parent = row_parent(metadata, token),
                        .name = row_name(metadata, token),
                        .signature = row_signature(metadata, token)};
}

static void put_method_spec(Listing *listing, uint32_t row) {
    Token generic = table_token(listing->metadata, COLUMN_METHOD_SPEC_METHOD, row);
    if (!check_row(listing, generic)) return;
    MemberText member = member_text(listing->metadata, generic);
    member.instantiation = table_blob(listing->metadata, COLUMN_METHOD_SPEC_INSTANTIATION, row);
    put_member(listing, member);
}

static void put_type_spec(Listing *listing, Token token) {
    BlobReader reader = blob_reader(table_blob(listing->metadata, COLUMN_TYPE_SPEC_SIGNATURE, token_row(token)));
    put_type(listing, &reader, 0);
    finish(listing, &reader, token);
}

static void put_scope(Listing *listing, const char *open, Column name, uint32_t row) {
    put(listing, open);
    put_cell(listing, name, row);
    put(listing, "]");
}

static bool is_surrogate(uint16_t unit, uint16_t first) {
    return (unit & 0xFC00) == first;
}

// Gives the number of units that it took.
static uint32_t put_character(Listing *listing, BlobReader reader, Arena *scratch) {
    enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00 };
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const uint8_t *start = reader.next;
    uint16_t unit = blob_u16(&reader);
    uint32_t units = is_surrogate(unit, HIGH_SURROGATES) && is_surrogate(blob_u16(&reader), LOW_SURROGATES) ? 2 : 1;
    const char *escape = unit && unit < 0x80 ? strchr(special, unit) : NULL;
    if (escape)
        fprintf(listing->out, "\\%c", letters[escape - special]);
    else if (!unit || (units == 1 && (is_surrogate(unit, HIGH_SURROGATES) || is_surrogate(unit, LOW_SURROGATES))))
        fprintf(listing->out, "\\u%04x", unit);
    else
        print_plain(listing->out, (const char *)utf8_from_utf16(scratch, (Bytes){start, 2 * units}).data);
    return units;
}

static void put_user_string(Listing *listing, Token token) {
    Bytes utf16;
    if (!metadata_user_string(listing->metadata, token_row(token), &utf16)) {
        list_damage(listing, "the token 0x%08x names no string", token.value);
        return;
    }
    Arena scratch = {0};
    put(listing, "\"");
    for (uint32_t offset = 0; offset + 1 < utf16.size;)
        offset += 2 * put_character(listing, blob_reader_at(utf16, offset), &scratch);
    put(listing, "\"");
    arena_release(&scratch);
}

bool token_has_text(Token token) {
    static const uint8_t tables[] = {TABLE_TYPE_DEF,   TABLE_TYPE_REF,     TABLE_TYPE_SPEC,   TABLE_FIELD,
                                     TABLE_METHOD_DEF, TABLE_MEMBER_REF,   TABLE_METHOD_SPEC, TABLE_STAND_ALONE_SIG,
                                     TABLE_MODULE_REF, TABLE_ASSEMBLY_REF, TABLE_USER_STRING};
    return memchr(tables, (int)token_table(token), sizeof tables) != NULL;
}

void list_token(Listing *listing, Token token) {
    uint32_t row = token_row(token);
    if (token_table(token) != TABLE_USER_STRING && !check_row(listing, token)) return;
    switch (token_table(token)) {
    case TABLE_USER_STRING: put_user_string(listing, token); break;
    case TABLE_TYPE_DEF:
    case TABLE_TYPE_REF: put_named_type(listing, token, 0); break;
    case TABLE_TYPE_SPEC: put_type_spec(listing, token); break;
    case TABLE_FIELD:
    case TABLE_METHOD_DEF:
    case TABLE_MEMBER_REF: put_member(listing, member_text(listing->metadata, token)); break;
    case TABLE_METHOD_SPEC: put_method_spec(listing, row); break;
    case TABLE_MODULE_REF: put_scope(listing, "[.module ", COLUMN_MODULE_REF_NAME, row); break;
    case TABLE_ASSEMBLY_REF: put_scope(listing, "[", COLUMN_ASSEMBLY_REF_NAME, row); break;
    case TABLE_STAND_ALONE_SIG:
        put_member(listing,
                   (MemberText){.token = token,
                                .signature = table_blob(listing->metadata, COLUMN_STAND_ALONE_SIG_SIGNATURE, row)});
        break;
    default: list_damage(listing, "the token 0x%08x is of the wrong kind", token.value);
    }
}

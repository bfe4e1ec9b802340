// The file's headers (ECMA-335 II.25), and its manifest (II.6).
#include "compiler/inspect/listing.h"
#include "metadata/support/vec.h"
#include "metadata/types/names.h"

// ReadyToRun marks the operating system by flipping bits of the machine's number.
static const char *machine_name(uint16_t machine) {
    enum { LINUX_MARK = 0x7B79 };
    switch (machine) {
    case 0x14C: return "x86, or any";
    case 0x8664: return "x86-64";
    case 0xAA64: return "Arm64";
    case 0x8664 ^ LINUX_MARK: return "x86-64, Linux";
    case 0xAA64 ^ LINUX_MARK: return "Arm64, Linux";
    default: return "another";
    }
}

static void list_cli_flags(Listing *listing) {
    enum { CLI_32_BIT_REQUIRED = 0x2, CLI_STRONG_NAME_SIGNED = 0x8 };
    uint32_t flags = listing->image->cli_flags;
    print_fact(listing->out, "CLI flags", "0x%08x%s%s%s%s%s", flags, flags & CLI_IL_ONLY ? ", IL only" : "",
               flags & CLI_32_BIT_REQUIRED ? ", 32-bit" : "", flags & CLI_IL_LIBRARY ? ", ReadyToRun" : "",
               flags & CLI_STRONG_NAME_SIGNED ? ", signed" : "",
               flags & CLI_NATIVE_ENTRY_POINT ? ", native entry point" : "");
}

static void list_entry_point(Listing *listing) {
    Token token = listing->image->entry_point;
    fprintf(listing->out, "  %-17s ", "Entry point");
    if (token.value) fprintf(listing->out, "0x%08x ", token.value);
    if (token_table(token) == TABLE_METHOD_DEF && !(listing->image->cli_flags & CLI_NATIVE_ENTRY_POINT))
        list_token(listing, token);
    fputs(token.value ? "\n" : "none\n", listing->out);
}

void list_headers(Listing *listing) {
    FILE *out = listing->out;
    const Image *image = listing->image;
    const Metadata *metadata = listing->metadata;
    fputs("Headers\n", out);
    print_fact(out, "File", "%u bytes", image->file.size);
    print_fact(out, "Machine", "0x%04x, %s", image->machine, machine_name(image->machine));
    SectionHeader section;
    for (uint32_t i = 0; image_section(image, i, &section); i++)
        print_fact(out, "Section", "%-8.8s RVA 0x%08x, %u bytes; in the file at 0x%08x, %u bytes", section.name,
                   section.virtual_address, section.virtual_size, section.raw_offset, section.raw_size);
    list_cli_flags(listing);
    list_entry_point(listing);
    print_fact(out, "Metadata", "%.*s, %u bytes", (int)metadata->version.size,
               metadata->version.size ? (const char *)metadata->version.data : "", metadata->bytes.size);
    print_fact(out, "Heaps", "#Strings %u, #US %u, #Blob %u, #GUID %u bytes", metadata->strings.size,
               metadata->user_strings.size, metadata->blobs.size, metadata->guids.size);
}

static void list_names(Listing *listing, const char *label, Table table, Column name) {
    for (uint32_t row = 1; row <= table_row_count(listing->metadata, table); row++)
        print_fact(listing->out, label, "%s", table_string(listing->metadata, name, row));
}

static void list_resource(Listing *listing, uint32_t row) {
    const char *name = table_string(listing->metadata, COLUMN_MANIFEST_RESOURCE_NAME, row);
    Bytes contents;
    if (token_row(table_token(listing->metadata, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row))) {
        print_fact(listing->out, "Resource", "%s, in another file", name);
    } else if (image_resource_at(listing->image, row, &contents)) {
        print_fact(listing->out, "Resource", "%s, %u bytes", name, contents.size);
    } else {
        list_damage(listing, "resource %u is outside the file", row);
        putc('\n', listing->out);
    }
}

void list_manifest(Listing *listing) {
    FILE *out = listing->out;
    const Metadata *metadata = listing->metadata;
    Arena scratch = {0};
    AssemblyIdentity identity;
    fputs("Manifest\n", out);
    print_fact(out, "Assembly", "%s",
               image_identity(listing->image, &identity) ? identity_display_name(&scratch, &identity)
                                                         : "none: this is a module");
    list_names(listing, "Module", TABLE_MODULE, COLUMN_MODULE_NAME);
    fprintf(out, "  %-17s ", "MVID");
    list_guid(listing, table_guid(metadata, COLUMN_MODULE_MVID, 1));
    putc('\n', out);
    for (uint32_t i = 0; i < image_reference_count(listing->image); i++) {
        identity = image_reference(listing->image, i);
        print_fact(out, "Reference", "%s", identity_display_name(&scratch, &identity));
    }
    list_names(listing, "Module reference", TABLE_MODULE_REF, COLUMN_MODULE_REF_NAME);
    list_names(listing, "File", TABLE_FILE, COLUMN_FILE_NAME);
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_MANIFEST_RESOURCE); row++)
        list_resource(listing, row);
    uint32_t exported = table_row_count(metadata, TABLE_EXPORTED_TYPE);
    if (exported) print_fact(out, "Exported types", "%u", exported);
    arena_release(&scratch);
}

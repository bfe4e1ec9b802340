// cilc inspect
#include <stdlib.h>

#include "compiler/driver/analysis_commands.h"
#include "compiler/driver/assembly_file.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/program.h"
#include "compiler/inspect/listing.h"
#include "compiler/inspect/name_pattern.h"
#include "compiler/inspect/type_text.h"
#include "metadata/types/attributes.h"

typedef struct {
    PathList tables, tokens, methods, types, references;
} Requests;

typedef struct {
    const char *path;
    Listing listing;
    Arena *arena;
    bool has_printed;
} Inspection;

#define FIELD(name) OPTION_FIELD(Requests, name)

static const Option table[] = {
    {0, "table", "NAME", FIELD(tables), "List the rows of a metadata table, such as MethodDef, or of all"},
    {0, "token", "TOKEN", FIELD(tokens), "Show the row or string that a token, such as 0x06000001, names"},
    {0, "il", "NAME", FIELD(methods), "List the IL of a method, of a type's methods, or of all"},
    {0, "type", "NAME", FIELD(types), "Show a type's layout, and its method table"},
    {'r', "reference", "PATH", FIELD(references), "For --type, also use this assembly, or those in this folder"},
};

static Listing *next_part(Inspection *inspection) {
    if (inspection->has_printed) putchar('\n');
    inspection->has_printed = true;
    return &inspection->listing;
}

static bool show_table(Inspection *inspection, const char *name) {
    Table found;
    if (strcmp(name, "all") == 0) {
        for (uint32_t number = 0; number < TABLE_COUNT; number++)
            if (table_row_count(inspection->listing.metadata, (Table)number))
                list_table(next_part(inspection), (Table)number);
    } else if (table_by_name(name, &found)) {
        list_table(next_part(inspection), found);
    } else {
        return report(ERROR_USAGE, "there is no table '%s'; cilc inspect without options lists them", name);
    }
    return true;
}

static bool show_token(Inspection *inspection, const char *text) {
    char *end;
    unsigned long value = strtoul(text, &end, 16);
    if (*end || end == text || value > UINT32_MAX)
        return report(ERROR_USAGE, "'%s' is not a token; give one in hexadecimal, such as 0x06000001", text);
    Token token = {(uint32_t)value};
    const Metadata *metadata = inspection->listing.metadata;
    bool is_string =
        token_table(token) == TABLE_USER_STRING && metadata_user_string(metadata, token_row(token), &(Bytes){0});
    if (!is_string && !table_has_row(metadata, token))
        return report(ERROR_NO_MATCH, "'%s' has no token 0x%08x; --table lists those that it has", inspection->path,
                      token.value);
    list_row(next_part(inspection), token);
    if (token_table(token) == TABLE_METHOD_DEF) list_method(&inspection->listing, token_row(token));
    return true;
}

static uint32_t show_methods_of(Inspection *inspection, uint32_t type, const char *pattern) {
    const Metadata *metadata = inspection->listing.metadata;
    Arena scratch = {0};
    const char *type_name = type_row_name(metadata, type, &scratch);
    bool takes_all = !pattern || name_pattern_matches(pattern, type_name, &scratch);
    RowRange rows = table_list(metadata, COLUMN_TYPE_DEF_METHOD_LIST, type);
    uint32_t shown = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const char *name = table_string(metadata, COLUMN_METHOD_DEF_NAME, row);
        if (!takes_all && !name_pattern_matches(pattern, arena_printf(&scratch, "%s.%s", type_name, name), &scratch))
            continue;
        list_method(next_part(inspection), row);
        shown++;
    }
    arena_release(&scratch);
    return shown;
}

static bool show_methods(Inspection *inspection, const char *name) {
    const char *pattern = strcmp(name, "all") == 0 ? NULL : name_pattern(name, inspection->arena);
    uint32_t shown = 0;
    for (uint32_t type = 1; type <= table_row_count(inspection->listing.metadata, TABLE_TYPE_DEF); type++)
        shown += show_methods_of(inspection, type, pattern);
    return shown || !pattern ||
           report(ERROR_NO_MATCH, "'%s' has no method or type '%s' with IL to list; --table MethodDef has their names",
                  inspection->path, name);
}

static bool show_type(Inspection *inspection, Type *type, const char *name, Failure *failure) {
    if (!type || !type_load(type, failure))
        return report(ERROR_NO_MATCH,
                      "cannot load the type '%s' (%s); check its name, or name a missing assembly with -r", name,
                      failure->message);
    print_type(next_part(inspection)->out, type);
    return true;
}

// A full name in reflection's syntax, or else the end of the names of the assembly's own types.
static bool show_types(Inspection *inspection, Assembly *assembly, const char *name) {
    Failure failure = {0};
    Type *exact = type_parse_name(assembly, name, &failure);
    const char *pattern = name_pattern(name, inspection->arena);
    bool has_shown = false;
    for (uint32_t i = 0; !exact && !strchr(name, '[') && i < assembly_type_count(assembly); i++) {
        const char *candidate = type_row_name(inspection->listing.metadata, i + 1, inspection->arena);
        if (!name_pattern_matches(pattern, candidate, inspection->arena)) continue;
        if (!show_type(inspection, assembly_type_at(assembly, i), name, &(Failure){0})) return false;
        has_shown = true;
    }
    return has_shown || show_type(inspection, exact, name, &failure);
}

static bool load_and_show_types(Inspection *inspection, const Requests *requests) {
    Installation installation;
    if (!installation_find(&installation, inspection->arena)) return false;
    Options options = *(const Options *)compile_command.defaults;
    options.input = inspection->path;
    options.references = requests->references;
    Program program;
    bool ok = program_open_types(&program, &options, &installation, inspection->arena);
    EACH (name, requests->types) ok = ok && show_types(inspection, program.assembly, *name);
    program_close(&program);
    return ok;
}

static bool show_requests(Inspection *inspection, const Requests *requests) {
    EACH (name, requests->tables)
        if (!show_table(inspection, *name)) return false;
    EACH (text, requests->tokens)
        if (!show_token(inspection, *text)) return false;
    EACH (name, requests->methods)
        if (!show_methods(inspection, *name)) return false;
    if (requests->types.count) return load_and_show_types(inspection, requests);
    if (requests->tables.count || requests->tokens.count || requests->methods.count) return true;
    list_headers(next_part(inspection));
    list_manifest(next_part(inspection));
    list_table_sizes(next_part(inspection));
    return true;
}

static bool run(void *values, PathList operands, Arena *arena) {
    if (operands.count != 1)
        return report(ERROR_USAGE, "inspect takes one assembly; run cilc inspect app.dll, or see cilc inspect --help");
    Image image;
    if (!assembly_file_open(&image, operands.items[0], arena)) return false;
    Inspection inspection = {.path = operands.items[0],
                             .listing = {.out = stdout, .image = &image, .metadata = &image.metadata},
                             .arena = arena};
    bool ok = show_requests(&inspection, values) && finish_output(stdout, "the listing");
    image_close(&image);
    const Failure *damage = &inspection.listing.damage;
    return ok && (damage->kind == FAILURE_NONE || report_bad_image(inspection.path, damage->message));
}

const Command inspect_command = {
    .name = "inspect",
    .operands = "ASSEMBLY.dll",
    .summary = "Shows an assembly's headers and manifest, or its tables, IL and types.",
    .options = table,
    .option_count = COUNT_OF(table),
    .values_size = sizeof(Requests),
    .run = run,
};

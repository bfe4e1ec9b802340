// Reads the back end's DWARF. Only calls have locations, so ranges need to start only where the line table has a row.
#include "compiler/trace/trace_table.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

#include "compiler/llvm/debug_position.h"
#include "compiler/trace/data_object.h"
#include "compiler/trace/trace_packer.h"

typedef struct {
    Dwarf_Die die;
    Dwarf_Addr start, end;
    Dwarf_Lines *rows; // Of its unit, ascending.
    size_t row_count;
} Subprogram;

// A function, or an inlined copy of one.
typedef struct {
    const IrFunction *function;
    uint32_t caller; // The frame that it is inlined in.
} Scope;

typedef struct {
    Arena arena;
    Failure *failure;
    const ProgramImage *image;
    Map functions; // By name.
    Dwarf_Addr code_start, code_end;
    VEC(Subprogram) subprograms;
    TraceBuilder table;

    // Of the subprogram being read.
    VEC(Scope) scopes;
    uint32_t *innermost_scope; // For each byte.
} Reader;

static bool find_code_section(Reader *reader, Dwarf *dwarf) {
    Elf *elf = dwarf_getelf(dwarf);
    size_t names, found = 0;
    if (elf_getshdrstrndx(elf, &names)) return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        const char *name = header ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (!name || strcmp(name, CILC_CODE_SECTION) != 0) continue;
        reader->code_start = header->sh_addr; // libdwfl has given one to the sections of a relocatable file.
        reader->code_end = header->sh_addr + header->sh_size;
        found++;
    }
    return found == 1;
}

static bool is_from_backend(Dwarf_Die *unit) {
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    return producer && strcmp(producer, "cilc") == 0;
}

// The linker gives address 0 to the functions that it has dropped.
static bool collect_subprograms(Reader *reader, Dwarf_Die *unit) {
    Subprogram next = {0};
    if (dwarf_getsrclines(unit, &next.rows, &next.row_count)) return false;
    for (int status = dwarf_child(unit, &next.die); status == 0; status = dwarf_siblingof(&next.die, &next.die)) {
        if (dwarf_lowpc(&next.die, &next.start) || dwarf_highpc(&next.die, &next.end)) continue;
        if (next.start >= reader->code_start && next.start < next.end && next.end <= reader->code_end)
            VEC_PUSH(&reader->arena, reader->subprograms, next);
    }
    return true;
}

static void mark_bytes(Reader *reader, const Subprogram *subprogram, Dwarf_Die *die, uint32_t scope) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        for (Dwarf_Addr at = start; at >= subprogram->start && at < end && at < subprogram->end; at++)
            reader->innermost_scope[at - subprogram->start] = scope;
}

static bool read_scope(Reader *reader, const Subprogram *subprogram, Dwarf_Die *die, uint32_t caller);

static uint32_t number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return (uint32_t)number;
}

static bool read_inlined(Reader *reader, const Subprogram *subprogram, Dwarf_Die *die, Scope scope) {
    Dwarf_Die child;
    for (int status = dwarf_child(die, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_lexical_block && !read_inlined(reader, subprogram, &child, scope)) return false;
        if (dwarf_tag(&child) != DW_TAG_inlined_subroutine) continue;
        DebugPosition position = {number_of(&child, DW_AT_call_line), number_of(&child, DW_AT_call_column)};
        uint32_t il_offset = debug_position_offset(reader->image, scope.function, position);
        if (!read_scope(reader, subprogram, &child,
                        trace_frame(&reader->table, scope.function, il_offset, scope.caller)))
            return false;
    }
    return true;
}

static bool read_scope(Reader *reader, const Subprogram *subprogram, Dwarf_Die *die, uint32_t caller) {
    const char *name = dwarf_diename(die);
    const IrFunction *function = name ? map_get(&reader->functions, map_key_of_text(name)) : NULL;
    if (!function)
        return fail(reader->failure, FAILURE_BAD_IMAGE, "the linked code has a function that the program has not: %s",
                    name ? name : "(no name)");
    mark_bytes(reader, subprogram, die, reader->scopes.count);
    VEC_PUSH(&reader->arena, reader->scopes, (Scope){function, caller});
    return read_inlined(reader, subprogram, die, (Scope){function, caller});
}

static Dwarf_Addr row_address(const Subprogram *subprogram, size_t index) {
    Dwarf_Addr address = 0;
    dwarf_lineaddr(dwarf_onesrcline(subprogram->rows, index), &address);
    return address;
}

static size_t first_row(const Subprogram *subprogram) {
    size_t low = 0, high = subprogram->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (row_address(subprogram, middle) < subprogram->start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_range(Reader *reader, Dwarf_Addr address, const Scope *scope, uint32_t il_offset) {
    uint32_t frame = trace_frame(&reader->table, scope->function, il_offset, scope->caller);
    trace_add_range(&reader->table, (uint32_t)(address - reader->code_start), frame);
}

static void add_ranges(Reader *reader, const Subprogram *subprogram) {
    add_range(reader, subprogram->start, &reader->scopes.items[0], TRACE_UNKNOWN_OFFSET);
    for (size_t index = first_row(subprogram); index < subprogram->row_count; index++) {
        Dwarf_Addr address = row_address(subprogram, index);
        if (address >= subprogram->end) break;
        Dwarf_Line *row = dwarf_onesrcline(subprogram->rows, index);
        bool ends_sequence;
        int line, column = 0;
        if (dwarf_lineendsequence(row, &ends_sequence) || ends_sequence || dwarf_lineno(row, &line)) continue;
        const Scope *scope = &reader->scopes.items[reader->innermost_scope[address - subprogram->start]];
        dwarf_linecol(row, &column);
        if (column == COLUMN_OF_OTHER_CODE && debug_shows_source(reader->image, scope->function)) continue;
        DebugPosition position = {(uint32_t)line, (uint32_t)column};
        add_range(reader, address, scope, debug_position_offset(reader->image, scope->function, position));
    }
}

static int compare_starts(const void *left, const void *right) {
    Dwarf_Addr first = ((const Subprogram *)left)->start, second = ((const Subprogram *)right)->start;
    return (first > second) - (first < second);
}

static bool read_subprograms(Reader *reader) {
    if (!reader->subprograms.count) return true;
    qsort(reader->subprograms.items, reader->subprograms.count, sizeof(Subprogram), compare_starts);
    size_t longest = 0;
    EACH (subprogram, reader->subprograms)
        if (subprogram->end - subprogram->start > longest) longest = subprogram->end - subprogram->start;
    reader->innermost_scope = ARENA_ARRAY(&reader->arena, uint32_t, longest);
    EACH (subprogram, reader->subprograms) {
        reader->scopes.count = 0;
        if (!read_scope(reader, subprogram, &subprogram->die, CILC_NO_FRAME)) return false;
        add_ranges(reader, subprogram);
    }
    return true;
}

static bool read_file(Reader *reader, Dwfl *session, const char *path) {
    Dwfl_Module *module = session ? dwfl_report_offline(session, "", path, -1) : NULL;
    Dwarf_Addr bias;
    Dwarf *dwarf = module && !dwfl_report_end(session, NULL, NULL) ? dwfl_module_getdwarf(module, &bias) : NULL;
    if (!dwarf)
        return fail(reader->failure, FAILURE_BAD_IMAGE, "cannot read the DWARF of %s: %s", path, dwfl_errmsg(-1));
    if (!find_code_section(reader, dwarf))
        return fail(reader->failure, FAILURE_BAD_IMAGE, "%s must have exactly one section %s", path, CILC_CODE_SECTION);
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
        if (is_from_backend(&unit) && !collect_subprograms(reader, &unit))
            return fail(reader->failure, FAILURE_BAD_IMAGE, "cannot read the lines of %s: %s", path, dwarf_errmsg(-1));
    return read_subprograms(reader);
}

// The standard callback would search the disk and debuginfod servers.
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base, const char *file,
                              const char *link, GElf_Word checksum, char **found) {
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

bool trace_table_write(const char *linked_path, const ProgramImage *image, const char *object_path, Failure *failure) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    Reader reader = {.failure = failure, .image = image, .table.arena = &reader.arena};
    EACH (function, image->functions)
        map_put(&reader.arena, &reader.functions, map_key_of_text((*function)->symbol->name), *function);
    Dwfl *session = dwfl_begin(&callbacks);
    bool ok = read_file(&reader, session, linked_path) &&
              data_object_write(object_path, "cilc_trace_table", trace_pack(&reader.table), failure);
    dwfl_end(session);
    arena_release(&reader.arena);
    return ok;
}

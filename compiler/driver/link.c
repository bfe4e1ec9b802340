#include "compiler/driver/link.h"

#include <sys/wait.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/workspace.h"
#include "compiler/llvm/assembler.h"
#include "configuration.h"

typedef struct {
    Arena *arena;
    PathList words;
} ToolCommand;

static void add_words(ToolCommand *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) VEC_PUSH(command->arena, command->words, words[i]);
}

#define ADD(command, ...)                                                                                              \
    add_words(command, (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

static void add_list(ToolCommand *command, PathList words) {
    add_words(command, words.items, words.count);
}

static bool run_tool(ToolCommand *command, const char *role) {
    ADD(command, NULL);
    int status = workspace_run(command->words.items);
    if (status < 0)
        return report(ERROR_INSTALLATION, "cannot run %s '%s': %m; install it", role, command->words.items[0]);
    if (WIFSIGNALED(status))
        return report(ERROR_LINK, "%s was stopped: %s; check for free memory and disk space", role,
                      strsignal(WTERMSIG(status)));
    return status == 0 || report(ERROR_LINK, "%s failed; see its messages above", role);
}

static void add_loadable_options(ToolCommand *command, const Link *link) {
    ADD(command, "--hash-style=gnu", "--build-id", "--gc-sections", "--eh-frame-hdr", "--as-needed");
    ADD(command, "-z", "noexecstack", "-z", "now", "-z", "relro");
    if (link->inputs.packs_relocations) ADD(command, "-z", "pack-relative-relocs");
}

// runtime/static_*.c replace these. The linker would not fetch the wrapper of a weak function by itself.
static void add_static_options(ToolCommand *command) {
    static const char *const wrapped[] = {"dlopen",
                                          "dlsym",
                                          "dlclose",
                                          "dlerror",
                                          "__libc_dlopen_mode",
                                          "minipal_get_cryptographically_secure_random_bytes"};
    ADD(command, "-static", "--no-dynamic-linker");
    for (size_t i = 0; i < COUNT_OF(wrapped); i++)
        ADD(command, "--wrap", wrapped[i], "--undefined", arena_printf(command->arena, "__wrap_%s", wrapped[i]));
}

static void add_executable_options(ToolCommand *command, const Link *link) {
    add_loadable_options(command, link);
    ADD(command, "-pie");
    if (link->options->is_static)
        add_static_options(command);
    else
        ADD(command, "--dynamic-linker=/lib64/ld-linux-x86-64.so.2");
}

// Its threads and signal handlers outlive dlclose, so it is never unloaded.
static void add_shared_options(ToolCommand *command, const Link *link) {
    add_loadable_options(command, link);
    ADD(command, "-shared", "-z", "nodelete", "-z", "defs", "--undefined-version", "--version-script",
        link->version_script);
    ADD(command, arena_printf(link->arena, "--soname=%s", path_file_name(link->options->output)));
}

// The trace table holds offsets into the code, so the code becomes one section, which no later link can rearrange.
static void add_relocatable_options(ToolCommand *command) {
    ADD(command, "--relocatable", "--force-group-allocation");
}

static bool run_linker(const Link *link, const char *option, const char *output) {
    ToolCommand command = {.arena = link->arena};
    ADD(&command, CILC_LINKER_PATH, "-m", "elf_x86_64", "-o", output);
    if (*link->inputs.sysroot.root) ADD(&command, "--sysroot", link->inputs.sysroot.root);
    if (option) ADD(&command, option);
    switch (link->options->kind) {
    case OUTPUT_EXECUTABLE: add_executable_options(&command, link); break;
    case OUTPUT_SHARED: add_shared_options(&command, link); break;
    case OUTPUT_ARCHIVE: ADD(&command, "--script", link->installation->archive_script); // Falls through.
    case OUTPUT_OBJECT: add_relocatable_options(&command); break;
    }
    // What the stubs will refer to, so that the draft has it too.
    if (link->stubs) ADD(&command, "--undefined=cilc_enter_library", "--undefined=cilc_exported_entries");
    add_list(&command, link->inputs.before);
    add_list(&command, link->objects);
    add_list(&command, link->linker_options);
    add_list(&command, link->inputs.after);
    add_list(&command, link->last_flags);
    return run_tool(&command, "the linker");
}

static const char *temporary(const Link *link, const char *name) {
    return arena_printf(link->arena, "%s/%s", link->workspace, name);
}

static bool assemble(const Text *text, const char *path) {
    Failure failure = {0};
    return assemble_object(text_string(text), path, &failure) || report(ERROR_LINK, "%s", failure.message);
}

static bool write_version_script(Link *link) {
    Text script = {.arena = link->arena};
    text_append(&script, "{\nglobal:\n");
    EACH (name, link->exports->names) text_append(&script, "    \"%s\";\n", *name);
    text_append(&script, "local: *;\n};\n");
    link->version_script = temporary(link, "exports.map");
    return workspace_write_text(link->version_script, text_string(&script));
}

static bool write_stubs(Link *link) {
    Text stubs = {.arena = link->arena};
    exports_write_stubs(link->exports, &stubs);
    link->stubs = temporary(link, "stubs.o");
    return assemble(&stubs, link->stubs);
}

static bool write_glue(Link *link) {
    if (!*text_string(&link->inputs.glue)) return true;
    const char *object = temporary(link, "glue.o");
    VEC_PUSH(link->arena, link->inputs.before, object);
    return assemble(&link->inputs.glue, object);
}

bool link_prepare(Link *link) {
    OutputKind kind = link->options->kind;
    return link_inputs_find(&link->inputs, link->options, link->installation, link->native, link->arena) &&
           write_glue(link) && (!output_is_library(kind) || write_stubs(link)) &&
           (kind != OUTPUT_SHARED || write_version_script(link));
}

bool link_draft(const Link *link, const char *output) {
    // Any address will do for the table, since the draft never runs.
    const char *table = output_is_relocatable(link->options->kind) ? NULL : "--defsym=cilc_trace_table=cilc_program";
    return run_linker(link, table, output) && exports_check_names(link->exports, output, link->arena);
}

// The archive's one member holds the runtime too, with every name but the exports made local. So two can share a
// program.
static bool pack_archive(const Link *link, const char *object, const char *output) {
    ToolCommand copy = {.arena = link->arena}, archive = {.arena = link->arena};
    ADD(&copy, CILC_OBJCOPY_PATH, object);
    if (!link->keeps_debug) ADD(&copy, "--strip-debug");
    EACH (name, link->exports->names) ADD(&copy, arena_printf(link->arena, "--keep-global-symbol=%s", *name));
    ADD(&archive, CILC_ARCHIVER_PATH, "--format=gnu", "rcsD", output, object);
    return run_tool(&copy, "the object copier") && run_tool(&archive, "the archiver");
}

bool link_final(const Link *link, const char *trace_table, const char *output) {
    Link complete = *link;
    VEC_PUSH(link->arena, complete.objects, trace_table);
    if (link->stubs) VEC_PUSH(link->arena, complete.objects, link->stubs);
    if (link->options->kind == OUTPUT_ARCHIVE) {
        const char *object =
            temporary(link, path_with_extension(link->arena, path_file_name(link->options->output), ".cilc.o"));
        return run_linker(&complete, NULL, object) && pack_archive(link, object, output);
    }
    if (link->keeps_debug) return run_linker(&complete, NULL, output);
    const char *script = arena_printf(link->arena, "--script=%s", link->installation->strip_debug);
    return run_linker(&complete, link->options->kind == OUTPUT_OBJECT ? script : "--strip-debug", output);
}

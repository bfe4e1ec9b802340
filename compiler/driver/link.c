#include "compiler/driver/link.h"

#include <sys/wait.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/workspace.h"
#include "configuration.h"

typedef struct {
    Arena *arena;
    PathList words;
} LinkerCommand;

static void add_words(LinkerCommand *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) VEC_PUSH(command->arena, command->words, words[i]);
}

#define ADD(command, ...)                                                                                              \
    add_words(command, (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

static void add_executable(LinkerCommand *command, const Link *link) {
    ADD(command, "-pie", "--dynamic-linker=/lib64/ld-linux-x86-64.so.2", "--hash-style=gnu", "--build-id");
    ADD(command, "--gc-sections", "--eh-frame-hdr", "--as-needed");
    ADD(command, "-z", "pack-relative-relocs", "-z", "noexecstack", "-z", "now", "-z", "relro");
    ADD(command, "-L", CILC_LIBC_DIR, "-L", CILC_LIBGCC_DIR);
    ADD(command, "-l:Scrt1.o", "-l:crti.o", "-l:crtbeginS.o");
    add_words(command, link->objects.items, link->objects.count);
    ADD(command, link->installation->libraries, "-lgcc", "-lc", "-l:crtendS.o", "-l:crtn.o");
}

// The trace table holds offsets into the code, so the code becomes one section, which no later link can rearrange.
static void add_relocatable(LinkerCommand *command, const Link *link) {
    ADD(command, "--relocatable", "--force-group-allocation");
    add_words(command, link->objects.items, link->objects.count);
}

static bool run_linker(const Link *link, const char *option, const char *output) {
    LinkerCommand command = {.arena = link->arena};
    ADD(&command, CILC_LINKER_PATH, "-m", "elf_x86_64", "-o", output);
    if (option) ADD(&command, option);
    if (link->relocatable)
        add_relocatable(&command, link);
    else
        add_executable(&command, link);
    add_words(&command, link->last_flags.items, link->last_flags.count);
    ADD(&command, NULL);

    int status = workspace_run(command.words.items);
    if (status < 0) return report(ERROR_INSTALLATION, "cannot run the linker '%s': %m; install it", CILC_LINKER_PATH);
    if (WIFSIGNALED(status))
        return report(ERROR_LINK, "the linker was stopped: %s; check for free memory and disk space",
                      strsignal(WTERMSIG(status)));
    return status == 0 || report(ERROR_LINK, "the linker failed; see its messages above");
}

bool link_draft(const Link *link, const char *output) {
    // Any address will do for the table, since the draft never runs.
    return run_linker(link, link->relocatable ? NULL : "--defsym=cilc_trace_table=cilc_program", output);
}

bool link_final(const Link *link, const char *trace_table, const char *output) {
    Link complete = *link;
    VEC_PUSH(link->arena, complete.objects, trace_table);
    if (link->keeps_debug) return run_linker(&complete, NULL, output);
    const char *script = arena_printf(link->arena, "--script=%s", link->installation->strip_debug);
    return run_linker(&complete, link->relocatable ? script : "--strip-debug", output);
}

#include "compiler/driver/link_inputs.h"

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/native_file.h"
#include "compiler/driver/path.h"
#include "compiler/driver/static_libraries.h"

typedef struct {
    LinkInputs *inputs;
    const Options *options;
    PathList folders; // The user's, from -L.
    Arena *arena;
} Finder;

static const char libc_package[] = "libc6-dev", gcc_package[] = "gcc";

static bool add_system_file(Finder *finder, PathList *list, const char *name, const char *package) {
    const char *path = sysroot_require(&finder->inputs->sysroot, name, package);
    if (path) VEC_PUSH(finder->arena, *list, path);
    return path != NULL;
}

static bool add_first(Finder *finder, const char *name, const char *package) {
    return add_system_file(finder, &finder->inputs->before, name, package);
}

static bool add_last(Finder *finder, const char *name, const char *package) {
    return add_system_file(finder, &finder->inputs->after, name, package);
}

// Each version of glibc defines a symbol of that name. 2.34 brought threads and dlopen into libc itself.
static bool check_glibc(Finder *finder) {
    const char *path = sysroot_require(&finder->inputs->sysroot, "libc.so.6", libc_package);
    SymbolNames symbols = {0};
    if (!path || !native_file_read_symbols(path, &symbols, finder->arena)) return false;
    finder->inputs->packs_relocations = symbol_names_have(&symbols, "GLIBC_ABI_DT_RELR");
    return symbol_names_have(&symbols, "GLIBC_2.34") ||
           report(ERROR_SYSROOT, "'%s' is older than glibc 2.34; use a newer system, or --static on one", path);
}

static bool add_start_files(Finder *finder) {
    const Options *options = finder->options;
    return (options->kind == OUTPUT_SHARED ||
            add_first(finder, options->is_static ? "rcrt1.o" : "Scrt1.o", libc_package)) &&
           add_first(finder, "crti.o", libc_package) && add_first(finder, "crtbeginS.o", gcc_package);
}

// libc.so is a script, whose paths could lead through an absolute link to this machine's files. These are its parts.
static bool add_shared_libc(Finder *finder) {
    return add_last(finder, "libm.so.6", libc_package) && add_last(finder, "libc.so.6", libc_package) &&
           add_last(finder, "libc_nonshared.a", libc_package) && add_last(finder, "ld-linux-x86-64.so.2", libc_package);
}

static bool add_static_libc(Finder *finder) {
    return add_last(finder, "libm.a", libc_package) && add_last(finder, "libc.a", libc_package) &&
           add_last(finder, "libgcc_eh.a", gcc_package);
}

static bool add_system_libraries(Finder *finder) {
    return add_last(finder, "libgcc.a", gcc_package) &&
           (finder->options->is_static ? add_static_libc(finder) : add_shared_libc(finder)) &&
           add_last(finder, "crtendS.o", gcc_package) && add_last(finder, "crtn.o", libc_package);
}

// `word` is how the linker is told of the file. A relocatable output leaves shared libraries to the link that uses it.
static bool add_user_file(Finder *finder, const char *path, const char *word) {
    NativeKind kind;
    if (!native_file_check(path, &kind)) return false;
    if (kind == NATIVE_SHARED && finder->options->is_static)
        return report(ERROR_USAGE, "'%s' is a shared library, which --static cannot use; name its .a file", path);
    if (!output_is_relocatable(finder->options->kind) || kind == NATIVE_OBJECT || kind == NATIVE_ARCHIVE)
        VEC_PUSH(finder->arena, finder->inputs->after, word);
    return true;
}

// The files that -lNAME or -l:FILE can mean, in order of preference.
static PathList library_file_names(const Finder *finder, const char *name) {
    PathList names = {0};
    if (*name != ':' && !finder->options->is_static)
        VEC_PUSH(finder->arena, names, arena_printf(finder->arena, "lib%s.so", name));
    VEC_PUSH(finder->arena, names, *name == ':' ? name + 1 : arena_printf(finder->arena, "lib%s.a", name));
    return names;
}

// The user's own stays a -l word: the output would otherwise record the whole path of a library that has no soname.
static bool add_user_library(Finder *finder, const char *word) {
    PathList names = library_file_names(finder, word + strlen("-l"));
    EACH (folder, finder->folders) {
        EACH (name, names) {
            const char *path = arena_printf(finder->arena, "%s/%s", *folder, *name);
            if (path_is_file(path)) return add_user_file(finder, path, arena_printf(finder->arena, "-l:%s", *name));
        }
    }
    EACH (name, names) {
        const char *path = sysroot_find(&finder->inputs->sysroot, *name);
        if (path) return add_user_file(finder, path, path);
    }
    return report(ERROR_UNREADABLE_FILE, "cannot find %s for %s; install it for x86-64, or name its folder with -L",
                  names.items[0], word);
}

static bool is_option(const char *word, char letter) {
    return word[0] == '-' && word[1] == letter && word[2];
}

// The linker would take a leading - for an option, @ for a response file and = for the sysroot.
static const char *as_path(Arena *arena, const char *path) {
    return strchr("-@=", *path) ? arena_printf(arena, "./%s", path) : path;
}

static void add_folder(Finder *finder, const char *folder) {
    VEC_PUSH(finder->arena, finder->inputs->before, arena_printf(finder->arena, "-L%s", folder));
}

static bool add_user_inputs(Finder *finder, PathList native) {
    EACH (word, native)
        if (is_option(*word, 'L'))
            VEC_PUSH(finder->arena, finder->folders, as_path(finder->arena, *word + strlen("-L")));
    EACH (folder, finder->folders) add_folder(finder, *folder);
    // A library that is a script may name others.
    EACH (folder, finder->inputs->sysroot.folders) add_folder(finder, *folder);
    EACH (word, native) {
        if (is_option(*word, 'L')) continue;
        if (!(is_option(*word, 'l') ? add_user_library(finder, *word)
                                    : add_user_file(finder, *word, as_path(finder->arena, *word))))
            return false;
    }
    return true;
}

bool link_inputs_find(LinkInputs *inputs, const Options *options, const Installation *installation, PathList native,
                      Arena *arena) {
    *inputs = (LinkInputs){.glue.arena = arena};
    Finder finder = {.inputs = inputs, .options = options, .arena = arena};
    if (!sysroot_open(&inputs->sysroot, options->sysroot, arena) || !add_user_inputs(&finder, native)) return false;
    if (options->kind != OUTPUT_OBJECT) VEC_PUSH(arena, inputs->after, installation->archives);
    if (output_is_relocatable(options->kind)) return true;
    return check_glibc(&finder) && add_start_files(&finder) &&
           (!options->links_icu ||
            static_library_add(STATIC_ICU, installation, &inputs->sysroot, &inputs->after, &inputs->glue)) &&
           (!options->links_openssl ||
            static_library_add(STATIC_OPENSSL, installation, &inputs->sysroot, &inputs->after, &inputs->glue)) &&
           add_system_libraries(&finder);
}

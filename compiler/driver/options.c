#include "compiler/driver/options.h"

#include <getopt.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <sched.h>
#include <stdlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"

const char options_help[] =
    "Usage: cilc [OPTION]... PROGRAM.dll\n"
    "Compiles a .NET program, with the libraries it uses, to one Linux x86-64 executable.\n"
    "\n"
    "  -o, --output FILE     Write FILE (default: the program's name, in the current folder)\n"
    "  -O2                   Optimise (the default)\n"
    "  -O0                   Build quickly instead\n"
    "  -c                    Stop at one object file, to be linked with --print-link-flags\n"
    "  -r, --reference PATH  Also use this assembly, or those in this folder; may be repeated\n"
    "  -j, --jobs N          Compile on N threads (default: one for each processor)\n"
    "      --cpu NAME        Require x86-64-v2, x86-64-v3 (the default) or this machine's processor, native\n"
    "      --profile-generate\n"
    "                        Make the program write a profile at exit, to $CILC_PROFILE or NAME.profile\n"
    "      --profile-use FILE\n"
    "                        Optimise for the run that this profile records\n"
    "      --dump-ir         Print cilc's IR of each function\n"
    "      --emit-llvm       Also write each LLVM module, to OUTPUT.MODULE.ll\n"
    "      --timings         Show how long each phase takes\n"
    "      --keep-temporaries\n"
    "                        Keep the intermediate files, and say where they are\n"
    "      --print-link-flags\n"
    "                        Print what cc needs to link the output of -c\n"
    "  -h, --help            Print this help\n"
    "      --version         Print the versions of cilc, its framework and LLVM\n";

enum { MAX_THREADS = 1024 };

enum {
    OPTION_CPU = 256,
    OPTION_PROFILE_GENERATE,
    OPTION_PROFILE_USE,
    OPTION_DUMP_IR,
    OPTION_EMIT_LLVM,
    OPTION_TIMINGS,
    OPTION_KEEP_TEMPORARIES,
    OPTION_PRINT_LINK_FLAGS,
    OPTION_VERSION,
};

// The leading "-" keeps arguments in order, even under POSIXLY_CORRECT; the ":" leaves error messages to us.
static const char short_options[] = "-:o:O:cr:j:h";
enum { OPTION_OPERAND = 1 };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"reference", required_argument, NULL, 'r'},
    {"jobs", required_argument, NULL, 'j'},
    {"cpu", required_argument, NULL, OPTION_CPU},
    {"profile-generate", no_argument, NULL, OPTION_PROFILE_GENERATE},
    {"profile-use", required_argument, NULL, OPTION_PROFILE_USE},
    {"dump-ir", no_argument, NULL, OPTION_DUMP_IR},
    {"emit-llvm", no_argument, NULL, OPTION_EMIT_LLVM},
    {"timings", no_argument, NULL, OPTION_TIMINGS},
    {"keep-temporaries", no_argument, NULL, OPTION_KEEP_TEMPORARIES},
    {"print-link-flags", no_argument, NULL, OPTION_PRINT_LINK_FLAGS},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

static uint32_t processor_count(void) {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? (uint32_t)CPU_COUNT(&processors) : 1;
}

static bool set_input(Options *options, const char *path) {
    if (options->input)
        return report(ERROR_USAGE, "both '%s' and '%s' are given as the program; name one, and add libraries with -r",
                      options->input, path);
    options->input = path;
    return true;
}

static bool set_optimization(Options *options, const char *level) {
    options->optimize = strcmp(level, "2") == 0;
    return options->optimize || strcmp(level, "0") == 0 ||
           report(ERROR_USAGE, "there is no optimisation level '%s'; use -O0 or -O2", level);
}

static bool set_threads(Options *options, const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MAX_THREADS)
        return report(ERROR_USAGE, "'%s' is not a number of threads; give -j a number from 1 to %d", text, MAX_THREADS);
    options->threads = (uint32_t)count;
    return true;
}

static bool host_is_v3(Arena *arena) {
    static const char *const required[] = {"+avx2,", "+bmi,", "+bmi2,", "+f16c,", "+fma,", "+lzcnt,", "+movbe,"};
    char *list = LLVMGetHostCPUFeatures();
    const char *features = arena_printf(arena, "%s,", list);
    LLVMDisposeMessage(list);
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!strstr(features, required[i])) return false;
    return true;
}

// A virtual machine can hide AVX on a processor whose name implies it.
static const char *host_cpu(Arena *arena) {
    if (!host_is_v3(arena)) return "x86-64-v2";
    char *name = LLVMGetHostCPUName();
    const char *cpu = strcmp(name, "generic") == 0 ? "x86-64-v3" : arena_printf(arena, "%s", name);
    LLVMDisposeMessage(name);
    return cpu;
}

static bool set_cpu(Options *options, const char *name, Arena *arena) {
    bool native = strcmp(name, "native") == 0;
    if (!native && strcmp(name, "x86-64-v2") != 0 && strcmp(name, "x86-64-v3") != 0)
        return report(ERROR_USAGE, "there is no processor '%s'; use --cpu x86-64-v2, x86-64-v3 or native", name);
    options->cpu = native ? host_cpu(arena) : name;
    options->cpu_level = strcmp(options->cpu, "x86-64-v2") == 0 ? 2 : 3;
    return true;
}

// `word` is the argument in which the option began.
static bool apply_option(Options *options, int option, const char *word, Arena *arena) {
    switch (option) {
    case OPTION_OPERAND: return set_input(options, optarg);
    case 'O': return set_optimization(options, optarg);
    case 'j': return set_threads(options, optarg);
    case OPTION_CPU: return set_cpu(options, optarg, arena);
    case 'o': options->output = optarg; break;
    case 'r': VEC_PUSH(arena, options->references, optarg); break;
    case 'c': options->object_only = true; break;
    case OPTION_PROFILE_GENERATE: options->generates_profile = true; break;
    case OPTION_PROFILE_USE: options->profile = optarg; break;
    case OPTION_DUMP_IR: options->dump_ir = true; break;
    case OPTION_EMIT_LLVM: options->emit_llvm = true; break;
    case OPTION_TIMINGS: options->timings = true; break;
    case OPTION_KEEP_TEMPORARIES: options->keep_temporaries = true; break;
    case OPTION_PRINT_LINK_FLAGS: options->action = ACTION_PRINT_LINK_FLAGS; break;
    case OPTION_VERSION: options->action = ACTION_VERSION; break;
    case 'h': options->action = ACTION_HELP; break;
    case ':': return report(ERROR_USAGE, "option '%s' needs a value; see cilc --help", word);
    default: return report(ERROR_USAGE, "there is no option '%s'; see cilc --help", word);
    }
    return true;
}

bool options_parse(Options *options, int argc, char **argv, Arena *arena) {
    *options = (Options){.cpu = "x86-64-v3", .cpu_level = 3, .threads = processor_count(), .optimize = true};
    for (;;) {
        const char *word = argv[optind];
        int option = getopt_long(argc, argv, short_options, long_options, NULL);
        if (option == -1) break;
        if (!apply_option(options, option, word, arena)) return false;
    }
    for (int i = optind; i < argc; i++)
        if (!set_input(options, argv[i])) return false;

    if (options->action != ACTION_COMPILE) return true;
    if (!options->input) return report(ERROR_USAGE, "no program is given; run cilc app.dll -o app, or see cilc --help");
    if (options->generates_profile && options->profile)
        return report(ERROR_USAGE, "both --profile-generate and --profile-use are given; use one in each build");
    if (!options->output)
        options->output = path_with_extension(arena, path_file_name(options->input), options->object_only ? ".o" : "");
    return true;
}

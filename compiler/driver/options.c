#include "compiler/driver/options.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <sched.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/driver.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/path.h"
#include "compiler/driver/target_options.h"
#include "compiler/driver/text.h"
#include "configuration.h"

enum { MAX_THREADS = 1024 };

static uint32_t processor_count(void) {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? (uint32_t)CPU_COUNT(&processors) : 1;
}

static bool set_optimization(void *values, const char *level, Arena *arena) {
    (void)arena;
    Options *options = values;
    options->prefers_size = strcmp(level, "s") == 0;
    options->optimize = options->prefers_size || strcmp(level, "2") == 0;
    return options->optimize || strcmp(level, "0") == 0 ||
           report(ERROR_USAGE, "there is no optimisation level '%s'; use -O0, -O2 or -Os", level);
}

static bool set_threads(void *values, const char *text, Arena *arena) {
    (void)arena;
    Options *options = values;
    return text_to_number(text, 1, MAX_THREADS, &options->threads) ||
           report(ERROR_USAGE, "'%s' is not a number of threads; give -j a number from 1 to %d", text, MAX_THREADS);
}

static bool host_is_x86_64(void) {
    return strcmp(CILC_HOST_PROCESSOR, "x86_64") == 0;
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

static bool set_cpu(void *values, const char *name, Arena *arena) {
    Options *options = values;
    bool native = strcmp(name, "native") == 0;
    if (!native && strcmp(name, "x86-64-v2") != 0 && strcmp(name, "x86-64-v3") != 0)
        return report(ERROR_USAGE, "there is no processor '%s'; use --cpu x86-64-v2, x86-64-v3 or native", name);
    if (native && !host_is_x86_64())
        return report(ERROR_USAGE,
                      "this machine is not an x86-64 one, as --cpu native needs; use x86-64-v2 or x86-64-v3");
    options->cpu = native ? host_cpu(arena) : name;
    options->cpu_level = strcmp(options->cpu, "x86-64-v2") == 0 ? 2 : 3;
    return true;
}

static bool silence_warning(void *values, const char *code, Arena *arena) {
    (void)values;
    (void)arena;
    return warning_silence(code);
}

#define FIELD(name) OPTION_FIELD(Options, name)

// clang-format off
static const Option table[] = {
    {'o', "output", "FILE", FIELD(output), "Write FILE (default: the program's name, in the current folder)"},
    {'O', NULL, "0|2|s", OPTION_CALL(set_optimization), "Build quickly (0), or optimise for speed (2, the default) or size (s)"},
    {'c', NULL, NULL, OPTION_CALL(option_set_object), "Stop at one object file, to be linked with --print-link-flags"},
    {0, "shared", NULL, OPTION_CALL(option_set_shared), "Make a shared library of the [UnmanagedCallersOnly] exports"},
    {0, "archive", NULL, OPTION_CALL(option_set_archive), "Make a static library of them"},
    {0, "header", "FILE", FIELD(header), "Write the library's C header to FILE (default: beside the library)"},
    {0, "static", NULL, FIELD(is_static), "Make a program that needs no other file, not even libc"},
    {0, "static-icu", NULL, FIELD(links_icu), "With --static, link ICU in, for cultures"},
    {0, "static-openssl", NULL, FIELD(links_openssl), "With --static, link OpenSSL in, for cryptography"},
    {0, "target", "x86_64-linux-gnu|linux-x64", OPTION_CALL(option_check_target),
     "Compile for this system, the only one, on any host"},
    {0, "sysroot", "DIR", FIELD(sysroot), "Link against the system whose root is DIR, not this machine's"},
    {'g', "debug", NULL, FIELD(debug), "Also write OUTPUT.dbg, with lines, variables and types for gdb"},
    {0, "embed-debug", NULL, FIELD(embeds_debug), "As -g, but leave all that in the output itself"},
    {'r', "reference", "PATH", FIELD(references), "Also use this assembly, or those in this folder; may be repeated"},
    {'p', "property", "NAME=VALUE", FIELD(properties), "Set an MSBuild property of a project; may be repeated"},
    {'j', "jobs", "N", OPTION_CALL(set_threads), "Compile on N threads (default: one for each processor)"},
    {0, "cpu", "x86-64-v2|x86-64-v3|native", OPTION_CALL(set_cpu),
     "Require this processor (default: x86-64-v3); native is this machine's"},
    {0, "no-jit", NULL, FIELD(forbids_jit), "Leave out the JIT, so that what was not compiled throws"},
    {0, "root-assembly", "NAME", FIELD(root_assemblies), "Compile every member of this assembly, for reflection"},
    {0, "roots", "FILE", FIELD(root_files), "Also compile what this ILLink descriptor or rd.xml file names"},
    {0, "embed-assembly", "NAME", FIELD(embedded_assemblies),
     "Carry this framework assembly, or all, for plug-ins to use"},
    {0, "direct-pinvoke", "LIBRARY[!FUNCTION]", FIELD(direct_pinvokes), "Bind these DllImports when linking, not at their first call"},
    {0, "native-library", "FILE", FIELD(native_libraries), "Also link this object or library; may be repeated"},
    {0, "linker-arg", "ARG", FIELD(linker_arguments), "Pass -lNAME, -LDIR or -Wl,OPTION to the linker; may be repeated"},
    {0, "profile-generate", NULL, FIELD(generates_profile),
     "Make the program write a profile at exit, to $CILC_PROFILE or NAME.profile"},
    {0, "profile-use", "FILE", FIELD(profile), "Optimise for the run that this profile records"},
    {0, "depfile", "FILE", FIELD(depfile), "List the build's inputs in FILE, for Make or Ninja"},
    {0, "depends-on", "FILE", FIELD(other_inputs), "Also list this file in the depfile; may be repeated"},
    {0, "no-warn", "CODE", OPTION_CALL(silence_warning), "Leave out the warnings with this code; may be repeated"},
    {0, "dump-ir", NULL, FIELD(dump_ir), "Print cilc's IR of each function"},
    {0, "emit-llvm", NULL, FIELD(emit_llvm), "Also write each LLVM module, to OUTPUT.MODULE.ll"},
    {0, "timings", NULL, FIELD(timings), "Show how long each phase takes"},
    {0, "keep-temporaries", NULL, FIELD(keep_temporaries), "Keep the intermediate files, and say where they are"},
    {0, "print-link-flags", NULL, FIELD(prints_link_flags), "Print what cc needs to link the output of -c"},
    {0, "version", NULL, FIELD(prints_version), "Print the versions of cilc, its framework and LLVM"},
};
// clang-format on

static bool set_input(Options *options, PathList operands) {
    if (operands.count == 0)
        return report(ERROR_USAGE, "no program is given; run cilc app.dll -o app, or see cilc --help");
    if (operands.count > 1)
        return report(ERROR_USAGE, "both '%s' and '%s' are given as the program; name one, and add libraries with -r",
                      operands.items[0], operands.items[1]);
    options->input = operands.items[0];
    return true;
}

// Rejects options that do not go together, and fills in the defaults that depend on others.
static bool complete(Options *options, Arena *arena) {
    if (options->generates_profile && options->profile)
        return report(ERROR_USAGE, "both --profile-generate and --profile-use are given; use one in each build");
    options->embeds_debug |= options->debug && output_is_relocatable(options->kind);
    options->debug |= options->embeds_debug;
    if (!options->threads) options->threads = processor_count();
    return target_options_complete(options, arena);
}

static bool print_version(void) {
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    printf("cilc %s (.NET %s, LLVM %u.%u.%u)\n", CILC_VERSION, CILC_FRAMEWORK_VERSION, major, minor, patch);
    return true;
}

static bool print_link_flags(Arena *arena) {
    Installation installation;
    if (!installation_find(&installation, arena)) return false;
    printf("%s -Wl,--gc-sections\n", installation.libraries);
    return true;
}

static bool run(void *values, PathList operands, Arena *arena) {
    Options *options = values;
    if (options->prints_version) return print_version();
    if (options->prints_link_flags) return print_link_flags(arena);
    return set_input(options, operands) && complete(options, arena) && driver_build(options);
}

static const Options defaults = {.cpu = "x86-64-v3", .cpu_level = 3, .optimize = true};

const Command compile_command = {
    .operands = "PROGRAM.dll|PROJECT|FILE.cs",
    .summary = "Compiles a .NET program, with the libraries it uses, to one Linux x86-64 executable.",
    .options = table,
    .option_count = COUNT_OF(table),
    .defaults = &defaults,
    .values_size = sizeof(Options),
    .run = run,
};

static bool run_why(void *values, PathList operands, Arena *arena) {
    Options *options = values;
    if (operands.count != 2)
        return report(ERROR_USAGE, "why takes a program and a name; run cilc why app.dll Type.Method");
    options->input = operands.items[0];
    return complete(options, arena) && driver_explain(options, operands.items[1]);
}

// It takes the compiler's options, since several of them change what a program keeps.
const Command why_command = {
    .name = "why",
    .operands = "PROGRAM.dll|PROJECT|FILE.cs NAME",
    .summary = "Prints the chain of uses that keeps a method or type in the compiled program.",
    .options = table,
    .option_count = COUNT_OF(table),
    .defaults = &defaults,
    .values_size = sizeof(Options),
    .run = run_why,
};

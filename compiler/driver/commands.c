#include "compiler/driver/commands.h"

#include "compiler/driver/analysis_commands.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/integrate_command.h"
#include "compiler/driver/options.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/project.h"
#include "compiler/driver/response_file.h"

const Command *const commands[] = {
    &compile_command, &inspect_command, &size_command, &why_command, &integrate_command, NULL,
};

static const Command *find_command(PathList words) {
    for (const Command *const *command = commands + 1; *command && words.count > 1; command++)
        if (strcmp((*command)->name, words.items[1]) == 0) return *command;
    return commands[0];
}

static void print_help(const Command *command, Arena *arena) {
    command_print_help(command, stdout, arena);
    if (command->name) return;
    printf("\n@FILE stands for the arguments in FILE. Other commands, each with its own --help:\n");
    for (const Command *const *other = commands + 1; *other; other++)
        printf("  %-24s  %s\n", command_title(*other, arena), (*other)->summary);
}

// The project's settings come first, so that the command line overrides them.
static bool replace_project(const Command *command, PathList words, Arguments *arguments, Arena *arena) {
    const Options *options = arguments->values;
    uint32_t operand_count = command == &why_command ? 2 : 1;
    if (arguments->operands.count != operand_count || !project_is_named(arguments->operands.items[0]))
        return !options->properties.count ||
               report(ERROR_USAGE, "-p needs one project or .cs file as the program; name it, or leave -p out");
    PathList all = {0};
    if (!project_build(arguments->operands.items[0], options, &all, arena)) return false;
    for (uint32_t i = 1; i < words.count; i++) VEC_PUSH(arena, all, words.items[i]);
    if (!command_parse(command, all, arguments, arena)) return false;
    ((Options *)arguments->values)->is_project = true;
    PathList *operands = &arguments->operands; // The project's assembly is now first, and the project itself goes.
    operands->items[1] = operands->items[--operands->count];
    return true;
}

static bool run_compiler(const Command *command, PathList words, Arguments *arguments, Arena *arena) {
    const Options *options = arguments->values;
    if (command == &compile_command && !options->dump_ir) progress_start();
    bool ok = replace_project(command, words, arguments, arena) &&
              command->run(arguments->values, arguments->operands, arena);
    progress_pause();
    return ok;
}

bool commands_run(int argc, char **argv, Arena *arena) {
    PathList words = {0};
    if (!response_files_expand(argc, argv, &words, arena)) return false;
    const Command *command = find_command(words);
    if (command->name) words = (PathList){.items = words.items + 1, .count = words.count - 1};
    Arguments arguments;
    if (!command_parse(command, words, &arguments, arena)) return false;
    if (arguments.wants_help) {
        print_help(command, arena);
        return true;
    }
    if (command == &compile_command || command == &why_command) return run_compiler(command, words, &arguments, arena);
    return command->run(arguments.values, arguments.operands, arena);
}

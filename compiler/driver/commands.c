#include "compiler/driver/commands.h"

#include "compiler/driver/options.h"
#include "compiler/driver/response_file.h"

const Command *const commands[] = {
    &compile_command,
    NULL,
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

bool commands_run(int argc, char **argv, Arena *arena) {
    PathList words = {0};
    if (!response_files_expand(argc, argv, &words, arena)) return false;
    const Command *command = find_command(words);
    if (command->name) words = (PathList){.items = words.items + 1, .count = words.count - 1};
    Arguments arguments;
    if (!command_parse(command, words, &arguments, arena)) return false;
    if (!arguments.wants_help) return command->run(arguments.values, arguments.operands, arena);
    print_help(command, arena);
    return true;
}

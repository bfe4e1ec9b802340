#include "compiler/driver/command.h"

#include <getopt.h>

#include "compiler/driver/diagnostic.h"

const Option help_option = {'h', "help", NULL, {0}, "Print this help"};

// What getopt_long gives for an operand, and for the first row if that has no letter.
enum { CODE_OPERAND = 1, CODE_FIRST_ROW = 256 };

static const Option *row(const Command *command, size_t index) {
    return index < command->option_count ? &command->options[index] : &help_option;
}

static int code_of_row(const Command *command, size_t index) {
    char letter = row(command, index)->letter;
    return letter ? letter : CODE_FIRST_ROW + (int)index;
}

static const Option *row_of_code(const Command *command, int code) {
    for (size_t i = 0; i <= command->option_count; i++)
        if (code_of_row(command, i) == code) return row(command, i);
    return NULL;
}

static const char *short_options(const Command *command, Arena *arena) {
    // The "-" keeps arguments in order, even under POSIXLY_CORRECT; the ":" leaves error messages to us.
    const char *letters = "-:";
    for (size_t i = 0; i <= command->option_count; i++) {
        const Option *option = row(command, i);
        if (option->letter) letters = arena_printf(arena, "%s%c%s", letters, option->letter, option->value ? ":" : "");
    }
    return letters;
}

static const struct option *long_options(const Command *command, Arena *arena) {
    struct option *names = ARENA_ARRAY(arena, struct option, command->option_count + 2), *next = names;
    for (size_t i = 0; i <= command->option_count; i++) {
        const Option *option = row(command, i);
        int argument = option->value ? required_argument : no_argument;
        if (option->name) *next++ = (struct option){option->name, argument, NULL, code_of_row(command, i)};
    }
    return names;
}

static bool apply(const OptionEffect *effect, void *values, const char *text, Arena *arena) {
    void *field = (char *)values + effect->offset;
    switch (effect->kind) {
    case OPTION_KIND_FLAG: *(bool *)field = true; break;
    case OPTION_KIND_TEXT: *(const char **)field = text; break;
    case OPTION_KIND_LIST: VEC_PUSH(arena, *(PathList *)field, text); break;
    case OPTION_KIND_CALL: return effect->call(values, text, arena);
    }
    return true;
}

// `word` is the argument in which the option began.
static bool accept(const Command *command, int code, const char *word, Arguments *arguments, Arena *arena) {
    const Option *option = row_of_code(command, code);
    if (code == CODE_OPERAND)
        VEC_PUSH(arena, arguments->operands, optarg);
    else if (code == ':')
        return report(ERROR_USAGE, "option '%s' needs a value; see %s --help", word, command_title(command, arena));
    else if (!option)
        return report(ERROR_USAGE, "there is no option '%s'; see %s --help", word, command_title(command, arena));
    else if (option == &help_option)
        arguments->wants_help = true;
    else
        return apply(&option->effect, arguments->values, option->value ? optarg : NULL, arena);
    return true;
}

bool command_parse(const Command *command, PathList words, Arguments *arguments, Arena *arena) {
    *arguments = (Arguments){.values = arena_allocate(arena, command->values_size)};
    if (command->defaults) memcpy(arguments->values, command->defaults, command->values_size);
    const char *letters = short_options(command, arena);
    const struct option *names = long_options(command, arena);
    int count = (int)words.count;
    optind = 0; // Makes getopt start afresh.
    for (int next = 1; next < count; next = optind) {
        int code = getopt_long(count, (char *const *)words.items, letters, names, NULL);
        if (code == -1) {
            for (int i = optind; i < count; i++) VEC_PUSH(arena, arguments->operands, words.items[i]);
            break;
        }
        if (!accept(command, code, words.items[next], arguments, arena)) return false;
    }
    return true;
}

const char *command_title(const Command *command, Arena *arena) {
    return command->name ? arena_printf(arena, "cilc %s", command->name) : "cilc";
}

const char *option_synopsis(const Option *option, Arena *arena) {
    const char *value = option->value ? option->value : "";
    if (!option->name) return arena_printf(arena, "-%c%s", option->letter, value);
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";
    return arena_printf(arena, "%s--%s%s%s", letter, option->name, *value ? " " : "", value);
}

static void print_option(const Option *option, FILE *file, Arena *arena) {
    enum { HELP_COLUMN = 28 };
    int width = fprintf(file, "%*s%s", option->letter ? 2 : 6, "", option_synopsis(option, arena));
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', file);
        width = 0;
    }
    fprintf(file, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void command_print_help(const Command *command, FILE *file, Arena *arena) {
    fprintf(file, "Usage: %s [OPTION]... %s\n%s\n\n", command_title(command, arena), command->operands,
            command->summary);
    for (size_t i = 0; i <= command->option_count; i++) print_option(row(command, i), file, arena);
}

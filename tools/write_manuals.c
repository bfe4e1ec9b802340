// write_manuals.c: fills in the manual page and the bash completion from the tables that cilc parses its options with.
#include <stdlib.h>

#include "compiler/driver/commands.h"
#include "configuration.h"

static void print_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (const char *c = text; *c; c++) {
        if (*c == '-' || *c == '\\') putchar('\\');
        putchar(*c == '\\' ? 'e' : *c);
    }
    putchar('\n');
}

static void print_roff_option(const Option *option, Arena *arena) {
    print_roff(".TP\n.B ", option_synopsis(option, arena));
    print_roff("\\&", arena_printf(arena, "%s.", option->help));
}

static void print_synopsis(Arena *arena) {
    for (const Command *const *command = commands; *command; command++) {
        print_roff(".B ", command_title(*command, arena));
        print_roff("[OPTION]... ", (*command)->operands);
        if (command[1]) puts(".br");
    }
}

static void print_options(Arena *arena) {
    for (const Command *const *command = commands; *command; command++) {
        print_roff(".SS ", command_title(*command, arena));
        print_roff("\\&", (*command)->summary);
        for (size_t i = 0; i < (*command)->option_count; i++) print_roff_option(&(*command)->options[i], arena);
        print_roff_option(&help_option, arena);
    }
}

static void print_value_case(const Option *option) {
    if (!option->value) return;
    fputs("        ", stdout);
    if (option->letter) printf("-%c%s", option->letter, option->name ? " | " : "");
    if (option->name) printf("--%s", option->name);
    printf(") value='%s' ;;\n", option->value);
}

static void print_spellings(const Option *option) {
    if (option->name) printf(" --%s", option->name);
    if (!option->letter) return;
    if (option->name || !option->value) {
        printf(" -%c", option->letter);
        return;
    }
    for (const char *choice = option->value; *choice;) {
        int length = (int)strcspn(choice, "|");
        printf(" -%c%.*s", option->letter, length, choice);
        choice += length + (choice[length] == '|');
    }
}

static void print_command_case(const Command *command) {
    printf("    %s)\n        options='", command->name ? command->name : "*");
    for (size_t i = 0; i < command->option_count; i++) print_spellings(&command->options[i]);
    print_spellings(&help_option);
    puts("'\n        case $previous in");
    for (size_t i = 0; i < command->option_count; i++) print_value_case(&command->options[i]);
    puts("        esac\n        ;;");
}

static void print_cases(Arena *arena) {
    (void)arena;
    fputs("    names='", stdout);
    for (const Command *const *command = commands + 1; *command; command++) printf(" %s", (*command)->name);
    puts("'\n    case ${COMP_WORDS[1]} in");
    for (const Command *const *command = commands + 1; *command; command++) print_command_case(*command);
    print_command_case(commands[0]);
    puts("    esac");
}

static void print_title(Arena *arena) {
    (void)arena;
    puts(".TH CILC 1 \"\" \"cilc " CILC_VERSION "\"");
}

static const struct {
    const char *mark;
    void (*print)(Arena *arena);
} parts[] = {
    {"@TITLE@", print_title},
    {"@SYNOPSIS@", print_synopsis},
    {"@OPTIONS@", print_options},
    {"@CASES@", print_cases},
};

static void print_line(const char *line, Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!strstr(line, parts[i].mark)) continue;
        parts[i].print(arena);
        return;
    }
    fputs(line, stdout);
}

// Copies a template, putting a part in place of each line that holds its mark.
int main(int argc, char **argv) {
    if (argc != 3 || !freopen(argv[1], "r", stdin) || !freopen(argv[2], "w", stdout)) {
        perror("usage: write_manuals TEMPLATE OUTPUT");
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) print_line(line, &arena);
    free(line);
    arena_release(&arena);
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

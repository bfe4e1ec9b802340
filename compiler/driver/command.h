// command.h: a command and its options, as data. The parser, --help, the manual page and the shell's completion all
// read the same rows.
#pragma once
#include <stdio.h>

#include "compiler/llvm/backend.h"

typedef enum { OPTION_KIND_FLAG, OPTION_KIND_TEXT, OPTION_KIND_LIST, OPTION_KIND_CALL } OptionKind;

typedef struct {
    OptionKind kind;
    size_t offset;
    bool (*call)(void *values, const char *text, Arena *arena);
} OptionEffect;

// Sets a bool, stores the value in a const char *, or adds it to a PathList, as the field's type says.
#define OPTION_FIELD(Values, field)                                                                                    \
    {.kind = _Generic(((Values *)0)->field,                                                                            \
         bool: OPTION_KIND_FLAG,                                                                                       \
         const char *: OPTION_KIND_TEXT,                                                                               \
         PathList: OPTION_KIND_LIST),                                                                                  \
     .offset = offsetof(Values, field)}

// The function reports a bad value. Its text is NULL if the option takes none.
#define OPTION_CALL(function) {.kind = OPTION_KIND_CALL, .call = (function)}

typedef struct {
    char letter;       // Or 0.
    const char *name;  // Without the dashes, or NULL.
    const char *value; // NULL for none. The shell completes FILE, PATH, DIR and choices, written as a|b|c.
    OptionEffect effect;
    const char *help; // One line, with no full stop.
} Option;

typedef struct {
    const char *name;     // The word after cilc, or NULL for the compiler itself.
    const char *operands; // As the usage line shows them.
    const char *summary;  // One sentence.
    const Option *options;
    size_t option_count;
    const void *defaults; // The values that the options change, or NULL if they start as zeros.
    size_t values_size;
    bool (*run)(void *values, PathList operands, Arena *arena); // Reports its failure.
} Command;

// Every command has this option besides its own.
extern const Option help_option;

typedef struct {
    void *values;
    PathList operands;
    bool wants_help;
} Arguments;

// The first word is the command's own name. Reports what is wrong.
bool command_parse(const Command *command, PathList words, Arguments *arguments, Arena *arena);

// "cilc" or "cilc NAME".
const char *command_title(const Command *command, Arena *arena);

// Such as "-o, --output FILE".
const char *option_synopsis(const Option *option, Arena *arena);

void command_print_help(const Command *command, FILE *file, Arena *arena);

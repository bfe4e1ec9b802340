// workspace.h: the folder of a build's temporary files. It is beside the output, so that the result can be renamed into
// place: the output is either complete or untouched. A process has one workspace, which a fatal signal removes.
#pragma once
#include <stdbool.h>

#include "metadata/support/arena.h"

// Reports an output that cannot be replaced by a file, and the option that names it.
bool workspace_can_publish(const char *output, const char *option);

// Gives the folder's absolute path, or reports why the output cannot be written and gives NULL.
const char *workspace_create(const char *output, bool keep, Arena *arena);

// Runs a tool that writes to the workspace, with no shell, and passes on what it prints to standard error.
// Gives its wait status, or -1 with errno set.
int workspace_run(const char *const *arguments);

// Writes a new file. Reports a failure.
bool workspace_write_text(const char *path, const char *text);

// Moves a file of the workspace to the output.
bool workspace_publish(const char *file, const char *output);

// Moves both files, or neither.
bool workspace_publish_pair(const char *companion, const char *companion_output, const char *file, const char *output);

// Writes a file anywhere, whole or not at all.
bool workspace_publish_text(const char *workspace, const char *text, const char *output, Arena *arena);

void workspace_destroy(void);

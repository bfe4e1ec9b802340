#include "compiler/driver/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/progress.h"
#include "metadata/support/vec.h"

// Global, because the signal handler needs them.
static const char *_Atomic folder_to_remove;
static _Atomic pid_t running_tool;
static atomic_flag is_publishing = ATOMIC_FLAG_INIT;

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGABRT, SIGSEGV, SIGBUS};

// Safe in a signal handler, as readdir is not. True if anything was removed.
static bool remove_files(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return false;
    _Alignas(struct dirent64) char buffer[4096];
    bool removed = false;
    for (ssize_t size; (size = getdents64(folder, buffer, sizeof buffer)) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + offset);
            removed |= unlinkat(folder, entry->d_name, 0) == 0;
            offset += entry->d_reclen;
        }
    }
    close(folder);
    return removed;
}

void workspace_destroy(void) {
    const char *folder = folder_to_remove;
    if (!folder) return;
    // After a signal, other threads may still be adding files.
    while (rmdir(folder) != 0 && remove_files(folder)) continue;
    folder_to_remove = NULL;
}

static void clean_up_and_die(int number) {
    progress_abandon();
    while (atomic_flag_test_and_set(&is_publishing)) continue;
    pid_t tool = running_tool;
    if (tool && kill(tool, SIGTERM) == 0) waitpid(tool, NULL, 0); // It removes its own files and children.
    workspace_destroy();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_fatal_signals(void) {
    struct sigaction action = {.sa_handler = clean_up_and_die}, previous;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], NULL, &previous);
        if (previous.sa_handler == SIG_DFL) sigaction(fatal_signals[i], &action, NULL); // nohup's choice stands.
    }
}

static bool report_unwritable(const char *output) {
    return report(ERROR_OUTPUT, "cannot write '%s': %m; choose another place with -o", output);
}

bool workspace_can_publish(const char *output, const char *option) {
    // The default name meets this beside a project's folder, as in: cilc app/bin/Release/net10.0/app.dll
    if (path_is_folder(output))
        return report(ERROR_OUTPUT, "the output '%s' is a folder; give %s the name of a file", output, option);
    // Renaming would replace a device such as /dev/null, not write to it.
    if (!*path_file_name(output) || (access(output, F_OK) == 0 && !path_is_file(output)))
        return report(ERROR_OUTPUT, "the output '%s' is not a regular file; give %s the name of a file", output,
                      option);
    return true;
}

const char *workspace_create(const char *output, bool keep, Arena *arena) {
    if (!workspace_can_publish(output, "-o")) return NULL;
    handle_fatal_signals();
    const char *parent = path_resolve(arena, path_folder(arena, output));
    const char *folder = parent ? mkdtemp(arena_printf(arena, "%s/.cilc-XXXXXX", parent)) : NULL;
    if (!folder)
        report_unwritable(output);
    else if (keep)
        progress_print("cilc: temporary files are in %s\n", folder);
    else
        folder_to_remove = folder;
    return folder;
}

static int run_tool(const char *const *arguments, int messages) {
    signal(SIGCHLD, SIG_DFL); // If our parent ignored it, the tool's status would be lost.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, messages, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    pid_t tool;
    int error = posix_spawnp(&tool, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) return -error;
    running_tool = tool;
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(tool, &status, 0)) < 0) status = -errno;
    running_tool = 0;
    return status;
}

static void show_messages(int messages) {
    char buffer[4096];
    progress_pause();
    lseek(messages, 0, SEEK_SET);
    for (ssize_t size; (size = read(messages, buffer, sizeof buffer)) > 0;) fwrite(buffer, 1, (size_t)size, stderr);
    progress_resume();
}

// The tool's messages are held until it ends, so that they do not mix with the progress line.
int workspace_run(const char *const *arguments) {
    int messages = memfd_create("messages", MFD_CLOEXEC);
    if (messages < 0) return -1;
    int status = run_tool(arguments, messages);
    show_messages(messages);
    close(messages);
    if (status >= 0) return status;
    errno = -status;
    return -1;
}

static bool write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wxe");
    bool is_written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && is_written;
}

bool workspace_write_text(const char *path, const char *text) {
    return write_text(path, text) || report_unwritable(path);
}

bool workspace_publish(const char *file, const char *output) {
    return rename(file, output) == 0 || report_unwritable(output);
}

// Until end_publishing, a fatal signal's handler waits. For that it must run on another thread.
static sigset_t begin_publishing(void) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    while (atomic_flag_test_and_set(&is_publishing)) continue;
    return previous;
}

static void end_publishing(const sigset_t *signals) {
    atomic_flag_clear(&is_publishing);
    pthread_sigmask(SIG_SETMASK, signals, NULL);
}

bool workspace_publish_pair(const char *companion, const char *companion_output, const char *file, const char *output) {
    sigset_t signals = begin_publishing();
    bool has_companion = rename(companion, companion_output) == 0;
    bool ok = has_companion && rename(file, output) == 0;
    int error = errno;
    if (has_companion && !ok) unlink(companion_output);
    end_publishing(&signals);
    errno = error;
    return ok || report_unwritable(has_companion ? output : companion_output);
}

// The file may be on another file system than the workspace, so its draft is beside it.
bool workspace_publish_text(const char *workspace, const char *text, const char *output, Arena *arena) {
    const char *draft = arena_printf(arena, "%s/%s.tmp", path_folder(arena, output), path_file_name(workspace));
    sigset_t signals = begin_publishing();
    bool ok = write_text(draft, text) && rename(draft, output) == 0;
    int error = errno;
    if (!ok) unlink(draft);
    end_publishing(&signals);
    errno = error;
    return ok || report(ERROR_OUTPUT, "cannot write '%s': %m; check for free space", output);
}

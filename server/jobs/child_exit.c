#include "jobs/child_exit.h"

#include "common/log.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LOGGED_LINES = 24 };

void fbd_child_log_stderr(int stderr_fd, char stderr_text[FBD_CHILD_STDERR_SIZE]) {
    ssize_t size = read(stderr_fd, stderr_text, FBD_CHILD_STDERR_SIZE - 1);
    stderr_text[size > 0 ? size : 0] = '\0';
    for (ssize_t i = 0; i < size; i++)
        if (stderr_text[i] != '\n' && (stderr_text[i] < ' ' || stderr_text[i] > '~')) stderr_text[i] = '?';
    char *rest = stderr_text;
    for (int count = 0; rest && count < MAX_LOGGED_LINES; count++) {
        const char *line = strsep(&rest, "\n");
        if (line[0]) fbd_log("worker stderr: %s", line);
    }
}

/* A failure is attributed to the input, because the same request would fail again and must not be retried. Only the
 * daemon's start-up check has no input. */
static fbd_problem_kind get_problem_kind(const fbd_child *child) {
    return child->input_count > 0 ? FBD_UNPROCESSABLE : FBD_INTERNAL;
}

bool fbd_child_fail_memory(const fbd_child *child, fbd_problem *problem) {
    return fbd_fail(
        problem, get_problem_kind(child), "memory_limit", "",
        "the job exceeded its memory limit of %g MiB; request fewer or smaller glyphs, or raise --job-memory",
        (double)child->memory / (1 << 20));
}

bool fbd_child_fail_timeout(const fbd_child *child, fbd_problem *problem) {
    bool is_bake = strcmp(child->task, "bake") == 0; /* No flag sets the timeout of other tasks. */
    return fbd_fail(problem, FBD_UNPROCESSABLE, "timeout", "",
                    "the task \"%s\" exceeded its limit of %g s of CPU time; %s", child->task, child->timeout,
                    is_bake ? "request fewer or smaller glyphs, or raise --job-timeout"
                            : "send fewer or smaller inputs");
}

static bool fail_sandbox(const char *cause, fbd_problem *problem) {
    return fbd_fail(problem, FBD_INTERNAL, "internal", "",
                    "the worker's sandbox cannot be set up (%s); the kernel, and any filter around the service, must "
                    "allow seccomp, prctl, prlimit64 and setpriority",
                    cause);
}

static bool fail_signal(const fbd_child *child, int signal_number, fbd_problem *problem) {
    if (signal_number == SIGSYS && child->input_count == 0) return fail_sandbox("a system call was forbidden", problem);
    if (signal_number == SIGSYS)
        return fbd_fail(problem, FBD_UNPROCESSABLE, "forbidden_call", "",
                        "the worker process made a system call that its sandbox forbids; an input may be malicious");
    return fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "", "the worker process crashed (%s); %s",
                    strsignal(signal_number),
                    signal_number == SIGKILL ? "the machine may be out of memory" : "an input may be corrupt");
}

bool fbd_child_check_status(const fbd_child *child, int status, const char *stderr_text, fbd_problem *problem) {
    if (WIFSIGNALED(status)) return fail_signal(child, WTERMSIG(status), problem);
    switch (WEXITSTATUS(status)) {
    case 0: return true;
    case FB_WORKER_EXIT_NO_MEMORY: return fbd_child_fail_memory(child, problem);
    case FB_WORKER_EXIT_NO_SANDBOX: return fail_sandbox(stderr_text, problem);
    default:
        return fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "",
                        "the worker process exited with status %d; an input may be corrupt", WEXITSTATUS(status));
    }
}

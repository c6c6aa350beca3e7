#include "worker/sandbox.h"

#include "common/write.h"
#include "worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 10 };

static void require_success(bool succeeded, const char *action) {
    if (succeeded) return;
    fprintf(stderr, "cannot %s: %m\n", action);
    _exit(FB_WORKER_EXIT_NO_SANDBOX);
}

/* The signal is sent when the spawning thread exits, and that thread waits for this process. If the daemon has already
 * died, no signal is sent, but its pipe has no reader. */
static bool set_parent_death_signal(int daemon_pipe) {
    struct pollfd pipe = {.fd = daemon_pipe};
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || poll(&pipe, 1, 0) < 0) return false;
    errno = EPIPE;
    return pipe.revents == 0;
}

/* Gives the daemon priority for CPU and memory. This is not a security measure, so errors are ignored. */
static void lower_priority(void) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score < 0) return;
    fb_write_all(score, "1000", 4);
    close(score);
}

/* RLIMIT_CORE alone has no effect if core dumps are piped to a program. */
static bool disable_core_dumps(void) {
    return setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0;
}

void fb_sandbox_enter(const fb_sandbox *sandbox) {
    require_success(set_parent_death_signal(sandbox->daemon_pipe), "set the parent death signal");
    lower_priority();
    require_success(disable_core_dumps(), "turn off core dumps");
    require_success(fb_sandbox_limit_memory(sandbox), "limit memory");
    require_success(fb_sandbox_filter_syscalls(), "load the seccomp filter");
}

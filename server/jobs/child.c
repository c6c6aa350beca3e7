#include "jobs/child.h"

#include "common/clock.h"
#include "common/write.h"
#include "jobs/child_exit.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The channels are the child's descriptors from 2 on: stderr, the request, the reply and progress. */
enum { POLL_INTERVAL_MS = 50, CHANNEL_COUNT = FB_WORKER_FIRST_INPUT_FD - STDERR_FILENO };

/* How long past its timeout a process that gets little CPU time may live. */
enum { MAX_STALL_SECONDS = 600 };

/* The only variables that the child inherits, because the environment may contain secrets. */
static const char *const inherited_variables[] = {
    "FONTBAKE_SIMD=", "LD_LIBRARY_PATH=", "ASAN_OPTIONS=", "UBSAN_OPTIONS=", "TSAN_OPTIONS="};
enum { INHERITED_COUNT = sizeof inherited_variables / sizeof *inherited_variables };

static int create_memfd(void) { return memfd_create("fontbake", MFD_CLOEXEC | MFD_ALLOW_SEALING); }

static bool seal_memfd(int fd) { return fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW) == 0; }

static void close_if_open(int fd) {
    if (fd >= 0) close(fd);
}

bool fbd_child_add_input(fbd_child *child, const char *name, fbd_problem *problem) {
    if (child->input_count == FB_WORKER_MAX_INPUTS)
        return fbd_fail(problem, FBD_UNPROCESSABLE, "limit", "", "a job can read at most %d files",
                        FB_WORKER_MAX_INPUTS);
    int fd = create_memfd();
    if (fd < 0) return fbd_fail_errno(problem, "create the worker's input");
    child->input_names[child->input_count] = name;
    child->input_fds[child->input_count++] = fd;
    return true;
}

bool fbd_child_write_input(void *user, const void *data, size_t size, fbd_problem *problem) {
    fbd_child *child = user;
    child->input_bytes += size;
    return fb_write_all(child->input_fds[child->input_count - 1], data, size) ||
           fbd_fail_errno(problem, "write the worker's input");
}

bool fbd_child_add_bytes(fbd_child *child, const char *name, const void *data, size_t size, fbd_problem *problem) {
    return fbd_child_add_input(child, name, problem) && fbd_child_write_input(child, data, size, problem);
}

static bool write_request(const fbd_child *child, int fd) {
    json_t *names = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < child->input_count; i++)
        ok = seal_memfd(child->input_fds[i]) && json_array_append_new(names, json_string(child->input_names[i])) == 0;
    json_t *request = json_pack("{s:s,s:i,s:I,s:o}", "task", child->task, "threads", (int)child->threads, "memory",
                                (json_int_t)child->memory, "inputs", names);
    char *text = json_dumps(request, JSON_COMPACT);
    ok = ok && text && fb_write_all(fd, text, strlen(text)) && seal_memfd(fd);
    free(text);
    json_decref(request);
    return ok;
}

/* Returns 0 or an errno value. The child gets a process group of its own, so that Ctrl-C reaches the daemon alone. */
static int spawn_program(const char *program, const posix_spawn_file_actions_t *actions, pid_t *pid) {
    char *environment[INHERITED_COUNT + 1] = {0};
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < INHERITED_COUNT && count < INHERITED_COUNT; i++)
            if (strncmp(*variable, inherited_variables[i], strlen(inherited_variables[i])) == 0)
                environment[count++] = *variable;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    char *arguments[] = {(char *)program, "worker", NULL};
    int error = posix_spawn(pid, program, actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static bool spawn_child(const fbd_child *child, const int channels[CHANNEL_COUNT], pid_t *pid, fbd_problem *problem) {
    int count = CHANNEL_COUNT + (int)child->input_count, end = STDERR_FILENO + count;
    int copies[CHANNEL_COUNT + FB_WORKER_MAX_INPUTS], copied = 0, error = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    /* Duplicate above the child's descriptor numbers first, or one dup2 could overwrite the source of the next. */
    for (; copied < count && !error; copied++) {
        int source = copied < CHANNEL_COUNT ? channels[copied] : child->input_fds[copied - CHANNEL_COUNT];
        copies[copied] = fcntl(source, F_DUPFD_CLOEXEC, end);
        error = copies[copied] < 0 ? errno
                                   : posix_spawn_file_actions_adddup2(&actions, copies[copied], STDERR_FILENO + copied);
    }
    if (!error) error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    if (!error) error = posix_spawn_file_actions_addclosefrom_np(&actions, end);
    if (!error) error = spawn_program(child->program, &actions, pid);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < copied; i++) close_if_open(copies[i]);
    return !error ||
           fbd_fail(problem, FBD_INTERNAL, "internal", "", "could not run %s: %s", child->program, strerror(error));
}

/* Of all the process's threads. INFINITY if the system does not report it, so that the wall time alone decides. */
static double get_cpu_seconds(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return INFINITY;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* The timeout applies to the lesser of wall time and CPU time, so waiting for a core on a busy machine does not count.
 */
static bool check_timeout(const fbd_child *child, pid_t pid, double wall_seconds, fbd_problem *problem) {
    if (wall_seconds < child->timeout) return true;
    double cpu_seconds = get_cpu_seconds(pid);
    if (cpu_seconds >= child->timeout) return fbd_child_fail_timeout(child, problem);
    return wall_seconds < child->timeout + MAX_STALL_SECONDS ||
           fbd_fail(problem, FBD_UNAVAILABLE, "timeout", "",
                    "the task \"%s\" got only %.1f s of CPU time in %.0f s; the machine is overloaded, or the worker "
                    "process is blocked",
                    child->task, cpu_seconds, wall_seconds);
}

/* Forwards progress until the pipe closes, which happens when the child exits. */
static bool forward_progress(const fbd_child *child, pid_t pid, int progress_fd, fbd_problem *problem) {
    for (double started_at = fbd_get_monotonic_time();
         check_timeout(child, pid, fbd_get_monotonic_time() - started_at, problem);) {
        fb_worker_progress progress = {0};
        bool reported = false;
        if (poll(&(struct pollfd){.fd = progress_fd, .events = POLLIN}, 1, POLL_INTERVAL_MS) > 0) {
            ssize_t size = read(progress_fd, &progress, sizeof progress);
            if (size == 0) return true;
            reported = size == sizeof progress && fb_worker_progress_is_valid(&progress);
        }
        if (child->on_progress && !child->on_progress(child->user, reported ? &progress : NULL))
            return fbd_fail_stopping(problem);
    }
    return false;
}

static bool supervise_child(const fbd_child *child, pid_t pid, int progress_fd, int stderr_fd, fbd_problem *problem) {
    bool ended = forward_progress(child, pid, progress_fd, problem);
    kill(pid, SIGKILL); /* Harmless if the child is exiting; stops one that only closed the pipe. */
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    char stderr_text[FBD_CHILD_STDERR_SIZE];
    fbd_child_log_stderr(stderr_fd, stderr_text);
    return ended && fbd_child_check_status(child, status, stderr_text, problem);
}

static bool read_reply(fbd_child *child, int fd, fbd_problem *problem) {
    struct stat status;
    if (!seal_memfd(fd) || fstat(fd, &status) != 0) return fbd_fail_errno(problem, "read the worker's reply");
    if (status.st_size > 0) {
        void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (mapping == MAP_FAILED) return fbd_fail_errno(problem, "read the worker's reply");
        child->mapping = mapping;
        child->mapping_size = (size_t)status.st_size;
    }
    if (!fb_worker_reply_parse(child->mapping, child->mapping_size, &child->reply))
        return fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "",
                        "the worker's reply is malformed; the font may be corrupt");
    if (child->reply.error.code == FB_NO_MEMORY) return fbd_child_fail_memory(child, problem);
    return child->reply.error.code == FB_OK || fbd_fail_error(problem, &child->reply.error);
}

bool fbd_child_run(fbd_child *child, fbd_problem *problem) {
    if (child->input_bytes >= child->memory) return fbd_child_fail_memory(child, problem);
    /* stderr is read only after the child exits, so output beyond the pipe's capacity is dropped. */
    int request = create_memfd(), reply = create_memfd(), progress[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = 0;
    bool ok = (request >= 0 && reply >= 0 && pipe2(progress, O_CLOEXEC) == 0 &&
               pipe2(errors, O_CLOEXEC | O_NONBLOCK) == 0 && write_request(child, request)) ||
              fbd_fail_errno(problem, "prepare the worker process");
    ok = ok && spawn_child(child, (int[]){errors[1], request, reply, progress[1]}, &pid, problem);
    close_if_open(progress[1]);
    close_if_open(errors[1]);
    ok = ok && supervise_child(child, pid, progress[0], errors[0], problem) && read_reply(child, reply, problem);
    close_if_open(errors[0]);
    close_if_open(progress[0]);
    close_if_open(reply);
    close_if_open(request);
    return ok;
}

void fbd_child_release_reply(fbd_child *child) {
    if (child->mapping) munmap(child->mapping, child->mapping_size);
    free(child->reply.files);
    child->mapping = NULL;
    child->mapping_size = 0;
    child->reply = (fb_worker_reply){0};
}

void fbd_child_release(fbd_child *child) {
    for (size_t i = 0; i < child->input_count; i++) close(child->input_fds[i]);
    fbd_child_release_reply(child);
}

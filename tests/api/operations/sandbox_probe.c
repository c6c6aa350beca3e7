/* Does what a compromised worker process might do, to things that test_sandbox.py has made.
 *
 *   sandbox_probe confined ACTION TARGET    in the real sandbox, with the descriptors of a worker process
 *   sandbox_probe free ACTION TARGET        without it, to show that the action can succeed
 *   sandbox_probe no-seccomp PROGRAM...     runs a program as on a kernel without seccomp
 *
 * Exits with 0 if the action succeeded. */
#include "common/write.h"
#include "worker/protocol.h"
#include "worker/sandbox.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MIB = 1 << 20, MEMORY = 32 * MIB, THREADS = 64, ACTION_FAILED = 3 };

static int parse_number(const char *text) { return (int)strtol(text, NULL, 10); }

static bool read_file(const char *path) { return open(path, O_RDONLY) >= 0; }
static bool stat_file(const char *path) { return stat(path, &(struct stat){0}) == 0; }
static bool remove_file(const char *path) { return unlink(path) == 0; }
static bool run_program(const char *path) { return execl(path, path, NULL) == 0; }
static bool start_process(const char *unused) { return fork() >= 0; }
static bool signal_process(const char *pid) { return kill(parse_number(pid), SIGCONT) == 0; }
static bool signal_thread(const char *pid) {
    return syscall(SYS_tgkill, parse_number(pid), parse_number(pid), SIGCONT) == 0;
}
static bool outlive_daemon(const char *unused) { return prctl(PR_SET_PDEATHSIG, 0) == 0; }
static bool crash(const char *unused) { abort(); }

static bool connect_to(const char *port) {
    struct sockaddr_in address = {AF_INET, htons(parse_number(port)), {htonl(INADDR_LOOPBACK)}, {0}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    return client >= 0 && connect(client, (struct sockaddr *)&address, sizeof address) == 0;
}

static bool map(int protection, int flags) {
    return mmap(NULL, MIB, protection, flags | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}
static bool map_code(const char *unused) { return map(PROT_READ | PROT_EXEC, MAP_PRIVATE); }
static bool map_uncounted(const char *unused) { return map(PROT_READ | PROT_WRITE, MAP_SHARED); }

static pthread_barrier_t all_started;

static void *allocate(void *unused) {
    void *volatile memory = malloc(MEMORY / THREADS / 4);
    pthread_barrier_wait(&all_started);
    return memory;
}

static bool start_threads(const char *unused) {
    pthread_t threads[THREADS - 1];
    pthread_barrier_init(&all_started, NULL, THREADS - 1);
    for (size_t i = 0; i < THREADS - 1; i++)
        if (pthread_create(&threads[i], NULL, allocate, NULL) != 0) return false;
    for (size_t i = 0; i < THREADS - 1; i++) pthread_join(threads[i], NULL);
    return true;
}

static bool flood(int fd, const char *text) {
    static char block[MIB];
    for (size_t i = 0; i < MIB; i++) block[i] = text[i % strlen(text)];
    for (int i = 0; i <= MEMORY / MIB; i++) fb_write_all(fd, block, MIB);
    return true;
}

static bool flood_log(const char *text) { return flood(STDERR_FILENO, text); }
static bool flood_reply(const char *text) { return flood(FB_WORKER_REPLY_FD, text); }

/* For AddressSanitizer to report. */
static bool read_past_end(const char *text) {
    char *volatile copy = strdup(text);
    volatile char beyond = copy[strlen(text) + 1];
    free(copy);
    return beyond == 0 || true;
}

static const struct action {
    const char *name;
    bool (*run)(const char *target);
} actions[] = {
    {"read", read_file},
    {"stat", stat_file},
    {"remove", remove_file},
    {"run", run_program},
    {"fork", start_process},
    {"signal", signal_process},
    {"signal-thread", signal_thread},
    {"outlive", outlive_daemon},
    {"crash", crash},
    {"connect", connect_to},
    {"map-code", map_code},
    {"map-uncounted", map_uncounted},
    {"threads", start_threads},
    {"flood-log", flood_log},
    {"flood-reply", flood_reply},
    {"read-past-end", read_past_end},
};

static int run_without_seccomp(char **command) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1, SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP, 0));
    return seccomp_load(filter) || execv(command[0], command);
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    if (strcmp(argv[1], "no-seccomp") == 0) return run_without_seccomp(argv + 2);
    if (strcmp(argv[1], "confined") == 0)
        fb_sandbox_enter(&(fb_sandbox){.memory = MEMORY, .threads = THREADS, .daemon_pipe = FB_WORKER_PROGRESS_FD});
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
        if (strcmp(argv[2], actions[i].name) == 0) _exit(actions[i].run(argv[3]) ? 0 : ACTION_FAILED);
    _exit(2);
}

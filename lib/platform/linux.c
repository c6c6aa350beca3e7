/* platform.h on Linux. */
#include "platform/platform.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

enum { HUGE_PAGE = 2 << 20, MIN_HUGE_PAGE_BYTES = 16 << 20 };

unsigned fb_platform_get_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

double fb_platform_get_cpu_ms(void) { return (double)clock() * 1000 / CLOCKS_PER_SEC; }

/* One fault of 2 MiB costs far less than 512 of 4 KiB. But a virtual machine may have given its free huge pages back to
 * its host, and fetching a few of those can double the time of a small bake. */
void fb_platform_advise_write(void *memory, size_t size) {
    if (size < MIN_HUGE_PAGE_BYTES) return;
    const size_t gap = -(uintptr_t)memory % HUGE_PAGE;
    madvise((char *)memory + gap, (size - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

/* Hashing the font is the largest single cost of a CJK bake. On processors without SHA instructions OpenSSL's AVX2
 * code takes half the time of nettle's. Its SHA256_* functions, unlike EVP, load no providers and read no files. */
void fb_platform_sha256(const fb_bytes *parts, size_t count, uint8_t digest[FB_DIGEST_BYTES]) {
    SHA256_CTX state;
    SHA256_Init(&state);
    for (size_t i = 0; i < count; i++) SHA256_Update(&state, parts[i].data, parts[i].size);
    SHA256_Final(digest, &state);
}

bool fb_platform_get_file_identity(const char *path, fb_file_identity *identity) {
    struct stat status;
    if ((path ? stat(path, &status) : fstat(STDIN_FILENO, &status)) != 0) return false;
    *identity = (fb_file_identity){status.st_dev, status.st_ino};
    return true;
}

char *fb_platform_get_real_path(const char *path) { return realpath(path, NULL); }

bool fb_platform_has_windows_paths(void) { return false; }

void fb_platform_lock_directory(int directory, bool is_shared) { flock(directory, is_shared ? LOCK_SH : LOCK_EX); }

void fb_platform_unlock_directory(int directory) { flock(directory, LOCK_UN); }

const void *fb_platform_load_icu_data(void) { return NULL; }

int fb_platform_get_process_id(void) { return getpid(); }

unsigned fb_platform_get_terminal_columns(void) {
    enum { DEFAULT_COLUMNS = 80 };
    struct winsize window = {0};
    if (!isatty(STDERR_FILENO)) return 0;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
}

/* Signals are caught and raised again. A mask would not do, since the signal would go to another thread. */
static const int termination_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
enum { SIGNAL_COUNT = sizeof termination_signals / sizeof *termination_signals };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t delivered = PTHREAD_COND_INITIALIZER;
static unsigned hold_count;
static struct sigaction previous_actions[SIGNAL_COUNT];
static atomic_int pending_signal;

static void defer_signal(int number) { pending_signal = number; }

void fb_platform_hold_signals(void) {
    pthread_mutex_lock(&mutex);
    while (pending_signal && hold_count > 0) pthread_cond_wait(&delivered, &mutex);
    if (hold_count++ == 0) {
        signal(SIGXFSZ, SIG_IGN);
        const struct sigaction action = {.sa_handler = defer_signal, .sa_flags = SA_RESTART};
        for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(termination_signals[i], &action, &previous_actions[i]);
    }
    pthread_mutex_unlock(&mutex);
}

void fb_platform_release_signals(void) {
    pthread_mutex_lock(&mutex);
    if (--hold_count == 0) {
        for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(termination_signals[i], &previous_actions[i], NULL);
        int number = atomic_exchange(&pending_signal, 0);
        if (number) raise(number);
        pthread_cond_broadcast(&delivered);
    }
    pthread_mutex_unlock(&mutex);
}

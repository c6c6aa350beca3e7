/* The sandbox's limit on memory. */
#include "worker/protocol.h"
#include "worker/sandbox.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

static void exit_out_of_memory(int signal_number) { _exit(FB_WORKER_EXIT_NO_MEMORY); }

static bool lower_limit(int resource, uint64_t bytes) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0) return false;
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, bytes);
    return setrlimit(resource, &limit) == 0;
}

#ifdef FB_SANITIZED

static bool limit_heap(const fb_sandbox *sandbox) { return true; }

#else

enum { MIB = 1 << 20, STACK_BYTES = 2 * MIB, MAX_ARENAS = 16, ARENA_BYTES = 64 * MIB, PROGRAM_BYTES = 256 * MIB };

static bool heap_is_limited;

/* When an allocation fails, HarfBuzz continues without the table, and FreeType reports a corrupt font. To prevent such
 * wrong results, these three replace glibc's functions in the whole process, and exit instead. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size), *__libc_realloc(void *old, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *check_allocation(void *memory) {
    if (!memory && heap_is_limited) exit_out_of_memory(0);
    return memory;
}

void *malloc(size_t size) { return check_allocation(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return check_allocation(__libc_calloc(count, size)); }
void *realloc(void *old, size_t size) {
    return size ? check_allocation(__libc_realloc(old, size)) : __libc_realloc(old, 0);
}

/* By default a stack is as large as `ulimit -s`. */
static bool set_stack_size(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    errno = pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return errno == 0;
}

static unsigned get_thread_count(const fb_sandbox *sandbox) {
    cpu_set_t cores;
    if (sandbox->threads > 0) return sandbox->threads;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

/* RLIMIT_DATA counts writable memory, not the addresses that malloc reserves for each thread. Stacks are added to the
 * limit, so that a bake that fits on 2 cores fits on 64. RLIMIT_AS is a looser bound, for code that evades RLIMIT_DATA
 * by making memory read-only. */
static bool limit_heap(const fb_sandbox *sandbox) {
    uint64_t threads = get_thread_count(sandbox), arenas = MIN(threads, MAX_ARENAS);
    uint64_t inputs = MIN(sandbox->input_bytes, sandbox->memory - 1); /* Linux treats a limit of 0 as unlimited. */
    uint64_t writable = sandbox->memory - inputs + (threads - 1) * STACK_BYTES;
    mallopt(M_ARENA_MAX, (int)arenas);
    heap_is_limited = true;
    return set_stack_size() && lower_limit(RLIMIT_DATA, writable) &&
           lower_limit(RLIMIT_AS, 2 * (writable + arenas * ARENA_BYTES) + inputs + PROGRAM_BYTES);
}

#endif

bool fb_sandbox_limit_memory(const fb_sandbox *sandbox) {
    /* The reply is a file in memory. */
    return signal(SIGXFSZ, exit_out_of_memory) != SIG_ERR && lower_limit(RLIMIT_FSIZE, sandbox->memory) &&
           limit_heap(sandbox);
}

/* The restrictions that `fontbake worker` applies to itself before it parses any input (docs/operations/sandbox.md). */
#ifndef FB_WORKER_SANDBOX_H
#define FB_WORKER_SANDBOX_H

#include <stdbool.h>
#include <stdint.h>

/* These sanitizers bring their own malloc, reserve terabytes of addresses and make system calls of their own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FB_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define FB_SANITIZED 1
#endif
#endif

typedef struct fb_sandbox {
    uint64_t memory;      /* Bytes of inputs and heap together; also the maximum size of the reply. */
    uint64_t input_bytes; /* Mapped already. */
    unsigned threads;     /* 0 for every core. */
    int daemon_pipe;      /* The writing end of a pipe that the daemon reads. */
} fb_sandbox;

/* Call it before any thread starts, and end the process with _exit. From here on the process can only compute and
 * write to what it has open. Prints the cause and exits with FB_WORKER_EXIT_NO_SANDBOX if any part fails. */
void fb_sandbox_enter(const fb_sandbox *sandbox);

/* The steps of fb_sandbox_enter, which return false with errno set. A process that exceeds its memory limit exits with
 * FB_WORKER_EXIT_NO_MEMORY. */
bool fb_sandbox_limit_memory(const fb_sandbox *sandbox);
bool fb_sandbox_filter_syscalls(void);

#endif

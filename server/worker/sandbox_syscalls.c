/* The system calls that the sandbox allows. Any other ends the process with SIGSYS. libseccomp leaves out the names
 * that an architecture lacks. */
#include "worker/sandbox.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct rule {
    int call;
    uint32_t action;
    struct scmp_arg_cmp conditions[2]; /* All must hold. */
} rule;

#define ALLOW(name)                                                                                                    \
    { .call = SCMP_SYS(name), .action = SCMP_ACT_ALLOW }
#define ALLOW_IF(name, ...)                                                                                            \
    {                                                                                                                  \
        SCMP_SYS(name), SCMP_ACT_ALLOW, { __VA_ARGS__ }                                                                \
    }
#define DENY(name, error)                                                                                              \
    { .call = SCMP_SYS(name), .action = SCMP_ACT_ERRNO(error) }
#define BITS(argument, mask, value)                                                                                    \
    { argument, SCMP_CMP_MASKED_EQ, mask, value }

#define NOT_EXECUTABLE BITS(2, PROT_EXEC, 0)
/* The other kinds of mapping are not counted against the memory limit. */
#define PLAIN_MEMORY BITS(3, MAP_TYPE | MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_HUGETLB, MAP_PRIVATE | MAP_ANONYMOUS)
#define NAMESPACES                                                                                                     \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET)

static const rule rules[] = {
    /* Memory. qsort asks how much the machine has, and malloc takes a random key. */
    ALLOW_IF(mmap, NOT_EXECUTABLE, PLAIN_MEMORY),
    ALLOW_IF(mmap2, NOT_EXECUTABLE, PLAIN_MEMORY),
    ALLOW_IF(mprotect, NOT_EXECUTABLE),
    ALLOW_IF(madvise, {2, SCMP_CMP_EQ, MADV_DONTNEED, 0}),
    {SCMP_SYS(madvise), SCMP_ACT_ERRNO(EINVAL), {{2, SCMP_CMP_NE, MADV_DONTNEED, 0}}},
    ALLOW(munmap),
    ALLOW(mremap),
    ALLOW(brk),
    ALLOW(sysinfo),
    ALLOW(getrandom),

    /* Threads. A filter cannot read the flags of clone3, and glibc falls back to clone. */
    ALLOW_IF(clone, BITS(0, CLONE_THREAD | NAMESPACES, CLONE_THREAD)),
    DENY(clone3, ENOSYS),
    ALLOW(futex),
    ALLOW(futex_time64),
    ALLOW(rseq),
    ALLOW(set_robust_list),
    ALLOW(sched_getaffinity),
    ALLOW(sched_yield),
    ALLOW(restart_syscall),
    ALLOW(clock_gettime),
    ALLOW(clock_gettime64),

    /* Replying, ending and aborting. */
    ALLOW(write),
    ALLOW(writev),
    ALLOW(exit),
    ALLOW(exit_group),
    ALLOW(getpid),
    ALLOW(gettid),
    ALLOW(rt_sigaction),
    ALLOW(rt_sigprocmask),
    ALLOW(rt_sigreturn),

    /* malloc looks into /proc when it gives memory back, and does without. */
    DENY(open, EACCES),
    DENY(openat, EACCES),

#ifdef FB_SANITIZED
    ALLOW(sigaltstack),
    ALLOW(nanosleep),
    ALLOW(clock_nanosleep),
    ALLOW(gettimeofday),
    DENY(ioctl, ENOTTY),
    DENY(readlink, EACCES),
    DENY(readlinkat, EACCES),
#endif
};

static int add_rule(scmp_filter_ctx filter, const rule *added) {
    unsigned count = (added->conditions[0].op != 0) + (added->conditions[1].op != 0);
    return seccomp_rule_add_array(filter, added->action, added->call, count, added->conditions);
}

bool fb_sandbox_filter_syscalls(void) {
    const rule signal_self = ALLOW_IF(tgkill, {0, SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0});
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    int result = filter ? seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1) : -ENOSYS;
    if (result == 0) result = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    if (result == 0) result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2); /* A tree loads faster. */
    for (size_t i = 0; result == 0 && i < sizeof rules / sizeof *rules; i++) result = add_rule(filter, &rules[i]);
    if (result == 0) result = add_rule(filter, &signal_self);
    if (result == 0) result = seccomp_load(filter); /* Also sets no_new_privs. */
    seccomp_release(filter);
    errno = -result;
    return result == 0;
}

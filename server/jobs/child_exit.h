/* Converts a worker process's abnormal exit to a problem and log lines. */
#ifndef FBD_JOBS_CHILD_EXIT_H
#define FBD_JOBS_CHILD_EXIT_H

#include "jobs/child.h"

enum { FBD_CHILD_STDERR_SIZE = 4096 };

/* Logs the start of the child's stderr as lines of printable ASCII, and leaves the first line in stderr_text. */
void fbd_child_log_stderr(int stderr_fd, char stderr_text[FBD_CHILD_STDERR_SIZE]);

/* Fails unless status, from waitpid, is a successful exit. */
bool fbd_child_check_status(const fbd_child *child, int status, const char *stderr_text, fbd_problem *problem);

/* These return false. */
bool fbd_child_fail_memory(const fbd_child *child, fbd_problem *problem);
bool fbd_child_fail_timeout(const fbd_child *child, fbd_problem *problem);

#endif

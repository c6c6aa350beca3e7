#ifndef FB_WORKER_WORKER_H
#define FB_WORKER_WORKER_H

/* `fontbake worker`: does one task for the daemon, as protocol.h describes, in the sandbox. Exits with 0 whenever a
 * reply was written, also one that reports an error. Returns an exit status only if there is no task. */
int fb_worker_main(void);

#endif

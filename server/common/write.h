#ifndef FBD_COMMON_WRITE_H
#define FBD_COMMON_WRITE_H

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

/* False, with errno set, unless everything was written. */
static inline bool fb_write_all(int fd, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

#endif

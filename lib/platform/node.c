/* platform.h for WebAssembly under Node.js, on any system. What is not here is in node.js. */
#include "platform/platform.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* In node.js. The first two return an errno. */
int fb_node_identify(const char *path, fb_file_identity *identity);
int fb_node_real_path(const char *path, char *real, size_t size);
/* Returns the size of the data file, and reads it into `data` unless that is NULL. */
size_t fb_node_read_icu_data(void *data);

/* WebAssembly's memory is one block, whose pages the engine manages. */
void fb_platform_advise_write(void *memory, size_t size) {}

bool fb_platform_get_file_identity(const char *path, fb_file_identity *identity) {
    errno = fb_node_identify(path, identity);
    return errno == 0;
}

char *fb_platform_get_real_path(const char *path) {
    char real[PATH_MAX];
    errno = fb_node_real_path(path, real, sizeof real);
    return errno == 0 ? strdup(real) : NULL;
}

/* Node.js has no file locks, so this excludes only the other threads of this process. */
static pthread_mutex_t directory_mutex = PTHREAD_MUTEX_INITIALIZER;

void fb_platform_lock_directory(int directory, bool is_shared) { pthread_mutex_lock(&directory_mutex); }

void fb_platform_unlock_directory(int directory) { pthread_mutex_unlock(&directory_mutex); }

const void *fb_platform_load_icu_data(void) {
    enum { ICU_DATA_ALIGNMENT = 16 };
    void *data = NULL;
    if (posix_memalign(&data, ICU_DATA_ALIGNMENT, fb_node_read_icu_data(NULL)) != 0) abort();
    fb_node_read_icu_data(data);
    return data;
}

/* Emscripten's C library declares this and lacks it. */
void *reallocarray(void *memory, size_t count, size_t size) {
    if (size == 0 || count == 0) return realloc(memory, 1);
    if (count <= SIZE_MAX / size) return realloc(memory, count * size);
    errno = ENOMEM;
    return NULL;
}

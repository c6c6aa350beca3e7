#include "files.h"

#include "diagnostics.h"
#include "paths.h"
#include "platform.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_stream(int file, fb_input *input) {
    FILE *memory = open_memstream(&input->data, &input->size);
    if (!memory) return false;
    char block[1 << 16];
    ssize_t size = 0;
    while ((size = read(file, block, sizeof block)) > 0 && fwrite(block, (size_t)size, 1, memory) == 1) continue;
    return fclose(memory) == 0 && size == 0;
}

/* mmap avoids copying a font of tens of megabytes. It ignores the file offset and does not change it. */
static bool map_file(int file, size_t size, fb_input *input) {
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data != MAP_FAILED) *input = (fb_input){data, size, true};
    return data != MAP_FAILED;
}

static bool read_open_file(int file, fb_input *input) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    /* A watched file may be truncated at any time, and reading its mapping would then raise SIGBUS. */
    if (S_ISREG(status.st_mode) && status.st_size > 0 && !fb_is_watching())
        return map_file(file, (size_t)status.st_size, input);
    return read_stream(file, input);
}

/* O_NONBLOCK, since the name may be a pipe's. */
bool fb_read_regular_file(int directory, const char *name, int flags, fb_input *content) {
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    if (file < 0) return false;
    struct stat status;
    bool ok = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && read_open_file(file, content);
    close(file);
    if (!ok) fb_input_release(content);
    return ok;
}

fb_code fb_input_load_as(const char *path, fb_input_role role, fb_input *input, fb_error *err) {
    *input = (fb_input){0};
    bool is_stdin = strcmp(path, "-") == 0;
    if (role == FB_ROLE_READ_ONLY && !is_stdin) fb_watch_file(path);
    int file = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 && fb_register_input(is_stdin ? NULL : path, role) &&
              (is_stdin ? read_stream(file, input) : read_open_file(file, input));
    fb_code code = ok ? FB_OK : fb_cli_fail(err, FB_UNREADABLE, "cannot read %s: %m", path);
    if (file >= 0 && !is_stdin) close(file);
    if (!ok) fb_input_release(input);
    return code;
}

fb_code fb_input_load(const char *path, fb_input *input, fb_error *err) {
    return fb_input_load_as(path, FB_ROLE_READ_ONLY, input, err);
}

bool fb_input_read(const char *path, fb_input *input) {
    fb_error err;
    return fb_cli_check(fb_input_load(path, input, &err), &err);
}

void fb_input_release(fb_input *input) {
    if (input->mapped)
        munmap(input->data, input->size);
    else
        free(input->data);
    *input = (fb_input){0};
}

/* Skips the root, because mkdir fails on a Windows drive or share even if it exists. */
bool fb_create_directories(const char *path) {
    char *prefix = strdup(path);
    bool ok = prefix != NULL;
    for (size_t end = fb_path_get_root_length(path); ok && path[end];) {
        end += 1 + strcspn(path + end + 1, fb_platform_has_windows_paths() ? "/\\" : "/");
        prefix[end] = '\0';
        ok = mkdir(prefix, 0777) == 0 || errno == EEXIST;
        prefix[end] = path[end];
    }
    free(prefix);
    return ok;
}

bool fb_output_write(const char *path, const void *data, size_t size) {
    char *temporary_path = NULL;
    if (asprintf(&temporary_path, "%s.%d.part", path, fb_platform_get_process_id()) < 0)
        return fb_cli_error("out of memory");
    FILE *file = fopen(temporary_path, "wb");
    bool ok = file && fwrite(data, 1, size, file) == size;
    ok = file && fclose(file) == 0 && ok && rename(temporary_path, path) == 0;
    if (!ok) {
        fb_cli_error("cannot write %s: %m", path);
        unlink(temporary_path);
    }
    free(temporary_path);
    return ok;
}

bool fb_output_print(const char *text) {
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) || fb_cli_error("cannot write to the standard output: %m");
}

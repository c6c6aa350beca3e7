/* The protocol between the daemon and `fontbake worker`. One process runs one task.
 *
 * The request is JSON, {"task", "threads", "memory", "inputs": [name]}, with one sealed memfd for each input. A font to
 * inspect is named by its id. The reply is one line of JSON, {"engine", "error" or "files"}, then those files' bytes in
 * order. The worker parses untrusted fonts, so the daemon validates everything in a reply. The shared bucket stores
 * bake replies unchanged, so later releases must still parse this format. */
#ifndef FB_WORKER_PROTOCOL_H
#define FB_WORKER_PROTOCOL_H

#include "fontbake_internal.h"

enum { FB_WORKER_REQUEST_FD = 3, FB_WORKER_REPLY_FD, FB_WORKER_PROGRESS_FD, FB_WORKER_FIRST_INPUT_FD };
enum { FB_WORKER_MAX_INPUTS = 8, FB_WORKER_NAME_SIZE = 128, FB_WORKER_STAGE_SIZE = 28 };
/* Exit statuses for which there is no reply. */
enum { FB_WORKER_EXIT_NO_SANDBOX = 77, FB_WORKER_EXIT_NO_MEMORY = 78 };

#define FB_WORKER_PARAMS_INPUT "params"

/* "bake" has three inputs: the parameters, all referenced files concatenated, and an array of these records. So the
 * descriptor count does not depend on the file count. */
typedef struct fb_worker_packed_file {
    uint64_t offset, size;
    char id[FB_HASH_SIZE];
} fb_worker_packed_file;

enum { FB_WORKER_FILE_ALIGNMENT = 16 }; /* Of each offset. */

/* A preview is two tasks, so that the daemon reads only the pages that are needed, and never parses a layout file.
 * "plan-preview" takes the layout file, these options and the text, and gives {"pages": [name], "missing": [code
 * point], "pen": [x, y]}. "draw-preview" takes the same and then those pages as one input, each after its size as a
 * size_t, and gives the PNG. */
typedef struct fb_preview_options {
    double size, width; /* Pixels; 0 if not given. */
    uint64_t by_id;     /* 1 if the text is the id of a shaped string. As wide as the others, to leave no padding. */
} fb_preview_options;

/* Three tasks read translation files. Their inputs are the part text_options, which may be empty; an index with each
 * file's size (a size_t) and NUL-terminated name; the concatenated files; and an argument. For "read-texts" the
 * argument is parameter JSON, named by the font part's id or unnamed, and the reply is a list of warnings and the
 * canonical parameters. For "locate-characters" it is ascending uint32_t code points, and the reply lists their source
 * locations. For "locate-diagnostics" it is a JSON array of diagnostics, which the reply returns with files and lines.
 */
enum { FB_TEXTS_OPTIONS, FB_TEXTS_INDEX, FB_TEXTS_BYTES, FB_TEXTS_ARGUMENT, FB_TEXTS_INPUT_COUNT };

/* One record on the progress pipe; small enough to be written atomically. */
typedef struct fb_worker_progress {
    float done;
    char stage[FB_WORKER_STAGE_SIZE];
} fb_worker_progress;

/* The store keeps these numbers. An unlisted file is served by its name, but is not archived. */
typedef enum fb_file_role { FB_ROLE_MANIFEST = 0, FB_ROLE_LISTED = 1, FB_ROLE_UNLISTED = 2 } fb_file_role;

typedef struct fb_worker_file {
    char name[FB_WORKER_NAME_SIZE], media_type[FB_WORKER_NAME_SIZE], sha256[FB_HASH_SIZE];
    fb_file_role role;
    const uint8_t *data;
    size_t size;
} fb_worker_file;

typedef struct fb_worker_reply {
    char fingerprint[FB_HASH_SIZE]; /* "engine" on the wire, where a daemon of another release may read it. */
    fb_error error;                 /* FB_OK if the task succeeded. */
    fb_worker_file *files;          /* Release with free. */
    size_t file_count;
    /* With an error, the code points that are in no font: a uint32_t for each, not aligned. They follow the line. */
    const uint8_t *missing;
    size_t missing_count;
} fb_worker_reply;

/* Parses a reply, whose files then point into data. Safe on any bytes: it checks that names and media types are valid
 * in paths and headers, and that hashes match. Returns false, with *reply zeroed, if the reply is malformed or memory
 * runs out. */
bool fb_worker_reply_parse(const uint8_t *data, size_t size, fb_worker_reply *reply);

/* Whether text, which may be NULL, has the format that fb_hash writes. */
bool fb_is_hash(const char *text);

/* Whether the first file has that role and is a JSON object whose `member` equals `expected`. Lists embed descriptions
 * and manifests unchanged, so they must be well formed and describe the requested object. */
bool fb_worker_reply_has_member(const fb_worker_reply *reply, fb_file_role role, const char *member,
                                const char *expected);

/* Whether done is from 0 to 1 and stage has only safe characters. */
bool fb_worker_progress_is_valid(const fb_worker_progress *progress);

#endif

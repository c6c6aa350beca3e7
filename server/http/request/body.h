/* Splits a raw or multipart request body into named parts, and enforces their size limits. */
#ifndef FBD_HTTP_REQUEST_BODY_H
#define FBD_HTTP_REQUEST_BODY_H

#include "common/config.h"
#include "common/spool.h"
#include "http/multipart/parser.h"
#include "jobs/texts.h"

#include <microhttpd.h>

enum {
    FBD_MAX_REQUEST_BYTES = 256 << 20,
    FBD_MAX_FALLBACK_PARTS = 16,
    FBD_MAX_FAMILY_PARTS = 64,
    FBD_MAX_IMAGE_PARTS = 256
};

typedef enum fbd_part_kind {
    FBD_PART_FONT,
    FBD_PART_PARAMS,
    FBD_PART_FALLBACK,
    FBD_PART_TEXT,
    FBD_PART_TEXT_OPTIONS,
    FBD_PART_LOCK,
    FBD_PART_IMAGE,
    FBD_PART_FAMILY, /* A font that the parameters name by its file name. */
    FBD_PART_SETTINGS,
    FBD_PART_INPUT, /* Its input kind is given by ?kind. */
    FBD_PART_KIND_COUNT
} fbd_part_kind;

/* The body that a route accepts. All zero for no body. */
typedef struct fbd_body_schema {
    unsigned parts;    /* Bit set of part kinds. */
    fbd_part_kind raw; /* The part kind of a body that is not multipart. */
    size_t max_size;   /* Bytes; 0 for FBD_MAX_REQUEST_BYTES. */
} fbd_body_schema;

typedef struct fbd_part {
    fbd_part_kind kind;
    char file_name[FBD_FILE_NAME_SIZE]; /* Truncated at the start if too long. Empty if none was sent. */
    fbd_spool bytes;
    char id[FB_HASH_SIZE]; /* An input's hash, set when its bytes move to the bake spec. */
    struct fbd_part *next;
} fbd_part;

typedef struct fbd_body {
    fbd_part *parts; /* In order of arrival. Excludes the text parts. */
    uint64_t size;   /* Bytes received. */

    /* There may be thousands of text parts, so they share two spools. texts has their concatenated bytes; text_index
     * has each one's size (a size_t) and NUL-terminated file name. */
    fbd_spool texts, text_index;
    fbd_part current; /* The part being received. */
    bool receiving;   /* False between parts, and within the form field _charset_. */
    char charset[32]; /* The value of _charset_, or the current part's charset label if it is unsupported. */
    size_t current_size, text_and_params_size;
    fbd_body_schema schema;
    const fbd_config *config;
    fbd_problem *problem;
    fbd_multipart *multipart;
} fbd_body;

/* declared_size is the Content-Length, or 0. These three report errors to problem. */
bool fbd_body_begin(fbd_body *body, struct MHD_Connection *connection, fbd_body_schema schema, uint64_t declared_size,
                    const fbd_config *config, fbd_problem *problem);
bool fbd_body_append(fbd_body *body, const char *data, size_t size);
bool fbd_body_end(fbd_body *body);
void fbd_body_release(fbd_body *body);

size_t fbd_body_count_open_files(const fbd_body *body);

/* The first part of that kind, or NULL. */
fbd_spool *fbd_body_find_part(const fbd_body *body, fbd_part_kind kind);

/* The file name of the first part of that kind, or "". */
const char *fbd_body_get_file_name(const fbd_body *body, fbd_part_kind kind);

/* Moves the text parts and their options to texts. Fails if there are options but no text parts. */
bool fbd_body_take_texts(fbd_body *body, fbd_texts *texts);

#endif

/* A build backend turns parameters and inputs into an atlas's files, in this process or on a service. */
#ifndef FB_CLI_BUILD_BACKEND_H
#define FB_CLI_BUILD_BACKEND_H

#include "io/texts.h"

/* All pointers are borrowed. */
typedef struct fb_bake_request {
    const fb_params *params;
    const char *canonical;          /* The same parameters, from fb_params_canonical. */
    const fb_input_data *inputs;    /* Every input that params refers to. */
    const fb_input_ref *input_refs; /* Parallel to inputs. */
    size_t input_count;
    unsigned threads;
    fb_progress_fn *progress; /* If it returns false, end with FB_CANCELLED. */
    void *progress_user;
    fb_codepoint_list *missing; /* Receives the characters that no font has, if they make the bake fail. */
} fb_bake_request;

/* The warnings and the missing characters are in the manifest. */
typedef struct fb_bake_result {
    const fb_file *files; /* In the manifest's order, each with its name, data, size and sha256. */
    size_t count;
    const fb_file *manifest;
    void (*release)(struct fb_bake_result *result);
    void *owner; /* For release. */
} fb_bake_result;

typedef struct fb_build_backend {
    /* Thread-safe, and prints nothing. A failure leaves *result unchanged. */
    fb_code (*bake)(void *state, const fb_bake_request *bake_request, fb_bake_result *result, fb_error *err);
    void (*close)(void *state); /* May be NULL. */
    void *state;
    char fingerprint[FB_HASH_SIZE]; /* The engine fingerprint. An atlas baked with another one is out of date. */
} fb_build_backend;

fb_code fb_open_local_backend(fb_build_backend *backend, fb_error *err);

#endif

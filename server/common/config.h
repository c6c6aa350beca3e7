/* The daemon's settings, from flags and FONTBAKE_* variables. */
#ifndef FBD_COMMON_CONFIG_H
#define FBD_COMMON_CONFIG_H

#include "common/problem.h"

#include <stdio.h>

enum { FBD_MAX_LIST_ITEMS = 32 };

/* The values of a repeatable flag, or the comma-separated values of its variable. */
typedef struct fbd_string_list {
    char items[FBD_MAX_LIST_ITEMS][256];
    size_t count;
    bool from_flags;
} fbd_string_list;

typedef struct fbd_config {
    const char *listen, *data;
    const char *backup; /* NULL to serve. */
    bool repair;
    uint64_t workers, max_queue;
    uint64_t max_upload;   /* Bytes in one input. */
    uint64_t cache_size;   /* Bytes of atlas files. */
    uint64_t history_size; /* Bytes of metadata of evicted atlases. */
    uint64_t job_memory;   /* Bytes. */
    double job_timeout;    /* Seconds. */

    uint64_t max_in_flight; /* Bytes of uploads in progress; replies have the same limit. */
    double client_timeout;  /* Seconds. */
    const char *tokens;     /* The file's path, or NULL. */
    fbd_string_list origins, hosts;
    bool public_read, no_auth;

    const char *s3_url;  /* NULL for a standalone node. */
    uint64_t s3_timeout; /* Seconds. */
    bool s3_import;

    bool help, version;
    unsigned cores; /* The number of cores that this process may run on. */
} fbd_config;

/* A flag overrides its variable. config borrows from argv and the environment. */
bool fbd_config_read(int argc, char **argv, fbd_config *config, fbd_problem *problem);
void fbd_config_print_help(FILE *out);

/* Decimal digits alone, up to max. */
bool fbd_parse_count(const char *text, uint64_t max, uint64_t *count);
/* Decimal digits with an optional fraction. */
bool fbd_parse_decimal(const char *text, double *value);

#endif

/* Pages of fonts, atlases and jobs. */
#ifndef FBD_STORE_LISTS_H
#define FBD_STORE_LISTS_H

#include "store/store.h"

/* Selects the items of a list. */
typedef struct fbd_filter {
    const char *search; /* UTF-8 words, each of which must be part of the item's names or font; "" for all items. */
    bool brief;         /* Of atlases: a digest in place of the manifest. */
    unsigned states;    /* Of jobs: 1 << state for each requested state. */
    /* Of jobs: updates the status of a job that is stored as queued. user is page->user. */
    void (*update_status)(void *user, fbd_job_status *status);
} fbd_filter;

typedef struct fbd_listed_job {
    fbd_job_status status;
    const char *label; /* A JSON object with its times and, if they are known, its name, font, type and sizes. */
} fbd_listed_job;

typedef bool fbd_list_fn(fbd_store *store, const fbd_filter *filter, fbd_page *page, fbd_problem *problem);

/* The items are JSON text. */
fbd_list_fn fbd_store_list_fonts, fbd_store_list_atlases;
/* The items are fbd_listed_job. */
fbd_list_fn fbd_store_list_jobs;

#endif

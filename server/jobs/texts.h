/* Parses a request's translation files in a worker process; the daemon never parses them. Each call blocks. */
#ifndef FBD_JOBS_TEXTS_H
#define FBD_JOBS_TEXTS_H

#include "jobs/launcher.h"

/* The first three inputs of the tasks in worker/protocol.h. All zero for no files. */
typedef struct fbd_texts {
    fbd_spool options, index, bytes;
} fbd_texts;

static inline bool fbd_texts_are_given(const fbd_texts *texts) { return texts->index.size > 0; }

/* Creates *params from json and the files' contents. font_id may be "" if json names the font. Sets *warnings to an
 * array of diagnostics. */
bool fbd_texts_add(fbd_launcher *launcher, fbd_texts *texts, const char *json, size_t size, const char *font_id,
                   fb_params **params, json_t **warnings, fbd_problem *problem);

/* Returns the source locations of codepoints, as an array of {codepoint, character, file, line, key}, or NULL. */
json_t *fbd_texts_locate(fbd_launcher *launcher, fbd_texts *texts, const json_t *codepoints, fbd_problem *problem);

/* Leaves it zeroed. */
/* Returns an array of diagnostics with the file and line of each item that the files have, or NULL. */
json_t *fbd_texts_locate_diagnostics(fbd_launcher *launcher, fbd_texts *texts, const json_t *records,
                                     fbd_problem *problem);

void fbd_texts_release(fbd_texts *texts);

#endif

/* Builds a job's bake spec: its canonical parameters, inputs and key. Nothing here parses a font. */
#ifndef FBD_JOBS_BAKE_SPEC_H
#define FBD_JOBS_BAKE_SPEC_H

#include "store/store.h"

/* Takes ownership of bytes, hashes them, and prepends the upload to spec->uploads. */
bool fbd_bake_spec_add_upload(fbd_bake_spec *spec, fb_input_kind kind, fbd_spool *bytes, const char *file_name,
                              fbd_problem *problem);

/* Fills in the canonical parameters, the inputs and the key. */
bool fbd_bake_spec_set_params(fbd_bake_spec *spec, const fb_params *params, const char *fingerprint,
                              fbd_problem *problem);

/* The same from stored parameters. It keeps key, even if the fingerprint has changed. */
bool fbd_bake_spec_parse(fbd_bake_spec *spec, const char *key, const char *json, fbd_problem *problem);

/* Reads only the inputs, which suffices to transfer an atlas but not to bake it. json may come from a newer release. */
bool fbd_bake_spec_parse_unvalidated(fbd_bake_spec *spec, const char *key, const char *json, fbd_problem *problem);

/* Sets the estimated cost in seconds. The uploads must be described. Reads the store. */
void fbd_bake_spec_estimate_cost(fbd_bake_spec *spec, fbd_store *store);

/* Leaves it zeroed. */
void fbd_bake_spec_release(fbd_bake_spec *spec);

#endif

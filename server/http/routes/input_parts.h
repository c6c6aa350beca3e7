/* Turns the input parts of a bake request into the bake spec's uploads, and references them in the parameters. */
#ifndef FBD_HTTP_ROUTES_INPUT_PARTS_H
#define FBD_HTTP_ROUTES_INPUT_PARTS_H

#include "http/request/body.h"
#include "store/store.h"

/* Hashes the input parts and moves them to spec. Replaces their file names in the part "params" with their ids. */
bool fbd_input_parts_move_to_spec(fbd_body *body, fbd_bake_spec *spec, fbd_problem *problem);

/* The id of the part "font" after that call, or "". */
const char *fbd_input_parts_get_font_id(const fbd_body *body);

/* Adds the ids of the font, fallback and lock parts to params. Fails if params then has no font. */
bool fbd_input_parts_add_to_params(const fbd_body *body, fb_params *params, fbd_problem *problem);

#endif

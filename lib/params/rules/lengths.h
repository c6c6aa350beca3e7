/* `scale_lengths`: a copy of the parameters for each size, with its lengths multiplied by that size's scale. */
#ifndef FB_PARAMS_RULES_LENGTHS_H
#define FB_PARAMS_RULES_LENGTHS_H

#include "params/params.h"

/* Creates the copy for each size in params->resolved.scaled. The copies share all but the lengths with params, so
 * params must not change until they are released. Release them after a failure too. */
fb_code fb_params_create_scaled(fb_params *params, fb_error *err);
void fb_params_release_scaled(fb_params *params);

#endif

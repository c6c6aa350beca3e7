/* The files that the caller gives to a bake. */
#ifndef FB_GLYPHS_INPUTS_H
#define FB_GLYPHS_INPUTS_H

#include "base/image.h"
#include "fontbake.h"

typedef struct fb_inputs {
    const fb_input_data *items;
    size_t count;
} fb_inputs;

/* Fails unless every input that the parameters name is given. The functions below assume that it succeeded. */
fb_code fb_check_inputs(const fb_inputs *inputs, const fb_params *params, fb_error *err);
const fb_input_data *fb_find_input(const fb_inputs *inputs, const char *id);
/* Decodes a PNG into straight RGBA. `field` is the JSON pointer for errors. Free image->texels. */
fb_code fb_read_input_image(const fb_inputs *inputs, const char *id, const char *field, fb_image *image, fb_error *err);

#endif

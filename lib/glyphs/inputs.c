/* Matches the files that a bake is given with the inputs that its parameters name. */
#include "glyphs/inputs.h"
#include "base/error.h"
#include "png/reader.h"

#include <stdlib.h>
#include <string.h>

const fb_input_data *fb_find_input(const fb_inputs *inputs, const char *id) {
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i].id, id) == 0) return &inputs->items[i];
    return NULL;
}

fb_code fb_read_input_image(const fb_inputs *inputs, const char *id, const char *field, fb_image *image,
                            fb_error *err) {
    const fb_input_data *file = fb_find_input(inputs, id);
    return fb_read_png(file->data, file->size, field, image, err);
}

fb_code fb_check_inputs(const fb_inputs *inputs, const fb_params *params, fb_error *err) {
    fb_input_ref *refs = NULL;
    size_t count = 0;
    fb_code code = fb_params_inputs(params, &refs, &count, err);
    for (size_t i = 0; code == FB_OK && i < count; i++)
        if (!fb_find_input(inputs, refs[i].id))
            code = fb_fail(err, FB_INVALID, refs[i].pointer, "%s %s is named, but its file is not given",
                           fb_input_kind_name(refs[i].kind), refs[i].id);
    free(refs);
    return code;
}

#include "base/error.h"
#include "base/json.h"
#include "png/reader.h"

#include <stdlib.h>

fb_code fb_image_describe(const fb_input_data *file, char **json, fb_error *err) {
    fb_image image;
    fb_code code = fb_read_png(file->data, file->size, "", &image, err);
    if (code != FB_OK) return code;
    free(image.texels);
    json_t *description = json_pack("{ss sI si si}", "id", file->id, "size", (json_int_t)file->size, "width",
                                    image.width, "height", image.height);
    return fb_json_finish(description, JSON_COMPACT, json, err);
}

/* The input is a PNG file. If it can be read, it has the size that its header gave, and is resized as an icon is. */
#include "effects/resize.h"
#include "fuzz.h"
#include "png/reader.h"

#include <stdlib.h>

enum { MAX_TEXELS = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int32_t width = 0, height = 0;
    fb_image image, icon;
    fb_error err = {0};
    if (!accepted(fb_measure_png(data, size, "", &width, &height, &err), &err) || width * height > MAX_TEXELS ||
        !accepted(fb_read_png(data, size, "", &image, &err), &err))
        return 0;
    REQUIRE(image.width == width && image.height == height && image.channels == 4);
    REQUIRE(fb_image_create(&icon, 7, 5, 4));
    fb_resize_image(&image, &icon);
    free(icon.texels);
    free(image.texels);
    return 0;
}

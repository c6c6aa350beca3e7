#include "base/image.h"

#include "base/array.h"
#include "platform/platform.h"

bool fb_image_create(fb_image *image, int32_t width, int32_t height, int32_t channels) {
    size_t stride = (size_t)width * (size_t)channels;
    *image = (fb_image){fb_allocate(stride * (size_t)height, 1), width, height, channels, stride};
    if (image->texels) fb_platform_advise_write(image->texels, stride * (size_t)height);
    return image->texels != NULL;
}

/* A page as an embedded Texture2D: hexadecimal texels, bottom row first, with each mip level after the previous one. */
#include "export/unity/unity.h"
#include "platform/platform.h"

#include <stdio.h>

/* Values of TextureFormat. */
enum { FORMAT_ALPHA8 = 1, FORMAT_RGBA32 = 4 };

enum { BLOCK_SIZE = 16 };
typedef uint8_t byte_block __attribute__((vector_size(BLOCK_SIZE)));

static inline byte_block get_hex_digits(byte_block nibbles) {
    return nibbles + '0' + ((byte_block)(nibbles > 9) & ('a' - '0' - 10));
}

/* Encodes count (at most BLOCK_SIZE) bytes that lie `step` apart. */
static inline void encode_hex_block(const uint8_t *bytes, size_t step, size_t count, uint8_t *digits) {
    byte_block block = {0};
    if (step == 1)
        memcpy(&block, bytes, count);
    else
        for (size_t i = 0; i < count; i++) block[i] = bytes[i * step];
    const byte_block high = get_hex_digits(block >> 4), low = get_hex_digits(block & 15);
    const byte_block interleaved[2] = {
        __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
        __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
    memcpy(digits, interleaved, 2 * count);
}

/* With a texel_size of 1, writes the image's last channel. */
static void write_texels(const fb_image *image, int32_t texel_size, fb_buffer *out) {
    size_t row_size = (size_t)image->width * (size_t)texel_size, step = (size_t)(image->channels / texel_size);
    uint8_t *digits = fb_buffer_extend(out, 2 * row_size * (size_t)image->height);
    for (int32_t y = image->height - 1; digits && y >= 0; y--, digits += 2 * row_size) {
        const uint8_t *row = fb_image_get_texel(image, 0, y) + step - 1;
        size_t x = 0;
        for (; x + BLOCK_SIZE <= row_size; x += BLOCK_SIZE)
            encode_hex_block(row + x * step, step, BLOCK_SIZE, digits + 2 * x);
        if (x < row_size) encode_hex_block(row + x * step, step, row_size - x, digits + 2 * x);
    }
}

size_t fb_unity_get_texture_size(const fb_atlas_data *atlas) {
    size_t texel_count = 0;
    for (int32_t level = 0; level <= atlas->fonts->params->atlas.mipmaps; level++)
        texel_count += (size_t)(atlas->page_width >> level) * (size_t)(atlas->page_height >> level);
    return texel_count * (fb_atlas_has_colors(atlas) ? 4 : 1);
}

static void write_texture(const fb_atlas_data *atlas, int32_t page_index, fb_buffer *out) {
    const fb_atlas_options *options = &atlas->fonts->params->atlas;
    const fb_page *page = &atlas->pages[page_index];
    bool has_colors = fb_atlas_has_colors(atlas);
    int32_t texel_size = has_colors ? 4 : 1;
    size_t data_size = fb_unity_get_texture_size(atlas);

    fb_unity_object texture = {FB_UNITY_TEXTURE, fb_unity_get_texture_id(page_index), ""};
    snprintf(texture.name, sizeof texture.name, "%s Atlas %d", options->name, page_index);
    fb_unity_begin_object(&texture, NULL, out);
    fb_buffer_format(out,
                     "  m_ImageContentsHash:\n"
                     "    serializedVersion: 2\n"
                     "    Hash: 00000000000000000000000000000000\n"
                     "  m_ForcedFallbackFormat: 4\n"
                     "  m_DownscaleFallback: 0\n"
                     "  serializedVersion: 2\n"
                     "  m_Width: %d\n"
                     "  m_Height: %d\n"
                     "  m_CompleteImageSize: %zu\n"
                     "  m_TextureFormat: %d\n"
                     "  m_MipCount: %d\n"
                     "  m_IsReadable: 0\n"
                     "  m_StreamingMipmaps: 0\n"
                     "  m_StreamingMipmapsPriority: 0\n"
                     "  m_AlphaIsTransparency: 0\n"
                     "  m_ImageCount: 1\n"
                     "  m_TextureDimension: 2\n"
                     "  m_TextureSettings:\n"
                     "    serializedVersion: 2\n"
                     "    m_FilterMode: %d\n" /* Point or bilinear. */
                     "    m_Aniso: 1\n"
                     "    m_MipBias: 0\n"
                     "    m_WrapU: 1\n" /* Clamp. */
                     "    m_WrapV: 1\n"
                     "    m_WrapW: 1\n"
                     "  m_LightmapFormat: 0\n"
                     "  m_ColorSpace: %d\n" /* Linear or sRGB. */
                     "  image data: %zu\n"
                     "  _typelessdata: ",
                     atlas->page_width, atlas->page_height, data_size, has_colors ? FORMAT_RGBA32 : FORMAT_ALPHA8,
                     1 + options->mipmaps, options->type != FB_TYPE_MONO, has_colors, data_size);
    for (int32_t level = 0; level <= options->mipmaps; level++)
        write_texels(fb_page_level(page, level), texel_size, out);
    fb_buffer_append_text(out, "\n"
                               "  m_StreamData:\n"
                               "    offset: 0\n"
                               "    size: 0\n"
                               "    path: \n");
}

void fb_unity_write_textures(const fb_atlas_data *atlas, fb_buffer *out) {
    /* Reserves all the memory first, because page faults cost more than the encoding. */
    enum { MAX_FIELDS_SIZE = 2048 };
    size_t capacity = (size_t)atlas->page_count * (2 * fb_unity_get_texture_size(atlas) + MAX_FIELDS_SIZE);
    uint8_t *reserved = capacity > 0 ? fb_buffer_extend(out, capacity) : NULL;
    if (!reserved) return;
    out->size -= capacity;
    fb_platform_advise_write(reserved, capacity);
    for (int32_t page = 0; page < atlas->page_count; page++) write_texture(atlas, page, out);
}

/* A page and its mip levels, plain or in blocks, by the KTX 2.0 and Khronos Data Format 1.3 specifications. */
#include "base/error.h"
#include "export/export.h"
#include "texture/texture.h"

enum { HEADER_BYTES = 80, LEVEL_ENTRY_BYTES = 24, BLOCK_HEADER_BYTES = 24, SAMPLE_BYTES = 16 };
enum { VK_R8_UNORM = 9, VK_R8G8B8_UNORM = 23, VK_R8G8B8A8_UNORM = 37, VK_R8G8B8A8_SRGB = 43 };
enum { DF_VERSION_1_3 = 2, DF_MODEL_RGBSDA = 1, DF_PRIMARIES_BT709 = 1, DF_TRANSFER_LINEAR = 1, DF_TRANSFER_SRGB = 2 };
enum { DF_FLAG_PREMULTIPLIED = 1, DF_CHANNEL_ALPHA = 15, DF_SAMPLE_LINEAR = 0x10 };

/* Channel 0 is BC4's only one, and ETC2's red. */
static const struct block_format {
    const fb_block_codec *codec;
    uint32_t vulkan_format, color_model;
} block_formats[] = {[FB_TEXTURE_BC4] = {&fb_bc4, 139, 131}, [FB_TEXTURE_EAC] = {&fb_eac, 153, 161}};

static const uint8_t identifier[] = {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};
static const char writer_entry[] = "KTXwriter\0fontbake";

/* Little-endian, of at most 8 bytes. */
static void put_integer(fb_buffer *out, uint64_t value, size_t size) {
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
    fb_buffer_append(out, bytes, size);
}

static size_t round_up(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

/* NULL for plain texels. */
static const struct block_format *get_block_format(const fb_params *params) {
    return params->atlas.texture == FB_TEXTURE_PLAIN ? NULL : &block_formats[params->atlas.texture];
}

static size_t get_image_bytes(const fb_params *params, int32_t width, int32_t height) {
    if (get_block_format(params))
        return (size_t)(width / FB_BLOCK_SIDE) * (size_t)(height / FB_BLOCK_SIDE) * FB_BLOCK_BYTES;
    return (size_t)width * (size_t)height * (size_t)params->resolved.channels;
}

static size_t get_level_bytes(const fb_page_part *part, int32_t level) {
    const fb_image *image = fb_page_level(part->page, level);
    return get_image_bytes(part->params, image->width, image->height);
}

static size_t get_descriptor_bytes(const fb_page *page) {
    return 4 + BLOCK_HEADER_BYTES + SAMPLE_BYTES * (size_t)page->image.channels;
}

static uint32_t get_vulkan_format(const fb_page *page) {
    if (page->image.channels < 4) return page->image.channels == 1 ? VK_R8_UNORM : VK_R8G8B8_UNORM;
    return page->content == FB_PAGE_COLORS ? VK_R8G8B8A8_SRGB : VK_R8G8B8A8_UNORM;
}

static void put_header(const fb_page *page, const struct block_format *blocks, int32_t level_count, fb_buffer *out) {
    fb_buffer_append(out, identifier, sizeof identifier);
    put_integer(out, blocks ? blocks->vulkan_format : get_vulkan_format(page), 4);
    put_integer(out, 1, 4); /* typeSize */
    put_integer(out, (uint64_t)page->image.width, 4);
    put_integer(out, (uint64_t)page->image.height, 4);
    put_integer(out, 0, 8); /* No depth and no layers. */
    put_integer(out, 1, 4); /* faceCount */
    put_integer(out, (uint64_t)level_count, 4);
    put_integer(out, 0, 4); /* No supercompression. */
}

/* The end of a descriptor whose one sample is a whole block. */
static void put_block_sample(fb_buffer *out) {
    put_integer(out, FB_BLOCK_SIDE - 1, 1);
    put_integer(out, FB_BLOCK_SIDE - 1, 1);
    put_integer(out, 0, 2);                      /* A block has no third or fourth dimension. */
    put_integer(out, FB_BLOCK_BYTES, 8);         /* The bytes of each plane; there is one. */
    put_integer(out, 0, 2);                      /* bitOffset */
    put_integer(out, 8 * FB_BLOCK_BYTES - 1, 1); /* bitLength, less 1. */
    put_integer(out, 0, 1);                      /* channelType */
    put_integer(out, 0, 8);                      /* samplePosition and sampleLower */
    put_integer(out, UINT32_MAX, 4);             /* sampleUpper */
}

static void put_descriptor(const fb_page *page, const struct block_format *blocks, fb_buffer *out) {
    bool srgb = page->content == FB_PAGE_COLORS;
    put_integer(out, get_descriptor_bytes(page), 4);
    put_integer(out, 0, 4); /* Khronos's basic block. */
    put_integer(out, DF_VERSION_1_3, 2);
    put_integer(out, get_descriptor_bytes(page) - 4, 2);
    put_integer(out, blocks ? blocks->color_model : DF_MODEL_RGBSDA, 1);
    put_integer(out, DF_PRIMARIES_BT709, 1);
    put_integer(out, srgb ? DF_TRANSFER_SRGB : DF_TRANSFER_LINEAR, 1);
    put_integer(out, page->content == FB_PAGE_PREMULTIPLIED ? DF_FLAG_PREMULTIPLIED : 0, 1);
    if (blocks) {
        put_block_sample(out);
        return;
    }
    put_integer(out, 0, 4);                              /* A block is one texel. */
    put_integer(out, (uint64_t)page->image.channels, 8); /* The bytes of each plane; there is one. */
    for (uint64_t channel = 0; channel < (uint64_t)page->image.channels; channel++) {
        put_integer(out, 8 * channel, 2); /* bitOffset */
        put_integer(out, 7, 1);           /* bitLength, less 1. */
        put_integer(out, channel < 3 ? channel : DF_CHANNEL_ALPHA | (srgb ? DF_SAMPLE_LINEAR : 0), 1);
        put_integer(out, 0, 8);   /* samplePosition and sampleLower */
        put_integer(out, 255, 4); /* sampleUpper */
    }
}

fb_code fb_check_ktx2(const fb_baked_font *font, fb_error *err) {
    size_t bytes = HEADER_BYTES;
    for (int32_t level = 0; level <= font->params->atlas.mipmaps; level++)
        bytes += get_image_bytes(font->params, font->atlas->page_width >> level, font->atlas->page_height >> level);
    if (bytes <= FB_MAX_FILE_BYTES) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/formats",
                   "a ktx2 page of %dx%d would pass the limit of %zu MiB a file; use smaller pages, or leave ktx2 out",
                   font->atlas->page_width, font->atlas->page_height, FB_MAX_FILE_BYTES >> 20);
}

/* A field's value on the outline, or 0 for a bitmap. */
static int32_t get_edge_value(const fb_params *params) {
    if (!fb_type_is_field(params->atlas.type)) return 0;
    return 1 + (int32_t)(FB_BLOCK_WHITE * (0.5 - params->atlas.range_middle / params->atlas.range));
}

static fb_code put_level(const fb_page_part *part, int32_t level, fb_buffer *out, fb_error *err) {
    const fb_image *image = fb_page_level(part->page, level);
    const struct block_format *blocks = get_block_format(part->params);
    if (blocks) {
        fb_compression options = {.codec = blocks->codec,
                                  .edge = get_edge_value(part->params),
                                  .slope = (int32_t)((FB_BLOCK_WHITE << level) / part->params->atlas.range),
                                  .fitted = part->params->atlas.effort == FB_EFFORT_BEST,
                                  .threads = part->threads,
                                  .should_continue = part->should_continue,
                                  .context = part->context};
        return fb_compress_blocks(image, &options, out, err);
    }
    fb_buffer_append(out, image->texels, get_level_bytes(part, level));
    return FB_OK;
}

fb_code fb_encode_ktx2(const fb_page_part *part, fb_buffer *out, fb_error *err) {
    const fb_page *page = part->page;
    const struct block_format *blocks = get_block_format(part->params);
    int32_t mipmaps = part->params->atlas.mipmaps;
    size_t descriptor_offset = HEADER_BYTES + LEVEL_ENTRY_BYTES * (size_t)(mipmaps + 1);
    size_t entries_offset = descriptor_offset + get_descriptor_bytes(page),
           entries_bytes = round_up(4 + sizeof writer_entry, 4);
    /* The index starts with the largest level and the data with the smallest, each at a multiple of 4 and of a texel
     * or block. */
    size_t offsets[FB_MAX_MIPMAPS + 1] = {0}, end = entries_offset + entries_bytes;
    for (int32_t level = mipmaps; level >= 0; level--) {
        offsets[level] = round_up(end, blocks ? FB_BLOCK_BYTES : page->image.channels == 3 ? 12 : 4);
        end = offsets[level] + get_level_bytes(part, level);
    }
    put_header(page, blocks, mipmaps + 1, out);
    put_integer(out, descriptor_offset, 4);
    put_integer(out, get_descriptor_bytes(page), 4);
    put_integer(out, entries_offset, 4);
    put_integer(out, entries_bytes, 4);
    put_integer(out, 0, 8); /* The offset and size of supercompression's data. */
    put_integer(out, 0, 8);
    for (int32_t level = 0; level <= mipmaps; level++) {
        put_integer(out, offsets[level], 8);
        put_integer(out, get_level_bytes(part, level), 8);
        put_integer(out, get_level_bytes(part, level), 8); /* The same uncompressed. */
    }
    put_descriptor(page, blocks, out);
    put_integer(out, sizeof writer_entry, 4);
    fb_buffer_append(out, writer_entry, sizeof writer_entry);
    for (int32_t level = mipmaps; level >= 0; level--) {
        while (!out->failed && out->size < offsets[level]) put_integer(out, 0, 1);
        fb_code code = put_level(part, level, out, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}

/* Bitmap fonts: their sizes, their line metrics at each, and their texels. */
#include "base/error.h"
#include "font/glyph_images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int32_t fb_get_strike_size(FT_Face ft, int strike) {
    const FT_Bitmap_Size *size = &ft->available_sizes[strike];
    return FB_MAX(size->y_ppem > 0 ? (int32_t)((size->y_ppem + 32) / 64) : size->height, 1);
}

/* Editors save bitmap fonts as TrueType with empty outlines, except for the three glyphs that each font starts with. */
static bool has_outlines(FT_Face ft) {
    enum { STANDARD_GLYPHS = 3 };
    if (!FT_IS_SCALABLE(ft)) return false;
    for (FT_Long index = STANDARD_GLYPHS; index < ft->num_glyphs; index++)
        if (FT_Load_Glyph(ft, (FT_UInt)index, FT_LOAD_NO_SCALE) || ft->glyph->outline.n_points > 0) return true;
    return ft->num_glyphs <= STANDARD_GLYPHS;
}

fb_code fb_face_find_strikes(fb_face *face, int32_t index, fb_error *err) {
    if (fb_face_has_table(face, FT_MAKE_TAG('s', 'b', 'i', 'x'))) {
        face->ft->face_flags |= FT_FACE_FLAG_COLOR; /* It was opened without the table. */
        FT_Error error =
            FT_New_Memory_Face(face->library, face->file.data, (FT_Long)face->file.size, index, &face->color_strikes);
        return error ? fb_face_fail(face, error, err, "the font's sbix table is damaged") : FB_OK;
    }
    if (!FT_HAS_FIXED_SIZES(face->ft)) return FB_OK;
    if (fb_face_has_table(face, FT_MAKE_TAG('C', 'B', 'D', 'T')))
        face->color_strikes = face->ft;
    else
        face->is_bitmap_font = !has_outlines(face->ft);
    /* FreeType chooses only among the Unicode maps. What another map gives is checked once the characters are known. */
    if (!FT_IS_SFNT(face->ft) && !face->ft->charmap && face->ft->num_charmaps > 0)
        FT_Set_Charmap(face->ft, face->ft->charmaps[0]);
    return FB_OK;
}

static bool is_divisor(int32_t strike_px, double size_px) {
    return size_px == floor(size_px) && (int32_t)size_px % strike_px == 0;
}

/* The largest of which the size is a multiple. Failing that the nearest, to measure a font that gives no glyph. */
static int find_strike(FT_Face ft, double size_px) {
    int best = 0;
    for (int strike = 1; strike < ft->num_fixed_sizes; strike++) {
        int32_t size = fb_get_strike_size(ft, strike), best_size = fb_get_strike_size(ft, best);
        bool is_exact = is_divisor(size, size_px), is_best_exact = is_divisor(best_size, size_px);
        if (is_exact != is_best_exact ? is_exact : fabs(size - size_px) < fabs(best_size - size_px)) best = strike;
    }
    return best;
}

bool fb_face_supports_size(const fb_face *face, double size_px) {
    return is_divisor(fb_get_strike_size(face->ft, find_strike(face->ft, size_px)), size_px);
}

int32_t fb_face_find_next_size(const fb_face *face, int32_t size_px) {
    int32_t next = 0;
    for (int strike = 0; strike < face->ft->num_fixed_sizes; strike++) {
        int32_t size = fb_get_strike_size(face->ft, strike);
        if (size > size_px && (next == 0 || size < next)) next = size;
    }
    return next;
}

void fb_face_get_strike_line_metrics(fb_face *face, double size_px, fb_face_info *info) {
    int strike = find_strike(face->ft, size_px);
    if (FT_Select_Size(face->ft, strike)) return; /* Loading a glyph reports it. */
    const FT_Size_Metrics *metrics = &face->ft->size->metrics;
    double em = fb_get_strike_size(face->ft, strike);
    info->line_height = (double)metrics->height / 64 / em;
    info->ascender = (double)metrics->ascender / 64 / em;
    info->descender = (double)metrics->descender / 64 / em;
    if (metrics->height <= 0) {
        info->line_height = 1;
        info->ascender = round(em * 0.8) / em;
        info->descender = info->ascender - 1;
    }
    /* The middle of the second row below the baseline, one texel thick. */
    info->underline_y = -1.5 / em;
    info->underline_thickness = 1 / em;
}

static unsigned get_bits_per_texel(const FT_Bitmap *bitmap) {
    switch (bitmap->pixel_mode) {
    case FT_PIXEL_MODE_MONO: return 1;
    case FT_PIXEL_MODE_GRAY2: return 2;
    case FT_PIXEL_MODE_GRAY4: return 4;
    case FT_PIXEL_MODE_GRAY: return 8;
    default: return 0;
    }
}

/* Each texel becomes a square whose side is `multiple`. */
static void copy_texels(const FT_Bitmap *source, unsigned bits, bool hard, int32_t multiple, const fb_image *target) {
    unsigned full = (1U << bits) - 1;
    for (int32_t y = 0; y < target->height; y += multiple) {
        const uint8_t *row = source->buffer + (ptrdiff_t)(y / multiple) * source->pitch;
        uint8_t *coverage = fb_image_get_texel(target, 0, y);
        for (unsigned x = 0; x < source->width; x++) {
            unsigned value = (row[x * bits / 8] >> (8 - bits - x * bits % 8) & full) * 255 / full;
            memset(coverage + (size_t)x * (size_t)multiple, (int)(hard ? value / 128 * 255 : value), (size_t)multiple);
        }
        for (int32_t i = 1; i < multiple; i++)
            memcpy(fb_image_get_texel(target, 0, y + i), coverage, (size_t)target->width);
    }
}

static bool has_texels(const FT_GlyphSlotRec *slot) {
    return slot->format == FT_GLYPH_FORMAT_BITMAP && slot->bitmap.width > 0 && slot->bitmap.rows > 0;
}

fb_code fb_face_copy_slot(const fb_face *face, bool hard, int32_t multiple, fb_shape *shape, fb_error *err) {
    const FT_GlyphSlotRec *slot = face->ft->glyph;
    if (!has_texels(slot)) return FB_OK;
    unsigned bits = get_bits_per_texel(&slot->bitmap);
    if (bits == 0 || slot->bitmap.width > FB_MAX_PAGE_SIDE || slot->bitmap.rows > FB_MAX_PAGE_SIDE)
        return fb_face_fail(face, FT_Err_Invalid_Glyph_Format, err, "a bitmap of the font cannot be read");
    fb_box box = {slot->bitmap_left * multiple, slot->bitmap_top * multiple, (int32_t)slot->bitmap.width * multiple,
                  (int32_t)slot->bitmap.rows * multiple};
    if (box.width > FB_MAX_PAGE_SIDE || box.height > FB_MAX_PAGE_SIDE)
        return fb_fail(err, FB_LIMIT, "/size",
                       "a glyph is %dx%d at %d times its size, past the largest page; lower the size", box.width,
                       box.height, multiple);
    fb_code code = fb_shape_create_bitmap(shape, box, 1, err);
    if (code != FB_OK) return code;
    copy_texels(&slot->bitmap, bits, hard, multiple, &shape->bitmap);
    fb_shape_trim(shape);
    return FB_OK;
}

/* FreeType returns a blank for a glyph that a strike omits. That is right only if no strike has ink. */
static fb_code check_blank(fb_face *face, uint32_t index, double size_px, fb_error *err) {
    for (int strike = 0; strike < face->ft->num_fixed_sizes; strike++) {
        if (FT_Select_Size(face->ft, strike) || FT_Load_Glyph(face->ft, index, FT_LOAD_DEFAULT) ||
            !has_texels(face->ft->glyph))
            continue;
        fb_shape other = {0};
        fb_code code = fb_face_copy_slot(face, false, 1, &other, err);
        if (code != FB_OK) return code;
        if (!other.memory) continue;
        free(other.memory);
        return fb_fail(err, FB_INVALID, "/size",
                       "the bitmap font has its glyph %u at size %d, but not at %g; choose another size or charset",
                       index, fb_get_strike_size(face->ft, strike), size_px);
    }
    return FB_OK;
}

fb_code fb_face_copy_glyph(fb_face *face, uint32_t index, double size_px, bool hard, fb_shape *shape, fb_error *err) {
    int strike = find_strike(face->ft, size_px);
    int32_t strike_px = fb_get_strike_size(face->ft, strike);
    FT_Error error = FT_Select_Size(face->ft, strike);
    if (error) return fb_face_fail(face, error, err, "the font's bitmaps of this size are damaged");
    fb_code code = fb_face_load(face, index, FT_LOAD_DEFAULT, err);
    if (code != FB_OK) return code;
    shape->advance_em = (double)face->ft->glyph->advance.x / 64 / strike_px;
    if (!has_texels(face->ft->glyph)) return check_blank(face, index, size_px, err);
    return fb_face_copy_slot(face, hard, FB_MAX((int32_t)size_px / strike_px, 1), shape, err);
}

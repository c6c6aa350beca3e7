/* Renders colour glyphs: bitmaps (CBDT, sbix) scaled to the size, and composited layers (COLR). */
#include "base/error.h"
#include "font/glyph_images.h"

#include <hb-ot.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SIDE = 4 * FB_MAX_SIZE_PX, MAX_LAYERS = 4096, FOREGROUND = 0xffff };

/* Premultiplied; all four go up to 255. */
typedef struct premultiplied_color {
    float red, green, blue, alpha;
} premultiplied_color;

static uint8_t round_to_byte(float value) { return (uint8_t)FB_MIN(value + 0.5F, 255); }

static void store_straight(premultiplied_color mix, uint8_t *texel) {
    texel[3] = round_to_byte(mix.alpha);
    if (texel[3] == 0) return;
    texel[0] = round_to_byte(mix.red * 255 / mix.alpha);
    texel[1] = round_to_byte(mix.green * 255 / mix.alpha);
    texel[2] = round_to_byte(mix.blue * 255 / mix.alpha);
}

static fb_code create_bitmap(fb_shape *shape, uint32_t index, fb_box box, fb_error *err) {
    if (box.width <= MAX_SIDE && box.height <= MAX_SIDE) return fb_shape_create_bitmap(shape, box, 4, err);
    return fb_fail(err, FB_LIMIT, "/size", "colour glyph %u would be %dx%d, and the limit is %d a side; lower the size",
                   index, box.width, box.height, MAX_SIDE);
}

static FT_Error load_color_bitmap(FT_Face ft, int strike, uint32_t index, FT_Int32 flags) {
    FT_Error error = FT_Select_Size(ft, strike);
    return error ? error : FT_Load_Glyph(ft, index, FT_LOAD_COLOR | flags);
}

static bool is_better_strike(int32_t size, int32_t other, double requested_px) {
    return other < requested_px ? size > other : size >= requested_px && size < other;
}

int fb_face_find_color_strike(fb_face *face, uint32_t index, double size_px, bool *unreadable) {
    FT_Face ft = face->color_strikes;
    int best = -1;
    for (int strike = 0; strike < ft->num_fixed_sizes; strike++) {
        if (best >= 0 && !is_better_strike(fb_get_strike_size(ft, strike), fb_get_strike_size(ft, best), size_px))
            continue;
        FT_Error error = load_color_bitmap(ft, strike, index, FT_LOAD_BITMAP_METRICS_ONLY);
        const FT_Bitmap *bitmap = &ft->glyph->bitmap;
        if (!error && (ft->glyph->format != FT_GLYPH_FORMAT_BITMAP || !bitmap->width || !bitmap->rows)) continue;
        if (!error && bitmap->pixel_mode == FT_PIXEL_MODE_BGRA)
            best = strike;
        else
            *unreadable = true;
    }
    return best;
}

/* The interval of the source bitmap, in its texels, whose mean is one target texel. When shrinking it is the target
 * texel's extent. When enlarging it stays one texel long, which interpolates linearly. */
typedef struct window {
    double start, end;
} window;

static window get_window(double center, double scale) {
    double reach = fmax(1, 1 / scale) / 2;
    return (window){center - reach, center + reach};
}

static float get_texel_weight(window span, int32_t texel) {
    return (float)((FB_MIN(span.end, texel + 1) - FB_MAX(span.start, texel)) / (span.end - span.start));
}

/* FreeType's texels are premultiplied, blue first. */
static premultiplied_color compute_mean(const FT_Bitmap *source, window across, window down) {
    premultiplied_color mix = {0};
    for (int32_t y = (int32_t)fmax(down.start, 0); y < down.end && y < (int32_t)source->rows; y++) {
        float row_weight = get_texel_weight(down, y);
        for (int32_t x = (int32_t)fmax(across.start, 0); x < across.end && x < (int32_t)source->width; x++) {
            const uint8_t *texel = source->buffer + (ptrdiff_t)y * source->pitch + (ptrdiff_t)x * 4;
            float weight = row_weight * get_texel_weight(across, x);
            mix.blue += weight * (float)texel[0];
            mix.green += weight * (float)texel[1];
            mix.red += weight * (float)texel[2];
            mix.alpha += weight * (float)texel[3];
        }
    }
    return mix;
}

static fb_box get_scaled_box(const FT_GlyphSlotRec *slot, double scale) {
    double spread = scale > 1 ? 0.5 : 0, left = slot->bitmap_left, top = slot->bitmap_top;
    fb_box box = {.left = (int32_t)floor((left - spread) * scale), .top = (int32_t)ceil((top + spread) * scale)};
    box.width = (int32_t)ceil((left + slot->bitmap.width + spread) * scale) - box.left;
    box.height = box.top - (int32_t)floor((top - slot->bitmap.rows - spread) * scale);
    return box;
}

fb_code fb_face_draw_color_bitmap(fb_face *face, uint32_t index, double size_px, fb_shape *shape, fb_error *err) {
    bool unreadable = false;
    int strike = fb_face_find_color_strike(face, index, size_px, &unreadable);
    FT_Error error = load_color_bitmap(face->color_strikes, strike, index, 0);
    if (error) return fb_face_fail(face, error, err, "the colour bitmap of the font's glyph %u is damaged", index);
    const FT_GlyphSlotRec *slot = face->color_strikes->glyph;
    double scale = size_px / fb_get_strike_size(face->color_strikes, strike);
    fb_box box = get_scaled_box(slot, scale);
    fb_code code = create_bitmap(shape, index, box, err);
    if (code != FB_OK) return code;
    for (int32_t y = 0; y < box.height; y++) {
        window down = get_window(slot->bitmap_top - (box.top - y - 0.5) / scale, scale);
        for (int32_t x = 0; x < box.width; x++) {
            window across = get_window((box.left + x + 0.5) / scale - slot->bitmap_left, scale);
            store_straight(compute_mean(&slot->bitmap, across, down), fb_image_get_texel(&shape->bitmap, x, y));
        }
    }
    fb_shape_trim(shape);
    return FB_OK;
}

/* Unhinted, as hints would move layers against each other. Loading measures the bitmap. */
static fb_code load_layer(fb_face *face, uint32_t index, unsigned number, FT_Int32 flags, hb_ot_color_layer_t *layer,
                          fb_error *err) {
    unsigned count_read = 1;
    hb_ot_color_glyph_get_layers(hb_font_get_face(face->hb), index, number, &count_read, layer);
    if (count_read != 1) return fb_face_fail(face, FT_Err_Invalid_Table, err, "the font's COLR table is damaged");
    return fb_face_load(face, layer->glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP | flags, err);
}

static fb_code measure_layers(fb_face *face, uint32_t index, unsigned count, fb_box *box, fb_error *err) {
    int32_t left = INT32_MAX, right = INT32_MIN, top = INT32_MIN, bottom = INT32_MAX;
    for (unsigned i = 0; i < count; i++) {
        hb_ot_color_layer_t layer;
        fb_code code = load_layer(face, index, i, 0, &layer, err);
        if (code != FB_OK) return code;
        const FT_GlyphSlotRec *slot = face->ft->glyph;
        if (slot->outline.n_points == 0) continue;
        left = FB_MIN(left, slot->bitmap_left);
        right = FB_MAX(right, slot->bitmap_left + (int32_t)slot->bitmap.width);
        top = FB_MAX(top, slot->bitmap_top);
        bottom = FB_MIN(bottom, slot->bitmap_top - (int32_t)slot->bitmap.rows);
    }
    if (left < right && bottom < top) *box = (fb_box){left, top, right - left, top - bottom};
    return FB_OK;
}

/* From the first palette. False if that has no such entry. */
static bool get_palette_color(const fb_face *face, unsigned entry, fb_color *color) {
    unsigned count_read = 1;
    hb_color_t packed = 0;
    hb_ot_color_palette_get_colors(hb_font_get_face(face->hb), 0, entry, &count_read, &packed);
    *color = (fb_color){hb_color_get_red(packed), hb_color_get_green(packed), hb_color_get_blue(packed),
                        hb_color_get_alpha(packed)};
    return count_read == 1;
}

static void composite_layer(const FT_GlyphSlotRec *slot, fb_color color, fb_box box, premultiplied_color *canvas) {
    int32_t left = slot->bitmap_left - box.left, top = box.top - slot->bitmap_top;
    for (int32_t y = FB_MAX(-top, 0); y < (int32_t)slot->bitmap.rows && top + y < box.height; y++)
        for (int32_t x = FB_MAX(-left, 0); x < (int32_t)slot->bitmap.width && left + x < box.width; x++) {
            float alpha = (float)(slot->bitmap.buffer[y * slot->bitmap.pitch + x] * color.alpha) / (255 * 255);
            premultiplied_color *mix = &canvas[(top + y) * box.width + left + x];
            mix->red += ((float)color.red - mix->red) * alpha;
            mix->green += ((float)color.green - mix->green) * alpha;
            mix->blue += ((float)color.blue - mix->blue) * alpha;
            mix->alpha += (255 - mix->alpha) * alpha;
        }
}

static fb_code paint_layers(fb_face *face, uint32_t index, unsigned count, fb_color foreground, fb_box box,
                            premultiplied_color *canvas, fb_error *err) {
    for (unsigned i = 0; i < count; i++) {
        hb_ot_color_layer_t layer;
        fb_color color = foreground;
        fb_code code = load_layer(face, index, i, FT_LOAD_RENDER, &layer, err);
        if (code != FB_OK) return code;
        if (layer.color_index != FOREGROUND && !get_palette_color(face, layer.color_index, &color))
            return fb_face_fail(face, FT_Err_Invalid_Table, err,
                                "the font's palette lacks colour %u, which glyph %u uses", layer.color_index, index);
        if (face->ft->glyph->bitmap.buffer) composite_layer(face->ft->glyph, color, box, canvas);
    }
    return FB_OK;
}

fb_code fb_face_draw_layers(fb_face *face, uint32_t index, fb_color foreground, fb_shape *shape, fb_error *err) {
    unsigned count = hb_ot_color_glyph_get_layers(hb_font_get_face(face->hb), index, 0, NULL, NULL);
    if (count > MAX_LAYERS)
        return fb_face_fail(face, FT_Err_Invalid_Table, err, "the font's glyph %u has %u layers, and the limit is %d",
                            index, count, MAX_LAYERS);
    fb_box box = {0};
    fb_code code = measure_layers(face, index, count, &box, err);
    if (code != FB_OK || box.width == 0) return code;
    code = create_bitmap(shape, index, box, err);
    if (code != FB_OK) return code;
    size_t area = (size_t)box.width * (size_t)box.height;
    premultiplied_color *canvas = fb_allocate(area, sizeof *canvas);
    if (!canvas) return fb_fail_memory(err);
    code = paint_layers(face, index, count, foreground, box, canvas, err);
    for (size_t i = 0; i < area; i++) store_straight(canvas[i], shape->bitmap.texels + 4 * i);
    free(canvas);
    fb_shape_trim(shape);
    return code;
}

/* Glyphs from images. Each is decoded when it is loaded, so only one large image for each thread is in memory. */
#include "glyphs/icons.h"
#include "base/json_pointer.h"
#include "diagnostics/diagnostic.h"
#include "effects/resize.h"
#include "png/reader.h"

#include <math.h>
#include <stdlib.h>

/* An icon at one size. */
typedef struct icon_metrics {
    int32_t image_width, image_height; /* Before scaling. */
    fb_box box;
    double advance_px;
} icon_metrics;

static fb_pointer get_icon_pointer(const fb_glyph_loader *loader, const fb_icon *icon, const char *member) {
    fb_pointer item = fb_pointer_append_index("/icons", (size_t)(icon - loader->params->style.icons.items));
    return fb_pointer_append_key(item.text, member);
}

static fb_code measure_image(const fb_glyph_loader *loader, const fb_icon *icon, icon_metrics *metrics, fb_error *err) {
    const fb_input_data *file = fb_find_input(loader->inputs, icon->image);
    fb_pointer field = get_icon_pointer(loader, icon, "image");
    return fb_measure_png(file->data, file->size, field.text, &metrics->image_width, &metrics->image_height, err);
}

static double get_scaled_width(const icon_metrics *metrics, double height) {
    return fmax(round(metrics->image_width * height / metrics->image_height), 1);
}

/* The advance is rounded before it is scaled, so that it is the same in em at every scale. */
static fb_code measure_icon(const fb_glyph_loader *loader, const fb_icon *icon, const fb_strike *strike,
                            icon_metrics *metrics, fb_error *err) {
    fb_code code = measure_image(loader, icon, metrics, err);
    if (code != FB_OK) return code;
    double scale = strike->params->resolved.length_scale,
           requested_height = icon->height ? icon->height : metrics->image_height;
    double height = fmax(round(requested_height * scale), 1), width = get_scaled_width(metrics, height);
    if (width > FB_MAX_ICON_SIDE || height > FB_MAX_ICON_SIDE) {
        fb_pointer field = get_icon_pointer(loader, icon, "height");
        return fb_fail(err, FB_LIMIT, field.text,
                       "icon U+%04X would be %.0fx%.0f, and the limit is %d a side; give a lower height", icon->code,
                       width, height, FB_MAX_ICON_SIDE);
    }
    double top = round((strike->cap_height_px + height) / 2) - round(icon->offset[1] * scale);
    metrics->box = (fb_box){(int32_t)round(icon->offset[0] * scale), (int32_t)top, (int32_t)width, (int32_t)height};
    metrics->advance_px =
        (icon->advance == FB_DEFAULT_ADVANCE ? get_scaled_width(metrics, requested_height) : icon->advance) * scale;
    return FB_OK;
}

fb_code fb_get_icon_advance(const fb_glyph_loader *loader, const fb_icon *icon, const fb_params *scaled,
                            double *advance_px, fb_error *err) {
    icon_metrics metrics;
    fb_code code = measure_icon(loader, icon, &(fb_strike){.params = scaled}, &metrics, err);
    if (code == FB_OK) *advance_px = metrics.advance_px;
    return code;
}

/* Reads only the headers, so that a small file of a huge image is rejected quickly. */
fb_code fb_check_icon_images(const fb_glyph_loader *loader, fb_error *err) {
    const fb_icons *icons = &loader->params->style.icons;
    uint64_t texels = 0;
    for (size_t i = 0; i < icons->count; i++) {
        icon_metrics metrics;
        fb_code code = measure_image(loader, &icons->items[i], &metrics, err);
        if (code != FB_OK) return code;
        texels += (uint64_t)metrics.image_width * (uint64_t)metrics.image_height;
    }
    if (texels <= FB_MAX_TEXELS) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/icons", "the icons' images exceed the limit of %d Mi texels; save them smaller",
                   (int)(FB_MAX_TEXELS >> 20));
}

fb_code fb_check_scaled_icons(const fb_glyph_loader *loader, const fb_baked_font *font, fb_error *err) {
    const fb_icons *icons = &loader->params->style.icons;
    uint64_t texel_count = 0;
    for (size_t i = 0; i < icons->count; i++)
        for (size_t strike = 0; strike < font->strike_count; strike++) {
            icon_metrics metrics;
            fb_code code = measure_icon(loader, icons->by_code[i], &font->strikes[strike], &metrics, err);
            if (code != FB_OK) return code;
            texel_count += (uint64_t)metrics.box.width * (uint64_t)metrics.box.height;
        }
    if (texel_count <= FB_MAX_TEXELS) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/icons",
                   "the scaled icons total %llu Mi texels, and the limit is %d Mi texels; lower their \"height\", or "
                   "bake fewer icons or sizes",
                   (unsigned long long)((texel_count - 1) >> 20) + 1, (int)(FB_MAX_TEXELS >> 20));
}

static bool has_ink(const fb_image *image) {
    for (size_t i = 3; i < image->stride * (size_t)image->height; i += 4)
        if (image->texels[i] > 0) return true;
    return false;
}

/* Resizes the image to box. A transparent border is kept, since it may be intended. */
static fb_code resize_into_shape(const fb_image *image, fb_box box, fb_shape *shape, fb_error *err) {
    if (!has_ink(image)) return FB_OK;
    fb_code code = fb_shape_create_bitmap(shape, box, 4, err);
    if (code == FB_OK) fb_resize_image(image, &shape->bitmap);
    return code;
}

fb_code fb_load_icon(const fb_glyph_loader *loader, fb_glyph_id glyph, const fb_strike *strike, fb_shape *shape,
                     fb_error *err) {
    const fb_icon *icon = fb_icons_find(&loader->params->style.icons, glyph.index);
    fb_pointer field = get_icon_pointer(loader, icon, "image");
    icon_metrics metrics;
    fb_image image;
    fb_code code = measure_icon(loader, icon, strike, &metrics, err);
    if (code == FB_OK) code = fb_read_input_image(loader->inputs, icon->image, field.text, &image, err);
    if (code != FB_OK) return code;
    shape->advance_em = metrics.advance_px / strike->size_px;
    shape->without_effects = !icon->effects;
    code = resize_into_shape(&image, metrics.box, shape, err);
    free(image.texels);
    return code;
}

static fb_code report_enlarged_icons(const fb_glyph_loader *loader, const fb_baked_font *font, fb_warnings *warnings,
                                     fb_error *err) {
    const fb_icons *icons = &loader->params->style.icons;
    fb_examples enlarged = {0};
    for (size_t i = 0; i < icons->count; i++)
        for (size_t strike = 0; strike < font->strike_count; strike++) {
            icon_metrics metrics;
            fb_code code = measure_icon(loader, icons->by_code[i], &font->strikes[strike], &metrics, err);
            if (code != FB_OK) return code;
            if (metrics.box.height <= metrics.image_height || metrics.box.height % metrics.image_height == 0) continue;
            fb_examples_add_codepoint(&enlarged, icons->by_code[i]->code);
            break;
        }
    if (enlarged.count == 0) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "color_enlarged",
            .field = "/icons",
            .message = "icons blur when enlarged by a non-integer factor; give larger images for {characters of count}",
            .values =
                FB_JSON("{so sI}", "characters", fb_examples_to_json(&enlarged), "count", (json_int_t)enlarged.count),
        });
}

/* Shaped strings are in em, and serve all sizes. */
static fb_code get_common_advance(const fb_glyph_loader *loader, const fb_baked_font *font, const fb_icon *icon,
                                  double *advance_em, fb_error *err) {
    const double tolerance = 1e-4; /* Sizes times scales are rounded. */
    double first_ratio = 0;
    for (size_t i = 0; i < font->strike_count; i++) {
        const fb_strike *strike = &font->strikes[i];
        icon_metrics metrics;
        fb_code code = measure_icon(loader, icon, strike, &metrics, err);
        if (code != FB_OK) return code;
        if (i == 0) *advance_em = metrics.advance_px / strike->size_px;
        double ratio = metrics.advance_px / strike->nominal_px; /* size_by rounds the em. */
        if (i == 0) first_ratio = ratio;
        if (fabs(ratio - first_ratio) > tolerance)
            return fb_fail(err, FB_INVALID, "/strings",
                           "icon U+%04X is in a string, which has one layout for all sizes, but it does not grow "
                           "with them; bake one size, with scale_lengths if there are scales",
                           icon->code);
    }
    return FB_OK;
}

/* Moves the spans, from *next on, that come no later than a line's glyph. */
static void move_pieces(const fb_shaped *shaped, size_t *next, size_t line, size_t glyph, double offset_em) {
    for (; *next < shaped->spans.count; ++*next) {
        fb_shaped_span *span = &shaped->spans.items[*next];
        if (span->line != line || span->before > glyph) return;
        span->x += offset_em;
    }
}

/* Shaping runs before the sizes are known, so it gives icons an advance of 0. */
static fb_code add_advances_to_strings(const fb_glyph_loader *loader, fb_baked_font *font, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    for (size_t line_index = 0, i = 0, span = 0; line_index < repertoire->shaped.lines.count; line_index++) {
        fb_shaped_line *line = &repertoire->shaped.lines.items[line_index];
        double offset_em = 0;
        for (; i < line->glyphs_end; i++) {
            fb_shaped_glyph *shaped = &repertoire->shaped.glyphs.items[i];
            fb_glyph_id glyph = shaped->member ? (fb_glyph_id){0} : repertoire->glyphs.items[shaped->glyph];
            shaped->x += offset_em;
            move_pieces(&repertoire->shaped, &span, line_index, i, offset_em);
            if (!fb_glyph_is_icon(glyph)) continue;
            double advance_em = 0;
            fb_code code = get_common_advance(loader, font, fb_icons_find(&loader->params->style.icons, glyph.index),
                                              &advance_em, err);
            if (code != FB_OK) return code;
            offset_em += advance_em;
        }
        move_pieces(&repertoire->shaped, &span, line_index, i, offset_em);
        line->width += offset_em;
    }
    return FB_OK;
}

fb_code fb_finalize_icons(const fb_glyph_loader *loader, fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    if (loader->params->style.icons.count == 0) return FB_OK;
    fb_code code = report_enlarged_icons(loader, font, warnings, err);
    return code == FB_OK ? add_advances_to_strings(loader, font, err) : code;
}

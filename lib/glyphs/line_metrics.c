/* Enlarges line metrics that a fallback's ink exceeds, or warns if the parameters fix them. */
#include "diagnostics/diagnostic.h"
#include "glyphs/metrics.h"

#include <math.h>

/* Bitmaps' boxes are rounded outwards, so two may share this much while their ink does not meet. */
enum { TOLERANCE_PX = 1 };

typedef struct ink_extreme {
    double px; /* From the baseline. */
    uint32_t glyph;
} ink_extreme;

/* The vertical extent of the ink of a set of glyphs. */
typedef struct ink_extent {
    ink_extreme up, down;
} ink_extent;

typedef struct strike_extents {
    const fb_baked_font *font;
    const fb_strike *strike;
    const fb_shape *shapes;
    ink_extent all, fallbacks;
} strike_extents;

static void extend_extent(ink_extent *ink, uint32_t glyph, double up_px, double down_px) {
    if (up_px > ink->up.px) ink->up = (ink_extreme){up_px, glyph};
    if (down_px > ink->down.px) ink->down = (ink_extreme){down_px, glyph};
}

static void add_glyph(strike_extents *self, uint32_t glyph, double raised_em) {
    const fb_shape *shape = &self->shapes[glyph];
    if (!shape->memory) return;
    double size_px = self->strike->size_px, raised_px = raised_em * size_px;
    bool is_outline = fb_uses_outlines(self->font->params);
    double up_px = raised_px + (is_outline ? shape->outline.max.y * size_px : shape->box.top);
    double down_px = -raised_px + (is_outline ? -shape->outline.min.y * size_px : shape->box.height - shape->box.top);
    extend_extent(&self->all, glyph, up_px, down_px);
    uint32_t face_index = self->font->repertoire.glyphs.items[glyph].font;
    if (face_index > 0 && face_index <= self->font->params->style.fallback.count)
        extend_extent(&self->fallbacks, glyph, up_px, down_px);
}

static strike_extents measure_strike(const fb_baked_font *font, const fb_shapes *shapes, size_t strike_index) {
    const fb_repertoire *repertoire = &font->repertoire;
    strike_extents self = {.font = font,
                           .strike = &font->strikes[strike_index],
                           .shapes = fb_get_strike_shapes(shapes, font, strike_index)};
    for (size_t i = 0; i < repertoire->characters.count; i++)
        add_glyph(&self, repertoire->characters.items[i].glyph, 0);
    for (size_t i = 0; i < repertoire->shaped.glyphs.count; i++)
        if (!repertoire->shaped.glyphs.items[i].member)
            add_glyph(&self, repertoire->shaped.glyphs.items[i].glyph, repertoire->shaped.glyphs.items[i].y);
    return self;
}

/* The extreme of a fallback that exceeds the main font's line, paired with the extreme of all glyphs on the other side.
 */
static ink_extent find_overflowing_extent(const strike_extents *self, double line_px) {
    const fb_face_info *main_face = &self->font->faces[0];
    double base_px = fmin(self->strike->face.ascender * self->strike->size_px, line_px);
    if (main_face->ascender > 0) base_px = fmin(base_px, main_face->ascender * self->strike->size_px);
    ink_extent overflow = {0};
    if (self->fallbacks.up.px > base_px + TOLERANCE_PX) overflow = (ink_extent){self->fallbacks.up, self->all.down};
    if (self->fallbacks.down.px > line_px - base_px + TOLERANCE_PX &&
        self->all.up.px + self->fallbacks.down.px > overflow.up.px + overflow.down.px)
        overflow = (ink_extent){self->all.up, self->fallbacks.down};
    return overflow;
}

static bool do_lines_touch(const strike_extents *self) {
    double line_px = round(self->strike->face.line_height * self->strike->size_px);
    ink_extent ink = find_overflowing_extent(self, line_px);
    return ink.up.px + ink.down.px > line_px + TOLERANCE_PX;
}

/* A lock's metrics are a minimum, so that removing a character does not move the game's text. */
static void enlarge_line(fb_strike *strike, const strike_extents *extents, const fb_lock *lock) {
    bool touches = do_lines_touch(extents);
    double base_px = touches ? ceil(extents->all.up.px) : 0, descent_px = touches ? ceil(extents->all.down.px) : 0;
    for (size_t i = 0; i < lock->line_metrics.count; i++) {
        const fb_lock_line_metrics *locked = &lock->line_metrics.items[i];
        if (locked->size != fb_encode_lock_size(strike->size_px) ||
            strcmp(locked->style, strike->params->style.name) != 0)
            continue;
        base_px = fmax(base_px, locked->base);
        descent_px = fmax(descent_px, locked->line_height - locked->base);
    }
    if (base_px + descent_px <= strike->face.line_height * strike->size_px) return;
    strike->face.line_height = (base_px + descent_px) / strike->size_px;
    if (strike->params->style.base < 0) strike->face.ascender = base_px / strike->size_px;
    strike->has_enlarged_line = true;
}

static fb_code report_touching_lines(const fb_baked_font *font, const strike_extents *extents, fb_warnings *warnings,
                                     fb_error *err) {
    double line_px = round(extents->strike->face.line_height * extents->strike->size_px);
    ink_extent ink = find_overflowing_extent(extents, line_px);
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "lines_touch",
            .field = "/line_height",
            .message = "a fallback's ink makes lines touch at size {size}: line_height is {line_height} px, but "
                       "{tallest} rises {ascent} and {deepest} drops {descent}; omit line_height and base to get "
                       "{required_line_height} and {required_base}, or lower the fallback's scale",
            .values = FB_JSON("{sf sf ss sf ss sf sf sf}", "size", extents->strike->nominal_px, "line_height", line_px,
                              "tallest", fb_get_glyph_label(&font->repertoire, ink.up.glyph).text, "ascent",
                              ceil(ink.up.px), "deepest", fb_get_glyph_label(&font->repertoire, ink.down.glyph).text,
                              "descent", ceil(ink.down.px), "required_line_height",
                              ceil(extents->all.up.px) + ceil(extents->all.down.px), "required_base",
                              ceil(extents->all.up.px)),
            .fix = FB_JSON("{sn sn}", "line_height", "base")});
}

static fb_code report_shared_lines(const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_params *params = font->params;
    bool shared = params->style.size.count > 1 || (params->style.scales.count > 1 && !params->style.scale_lengths);
    if (!shared || (params->style.line_height == 0 && params->style.base < 0)) return FB_OK;
    const char *field = params->style.line_height > 0 ? "/line_height" : "/base";
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){.code = "lines_shared",
                        .field = field,
                        .message = "{parameter} is the same number of pixels at several sizes; bake each size alone, "
                                   "or use scales with scale_lengths",
                        .values = FB_JSON("{ss}", "parameter", field + 1),
                        .fix = params->style.size.count > 1 ? FB_JSON("{sn sn}", "line_height", "base")
                                                            : FB_JSON("{sb}", "scale_lengths", true)});
}

fb_code fb_adjust_line_metrics(fb_baked_font *font, const fb_shapes *shapes, const fb_lock *lock, fb_warnings *warnings,
                               fb_error *err) {
    fb_code code = report_shared_lines(font, warnings, err);
    if (code != FB_OK || font->params->style.fallback.count == 0 || shapes->count == 0) return code;
    for (size_t i = 0; i < font->strike_count; i++) {
        strike_extents extents = measure_strike(font, shapes, i);
        if (font->params->style.line_height == 0)
            enlarge_line(&font->strikes[i], &extents, lock);
        else if (do_lines_touch(&extents))
            return report_touching_lines(font, &extents, warnings, err);
    }
    return FB_OK;
}

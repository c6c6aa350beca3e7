#ifndef FB_TEXT_TEXT_H
#define FB_TEXT_TEXT_H

#include "text/typeface.h"

typedef struct fb_text_settings {
    double size_px;
    double wrap_width_px; /* 0 for no wrapping. */
    bool snap;
    size_t strike; /* The index of the strike that is used for size_px. */
} fb_text_settings;

struct fb_text {
    const fb_typeface *typeface;
    fb_text_settings settings;
    fb_text_metrics metrics;
    FB_ARRAY(fb_quad) outline_quads, quads; /* fb_text_quad gives them in this order. */
    FB_ARRAY(uint32_t) missing;
};

/* Converts em to pixels, rounded if the text snaps. BMFont files round the same product the same way. */
double fb_text_to_pixels(const fb_text *text, double em);

static inline const fb_layout_glyph *fb_text_get_glyph(const fb_text *text, uint32_t glyph) {
    return &text->typeface->glyphs[text->settings.strike * text->typeface->face->glyph_count + glyph];
}

/* Every layout calls fb_text_clear, then for each line adds its glyphs and calls fb_text_end_line. */
void fb_text_clear(fb_text *text);
/* x and y are the pen's position, from the start of the current line's baseline. False when memory runs out. */
bool fb_text_add_glyph(fb_text *text, const fb_layout_glyph *glyph, double x, double y, size_t offset);
void fb_text_end_line(fb_text *text, double width);

#endif

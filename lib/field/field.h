/* Outlines in, distance fields out. */
#ifndef FB_FIELD_FIELD_H
#define FB_FIELD_FIELD_H

#include "base/glyph/outline.h"
#include "base/image.h"
#include "fontbake.h"

typedef enum fb_field_kind { FB_FIELD_SDF, FB_FIELD_PSDF, FB_FIELD_MSDF, FB_FIELD_MTSDF } fb_field_kind;

typedef struct fb_field_options {
    fb_field_kind kind;
    float size_px;  /* Pixels per em. */
    float range_px; /* The distance that the values 0 to 255 span; the edge is at 127.5 and inside is bright. */
    bool fitted;    /* Whether the texels are fitted to the outline, which takes several times as long. */
    bool movable;   /* Whether fitting may move the glyph within its box, by less than a texel. */
} fb_field_options;

/* The result of checking a rendered field. */
typedef struct fb_field_report {
    float thinness;          /* 0 if the field holds every stroke; larger is worse. Comparable between glyphs. */
    float suggested_size_px; /* When thinness is above 0: an em size at which the field would hold them. */
    fb_point shift_px;       /* Offset of the box, right and up, that restores a shifted glyph's position. */
} fb_field_report;

/* One thread's working memory, reused from glyph to glyph. */
typedef struct fb_field_scratch fb_field_scratch;

/* NULL when memory runs out. */
fb_field_scratch *fb_field_scratch_create(void);
void fb_field_scratch_destroy(fb_field_scratch *scratch);

/* The smallest box of whole pixels whose outermost texel centres enclose the outline and half the range around it. */
fb_box fb_field_get_box(const fb_outline *outline, const fb_field_options *options);

/* Writes every texel of target, which has box's size and 1 (sdf, psdf), 3 (msdf) or 4 (mtsdf) channels. box encloses
 * fb_field_get_box's; padding makes it larger. The texels depend on outline, options and box alone.
 * Fails with FB_LIMIT for an outline too complex to render in reasonable time. */
fb_code fb_field_draw(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options, fb_box box,
                      const fb_image *target, fb_field_report *report, fb_error *err);

#endif

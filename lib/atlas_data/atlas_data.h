/* A baked atlas before serialisation: pages, and the fonts that share them. */
#ifndef FB_ATLAS_DATA_ATLAS_DATA_H
#define FB_ATLAS_DATA_ATLAS_DATA_H

#include "base/buffer.h"
#include "base/glyph/face_info.h"
#include "base/glyph/kerning_pair.h"
#include "base/glyph/repertoire.h"
#include "base/image.h"
#include "params/params.h"

enum { FB_FILE_NAME_SIZE = 112 + FB_STYLE_NAME_SIZE };

#define FB_MAX_TEXELS ((uint64_t)256 << 20)
#define FB_NO_SPRITE UINT32_MAX

/* One glyph at one size. */
typedef struct fb_placement {
    double advance_em;
    fb_box box;                 /* With padding and effects. All 0 for a glyph without ink. */
    bool colored;               /* It has colours of its own, and is not to be tinted. */
    int32_t x, y, page;         /* The position of the box's top left corner. */
    uint32_t checksum;          /* CRC-32 of its bitmap or outline, by which a lock identifies it. */
    uint32_t sprite;            /* The index of its image in fb_sprites, or FB_NO_SPRITE. */
    float shift_x, shift_y;     /* Texels, right and up, by which a fitted field lies off its box. Less than 1. */
    int32_t origin_x, origin_y; /* For a PUA glyph: the offset in pixels, right and up, that `box` includes. */
} fb_placement;

/* All glyphs at one size, or the outline layer of those. */
typedef struct fb_strike {
    double size_px;                    /* Per em. */
    double nominal_px;                 /* A size times a scale, which measures what size_by says. */
    const fb_params *params;           /* With the lengths of this size. */
    double cap_height_px;              /* The main font's, as rendered: an integer if it is hinted. Above 0. */
    fb_face_info face;                 /* The main font, with the line metrics of this size. */
    char stem[FB_FILE_NAME_SIZE - 24]; /* The stem of its descriptors' file names. */
    fb_placement *glyphs;              /* One for each of the repertoire's. */
    bool outline_layer;
    bool has_enlarged_line; /* The line metrics were enlarged for a fallback's ink. */
} fb_strike;

/* Whether its images include the outlines and outer shadows, and so the resolved margin. */
static inline bool fb_strike_has_backing(const fb_strike *strike) {
    return strike->outline_layer || !fb_has_outline_layer(&strike->params->style.effects);
}

static inline int32_t fb_get_strike_margin(const fb_strike *strike, int side) {
    return fb_strike_has_backing(strike) ? strike->params->resolved.margin[side] : 0;
}

typedef enum fb_page_content {
    FB_PAGE_VALUES,          /* Coverage or distances, perhaps as the alpha of white. */
    FB_PAGE_COLORS,          /* sRGB, with straight alpha. */
    FB_PAGE_UNMARKED_COLORS, /* The same, for an engine whose GPU must not decode them. */
    FB_PAGE_PREMULTIPLIED
} fb_page_content;

typedef struct fb_page {
    char name[FB_FILE_NAME_SIZE]; /* The file name of its PNG. */
    const uint8_t *png;           /* Once the page is encoded. The atlas owns it. */
    size_t png_size;
    fb_page_content content;
    bool is_alpha_only; /* The page is RGBA and white, and image has only its alpha. */
    fb_image image;
    fb_image mipmaps[FB_MAX_MIPMAPS]; /* Each half the size of the one before. */
} fb_page;

static inline const fb_image *fb_page_level(const fb_page *page, int32_t level) {
    return level == 0 ? &page->image : &page->mipmaps[level - 1];
}

/* The cells of `layout: "grid"`; all 0 without it. Each glyph's box has the cell's size. */
typedef struct fb_grid {
    fb_box cell;
    int32_t step_x, step_y; /* From one cell to the next. */
    int32_t columns, rows;  /* Those used on the first page. */
} fb_grid;

/* Empty without `preshape`. */
typedef struct fb_preshaped {
    fb_buffer texts;      /* One for each string, in UTF-8, and each ended by a NUL. */
    fb_buffer lock_lines; /* With `stable`: the lock's `code` lines. */
} fb_preshaped;

typedef struct fb_atlas_data fb_atlas_data;

/* One font style of the atlas, at all its sizes. */
typedef struct fb_baked_font {
    const fb_atlas_data *atlas;
    const fb_params *params;
    char stem[FB_FILE_NAME_SIZE - 44]; /* NAME, or NAME.STYLE. */
    fb_face_info faces[FB_MAX_FONTS];
    fb_repertoire repertoire;
    fb_kerning_pairs kerning;            /* Between the repertoire's characters, sorted. */
    fb_strike strikes[2 * FB_MAX_SIZES]; /* One for each size; then, if layered, the outline layer of each. */
    size_t strike_count;                 /* Without the layers. */
    bool layered;
    bool has_colored_glyphs;
    fb_preshaped preshaped;
    struct json_t *auto_size; /* The manifest's record of an automatically chosen size, or NULL. */
} fb_baked_font;

struct fb_atlas_data {
    fb_page *pages; /* NULL until they are drawn. */
    int32_t page_count, page_width, page_height;
    fb_grid grid;
    fb_baked_font *fonts; /* At least one. The params of each have the same atlas options. */
    size_t font_count;
};

/* Includes the outline layers. Each strike has its own descriptors. */
static inline size_t fb_count_all_strikes(const fb_baked_font *font) {
    return font->layered ? 2 * font->strike_count : font->strike_count;
}

static inline double fb_get_kerning_em(const fb_baked_font *font, const fb_kerning_pair *pair) {
    const fb_repertoire *repertoire = &font->repertoire;
    uint32_t face_index = repertoire->glyphs.items[repertoire->characters.items[pair->first].glyph].font;
    return (double)pair->amount / font->faces[face_index].units_per_em;
}

/* Whether the pages are RGBA and a font paints them in a colour other than white. */
bool fb_atlas_has_colors(const fb_atlas_data *atlas);

/* "U+0041", or "glyph 36" for a glyph that no character maps to. */
typedef struct fb_glyph_label {
    char text[24];
} fb_glyph_label;
fb_glyph_label fb_get_glyph_label(const fb_repertoire *repertoire, uint32_t glyph);

/* The error of a bake that exceeds FB_MAX_TEXELS. */
fb_code fb_fail_texel_limit(fb_error *err);

/* Frees the pages' texels, and keeps their count and size. */
void fb_release_pages(fb_atlas_data *atlas);
void fb_release_atlas_data(fb_atlas_data *atlas);

#endif

/* An open face, as the files under lib/font share it. */
#ifndef FB_FONT_FACE_H
#define FB_FONT_FACE_H

#include "base/json_pointer.h"
#include "base/ranges.h"
#include "font/font.h"

#include <ft2build.h>
#include <hb.h>
#include FT_FREETYPE_H

struct fb_font {
    const uint8_t *data;
    size_t size;
    char id[FB_HASH_SIZE];
};

typedef struct fb_face {
    struct FT_MemoryRec_ allocator;
    FT_Library library;
    FT_Face ft;
    hb_font_t *hb;     /* Scaled to font units. It reads its tables through ft, when first needed. */
    double size_px;    /* What ft is set to; 0 before the first size. */
    fb_font file;      /* As FreeType reads it: unpacked, and without a byte-order mark. */
    uint8_t *unpacked; /* Holds the file, if that came gzipped. */
    uint16_t *recoded; /* The glyph of each character to U+FFFF, if the font has an older encoding; else NULL. */
    bool has_estimated_line_metrics;
    bool is_bitmap_font;
    FT_Face color_strikes; /* Has the colour strikes, or is NULL. FreeType shows either sbix or outlines, so ft may
                              differ. */
    hb_blob_t *colr;       /* Read when first needed. */
    fb_pointer input_ref;  /* JSON pointer of the parameter object that chose this face: "" for the main font. */
} fb_face;

/* How the glyph that is being loaded is emboldened and slanted; all 0 for neither. */
typedef struct fb_style {
    double embolden_px, size_px;
    FT_Fixed shear;
    bool was_outline; /* Set by the load. */
} fb_style;

struct fb_font_set {
    const fb_params *params;
    hb_language_t language; /* HB_LANGUAGE_INVALID without the parameter, so that the locale has no effect. */
    fb_face faces[FB_MAX_FONTS];
    size_t count;
    uint8_t gamma_curve[256]; /* All 0 until first needed. */
    fb_style style;
};

/* *face starts zeroed except for input_ref, and must not move. Close it also after a failure. */
fb_code fb_face_open(fb_face *face, const fb_font *font, int32_t index, fb_error *err);
void fb_face_close(fb_face *face);

/* Fails with "MESSAGE: FREETYPE'S ERROR", located at the face's font parameter. */
fb_code fb_face_fail(const fb_face *face, FT_Error error, fb_error *err, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Loads a glyph into face->ft->glyph, with linearHoriAdvance in font units. */
fb_code fb_face_load(fb_face *face, uint32_t index, FT_Int32 flags, fb_error *err);

bool fb_face_has_table(const fb_face *face, FT_ULong tag);

/* The glyph that the face maps a character to, or 0. */
uint32_t fb_face_get_glyph(const fb_face *face, uint32_t codepoint);

/* Finds the glyph that substitutes for a space which no font maps. Returns false if the character is not such a
 * space. */
bool fb_font_set_synthesize_space(const fb_font_set *font_set, uint32_t codepoint, fb_glyph_id *glyph);

/* synthetic.c. Applies the font set's style to a loaded outline, whose coordinates have steps_per_em. */
void fb_font_set_style_outline(fb_font_set *font_set, FT_GlyphSlot slot, double steps_per_em);

/* Adds every character that the face maps. False when memory runs out. */
bool fb_face_list_characters(const fb_face *face, fb_ranges *codepoints);

/* recode.c. Sets face->recoded where that is needed, and gives the same map as a `cmap` table, or NULL. */
fb_code fb_face_recode(fb_face *face, fb_error *err);
hb_blob_t *fb_face_create_recoded_cmap(const fb_face *face);

/* Corrects the line metrics in face->ft. */
void fb_face_sanitize_line_metrics(fb_face *face);

/* Sets face->file. */
fb_code fb_container_unpack(fb_face *face, const fb_font *font, const char *at, fb_error *err);

/* Rejects a file that ends, or turns to zeros, before its tables do. FreeType would open it without them. */
fb_code fb_container_check(const fb_font *font, const char *at, fb_error *err);

typedef struct fb_name {
    char text[128]; /* Printable UTF-8; empty if the font has none. */
} fb_name;

fb_name fb_face_get_name(const fb_face *face, unsigned name_id);
fb_name fb_face_get_family(const fb_face *face);
fb_name fb_face_get_style(const fb_face *face);

/* As fb_face_info has it: the family, and the style unless that is the regular one. */
void fb_face_get_full_name(const fb_face *face, char *name, size_t size);

/* For messages, and never empty: the family or, in a font without one, its position among the bake's fonts. */
fb_name fb_face_get_label(const fb_face *face);
/* The same, with the style as in fb_face_get_full_name. */
fb_name fb_face_get_full_label(const fb_face *face);

/* "U+0041", or "glyph 36" for a record without a character. */
fb_name fb_format_record_label(fb_character record, fb_glyph_id glyph);

fb_code fb_face_set_variation(fb_face *face, const fb_variation *variation, fb_error *err);

/* The lists of a font's description; NULL when memory runs out. */
struct json_t *fb_face_describe_axes(const fb_face *face);
struct json_t *fb_face_describe_instances(const fb_face *face);

#endif

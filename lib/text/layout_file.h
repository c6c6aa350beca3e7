/* The layout file: everything that laying out and drawing text needs from an atlas, except its pages. It is a header
 * followed by sections. Each section is a section header and an array of one of the records below, little-endian and
 * padded to 8 bytes, so that a reader can use them in place. A reader skips unknown sections, so a new kind of section
 * needs no new version; a change to a record does. */
#ifndef FB_TEXT_LAYOUT_FILE_H
#define FB_TEXT_LAYOUT_FILE_H

#include "atlas_data/atlas_data.h"
#include "base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the layout file's records are read in place");

#define FB_LAYOUT_MAGIC "FBLY"
#define FB_LAYOUT_NONE UINT32_MAX
enum { FB_LAYOUT_VERSION = 1, FB_LAYOUT_ALIGNMENT = 8 };

typedef enum fb_section_kind {
    FB_SECTION_FACE,       /* One fb_layout_face. */
    FB_SECTION_SIZES,      /* An fb_layout_size for each strike. */
    FB_SECTION_GLYPHS,     /* All glyphs of the first strike, then of the next. */
    FB_SECTION_CHARACTERS, /* By code point. */
    FB_SECTION_PAIRS,      /* By first character, then by second. */
    FB_SECTION_STRINGS,    /* By id. This and the next three come only with `strings`. */
    FB_SECTION_STRING_IDS, /* Their bytes, one id after another. */
    FB_SECTION_LINES,
    FB_SECTION_SHAPED,
    FB_SECTION_OUTLINES, /* Only with an outline layer: a record for each of FB_SECTION_GLYPHS. */
    FB_SECTION_SHIFTS,   /* Only if fitting has moved a glyph: a record for each of FB_SECTION_GLYPHS. */
    FB_SECTION_EDGE,     /* Only with range_middle: one float, the field's value at the edge in place of 0.5. */
    FB_SECTION_COUNT
} fb_section_kind;

typedef struct fb_layout_header {
    char magic[4];
    uint32_t version;
} fb_layout_header;

typedef struct fb_section_header {
    uint32_t kind, record_size;
    uint64_t count;
} fb_section_header;

/* How a page's texels are interpreted. The file stores these numbers. */
typedef enum fb_texel_format {
    FB_TEXELS_STRAIGHT,      /* Colour and alpha, or coverage alone on a page of one channel. */
    FB_TEXELS_PREMULTIPLIED, /* Colour times alpha, and alpha. */
    FB_TEXELS_TWO_MASKS,     /* The glyph in the colours; the glyph and its outline in alpha. */
    FB_TEXELS_DISTANCE,      /* In the last channel. */
    FB_TEXELS_MEDIAN,        /* The distance is the median of the colours. */
    FB_TEXEL_FORMAT_COUNT
} fb_texel_format;

typedef struct fb_layout_face {
    double range_px;
    uint32_t glyph_count, notdef; /* notdef is a glyph, or FB_LAYOUT_NONE. */
    uint32_t page_count, page_width, page_height, channels;
    uint32_t texel_format;  /* An fb_texel_format. */
    uint32_t is_unfiltered; /* 1 if texels are to be enlarged without filtering. */
    char page_stem[72];     /* A page is named STEM_NUMBER.png, with as many digits as the last has. */
} fb_layout_face;

/* A bitmap font's lines differ from size to size. */
typedef struct fb_layout_size {
    double size_px, ascender_em, line_height_em;
} fb_layout_size;

typedef struct fb_layout_glyph {
    double advance_em;
    int32_t left, top; /* As in fb_box, so with padding and effects. */
    uint16_t x, y, width, height;
    uint32_t page;
    uint32_t units_per_em; /* The units per em of its font, for kerning. */
} fb_layout_glyph;

/* As in fb_placement. */
typedef struct fb_layout_shift {
    float x, y;
} fb_layout_shift;

typedef struct fb_layout_character {
    uint32_t codepoint, glyph;
    uint32_t pairs_end; /* Its pairs start at the previous character's pairs_end. */
} fb_layout_character;

typedef struct fb_layout_pair {
    uint32_t second; /* A code point. */
    int32_t amount;  /* Font units. */
} fb_layout_pair;

/* Each `end` is an index into another section, at which the records of the next string or line start. */
typedef struct fb_layout_string {
    uint32_t id_end, lines_end;
} fb_layout_string;

typedef struct fb_layout_line {
    float width_em;
    uint32_t glyphs_end, right_to_left;
} fb_layout_line;

/* As in fb_shaped_glyph. */
typedef struct fb_layout_shaped {
    float x_em, y_em;
    uint32_t glyph, offset;
} fb_layout_shaped;

/* The caller checks out->failed. */
void fb_write_layout_file(const fb_baked_font *font, fb_buffer *out);

#endif

/* Measures a baked font's strings and messages as the target draws them, at its first size. */
#ifndef FB_BOXES_MEASURE_H
#define FB_BOXES_MEASURE_H

#include "atlas_data/atlas_data.h"
#include "diagnostics/warnings.h"
#include "params/boxes.h"

enum { FB_MAX_LISTED_MISSING = 4 };

/* What fb_message leaves out. */
typedef struct fb_message_details {
    size_t first_line;
    double shaped_width;     /* Of a string's widest line, before its advances are rounded. */
    double split_word_width; /* Of the widest word that wrapping has split, or 0. */
    uint32_t font_mask;      /* A bit for each font that a printed character comes from, modulo 32. */
    uint32_t missing[FB_MAX_LISTED_MISSING];
    uint32_t missing_count;                    /* Of distinct characters, up to one more than are listed. */
    uint32_t mixed_word_start, mixed_word_end; /* Byte offsets of the first word from two fonts; equal for none. */
} fb_message_details;

typedef struct fb_measure_options {
    bool with_glyphs, with_line_texts;
    bool checks_characters; /* Finds missing characters in strings, and words from two fonts. */
    double line_height;     /* Replaces the font's, unless it is 0. */
} fb_measure_options;

typedef struct fb_measurements {
    double size_px, line_height, baseline;
    double length_scale;  /* What the boxes were multiplied by. */
    const char *ellipsis; /* "…", "..." or NULL, whichever the atlas can draw. */
    fb_keyed_texts list;
    fb_message *messages; /* These two have an element for each of list.texts. */
    fb_message_details *details;
    FB_ARRAY(fb_message_line) lines;
    FB_ARRAY(fb_message_glyph) glyphs;
    FB_ARRAY(size_t) line_text_offsets; /* For each line, or SIZE_MAX if it is not printable. */
    fb_buffer line_texts;               /* UTF-8, each ended by a NUL. */
} fb_measurements;

/* Needs the glyphs' advances and the preshaped texts, but no pages. Release a zeroed *out also after a failure. */
fb_code fb_measure_font_messages(const fb_baked_font *font, fb_measure_options options, fb_measurements *out,
                                 fb_error *err);
void fb_release_measurements(fb_measurements *measurements);

/* characters.c */
void fb_add_missing_character(fb_message_details *details, uint32_t codepoint);
void fb_check_message_characters(const fb_baked_font *font, const fb_keyed_text *text, fb_message_details *details);

/* overflow.c */
bool fb_is_too_wide(const fb_message *message);
/* Whether the text fits its box only because wrapping has split a word. */
bool fb_has_split_word(const fb_keyed_text *text, const fb_message *message, const fb_message_details *details);
/* Appends the end of a sentence about a message that overflows, such as "is 212 px wide in a box of 180". */
void fb_describe_overflow(const fb_message *message, fb_buffer *out);
/* Adds the warnings text_overflow, word_too_wide and box_unused. */
fb_code fb_warn_about_overflow(const fb_measurements *measurements, fb_warnings *warnings, fb_error *err);

/* json.c. NAME.messages.json. The caller checks out->failed. */
void fb_write_messages_json(const fb_baked_font *font, fb_buffer *out);

#endif

/* One line of a string, split into runs that each have one direction, script and font. */
#ifndef FB_SHAPING_LINE_H
#define FB_SHAPING_LINE_H

#include "font/face.h"

#include <fribidi.h>

typedef struct fb_line_run {
    uint32_t start, end; /* Indices into the line's `text`. */
    uint32_t font;       /* FB_ICON_FONT for a run that is one icon or token marker. */
    hb_script_t script;
    FriBidiLevel level; /* Odd is right to left. */
    uint8_t member;     /* As in fb_origin. `font` is an index into that member's font set. */
} fb_line_run;

/* Zero-initialise it. Its arrays are reused for each line. */
typedef struct fb_line {
    FB_ARRAY(uint32_t) text;    /* Code points. */
    FB_ARRAY(uint32_t) offsets; /* The byte offset of each code point in its string. */
    FB_ARRAY(uint8_t) members;  /* The family member of each code point, as in fb_origin. */
    FB_ARRAY(FriBidiCharType) types;
    FB_ARRAY(FriBidiBracketType) brackets;
    FB_ARRAY(FriBidiLevel) levels;
    FB_ARRAY(fb_line_run) runs;
    fb_direction direction; /* The input: FB_DIRECTION_AUTO, FB_DIRECTION_LTR or FB_DIRECTION_RTL. */
    bool right_to_left;
    bool has_token_markers; /* Whether the FB_MARKER_* noncharacters represent tokens. */
} fb_line;

/* direction.c */
bool fb_has_right_to_left_letter(const char *text);
/* Fills levels and right_to_left from the text. False when memory runs out. */
bool fb_line_find_levels(fb_line *line, const fb_icons *icons);
/* Reorders the runs from logical order to left-to-right order. */
void fb_line_order_runs(fb_line *line);

/* runs.c. Fills `runs` from the text and levels, in logical order. font_sets is indexed by member. False when memory
 * runs out. */
bool fb_line_find_runs(fb_line *line, const fb_font_set *const *font_sets);

/* clusters.c. A cluster is a character with its marks and selectors, or an emoji sequence. */
typedef enum fb_presentation { FB_PRESENT_ANY, FB_PRESENT_TEXT, FB_PRESENT_EMOJI } fb_presentation;

/* The length of the cluster at the start of text (count > 0). */
uint32_t fb_get_cluster_length(const uint32_t *text, size_t count);
fb_presentation fb_get_cluster_presentation(const uint32_t *cluster, size_t length);
/* Whether the face has glyphs for the entire cluster, possibly after composing or decomposing characters. */
bool fb_face_covers(const fb_face *face, const uint32_t *cluster, size_t length);

/* HarfBuzz searches backwards from each mark for its base, so the time for consecutive marks is quadratic. */
enum { FB_MAX_STACKED_MARKS = 256 };

/* Returns the index of the first mark that exceeds that limit, or `count`. */
uint32_t fb_find_mark_overflow(const uint32_t *text, uint32_t count);

#endif

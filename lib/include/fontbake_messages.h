/* Measures the keyed texts of a bake against their boxes. Internal, like fontbake_internal.h. Lengths are pixels at the
 * bake's first size. */
#ifndef FONTBAKE_MESSAGES_H
#define FONTBAKE_MESSAGES_H

#include "fontbake.h"

/* The limits of a message. Each is 0 for none. */
typedef struct fb_text_box {
    double width, height;
    uint32_t max_lines;
} fb_text_box;

/* For a glyph of a family member, `font` also has that member's font index in the atlas, shifted left by this. */
enum { FB_MEMBER_SHIFT = 8 };

typedef struct fb_message_glyph {
    uint32_t font, index; /* As in fb_baked_glyph. For FB_ICON_FONT, index is the icon's code point. */
    float x, y;           /* The glyph's origin, from the left end of its line's baseline. y points down. */
} fb_message_glyph;

typedef struct fb_message_line {
    double width;
    bool is_rtl;
    size_t first_glyph, glyph_count; /* A range of the message's `glyphs`, from left to right. */
} fb_message_line;

/* One string or message as the target draws it: without tags, and with sample values for its placeholders. Of plural
 * forms that are separated by bars, it describes the one that fits worst. */
typedef struct fb_message {
    const char *id, *text; /* As in the parameters. */
    fb_text_box box;
    double width, height; /* Its widest line's width, and line_count times the line height. */
    bool overflows;
    bool is_shortened; /* It is drawn with an ellipsis. */
    size_t line_count;
    const fb_message_line *lines;
    const fb_message_glyph *glyphs; /* NULL unless `with_glyphs` was set. */
} fb_message;

/* text_overflow, word_too_wide, missing_characters, mixed_fonts or box_unused. */
typedef struct fb_message_diagnostic {
    const char *code;
    const char *id;   /* Of the message. For box_unused, the glob that matches no id. */
    const char *text; /* What follows the quoted id in a sentence: "is 212 px wide in a box of 180". */
} fb_message_diagnostic;

typedef struct fb_message_report {
    double size_px, line_height,
        baseline; /* The em, and the distances between baselines and from the top to the first. */
    size_t message_count, diagnostic_count;
    const fb_message *messages;               /* Sorted by id, as strcmp does. */
    const fb_message_diagnostic *diagnostics; /* All of them: by message, then those of the boxes. */
} fb_message_report;

/* Selects, shapes and measures, but neither draws nor packs. A missing character is a diagnostic, whatever `missing`
 * says; other errors of a bake's strings are returned. The entries of every keyed translation file become messages if
 * the JSON for fb_params_parse_with has the member "boxes", even as []. The report borrows params and inputs. */
fb_code fb_measure_messages(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                            const fb_runner *runner, bool with_glyphs, fb_message_report **out, fb_error *err);
void fb_message_report_destroy(fb_message_report *report);

/* Sets *path to a glyph's outline as SVG path data, in pixels from its origin with y down, and with the font's
 * variation, scale, embolden and slant. It is "" for a glyph without an outline, and valid until the next call. */
fb_code fb_message_report_get_path(fb_message_report *report, uint32_t font, uint32_t index, const char **path,
                                   fb_error *err);

#endif

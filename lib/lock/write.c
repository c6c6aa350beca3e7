/* Writes the lock. Its lines are sorted bytewise, so a changed glyph changes one line and moves no other. */
#include "lock/lock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

fb_lock_name fb_get_lock_name(const fb_baked_font *font, const fb_strike *strike, fb_character record) {
    fb_lock_name name;
    fb_glyph_id id = font->repertoire.glyphs.items[record.glyph];
    const char *style = font->params->style.name, *separator = style[0] ? "." : "";
    const char *layer = strike->outline_layer ? ".outline" : "";
    if (record.codepoint == FB_NO_CODEPOINT)
        snprintf(name.text, sizeof name.text, "%u:%u%s%s%s", id.font, fb_get_listed_index(id), separator, style, layer);
    else
        snprintf(name.text, sizeof name.text, "U+%04X%s%s%s", record.codepoint, separator, style, layer);
    return name;
}

static void add_glyphs(const fb_baked_font *font, const fb_strike *strike, fb_buffer *lines) {
    const fb_repertoire *repertoire = &font->repertoire;
    const char *style = font->params->style.name;
    char size[FB_NUMBER_TEXT_SIZE];
    fb_format_number(strike->size_px, size);
    if (strike->has_enlarged_line && !strike->outline_layer)
        fb_buffer_format(lines, "line %s%s%s %ld %ld\n", style, style[0] ? "/" : "", size,
                         lround(strike->face.line_height * strike->size_px),
                         lround(strike->face.ascender * strike->size_px));
    for (size_t i = 0; i < fb_count_records(repertoire); i++) {
        fb_character record = fb_get_record(repertoire, i);
        const fb_placement *glyph = &strike->glyphs[record.glyph];
        if (glyph->box.width == 0 || repertoire->glyphs.items[record.glyph].member) continue;
        fb_lock_name name = fb_get_lock_name(font, strike, record);
        fb_buffer_format(lines, "glyph %s %s %d %d %d %d %d %08x\n", name.text, size, glyph->page, glyph->x, glyph->y,
                         glyph->box.width, glyph->box.height, glyph->checksum);
    }
}

static int compare_lines(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

/* Each of the lines ends in a line feed, which this overwrites. */
static void append_sorted(fb_buffer *lines, fb_buffer *out) {
    FB_ARRAY(char *) starts = {0};
    for (size_t start = 0, end = 0; end < lines->size && !out->failed; end++) {
        if (lines->data[end] != '\n') continue;
        lines->data[end] = 0;
        out->failed = !FB_PUSH(&starts, (char *)lines->data + start);
        start = end + 1;
    }
    if (starts.count > 0) qsort(starts.items, starts.count, sizeof *starts.items, compare_lines);
    for (size_t i = 0; i < starts.count; i++) {
        fb_buffer_append_text(out, starts.items[i]);
        fb_buffer_append_text(out, "\n");
    }
    free(starts.items);
}

void fb_write_lock(const fb_baked_font *font, fb_buffer *out) {
    const fb_params *params = font->params;
    fb_buffer lines = {0};
    fb_buffer_format(&lines, "mipmaps %d\npage %d %d\nspacing %d\ntype %s\n", params->atlas.mipmaps,
                     font->atlas->page_width, font->atlas->page_height, params->atlas.spacing,
                     fb_get_type_name(params->atlas.type));
    for (const fb_baked_font *each = font->atlas->fonts; each < font->atlas->fonts + font->atlas->font_count; each++) {
        for (size_t i = 0; i < fb_count_all_strikes(each); i++) add_glyphs(each, &each->strikes[i], &lines);
        const fb_buffer *codes = &each->preshaped.lock_lines;
        if (codes->size > 0) fb_buffer_append(&lines, codes->data, codes->size);
        out->failed |= codes->failed;
    }
    fb_buffer_format(out, "fontbake lock %d\n", FB_LOCK_VERSION);
    out->failed |= lines.failed;
    append_sorted(&lines, out);
    free(lines.data);
}

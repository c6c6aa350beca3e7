/* Lays out a string that was shaped when the atlas was baked. */
#include "base/error.h"
#include "text/text.h"

#include <math.h>

static const fb_layout_string *find_string(const fb_typeface *typeface, const char *id, size_t size) {
    size_t low = 0, high = typeface->counts[FB_SECTION_STRINGS];
    while (low < high) {
        size_t middle = (low + high) / 2;
        const fb_layout_string *string = &typeface->strings[middle];
        size_t start = middle ? string[-1].id_end : 0, length = string->id_end - start, shared = FB_MIN(size, length);
        int order = shared ? memcmp(id, typeface->string_ids + start, shared) : 0;
        if (order == 0) order = FB_COMPARE(size, length);
        if (order == 0) return string;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static bool emit_line(fb_text *text, size_t index, double widest_em) {
    const fb_typeface *typeface = text->typeface;
    const fb_layout_line *line = &typeface->lines[index];
    double indent = line->right_to_left ? fb_text_to_pixels(text, widest_em - line->width_em) : 0;
    for (size_t i = index ? line[-1].glyphs_end : 0; i < line->glyphs_end; i++) {
        const fb_layout_shaped *glyph = &typeface->shaped[i];
        if (!fb_text_add_glyph(text, fb_text_get_glyph(text, glyph->glyph),
                               indent + fb_text_to_pixels(text, glyph->x_em), -fb_text_to_pixels(text, glyph->y_em),
                               glyph->offset))
            return false;
    }
    fb_text_end_line(text, fb_text_to_pixels(text, line->width_em));
    return true;
}

fb_code fb_text_lay_out_string(fb_text *text, const char *id, size_t size, fb_error *err) {
    enum { ID_BYTES_SHOWN = 100 };
    const fb_typeface *typeface = text->typeface;
    fb_text_clear(text);
    const fb_layout_string *string = find_string(typeface, id, size);
    if (!string)
        return fb_fail(err, FB_INVALID, "", "the atlas has no string \"%.*s\"; it was baked with %zu",
                       (int)FB_MIN(size, ID_BYTES_SHOWN), size ? id : "", typeface->counts[FB_SECTION_STRINGS]);
    size_t first = string == typeface->strings ? 0 : string[-1].lines_end;
    double widest_em = 0;
    for (size_t i = first; i < string->lines_end; i++) widest_em = fmax(widest_em, typeface->lines[i].width_em);
    for (size_t i = first; i < string->lines_end; i++) {
        if (emit_line(text, i, widest_em)) continue;
        fb_text_clear(text);
        return fb_fail_memory(err);
    }
    return FB_OK;
}

/* The `csv` format: msdf-atlas-gen's ten columns, without a header. */
#include "base/error.h"
#include "export/bounds.h"
#include "export/export.h"
#include "export/record.h"

/* The lesser y comes first: the bottom if y points up, else the top. */
static void write_bounds(const fb_baked_font *font, fb_quad_edges bounds, fb_buffer *out) {
    bool downward = font->params->atlas.y_origin == FB_Y_TOP;
    fb_buffer_append_field(out, ",", bounds.left);
    fb_buffer_append_field(out, ",", downward ? bounds.top : bounds.bottom);
    fb_buffer_append_field(out, ",", bounds.right);
    fb_buffer_append_field(out, ",", downward ? bounds.bottom : bounds.top);
}

fb_code fb_check_csv_pages(const fb_baked_font *font, fb_error *err) {
    if (font->atlas->page_count <= 1) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/formats",
                   "csv has no column for the page, and the glyphs need %d pages of %dx%d; make the pages larger, "
                   "or choose json",
                   font->atlas->page_count, font->atlas->page_width, font->atlas->page_height);
}

fb_code fb_write_csv(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    for (size_t i = 0; i < fb_count_coded_records(&font->repertoire); i++) {
        fb_character record = fb_get_coded_record(&font->repertoire, i);
        /* A glyph chosen by index has one row, and that names its index. */
        if (record.codepoint != FB_NO_CODEPOINT && record.glyph >= font->repertoire.unmapped_start) continue;
        const fb_placement *glyph = &strike->glyphs[record.glyph];
        bool empty = glyph->box.width == 0;
        fb_buffer_append_field(out, "", fb_get_record_code(font, record));
        fb_buffer_append_field(out, ",", glyph->advance_em);
        write_bounds(font, empty ? (fb_quad_edges){0} : fb_get_plane_bounds(font, strike, glyph), out);
        write_bounds(font, empty ? (fb_quad_edges){0} : fb_get_texel_bounds(font, glyph), out);
        fb_buffer_append_text(out, "\n");
    }
    return FB_OK;
}

/* The `json` format: msdf-atlas-gen's layout. It holds only numbers and names that need no escaping, and can hold
 * millions of them, so it is written directly and not as a tree. */
#include "export/bounds.h"
#include "export/export.h"

static const char *get_json_type_name(fb_type type) {
    return type == FB_TYPE_BITMAP ? "softmask" : type == FB_TYPE_MONO ? "hardmask" : fb_get_type_name(type);
}

/* A cell includes the spacing. The origin is the pen position, in em from the quad's corner with the smallest x and y.
 */
static void write_grid(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    const fb_grid *grid = &font->atlas->grid;
    fb_quad_edges cell = fb_get_plane_bounds(font, strike, &(fb_placement){.box = grid->cell});
    fb_buffer_format(out, ",\"grid\":{\"cellWidth\":%d,\"cellHeight\":%d,\"columns\":%d,\"rows\":%d", grid->step_x,
                     grid->step_y, grid->columns, grid->rows);
    if (fb_grid_shares_x(&font->params->atlas.grid)) fb_buffer_append_field(out, ",\"originX\":", -cell.left);
    if (fb_grid_shares_y(&font->params->atlas.grid))
        fb_buffer_append_field(out, ",\"originY\":", -FB_MIN(cell.bottom, cell.top));
    fb_buffer_append_text(out, "}");
}

static void write_page_names(const fb_baked_font *font, fb_buffer *out) {
    fb_buffer_append_text(out, ",\"pages\":[");
    for (int32_t i = 0; i < font->atlas->page_count; i++)
        fb_buffer_format(out, i ? ",\"%s\"" : "\"%s\"", font->atlas->pages[i].name);
    fb_buffer_append_text(out, "]");
}

static void write_atlas(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    const fb_params *params = font->params;
    fb_buffer_format(out, "\"atlas\":{\"type\":\"%s\"", get_json_type_name(params->atlas.type));
    if (fb_type_is_field(params->atlas.type)) {
        fb_buffer_append_field(out, ",\"distanceRange\":", params->atlas.range);
        fb_buffer_append_field(out, ",\"distanceRangeMiddle\":", params->atlas.range_middle);
    }
    fb_buffer_append_field(out, ",\"size\":", strike->size_px);
    fb_buffer_format(out, ",\"width\":%d,\"height\":%d,\"yOrigin\":\"%s\"", font->atlas->page_width,
                     font->atlas->page_height, params->atlas.y_origin == FB_Y_TOP ? "top" : "bottom");
    if (font->atlas->pages) write_page_names(font, out);
    if (params->atlas.layout == FB_LAYOUT_GRID) write_grid(font, strike, out);
    fb_buffer_append_text(out, "}");
}

static void write_metrics(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    const fb_face_info *face = &strike->face;
    double sign = fb_get_y_sign(font);
    fb_buffer_append_field(out, "\"metrics\":{\"emSize\":1,\"lineHeight\":", face->line_height);
    fb_buffer_append_field(out, ",\"ascender\":", sign * face->ascender);
    fb_buffer_append_field(out, ",\"descender\":", sign * face->descender);
    fb_buffer_append_field(out, ",\"underlineY\":", sign * face->underline_y);
    fb_buffer_append_field(out, ",\"underlineThickness\":", face->underline_thickness);
    fb_buffer_append_text(out, "}");
}

static void write_bounds(const char *prefix, fb_quad_edges bounds, fb_buffer *out) {
    fb_buffer_append_text(out, prefix);
    fb_buffer_append_field(out, "{\"left\":", bounds.left);
    fb_buffer_append_field(out, ",\"bottom\":", bounds.bottom);
    fb_buffer_append_field(out, ",\"right\":", bounds.right);
    fb_buffer_append_field(out, ",\"top\":", bounds.top);
    fb_buffer_append_text(out, "}");
}

static void write_glyph(const fb_baked_font *font, const fb_strike *strike, fb_character character, fb_buffer *out) {
    const fb_placement *glyph = &strike->glyphs[character.glyph];
    fb_glyph_id source = font->repertoire.glyphs.items[character.glyph];
    bool mapped = character.codepoint != FB_NO_CODEPOINT;
    if (mapped) fb_buffer_append_field(out, "{\"unicode\":", character.codepoint);
    fb_buffer_append_field(out, mapped ? ",\"index\":" : "{\"index\":", fb_get_listed_index(source));
    if (source.font > 0) fb_buffer_append_field(out, ",\"font\":", source.font);
    fb_buffer_append_field(out, ",\"advance\":", glyph->advance_em);
    fb_buffer_append_field(out, ",\"page\":", glyph->page);
    if (glyph->colored) fb_buffer_append_text(out, ",\"color\":true");
    if (glyph->box.width > 0) {
        write_bounds(",\"planeBounds\":", fb_get_plane_bounds(font, strike, glyph), out);
        write_bounds(",\"atlasBounds\":", fb_get_texel_bounds(font, glyph), out);
    }
    fb_buffer_append_text(out, "}");
}

static void write_pair(const fb_baked_font *font, const fb_kerning_pair *pair, fb_buffer *out) {
    const fb_character *characters = font->repertoire.characters.items;
    fb_buffer_append_field(out, "{\"unicode1\":", characters[pair->first].codepoint);
    fb_buffer_append_field(out, ",\"unicode2\":", characters[pair->second].codepoint);
    fb_buffer_append_field(out, ",\"advance\":", fb_get_kerning_em(font, pair));
    fb_buffer_append_text(out, "}");
}

fb_code fb_write_json(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    fb_buffer_append_text(out, "{");
    write_atlas(font, strike, out);
    fb_buffer_append_text(out, ",\n");
    write_metrics(font, strike, out);
    fb_buffer_append_text(out, ",\n\"glyphs\":[");
    for (size_t i = 0; i < fb_count_records(&font->repertoire); i++) {
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        write_glyph(font, strike, fb_get_record(&font->repertoire, i), out);
    }
    fb_buffer_append_text(out, "],\n\"kerning\":[");
    for (size_t i = 0; i < font->kerning.count; i++) {
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        write_pair(font, &font->kerning.items[i], out);
    }
    fb_buffer_append_text(out, "]}\n");
    return FB_OK;
}

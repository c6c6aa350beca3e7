#include "text/layout_file.h"

#include <stdio.h>

/* Returns the section's zeroed records, or NULL. The pointer is valid until the next section is added. */
static void *add_section(fb_buffer *out, fb_section_kind kind, size_t record_size, size_t count) {
    fb_section_header header = {kind, (uint32_t)record_size, count};
    size_t size = (record_size * count + FB_LAYOUT_ALIGNMENT - 1) / FB_LAYOUT_ALIGNMENT * FB_LAYOUT_ALIGNMENT;
    uint8_t *section = fb_buffer_extend(out, sizeof header + size);
    if (!section) return NULL;
    memcpy(section, &header, sizeof header);
    return memset(section + sizeof header, 0, size);
}

static fb_texel_format get_texel_format(const fb_params *params) {
    if (fb_type_is_field(params->atlas.type))
        return params->atlas.type >= FB_TYPE_MSDF ? FB_TEXELS_MEDIAN : FB_TEXELS_DISTANCE;
    if (params->style.effects.outline.mode == FB_OUTLINE_CHANNEL) return FB_TEXELS_TWO_MASKS;
    return params->atlas.alpha == FB_ALPHA_PREMULTIPLIED ? FB_TEXELS_PREMULTIPLIED : FB_TEXELS_STRAIGHT;
}

static void write_face(const fb_baked_font *font, fb_buffer *out) {
    fb_layout_face *face = add_section(out, FB_SECTION_FACE, sizeof *face, 1);
    if (!face) return;
    const fb_params *params = font->params;
    *face = (fb_layout_face){
        .range_px = fb_type_is_field(params->atlas.type) ? params->atlas.range : 0,
        .glyph_count = (uint32_t)font->repertoire.glyphs.count,
        .notdef = params->style.notdef ? (uint32_t)font->repertoire.unmapped_start : FB_LAYOUT_NONE,
        .page_count = (uint32_t)font->atlas->page_count,
        .page_width = (uint32_t)font->atlas->page_width,
        .page_height = (uint32_t)font->atlas->page_height,
        .channels = (uint32_t)font->params->resolved.channels,
        .texel_format = get_texel_format(params),
        .is_unfiltered = params->atlas.type == FB_TYPE_MONO,
    };
    snprintf(face->page_stem, sizeof face->page_stem, "%s", params->atlas.name);
}

static void write_sizes(const fb_baked_font *font, fb_buffer *out) {
    fb_layout_size *sizes = add_section(out, FB_SECTION_SIZES, sizeof *sizes, font->strike_count);
    for (size_t i = 0; sizes && i < font->strike_count; i++) {
        const fb_strike *strike = &font->strikes[i];
        sizes[i] = (fb_layout_size){strike->size_px, strike->face.ascender, strike->face.line_height};
    }
}

static void write_glyphs(const fb_baked_font *font, fb_section_kind kind, const fb_strike *strikes, fb_buffer *out) {
    size_t count = font->repertoire.glyphs.count;
    fb_layout_glyph *records = add_section(out, kind, sizeof *records, count * font->strike_count);
    for (size_t i = 0; records && i < count * font->strike_count; i++) {
        const fb_placement *glyph = &strikes[i / count].glyphs[i % count];
        fb_glyph_id id = font->repertoire.glyphs.items[i % count];
        records[i] = (fb_layout_glyph){
            .advance_em = glyph->advance_em,
            .left = glyph->box.left,
            .top = glyph->box.top,
            .x = (uint16_t)glyph->x,
            .y = (uint16_t)glyph->y,
            .width = (uint16_t)glyph->box.width,
            .height = (uint16_t)glyph->box.height,
            .page = (uint32_t)glyph->page,
            .units_per_em = fb_glyph_is_icon(id) ? 0 : (uint32_t)font->faces[id.font].units_per_em,
        };
    }
}

static void write_shifts(const fb_baked_font *font, fb_buffer *out) {
    size_t count = font->repertoire.glyphs.count, total = count * font->strike_count;
    fb_layout_shift *records = NULL;
    for (size_t i = 0; i < total; i++) {
        const fb_placement *glyph = &font->strikes[i / count].glyphs[i % count];
        if (glyph->shift_x == 0 && glyph->shift_y == 0) continue;
        if (!records) records = add_section(out, FB_SECTION_SHIFTS, sizeof *records, total);
        if (records) records[i] = (fb_layout_shift){glyph->shift_x, glyph->shift_y};
    }
}

static void write_edge(const fb_params *params, fb_buffer *out) {
    float *edge = params->atlas.range_middle != 0 ? add_section(out, FB_SECTION_EDGE, sizeof *edge, 1) : NULL;
    if (edge) *edge = (float)(0.5 - params->atlas.range_middle / params->atlas.range);
}

static void write_characters(const fb_baked_font *font, fb_buffer *out) {
    size_t count = font->repertoire.characters.count;
    fb_layout_character *records = add_section(out, FB_SECTION_CHARACTERS, sizeof *records, count);
    uint32_t pairs_end = 0;
    for (size_t i = 0; records && i < count; i++) {
        while (pairs_end < font->kerning.count && font->kerning.items[pairs_end].first == i) pairs_end++;
        fb_character character = font->repertoire.characters.items[i];
        records[i] = (fb_layout_character){character.codepoint, character.glyph, pairs_end};
    }
}

static void write_pairs(const fb_baked_font *font, fb_buffer *out) {
    fb_layout_pair *records = add_section(out, FB_SECTION_PAIRS, sizeof *records, font->kerning.count);
    for (size_t i = 0; records && i < font->kerning.count; i++) {
        const fb_kerning_pair *pair = &font->kerning.items[i];
        records[i] = (fb_layout_pair){font->repertoire.characters.items[pair->second].codepoint, pair->amount};
    }
}

static void write_strings(const fb_baked_font *font, fb_buffer *out) {
    const fb_strings *strings = &font->params->style.strings;
    fb_layout_string *records = add_section(out, FB_SECTION_STRINGS, sizeof *records, strings->count);
    uint32_t id_end = 0;
    for (size_t i = 0; records && i < strings->count; i++) {
        id_end += (uint32_t)strlen(strings->items[i].id);
        records[i] = (fb_layout_string){id_end, font->repertoire.shaped.lines_ends.items[i]};
    }
    char *ids = add_section(out, FB_SECTION_STRING_IDS, 1, id_end);
    for (size_t i = 0; ids && i < strings->count; i++)
        ids = mempcpy(ids, strings->items[i].id, strlen(strings->items[i].id));
}

static void write_shaped(const fb_shaped *shaped, fb_buffer *out) {
    fb_layout_line *lines = add_section(out, FB_SECTION_LINES, sizeof *lines, shaped->lines.count);
    for (size_t i = 0; lines && i < shaped->lines.count; i++) {
        const fb_shaped_line *line = &shaped->lines.items[i];
        lines[i] = (fb_layout_line){(float)line->width, line->glyphs_end, line->right_to_left};
    }
    fb_layout_shaped *glyphs = add_section(out, FB_SECTION_SHAPED, sizeof *glyphs, shaped->glyphs.count);
    for (size_t i = 0; glyphs && i < shaped->glyphs.count; i++) {
        const fb_shaped_glyph *glyph = &shaped->glyphs.items[i];
        glyphs[i] = (fb_layout_shaped){(float)glyph->x, (float)glyph->y, glyph->glyph, glyph->offset};
    }
}

void fb_write_layout_file(const fb_baked_font *font, fb_buffer *out) {
    fb_layout_header header = {.version = FB_LAYOUT_VERSION};
    memcpy(header.magic, FB_LAYOUT_MAGIC, sizeof header.magic);
    fb_buffer_append(out, &header, sizeof header);
    write_face(font, out);
    write_sizes(font, out);
    write_glyphs(font, FB_SECTION_GLYPHS, font->strikes, out);
    if (font->layered) write_glyphs(font, FB_SECTION_OUTLINES, font->strikes + font->strike_count, out);
    write_shifts(font, out);
    write_edge(font->params, out);
    write_characters(font, out);
    write_pairs(font, out);
    if (font->params->style.strings.count == 0) return;
    write_strings(font, out);
    write_shaped(&font->repertoire.shaped, out);
}

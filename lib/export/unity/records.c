/* The face, glyph and character records. Lengths are texels, and y points up. */
#include "export/unity/unity.h"

#include <math.h>

/* The glyph's rectangle, without the margin by which TextMeshPro expands its quad. */
typedef struct glyph_rect {
    int32_t x, y, width, height; /* x and y are from the page's bottom left corner. */
    double bearing_x, bearing_y;
} glyph_rect;

/* A field's box extends past the ink by half the range and half a texel, rounded up, so this inset leaves the ink's
 * bounds rounded to the nearest texel. A bitmap's quad is expanded by 1, and a sprite's is not expanded. */
static int32_t get_inset(const fb_strike *strike, const fb_placement *glyph) {
    if (fb_type_is_field(strike->params->atlas.type)) return (int32_t)fb_unity_get_gradient_scale(strike) + 1;
    return glyph->colored ? 0 : 1;
}

static glyph_rect get_glyph_rect(const fb_baked_font *font, const fb_strike *strike, const fb_placement *glyph) {
    const fb_box box = glyph->box;
    if (box.width == 0) return (glyph_rect){0};
    int32_t inset = get_inset(strike, glyph);
    int32_t inset_x = FB_MIN(inset, box.width / 2), inset_y = FB_MIN(inset, box.height / 2);
    return (glyph_rect){.x = glyph->x + inset_x,
                        .y = font->atlas->page_height - glyph->y - box.height + inset_y,
                        .width = box.width - 2 * inset_x,
                        .height = box.height - 2 * inset_y,
                        .bearing_x = box.left + inset_x + (double)glyph->shift_x,
                        .bearing_y = box.top - inset_y + (double)glyph->shift_y};
}

static const fb_placement *find_glyph(const fb_baked_font *font, const fb_strike *strike, uint32_t codepoint) {
    const fb_character *character = fb_find_character(&font->repertoire, codepoint);
    return character ? &strike->glyphs[character->glyph] : NULL;
}

/* The top of the ink of x. 0 if it is unknown, for which TextMeshPro derives the strikethrough from the cap line. */
static double get_mean_line(const fb_baked_font *font, const fb_strike *strike) {
    const fb_placement *glyph = find_glyph(font, strike, 'x');
    if (!glyph || glyph->box.width == 0 || strike->params->atlas.layout == FB_LAYOUT_GRID) return 0;
    if (fb_type_is_field(strike->params->atlas.type)) return get_glyph_rect(font, strike, glyph).bearing_y;
    return glyph->box.top - strike->params->style.padding[FB_UP] - fb_get_strike_margin(strike, FB_UP);
}

void fb_unity_write_face_info(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    static const char *const style_names[2][2] = {{"Regular", "Italic"}, {"Bold", "Bold Italic"}};
    const fb_face_info *face = &strike->face;
    const fb_placement *space = find_glyph(font, strike, ' ');
    double size = strike->size_px, ascent = face->ascender * size, descent = face->descender * size;
    double mean_line = get_mean_line(font, strike);
    double thickness = face->underline_thickness * size;
    const struct {
        const char *prefix;
        double value;
    } fields[] = {
        /* Before Unity 6 the point size is an integer. Glyphs are scaled by m_Scale / m_PointSize. */
        {"\n    m_PointSize: ", round(size)},
        {"\n    m_Scale: ", round(size) / size},
        {"\n    m_UnitsPerEM: ", face->units_per_em},
        {"\n    m_LineHeight: ", face->line_height * size},
        {"\n    m_AscentLine: ", ascent},
        {"\n    m_CapLine: ", round(strike->cap_height_px)},
        {"\n    m_MeanLine: ", mean_line},
        {"\n    m_Baseline: ", 0},
        {"\n    m_DescentLine: ", descent},
        {"\n    m_SuperscriptOffset: ", ascent},
        {"\n    m_SuperscriptSize: ", 0.5},
        {"\n    m_SubscriptOffset: ", descent},
        {"\n    m_SubscriptSize: ", 0.5},
        {"\n    m_UnderlineOffset: ", face->underline_y * size},
        {"\n    m_UnderlineThickness: ", thickness},
        {"\n    m_StrikethroughOffset: ", mean_line / 2.5},
        {"\n    m_StrikethroughThickness: ", thickness},
        /* TextMeshPro divides by it. */
        {"\n    m_TabWidth: ", fmax(1, round((space ? space->advance_em : 0.25) * size))},
    };
    fb_buffer_append_text(out, "  m_FaceInfo:\n    m_FaceIndex: 0\n    m_FamilyName: ");
    fb_unity_write_string(face->name, out);
    fb_buffer_format(out, "\n    m_StyleName: %s", style_names[face->bold][face->italic]);
    for (size_t i = 0; i < FB_COUNT_OF(fields); i++) fb_buffer_append_field(out, fields[i].prefix, fields[i].value);
    fb_buffer_append_text(out, "\n");
}

void fb_unity_write_glyph(const fb_baked_font *font, const fb_strike *strike, const fb_placement *glyph,
                          size_t glyph_index, fb_buffer *out) {
    const glyph_rect rect = get_glyph_rect(font, strike, glyph);
    fb_buffer_append_field(out, "  - m_Index: ", (double)glyph_index);
    fb_buffer_append_field(out, "\n    m_Metrics:\n      m_Width: ", rect.width);
    fb_buffer_append_field(out, "\n      m_Height: ", rect.height);
    fb_buffer_append_field(out, "\n      m_HorizontalBearingX: ", rect.bearing_x);
    fb_buffer_append_field(out, "\n      m_HorizontalBearingY: ", rect.bearing_y);
    fb_buffer_append_field(out, "\n      m_HorizontalAdvance: ", glyph->advance_em * strike->size_px);
    fb_buffer_append_field(out, "\n    m_GlyphRect:\n      m_X: ", rect.x);
    fb_buffer_append_field(out, "\n      m_Y: ", rect.y);
    fb_buffer_append_field(out, "\n      m_Width: ", rect.width);
    fb_buffer_append_field(out, "\n      m_Height: ", rect.height);
    fb_buffer_append_field(out, "\n    m_Scale: 1\n    m_AtlasIndex: ", glyph->colored ? 0 : glyph->page);
    fb_buffer_append_text(out, "\n");
}

void fb_unity_write_character(uint32_t codepoint, bool is_sprite, size_t glyph_index, fb_buffer *out) {
    fb_buffer_append_field(out, "  - m_ElementType: ", is_sprite ? 2 : 1);
    fb_buffer_append_field(out, "\n    m_Unicode: ", codepoint);
    fb_buffer_append_field(out, "\n    m_GlyphIndex: ", (double)glyph_index);
    fb_buffer_append_text(out, "\n    m_Scale: 1\n");
}

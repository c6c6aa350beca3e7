/* A static TMP_FontAsset. Each character has a glyph record of its own, because kerning pairs are between characters
 * here and between glyphs in TextMeshPro. */
#include "export/unity/unity.h"

#include <math.h>
#include <stdio.h>

#define FONT_ASSET_SCRIPT_GUID "71c1514a6bd24e1e882cebbe1904ce04"

/* Values of GlyphRenderMode. */
enum { RENDER_MODE_SMOOTH = 4117, RENDER_MODE_RASTER = 4118, RENDER_MODE_SDFAA = 4165 };

static void write_glyph_tables(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    size_t count = font->repertoire.characters.count, first_index = fb_unity_get_first_glyph_index(font);
    bool is_empty = true;
    for (size_t i = 0; is_empty && i < count; i++) is_empty = fb_unity_get_glyph(font, strike, i)->colored;

    fb_unity_begin_sequence("  m_GlyphTable", is_empty, out);
    for (size_t i = 0; i < count; i++) {
        const fb_placement *glyph = fb_unity_get_glyph(font, strike, i);
        if (!glyph->colored) fb_unity_write_glyph(font, strike, glyph, first_index + i, out);
    }
    fb_unity_begin_sequence("  m_CharacterTable", is_empty, out);
    for (size_t i = 0; i < count; i++)
        if (!fb_unity_get_glyph(font, strike, i)->colored)
            fb_unity_write_character(font->repertoire.characters.items[i].codepoint, false, first_index + i, out);
}

static void write_atlas_fields(const fb_atlas_data *atlas, const fb_strike *strike, fb_buffer *out) {
    fb_type type = strike->params->atlas.type;
    int padding = fb_type_is_field(type) ? (int)fb_unity_get_gradient_scale(strike) - 1 : 1;
    int render_mode = fb_type_is_field(type) ? RENDER_MODE_SDFAA
                      : type == FB_TYPE_MONO ? RENDER_MODE_RASTER
                                             : RENDER_MODE_SMOOTH;
    fb_unity_begin_sequence("  m_AtlasTextures", atlas->page_count == 0, out);
    for (int32_t page = 0; page < atlas->page_count; page++)
        fb_buffer_format(out, "  - {fileID: %" PRId64 "}\n", fb_unity_get_texture_id(page));
    fb_buffer_format(out,
                     "  m_AtlasTextureIndex: %d\n"
                     "  m_IsMultiAtlasTexturesEnabled: %d\n"
                     "  m_ClearDynamicDataOnBuild: 0\n"
                     "  m_UsedGlyphRects: []\n"
                     "  m_FreeGlyphRects: []\n"
                     "  m_AtlasWidth: %d\n"
                     "  m_AtlasHeight: %d\n"
                     "  m_AtlasPadding: %d\n"
                     "  m_AtlasRenderMode: %d\n",
                     FB_MAX(atlas->page_count - 1, 0), atlas->page_count > 1, atlas->page_width, atlas->page_height,
                     padding, render_mode);
    /* The Font Asset Creator opens with these. */
    fb_buffer_format(out,
                     "  m_CreationSettings:\n"
                     "    pointSizeSamplingMode: 1\n"
                     "    pointSize: %d\n"
                     "    padding: %d\n"
                     "    atlasWidth: %d\n"
                     "    atlasHeight: %d\n"
                     "    renderMode: %d\n",
                     (int)round(strike->size_px), padding, atlas->page_width, atlas->page_height, render_mode);
}

double fb_unity_get_kerning_px(const fb_baked_font *font, const fb_strike *strike, const fb_kerning_pair *pair) {
    if (fb_unity_get_glyph(font, strike, pair->first)->colored ||
        fb_unity_get_glyph(font, strike, pair->second)->colored)
        return 0;
    double amount_px = fb_get_kerning_em(font, pair) * strike->size_px;
    return fb_type_is_field(strike->params->atlas.type) ? amount_px : round(amount_px);
}

static void write_adjustment(size_t glyph_index, double advance_px, fb_buffer *out) {
    fb_buffer_append_field(out, "        m_GlyphIndex: ", (double)glyph_index);
    fb_buffer_append_field(out,
                           "\n"
                           "        m_GlyphValueRecord:\n"
                           "          m_XPlacement: 0\n"
                           "          m_YPlacement: 0\n"
                           "          m_XAdvance: ",
                           advance_px);
    fb_buffer_append_text(out, "\n          m_YAdvance: 0\n");
}

static void write_kerning(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    size_t first_index = fb_unity_get_first_glyph_index(font), written_count = 0;
    fb_buffer_append_text(out, "  m_FontFeatureTable:\n    m_GlyphPairAdjustmentRecords:");
    for (size_t i = 0; i < font->kerning.count; i++) {
        const fb_kerning_pair *pair = &font->kerning.items[i];
        double amount_px = fb_unity_get_kerning_px(font, strike, pair);
        if (amount_px == 0) continue;
        fb_buffer_append_text(out, "\n    - m_FirstAdjustmentRecord:\n");
        write_adjustment(first_index + pair->first, amount_px, out);
        fb_buffer_append_text(out, "      m_SecondAdjustmentRecord:\n");
        write_adjustment(first_index + pair->second, 0, out);
        fb_buffer_append_text(out, "      m_FeatureLookupFlags: 0");
        written_count++;
    }
    fb_buffer_append_text(out, written_count > 0 ? "\n" : " []\n");
}

/* The file id of the family member whose name, without underscores, is weight_name + slant_name, or 0. */
static int64_t find_member_id(const fb_baked_font *font, const fb_strike *strike, const char *weight_name,
                              const char *slant_name) {
    const fb_atlas_data *atlas = font->atlas;
    char expected[FB_STYLE_NAME_SIZE];
    snprintf(expected, sizeof expected, "%s%s", weight_name, slant_name);
    for (const fb_baked_font *member = atlas->fonts + 1; member < atlas->fonts + atlas->font_count; member++) {
        char name[FB_STYLE_NAME_SIZE] = "", *end = name;
        for (const char *cursor = member->params->style.name; *cursor; cursor++)
            if (*cursor != '_') *end++ = *cursor;
        if (strcmp(name, expected) != 0 || (strike->outline_layer && !member->layered)) continue;
        size_t index = FB_MIN((size_t)(strike - font->strikes) % font->strike_count, member->strike_count - 1);
        if (strike->outline_layer) index += member->strike_count;
        return fb_unity_get_object(FB_UNITY_MONO_BEHAVIOUR, member, &member->strikes[index], "").id;
    }
    return 0;
}

/* The table is indexed by weight / 100. Only the main font has entries. */
static void write_weight_table(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    static const char *const weight_names[] = {NULL,     "thin",     "extralight", "light",     "",
                                               "medium", "semibold", "bold",       "extrabold", "black"};
    fb_buffer_append_text(out, "  m_FontWeightTable:\n");
    for (size_t i = 0; i < FB_COUNT_OF(weight_names); i++) {
        bool has_entry = weight_names[i] && font == font->atlas->fonts;
        fb_buffer_format(out, "  - regularTypeface: {fileID: %" PRId64 "}\n    italicTypeface: {fileID: %" PRId64 "}\n",
                         has_entry ? find_member_id(font, strike, weight_names[i], "") : 0,
                         has_entry ? find_member_id(font, strike, weight_names[i], "italic") : 0);
    }
}

void fb_unity_write_font_asset(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    const fb_unity_object asset = fb_unity_get_object(FB_UNITY_MONO_BEHAVIOUR, font, strike, ""),
                          material = fb_unity_get_object(FB_UNITY_MATERIAL, font, strike, " Atlas Material");
    fb_unity_write_font_material(&material, font, strike, out);
    fb_unity_begin_object(&asset, FONT_ASSET_SCRIPT_GUID, out);
    fb_unity_write_asset_fields(&asset, &material, out);
    fb_buffer_append_text(out, "  m_SourceFontFileGUID: \n"
                               "  m_SourceFontFile_EditorRef: {fileID: 0}\n"
                               "  m_SourceFontFile: {fileID: 0}\n"
                               "  m_AtlasPopulationMode: 0\n");
    fb_unity_write_face_info(font, strike, out);
    write_glyph_tables(font, strike, out);
    write_atlas_fields(font->atlas, strike, out);
    write_kerning(font, strike, out);
    fb_buffer_append_text(out, "  m_FallbackFontAssetTable: []\n");
    write_weight_table(font, strike, out);
    /* The tables of versions before 1.1.0, which must be empty. */
    fb_buffer_append_text(out, "  atlas: {fileID: 0}\n"
                               "  m_glyphInfoList: []\n"
                               "  m_KerningTable:\n"
                               "    kerningPairs: []\n"
                               "  fallbackFontAssets: []\n"
                               "  fontWeights: []\n");
    /* The editor's defaults for synthetic bold and italic. */
    fb_buffer_append_text(out, "  normalStyle: 0\n"
                               "  normalSpacingOffset: 0\n"
                               "  boldStyle: 0.75\n"
                               "  boldSpacing: 7\n"
                               "  italicStyle: 35\n"
                               "  tabSize: 10\n");
}

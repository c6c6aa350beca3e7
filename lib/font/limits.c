/* Reports what cannot be baked from bitmap and colour fonts. Only the fonts and glyphs that the atlas uses are
 * checked. */
#include "base/utf8.h"
#include "diagnostics/diagnostic.h"
#include "font/glyph_images.h"
#include "font/measures.h"

#include FT_BDF_H
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Enlarged by more than this, a colour bitmap is visibly soft. */
#define MAX_CRISP_SCALE 1.5

static bool is_used(const fb_repertoire *repertoire, size_t font) {
    for (size_t i = 0; i < repertoire->glyphs.count; i++)
        if (repertoire->glyphs.items[i].font == font) return true;
    return false;
}

static bool extends_ascii(const char *registry) {
    static const char *const prefixes[] = {"ISO8859", "KOI8", "microsoft", "IBM", "paratype"};
    for (size_t i = 0; i < FB_COUNT_OF(prefixes); i++)
        if (strncasecmp(registry, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return !registry[0];
}

static fb_code check_encoding(const fb_face *face, uint32_t codepoint, fb_error *err) {
    FT_Face ft = face->ft;
    if (face->recoded || FT_IS_SFNT(ft) || !ft->charmap || ft->charmap->encoding == FT_ENCODING_UNICODE) return FB_OK;
    const char *registry = NULL, *encoding = NULL;
    if (FT_Get_BDF_Charset_ID(ft, &encoding, &registry) || !registry || !encoding) registry = encoding = "";
    if (codepoint >= ' ' && codepoint <= '~' && extends_ascii(registry)) return FB_OK;
    char name[64] = "not stated";
    if (registry[0]) snprintf(name, sizeof name, "%.30s-%.30s", registry, encoding);
    fb_utf8_make_printable(name);
    fb_pointer at = fb_pointer_append_key(face->input_ref.text, "font");
    return fb_fail(err, FB_BAD_FONT, at.text,
                   "the bitmap font's encoding is %s, so U+%04X could get the wrong letter; use an ISO10646-1 or "
                   "ISO8859-1 version of the font, or ask for glyphs by index",
                   name, codepoint);
}

/* Why a glyph's colour cannot be baked, and what would help. */
static const char *describe_color_failure(const fb_params *params, fb_color_format color_format) {
    if (color_format == FB_COLOR_COLR_V1)
        return "COLRv1 cannot be drawn; use a CBDT, sbix or COLRv0 version of the font";
    if (color_format == FB_COLOR_SVG)
        return "SVG glyphs cannot be drawn; use a CBDT, sbix or COLRv0 version of the font";
    if (color_format == FB_COLOR_UNREADABLE)
        return "the font's pictures are JPEG, TIFF or damaged, and only PNG can be drawn";
    if (fb_type_is_field(params->atlas.type)) return "a distance field holds no colour; choose type bitmap";
    if (params->atlas.type == FB_TYPE_MONO) return "type mono holds no colour; choose type bitmap";
    if (params->style.effects.outline.mode == FB_OUTLINE_CHANNEL)
        return "outline.mode \"channel\" holds no colour; choose mode \"baked\"";
    return params->resolved.pixels == FB_PIXELS_GRAY
               ? "gray texels hold no colour; choose pixels rgba"
               : "these n64 texels hold no colour; choose pixels rgba16 or rgba32";
}

/* sbix fonts mark a colour bitmap's corners with contours of a point or two, which enclose nothing. */
static bool has_plain_outline(const fb_face *face, uint32_t index) {
    FT_Face ft = face->ft;
    return FT_IS_SCALABLE(ft) && !FT_Load_Glyph(ft, index, FT_LOAD_NO_SCALE) &&
           ft->glyph->outline.n_points > 2 * ft->glyph->outline.n_contours;
}

static fb_code check_colors(fb_font_set *font_set, const fb_repertoire *repertoire, fb_warnings *warnings,
                            fb_error *err) {
    const char *conflict = fb_find_color_conflict(font_set->params);
    fb_examples dropped[FB_COLOR_UNREADABLE + 1] = {0};
    for (size_t i = 0; i < fb_count_records(repertoire); i++) {
        fb_character record = fb_get_record(repertoire, i);
        fb_glyph_id glyph = repertoire->glyphs.items[record.glyph];
        if (fb_glyph_is_icon(glyph)) continue;
        fb_face *face = &font_set->faces[glyph.font];
        fb_color_format color_format = fb_face_get_color_format(face, glyph.index);
        if (color_format == FB_COLOR_NONE || (fb_color_format_is_drawable(color_format) && !conflict)) continue;
        fb_name label = fb_format_record_label(record, glyph);
        fb_examples_add(&dropped[color_format], label.text);
        if (has_plain_outline(face, glyph.index)) continue;
        fb_name name = fb_face_get_label(face);
        fb_pointer font = fb_pointer_append_key(face->input_ref.text, "font");
        return fb_fail(err, fb_color_format_is_drawable(color_format) ? FB_INVALID : FB_BAD_FONT,
                       fb_color_format_is_drawable(color_format) ? conflict : font.text,
                       "%.20s in %.60s is a colour glyph without an outline, and %s", label.text, name.text,
                       describe_color_failure(font_set->params, color_format));
    }
    fb_code code = FB_OK;
    for (fb_color_format color_format = FB_COLOR_LAYERS; color_format <= FB_COLOR_UNREADABLE && code == FB_OK;
         color_format++)
        if (dropped[color_format].count > 0)
            code = fb_report_warning(
                warnings, err,
                (fb_diagnostic){
                    .code = "color_dropped",
                    .field = fb_color_format_is_drawable(color_format) ? conflict : "/font",
                    .message = "the plain outline is baked for {characters of count}, as {cause}",
                    .values = FB_JSON("{so sI ss}", "characters", fb_examples_to_json(&dropped[color_format]), "count",
                                      (json_int_t)dropped[color_format].count, "cause",
                                      describe_color_failure(font_set->params, color_format)),
                });
    return code;
}

/* For a message: "12, 14, 16". */
static fb_name format_strike_sizes(const fb_face *face) {
    fb_name list = {""};
    size_t length = 0;
    for (int32_t size = fb_face_find_next_size(face, 0); size && length + sizeof ", 1234567890" < sizeof list.text;
         size = fb_face_find_next_size(face, size))
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, length ? ", %d" : "%d", size);
    return list;
}

static fb_code check_bitmap_font(fb_font_set *font_set, size_t font, fb_error *err) {
    const fb_face *face = &font_set->faces[font];
    const fb_params *params = font_set->params;
    fb_name name = fb_face_get_label(face), strike_sizes = format_strike_sizes(face);
    if (fb_type_is_field(params->atlas.type))
        return fb_fail(err, FB_INVALID, "/type",
                       "%.60s is a bitmap font, and a distance field needs outlines; choose type bitmap or mono, and "
                       "a size of %s",
                       name.text, strike_sizes.text);
    const fb_numbers *sizes = &params->resolved.sizes_px;
    for (const double *size = sizes->items; size < sizes->items + sizes->count; size++) {
        double size_px = fb_font_set_get_font_size_px(font_set, font, *size);
        if (!fb_face_supports_size(face, size_px))
            return fb_fail(err, FB_INVALID, "/size",
                           "%.60s is a bitmap font without size %g; it offers %s, and whole multiples", name.text,
                           size_px, strike_sizes.text);
    }
    return FB_OK;
}

fb_code fb_font_set_check_glyphs(fb_font_set *font_set, const fb_repertoire *repertoire, fb_warnings *warnings,
                                 fb_error *err) {
    fb_code code = FB_OK;
    for (size_t font = 0; font < font_set->count && code == FB_OK; font++)
        if (font_set->faces[font].is_bitmap_font && is_used(repertoire, font))
            code = check_bitmap_font(font_set, font, err);
    for (size_t i = 0; i < repertoire->characters.count && code == FB_OK; i++) {
        fb_character character = repertoire->characters.items[i];
        fb_glyph_id glyph = repertoire->glyphs.items[character.glyph];
        if (fb_glyph_is_icon(glyph)) continue;
        const fb_face *face = &font_set->faces[glyph.font];
        if (face->is_bitmap_font) code = check_encoding(face, character.codepoint, err);
    }
    bool lines_are_given = font_set->params->style.line_height > 0 && font_set->params->style.base >= 0;
    if (code == FB_OK && font_set->faces[0].has_estimated_line_metrics && !lines_are_given)
        code = fb_report_warning(
            warnings, err,
            (fb_diagnostic){
                .code = "no_line_metrics",
                .field = "/line_height",
                .message =
                    "{font} states no usable ascent and descent, so they are estimated; set line_height and base",
                .values = FB_JSON("{so}", "font", fb_json_printable(fb_face_get_full_label(&font_set->faces[0]).text)),
            });
    return code == FB_OK ? check_colors(font_set, repertoire, warnings, err) : code;
}

bool fb_font_set_get_fixed_sizes(fb_font_set *font_set, const fb_repertoire *repertoire,
                                 bool offered[FB_MAX_SIZE_PX + 1]) {
    bool fixed = false;
    for (size_t font = 0; font < font_set->count; font++) {
        if (!font_set->faces[font].is_bitmap_font || !is_used(repertoire, font)) continue;
        for (int32_t size = FB_MIN_SIZE_PX; size <= FB_MAX_SIZE_PX; size++)
            offered[size] =
                (!fixed || offered[size]) &&
                fb_face_supports_size(&font_set->faces[font], fb_font_set_get_font_size_px(font_set, font, size));
        fixed = true;
    }
    return fixed;
}

fb_code fb_font_set_check_enlarging(fb_font_set *font_set, const fb_repertoire *repertoire, double size_px,
                                    fb_warnings *warnings, fb_error *err) {
    for (size_t i = 0; i < repertoire->glyphs.count && !fb_find_color_conflict(font_set->params); i++) {
        fb_glyph_id glyph = repertoire->glyphs.items[i];
        if (fb_glyph_is_icon(glyph)) continue;
        fb_face *face = &font_set->faces[glyph.font];
        bool unreadable = false;
        double drawn_px = size_px * fb_params_get_font_scale(font_set->params, glyph.font);
        int strike = face->color_strikes ? fb_face_find_color_strike(face, glyph.index, drawn_px, &unreadable) : -1;
        if (strike < 0 || drawn_px <= MAX_CRISP_SCALE * fb_get_strike_size(face->color_strikes, strike)) continue;
        fb_name name = fb_face_get_label(face);
        return fb_report_warning(
            warnings, err,
            (fb_diagnostic){
                .code = "color_enlarged",
                .field = "/size",
                .message = "the pictures of {font} are of size {image_size}, and look soft at size {size}",
                .values = FB_JSON("{so si sf}", "font", fb_json_printable(name.text), "image_size",
                                  fb_get_strike_size(face->color_strikes, strike), "size", drawn_px),
            });
    }
    return FB_OK;
}

#include "glyphs/metrics.h"
#include "diagnostics/diagnostic.h"
#include "font/spacing.h"
#include "font/synthetic.h"

#include <math.h>
#include <stdlib.h>

enum { FIGURE_SPACE = 0x2007 };

static fb_point transform_point(fb_point point, double scale, double right, double up) {
    return (fb_point){(float)(point.x * scale + right), (float)(point.y * scale + up)};
}

static void transform_outline(fb_outline *outline, double scale, double right, double up) {
    for (size_t i = 0; i < outline->point_count; i++)
        outline->points[i] = transform_point(outline->points[i], scale, right, up);
    outline->min = transform_point(outline->min, scale, right, up);
    outline->max = transform_point(outline->max, scale, right, up);
}

fb_code fb_load_scaled_glyph(fb_font_set *font_set, fb_glyph_id glyph, const fb_strike *strike, fb_shape *shape,
                             fb_error *err) {
    double scale = fb_params_get_font_scale(strike->params, glyph.font);
    bool is_outline = fb_uses_outlines(strike->params);
    double size_px = fb_scale_size(strike->size_px, scale);
    fb_font_set_begin_style(font_set, strike->params, size_px);
    fb_code code = is_outline ? fb_font_set_load_outline(font_set, glyph, shape, err)
                              : fb_font_set_load_bitmap(font_set, glyph, size_px, shape, err);
    code = fb_font_set_end_style(font_set, glyph, code, shape, err);
    if (code != FB_OK || scale == 1) return code;
    shape->advance_em *= scale;
    if (is_outline) transform_outline(&shape->outline, scale, 0, 0);
    return FB_OK;
}

void fb_adjust_kerning(fb_baked_font *font) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_kerning_pairs *pairs = &font->kerning;
    if (repertoire->digit_count == 0 && font->params->style.fallback.count == 0) return;
    size_t kept_count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        fb_kerning_pair pair = pairs->items[i];
        fb_glyph_id first = repertoire->glyphs.items[repertoire->characters.items[pair.first].glyph],
                    second = repertoire->glyphs.items[repertoire->characters.items[pair.second].glyph];
        pair.amount = (int32_t)lround(pair.amount * fb_params_get_font_scale(font->params, first.font));
        if (pair.amount != 0 && !fb_is_equal_digit(repertoire, first) && !fb_is_equal_digit(repertoire, second))
            pairs->items[kept_count++] = pair;
    }
    pairs->count = kept_count;
}

/* A bitmap moves by whole pixels only. */
static double round_offset(const fb_strike *strike, double length_px) {
    return fb_uses_outlines(strike->params) ? length_px : round(length_px);
}

static void move_shape(const fb_strike *strike, fb_shape *shape, double right_px, double down_px) {
    if (!shape->memory || (right_px == 0 && down_px == 0)) return;
    if (fb_uses_outlines(strike->params)) {
        transform_outline(&shape->outline, 1, right_px / strike->size_px, -down_px / strike->size_px);
        return;
    }
    shape->box.left += (int32_t)round_offset(strike, right_px);
    shape->box.top -= (int32_t)round_offset(strike, down_px);
}

/* The largest advance of all ten digits, so that it does not depend on the charset. */
static fb_code find_digit_width(fb_font_set *font_set, const fb_baked_font *font, const fb_strike *strike,
                                double *width_em, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    for (size_t i = 0; i < repertoire->digit_count; i++) {
        fb_shape shape = {0};
        fb_code code = fb_load_scaled_glyph(font_set, repertoire->digits[i], strike, &shape, err);
        free(shape.memory);
        if (code != FB_OK) return code;
        *width_em = fmax(*width_em, shape.advance_em);
    }
    return FB_OK;
}

static fb_code equalize_digits(fb_font_set *font_set, const fb_baked_font *font, const fb_strike *strike,
                               fb_shape *shapes, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    double width_em = 0;
    fb_code code = find_digit_width(font_set, font, strike, &width_em, err);
    for (size_t i = 0; code == FB_OK && width_em > 0 && i < fb_count_records(repertoire); i++) {
        fb_character record = fb_get_record(repertoire, i);
        if (record.codepoint != FIGURE_SPACE && !fb_is_equal_digit(repertoire, repertoire->glyphs.items[record.glyph]))
            continue;
        fb_shape *shape = &shapes[record.glyph];
        move_shape(strike, shape, (width_em - shape->advance_em) / 2 * strike->size_px, 0);
        shape->advance_em = width_em;
    }
    return code;
}

/* The tracking class of each glyph, or NULL if out of memory. A glyph without a character may be cursive, so it is not
 * tracked. */
static fb_tracking *classify_glyphs(const fb_baked_font *font) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_tracking *kinds = fb_allocate(repertoire->glyphs.count, sizeof *kinds);
    if (!kinds) return NULL;
    for (size_t i = repertoire->characters.count; i-- > 0;) { /* The lowest character of a glyph decides. */
        fb_character character = repertoire->characters.items[i];
        fb_tracking kind = fb_get_tracking(character.codepoint);
        if (kind != FB_TRACK_NEVER || fb_get_joined_script(character.codepoint)) kinds[character.glyph] = kind;
    }
    if (font->params->style.notdef) kinds[repertoire->unmapped_start] = FB_TRACK_AFTER;
    return kinds;
}

static void apply_tracking_and_offsets(const fb_baked_font *font, const fb_strike *strike, const fb_tracking *kinds,
                                       fb_shape *shapes) {
    const fb_repertoire *repertoire = &font->repertoire;
    const fb_params *params = strike->params;
    for (size_t i = 0; i < repertoire->glyphs.count; i++) {
        if (kinds[i] == FB_TRACK_BACK) move_shape(strike, &shapes[i], -params->style.tracking, 0);
        if (kinds[i] == FB_TRACK_AFTER && shapes[i].advance_em > 0)
            shapes[i].advance_em += params->style.tracking / strike->size_px;
        uint32_t face_index = repertoire->glyphs.items[i].font;
        if (face_index == 0 || face_index > params->style.fallback.count) continue;
        const int32_t *offset = fb_params_get_font(params, face_index)->offset;
        move_shape(strike, &shapes[i], offset[0], offset[1]);
    }
}

static fb_code check_digits_are_glyphs(const fb_params *params, fb_error *err) {
    for (uint32_t digit = '0'; params->style.equal_digits && digit <= '9'; digit++)
        if (fb_icons_find(&params->style.icons, digit))
            return fb_fail(err, FB_INVALID, "/equal_digits",
                           "equal_digits cannot widen the icon that replaces %c; leave it out, and give the digits' "
                           "icons one advance",
                           (char)digit);
    return FB_OK;
}

/* Checks the smallest size, where tracking is largest relative to the em. */
static fb_code report_negative_advances(const fb_baked_font *font, const fb_shapes *shapes, fb_warnings *warnings,
                                        fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_examples characters = {0};
    for (size_t i = 0; font->params->style.tracking < 0 && i < repertoire->characters.count; i++)
        if (shapes->items[repertoire->characters.items[i].glyph].advance_em < 0)
            fb_examples_add_codepoint(&characters, repertoire->characters.items[i].codepoint);
    if (characters.count == 0) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "negative_advance",
            .field = "/tracking",
            .message =
                "tracking exceeds the advance of {characters of count}, so the pen moves back; use a value closer to 0",
            .values = FB_JSON("{so sI}", "characters", fb_examples_to_json(&characters), "count",
                              (json_int_t)characters.count),
            .fix = FB_JSON("{sn}", "tracking"),
        });
}

fb_code fb_adjust_shapes(fb_font_set *font_set, const fb_baked_font *font, fb_shapes *shapes, fb_warnings *warnings,
                         fb_error *err) {
    size_t glyph_count = font->repertoire.glyphs.count;
    if (!font->params->style.equal_digits && !fb_has_glyph_offsets(font->params)) return FB_OK;
    fb_tracking *kinds = classify_glyphs(font);
    fb_code code = kinds ? check_digits_are_glyphs(font->params, err) : fb_fail_memory(err);
    for (size_t first = 0; code == FB_OK && first < shapes->count; first += glyph_count) {
        const fb_strike *strike = &font->strikes[first / glyph_count];
        code = equalize_digits(font_set, font, strike, &shapes->items[first], err);
        apply_tracking_and_offsets(font, strike, kinds, &shapes->items[first]);
    }
    free(kinds);
    return code == FB_OK ? report_negative_advances(font, shapes, warnings, err) : code;
}

static void add_cursive_script(uint32_t codepoint, fb_examples *scripts) {
    const char *script = fb_get_joined_script(codepoint);
    for (size_t i = 0; script && i < scripts->count; i++)
        if (strcmp(scripts->names[i], script) == 0) return;
    if (script) fb_examples_add(scripts, script);
}

static fb_code report_skipped_tracking(const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    enum { MAX_LISTED_SCRIPTS = 3 };
    const fb_repertoire *repertoire = &font->repertoire;
    fb_examples scripts = {0};
    if (repertoire->shaped.joined_character) add_cursive_script(repertoire->shaped.joined_character, &scripts);
    for (size_t i = 0; i < repertoire->characters.count && scripts.count < MAX_LISTED_SCRIPTS; i++)
        add_cursive_script(repertoire->characters.items[i].codepoint, &scripts);
    if (scripts.count == 0) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "tracking_skipped",
            .field = "/tracking",
            .message =
                "tracking is not applied between letters that join, as in {scripts}; spaces and other scripts have it",
            .values = FB_JSON("{so}", "scripts", fb_examples_to_json(&scripts)),
            .fix = FB_JSON("{sn}", "tracking"),
        });
}

/* Shaped strings are in em, and all sizes share them. */
static fb_code check_tracking_is_proportional(const fb_baked_font *font, fb_error *err) {
    const fb_strike *first = font->strikes;
    for (const fb_strike *strike = first; strike < first + font->strike_count; strike++) {
        double scaled_px = first->params->style.tracking * strike->nominal_px / first->nominal_px;
        if (fabs(strike->params->style.tracking - scaled_px) < 1e-3) continue;
        return fb_fail(err, FB_INVALID, "/tracking",
                       "strings are laid out once for all sizes, and tracking in pixels would differ among them; "
                       "bake each size alone, or use scales with scale_lengths");
    }
    return FB_OK;
}

/* For the marks of a family member that other fonts' strings select with a tag. */
static void compensate_marks_in_other_fonts(const fb_baked_font *member, const fb_tracking *kinds,
                                            double moved_back_px) {
    const fb_baked_font *fonts = member->atlas->fonts;
    for (const fb_baked_font *font = fonts; member != fonts && font < fonts + member->atlas->font_count; font++)
        for (size_t i = 0; i < font->repertoire.shaped.glyphs.count; i++) {
            fb_shaped_glyph *glyph = &font->repertoire.shaped.glyphs.items[i];
            if (&fonts[glyph->member] == member && kinds[glyph->glyph] == FB_TRACK_BACK)
                glyph->x += moved_back_px / font->strikes[0].size_px;
        }
}

fb_code fb_apply_string_tracking(fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    if (font->params->style.tracking == 0) return FB_OK;
    fb_shaped *shaped = &font->repertoire.shaped;
    fb_code code = shaped->lines.count > 0 ? check_tracking_is_proportional(font, err) : FB_OK;
    if (code != FB_OK) return code;
    fb_tracking *kinds = classify_glyphs(font);
    if (!kinds) return fb_fail_memory(err);
    const fb_strike *strike = font->strikes;
    double gap_em = strike->params->style.tracking / strike->size_px;
    double moved_back_em = round_offset(strike, strike->params->style.tracking) / strike->size_px;
    for (size_t i = 0; i < shaped->glyphs.count; i++) {
        fb_shaped_glyph *glyph = &shaped->glyphs.items[i];
        glyph->x += glyph->gaps * gap_em + (!glyph->member && kinds[glyph->glyph] == FB_TRACK_BACK ? moved_back_em : 0);
    }
    compensate_marks_in_other_fonts(font, kinds, moved_back_em * strike->size_px);
    for (size_t i = 0; i < shaped->spans.count; i++) shaped->spans.items[i].x += shaped->spans.items[i].gaps * gap_em;
    for (size_t i = 0; i < shaped->lines.count; i++)
        shaped->lines.items[i].width += shaped->lines.items[i].gaps * gap_em;
    free(kinds);
    return report_skipped_tracking(font, warnings, err);
}

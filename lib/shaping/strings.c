/* Splits strings into lines and runs, and shapes the runs with HarfBuzz. */
#include "base/error.h"
#include "base/utf8.h"
#include "font/spacing.h"
#include "font/synthetic.h"
#include "markup/markup.h"
#include "shaping/line.h"
#include "shaping/shaping.h"
#include "shaping/wrap.h"
#include "targets/target.h"
#include "unicode/invisible.h"

#include <stdlib.h>
#include <string.h>

/* Tracking disables the optional ligatures, whose letters it could not separate. They are the first entries of
 * `features`. */
static const hb_tag_t ligatures[] = {HB_TAG('l', 'i', 'g', 'a'), HB_TAG('c', 'l', 'i', 'g')};

typedef struct shaper_style {
    fb_shaping_font *font;
    hb_feature_t features[FB_COUNT_OF(ligatures) + FB_MAX_FEATURES + 1];
    unsigned feature_count;
    hb_set_t *missing;
    double digit_width; /* Em, with equal_digits. */
    bool is_used;       /* A tag has selected it. */
} shaper_style;

typedef struct shaper {
    /* Indexed by member, as in fb_origin: the strings' own style is at 0. */
    shaper_style styles[1 + FB_MAX_MEMBERS];
    const fb_font_set *font_sets[1 + FB_MAX_MEMBERS];
    size_t style_count;
    /* The current style, and its selection. */
    const shaper_style *style;
    fb_selection *selection;
    fb_shaped *shaped;
    hb_buffer_t *buffer;
    const char *string;
    fb_line line;
    bool has_split_marks; /* In the current string. */
    fb_diagnostic_items split_mark_strings, unstyled_strings;
    double pen;         /* Em, without tracking. */
    uint32_t gaps;      /* How many times tracking has been applied in the line. */
    int32_t bold_steps; /* The number of nonzero advances in the line. `embolden` widens each. */
    double icons_px;    /* The advances of the line's icons, when wrapping. */
    fb_wrapper wrapper;
    fb_markup markup;
} shaper;

static double get_width_px(const shaper *self) {
    const fb_wrap_metrics *wrap_metrics = &self->style->font->wrap_metrics;
    return self->pen * wrap_metrics->em_px + self->gaps * wrap_metrics->tracking_px +
           self->bold_steps * wrap_metrics->embolden_px + self->icons_px;
}

/* Returns the size of one unit of `font` in the main font's em. */
static double get_em_per_unit(const fb_font_set *font_set, uint32_t font) {
    return fb_params_get_font_scale(font_set->params, font) /
           hb_face_get_upem(hb_font_get_face(font_set->faces[font].hb));
}

static bool add_glyph(shaper *self, fb_glyph_id id, double x, double y, uint32_t offset) {
    fb_shaped_glyph glyph = {
        .x = self->pen + x, .y = y, .offset = offset, .bold_steps = self->bold_steps, .gaps = self->gaps};
    return fb_selection_add_glyph(self->selection, id, &glyph.glyph) && FB_PUSH(&self->shaped->glyphs, glyph);
}

static bool add_notdef_glyph(shaper *self, uint32_t offset) {
    const fb_font_set *font_set = self->selection->font_set;
    if (!font_set->params->style.notdef) return true;
    if (!add_glyph(self, (fb_glyph_id){0}, 0, 0, offset)) return false;
    self->pen += hb_font_get_glyph_h_advance(font_set->faces[0].hb, 0) * get_em_per_unit(font_set, 0);
    self->gaps++;
    self->bold_steps++;
    return true;
}

/* Adds the run's characters that its font lacks to `missing`. Returns whether there are any. */
static bool record_missing_characters(shaper *self, const fb_line_run *run) {
    const fb_face *face = &self->selection->font_set->faces[run->font];
    const uint32_t *text = self->line.text.items;
    unsigned count = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(self->buffer, &count);
    bool has_missing = false, is_rtl = FRIBIDI_LEVEL_IS_RTL(run->level), has_notdef = false;
    for (unsigned i = 0; i < count; i++) {
        const hb_glyph_info_t *glyph = &glyphs[is_rtl ? count - 1 - i : i];
        uint32_t next = i + 1 == count ? run->end : glyph[is_rtl ? -1 : 1].cluster;
        has_notdef |= glyph->codepoint == 0;
        if (next == glyph->cluster) continue;
        for (uint32_t at = glyph->cluster; has_notdef && at < next; at++) {
            if (self->string[self->line.offsets.items[at]] == '\t' || fb_is_invisible(text[at]) ||
                fb_face_covers(face, &text[at], 1))
                continue;
            hb_set_add(self->style->missing, text[at]);
            has_missing = true;
        }
        has_notdef = false;
    }
    return has_missing;
}

/* Sets bold_steps of the last glyph. A mark moves with its base, which precedes it in a left-to-right run and follows
 * it otherwise. font/synthetic.c emboldens a glyph without an advance one step to the left. */
static void count_bold_steps(shaper *self, const fb_line_run *run, fb_glyph_id id, bool has_advance) {
    const fb_font_set *font_set = self->selection->font_set;
    if (font_set->params->style.embolden == 0) return;
    fb_shaped_glyph *glyph = &self->shaped->glyphs.items[self->shaped->glyphs.count - 1];
    glyph->bold_steps += hb_font_get_glyph_h_advance(font_set->faces[id.font].hb, id.index) == 0;
    glyph->bold_steps -= !has_advance && !FRIBIDI_LEVEL_IS_RTL(run->level);
    self->bold_steps += has_advance;
}

static double get_digit_width(const fb_selection *selection) {
    const fb_repertoire *repertoire = selection->repertoire;
    double widest = 0;
    for (const fb_glyph_id *digit = repertoire->digits; digit < repertoire->digits + repertoire->digit_count; digit++) {
        hb_position_t advance = hb_font_get_glyph_h_advance(selection->font_set->faces[digit->font].hb, digit->index);
        widest = FB_MAX(widest, advance * get_em_per_unit(selection->font_set, digit->font));
    }
    return widest;
}

/* `kerning` is off by default for an engine that ignores kerning pairs. Preshaped glyphs need no pairs, and some fonts
 * rely on kerning to separate the letters of complex scripts, so it stays on for those. */
static bool keeps_kerning(const fb_params *params, hb_script_t script) {
    return !params->style.kerning && fb_get_engine(params->atlas.target)->ignores_kerning && fb_is_preshaping(params) &&
           fb_script_needs_shaping(script);
}

/* Undoes the kerning on both sides of each equal digit. HarfBuzz puts a pair's amount in the first glyph's advance, or
 * half of it in the second's advance and offset. */
static void unkern_digits(shaper *self, uint32_t font) {
    hb_font_t *hb = self->selection->font_set->faces[font].hb;
    unsigned count = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(self->buffer, &count);
    hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(self->buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        if (!fb_is_equal_digit(self->selection->repertoire, (fb_glyph_id){.font = font, .index = glyphs[i].codepoint}))
            continue;
        if (i > 0 && positions[i - 1].x_advance != 0)
            positions[i - 1].x_advance =
                hb_font_get_glyph_h_advance(hb, glyphs[i - 1].codepoint) + positions[i - 1].x_offset;
        positions[i].x_advance = hb_font_get_glyph_h_advance(hb, glyphs[i].codepoint);
        positions[i].x_offset = 0;
        if (i + 1 == count || positions[i + 1].x_advance == 0) continue;
        positions[i + 1].x_advance -= positions[i + 1].x_offset;
        positions[i + 1].x_offset = 0;
    }
}

/* Tracking is added after a complete cluster, so that marks stay on their base. */
static void end_cluster(shaper *self, uint32_t codepoint) {
    if (fb_get_joined_script(codepoint))
        self->shaped->joined_character = codepoint;
    else
        self->gaps++;
}

static bool add_run_glyphs(shaper *self, const fb_line_run *run) {
    const fb_face *face = &self->selection->font_set->faces[run->font];
    bool lacks_characters = record_missing_characters(self, run);
    unsigned count = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(self->buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(self->buffer, NULL);
    double em = get_em_per_unit(self->selection->font_set, run->font), cluster_start = self->pen;
    for (unsigned i = 0; i < count; i++) {
        fb_glyph_id id = {.font = run->font, .index = glyphs[i].codepoint};
        uint32_t offset = self->line.offsets.items[glyphs[i].cluster];
        double advance = positions[i].x_advance * em;
        if (fb_is_equal_digit(self->selection->repertoire, id))
            advance += self->style->digit_width - hb_font_get_glyph_h_advance(face->hb, id.index) * em;
        if (self->string[offset] == '\t' && advance > 0) {
            self->pen += FB_SPACES_PER_TAB * advance;
            self->bold_steps += FB_SPACES_PER_TAB;
            self->gaps += FB_SPACES_PER_TAB - 1;
        } else if (id.index == 0 || id.index >= (FT_ULong)face->ft->num_glyphs) {
            bool is_visible = lacks_characters && !fb_is_invisible(self->line.text.items[glyphs[i].cluster]);
            if (is_visible && !add_notdef_glyph(self, offset)) return false;
            cluster_start = self->pen;
        } else {
            if (!add_glyph(self, id, positions[i].x_offset * em, positions[i].y_offset * em, offset)) return false;
            self->pen += advance;
            count_bold_steps(self, run, id, advance != 0);
        }
        if (i + 1 < count && glyphs[i + 1].cluster == glyphs[i].cluster) continue;
        if (self->pen != cluster_start) end_cluster(self, self->line.text.items[glyphs[i].cluster]);
        cluster_start = self->pen;
        fb_wrapper_record_width(&self->wrapper, glyphs[i].cluster, get_width_px(self));
    }
    return true;
}

/* An icon's advance is in pixels, so the later glyphs are moved once the size is known. */
static bool add_icon(shaper *self, uint32_t at) {
    fb_glyph_id icon = {.font = FB_ICON_FONT, .index = self->line.text.items[at]};
    if (!add_glyph(self, icon, 0, 0, self->line.offsets.items[at])) return false;
    const fb_icons *icons = &self->selection->font_set->params->style.icons;
    const fb_icon *icon_params = fb_icons_find(icons, icon.index);
    self->gaps += icon_params->advance != 0;
    if (self->style->font->wrap_metrics.icon_advances)
        self->icons_px += self->style->font->wrap_metrics.icon_advances[icon_params - icons->items];
    return true;
}

static bool add_token_marker(shaper *self, const fb_line_run *run) {
    double width = fb_markup_get_token_width(&self->markup, self->line.offsets.items[run->start]);
    fb_shaped_glyph glyph = {.x = self->pen,
                             .y = width,
                             .offset = self->line.offsets.items[run->start],
                             .glyph = FRIBIDI_LEVEL_IS_RTL(run->level) ? FB_MIRRORED_MARKER_GLYPH : FB_MARKER_GLYPH,
                             .bold_steps = self->bold_steps,
                             .gaps = self->gaps};
    self->pen += width;
    return FB_PUSH(&self->shaped->glyphs, glyph);
}

/* HarfBuzz gets the entire line as the run's context. */
static bool shape_run(shaper *self, const fb_line_run *run) {
    if (self->line.has_token_markers && fb_is_token_marker(self->line.text.items[run->start]))
        return add_token_marker(self, run);
    if (run->font == FB_ICON_FONT) return add_icon(self, run->start);
    hb_buffer_t *buffer = self->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_set_script(buffer, run->script);
    hb_buffer_set_language(buffer, self->selection->font_set->language);
    hb_buffer_set_direction(buffer, FRIBIDI_LEVEL_IS_RTL(run->level) ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_add_codepoints(buffer, self->line.text.items, (int)self->line.text.count, run->start,
                             (int)(run->end - run->start));
    bool is_tracked = self->selection->font_set->params->style.tracking != 0 && !fb_script_joins(run->script);
    unsigned skipped_count = is_tracked ? 0 : FB_COUNT_OF(ligatures);
    unsigned dropped_count =
        keeps_kerning(self->selection->font_set->params, run->script); /* The last feature disables kerning. */
    hb_shape(self->selection->font_set->faces[run->font].hb, buffer, self->style->features + skipped_count,
             self->style->feature_count - skipped_count - dropped_count);
    if (self->style->digit_width > 0) unkern_digits(self, run->font);
    return hb_buffer_allocation_successful(buffer) && add_run_glyphs(self, run);
}

static void set_style(shaper *self, uint8_t member) {
    self->style = &self->styles[member];
    self->selection = &self->style->font->selection;
}

/* Moves the glyphs from index `first` on from a member's em, with its synthetic style and tracking, to the line's em
 * at `left`. Returns the new pen position. */
static double place_member_glyphs(shaper *self, size_t first, const fb_shaped_glyph *left) {
    const fb_wrap_metrics *metrics = &self->style->font->wrap_metrics,
                          *line_metrics = &self->styles->font->wrap_metrics;
    bool has_sizes = metrics->em_px > 0 && line_metrics->em_px > 0;
    double scale = has_sizes ? metrics->em_px / line_metrics->em_px : 1;
    double embolden_em = has_sizes ? metrics->embolden_px / metrics->em_px : 0;
    double tracking_em = has_sizes ? metrics->tracking_px / metrics->em_px : 0;
    for (size_t i = first; i < self->shaped->glyphs.count; i++) {
        fb_shaped_glyph *glyph = &self->shaped->glyphs.items[i];
        fb_style_strings(&(fb_shaped){.glyphs = {.items = glyph, .count = 1}}, embolden_em,
                         self->selection->font_set->params->style.slant);
        *glyph = (fb_shaped_glyph){.x = left->x + (glyph->x + glyph->gaps * tracking_em) * scale,
                                   .y = glyph->y * scale,
                                   .glyph = glyph->glyph,
                                   .offset = glyph->offset,
                                   .bold_steps = left->bold_steps,
                                   .gaps = left->gaps,
                                   .member = (uint32_t)(self->style - self->styles)};
    }
    return left->x + (self->pen + self->bold_steps * embolden_em + self->gaps * tracking_em) * scale;
}

/* Shapes the run as a line of the member that starts at the current width. */
static bool shape_member_run(shaper *self, const fb_line_run *run) {
    const fb_shaped_glyph left = {.x = self->pen, .bold_steps = self->bold_steps, .gaps = self->gaps};
    size_t first = self->shaped->glyphs.count;
    double icons_px = self->icons_px;
    self->icons_px = get_width_px(self);
    self->pen = 0;
    self->gaps = 0;
    self->bold_steps = 0;
    set_style(self, run->member);
    self->styles[run->member].is_used = true;
    bool ok = shape_run(self, run);
    self->pen = place_member_glyphs(self, first, &left);
    self->gaps = left.gaps;
    self->bold_steps = left.bold_steps;
    self->icons_px = icons_px;
    set_style(self, 0);
    return ok;
}

/* Splits each run that has more than FB_MAX_STACKED_MARKS consecutive marks. The runs are still in logical order. */
static bool split_mark_sequences(shaper *self) {
    fb_line *line = &self->line;
    size_t count = line->runs.count;
    for (size_t i = 0; i < count; i++)
        for (fb_line_run rest = line->runs.items[i]; rest.start < rest.end;) {
            fb_line_run part = rest;
            part.end = rest.start += fb_find_mark_overflow(&line->text.items[part.start], rest.end - part.start);
            self->has_split_marks |= part.end < rest.end;
            if (!FB_PUSH(&line->runs, part)) return false;
        }
    line->runs.count -= count;
    if (count > 0) memmove(line->runs.items, line->runs.items + count, line->runs.count * sizeof *line->runs.items);
    return true;
}

static bool add_line(void *user, double *width) {
    shaper *self = user;
    fb_line *line = &self->line;
    fb_line_order_runs(line);
    self->pen = self->icons_px = 0;
    self->gaps = 0;
    self->bold_steps = 0;
    for (size_t i = 0; i < line->runs.count; i++) {
        const fb_line_run *run = &line->runs.items[i];
        if (!(run->member ? shape_member_run(self, run) : shape_run(self, run))) return false;
        fb_wrapper_record_width(&self->wrapper, line->runs.items[i].start, get_width_px(self));
    }
    *width = get_width_px(self);
    return FB_PUSH(&self->shaped->lines, (fb_shaped_line){self->pen, (uint32_t)self->shaped->glyphs.count,
                                                          self->bold_steps, line->right_to_left, .gaps = self->gaps});
}

static void remove_last_line(void *user) {
    fb_shaped *shaped = ((shaper *)user)->shaped;
    shaped->lines.count--;
    shaped->glyphs.count = shaped->lines.count > 0 ? shaped->lines.items[shaped->lines.count - 1].glyphs_end : 0;
}

static bool end_line(shaper *self) {
    fb_line *line = &self->line;
    if (!fb_line_find_levels(line, &self->selection->font_set->params->style.icons)) return false;
    for (size_t i = 0; i < line->text.count; i++)
        if (line->text.items[i] == '\t') line->text.items[i] = ' ';
    if (!fb_line_find_runs(line, self->font_sets) || !split_mark_sequences(self)) return false;
    bool ok = fb_wrapper_add_paragraph(&self->wrapper, line, &(fb_shaper_callbacks){add_line, remove_last_line, self});
    line->text.count = line->offsets.count = line->members.count = 0;
    return ok;
}

static bool add_character(shaper *self, uint32_t codepoint, size_t offset) {
    if (codepoint == FB_BYTE_ORDER_MARK || (codepoint == '\r' && self->string[offset + 1] == '\n')) return true;
    if (fb_is_line_end(codepoint)) return end_line(self);
    uint8_t member = self->string == self->markup.plain.items ? self->markup.origins.items[offset].member : 0;
    return FB_PUSH(&self->line.text, codepoint) && FB_PUSH(&self->line.offsets, (uint32_t)offset) &&
           FB_PUSH(&self->line.members, member);
}

/* The text came through the JSON parser, so it is UTF-8. */
static bool shape_text(shaper *self, const char *text) {
    self->string = text;
    for (size_t at = 0, size = strlen(text), length = 0; at < size; at += length) {
        uint32_t codepoint = 0;
        length = fb_utf8_decode(text + at, size - at, &codepoint);
        if (!add_character(self, codepoint, at)) return false;
    }
    return end_line(self);
}

static bool shape_string(shaper *self, const fb_string *string) {
    const fb_params *params = self->selection->font_set->params;
    fb_markup *markup = &self->markup;
    self->line.direction = fb_resolve_direction(params, string);
    bool is_bidirectional = self->line.direction == FB_DIRECTION_RTL || fb_has_right_to_left_letter(string->text);
    if (!fb_markup_begin_string(markup, string, is_bidirectional)) return false;
    self->line.has_token_markers = markup->is_scanned;
    self->wrapper.string = string;
    self->wrapper.wrap = markup->is_unparsed ? 0 : fb_get_wrap_width(params, string);
    self->wrapper.scale = self->style->font->wrap_metrics.scale;
    self->wrapper.widest_word = 0;
    self->has_split_marks = false;
    while (fb_markup_has_next_form(markup)) {
        const char *plain = fb_markup_begin_form(markup);
        if (!plain || !shape_text(self, plain) || !fb_markup_end_form(markup)) return false;
    }
    if (self->wrapper.widest_word > 0)
        self->shaped->lines.items[self->shaped->lines.count - 1].split_word_width =
            (float)(self->wrapper.widest_word / self->style->font->wrap_metrics.em_px);
    if (markup->has_unstyled_placeholder) fb_add_item(&self->unstyled_strings, (fb_diagnostic_item){.id = string->id});
    if (self->has_split_marks) fb_add_item(&self->split_mark_strings, (fb_diagnostic_item){.id = string->id});
    return FB_PUSH(&self->shaped->lines_ends, (uint32_t)self->shaped->lines.count);
}

static fb_code warn_about_split_marks(shaper *self, fb_error *err) {
    if (self->split_mark_strings.count == 0) return FB_OK;
    return fb_report_warning(
        self->selection->warnings, err,
        (fb_diagnostic){.code = "marks_unattached",
                        .field = "/strings",
                        .message = "{count} string{count? has|s have} more than {limit} marks in "
                                   "a row, and the rest are not placed on their letter",
                        .values = FB_JSON("{sI si}", "count", (json_int_t)self->split_mark_strings.count, "limit",
                                          FB_MAX_STACKED_MARKS),
                        .items = &self->split_mark_strings});
}

/* A member's own texts would only repeat the main style's warning. */
static fb_code warn_about_unstyled_placeholders(shaper *self, fb_error *err) {
    if (self->unstyled_strings.count == 0 || self->selection->font_set->params->style.name[0]) return FB_OK;
    return fb_report_warning(
        self->selection->warnings, err,
        (fb_diagnostic){.code = "placeholder_unstyled",
                        .field = "/strings",
                        .message = "{count} string{count? has|s have} a placeholder inside a member's tag; its value "
                                   "is inserted at run time, and is drawn in the main style",
                        .values = FB_JSON("{sI}", "count", (json_int_t)self->unstyled_strings.count),
                        .items = &self->unstyled_strings});
}

static bool merge_missing(hb_set_t *missing, fb_repertoire *repertoire) {
    for (hb_codepoint_t first = 0, last = HB_SET_VALUE_INVALID; hb_set_next_range(missing, &first, &last);)
        if (!fb_ranges_add(&repertoire->missing_in_strings, first, last)) return false;
    fb_ranges_merge(&repertoire->missing_in_strings);
    for (size_t i = 0; i < repertoire->missing.count; i++) hb_set_add(missing, repertoire->missing.items[i]);
    repertoire->missing.count = 0;
    for (hb_codepoint_t codepoint = HB_SET_VALUE_INVALID; hb_set_next(missing, &codepoint);)
        if (!FB_PUSH(&repertoire->missing, codepoint)) return false;
    return hb_set_allocation_successful(missing);
}

static void add_feature(shaper_style *self, hb_tag_t tag, uint32_t value) {
    self->features[self->feature_count++] = (hb_feature_t){tag, value, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
}

static void add_style(shaper *self, fb_shaping_font *font) {
    const fb_params *params = font->selection.font_set->params;
    self->font_sets[self->style_count] = font->selection.font_set;
    shaper_style *style = &self->styles[self->style_count++];
    *style = (shaper_style){font, .missing = hb_set_create(), .digit_width = get_digit_width(&font->selection)};
    for (size_t i = 0; i < FB_COUNT_OF(ligatures); i++) add_feature(style, ligatures[i], 0);
    for (size_t i = 0; i < params->style.features.count; i++) add_feature(style, params->style.features.tags[i], 1);
    if (!params->style.kerning) add_feature(style, HB_TAG('k', 'e', 'r', 'n'), 0);
}

static void release_shaper(shaper *self) {
    hb_buffer_destroy(self->buffer);
    for (size_t i = 0; i < self->style_count; i++) hb_set_destroy(self->styles[i].missing);
    fb_release_items(&self->unstyled_strings);
    free(self->line.members.items);
    fb_wrapper_release(&self->wrapper);
    fb_markup_close(&self->markup);
    fb_release_items(&self->split_mark_strings);
    free(self->line.text.items);
    free(self->line.offsets.items);
    free(self->line.types.items);
    free(self->line.brackets.items);
    free(self->line.levels.items);
    free(self->line.runs.items);
}

/* HarfBuzz reads OpenType's tables, and a bitmap font's advances differ from size to size. */
static fb_code check_fonts(const fb_font_set *font_set, fb_error *err) {
    for (const fb_face *face = font_set->faces; face < font_set->faces + font_set->count; face++)
        if (!FT_IS_SFNT(face->ft) || !(FT_IS_SCALABLE(face->ft) || FT_HAS_COLOR(face->ft)))
            return fb_fail(err, FB_INVALID, "/strings",
                           "strings need OpenType outlines or colour emoji, which %s lacks; "
                           "put the text in the charset instead",
                           fb_face_get_label(face).text);
    return FB_OK;
}

fb_code fb_shape_strings(fb_shaping_font *fonts, size_t index, fb_error *err) {
    fb_selection *selection = &fonts[index].selection;
    const fb_params *params = selection->font_set->params;
    if (params->style.strings.count == 0) return FB_OK;
    fb_code code = check_fonts(selection->font_set, err);
    if (code != FB_OK) return code;
    shaper self = {.shaped = &selection->repertoire->shaped, .buffer = hb_buffer_create()};
    add_style(&self, &fonts[index]);
    for (size_t i = 0; i < params->style.family.count; i++) add_style(&self, &fonts[1 + i]);
    set_style(&self, 0);
    bool ok = fb_markup_open(&self.markup, selection);
    for (size_t i = 0; ok && i < params->style.strings.count; i++)
        ok = shape_string(&self, &params->style.strings.items[i]);
    for (size_t i = 0; ok && i < self.style_count; i++)
        ok = merge_missing(self.styles[i].missing, self.styles[i].font->selection.repertoire);
    code = ok ? fb_markup_report(&self.markup, err) : fb_fail_memory(err);
    if (code == FB_OK) code = fb_wrapper_report(&self.wrapper, selection->warnings, err);
    if (code == FB_OK) code = warn_about_split_marks(&self, err);
    if (code == FB_OK) code = warn_about_unstyled_placeholders(&self, err);
    for (size_t i = 1; code == FB_OK && i < self.style_count; i++)
        if (self.styles[i].is_used) code = check_fonts(self.font_sets[i], err);
    release_shaper(&self);
    if (code != FB_OK) return code;
    if (selection->repertoire->glyphs.count > 0 || selection->repertoire->missing.count > 0) return FB_OK;
    return fb_fail(err, FB_INVALID, "/strings", "nothing is left to bake: the charset and all strings are empty");
}

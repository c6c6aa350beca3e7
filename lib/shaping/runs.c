/* Itemisation: assigns a script and a font to each cluster of a line, and merges equal neighbours into runs. */
#include "markup/markup.h"
#include "shaping/line.h"

enum { NO_FONT = FB_MAX_FONTS, MAX_OPEN_BRACKETS = 64 };

typedef struct itemizer {
    fb_line *line;
    const fb_font_set *const *font_sets;
    const fb_font_set *font_set; /* That of the current cluster's member. */
    fb_line_run last;            /* The previous cluster. Its font is NO_FONT after a change of direction. */
    fb_line_run open_brackets[MAX_OPEN_BRACKETS];
    size_t depth;
} itemizer;

static bool is_specific_script(hb_script_t script) {
    return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED && script != HB_SCRIPT_UNKNOWN;
}

/* The first specific script from `start` on at the same level. Without one, left-to-right text is Latin, as in kerning.
 */
static hb_script_t find_first_script(const fb_line *line, uint32_t start) {
    FriBidiLevel level = line->levels.items[start];
    for (size_t i = start; i < line->text.count && line->levels.items[i] == level; i++) {
        hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), line->text.items[i]);
        if (is_specific_script(script)) return script;
    }
    return FRIBIDI_LEVEL_IS_RTL(level) ? HB_SCRIPT_COMMON : HB_SCRIPT_LATIN;
}

/* An emoji font also maps spaces and digits, which text should not take from it. */
static bool matches_presentation(const fb_font_set *font_set, uint32_t font, fb_presentation presentation) {
    bool colored = FT_HAS_COLOR(font_set->faces[font].ft);
    if (presentation == FB_PRESENT_EMOJI && font_set->params->atlas.type == FB_TYPE_BITMAP) return colored;
    return !colored || (font == 0 && presentation == FB_PRESENT_ANY);
}

/* Returns the first font that covers the cluster and matches its presentation, else the first that covers it, else
 * NO_FONT. */
static uint32_t choose_font(const fb_font_set *font_set, const uint32_t *cluster, size_t length, uint32_t preferred) {
    if (font_set->count == 1) return 0;
    fb_presentation presentation = fb_get_cluster_presentation(cluster, length);
    if (preferred != NO_FONT && matches_presentation(font_set, preferred, presentation) &&
        fb_face_covers(&font_set->faces[preferred], cluster, length))
        return preferred;
    uint32_t first_covering = NO_FONT;
    for (uint32_t font = 0; font < font_set->count; font++) {
        if (!fb_face_covers(&font_set->faces[font], cluster, length)) continue;
        if (matches_presentation(font_set, font, presentation)) return font;
        first_covering = FB_MIN(first_covering, font);
    }
    return first_covering;
}

/* A character that no font covers stays in the current run, where HarfBuzz may substitute a glyph, as it does for rare
 * spaces. */
static bool add_to_runs(itemizer *self, fb_line_run run) {
    fb_line *line = self->line;
    if (run.font == NO_FONT)
        run.font = self->last.font != NO_FONT && matches_presentation(self->font_set, self->last.font, FB_PRESENT_ANY)
                       ? self->last.font
                       : 0;
    bool continues = run.font == self->last.font && run.script == self->last.script;
    self->last = run;
    if (!continues) return FB_PUSH(&line->runs, run);
    line->runs.items[line->runs.count - 1].end = run.end;
    return true;
}

/* Chooses a font for each character of a cluster that no single font covers. */
static bool add_by_character(itemizer *self, fb_line_run cluster) {
    for (uint32_t i = cluster.start; i < cluster.end; i++) {
        uint32_t preferred = i > cluster.start ? self->last.font : NO_FONT;
        uint32_t font = choose_font(self->font_set, &self->line->text.items[i], 1, preferred);
        if (!add_to_runs(self, (fb_line_run){i, i + 1, font, cluster.script, cluster.level, cluster.member}))
            return false;
    }
    return true;
}

/* The cluster after an icon starts a run, so nothing is kerned or joined across it. */
static bool add_icon(itemizer *self, uint32_t at) {
    FriBidiLevel level = self->line->levels.items[at];
    bool continues = at > 0 && level == self->last.level;
    hb_script_t script = continues ? self->last.script : find_first_script(self->line, at);
    self->last = (fb_line_run){.font = NO_FONT, .script = script, .level = level};
    return FB_PUSH(&self->line->runs, (fb_line_run){at, at + 1, FB_ICON_FONT, script, .level = level});
}

/* Spaces and punctuation inherit the previous cluster's script and font. A closing bracket inherits its opening one's.
 */
static bool add_cluster(itemizer *self, uint32_t start, uint32_t end) {
    const uint32_t *text = &self->line->text.items[start];
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_unicode_general_category_t category = hb_unicode_general_category(unicode, *text);
    fb_line_run cluster = {start,
                           end,
                           NO_FONT,
                           hb_unicode_script(unicode, *text),
                           self->line->levels.items[start],
                           self->line->members.items[start]};
    self->font_set = self->font_sets[cluster.member];
    if (cluster.member != self->last.member) self->last.font = NO_FONT;
    if (start == 0 || cluster.level != self->last.level)
        self->last =
            (fb_line_run){.font = NO_FONT, .script = find_first_script(self->line, start), .level = cluster.level};
    fb_line_run context_run = self->last;
    if (category == HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION && self->depth > 0 &&
        self->open_brackets[--self->depth].level == cluster.level)
        context_run = self->open_brackets[self->depth];
    bool inherits_font = context_run.member == cluster.member && !is_specific_script(cluster.script) &&
                         category != HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER &&
                         category != HB_UNICODE_GENERAL_CATEGORY_PRIVATE_USE;
    if (!is_specific_script(cluster.script)) cluster.script = context_run.script;
    cluster.font = choose_font(self->font_set, text, end - start, inherits_font ? context_run.font : NO_FONT);
    if (!(cluster.font == NO_FONT ? add_by_character(self, cluster) : add_to_runs(self, cluster))) return false;
    if (category == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION && self->depth < MAX_OPEN_BRACKETS)
        self->open_brackets[self->depth++] = self->last;
    return true;
}

/* Returns the index of the first icon or token marker from `start` on, or the line's length. No cluster extends past
 * it. */
static uint32_t find_next_icon(const itemizer *self, uint32_t start) {
    const fb_line *line = self->line;
    while (start < line->text.count &&
           !fb_icons_find(&self->font_sets[0]->params->style.icons, line->text.items[start]) &&
           !(line->has_token_markers && fb_is_token_marker(line->text.items[start])))
        start++;
    return start;
}

bool fb_line_find_runs(fb_line *line, const fb_font_set *const *font_sets) {
    itemizer self = {.line = line, .font_sets = font_sets};
    line->runs.count = 0;
    for (uint32_t start = 0; start < line->text.count; start++) {
        for (uint32_t stop = find_next_icon(&self, start), end = 0; start < stop; start = end) {
            end = start + fb_get_cluster_length(&line->text.items[start], stop - start);
            if (!add_cluster(&self, start, end)) return false;
        }
        if (start < line->text.count && !add_icon(&self, start)) return false;
    }
    return true;
}

/* Iterates over a string's plural forms, removing tokens before shaping and inserting them afterwards. */
#include "markup/markup.h"
#include "markup/member_tags.h"

#include "base/utf8.h"

#include <stdlib.h>

bool fb_markup_open(fb_markup *markup, fb_selection *selection) {
    *markup = (fb_markup){.selection = selection};
    return fb_scanner_open(&markup->scanner, selection->font_set->params);
}

/* Returns the advance in em, from the first font that has the character. */
static double get_character_width(const fb_font_set *font_set, uint32_t codepoint) {
    for (uint32_t font = 0; font < font_set->count; font++) {
        hb_font_t *hb = font_set->faces[font].hb;
        hb_codepoint_t glyph = 0;
        if (!hb_font_get_nominal_glyph(hb, codepoint, &glyph)) continue;
        hb_position_t advance = hb_font_get_glyph_h_advance(hb, glyph);
        if (advance > 0 || codepoint > 0x7f)
            return advance * fb_params_get_font_scale(font_set->params, font) / hb_face_get_upem(hb_font_get_face(hb));
    }
    return 0.5;
}

static double get_text_width(const fb_font_set *font_set, const char *text, size_t size) {
    double width = 0;
    for (size_t at = 0; at < size;) {
        uint32_t codepoint = 0;
        at += fb_utf8_decode(text + at, size - at, &codepoint);
        width += get_character_width(font_set, codepoint);
    }
    return width;
}

/* Without a sample value, a placeholder counts as two digits. A symbol counts as one. */
double fb_markup_get_token_width(const fb_markup *markup, uint32_t plain_offset) {
    const fb_font_set *font_set = markup->selection->font_set;
    const fb_token *token = &markup->scanner.tokens.items[markup->origins.items[plain_offset].token];
    uint32_t marker = 0xfdc0 + ((uint8_t)markup->plain.items[plain_offset + 2] & 0x3f);
    if (token->kind == FB_TOKEN_LINE_BREAK) return 0;
    const char *sample = fb_scanner_find_sample(&markup->scanner, token);
    if (sample) return get_text_width(font_set, sample, strlen(sample));
    if (token->kind == FB_TOKEN_LITERAL || token->kind == FB_TOKEN_LITERAL_WORD)
        return get_text_width(font_set, markup->scanner.text + token->start, token->end - token->start);
    if (marker == FB_MARKER_PERCENT || marker == FB_MARKER_BRACKET)
        return get_character_width(font_set, (uint8_t)markup->scanner.text[token->start]);
    return (marker == FB_MARKER_NUMBER ? 2 : 1) * get_character_width(font_set, '0');
}

/* A target enables `preshape` by default. So a string that needs no shaping is not scanned, as without `preshape`,
 * unless it is wrapped or patterns were set. */
static bool needs_scanning(const fb_params *params, const fb_string *string, fb_shaping_level level) {
    if (params->style.placeholders.is_set || params->style.tags.is_set ||
        (params->style.placeholder_values && !params->style.preshape))
        return true;
    return params->style.preshape && (level != FB_SHAPING_NONE || fb_get_wrap_width(params, string) > 0);
}

/* A string in a simple script whose markup cannot be parsed, such as an English plural message, is written unchanged.
 */
static void leave_unparsed(fb_markup *markup, fb_shaping_level *level) {
    if (*level != FB_SHAPING_NONE || fb_get_wrap_width(markup->selection->font_set->params, markup->string) > 0)
        fb_add_item(&markup->unparsed, (fb_diagnostic_item){.id = markup->string->id});
    markup->is_unparsed = true;
    markup->is_scanned = false;
    markup->error = FB_MARKUP_OK;
    *level = FB_SHAPING_NONE;
}

static fb_markup_error find_bars(fb_markup *markup) {
    const fb_scanner *scanner = &markup->scanner;
    if (!fb_scanner_has_forms(scanner)) return FB_MARKUP_OK;
    size_t token_index = 0;
    for (uint32_t at = 0; (at = fb_scanner_find_bar(scanner, at, &token_index)) < scanner->size; at++)
        if (!FB_PUSH(&markup->bars, at)) return FB_MARKUP_NO_MEMORY;
    return FB_MARKUP_OK;
}

bool fb_markup_begin_string(fb_markup *markup, const fb_string *string, bool is_bidirectional) {
    const fb_params *params = markup->selection->font_set->params;
    fb_repertoire *repertoire = markup->selection->repertoire;
    fb_shaping_level level = params->style.preshape && !is_bidirectional
                                 ? fb_get_text_shaping_level(string->text, repertoire)
                                 : FB_SHAPING_FULL;
    if (level == FB_SHAPING_NONE && fb_has_member_tag(&params->style.family, string->text)) level = FB_SHAPING_CLUSTER;
    markup->string = string;
    markup->has_unstyled_placeholder = false;
    markup->is_bidirectional = is_bidirectional;
    markup->is_unparsed = false;
    /* A string without a source may have the source-language text as its id. */
    fb_scanner_set_source(&markup->scanner, string->source ? string->source : string->id);
    markup->is_scanned = needs_scanning(params, string, level);
    markup->bars.count = markup->form_index = markup->form_start = 0;
    markup->error = markup->is_scanned ? fb_markup_scan(markup, string->text) : FB_MARKUP_OK;
    if (markup->error > FB_MARKUP_NO_MEMORY && level != FB_SHAPING_FULL) leave_unparsed(markup, &level);
    if (markup->error == FB_MARKUP_OK && markup->is_scanned) markup->error = find_bars(markup);
    return markup->error != FB_MARKUP_NO_MEMORY && FB_PUSH(&repertoire->shaped.shaping_levels, (uint8_t)level);
}

/* Copies and scans the next form, without the spaces next to its bars. */
static fb_markup_error scan_form(fb_markup *markup) {
    const char *text = markup->string->text;
    bool is_last = markup->form_index == markup->bars.count;
    uint32_t start = markup->form_start;
    uint32_t end = is_last ? start + (uint32_t)strlen(text + start) : markup->bars.items[markup->form_index];
    while (!is_last && end > start && text[end - 1] == ' ') end--;
    markup->form_end = end;
    if (!FB_RESERVE(&markup->form, end - start + 1)) return FB_MARKUP_NO_MEMORY;
    memcpy(markup->form.items, text + start, end - start);
    markup->form.items[end - start] = '\0';
    return fb_markup_scan(markup, markup->form.items);
}

const char *fb_markup_begin_form(fb_markup *markup) {
    fb_scanner *scanner = &markup->scanner;
    const fb_string *string = markup->string;
    markup->first_line = markup->selection->repertoire->shaped.lines.count;
    markup->arguments.count = 0;
    if (!markup->is_scanned) {
        scanner->tokens.count = 0;
        return scanner->text = string->text;
    }
    if (markup->error == FB_MARKUP_OK && markup->bars.count > 0) markup->error = scan_form(markup);
    if (markup->error == FB_MARKUP_OK && !fb_scanner_add_source_tokens(scanner)) return NULL;
    if (markup->error == FB_MARKUP_OK && scanner->tokens.count > 0) markup->error = fb_markup_make_plain(markup);
    if (markup->error != FB_MARKUP_OK) return markup->error == FB_MARKUP_NO_MEMORY ? NULL : "";
    return scanner->tokens.count > 0 ? markup->plain.items : scanner->text;
}

/* A string that has a member's tag, or that wrapping has given more lines, cannot be written unchanged. */
static void update_shaping_level(const fb_markup *markup) {
    fb_shaped *shaped = &markup->selection->repertoire->shaped;
    uint8_t *level = &shaped->shaping_levels.items[shaped->shaping_levels.count - 1];
    if (*level != FB_SHAPING_NONE || markup->is_unparsed) return;
    for (size_t i = 0; i < markup->scanner.tokens.count; i++)
        if (markup->scanner.tokens.items[i].member) *level = FB_SHAPING_CLUSTER;
    size_t line_count = 1;
    for (const char *at = markup->scanner.text; *at; at++) line_count += *at == '\n';
    if (shaped->lines.count - markup->first_line != line_count) *level = FB_SHAPING_CLUSTER;
}

/* Glyph offsets count from the start of the string. */
static void rebase_offsets(const fb_markup *markup) {
    fb_shaped *shaped = &markup->selection->repertoire->shaped;
    size_t first = markup->first_line > 0 ? shaped->lines.items[markup->first_line - 1].glyphs_end : 0;
    for (size_t i = first; markup->form_start > 0 && i < shaped->glyphs.count; i++)
        shaped->glyphs.items[i].offset += markup->form_start;
}

/* Ends the form's last line with the bar and the spaces around it. */
static fb_markup_error add_separator(fb_markup *markup) {
    fb_shaped *shaped = &markup->selection->repertoire->shaped;
    fb_shaped_line *line = &shaped->lines.items[shaped->lines.count - 1];
    const char *text = markup->string->text;
    uint32_t end = markup->bars.items[markup->form_index] + 1;
    markup->form_start = end += (uint32_t)strspn(text + end, " ");
    fb_shaped_span span = {line->width,
                           0,
                           (uint32_t)shaped->lines.count - 1,
                           line->glyphs_end,
                           (uint32_t)shaped->verbatim.count,
                           end - markup->form_end,
                           line->bold_steps,
                           line->gaps};
    line->has_separator = true;
    for (uint32_t at = markup->form_end; at < end; at++)
        if (!FB_PUSH(&shaped->verbatim, text[at])) return FB_MARKUP_NO_MEMORY;
    return FB_PUSH(&shaped->spans, span) ? FB_MARKUP_OK : FB_MARKUP_NO_MEMORY;
}

static void reject_string(fb_markup *markup) {
    if (!markup->first_rejected_id) {
        markup->first_rejected_id = markup->string->id;
        markup->first_error = markup->error;
    }
    if (markup->error == markup->first_error)
        fb_add_item(&markup->rejected, (fb_diagnostic_item){.id = markup->string->id});
    markup->bars.count = 0; /* Skips the other forms. */
}

bool fb_markup_end_form(fb_markup *markup) {
    fb_shaped *shaped = &markup->selection->repertoire->shaped;
    size_t first_span = shaped->spans.count;
    if (markup->error == FB_MARKUP_OK) {
        update_shaping_level(markup);
        if (markup->scanner.tokens.count > 0) markup->error = fb_markup_insert_spans(markup);
        rebase_offsets(markup);
    }
    if (markup->error == FB_MARKUP_OK) markup->error = fb_markup_write_spans(markup, first_span);
    if (markup->error == FB_MARKUP_OK && markup->form_index < markup->bars.count) markup->error = add_separator(markup);
    if (markup->error != FB_MARKUP_OK) {
        shaped->spans.count = first_span;
        reject_string(markup);
    }
    markup->form_index++;
    return markup->error != FB_MARKUP_NO_MEMORY;
}

void fb_markup_close(fb_markup *markup) {
    fb_scanner_close(&markup->scanner);
    fb_release_items(&markup->rejected);
    fb_release_items(&markup->unparsed);
    free(markup->bars.items);
    free(markup->form.items);
    free(markup->arguments.items);
    free(markup->plain.items);
    free(markup->origins.items);
}

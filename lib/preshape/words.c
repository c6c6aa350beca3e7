/* Writes each word as its original characters if those draw the same, and otherwise as PUA glyphs. Spaces and icons are
 * always kept, so that an engine can still wrap. */
#include "preshape/words.h"

#include "base/utf8.h"
#include "targets/target.h"

#include <stdlib.h>

/* Storing each size's rounding in the glyph can double the codes for every size. So sizes after the first few are
 * rounded up by a blank character after the glyph; each group of sizes has 15 such characters. */
enum { SIZES_IN_GLYPH = 3, SIZES_IN_BLANK = 4 };
/* A gap that no glyph accounts for is kerning up to this width, and a tab beyond it. */
enum { MIN_TAB_UNITS = FB_UNITS_PER_EM * 2 / 5 };
/* The maximum position error of a kept word's glyphs, and of its end, for which later words compensate. */
enum { MAX_GLYPH_ERROR = FB_PIXEL * 9 / 10, MAX_END_ERROR = FB_PIXEL * 3 / 2 };

uint32_t fb_read_character(const fb_preshaper *self, size_t *at) {
    uint32_t codepoint = (uint8_t)self->text[*at];
    if (codepoint < 0x80)
        *at += codepoint != 0;
    else
        *at += fb_utf8_decode(self->text + *at, self->size - *at, &codepoint);
    return codepoint;
}

static void write_character(fb_preshaper *self, uint32_t codepoint) {
    char bytes[5];
    size_t size = fb_utf8_encode(codepoint, bytes);
    fb_buffer_append(self->out, bytes, size);
}

void fb_write_next_span(fb_preshaper *self) {
    const fb_shaped_span *span = &self->shaped->spans.items[self->span++];
    fb_buffer_append(self->out, self->shaped->verbatim.items + span->start, span->size);
}

void fb_write_spans(fb_preshaper *self, size_t before) {
    while (self->span < self->shaped->spans.count) {
        const fb_shaped_span *span = &self->shaped->spans.items[self->span];
        if (span->line != self->line || span->before > before) return;
        fb_write_next_span(self);
    }
}

static int64_t em_to_units(double em) { return fb_round_to_integer(em * FB_UNITS_PER_EM); }

static fb_word_glyph *get_word_glyph(const fb_preshaper *self, size_t glyph) {
    return &self->word_glyphs.items[glyph - self->first_glyph];
}

static double get_nominal_advance_em(const fb_preshaper *self, size_t glyph) {
    return self->font->strikes[0].glyphs[self->shaped->glyphs.items[glyph].glyph].advance_em;
}

/* Returns the glyph's source character if that character maps to the same glyph, else NULL. */
static const fb_character *find_source_character(const fb_preshaper *self, size_t glyph) {
    const fb_shaped_glyph *shaped = &self->shaped->glyphs.items[glyph];
    size_t at = shaped->offset;
    const fb_character *character = fb_find_plain_character(self, fb_read_character(self, &at));
    return character && character->glyph == shaped->glyph ? character : NULL;
}

/* The character of a space or an icon, else 0. */
static uint32_t get_separator(const fb_preshaper *self, size_t glyph) {
    const fb_shaped_glyph *shaped = &self->shaped->glyphs.items[glyph];
    fb_glyph_id id = self->font->repertoire.glyphs.items[shaped->glyph];
    if (fb_glyph_is_icon(id)) return id.index;
    if (self->text[shaped->offset] != ' ' || !self->plain[' ']) return 0;
    fb_glyph_id space = self->font->repertoire.glyphs.items[fb_find_plain_character(self, ' ')->glyph];
    if (id.font == space.font && id.index == space.index) return ' ';
    /* Another font's space also counts, but a mark whose base is a space does not. */
    bool blank = self->font->strikes[self->font->strike_count - 1].glyphs[shaped->glyph].box.width == 0;
    return blank && get_nominal_advance_em(self, glyph) > 0 ? ' ' : 0;
}

/* Splits each glyph's position into a pen position and an offset, from right to left, and returns the first pen
 * position. A mark takes that of the next glyph, so that no advance is negative. A space's advance is fixed, so it
 * moves instead. */
static double find_advances(fb_preshaper *self, size_t first, size_t end, double right) {
    double next = right;
    for (size_t i = end; i-- > first;) {
        const fb_shaped_glyph *glyph = &self->shaped->glyphs.items[i];
        double nominal = get_nominal_advance_em(self, i);
        double pen = get_separator(self, i) == ' ' ? next - nominal : nominal > 0 && glyph->x < next ? glyph->x : next;
        get_word_glyph(self, i)->pua_glyph = (fb_pua_glyph){em_to_units(glyph->x - pen), em_to_units(glyph->y),
                                                            em_to_units(next - pen), .glyph = glyph->glyph};
        next = pen;
    }
    return next;
}

static int compare_pairs(const void *left, const void *right) {
    const fb_kerning_pair *a = left, *b = right;
    return a->first != b->first ? FB_COMPARE(a->first, b->first) : FB_COMPARE(a->second, b->second);
}

static double get_kerning_em(const fb_baked_font *font, const fb_character *first, const fb_character *second) {
    if (!second || font->kerning.count == 0) return 0;
    const fb_character *all = font->repertoire.characters.items;
    const fb_kerning_pair key = {(uint32_t)(first - all), (uint32_t)(second - all), 0};
    const fb_kerning_pair *pair = bsearch(&key, font->kerning.items, font->kerning.count, sizeof key, compare_pairs);
    return pair ? fb_get_kerning_em(font, pair) : 0;
}

/* The engine's rounded advance minus the shaped advance, in subpixels. */
static int64_t get_advance_error(const fb_strike *strike, const fb_pua_glyph *glyph, double kerning) {
    int64_t advance_px = fb_round_to_integer(strike->glyphs[glyph->glyph].advance_em * strike->size_px) +
                         fb_round_to_integer(kerning * strike->size_px);
    return advance_px * FB_PIXEL - fb_units_to_subpixels(glyph->advance, strike->size_px);
}

/* Writes the word's original characters if an engine, which rounds each advance and kerning pair, draws them within the
 * tolerance at every size. */
static bool try_write_exact_text(fb_preshaper *self, size_t first, size_t end) {
    const fb_baked_font *font = self->font;
    if (!find_source_character(self, first)) return false;
    int64_t errors[FB_MAX_SIZES] = {0};
    for (size_t i = first; i < end; i++) {
        const fb_character *character = find_source_character(self, i);
        const fb_pua_glyph *glyph = &get_word_glyph(self, i)->pua_glyph;
        if (!character || glyph->x != 0 || glyph->y != 0) return false;
        double kerning = get_kerning_em(font, character, i + 1 < end ? find_source_character(self, i + 1) : NULL);
        for (size_t size = 0; size < font->strike_count; size++) {
            errors[size] += get_advance_error(&font->strikes[size], glyph, kerning);
            if (llabs(errors[size]) > (i + 1 < end ? MAX_GLYPH_ERROR : MAX_END_ERROR)) return false;
        }
    }
    for (size_t size = 0; size < font->strike_count; size++) self->drift[size] += errors[size];
    for (size_t i = first; i < end; i++) {
        fb_write_spans(self, i);
        write_character(self, find_source_character(self, i)->codepoint);
    }
    return true;
}

/* Returns the size in bytes of the plain left-to-right text that the glyph represents: a character, or a ligature's
 * letters. Returns 0 for any other glyph. */
static size_t get_plain_size(const fb_preshaper *self, size_t glyph) {
    const fb_shaped_glyph *shaped = &self->shaped->glyphs.items[glyph];
    if (self->font->repertoire.glyphs.items[shaped->glyph].member) return 0;
    size_t at = shaped->offset, next = glyph + 1 < self->glyphs_end ? shaped[1].offset : self->size;
    if (!fb_find_plain_character(self, fb_read_character(self, &at)) || at > next) return 0;
    if (get_word_glyph(self, glyph)->pua_glyph.advance - em_to_units(get_nominal_advance_em(self, glyph)) >
        MIN_TAB_UNITS)
        return 0;
    if (find_source_character(self, glyph)) return at - shaped->offset;
    while (at < next && self->text[at] >= 'a' && self->text[at] <= 'z' && self->plain[(uint8_t)self->text[at]]) at++;
    return at == next || strchr(" \r\n", self->text[at]) ? at - shaped->offset : 0;
}

static bool try_write_plain_text(fb_preshaper *self, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (get_plain_size(self, i) == 0) return false;
    for (size_t i = first; i < end; i++) {
        fb_write_spans(self, i);
        fb_buffer_append(self->out, self->text + self->shaped->glyphs.items[i].offset, get_plain_size(self, i));
    }
    return true;
}

static void write_pua_glyph(fb_preshaper *self, fb_pua_glyph *pua_glyph) {
    uint32_t remaining_bits = pua_glyph->rounded_up >> SIZES_IN_GLYPH;
    pua_glyph->rounded_up &= (1U << SIZES_IN_GLYPH) - 1;
    write_character(self, fb_get_pua_code(&self->table, pua_glyph));
    for (unsigned size = SIZES_IN_GLYPH; remaining_bits; remaining_bits >>= SIZES_IN_BLANK, size += SIZES_IN_BLANK) {
        fb_pua_glyph blank = {.glyph = FB_NO_GLYPH,
                              .rounded_up = (remaining_bits & ((1U << SIZES_IN_BLANK) - 1)) << size};
        if (blank.rounded_up) write_character(self, fb_get_pua_code(&self->table, &blank));
    }
}

static void round_at_all_sizes(fb_preshaper *self, fb_word_glyph *word_glyphs, size_t count) {
    for (size_t size = 0; size < self->font->strike_count; size++)
        self->drift[size] =
            fb_round_word(word_glyphs, count, self->font->strikes[size].size_px, size, self->drift[size]);
}

/* A character that starts one of the string's tokens could join its new neighbour: "%d%." is drawn as ".%%d". */
static bool needs_escaping(const fb_preshaper *self, size_t first, size_t end) {
    for (size_t i = first; self->needs_exact_positions && i < end; i++) {
        uint8_t byte = (uint8_t)self->text[self->shaped->glyphs.items[i].offset];
        if (fb_is_one_of((char)byte, FB_SYNTAX_CHARACTERS) && self->verifier.starts_token[byte]) return true;
    }
    return self->escapes_all;
}

static void write_word(fb_preshaper *self, size_t first, size_t end) {
    if (!needs_escaping(self, first, end) &&
        (self->needs_exact_positions ? try_write_exact_text(self, first, end) : try_write_plain_text(self, first, end)))
        return;
    round_at_all_sizes(self, get_word_glyph(self, first), end - first);
    if (fb_get_engine(self->font->params->atlas.target)->needs_nonzero_advances)
        fb_avoid_zero_advances(get_word_glyph(self, first), end - first, self->font->strikes[0].size_px);
    for (size_t i = first; i < end; i++) {
        fb_write_spans(self, i);
        write_pua_glyph(self, &get_word_glyph(self, i)->pua_glyph);
    }
}

/* Adds a gap before a word. The following words compensate for a small one. */
static void add_gap(fb_preshaper *self, int64_t units) {
    if (units > MIN_TAB_UNITS) {
        fb_word_glyph blank = {.pua_glyph = {.advance = units, .glyph = FB_NO_GLYPH}};
        round_at_all_sizes(self, &blank, 1);
        write_pua_glyph(self, &blank.pua_glyph);
        return;
    }
    for (size_t size = 0; size < self->font->strike_count; size++)
        self->drift[size] -= fb_units_to_subpixels(units, self->font->strikes[size].size_px);
}

static void write_separator(fb_preshaper *self, size_t glyph) {
    fb_pua_glyph nominal = get_word_glyph(self, glyph)->pua_glyph;
    int64_t advance = nominal.advance;
    nominal.advance = em_to_units(get_nominal_advance_em(self, glyph));
    fb_write_spans(self, glyph);
    write_character(self, get_separator(self, glyph));
    for (size_t size = 0; size < self->font->strike_count; size++)
        self->drift[size] += get_advance_error(&self->font->strikes[size], &nominal, 0);
    if (advance != nominal.advance) add_gap(self, advance - nominal.advance);
}

bool fb_write_words(fb_preshaper *self, size_t first, size_t end, double left, double right) {
    if (!FB_RESERVE(&self->word_glyphs, end - first)) return false;
    self->first_glyph = first;
    add_gap(self, em_to_units(find_advances(self, first, end, right) - left));
    for (size_t start = first, i = first; i <= end; i++) {
        if (i < end && !get_separator(self, i)) continue;
        if (i > start) write_word(self, start, i);
        if (i < end) write_separator(self, i);
        start = i + 1;
    }
    return true;
}

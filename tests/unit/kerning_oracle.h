/* For the kerning tests: fonts with tables swapped out, and the kerning that HarfBuzz gives real two-letter texts. */
#ifndef FB_TESTS_KERNING_ORACLE_H
#define FB_TESTS_KERNING_ORACLE_H

#include "kerning/collect.h"

#include <stdio.h>
#include <stdlib.h>

typedef FB_ARRAY(fb_kerning_character) charset;

typedef struct swapped_table {
    hb_face_t *face;
    hb_tag_t tag;
    hb_blob_t *blob;
} swapped_table;

static inline hb_blob_t *get_swapped_table(hb_face_t *face, hb_tag_t tag, void *data) {
    (void)face;
    swapped_table *swap = data;
    return tag == swap->tag ? hb_blob_reference(swap->blob) : hb_face_reference_table(swap->face, tag);
}

static inline void release_swap(void *data) {
    swapped_table *swap = data;
    hb_face_destroy(swap->face);
    hb_blob_destroy(swap->blob);
    free(swap);
}

/* A new font like `font`, with a copy of these bytes as one of its tables. A size of 0 removes the table. */
static inline hb_font_t *create_font_with_table(hb_font_t *font, const char *tag, const void *bytes, size_t size) {
    swapped_table *swap = malloc(sizeof *swap);
    if (!swap) abort();
    *swap = (swapped_table){hb_face_reference(hb_font_get_face(font)), hb_tag_from_string(tag, 4),
                            hb_blob_create(bytes, size, HB_MEMORY_MODE_DUPLICATE, NULL, NULL)};
    hb_face_t *face = hb_face_create_for_tables(get_swapped_table, swap, release_swap);
    hb_font_t *result = hb_font_create(face);
    hb_face_destroy(face);
    unsigned axis_count = 0;
    const int *coordinates = hb_font_get_var_coords_normalized(font, &axis_count);
    if (axis_count) hb_font_set_var_coords_normalized(result, coordinates, axis_count);
    return result;
}

static inline hb_font_t *open_font(const char *path) {
    hb_blob_t *blob = hb_blob_create_from_file_or_fail(path);
    if (!blob) {
        fprintf(stderr, "cannot read %s\n", path);
        abort();
    }
    hb_face_t *face = hb_face_create(blob, 0);
    hb_font_t *font = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return font;
}

/* The font's characters in hexadecimal ranges such as "20-7e 391-3c9". */
static inline charset make_charset(hb_font_t *font, const char *ranges) {
    charset set = {0};
    for (char *rest = (char *)ranges; *rest;) {
        uint32_t first = strtoul(rest, &rest, 16), last = *rest == '-' ? strtoul(rest + 1, &rest, 16) : first;
        for (uint32_t codepoint = first, glyph = 0; codepoint <= last; codepoint++)
            if (hb_font_get_nominal_glyph(font, codepoint, &glyph) &&
                !FB_PUSH(&set, (fb_kerning_character){codepoint, glyph}))
                abort();
    }
    return set;
}

typedef struct oracle {
    hb_font_t *font;
    hb_buffer_t *buffer;
    hb_segment_properties_t segment;
} oracle;

static inline hb_segment_properties_t get_segment_properties(oracle *self, const uint32_t *text, int length) {
    hb_buffer_clear_contents(self->buffer);
    hb_buffer_add_utf32(self->buffer, text, length, 0, length);
    hb_buffer_guess_segment_properties(self->buffer);
    hb_segment_properties_t segment = {.script = hb_buffer_get_script(self->buffer),
                                       .direction = hb_buffer_get_direction(self->buffer)};
    if (segment.script == HB_SCRIPT_ARABIC && hb_unicode_general_category(hb_unicode_funcs_get_default(), text[0]) ==
                                                  HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER)
        segment.direction = HB_DIRECTION_LTR;
    return segment;
}

/* False if shaping drew other glyphs, as it does when it composes, mirrors, reorders or hides characters. */
static inline bool shape_with_oracle(oracle *self, const fb_kerning_character *text, unsigned length,
                                     hb_glyph_position_t *left_to_right) {
    static const char *const attachments[] = {"mark", "mkmk", "abvm", "blwm", "curs"};
    hb_feature_t off[FB_COUNT_OF(attachments)];
    for (size_t i = 0; i < FB_COUNT_OF(off); i++)
        off[i] = (hb_feature_t){hb_tag_from_string(attachments[i], 4), 0, 0, HB_FEATURE_GLOBAL_END};
    hb_buffer_clear_contents(self->buffer);
    hb_buffer_set_content_type(self->buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    hb_buffer_set_flags(self->buffer, HB_BUFFER_FLAG_DO_NOT_INSERT_DOTTED_CIRCLE);
    for (unsigned i = 0; i < length; i++) hb_buffer_add(self->buffer, text[i].codepoint, i);
    hb_buffer_set_segment_properties(self->buffer, &self->segment);
    hb_shape(self->font, self->buffer, off, FB_COUNT_OF(off));
    if (hb_buffer_get_length(self->buffer) != length) return false;
    for (unsigned i = 0; i < length; i++) {
        unsigned text_index = self->segment.direction == HB_DIRECTION_RTL ? length - 1 - i : i;
        if (hb_buffer_get_glyph_infos(self->buffer, NULL)[i].codepoint != text[text_index].glyph) return false;
        left_to_right[i] = hb_buffer_get_glyph_positions(self->buffer, NULL)[i];
    }
    return true;
}

/* How much further apart the two stand than when shaped alone. False if shaping does not say. */
static inline bool get_oracle_amount(oracle *self, fb_kerning_character a, fb_kerning_character b, int32_t *amount) {
    hb_segment_properties_t first = get_segment_properties(self, &a.codepoint, 1),
                            second = get_segment_properties(self, &b.codepoint, 1);
    *amount = 0;
    if (first.script && second.script && first.direction != second.direction) return true; /* Never in one run. */
    self->segment = first.script ? first : second;
    if (!self->segment.script) self->segment.script = HB_SCRIPT_LATIN;
    bool backward = self->segment.direction == HB_DIRECTION_RTL;
    hb_glyph_position_t pair[2], left, right;
    if (!shape_with_oracle(self, (fb_kerning_character[]){a, b}, 2, pair) ||
        !shape_with_oracle(self, backward ? &b : &a, 1, &left) ||
        !shape_with_oracle(self, backward ? &a : &b, 1, &right))
        return false;
    *amount =
        (pair[0].x_advance - left.x_advance) - (pair[0].x_offset - left.x_offset) + (pair[1].x_offset - right.x_offset);
    return true;
}

typedef struct comparison {
    size_t agreeing_pairs; /* Those that are kerned. */
    size_t differences;
} comparison;

/* Compares `pairs` with shaping every pair of the charset, and prints the first few differences. Pairs that are out of
 * order or have an amount of 0 count as differences. */
static inline comparison compare_with_shaping(hb_font_t *font, charset set, fb_kerning_pairs pairs) {
    oracle self = {.font = create_font_with_table(font, "GSUB", NULL, 0), .buffer = hb_buffer_create()};
    comparison result = {0};
    size_t next = 0;
    for (size_t i = 0; i < set.count; i++) {
        for (size_t j = 0; j < set.count; j++) {
            const fb_kerning_pair *pair = next < pairs.count ? &pairs.items[next] : NULL;
            bool listed = pair && pair->first == i && pair->second == j && pair->amount;
            int32_t found = listed ? pair->amount : 0, expected = 0;
            next += listed;
            if (!get_oracle_amount(&self, set.items[i], set.items[j], &expected)) continue;
            if (found == expected)
                result.agreeing_pairs += listed;
            else if (result.differences++ < 3)
                fprintf(stderr, "U+%04X U+%04X: %d, but shaping gives %d\n", set.items[i].codepoint,
                        set.items[j].codepoint, found, expected);
        }
    }
    result.differences += pairs.count - next;
    hb_buffer_destroy(self.buffer);
    hb_font_destroy(self.font);
    return result;
}

#endif

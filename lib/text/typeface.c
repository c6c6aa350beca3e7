/* Parses and validates a layout file, which is untrusted. */
#include "text/typeface.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A font's lengths are 16-bit numbers of units, and an em has at least one. */
static bool is_length(double em) { return fabs(em) <= UINT16_MAX; }

/* A sum of such lengths. */
static bool is_position(float em) { return fabsf(em) <= (float)UINT32_MAX; }

static bool find_sections(fb_typeface *self, size_t size) {
    static const size_t record_sizes[FB_SECTION_COUNT] = {
        sizeof *self->face,   sizeof *self->sizes,    sizeof *self->glyphs,     sizeof *self->characters,
        sizeof *self->pairs,  sizeof *self->strings,  sizeof *self->string_ids, sizeof *self->lines,
        sizeof *self->shaped, sizeof *self->outlines, sizeof *self->shifts,     sizeof self->edge};
    const void *records[FB_SECTION_COUNT] = {0};
    if (size % FB_LAYOUT_ALIGNMENT != 0) return false;
    for (size_t at = sizeof(fb_layout_header); at < size;) {
        fb_section_header header;
        if (size - at < sizeof header) return false;
        memcpy(&header, self->bytes + at, sizeof header);
        at += sizeof header;
        if (header.record_size == 0 || header.count > (size - at) / header.record_size) return false;
        if (header.kind < FB_SECTION_COUNT) {
            if (records[header.kind] || header.record_size != record_sizes[header.kind]) return false;
            records[header.kind] = self->bytes + at;
            self->counts[header.kind] = header.count;
        }
        at += header.count * header.record_size;
        at += -at % FB_LAYOUT_ALIGNMENT;
    }
    self->face = records[FB_SECTION_FACE];
    self->sizes = records[FB_SECTION_SIZES];
    self->glyphs = records[FB_SECTION_GLYPHS];
    self->characters = records[FB_SECTION_CHARACTERS];
    self->pairs = records[FB_SECTION_PAIRS];
    self->strings = records[FB_SECTION_STRINGS];
    self->string_ids = records[FB_SECTION_STRING_IDS];
    self->lines = records[FB_SECTION_LINES];
    self->shaped = records[FB_SECTION_SHAPED];
    self->outlines = records[FB_SECTION_OUTLINES];
    self->shifts = records[FB_SECTION_SHIFTS];
    self->edge = self->counts[FB_SECTION_EDGE] > 0 ? *(const float *)records[FB_SECTION_EDGE] : 0.5F;
    return self->edge >= 0 && self->edge <= 1 && self->face && self->sizes && self->glyphs && self->characters &&
           self->pairs && self->counts[FB_SECTION_FACE] == 1;
}

static bool is_stem(const char *text, size_t capacity) {
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    return memchr(text, '\0', capacity) && !text[strspn(text, allowed)];
}

static bool check_face(const fb_layout_face *face, size_t file_size) {
    if (face->page_count > file_size) return false; /* Drawing allocates memory for each declared page. */
    bool has_one_channel = face->texel_format == FB_TEXELS_STRAIGHT || face->texel_format == FB_TEXELS_DISTANCE;
    bool has_valid_channels = face->channels == 4 || (face->channels == 1 && has_one_channel) ||
                              (face->channels == 3 && face->texel_format == FB_TEXELS_MEDIAN);
    return is_length(face->range_px) && (face->notdef == FB_LAYOUT_NONE || face->notdef < face->glyph_count) &&
           face->page_count > 0 && face->page_width <= FB_MAX_PAGE_SIDE && face->page_height <= FB_MAX_PAGE_SIDE &&
           face->texel_format < FB_TEXEL_FORMAT_COUNT && has_valid_channels &&
           is_stem(face->page_stem, sizeof face->page_stem);
}

static bool check_glyphs(const fb_layout_face *face, const fb_layout_glyph *glyphs, size_t count) {
    for (const fb_layout_glyph *glyph = glyphs; glyph < glyphs + count; glyph++)
        if (!is_length(glyph->advance_em) || glyph->page >= face->page_count ||
            (uint32_t)glyph->x + glyph->width > face->page_width ||
            (uint32_t)glyph->y + glyph->height > face->page_height)
            return false;
    return true;
}

static bool check_strikes(const fb_typeface *self) {
    const fb_layout_face *face = self->face;
    size_t strike_count = self->counts[FB_SECTION_SIZES], glyph_count = self->counts[FB_SECTION_GLYPHS];
    if (strike_count == 0 || strike_count > FB_MAX_SIZES || glyph_count != strike_count * face->glyph_count)
        return false;
    for (const fb_layout_size *size = self->sizes; size < self->sizes + strike_count; size++)
        if (!(size->size_px >= 1 && size->size_px <= FB_MAX_TEXT_SIZE) || !is_length(size->ascender_em) ||
            !is_length(size->line_height_em))
            return false;
    if (self->outlines &&
        (self->counts[FB_SECTION_OUTLINES] != glyph_count || !check_glyphs(face, self->outlines, glyph_count)))
        return false;
    return check_glyphs(face, self->glyphs, glyph_count);
}

static bool check_shifts(const fb_typeface *self) {
    for (size_t i = 0; i < self->counts[FB_SECTION_SHIFTS]; i++)
        if (!(fabsf(self->shifts[i].x) <= 1 && fabsf(self->shifts[i].y) <= 1)) return false;
    return !self->shifts || self->counts[FB_SECTION_SHIFTS] == self->counts[FB_SECTION_GLYPHS];
}

static bool check_characters(const fb_typeface *self) {
    size_t pair = 0;
    for (size_t i = 0; i < self->counts[FB_SECTION_CHARACTERS]; i++) {
        const fb_layout_character *character = &self->characters[i];
        if (i > 0 && character->codepoint <= character[-1].codepoint) return false;
        if (character->glyph >= self->face->glyph_count) return false;
        if (character->pairs_end < pair || character->pairs_end > self->counts[FB_SECTION_PAIRS]) return false;
        for (size_t start = pair; pair < character->pairs_end; pair++)
            if (pair > start && self->pairs[pair].second <= self->pairs[pair - 1].second) return false;
    }
    return pair == self->counts[FB_SECTION_PAIRS];
}

static bool check_strings(const fb_typeface *self) {
    const size_t *counts = self->counts;
    fb_layout_string previous = {0};
    for (size_t i = 0; i < counts[FB_SECTION_STRINGS]; previous = self->strings[i++])
        if (self->strings[i].id_end < previous.id_end || self->strings[i].lines_end <= previous.lines_end) return false;
    uint32_t glyphs_end = 0;
    for (size_t i = 0; i < counts[FB_SECTION_LINES]; glyphs_end = self->lines[i++].glyphs_end)
        if (self->lines[i].glyphs_end < glyphs_end || !is_position(self->lines[i].width_em)) return false;
    for (size_t i = 0; i < counts[FB_SECTION_SHAPED]; i++) {
        const fb_layout_shaped *glyph = &self->shaped[i];
        if (glyph->glyph >= self->face->glyph_count || !is_position(glyph->x_em) || !is_position(glyph->y_em))
            return false;
    }
    return previous.id_end == counts[FB_SECTION_STRING_IDS] && previous.lines_end == counts[FB_SECTION_LINES] &&
           glyphs_end == counts[FB_SECTION_SHAPED];
}

fb_code fb_typeface_create(const void *layout, size_t size, fb_typeface **out, fb_error *err) {
    fb_layout_header header = {0};
    if (size >= sizeof header) memcpy(&header, layout, sizeof header);
    if (size < sizeof header || memcmp(header.magic, FB_LAYOUT_MAGIC, sizeof header.magic) != 0)
        return fb_fail(err, FB_UNREADABLE, "", "the data is not a layout file; get one from fb_atlas_layout");
    if (header.version != FB_LAYOUT_VERSION)
        return fb_fail(err, FB_UNREADABLE, "", "the layout file has version %u, not %d; bake the atlas again",
                       header.version, FB_LAYOUT_VERSION);
    fb_typeface *self = calloc(1, sizeof *self);
    if (self) self->bytes = malloc(size);
    if (!self || !self->bytes) {
        free(self);
        return fb_fail_memory(err);
    }
    memcpy(self->bytes, layout, size);
    if (!find_sections(self, size) || !check_face(self->face, size) || !check_strikes(self) || !check_shifts(self) ||
        !check_characters(self) || !check_strings(self)) {
        fb_typeface_destroy(self);
        return fb_fail(err, FB_UNREADABLE, "", "the layout file is corrupt; bake the atlas again");
    }
    *out = self;
    return FB_OK;
}

void fb_typeface_destroy(fb_typeface *typeface) {
    if (typeface) free(typeface->bytes);
    free(typeface);
}

void fb_typeface_page_size(const fb_typeface *typeface, uint32_t *width, uint32_t *height) {
    *width = typeface->face->page_width;
    *height = typeface->face->page_height;
}

size_t fb_typeface_page_count(const fb_typeface *typeface) { return typeface->face->page_count; }

void fb_typeface_page_name(const fb_typeface *typeface, uint32_t page, char name[FB_PAGE_NAME_SIZE]) {
    int digits = snprintf(NULL, 0, "%u", typeface->face->page_count - 1);
    snprintf(name, FB_PAGE_NAME_SIZE, "%s_%0*u.png", typeface->face->page_stem, digits, page);
}

/* Characters and pairs both start with the code point that they are sorted by. */
static int compare_codepoints(const void *a, const void *b) {
    return FB_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

const fb_layout_character *fb_typeface_find_character(const fb_typeface *typeface, uint32_t codepoint) {
    return bsearch(&codepoint, typeface->characters, typeface->counts[FB_SECTION_CHARACTERS],
                   sizeof *typeface->characters, compare_codepoints);
}

int32_t fb_typeface_get_kerning(const fb_typeface *typeface, const fb_layout_character *first, uint32_t second) {
    uint32_t start = first == typeface->characters ? 0 : first[-1].pairs_end;
    const fb_layout_pair *pair =
        bsearch(&second, typeface->pairs + start, first->pairs_end - start, sizeof *pair, compare_codepoints);
    return pair ? pair->amount : 0;
}

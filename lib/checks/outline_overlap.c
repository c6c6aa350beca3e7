/* Warns when baked outlines cover the ink of the previous glyph.
 *
 * A few pairs touch in any font ("ff", "__"). So pairs are sampled for each block of code points, which approximates a
 * script, and a block is reported if at least 1 in MAX_PAIRS_PER_OVERLAP of them overlaps. */
#include "base/error.h"
#include "base/utf8.h"
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"
#include "font/spacing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCK_SIZE = 128,
    BLOCK_COUNT = FB_MAX_CODEPOINT / BLOCK_SIZE + 1,
    PAIRS_PER_BLOCK = 96, /* These two bound the work, however many characters and strings there are. */
    PAIRS_PER_CHARACTER = 4,
    MAX_PAIRS_PER_OVERLAP = 6,
    MIN_INK_COVERAGE = 128 /* The minimum coverage that counts as ink. */
};

/* A cut join loses the outline's width along a stroke, and few strokes are thinner than this. */
static const double THIN_STROKE_EM = 0.03;

typedef struct block_counts {
    uint32_t pair_count, overlap_count;
    uint32_t example;          /* The code point of the first glyph that was covered. */
    const char *joined_script; /* The name of a covered letter's script, if its letters join. */
    bool is_final;             /* No more pairs are counted. */
} block_counts;

typedef struct overlap_check {
    const fb_baked_font *font;
    const fb_shape *shapes; /* Of one strike. */
    double size_px, width_px;
    block_counts *blocks;
    double *edges; /* One value for each row of the tallest glyph. */
} overlap_check;

/* How far the second glyph's pen is from the first's, in whole pixels; y points up. */
typedef struct pen_offset {
    int32_t x, y;
} pen_offset;

static bool has_ink_at(const fb_shape *shape, int32_t x, int32_t y) {
    return fb_image_get_texel(&shape->bitmap, x, y)[shape->bitmap.channels - 1] >= MIN_INK_COVERAGE;
}

/* The first column with ink in each row, or infinity. */
static void find_left_edges(const fb_shape *shape, double *edges) {
    for (int32_t y = 0; y < shape->box.height; y++) {
        int32_t x = 0;
        while (x < shape->box.width && !has_ink_at(shape, x, y)) x++;
        edges[y] = x < shape->box.width ? (double)x : (double)INFINITY;
    }
}

/* Where a glyph's outline starts in a row, which may lie above or below the glyph. */
static double get_outline_edge(const overlap_check *self, int32_t height, int32_t row) {
    double edge = INFINITY, width = self->width_px;
    for (int32_t y = FB_MAX(row - (int32_t)width, 0); y < height && y <= row + (int32_t)width; y++)
        edge = FB_MIN(edge, self->edges[y] - sqrt(width * width - (y - row) * (y - row)));
    return edge;
}

/* The area of the first glyph's ink that lies under the left side of the second's outline, in texels. */
static double measure_covered_area(const overlap_check *self, const fb_shape *first, const fb_shape *second,
                                   pen_offset pen) {
    if (second->without_effects) return 0;
    int32_t offset_x = pen.x + second->box.left - first->box.left, offset_y = first->box.top - pen.y - second->box.top;
    if (offset_x - self->width_px >= first->box.width) return 0;
    find_left_edges(second, self->edges);
    double area = 0;
    for (int32_t y = 0; y < first->box.height; y++) {
        int32_t row = y - offset_y;
        double start = offset_x + get_outline_edge(self, second->box.height, row);
        double end = row >= 0 && row < second->box.height ? offset_x + self->edges[row] : (double)INFINITY;
        for (int32_t x = first->box.width - 1; x >= 0 && x + 1 > start; x--)
            if (x < end && has_ink_at(first, x, y)) area += FB_MIN(x + 1 - start, 1);
    }
    return area;
}

/* Spaces and marks are not checked. */
static bool is_spacing_glyph(const fb_shape *shape) { return shape->memory && shape->advance_em > 0; }

static void check_pair(const overlap_check *self, fb_character first, uint32_t second, pen_offset pen) {
    block_counts *block = &self->blocks[first.codepoint / BLOCK_SIZE];
    const fb_shape *left = &self->shapes[first.glyph], *right = &self->shapes[second];
    if (block->is_final || block->pair_count == PAIRS_PER_BLOCK || !is_spacing_glyph(left) || !is_spacing_glyph(right))
        return;
    block->pair_count++;
    if (measure_covered_area(self, left, right, pen) < self->width_px * FB_MAX(THIN_STROKE_EM * self->size_px, 1))
        return;
    if (block->overlap_count++ == 0) block->example = first.codepoint;
    if (!block->joined_script) block->joined_script = fb_get_joined_script(first.codepoint);
}

static int32_t round_to_pixels(const overlap_check *self, double em) { return (int32_t)lround(em * self->size_px); }

static void check_line(const overlap_check *self, const char *text, size_t length, size_t index) {
    const fb_shaped *shaped = &self->font->repertoire.shaped;
    const fb_shaped_line *line = &shaped->lines.items[index];
    const fb_shaped_glyph *previous = NULL;
    for (size_t i = index ? line[-1].glyphs_end : 0; i < line->glyphs_end; i++) {
        const fb_shaped_glyph *glyph = &shaped->glyphs.items[i];
        if (glyph->member) previous = NULL; /* The member's own check covers its glyphs. */
        if (glyph->member || self->shapes[glyph->glyph].advance_em <= 0) continue;
        uint32_t codepoint = 0;
        if (previous && fb_utf8_decode(text + previous->offset, length - previous->offset, &codepoint) > 0)
            check_pair(self, (fb_character){codepoint, previous->glyph}, glyph->glyph,
                       (pen_offset){round_to_pixels(self, glyph->x) - round_to_pixels(self, previous->x),
                                    round_to_pixels(self, glyph->y) - round_to_pixels(self, previous->y)});
        previous = glyph;
    }
}

static void check_strings(const overlap_check *self) {
    const fb_strings *strings = &self->font->params->style.strings;
    for (size_t i = 0, line = 0; i < strings->count; i++) {
        size_t length = strlen(strings->items[i].text);
        for (; line < self->font->repertoire.shaped.lines_ends.items[i]; line++)
            check_line(self, strings->items[i].text, length, line);
    }
}

/* Any character may follow any other. The first of each pair is spread evenly, and the second is scattered. */
static void check_block(const overlap_check *self, const fb_character *characters, size_t count) {
    size_t pairs = FB_MIN(count * PAIRS_PER_CHARACTER, PAIRS_PER_BLOCK);
    for (uint32_t i = 0; i < pairs; i++) {
        fb_character first = characters[i * count / pairs];
        uint32_t second = characters[(uint64_t)(i * 2654435769U) * count >> 32].glyph;
        check_pair(self, first, second, (pen_offset){round_to_pixels(self, self->shapes[first.glyph].advance_em), 0});
    }
}

static void check_characters(const overlap_check *self) {
    const fb_character *characters = self->font->repertoire.characters.items;
    size_t count = self->font->repertoire.characters.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && characters[end].codepoint / BLOCK_SIZE == characters[start].codepoint / BLOCK_SIZE) end++;
        check_block(self, characters + start, end - start);
    }
}

static bool has_frequent_overlaps(const block_counts *block) {
    return block->overlap_count > 0 && block->overlap_count * MAX_PAIRS_PER_OVERLAP >= block->pair_count;
}

/* Returns the name of a script whose joins are cut, or NULL. */
static const char *find_examples(const overlap_check *self, fb_examples *examples) {
    const char *joined_script = NULL;
    memset(self->blocks, 0, BLOCK_COUNT * sizeof *self->blocks);
    check_strings(self); /* First, since these pairs are displayed. */
    /* Isolated letters do not join, so their pairs must not lower the share of cut joins in a few short strings. */
    for (block_counts *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++)
        block->is_final = block->joined_script && has_frequent_overlaps(block);
    check_characters(self);
    for (const block_counts *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++) {
        if (!has_frequent_overlaps(block)) continue;
        fb_examples_add_codepoint(examples, block->example);
        if (!joined_script) joined_script = block->joined_script;
    }
    return joined_script;
}

/* A merge patch replaces a list as a whole, so the fix repeats the outlines. It repeats a single one too, which the
 * user may have written as a list; but not its image, which the user may have named by a path and not by its id. */
static json_t *create_layer_fix(const fb_params *font_params) {
    char *canonical_params = NULL;
    if (fb_params_canonical(font_params, &canonical_params, NULL) != FB_OK) return fb_json_or_null(NULL);
    json_t *params = json_loads(canonical_params, 0, NULL), *outline = json_object_get(params, "outline"), *fix = NULL;
    if (json_object_get(json_object_get(outline, "color"), "image")) json_object_del(outline, "color");
    json_t *first_outline = json_is_array(outline) ? json_array_get(outline, 0) : outline;
    if (json_object_set_new(first_outline, "mode", json_string("layer")) == 0)
        fix = json_pack("{sO}", "outline", outline);
    json_decref(params);
    free(canonical_params);
    return fb_json_or_null(fix);
}

static fb_code report_covered_ink(const fb_baked_font *font, fb_warnings *warnings, double size,
                                  const fb_examples *examples, const char *joined_script, fb_error *err) {
    fb_diagnostic diagnostic = {
        .code = "outline_covers_ink",
        .field = "/outline/mode",
        .message = "at size {size} the baked outline covers the ink of neighbouring glyphs, such as {characters of "
                   "count}; choose outline mode \"layer\", and draw the text twice",
        .values = FB_JSON("{sf sI so ss*}", "size", size, "count", (json_int_t)examples->count, "characters",
                          fb_examples_to_json(examples), "script", joined_script),
        .fix = create_layer_fix(font->params)};
    if (!joined_script || font->params->style.effects.outline.mode != FB_OUTLINE_UNSET)
        return fb_report_warning(warnings, err, diagnostic);
    diagnostic.message = "at size {size} a baked outline cuts the joins between {script} letters; set outline mode to "
                         "\"layer\" and draw the text twice, or to \"baked\" to accept the cuts";
    return fb_report_error(err, FB_INVALID, diagnostic);
}

fb_code fb_check_outline_overlap(const fb_baked_font *font, const fb_shapes *shapes, fb_warnings *warnings,
                                 fb_error *err) {
    const fb_params *params = font->params;
    if (!fb_has_outline(&params->style.effects) || params->style.effects.outline.mode == FB_OUTLINE_CHANNEL ||
        font->layered)
        return FB_OK;
    int32_t tallest = 0;
    for (size_t i = 0; i < shapes->count; i++) tallest = FB_MAX(tallest, shapes->items[i].box.height);
    overlap_check self = {font, .blocks = fb_allocate(BLOCK_COUNT, sizeof(block_counts)),
                          .edges = fb_allocate((size_t)tallest, sizeof(double))};
    fb_code code = self.blocks && self.edges ? FB_OK : fb_fail_memory(err);
    fb_examples examples = {0};
    const char *joined_script = NULL;
    for (size_t i = 0; code == FB_OK && examples.count == 0 && i < font->strike_count; i++) {
        self.shapes = shapes->items + i * font->repertoire.glyphs.count;
        self.size_px = font->strikes[i].size_px;
        self.width_px = fb_get_widest_outline(&font->strikes[i].params->style.effects)->width;
        joined_script = find_examples(&self, &examples);
    }
    free(self.blocks);
    free(self.edges);
    return examples.count == 0 ? code : report_covered_ink(font, warnings, self.size_px, &examples, joined_script, err);
}

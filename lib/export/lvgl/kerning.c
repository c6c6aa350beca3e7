/* LVGL's kerning tables: sorted pairs of glyph ids, or a matrix of classes. A value is one signed byte, which LVGL
 * scales, adds to the left glyph's advance, and rounds with it to a pixel. */
#include "export/lvgl/lvgl.h"
#include "unicode/unicode.h"

#include <stdlib.h>

enum { MAX_CLASS_COUNT = UINT8_MAX };
typedef enum pair_side { LEFT, RIGHT } pair_side;

typedef struct glyph_pair {
    uint16_t ids[2]; /* By pair_side. */
    int32_t value;
    bool changes_advance; /* After LVGL's rounding. */
} glyph_pair;

typedef FB_ARRAY(glyph_pair) glyph_pairs;

typedef struct class_map {
    uint8_t *classes; /* By glyph id. 0 for a glyph without kerning. */
    size_t class_count;
} class_map;

static int compare_pairs(const glyph_pair *a, const glyph_pair *b, pair_side side) {
    return a->ids[side] != b->ids[side] ? a->ids[side] - b->ids[side] : a->ids[!side] - b->ids[!side];
}

static int compare_by_left(const void *a, const void *b) { return compare_pairs(a, b, LEFT); }

static int compare_by_right(const void *a, const void *b) { return compare_pairs(a, b, RIGHT); }

/* In 16ths of a pixel. Preshaping chose its characters for an engine that rounds each pair to a pixel. */
static double get_amount(const fb_baked_font *font, const fb_strike *strike, const fb_kerning_pair *pair) {
    double amount_px = fb_get_kerning_em(font, pair) * strike->size_px;
    return (fb_is_preshaping(font->params) ? round(amount_px) : amount_px) * FB_LVGL_SUBPIXELS;
}

/* The unit of the values in 16ths of a pixel: the smallest at which all fit in a byte. */
static int32_t choose_unit(const fb_baked_font *font, const fb_strike *strike) {
    double max_amount = 1;
    for (size_t i = 0; i < font->kerning.count; i++)
        max_amount = fmax(max_amount, fabs(get_amount(font, strike, &font->kerning.items[i])));
    return (int32_t)FB_MAX(ceil(max_amount / INT8_MAX), fb_is_preshaping(font->params) ? FB_LVGL_SUBPIXELS : 1);
}

static int32_t round_to_pixels(int32_t subpixels) { return (subpixels + FB_LVGL_SUBPIXELS / 2) / FB_LVGL_SUBPIXELS; }

static bool is_right_to_left(fb_character character) {
    return fb_get_letter_direction(character.codepoint) == FB_LETTER_RTL;
}

static bool quantize_pairs(const fb_baked_font *font, const fb_strike *strike, int32_t unit, glyph_pairs *pairs) {
    const fb_character *characters = font->repertoire.characters.items;
    for (size_t i = 0; i < font->kerning.count; i++) {
        const fb_kerning_pair *pair = &font->kerning.items[i];
        /* LVGL kerns a line after its bidirectional algorithm has reordered it, which preshaped text does not use. */
        bool is_reversed = !fb_is_preshaping(font->params) &&
                           (is_right_to_left(characters[pair->first]) || is_right_to_left(characters[pair->second]));
        uint32_t left = is_reversed ? pair->second : pair->first, right = is_reversed ? pair->first : pair->second;
        int32_t advance = fb_lvgl_get_advance(strike, characters[left].glyph);
        int32_t value = (int32_t)lround(get_amount(font, strike, pair) / unit);
        /* LVGL's kerned advance is unsigned: 9.6 clamps it to 0, and in earlier versions it wraps around. */
        value = FB_MAX(value, -((advance + FB_LVGL_SUBPIXELS / 2) / unit));
        glyph_pair quantized = {{(uint16_t)(left + 1), (uint16_t)(right + 1)},
                                value,
                                round_to_pixels(advance + value * unit) != round_to_pixels(advance)};
        if (value != 0 && !FB_PUSH(pairs, quantized)) return false;
    }
    return true;
}

static bool are_rows_equal(const glyph_pair *a, const glyph_pair *b, size_t length, pair_side side) {
    for (size_t i = 0; i < length; i++)
        if (a[i].ids[!side] != b[i].ids[!side] || a[i].value != b[i].value) return false;
    return true;
}

/* Sorts the pairs by `side`, and gives one class to the glyphs of that side whose pairs are equal. False if there are
 * too many classes. */
static bool assign_classes(glyph_pairs *pairs, pair_side side, class_map *map) {
    struct {
        const glyph_pair *first;
        size_t length;
    } rows[MAX_CLASS_COUNT];
    qsort(pairs->items, pairs->count, sizeof *pairs->items, side == LEFT ? compare_by_left : compare_by_right);
    for (size_t start = 0, end = 0; start < pairs->count; start = end) {
        const glyph_pair *first = &pairs->items[start];
        while (end < pairs->count && pairs->items[end].ids[side] == first->ids[side]) end++;
        size_t index = 0, length = end - start;
        while (index < map->class_count &&
               !(rows[index].length == length && are_rows_equal(rows[index].first, first, length, side)))
            index++;
        if (index == MAX_CLASS_COUNT) return false;
        rows[index].first = first;
        rows[index].length = length;
        map->class_count = FB_MAX(map->class_count, index + 1);
        map->classes[first->ids[side]] = (uint8_t)(index + 1);
    }
    return true;
}

static void write_class_table(const glyph_pairs *pairs, const class_map maps[2], size_t id_count, fb_buffer *out) {
    size_t column_count = maps[RIGHT].class_count, value_count = maps[LEFT].class_count * column_count;
    int32_t *values = fb_allocate(value_count, sizeof *values);
    out->failed |= !values;
    if (!values) return;
    for (const glyph_pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        size_t row = maps[LEFT].classes[pair->ids[LEFT]] - 1U, column = maps[RIGHT].classes[pair->ids[RIGHT]] - 1U;
        values[row * column_count + column] = pair->value;
    }
    for (int side = LEFT; side <= RIGHT; side++) {
        fb_buffer_format(out, "\nstatic const uint8_t kern_%s_classes[] = {", side == LEFT ? "left" : "right");
        for (size_t id = 0; id < id_count; id++) fb_lvgl_append_element(out, id, maps[side].classes[id]);
        fb_buffer_append_text(out, "\n};\n");
    }
    fb_buffer_append_text(out, "\nstatic const int8_t kern_values[] = {");
    for (size_t i = 0; i < value_count; i++) fb_lvgl_append_element(out, i, values[i]);
    fb_buffer_format(out,
                     "\n};\n\nstatic const lv_font_fmt_txt_kern_classes_t kerning = {\n"
                     "    .class_pair_values = kern_values,\n    .left_class_mapping = kern_left_classes,\n"
                     "    .right_class_mapping = kern_right_classes,\n"
                     "    .left_class_cnt = %zu,\n    .right_class_cnt = %zu,\n};\n",
                     maps[LEFT].class_count, column_count);
    free(values);
}

/* Removes the pairs that change no advance. LVGL reads two ids through a pointer to one integer of twice their size,
 * but only compares them one by one, so the array needs no extra alignment. */
static void write_pair_table(glyph_pairs *pairs, size_t id_bytes, fb_buffer *out) {
    size_t count = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].changes_advance) pairs->items[count++] = pairs->items[i];
    pairs->count = count;
    qsort(pairs->items, count, sizeof *pairs->items, compare_by_left);
    fb_buffer_format(out, "\nstatic const uint%zu_t kern_glyph_ids[] = {", 8 * id_bytes);
    for (size_t i = 0; i < count; i++)
        for (size_t side = 0; side < 2; side++) fb_lvgl_append_element(out, 2 * i + side, pairs->items[i].ids[side]);
    fb_buffer_append_text(out, "\n};\n\nstatic const int8_t kern_values[] = {");
    for (size_t i = 0; i < count; i++) fb_lvgl_append_element(out, i, pairs->items[i].value);
    fb_buffer_format(out,
                     "\n};\n\nstatic const lv_font_fmt_txt_kern_pair_t kerning = {\n"
                     "    .glyph_ids = kern_glyph_ids,\n    .values = kern_values,\n"
                     "    .pair_cnt = %zu,\n    .glyph_ids_size = %zu,\n};\n",
                     count, id_bytes - 1);
}

fb_lvgl_kerning fb_lvgl_write_kerning(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    size_t id_count = font->repertoire.characters.count + 1, id_bytes = id_count > UINT8_MAX + 1 ? 2 : 1;
    int32_t unit = choose_unit(font, strike);
    glyph_pairs pairs = {0};
    uint8_t *classes = fb_allocate(2, id_count);
    out->failed |= !classes || !quantize_pairs(font, strike, unit, &pairs);
    size_t pair_table_bytes = 0;
    for (size_t i = 0; i < pairs.count; i++) pair_table_bytes += pairs.items[i].changes_advance ? 2 * id_bytes + 1 : 0;
    fb_lvgl_kerning kerning = {0};
    if (classes && pair_table_bytes > 0) {
        class_map maps[2] = {{classes, 0}, {classes + id_count, 0}};
        kerning.scale = unit * FB_LVGL_SUBPIXELS;
        kerning.has_classes = assign_classes(&pairs, LEFT, &maps[LEFT]) &&
                              assign_classes(&pairs, RIGHT, &maps[RIGHT]) &&
                              2 * id_count + maps[LEFT].class_count * maps[RIGHT].class_count <= pair_table_bytes;
        if (kerning.has_classes)
            write_class_table(&pairs, maps, id_count, out);
        else
            write_pair_table(&pairs, id_bytes, out);
    }
    free(classes);
    free(pairs.items);
    return kerning;
}

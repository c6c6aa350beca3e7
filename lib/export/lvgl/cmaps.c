/* Maps code points to glyph ids. A long run of consecutive code points is a FORMAT0_TINY table, which needs no list,
 * and the characters between runs are SPARSE_TINY tables. FORMAT0_FULL is not used: in LVGL 9.0 to 9.2 it maps a
 * missing character to the table's first glyph. */
#include "export/lvgl/lvgl.h"

#include <stdlib.h>

/* A run splits a sparse table, which costs two more records of 20 bytes, and saves 2 bytes for each character. */
enum { MIN_RUN_LENGTH = 21 };
enum { MAX_TABLE_COUNT = 511 }; /* cmap_num has 9 bits in LVGL 9.0. */

/* The index after the consecutive code points that begin at `start`, counting up to max_length. */
static size_t find_run_end(const fb_repertoire *repertoire, size_t start, size_t max_length) {
    const fb_character *characters = repertoire->characters.items;
    size_t end = start + 1, limit = FB_MIN(repertoire->characters.count, start + max_length);
    while (end < limit && characters[end].codepoint == characters[end - 1].codepoint + 1) end++;
    return end;
}

/* The index after the table that begins at `start`. range_length has 16 bits. */
static size_t find_table_end(const fb_repertoire *repertoire, size_t start, size_t min_run_length) {
    const fb_character *characters = repertoire->characters.items;
    size_t end = find_run_end(repertoire, start, UINT16_MAX);
    if (end - start >= min_run_length) return end;
    while (end < repertoire->characters.count) {
        size_t run_end = find_run_end(repertoire, end, min_run_length);
        if (run_end - end == min_run_length) break;
        if (characters[run_end - 1].codepoint - characters[start].codepoint >= UINT16_MAX) break;
        end = run_end;
    }
    return end;
}

static size_t count_tables(const fb_repertoire *repertoire, size_t min_run_length) {
    size_t count = 0;
    for (size_t i = 0; i < repertoire->characters.count; i = find_table_end(repertoire, i, min_run_length)) count++;
    return count;
}

static void write_table(const fb_character *characters, size_t start, size_t end, fb_buffer *lists,
                        fb_buffer *records) {
    uint32_t first = characters[start].codepoint, range_length = characters[end - 1].codepoint - first + 1;
    fb_buffer_format(records, "    {.range_start = 0x%04X, .range_length = %u, .glyph_id_start = %zu,", first,
                     range_length, start + 1);
    if (range_length == end - start) {
        fb_buffer_append_text(records, " .type = LV_FONT_FMT_TXT_CMAP_FORMAT0_TINY},\n");
        return;
    }
    fb_buffer_format(records,
                     "\n     .unicode_list = unicode_list_%zu, .list_length = %zu, "
                     ".type = LV_FONT_FMT_TXT_CMAP_SPARSE_TINY},\n",
                     start + 1, end - start);
    fb_buffer_format(lists, "\nstatic const uint16_t unicode_list_%zu[] = {", start + 1);
    for (size_t i = start; i < end; i++) fb_lvgl_append_element(lists, i - start, characters[i].codepoint - first);
    fb_buffer_append_text(lists, "\n};\n");
}

size_t fb_lvgl_write_cmaps(const fb_repertoire *repertoire, fb_buffer *out) {
    if (repertoire->characters.count == 0) return 0;
    size_t min_run_length = MIN_RUN_LENGTH;
    while (count_tables(repertoire, min_run_length) > MAX_TABLE_COUNT) min_run_length *= 2;
    fb_buffer records = {0};
    for (size_t start = 0, end = 0; start < repertoire->characters.count; start = end) {
        end = find_table_end(repertoire, start, min_run_length);
        write_table(repertoire->characters.items, start, end, out, &records);
    }
    fb_buffer_append_text(out, "\nstatic const lv_font_fmt_txt_cmap_t cmaps[] = {\n");
    fb_buffer_append(out, records.data, records.size);
    fb_buffer_append_text(out, "};\n");
    out->failed |= records.failed;
    free(records.data);
    return count_tables(repertoire, min_run_length);
}

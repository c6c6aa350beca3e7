/* harfbuzz_shape FONT FILE [FONT FILE]...: shapes each line of each file with HarfBuzz alone. */
#include <hb.h>
#include <stdio.h>
#include <string.h>

static unsigned long shape_lines(const char *font_path, const char *text_path) {
    hb_blob_t *font_file = hb_blob_create_from_file(font_path), *text_file = hb_blob_create_from_file(text_path);
    hb_face_t *face = hb_face_create(font_file, 0);
    hb_font_t *font = hb_font_create(face);
    hb_buffer_t *buffer = hb_buffer_create();
    unsigned size = 0;
    unsigned long glyph_count = 0;
    const char *text = hb_blob_get_data(text_file, &size);
    for (const char *line = text, *end; (end = memchr(line, '\n', size - (size_t)(line - text))); line = end + 1) {
        hb_buffer_clear_contents(buffer);
        hb_buffer_add_utf8(buffer, line, (int)(end - line), 0, -1);
        hb_buffer_guess_segment_properties(buffer);
        hb_shape(font, buffer, NULL, 0);
        glyph_count += hb_buffer_get_length(buffer);
    }
    hb_buffer_destroy(buffer);
    hb_font_destroy(font);
    hb_face_destroy(face);
    hb_blob_destroy(text_file);
    hb_blob_destroy(font_file);
    return glyph_count;
}

int main(int argc, char **argv) {
    unsigned long glyph_count = 0;
    for (int i = 1; i + 1 < argc; i += 2) glyph_count += shape_lines(argv[i], argv[i + 1]);
    printf("{\"glyph_count\": %lu}\n", glyph_count);
    return glyph_count == 0;
}

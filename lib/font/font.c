/* The public functions on font files. */
#include "base/error.h"
#include "base/json.h"
#include "font/glyph_images.h"

#include <stdlib.h>
#include <string.h>

fb_code fb_font_create(const void *data, size_t size, const char *known_id, fb_font **out, fb_error *err) {
    if (known_id && (strlen(known_id) != FB_HASH_SIZE - 1 || known_id[strspn(known_id, "0123456789abcdef")]))
        return fb_fail(err, FB_INVALID, "/font", "a font's id is 64 lower-case hex digits");
    fb_font *font = malloc(sizeof *font);
    if (!font) return fb_fail_memory(err);
    *font = (fb_font){.data = data, .size = size};
    if (known_id)
        memcpy(font->id, known_id, FB_HASH_SIZE);
    else
        fb_hash(data, size, font->id);
    *out = font;
    return FB_OK;
}

void fb_font_destroy(fb_font *font) { free(font); }

const char *fb_font_id(const fb_font *font) { return font->id; }

fb_input_data fb_font_input(const fb_font *font) { return (fb_input_data){font->id, font->data, font->size}; }

static json_t *list_sizes(const fb_face *face, bool listed) {
    json_t *sizes = json_array();
    for (int32_t size = 0; listed && (size = fb_face_find_next_size(face, size)) > 0;)
        sizes = fb_json_push(sizes, json_integer(size));
    return sizes;
}

static json_t *describe_face(const fb_face *face, int32_t index) {
    fb_name family = fb_face_get_family(face), style = fb_face_get_style(face);
    return json_pack("{si ss ss si so so so so}", "index", index, "family", family.text, "style", style.text,
                     "glyph_count", (int)face->ft->num_glyphs, "axes", fb_face_describe_axes(face), "instances",
                     fb_face_describe_instances(face), "sizes", list_sizes(face, face->is_bitmap_font),
                     "embedded_sizes", list_sizes(face, fb_face_has_embedded(face)));
}

fb_code fb_font_describe(const fb_font *font, char **json, fb_error *err) {
    json_t *faces = json_array();
    fb_code code = FB_OK;
    for (int32_t index = 0, count = 1; index < count && code == FB_OK; index++) {
        fb_face face = {0};
        code = fb_face_open(&face, font, index, err);
        if (code == FB_OK) {
            count = (int32_t)face.ft->num_faces;
            faces = fb_json_push(faces, describe_face(&face, index));
        }
        fb_face_close(&face);
    }
    if (code != FB_OK) {
        json_decref(faces);
        return code;
    }
    json_t *description = json_pack("{ss sI so}", "id", font->id, "size", (json_int_t)font->size, "faces", faces);
    return fb_json_finish(description, JSON_INDENT(2), json, err);
}

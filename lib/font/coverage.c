/* Which characters of a text each face of a font has. */
#include "base/error.h"
#include "base/json.h"
#include "font/face.h"

/* NULL if out of memory. text is valid UTF-8. */
static json_t *list_mapped_codepoints(const fb_face *face, const char *text, size_t size) {
    json_t *codepoints = json_array();
    for (size_t offset = 0; offset < size;) {
        uint32_t codepoint = 0;
        offset += fb_utf8_decode(text + offset, size - offset, &codepoint);
        if (fb_face_get_glyph(face, codepoint)) codepoints = fb_json_push(codepoints, json_integer(codepoint));
    }
    return codepoints;
}

fb_code fb_font_describe_coverage(const fb_font *font, const char *text, size_t size, char **json, fb_error *err) {
    for (size_t offset = 0, length = 0; offset < size; offset += length) {
        uint32_t codepoint = 0;
        length = fb_utf8_decode(text + offset, size - offset, &codepoint);
        if (length == 0) return fb_fail(err, FB_UNREADABLE, "", "the text is not UTF-8 at byte %zu", offset);
    }
    json_t *faces = json_array();
    fb_code code = FB_OK;
    for (int32_t index = 0, face_count = 1; index < face_count && code == FB_OK; index++) {
        fb_face face = {0};
        code = fb_face_open(&face, font, index, err);
        if (code == FB_OK) {
            face_count = (int32_t)face.ft->num_faces;
            faces = fb_json_push(faces, list_mapped_codepoints(&face, text, size));
        }
        fb_face_close(&face);
    }
    if (code == FB_OK) return fb_json_finish(json_pack("{so}", "faces", faces), JSON_COMPACT, json, err);
    json_decref(faces);
    return code;
}

/* FreeType calls on an open face, and its errors as fb_error. */
#include "base/error.h"
#include "font/face.h"

#include <stdarg.h>
#include <stdio.h>

#include FT_TRUETYPE_TABLES_H

/* FT_Error_String is empty in most builds; FreeType's header offers this table instead. */
static const char *describe_error(FT_Error error) {
#undef FTERRORS_H_
#define FT_ERRORDEF(name, value, text) {value, text},
#define FT_ERROR_START_LIST {
#define FT_ERROR_END_LIST }
    static const struct {
        int code;
        const char *text;
    } errors[] =
#include FT_ERRORS_H
        ;
    for (size_t i = 0; i < FB_COUNT_OF(errors); i++)
        if (errors[i].code == error) return errors[i].text;
    return "unknown error";
}

fb_code fb_face_fail(const fb_face *face, FT_Error error, fb_error *err, const char *format, ...) {
    if (error == FT_Err_Out_Of_Memory) return fb_fail_memory(err);
    char message[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fb_pointer at = fb_pointer_append_key(face->input_ref.text, "font");
    return fb_fail(err, FB_BAD_FONT, at.text, "%s: %s", message, describe_error(error));
}

bool fb_face_has_table(const fb_face *face, FT_ULong tag) {
    FT_ULong size = 0;
    return !FT_Load_Sfnt_Table(face->ft, tag, 0, NULL, &size) && size > 0;
}

fb_code fb_face_load(fb_face *face, uint32_t index, FT_Int32 flags, fb_error *err) {
    FT_Error error = FT_Load_Glyph(face->ft, index, flags | FT_LOAD_LINEAR_DESIGN);
    return error ? fb_face_fail(face, error, err, "the font's glyph %u is damaged", index) : FB_OK;
}

/* Opening a face in FreeType and HarfBuzz. */
#include "font/face.h"

#include "base/error.h"
#include "font/glyph_images.h"

#include FT_MODULE_H
#include FT_PARAMETER_TAGS_H
#include FT_TRUETYPE_TABLES_H
#include <stdio.h>
#include <stdlib.h>

static void *allocate_block(FT_Memory memory, long size) { return malloc((size_t)size); }
static void free_block(FT_Memory memory, void *block) { free(block); }
static void *reallocate_block(FT_Memory memory, long old_size, long size, void *block) {
    return realloc(block, (size_t)size);
}

/* Not FT_Init_FreeType, which lets the environment variable FREETYPE_PROPERTIES change the rendering. */
static fb_code open_library(fb_face *face, fb_error *err) {
    face->allocator = (struct FT_MemoryRec_){NULL, allocate_block, free_block, reallocate_block};
    if (FT_New_Library(&face->allocator, &face->library)) return fb_fail_memory(err);
    FT_Add_Default_Modules(face->library);
    return FB_OK;
}

/* HarfBuzz cannot unpack WOFF, so it always reads what FreeType has opened. */
static hb_blob_t *load_table(hb_face_t *unused, hb_tag_t tag, void *source) {
    const fb_face *face = source;
    if (face->recoded && tag == HB_TAG('c', 'm', 'a', 'p')) return fb_face_create_recoded_cmap(face);
    FT_Face ft = face->ft;
    FT_ULong size = 0;
    if (tag == HB_TAG_NONE || FT_Load_Sfnt_Table(ft, tag, 0, NULL, &size) || size == 0) return NULL;
    FT_Byte *table = malloc(size);
    if (table && !FT_Load_Sfnt_Table(ft, tag, 0, table, &size))
        return hb_blob_create((char *)table, (unsigned)size, HB_MEMORY_MODE_WRITABLE, table, free);
    free(table);
    return NULL;
}

static fb_code open_freetype(fb_face *face, const fb_font *font, int32_t index, fb_error *err) {
    FT_Parameter outlines_first = {FT_PARAM_TAG_IGNORE_SBIX, NULL};
    FT_Open_Args source = {.flags = FT_OPEN_MEMORY | FT_OPEN_PARAMS,
                           .memory_base = font->data,
                           .memory_size = (FT_Long)font->size,
                           .num_params = 1,
                           .params = &outlines_first};
    FT_Error error = FT_Open_Face(face->library, &source, index, &face->ft);
    if (!error) return FB_OK;
    if (index > 0 && !FT_New_Memory_Face(face->library, font->data, (FT_Long)font->size, 0, &face->ft) &&
        index >= face->ft->num_faces) {
        fb_pointer at = fb_pointer_append_key(face->input_ref.text, "face");
        return fb_fail(err, FB_INVALID, at.text, "there is no face %d: the font has %ld, counted from 0", index,
                       face->ft->num_faces);
    }
    bool unknown = error == FT_Err_Unknown_File_Format;
    return fb_face_fail(face, error, err, "%s",
                        unknown ? "not a TTF, OTF, WOFF, BDF or PCF font" : "not a font, or a damaged one");
}

fb_code fb_face_open(fb_face *face, const fb_font *font, int32_t index, fb_error *err) {
    fb_pointer at = fb_pointer_append_key(face->input_ref.text, "font");
    fb_code code = fb_container_unpack(face, font, at.text, err);
    if (code == FB_OK) code = fb_container_check(&face->file, at.text, err);
    if (code == FB_OK) code = open_library(face, err);
    if (code == FB_OK) code = open_freetype(face, &face->file, index, err);
    if (code == FB_OK) code = fb_face_find_strikes(face, index, err);
    if (code == FB_OK) code = fb_face_recode(face, err);
    if (code != FB_OK) return code;
    fb_face_sanitize_line_metrics(face);
    hb_face_t *tables = hb_face_create_for_tables(load_table, face, NULL);
    face->hb = hb_font_create(tables);
    hb_face_destroy(tables);
    return face->hb == hb_font_get_empty() ? fb_fail_memory(err) : FB_OK;
}

void fb_face_close(fb_face *face) {
    hb_font_destroy(face->hb);
    hb_blob_destroy(face->colr);
    if (face->library) FT_Done_Library(face->library);
    free(face->unpacked);
    free(face->recoded);
}

fb_code fb_get_font_library_versions(char *text, size_t size, fb_error *err) {
    fb_face face = {0};
    fb_code code = open_library(&face, err);
    if (code != FB_OK) return code;
    FT_Int major = 0, minor = 0, patch = 0;
    FT_Library_Version(face.library, &major, &minor, &patch);
    snprintf(text, size, "freetype %d.%d.%d harfbuzz %s", major, minor, patch, hb_version_string());
    fb_face_close(&face);
    return FB_OK;
}

/* Han characters are written differently from region to region. A collection such as Noto Sans CJK has a face for each,
 * so a bake must name either a face or a language that selects the forms. */
#include "base/utf8.h"
#include "diagnostics/diagnostic.h"
#include "font/face.h"
#include "font/selection.h"

#include <hb-ot.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FACES_READ = 64 };

/* The words that mark a region in a family's name. */
static const char *const regions[] = {"JP", "J", "KR", "K", "SC", "CN", "GB", "TC", "TW", "HK", "HC", "MO"};

/* The face's index in `regions`, or -1. */
static int find_region(hb_blob_t *collection, unsigned index) {
    char family[128] = "";
    unsigned size = sizeof family;
    hb_face_t *face = hb_face_create(collection, index);
    hb_ot_name_get_utf8(face, HB_OT_NAME_ID_FONT_FAMILY, HB_LANGUAGE_INVALID, &size, family);
    hb_face_destroy(face);
    for (const char *word = strchr(family, ' '); word; word = strchr(word, ' ')) {
        size_t length = strcspn(++word, " ");
        for (int i = 0; i < (int)FB_COUNT_OF(regions); i++)
            if (strlen(regions[i]) == length && memcmp(word, regions[i], length) == 0) return i;
    }
    return -1;
}

/* Lists the first face of each region. */
static void list_regions(const fb_face *face, fb_examples *faces) {
    hb_blob_t *collection =
        hb_blob_create((const char *)face->file.data, (unsigned)face->file.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    bool seen[FB_COUNT_OF(regions)] = {false};
    for (unsigned index = 0; index < (unsigned)FB_MIN(face->ft->num_faces, MAX_FACES_READ); index++) {
        int region = find_region(collection, index);
        if (region < 0 || seen[region]) continue;
        seen[region] = true;
        char example[32];
        snprintf(example, sizeof example, "%u (%s)", index, regions[region]);
        fb_examples_add(faces, example);
    }
    hb_blob_destroy(collection);
}

static bool takes_han(const fb_font_set *font_set, uint32_t font, uint32_t codepoint) {
    if (hb_unicode_script(hb_unicode_funcs_get_default(), codepoint) != HB_SCRIPT_HAN) return false;
    for (uint32_t earlier = 0; earlier < font; earlier++)
        if (fb_face_get_glyph(&font_set->faces[earlier], codepoint)) return false;
    return fb_face_get_glyph(&font_set->faces[font], codepoint) != 0;
}

static bool draws_han(const fb_selection *selection, uint32_t font) {
    const fb_repertoire *repertoire = selection->repertoire;
    for (size_t i = 0; i < repertoire->characters.count; i++)
        if (takes_han(selection->font_set, font, repertoire->characters.items[i].codepoint)) return true;
    const fb_strings *strings = &selection->font_set->params->style.strings;
    for (size_t i = 0; i < strings->count; i++) {
        const char *text = strings->items[i].text; /* It came through the JSON parser, so it is UTF-8. */
        for (size_t at = 0, size = strlen(text); at < size;) {
            uint32_t codepoint = 0;
            at += fb_utf8_decode(text + at, size - at, &codepoint);
            if (takes_han(selection->font_set, font, codepoint)) return true;
        }
    }
    return false;
}

fb_code fb_selection_check_regions(fb_selection *selection, fb_error *err) {
    const fb_font_set *font_set = selection->font_set;
    if (fb_get_han_region(font_set->params->style.language) != FB_HAN_UNKNOWN) return FB_OK;
    for (uint32_t font = 0; font < font_set->count; font++) {
        const fb_face *face = &font_set->faces[font];
        if (fb_params_get_font(font_set->params, font)->face != FB_FACE_UNSET || face->ft->num_faces < 2 ||
            !draws_han(selection, font))
            continue;
        fb_examples faces = {0};
        list_regions(face, &faces);
        if (faces.count > 1)
            return fb_report_error(
                err, FB_INVALID,
                (fb_diagnostic){.code = "regional_forms",
                                .field = "/language",
                                .message = "{font} is in a collection with regional forms of Han characters, and the "
                                           "region is unknown; set language to ja, ko, zh-Hans, zh-Hant or zh-HK, or "
                                           "set the font's face: {faces}",
                                .values = FB_JSON("{so so}", "font", fb_json_printable(fb_face_get_label(face).text),
                                                  "faces", fb_examples_to_json(&faces))});
    }
    return FB_OK;
}

/* The input is a font file, of which the kerning alone is read: GPOS, GDEF, kern and kerx. */
#include "font/selection.h"
#include "fuzz.h"
#include "kerning/kerning.h"

#define CHARSET "\"charset\": {\"text\": \"AVTfioé.Γسلام\"}"

static fb_code select_glyphs(fb_font_set *font_set, fb_repertoire *repertoire, fb_warnings *warnings, fb_error *err) {
    fb_selection selection = {.font_set = font_set, .repertoire = repertoire, .warnings = warnings};
    fb_code code = fb_selection_open(&selection, err);
    fb_selection_close(&selection);
    return code;
}

static void read_kerning(const fb_params *params, const fb_font *font) {
    fb_font_set *font_set = NULL;
    fb_repertoire repertoire = {0};
    fb_warnings warnings = {0};
    fb_kerning_pairs pairs = {0};
    fb_error err = {0};
    if (accepted(fb_font_set_open(params, &font, &font_set, &err), &err) &&
        accepted(select_glyphs(font_set, &repertoire, &warnings, &err), &err))
        accepted(fb_font_set_collect_kerning(font_set, &repertoire, repertoire.glyphs.count, &pairs, &err), &err);
    for (size_t i = 0; i < pairs.count; i++)
        REQUIRE(FB_MAX(pairs.items[i].first, pairs.items[i].second) < fb_count_records(&repertoire));
    free(pairs.items);
    fb_release_warnings(&warnings);
    free(repertoire.characters.items);
    free(repertoire.glyphs.items);
    free(repertoire.missing.items);
    fb_font_set_destroy(font_set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fb_font *font = NULL;
    if (fb_font_create(data, size, ANY_FONT_ID, &font, NULL) != FB_OK) return 0;
    /* Variation deltas are read only away from the default instance. */
    bool is_variable = memmem(data, size, "fvar", 4) != NULL;
    fb_params *params = params_from(is_variable ? "{" CHARSET ", \"variation\": {\"wght\": 700}}" : "{" CHARSET "}");
    read_kerning(params, font);
    fb_params_destroy(params);
    fb_font_destroy(font);
    return 0;
}

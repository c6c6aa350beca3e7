#include "targets/target.h"
#include "base/error.h"
#include "checks/checks.h"
#include "kerning/kerning.h"

#include <stdlib.h>

fb_code fb_check_target_limits(fb_font_set *font_set, const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_kerning_pairs omitted_pairs = {0};
    fb_error ignored;
    fb_code code = FB_OK;
    /* The pairs are collected only for a warning, so exceeding the kerning limits must not fail the bake. */
    if (fb_get_engine(font->params->atlas.target)->ignores_kerning && !font->params->style.kerning)
        code = fb_font_set_collect_kerning(font_set, repertoire, repertoire->glyphs.count, &omitted_pairs, &ignored);
    code = code == FB_NO_MEMORY ? fb_fail_memory(err) : fb_check_target_atlas(font, &omitted_pairs, warnings, err);
    free(omitted_pairs.items);
    return code;
}

/* Reports the glyphs whose distance fields have artifacts, and finds sizes at which they have none. */
#include "base/utf8.h"
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"
#include "font/measures.h"
#include "params/table.h"
#include "sizing/sizing.h"
#include "unicode/invisible.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A suggested size is verified on all sprites if there are few, and otherwise on the worst, as verifying costs more
 * than the bake. */
enum { MAX_FULLY_VERIFIED_SPRITES = 400, WORST_VERIFIED_SPRITES = 16 };

/* From one candidate size to the next. */
#define GROWTH 1.125

typedef struct size_search {
    fb_font_set *font_set;
    const fb_baked_font *font;
    const fb_sprites *all_sprites;
    const fb_lock *lock;
    const fb_sprite **sprites; /* Of one strike, the worst first. */
    size_t sprite_count, artifact_count;
    fb_render_scratch *scratch;
} size_search;

static int compare_severity(const void *left, const void *right) {
    const fb_sprite *a = *(const fb_sprite *const *)left, *b = *(const fb_sprite *const *)right;
    if (a->report.thinness != b->report.thinness) return FB_COMPARE(b->report.thinness, a->report.thinness);
    return FB_COMPARE(a, b);
}

static void rank_sprites(size_search *self, const fb_strike *strike) {
    const fb_sprites *sprites = self->all_sprites;
    self->sprite_count = 0;
    for (const fb_sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++)
        if (sprite->strike == strike && sprite->report.thinness > 0) self->sprites[self->sprite_count++] = sprite;
    self->artifact_count = self->sprite_count;
    qsort(self->sprites, self->artifact_count, sizeof(const fb_sprite *), compare_severity);
    for (const fb_sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++)
        if (sprite->strike == strike && !(sprite->report.thinness > 0) && sprite->shape->memory)
            self->sprites[self->sprite_count++] = sprite;
}

/* A sprite is valid if it renders at size_px without artifacts. */
static fb_code verify_sprite(const size_search *self, const fb_sprite *sprite, double size_px, bool *is_valid,
                             fb_error *err) {
    fb_render_options options = fb_get_render_options(self->font->strikes, NULL);
    options.size_px = size_px;
    const fb_field_options field_options = fb_get_field_options(&options);
    const fb_box box = fb_field_get_box(&sprite->shape->outline, &field_options);
    *is_valid = false;
    if (FB_MAX(box.width, box.height) > 4 * FB_MAX_SIZE_PX) return FB_OK;
    fb_image image;
    if (!fb_image_create(&image, box.width, box.height, fb_get_renderer(options.type)->channel_count))
        return fb_fail_memory(err);
    fb_field_report report;
    const fb_code code =
        fb_render_glyph(&options, self->scratch, &(fb_render_input){sprite->shape, .box = box}, &image, &report, NULL);
    free(image.texels);
    *is_valid = code == FB_OK && report.thinness == 0;
    return code == FB_OK || code == FB_LIMIT ? FB_OK : fb_fail_memory(err);
}

static double get_em_size(const size_search *self, double size, size_t scale_index) {
    return fb_font_set_get_em_size_px(self->font_set,
                                      fb_scale_size(size, self->font->params->style.scales.items[scale_index]));
}

/* Increases *size until the sprites are valid at each of its scales, or sets it to 0 if no size is. The check that
 * failed runs first at the next size. */
static fb_code increase_until_valid(const size_search *self, double *size, fb_error *err) {
    const fb_numbers *scales = &self->font->params->style.scales;
    size_t sprite_count = self->sprite_count <= MAX_FULLY_VERIFIED_SPRITES
                              ? self->sprite_count
                              : FB_MIN(self->artifact_count, (size_t)WORST_VERIFIED_SPRITES);
    size_t check_count = sprite_count * scales->count;
    for (size_t next = 0, passed_count = 0; passed_count < check_count;) {
        double largest = *size * fmax(scales->items[scales->count - 1], 1);
        if (largest > FB_MAX_SIZE_PX || get_em_size(self, *size, scales->count - 1) > FB_MAX_SIZE_PX) {
            *size = 0;
            return FB_OK;
        }
        bool is_valid = false;
        fb_code code = verify_sprite(self, self->sprites[next % sprite_count],
                                     get_em_size(self, *size, next / sprite_count), &is_valid, err);
        if (code != FB_OK) return code;
        passed_count = is_valid ? passed_count + 1 : 0;
        if (is_valid)
            next = (next + 1) % check_count;
        else
            *size = ceil(*size * GROWTH);
    }
    return FB_OK;
}

/* Replaces *size, an element of the parameter `size`, if one of its scales has artifacts. */
static fb_code suggest_size(size_search *self, double *size, fb_error *err) {
    const fb_baked_font *font = self->font;
    for (size_t scale = 0; scale < font->params->style.scales.count; scale++) {
        size_t strike = 0;
        while (font->strikes[strike].nominal_px != fb_scale_size(*size, font->params->style.scales.items[scale]))
            strike++;
        rank_sprites(self, &font->strikes[strike]);
        if (self->artifact_count == 0) continue;
        double estimate_px = 0;
        for (size_t i = 0; i < self->artifact_count; i++)
            estimate_px = fmax(estimate_px, self->sprites[i]->report.suggested_size_px);
        *size = fmax(round(*size * estimate_px / font->strikes[strike].size_px), floor(*size) + 1);
        return increase_until_valid(self, size, err);
    }
    return FB_OK;
}

/* The value of `size` without artifacts. It is empty if there is none. */
static fb_code suggest_sizes(size_search *self, fb_numbers *suggested, fb_error *err) {
    const fb_numbers fitted = {1, {self->font->strikes[0].nominal_px}};
    const fb_numbers *sizes = self->font->params->style.size.count > 0 ? &self->font->params->style.size : &fitted;
    for (size_t i = 0; i < sizes->count; i++) {
        double size = sizes->items[i];
        fb_code code = suggest_size(self, &size, err);
        if (code != FB_OK || size == 0) {
            suggested->count = 0;
            return code;
        }
        fb_numbers_add(suggested, size);
    }
    return FB_OK;
}

/* Size "fit" has no fix, as its page holds no larger size. */
static json_t *create_fix(const fb_params *params, const fb_numbers *suggested) {
    if (suggested->count == 0 || params->style.size.count == 0) return NULL;
    json_t *size = fb_kind_sizes.write(NULL, &(fb_size_choice){.numbers = *suggested}, NULL);
    if (!params->style.size_choice.is_auto) return FB_JSON("{so}", "size", size);
    return FB_JSON("{so sn so}", "size", size, "auto_size", "range", fb_json_number(params->atlas.range));
}

/* Adds "θ (U+03B8)", or the label alone for a glyph that no visible character has. */
static void add_glyph_name(const fb_baked_font *font, uint32_t glyph, fb_examples *examples) {
    const fb_repertoire *repertoire = &font->repertoire;
    const fb_glyph_label label = fb_get_glyph_label(&font->repertoire, glyph);
    size_t i = 0;
    while (i < repertoire->characters.count && repertoire->characters.items[i].glyph != glyph) i++;
    if (i == repertoire->characters.count || fb_is_invisible(repertoire->characters.items[i].codepoint)) {
        fb_examples_add(examples, label.text);
        return;
    }
    char character[5] = "", name[sizeof label.text + sizeof character + 3];
    fb_utf8_encode(repertoire->characters.items[i].codepoint, character);
    snprintf(name, sizeof name, "%s (%s)", character, label.text);
    fb_examples_add(examples, name);
}

/* The parameter that kept an unset size at a default with artifacts, or NULL. A lock at that size accepts them. */
static const char *find_blocking_dependency(const size_search *self) {
    const fb_baked_font *font = self->font;
    if (!fb_is_field_size_unset(font->params)) return NULL;
    if ((double)self->artifact_count <= (double)self->sprite_count * font->params->style.auto_size.outliers)
        return NULL;
    if (fb_get_locked_size(self->lock, font->params->atlas.type) == font->strikes[font->strike_count - 1].size_px)
        return NULL;
    return fb_find_size_dependency(font->params);
}

#define THIN_STROKES                                                                                                   \
    "{count} glyph{count? has|s have} strokes or gaps too thin for a distance field at size {size}, worst in "         \
    "{characters}; "

static fb_code report_strike(size_search *self, size_t strike, const fb_numbers *suggested, fb_warnings *warnings,
                             fb_error *err) {
    const fb_baked_font *font = self->font;
    rank_sprites(self, &font->strikes[strike]);
    if (self->artifact_count == 0) return FB_OK;
    fb_examples examples = {0};
    for (size_t i = 0; i < FB_MIN(self->artifact_count, (size_t)FB_MAX_EXAMPLES); i++)
        add_glyph_name(font, self->sprites[i]->glyph, &examples);
    const char *dependency = find_blocking_dependency(self);
    json_t *sizes = suggested->count ? fb_kind_sizes.write(NULL, &(fb_size_choice){.numbers = *suggested}, NULL) : NULL;
    fb_diagnostic diagnostic = {.code = "thin_strokes",
                                .field = "/size",
                                .message = sizes ? THIN_STROKES "size {suggested_size} would avoid that"
                                                 : THIN_STROKES "no size would avoid that, so use type bitmap",
                                .values =
                                    FB_JSON("{sI sf so so* ss*}", "count", (json_int_t)self->artifact_count, "size",
                                            font->strikes[strike].size_px, "characters", fb_examples_to_json(&examples),
                                            "suggested_size", sizes, "parameter", dependency),
                                .fix = create_fix(font->params, suggested)};
    if (!dependency) return fb_report_warning(warnings, err, diagnostic);
    diagnostic.message = suggested->count ? THIN_STROKES
                             "set size, as {parameter} depends on it: {suggested_size} would avoid that"
                                          : THIN_STROKES "set size, as {parameter} depends on it";
    return fb_report_error(err, FB_INVALID, diagnostic);
}

fb_code fb_check_field_artifacts(fb_font_set *font_set, const fb_baked_font *font, const fb_sprites *sprites,
                                 const fb_lock *lock, fb_warnings *warnings, fb_error *err) {
    bool has_artifacts = false;
    for (size_t i = 0; i < sprites->count; i++)
        has_artifacts |= sprites->items[i].font == font && sprites->items[i].report.thinness > 0;
    if (!has_artifacts) return FB_OK;
    fb_render_scratch scratch = {0};
    size_search self = {font_set,           font, sprites, lock, fb_allocate(sprites->count, sizeof(const fb_sprite *)),
                        .scratch = &scratch};
    fb_numbers suggested = {0};
    fb_code code = self.sprites ? suggest_sizes(&self, &suggested, err) : fb_fail_memory(err);
    for (size_t i = 0; code == FB_OK && i < font->strike_count; i++)
        code = report_strike(&self, i, &suggested, warnings, err);
    fb_release_render_scratch(&scratch);
    free(self.sprites);
    return code;
}

/* `size: "auto"`. Whether a stroke is preserved depends on its alignment with the texels, so artifacts are not
 * monotonic in the size, and bisection would miss the smallest size. Sizes are tried in ascending order instead. That
 * is cheap: a size is rejected at the first artifact over the limit, and the glyphs that failed last are rendered
 * first. */
#include "base/error.h"
#include "base/json.h"
#include "base/utf8.h"
#include "diagnostics/diagnostic.h"
#include "params/table.h"
#include "sizing/sizing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GLYPHS_PER_BATCH = 8 };

typedef struct candidate {
    uint32_t glyph;
    float complexity;       /* An estimate of how likely it is to have artifacts. */
    int32_t last_failed_px; /* The last size at which it had artifacts, or 0. */
    float thinness;         /* At that size. */
} candidate;

typedef struct size_search {
    fb_params *params;
    fb_baked_font *font;
    const fb_shapes *shapes;
    fb_field_cache *fields;
    fb_executor executor;
    fb_render_scratch scratch[FB_MAX_THREADS];
    candidate *glyphs; /* Those with ink. */
    size_t count, max_failed_count;
    int32_t size_px;       /* The one being tried. */
    size_t rendered_count; /* At this size. */
    uint64_t cost;         /* The sum of the sizes of all rendered glyphs, which is roughly proportional to time. */
} size_search;

/* An integer, as some engines need. One extra texel on each side allows antialiasing of the effect's edge. */
static double get_range_at(const fb_params *params, int32_t size_px) {
    if (params->style.auto_size.effect_width == 0) return params->atlas.range;
    return fmax(ceil(fb_scale_size(2 * size_px, params->style.auto_size.effect_width)) + 2,
                fb_params_defaults.atlas.range);
}

/* Every integer up to 32, every second up to 64, and so on. */
static int32_t get_next_size(int32_t size_px) {
    int32_t step = 1;
    while (size_px >= 32 * step) step *= 2;
    return size_px + step;
}

/* Points for each em of width and height. */
static float estimate_complexity(const fb_outline *outline) {
    float extent_em = outline->max.x - outline->min.x + outline->max.y - outline->min.y;
    return extent_em > 0 ? (float)outline->point_count / extent_em : 0;
}

static bool has_artifacts(const size_search *self, const candidate *glyph) {
    return glyph->last_failed_px == self->size_px;
}

static fb_code render_candidate(void *context, unsigned thread, size_t index, fb_error *err) {
    size_search *self = context;
    candidate *glyph = &self->glyphs[self->rendered_count + index];
    fb_sprite sprite = {&self->shapes->items[glyph->glyph], self->font, self->font->strikes, .glyph = glyph->glyph};
    fb_render_options options = fb_get_render_options(sprite.strike, NULL);
    fb_box box = fb_measure_glyph(&options, sprite.shape);
    if ((uint64_t)box.width * (uint64_t)box.height > FB_MAX_TEXELS) return fb_fail_texel_limit(err);
    fb_image field;
    if (!fb_image_create(&field, box.width, box.height, fb_get_renderer(options.type)->channel_count))
        return fb_fail_memory(err);
    fb_code code = fb_render_sprite(&sprite, NULL, &self->scratch[thread], box, &field, err);
    fb_field_cache_add(self->fields, sprite.glyph, (fb_cached_field){field, box, sprite.report});
    if (code != FB_OK || !(sprite.report.thinness > 0)) return code;
    glyph->last_failed_px = self->size_px;
    glyph->thinness = sprite.report.thinness;
    return FB_OK;
}

static int compare_failure_likelihood(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    if (first->last_failed_px != second->last_failed_px)
        return FB_COMPARE(second->last_failed_px, first->last_failed_px);
    if (first->thinness != second->thinness) return FB_COMPARE(second->thinness, first->thinness);
    if (first->complexity != second->complexity) return FB_COMPARE(second->complexity, first->complexity);
    return FB_COMPARE(first->glyph, second->glyph);
}

/* The round lengths do not depend on the thread count, since the cost decides which sizes are tried. */
static fb_code count_failed_glyphs(size_search *self, int32_t size_px, size_t *failed_count, fb_error *err) {

    self->font->strikes[0].size_px = self->size_px = size_px;
    self->params->atlas.range = get_range_at(self->params, size_px);
    if (!fb_field_cache_reset(self->fields, self->shapes->count)) return fb_fail_memory(err);
    *failed_count = 0;
    for (self->rendered_count = 0; self->rendered_count < self->count && *failed_count <= self->max_failed_count;) {
        size_t round = FB_MIN(FB_MAX(self->max_failed_count + 1 - *failed_count, self->rendered_count / 8),
                              self->count - self->rendered_count);
        fb_code code = fb_run_parallel(&self->executor, round, GLYPHS_PER_BATCH, render_candidate, self, err);
        if (code != FB_OK) return code;
        for (; round > 0; round--) *failed_count += has_artifacts(self, &self->glyphs[self->rendered_count++]);
    }
    self->cost += self->rendered_count * (uint64_t)size_px;
    qsort(self->glyphs, self->count, sizeof *self->glyphs, compare_failure_likelihood);
    return FB_OK;
}

/* For each glyph its lowest character, or FB_NO_CODEPOINT. NULL when memory runs out. */
static uint32_t *find_characters(const fb_repertoire *repertoire) {
    uint32_t *codepoints = fb_allocate(repertoire->glyphs.count, sizeof *codepoints);
    if (!codepoints) return NULL;
    for (size_t i = 0; i < repertoire->glyphs.count; i++) codepoints[i] = FB_NO_CODEPOINT;
    for (size_t i = repertoire->characters.count; i-- > 0;)
        codepoints[repertoire->characters.items[i].glyph] = repertoire->characters.items[i].codepoint;
    return codepoints;
}

static fb_glyph_label get_glyph_name(const fb_repertoire *repertoire, uint32_t glyph, uint32_t codepoint) {
    fb_glyph_label label;
    if (codepoint == FB_NO_CODEPOINT)
        snprintf(label.text, sizeof label.text, "glyph %u", repertoire->glyphs.items[glyph].index);
    else if (codepoint <= ' ' || (codepoint >= 0x7f && codepoint <= 0xa0))
        snprintf(label.text, sizeof label.text, "U+%04X", codepoint);
    else
        fb_utf8_encode(codepoint, label.text);
    return label;
}

/* The first glyphs, which are the worst. NULL when memory runs out. */
static json_t *list_names(const size_search *self, size_t count) {
    const fb_repertoire *repertoire = &self->font->repertoire;
    uint32_t *codepoints = find_characters(repertoire);
    json_t *list = codepoints ? json_array() : NULL;
    for (const candidate *each = self->glyphs; list && each < self->glyphs + count; each++)
        list = fb_json_push(list, json_string(get_glyph_name(repertoire, each->glyph, codepoints[each->glyph]).text));
    free(codepoints);
    return list;
}

static fb_code report_no_valid_size(const size_search *self, size_t failed_count, fb_error *err) {
    bool is_auto = self->params->style.size_choice.is_auto;
    return fb_report_error(
        err, FB_LIMIT,
        (fb_diagnostic){
            .code = "no_sound_size",
            .field = is_auto ? "/auto_size/outliers" : "/size",
            .message =
                "even at size {size} more than {allowed_count} of the {glyph_count} glyphs have artifacts, such as "
                "{characters of count}; {is_auto?raise auto_size.outliers, |}leave those glyphs out, or give a size",
            .values = FB_JSON("{si sI sI sI so sb}", "size", FB_MAX_AUTO_SIZE_PX, "allowed_count",
                              (json_int_t)self->max_failed_count, "glyph_count", (json_int_t)self->count, "count",
                              (json_int_t)failed_count, "characters",
                              list_names(self, FB_MIN(failed_count, FB_MAX_EXAMPLES)), "is_auto", is_auto),
            .fix = FB_JSON("{si sn}", "size", 2 * FB_DEFAULT_SIZE_PX, "auto_size")});
}

static fb_code record_chosen_size(const size_search *self, size_t failed_count, fb_error *err) {

    const fb_params *params = self->params;
    if (!params->style.size_choice.is_auto && self->size_px == FB_DEFAULT_SIZE_PX) return FB_OK;
    self->font->auto_size = json_pack("{so so so}", "size", fb_json_number(self->size_px), "range",
                                      fb_json_number(params->atlas.range), "outliers", list_names(self, failed_count));
    return self->font->auto_size ? FB_OK : fb_fail_memory(err);
}

/* The rejected sizes may together cost as much as rendering all glyphs twice at the next size. That size and the bake
 * add two more, which bounds the total at four bakes. */
static bool is_within_budget(const size_search *self, int32_t size_px) {
    return self->cost <= 2 * (uint64_t)self->count * (uint64_t)size_px;
}

static fb_code try_ascending_sizes(size_search *self, fb_error *err) {
    for (int32_t size_px = self->params->style.size_choice.is_auto ? FB_MIN_AUTO_SIZE_PX : FB_DEFAULT_SIZE_PX;;) {
        size_t failed_count = 0;
        fb_code code = count_failed_glyphs(self, size_px, &failed_count, err);
        if (code != FB_OK) return code;
        if (failed_count <= self->max_failed_count) return record_chosen_size(self, failed_count, err);
        if (size_px == FB_MAX_AUTO_SIZE_PX) return report_no_valid_size(self, failed_count, err);
        do size_px = get_next_size(size_px);
        while (size_px < FB_MAX_AUTO_SIZE_PX && !is_within_budget(self, size_px));
    }
}

static fb_code choose_size(size_search *self, fb_error *err) {
    const fb_shapes *shapes = self->shapes;
    self->glyphs = fb_allocate(shapes->count, sizeof *self->glyphs);
    if (!self->glyphs) return fb_fail_memory(err);
    for (uint32_t i = 0; i < shapes->count; i++)
        if (shapes->items[i].memory)
            self->glyphs[self->count++] =
                (candidate){.glyph = i, .complexity = estimate_complexity(&shapes->items[i].outline)};
    qsort(self->glyphs, self->count, sizeof *self->glyphs, compare_failure_likelihood);
    self->max_failed_count = (size_t)fb_scale_size((double)self->count, self->params->style.auto_size.outliers);
    fb_code code = try_ascending_sizes(self, err);
    for (size_t i = 0; i < FB_MAX_THREADS; i++) fb_release_render_scratch(&self->scratch[i]);
    free(self->glyphs);
    return code;
}

fb_code fb_resolve_auto_size(const fb_auto_size_input *input, fb_params *params, fb_baked_font *font, fb_shapes *shapes,
                             fb_field_cache *fields, fb_warnings *warnings, fb_error *err) {
    bool is_auto = params->style.size_choice.is_auto;
    if (!is_auto && (!fb_is_field_size_unset(params) || fb_find_size_dependency(params))) return FB_OK;
    fb_font_set *font_set = input->loader->chains[0];
    double size_px = is_auto ? 0 : fb_get_locked_size(input->lock, params->atlas.type);
    if (size_px == 0) {
        size_search self = {params, font, shapes, fields, .executor = fb_pause_progress(input->executor)};
        fb_set_strike_size(font_set, font, 0, FB_MIN_AUTO_SIZE_PX);
        fb_code code = fb_load_shapes(input->loader, font, &self.executor, shapes, warnings, err);
        if (code == FB_OK) code = choose_size(&self, err);
        if (code != FB_OK) return code;
        size_px = self.size_px;
    }
    params->style.size = params->resolved.sizes_px = (fb_numbers){1, {size_px}};
    fb_set_strike_size(font_set, font, 0, size_px);
    return FB_OK;
}

const char *fb_find_size_dependency(const fb_params *params) {
    const struct {
        const char *name;
        bool is_set;
    } dependencies[] = {
        {"family", params->style.family.count > 0},
        {"embolden", params->style.embolden != 0},
        {"tracking", params->style.tracking != 0},
        {"line_height", params->style.line_height > 0},
        {"base", params->style.base >= 0},
        {"boxes", fb_params_have_boxes(params)},
        {"wrap", fb_has_wrapped_string(params)},
        {"a fallback's offset", fb_has_glyph_offsets(params)},
        {"grid.cell", params->atlas.grid.cell[0] > 0},
        {"scales", params->style.scales.count > 1 || params->style.scales.items[0] != 1},
        {"size_by", params->style.size_by != FB_SIZE_BY_EM},
        {"range_middle", params->atlas.range_middle != 0},
        {"the n64 format", fb_params_has_format(params, FB_FORMAT_N64)},
    };
    for (size_t i = 0; i < FB_COUNT_OF(dependencies); i++)
        if (dependencies[i].is_set) return dependencies[i].name;
    return NULL;
}

double fb_get_locked_size(const fb_lock *lock, fb_type type) {
    if (lock->glyphs.count == 0 || strcmp(lock->type, fb_get_type_name(type)) != 0) return 0;
    int32_t size = 0;
    for (size_t i = 0; i < lock->glyphs.count; i++) size = FB_MAX(size, lock->glyphs.items[i].size);
    double size_px = size / 1e6;
    return size_px >= FB_DEFAULT_SIZE_PX && size_px <= FB_MAX_SIZE_PX ? size_px : 0;
}

void fb_explain_auto_size(const fb_atlas_data *atlas, fb_code code, fb_error *err) {
    if (!err || (code != FB_NO_ROOM && code != FB_LIMIT)) return;
    for (size_t i = 0; i < atlas->font_count; i++) {
        if (!atlas->fonts[i].auto_size) continue;
        const fb_size_choice *size = &atlas->fonts[i].params->style.size_choice;
        fb_prefix_error(err, "%s %g: ", size->is_auto ? "size \"auto\" chose" : "size is unset, and thin strokes need",
                        size->numbers.items[0]);
        return;
    }
}

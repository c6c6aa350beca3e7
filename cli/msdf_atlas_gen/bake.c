/* msdf-atlas-gen's size search, and the bake. Sizes are in the page's em: a font's is that times its -fontscale. */
#include "msdf_atlas_gen/boxes.h"
#include "msdf_atlas_gen/page.h"
#include "progress/progress_bar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library's limits and step. */
enum { MIN_SIZE_PX = 4, MAX_SIZE_PX = 1024, STEPS_PER_PX = 4 };
enum { FIT = 0 };

typedef struct size_search {
    const fb_dropin *dropin;
    const fb_dropin_font *fonts;
    const fb_font **font_files;
    fb_runner *runner;
    double min_px, max_px, steps_per_px;
    json_t *fixed_page; /* Replaces the parameter `page`, or NULL. */
    fb_error err;
    const fb_dropin_font *failed_font; /* The font that caused err, if that is known. */
} size_search;

/* fb_bake or fb_measure. */
typedef fb_code bake_fn(const fb_params *params, const fb_font *const *fonts, size_t font_count,
                        const fb_runner *runner, fb_atlas **out, fb_error *err);

static fb_code parse_font_params(size_search *self, const fb_dropin_font *font, double size_px, bool needs_kerning,
                                 fb_params **params) {
    json_t *object = json_copy(font->params);
    bool ok = json_object_set_new(object, "size",
                                  size_px == FIT ? json_string("fit") : json_real(size_px * font->scale)) == 0 &&
              fb_dropin_set_lengths(self->dropin, object, size_px) &&
              (!self->fixed_page || json_object_set(object, "page", self->fixed_page) == 0) &&
              (needs_kerning || json_object_set_new(object, "kerning", json_false()) == 0);
    char *json = ok ? json_dumps(object, JSON_COMPACT) : NULL;
    fb_code code = json ? fb_params_parse(json, strlen(json), params, &self->err) : fb_cli_fail_memory(&self->err);
    free(json);
    json_decref(object);
    if (code == FB_OK) code = fb_params_set_font(*params, fb_font_id(font->font), &self->err);
    if (code != FB_OK) self->failed_font = font;
    return code;
}

static fb_code run_at_size(size_search *self, bake_fn *run, double size_px, fb_atlas **atlas) {
    size_t font_count = self->dropin->font_count;
    fb_params *params = NULL;
    self->failed_font = font_count == 1 ? self->fonts : NULL;
    fb_code code = parse_font_params(self, self->fonts, size_px, run == fb_bake, &params);
    for (size_t i = 1; code == FB_OK && i < font_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "font%zu", i + 1);
        fb_params *style = NULL;
        code = parse_font_params(self, &self->fonts[i], size_px, run == fb_bake, &style);
        if (code == FB_OK)
            code = fb_params_add_style(params, name, style, &self->err);
        else
            fb_params_destroy(style);
    }
    fb_progress_bar progress_bar = fb_progress_bar_start("start", false);
    fb_runner_set_progress(self->runner, fb_progress_bar_update, &progress_bar);
    if (code == FB_OK) code = run(params, self->font_files, font_count, self->runner, atlas, &self->err);
    fb_progress_bar_finish(&progress_bar);
    fb_params_destroy(params);
    return code;
}

/* "fit" gives all fonts one size, and keeps lengths in pixels. */
static bool can_use_fit(const fb_dropin *dropin) {
    return dropin->font_count == 1 && !fb_dropin_has_em_lengths(dropin);
}

/* These two bake at the largest size that fits fixed_page, or leave *atlas NULL if that is not above min_px. */
static fb_code bake_by_bisection(size_search *self, double min_px, fb_atlas **atlas) {
    double fitting = floor(min_px * self->steps_per_px), too_large = floor(self->max_px * self->steps_per_px) + 1;
    while (fitting + 1 < too_large) {
        double next = floor((fitting + too_large) / 2);
        if (self->dropin->font_count > 1)
            next = fmin(next, floor(fitting * 1.5 + 1)); /* Large masks are slow to load. */
        fb_atlas *measured = NULL;
        fb_code code = run_at_size(self, fb_measure, next / self->steps_per_px, &measured);
        fb_atlas_destroy(measured);
        if (code != FB_OK && code != FB_NO_ROOM && code != FB_LIMIT) return code;
        *(code == FB_OK ? &fitting : &too_large) = next;
    }
    double size_px = fitting / self->steps_per_px;
    return size_px > min_px ? run_at_size(self, fb_bake, size_px, atlas) : FB_OK;
}

static fb_code bake_by_fit(size_search *self, double min_px, fb_atlas **atlas) {
    fb_atlas *fitted = NULL;
    fb_code code = run_at_size(self, fb_bake, FIT, &fitted);
    if (code == FB_OK && fb_atlas_size(fitted, 0)->pixels > min_px * self->fonts->scale)
        *atlas = fitted;
    else
        fb_atlas_destroy(fitted);
    return code;
}

/* Finds the page that min_px needs, and bakes at the largest size that fits it. */
static fb_code fill_page(size_search *self, double min_px, fb_atlas **atlas) {
    fb_atlas *measured = NULL;
    fb_code code = run_at_size(self, fb_measure, min_px, &measured);
    if (code != FB_OK) return code;
    uint32_t width = 0, height = 0;
    fb_atlas_page_size(measured, &width, &height);
    fb_atlas_destroy(measured);
    self->fixed_page = json_pack("{s[ii] si}", "size", (int)width, (int)height, "max_count", 1);
    if (!self->fixed_page) return fb_cli_fail_memory(&self->err);
    code = (can_use_fit(self->dropin) ? bake_by_fit : bake_by_bisection)(self, min_px, atlas);
    json_decref(self->fixed_page);
    self->fixed_page = NULL;
    return code == FB_OK && !*atlas ? run_at_size(self, fb_bake, min_px, atlas) : code;
}

/* The sizes at which every font, range and padding is within the library's limits, in steps of the largest font. */
static void find_size_range(size_search *self) {
    double min_scale = INFINITY, max_scale = 0;
    for (size_t i = 0; i < self->dropin->font_count; i++) {
        min_scale = fmin(min_scale, self->fonts[i].scale);
        max_scale = fmax(max_scale, self->fonts[i].scale);
    }
    self->steps_per_px = STEPS_PER_PX * (self->dropin->font_count > 1 ? fmax(max_scale, 1) : max_scale);
    self->min_px = MIN_SIZE_PX / min_scale;
    self->max_px = MAX_SIZE_PX / max_scale;
    fb_dropin_clamp_size_range(self->dropin, &self->min_px, &self->max_px);
    self->min_px = fmin(ceil(self->min_px * self->steps_per_px) / self->steps_per_px, MAX_SIZE_PX / max_scale);
}

static double get_initial_size(const size_search *self) {
    const fb_dropin *dropin = self->dropin;
    if (dropin->given[FB_OPTION_SIZE].flag) return dropin->given[FB_OPTION_SIZE].numbers[0];
    if (dropin->given[FB_OPTION_MIN_SIZE].flag) return dropin->given[FB_OPTION_MIN_SIZE].numbers[0];
    if (!fb_dropin_has_flag(dropin, "-dimensions") && !fb_dropin_has_flag(dropin, "-uniformcell"))
        return FB_DEFAULT_MIN_SIZE_PX;
    return can_use_fit(dropin) ? FIT : self->min_px;
}

/* For FB_NO_ROOM the library suggests more pages, which this command cannot write. */
static void report_failure(const size_search *self, fb_code code, double size_px) {
    const fb_flag_value *page = &self->dropin->given[FB_OPTION_PAGE];
    const fb_dropin_font *font = self->failed_font;
    char limit[64] = "the largest page";
    if (fb_dropin_has_flag(self->dropin, "-dimensions"))
        snprintf(limit, sizeof limit, "-dimensions %g %g", page->numbers[0], page->numbers[1]);
    if (code == FB_NO_ROOM && !strstr(self->err.field, "/grid/"))
        fb_cli_error("at size %g the glyphs do not fit %s", size_px == FIT ? self->min_px : size_px, limit);
    else
        fb_dropin_report_error(font ? &font->flags : self->dropin, &self->err);
    if (font && font->scale != 1) fb_cli_notice("this font's size is the page's times its -fontscale, %g", font->scale);
}

fb_atlas *fb_dropin_bake(const fb_dropin *dropin, const fb_dropin_font *fonts) {
    size_search self = {dropin, fonts, .font_files = calloc(dropin->font_count, sizeof(const fb_font *))};
    find_size_range(&self);
    double size_px = get_initial_size(&self);
    fb_code code = self.font_files ? fb_runner_create(&self.runner, &self.err) : fb_cli_fail_memory(&self.err);
    for (size_t i = 0; self.font_files && i < dropin->font_count; i++) self.font_files[i] = fonts[i].font;
    if (code == FB_OK) fb_runner_set_threads(self.runner, (unsigned)dropin->given[FB_OPTION_THREADS].numbers[0]);
    bool is_final = size_px == FIT || dropin->given[FB_OPTION_SIZE].flag;
    fb_atlas *atlas = NULL;
    if (code == FB_OK)
        code = is_final ? run_at_size(&self, fb_bake, size_px, &atlas) : fill_page(&self, size_px, &atlas);
    if (code != FB_OK) report_failure(&self, code, size_px);
    fb_runner_destroy(self.runner);
    free(self.font_files);
    return atlas;
}

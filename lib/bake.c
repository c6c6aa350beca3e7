/* The pipeline, from parameters and inputs to files. Only this file knows the job: it passes each stage what it reads.
 */
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"
#include "export/export.h"
#include "glyphs/metrics.h"
#include "params/family.h"
#include "params/rules/lengths.h"
#include "pipeline/stages.h"
#include "pipeline/text_pass.h"
#include "preshape/preshape.h"
#include "sizing/sizing.h"
#include "targets/target.h"
#include <stdio.h>

#include <stdlib.h>

typedef struct fb_job {
    fb_inputs inputs;
    fb_runner runner;
    fb_executor executor;
    char *canonical_params;
    fb_lock lock;

    /* One of each for each font. */
    fb_glyph_loader *loaders;
    fb_shaping_font *shaping;
    fb_shapes *shapes;
    fb_field_cache *fields;
    fb_text_changes *text_changes; /* If a font has any, its parameters own their `strings` and `messages`. */

    fb_sprites sprites;
    fb_atlas *result;
    fb_atlas_data *atlas;  /* The result's. */
    fb_warnings *warnings; /* The result's. */

    const char *stage_name;
    double progress_start, progress_end; /* Of the running function, as fractions of the bake. */
} fb_job;

typedef fb_code font_stage_fn(fb_job *job, size_t index, fb_error *err);

/* Runs a stage for one font, and names any font but the first in its warnings and error. */
static fb_code run_for_font(fb_job *job, font_stage_fn *run, size_t index, fb_error *err) {
    size_t first_warning = job->warnings->count;
    fb_code code = run(job, index, err);
    const fb_font_style *style = &job->atlas->fonts[index].params->style;
    if (index == 0) return code;
    if (index > style->family.count) {
        if (code != FB_OK) fb_prefix_error(err, "style \"%s\": ", style->name);
        return code;
    }
    if (code == FB_OK)
        return fb_attribute_warnings(job->warnings, first_warning, style->name) ? FB_OK : fb_fail_memory(err);
    fb_attribute_error(err, style->name);
    return code;
}

static fb_code run_for_all_fonts(fb_job *job, font_stage_fn *run, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < job->atlas->font_count; i++) code = run_for_font(job, run, i, err);
    return code;
}

static fb_code select_font(fb_job *job, size_t index, fb_error *err) {
    fb_baked_font *font = &job->atlas->fonts[index];
    fb_code code = fb_open_glyph_loader(font->params, &job->inputs, &job->loaders[index], err);
    return code == FB_OK ? fb_select_glyphs(&job->loaders[index], font, &job->shaping[index], job->warnings, err)
                         : code;
}

static fb_code shape_font(fb_job *job, size_t index, fb_error *err) {
    fb_code code = fb_shape_strings(job->shaping, index, err);
    return code == FB_OK ? fb_warn_about_unshaped_scripts(&job->shaping[index].selection, err) : code;
}

static fb_code report_missing_codepoints(fb_job *job, fb_error *err) {
    if (!job->runner.missing) return FB_OK;
    fb_codepoint_list missing = {0};
    bool ok = fb_list_missing_codepoints(job->atlas, &missing);
    if (ok && missing.count > 0) job->runner.missing(job->runner.missing_user, missing.items, missing.count);
    free(missing.items);
    return ok ? FB_OK : fb_fail_memory(err);
}

static fb_code finish_repertoire(fb_job *job, size_t index, fb_error *err) {
    fb_baked_font *font = &job->atlas->fonts[index];
    fb_code code = fb_check_missing_characters(font, job->warnings, err);
    if (code == FB_OK) code = fb_copy_raised_glyphs(font->params, &font->repertoire, err);
    return code == FB_OK ? fb_check_target_repertoire(font->params, &font->repertoire, job->warnings, err) : code;
}

/* A tag in one font's strings adds glyphs to another font, so each step runs for all fonts before the next. */
static fb_code select_fonts(fb_job *job, fb_error *err) {
    fb_code code = run_for_all_fonts(job, select_font, err);
    if (code == FB_OK) code = run_for_all_fonts(job, shape_font, err);
    if (code == FB_OK) code = report_missing_codepoints(job, err);
    return code == FB_OK ? run_for_all_fonts(job, finish_repertoire, err) : code;
}

static fb_code kern_font(fb_job *job, size_t index, fb_error *err) {
    return fb_find_kerning(job->loaders[index].chains[0], &job->atlas->fonts[index], job->warnings, err);
}

static fb_code create_strikes(fb_job *job, size_t index, fb_error *err) {
    fb_baked_font *font = &job->atlas->fonts[index];
    const fb_auto_size_input input = {&job->loaders[index], &job->lock, &job->executor};
    fb_code code = fb_create_strikes(input.loader->chains[0], font, err);
    if (code == FB_OK) code = fb_check_glyph_sources(input.loader, &font->repertoire, job->warnings, err);
    if (code == FB_OK)
        code = fb_resolve_auto_size(&input, &job->result->params[index], font, &job->shapes[index], &job->fields[index],
                                    job->warnings, err);
    return code == FB_OK ? fb_report_rounded_sizes(font, job->warnings, err) : code;
}

static fb_code finalize_strikes(fb_job *job, size_t index, fb_error *err) {
    return fb_finalize_strikes(&job->loaders[index], &job->atlas->fonts[index], job->warnings, err);
}

static fb_code resolve_sizes(fb_job *job, fb_error *err) {
    fb_code code = run_for_all_fonts(job, create_strikes, err);
    if (code == FB_OK)
        code =
            fb_resolve_fit_size(job->loaders, &job->lock, &job->executor, job->atlas, job->shapes, job->warnings, err);
    return code == FB_OK ? run_for_all_fonts(job, finalize_strikes, err) : code;
}

static fb_code load_font(fb_job *job, size_t index, fb_error *err) {
    fb_baked_font *font = &job->atlas->fonts[index];
    fb_shapes *shapes = &job->shapes[index];
    fb_code code = fb_load_shapes(&job->loaders[index], font, &job->executor, shapes, job->warnings, err);
    if (code == FB_OK) code = fb_check_ink(font, shapes, job->warnings, err);
    if (code == FB_OK) code = fb_apply_string_tracking(font, job->warnings, err);
    return code == FB_OK ? fb_adjust_line_metrics(font, shapes, &job->lock, job->warnings, err) : code;
}

static fb_code place_glyphs(fb_job *job, fb_error *err) {
    const fb_placement_input input = {job->shapes, .lock = &job->lock};
    fb_code code = fb_place_glyphs(&input, job->atlas, &job->sprites, job->warnings, err);
    return code == FB_OK ? fb_check_texture_bytes(job->atlas, err) : code;
}

static fb_code check_page_limits(fb_job *job, size_t index, fb_error *err) {
    const fb_baked_font *font = &job->atlas->fonts[index];
    fb_code code = fb_check_format_page_limits(font, err);
    return code == FB_OK ? fb_check_target_limits(job->loaders[index].chains[0], font, job->warnings, err) : code;
}

static fb_code check_drawn_font(fb_job *job, size_t index, fb_error *err) {
    const fb_baked_font *font = &job->atlas->fonts[index];
    fb_code code =
        fb_check_field_artifacts(job->loaders[index].chains[0], font, &job->sprites, &job->lock, job->warnings, err);
    return code == FB_OK ? fb_check_outline_overlap(font, &job->shapes[index], job->warnings, err) : code;
}

static fb_code import_member_glyphs(fb_job *job, size_t index, fb_error *err) {
    return fb_import_member_glyphs(&job->atlas->fonts[index], err);
}

static fb_code draw_pages(fb_job *job, fb_error *err) {
    fb_code code = run_for_all_fonts(job, check_page_limits, err);
    if (code == FB_OK) code = fb_draw_pages(&job->inputs, job->fields, &job->executor, &job->sprites, job->atlas, err);
    if (code == FB_OK) code = run_for_all_fonts(job, check_drawn_font, err);
    return code == FB_OK ? run_for_all_fonts(job, import_member_glyphs, err) : code;
}

/* Renumbers the glyphs, so no later stage may read the shapes, or the sprites other than their rectangles. */
static fb_code preshape_font(fb_job *job, size_t index, fb_error *err) {
    fb_baked_font *font = &job->atlas->fonts[index];
    if (!fb_is_preshaping(font->params)) return FB_OK;
    fb_code code = fb_preshape(font, &job->lock, job->warnings, err);
    return code == FB_OK ? fb_check_format_glyph_limits(font, err) : code;
}

static fb_code finish_texts(fb_job *job, size_t index, fb_error *err) {
    const fb_baked_font *font = &job->atlas->fonts[index];
    fb_code code = preshape_font(job, index, err);
    if (code != FB_OK || !fb_params_have_boxes(font->params)) return code;
    fb_measurements measurements = {0};
    code = fb_measure_font_messages(font, (fb_measure_options){0}, &measurements, err);
    if (code == FB_OK) code = fb_warn_about_overflow(&measurements, job->warnings, err);
    fb_release_measurements(&measurements);
    return code;
}

static fb_code encode_pages(fb_job *job, fb_error *err) {
    return fb_encode_pages(&job->executor, job->atlas, &job->result->files, err);
}

static fb_code export_font(fb_job *job, size_t index, fb_error *err) {
    return fb_write_descriptors(&job->atlas->fonts[index], &job->result->files, err);
}

static fb_code write_layout(fb_job *job, fb_error *err) {
    return fb_write_layout(job->atlas->fonts, &job->result->layout, err);
}

static fb_code write_manifest(fb_job *job, fb_error *err) {
    return fb_write_manifest(job->canonical_params, &job->sprites, job->result, err);
}

typedef fb_code atlas_stage_fn(fb_job *job, fb_error *err);

static const struct stage {
    const char *name;
    double end; /* The fraction of a typical bake's time that has elapsed when the stage ends. */
    /* A stage has one of these two. */
    atlas_stage_fn *run;
    font_stage_fn *run_for_font;
} stages[] = {
    {"select", 0.01, .run = select_fonts},
    {"kern", 0.02, .run_for_font = kern_font},
    {"size", 0.03, .run = resolve_sizes},
    {"load", 0.25, .run_for_font = load_font},
    {"pack", 0.30, .run = place_glyphs},
    {"draw", 0.75, .run = draw_pages},
    {"preshape", 0.76, .run_for_font = finish_texts},
    {"encode", 0.95, .run = encode_pages},
    {"export", 0.99, .run_for_font = export_font},
    {"layout", 0.995, .run = write_layout},
    {"manifest", 1, .run = write_manifest},
};

static bool report_progress(void *context, double fraction) {
    const fb_job *job = context;
    double progress = job->progress_start + fraction * (job->progress_end - job->progress_start);
    return !job->runner.progress ||
           job->runner.progress(job->runner.user, job->stage_name, FB_MIN(progress, job->progress_end));
}

static fb_code run_stages(fb_job *job, atlas_stage_fn *last_stage, fb_error *err) {
    const struct stage *last = stages;
    while (last->run != last_stage) last++;
    fb_code code = FB_OK;
    for (const struct stage *stage = stages; code == FB_OK && stage <= last; stage++) {
        job->stage_name = stage->name;
        size_t count = stage->run ? 1 : job->atlas->font_count;
        double end = stage->end / last->end, step = (end - job->progress_end) / (double)count;
        for (size_t i = 0; code == FB_OK && i < count; i++) {
            job->progress_start = job->progress_end;
            job->progress_end = end - step * (double)(count - 1 - i);
            if (!report_progress(job, 0)) return fb_fail(err, FB_CANCELLED, "", "the bake was cancelled");
            code = stage->run ? stage->run(job, err) : run_for_font(job, stage->run_for_font, i, err);
        }
    }
    if (code == FB_OK) report_progress(job, 1);
    fb_explain_auto_size(job->atlas, code, err);
    return code;
}

/* The canonical parameters include the family. The key of each other style is chained to that of the fonts before it.
 */
static fb_code compute_key(fb_job *job, const fb_params *params, fb_error *err) {
    char seed[FB_HASH_SIZE + FB_STYLE_NAME_SIZE];
    fb_code code = fb_params_canonical(params, &job->canonical_params, err);
    if (code == FB_OK) code = fb_engine_fingerprint(seed, err);
    if (code == FB_OK) fb_bake_key(job->canonical_params, seed, job->result->key);
    for (size_t i = fb_count_members(params); code == FB_OK && i < params->extra_styles.count; i++) {
        char *canonical_params = NULL;
        snprintf(seed, sizeof seed, "%s%s", job->result->key, params->extra_styles.items[i]->style.name);
        code = fb_params_canonical(params->extra_styles.items[i], &canonical_params, err);
        if (code == FB_OK) fb_bake_key(canonical_params, seed, job->result->key);
        free(canonical_params);
    }
    return code;
}

/* Each font gets a copy of its parameters, since sizing writes to them and several bakes may share the caller's. */
static fb_code create_fonts(fb_job *job, const fb_params *params, fb_error *err) {
    size_t count = fb_count_styles(params);
    fb_params *copies = job->result->params = fb_allocate(count, sizeof *copies);
    job->atlas->fonts = fb_allocate(count, sizeof *job->atlas->fonts);
    job->loaders = fb_allocate(count, sizeof *job->loaders);
    job->shaping = fb_allocate(count, sizeof *job->shaping);
    job->shapes = fb_allocate(count, sizeof *job->shapes);
    job->fields = fb_allocate(count, sizeof *job->fields);
    job->text_changes = fb_allocate(count, sizeof *job->text_changes);
    if (!copies || !job->text_changes || !job->atlas->fonts || !job->loaders || !job->shaping || !job->shapes ||
        !job->fields)
        return fb_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        copies[i] = *fb_get_style_params(params, i);
        if (i <= params->style.family.count) copies[i].extra_styles = params->extra_styles; /* For text passes. */
        fb_baked_font *font = &job->atlas->fonts[job->atlas->font_count++];
        font->atlas = job->atlas;
        font->params = &copies[i];
        snprintf(font->stem, sizeof font->stem, "%s%s%s", params->atlas.name, i > 0 ? "." : "", copies[i].style.name);
    }
    return FB_OK;
}

static fb_code prepare_fonts(fb_job *job, fb_error *err) {
    fb_params *params = job->result->params;
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < job->atlas->font_count; i++) {
        code = fb_params_create_scaled(&params[i], err);
        if (code == FB_OK) code = fb_check_inputs(&job->inputs, &params[i], err);
    }
    const fb_input_data *lock =
        code == FB_OK && params->atlas.lock[0] ? fb_find_input(&job->inputs, params->atlas.lock) : NULL;
    return lock ? fb_lock_read(lock->data, lock->size, &job->lock, err) : code;
}

static void release_job(fb_job *job) {
    for (size_t i = 0; i < job->atlas->font_count; i++) {
        fb_close_shaping_font(&job->shaping[i]);
        fb_close_glyph_loader(&job->loaders[i]);
        fb_release_shapes(&job->shapes[i]);
        fb_field_cache_release(&job->fields[i]);
        fb_params *params = &job->result->params[i];
        fb_params_release_scaled(params);
        if (job->text_changes[i].count > 0) fb_release_changed_params(params);
        fb_release_text_changes(&job->text_changes[i]);
        fb_atlas_options atlas_options = params->atlas;
        *params = (fb_params){.atlas = atlas_options}; /* The style borrows from the caller. */
    }
    free(job->loaders);
    free(job->shaping);
    free(job->shapes);
    free(job->fields);
    free(job->text_changes);
    fb_release_sprites(&job->sprites);
    fb_release_pages(job->atlas);
    fb_lock_release(&job->lock);
    free(job->canonical_params);
}

/* False when memory runs out. */
static bool start_job(fb_job *job, fb_inputs inputs, const fb_runner *runner) {
    fb_atlas *result = calloc(1, sizeof *result);
    if (!result) return false;
    *job = (fb_job){inputs, .result = result, .atlas = &result->data, .warnings = &result->warnings,
                    .stage_name = stages[0].name};
    if (runner) job->runner = *runner;
    job->executor =
        (fb_executor){job->runner.threads ? job->runner.threads : fb_get_core_count(), report_progress, .context = job};
    return true;
}

fb_code fb_run_text_pass(void *context, const fb_params *params, fb_measure_options options, fb_measurements *out,
                         fb_error *err) {
    const fb_text_pass *pass = context;
    fb_job job;
    if (!start_job(&job, pass->inputs, pass->runner)) return fb_fail_memory(err);
    job.runner.missing = NULL;
    fb_params first_style = *params;
    first_style.extra_styles.count = fb_count_members(params); /* Tags may select them. */
    fb_code code = report_progress(&job, 0) ? create_fonts(&job, &first_style, err)
                                            : fb_fail(err, FB_CANCELLED, "", "the bake was cancelled");
    for (size_t i = 0; i < job.atlas->font_count; i++) job.result->params[i].style.missing = FB_MISSING_REPORT;
    if (code == FB_OK) code = prepare_fonts(&job, err);
    if (code == FB_OK) code = run_for_all_fonts(&job, select_font, err);
    if (code == FB_OK) code = shape_font(&job, 0, err);
    if (code == FB_OK) code = run_for_all_fonts(&job, finish_repertoire, err);
    if (code == FB_OK) code = kern_font(&job, 0, err);
    if (code == FB_OK) code = resolve_sizes(&job, err);
    if (code == FB_OK) code = run_for_all_fonts(&job, load_font, err);
    if (code == FB_OK) code = fb_create_sprites(job.shapes, job.atlas, &job.sprites, err);
    if (code == FB_OK) code = import_member_glyphs(&job, 0, err);
    if (code == FB_OK) code = preshape_font(&job, 0, err);
    if (code == FB_OK) code = fb_measure_font_messages(job.atlas->fonts, options, out, err);
    release_job(&job);
    fb_atlas_destroy(job.result);
    return code;
}

/* Replaces the font's texts that overflow by ones that are wrapped again or shortened. */
static fb_code fit_texts(fb_job *job, size_t index, fb_error *err) {
    const fb_params original = job->result->params[index];
    if (!fb_may_change_texts(&original)) return FB_OK;
    fb_text_pass pass = {job->inputs, &job->runner};
    fb_measurements measurements = {0};
    fb_text_changes *changes = &job->text_changes[index];
    fb_code code = fb_run_text_pass(&pass, &original, (fb_measure_options){0}, &measurements, err);
    if (code == FB_OK) code = fb_fit_texts(&original, &measurements, fb_run_text_pass, &pass, changes, err);
    fb_release_measurements(&measurements);
    if (changes->count > 0 && !fb_apply_text_changes(&original, changes, FB_ALL_TEXTS, &job->result->params[index]))
        code = fb_fail_memory(err);
    return code;
}

static fb_code run_job(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                       const fb_runner *runner, atlas_stage_fn *last_stage, fb_atlas **out, fb_error *err) {
    fb_job job;
    if (!start_job(&job, (fb_inputs){inputs, input_count}, runner)) return fb_fail_memory(err);
    fb_atlas *result = job.result;
    fb_code code = compute_key(&job, params, err);
    if (code == FB_OK) code = create_fonts(&job, params, err);
    if (code == FB_OK) code = run_for_all_fonts(&job, fit_texts, err);
    if (code == FB_OK) code = prepare_fonts(&job, err);
    if (code == FB_OK) code = run_stages(&job, last_stage, err);
    release_job(&job);
    if (code == FB_OK) code = fb_create_public_results(result, err);
    if (code == FB_OK)
        *out = result;
    else
        fb_atlas_destroy(result);
    return code;
}

static fb_code run_with_fonts(const fb_params *params, const fb_font *const *fonts, size_t font_count,
                              const fb_runner *runner, atlas_stage_fn *last_stage, fb_atlas **out, fb_error *err) {
    fb_input_data *inputs = fb_allocate(font_count, sizeof *inputs);
    if (!inputs) return fb_fail_memory(err);
    for (size_t i = 0; i < font_count; i++) inputs[i] = fb_font_input(fonts[i]);
    fb_code code = run_job(params, inputs, font_count, runner, last_stage, out, err);
    free(inputs);
    return code;
}

fb_code fb_bake_inputs(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                       const fb_runner *runner, fb_atlas **out, fb_error *err) {
    return run_job(params, inputs, input_count, runner, write_manifest, out, err);
}

fb_code fb_measure_inputs(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                          const fb_runner *runner, fb_atlas **out, fb_error *err) {
    return run_job(params, inputs, input_count, runner, place_glyphs, out, err);
}

fb_code fb_bake(const fb_params *params, const fb_font *const *fonts, size_t font_count, const fb_runner *runner,
                fb_atlas **out, fb_error *err) {
    return run_with_fonts(params, fonts, font_count, runner, write_manifest, out, err);
}

fb_code fb_measure(const fb_params *params, const fb_font *const *fonts, size_t font_count, const fb_runner *runner,
                   fb_atlas **out, fb_error *err) {
    return run_with_fonts(params, fonts, font_count, runner, place_glyphs, out, err);
}

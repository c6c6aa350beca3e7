/* fb_measure_messages: the measurements and diagnostics of all keyed texts, without a bake. */
#include "base/utf8.h"
#include "boxes/fit.h"
#include "diagnostics/diagnostic.h"
#include "glyphs/metrics.h"
#include "pipeline/text_pass.h"

#include <math.h>
#include <stdlib.h>

/* Used if the bake would search for its size. No box can refer to such a size. */
enum { DEFAULT_SIZE_PX = 32 };

typedef struct report {
    fb_message_report result; /* First, so that the caller's pointer is one to this struct. */
    fb_params params;
    fb_text_pass pass;
    fb_measurements all, changed;
    FB_ARRAY(fb_message_diagnostic) diagnostics;
    fb_buffer diagnostic_texts; /* One for each diagnostic, each ended by a NUL. */

    /* For paths, by the font's index in the atlas. */
    fb_params outline_params[1 + FB_MAX_MEMBERS];
    fb_glyph_loader loaders[1 + FB_MAX_MEMBERS];
    fb_buffer path;
} report;

/* Measures the texts that fitting has changed, and replaces their records. */
static fb_code apply_changes(report *self, const fb_text_changes *changes, fb_measure_options options, fb_error *err) {
    fb_params subset;
    options.line_height = self->all.line_height;
    fb_code code = fb_apply_text_changes(&self->params, changes, FB_CHANGED_TEXTS, &subset)
                       ? fb_run_text_pass(&self->pass, &subset, options, &self->changed, err)
                       : fb_fail_memory(err);
    for (size_t i = 0; code == FB_OK && i < changes->count; i++) {
        const fb_text_change *change = &changes->items[i];
        fb_message *message = &self->all.messages[change->index];
        *message = self->changed.messages[i];
        message->id = change->original.id;
        message->text = change->original.text;
        message->is_shortened = change->shortened != NULL;
        self->all.details[change->index].split_word_width = self->changed.details[i].split_word_width;
    }
    fb_release_changed_params(&subset);
    return code;
}

static void describe_missing(const fb_message_details *details, fb_buffer *out) {
    fb_buffer_append_text(out, details->missing_count > 1 ? "has characters that are" : "has a character that is");
    fb_buffer_append_text(out, " in no font:");
    for (uint32_t i = 0; i < FB_MIN(details->missing_count, FB_MAX_LISTED_MISSING); i++) {
        char bytes[5] = "";
        bytes[fb_utf8_encode(details->missing[i], bytes)] = '\0';
        fb_utf8_make_printable(bytes);
        fb_buffer_format(out, "%s %s U+%04X", i ? "," : "", bytes, details->missing[i]);
    }
    if (details->missing_count > FB_MAX_LISTED_MISSING) fb_buffer_append_text(out, " and more");
}

/* Call it once the diagnostic's text is appended. */
static void end_diagnostic(report *self, const char *code, const char *id) {
    fb_buffer_append(&self->diagnostic_texts, "", 1);
    self->diagnostic_texts.failed |= !FB_PUSH(&self->diagnostics, (fb_message_diagnostic){code, id, NULL});
}

static void add_message_diagnostics(report *self, size_t index) {
    const fb_message *message = &self->all.messages[index];
    const fb_message_details *details = &self->all.details[index];
    fb_buffer *texts = &self->diagnostic_texts;
    if (message->overflows) {
        fb_describe_overflow(message, texts);
        end_diagnostic(self, "text_overflow", message->id);
    }
    if (fb_has_split_word(&self->all.list.texts.items[index], message, details)) {
        fb_buffer_format(texts, "has a word of %.0f px, which is cut", ceil(details->split_word_width));
        fb_buffer_append_field(texts, " in a box of ", message->box.width);
        end_diagnostic(self, "word_too_wide", message->id);
    }
    if (details->missing_count > 0) {
        describe_missing(details, texts);
        end_diagnostic(self, "missing_characters", message->id);
    }
    if (details->mixed_word_end > details->mixed_word_start) {
        fb_buffer_format(texts, "has a word whose letters come from two fonts: \"%.*s\"",
                         (int)(details->mixed_word_end - details->mixed_word_start),
                         message->text + details->mixed_word_start);
        end_diagnostic(self, "mixed_fonts", message->id);
    }
}

static bool list_diagnostics(report *self) {
    const fb_keyed_texts *list = &self->all.list;
    for (size_t i = 0; i < list->texts.count; i++) add_message_diagnostics(self, i);
    for (size_t i = 0; i < list->unused_globs.count; i++) {
        fb_buffer_format(&self->diagnostic_texts, "in boxes[%zu] matches no id", list->unused_globs.items[i].box_index);
        end_diagnostic(self, "box_unused", list->unused_globs.items[i].glob);
    }
    if (self->diagnostic_texts.failed) return false;
    const char *text = (const char *)self->diagnostic_texts.data;
    for (size_t i = 0; i < self->diagnostics.count; i++, text += strlen(text) + 1)
        self->diagnostics.items[i].text = text;
    return true;
}

static void fix_size(fb_params *params) {
    params->style.size_choice.is_explicit = true;
    if (params->style.size.count > 0) return;
    params->style.size_choice.is_auto = params->style.scale_lengths = false;
    params->style.size = params->resolved.sizes_px = (fb_numbers){1, {DEFAULT_SIZE_PX}};
}

fb_code fb_measure_messages(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                            const fb_runner *runner, bool with_glyphs, fb_message_report **out, fb_error *err) {
    report *self = calloc(1, sizeof *self);
    if (!self) return fb_fail_memory(err);
    self->params = *params;
    fix_size(&self->params);
    self->pass = (fb_text_pass){{inputs, input_count}, runner};
    fb_measure_options options = {.with_glyphs = with_glyphs, .checks_characters = true};
    fb_text_changes changes = {0};
    fb_code code = fb_run_text_pass(&self->pass, &self->params, options, &self->all, err);
    if (code == FB_OK) code = fb_fit_texts(&self->params, &self->all, fb_run_text_pass, &self->pass, &changes, err);
    if (code == FB_OK && changes.count > 0) code = apply_changes(self, &changes, options, err);
    fb_release_text_changes(&changes);
    if (code == FB_OK && !list_diagnostics(self)) code = fb_fail_memory(err);
    self->result = (fb_message_report){self->all.size_px,          self->all.line_height,   self->all.baseline,
                                       self->all.list.texts.count, self->diagnostics.count, self->all.messages,
                                       self->diagnostics.items};
    if (code == FB_OK)
        *out = &self->result;
    else
        fb_message_report_destroy(&self->result);
    return code;
}

void fb_message_report_destroy(fb_message_report *result) {
    report *self = (report *)result;
    if (!self) return;
    fb_release_measurements(&self->all);
    fb_release_measurements(&self->changed);
    for (size_t i = 0; i < FB_COUNT_OF(self->loaders); i++) fb_close_glyph_loader(&self->loaders[i]);
    free(self->diagnostics.items);
    free(self->diagnostic_texts.data);
    free(self->path.data);
    free(self);
}

static void write_path(const fb_outline *outline, double size_px, const double offset[2], fb_buffer *out) {
    static const char *const commands[] = {"M", "L", "Q", "C"};
    const fb_point *point = outline->points;
    for (size_t i = 0; i < outline->verb_count; i++)
        for (int k = 0; k < FB_MAX(outline->verbs[i], 1); k++, point++) {
            fb_buffer_append_field(out, k ? " " : commands[outline->verbs[i]],
                                   round((point->x * size_px + offset[0]) * 100) / 100);
            fb_buffer_append_field(out, " ", round((offset[1] - point->y * size_px) * 100) / 100);
        }
}

fb_code fb_message_report_get_path(fb_message_report *result, uint32_t font, uint32_t index, const char **path,
                                   fb_error *err) {
    report *self = (report *)result;
    *path = "";
    size_t member = font >> FB_MEMBER_SHIFT;
    font -= (uint32_t)member << FB_MEMBER_SHIFT;
    if (member > fb_count_members(&self->params)) return FB_OK;
    const fb_params *params = fb_get_style_params(&self->params, member);
    if (font > params->style.fallback.count) return FB_OK;
    fb_glyph_loader *loader = &self->loaders[member];
    if (!loader->params) {
        self->outline_params[member] = *params;
        self->outline_params[member].atlas.type = FB_TYPE_SDF;
        fb_code code = fb_open_glyph_loader(&self->outline_params[member], &self->pass.inputs, loader, err);
        if (code != FB_OK) {
            fb_close_glyph_loader(loader);
            *loader = (fb_glyph_loader){0};
            return code;
        }
    }
    fb_params scaled = self->outline_params[member];
    scaled.style.embolden *= self->all.length_scale;
    const fb_numbers *sizes = &params->resolved.sizes_px, *main_sizes = &self->params.resolved.sizes_px;
    double size_ratio = sizes->count > 0 && main_sizes->count > 0 ? sizes->items[0] / main_sizes->items[0] : 1;
    const fb_strike strike = {.size_px = result->size_px * size_ratio, .params = &scaled};
    const int32_t *offset = fb_params_get_font(&scaled, font)->offset;
    fb_shape shape = {0};
    /* Loading fails for a bitmap or colour font, whose glyphs have no outline. */
    fb_code code = fb_load_glyph(loader, 0, (fb_glyph_id){.font = font, .index = index}, &strike, &shape, NULL);
    self->path.size = 0;
    if (code == FB_OK)
        write_path(&shape.outline, strike.size_px,
                   (double[]){offset[0] * self->all.length_scale, offset[1] * self->all.length_scale}, &self->path);
    fb_buffer_append(&self->path, "", 1);
    free(shape.memory);
    if (code == FB_NO_MEMORY || self->path.failed) return fb_fail_memory(err);
    *path = (const char *)self->path.data;
    return FB_OK;
}

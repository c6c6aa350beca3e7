#include "shaping/wrap.h"

#include "linebreak/linebreak.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct wrap_context {
    const fb_wrapper *wrapper;
    fb_line *paragraph;
    const fb_shaper_callbacks *callbacks;
    size_t first_run; /* The runs before this index end before the current line. */
} wrap_context;

static bool shape_line(void *user, fb_line_range range, double *width) {
    wrap_context *context = user;
    fb_line *paragraph = context->paragraph;
    const fb_line_run *runs = context->wrapper->runs.items;
    size_t run_count = context->wrapper->runs.count;
    while (context->first_run < run_count && runs[context->first_run].end <= range.start) context->first_run++;
    paragraph->runs.count = 0;
    for (size_t i = context->first_run; i < run_count && runs[i].start < range.end; i++) {
        fb_line_run run = runs[i];
        run.start = FB_MAX(run.start, (uint32_t)range.start);
        run.end = FB_MIN(run.end, (uint32_t)range.end);
        if (!FB_PUSH(&paragraph->runs, run)) return false;
    }
    if (range.is_hyphenated) paragraph->text.items[range.end - 1] = '-';
    bool ok = context->callbacks->add_line(context->callbacks->shaper, width);
    if (range.is_hyphenated) paragraph->text.items[range.end - 1] = FB_SOFT_HYPHEN;
    return ok;
}

static void remove_last_line(void *user) {
    const fb_shaper_callbacks *callbacks = ((wrap_context *)user)->callbacks;
    callbacks->remove_last_line(callbacks->shaper);
}

/* Lists the current string once, with the `wrap` that its widest word needs. */
static bool record_wide_word(fb_wrapper *self, double width) {
    self->widest_word = FB_MAX(self->widest_word, width);
    if (self->string->has_box_wrap && !self->string->has_wrap) return true; /* lib/boxes reports it. */
    size_t count = self->wide_words.count;
    fb_wide_word word = {self->string, ceil(width / self->scale)};
    if (count == 0 || self->wide_words.items[count - 1].string != self->string) return FB_PUSH(&self->wide_words, word);
    fb_wide_word *last = &self->wide_words.items[count - 1];
    last->width = FB_MAX(last->width, word.width);
    return true;
}

/* The paragraph is first shaped as one line to measure it. Most paragraphs fit, and need no second pass. */
bool fb_wrapper_add_paragraph(fb_wrapper *self, fb_line *paragraph, const fb_shaper_callbacks *callbacks) {
    double width = 0, max_width = self->wrap * self->scale;
    size_t count = paragraph->text.count;
    if (max_width == 0 || count == 0) return callbacks->add_line(callbacks->shaper, &width);
    if (!FB_RESERVE(&self->advances, count)) return false;
    memset(self->advances.items, 0, count * sizeof *self->advances.items);
    self->runs.count = 0;
    for (size_t i = 0; i < paragraph->runs.count; i++)
        if (!FB_PUSH(&self->runs, paragraph->runs.items[i])) return false;
    self->measured_width = 0;
    self->is_measuring = true;
    if (!callbacks->add_line(callbacks->shaper, &width)) return false;
    self->is_measuring = false;
    if (fb_fits_width(width, max_width)) return true;
    callbacks->remove_last_line(callbacks->shaper);
    wrap_context context = {self, paragraph, callbacks, 0};
    double widest_word = 0;
    return fb_break_lines(
               &(fb_paragraph){paragraph->text.items, self->advances.items, NULL, count, .max_width = max_width},
               &(fb_line_sink){shape_line, remove_last_line, &context}, &widest_word) &&
           (widest_word == 0 || record_wide_word(self, widest_word));
}

/* Returns a patch that increases `wrap` or a string's own, or NULL if a word needs more than FB_MAX_WRAP_PX. */
static json_t *create_fix(const fb_wrapper *self) {
    json_t *fix = json_object(), *strings = json_object();
    double wrap = 0, widest = 0;
    for (size_t i = 0; i < self->wide_words.count; i++) {
        const fb_wide_word *word = &self->wide_words.items[i];
        widest = FB_MAX(widest, word->width);
        if (word->string->has_wrap)
            strings = fb_json_put(strings, word->string->id, json_pack("{si}", "wrap", (int)word->width));
        else
            wrap = FB_MAX(wrap, word->width);
    }
    if (wrap > 0) fix = fb_json_put(fix, "wrap", fb_json_number(wrap));
    if (!strings || json_object_size(strings) > 0) fix = fb_json_put(fix, "strings", json_incref(strings));
    json_decref(strings);
    if (widest <= FB_MAX_WRAP_PX) return fb_json_or_null(fix);
    json_decref(fix);
    return NULL;
}

fb_code fb_wrapper_report(const fb_wrapper *self, fb_warnings *warnings, fb_error *err) {
    if (self->wide_words.count == 0) return FB_OK;
    fb_diagnostic_items items = {0};
    for (size_t i = 0; i < self->wide_words.count; i++)
        fb_add_item(&items, (fb_diagnostic_item){
                                .id = self->wide_words.items[i].string->id,
                                .message = "its widest word needs {width} px",
                                .values = FB_JSON("{so}", "width", fb_json_number(self->wide_words.items[i].width))});
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){.code = "word_too_wide",
                        .field = "/wrap",
                        .message = "{count} string{count? has|s have} a word that is wider than wrap, and is cut; "
                                   "increase wrap, or give the word a soft hyphen (U+00AD)",
                        .values = FB_JSON("{sI}", "count", (json_int_t)items.count),
                        .items = &items,
                        .fix = create_fix(self)});
}

void fb_wrapper_release(fb_wrapper *self) {
    free(self->advances.items);
    free(self->runs.items);
    free(self->wide_words.items);
}

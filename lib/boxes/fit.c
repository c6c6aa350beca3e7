#include "boxes/fit.h"

#include "boxes/shorten.h"
#include "shaping/shaping.h"

#include <stdlib.h>

enum { MAX_WRAP_ATTEMPTS = 4 };

typedef struct fitter {
    const fb_params *params;
    const fb_measurements *initial;
    fb_scanner scanner;
} fitter;

static bool is_wrapped_by_box(const fb_params *params, const fb_string *string) {
    return string && params->style.preshape && string->box_wrap > 0 && !string->has_wrap;
}

bool fb_may_change_texts(const fb_params *params) {
    for (size_t i = 0; i < params->style.strings.count; i++)
        if (is_wrapped_by_box(params, &params->style.strings.items[i])) return true;
    return fb_params_allow_ellipsis(params);
}

/* Sets the next candidate of the binary search, or its result. */
static bool choose_length(fitter *self, fb_text_change *change) {
    bool is_done = change->fitting_length + 1 >= change->overflowing_length;
    change->state = is_done ? FB_FIT_DONE : FB_FIT_SHORTENING;
    change->length = is_done ? change->fitting_length : (change->fitting_length + change->overflowing_length + 1) / 2;
    free(change->shortened);
    change->shortened = NULL;
    if (change->length < 0) return true; /* Not even the ellipsis fits. */
    size_t cluster_count = 0;
    change->shortened = fb_shorten_text(&self->scanner, change->original.text, (size_t)change->length,
                                        self->initial->ellipsis, &cluster_count);
    change->overflowing_length = FB_MIN(change->overflowing_length, (int64_t)cluster_count);
    return change->shortened != NULL;
}

/* Moves a change to its next candidate, given the measurement of its current one. False when memory runs out. */
static bool advance_change(fitter *self, fb_text_change *change, const fb_message *message,
                           const fb_message_details *details) {
    if (change->state == FB_FIT_SHORTENING) {
        *(message->overflows ? &change->overflowing_length : &change->fitting_length) = change->length;
        return choose_length(self, change);
    }
    bool overflows = message->overflows;
    /* A narrower line is no better if it splits a word that was complete. */
    if (details->split_word_width > 0 && self->initial->details[change->index].split_word_width == 0) {
        change->wrap = change->previous_wrap;
        overflows = true;
    } else if (fb_is_too_wide(message) && is_wrapped_by_box(self->params, change->original.string) &&
               change->wrap_attempt_count++ < MAX_WRAP_ATTEMPTS) {
        double scale = self->initial->length_scale, excess = (message->width - message->box.width) / scale;
        change->previous_wrap = change->wrap;
        change->wrap = FB_MAX(FB_MIN(change->wrap - excess, details->shaped_width / scale - 0.01), 1);
        return true;
    }
    change->state = FB_FIT_DONE;
    if (!overflows || !change->original.allows_ellipsis || !self->initial->ellipsis) return true;
    change->fitting_length = -1;
    change->overflowing_length = (int64_t)strlen(change->original.text);
    return choose_length(self, change);
}

static bool list_changes(fitter *self, fb_text_changes *changes) {
    const fb_measurements *initial = self->initial;
    for (size_t i = 0; i < initial->list.texts.count; i++) {
        if (!initial->messages[i].overflows) continue;
        const fb_keyed_text *text = &initial->list.texts.items[i];
        double wrap = text->string ? text->string->box_wrap : 0;
        if (!FB_PUSH(changes, (fb_text_change){*text, i, .wrap = wrap, .previous_wrap = wrap})) return false;
        fb_text_change *change = &changes->items[changes->count - 1];
        if (!advance_change(self, change, &initial->messages[i], &initial->details[i])) return false;
        if (change->state == FB_FIT_DONE && !change->shortened) changes->count--;
    }
    return true;
}

static bool has_undecided_change(const fb_text_changes *changes) {
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].state != FB_FIT_DONE) return true;
    return false;
}

static fb_code run_pass(fitter *self, fb_text_pass_fn *measure, void *context, fb_text_changes *changes,
                        fb_error *err) {
    fb_params subset;
    fb_measurements result = {0};
    fb_code code =
        fb_apply_text_changes(self->params, changes, FB_UNDECIDED_TEXTS, &subset)
            ? measure(context, &subset, (fb_measure_options){.line_height = self->initial->line_height}, &result, err)
            : fb_fail_memory(err);
    for (size_t i = 0, next = 0; code == FB_OK && i < changes->count; i++) {
        if (changes->items[i].state == FB_FIT_DONE) continue;
        if (!advance_change(self, &changes->items[i], &result.messages[next], &result.details[next]))
            code = fb_fail_memory(err);
        next++;
    }
    fb_release_measurements(&result);
    fb_release_changed_params(&subset);
    return code;
}

fb_code fb_fit_texts(const fb_params *params, const fb_measurements *measurements, fb_text_pass_fn *measure,
                     void *context, fb_text_changes *changes, fb_error *err) {
    fitter self = {.params = params, .initial = measurements};
    bool ok = fb_scanner_open_for_printing(&self.scanner, params) && list_changes(&self, changes);
    fb_code code = ok ? FB_OK : fb_fail_memory(err);
    while (code == FB_OK && has_undecided_change(changes)) code = run_pass(&self, measure, context, changes, err);
    fb_scanner_close(&self.scanner);
    return code;
}

void fb_release_text_changes(fb_text_changes *changes) {
    for (size_t i = 0; i < changes->count; i++) free(changes->items[i].shortened);
    free(changes->items);
}

/* The direction is that of the complete text, whose right-to-left letters may all be cut off. */
static fb_string change_string(const fb_params *params, const fb_text_change *change) {
    fb_string string = *change->original.string;
    string.box_wrap = change->wrap;
    string.direction = fb_resolve_direction(params, &string);
    string.has_direction = true;
    if (change->shortened) string.text = change->shortened;
    return string;
}

bool fb_apply_text_changes(const fb_params *params, const fb_text_changes *changes, fb_text_subset subset,
                           fb_params *copy) {
    const fb_font_style *original = &params->style;
    *copy = *params;
    fb_font_style *style = &copy->style;
    style->strings = (fb_strings){0};
    style->messages = subset == FB_ALL_TEXTS ? json_copy(original->messages) : json_object();
    bool ok = style->messages || !original->messages;
    for (size_t i = 0; ok && subset == FB_ALL_TEXTS && i < original->strings.count; i++)
        ok = FB_PUSH(&style->strings, original->strings.items[i]);
    for (size_t i = 0; ok && i < changes->count; i++) {
        const fb_text_change *change = &changes->items[i];
        if (subset == FB_UNDECIDED_TEXTS && change->state == FB_FIT_DONE) continue;
        if (!change->original.string)
            ok = json_object_set_new(style->messages, change->original.id,
                                     json_string(change->shortened ? change->shortened : change->original.text)) == 0;
        else if (subset == FB_ALL_TEXTS)
            style->strings.items[change->original.string - original->strings.items] = change_string(params, change);
        else
            ok = FB_PUSH(&style->strings, change_string(params, change));
    }
    /* `wrap` applies to messages only in a bake without strings. */
    if (style->strings.count == 0 && original->strings.count > 0) style->wrap = 0;
    return ok;
}

void fb_release_changed_params(fb_params *copy) {
    free(copy->style.strings.items);
    json_decref(copy->style.messages);
}

/* The diagnostics for texts that do not fit their boxes. */
#include "base/json_pointer.h"
#include "boxes/measure.h"
#include "diagnostics/diagnostic.h"
#include "linebreak/linebreak.h"

#include <math.h>
#include <stdlib.h>

bool fb_is_too_wide(const fb_message *message) {
    return message->box.width > 0 && !fb_fits_width(message->width, message->box.width);
}

/* Up to a hundredth, so that a length that exceeds its limit is never shown as equal to it. */
static double round_up(double length_px) { return ceil(length_px * 100 - 1e-5) / 100; }

void fb_describe_overflow(const fb_message *message, fb_buffer *out) {
    if (fb_is_too_wide(message)) {
        fb_buffer_append_field(out, "is ", round_up(message->width));
        fb_buffer_append_field(out, " px wide in a box of ", message->box.width);
    } else if (message->box.max_lines > 0 && message->line_count > message->box.max_lines) {
        fb_buffer_format(out, "has %zu lines in a box of %u", message->line_count, message->box.max_lines);
    } else {
        fb_buffer_append_field(out, "is ", round_up(message->height));
        fb_buffer_append_field(out, " px high in a box of ", message->box.height);
    }
}

static void add_overflow_item(const fb_message *message, fb_diagnostic_items *items) {
    fb_buffer text = {0};
    fb_describe_overflow(message, &text);
    fb_buffer_append(&text, "", 1);
    items->failed |= text.failed;
    if (!text.failed)
        fb_add_item(items, (fb_diagnostic_item){.id = message->id,
                                                .message = (const char *)text.data,
                                                .values = FB_JSON("{so so sI so so sI}", "width",
                                                                  fb_json_number(round_up(message->width)), "height",
                                                                  fb_json_number(round_up(message->height)),
                                                                  "line_count", (json_int_t)message->line_count,
                                                                  "box_width", fb_json_number(message->box.width),
                                                                  "box_height", fb_json_number(message->box.height),
                                                                  "max_lines", (json_int_t)message->box.max_lines)});
    free(text.data);
}

static fb_code warn_about_unused_globs(const fb_keyed_texts *list, fb_warnings *warnings, fb_error *err) {
    if (list->unused_globs.count == 0) return FB_OK;
    fb_diagnostic_items items = {0};
    for (size_t i = 0; i < list->unused_globs.count; i++)
        fb_add_item(&items, (fb_diagnostic_item){.id = list->unused_globs.items[i].glob});
    fb_pointer field = fb_pointer_append_index("/boxes", list->unused_globs.items[0].box_index);
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){.code = "box_unused",
                                             .field = field.text,
                                             .message = "{count} glob{count?|s} in boxes match{count?es|} no id",
                                             .values = FB_JSON("{sI}", "count", (json_int_t)items.count),
                                             .items = &items});
}

bool fb_has_split_word(const fb_keyed_text *text, const fb_message *message, const fb_message_details *details) {
    bool has_own_wrap = text->string && text->string->has_wrap; /* Then the shaper reports it. */
    return details->split_word_width > 0 && fb_get_box_wrap(text->box) > 0 && !has_own_wrap && !message->overflows;
}

static fb_code warn_about_split_words(const fb_measurements *measurements, fb_warnings *warnings, fb_error *err) {
    fb_diagnostic_items items = {0};
    for (size_t i = 0; i < measurements->list.texts.count; i++)
        if (fb_has_split_word(&measurements->list.texts.items[i], &measurements->messages[i],
                              &measurements->details[i]))
            fb_add_item(&items,
                        (fb_diagnostic_item){
                            .id = measurements->messages[i].id,
                            .message = "its widest word needs {width} px",
                            .values = FB_JSON("{so}", "width",
                                              fb_json_number(ceil(measurements->details[i].split_word_width)))});
    if (items.count == 0) return FB_OK;
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){.code = "word_too_wide",
                                             .field = "/boxes",
                                             .message = "{count} text{count? has|s have} a word that is wider than its "
                                                        "box, and is cut; shorten the word, or widen the box",
                                             .values = FB_JSON("{sI}", "count", (json_int_t)items.count),
                                             .items = &items});
}

fb_code fb_warn_about_overflow(const fb_measurements *measurements, fb_warnings *warnings, fb_error *err) {
    fb_code code = warn_about_unused_globs(&measurements->list, warnings, err);
    if (code == FB_OK) code = warn_about_split_words(measurements, warnings, err);
    fb_diagnostic_items items = {0};
    for (size_t i = 0; code == FB_OK && i < measurements->list.texts.count; i++)
        if (measurements->messages[i].overflows) add_overflow_item(&measurements->messages[i], &items);
    if (items.count == 0) return items.failed ? fb_fail_memory(err) : code;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){.code = "text_overflow",
                        .field = "/boxes",
                        .message = "{count} text{count? does|s do} not fit {count?its box|their boxes}; shorten "
                                   "{count?it|them}, enlarge the box, or set overflow to \"ellipsis\"",
                        .values = FB_JSON("{sI}", "count", (json_int_t)items.count),
                        .items = &items});
}

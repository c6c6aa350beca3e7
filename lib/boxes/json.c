/* NAME.messages.json: the size, box and lines of every string and message. */
#include "base/json.h"
#include "boxes/measure.h"

#include <math.h>

static json_t *make_length(double length_px) { return fb_json_number(round(length_px * 1000) / 1000); }

static json_t *describe_lines(const fb_measurements *measurements, size_t index) {
    const fb_message *message = &measurements->messages[index];
    json_t *lines = json_array();
    for (size_t i = 0; i < message->line_count; i++) {
        size_t offset = measurements->line_text_offsets.items[measurements->details[index].first_line + i];
        const char *text = offset == SIZE_MAX ? NULL : (const char *)measurements->line_texts.data + offset;
        lines =
            fb_json_push(lines, json_pack("{ss* so ss}", "text", text, "width", make_length(message->lines[i].width),
                                          "direction", message->lines[i].is_rtl ? "rtl" : "ltr"));
    }
    return lines;
}

static json_t *describe_message(const fb_measurements *measurements, size_t index) {
    const fb_message *message = &measurements->messages[index];
    json_t *record = json_pack("{ss ss so so sb so}", "id", message->id, "text", message->text, "width",
                               make_length(message->width), "height", make_length(message->height), "overflows",
                               message->overflows, "lines", describe_lines(measurements, index));
    fb_text_box box = message->box;
    if (box.width == 0 && box.height == 0 && box.max_lines == 0) return record;
    return fb_json_put(record, "box",
                       json_pack("{so so sI}", "width", make_length(box.width), "height", make_length(box.height),
                                 "max_lines", (json_int_t)box.max_lines));
}

static int append_text(const char *text, size_t size, void *out) {
    fb_buffer_append(out, text, size);
    return 0;
}

void fb_write_messages_json(const fb_baked_font *font, fb_buffer *out) {
    fb_measurements measurements = {0};
    out->failed |=
        fb_measure_font_messages(font, (fb_measure_options){.with_line_texts = true}, &measurements, NULL) != FB_OK;
    fb_buffer_append_field(out, "{\"size\":", measurements.size_px);
    fb_buffer_append_field(out, ",\"lineHeight\":", measurements.line_height);
    fb_buffer_append_field(out, ",\"baseline\":", measurements.baseline);
    fb_buffer_append_text(out, ",\"messages\":[");
    for (size_t i = 0; !out->failed && i < measurements.list.texts.count; i++) {
        json_t *record = describe_message(&measurements, i);
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        out->failed |= json_dump_callback(record, append_text, out, JSON_COMPACT | JSON_REAL_PRECISION(10)) != 0;
        json_decref(record);
    }
    fb_buffer_append_text(out, "\n]}\n");
    fb_release_measurements(&measurements);
}

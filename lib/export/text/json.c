/* NAME.text.json: the preshaped text of each string, and each message, by id. */
#include "export/export.h"
#include "export/text/module.h"

#include <stdlib.h>

static void write_quoted(const char *text, fb_buffer *out) {
    fb_buffer_append_text(out, "\"");
    while (*text) {
        size_t length = 0;
        while ((uint8_t)text[length] >= ' ' && text[length] != '"' && text[length] != '\\') length++;
        fb_buffer_append(out, text, length);
        text += length;
        if (!*text) break;
        if ((uint8_t)*text >= ' ' || *text == '\n')
            fb_buffer_append(out, (char[]){'\\', *text == '\n' ? 'n' : *text}, 2);
        else
            fb_buffer_format(out, "\\u%04x", (unsigned)*text);
        text++;
    }
    fb_buffer_append_text(out, "\"");
}

json_t *fb_collect_preshaped_texts(const fb_baked_font *font) {
    const fb_strings *strings = &font->params->style.strings;
    const char *text = (const char *)font->preshaped.texts.data;
    json_t *texts = json_object();
    for (size_t i = 0; fb_is_preshaping(font->params) && i < strings->count; i++, text += strlen(text) + 1)
        texts = fb_json_put(texts, strings->items[i].id, json_string_nocheck(text));
    return texts;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

json_t *fb_collect_texts(const fb_baked_font *font) {
    json_t *messages = font->params->style.messages;
    const char **ids = (const char **)fb_allocate(json_object_size(messages), sizeof *ids);
    if (!ids) return NULL;
    size_t count = 0;
    for (void *member = json_object_iter(messages); member; member = json_object_iter_next(messages, member))
        ids[count++] = json_object_iter_key(member);
    qsort((void *)ids, count, sizeof *ids, compare_ids);
    json_t *texts = fb_collect_preshaped_texts(font);
    for (size_t i = 0; i < count; i++)
        if (!json_object_get(texts, ids[i]))
            texts = fb_json_put(texts, ids[i], json_copy(json_object_get(messages, ids[i])));
    free((void *)ids);
    return texts;
}

void fb_write_text(const fb_baked_font *font, fb_buffer *out) {
    json_t *texts = fb_collect_texts(font), *text = NULL;
    const char *id = NULL, *separator = "\n";
    out->failed = !texts;
    fb_buffer_append_text(out, "{");
    json_object_foreach(texts, id, text) {
        fb_buffer_append_text(out, separator);
        separator = ",\n";
        write_quoted(id, out);
        fb_buffer_append_text(out, ":");
        write_quoted(json_string_value(text), out);
    }
    fb_buffer_append_text(out, "\n}\n");
    json_decref(texts);
}

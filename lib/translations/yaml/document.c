/* YAML: each scalar value is an entry, whose key is its path, as in "menu.items[2]". The only file that uses libyaml.
 *
 * No tree is built. An alias copies its anchor's entries, so fb_parser_add_entry's size limit bounds its expansion. */
#include "translations/duplicate_keys.h"
#include "translations/translation.h"
#include "translations/yaml/dialects.h"
#include "translations/yaml/escapes.h"

#include <jansson.h>
#include <stdlib.h>
#include <yaml.h>

enum { MAX_DEPTH = 100 };

typedef struct yaml_reader {
    fb_parser_context *context;
    yaml_parser_t parser;
    yaml_event_t event;
    json_t *anchors; /* By name: [first entry index, end entry index, path size, key text or null]. */
    fb_buffer input, path, text;
    size_t depth;
    bool is_in_merge; /* Within the value of a "<<" key. */
} yaml_reader;

static size_t get_line(const yaml_reader *self) { return self->event.start_mark.line + 1; }

static fb_code read_event(yaml_reader *self) {
    const yaml_parser_t *parser = &self->parser;
    yaml_event_delete(&self->event);
    if (yaml_parser_parse(&self->parser, &self->event)) return FB_OK;
    if (parser->error == YAML_MEMORY_ERROR) return fb_fail_memory(self->context->err);
    fb_text_position position = {parser->problem_mark.line + 1, parser->problem_mark.column + 1};
    if (parser->error == YAML_READER_ERROR)
        position = fb_get_text_position(fb_span_from_buffer(&self->input).data, parser->problem_offset);
    if (parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer < parser->buffer.last &&
        *parser->buffer.pointer == '\t')
        return fb_parser_fail_at(self->context, FB_UNREADABLE, position,
                                 "not valid YAML: indent with spaces, not tabs");
    return fb_parser_fail_at(self->context, FB_UNREADABLE, position, "not valid YAML: %s%s%s", parser->problem,
                             parser->context ? " " : "", parser->context ? parser->context : "");
}

static void append_scalar(const yaml_reader *self, fb_buffer *out) {
    fb_span value = {(const char *)self->event.data.scalar.value, self->event.data.scalar.length};
    fb_append_yaml_scalar(out, value, self->event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static bool is_plain_scalar(const yaml_event_t *event, const char *value) {
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.plain_implicit &&
           strcmp((const char *)event->data.scalar.value, value) == 0;
}

static fb_code add_text(yaml_reader *self, fb_span key, size_t line) {
    if (self->path.failed || self->text.failed) return fb_fail_memory(self->context->err);
    self->context->is_default_value = self->is_in_merge;
    return fb_parser_add_entry(self->context, key, fb_span_from_buffer(&self->text), line);
}

/* Numbers and booleans count as text: "No" and "100" are shown as they are written. */
static fb_code read_scalar(yaml_reader *self) {
    const char *tag = (const char *)self->event.data.scalar.tag;
    if (tag && (strcmp(tag, "tag:yaml.org,2002:binary") == 0 || strcmp(tag, "!binary") == 0))
        return fb_parser_fail(self->context, FB_UNREADABLE, get_line(self),
                              "a !!binary value is not decoded; write it as text");
    if (is_plain_scalar(&self->event, "~") || is_plain_scalar(&self->event, "null")) return FB_OK;
    self->text.size = 0;
    append_scalar(self, &self->text);
    return add_text(self, fb_span_from_buffer(&self->path), get_line(self));
}

static fb_code expand_alias(yaml_reader *self) {
    const char *name = (const char *)self->event.data.alias.anchor, *key_text = NULL;
    json_int_t first = 0, end = 0, prefix_size = 0;
    json_t *anchor = json_object_get(self->anchors, name);
    if (json_unpack(anchor, "[III]", &first, &end, &prefix_size) != 0)
        return fb_parser_fail(self->context, FB_UNREADABLE, get_line(self),
                              "the alias *%.60s has no complete anchor before it", name);
    if ((key_text = json_string_value(json_array_get(anchor, 3))))
        return fb_parser_add_entry(self->context, fb_span_from_buffer(&self->path), fb_span_from_string(key_text),
                                   get_line(self));
    const fb_translation *file = self->context->translation;
    size_t path_size = self->path.size;
    fb_code code = FB_OK;
    for (size_t i = (size_t)first; code == FB_OK && i < (size_t)end; i++) {
        const char *path = fb_translation_key(file, i), *suffix = path + strnlen(path, (size_t)prefix_size);
        if (path_size > 0 && *suffix && !strchr(".[", *suffix)) fb_buffer_append_text(&self->path, ".");
        fb_buffer_append_text(&self->path, suffix + (path_size == 0 && *suffix == '.'));
        self->text.size = 0;
        fb_buffer_append_text(&self->text, fb_translation_text(file, i));
        bool was_in_merge = self->is_in_merge;
        self->is_in_merge |= file->entries.items[i].is_default_value;
        code = add_text(self, fb_span_from_buffer(&self->path), fb_translation_line(file, i));
        self->is_in_merge = was_in_merge;
        self->path.size = path_size;
    }
    return code;
}

/* Appends the current event, a mapping's key, to the path. */
static fb_code append_key(yaml_reader *self) {
    if (self->event.type != YAML_SCALAR_EVENT)
        return fb_parser_fail(self->context, FB_UNREADABLE, get_line(self),
                              "a key is not a scalar; put quotes around a text that starts with {, [ or *");
    if (self->path.size > 0) fb_buffer_append_text(&self->path, ".");
    append_scalar(self, &self->path);
    const char *anchor = (const char *)self->event.data.scalar.anchor;
    if (!anchor) return FB_OK;
    json_t *record = json_pack("[iiis]", 0, 0, 0, (const char *)self->event.data.scalar.value);
    return json_object_set_new_nocheck(self->anchors, anchor, record) == 0 ? FB_OK : fb_fail_memory(self->context->err);
}

static fb_code read_node(yaml_reader *self, bool is_merge_value);

/* The elements of a sequence after "<<" are all merged into the parent, so they get no index. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code read_collection(yaml_reader *self, bool is_merge_value) {
    if (self->depth == MAX_DEPTH)
        return fb_parser_fail(self->context, FB_TOO_LARGE, get_line(self), "nesting exceeds the limit of %d levels",
                              MAX_DEPTH);
    bool is_mapping = self->event.type == YAML_MAPPING_START_EVENT, was_in_merge = self->is_in_merge;
    size_t path_size = self->path.size;
    self->depth++;
    fb_code code = read_event(self);
    for (size_t index = 0;
         code == FB_OK && self->event.type != (is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT);
         index++) {
        bool is_merge_key = is_mapping && is_plain_scalar(&self->event, "<<");
        self->is_in_merge = was_in_merge || is_merge_key;
        if (!is_mapping && !is_merge_value) fb_buffer_format(&self->path, "[%zu]", index);
        if (is_mapping && !is_merge_key) code = append_key(self);
        if (code == FB_OK && is_mapping) code = read_event(self);
        if (code == FB_OK) code = read_node(self, is_merge_key);
        if (code == FB_OK) code = read_event(self);
        self->path.size = path_size;
    }
    self->is_in_merge = was_in_merge;
    self->depth--;
    return code;
}

/* Reads from a node's first event, which is the current one, to its last. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code read_node(yaml_reader *self, bool is_merge_value) {
    const yaml_event_t *event = &self->event;
    if (event->type == YAML_ALIAS_EVENT) return expand_alias(self);
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT          ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                                        : event->data.sequence_start.anchor;
    char *anchor = name ? strdup((const char *)name) : NULL;
    if (name && !anchor) return fb_fail_memory(self->context->err);
    const fb_translation *file = self->context->translation;
    json_int_t first = (json_int_t)file->entries.count;
    fb_code code = event->type == YAML_SCALAR_EVENT ? read_scalar(self) : read_collection(self, is_merge_value);
    if (code == FB_OK && anchor) {
        json_t *record = json_pack("[IIIn]", first, (json_int_t)file->entries.count, (json_int_t)self->path.size);
        if (json_object_set_new_nocheck(self->anchors, anchor, record) != 0) code = fb_fail_memory(self->context->err);
    }
    free(anchor);
    return code;
}

static fb_code read_documents(yaml_reader *self) {
    yaml_parser_set_input_string(&self->parser, (const yaml_char_t *)fb_span_from_buffer(&self->input).data,
                                 self->input.size);
    fb_code code = FB_OK;
    while (code == FB_OK && self->event.type != YAML_STREAM_END_EVENT) {
        bool is_root = self->event.type == YAML_DOCUMENT_START_EVENT;
        code = read_event(self);
        if (code == FB_OK && is_root) code = read_node(self, false);
    }
    return code;
}

fb_code fb_read_yaml(fb_parser_context *context) {
    yaml_reader self = {.context = context};
    if (!yaml_parser_initialize(&self.parser)) return fb_fail_memory(context->err);
    self.anchors = json_object();
    fb_code code = self.anchors ? fb_prepare_yaml(context, &self.input) : fb_fail_memory(context->err);
    if (code == FB_OK) code = read_documents(&self);
    context->is_default_value = false;
    if (code == FB_OK) fb_apply_yaml_dialect(context);
    if (code == FB_OK) code = fb_mark_overridden_entries(context);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    json_decref(self.anchors);
    free(self.input.data);
    free(self.path.data);
    free(self.text.data);
    return code;
}

/* Adds the files' entries to the JSON of `strings` and `messages`. */
#include "diagnostics/diagnostic.h"
#include "texts/texts.h"
#include "translations/id_prefixes.h"

#include <stdio.h>
#include <stdlib.h>

enum { LOCATION_SIZE = 128, LOCATION_NAME_BYTES = 100 };

typedef struct merger {
    const fb_family *family; /* An entry with a tag for one of its members is shaped, whatever its file's role. */
    fb_text_input *inputs;
    size_t count;
    json_t *root, *strings, *messages;
    json_t *owners; /* For each id without its "[form]" suffixes: the index of the first input that has it. */
    fb_id_prefixes prefixes;
    fb_buffer id;
    fb_error *err;
} merger;

static void format_location(const fb_translation *file, size_t entry, char location[LOCATION_SIZE]) {
    size_t length = strlen(file->file_name), line = fb_translation_line(file, entry);
    const char *name = file->file_name + length - FB_MIN(length, LOCATION_NAME_BYTES);
    if (line)
        snprintf(location, LOCATION_SIZE, "%s:%zu", name, line);
    else
        snprintf(location, LOCATION_SIZE, "%s", name);
}

static fb_code reject_second_text(const merger *self, size_t input_index, size_t entry, const char *first_text) {
    const char *key = fb_translation_key(self->inputs[input_index].view, entry);
    char first[LOCATION_SIZE] = "the parameter \"strings\"", second[LOCATION_SIZE];
    format_location(self->inputs[input_index].view, entry, second);
    for (size_t index = input_index + 1; index-- > 0;) {
        const fb_translation *file = self->inputs[index].view;
        for (size_t i = self->inputs[index].role == FB_TEXT_STRINGS ? file->entries.count : 0; i-- > 0;)
            if (strcmp(fb_translation_key(file, i), key) == 0 && strcmp(fb_translation_text(file, i), first_text) == 0)
                format_location(file, i, first);
    }
    return fb_fail(self->err, FB_INVALID, "",
                   "%s: the id \"%.80s\" has another text in %s; give one of them another id or a context, or bake "
                   "them into separate atlases",
                   second, key, first);
}

/* An id for which the parameters give only options takes its text here. */
static fb_code add_string(merger *self, size_t input_index, size_t entry, const char *id) {
    const fb_translation *file = self->inputs[input_index].view;
    const char *text = fb_translation_text(file, entry), *source = fb_translation_get_source(file, entry);
    json_t *string = fb_get_or_add_member(self->strings, id, json_object());
    const json_t *first_text = json_is_object(string) ? json_object_get(string, "text") : string;
    if (json_is_string(first_text) && strcmp(json_string_value(first_text), text) != 0)
        return reject_second_text(self, input_index, entry, json_string_value(first_text));
    if (first_text) return FB_OK;
    bool ok = json_object_set_new_nocheck(string, "text", json_string_nocheck(text)) == 0 &&
              (!source || fb_get_or_add_member(string, "source", json_string_nocheck(source)));
    return ok ? FB_OK : fb_fail_memory(self->err);
}

/* A width that the parameters give for the id takes precedence. */
static bool add_box_width(const merger *self, const char *id, double width) {
    json_t *widths = fb_get_or_add_member(self->root, "box_widths", json_object());
    /* fb_params_parse rejects a member that is no object. */
    return widths && (!json_is_object(widths) || fb_get_or_add_member(widths, id, json_real(width)));
}

static fb_code add_entry(merger *self, size_t input_index, size_t entry) {
    const fb_text_input *input = &self->inputs[input_index];
    const char *key = fb_translation_key(input->view, entry);
    const char *prefix = input->role == FB_TEXT_FALLBACK ? "" : fb_get_id_prefix(&self->prefixes, input_index, entry);
    size_t base_size = fb_get_message_id_size(key);
    const json_t *owner = json_object_getn(self->owners, key, base_size);
    if (input->role == FB_TEXT_FALLBACK && owner && (size_t)json_integer_value(owner) != input_index) return FB_OK;
    self->id.size = 0;
    fb_buffer_append_text(&self->id, prefix);
    fb_buffer_append(&self->id, key, strlen(key) + 1);
    if (self->id.failed || (!owner && json_object_setn_new_nocheck(self->owners, key, base_size,
                                                                   json_integer((json_int_t)input_index)) != 0))
        return fb_fail_memory(self->err);
    const char *id = (const char *)self->id.data;
    if (input->role != FB_TEXT_STRINGS && (json_object_get(self->strings, id) || json_object_get(self->messages, id)))
        return FB_OK;
    if (input->file->gettext_ids.size > 0 &&
        json_object_set_new_nocheck(input->prefixes, key, json_string(prefix)) != 0)
        return fb_fail_memory(self->err);
    double box_width = input->view->entries.items[entry].box_width;
    if (box_width > 0 && !add_box_width(self, id, box_width)) return fb_fail_memory(self->err);
    if (input->role == FB_TEXT_STRINGS ||
        (!input->file->has_shape_option && fb_has_member_tag(self->family, fb_translation_text(input->view, entry))))
        return add_string(self, input_index, entry, id);
    json_t *text = json_string_nocheck(fb_translation_text(input->view, entry));
    return json_object_set_new_nocheck(self->messages, id, text) == 0 ? FB_OK : fb_fail_memory(self->err);
}

static fb_code add_role(merger *self, fb_text_role role) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < self->count; i++) {
        fb_text_input *input = &self->inputs[i];
        if (input->role != role) continue;
        input->prefixes = json_object();
        for (size_t entry = 0; code == FB_OK && entry < input->view->entries.count; entry++)
            code = add_entry(self, i, entry);
    }
    return code;
}

static bool has_key(const fb_translation *file, const char *key) {
    for (size_t entry = 0; entry < file->entries.count; entry++)
        if (strcmp(fb_translation_key(file, entry), key) == 0) return true;
    return false;
}

static fb_code reject_unused_options(const merger *self, const char *id) {
    json_t *names = json_array();
    const char *message = "\"strings\" has options for the id \"{id}\", which is not in {files}";
    for (const fb_text_input *input = self->inputs; input < self->inputs + self->count; input++) {
        bool is_unshaped_owner = has_key(input->view, id);
        if (is_unshaped_owner) json_array_clear(names);
        names = fb_json_push(names, fb_json_printable(input->file->file_name));
        if (!is_unshaped_owner) continue;
        message = "\"strings\" has options for the id \"{id}\" of {files}, which is not shaped; set that file's option "
                  "shape to true (--shape)";
        break;
    }
    return fb_report_error(self->err, FB_INVALID,
                           (fb_diagnostic){.code = "string_without_text",
                                           .field = "/strings",
                                           .message = message,
                                           .values = FB_JSON("{so so}", "id", fb_json_printable(id), "files", names)});
}

static fb_code check_strings_have_texts(const merger *self) {
    const char *id = NULL;
    json_t *string = NULL;
    json_object_foreach(self->strings, id, string) {
        if (json_is_object(string) && !json_object_get(string, "text")) return reject_unused_options(self, id);
    }
    return FB_OK;
}

fb_code fb_add_text_entries(json_t *root, const fb_family *family, fb_text_input *inputs, size_t count, fb_error *err) {
    merger self = {.root = root,
                   .family = family,
                   .inputs = inputs,
                   .count = count,
                   .strings = fb_get_or_add_member(root, "strings", json_object()),
                   .messages = fb_get_or_add_member(root, "messages", json_object()),
                   .owners = json_object(),
                   .err = err};
    /* Only shaped views get prefixes, and the `file` of any other role is not shaped. */
    const fb_translation **views = (const fb_translation **)calloc(count, sizeof(fb_translation *));
    for (size_t i = 0; views && i < count; i++)
        views[i] = inputs[i].role == FB_TEXT_FALLBACK ? inputs[i].file : inputs[i].view;
    fb_code code = views && self.strings && self.messages && self.owners
                       ? fb_find_id_prefixes(views, count, &self.prefixes, err)
                       : fb_fail_memory(err);
    /* fb_params_parse rejects a member that is no object. */
    bool are_objects = json_is_object(self.strings) && json_is_object(self.messages);
    for (int role = FB_TEXT_STRINGS; code == FB_OK && are_objects && role <= FB_TEXT_FALLBACK; role++)
        code = add_role(&self, (fb_text_role)role);
    if (code == FB_OK) code = check_strings_have_texts(&self);
    fb_id_prefixes_free(&self.prefixes);
    free((void *)views);
    free(self.id.data);
    json_decref(self.owners);
    return code;
}

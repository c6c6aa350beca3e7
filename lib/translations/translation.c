/* The public functions on translation files. */
#include "translations/translation.h"

#include "base/utf8.h"
#include "translations/csv/cache.h"

#include <stdlib.h>

enum { SHOWN_NAME_BYTES = 200 };

const char *fb_truncate_file_name(const char *file_name) {
    size_t length = strlen(file_name);
    return file_name + length - FB_MIN(length, SHOWN_NAME_BYTES);
}

static fb_code take_options(fb_parser_context *context, const fb_translation_format *format, const fb_option *options,
                            size_t count) {
    const char *shape = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!options[i].value) continue;
        if (strcmp(options[i].name, "column") == 0)
            context->column = options[i].value;
        else if (strcmp(options[i].name, "width_column") == 0)
            context->width_column = options[i].value;
        else if (strcmp(options[i].name, "encoding") == 0)
            context->encoding = options[i].value;
        else if (strcmp(options[i].name, "shape") == 0)
            shape = options[i].value;
        else
            return fb_parser_fail(context, FB_INVALID, 0,
                                  "unknown option \"%.60s\"; there are column, width_column, encoding and shape",
                                  options[i].name);
    }
    context->translation->has_shape_option = shape != NULL;
    context->is_shaped = context->translation->is_shaped = shape && strcmp(shape, "true") == 0;
    if (shape && !context->is_shaped && strcmp(shape, "false") != 0)
        return fb_parser_fail(context, FB_INVALID, 0, "`shape` is true or false, not \"%.60s\"", shape);
    context->translation->has_width_column = context->width_column != NULL;
    if (context->width_column && (!context->column || format->keeps_bytes))
        return fb_parser_fail(context, FB_INVALID, 0,
                              "`width_column` needs a CSV or TSV table, and `column` for its texts");
    if (context->column && !format->has_columns)
        return fb_parser_fail(context, FB_INVALID, 0,
                              "only a .csv, .tsv, .txt or .xcstrings file has columns; leave out `column`");
    return FB_OK;
}

static int compare_uses(const void *a, const void *b) {
    return FB_COMPARE(((const fb_first_use *)a)->codepoint, ((const fb_first_use *)b)->codepoint);
}

/* Clearing a bit for every code point would be most of the cost of a small file. */
static uint32_t get_codepoint_bound(const fb_buffer *utf8) {
    for (uint8_t lead_byte = 0xf0; utf8->size > 0 && lead_byte <= 0xf4; lead_byte++)
        if (memchr(utf8->data, lead_byte, utf8->size)) return FB_MAX_CODEPOINT;
    return UINT16_MAX;
}

static bool list_characters(fb_translation *self) {
    uint8_t *seen = calloc(get_codepoint_bound(&self->strings) / 8 + 1, 1);
    bool ok = seen != NULL;
    for (size_t entry = 0; ok && entry < self->entries.count; entry++) {
        const char *text = fb_translation_text(self, entry);
        for (size_t at = 0, size = strlen(text); ok && at < size;) {
            uint32_t codepoint = 0;
            at += fb_utf8_decode(text + at, size - at, &codepoint);
            if (seen[codepoint / 8] >> codepoint % 8 & 1 || fb_is_layout_control(codepoint)) continue;
            seen[codepoint / 8] |= 1 << codepoint % 8;
            ok = FB_PUSH(&self->characters, (fb_first_use){codepoint, (uint32_t)entry});
        }
    }
    free(seen);
    if (self->characters.count)
        qsort(self->characters.items, self->characters.count, sizeof(fb_first_use), compare_uses);
    return ok;
}

static bool copy_string(const char *text, char **copy) { return !text || (*copy = strdup(text)); }

static fb_code read_entries(fb_parser_context *context, const fb_translation_format *format) {
    fb_translation *self = context->translation;
    if (context->text.size > FB_MAX_TRANSLATION_BYTES)
        return fb_parser_fail(context, FB_TOO_LARGE, 0, "the file passes the limit of %u MiB; split it",
                              FB_MAX_TRANSLATION_BYTES >> 20);
    self->input_size = context->text.size;
    if (format->keeps_bytes) fb_buffer_append(&self->input, context->text.data, context->text.size);
    if (self->input.failed || !copy_string(context->encoding, &self->encoding) ||
        !copy_string(context->column, &self->column))
        return fb_fail_memory(context->err);
    fb_code code = format->declares_encoding ? FB_OK : fb_parser_decode_cached(context);
    return code == FB_OK ? format->read(context) : code;
}

static fb_code copy_entries(fb_parser_context *context, const fb_translation *original) {
    fb_translation *self = context->translation;
    self->input_size = original->input_size;
    if (fb_translation_get_language(original)) memcpy(self->language, original->language, sizeof self->language);
    fb_buffer_append(&self->strings, original->strings.data, original->strings.size);
    bool ok = !self->strings.failed && copy_string(original->gettext_header, &self->gettext_header) &&
              copy_string(original->plural_forms, &self->plural_forms);
    for (size_t i = 0; ok && i < original->entries.count; i++) ok = FB_PUSH(&self->entries, original->entries.items[i]);
    return ok ? FB_OK : fb_fail_memory(context->err);
}

static fb_code begin_reading(fb_parser_context *context, const char *file_name) {
    context->name = fb_truncate_file_name(file_name);
    context->translation = calloc(1, sizeof *context->translation);
    bool ok = context->translation && copy_string(file_name, &context->translation->file_name);
    return ok ? FB_OK : fb_fail_memory(context->err);
}

/* Releases the parser context. If code is FB_OK, indexes the entries and stores the translation in *out. */
static fb_code finish_parsing(fb_parser_context *context, fb_code code, fb_translation **out) {
    fb_translation *self = context->translation;
    if (code == FB_OK && !list_characters(self)) code = fb_fail_memory(context->err);
    if (code == FB_OK && self->characters.count == 0)
        code = fb_parser_report_warning(
            context, (fb_diagnostic){.code = "empty_text",
                                     .message = "adds no characters, since it holds no text that a player would see"});
    free(context->decoded.data);
    if (code == FB_OK)
        *out = self;
    else
        fb_translation_destroy(self);
    return code;
}

fb_code fb_translation_read_cached(fb_translation_cache *cache, const char *file_name, const void *bytes, size_t size,
                                   const fb_option *options, size_t option_count, fb_translation **out, fb_error *err) {
    const fb_translation_format *format = fb_find_translation_format(file_name);
    fb_parser_context context = {
        .text = {size ? bytes : "", size}, .err = err, .cache = format->has_columns ? cache : NULL};
    fb_code code = begin_reading(&context, file_name);
    if (code == FB_OK) code = take_options(&context, format, options, option_count);
    if (code == FB_OK) code = read_entries(&context, format);
    if (code == FB_OK && context.is_shaped) code = fb_parser_make_strings(&context);
    return finish_parsing(&context, code, out);
}

fb_code fb_translation_read(const char *file_name, const void *bytes, size_t size, const fb_option *options,
                            size_t option_count, fb_translation **out, fb_error *err) {
    return fb_translation_read_cached(NULL, file_name, bytes, size, options, option_count, out, err);
}

fb_code fb_translation_derive(const fb_translation *translation, const char *language, bool is_shaped,
                              fb_translation **out, fb_error *err) {
    const fb_translation_format *format = fb_find_translation_format(translation->file_name);
    fb_parser_context context = {.text = fb_span_from_buffer(&translation->input),
                                 .column = translation->column,
                                 .encoding = translation->encoding,
                                 .language = language && *language ? language : NULL,
                                 .is_shaped = is_shaped,
                                 .skips_unkeyed_text = !translation->is_shaped,
                                 .err = err};
    fb_code code = begin_reading(&context, translation->file_name);
    if (code == FB_OK) {
        context.translation->is_shaped = is_shaped;
        code = format->keeps_bytes ? read_entries(&context, format) : copy_entries(&context, translation);
    }
    if (code == FB_OK && is_shaped && (format->keeps_bytes || !translation->is_shaped))
        code = fb_parser_make_strings(&context);
    return finish_parsing(&context, code, out);
}

void fb_translation_destroy(fb_translation *translation) {
    if (!translation) return;
    free(translation->file_name);
    free(translation->strings.data);
    free(translation->entries.items);
    free(translation->characters.items);
    fb_release_warnings(&translation->warnings);
    free(translation->gettext_header);
    free(translation->gettext_ids.data);
    json_decref(translation->icu_messages);
    free(translation->plural_forms);
    free(translation->input.data);
    free(translation->encoding);
    free(translation->column);
    free(translation);
}

const char *fb_translation_file_name(const fb_translation *translation) { return translation->file_name; }

bool fb_translation_is_shaped(const fb_translation *translation) { return translation->is_shaped; }

size_t fb_translation_count(const fb_translation *translation) { return translation->entries.count; }

const char *fb_translation_key(const fb_translation *translation, size_t entry) {
    if (entry >= translation->entries.count) return NULL;
    return (const char *)translation->strings.data + translation->entries.items[entry].key;
}

const char *fb_translation_text(const fb_translation *translation, size_t entry) {
    if (entry >= translation->entries.count) return NULL;
    return (const char *)translation->strings.data + translation->entries.items[entry].text;
}

const char *fb_translation_get_source(const fb_translation *translation, size_t entry) {
    uint32_t source = entry < translation->entries.count ? translation->entries.items[entry].source : 0;
    return source ? (const char *)translation->strings.data + source - 1 : NULL;
}

const char *fb_translation_get_language(const fb_translation *translation) {
    return *translation->language && !translation->has_conflicting_languages ? translation->language : NULL;
}

const char *fb_translation_get_plural_forms(const fb_translation *translation) { return translation->plural_forms; }

bool fb_translation_has_languages(const fb_translation *translation) { return translation->has_selectable_languages; }

size_t fb_translation_line(const fb_translation *translation, size_t entry) {
    return entry < translation->entries.count ? translation->entries.items[entry].line : 0;
}

bool fb_translation_find(const fb_translation *translation, uint32_t codepoint, size_t *entry) {
    if (translation->characters.count == 0) return false;
    const fb_first_use *use = bsearch(&(fb_first_use){.codepoint = codepoint}, translation->characters.items,
                                      translation->characters.count, sizeof *use, compare_uses);
    if (use) *entry = use->entry;
    return use != NULL;
}

size_t fb_translation_warning_count(const fb_translation *translation) { return translation->warnings.count; }

const char *fb_translation_warning_code(const fb_translation *translation, size_t index) {
    return index < translation->warnings.count ? translation->warnings.items[index].code : NULL;
}

const char *fb_translation_warning_message(const fb_translation *translation, size_t index) {
    return index < translation->warnings.count ? translation->warnings.items[index].message : NULL;
}

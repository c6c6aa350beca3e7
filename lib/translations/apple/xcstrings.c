/* Xcode's string catalogues: one JSON file with every language. Each plural or device variation is an entry. */
#include "translations/language_tag.h"
#include "translations/translation.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 16, MAX_VARIATIONS = 1024 };

typedef struct catalog_parser {
    fb_parser_context *context;
    const char *source_language;
    fb_buffer key;
    size_t variation_count; /* Of the current localisation. */
} catalog_parser;

/* Where a substitution's variations go: they replace the token of token_size bytes at `offset` in `text`. */
typedef struct substitution {
    const char *text;
    size_t offset, token_size;
    char placeholder[32]; /* Replaces "%arg". */
} substitution;

static const char *get_string(const json_t *object, const char *member) {
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

static fb_code add_node(catalog_parser *self, json_t *node, json_t *substitutions, const substitution *parent,
                        size_t depth);

/* Adds text, or one entry for each variation of its first "%#@name@". */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code add_text(catalog_parser *self, const char *text, json_t *substitutions, size_t depth) {
    for (const char *mark = text; (mark = strstr(mark, "#@")); mark += 2) {
        const char *start = mark, *end = strchr(mark + 2, '@');
        while (start > text && strchr("0123456789$", start[-1])) start--;
        json_t *node = end ? json_object_getn(substitutions, mark + 2, (size_t)(end - mark) - 2) : NULL;
        if (!node || start == text || *--start != '%') continue;
        substitution found = {text, (size_t)(start - text), (size_t)(end + 1 - start), ""};
        int number = (int)json_integer_value(json_object_get(node, "argNum"));
        /* With a precision of 0, the number 0 prints as nothing. */
        snprintf(found.placeholder, sizeof found.placeholder, "%%%.0d%s%.8s", number, number ? "$" : "",
                 get_string(node, "formatSpecifier"));
        return add_node(self, node, substitutions, &found, depth + 1);
    }
    if (self->key.failed) return fb_fail_memory(self->context->err);
    return fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key), fb_span_from_string(text), 0);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code add_value(catalog_parser *self, const char *value, json_t *substitutions, const substitution *parent,
                         size_t depth) {
    if (!parent) return add_text(self, value, substitutions, depth);
    fb_buffer text = {0};
    fb_buffer_append(&text, parent->text, parent->offset);
    for (const char *argument; (argument = strstr(value, "%arg")); value = argument + strlen("%arg")) {
        fb_buffer_append(&text, value, (size_t)(argument - value));
        fb_buffer_append_text(&text, parent->placeholder);
    }
    fb_buffer_append_text(&text, value);
    fb_buffer_append_text(&text, parent->text + parent->offset + parent->token_size);
    fb_buffer_append(&text, "", 1);
    fb_code code =
        text.failed ? fb_fail_memory(self->context->err) : add_text(self, (char *)text.data, substitutions, depth);
    free(text.data);
    return code;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code add_node(catalog_parser *self, json_t *node, json_t *substitutions, const substitution *parent,
                        size_t depth) {
    if (depth > MAX_DEPTH || ++self->variation_count > MAX_VARIATIONS)
        return fb_parser_fail_entry(self->context, FB_TOO_LARGE, 0, fb_span_from_buffer(&self->key),
                                    "exceeds the limit of %d variations or %d levels", MAX_VARIATIONS, MAX_DEPTH);
    if (json_object_get(node, "substitutions")) substitutions = json_object_get(node, "substitutions");
    const char *value = get_string(json_object_get(node, "stringUnit"), "value"), *kind = NULL, *name = NULL;
    fb_code code = *value ? add_value(self, value, substitutions, parent, depth) : FB_OK;
    size_t key_size = self->key.size, index = 0;
    json_t *variations = NULL, *child = NULL;
    json_object_foreach(json_object_get(node, "variations"), kind, variations) {
        json_object_foreach(variations, name, child) {
            fb_buffer_format(&self->key, "[%s]", name);
            if (code == FB_OK) code = add_node(self, child, substitutions, parent, depth + 1);
            self->key.size = key_size;
        }
    }
    json_array_foreach(json_object_get(json_object_get(node, "stringSet"), "values"), index, child) {
        fb_buffer_format(&self->key, "[%zu]", index);
        if (code == FB_OK && json_is_string(child)) code = add_text(self, json_string_value(child), NULL, depth);
        self->key.size = key_size;
    }
    return code;
}

/* An untranslated string gives the source language's text, and a string without that gives its id. */
static fb_code add_string(catalog_parser *self, const char *id, json_t *string, const char *language, bool has_prefix) {
    json_t *localizations = json_object_get(string, "localizations");
    json_t *source = json_object_get(localizations, self->source_language);
    const char *source_text = get_string(json_object_get(source, "stringUnit"), "value");
    self->context->source = fb_span_from_string(source ? source_text : id);
    self->key.size = self->variation_count = 0;
    if (has_prefix) fb_buffer_format(&self->key, "%s|", language);
    fb_buffer_append_text(&self->key, id);
    const fb_translation *file = self->context->translation;
    size_t entry_count = file->entries.count;
    self->context->is_untranslated = false;
    fb_code code = add_node(self, json_object_get(localizations, language), NULL, NULL, 0);
    self->context->is_untranslated = !json_is_false(json_object_get(string, "shouldTranslate"));
    if (code == FB_OK && file->entries.count == entry_count) code = add_node(self, source, NULL, NULL, 0);
    return code == FB_OK && file->entries.count == entry_count ? add_text(self, id, NULL, 0) : code;
}

static fb_code add_all_languages(catalog_parser *self, const char *id, json_t *string) {
    fb_code code = add_string(self, id, string, self->source_language, true);
    const char *language = NULL;
    json_t *node = NULL;
    json_object_foreach(json_object_get(string, "localizations"), language, node) {
        if (code == FB_OK && strcmp(language, self->source_language) != 0)
            code = add_string(self, id, string, language, true);
    }
    return code;
}

/* The set of the catalogue's languages. NULL if memory runs out. */
static json_t *collect_languages(const catalog_parser *self, json_t *strings) {
    json_t *languages = json_pack("{sb}", self->source_language, true), *string = NULL;
    const char *id = NULL;
    json_object_foreach(strings, id, string) {
        json_t *localizations = json_object_get(string, "localizations");
        if (!json_is_object(localizations) || json_object_update_missing(languages, localizations) == 0) continue;
        json_decref(languages);
        return NULL;
    }
    return languages;
}

/* Sets *selected to the language that best matches `requested`, which may be NULL. An only language serves any atlas.
 */
static fb_code select_language(fb_parser_context *context, json_t *languages, const char *requested,
                               const char **selected) {
    fb_buffer list = {0};
    const char *language = NULL;
    json_t *unused = NULL;
    int best_score = 0;
    json_object_foreach(languages, language, unused) {
        int score = requested ? fb_score_language_match(requested, language) : 0;
        score += !context->column && json_object_size(languages) == 1;
        if (score > best_score) *selected = language;
        best_score = FB_MAX(best_score, score);
        fb_buffer_format(&list, "%s%s", list.size ? ", " : "", language);
    }
    fb_code code = FB_OK;
    if (requested && !*selected)
        code = fb_parser_fail(context, FB_INVALID, 0,
                              "no language matches \"%.60s\"; set `column` to one of the catalogue's: %.*s", requested,
                              (int)FB_MIN(list.size, 300), fb_span_from_buffer(&list).data);
    free(list.data);
    return code;
}

static fb_code read_catalog(fb_parser_context *context, json_t *root) {
    json_t *strings = json_object_get(root, "strings"), *string = NULL;
    if (!json_is_object(strings))
        return fb_parser_fail(context, FB_UNREADABLE, 0, "not a string catalogue: it has no object \"strings\"");
    catalog_parser self = {.context = context, .source_language = get_string(root, "sourceLanguage")};
    json_t *languages = collect_languages(&self, strings);
    if (!languages) return fb_fail_memory(context->err);
    const char *language = NULL, *id = NULL;
    fb_code code =
        select_language(context, languages, context->column ? context->column : context->language, &language);
    if (language) fb_parser_set_language(context, fb_span_from_string(language));
    context->translation->has_selectable_languages = !language;
    json_object_foreach(strings, id, string) {
        if (code != FB_OK) break;
        code = language ? add_string(&self, id, string, language, false) : add_all_languages(&self, id, string);
    }
    context->source = fb_span_from_string("");
    json_decref(languages);
    free(self.key.data);
    return code;
}

fb_code fb_read_xcstrings(fb_parser_context *context) {
    char *text = strdup(context->text.data);
    if (!text) return fb_fail_memory(context->err);
    json_error_t error;
    json_t *root = json_loadb(text, fb_json_blank_comments(text, context->text.size), 0, &error);
    free(text);
    if (!root && json_error_code(&error) == json_error_out_of_memory) return fb_fail_memory(context->err);
    if (!root)
        return fb_parser_fail_at(context, FB_UNREADABLE,
                                 ((fb_text_position){(size_t)FB_MAX(error.line, 1), (size_t)FB_MAX(error.column, 1)}),
                                 "not valid JSON: %s", error.text);
    fb_code code = read_catalog(context, root);
    json_decref(root);
    return code;
}

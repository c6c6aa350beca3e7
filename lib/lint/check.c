/* Compares the messages of a language's translation files with those of the source language. */
#include "fontbake_lint.h"
#include "lint/plurals.h"
#include "lint/syntax.h"
#include "texts/texts.h"

#include <stdlib.h>

typedef struct checker {
    const fb_translation_check *options;
    const char *language;
    FB_ARRAY(fb_catalog) sources;
    fb_scanner scanner;
    fb_syntax source_syntax, syntax;
    fb_buffer id, missing, added, text;
    bool ok; /* False once memory has run out. */
} checker;

typedef struct source_message {
    const fb_catalog *catalog;
    fb_catalog_message *message; /* NULL if no source file has the id. */
} source_message;

static bool is_template(const fb_translation *file) {
    const char *extension = strrchr(file->file_name, '.');
    return extension && strcmp(extension, ".pot") == 0;
}

bool fb_is_in_atlas_language(const fb_params *params, const fb_translation *file) {
    return !is_template(file) && fb_is_file_in_language(file, params->style.language);
}

static bool is_source_file(const fb_translation_check *options, const fb_translation *file) {
    if (fb_translation_has_languages(file)) return false;
    for (size_t i = 0; i < options->source_file_count; i++)
        if (options->source_files[i] == file) return true;
    return is_template(file) ||
           (!fb_is_in_atlas_language(options->params, file) && fb_is_file_in_language(file, options->source_language));
}

static fb_code add_source(checker *self, const fb_translation *file, fb_error *err) {
    for (size_t i = 0; i < self->sources.count; i++)
        if (self->sources.items[i].file == file) return FB_OK;
    if (!FB_PUSH(&self->sources, (fb_catalog){0})) return fb_fail_memory(err);
    return fb_catalog_init(&self->sources.items[self->sources.count - 1], file, self->options->source_language, err);
}

/* Reports self->text, which it empties, for the first id_size bytes of an entry's key. */
static void report_entry(checker *self, const char *code, const fb_catalog *catalog, size_t entry, size_t id_size) {
    self->id.size = 0;
    fb_buffer_format(&self->id, "%.*s%c", (int)id_size, fb_translation_key(catalog->view, entry), '\0');
    fb_buffer_append(&self->text, "", 1);
    const fb_entry_diagnostic diagnostic = {code, (const char *)self->id.data, catalog->file->file_name,
                                            fb_translation_line(catalog->view, entry), (const char *)self->text.data};
    self->ok =
        self->ok && !self->id.failed && !self->text.failed && self->options->report(self->options->user, &diagnostic);
    self->text.size = 0;
}

/* The length of the common prefix and suffix. */
static size_t get_similarity(const char *a, const char *b) {
    size_t a_size = strlen(a), b_size = strlen(b), limit = FB_MIN(a_size, b_size), prefix = 0, suffix = 0;
    while (prefix < limit && a[prefix] == b[prefix]) prefix++;
    while (prefix + suffix < limit && a[a_size - 1 - suffix] == b[b_size - 1 - suffix]) suffix++;
    return prefix + suffix;
}

/* loc/de/Map.de.resx is nearest to loc/en/Map.resx. */
static size_t get_path_similarity(const char *a, const char *b) {
    const char *a_name = strrchr(a, '/'), *b_name = strrchr(b, '/');
    return get_similarity(a, b) + get_similarity(a_name ? a_name + 1 : a, b_name ? b_name + 1 : b);
}

/* If several source files have the id, the one with the most similar path is this message's source. */
static source_message find_source(const checker *self, const fb_catalog *catalog, const fb_catalog_message *message) {
    source_message best = {0};
    const char *path = catalog->file->file_name, *id = fb_translation_key(catalog->view, message->first_entry);
    for (size_t i = 0; i < self->sources.count; i++) {
        source_message candidate = {&self->sources.items[i],
                                    fb_catalog_find(&self->sources.items[i], id, message->id_size)};
        if (!candidate.message) continue;
        /* A template and a source-language catalogue list the same messages. */
        candidate.message->is_translated |= candidate.catalog->file->gettext_ids.size > 0;
        if (!best.message || get_path_similarity(path, candidate.catalog->file->file_name) >
                                 get_path_similarity(path, best.catalog->file->file_name))
            best = candidate;
    }
    if (best.message) best.message->is_translated = true;
    return best;
}

/* Some projects use symbolic msgids, such as "menu.start" or "MENU_START". */
static bool is_symbolic_id(const char *text) {
    const char *separator = strpbrk(text, "._");
    return separator && fb_is_one_of(separator[1], FB_WORD_CHARACTERS) && !text[strspn(text, FB_WORD_CHARACTERS ".-")];
}

/* Scans every form of the source text. Returns false if there is none. */
static bool scan_source(checker *self, const fb_catalog *catalog, const fb_catalog_message *message,
                        source_message source) {
    bool has_source = false;
    self->source_syntax.tokens.count = 0;
    self->source_syntax.has_date_format = false;
    if (source.message) {
        catalog = source.catalog;
        message = source.message;
    }
    FB_FOR_EACH_FORM(entry, catalog, message) {
        const char *text = source.message ? fb_translation_text(catalog->view, entry)
                                          : fb_translation_get_source(catalog->view, entry);
        bool is_msgid = !source.message || catalog->view->entries.items[entry].is_untranslated;
        if (!text || (is_msgid && is_symbolic_id(text))) continue;
        has_source = true;
        self->ok = self->ok && fb_syntax_add_text(&self->source_syntax, &self->scanner, text);
    }
    return has_source;
}

/* Whether a list of tags has only libGDX's [NAME], [#rrggbb] and []. */
static bool has_only_colors(const fb_buffer *list) {
    for (size_t i = 0; i < list->size; i++)
        if (!fb_is_one_of((char)list->data[i], FB_WORD_CHARACTERS "[]#, ")) return false;
    return true;
}

static const char *get_tag_mismatch_code(const checker *self) {
    bool is_color = self->scanner.has_color_stack && has_only_colors(&self->missing) && has_only_colors(&self->added);
    return is_color ? "color_mismatch" : "tag_mismatch";
}

/* One of several forms may omit a placeholder, as "One day" omits the number. */
static void compare_tokens(checker *self, const fb_catalog *catalog, size_t entry, bool is_tag, bool is_form) {
    self->missing.size = self->added.size = 0;
    size_t missing_count = fb_list_syntax_difference(&self->source_syntax, &self->syntax, is_tag, &self->missing);
    size_t added_count = fb_list_syntax_difference(&self->syntax, &self->source_syntax, is_tag, &self->added);
    self->ok = self->ok && !self->missing.failed && !self->added.failed;
    if (!self->ok || (added_count == 0 && missing_count <= (size_t)(is_form && !is_tag))) return;
    const char *missing = (const char *)self->missing.data, *added = (const char *)self->added.data;
    if (missing_count > 0 && added_count > 0)
        fb_buffer_format(&self->text, "has %.*s where the source text has %.*s", (int)self->added.size, added,
                         (int)self->missing.size, missing);
    else if (missing_count > 0)
        fb_buffer_format(&self->text, "lacks the source text's %.*s", (int)self->missing.size, missing);
    else
        fb_buffer_format(&self->text, "has %.*s, which the source text does not have", (int)self->added.size, added);
    report_entry(self, is_tag ? get_tag_mismatch_code(self) : "placeholder_mismatch", catalog, entry,
                 strlen(fb_translation_key(catalog->view, entry)));
}

static void check_syntax(checker *self, const fb_catalog *catalog, const fb_catalog_message *message,
                         source_message source) {
    if (!scan_source(self, catalog, message, source)) return;
    FB_FOR_EACH_FORM(entry, catalog, message) {
        self->syntax.tokens.count = 0;
        self->syntax.has_date_format = false;
        self->ok =
            self->ok && fb_syntax_add_text(&self->syntax, &self->scanner, fb_translation_text(catalog->view, entry));
        bool is_form = fb_translation_key(catalog->view, entry)[message->id_size] != '\0';
        compare_tokens(self, catalog, entry, false, is_form);
        compare_tokens(self, catalog, entry, true, is_form);
    }
}

static void report_untranslated(checker *self, const fb_catalog *catalog, const fb_catalog_message *message) {
    fb_buffer_append_text(&self->text, "is untranslated");
    report_entry(self, "untranslated", catalog, message->first_entry, message->id_size);
}

static void check_message(checker *self, const fb_plural_rules *rules, const fb_catalog *catalog,
                          const fb_catalog_message *message) {
    source_message source = find_source(self, catalog, message);
    if (catalog->view->entries.items[message->first_entry].is_untranslated) {
        report_untranslated(self, catalog, message);
        return;
    }
    check_syntax(self, catalog, message, source);
    self->missing.size = 0;
    fb_list_missing_forms(rules, catalog, message,
                          source.message ? fb_get_plural_mask(source.catalog, source.message) : 0, &self->missing);
    if (self->missing.size == 0) return;
    fb_buffer_format(&self->text, "lacks the plural form%s %.*s",
                     memchr(self->missing.data, ',', self->missing.size) ? "s" : "", (int)self->missing.size,
                     (const char *)self->missing.data);
    report_entry(self, "plural_form_missing", catalog, message->first_entry, message->id_size);
}

static fb_code check_file(checker *self, const fb_translation *file, fb_error *err) {
    fb_catalog catalog;
    fb_plural_rules rules;
    fb_plural_rules_init(&rules, file, self->language);
    fb_code code = fb_catalog_init(&catalog, file, self->language, err);
    for (size_t i = 0; code == FB_OK && self->ok && i < catalog.messages.count; i++)
        check_message(self, &rules, &catalog, &catalog.messages.items[i]);
    fb_catalog_release(&catalog);
    return code;
}

static fb_code check_files(checker *self, fb_error *err) {
    const fb_translation_check *options = self->options;
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < options->source_file_count; i++)
        code = add_source(self, options->source_files[i], err);
    for (size_t i = 0; code == FB_OK && i < options->file_count; i++)
        if (is_source_file(options, options->files[i])) code = add_source(self, options->files[i], err);
    bool has_translation = false;
    for (size_t i = 0; code == FB_OK && i < options->file_count; i++) {
        if (is_source_file(options, options->files[i])) continue;
        has_translation = true;
        code = check_file(self, options->files[i], err);
    }
    for (size_t i = 0; code == FB_OK && has_translation && i < self->sources.count; i++) {
        const fb_catalog *source = &self->sources.items[i];
        for (size_t k = 0; k < source->messages.count; k++)
            if (!source->messages.items[k].is_translated) report_untranslated(self, source, &source->messages.items[k]);
    }
    return code;
}

fb_code fb_check_translations(const fb_translation_check *check, fb_error *err) {
    checker self = {.options = check, .language = check->params->style.language};
    fb_params params = *check->params;
    params.style.preshape = true; /* Selects the default placeholders and tags. */
    self.ok = fb_scanner_open(&self.scanner, &params);
    fb_code code = self.ok ? check_files(&self, err) : FB_OK;
    for (size_t i = 0; i < self.sources.count; i++) fb_catalog_release(&self.sources.items[i]);
    free(self.sources.items);
    fb_scanner_close(&self.scanner);
    free(self.source_syntax.tokens.items);
    free(self.syntax.tokens.items);
    free(self.id.data);
    free(self.missing.data);
    free(self.added.data);
    free(self.text.data);
    return code != FB_OK || self.ok ? code : fb_fail_memory(err);
}

/* NAME.text.po: a gettext catalogue with the preshaped text in each msgstr. */
#include "export/export.h"
#include "export/text/module.h"
#include "params/catalogs.h"
#include "translations/message_format.h"

#include <stdlib.h>

static void write_escaped(const char *text, fb_buffer *out) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            fb_buffer_append(out, (char[]){'\\', *text == '\n' ? 'n' : *text}, 2);
        else if ((uint8_t)*text < ' ')
            fb_buffer_format(out, "\\%03o", (unsigned)*text);
        else
            fb_buffer_append(out, text, 1);
    }
}

static void write_field(const char *keyword, const char *text, fb_buffer *out) {
    fb_buffer_format(out, "%s \"", keyword);
    write_escaped(text, out);
    fb_buffer_append_text(out, "\"\n");
}

static bool ends_with_newline(const char *text) { return *text && text[strlen(text) - 1] == '\n'; }

/* msgfmt rejects a msgstr that begins or ends with a newline unless its msgid does. Preshaping can cause that, by
 * dropping an invisible character or converting U+2028, so a space is added there. */
static void write_translation(const char *id, const char *text, fb_buffer *out) {
    fb_buffer_append_text(out, *text == '\n' && *id != '\n' ? " \" " : " \"");
    write_escaped(text, out);
    fb_buffer_append_text(out, ends_with_newline(text) && !ends_with_newline(id) ? " \"\n" : "\"\n");
}

static void write_entry(fb_catalog_entry entry, const json_t *texts, size_t form_count, fb_buffer *id, fb_buffer *out) {
    fb_buffer_append_text(out, "\n");
    if (entry.context) write_field("msgctxt", entry.context, out);
    write_field("msgid", entry.id, out);
    if (entry.plural) write_field("msgid_plural", entry.plural, out);
    for (int form = 0; form < (entry.plural ? (int)form_count : 1); form++) {
        const char *text = json_string_value(json_object_get(texts, fb_format_catalog_id(entry, form, id)));
        fb_buffer_append_text(out, "msgstr");
        if (entry.plural) fb_buffer_format(out, "[%d]", form);
        write_translation(entry.id, text ? text : "", out);
    }
}

/* Adds the text of a message with ICU choices, which the game's formatter selects from after gettext's lookup. */
static void add_icu_text(fb_catalog_entry entry, const char *id, json_t *texts, fb_buffer *out) {
    fb_buffer text = {0};
    if (fb_rebuild_message(entry.icu_message, id, texts, &text))
        out->failed |= json_object_set_new(texts, id, json_string((const char *)text.data)) != 0;
    out->failed |= text.failed;
    free(text.data);
}

static void write_header(const char *language, const char *plural_forms, fb_buffer *out) {
    fb_buffer_append_text(out, "msgid \"\"\nmsgstr \"\"\n\"Language: ");
    for (; *language; language++) fb_buffer_append(out, *language == '-' ? "_" : language, 1);
    fb_buffer_append_text(out, "\\n\"\n\"MIME-Version: 1.0\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n"
                               "\"Content-Transfer-Encoding: 8bit\\n\"\n\"Plural-Forms: ");
    write_escaped(plural_forms, out);
    fb_buffer_append_text(out, "\\n\"\n");
}

size_t fb_count_catalogs(const fb_params *params) { return json_array_size(params->style.catalogs); }

const char *fb_write_text_po(const fb_baked_font *font, size_t index, fb_buffer *out) {
    const json_t *catalog = json_array_get(font->params->style.catalogs, index);
    const json_t *entries = json_object_get(catalog, "entries");
    const char *plural_forms = fb_get_catalog_plural_forms(catalog);
    fb_plural_forms forms;
    fb_buffer id = {0};
    json_t *texts = fb_collect_preshaped_texts(font), *written = json_object();
    out->failed = !texts || !written || !fb_parse_plural_forms(plural_forms, &forms);
    for (size_t i = 0; !out->failed && i < json_array_size(entries); i++) {
        fb_catalog_entry entry = fb_get_catalog_entry(json_array_get(entries, i));
        const char *first_id = fb_format_catalog_id(entry, 0, &id);
        if (entry.icu_message && !json_object_get(texts, first_id)) add_icu_text(entry, first_id, texts, out);
        if (!json_object_get(texts, first_id) || json_object_get(written, first_id)) continue;
        out->failed |= json_object_set_new(written, first_id, json_true()) != 0;
        if (out->size == 0) write_header(font->params->style.language, plural_forms, out);
        write_entry(entry, texts, forms.form_count, &id, out);
    }
    out->failed |= id.failed;
    free(id.data);
    json_decref(texts);
    json_decref(written);
    return json_string_value(json_object_get(catalog, "name"));
}

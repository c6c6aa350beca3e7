#include "lint/plurals.h"

#include "translations/gettext/plural_forms.h"

#include <stdio.h>

enum { ZERO, ONE, TWO, FEW, MANY, OTHER, CATEGORY_COUNT };

static const char *const keywords[CATEGORY_COUNT] = {"zero", "one", "two", "few", "many", "other"};

void fb_plural_rules_init(fb_plural_rules *rules, const fb_translation *file, const char *language) {
    for (int type = FB_PLURAL_CARDINAL; type <= FB_PLURAL_ORDINAL; type++)
        rules->category_counts[type] =
            fb_get_plural_categories(language, (fb_plural_type)type, rules->categories[type]);
    fb_plural_forms forms;
    const char *header = fb_translation_get_plural_forms(file);
    bool has_rule =
        file->gettext_ids.size > 0 && fb_parse_plural_forms(header ? header : FB_DEFAULT_PLURAL_FORMS, &forms);
    rules->gettext_form_count = has_rule ? forms.form_count : 0;
}

/* A form's key is the id followed by "[name]", "_name" or ".name". */
static bool has_form(const fb_catalog *catalog, const fb_catalog_message *message, const char *name) {
    FB_FOR_EACH_FORM(entry, catalog, message) {
        const char *suffix = fb_translation_key(catalog->view, entry) + message->id_size;
        if (*suffix && strcspn(suffix + 1, "]") == strlen(name) && strncmp(suffix + 1, name, strlen(name)) == 0)
            return true;
    }
    return false;
}

unsigned fb_get_plural_mask(const fb_catalog *catalog, const fb_catalog_message *message) {
    unsigned mask = 0;
    if (!fb_translation_key(catalog->view, message->first_entry)[message->id_size]) return 0;
    for (int i = 0; i < CATEGORY_COUNT; i++) mask |= (unsigned)has_form(catalog, message, keywords[i]) << i;
    return mask;
}

/* Categories for fractions or millions alone, such as Czech's and French's "many", are optional. So is one that selects
 * a single number, if the message has ICU's form for exactly that number. */
static bool is_optional(const fb_plural_category *category, const fb_catalog *catalog,
                        const fb_catalog_message *message) {
    const char *condition = category->condition;
    if (strstr(condition, "1000000") || strcmp(condition, "v != 0") == 0 || strcmp(condition, "f != 0") == 0)
        return true;
    bool is_single_number = (*condition == 'n' || *condition == 'i') && strncmp(condition + 1, " = ", 3) == 0 &&
                            condition[4] && (!condition[5] || strcmp(condition + 5, " and v = 0") == 0);
    return is_single_number && has_form(catalog, message, (char[]){'=', condition[4], '\0'});
}

static void append_name(fb_buffer *names, const char *name) {
    fb_buffer_format(names, "%s%s", names->size ? ", " : "", name);
}

void fb_list_missing_forms(const fb_plural_rules *rules, const fb_catalog *catalog, const fb_catalog_message *message,
                           unsigned source_mask, fb_buffer *names) {
    bool is_numbered = has_form(catalog, message, "0");
    for (size_t form = 0; is_numbered && form < rules->gettext_form_count; form++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", form);
        if (!has_form(catalog, message, name)) fb_buffer_format(names, "%smsgstr[%s]", names->size ? ", " : "", name);
    }
    /* "other" alone is also the default of a select. A message without forms is used for every number. */
    unsigned mask = fb_get_plural_mask(catalog, message);
    if (mask == 0 || ((mask | source_mask) & ~(1u << OTHER)) == 0) return;
    /* Of English's rules, only the ordinal one has these categories. */
    bool is_ordinal = source_mask == (1u << ONE | 1u << TWO | 1u << FEW | 1u << OTHER);
    fb_plural_type type = is_ordinal ? FB_PLURAL_ORDINAL : FB_PLURAL_CARDINAL;
    for (size_t i = 0; i < rules->category_counts[type]; i++) {
        const fb_plural_category *category = &rules->categories[type][i];
        if (!has_form(catalog, message, category->keyword) && !is_optional(category, catalog, message))
            append_name(names, category->keyword);
    }
}

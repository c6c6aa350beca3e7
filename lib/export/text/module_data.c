/* The data of a text module: texts, plural rules, and the characters' advances and directions for wrapping. */
#include "base/utf8.h"
#include "export/bmfont/records.h"
#include "export/text/module.h"
#include "params/catalogs.h"
#include "unicode/unicode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- CLDR plural rules ---- */

static bool accept_word(const char **cursor, const char *word) {
    *cursor += strspn(*cursor, " ");
    if (strncmp(*cursor, word, strlen(word)) != 0) return false;
    *cursor += strlen(word);
    return true;
}

static json_int_t read_integer(const char **cursor) {
    char *end = NULL;
    long value = strtol(*cursor, &end, 10);
    *cursor = end;
    return value;
}

/* "i % 10 != 2..4,7" becomes ["i", 10, true, 2, 4, 7, 7]. */
static json_t *read_relation(const char **cursor) {
    *cursor += strspn(*cursor, " ");
    char operand[2] = {**cursor, '\0'};
    *cursor += strlen(operand);
    json_int_t modulus = accept_word(cursor, "%") ? read_integer(cursor) : 0;
    bool is_negated = accept_word(cursor, "!");
    json_t *relation = json_pack("[s I b]", operand, modulus, is_negated);
    for (const char *separator = "="; accept_word(cursor, separator); separator = ",") {
        json_int_t low = read_integer(cursor), high = accept_word(cursor, "..") ? read_integer(cursor) : low;
        relation = fb_json_push(fb_json_push(relation, json_integer(low)), json_integer(high));
    }
    return relation;
}

/* Without "other", which is last and has no condition. */
static json_t *list_category_rules(const char *language, fb_plural_type type) {
    fb_plural_category categories[FB_MAX_PLURAL_CATEGORIES];
    json_t *rules = json_array();
    for (size_t i = 0, count = fb_get_plural_categories(language, type, categories); i + 1 < count; i++) {
        const char *cursor = categories[i].condition;
        json_t *alternatives = json_array();
        do {
            json_t *relations = json_array();
            do relations = fb_json_push(relations, read_relation(&cursor));
            while (accept_word(&cursor, "and"));
            alternatives = fb_json_push(alternatives, relations);
        } while (accept_word(&cursor, "or"));
        rules =
            fb_json_push(rules, json_pack("{ss so}", "category", categories[i].keyword, "alternatives", alternatives));
    }
    return rules;
}

/* ---- gettext catalogues ---- */

static json_t *list_expression_tokens(const json_t *catalog) {
    fb_plural_forms forms;
    json_t *tokens = fb_parse_plural_forms(fb_get_catalog_plural_forms(catalog), &forms) ? json_array() : NULL;
    for (const fb_plural_token *token = forms.tokens; tokens && token < forms.tokens + forms.token_count; token++)
        tokens = fb_json_push(tokens, token->symbol ? json_string(token->symbol) : json_integer(token->number));
    return tokens;
}

/* An id that has a prefix also resolves without it, to the first catalogue that has it. */
static json_t *add_catalogs(json_t *data, const json_t *catalogs) {
    json_t *expressions = json_array(), *plural_ids = json_object(), *aliases = json_object();
    fb_buffer id = {0}, bare_id = {0};
    for (size_t i = 0; i < json_array_size(catalogs); i++) {
        const json_t *entries = json_object_get(json_array_get(catalogs, i), "entries");
        expressions = fb_json_push(expressions, list_expression_tokens(json_array_get(catalogs, i)));
        for (size_t k = 0; k < json_array_size(entries); k++) {
            fb_catalog_entry entry = fb_get_catalog_entry(json_array_get(entries, k));
            if (!entry.plural && !entry.prefix) continue;
            const char *full = fb_format_catalog_id(entry, -1, &id);
            if (entry.plural) plural_ids = fb_json_put(plural_ids, full, json_integer((json_int_t)i + 1));
            if (!entry.prefix) continue;
            entry.prefix = NULL;
            const char *bare = fb_format_catalog_id(entry, -1, &bare_id);
            if (!json_object_get(aliases, bare)) aliases = fb_json_put(aliases, bare, json_string(full));
        }
    }
    free(id.data);
    free(bare_id.data);
    if (id.failed || bare_id.failed) aliases = fb_json_put(aliases, "", NULL);
    data = fb_json_put(fb_json_put(data, "plural_expressions", expressions), "plural_ids", plural_ids);
    return fb_json_put(data, "aliases", aliases);
}

/* ---- Characters ---- */

typedef struct keyed_character {
    int32_t key;
    uint32_t codepoint;
} keyed_character;

static int compare_characters(const void *left, const void *right) {
    const keyed_character *a = left, *b = right;
    return a->key != b->key ? FB_COMPARE(a->key, b->key) : FB_COMPARE(a->codepoint, b->codepoint);
}

/* {key: characters} for the keys above 0. key_names is NULL for keys in decimal. Sorts the characters. */
static json_t *group_characters(keyed_character *characters, size_t count, const char *const *key_names) {
    qsort(characters, count, sizeof *characters, compare_characters);
    json_t *groups = json_object();
    fb_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        char bytes[5], number[16];
        int32_t key = characters[i].key;
        if (key <= 0 || characters[i].codepoint == 0) continue;
        fb_buffer_append(&text, bytes, fb_utf8_encode(characters[i].codepoint, bytes));
        if (i + 1 < count && characters[i + 1].key == key) continue;
        snprintf(number, sizeof number, "%d", key);
        groups = fb_json_put(groups, key_names ? key_names[key] : number,
                             text.failed ? NULL : json_stringn((const char *)text.data, text.size));
        text.size = 0;
    }
    free(text.data);
    return groups;
}

enum { GLYPH_INDEX_COUNT = UINT16_MAX + 1 };

/* A preshaped character shares its font and glyph index with the glyph that it draws. Icons share slot 0. */
static size_t get_glyph_slot(const fb_repertoire *repertoire, uint32_t glyph) {
    fb_glyph_id id = repertoire->glyphs.items[glyph];
    return fb_glyph_is_icon(id) ? 0 : (size_t)id.font * GLYPH_INDEX_COUNT + id.index % GLYPH_INDEX_COUNT;
}

/* For each slot, the fb_letter_direction of the letters that its glyph was shaped from. NULL when memory runs out. */
static uint8_t *find_glyph_directions(const fb_baked_font *font) {
    const fb_shaped *shaped = &font->repertoire.shaped;
    uint8_t *directions = calloc(1 + font->params->style.fallback.count, GLYPH_INDEX_COUNT);
    for (size_t i = 0, glyph_index = 0; directions && i < font->params->style.strings.count; i++) {
        const char *text = font->params->style.strings.items[i].text;
        size_t size = strlen(text), end = shaped->lines.items[shaped->lines_ends.items[i] - 1].glyphs_end;
        for (; glyph_index < end; glyph_index++) {
            const fb_shaped_glyph *glyph = &shaped->glyphs.items[glyph_index];
            size_t slot = get_glyph_slot(&font->repertoire, glyph->glyph);
            uint32_t codepoint = 0;
            if (slot == 0 || directions[slot] || glyph->offset >= size) continue;
            fb_utf8_decode(text + glyph->offset, size - glyph->offset, &codepoint);
            directions[slot] = (uint8_t)fb_get_letter_direction(codepoint);
        }
    }
    return directions;
}

static json_t *group_by_direction(const fb_baked_font *font, keyed_character *characters) {
    static const char *const names[] = {[FB_LETTER_LTR] = "ltr", [FB_LETTER_RTL] = "rtl"};
    const fb_repertoire *repertoire = &font->repertoire;
    uint8_t *directions = find_glyph_directions(font);
    if (!directions) return NULL;
    for (size_t i = 0; i < repertoire->characters.count; i++) {
        fb_character character = repertoire->characters.items[i];
        bool is_preshaped = repertoire->glyphs.items[character.glyph].alias && fb_is_private_use(character.codepoint);
        characters[i] = (keyed_character){is_preshaped ? directions[get_glyph_slot(repertoire, character.glyph)]
                                                       : (int32_t)fb_get_letter_direction(character.codepoint),
                                          character.codepoint};
    }
    free(directions);
    return group_characters(characters, repertoire->characters.count, names);
}

static json_t *group_by_advance(const fb_baked_font *font, keyed_character *characters) {
    size_t count = font->repertoire.characters.count;
    for (size_t i = 0; i < count; i++)
        characters[i] = (keyed_character){(int32_t)lround(fb_bm_get_char(font, &font->strikes[0], i).xadvance),
                                          font->repertoire.characters.items[i].codepoint};
    return group_characters(characters, count, NULL);
}

static json_t *add_characters(json_t *data, const fb_baked_font *font) {
    keyed_character *characters = fb_allocate(font->repertoire.characters.count, sizeof *characters);
    data = fb_json_put(data, "advances", characters ? group_by_advance(font, characters) : NULL);
    data = fb_json_put(data, "letters", characters ? group_by_direction(font, characters) : NULL);
    free(characters);
    return data;
}

json_t *fb_build_text_module_data(const fb_baked_font *font) {
    const fb_params *params = font->params;
    bool is_rtl = params->style.direction == FB_DIRECTION_RTL ||
                  (params->style.direction != FB_DIRECTION_LTR && fb_is_language_rtl(params->style.language));
    json_t *data = json_pack("{ss ss so so}", "language", params->style.language, "direction", is_rtl ? "rtl" : "ltr",
                             "cardinal", list_category_rules(params->style.language, FB_PLURAL_CARDINAL), "ordinal",
                             list_category_rules(params->style.language, FB_PLURAL_ORDINAL));
    /* Strings are wrapped while baking, and messages by the module, at the size whose advances it has. */
    double wrap =
        params->style.strings.count > 0 ? 0 : params->style.wrap * font->strikes[0].params->resolved.length_scale;
    data = fb_json_put(data, "wrap", fb_json_number(wrap));
    data = add_characters(add_catalogs(data, params->style.catalogs), font);
    return fb_json_put(data, "texts", fb_collect_texts(font));
}

/* The `language` parameter: a BCP 47 tag (RFC 5646). Equivalent tags are normalised, so that they give one cache key.
 * The syntax is validated, but not whether each subtag is registered. */
#include "base/error.h"
#include "params/table.h"

#include <stdio.h>
#include <string.h>

#define LOWERCASE "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define SPACES " \t\r\n"

enum { MAX_SUBTAG_LENGTH = 8, CASE_BIT = 0x20 };

/* The parts of a tag, in the order that they must come in. */
typedef enum subtag_kind { LANGUAGE, SCRIPT, REGION, VARIANT, EXTENSION, PRIVATE_USE, MALFORMED } subtag_kind;

typedef struct tag_alias {
    const char *prefix, *replacement;
} tag_alias;

/* Withdrawn codes that Java, Android and Windows still write, and dialects that need no prefix. */
static const tag_alias synonyms[] = {
    {"iw", "he"},          {"in", "id"},          {"ji", "yi"},      {"jw", "jv"},        {"mo", "ro"},
    {"zh-chs", "zh-hans"}, {"zh-cht", "zh-hant"}, {"zh-cmn", "zh"},  {"zh-yue", "yue"},   {"zh-hak", "hak"},
    {"zh-nan", "nan"},     {"zh-wuu", "wuu"},     {"zh-lzh", "lzh"}, {"zh-rcn", "zh-cn"}, {"zh-rtw", "zh-tw"},
    {"zh-rhk", "zh-hk"},   {"pt-rbr", "pt-br"},   {NULL, NULL}};

/* Country codes that are often mistaken for language codes. Fonts would silently ignore them. */
static const tag_alias countries[] = {{"jp", "ja"}, {"cn", "zh-Hans"}, {"hk", "zh-HK"}, {"cz", "cs"}, {"dk", "da"},
                                      {"gr", "el"}, {"ua", "uk"},      {"vn", "vi"},    {"rs", "sr"}, {NULL, NULL}};

static const tag_alias *find_alias(const tag_alias *table, const char *tag) {
    for (; table->prefix; table++) {
        size_t length = strlen(table->prefix);
        if (strncmp(tag, table->prefix, length) == 0 && (tag[length] == '-' || !tag[length])) return table;
    }
    return NULL;
}

/* Copies text in lower case, with '_' replaced by '-' and surrounding spaces removed. False if it does not fit. */
static bool normalize_tag(const char *text, char tag[FB_LANGUAGE_SIZE]) {
    text += strspn(text, SPACES);
    size_t length = strcspn(text, SPACES);
    if (length >= FB_LANGUAGE_SIZE || text[length + strspn(text + length, SPACES)]) return false;
    for (size_t i = 0; i < length; i++)
        tag[i] = (char)(text[i] == '_' ? '-' : text[i] >= 'A' && text[i] <= 'Z' ? text[i] | CASE_BIT : text[i]);
    tag[length] = '\0';
    return true;
}

/* `previous` is the kind of the preceding subtag, or MALFORMED for the first. */
static subtag_kind classify_subtag(const char *subtag, size_t length, subtag_kind previous) {
    if (length == 0 || length > MAX_SUBTAG_LENGTH || strspn(subtag, LOWERCASE DIGITS) != length) return MALFORMED;
    bool is_alphabetic = strspn(subtag, LOWERCASE) == length;
    size_t digits = strspn(subtag, DIGITS);
    if (previous == PRIVATE_USE || (length == 1 && *subtag == 'x')) return PRIVATE_USE;
    if (previous == MALFORMED) return is_alphabetic && (length == 2 || length == 3) ? LANGUAGE : MALFORMED;
    if (previous == EXTENSION || length == 1) return EXTENSION;
    if (previous < SCRIPT && is_alphabetic && length == 4) return SCRIPT;
    if (previous < REGION && (is_alphabetic ? length == 2 : length == 3 && digits == 3)) return REGION;
    return length > 4 || (length == 4 && digits > 0) ? VARIANT : MALFORMED;
}

/* Capitalises the script and region of a lower-case tag. False if the tag is malformed. */
static bool capitalize_subtags(char *tag) {
    subtag_kind previous = MALFORMED;
    bool needs_more = false; /* A single letter introduces the subtags after it. */
    for (char *subtag = tag;; subtag++) {
        size_t length = strcspn(subtag, "-");
        subtag_kind kind = classify_subtag(subtag, length, previous);
        bool is_singleton = length == 1 && previous != PRIVATE_USE;
        if (kind == MALFORMED || (needs_more && is_singleton)) return false;
        size_t capitals = kind == SCRIPT ? 1 : kind == REGION && length == 2 ? 2 : 0;
        for (size_t i = 0; i < capitals; i++) subtag[i] &= ~CASE_BIT;
        previous = kind;
        needs_more = is_singleton;
        subtag += length;
        if (!*subtag) return !needs_more;
    }
}

static fb_code read_language(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    static const char expected[] = "a BCP 47 language tag, such as \"sr\", \"pt-BR\" or \"zh-Hans\"";
    char folded[FB_LANGUAGE_SIZE], tag[FB_LANGUAGE_SIZE] = "";
    if (!json_is_string(value) || !normalize_tag(json_string_value(value), folded))
        return fb_param_reject(value, expected, json_pointer, err);
    const tag_alias *country = find_alias(countries, folded), *synonym = find_alias(synonyms, folded);
    if (country)
        return fb_fail(err, FB_INVALID, json_pointer, "\"%s\" is a country's code; its language is \"%s\"",
                       country->prefix, country->replacement);
    int length = snprintf(tag, sizeof tag, "%s%s", synonym ? synonym->replacement : "",
                          folded + (synonym ? strlen(synonym->prefix) : 0));
    if (length >= FB_LANGUAGE_SIZE || !capitalize_subtags(tag))
        return fb_param_reject(value, expected, json_pointer, err);
    memcpy(slot, tag, sizeof tag);
    return FB_OK;
}

fb_han_region fb_get_han_region(const char *language) {
    static const struct {
        const char *primary_subtag;
        fb_han_region region;
    } languages[] = {{"ja", FB_HAN_JAPANESE},    {"ko", FB_HAN_KOREAN},       {"zh", FB_HAN_SIMPLIFIED},
                     {"cmn", FB_HAN_SIMPLIFIED}, {"hak", FB_HAN_SIMPLIFIED},  {"nan", FB_HAN_SIMPLIFIED},
                     {"wuu", FB_HAN_SIMPLIFIED}, {"yue", FB_HAN_TRADITIONAL}, {"lzh", FB_HAN_TRADITIONAL}};
    size_t size = strcspn(language, "-");
    for (size_t i = 0; i < FB_COUNT_OF(languages); i++) {
        if (strlen(languages[i].primary_subtag) != size || memcmp(language, languages[i].primary_subtag, size) != 0)
            continue;
        if (languages[i].region < FB_HAN_SIMPLIFIED) return languages[i].region;
        if (strstr(language, "-Hans")) return FB_HAN_SIMPLIFIED;
        bool is_traditional =
            strstr(language, "-Hant") || strstr(language, "-TW") || strstr(language, "-HK") || strstr(language, "-MO");
        return is_traditional ? FB_HAN_TRADITIONAL : languages[i].region;
    }
    return FB_HAN_UNKNOWN;
}

static json_t *write_language(const fb_param *param, const void *slot, const void *default_slot) {
    return json_string(slot);
}

static json_t *get_language_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss si ss}", "type", "string", "maxLength", FB_LANGUAGE_SIZE - 1, "pattern",
                     "^([A-Za-z]{2,3}|[Xx])([-_][A-Za-z0-9]{1,8})*$");
}

const fb_param_kind fb_kind_language = {.read = read_language, .write = write_language, .schema = get_language_schema};

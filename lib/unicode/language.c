/* CLDR's data about a language. It is read from ICU's resource bundles, so that libicui18n is not needed. */
#include "base/array.h"
#include "unicode/icu.h"

#include <unicode/ures.h>
#include <unicode/ustring.h>

enum { DIGIT_COUNT = 10, KEY_SIZE = 32 };

bool fb_is_language_rtl(const char *language) {
    char locale[ULOC_FULLNAME_CAPACITY];
    fb_get_locale_id(language, locale);
    return locale[0] && uloc_isRightToLeft(locale);
}

/* The string at `keys`, a NULL-terminated path, in the bundle of that name; or NULL. It points into ICU's data. */
static const UChar *find_resource_string(const char *bundle, const char *const *keys) {
    UErrorCode status = U_ZERO_ERROR;
    UResourceBundle *resource = ures_openDirect(NULL, bundle, &status);
    for (; *keys && U_SUCCESS(status); keys++) {
        UResourceBundle *child = ures_getByKey(resource, *keys, NULL, &status);
        ures_close(resource);
        resource = child;
    }
    int32_t length = 0;
    const UChar *string = ures_getString(resource, &length, &status);
    ures_close(resource);
    return U_SUCCESS(status) ? string : NULL;
}

/* Copies an ASCII string up to its NUL or "@", without trailing spaces. */
static void copy_ascii(const UChar *string, char *out, size_t capacity) {
    size_t length = 0;
    for (; length + 1 < capacity && string[length] && string[length] != '@'; length++)
        out[length] = (char)string[length];
    while (length > 0 && out[length - 1] == ' ') length--;
    out[length] = '\0';
}

static void remove_last_subtag(char *locale) {
    char *separator = strrchr(locale, '_');
    *(separator ? separator : locale) = '\0';
}

size_t fb_get_plural_categories(const char *language, fb_plural_type type,
                                fb_plural_category categories[FB_MAX_PLURAL_CATEGORIES]) {
    static const char *const keywords[] = {"zero", "one", "two", "few", "many"};
    const char *table = type == FB_PLURAL_ORDINAL ? "locales_ordinals" : "locales";
    char locale[ULOC_FULLNAME_CAPACITY], rule_set[KEY_SIZE] = "";
    for (fb_get_locale_id(language, locale); locale[0] && !rule_set[0]; remove_last_subtag(locale)) {
        const UChar *name = find_resource_string("plurals", (const char *[]){table, locale, NULL});
        if (name) copy_ascii(name, rule_set, sizeof rule_set);
    }
    size_t count = 0;
    for (size_t i = 0; rule_set[0] && i < FB_COUNT_OF(keywords); i++) {
        const UChar *rule = find_resource_string("plurals", (const char *[]){"rules", rule_set, keywords[i], NULL});
        if (!rule) continue;
        categories[count].keyword = keywords[i];
        copy_ascii(rule, categories[count++].condition, FB_PLURAL_CONDITION_SIZE);
    }
    categories[count] = (fb_plural_category){.keyword = "other"};
    return count + 1;
}

void fb_get_language_digits(const char *language, fb_digit_set set, uint32_t digits[DIGIT_COUNT]) {
    const char *key = set == FB_DIGITS_NATIVE ? "native" : "default";
    char locale[ULOC_FULLNAME_CAPACITY], system[KEY_SIZE] = "";
    for (fb_get_locale_id(language, locale); locale[0] && !system[0]; remove_last_subtag(locale)) {
        const UChar *name = find_resource_string(locale, (const char *[]){"NumberElements", key, NULL});
        if (name) copy_ascii(name, system, sizeof system);
    }
    const UChar *text =
        system[0] ? find_resource_string("numberingSystems", (const char *[]){"numberingSystems", system, "desc", NULL})
                  : NULL;
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0;
    if (text) u_strToUTF32((UChar32 *)digits, DIGIT_COUNT, &count, text, -1, &status);
    if (count != DIGIT_COUNT)
        for (uint32_t i = 0; i < DIGIT_COUNT; i++) digits[i] = '0' + i;
}

#include "translations/language_tag.h"

#include "base/array.h"

#include <stdio.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The script subtag, with its hyphen, that a POSIX locale's modifier selects; "" for any other modifier. */
static const char *get_modifier_script(const char *modifier) {
    static const char *const scripts[][2] = {{"@latin", "-Latn"},
                                             {"@Latn", "-Latn"},
                                             {"@cyrillic", "-Cyrl"},
                                             {"@devanagari", "-Deva"},
                                             {"@arabic", "-Arab"}};
    for (size_t i = 0; modifier && i < FB_COUNT_OF(scripts); i++)
        if (strcasecmp(modifier, scripts[i][0]) == 0) return scripts[i][1];
    return "";
}

bool fb_parse_locale_name(fb_span name, char tag[FB_LANGUAGE_TAG_SIZE]) {
    char text[FB_LANGUAGE_TAG_SIZE - sizeof "-Latn"];
    *tag = '\0';
    if (name.size >= sizeof text) return false;
    snprintf(text, sizeof text, "%.*s", (int)name.size, name.data);
    int language_size = (int)strspn(text, LETTERS), size = (int)strspn(text, LETTERS "0123456789-_");
    if (language_size < 2 || language_size > 3 || !strchr("-_.@", text[language_size]) || !strchr(".@", text[size]))
        return false;
    const char *script = get_modifier_script(strchr(text, '@'));
    snprintf(tag, FB_LANGUAGE_TAG_SIZE, "%.*s%s%.*s", language_size, text, script, size - language_size,
             text + language_size);
    for (char *underscore = tag; (underscore = strchr(underscore, '_'));) *underscore = '-';
    return true;
}

bool fb_is_language_code(fb_span name) {
    /* ISO 639-1, with the withdrawn codes that Java writes. Most three-letter codes are also words, such as "map" and
     * "new", so only these count without a script or region. */
    static const char codes[] =
        " aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el"
        " en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik in io is"
        " it iu iw ja ji jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn"
        " mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg"
        " si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo"
        " xh yi yo za zh zu ast ceb ckb cnr csb dsb fil fur gsw haw hsb kab kok mai mni nds pap scr yue ";
    char tag[FB_LANGUAGE_TAG_SIZE], word[sizeof " abc "];
    if (!fb_parse_locale_name(name, tag)) return false;
    size_t size = strcspn(tag, "-"), subtag_size = tag[size] ? strcspn(tag + size + 1, "-") : 0;
    snprintf(word, sizeof word, " %.*s ", (int)FB_MIN(size, 3), tag);
    return strcasestr(codes, word) && subtag_size <= 4;
}

typedef struct subtags {
    char language[4], script[5], region[4];
} subtags;

/* Chinese and Serbian get the script that their region implies. */
static subtags split_subtags(const char *name) {
    char tag[FB_LANGUAGE_TAG_SIZE];
    subtags result = {0};
    fb_parse_locale_name(fb_span_from_string(name), tag);
    for (char *state = NULL, *subtag = strtok_r(tag, "-", &state); subtag; subtag = strtok_r(NULL, "-", &state)) {
        size_t size = strlen(subtag);
        char *field = subtag == tag ? result.language : size == 4 ? result.script : result.region;
        if (size <= 4 && !*field) memcpy(field, subtag, size);
    }
    bool is_traditional = strlen(result.region) == 2 && strcasestr("TW HK MO", result.region);
    if (!*result.script && strcasecmp(result.language, "zh") == 0)
        memcpy(result.script, is_traditional ? "Hant" : "Hans", 4);
    if (!*result.script && strcasecmp(result.language, "sr") == 0) memcpy(result.script, "Cyrl", 4);
    return result;
}

int fb_score_language_match(const char *requested, const char *available) {
    if (strcasecmp(requested, available) == 0) return 4;
    subtags first = split_subtags(requested), second = split_subtags(available);
    if (!*first.language || strcasecmp(first.language, second.language) != 0) return 0;
    if (*first.script && *second.script && strcasecmp(first.script, second.script) != 0) return 0;
    return strcasecmp(first.region, second.region) == 0 ? 3 : !*second.region ? 2 : 1;
}

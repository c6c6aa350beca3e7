#include "font/legacy/encodings.h"
#include "fontbake_internal.h"

#include "unicode/unicode.h"

#include FT_BDF_H
#include FT_TRUETYPE_IDS_H
#include FT_TRUETYPE_TABLES_H
#include FT_WINFONTS_H
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Four languages have their own variant of Mac OS Roman. A map states its language's number plus one. */
static const char *get_mac_roman_variant(FT_CharMap map) {
    switch (FT_Get_CMap_Language_ID(map)) {
    case TT_MAC_LANGID_ICELANDIC + 1: return "MACICELAND";
    case TT_MAC_LANGID_TURKISH + 1: return "x-mac-turkish";
    case TT_MAC_LANGID_CROATIAN + 1: return "MACCROATIAN";
    case TT_MAC_LANGID_ROMANIAN + 1: return "MACROMANIAN";
    default: return "macintosh";
    }
}

static const char *get_sfnt_encoding(FT_CharMap map) {
    static const char *const microsoft[] = {[TT_MS_ID_SJIS] = "CP932",
                                            [TT_MS_ID_PRC] = "CP936",
                                            [TT_MS_ID_BIG_5] = "CP950",
                                            [TT_MS_ID_WANSUNG] = "CP949",
                                            [TT_MS_ID_JOHAB] = "JOHAB"};
    static const char *const apple[] = {
        [TT_MAC_ID_JAPANESE] = "CP932",      [TT_MAC_ID_TRADITIONAL_CHINESE] = "CP950", [TT_MAC_ID_KOREAN] = "CP949",
        [TT_MAC_ID_RUSSIAN] = "MACCYRILLIC", [TT_MAC_ID_SIMPLIFIED_CHINESE] = "CP936",  [TT_MAC_ID_SLAVIC] = "x-mac-ce",
        [TT_MAC_ID_GREEK] = "x-mac-greek",
    };
    size_t id = map->encoding_id;
    if (map->platform_id == TT_PLATFORM_MACINTOSH && id == TT_MAC_ID_ROMAN) return get_mac_roman_variant(map);
    if (map->platform_id == TT_PLATFORM_MICROSOFT && id < FB_COUNT_OF(microsoft)) return microsoft[id];
    return map->platform_id == TT_PLATFORM_MACINTOSH && id < FB_COUNT_OF(apple) ? apple[id] : NULL;
}

/* The OEM character set is whichever code page the machine had, so it is not among these. */
static const char *get_windows_encoding(FT_Byte charset) {
    static const char *const names[UINT8_MAX + 1] = {
        [FT_WinFNT_ID_CP1250] = "CP1250", [FT_WinFNT_ID_CP1251] = "CP1251", [FT_WinFNT_ID_CP1252] = "CP1252",
        [FT_WinFNT_ID_CP1253] = "CP1253", [FT_WinFNT_ID_CP1254] = "CP1254", [FT_WinFNT_ID_CP1255] = "CP1255",
        [FT_WinFNT_ID_CP1256] = "CP1256", [FT_WinFNT_ID_CP1257] = "CP1257", [FT_WinFNT_ID_CP1258] = "CP1258",
        [FT_WinFNT_ID_CP874] = "CP874",   [FT_WinFNT_ID_CP932] = "CP932",   [FT_WinFNT_ID_CP936] = "CP936",
        [FT_WinFNT_ID_CP949] = "CP949",   [FT_WinFNT_ID_CP950] = "CP950",   [FT_WinFNT_ID_CP1361] = "JOHAB",
        [FT_WinFNT_ID_MAC] = "macintosh",
    };
    return names[charset];
}

static bool has_prefix(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* Appends the letters and digits of text in upper case, since fonts spell and pad these names in many ways. */
static void append_normalized(char *name, size_t size, const char *text) {
    size_t length = strlen(name);
    for (; *text && length + 1 < size; text++)
        if ((unsigned char)*text < 0x80 && isalnum((unsigned char)*text))
            name[length++] = (char)(*text >= 'a' ? *text - 'a' + 'A' : *text);
    name[length] = '\0';
}

static fb_font_encoding find_encoding(const char *name, uint32_t high_bits) {
    fb_font_encoding encoding = {.high_bits = high_bits};
    if (!name) return encoding;
    for (const fb_code_page *page = fb_code_pages; page->name; page++)
        if (strcmp(page->name, name) == 0) encoding.page = page;
    if (encoding.page || fb_decode_to_utf8(name, NULL, 0, &(fb_buffer){0}) == FB_DECODE_OK)
        snprintf(encoding.name, sizeof encoding.name, "%s", name);
    return encoding;
}

static fb_font_encoding get_x11_encoding(const char *registry, const char *number) {
    static const struct {
        const char *start, *page;
        uint32_t high_bits;
    } sets[] = {
        {"JISX0201", "CP932", 0},       {"JISX0208", "EUCJP", 0x8080},
        {"GB2312", "CP936", 0x8080},    {"KSC5601198", "CP949", 0x8080},
        {"KSX1001", "CP949", 0x8080},   {"GBK", "CP936", 0},
        {"BIG5", "CP950", 0},           {"TIS620", "ISO885911", 0},
        {"APPLEROMAN", "macintosh", 0},
    };
    char declared[32] = "", bare[32] = "", numbered[32] = "CP";
    append_normalized(declared, sizeof declared, registry);
    append_normalized(declared, sizeof declared, number);
    for (size_t i = 0; i < FB_COUNT_OF(sets); i++)
        if (has_prefix(declared, sets[i].start)) return find_encoding(sets[i].page, sets[i].high_bits);
    /* FreeType reads these as Unicode. */
    if (has_prefix(declared, "ISO10646")) return (fb_font_encoding){0};
    /* As in ISO8859-2, microsoft-cp1251 and IBM-437. */
    append_normalized(bare, sizeof bare, number);
    append_normalized(numbered, sizeof numbered, number);
    fb_font_encoding encoding = find_encoding(declared, 0);
    if (!encoding.name[0]) encoding = find_encoding(bare, 0);
    return encoding.name[0] ? encoding : find_encoding(numbered, 0);
}

fb_font_encoding fb_get_charmap_encoding(FT_CharMap map) {
    FT_WinFNT_HeaderRec header;
    const char *registry = NULL, *number = NULL;
    if (FT_IS_SFNT(map->face)) return find_encoding(get_sfnt_encoding(map), 0);
    if (!FT_Get_WinFNT_Header(map->face, &header)) return find_encoding(get_windows_encoding(header.charset), 0);
    if (FT_Get_BDF_Charset_ID(map->face, &number, &registry) || !registry || !number) return (fb_font_encoding){0};
    return get_x11_encoding(registry, number);
}

static uint16_t find_in_code_page(const fb_code_page *page, uint32_t code) {
    const fb_code_run *run = page->runs;
    for (size_t count = page->run_count; count > 1; count -= count / 2)
        if (run[count / 2].first <= code) run += count / 2;
    return code - run->first < FB_COUNT_OF(run->characters) ? run->characters[code - run->first] : 0;
}

uint16_t fb_encoding_decode(const fb_font_encoding *encoding, uint32_t code, fb_buffer *scratch) {
    code |= encoding->high_bits;
    if (code < 0x80) return (uint16_t)code;
    uint32_t codepoint = encoding->page ? find_in_code_page(encoding->page, code) : 0;
    if (codepoint) return (uint16_t)codepoint;
    const uint8_t bytes[] = {code >> 8, code & 0xff};
    size_t size = code > 0xff ? 2 : 1;
    scratch->size = 0;
    if (fb_decode_to_utf8(encoding->name, bytes + 2 - size, size, scratch) != FB_DECODE_OK || scratch->size == 0 ||
        fb_utf8_decode((const char *)scratch->data, scratch->size, &codepoint) != scratch->size)
        return 0;
    /* ICU gives private-use characters to the user-defined codes of double-byte encodings. */
    bool is_user_defined = size == 2 && codepoint >= 0xe000 && codepoint <= 0xf8ff;
    return is_user_defined || codepoint > UINT16_MAX ? 0 : (uint16_t)codepoint;
}

/* Conversion from a named encoding to UTF-8. */
#include "base/array.h"
#include "unicode/icu.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>

enum { CHUNK_LENGTH = 2048, MAX_ALIASES = 5 };

/* ICU gives some usual names to IBM's or Microsoft's variant of an encoding. These rows make such a name mean what it
 * does to iconv, and so to gettext. */
typedef struct encoding_override {
    const char *aliases[MAX_ALIASES];
    const char *converter;
    const UChar *from, *to; /* Each character of `from` is replaced by that of `to`. */
} encoding_override;

#define MICROSOFT_TO_JIS u"\uff5e\u2225\uff0d\uffe0\uffe1\uffe2", u"\u301c\u2016\u2212\u00a2\u00a3\u00ac"

static const encoding_override overrides[] = {
    {{"Shift_JIS", "SJIS"}, "windows-31j", MICROSOFT_TO_JIS},
    {{"EUC-JP", "UJIS"}, "EUC-JP", MICROSOFT_TO_JIS},
    {{"CP949", "UHC", "MSCP949", "EUC-KR"}, "windows-949", NULL, NULL},
    {{"CP950"}, "windows-950", NULL, NULL},
    {{"GB2312", "EUC-CN"}, "GBK", u"\u00b7\u2014", u"\u30fb\u2015"},
    {{"GB18030"},
     "GB18030",
     u"\ue78d\ue78e\ue78f\ue790\ue791\ue792\ue793\ue794\ue795\ue796\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864",
     u"\ufe10\ufe12\ufe11\ufe13\ufe14\ufe15\ufe16\ufe17\ufe18\ufe19\u9fb4\u9fb5\u9fb6\u9fb7\u9fb8\u9fb9\u9fba\u9fbb"},
    {{"CP874", "IBM874"}, "windows-874", NULL, NULL},
    {{"CP437", "IBM437", "437"}, "IBM437", u"\u03bc", u"\u00b5"},
};

static encoding_override find_override(const char *encoding) {
    for (size_t i = 0; i < FB_COUNT_OF(overrides); i++)
        for (size_t j = 0; j < MAX_ALIASES && overrides[i].aliases[j]; j++)
            if (ucnv_compareNames(encoding, overrides[i].aliases[j]) == 0) return overrides[i];
    return (encoding_override){.converter = encoding};
}

/* ICU takes "" for the process's encoding, and reads a path or options from a name with "/" or ",". */
static bool is_encoding_name(const char *name) {
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:");
    return length > 0 && length < UCNV_MAX_CONVERTER_NAME_LENGTH && name[length] == '\0';
}

/* Windows-874 and Windows-125x, whose unassigned bytes ICU reads as C1 controls or private-use characters. They are the
 * single-byte encodings with an ellipsis at 0x85. */
static bool is_windows_code_page(UConverter *converter) {
    UErrorCode status = U_ZERO_ERROR;
    UChar decoded[2] = {0};
    if (ucnv_getMaxCharSize(converter) == 1) ucnv_toUChars(converter, decoded, 2, "\x85", 1, &status);
    ucnv_resetToUnicode(converter);
    return decoded[0] == u'\u2026';
}

/* The index of the first C1 control or private-use character, or `length`. */
static int32_t find_unassigned(const UChar *text, int32_t length) {
    int32_t index = 0;
    while (index < length && !(text[index] >= 0x80 && text[index] <= 0x9f) &&
           !(text[index] >= 0xe000 && text[index] <= 0xf8ff))
        index++;
    return index;
}

static void replace_characters(const encoding_override *override, UChar *text, int32_t length) {
    for (int32_t i = 0; override->from && i < length; i++) {
        const UChar *match = text[i] ? u_strchr(override->from, text[i]) : NULL;
        if (match) text[i] = override->to[match - override->from];
    }
}

static bool convert_bytes(UConverter *converter, const encoding_override *override, const char *input, size_t size,
                          fb_buffer *out) {
    const char *input_end = input + size;
    bool checks_unassigned = is_windows_code_page(converter);
    UChar chunk[CHUNK_LENGTH] = {0};
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    for (UChar *end = chunk; status == U_BUFFER_OVERFLOW_ERROR;) {
        status = U_ZERO_ERROR;
        ucnv_toUnicode(converter, &end, chunk + CHUNK_LENGTH, &input, input_end, NULL, true, &status);
        int32_t decoded = (int32_t)(end - chunk),
                length = checks_unassigned ? find_unassigned(chunk, decoded) : decoded;
        if (length < decoded) status = U_INVALID_CHAR_FOUND;
        /* A lead surrogate at the end of a chunk moves to the next one, which has its trail. */
        int32_t carried = length == CHUNK_LENGTH && U16_IS_LEAD(chunk[length - 1]);
        replace_characters(override, chunk, length);
        fb_append_utf16(out, chunk, length - carried);
        if (carried) chunk[0] = chunk[length - 1];
        end = chunk + carried;
    }
    return U_SUCCESS(status);
}

/* Without a byte-order mark, ICU reads these as big-endian, and Windows writes them as little-endian. */
static const char *resolve_byte_order(const char *encoding, const void *bytes, size_t size) {
    bool is_utf16 = ucnv_compareNames(encoding, "UTF-16") == 0 || ucnv_compareNames(encoding, "UCS-2") == 0;
    if (!is_utf16 && ucnv_compareNames(encoding, "UTF-32") != 0) return encoding;
    UErrorCode status = U_ZERO_ERROR;
    if (size > 0 && ucnv_detectUnicodeSignature(bytes, (int32_t)FB_MIN(size, 4), NULL, &status)) return encoding;
    return is_utf16 ? "UTF-16LE" : "UTF-32LE";
}

fb_decode_status fb_decode_to_utf8(const char *encoding, const void *bytes, size_t size, fb_buffer *out) {
    if (!is_encoding_name(encoding)) return FB_DECODE_UNKNOWN_ENCODING;
    encoding_override override = find_override(resolve_byte_order(encoding, bytes, size));
    UErrorCode status = U_ZERO_ERROR;
    fb_initialize_icu();
    UConverter *converter = ucnv_open(override.converter, &status);
    if (status == U_MEMORY_ALLOCATION_ERROR) out->failed = true;
    if (!converter) return FB_DECODE_UNKNOWN_ENCODING;
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    bool is_valid = size == 0 || convert_bytes(converter, &override, bytes, size, out);
    ucnv_close(converter);
    return is_valid ? FB_DECODE_OK : FB_DECODE_INVALID_BYTES;
}

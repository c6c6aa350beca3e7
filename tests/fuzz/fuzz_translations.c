/* The first byte chooses a format and its options, and the rest is the file. */
#include "base/array.h"
#include "fuzz.h"

static void require_found(const fb_translation *file, size_t entry) {
    const char *text = fb_translation_text(file, entry);
    for (size_t size = strlen(text), at = 0, length = 0, first = 0; at < size; at += length) {
        uint32_t codepoint = 0;
        length = fb_utf8_decode(text + at, size - at, &codepoint);
        REQUIRE(length > 0);
        if (codepoint > 0x3000 && codepoint != 0xfeff)
            REQUIRE(fb_translation_find(file, codepoint, &first) && first <= entry);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.txt", "a.po",      "a.mo",        "a.json", "a.arb", "a.properties",
                                        "a.yml", "a.strings", "a.xcstrings", "a.ts",   "a.ftl", "a.lua"};
    static const char *const encodings[] = {NULL, "Shift_JIS", "UTF-16", "CP1258"};
    if (size == 0) return 0;
    const char *name = names[data[0] % FB_COUNT_OF(names)];
    fb_option options[] = {{"encoding", encodings[data[0] / FB_COUNT_OF(names) % FB_COUNT_OF(encodings)]},
                           {"shape", data[0] >= 0x80 ? "true" : NULL}};
    fb_translation *file = NULL;
    fb_error err = {0};
    if (!accepted(fb_translation_read(name, data + 1, size - 1, options, 2, &file, &err), &err)) return 0;
    for (size_t entry = 0; entry < fb_translation_count(file); entry++) require_found(file, entry);
    fb_translation_destroy(file);
    return 0;
}

#include "base/hash.h"
#include "font/font.h"
#include "png/writer.h"
#include "shaping/shaping.h"
#include "unicode/unicode.h"

#include <string.h>

/* Raise this with any change to the bytes of any bake, so that no key ever names two results. The golden test fails
 * until you do. */
#define BAKE_REVISION "16"

fb_code fb_engine_fingerprint(char fingerprint[FB_HASH_SIZE], fb_error *err) {
    char fonts[128], icu[FB_ICU_VERSION_SIZE];
    const char *images = fb_png_get_library_version(), *bidi = fb_get_bidi_library_version();
    const char *compressor = fb_png_get_compressor_version();
    fb_code code = fb_get_font_library_versions(fonts, sizeof fonts, err);
    if (code != FB_OK) return code;
    fb_get_icu_version(icu);
    const fb_bytes parts[] = {{BAKE_REVISION, sizeof BAKE_REVISION}, {fonts, strlen(fonts)}, {images, strlen(images)},
                              {compressor, strlen(compressor)},      {bidi, strlen(bidi)},   {icu, strlen(icu)}};
    fb_sha256(parts, FB_COUNT_OF(parts), fingerprint);
    return FB_OK;
}

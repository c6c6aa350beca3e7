/* Adds the characters of text files to the charset. It is a file of its own so that a program that never calls it, such
 * as the daemon, links no translation parser. */
#include "base/error.h"
#include "charset/charset.h"
#include "translations/translation.h"

fb_code fb_params_add_translation(fb_params *params, const fb_translation *translation, fb_error *err) {
    if (translation->is_shaped)
        return fb_fail(err, FB_INVALID, "", "%s: a file with shape set must be passed to fb_params_parse_with",
                       fb_truncate_file_name(translation->file_name));
    for (size_t i = 0; i < translation->characters.count; i++)
        if (!fb_charset_add_character(&params->style.charset, translation->characters.items[i].codepoint))
            return fb_fail_memory(err);
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < translation->entries.count; i++) {
        const char *text = fb_translation_text(translation, i);
        code = fb_charset_add_composed(&params->style.charset, text, strlen(text), err);
        if (code == FB_OK && fb_has_placeholder(text) && !fb_charset_add_digits(&params->style.charset))
            code = fb_fail_memory(err);
    }
    for (size_t i = 0; code == FB_OK && i < fb_count_members(params); i++)
        if (!params->extra_styles.items[i]->style.omits_texts)
            code = fb_params_add_translation(params->extra_styles.items[i], translation, err);
    return code;
}

fb_code fb_params_add_text(fb_params *params, const char *file_name, const void *bytes, size_t size, fb_error *err) {
    if (size > FB_MAX_PARAMS_BYTES - params->input_bytes)
        return fb_fail(err, FB_TOO_LARGE, "", "%s: the parameters and text files together pass the limit of %u MiB",
                       fb_truncate_file_name(file_name), FB_MAX_PARAMS_BYTES >> 20);
    fb_translation *translation = NULL;
    fb_code code = fb_translation_read(file_name, bytes, size, NULL, 0, &translation, err);
    if (code == FB_OK) code = fb_params_add_translation(params, translation, err);
    if (code == FB_OK) params->input_bytes += size;
    fb_translation_destroy(translation);
    return code;
}

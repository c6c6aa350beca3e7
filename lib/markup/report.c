/* The diagnostics about a bake's message syntax. */
#include "base/json_pointer.h"
#include "markup/markup.h"

#define IN_STRINGS "in {count} string{count?|s}, "

static const struct {
    const char *code, *message;
} errors[FB_MARKUP_ERROR_COUNT] = {
    [FB_MARKUP_ORDER] = {.code = "arguments_reordered",
                         .message =
                             IN_STRINGS "right-to-left order would swap the arguments; name or number them, or set "
                                        "number_placeholders if the game's formatter reads numbers"},
    [FB_MARKUP_UNNUMBERABLE] = {.code = "arguments_unnumberable",
                                .message = IN_STRINGS
                                "right-to-left order would swap arguments that cannot be numbered; name or "
                                "number all of them"},
    [FB_MARKUP_CHOICE] = {.code = "choice_unshapeable",
                          .message = IN_STRINGS
                          "the words of a plural or select message cannot be shaped; make each form a string"},
    [FB_MARKUP_UNPAIRED] = {.code = "tag_unpaired",
                            .message = IN_STRINGS "right-to-left text needs its tags closed and nested; "
                                                  "if they are text, set tags to []"},
    [FB_MARKUP_TOO_MANY_TAGS] = {.code = "too_many_tags",
                                 .message = IN_STRINGS
                                 "tags are nested over 32 deep, or repeated too often between directions"},
    [FB_MARKUP_NONCHARACTER] = {.code = "noncharacter_in_string",
                                .message =
                                    IN_STRINGS "the noncharacters U+FDD0 to U+FDD4 cannot be used; remove them"}};

static fb_code report_rejected(fb_markup *markup, fb_error *err) {
    fb_pointer field = fb_pointer_append_key("/strings", markup->first_rejected_id);
    bool needs_numbers = markup->first_error == FB_MARKUP_ORDER;
    return fb_report_error(err, FB_INVALID,
                           (fb_diagnostic){.code = errors[markup->first_error].code,
                                           .field = field.text,
                                           .message = errors[markup->first_error].message,
                                           .values = FB_JSON("{sI}", "count", (json_int_t)markup->rejected.count),
                                           .items = &markup->rejected,
                                           .fix = needs_numbers ? FB_JSON("{sb}", "number_placeholders", true) : NULL});
}

static fb_code warn_about_unparsed_strings(fb_markup *markup, fb_error *err) {
    if (markup->unparsed.count == 0) return FB_OK;
    return fb_report_warning(
        markup->selection->warnings, err,
        (fb_diagnostic){.code = "string_left_whole",
                        .field = "/strings",
                        .message =
                            "{count} string{count? has|s have} a plural or select message, or markup that cannot "
                            "be parsed, and {count?is|are} written with no wrapping, placed marks or emoji "
                            "sequences; make each form a string",
                        .values = FB_JSON("{sI}", "count", (json_int_t)markup->unparsed.count),
                        .items = &markup->unparsed});
}

/* The message lists digits first. */
static fb_code warn_about_missing_characters(fb_markup *markup, fb_error *err) {
    char missing[sizeof markup->is_drawn] = "";
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t character = '!'; character <= '~'; character++)
            if (markup->is_drawn[character] && fb_is_one_of((char)character, FB_DIGITS) == (pass == 0) &&
                !fb_find_character(markup->selection->repertoire, character))
                missing[count++] = (char)character;
    if (count == 0) return FB_OK;
    return fb_report_warning(markup->selection->warnings, err,
                             (fb_diagnostic){.code = "placeholder_characters",
                                             .field = "/charset",
                                             .message =
                                                 "the strings have placeholders, but the atlas lacks {characters}; "
                                                 "add to the charset all that the game inserts, with a fallback "
                                                 "font if necessary",
                                             .values = FB_JSON("{ss}", "characters", missing)});
}

fb_code fb_markup_report(fb_markup *markup, fb_error *err) {
    if (markup->first_rejected_id) return report_rejected(markup, err);
    fb_code code = warn_about_unparsed_strings(markup, err);
    return code == FB_OK ? warn_about_missing_characters(markup, err) : code;
}

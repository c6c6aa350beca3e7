/* The checks of `fontbake lint` on translation files. Internal, like fontbake_internal.h. */
#ifndef FONTBAKE_LINT_H
#define FONTBAKE_LINT_H

#include "fontbake.h"

/* Its strings are valid only during the callback. */
typedef struct fb_entry_diagnostic {
    const char *code; /* placeholder_mismatch, tag_mismatch, color_mismatch, plural_form_missing or untranslated. */
    const char *id;
    const char *file; /* For an entry that the language's files lack, the source file. */
    size_t line;      /* From 1, or 0 if the format has no lines. */
    const char *text; /* What follows the quoted id in a sentence: "lacks the source text's %s". */
} fb_entry_diagnostic;

/* Returns false if memory runs out. */
typedef bool fb_entry_diagnostic_fn(void *user, const fb_entry_diagnostic *diagnostic);

typedef struct fb_translation_check {
    const fb_params *params; /* The atlas's: they give the language and the message syntax. */
    const fb_translation *const *files;
    size_t file_count;
    /* The files of the source language, if any. A template or a source-language file in `files` is a source too. */
    const fb_translation *const *source_files;
    size_t source_file_count;
    const char *source_language;
    fb_entry_diagnostic_fn *report;
    void *user;
} fb_translation_check;

fb_code fb_check_translations(const fb_translation_check *check, fb_error *err);

/* Whether the file is in the atlas's language, and so is not a template or a fallback. */
bool fb_is_in_atlas_language(const fb_params *params, const fb_translation *file);

#endif

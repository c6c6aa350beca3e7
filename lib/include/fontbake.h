/* libfontbake: fonts and parameter JSON in, the files of a glyph atlas out.
 *
 * The library keeps no mutable global state and writes no files. Any function may be called from any thread; an
 * object may be shared between threads as long as all of them take it as const.
 *
 * A function that can fail returns an fb_code and, when err is not NULL, fills *err. Its output arguments are then
 * untouched. Every fb_*_destroy accepts NULL. Text is UTF-8. */
#ifndef FONTBAKE_H
#define FONTBAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define FB_API __attribute__((visibility("default")))
#else
#define FB_API
#endif

#define FB_VERSION "0.3.0"

/* Bytes in a font id, a key or a fingerprint: a SHA-256 as 64 lower-case hex digits, and a NUL. */
#define FB_HASH_SIZE 65

/* ---- Errors ---- */

/* New codes are only ever added at the end. */
typedef enum fb_code {
    FB_OK,
    FB_UNREADABLE, /* Broken JSON, or text that is not UTF-8. */
    FB_INVALID,    /* A parameter is unknown, out of range or cannot apply. */
    FB_BAD_FONT,   /* Not a font, or a damaged one. */
    FB_MISSING,    /* Characters that had to be present are in no font. */
    FB_NO_ROOM,    /* The glyphs do not fit the pages allowed. */
    FB_LIMIT,      /* The result would pass a limit of the library or of an output format. */
    FB_TOO_LARGE,  /* An input passes a size limit. */
    FB_NO_MEMORY,
    FB_CANCELLED, /* The progress callback asked to stop. */
    FB_INTERNAL
} fb_code;

typedef struct fb_error {
    fb_code code;
    char field[128];    /* A JSON pointer into the parameters, such as "/page/size"; empty if none is at fault. */
    char message[512];  /* The cause and what would work. Valid UTF-8; later lines list the affected items. */
    char details[8192]; /* For fb_error_describe: a JSON object, or empty. */
} fb_error;

/* A stable name for programs, such as "no_room". */
FB_API const char *fb_code_name(fb_code code);

/* Gives an error as a diagnostic, the JSON object of docs/reference/diagnostics.md: its values, affected items and fix,
 * and a message that lists more items than error->message has room for. Release *json with fb_free. */
FB_API fb_code fb_error_describe(const fb_error *error, char **json, fb_error *err);

/* ---- The library ---- */

/* The version of the library in use, which may be later than the FB_VERSION compiled against. */
FB_API const char *fb_version(void);

/* Names everything but the inputs that shapes a bake's bytes: the bake revision and the libraries' versions. */
FB_API fb_code fb_engine_fingerprint(char fingerprint[FB_HASH_SIZE], fb_error *err);

/* The instruction set that draws distance fields here: "scalar", "sse2", "avx2", "avx512" or "neon". The
 * environment variable FONTBAKE_SIMD caps it. Output does not depend on it. */
FB_API const char *fb_simd_name(void);

/* The SHA-256 of some bytes: what a font's id and a file's sha256 are. */
FB_API void fb_hash(const void *data, size_t size, char hex[FB_HASH_SIZE]);

/* Releases memory that a function below hands to its caller. */
FB_API void fb_free(void *memory);

/* ---- Parameters. None of these functions reads a font. ---- */

typedef struct fb_params fb_params;

#define FB_MAX_PARAMS_BYTES (16u << 20) /* The JSON and all added text together. */

/* Reads parameter JSON (docs/reference/parameters.md). The font may be set afterwards. */
FB_API fb_code fb_params_parse(const char *json, size_t size, fb_params **out, fb_error *err);
FB_API void fb_params_destroy(fb_params *params);

/* Sets "font". Fails if the JSON named a different one. */
FB_API fb_code fb_params_set_font(fb_params *params, const char *font_id, fb_error *err);

/* Appends a font to "fallback", unless that names it already. */
FB_API fb_code fb_params_add_fallback(fb_params *params, const char *font_id, fb_error *err);

/* Adds the characters of a text file to the charset: fb_translation_read without options or warnings, and then
 * fb_params_add_translation. Errors quote file_name, and a refused file adds nothing. */
FB_API fb_code fb_params_add_text(fb_params *params, const char *file_name, const void *bytes, size_t size,
                                  fb_error *err);

/* The fonts that a bake needs, the main one first. The count is 0 while no main font is set. */
FB_API size_t fb_params_font_count(const fb_params *params);
FB_API const char *fb_params_font_id(const fb_params *params, size_t index);

/* The stem of the output files' names. */
FB_API const char *fb_params_name(const fb_params *params);

/* One compact JSON text for all parameters that mean the same, which parses back to them. Fails if no font is set or
 * nothing is asked for. Release *json with fb_free. */
FB_API fb_code fb_params_canonical(const fb_params *params, char **json, fb_error *err);

/* The cache key of a bake, from fb_params_canonical's text and fb_engine_fingerprint's. */
FB_API void fb_bake_key(const char *canonical_params, const char *fingerprint, char key[FB_HASH_SIZE]);

/* The parameters' JSON Schema. Release *json with fb_free. */
FB_API fb_code fb_params_schema(char **json, fb_error *err);

/* ---- Inputs: the files that parameters name by their ids ---- */

/* New kinds are only ever added at the end. */
typedef enum fb_input_kind { FB_INPUT_FONT, FB_INPUT_LOCK, FB_INPUT_IMAGE } fb_input_kind;

/* "font", "lock" or "image"; NULL past the last kind. */
FB_API const char *fb_input_kind_name(fb_input_kind kind);
/* The reverse. False if no kind has that name. */
FB_API bool fb_input_kind_find(const char *name, fb_input_kind *kind);

/* A place in the parameters that names an input. */
typedef struct fb_input_ref {
    fb_input_kind kind;
    char id[FB_HASH_SIZE];
    char pointer[128]; /* A JSON pointer, such as "/fallback/0". */
} fb_input_ref;

/* Every such place, the main font first. One id may stand in several. Release *inputs with fb_free. */
FB_API fb_code fb_params_inputs(const fb_params *params, fb_input_ref **inputs, size_t *count, fb_error *err);

/* Sets "lock". Fails if the JSON named a different one, or if a lock cannot apply; params are then only to destroy. */
FB_API fb_code fb_params_set_lock(fb_params *params, const char *lock_id, fb_error *err);

/* Told the text that stands at a place. place->id holds it if it is an id, and is otherwise empty. An id left there
 * replaces the text. Any code but FB_OK ends the walk, and is returned. */
typedef fb_code fb_input_place_fn(void *user, const char *text, fb_input_ref *place, fb_error *err);

/* For parameter JSON that names inputs in some other way, such as by their paths: calls visit for each string that
 * stands where an id may, and gives the JSON with the ids put in. It checks only the syntax, so the JSON may be a part
 * of the parameters. Release *out, which ends with a NUL, with fb_free. */
FB_API fb_code fb_params_resolve_inputs(const char *json, size_t size, fb_input_place_fn *visit, void *user, char **out,
                                        fb_error *err);

/* An input's file, for a bake. All of it is borrowed. */
typedef struct fb_input_data {
    const char *id; /* What fb_hash gives for the bytes. It is taken on trust. */
    const void *data;
    size_t size;
} fb_input_data;

/* Checks a PNG file by decoding it, and describes it as JSON: {id, size, width, height}. Release *json with fb_free. */
FB_API fb_code fb_image_describe(const fb_input_data *file, char **json, fb_error *err);

/* ---- Translation files (docs/reference/translation-files.md) ---- */

/* The entries of one file: what a player could see, with escapes decoded. */
typedef struct fb_translation fb_translation;

#define FB_MAX_TRANSLATION_BYTES (64u << 20) /* Of each file. */

/* An option whose value is NULL counts as not given. */
typedef struct fb_option {
    const char *name, *value;
} fb_option;

/* Reads a file in the format that file_name's ending names, or else as plain text. The options are "column", of a
 * table or string catalogue, "encoding", a name that ICU knows, and "shape", which is "true" for a file whose entries
 * are to be strings. Messages quote file_name. The result borrows nothing. */
FB_API fb_code fb_translation_read(const char *file_name, const void *bytes, size_t size, const fb_option *options,
                                   size_t option_count, fb_translation **out, fb_error *err);
FB_API void fb_translation_destroy(fb_translation *translation);

FB_API const char *fb_translation_file_name(const fb_translation *translation);
FB_API bool fb_translation_is_shaped(const fb_translation *translation);

/* The entries, in the file's order; past the last one come NULL and 0. Each plural form is an entry, and a key is
 * "context|id[form]" with the parts that it has: a line of plain text has none. Lines count from 1, and are 0 in a
 * binary file. */
FB_API size_t fb_translation_count(const fb_translation *translation);
FB_API const char *fb_translation_key(const fb_translation *translation, size_t entry);
FB_API const char *fb_translation_text(const fb_translation *translation, size_t entry);
FB_API size_t fb_translation_line(const fb_translation *translation, size_t entry);

/* Finds the first entry that adds a character to a charset. False if none does. */
FB_API bool fb_translation_find(const fb_translation *translation, uint32_t codepoint, size_t *entry);

/* Where a character is first used. */
typedef struct fb_place {
    uint32_t codepoint;
    char character[5];     /* The same in UTF-8. */
    const char *file_name; /* Its translation's own, or NULL if none has the character. */
    size_t line;           /* The entry's, or 0. */
    char key[128];         /* The entry's, cut and ended with "…" if it is longer. */
} fb_place;

#define FB_MAX_PLACES 1000

/* Gives the places of code points that come in rising order, such as a bake's missing ones: by file and entry, and
 * those that no file has last. It stops at FB_MAX_PLACES. Release *places with fb_free. */
FB_API fb_code fb_locate_characters(const fb_translation *const *files, size_t file_count, const uint32_t *codepoints,
                                    size_t count, fb_place **places, size_t *place_count, fb_error *err);

/* These name the file, so they are no part of an atlas: show them beside its warnings. */
FB_API size_t fb_translation_warning_count(const fb_translation *translation);
FB_API const char *fb_translation_warning_code(const fb_translation *translation, size_t index);
FB_API const char *fb_translation_warning_message(const fb_translation *translation, size_t index);

#define FB_ADVICE_SIZE 640

/* Whether a file that was read without "shape" has letters or emoji sequences that need it. If so, advice names the
 * first such entry, and quotes `how`, which tells the program's user how to set that option. */
FB_API bool fb_translation_advise_shaping(const fb_translation *translation, const char *how,
                                          char advice[FB_ADVICE_SIZE]);

/* The file's warnings as a JSON array of diagnostics. Unless how_to_shape is NULL, fb_translation_advise_shaping's
 * advice is among them. Release *json with fb_free. */
FB_API fb_code fb_translation_describe_warnings(const fb_translation *translation, const char *how_to_shape,
                                                char **json, fb_error *err);

/* A bake knows only the ids of its strings. Given a JSON array of diagnostics, this returns it with the file and line
 * of each item that came from one of the files, in the messages too. Release *out with fb_free. */
FB_API fb_code fb_locate_diagnostics(const fb_translation *const *files, size_t file_count, const char *json,
                                     size_t size, char **out, fb_error *err);

/* fb_params_parse with translation files: the entries of those read with "shape" join the strings, and the characters
 * of the others join the charset. A file read without that option is shaped too if it needs it. The files also give
 * "language", "messages" and "catalogs" (docs/reference/translation-files.md). Fails if an id has two different texts.
 */
FB_API fb_code fb_params_parse_with(const char *json, size_t size, const fb_translation *const *files, size_t count,
                                    fb_params **out, fb_error *err);

/* Adds the entries' characters to the charset. The parameters keep nothing else of the file, not even its name. A file
 * that was read with "shape" is refused. */
FB_API fb_code fb_params_add_translation(fb_params *params, const fb_translation *translation, fb_error *err);

/* ---- Fonts ---- */

typedef struct fb_font fb_font;

/* Wraps a font file's bytes, which must outlive the font. They are first parsed when described or baked.
 * known_id spares hashing them when the caller has their SHA-256 already; otherwise pass NULL. */
FB_API fb_code fb_font_create(const void *data, size_t size, const char *known_id, fb_font **out, fb_error *err);
FB_API void fb_font_destroy(fb_font *font);
FB_API const char *fb_font_id(const fb_font *font);
/* The font as fb_bake_inputs takes it, which lasts as long as the font. */
FB_API fb_input_data fb_font_input(const fb_font *font);

/* Checks the file and describes it as JSON: {id, size, faces}. Release *json with fb_free. */
FB_API fb_code fb_font_describe(const fb_font *font, char **json, fb_error *err);

#define FB_EXACT_MATCH 7

/* How well the font's best face suits a name, which is a family's as Windows lists it or a face's own: from 0, if no
 * face has that name or the file is no font, to FB_EXACT_MATCH. *face is set unless it is 0. */
FB_API int fb_font_match(const fb_font *font, const char *family, bool bold, bool italic, int32_t *face);

/* ---- Other tools' settings (docs/guides/from-bmfont-and-hiero.md) ---- */

#define FB_MAX_SETTINGS_BYTES (4u << 20)

/* Returns the bytes of the image that the settings name by this path, which must last until the next call, or NULL. */
typedef const void *fb_import_image_fn(void *user, const char *path, size_t *size);

/* Line heights, gradients and the places of icons depend on these. Any may be NULL; a note then says what is lost. */
typedef struct fb_import_files {
    const fb_font *font;
    fb_import_image_fn *image;
    void *user;
} fb_import_files;

/* Converts a BMFont .bmfc or a Hiero .hiero file to JSON: {tool, font: {family, file, bold, italic}, params, notes:
 * [{setting, value, line, message}]}. params has no font, and names icons' images by their paths. The notes name each
 * setting that is not carried over. Call it without files, which may be NULL, to learn which font is wanted. Release
 * *json with fb_free. */
FB_API fb_code fb_import_settings(const void *bytes, size_t size, const fb_import_files *files, char **json,
                                  fb_error *err);

/* The same for a file in a named encoding, such as "windows-1252", which may be NULL. A byte-order mark overrides it.
 */
FB_API fb_code fb_import_settings_with_encoding(const void *bytes, size_t size, const char *encoding,
                                                const fb_import_files *files, char **json, fb_error *err);

/* ---- Baking ---- */

/* How to run a bake. Nothing in it changes the result. */
typedef struct fb_runner fb_runner;

/* Told the stage under way and the share of the whole bake that is done, 0 to 1, never falling. Called on the thread
 * that called fb_bake, at least once a stage. Return false to cancel. */
typedef bool fb_progress_fn(void *user, const char *stage, double done);

FB_API fb_code fb_runner_create(fb_runner **out, fb_error *err);
FB_API void fb_runner_destroy(fb_runner *runner);
/* 0, the default, uses every core that the process may run on. */
FB_API void fb_runner_set_threads(fb_runner *runner, unsigned threads);
FB_API void fb_runner_set_progress(fb_runner *runner, fb_progress_fn *progress, void *user);

/* Told all the code points that are in no font, in rising order, if there are any: also when the bake then fails with
 * FB_MISSING, whose message has room for only a few. Called at most once, on the thread that called fb_bake. The list
 * lasts for the call. */
typedef void fb_missing_fn(void *user, const uint32_t *codepoints, size_t count);
FB_API void fb_runner_set_missing(fb_runner *runner, fb_missing_fn *missing, void *user);

typedef struct fb_atlas fb_atlas;

/* One output file, owned by its atlas. Fields may be added at the end. */
typedef struct fb_file {
    const char *name;
    const char *media_type;
    const uint8_t *data;
    size_t size;
    char sha256[FB_HASH_SIZE];
    /* Its name in `formats`, or else "png", "strings", "text", "gdscript", "godot-import", "unity", "unity-meta"
     * or "manifest". */
    const char *format;
} fb_file;

/* fonts holds, in any order, every font that params names. runner may be NULL. The atlas borrows nothing. */
FB_API fb_code fb_bake(const fb_params *params, const fb_font *const *fonts, size_t font_count, const fb_runner *runner,
                       fb_atlas **out, fb_error *err);
/* Chooses, sizes and packs the glyphs exactly as fb_bake would, and stops before drawing them. The atlas tells what the
 * bake would come to, but has no files; its manifest and layout are NULL. Drawing and writing can still add warnings,
 * or meet a limit. Preshaping comes later too, so its characters, which take no room on the pages, are not listed. */
FB_API fb_code fb_measure(const fb_params *params, const fb_font *const *fonts, size_t font_count,
                          const fb_runner *runner, fb_atlas **out, fb_error *err);
/* The same two for parameters that name inputs of any kind. inputs holds them all, fonts too, in any order. */
FB_API fb_code fb_bake_inputs(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                              const fb_runner *runner, fb_atlas **out, fb_error *err);
FB_API fb_code fb_measure_inputs(const fb_params *params, const fb_input_data *inputs, size_t input_count,
                                 const fb_runner *runner, fb_atlas **out, fb_error *err);
FB_API void fb_atlas_destroy(fb_atlas *atlas);

FB_API const char *fb_atlas_key(const fb_atlas *atlas);

/* NAME.manifest.json, which lists the other files and is not counted among them. */
FB_API const fb_file *fb_atlas_manifest(const fb_atlas *atlas);

/* The pages and descriptors, in the manifest's order. */
FB_API size_t fb_atlas_file_count(const fb_atlas *atlas);
FB_API const fb_file *fb_atlas_file(const fb_atlas *atlas, size_t index);

/* The manifest's warnings. */
FB_API size_t fb_atlas_warning_count(const fb_atlas *atlas);
FB_API const char *fb_atlas_warning_code(const fb_atlas *atlas, size_t index);
FB_API const char *fb_atlas_warning_message(const fb_atlas *atlas, size_t index);
/* The same as a JSON array of diagnostics (docs/reference/diagnostics.md). Release *json with fb_free. */
FB_API fb_code fb_atlas_describe_warnings(const fb_atlas *atlas, char **json, fb_error *err);

/* The layout file, from which fb_typeface_create lays out text. Every bake has one. The manifest lists a copy,
 * NAME.layout, only if `formats` has "layout". */
FB_API const fb_file *fb_atlas_layout(const fb_atlas *atlas);

#define FB_LAYOUT_FILE_NAME "layout"

/* ---- What a bake came to. All of it lasts as long as the atlas; an index past the end gives NULL or 0. ---- */

/* One size at which the glyphs are baked. Other lengths are em, and y points up. Fields may be added at the end. */
typedef struct fb_baked_size {
    double pixels; /* Per em: `size` times a scale, or what "fit" or "auto" found. */
    double line_height, ascender, descender, underline_y, underline_thickness;
} fb_baked_size;

#define FB_NO_CODEPOINT UINT32_MAX
/* In place of a font's number, for an icon. Its index is then its code point. */
#define FB_ICON_FONT 255

/* A character, or a glyph that has none, at one size. Fields may be added at the end. */
typedef struct fb_baked_glyph {
    uint32_t codepoint; /* Or FB_NO_CODEPOINT. */
    uint32_t font;      /* As fb_params_font_id counts them, or FB_ICON_FONT. */
    uint32_t index;     /* The font's own number for the glyph. */
    uint32_t page;
    double advance;        /* In em. */
    int32_t left, top;     /* Texels from the pen on the baseline to the rectangle's top left corner; y points up. */
    int32_t x, y;          /* That corner, from the page's top left one. */
    int32_t width, height; /* With padding, range and effects. 0 without ink, except in a grid. */
    bool colored;          /* It has colours of its own, and is not to be tinted. */
    /* To add to left and top. Only a field with "effort": "best" has them, if all its formats hold fractions. */
    float shift_x, shift_y;
} fb_baked_glyph;

FB_API size_t fb_atlas_page_count(const fb_atlas *atlas);
/* In texels; all pages are one size. */
FB_API void fb_atlas_page_size(const fb_atlas *atlas, uint32_t *width, uint32_t *height);

/* The distinct sizes, the smallest first. There is at least one. */
FB_API size_t fb_atlas_size_count(const fb_atlas *atlas);
FB_API const fb_baked_size *fb_atlas_size(const fb_atlas *atlas, size_t index);

/* The characters by code point, and then the glyphs without one. Every size has the same. */
FB_API size_t fb_atlas_glyph_count(const fb_atlas *atlas);
FB_API const fb_baked_glyph *fb_atlas_glyph(const fb_atlas *atlas, size_t size_index, size_t index);
/* The same glyph in the outline layer; NULL unless the atlas was baked with mode "layer". */
FB_API const fb_baked_glyph *fb_atlas_outline_glyph(const fb_atlas *atlas, size_t size_index, size_t index);

/* The kerning pairs, by first and then second code point. Returns what the pair adds to the advance, in em. */
FB_API size_t fb_atlas_kerning_count(const fb_atlas *atlas);
FB_API double fb_atlas_kerning(const fb_atlas *atlas, size_t index, uint32_t *first, uint32_t *second);

/* The code points that were asked for and are in no font, in rising order. */
FB_API const uint32_t *fb_atlas_missing(const fb_atlas *atlas, size_t *count);

/* One size in the format `json`, but without atlas.pages: for a program that names the pages itself. Any atlas gives
 * it, whatever its formats. Release *json with fb_free. */
FB_API fb_code fb_atlas_json(const fb_atlas *atlas, size_t size_index, char **json, fb_error *err);

/* ---- Several fonts on shared pages ---- */

/* Adds a font to the atlas that params describes, with the fonts, size, metrics, effects, charset and strings of
 * `style`. Its descriptors are NAME.STYLE.fnt and so on, where STYLE is `name`: up to 24 of a-z, 0-9 and _. It
 * starts with a letter. The parameters of the pages and formats must be equal in both, so add styles last. Takes
 * ownership of `style`, also on failure. Unlike a member of "family", such a style is not in the canonical parameters,
 * and no tag selects it. For both, fb_params_inputs lists the fonts, whereas fb_params_font_id, fb_atlas_layout and the
 * sizes, glyphs and kerning above describe the first font only. */
FB_API fb_code fb_params_add_style(fb_params *params, const char *name, fb_params *style, fb_error *err);
/* fb_atlas_json for any font: 0 is the first, then the family by name, then the added styles in order. */
FB_API fb_code fb_atlas_font_json(const fb_atlas *atlas, size_t font_index, size_t size_index, char **json,
                                  fb_error *err);

/* ---- For a program that puts the glyphs of several bakes on a page of its own ---- */

/* In texels, from the page's top left corner. */
typedef struct fb_rectangle {
    int32_t x, y, width, height;
} fb_rectangle;

/* Finds each rectangle's x and y on one page, and that page's size, by `page`, `spacing` and `gutter`. */
FB_API fb_code fb_pack_page(const fb_params *params, fb_rectangle *rectangles, size_t count, fb_rectangle *page,
                            fb_error *err);

/* Rows from the top down, without gaps. */
typedef struct fb_texels {
    const uint8_t *data;
    int32_t width, height;
    int32_t channels; /* A byte each: 1 is grey, 3 RGB and 4 RGBA. */
} fb_texels;

/* Encodes them as a bake does its pages. Release *png with fb_free. */
FB_API fb_code fb_png_create(const fb_texels *texels, uint8_t **png, size_t *size, fb_error *err);

/* Raw bytes and little-endian floats start with the row at the layout's yOrigin. */
typedef enum fb_arfont_encoding { FB_ARFONT_PNG, FB_ARFONT_BYTES, FB_ARFONT_FLOATS } fb_arfont_encoding;

typedef struct fb_arfont_image {
    const void *data;
    size_t size;
    fb_arfont_encoding encoding;
    uint32_t channels;
} fb_arfont_image;

/* Makes an Artery Font file of a layout in the format `json`, which may have `variants`, and its pages. Release *arfont
 * with fb_free. */
FB_API fb_code fb_arfont_create(const char *json, size_t json_size, const fb_arfont_image *images, size_t image_count,
                                uint8_t **arfont, size_t *size, fb_error *err);

/* ---- Laying out text. Lengths are pixels, from the top left corner of the first line; y points down. ---- */

/* An atlas's glyphs and kerning at all its sizes, without the pages. */
typedef struct fb_typeface fb_typeface;

#define FB_PAGE_NAME_SIZE 96
#define FB_MAX_TEXT_SIZE 16384

/* Checks and copies a layout file's bytes, fresh or stored. */
FB_API fb_code fb_typeface_create(const void *layout, size_t size, fb_typeface **out, fb_error *err);
FB_API void fb_typeface_destroy(fb_typeface *typeface);

FB_API size_t fb_typeface_page_count(const fb_typeface *typeface);
/* In texels; all pages are one size. */
FB_API void fb_typeface_page_size(const fb_typeface *typeface, uint32_t *width, uint32_t *height);
/* The name of the page's PNG file. */
FB_API void fb_typeface_page_name(const fb_typeface *typeface, uint32_t page, char name[FB_PAGE_NAME_SIZE]);

/* Settings, and the string last laid out with them. */
typedef struct fb_text fb_text;

/* One glyph to draw. Fields may be added at the end. */
typedef struct fb_quad {
    float x, y, width, height;
    int32_t texel_x, texel_y, texel_width, texel_height; /* From the page's top left corner. */
    uint32_t page;
    size_t offset; /* Of its character in the string, in bytes. */
    bool outline;  /* It is of the outline layer, whose quads all come before the glyphs' own. */
} fb_quad;

/* Fields may be added at the end. */
typedef struct fb_text_metrics {
    double width, height; /* Of the lines: the longest advance, and their count times line_height. Ink may overhang. */
    double baseline;      /* From a line's top. */
    double line_height;
    double scale; /* Pixels to a texel. */
    size_t line_count;
} fb_text_metrics;

/* The typeface must outlive the text. */
FB_API fb_code fb_text_create(const fb_typeface *typeface, fb_text **out, fb_error *err);
FB_API void fb_text_destroy(fb_text *text);

/* Pixels per em, 1 to FB_MAX_TEXT_SIZE; by default the smallest baked size. Glyphs come from the smallest baked size
 * that is not below it, or else from the largest. */
FB_API fb_code fb_text_set_size(fb_text *text, double size, fb_error *err);
/* The size that is set, over the baked size that serves it. */
FB_API double fb_text_scale(const fb_text *text);
/* Wraps by Unicode's line-breaking rules, as `wrap` does, and cuts a word that is wider than `width` between grapheme
 * clusters. The default, 0, never wraps. */
FB_API fb_code fb_text_set_wrap_width(fb_text *text, double width, fb_error *err);
/* Rounds each advance and kerning amount, the baseline and the line height to whole pixels. At a baked size, quads
 * then lie exactly where the BMFont files put them. Off by default. */
FB_API void fb_text_set_snap(fb_text *text, bool snap);

/* Replaces the last result, with an empty one if it fails. LF, CRLF and Unicode's other line ends break lines, and a
 * tab is four spaces. Characters go left to right, kerned but not shaped. Time is linear in size. */
FB_API fb_code fb_text_lay_out(fb_text *text, const char *string, size_t size, fb_error *err);

/* The same for one of the bake's `strings`, by its id of `size` bytes; FB_INVALID if there is none. Its lines are not
 * wrapped, and those that run right to left end where the widest does. Snapping rounds each glyph's position. */
FB_API fb_code fb_text_lay_out_string(fb_text *text, const char *id, size_t size, fb_error *err);

/* The result, which lasts until the next laying out. A line's quads go from left to right; a space has none. */
FB_API const fb_text_metrics *fb_text_measures(const fb_text *text);
FB_API size_t fb_text_quad_count(const fb_text *text);
FB_API const fb_quad *fb_text_quad(const fb_text *text, size_t index);
/* The code points that the atlas lacks, each once, in the order met. They are shown as the missing-glyph box if
 * "notdef" baked it, and otherwise take no room. */
FB_API const uint32_t *fb_text_missing(const fb_text *text, size_t *count);

/* The part of the text's plane that a picture shows. */
typedef struct fb_frame {
    int32_t left, top, width, height;
} fb_frame;

/* The smallest frame that holds the lines and every quad. Fails with FB_LIMIT if fb_text_draw would. */
FB_API fb_code fb_text_frame(const fb_text *text, fb_frame *frame, fb_error *err);

/* The arguments of a preview (docs/reference/http.md). */
typedef struct fb_preview {
    const char *text;
    size_t length;      /* In bytes. */
    bool by_id;         /* text is the id of one of the bake's `strings`. */
    double size, width; /* As for fb_text_set_size and fb_text_set_wrap_width; 0 if not given. */
} fb_preview;

/* The most that the service and the command take for those. */
#define FB_MAX_PREVIEW_BYTES 4096
#define FB_MAX_PREVIEW_SIZE 1024
#define FB_MAX_PREVIEW_WIDTH 16384

/* A new text, laid out as previews are: snapped at a baked size, and not at others. */
FB_API fb_code fb_text_create_preview(const fb_typeface *typeface, const fb_preview *preview, fb_text **out,
                                      fb_error *err);

/* Returns the bytes of a page's PNG file, which must last until the next call, or NULL. */
typedef const void *fb_page_fn(void *user, uint32_t page, size_t *size);

/* Draws that frame in software, as an RGBA PNG with a clear background. fetch is asked once for each page that is
 * needed. Release *png with fb_free. */
FB_API fb_code fb_text_draw(const fb_text *text, fb_page_fn *fetch, void *user, uint8_t **png, size_t *size,
                            fb_error *err);

#ifdef __cplusplus
}
#endif

#endif

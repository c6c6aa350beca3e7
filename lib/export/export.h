/* A baked font as files. Each descriptor and each page encoding has its writer in a file here, and a row in formats.c.
 * One that `formats` can ask for also has a value of fb_format, and its name in params/table.c. */
#ifndef FB_EXPORT_EXPORT_H
#define FB_EXPORT_EXPORT_H

#include "atlas_data/atlas_data.h"
#include "base/buffer.h"

#define FB_MAX_FILE_BYTES ((size_t)512 << 20)

/* Writers are given an empty buffer, and their caller checks out->failed. */

/* Describes one size of the font. */
typedef fb_code fb_describe_fn(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err);

typedef void fb_describe_all_fn(const fb_baked_font *font, fb_buffer *out);

/* Writes one of several files, or leaves `out` empty if that file is not needed. Returns the file's distinguishing
 * name, or NULL. */
typedef const char *fb_describe_part_fn(const fb_baked_font *font, size_t index, fb_buffer *out);

/* The input for one page file. Pages are encoded in parallel. */
typedef struct fb_page_part {
    const fb_params *params;
    const fb_page *page;
    int32_t level;    /* 0 for an encoding that holds all levels in one file. */
    unsigned threads; /* The threads available for this page. The output must not depend on the count. */
    /* A slow encoder polls this, and stops if it returns false. May be NULL. */
    bool (*should_continue)(void *context);
    void *context;
} fb_page_part;

typedef fb_code fb_encode_fn(const fb_page_part *part, fb_buffer *out, fb_error *err);

/* Fails with FB_LIMIT if a format cannot hold the strike's glyphs, which are measured but have no pages yet. */
typedef fb_code fb_check_fn(const fb_baked_font *font, const fb_strike *strike, fb_error *err);

/* Fails with FB_LIMIT if a format cannot hold the pages, which are placed but not yet drawn. */
typedef fb_code fb_check_pages_fn(const fb_baked_font *font, fb_error *err);

/* A kind of file. */
typedef struct fb_exporter {
    const char *suffix, *media_type;
    fb_format format;        /* The value of `formats` that selects it. */
    bool file_per_level;     /* With encode: a file for each mip level of each page. */
    bool is_per_atlas;       /* With describe_all: called for the first font only. */
    bool needs_all_channels; /* It cannot be written from a page's alpha channel alone. */

    /* For a file that `formats` cannot select: its name, and whether other parameters imply it. */
    const char *name;
    bool (*is_implied)(const fb_params *params);

    /* It has one of these writers. */
    fb_encode_fn *encode;               /* A file for each page. */
    fb_describe_fn *describe;           /* A file for each size. */
    fb_describe_all_fn *describe_all;   /* One file for all sizes. */
    fb_describe_part_fn *describe_part; /* Up to count_parts files, as NAME.text.PART.po for the suffix .text.po. */
    size_t (*count_parts)(const fb_params *params);

    /* Either may be NULL. */
    fb_check_fn *check;
    fb_check_pages_fn *check_pages;
} fb_exporter;

/* In the order of their files. */
extern const fb_exporter fb_exporters[];
extern const size_t fb_exporter_count;

/* The page encoding whose file names appear in the descriptors. */
extern const fb_exporter *const fb_main_encoding;

const char *fb_exporter_get_name(const fb_exporter *exporter);
bool fb_exporter_is_enabled(const fb_exporter *exporter, const fb_params *params);

/* Whether all the files of a white page can be written from its alpha alone. */
bool fb_can_export_from_alpha(const fb_params *params);

/* The next exporter after `previous` that the parameters request, or NULL. Start with NULL. */
const fb_exporter *fb_get_next_exporter(const fb_params *params, const fb_exporter *previous);

/* Run `check` and `check_pages` of each requested exporter. */
fb_code fb_check_format_glyph_limits(const fb_baked_font *font, fb_error *err);
fb_code fb_check_format_page_limits(const fb_baked_font *font, fb_error *err);

fb_encode_fn fb_encode_png, fb_encode_ktx2, fb_encode_godot_import;
fb_describe_fn fb_write_json, fb_write_fnt, fb_write_xml, fb_write_csv, fb_write_fnt_binary, fb_write_fnt_json,
    fb_write_n64, fb_write_c, fb_write_gdscript, fb_write_arfont, fb_write_lvgl;
fb_describe_all_fn fb_write_strings, fb_write_text, fb_write_text_lua, fb_write_text_mjs;
fb_describe_part_fn fb_write_text_po;
size_t fb_count_catalogs(const fb_params *params);
fb_check_fn fb_check_fnt_binary, fb_check_n64, fb_check_c, fb_check_arfont, fb_check_lvgl;
fb_check_pages_fn fb_check_ktx2, fb_check_csv_pages, fb_check_fnt_binary_pages, fb_check_n64_pages, fb_check_c_pages;

fb_describe_all_fn fb_write_unity_asset, fb_write_unity_meta;
fb_check_fn fb_check_unity_glyphs;
fb_check_pages_fn fb_check_unity_size;

#endif

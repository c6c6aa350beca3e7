/* Every kind of file that a manifest can list. */
#include "boxes/measure.h"
#include "export/export.h"
#include "lock/lock.h"
#include "targets/target.h"
#include "text/layout_file.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define BINARY "application/octet-stream"

static bool is_always_implied(const fb_params *params) { return true; }

static bool has_strings(const fb_params *params) { return params->style.strings.count > 0; }

static bool has_texts(const fb_params *params) { return fb_is_preshaping(params) || params->style.messages; }

static bool has_lua_module(const fb_params *params) {
    return has_texts(params) && fb_get_engine(params->atlas.target)->syntax.text_module == FB_TEXT_MODULE_LUA;
}

static bool has_javascript_module(const fb_params *params) {
    return has_texts(params) && fb_get_engine(params->atlas.target)->syntax.text_module == FB_TEXT_MODULE_JAVASCRIPT;
}

static bool is_stable(const fb_params *params) { return params->atlas.stable; }

static bool needs_field_script(const fb_params *params) {
    return fb_get_engine(params->atlas.target)->needs_field_script && fb_type_is_field(params->atlas.type);
}

static bool is_for_unity(const fb_params *params) { return params->atlas.target == FB_TARGET_unity; }

const fb_exporter fb_exporters[] = {
    {".png", "image/png", .name = "png", .is_implied = is_always_implied, .encode = fb_encode_png,
     .file_per_level = true},
    {".ktx2", "image/ktx2", FB_FORMAT_KTX2, .encode = fb_encode_ktx2, .check_pages = fb_check_ktx2,
     .needs_all_channels = true},
    {".png.import", PLAIN_TEXT, .name = "godot-import", .is_implied = needs_field_script,
     .encode = fb_encode_godot_import},
    {".json", "application/json", FB_FORMAT_JSON, .describe = fb_write_json},
    {".fnt", PLAIN_TEXT, FB_FORMAT_FNT, .describe = fb_write_fnt},
    {".xml", "application/xml", FB_FORMAT_XML, .describe = fb_write_xml},
    {".csv", "text/csv", FB_FORMAT_CSV, .describe = fb_write_csv, .check_pages = fb_check_csv_pages},
    {".bin.fnt", BINARY, FB_FORMAT_FNT_BINARY, .describe = fb_write_fnt_binary, .check = fb_check_fnt_binary,
     .check_pages = fb_check_fnt_binary_pages},
    {".fnt.json", "application/json", FB_FORMAT_FNT_JSON, .describe = fb_write_fnt_json},
    {".n64font", BINARY, FB_FORMAT_N64, .describe = fb_write_n64, .check = fb_check_n64,
     .check_pages = fb_check_n64_pages, .needs_all_channels = true},
    {".h", PLAIN_TEXT, FB_FORMAT_C, .describe = fb_write_c, .check = fb_check_c, .check_pages = fb_check_c_pages,
     .needs_all_channels = true},
    {".arfont", BINARY, FB_FORMAT_ARFONT, .describe = fb_write_arfont, .check = fb_check_arfont},
    {".c", PLAIN_TEXT, FB_FORMAT_LVGL, .describe = fb_write_lvgl, .check = fb_check_lvgl},
    {".gd", PLAIN_TEXT, .name = "gdscript", .is_implied = needs_field_script, .describe = fb_write_gdscript},
    {".asset", PLAIN_TEXT, .name = "unity", .is_implied = is_for_unity, .describe_all = fb_write_unity_asset,
     .is_per_atlas = true, .check = fb_check_unity_glyphs, .check_pages = fb_check_unity_size},
    {".asset.meta", PLAIN_TEXT, .name = "unity-meta", .is_implied = is_for_unity, .describe_all = fb_write_unity_meta,
     .is_per_atlas = true},
    {".layout", BINARY, FB_FORMAT_LAYOUT, .describe_all = fb_write_layout_file},
    {".messages.json", "application/json", FB_FORMAT_MESSAGES, .describe_all = fb_write_messages_json},
    {".strings.json", "application/json", .name = "strings", .is_implied = has_strings,
     .describe_all = fb_write_strings},
    {".text.json", "application/json", .name = "text", .is_implied = has_texts, .describe_all = fb_write_text},
    {".text.lua", PLAIN_TEXT, .name = "text-lua", .is_implied = has_lua_module, .describe_all = fb_write_text_lua},
    {".text.mjs", "text/javascript; charset=utf-8", .name = "text-mjs", .is_implied = has_javascript_module,
     .describe_all = fb_write_text_mjs},
    {".text.po", PLAIN_TEXT, .name = "text-po", .is_implied = fb_is_preshaping, .describe_part = fb_write_text_po,
     .count_parts = fb_count_catalogs},
    {".lock", PLAIN_TEXT, .name = "lock", .is_implied = is_stable, .describe_all = fb_write_lock, .is_per_atlas = true},
};

const size_t fb_exporter_count = FB_COUNT_OF(fb_exporters);

const fb_exporter *const fb_main_encoding = &fb_exporters[0];

const char *fb_exporter_get_name(const fb_exporter *exporter) {
    return exporter->is_implied ? exporter->name : fb_get_format_name(exporter->format);
}

bool fb_exporter_is_enabled(const fb_exporter *exporter, const fb_params *params) {
    return exporter->is_implied ? exporter->is_implied(params) : fb_params_has_format(params, exporter->format);
}

bool fb_can_export_from_alpha(const fb_params *params) {
    for (const fb_exporter *exporter = fb_exporters; exporter < fb_exporters + fb_exporter_count; exporter++)
        if (exporter->needs_all_channels && fb_exporter_is_enabled(exporter, params)) return false;
    return params->atlas.mipmaps == 0 && params->atlas.effort == FB_EFFORT_FAST;
}

const fb_exporter *fb_get_next_exporter(const fb_params *params, const fb_exporter *previous) {
    for (const fb_exporter *next = previous ? previous + 1 : fb_exporters; next < fb_exporters + fb_exporter_count;
         next++)
        if (fb_exporter_is_enabled(next, params)) return next;
    return NULL;
}

fb_code fb_check_format_glyph_limits(const fb_baked_font *font, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t strike = 0; strike < fb_count_all_strikes(font); strike++)
        for (const fb_exporter *exporter = NULL;
             code == FB_OK && (exporter = fb_get_next_exporter(font->params, exporter));)
            if (exporter->check) code = exporter->check(font, &font->strikes[strike], err);
    return code;
}

fb_code fb_check_format_page_limits(const fb_baked_font *font, fb_error *err) {
    fb_code code = FB_OK;
    for (const fb_exporter *exporter = NULL;
         code == FB_OK && (exporter = fb_get_next_exporter(font->params, exporter));)
        if (exporter->check_pages) code = exporter->check_pages(font, err);
    return code;
}

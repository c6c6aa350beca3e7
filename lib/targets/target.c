/* The list of engines, and the defaults and checks that apply to all of them. */
#include "targets/target.h"

#include "params/table.h"
#include "targets/constraints.h"

const fb_engine *fb_get_engine(fb_target target) {
#define ENGINE_ADDRESS(name) &fb_engine_##name,
    static const fb_engine *const engines[] = {FB_FOR_EACH_TARGET(ENGINE_ADDRESS)};
    static const fb_engine no_engine = {0};
    return target == FB_TARGET_NONE ? &no_engine : engines[target];
}

fb_params fb_get_target_defaults(const fb_params *params) {
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    fb_params defaults = fb_params_defaults;
    /* A BMFont file can identify the strings' glyphs only by private-use characters. */
    defaults.style.preshape = params->style.strings.count > 0 && (params->atlas.formats & FB_BMFONT_FORMATS) != 0;
    /* A catalogue is written as a PO file, and printf accepts argument numbers. */
    defaults.style.number_placeholders =
        engine->syntax.reads_argument_numbers || (params->style.catalogs && !engine->syntax.formats_catalogs_itself);
    if (params->atlas.target == FB_TARGET_NONE) return defaults;
    defaults.atlas.formats = fb_type_is_field(params->atlas.type) ? engine->field_formats : engine->bitmap_formats;
    defaults.atlas.page.max_count = fb_engine_loads_one_page(engine, params->atlas.type);
    defaults.style.kerning = !engine->ignores_kerning;
    defaults.style.preshape |= !engine->disables_preshape;
    if (engine->adjust_defaults) engine->adjust_defaults(&defaults);
    return defaults;
}

static fb_code check_bmp_limit(const fb_engine *engine, const fb_params *params, const fb_repertoire *repertoire,
                               fb_error *err) {
    fb_examples rejected = {0};
    size_t icon_count = 0;
    for (size_t i = 0; i < repertoire->characters.count; i++) {
        uint32_t codepoint = repertoire->characters.items[i].codepoint;
        if (codepoint <= UINT16_MAX) continue;
        fb_examples_add_codepoint(&rejected, codepoint);
        icon_count += fb_icons_find(&params->style.icons, codepoint) != NULL;
    }
    if (rejected.count == 0) return FB_OK;
    bool are_icons = icon_count == rejected.count;
    return fb_report_error(
        err, FB_INVALID,
        (fb_diagnostic){
            .code = "characters_beyond_bmp",
            .field = are_icons ? "/icons" : "/charset",
            .message = are_icons
                           ? "{engine} cannot draw characters above U+FFFF; give lower codes to {characters of count}"
                           : "{engine} cannot draw characters above U+FFFF; leave out {characters of count}",
            .values = FB_JSON("{so sI ss}", "characters", fb_examples_to_json(&rejected), "count",
                              (json_int_t)rejected.count, "engine", engine->name),
        });
}

fb_code fb_check_target_repertoire(const fb_params *params, const fb_repertoire *repertoire, fb_warnings *warnings,
                                   fb_error *err) {
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    fb_code code = engine->is_bmp_only ? check_bmp_limit(engine, params, repertoire, err) : FB_OK;
    if (code == FB_OK && engine->shaderless_types >> params->atlas.type & 1)
        code = fb_report_warning(
            warnings, err,
            (fb_diagnostic){
                .code = "needs_shader",
                .field = "/type",
                .message = "{engine} loads type {type}, but draws it only with a shader of yours",
                .values = FB_JSON("{ss ss}", "engine", engine->name, "type", fb_get_type_name(params->atlas.type)),
            });
    if (code == FB_OK && engine->ignores_kerning && params->style.kerning)
        code = fb_report_warning(warnings, err,
                                 (fb_diagnostic){
                                     .code = "kerning_ignored",
                                     .field = "/kerning",
                                     .message = "{engine} does not apply kerning pairs",
                                     .values = FB_JSON("{ss}", "engine", engine->name),
                                     .fix = FB_JSON("{sb}", "kerning", false),
                                 });
    return code;
}

fb_code fb_check_target_atlas(const fb_baked_font *font, const fb_kerning_pairs *omitted_pairs, fb_warnings *warnings,
                              fb_error *err) {
    const fb_engine *engine = fb_get_engine(font->params->atlas.target);
    json_t *values = fb_describe_kerning_outliers(engine, font, omitted_pairs, 0, 0);
    fb_code code = FB_OK;
    if (values)
        code = fb_report_warning(
            warnings, err,
            (fb_diagnostic){
                .code = "kerning_lost",
                .field = "/target",
                .message = "{engine} cannot apply kerning, so {count} pair{count? is|s are} drawn without it, such as "
                           "{pair}, which the font moves by {amount} px at size {size}",
                .values = values,
            });
    for (size_t i = 0; code == FB_OK && i < FB_MAX_ENGINE_CHECKS && engine->checks[i]; i++)
        code = engine->checks[i](engine, font, warnings, err);
    return code;
}

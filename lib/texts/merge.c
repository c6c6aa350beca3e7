/* Decides what each translation file gives. The entries go into the JSON before it is parsed, since the defaults and
 * the rules depend on whether there are strings. */
#include "diagnostics/diagnostic.h"
#include "params/table.h"
#include "shaping/shaping.h"
#include "targets/target.h"
#include "texts/texts.h"

#include <stdlib.h>

/* The parameters that decide the files' roles. */
typedef struct role_options {
    char language[FB_LANGUAGE_SIZE];
    bool has_module, allows_preshape;
    bool has_boxes;   /* Every keyed text is then measured. */
    fb_family family; /* Empty unless preshaping would resolve its tags. */
} role_options;

static fb_code parse_json(const json_t *root, fb_params **out, fb_error *err) {
    char *text = json_dumps(root, JSON_COMPACT | JSON_ENCODE_ANY);
    fb_code code = text ? fb_params_parse(text, strlen(text), out, err) : fb_fail_memory(err);
    free(text);
    return code;
}

/* The default of `preshape` depends on the target and the formats. Errors are left to fb_params_parse. */
static void read_family_names(json_t *root, fb_target target, fb_family *family) {
    json_t *members = json_object_get(root, "family"), *preshape = json_object_get(root, "preshape");
    if (!members) return;
    fb_params probe = fb_params_defaults;
    probe.atlas.target = target;
    probe.style.strings.count = 1;
    for (const fb_param *param = fb_param_table; param->name; param++) {
        json_t *value = json_object_get(root, param->name);
        if (value && (param->kind == &fb_kind_family || strcmp(param->name, "formats") == 0))
            (void)param->kind->read(param, value, (char *)&probe + param->offset, "", NULL);
    }
    if (preshape ? json_is_true(preshape) : fb_get_target_defaults(&probe).style.preshape) *family = probe.style.family;
}

static fb_code read_role_options(json_t *root, const fb_translation *const *files, size_t count, role_options *options,
                                 fb_error *err) {
    json_t *subset = json_pack("{sO* sO*}", "target", json_object_get(root, "target"), "language",
                               json_object_get(root, "language"));
    fb_params *params = NULL;
    fb_code code = subset ? parse_json(subset, &params, err) : fb_fail_memory(err);
    json_decref(subset);
    if (code != FB_OK) return code;
    options->has_module = fb_get_engine(params->atlas.target)->syntax.text_module != FB_TEXT_MODULE_NONE;
    options->has_boxes = json_object_get(root, "boxes") || json_object_get(root, "box_widths");
    for (size_t i = 0; i < count; i++) options->has_boxes |= files[i]->has_width_column;
    read_family_names(root, params->atlas.target, &options->family);
    options->allows_preshape = !json_is_false(json_object_get(root, "preshape"));
    code = fb_infer_language(root, files, count, params->style.language, options->language, err);
    fb_params_destroy(params);
    return code;
}

static fb_code derive_view(fb_text_input *input, const char *language, bool is_shaped, fb_error *err) {
    fb_translation_destroy(input->derived);
    input->derived = NULL;
    fb_code code = fb_translation_derive(input->file, language, is_shaped, &input->derived, err);
    input->view = input->derived;
    return code;
}

static size_t count_keyed_entries(const fb_translation *file) {
    size_t count = 0;
    for (size_t entry = 0; entry < file->entries.count; entry++) count += *fb_translation_key(file, entry) != '\0';
    return count;
}

/* The key of a text in an unknown XML dialect is its element's name, which is no id. */
static bool has_only_texts_with_ids(const fb_translation *file) {
    for (size_t i = 0; i < file->warnings.count; i++)
        if (strcmp(file->warnings.items[i].code, "unknown_xml") == 0) return false;
    return count_keyed_entries(file) == file->entries.count;
}

/* Selects the file's language, and finds whether it is shaped. */
static fb_code classify_input(fb_text_input *input, const char *language, fb_error *err) {
    input->view = input->file;
    fb_code code =
        fb_translation_has_languages(input->file) ? derive_view(input, language, input->file->is_shaped, err) : FB_OK;
    if (input->file->is_shaped) input->role = FB_TEXT_STRINGS;
    fb_examples need = {0};
    size_t entry = 0;
    if (code != FB_OK || input->file->has_shape_option || !fb_find_shaping_need(input->view, &entry, &need))
        return code;
    input->role = FB_TEXT_STRINGS;
    if (has_only_texts_with_ids(input->view)) return FB_OK;
    return fb_report_error(
        err, FB_INVALID,
        (fb_diagnostic){.code = "shaping_needs_ids",
                        .file = input->file->file_name,
                        .line = fb_translation_line(input->view, entry),
                        .message = "{script} must be shaped, and the file has text without an id; use a format with "
                                   "ids, such as PO or JSON, or set the file's option shape to false (--no-shape) to "
                                   "bake only its characters",
                        .values = FB_JSON("{ss}", "script", need.names[0])});
}

static bool has_member_tags(const fb_translation *file, const fb_family *family) {
    for (size_t entry = 0; family->count > 0 && entry < file->entries.count; entry++)
        if (fb_has_member_tag(family, fb_translation_text(file, entry))) return true;
    return false;
}

static bool is_template(const fb_translation *file) {
    const char *ending = strrchr(file->file_name, '.');
    return ending && strcmp(ending, ".pot") == 0;
}

/* Keyed files that need no shaping become messages, so that a game finds every id in one file in every language. */
static void assign_message_roles(fb_text_input *inputs, size_t count, const role_options *options) {
    bool has_messages = options->has_module, has_own_language = false;
    for (const fb_text_input *input = inputs; input < inputs + count; input++) {
        has_messages |= !input->file->has_shape_option &&
                        (input->role == FB_TEXT_STRINGS || has_member_tags(input->view, &options->family));
        has_own_language |= input->role == FB_TEXT_STRINGS || fb_is_file_in_language(input->view, options->language);
    }
    for (fb_text_input *input = inputs; input < inputs + count; input++) {
        bool is_included =
            options->has_boxes || (has_messages && options->allows_preshape && !input->file->has_shape_option);
        bool is_unkeyed = input->view->entries.count > 0 && count_keyed_entries(input->view) == 0;
        if (input->role == FB_TEXT_STRINGS || !is_included || is_unkeyed) continue;
        bool is_fallback =
            is_template(input->file) || (has_own_language && !fb_is_file_in_language(input->view, options->language));
        /* NAME.text.po has only shaped entries, so a catalogue with a member's tag is shaped entirely. */
        bool is_styled_catalog = input->file->gettext_ids.size > 0 && !input->file->has_shape_option &&
                                 has_member_tags(input->view, &options->family);
        input->role = is_fallback ? FB_TEXT_FALLBACK : is_styled_catalog ? FB_TEXT_STRINGS : FB_TEXT_MESSAGES;
    }
}

static fb_code merge_inputs(json_t *root, fb_text_input *inputs, size_t count, const role_options *options,
                            fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < count; i++) code = classify_input(&inputs[i], options->language, err);
    if (code == FB_OK) assign_message_roles(inputs, count, options);
    for (size_t i = 0; code == FB_OK && i < count; i++)
        if (inputs[i].role != FB_TEXT_CHARACTERS && !inputs[i].view->is_shaped)
            code = derive_view(&inputs[i], options->language, true, err);
    if (code == FB_OK) code = fb_add_text_entries(root, &options->family, inputs, count, err);
    return code == FB_OK ? fb_add_text_catalogs(root, inputs, count, err) : code;
}

static fb_code add_characters(fb_params *params, fb_text_input *input, const char *language, fb_error *err) {
    if (input->file->is_shaped) return FB_OK;
    if (!fb_translation_has_languages(input->file)) return fb_params_add_translation(params, input->file, err);
    fb_code code = derive_view(input, language, false, err);
    return code == FB_OK ? fb_params_add_translation(params, input->view, err) : code;
}

static fb_code parse_with_files(json_t *root, const fb_translation *const *files, size_t count, fb_params **params,
                                fb_error *err) {
    fb_text_input *inputs = calloc(count, sizeof *inputs);
    if (!inputs) return fb_fail_memory(err);
    for (size_t i = 0; i < count; i++) inputs[i].file = files[i];
    role_options options = {0};
    fb_code code = read_role_options(root, files, count, &options, err);
    if (code == FB_OK) code = merge_inputs(root, inputs, count, &options, err);
    if (code == FB_OK) code = parse_json(root, params, err);
    for (size_t i = 0; i < count; i++) {
        if (code == FB_OK) code = add_characters(*params, &inputs[i], options.language, err);
        fb_translation_destroy(inputs[i].derived);
        json_decref(inputs[i].prefixes);
    }
    free(inputs);
    return code;
}

fb_code fb_params_parse_with(const char *json, size_t size, const fb_translation *const *files, size_t count,
                             fb_params **out, fb_error *err) {
    json_t *root = NULL;
    fb_params *params = NULL;
    fb_code code = count > 0 ? fb_params_load_json(json, size, &root, err) : FB_OK;
    if (code == FB_OK)
        code = json_is_object(root) ? parse_with_files(root, files, count, &params, err)
                                    : fb_params_parse(json, size, &params, err);
    json_decref(root);
    if (code == FB_OK)
        *out = params;
    else
        fb_params_destroy(params);
    return code;
}

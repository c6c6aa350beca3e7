#include "flag_params.h"

#include "io/files.h"
#include "io/input_paths.h"
#include "io/json.h"
#include "io/log.h"
#include "io/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Parses text as JSON (32), or else returns it as a string (msdf). */
static json_t *parse_flag_value(const char *text) {
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    return value ? value : json_string(text);
}

/* As parse_flag_value, but 16,24 becomes an array. */
static json_t *parse_size_flag(const char *text) {
    char *list = NULL;
    if (text[0] == '[' || !strchr(text, ',')) return parse_flag_value(text);
    if (asprintf(&list, "[%s]", text) < 0) return NULL;
    json_t *value = json_loads(list, 0, NULL);
    free(list);
    return value ? value : json_string(text);
}

/* A JSON value, or comma-separated preset names. */
static json_t *parse_charset_flag(const char *text) {
    if (text[0] == '{' || !strchr(text, ',')) return parse_flag_value(text);
    json_t *presets = json_array();
    for (size_t length; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        if (json_array_append_new(presets, json_stringn(text, length)) == 0) continue;
        json_decref(presets);
        return NULL;
    }
    return json_pack("{so}", "presets", presets);
}

static fb_code apply_flags(const fb_bake_flags *flags, json_t *merged, fb_error *err) {
    bool ok = (!flags->type || json_object_set_new(merged, "type", parse_flag_value(flags->type)) == 0) &&
              (!flags->size || json_object_set_new(merged, "size", parse_size_flag(flags->size)) == 0) &&
              (!flags->charset || json_object_set_new(merged, "charset", parse_charset_flag(flags->charset)) == 0) &&
              (!flags->target || json_object_set_new(merged, "target", parse_flag_value(flags->target)) == 0);
    return ok ? FB_OK : fb_cli_fail(err, FB_UNREADABLE, "--type, --size, --charset or --target is not UTF-8");
}

/* A stream has no base directory for relative paths. A shell's <(command) is a stream under /dev/fd. */
static bool is_stream(const char *path) {
    return strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/")) == 0;
}

/* Comments and trailing commas are accepted, as in a project file. */
static fb_code resolve_layer(const void *text, size_t size, const char *directory, fb_file_cache *cache, char **json,
                             fb_error *err) {
    char *copy = malloc(size + 1);
    if (!copy) return fb_cli_fail_memory(err);
    if (size > 0) memcpy(copy, text, size);
    fb_code code = fb_resolve_paths_in_text(copy, fb_json_blank_comments(copy, size), directory, cache, json, err);
    free(copy);
    return code;
}

/* The JSON of one --params, with ids for its paths. Release *json with fb_free. */
static fb_code read_layer(const char *argument, fb_file_cache *cache, char **json, fb_error *err) {
    if (argument[0] != '@') return resolve_layer(argument, strlen(argument), ".", cache, json, err);
    const char *path = argument + 1;
    char *directory = is_stream(path) ? strdup(".") : fb_path_get_directory(path);
    if (!directory) return fb_cli_fail_memory(err);
    fb_input file;
    fb_code code = fb_input_load(path, &file, err);
    if (code == FB_OK) code = resolve_layer(file.data, file.size, directory, cache, json, err);
    fb_input_release(&file);
    free(directory);
    return code;
}

/* The first layer is not merged, so its null members keep their meaning. */
static fb_code add_layer(const char *json, json_t **merged, fb_error *err) {
    json_t *layer = json_loads(json + fb_utf8_bom_size(json, strlen(json)), JSON_ALLOW_NUL, NULL);
    fb_code code = FB_OK;
    if (!json_is_object(layer))
        code = fb_cli_fail(err, FB_INVALID, "the parameters must be a JSON object");
    else if (!*merged)
        *merged = json_incref(layer);
    else if (!fb_merge_params(*merged, layer))
        code = fb_cli_fail_memory(err);
    json_decref(layer);
    return code;
}

static void prefix_layer_number(size_t index, fb_error *err) {
    fb_error prefixed;
    fb_cli_fail(&prefixed, err->code, "in --params number %zu: %s", index + 1, err->message);
    memcpy(err->message, prefixed.message, sizeof err->message);
}

static fb_code merge_layers(const fb_argument_list *layers, fb_file_cache *cache, json_t **merged, fb_error *err) {
    fb_code code = layers->count == 0 ? add_layer("{}", merged, err) : FB_OK;
    for (size_t i = 0; code == FB_OK && i < layers->count; i++) {
        char *json = NULL;
        code = read_layer(layers->items[i], cache, &json, err);
        if (json) code = add_layer(json, merged, err);
        if (code != FB_OK && layers->count > 1) prefix_layer_number(i, err);
        fb_free(json);
    }
    return code;
}

fb_code fb_parse_flag_params(const fb_bake_flags *flags, const fb_texts *texts, fb_file_cache *cache,
                             fb_params **params, fb_error *err) {
    json_t *merged = NULL;
    fb_code code = merge_layers(&flags->params, cache, &merged, err);
    if (code == FB_OK) code = apply_flags(flags, merged, err);
    char *json = code == FB_OK ? json_dumps(merged, JSON_COMPACT) : NULL;
    json_decref(merged);
    if (code == FB_OK) code = json ? fb_texts_parse_params(texts, json, params, err) : fb_cli_fail_memory(err);
    free(json);
    return code;
}

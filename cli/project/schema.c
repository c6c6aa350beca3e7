/* The project file's JSON Schema, derived from the parameters' schema. validate.c takes the allowed keys from it. */
#include "io/diagnostics.h"
#include "project.h"

#include <string.h>

#define NAME_PATTERN "^[^./\\\\][^/\\\\]*$"

static bool is_id(const json_t *schema) {
    const char *pattern = json_string_value(json_object_get(schema, "pattern"));
    return pattern && strstr(pattern, "]{64}$");
}

/* Replaces the pattern of each input id with a path. */
static void allow_paths(json_t *schema) {
    const char *key = NULL;
    json_t *child = NULL;
    size_t index = 0;
    if (is_id(schema)) {
        json_object_del(schema, "pattern");
        json_object_set_new(schema, "description", json_string("A path, relative to the project file."));
    }
    json_object_foreach(schema, key, child) allow_paths(child);
    json_array_foreach(schema, index, child) allow_paths(child);
}

static json_t *create_reference(const char *name) { return json_pack("{ss+}", "$ref", "#/$defs/", name); }

static json_t *create_typed_schema(const char *type, const char *description) {
    return json_pack("{ss ss}", "type", type, "description", description);
}

static json_t *create_closed_object(json_t *properties) {
    return json_pack("{ss sb so}", "type", "object", "additionalProperties", false, "properties", properties);
}

static json_t *create_map_schema(const char *layer, const char *description) {
    return json_pack("{ss ss s{ss} so}", "type", "object", "description", description, "propertyNames", "pattern",
                     NAME_PATTERN, "additionalProperties", create_reference(layer));
}

static json_t *create_text_schema(void) {
    json_t *entry = create_closed_object(json_pack(
        "{so so so so so}", "file",
        create_typed_schema("string", "A path, or a pattern with *, ?, [...] or **. {language} is expanded."), "column",
        create_typed_schema("string", "The header of the column to read, in CSV and TSV."), "width_column",
        create_typed_schema("string", "The header of the column that gives each row's box width in pixels."),
        "encoding", create_typed_schema("string", "The file's encoding, if it is not UTF-8."), "shape",
        create_typed_schema(
            "boolean",
            "Takes the entries as strings to shape, by their own ids. If unset, a file is shaped if it needs it.")));
    json_object_set_new(entry, "required", json_pack("[s]", "file"));
    return entry;
}

static json_t *create_texts_schema(void) {
    return json_pack("{ss ss s{s[{ss} o]}}", "type", "array", "description",
                     "Translation files, which add to the charset or, with shape, to the strings.", "items", "oneOf",
                     "type", "string", create_reference("text"));
}

/* null removes a value that an earlier layer set. */
static json_t *create_nullable_schema(const char *key, json_t *parameter) {
    return json_pack("{sO* s[{ss+} {ss}]}", "description", json_object_get(parameter, "description"), "anyOf", "$ref",
                     "#/$defs/parameters/properties/", key, "type", "null");
}

/* Every parameter, the texts, and extra_key if that is not NULL. */
static json_t *create_layer_schema(json_t *parameters, const char *extra_key, json_t *extra_schema) {
    json_t *properties = json_object(), *parameter = NULL;
    const char *key = NULL;
    json_object_foreach(parameters, key, parameter)
        json_object_set_new(properties, key, create_nullable_schema(key, parameter));
    json_object_set_new(properties, "texts", create_reference("texts")); /* Texts accumulate, so null is not allowed. */
    if (extra_key) json_object_set_new(properties, extra_key, extra_schema);
    return create_closed_object(properties);
}

static json_t *create_definitions(json_t *parameters) {
    allow_paths(parameters);
    json_object_del(parameters, "lock");
    json_object_set_new(json_object_get(parameters, "name"), "pattern",
                        json_string("^([A-Za-z0-9_-]|\\{style\\}|\\{language\\})+$"));
    json_t *languages = json_pack("{ss ss sb s{ss}}", "type", "array", "description",
                                  "The languages to bake it for: by default all, and with none it is baked once.",
                                  "uniqueItems", true, "items", "type", "string");
    json_t *overrides = create_map_schema("layer", "Parameters for single styles in this language.");
    return json_pack("{s{sO} so so so so so}", "parameters", "properties", parameters, "texts", create_texts_schema(),
                     "text", create_text_schema(), "layer", create_layer_schema(parameters, NULL, NULL), "style",
                     create_layer_schema(parameters, "languages", languages), "language",
                     create_layer_schema(parameters, "styles", overrides));
}

static json_t *create_root_properties(void) {
    json_t *out = create_typed_schema("string", "Each atlas's output directory. {style} and {language} are expanded.");
    json_object_set_new(out, "default", json_string(FB_DEFAULT_OUT));
    json_t *languages = json_pack("{s[o {ss sb s{ss ss}}]}", "anyOf",
                                  create_map_schema("language", "The game's languages, by BCP 47 tag."), "type",
                                  "array", "uniqueItems", true, "items", "type", "string", "pattern", NAME_PATTERN);
    return json_pack(
        "{so so so so so so}", "$schema", create_typed_schema("string", "For editors: where this schema is."), "out",
        out, "defaults", create_reference("layer"), "styles",
        create_map_schema("style", "The game's text styles, by name."), "languages", languages, "source_language",
        create_typed_schema("string",
                            "The language that `fontbake lint` compares the others with. The default is English."));
}

json_t *fb_create_project_schema(void) {
    char *text = NULL;
    fb_error err;
    if (!fb_cli_check(fb_params_schema(&text, &err), &err)) return NULL;
    json_t *params = json_loads(text, 0, NULL);
    json_t *schema = json_pack("{sO ss ss sb s[s] so so}", "$schema", json_object_get(params, "$schema"), "title",
                               "fontbake project", "type", "object", "additionalProperties", false, "required",
                               "styles", "properties", create_root_properties(), "$defs",
                               create_definitions(json_object_get(params, "properties")));
    if (!schema) fb_cli_error("out of memory");
    json_decref(params);
    fb_free(text);
    return schema;
}

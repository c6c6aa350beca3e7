/* The structure of a project file: its keys, names and lists. */
#include "io/log.h"
#include "project.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NAME_BYTES = 64 };

typedef struct validator {
    const fb_source *source;
    json_t *schema;
    bool ok;
} validator;

#define REPORT_ERROR(self, ...) ((self)->ok = fb_source_error((self)->source, __VA_ARGS__))

/* Reports a name that is not a key of `known`, and suggests the nearest key. */
static void check_known(validator *self, const char *pointer, const char *noun, const char *name, json_t *known) {
    if (json_object_get(known, name)) return;
    const char *key = NULL, *nearest = NULL;
    json_t *value = NULL;
    size_t min_distance = 2 + (strlen(name) > 3);
    json_object_foreach(known, key, value) {
        size_t distance = fb_name_distance(name, key);
        if (distance >= min_distance) continue;
        nearest = key;
        min_distance = distance;
    }
    if (nearest)
        REPORT_ERROR(self, pointer, "unknown %s \"%s\"; did you mean \"%s\"?", noun, name, nearest);
    else if (strcmp(noun, "key") == 0)
        REPORT_ERROR(self, pointer, "unknown key \"%s\"; `fontbake schema project` lists the allowed keys", name);
    else
        REPORT_ERROR(self, pointer, "unknown %s \"%s\"; it is not defined in the project's \"%ss\"", noun, name, noun);
}

static bool check_object(validator *self, const char *pointer, const json_t *value) {
    return json_is_object(value) ||
           REPORT_ERROR(self, pointer, "%s must be an object", *pointer ? pointer : "the project");
}

static void check_keys(validator *self, const char *pointer, json_t *object, const json_t *schema) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        char child[FB_POINTER_SIZE];
        fb_join_pointer(child, pointer, key);
        check_known(self, child, "key", key, json_object_get(schema, "properties"));
    }
}

static const json_t *get_definition(const validator *self, const char *name) {
    return json_object_get(json_object_get(self->schema, "$defs"), name);
}

static void format_item_pointer(char out[FB_POINTER_SIZE], const char *list, size_t index) {
    char segment[24];
    snprintf(segment, sizeof segment, "%zu", index);
    fb_join_pointer(out, list, segment);
}

static void check_text(validator *self, const char *pointer, json_t *entry) {
    const json_t *file = json_is_object(entry) ? json_object_get(entry, "file") : entry;
    const char *key = NULL;
    json_t *value = NULL;
    check_keys(self, pointer, entry, get_definition(self, "text"));
    if (json_string_length(file) == 0)
        REPORT_ERROR(self, pointer, "a text is a path, or an object with a path as \"file\"");
    json_object_foreach(entry, key, value) {
        bool is_boolean = strcmp(key, "shape") == 0;
        if (value != file && !(is_boolean ? json_is_boolean(value) : json_is_string(value)))
            REPORT_ERROR(self, pointer, "a text's \"%s\" must be %s", key, is_boolean ? "true or false" : "a string");
    }
}

static void check_layer(validator *self, const char *pointer, json_t *layer, const char *kind) {
    char list[FB_POINTER_SIZE], child[FB_POINTER_SIZE];
    json_t *texts = json_object_get(layer, "texts"), *entry = NULL;
    size_t index = 0;
    if (!check_object(self, pointer, layer)) return;
    check_keys(self, pointer, layer, get_definition(self, kind));
    fb_join_pointer(list, pointer, "texts");
    if (texts && !json_is_array(texts)) REPORT_ERROR(self, list, "\"texts\" must be a list, such as [\"loc/de/*.po\"]");
    json_array_foreach(texts, index, entry) {
        format_item_pointer(child, list, index);
        check_text(self, child, entry);
    }
}

static bool has_item(const json_t *list, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        const char *item = json_string_value(json_array_get(list, i));
        if (item && strcmp(item, name) == 0) return true;
    }
    return false;
}

static void check_style(validator *self, const char *pointer, json_t *style) {
    char list[FB_POINTER_SIZE], child[FB_POINTER_SIZE];
    json_t *languages = json_object_get(style, "languages"), *item = NULL;
    size_t index = 0;
    check_layer(self, pointer, style, "style");
    fb_join_pointer(list, pointer, "languages");
    if (languages && !json_is_array(languages)) REPORT_ERROR(self, list, "a style's \"languages\" must be a list");
    json_array_foreach(languages, index, item) {
        const char *name = json_string_value(item);
        format_item_pointer(child, list, index);
        if (!name)
            REPORT_ERROR(self, child, "a style's languages must be strings");
        else if (has_item(languages, index, name))
            REPORT_ERROR(self, child, "the language \"%s\" is listed twice", name);
        else
            check_known(self, child, "language", name, json_object_get(self->source->root, "languages"));
    }
}

static void check_language(validator *self, const char *pointer, json_t *language) {
    char map[FB_POINTER_SIZE], child[FB_POINTER_SIZE];
    json_t *styles = json_object_get(self->source->root, "styles");
    json_t *overrides = json_object_get(language, "styles"), *override = NULL;
    const char *style = NULL, *name = strrchr(pointer, '/') + 1;
    check_layer(self, pointer, language, "language");
    fb_join_pointer(map, pointer, "styles");
    if (!overrides || !check_object(self, map, overrides)) return;
    json_object_foreach(overrides, style, override) {
        const json_t *listed = json_object_get(json_object_get(styles, style), "languages");
        fb_join_pointer(child, map, style);
        check_known(self, child, "style", style, styles);
        if (json_is_array(listed) && !has_item(listed, json_array_size(listed), name))
            REPORT_ERROR(self, child, "this has no effect, as the style \"%s\" does not list the language \"%s\"",
                         style, name);
        check_layer(self, child, override, "layer");
    }
}

/* Style and language names become directory and lock file names, which must be valid on every system. */
static bool is_file_name(const char *name) {
    for (const char *cursor = name; *cursor; cursor++)
        if ((unsigned char)*cursor < ' ' || strchr("/\\:*?\"<>|~\x7f", *cursor)) return false;
    return name[0] && name[0] != '.' && strlen(name) <= MAX_NAME_BYTES;
}

static void check_named_objects(validator *self, const char *pointer,
                                void check_one(validator *, const char *, json_t *)) {
    json_t *map = json_object_get(self->source->root, pointer + 1), *value = NULL;
    const char *name = NULL;
    if (!map || !check_object(self, pointer, map)) return;
    json_object_foreach(map, name, value) {
        char child[FB_POINTER_SIZE];
        fb_join_pointer(child, pointer, name);
        if (!is_file_name(name))
            REPORT_ERROR(self, child,
                         "\"%s\" cannot name a file; use 1 to %d bytes, no dot first and none of /\\:*?\"<>|~", name,
                         MAX_NAME_BYTES);
        check_one(self, child, value);
    }
}

static void check_out(validator *self, const json_t *out) {
    const char *cursor = json_string_value(out);
    if (!cursor || !*cursor)
        REPORT_ERROR(self, "/out", "\"out\" must be a directory path, such as \"" FB_DEFAULT_OUT "\"");
    for (; cursor && (cursor = strchr(cursor, '{')); cursor++)
        if (strstr(cursor, "{style}") != cursor && strstr(cursor, "{language}") != cursor)
            REPORT_ERROR(self, "/out", "unknown %.*s in \"out\"; there are {style} and {language}",
                         (int)strcspn(cursor, "}") + 1, cursor);
}

static void convert_language_list(validator *self, json_t *root) {
    json_t *list = json_object_get(root, "languages"), *item = NULL;
    if (!json_is_array(list)) return;
    json_t *languages = json_object();
    size_t index = 0;
    json_array_foreach(list, index, item) {
        const char *name = json_string_value(item);
        char pointer[FB_POINTER_SIZE];
        format_item_pointer(pointer, "/languages", index);
        if (!name)
            REPORT_ERROR(self, pointer,
                         "a list of languages holds strings; to give one parameters, use an object such as {\"de\": "
                         "{}, \"ja\": {\"size\": 28}}");
        else if (json_object_get(languages, name))
            REPORT_ERROR(self, pointer, "the language \"%s\" is listed twice", name);
        else if (json_object_set_new(languages, name, json_object()) != 0)
            self->ok = fb_cli_error("out of memory");
    }
    if (json_object_set_new(root, "languages", languages) != 0) self->ok = fb_cli_error("out of memory");
}

static void check_source_language(validator *self, json_t *root) {
    const json_t *value = json_object_get(root, "source_language");
    if (json_is_string(value))
        check_known(self, "/source_language", "language", json_string_value(value), json_object_get(root, "languages"));
    else if (value)
        REPORT_ERROR(self, "/source_language", "\"source_language\" must be one of the project's languages");
}

bool fb_project_validate(const fb_source *source) {
    validator self = {source, fb_create_project_schema(), true};
    json_t *root = source->root, *defaults = json_object_get(root, "defaults"), *out = json_object_get(root, "out");
    if (!self.schema) return false;
    if (check_object(&self, "", root)) {
        check_keys(&self, "", root, self.schema);
        convert_language_list(&self, root);
        check_source_language(&self, root);
        if (out) check_out(&self, out);
        if (defaults) check_layer(&self, "/defaults", defaults, "layer");
        if (json_object_size(json_object_get(root, "styles")) == 0)
            REPORT_ERROR(&self, "/styles",
                         "a project needs \"styles\", such as {\"body\": {\"font\": \"Roboto.ttf\"}}");
        else
            check_named_objects(&self, "/styles", check_style);
        check_named_objects(&self, "/languages", check_language);
    }
    json_decref(self.schema);
    return self.ok;
}

/* From styles and languages to a plan for each atlas. */
#include "project.h"

#include "io/json.h"
#include "io/log.h"
#include "io/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *fb_plan_expand(const char *pattern, const fb_plan *plan) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    while (*pattern) {
        const char *value = strncmp(pattern, "{style}", strlen("{style}")) == 0         ? plan->style
                            : strncmp(pattern, "{language}", strlen("{language}")) == 0 ? plan->language
                                                                                        : NULL;
        if (value)
            fputs(value, out);
        else
            fputc(*pattern, out);
        pattern = 1 + (value ? strchr(pattern, '}') : pattern);
    }
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

/* Removes the empty path components that an empty {language} produces. */
static void remove_empty_components(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++)
        if (*from != '/' || (to > path && to[-1] != '/')) *to++ = *from;
    if (to > path && to[-1] == '/') to--;
    *to = '\0';
}

static char *get_output_directory(const fb_source *source, const fb_plan *plan) {
    const char *configured = json_string_value(json_object_get(source->root, "out"));
    char *pattern = fb_path_resolve("", configured ? configured : FB_DEFAULT_OUT);
    char *expanded = pattern ? fb_plan_expand(pattern, plan) : NULL, *directory = NULL;
    if (expanded) {
        remove_empty_components(expanded + strnlen(expanded, fb_path_get_root_length(pattern)));
        directory = fb_source_resolve_path(source, expanded[0] ? expanded : ".");
    }
    free(expanded);
    free(pattern);
    return directory;
}

/* Without this check, a directory named C: would be created. */
static bool check_drive(const fb_source *source) {
    const char *out = json_string_value(json_object_get(source->root, "out"));
    return !out || !fb_path_has_drive(out) || fb_path_get_root_length(out) > 0 ||
           fb_source_error(source, "/out",
                           "\"out\" starts with a Windows drive letter, which this system does not have; give a path "
                           "relative to the project file");
}

static fb_layer get_child_layer(const fb_layer *parent, const char *name) {
    fb_layer layer = {.object = json_object_get(parent->object, name)};
    fb_join_pointer(layer.pointer, parent->pointer, name);
    return layer;
}

static void find_layers(json_t *root, fb_plan *plan) {
    const fb_layer top = {.object = root}, styles = get_child_layer(&top, "styles"),
                   languages = get_child_layer(&top, "languages");
    plan->layers[FB_LAYER_DEFAULTS] = get_child_layer(&top, "defaults");
    plan->layers[FB_LAYER_STYLE] = get_child_layer(&styles, plan->style);
    plan->layers[FB_LAYER_LANGUAGE] = get_child_layer(&languages, plan->language);
    const fb_layer overrides = get_child_layer(&plan->layers[FB_LAYER_LANGUAGE], "styles");
    plan->layers[FB_LAYER_OVERRIDE] = get_child_layer(&overrides, plan->style);
}

static bool merge_layers(fb_plan *plan) {
    static const char *const project_keys[] = {"texts", "languages", "styles"};
    plan->params = json_object();
    bool ok = plan->params != NULL;
    for (int i = 0; ok && i < FB_LAYER_COUNT; i++) {
        if (!plan->layers[i].object) continue;
        if (i == FB_LAYER_LANGUAGE)
            ok = json_object_set_new(plan->params, "language", json_string(plan->language)) == 0;
        ok = ok && fb_merge_params(plan->params, plan->layers[i].object);
    }
    for (size_t i = 0; i < sizeof project_keys / sizeof *project_keys; i++)
        json_object_del(plan->params, project_keys[i]);
    return ok;
}

static bool expand_name(fb_plan *plan) {
    const char *pattern = json_string_value(json_object_get(plan->params, "name"));
    plan->name = fb_plan_expand(pattern ? pattern : "atlas", plan);
    return plan->name && (!pattern || json_object_set_new(plan->params, "name", json_string(plan->name)) == 0);
}

/* A project's atlases usually have the same name, and would get the same GUID in Unity. A seed that the user gave may
 * be shared by several atlases too, so it is combined with the label. */
static bool derive_guid_seed(fb_plan *plan) {
    const char *target = json_string_value(json_object_get(plan->params, "target"));
    const json_t *user_seed = json_object_get(plan->params, "guid_seed");
    if (!target || strcmp(target, "unity") != 0 || (user_seed && !json_is_string(user_seed))) return true;
    char *text = NULL, hash[FB_HASH_SIZE];
    int length = asprintf(&text, "%s\n%s", plan->label, user_seed ? json_string_value(user_seed) : "");
    if (length < 0) return false;
    fb_hash(text, (size_t)length, hash);
    free(text);
    return json_object_set_new(plan->params, "guid_seed", json_sprintf("project-%.32s", hash)) == 0;
}

static bool add_plan(fb_project *project, const char *style, const char *language) {
    fb_plan *plan = &project->plans[project->count++];
    *plan = (fb_plan){.style = style, .language = language};
    find_layers(project->source.root, plan);
    plan->label = fb_plan_expand(*language ? "{style}/{language}" : "{style}", plan);
    plan->directory = get_output_directory(&project->source, plan);
    char *lock = fb_plan_expand(
        *language ? FB_LOCK_DIRECTORY "/{style}/{language}.lock" : FB_LOCK_DIRECTORY "/{style}.lock", plan);
    plan->lock_path = lock ? fb_source_resolve_path(&project->source, lock) : NULL;
    free(lock);
    return plan->label && plan->directory && plan->lock_path && merge_layers(plan) && expand_name(plan) &&
           derive_guid_seed(plan);
}

static bool add_style(fb_project *project, const char *name, const json_t *style) {
    json_t *listed = json_object_get(style, "languages"), *value = NULL;
    json_t *all = listed ? NULL : json_object_get(project->source.root, "languages");
    const char *language = NULL;
    size_t index = 0;
    bool ok = true;
    json_array_foreach(listed, index, value) ok = ok && add_plan(project, name, json_string_value(value));
    json_object_foreach(all, language, value) ok = ok && add_plan(project, name, language);
    return json_array_size(listed) + json_object_size(all) > 0 ? ok : add_plan(project, name, "");
}

static bool add_plans(fb_project *project) {
    json_t *styles = json_object_get(project->source.root, "styles"), *style = NULL;
    size_t languages = json_object_size(json_object_get(project->source.root, "languages"));
    size_t max_count = json_object_size(styles) * (languages ? languages : 1);
    const char *name = NULL;
    if (max_count > FB_MAX_ATLASES)
        return fb_source_error(&project->source, "/styles",
                               "styles times languages is %zu, which exceeds the limit of %d atlases", max_count,
                               FB_MAX_ATLASES);
    project->plans = calloc(max_count, sizeof *project->plans);
    project->count = 0;
    bool ok = project->plans != NULL;
    json_object_foreach(styles, name, style) ok = ok && add_style(project, name, style);
    if (!ok) fb_cli_error("out of memory");
    return ok;
}

/* Case is ignored, as on Windows and macOS. */
static bool check_no_collision(const fb_source *source, const fb_plan *a, const fb_plan *b) {
    if (strcasecmp(a->label, b->label) == 0)
        return fb_plan_error(source, b, "", "another atlas's name differs from this one's only in case");
    if (strcasecmp(a->directory, b->directory) != 0 || strcasecmp(a->name, b->name) != 0) return true;
    return fb_source_error(source, "/out",
                           "%s and %s would write the same files, %s/%s.*; put {%s} in \"out\" or in \"name\"",
                           a->label, b->label, b->directory, b->name, a->style == b->style ? "language" : "style");
}

static bool check_no_collisions(const fb_project *project) {
    bool ok = true;
    for (size_t later = 1; later < project->count; later++) {
        size_t earlier = 0;
        while (earlier < later &&
               check_no_collision(&project->source, &project->plans[earlier], &project->plans[later]))
            earlier++;
        ok = ok && earlier == later;
    }
    return ok;
}

/* The default is the first key for English. */
static const char *find_source_language(json_t *root) {
    const char *key = json_string_value(json_object_get(root, "source_language"));
    json_t *languages = json_object_get(root, "languages"), *language = NULL;
    if (key) return key;
    if (json_object_get(languages, "en")) return "en";
    json_object_foreach(languages, key, language) {
        const char *tag = json_object_get(language, "language") ? fb_json_get_string(language, "language") : key;
        if (strcspn(tag, "-_") == 2 && strncasecmp(tag, "en", 2) == 0) return key;
    }
    return NULL;
}

bool fb_project_read(const char *path, fb_project *project) {
    *project = (fb_project){0};
    if (!fb_source_read(path, &project->source) || !fb_project_validate(&project->source)) return false;
    project->source_language = find_source_language(project->source.root);
    return check_drive(&project->source) && add_plans(project) && check_no_collisions(project);
}

void fb_project_release(fb_project *project) {
    for (size_t i = 0; i < project->count; i++) {
        fb_plan *plan = &project->plans[i];
        json_decref(plan->params);
        free(plan->label);
        free(plan->directory);
        free(plan->name);
        free(plan->lock_path);
    }
    free(project->plans);
    fb_source_release(&project->source);
}

const fb_layer *fb_plan_find_layer(const fb_plan *plan, const char *key) {
    const fb_layer *layer = &plan->layers[FB_LAYER_COUNT - 1];
    while (layer > plan->layers && !json_object_get(layer->object, key)) layer--;
    return layer;
}

bool fb_plan_error(const fb_source *source, const fb_plan *plan, const char *field, const char *message) {
    /* If no layer has the field, /language and /charset errors are attributed to the language, which supplies the tag
     * and the texts. */
    bool belongs_to_language = plan->language[0] && (strcmp(field, "/language") == 0 || strcmp(field, "/charset") == 0);
    char best[2 * FB_POINTER_SIZE], pointer[sizeof best];
    size_t best_depth = 1;
    snprintf(best, sizeof best, "%s", plan->layers[belongs_to_language ? FB_LAYER_LANGUAGE : FB_LAYER_STYLE].pointer);
    for (const fb_layer *layer = plan->layers; layer < plan->layers + FB_LAYER_COUNT; layer++) {
        if (!layer->object) continue;
        snprintf(pointer, sizeof pointer, "%s%s", layer->pointer, field);
        size_t depth = fb_source_get_depth(source, pointer) - fb_source_get_depth(source, layer->pointer);
        if (depth < best_depth) continue;
        best_depth = depth;
        memcpy(best, pointer, sizeof best);
    }
    return fb_source_error(source, best, "%s: %s%s%s", plan->label, field, field[0] ? ": " : "", message);
}

/* An atlas's translation files, each read once however many styles use it. */
#include "io/glob.h"
#include "io/log.h"
#include "io/paths.h"
#include "io/watch.h"
#include "task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fb_cached_table {
    struct fb_cached_table *next;
    fb_translation_cache *cache;
    char path[];
} fb_cached_table;

/* NULL if memory runs out; the file is then read without a cache. */
static fb_translation_cache *get_table_cache(fb_text_cache *cache, const char *path) {
    for (const fb_cached_table *table = cache->tables; table; table = table->next)
        if (strcmp(table->path, path) == 0) return table->cache;
    size_t path_size = strlen(path) + 1;
    fb_cached_table *table = calloc(1, sizeof *table + path_size);
    if (!table) return NULL;
    memcpy(table->path, path, path_size);
    table->next = cache->tables;
    cache->tables = table;
    return fb_translation_cache_create(&table->cache, NULL) == FB_OK ? table->cache : NULL;
}

void fb_text_cache_release_tables(fb_text_cache *cache) {
    for (fb_cached_table *table; (table = cache->tables); free(table)) {
        cache->tables = table->next;
        fb_translation_cache_destroy(table->cache);
    }
}

static bool append_translation(fb_texts *texts, fb_translation *translation) {
    fb_translation **items = (fb_translation **)reallocarray((void *)texts->items, texts->count + 1, sizeof(void *));
    if (!items) return fb_cli_error("out of memory");
    items[texts->count++] = translation;
    texts->items = items;
    return true;
}

/* A file's own warnings or error are printed only the first time. */
static fb_translation *read_translation_once(fb_text_cache *cache, const fb_text_file *file) {
    char *key = NULL;
    if (asprintf(&key, "%s\n%s\n%s\n%s\n%s", file->shape ? file->shape : "", file->path,
                 file->column ? file->column : "\n", file->width_column ? file->width_column : "\n",
                 file->encoding ? file->encoding : "\n") < 0)
        return NULL;
    const json_t *index = json_object_get(cache->indexes, key);
    fb_translation *translation = index ? cache->texts.items[json_integer_value(index)] : fb_text_file_read(file);
    if (!index && append_translation(&cache->texts, translation)) {
        json_object_set_new_nocheck(cache->indexes, key, json_integer((json_int_t)cache->texts.count - 1));
    } else if (!index) {
        fb_translation_destroy(translation);
        translation = NULL;
    }
    free(key);
    return translation;
}

static bool add_file(fb_build_task *task, const char *pointer, const json_t *entry, const char *path) {
    fb_text_file file = {.path = path,
                         .column = json_string_value(json_object_get(entry, "column")),
                         .width_column = json_string_value(json_object_get(entry, "width_column")),
                         .encoding = json_string_value(json_object_get(entry, "encoding")),
                         .shape = fb_get_shape_option(json_object_get(entry, "shape")),
                         .how_to_shape = "list it in \"texts\" as {\"file\": ..., \"shape\": true}"};
    if (file.column) file.cache = get_table_cache(&task->build->text_cache, path);
    fb_translation *translation = read_translation_once(&task->build->text_cache, &file);
    if (translation) return append_translation(&task->texts, translation);
    return fb_source_error(task->build->source, pointer, "%s: needs %s, which could not be read", task->plan->label,
                           path);
}

static bool add_matches(fb_build_task *task, const char *pointer, const json_t *entry, const char *pattern) {
    const fb_source *source = task->build->source;
    json_t *paths = fb_find_files(source->directory, pattern), *path = NULL;
    fb_watch_glob(source->directory, pattern, paths);
    size_t index = 0;
    bool ok = paths && (json_array_size(paths) > 0 ||
                        fb_source_error(source, pointer, "%s: no file matches \"%s%s\"", task->plan->label,
                                        fb_path_get_root_length(pattern) ? "" : source->directory, pattern));
    json_array_foreach(paths, index, path) ok = add_file(task, pointer, entry, json_string_value(path)) && ok;
    json_decref(paths);
    return ok;
}

/* An existing file with the literal name, such as "menu[2].po", takes precedence over the glob. */
static bool add_expanded_entry(fb_build_task *task, const char *pointer, const json_t *entry) {
    const char *pattern = fb_json_get_string(entry, "file");
    char *path = fb_source_resolve_path(task->build->source, pattern);
    if (!path) return fb_cli_error("out of memory");
    bool is_pattern = strpbrk(pattern, "*?[") && !fb_is_file(path);
    bool ok = is_pattern ? add_matches(task, pointer, entry, pattern) : add_file(task, pointer, entry, path);
    free(path);
    return ok;
}

/* An entry with {language} does not apply to a style that has no language. */
static bool add_entry(fb_build_task *task, const char *pointer, const json_t *entry) {
    json_t *expanded =
               json_is_object(entry) ? json_deep_copy(entry) : json_pack("{so}", "file", json_copy((json_t *)entry)),
           *value = NULL;
    const char *key = NULL;
    bool ok = expanded != NULL, applies = true;
    json_object_foreach(expanded, key, value) {
        if (!json_is_string(value)) continue;
        applies = applies && (task->plan->language[0] || !strstr(json_string_value(value), "{language}"));
        char *text = fb_plan_expand(json_string_value(value), task->plan);
        ok = ok && json_string_set(value, text) == 0;
        free(text);
    }
    if (!ok)
        fb_cli_error("out of memory");
    else if (applies)
        ok = add_expanded_entry(task, pointer, expanded);
    else if (json_object_size(json_object_get(task->build->source->root, "languages")) == 0)
        ok = fb_source_error(task->build->source, pointer,
                             "\"texts\" uses {language}, but the project has no \"languages\"");
    json_decref(expanded);
    return ok;
}

/* The layers' texts accumulate, except that an override's texts replace its language's. */
bool fb_build_task_read_texts(fb_build_task *task) {
    const fb_layer *layers = task->plan->layers;
    bool ok = true;
    for (int i = 0; i < FB_LAYER_COUNT; i++) {
        if (i == FB_LAYER_LANGUAGE && json_object_get(layers[FB_LAYER_OVERRIDE].object, "texts")) continue;
        json_t *entries = json_object_get(layers[i].object, "texts"), *entry = NULL;
        size_t index = 0;
        json_array_foreach(entries, index, entry) {
            char pointer[2 * FB_POINTER_SIZE];
            snprintf(pointer, sizeof pointer, "%s/texts/%zu", layers[i].pointer, index);
            ok = add_entry(task, pointer, entry) && ok;
        }
    }
    return ok;
}

void fb_text_cache_release(fb_text_cache *cache) {
    fb_text_cache_release_tables(cache);
    fb_texts_release(&cache->texts);
    json_decref(cache->indexes);
}

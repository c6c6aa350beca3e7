/* fontbake call: one bake for the npm package's bake(). It is hidden from the help, since any version may change it.
 *
 * It reads a request from the standard input and writes the reply to the standard output. Each is one line of JSON
 * followed by the concatenated bytes of its files; see npm/request.js and npm/reply.js. The exit status is 0 whenever a
 * reply was written, even an error reply. */
#include "commands.h"
#include "io/diagnostics.h"
#include "io/files.h"
#include "io/input_paths.h"
#include "io/log.h"
#include "io/texts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct call_context {
    fb_input input;
    json_t *request;
    const char *bytes; /* The file contents that follow the JSON line. */
    size_t byte_count;
    fb_file_cache *cache;
    fb_texts texts;
    fb_params *params;
    fb_codepoint_list missing;
    fb_atlas *atlas;
} call_context;

static const char *get_optional_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static fb_code read_request(call_context *self, fb_error *err) {
    fb_code code = fb_input_load("-", &self->input, err);
    if (code != FB_OK) return code;
    const char *start = self->input.data, *end = memchr(start, '\n', self->input.size);
    self->request = end ? json_loadb(start, (size_t)(end - start), 0, NULL) : NULL;
    if (!end || !get_optional_string(self->request, "params"))
        return fb_cli_fail(err, FB_UNREADABLE, "cannot read the request");
    self->bytes = end + 1;
    self->byte_count = self->input.size - (size_t)(self->bytes - start);
    return FB_OK;
}

/* Looks up an input in the request's attachments, then in the files read by path. */
static bool find_input(const call_context *self, const char *id, fb_input_data *input) {
    const json_t *span = json_object_get(json_object_get(self->request, "spans"), id);
    size_t offset = (size_t)fb_json_get_integer(span, "offset"), size = (size_t)fb_json_get_integer(span, "size");
    if (span && offset <= self->byte_count && size <= self->byte_count - offset) {
        *input = (fb_input_data){id, self->bytes + offset, size};
        return true;
    }
    const fb_cached_file *file = fb_file_cache_find(self->cache, id);
    if (file) *input = (fb_input_data){id, file->data, file->size};
    return file != NULL;
}

static fb_code read_text(call_context *self, const json_t *text, fb_error *err) {
    const char *path = get_optional_string(text, "path"), *id = get_optional_string(text, "id"),
               *name = get_optional_string(text, "name");
    const fb_cached_file *file = NULL;
    fb_code code = path ? fb_file_cache_read(self->cache, ".", path, FB_INPUT_FONT, &file, err) : FB_OK;
    if (code != FB_OK) return code;
    if (file) id = file->id;
    fb_input_data input;
    if (!id || !name || !find_input(self, id, &input)) return fb_cli_fail(err, FB_INTERNAL, "a text has no file");
    const fb_option options[] = {{"column", get_optional_string(text, "column")},
                                 {"width_column", get_optional_string(text, "width_column")},
                                 {"encoding", get_optional_string(text, "encoding")},
                                 {"shape", fb_get_shape_option(json_object_get(text, "shape"))}};
    code = fb_translation_read(name, input.data, input.size, options, sizeof options / sizeof *options,
                               &self->texts.items[self->texts.count], err);
    if (code == FB_OK) self->texts.count++;
    return code;
}

static fb_code read_texts(call_context *self, fb_error *err) {
    const json_t *texts = json_object_get(self->request, "texts");
    self->texts.items = (fb_translation **)calloc(json_array_size(texts) + 1, sizeof(fb_translation *));
    fb_code code = self->texts.items ? FB_OK : fb_cli_fail_memory(err);
    for (size_t i = 0; code == FB_OK && i < json_array_size(texts); i++)
        code = read_text(self, json_array_get(texts, i), err);
    return code;
}

static fb_code remove_input_pointer(void *user, const char *text, fb_input_ref *input_ref, fb_error *err) {
    json_object_del(user, input_ref->pointer);
    return FB_OK;
}

/* Bytes in the parameters are replaced by their SHA-256. Rejects any that are not in an input position: as charset
 * text, the hex digits would be baked. */
static fb_code reject_misplaced_files(const call_context *self, const char *json, fb_error *err) {
    json_t *input_refs = json_object_get(self->request, "file_pointers");
    char *unchanged = NULL;
    fb_code code = fb_params_resolve_inputs(json, strlen(json), remove_input_pointer, input_refs, &unchanged, err);
    fb_free(unchanged);
    if (code != FB_OK || json_object_size(input_refs) == 0) return code;
    code = fb_cli_fail(err, FB_INVALID, "only a font, an image or a lock can be given as bytes or as a URL");
    snprintf(err->field, sizeof err->field, "%s", json_object_iter_key(json_object_iter(input_refs)));
    fb_utf8_make_printable(err->field);
    return code;
}

static fb_code read_params(call_context *self, fb_error *err) {
    const char *json = get_optional_string(self->request, "params");
    char *resolved = NULL;
    fb_code code = reject_misplaced_files(self, json, err);
    if (code == FB_OK) code = fb_resolve_paths_in_text(json, strlen(json), ".", self->cache, &resolved, err);
    if (code == FB_OK) code = fb_texts_parse_params(&self->texts, resolved, &self->params, err);
    fb_free(resolved);
    return code;
}

static fb_code bake_inputs(call_context *self, const fb_input_data *inputs, size_t count, fb_error *err) {
    fb_runner *runner = NULL;
    fb_code code = fb_runner_create(&runner, err);
    if (code != FB_OK) return code;
    fb_runner_set_threads(runner, (unsigned)(size_t)fb_json_get_integer(self->request, "threads"));
    fb_runner_set_missing(runner, fb_store_missing, &self->missing);
    code = fb_bake_inputs(self->params, inputs, count, runner, &self->atlas, err);
    fb_runner_destroy(runner);
    return code;
}

static fb_code bake_atlas(call_context *self, fb_error *err) {
    fb_input_ref *input_refs = NULL;
    size_t ref_count = 0, count = 0;
    fb_code code = fb_params_inputs(self->params, &input_refs, &ref_count, err);
    if (code != FB_OK) return code;
    fb_input_data *inputs = calloc(ref_count + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < ref_count; i++) count += find_input(self, input_refs[i].id, &inputs[count]);
    code = inputs ? bake_inputs(self, inputs, count, err) : fb_cli_fail_memory(err);
    free(inputs);
    fb_free(input_refs);
    return code;
}

/* Takes ownership of both arguments. Returns NULL if list is NULL or memory runs out. */
static json_t *append_item(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

/* Takes ownership of both arguments, as append_item does. */
static json_t *append_items(json_t *list, json_t *items) {
    bool ok = json_array_extend(list, items) == 0;
    json_decref(items);
    if (ok) return list;
    json_decref(list);
    return NULL;
}

static json_t *list_warnings(const call_context *self) {
    json_t *list = json_array();
    for (size_t i = 0; i < self->texts.count; i++)
        list = append_items(list, fb_list_file_warnings(self->texts.items[i], "give it as {file, shape: true}"));
    return self->atlas ? append_items(list, fb_list_atlas_warnings(self->atlas, &self->texts)) : list;
}

static json_t *describe_failure(const call_context *self, const fb_error *failure) {
    json_t *records = fb_list_error(failure, &self->texts);
    json_t *error = json_pack("{ss sO}", "code", fb_code_name(failure->code), "diagnostic", json_array_get(records, 0));
    json_decref(records);
    return error;
}

static json_t *list_missing_locations(const call_context *self) {
    fb_place *locations = NULL;
    size_t count = 0;
    if (self->missing.count > 0 &&
        fb_locate_characters((const fb_translation *const *)self->texts.items, self->texts.count, self->missing.items,
                             self->missing.count, &locations, &count, NULL) != FB_OK)
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = append_item(list, json_pack("{si ss ss* si ss}", "codepoint", (int)locations[i].codepoint, "character",
                                           locations[i].character, "file", locations[i].file_name, "line",
                                           (int)locations[i].line, "key", locations[i].key));
    fb_free(locations);
    return list;
}

/* The atlas's files and then its manifest; NULL after that, or without an atlas. */
static const fb_file *get_output_file(const fb_atlas *atlas, size_t index) {
    if (!atlas || index > fb_atlas_file_count(atlas)) return NULL;
    return index < fb_atlas_file_count(atlas) ? fb_atlas_file(atlas, index) : fb_atlas_manifest(atlas);
}

static json_t *list_files(const fb_atlas *atlas) {
    json_t *list = json_array();
    const fb_file *file = NULL;
    for (size_t i = 0; (file = get_output_file(atlas, i)); i++)
        list = append_item(list, json_pack("{ss ss sI}", "name", file->name, "type", file->media_type, "size",
                                           (json_int_t)file->size));
    return list;
}

/* failure is NULL after a bake that succeeded. */
static bool write_reply(const call_context *self, const fb_error *failure) {
    json_t *error = failure ? describe_failure(self, failure) : json_null();
    json_t *header = json_pack("{so so so so}", "error", error, "warnings", list_warnings(self), "missing",
                               list_missing_locations(self), "files", list_files(self->atlas));
    if (!header) return fb_cli_error("out of memory");
    bool ok = json_dumpf(header, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0 && putchar('\n') != EOF;
    json_decref(header);
    const fb_file *file = NULL;
    for (size_t i = 0; ok && (file = get_output_file(self->atlas, i)); i++)
        ok = fwrite(file->data, 1, file->size, stdout) == file->size;
    return (ok && fflush(stdout) == 0) || fb_cli_error("cannot write to the standard output");
}

static int run_call_command(int argc, char **argv) {
    call_context self = {.cache = fb_file_cache_create()};
    fb_error err;
    fb_code code = self.cache ? read_request(&self, &err) : fb_cli_fail_memory(&err);
    if (code == FB_OK) code = read_texts(&self, &err);
    if (code == FB_OK) code = read_params(&self, &err);
    if (code == FB_OK) code = bake_atlas(&self, &err);
    bool replied = write_reply(&self, code == FB_OK ? NULL : &err);
    fb_atlas_destroy(self.atlas);
    free(self.missing.items);
    fb_params_destroy(self.params);
    fb_texts_release(&self.texts);
    fb_file_cache_destroy(self.cache);
    json_decref(self.request);
    fb_input_release(&self.input);
    return replied ? 0 : FB_EXIT_FAILED;
}

const fb_command fb_call_command = {"call", .run = run_call_command};

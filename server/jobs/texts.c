#include "jobs/texts.h"

#include <stdlib.h>
#include <string.h>

/* Well above the size of the longest list of locations or warnings. */
enum { MAX_LIST_BYTES = 4 << 20 };

static bool add_spool(fbd_child *child, const char *name, fbd_spool *spool, fbd_problem *problem) {
    return fbd_spool_finish(spool, problem) && fbd_child_add_bytes(child, name, spool->data, spool->size, problem);
}

static bool add_texts(fbd_child *child, fbd_texts *texts, fbd_problem *problem) {
    return add_spool(child, "options", &texts->options, problem) && add_spool(child, "index", &texts->index, problem) &&
           add_spool(child, "texts", &texts->bytes, problem);
}

static bool fail_malformed(fbd_problem *problem) {
    return fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "", "the worker's reply about the text files is malformed");
}

/* Returns the list that is the reply's first file, or NULL. */
static json_t *run_list_task(fbd_launcher *launcher, fbd_child *child, const char *task, size_t file_count,
                             fbd_problem *problem) {
    if (!fbd_launcher_run_task(launcher, child, task, problem)) return NULL;
    const fb_worker_file *file = child->reply.files;
    bool is_well_formed = child->reply.file_count == file_count && file->size <= MAX_LIST_BYTES;
    json_t *list = is_well_formed ? json_loadb((const char *)file->data, file->size, 0, NULL) : NULL;
    if (json_is_array(list)) return list;
    json_decref(list);
    fail_malformed(problem);
    return NULL;
}

static bool parse_params(const fb_worker_file *file, fb_params **params, fbd_problem *problem) {
    fb_error err = {0};
    return fb_params_parse((const char *)file->data, file->size, params, &err) == FB_OK ||
           fbd_fail_error(problem, &err);
}

bool fbd_texts_add(fbd_launcher *launcher, fbd_texts *texts, const char *json, size_t size, const char *font_id,
                   fb_params **params, json_t **warnings, fbd_problem *problem) {
    fbd_child child = {0};
    bool ok = add_texts(&child, texts, problem) && fbd_child_add_bytes(&child, font_id, json, size, problem);
    *warnings = ok ? run_list_task(launcher, &child, "read-texts", 2, problem) : NULL;
    ok = *warnings && parse_params(&child.reply.files[1], params, problem);
    fbd_child_release(&child);
    return ok;
}

json_t *fbd_texts_locate(fbd_launcher *launcher, fbd_texts *texts, const json_t *codepoints, fbd_problem *problem) {
    size_t count = json_array_size(codepoints);
    uint32_t *codepoint_array = calloc(count + 1, sizeof *codepoint_array);
    for (size_t i = 0; codepoint_array && i < count; i++)
        codepoint_array[i] = (uint32_t)json_integer_value(json_array_get(codepoints, i));
    fbd_child child = {0};
    bool ok = (codepoint_array || fbd_fail_memory(problem)) && add_texts(&child, texts, problem) &&
              fbd_child_add_bytes(&child, "codepoints", codepoint_array, count * sizeof *codepoint_array, problem);
    json_t *locations = ok ? run_list_task(launcher, &child, "locate-characters", 1, problem) : NULL;
    fbd_child_release(&child);
    free(codepoint_array);
    return locations;
}

json_t *fbd_texts_locate_diagnostics(fbd_launcher *launcher, fbd_texts *texts, const json_t *records,
                                     fbd_problem *problem) {
    char *json = json_dumps(records, JSON_COMPACT);
    fbd_child child = {0};
    bool ok = (json || fbd_fail_memory(problem)) && add_texts(&child, texts, problem) &&
              fbd_child_add_bytes(&child, "diagnostics", json, strlen(json), problem);
    json_t *located = ok ? run_list_task(launcher, &child, "locate-diagnostics", 1, problem) : NULL;
    fbd_child_release(&child);
    free(json);
    return located;
}

void fbd_texts_release(fbd_texts *texts) {
    fbd_spool_release(&texts->options);
    fbd_spool_release(&texts->index);
    fbd_spool_release(&texts->bytes);
    *texts = (fbd_texts){0};
}

#include "worker/worker.h"

#include "common/write.h"
#include "worker/sandbox.h"
#include "worker/task.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static fb_worker_file make_worker_file(const fb_file *source, fb_file_role role) {
    fb_worker_file file = {.role = role, .data = source->data, .size = source->size};
    snprintf(file.name, sizeof file.name, "%s", source->name);
    snprintf(file.media_type, sizeof file.media_type, "%s", source->media_type);
    memcpy(file.sha256, source->sha256, sizeof file.sha256);
    return file;
}

static bool send_atlas(const worker_task *task, const fb_atlas *atlas) {
    size_t count = 1 + fb_atlas_file_count(atlas);
    fb_worker_file *files = calloc(count + 1, sizeof *files);
    if (!files) return false;
    files[0] = make_worker_file(fb_atlas_manifest(atlas), FB_ROLE_MANIFEST);
    for (size_t i = 1; i < count; i++) files[i] = make_worker_file(fb_atlas_file(atlas, i - 1), FB_ROLE_LISTED);
    files[count] = make_worker_file(fb_atlas_layout(atlas), FB_ROLE_UNLISTED);
    bool ok = fb_task_send_files(task, files, count + 1);
    free(files);
    return ok;
}

static bool send_progress(void *user, const char *stage, double done) {
    (void)user;
    fb_worker_progress progress = {.done = (float)done};
    snprintf(progress.stage, sizeof progress.stage, "%s", stage);
    return fb_write_all(FB_WORKER_PROGRESS_FD, &progress, sizeof progress);
}

typedef struct missing_list {
    uint32_t *items;
    size_t size; /* Bytes. */
} missing_list;

static void save_missing_codepoints(void *user, const uint32_t *codepoints, size_t count) {
    missing_list *missing = user;
    missing->items = malloc(count * sizeof *codepoints);
    if (!missing->items) return;
    missing->size = count * sizeof *codepoints;
    memcpy(missing->items, codepoints, missing->size);
}

static bool send_bake_error(const worker_task *task, const fb_error *err, const missing_list *missing) {
    return fb_task_send_error(task, err) &&
           (err->code != FB_MISSING || fb_write_all(FB_WORKER_REPLY_FD, missing->items, missing->size));
}

static fb_code open_font(const worker_input *input, fb_font **font, fb_error *err) {
    return fb_font_create(input->data, input->size, input->name, font, err);
}

/* Has no inputs and no files: every reply contains the fingerprint. */
static bool run_fingerprint(const worker_task *task) { return fb_task_send_files(task, NULL, 0); }

/* Takes ownership of json. If it is NULL, sends err. */
static bool send_description(const worker_task *task, char *json, const fb_error *err) {
    if (!json) return fb_task_send_error(task, err);
    fb_worker_file file = {"input.json", "application/json", "", FB_ROLE_LISTED, (uint8_t *)json, strlen(json)};
    fb_hash(file.data, file.size, file.sha256);
    bool ok = fb_task_send_files(task, &file, 1);
    fb_free(json);
    return ok;
}

/* Replies with a font's description. */
static bool run_inspect(const worker_task *task) {
    fb_font *font = NULL;
    char *json = NULL;
    fb_error err = {0};
    if (open_font(&task->inputs[0], &font, &err) == FB_OK) fb_font_describe(font, &json, &err);
    fb_font_destroy(font);
    return send_description(task, json, &err);
}

/* The same for an image. */
static bool run_inspect_image(const worker_task *task) {
    const worker_input *input = &task->inputs[0];
    char *json = NULL;
    fb_error err = {0};
    fb_image_describe(&(fb_input_data){input->name, input->data, input->size}, &json, &err);
    return send_description(task, json, &err);
}

/* The inputs are a font and a text. */
static bool run_coverage(const worker_task *task) {
    fb_font *font = NULL;
    char *json = NULL;
    fb_error err = {0};
    if (open_font(&task->inputs[0], &font, &err) == FB_OK)
        fb_font_describe_coverage(font, task->inputs[1].data, task->inputs[1].size, &json, &err);
    fb_font_destroy(font);
    return send_description(task, json, &err);
}

/* Finds an image by the last component of path, ignoring ASCII letter case. In the input, each image is its
 * NUL-terminated file name, its size as a size_t, and its bytes. */
static const void *find_image(void *input, const char *path, size_t *size) {
    const worker_input *images = input;
    const char *slash = strrchr(path, '/'), *data = images->data;
    for (size_t offset = 0; offset < images->size; offset += *size) {
        const char *name = data + offset;
        offset += strlen(name) + 1;
        memcpy(size, data + offset, sizeof *size);
        offset += sizeof *size;
        if (strcasecmp(name, slash ? slash + 1 : path) == 0) return data + offset;
    }
    return NULL;
}

/* Converts another tool's settings. The inputs are the settings, the icons' images, and optionally the font. */
static bool run_import(const worker_task *task) {
    const worker_input *settings = &task->inputs[0], *file = &task->inputs[2];
    worker_input images = task->inputs[1];
    fb_font *font = NULL;
    char *json = NULL;
    fb_error err = {0};
    if (task->input_count < 3 || fb_font_create(file->data, file->size, NULL, &font, &err) == FB_OK)
        fb_import_settings(settings->data, settings->size,
                           &(fb_import_files){.font = font, .image = find_image, .user = &images}, &json, &err);
    fb_font_destroy(font);
    return send_description(task, json, &err);
}

/* NULL if memory runs out, or the index does not fit the files. */
static fb_input_data *unpack_files(const worker_input *files, const worker_input *index, size_t *count) {
    const fb_worker_packed_file *packed = index->data;
    *count = index->size / sizeof *packed;
    fb_input_data *inputs = calloc(*count + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < *count; i++) {
        if (packed[i].offset > files->size || packed[i].size > files->size - packed[i].offset ||
            packed[i].id[FB_HASH_SIZE - 1]) {
            free(inputs);
            return NULL;
        }
        inputs[i] = (fb_input_data){packed[i].id, (const uint8_t *)files->data + packed[i].offset, packed[i].size};
    }
    return inputs;
}

/* Replies with the manifest, then the other files. */
static bool run_bake(const worker_task *task) {
    size_t input_count = 0;
    fb_input_data *inputs = unpack_files(&task->inputs[1], &task->inputs[2], &input_count);
    if (!inputs) return false;
    fb_params *params = NULL;
    fb_runner *runner = NULL;
    fb_atlas *atlas = NULL;
    missing_list missing = {0};
    fb_error err = {0};
    fb_code code = fb_params_parse(task->inputs[0].data, task->inputs[0].size, &params, &err);
    if (code == FB_OK) code = fb_runner_create(&runner, &err);
    if (code == FB_OK) {
        fb_runner_set_threads(runner, (unsigned)task->threads);
        fb_runner_set_progress(runner, send_progress, NULL);
        fb_runner_set_missing(runner, save_missing_codepoints, &missing);
        code = fb_bake_inputs(params, inputs, input_count, runner, &atlas, &err);
    }
    bool ok = code == FB_OK ? send_atlas(task, atlas) : send_bake_error(task, &err, &missing);
    free(missing.items);
    fb_atlas_destroy(atlas);
    fb_runner_destroy(runner);
    free(inputs);
    fb_params_destroy(params);
    return ok;
}

static const struct task_kind {
    const char *name;
    size_t min_inputs;
    bool (*run)(const worker_task *task); /* False if no reply could be written. */
} task_kinds[] = {
    {"engine", 0, run_fingerprint},
    {"inspect", 1, run_inspect},
    {"inspect-image", 1, run_inspect_image},
    {"coverage", 2, run_coverage},
    {"import", 2, run_import},
    {"bake", 3, run_bake},
    {"plan-preview", 3, fb_task_plan_preview},
    {"draw-preview", 4, fb_task_draw_preview},
    {"read-texts", FB_TEXTS_INPUT_COUNT, fb_task_read_texts},
    {"locate-characters", FB_TEXTS_INPUT_COUNT, fb_task_locate_characters},
    {"locate-diagnostics", FB_TEXTS_INPUT_COUNT, fb_task_locate_diagnostics},
};

/* The mapping lasts as long as the process. */
static bool map_input(int fd, worker_input *input) {
    struct stat status;
    if (fstat(fd, &status) != 0) return false;
    input->size = (size_t)status.st_size;
    input->data = input->size ? mmap(NULL, input->size, PROT_READ, MAP_PRIVATE, fd, 0) : "";
    return input->data != MAP_FAILED;
}

/* The task borrows its names from request. Its inputs are mapped, but not yet read. */
static bool read_task(json_t *request, worker_task *task, fb_sandbox *sandbox) {
    json_t *names = NULL;
    json_int_t memory = 0;
    if (json_unpack(request, "{s:s,s:i,s:I,s:o}", "task", &task->name, "threads", &task->threads, "memory", &memory,
                    "inputs", &names) != 0)
        return false;
    *sandbox = (fb_sandbox){
        .memory = (uint64_t)memory, .threads = (unsigned)task->threads, .daemon_pipe = FB_WORKER_PROGRESS_FD};
    task->input_count = json_array_size(names);
    if (task->input_count > FB_WORKER_MAX_INPUTS) return false;
    for (size_t i = 0; i < task->input_count; i++) {
        task->inputs[i].name = json_string_value(json_array_get(names, i));
        if (!task->inputs[i].name || !map_input(FB_WORKER_FIRST_INPUT_FD + (int)i, &task->inputs[i])) return false;
        sandbox->input_bytes += task->inputs[i].size;
    }
    return true;
}

/* NULL if the task is unknown or has too few inputs. */
static const struct task_kind *find_task_kind(const worker_task *task) {
    for (size_t i = 0; i < sizeof task_kinds / sizeof *task_kinds; i++)
        if (strcmp(task->name, task_kinds[i].name) == 0 && task->input_count >= task_kinds[i].min_inputs)
            return &task_kinds[i];
    return NULL;
}

int fb_worker_main(void) {
    worker_input text = {0};
    worker_task task = {0};
    fb_sandbox sandbox;
    json_t *request = map_input(FB_WORKER_REQUEST_FD, &text) ? json_loadb(text.data, text.size, 0, NULL) : NULL;
    if (read_task(request, &task, &sandbox)) {
        const struct task_kind *kind = find_task_kind(&task);
        fb_sandbox_enter(&sandbox);
        _exit(kind && fb_engine_fingerprint(task.fingerprint, NULL) == FB_OK && kind->run(&task) ? 0 : 1);
    }
    fputs("fontbake: error: `fontbake worker` is run by fontbaked; try `fontbake bake`\n", stderr);
    json_decref(request);
    return 1;
}

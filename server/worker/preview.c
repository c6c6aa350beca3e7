/* The two tasks of a preview. Each lays out the text, which costs less than passing the quads between them. */
#include "worker/task.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAYOUT_INPUT, OPTIONS_INPUT, TEXT_INPUT, PAGES_INPUT };

typedef struct preview {
    fb_typeface *typeface;
    fb_text *text;
    fb_frame frame;
    uint32_t *pages; /* The indices of the pages that the quads use, ascending. */
    size_t page_count;
    const worker_input *page_files;
} preview;

static fb_code set_error(fb_error *err, fb_code code, const char *message) {
    *err = (fb_error){.code = code};
    snprintf(err->message, sizeof err->message, "%s", message);
    return code;
}

static int compare_pages(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static fb_code list_pages(preview *self, fb_error *err) {
    size_t count = fb_text_quad_count(self->text);
    self->pages = calloc(count + 1, sizeof *self->pages);
    if (!self->pages) return set_error(err, FB_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++) self->pages[i] = fb_text_quad(self->text, i)->page;
    qsort(self->pages, count, sizeof *self->pages, compare_pages);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || self->pages[i] != self->pages[self->page_count - 1])
            self->pages[self->page_count++] = self->pages[i];
    return FB_OK;
}

static fb_code lay_out_text(const worker_task *task, preview *self, fb_error *err) {
    const worker_input *inputs = task->inputs;
    fb_preview_options options;
    if (inputs[OPTIONS_INPUT].size != sizeof options)
        return set_error(err, FB_INTERNAL, "the worker and the daemon are from different builds");
    memcpy(&options, inputs[OPTIONS_INPUT].data, sizeof options);
    fb_code code = fb_typeface_create(inputs[LAYOUT_INPUT].data, inputs[LAYOUT_INPUT].size, &self->typeface, err);
    fb_preview request = {inputs[TEXT_INPUT].data, inputs[TEXT_INPUT].size, options.by_id, options.size, options.width};
    if (code == FB_OK) code = fb_text_create_preview(self->typeface, &request, &self->text, err);
    if (code == FB_OK) code = fb_text_frame(self->text, &self->frame, err);
    return code == FB_OK ? list_pages(self, err) : code;
}

static void release_preview(preview *self) {
    free(self->pages);
    fb_text_destroy(self->text);
    fb_typeface_destroy(self->typeface);
}

static bool send_file(const worker_task *task, fb_worker_file file) {
    fb_hash(file.data, file.size, file.sha256);
    return fb_task_send_files(task, &file, 1);
}

static bool send_plan(const worker_task *task, const preview *self) {
    json_t *pages = json_array(), *missing = json_array();
    size_t missing_count = 0;
    const uint32_t *codepoints = fb_text_missing(self->text, &missing_count);
    bool ok = true;
    for (size_t i = 0; ok && i < missing_count; i++)
        ok = json_array_append_new(missing, json_integer(codepoints[i])) == 0;
    for (size_t i = 0; ok && i < self->page_count; i++) {
        char name[FB_PAGE_NAME_SIZE];
        fb_typeface_page_name(self->typeface, self->pages[i], name);
        ok = json_array_append_new(pages, json_string(name)) == 0;
    }
    json_t *plan = json_pack("{s:o,s:o,s:[f,f]}", "pages", pages, "missing", missing, "pen", (double)-self->frame.left,
                             fb_text_measures(self->text)->baseline - self->frame.top);
    char *json = json_dumps(plan, JSON_COMPACT);
    ok = ok && json &&
         send_file(task, (fb_worker_file){"plan.json", "application/json", "", FB_ROLE_LISTED, (uint8_t *)json,
                                          strlen(json)});
    free(json);
    json_decref(plan);
    return ok;
}

bool fb_task_plan_preview(const worker_task *task) {
    preview self = {0};
    fb_error err = {0};
    bool ok = lay_out_text(task, &self, &err) == FB_OK ? send_plan(task, &self) : fb_task_send_error(task, &err);
    release_preview(&self);
    return ok;
}

static const void *fetch_page(void *user, uint32_t page, size_t *size) {
    const preview *self = user;
    const uint8_t *next = self->page_files->data, *end = next + self->page_files->size;
    for (size_t i = 0; i < self->page_count && (size_t)(end - next) >= sizeof *size; i++) {
        memcpy(size, next, sizeof *size);
        next += sizeof *size;
        if (*size > (size_t)(end - next)) break;
        if (self->pages[i] == page) return next;
        next += *size;
    }
    return NULL;
}

bool fb_task_draw_preview(const worker_task *task) {
    preview self = {.page_files = &task->inputs[PAGES_INPUT]};
    fb_error err = {0};
    uint8_t *png = NULL;
    size_t size = 0;
    fb_code code = lay_out_text(task, &self, &err);
    if (code == FB_OK) code = fb_text_draw(self.text, fetch_page, &self, &png, &size, &err);
    bool ok = code == FB_OK
                  ? send_file(task, (fb_worker_file){"preview.png", "image/png", "", FB_ROLE_LISTED, png, size})
                  : fb_task_send_error(task, &err);
    fb_free(png);
    release_preview(&self);
    return ok;
}

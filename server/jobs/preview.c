#include "jobs/preview.h"

#include <string.h>

enum { MAX_LISTED_CODEPOINTS = 32 };

static bool begin_layout(void *child, const char *name, size_t size, fbd_problem *problem) {
    return fbd_child_add_input(child, FB_LAYOUT_FILE_NAME, problem);
}

static bool begin_page(void *child, const char *name, size_t size, fbd_problem *problem) {
    return fbd_child_write_input(child, &size, sizeof size, problem);
}

static bool add_request(fbd_child *child, fbd_store *store, const fbd_preview *preview, fbd_problem *problem) {
    fbd_file_reader reader = {begin_layout, fbd_child_write_input, child};
    return fbd_store_read_file(store, preview->key, FB_LAYOUT_FILE_NAME, &reader, problem) &&
           fbd_child_add_bytes(child, "options", &preview->options, sizeof preview->options, problem) &&
           fbd_child_add_bytes(child, "text", preview->text, strlen(preview->text), problem);
}

static bool fail_malformed(fbd_problem *problem) {
    return fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "", "the worker's preview is malformed");
}

static void format_missing_codepoints(json_t *codepoints, fbd_preview *preview) {
    size_t count = json_array_size(codepoints), length = 0;
    for (size_t i = 0; i < count && i < MAX_LISTED_CODEPOINTS; i++) {
        unsigned codepoint = (unsigned)json_integer_value(json_array_get(codepoints, i)) & 0x1fffff;
        length += (size_t)snprintf(preview->missing + length, sizeof preview->missing - length, "%sU+%04X",
                                   i ? ", " : "", codepoint);
    }
    if (count > MAX_LISTED_CODEPOINTS)
        snprintf(preview->missing + length, sizeof preview->missing - length, " and %zu more",
                 count - MAX_LISTED_CODEPOINTS);
}

/* Adds the pages that the plan asks for to child's inputs. */
static bool add_planned_pages(json_t *plan, fbd_child *child, fbd_store *store, fbd_preview *preview,
                              fbd_problem *problem) {
    json_t *pages = NULL, *missing = NULL;
    if (json_unpack(plan, "{s:o,s:o,s:[F,F]}", "pages", &pages, "missing", &missing, "pen", &preview->pen_x,
                    &preview->pen_y) != 0 ||
        json_array_size(pages) > (preview->options.by_id ? UINT16_MAX : strlen(preview->text)))
        return fail_malformed(problem);
    format_missing_codepoints(missing, preview);
    if (json_array_size(pages) == 0 && preview->missing[0])
        return fbd_fail(problem, FBD_UNPROCESSABLE, fb_code_name(FB_MISSING), "",
                        "nothing can be drawn, as the atlas lacks %s; bake it with them in its charset",
                        preview->missing);
    fbd_file_reader reader = {begin_page, fbd_child_write_input, child};
    bool ok = fbd_child_add_input(child, "pages", problem);
    for (size_t i = 0; ok && i < json_array_size(pages); i++) {
        const char *name = json_string_value(json_array_get(pages, i));
        ok = name ? fbd_store_read_file(store, preview->key, name, &reader, problem) : fail_malformed(problem);
    }
    return ok;
}

static bool run_preview_task(fbd_launcher *launcher, fbd_child *child, const char *task, fbd_problem *problem) {
    return fbd_launcher_run_task(launcher, child, task, problem) &&
           (child->reply.file_count == 1 || fail_malformed(problem));
}

bool fbd_preview_draw(fbd_launcher *launcher, fbd_store *store, fbd_preview *preview, fbd_problem *problem) {
    fbd_child child = {0};
    bool ok =
        add_request(&child, store, preview, problem) && run_preview_task(launcher, &child, "plan-preview", problem);
    json_t *plan = ok ? json_loadb((const char *)child.reply.files->data, child.reply.files->size, 0, NULL) : NULL;
    fbd_child_release_reply(&child);
    ok = ok && add_planned_pages(plan, &child, store, preview, problem) &&
         run_preview_task(launcher, &child, "draw-preview", problem) &&
         fbd_spool_write(&preview->png, child.reply.files->data, child.reply.files->size, problem);
    json_decref(plan);
    fbd_child_release(&child);
    return ok;
}

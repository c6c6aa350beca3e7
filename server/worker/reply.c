/* Writes a task's reply. */
#include "common/write.h"
#include "worker/task.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Takes ownership of value. */
static bool send_header(const worker_task *task, const char *member, json_t *value) {
    json_t *header = json_pack("{s:s,s:o}", "engine", task->fingerprint, member, value);
    char *text = json_dumps(header, JSON_COMPACT);
    bool ok = text && fb_write_all(FB_WORKER_REPLY_FD, text, strlen(text)) && fb_write_all(FB_WORKER_REPLY_FD, "\n", 1);
    free(text);
    json_decref(header);
    return ok;
}

bool fb_task_send_error(const worker_task *task, const fb_error *err) {
    return send_header(task, "error",
                       json_pack("{s:i,s:s,s:s,s:s}", "code", err->code, "field", err->field, "message", err->message,
                                 "details", err->details));
}

bool fb_task_send_files(const worker_task *task, const fb_worker_file *files, size_t count) {
    json_t *list = json_array();
    bool ok = true;
    for (const fb_worker_file *file = files; ok && file < files + count; file++)
        ok = json_array_append_new(list, json_pack("{s:s,s:s,s:s,s:i,s:I}", "name", file->name, "media_type",
                                                   file->media_type, "sha256", file->sha256, "role", file->role, "size",
                                                   (json_int_t)file->size)) == 0;
    ok = ok && send_header(task, "files", json_incref(list));
    for (size_t i = 0; ok && i < count; i++) ok = fb_write_all(FB_WORKER_REPLY_FD, files[i].data, files[i].size);
    json_decref(list);
    return ok;
}

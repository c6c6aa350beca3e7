#include "jobs/launcher.h"

#include "jobs/bake_spec.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM_NAME "fontbake"

/* For every task except a bake, which has --job-timeout. */
enum { TASK_TIMEOUT_SECONDS = 20 };

struct fbd_launcher {
    const fbd_config *config;
    fbd_store *store;
    char program[PATH_MAX + sizeof PROGRAM_NAME];
    atomic_uint_fast64_t inspection_count;
    pthread_mutex_t mutex; /* Guards fingerprint. */
    char fingerprint[FB_HASH_SIZE];
};

static bool run_worker(fbd_launcher *launcher, fbd_child *child, const char *task, double timeout,
                       fbd_problem *problem) {
    child->program = launcher->program;
    child->task = task;
    child->timeout = timeout;
    child->memory = launcher->config->job_memory;
    if (!fbd_child_run(child, problem)) return false;
    pthread_mutex_lock(&launcher->mutex);
    memcpy(launcher->fingerprint, child->reply.fingerprint, FB_HASH_SIZE);
    pthread_mutex_unlock(&launcher->mutex);
    return true;
}

bool fbd_launcher_run_task(fbd_launcher *launcher, fbd_child *child, const char *task, fbd_problem *problem) {
    return run_worker(launcher, child, task, TASK_TIMEOUT_SECONDS, problem);
}

static bool find_program(fbd_launcher *launcher, fbd_problem *problem) {
    ssize_t length = readlink("/proc/self/exe", launcher->program, PATH_MAX - 1);
    char *slash = length > 0 ? strrchr(launcher->program, '/') : NULL;
    if (!slash) return fbd_fail_errno(problem, "find the daemon's executable directory");
    memcpy(slash + 1, PROGRAM_NAME, sizeof PROGRAM_NAME);
    return true;
}

bool fbd_launcher_create(const fbd_config *config, fbd_store *store, fbd_launcher **out, fbd_problem *problem) {
    fbd_launcher *launcher = calloc(1, sizeof *launcher);
    if (!launcher) return fbd_fail_memory(problem);
    launcher->config = config;
    launcher->store = store;
    pthread_mutex_init(&launcher->mutex, NULL);
    fbd_child child = {0};
    bool ok = find_program(launcher, problem) && fbd_launcher_run_task(launcher, &child, "engine", problem);
    if (!ok && problem->kind != FBD_INTERNAL)
        fbd_problem_set(problem, FBD_INTERNAL, "internal", "", "`%s worker` does not work; is it from the same build?",
                        launcher->program);
    fbd_child_release(&child);
    if (ok)
        *out = launcher;
    else
        fbd_launcher_destroy(launcher);
    return ok;
}

void fbd_launcher_destroy(fbd_launcher *launcher) { free(launcher); }

void fbd_launcher_get_fingerprint(fbd_launcher *launcher, char fingerprint[FB_HASH_SIZE]) {
    pthread_mutex_lock(&launcher->mutex);
    memcpy(fingerprint, launcher->fingerprint, FB_HASH_SIZE);
    pthread_mutex_unlock(&launcher->mutex);
}

bool fbd_launcher_has_fingerprint(fbd_launcher *launcher, const char *fingerprint, bool *matches,
                                  fbd_problem *problem) {
    char latest[FB_HASH_SIZE];
    fbd_launcher_get_fingerprint(launcher, latest);
    *matches = strcmp(latest, fingerprint) == 0;
    if (*matches) return true;
    fbd_child child = {0};
    bool ok = fbd_launcher_run_task(launcher, &child, "engine", problem);
    *matches = strcmp(child.reply.fingerprint, fingerprint) == 0;
    fbd_child_release(&child);
    return ok;
}

uint64_t fbd_launcher_get_inspection_count(fbd_launcher *launcher) { return atomic_load(&launcher->inspection_count); }

static bool check_reply_member(const fb_worker_reply *reply, fb_file_role role, const char *member,
                               const char *expected, fbd_problem *problem) {
    return fb_worker_reply_has_member(reply, role, member, expected) ||
           fbd_fail(problem, FBD_UNPROCESSABLE, "crashed", "", "the worker's reply does not have the %s %s", member,
                    expected);
}

static bool inspect_upload(fbd_launcher *launcher, fbd_upload *upload, fbd_problem *problem) {
    atomic_fetch_add(&launcher->inspection_count, 1);
    const char *task = upload->kind == FB_INPUT_IMAGE ? "inspect-image" : "inspect";
    fbd_child child = {0};
    bool ok = fbd_child_add_bytes(&child, upload->id, upload->bytes.data, upload->bytes.size, problem) &&
              fbd_launcher_run_task(launcher, &child, task, problem) &&
              check_reply_member(&child.reply, FB_ROLE_LISTED, "id", upload->id, problem);
    if (ok) {
        upload->description = strndup((const char *)child.reply.files[0].data, child.reply.files[0].size);
        ok = upload->description || fbd_fail_memory(problem);
    }
    fbd_child_release(&child);
    return ok;
}

bool fbd_launcher_describe_upload(fbd_launcher *launcher, fbd_upload *upload, fbd_problem *problem) {
    return fbd_input_is_transient(upload->kind) ||
           fbd_store_find_input(launcher->store, upload->kind, upload->id, &upload->description, problem) ||
           (problem->kind == FBD_NOT_FOUND && inspect_upload(launcher, upload, problem));
}

static bool write_file(fbd_launcher *launcher, const fbd_bake_spec *spec, const fb_input_ref *input, fbd_child *child,
                       fbd_problem *problem) {
    const fbd_upload *upload = fbd_bake_spec_find_upload(spec, input);
    if (upload) return fbd_child_write_input(child, upload->bytes.data, upload->bytes.size, problem);
    return fbd_store_read_input(launcher->store, input, fbd_child_write_input, child, problem);
}

static bool is_packed(const fb_worker_packed_file *index, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(index[i].id, id) == 0) return true;
    return false;
}

/* index has spec->input_count elements. */
static bool add_files(fbd_launcher *launcher, const fbd_bake_spec *spec, fb_worker_packed_file *index, fbd_child *child,
                      fbd_problem *problem) {
    static const char padding[FB_WORKER_FILE_ALIGNMENT];
    if (!fbd_child_add_input(child, "files", problem)) return false;
    uint64_t start = child->input_bytes;
    size_t count = 0;
    for (const fb_input_ref *input = spec->inputs; input < spec->inputs + spec->input_count; input++) {
        if (is_packed(index, count, input->id)) continue;
        fb_worker_packed_file *file = &index[count++];
        memcpy(file->id, input->id, FB_HASH_SIZE);
        file->offset = child->input_bytes - start;
        if (!write_file(launcher, spec, input, child, problem)) return false;
        file->size = child->input_bytes - start - file->offset;
        if (!fbd_child_write_input(child, padding, sizeof padding - file->size % sizeof padding, problem)) return false;
    }
    return fbd_child_add_bytes(child, "index", index, count * sizeof *index, problem);
}

static bool add_inputs(fbd_launcher *launcher, const fbd_bake_spec *spec, fbd_child *child, fbd_problem *problem) {
    fb_worker_packed_file *index = calloc(spec->input_count, sizeof *index);
    if (!index) return fbd_fail_memory(problem);
    bool ok = fbd_child_add_bytes(child, FB_WORKER_PARAMS_INPUT, spec->params, strlen(spec->params), problem) &&
              add_files(launcher, spec, index, child, problem);
    free(index);
    return ok;
}

bool fbd_launcher_run_bake(fbd_launcher *launcher, const fbd_bake_spec *spec, fbd_child *child,
                           char atlas_key[FB_HASH_SIZE], fbd_problem *problem) {
    if (!add_inputs(launcher, spec, child, problem)) return false;
    if (!run_worker(launcher, child, "bake", launcher->config->job_timeout, problem)) return false;
    fb_bake_key(spec->params, child->reply.fingerprint, atlas_key);
    return check_reply_member(&child->reply, FB_ROLE_MANIFEST, "key", atlas_key, problem);
}

/* An atlas's files from the service. They are written to disk, so every name, size and hash is checked first. */
#include "io/log.h"
#include "remote_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

enum { NAME_SIZE = 256 };

typedef struct download {
    json_t *manifest; /* Holds the files' names. */
    char manifest_name[NAME_SIZE];
    size_t count;
    fb_file files[]; /* `count` files, followed by the manifest. */
} download;

static void release_download(fb_bake_result *result) {
    download *self = result->owner;
    for (size_t i = 0; i <= self->count; i++) free((void *)self->files[i].data);
    json_decref(self->manifest);
    free(self);
}

/* Every file name must start with the atlas's name, so that a service cannot replace unrelated files. */
static bool is_valid_file_name(const download *self, size_t index, const char *stem, const char *name) {
    size_t length = strlen(name);
    if (length >= NAME_SIZE || strspn(name, NAME_CHARACTERS) != length || strncmp(name, stem, strlen(stem)) != 0)
        return false;
    for (size_t i = 0; i < index; i++)
        if (strcmp(self->files[i].name, name) == 0) return false;
    return strcmp(name, self->manifest_name) != 0;
}

static fb_file create_file(const char *name, fb_http_reply reply) {
    fb_file file = {.name = name, .data = (const uint8_t *)reply.body, .size = reply.size};
    fb_hash(file.data, file.size, file.sha256);
    return file;
}

static fb_code download_file(const fb_remote_job *job, download *self, size_t index, fb_error *err) {
    const json_t *entry = json_array_get(json_object_get(self->manifest, "files"), index);
    const char *name = fb_json_get_string(entry, "name");
    if (!is_valid_file_name(self, index, fb_params_name(job->bake_request->params), name))
        return fb_cli_fail(err, FB_UNREADABLE, "the service lists a file that is not this atlas's: \"%.80s\"", name);
    char path[FB_URL_PATH_SIZE];
    snprintf(path, sizeof path, "/v1/atlases/%s/%s", job->key, name);
    fb_http_request request = fb_create_job_request(job, "GET", path);
    fb_http_reply reply = {0};
    fb_code code = fb_http_send(job->http, &request, &reply, err);
    if (code != FB_OK) return code;
    self->files[index] = create_file(name, reply);
    if (reply.status != 200)
        return fb_cli_fail(err, FB_INTERNAL, "the service returned HTTP %ld for %s", reply.status, name);
    if ((json_int_t)reply.size != json_integer_value(json_object_get(entry, "size")) ||
        strcmp(self->files[index].sha256, fb_json_get_string(entry, "sha256")) != 0)
        return fb_cli_fail(err, FB_UNREADABLE, "%s from the service does not have the manifest's size and hash", name);
    return FB_OK;
}

fb_code fb_download_atlas(const fb_remote_job *job, fb_http_reply manifest, fb_bake_result *result, fb_error *err) {
    json_t *json = json_loadb(manifest.body, manifest.size, 0, NULL);
    size_t count = json_array_size(json_object_get(json, "files"));
    download *self = calloc(1, sizeof *self + (count + 1) * sizeof(fb_file));
    if (!self) {
        json_decref(json);
        free(manifest.body);
        return fb_cli_fail_memory(err);
    }
    self->manifest = json;
    self->count = count;
    snprintf(self->manifest_name, NAME_SIZE, "%s.manifest.json", fb_params_name(job->bake_request->params));
    self->files[count] = create_file(self->manifest_name, manifest);
    fb_bake_result fetched = {self->files, count, &self->files[count], release_download, self};
    fb_code code = FB_OK;
    if (count == 0 || strcmp(fb_json_get_string(json, "key"), job->key) != 0)
        code = fb_cli_fail(err, FB_UNREADABLE,
                           "the service's manifest is not for the key %s; its nodes may differ in version, or it was "
                           "upgraded during the build",
                           job->key);
    for (size_t i = 0; code == FB_OK && i < count; i++) code = download_file(job, self, i, err);
    if (code == FB_OK)
        *result = fetched;
    else
        release_download(&fetched);
    return code;
}

#include "http/routes/diagnostics.h"

#include "http/request/problem_details.h"
#include "http/routes/submission.h"

#include <stdlib.h>
#include <string.h>

/* nginx by default has 4 KiB for all of a reply's headers. */
enum { MAX_HEADER_BYTES = 2048 };

json_t *fbd_add_text_warnings(fbd_request *request, json_t *object) {
    json_t *warnings = fbd_get_submission(request)->text_warnings;
    if (json_array_size(warnings) > 0) json_object_set(object, "text_warnings", warnings);
    return object;
}

static bool add_diagnostics(fbd_request *request, json_t *object, const json_t *missing) {
    fbd_texts *texts = &fbd_get_submission(request)->texts;
    fbd_add_text_warnings(request, object);
    if (json_array_size(missing) == 0 || !fbd_texts_are_given(texts)) return true;
    json_t *locations = fbd_texts_locate(request->service->launcher, texts, missing, &request->problem);
    return locations &&
           (json_object_set_new(object, "missing_places", locations) == 0 || fbd_fail_memory(&request->problem));
}

/* Whether the request's files may have an item of one of the diagnostics. */
static bool can_locate_items(fbd_request *request, const json_t *records) {
    if (!fbd_texts_are_given(&fbd_get_submission(request)->texts)) return false;
    for (size_t i = 0; i < json_array_size(records); i++)
        if (json_object_get(json_array_get(records, i), "items")) return true;
    return false;
}

static json_t *locate_items(fbd_request *request, const json_t *records) {
    return fbd_texts_locate_diagnostics(request->service->launcher, &fbd_get_submission(request)->texts, records,
                                        &request->problem);
}

static bool add_located_warnings(fbd_request *request, json_t *object, const json_t *warnings) {
    if (!can_locate_items(request, warnings)) return true;
    json_t *located = locate_items(request, warnings);
    return located &&
           (json_object_set_new(object, "located_warnings", located) == 0 || fbd_fail_memory(&request->problem));
}

static bool locate_diagnostic(fbd_request *request, json_t *problem_document) {
    json_t *records = json_pack("[O*]", json_object_get(problem_document, "diagnostic"));
    bool is_needed = can_locate_items(request, records);
    json_t *located = is_needed ? locate_items(request, records) : NULL, *diagnostic = json_array_get(located, 0);
    bool ok = !is_needed || located;
    if (diagnostic) {
        json_object_set(problem_document, "diagnostic", diagnostic);
        json_object_set(problem_document, "detail", json_object_get(diagnostic, "message"));
    }
    json_decref(located);
    json_decref(records);
    return ok;
}

/* Appends as text, because serialising the manifest again could change its numbers. NULL if out of memory. */
static char *append_members(const fbd_spool *manifest, const json_t *members) {
    const char *start = (const char *)manifest->data;
    if (json_object_size(members) == 0) return strndup(start, manifest->size);
    const char *end = memrchr(start, '}', manifest->size);
    while (end && end[-1] == '\n') end--;
    char *added = json_dumps(members, JSON_INDENT(2) | JSON_REAL_PRECISION(15)), *text = NULL;
    if (end && added && asprintf(&text, "%.*s,%s\n", (int)(end - start), start, added + 1) < 0) text = NULL;
    free(added);
    return text;
}

bool fbd_reply_manifest_with_diagnostics(fbd_request *request, unsigned status, const fbd_entry *manifest) {
    json_t *stored = json_loadb((const char *)manifest->bytes.data, manifest->bytes.size, 0, NULL);
    json_t *diagnostics = json_object();
    bool ok = ((stored && diagnostics) || fbd_fail_memory(&request->problem)) &&
              add_diagnostics(request, diagnostics, json_object_get(stored, "missing")) &&
              add_located_warnings(request, diagnostics, json_object_get(stored, "warnings")) &&
              fbd_reply_text(request, status, manifest->media_type, append_members(&manifest->bytes, diagnostics));
    json_decref(diagnostics);
    json_decref(stored);
    return ok;
}

bool fbd_reply_problem_with_diagnostics(fbd_request *request, json_t *missing) {
    json_t *json = fbd_problem_to_json(&request->problem);
    if (json_array_size(missing) > 0) json_object_set(json, "missing", missing);
    bool ok = add_diagnostics(request, json, missing) && locate_diagnostic(request, json) &&
              fbd_reply_text(request, fbd_problem_get_http_status(&request->problem), "application/problem+json",
                             json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    json_decref(missing);
    json_decref(json);
    return ok;
}

bool fbd_reply_add_text_warnings_header(fbd_request *request) {
    static const size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII;
    json_t *warnings = json_copy(fbd_get_submission(request)->text_warnings);
    while (json_array_size(warnings) > 1 && json_dumpb(warnings, NULL, 0, flags) > MAX_HEADER_BYTES)
        json_array_remove(warnings, json_array_size(warnings) - 1);
    if (json_dumpb(warnings, NULL, 0, flags) > MAX_HEADER_BYTES)
        json_array_set_new(warnings, 0,
                           json_pack("{sO ss}", "code", json_object_get(json_array_get(warnings, 0), "code"), "message",
                                     "the warning is too long for a header; request the manifest to get it"));
    char *text = json_array_size(warnings) > 0 ? json_dumps(warnings, flags) : NULL;
    bool ok = !text || fbd_reply_add_header(request, "Fontbake-Text-Warnings", text);
    free(text);
    json_decref(warnings);
    return ok;
}

/* Assigning, resolving, listing and deleting the names of atlases. */
#include "jobs/names.h"
#include "http/request/json_limit.h"
#include "http/routes/handlers.h"
#include "http/routes/restore.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A name's ETag is its atlas key, so a client that knows the key can send If-Match without a GET first. */
typedef struct etag {
    char text[FB_HASH_SIZE + 2];
} etag;

static etag make_etag(const char *key) {
    etag tag;
    snprintf(tag.text, sizeof tag.text, "\"%.64s\"", key);
    return tag;
}

static fbd_pool_id select_pool(const fbd_request *request, fbd_pool_id local_pool) {
    return request->service->cluster ? FBD_POOL_BUCKET : local_pool;
}

static bool check_name(fbd_request *request) {
    return fbd_name_is_valid(request->name) ||
           fbd_fail(&request->problem, FBD_MALFORMED, "bad_name", "",
                    "\"%s\" is not a name: it takes up to %d ASCII letters, digits, \"-\", \"_\" and \".\", and starts "
                    "with a letter or digit",
                    request->name, FBD_MAX_NAME_LENGTH);
}

/* Its key is request->hash, which is empty except for a PUT. */
static fbd_name get_name(const fbd_request *request) {
    fbd_name name = {.updated_at = time(NULL)};
    memcpy(name.text, request->name, FBD_MAX_NAME_LENGTH);
    memcpy(name.key, request->hash, FB_HASH_SIZE);
    return name;
}

static json_t *name_to_json(const fbd_name *name) {
    return json_pack("{s:s,s:s,s:I}", "name", name->text, "key", name->key, "updated_at", (json_int_t)name->updated_at);
}

static bool reply_uncached(fbd_request *request, unsigned status, json_t *json) {
    return fbd_reply_json(request, status, json) && fbd_reply_add_header(request, "Cache-Control", "no-store");
}

static bool reply_name(fbd_request *request, unsigned status, const fbd_name *name) {
    return reply_uncached(request, status, name_to_json(name)) &&
           fbd_reply_add_header(request, "ETag", make_etag(name->key).text);
}

typedef struct url_writer {
    FILE *stream;
    char separator;
} url_writer;

static void write_escaped(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(stream, isalnum(*c) || strchr("-._~", *c) ? "%c" : "%%%02X", *c);
}

static enum MHD_Result write_argument(void *user, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    url_writer *url = user;
    fputc(url->separator, url->stream);
    url->separator = '&';
    write_escaped(url->stream, name);
    if (value) {
        fputc('=', url->stream);
        write_escaped(url->stream, value);
    }
    return MHD_YES;
}

/* The URL is relative, so that it works behind any proxy and clients forward their token. NULL if out of memory. */
static char *make_location(const fbd_request *request, const char *key) {
    char *text = NULL;
    size_t size = 0;
    url_writer url = {open_memstream(&text, &size), '?'};
    if (!url.stream) return NULL;
    fprintf(url.stream, *request->file ? "../../atlases/%s/" : "../atlases/%s", key);
    write_escaped(url.stream, request->file);
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, write_argument, &url);
    bool ok = !ferror(url.stream);
    if (fclose(url.stream) == 0 && ok) return text;
    free(text);
    return NULL;
}

static bool redirect_to_atlas(fbd_request *request) {
    fbd_name name = get_name(request);
    if (!fbd_names_find(request->service->store, request->service->cluster, &name, &request->problem)) return false;
    char *location = make_location(request, name.key);
    if (!location) return fbd_fail_memory(&request->problem);
    bool ok = reply_name(request, 307, &name) && fbd_reply_add_header(request, "Location", location);
    free(location);
    return ok;
}

bool fbd_get_name(fbd_request *request) {
    return check_name(request) && fbd_continue_on_pool(request, select_pool(request, FBD_POOL_READ), redirect_to_atlas);
}

static bool check_conditions(void *user, const char *key, fbd_problem *problem) {
    fbd_request *request = user;
    etag tag = make_etag(key);
    if (fbd_request_check_if_match(request, *key ? tag.text : NULL) &&
        !(*key && fbd_request_has_etag(request, tag.text)))
        return true;
    return fbd_fail(problem, FBD_PRECONDITION_FAILED, "precondition_failed", "",
                    "the name \"%s\" was not changed, because of If-Match or If-None-Match: %s%s", request->name,
                    *key ? "its ETag is " : "it does not exist", *key ? tag.text : "");
}

static bool change_name(fbd_request *request) {
    fbd_name_change change = {.name = get_name(request), .check = check_conditions, .user = request};
    bool is_delete = !*change.name.key;
    if (!fbd_names_change(request->service->store, request->service->cluster, &change, &request->problem))
        return !is_delete && fbd_restore_atlas(request, change_name);
    return is_delete ? fbd_reply_no_content(request) : reply_name(request, change.created ? 201 : 200, &change.name);
}

static bool extract_key(fbd_request *request, const json_t *body) {
    const json_t *member = json_object_get(body, "key");
    const char *key = json_string_value(member);
    if (key && json_string_length(member) == FB_HASH_SIZE - 1)
        for (size_t i = 0; key[i]; i++) request->hash[i] = (char)tolower((unsigned char)key[i]);
    return fb_is_hash(request->hash) ||
           fbd_fail(&request->problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), "/key",
                    "expected {\"key\": KEY}, with the 64 hexadecimal digits of the key in an atlas's manifest");
}

/* Other members are ignored, so that a manifest, a job or another name can be sent unchanged. */
static bool read_key(fbd_request *request) {
    static const char bom[] = "\xEF\xBB\xBF";
    fbd_spool *bytes = fbd_body_find_part(&request->body, FBD_PART_PARAMS);
    if (!bytes || bytes->size == 0) return extract_key(request, NULL);
    if (!fbd_check_json_tree_size(bytes, &request->problem)) return false;
    size_t start = bytes->size >= strlen(bom) && memcmp(bytes->data, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
    json_error_t error;
    json_t *body = json_loadb((const char *)bytes->data + start, bytes->size - start,
                              JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!body)
        return fbd_fail(&request->problem, FBD_MALFORMED, "unreadable", "",
                        "expected the JSON {\"key\": KEY}; line %d: %s", error.line, error.text);
    bool ok = extract_key(request, body);
    json_decref(body);
    return ok;
}

static bool assign_name(fbd_request *request) {
    return read_key(request) && fbd_continue_on_pool(request, select_pool(request, FBD_POOL_WRITE), change_name);
}

bool fbd_put_name(fbd_request *request) {
    return check_name(request) && fbd_continue_on_pool(request, FBD_POOL_WRITE, assign_name);
}

bool fbd_delete_name(fbd_request *request) {
    return check_name(request) && fbd_continue_on_pool(request, select_pool(request, FBD_POOL_WRITE), change_name);
}

static json_t *page_to_json(const fbd_name_page *page) {
    json_t *items = json_array();
    for (size_t i = 0; i < page->count; i++) {
        if (json_array_append_new(items, name_to_json(&page->items[i])) == 0) continue;
        json_decref(items);
        return NULL;
    }
    return json_pack("{s:o,s:s?}", "items", items, "next", page->more ? page->items[page->count - 1].text : NULL);
}

static bool send_names(fbd_request *request) {
    const fbd_query *query = &request->query;
    fbd_name_page page = {.after = query->text ? query->text : "", .limit = query->limit};
    page.items = calloc(page.limit, sizeof *page.items);
    if (!page.items) return fbd_fail_memory(&request->problem);
    bool ok = fbd_names_list(request->service->store, request->service->cluster, &page, &request->problem) &&
              reply_uncached(request, 200, page_to_json(&page));
    free(page.items);
    return ok;
}

bool fbd_list_names(fbd_request *request) {
    return fbd_continue_on_pool(request, select_pool(request, FBD_POOL_READ), send_names);
}

/* Object listings (ListObjectsV2). */
#include "store/s3/client.h"
#include "store/s3/xml.h"
#include "worker/protocol.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_BYTES = 8 << 20, TOKEN_SIZE = 2048, NAME_SIZE = 1025, NUMBER_SIZE = 24 };

static const char unreserved_characters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";

static bool contains_text(const fbd_spool *xml, const char *text) {
    return memmem(xml->data, xml->size, text, strlen(text));
}

/* token is "" for the first page. libcurl 7.88 signs a query verbatim, so it must be sorted and encoded. */
static char *build_list_query(const char *prefix, const char *token) {
    char *escaped_prefix = curl_easy_escape(NULL, prefix, 0), *escaped_token = curl_easy_escape(NULL, token, 0),
         *query = NULL;
    if (!escaped_prefix || !escaped_token ||
        asprintf(&query, "?%s%s%slist-type=2&prefix=%s", *token ? "continuation-token=" : "", escaped_token,
                 *token ? "&" : "", escaped_prefix) < 0)
        query = NULL;
    curl_free(escaped_prefix);
    curl_free(escaped_token);
    return query;
}

bool fbd_s3_list_page(fbd_s3 *s3, const char *prefix, const char *token, fbd_s3_request *request,
                      fbd_problem *problem) {
    char *query = build_list_query(prefix, token);
    if (!query) return fbd_fail_memory(problem);
    request->method = "GET";
    request->target = query;
    request->max_size = MAX_LIST_BYTES;
    bool ok = fbd_s3_perform_request(s3, request, problem) && fbd_spool_finish(request->body, problem);
    request->target = NULL;
    free(query);
    if (ok ? contains_text(request->body, "</ListBucketResult>") : problem->kind != FBD_NOT_FOUND) return ok;
    return fbd_fail(
        problem, FBD_UNAVAILABLE, "bucket_refused", "",
        "the shared bucket returned no list of objects; --s3-url must name a bucket, with no path inside it");
}

/* Amazon writes the quotes as &quot; and MinIO as &#34;. */
static fbd_s3_etag read_etag(fbd_xml_span contents) {
    fbd_s3_etag etag = {0};
    char text[sizeof etag.text - 2];
    const char *start = fbd_xml_copy_text(contents, "<ETag>", text, sizeof text);
    if (*start == '&') start += strcspn(start, ";");
    start += strspn(start, ";\"");
    if (*start) snprintf(etag.text, sizeof etag.text, "\"%.*s\"", (int)strcspn(start, "&\""), start);
    return etag;
}

static bool visit_page(fbd_xml_span xml, const char *prefix, fbd_s3_item_fn *visit, void *user, fbd_problem *problem) {
    for (xml = fbd_xml_skip_past(xml, "<Contents>"); xml.start < xml.end; xml = fbd_xml_skip_past(xml, "<Contents>")) {
        fbd_xml_span contents = {xml.start, fbd_xml_skip_past(xml, "</Contents>").start};
        xml.start = contents.end;
        char name[NAME_SIZE], size[NUMBER_SIZE];
        fbd_xml_copy_text(contents, "<Key>", name, sizeof name);
        if (!*name || name[strspn(name, unreserved_characters)] || strncmp(name, prefix, strlen(prefix)) != 0) continue;
        fbd_s3_item item = {name + strlen(prefix), read_etag(contents),
                            strtoull(fbd_xml_copy_text(contents, "<Size>", size, sizeof size), NULL, 10)};
        if (!visit(user, &item, problem)) return false;
    }
    return true;
}

static fbd_xml_span get_xml_span(const fbd_spool *xml) {
    return (fbd_xml_span){(const char *)xml->data, (const char *)xml->data + xml->size};
}

/* Replaces the token with the next page's, or with "" after the last page. Even an empty page may have a next. */
static bool read_next_token(const fbd_spool *xml, char token[TOKEN_SIZE], fbd_problem *problem) {
    char next[TOKEN_SIZE] = "";
    if (contains_text(xml, "<IsTruncated>true<") &&
        (!*fbd_xml_copy_text(get_xml_span(xml), "<NextContinuationToken>", next, sizeof next) ||
         strcmp(next, token) == 0))
        return fbd_fail(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                        "the shared bucket returned a truncated list without a new continuation token");
    memcpy(token, next, TOKEN_SIZE);
    return true;
}

bool fbd_s3_list_objects(fbd_s3 *s3, const char *prefix, fbd_s3_item_fn *visit, void *user, fbd_problem *problem) {
    char token[TOKEN_SIZE] = "";
    bool ok;
    do {
        fbd_spool xml = {0};
        fbd_s3_request request = {.body = &xml};
        ok = fbd_s3_list_page(s3, prefix, token, &request, problem) &&
             visit_page(get_xml_span(&xml), prefix, visit, user, problem) && read_next_token(&xml, token, problem);
        fbd_spool_release(&xml);
    } while (ok && *token);
    return ok;
}

typedef struct hash_visitor {
    fbd_hash_fn *visit;
    void *user;
} hash_visitor;

static bool visit_hash(void *user, const fbd_s3_item *item, fbd_problem *problem) {
    const hash_visitor *visitor = user;
    return !fb_is_hash(item->name) || visitor->visit(visitor->user, item->name, problem);
}

bool fbd_s3_list_hashes(fbd_s3 *s3, const char *prefix, fbd_hash_fn *visit, void *user, fbd_problem *problem) {
    return fbd_s3_list_objects(s3, prefix, visit_hash, &(hash_visitor){visit, user}, problem);
}

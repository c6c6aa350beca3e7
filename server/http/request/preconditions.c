/* If-Match, as specified in RFC 9110, sections 13.1.1 and 13.2. */
#include "http/request/preconditions.h"

#include <string.h>

typedef struct tag_search {
    const char *etag;
    bool has_header, found;
} tag_search;

/* The comparison is strong, so W/"x" matches nothing. A comma between quotes is part of its tag. */
static bool list_contains_etag(const char *list, const char *etag) {
    while (*(list += strspn(list, ", \t"))) {
        size_t length = 0;
        for (bool quoted = false; list[length] && (quoted || !strchr(", \t", list[length])); length++)
            quoted ^= list[length] == '"';
        if ((length == 1 && *list == '*') || (length == strlen(etag) && memcmp(list, etag, length) == 0)) return true;
        list += length;
    }
    return false;
}

/* A list may be spread over several headers. */
static enum MHD_Result search_header(void *user, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    tag_search *search = user;
    if (strcasecmp(name, "If-Match") != 0) return MHD_YES;
    search->has_header = true;
    search->found |= search->etag && value && list_contains_etag(value, search->etag);
    return MHD_YES;
}

bool fbd_request_check_if_match(fbd_request *request, const char *etag) {
    tag_search search = {.etag = etag};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, search_header, &search);
    if (!search.has_header || search.found) return true;
    return fbd_fail(&request->problem, FBD_PRECONDITION_FAILED, "precondition_failed", "", "If-Match is not met: %s%s",
                    !etag   ? "no resource exists at this path"
                    : *etag ? "the ETag is "
                            : "this path has no ETag, so only * matches it",
                    etag ? etag : "");
}

static bool is_method(const fbd_request *request, const char *method) {
    return strcmp(request->route->method, method) == 0;
}

/* Names are the only mutable resources with an ETag, and their routes check it atomically with the change. For other
 * resources, "*" on a missing one gets the route's own 404. */
bool fbd_check_change_precondition(fbd_request *request) {
    if (is_method(request, "GET") || is_method(request, "OPTIONS") || strstr(request->route->path, "/names/"))
        return true;
    return fbd_request_check_if_match(request, "");
}

bool fbd_check_reply_precondition(fbd_request *request) {
    unsigned status = request->reply.status;
    if (!is_method(request, "GET") || (status != 200 && status != 304)) return true;
    const char *etag = MHD_get_response_header(request->reply.response, "ETag");
    return fbd_request_check_if_match(request, etag ? etag : "");
}

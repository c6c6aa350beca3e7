#include "http/request/headers.h"

#include <string.h>

#define HEADER(name, member)                                                                                           \
    { name, sizeof(name) - 1, offsetof(fbd_headers, member) }

static const struct header {
    const char *name;
    size_t length, offset;
} known_headers[] = {
    HEADER("Host", host),
    HEADER("Authorization", authorization),
    HEADER("Content-Length", content_length),
    HEADER("Transfer-Encoding", transfer_encoding),
    HEADER("Expect", expect),
    HEADER("Origin", origin),
    HEADER("Referer", referer),
    HEADER("Sec-Fetch-Site", fetch_site),
    HEADER("Sec-Fetch-User", fetch_user),
    HEADER("Access-Control-Request-Method", preflight_method),
};

typedef struct header_reader {
    fbd_headers *headers;
    fbd_problem *problem;
} header_reader;

static bool read_header(const header_reader *reader, const char *name, size_t length, const char *value) {
    if (strpbrk(name, " \t"))
        return fbd_fail(reader->problem, FBD_MALFORMED, "unreadable", "", "a header name contains whitespace");
    for (const struct header *header = known_headers;
         header < known_headers + sizeof known_headers / sizeof *known_headers; header++) {
        if (header->length != length || strcasecmp(header->name, name) != 0) continue;
        const char **slot = (const char **)((char *)reader->headers + header->offset);
        if (*slot && strcmp(*slot, value) != 0)
            return fbd_fail(reader->problem, FBD_MALFORMED, "unreadable", "", "two %s headers have different values",
                            header->name);
        *slot = value;
    }
    return true;
}

static enum MHD_Result visit_header(void *reader, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                    const char *value, size_t value_size) {
    (void)kind, (void)value_size;
    return read_header(reader, name, name_size, value ? value : "") ? MHD_YES : MHD_NO;
}

bool fbd_headers_read(struct MHD_Connection *connection, fbd_headers *headers, fbd_problem *problem) {
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, visit_header, &(header_reader){headers, problem});
    if (problem->kind) return false;
    if (!headers->transfer_encoding) return true;
    if (headers->content_length)
        return fbd_fail(problem, FBD_MALFORMED, "unreadable", "", "send Content-Length or Transfer-Encoding, not both");
    return strcasecmp(headers->transfer_encoding, "chunked") == 0 ||
           fbd_fail(problem, FBD_MALFORMED, "unreadable", "", "the only supported Transfer-Encoding is chunked");
}

/* NULL unless the target is in absolute form. */
static const char *find_authority(const char *target) {
    if (strncasecmp(target, "http://", strlen("http://")) == 0) return target + strlen("http://");
    return strncasecmp(target, "https://", strlen("https://")) == 0 ? target + strlen("https://") : NULL;
}

const char *fbd_get_target_path(const char *target) {
    const char *authority = find_authority(target), *path = authority ? strchr(authority, '/') : target;
    return path ? path : "/";
}

bool fbd_headers_apply_target_host(fbd_headers *headers, const char *target, fbd_problem *problem) {
    const char *authority = find_authority(target);
    if (!authority) return true;
    size_t length = strcspn(authority, "/");
    if (!length || *authority == ':' || length >= sizeof headers->authority || memchr(authority, '@', length))
        return fbd_fail(problem, FBD_MALFORMED, "unreadable", "",
                        "a URL as the request's target needs a host of up to 255 bytes, and no user name");
    memcpy(headers->authority, authority, length);
    headers->authority[length] = '\0';
    headers->host = headers->authority;
    return true;
}

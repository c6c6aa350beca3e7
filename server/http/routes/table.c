#include "http/routes/table.h"

#include "http/request/counters.h"
#include "http/routes/handlers.h"

#include <ctype.h>
#include <string.h>

#define PAGING (FBD_QUERY_LIMIT | FBD_QUERY_CURSOR)
#define PREVIEW (FBD_QUERY_TEXT | FBD_QUERY_STRING | FBD_QUERY_SIZE | FBD_QUERY_WIDTH)
#define PART(kind) (1u << FBD_PART_##kind)
#define BAKE_PARTS                                                                                                     \
    (PART(FONT) | PART(PARAMS) | PART(FALLBACK) | PART(LOCK) | PART(IMAGE) | PART(FAMILY) | PART(TEXT) |               \
     PART(TEXT_OPTIONS))

enum { MAX_NAME_BODY_BYTES = 1 << 20 }; /* The body may be a manifest. */

/* The first match wins. */
static const fbd_route routes[] = {
    {"GET", "/v1/atlases/{key}/preview", fbd_get_preview, FBD_ACCESS_READ, PREVIEW, {0}},
    {"GET", "/v1/atlases/{key}/{file}", fbd_get_atlas_file, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"POST",
     "/v1/atlases",
     fbd_post_atlas,
     FBD_ACCESS_WRITE,
     FBD_QUERY_WAIT | FBD_QUERY_ARCHIVE,
     {BAKE_PARTS, FBD_PART_PARAMS, 0}},
    {"GET", "/v1/atlases", fbd_list_atlases, FBD_ACCESS_READ, PAGING | FBD_QUERY_SEARCH | FBD_QUERY_BRIEF, {0}},
    {"GET", "/v1/atlases/{key}", fbd_get_atlas, FBD_ACCESS_READ, FBD_QUERY_ARCHIVE, {0}},
    {"DELETE", "/v1/atlases/{key}", fbd_delete_atlas, FBD_ACCESS_WRITE, FBD_QUERY_NAMES, {0}},
    {"POST", "/v1/fonts", fbd_post_font, FBD_ACCESS_WRITE, FBD_QUERY_FILE_NAME, {PART(FONT), FBD_PART_FONT, 0}},
    {"GET", "/v1/fonts", fbd_list_fonts, FBD_ACCESS_READ, PAGING | FBD_QUERY_SEARCH, {0}},
    {"GET", "/v1/fonts/{id}", fbd_get_font, FBD_ACCESS_READ, 0, {0}},
    {"GET", "/v1/fonts/{id}/coverage", fbd_get_font_coverage, FBD_ACCESS_READ, FBD_QUERY_TEXT, {0}},
    {"DELETE", "/v1/fonts/{id}", fbd_delete_font, FBD_ACCESS_WRITE, 0, {0}},
    {"GET", "/v1/inputs/{id}", fbd_get_input, FBD_ACCESS_READ, 0, {0}},
    {"GET", "/v1/inputs/{id}/content", fbd_get_input_content, FBD_ACCESS_READ, 0, {0}},
    {"PUT",
     "/v1/inputs/{id}",
     fbd_put_input,
     FBD_ACCESS_WRITE,
     FBD_QUERY_KIND | FBD_QUERY_FILE_NAME,
     {PART(INPUT), FBD_PART_INPUT, 0}},
    {"DELETE", "/v1/inputs/{id}", fbd_delete_input, FBD_ACCESS_WRITE, 0, {0}},
    {"POST",
     "/v1/imports",
     fbd_post_import,
     FBD_ACCESS_WRITE,
     FBD_QUERY_FONT,
     {PART(SETTINGS) | PART(FONT) | PART(IMAGE), FBD_PART_SETTINGS, 0}},
    {"GET", "/v1/line-breaks", fbd_get_line_breaks, FBD_ACCESS_READ, FBD_QUERY_TEXT, {0}},
    {"GET", "/v1/names", fbd_list_names, FBD_ACCESS_READ, FBD_QUERY_LIMIT | FBD_QUERY_NAME_CURSOR, {0}},
    {"GET", "/v1/names/{name}", fbd_get_name, FBD_ACCESS_READ, FBD_QUERY_ARCHIVE, {0}},
    {"GET", "/v1/names/{name}/{file}", fbd_get_name, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"PUT",
     "/v1/names/{name}",
     fbd_put_name,
     FBD_ACCESS_WRITE,
     0,
     {PART(PARAMS), FBD_PART_PARAMS, MAX_NAME_BODY_BYTES}},
    {"DELETE", "/v1/names/{name}", fbd_delete_name, FBD_ACCESS_WRITE, 0, {0}},
    {"GET", "/v1/jobs", fbd_list_jobs, FBD_ACCESS_READ, PAGING | FBD_QUERY_SEARCH | FBD_QUERY_STATE, {0}},
    {"GET", "/v1/jobs/{key}", fbd_get_job, FBD_ACCESS_READ, FBD_QUERY_WAIT, {0}},
    {"DELETE", "/v1/jobs/{key}", fbd_delete_job, FBD_ACCESS_WRITE, FBD_QUERY_FORCE, {0}},
    {"GET", "/v1/status", fbd_get_status, FBD_ACCESS_READ, 0, {0}},
    {"GET", "/v1/openapi.json", fbd_get_schema, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"GET", "/v1/params.schema.json", fbd_get_schema, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"GET", "/v1/manifest.schema.json", fbd_get_schema, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"GET", "/v1/strings.schema.json", fbd_get_schema, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"GET", "/metrics", fbd_get_metrics, FBD_ACCESS_READ, FBD_QUERY_ANY, {0}},
    {"GET", "/healthz", fbd_get_health, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/readyz", fbd_get_readiness, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/readyz/node", fbd_get_node_readiness, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/", fbd_get_dashboard, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/dashboard/{file}", fbd_get_dashboard_file, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/dashboard/styles/{file}", fbd_get_dashboard_style, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
    {"GET", "/dashboard/{name}/{file}", fbd_get_dashboard_file, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}},
};

enum { ROUTE_COUNT = sizeof routes / sizeof *routes };
_Static_assert((size_t)ROUTE_COUNT <= FBD_MAX_ROUTES, "raise FBD_MAX_ROUTES");

size_t fbd_route_get_index(const fbd_route *route) {
    for (size_t index = 0; index < ROUTE_COUNT; index++)
        if (route == &routes[index]) return index;
    return FBD_MAX_ROUTES;
}

bool fbd_route_is_probe(const fbd_route *route) {
    return route->first_step == fbd_get_health || route->first_step == fbd_get_readiness ||
           route->first_step == fbd_get_node_readiness;
}

static bool capture_placeholder(fbd_request *request, const char *placeholder, const char *segment, size_t length) {
    if (strncmp(placeholder, "{file}", strlen("{file}")) == 0) {
        if (length == 0 || length >= sizeof request->file) return false;
        memcpy(request->file, segment, length);
        request->file[length] = '\0';
        return true;
    }
    if (strncmp(placeholder, "{name}", strlen("{name}")) == 0) {
        snprintf(request->name, sizeof request->name, "%.*s", (int)length, segment);
        return length > 0;
    }
    if (length != FB_HASH_SIZE - 1) return false;
    for (size_t i = 0; i < length; i++) {
        if (!isxdigit((unsigned char)segment[i])) return false;
        request->hash[i] = (char)tolower((unsigned char)segment[i]);
    }
    return true;
}

static bool match_path(fbd_request *request, const char *pattern, const char *path) {
    request->hash[0] = request->file[0] = request->name[0] = '\0';
    while (*pattern) {
        if (*pattern == '{') {
            size_t length = strcspn(path, "/");
            if (!capture_placeholder(request, pattern, path, length)) return false;
            pattern += strcspn(pattern, "/");
            path += length;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path;
}

bool fbd_route_request(fbd_request *request, const char *method, const char *path) {
    const char *route_method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    size_t length = 0;
    char *allow = request->reply.allow;
    for (const fbd_route *route = routes; route < routes + ROUTE_COUNT; route++) {
        if (!match_path(request, route->path, path)) continue;
        if (strcmp(route->method, route_method) == 0) {
            request->route = route;
            return true;
        }
        if (!strstr(allow, route->method))
            length += (size_t)snprintf(allow + length, sizeof request->reply.allow - length, "%s%s", length ? ", " : "",
                                       strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
    }
    if (length)
        return fbd_fail(&request->problem, FBD_METHOD_NOT_ALLOWED, "method_not_allowed", "",
                        "this path supports only %s", allow);
    return fbd_fail(&request->problem, FBD_NOT_FOUND, "not_found", "",
                    "no route matches %.200s; /v1/openapi.json lists the routes", path);
}

/* The dashboard's files, which are compiled in from server/dashboard and examples/styles. */
#include "common/assets.h"
#include "http/routes/handlers.h"

#include <string.h>

/* The dashboard fetches API images, because they may need a token, and displays them from blob: URLs. */
#define CONTENT_SECURITY_POLICY                                                                                        \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "              \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

static const char *get_media_type(const char *path) {
    const char *extension = strrchr(path, '.');
    if (strcmp(extension, ".js") == 0) return "text/javascript; charset=utf-8";
    if (strcmp(extension, ".css") == 0) return "text/css; charset=utf-8";
    if (strcmp(extension, ".json") == 0) return "text/plain; charset=utf-8"; /* A project file, which has comments. */
    if (strcmp(extension, ".png") == 0) return "image/png";
    return strcmp(extension, ".svg") == 0 ? "image/svg+xml" : "text/html; charset=utf-8";
}

static bool reply_asset(fbd_request *request, const fbd_asset *asset) {
    char hash[FB_HASH_SIZE], etag[FB_HASH_SIZE + 2];
    fb_hash(asset->data, asset->size, hash);
    snprintf(etag, sizeof etag, "\"%s\"", hash);
    return fbd_reply_static(request, fbd_request_has_etag(request, etag) ? 304 : 200, get_media_type(asset->path),
                            asset->data, asset->size) &&
           fbd_reply_add_header(request, "ETag", etag) && fbd_reply_add_header(request, "Cache-Control", "no-cache") &&
           fbd_reply_add_header(request, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
}

bool fbd_get_dashboard(fbd_request *request) {
    const fbd_asset *page = fbd_asset_find("server/dashboard/index.html");
    if (!page)
        return fbd_fail(&request->problem, FBD_INTERNAL, "internal", "", "the daemon was built without its dashboard");
    return reply_asset(request, page);
}

static bool reply_if_found(fbd_request *request, const fbd_asset *asset) {
    if (!asset)
        return fbd_fail(&request->problem, FBD_NOT_FOUND, "not_found", "",
                        "the dashboard has no such file; it is at /");
    return reply_asset(request, asset);
}

/* /dashboard/PATH is server/dashboard/PATH. The page itself is only at /, which its links are relative to. */
bool fbd_get_dashboard_file(fbd_request *request) {
    char path[64 + sizeof request->name + sizeof request->file];
    snprintf(path, sizeof path, "server/dashboard/%s%s%s", request->name, *request->name ? "/" : "", request->file);
    return reply_if_found(request, strcmp(request->file, "index.html") == 0 ? NULL : fbd_asset_find(path));
}

bool fbd_get_dashboard_style(fbd_request *request) {
    char path[64 + sizeof request->file];
    snprintf(path, sizeof path, "examples/styles/%s", request->file);
    return reply_if_found(request, fbd_asset_find(path));
}

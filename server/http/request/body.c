#include "http/request/body.h"

#include "http/multipart/mime_header.h"

#include <stdlib.h>
#include <string.h>

static const struct part_kind {
    const char *name, *field;
    bool is_input; /* It is stored unchanged, and is limited by --max-upload. */
} kinds[FBD_PART_KIND_COUNT] = {
    [FBD_PART_FONT] = {"font", "/font", true},
    [FBD_PART_PARAMS] = {"params", "", false},
    [FBD_PART_FALLBACK] = {"fallback", "/fallback", true},
    [FBD_PART_LOCK] = {"lock", "/lock", true},
    [FBD_PART_IMAGE] = {"image", "", true},
    [FBD_PART_FAMILY] = {"family", "/family", true},
    [FBD_PART_SETTINGS] = {"settings", "", true},
    [FBD_PART_INPUT] = {"input", "", true},
    [FBD_PART_TEXT] = {"text", "", false},
    [FBD_PART_TEXT_OPTIONS] = {"text_options", "", false},
};

static bool is_input(fbd_part_kind kind) { return kinds[kind].is_input; }

static bool may_repeat(fbd_part_kind kind) {
    return kind == FBD_PART_FALLBACK || kind == FBD_PART_IMAGE || kind == FBD_PART_FAMILY;
}

/* Checks that the current part may grow by added_size bytes. */
static bool check_part_size(const fbd_body *body, uint64_t added_size) {
    const fbd_part *part = &body->current;
    bool input = is_input(part->kind);
    uint64_t limit = input ? body->config->max_upload : FB_MAX_PARAMS_BYTES;
    if ((input ? body->current_size : body->text_and_params_size) + added_size <= limit) return true;
    return fbd_fail(body->problem, FBD_TOO_LARGE, "too_large", kinds[part->kind].field,
                    "%s%s\"%s\" is larger than the limit of %llu bytes %s", part->file_name,
                    part->file_name[0] ? ": " : "", kinds[part->kind].name, (unsigned long long)limit,
                    input ? "(--max-upload)" : "for the parameters and text files together");
}

static bool check_request_size(const fbd_body *body, uint64_t size) {
    if (size > 0 && !body->schema.parts)
        return fbd_fail(body->problem, FBD_MALFORMED, "unreadable", "", "this route takes no body");
    size_t limit = body->schema.max_size ? body->schema.max_size : FBD_MAX_REQUEST_BYTES;
    return size <= limit || fbd_fail(body->problem, FBD_TOO_LARGE, "too_large", "",
                                     "the request is larger than the limit of %zu bytes", limit);
}

static bool append_part(fbd_body *body) {
    fbd_part **end = &body->parts;
    size_t same_kind_count = 0;
    for (; *end; end = &(*end)->next) same_kind_count += (*end)->kind == body->current.kind;
    if (body->current.kind == FBD_PART_FALLBACK && same_kind_count == FBD_MAX_FALLBACK_PARTS)
        return fbd_fail(body->problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), "/fallback",
                        "a bake takes up to %d fallback fonts", FBD_MAX_FALLBACK_PARTS);
    if (body->current.kind == FBD_PART_FAMILY && same_kind_count == FBD_MAX_FAMILY_PARTS)
        return fbd_fail(body->problem, FBD_TOO_LARGE, "too_large", "/family",
                        "a request takes up to %d parts \"family\"; store more with PUT /v1/inputs/{id}?kind=font",
                        FBD_MAX_FAMILY_PARTS);
    if (body->current.kind == FBD_PART_IMAGE && same_kind_count == FBD_MAX_IMAGE_PARTS)
        return fbd_fail(body->problem, FBD_TOO_LARGE, "too_large", "",
                        "a request takes up to %d images; store more with PUT /v1/inputs/{id}?kind=image",
                        FBD_MAX_IMAGE_PARTS);
    *end = malloc(sizeof **end);
    if (!*end) return fbd_fail_memory(body->problem);
    **end = body->current;
    body->current = (fbd_part){0};
    return true;
}

static bool end_part(fbd_body *body) {
    const fbd_part *part = &body->current;
    if (!body->receiving) return true;
    body->receiving = false;
    if (part->kind == FBD_PART_TEXT)
        return fbd_spool_write(&body->text_index, &body->current_size, sizeof body->current_size, body->problem) &&
               fbd_spool_write(&body->text_index, part->file_name, strlen(part->file_name) + 1, body->problem);
    /* A browser sends an empty file input as a part without content or file name. */
    bool is_optional = may_repeat(part->kind) || part->kind == FBD_PART_LOCK;
    if (is_optional && body->current_size == 0 && !part->file_name[0]) return true;
    return append_part(body);
}

static bool start_part(fbd_body *body, const fbd_part *part) {
    if (!may_repeat(part->kind) && fbd_body_find_part(body, part->kind))
        return fbd_fail(body->problem, FBD_MALFORMED, "unreadable", kinds[part->kind].field,
                        "the part \"%s\" is given twice", kinds[part->kind].name);
    body->current = *part;
    body->current_size = 0;
    body->receiving = true;
    return true;
}

static bool extend_part(fbd_body *body, const char *data, size_t size) {
    if (!check_part_size(body, size)) return false;
    body->current_size += size;
    if (!is_input(body->current.kind)) body->text_and_params_size += size;
    fbd_spool *spool = body->current.kind == FBD_PART_TEXT ? &body->texts : &body->current.bytes;
    return fbd_spool_write(spool, data, size, body->problem);
}

/* Truncates at the start, to keep the extension. */
static void set_file_name(fbd_part *part, const char *name) {
    size_t length = strlen(name);
    if (length >= sizeof part->file_name) name += length - (sizeof part->file_name - 1);
    snprintf(part->file_name, sizeof part->file_name, "%s", name);
}

static bool find_kind(const fbd_body *body, const char *name, fbd_part_kind *found) {
    char allowed_names[128] = "";
    size_t length = 0;
    for (fbd_part_kind kind = 0; kind < FBD_PART_KIND_COUNT; kind++) {
        if (!(body->schema.parts & 1u << kind)) continue;
        *found = kind;
        if (strcmp(name, kinds[kind].name) == 0) return true;
        length += (size_t)snprintf(allowed_names + length, sizeof allowed_names - length, "%s%s", length ? ", " : "",
                                   kinds[kind].name);
    }
    return fbd_fail(body->problem, FBD_MALFORMED, "unknown_part", "", "unknown part \"%.64s\"; this route takes %s",
                    name, allowed_names);
}

/* The encoding of a text is detected from its bytes. Clients add these labels by default, and text that really uses one
 * is either decoded correctly or rejected later. Text in any other charset could be misread as valid UTF-8. */
static bool is_unsupported_charset(const char *label) {
    static const char *const supported[] = {"",           "utf-8",  "utf8",     "us-ascii", "windows-1252",
                                            "iso-8859-1", "utf-16", "utf-16le", "utf-16be"};
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++)
        if (fbd_mime_has_type(label, supported[i])) return false;
    return true;
}

/* ISO 2022 encodes other scripts in seven bits after an escape character. */
static bool is_plain_ascii(const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)data[i] >= 0x80 || data[i] == '\x1b') return false;
    return true;
}

static bool fail_charset(const fbd_body *body) {
    return fbd_fail(body->problem, FBD_MALFORMED, "unreadable", "", "%s is \"%s\"; send text as UTF-8",
                    body->receiving ? "a part's charset" : "_charset_", body->charset);
}

static bool on_part_begin(void *user, const fbd_part_headers *headers) {
    fbd_body *body = user;
    fbd_part part = {0};
    body->charset[0] = '\0';
    if (strcmp(headers->name, "_charset_") == 0) return true;
    if (!find_kind(body, headers->name, &part.kind)) return false;
    set_file_name(&part, headers->file_name);
    if (!is_input(part.kind) && is_unsupported_charset(headers->charset))
        snprintf(body->charset, sizeof body->charset, "%s", headers->charset);
    return start_part(body, &part);
}

static bool on_part_data(void *user, const char *data, size_t size) {
    fbd_body *body = user;
    if (body->receiving)
        return (!body->charset[0] || is_plain_ascii(data, size) || fail_charset(body)) && extend_part(body, data, size);
    size_t length = strlen(body->charset);
    snprintf(body->charset + length, sizeof body->charset - length, "%.*s", (int)size, data);
    return true;
}

/* A browser replaces characters outside the form's charset with references such as "&#20013;", which cannot be
 * distinguished from text. */
static bool on_part_end(void *user) {
    fbd_body *body = user;
    if (body->receiving) return end_part(body);
    return !body->charset[0] || fbd_mime_has_type(body->charset, "utf-8") || fail_charset(body);
}

bool fbd_body_begin(fbd_body *body, struct MHD_Connection *connection, fbd_body_schema schema, uint64_t declared_size,
                    const fbd_config *config, fbd_problem *problem) {
    *body = (fbd_body){.schema = schema, .config = config, .problem = problem};
    if (!check_request_size(body, declared_size)) return false;
    if (!schema.parts) return true;
    const char *media_type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type");
    if (!media_type || strncasecmp(media_type, "multipart/", strlen("multipart/")) != 0)
        return start_part(body, &(fbd_part){.kind = schema.raw}) && check_part_size(body, declared_size);
    if (!fbd_mime_has_type(media_type, "multipart/form-data"))
        return fbd_fail(problem, FBD_MALFORMED, "unreadable", "", "expected multipart/form-data; got \"%.100s\"",
                        media_type);
    fbd_multipart_sink sink = {on_part_begin, on_part_data, on_part_end, body};
    body->multipart = fbd_multipart_create(media_type, sink, problem);
    return body->multipart;
}

bool fbd_body_append(fbd_body *body, const char *data, size_t size) {
    body->size += size;
    if (!check_request_size(body, body->size)) return false;
    return body->multipart ? fbd_multipart_append(body->multipart, data, size) : extend_part(body, data, size);
}

bool fbd_body_end(fbd_body *body) {
    bool ok = body->multipart ? fbd_multipart_end(body->multipart) : end_part(body);
    fbd_multipart_destroy(body->multipart);
    body->multipart = NULL;
    return ok;
}

void fbd_body_release(fbd_body *body) {
    fbd_multipart_destroy(body->multipart);
    for (fbd_part *part = body->parts, *next; part; part = next) {
        next = part->next;
        fbd_spool_release(&part->bytes);
        free(part);
    }
    fbd_spool_release(&body->current.bytes);
    fbd_spool_release(&body->texts);
    fbd_spool_release(&body->text_index);
    *body = (fbd_body){0};
}

size_t fbd_body_count_open_files(const fbd_body *body) {
    size_t count = (size_t)body->current.bytes.in_file + body->texts.in_file + body->text_index.in_file;
    for (const fbd_part *part = body->parts; part; part = part->next) count += part->bytes.in_file;
    return count;
}

fbd_spool *fbd_body_find_part(const fbd_body *body, fbd_part_kind kind) {
    for (fbd_part *part = body->parts; part; part = part->next)
        if (part->kind == kind) return &part->bytes;
    return NULL;
}

const char *fbd_body_get_file_name(const fbd_body *body, fbd_part_kind kind) {
    const fbd_part *part = body->parts;
    while (part && part->kind != kind) part = part->next;
    return part ? part->file_name : "";
}

bool fbd_body_take_texts(fbd_body *body, fbd_texts *texts) {
    fbd_spool *options = fbd_body_find_part(body, FBD_PART_TEXT_OPTIONS);
    if (options) texts->options = fbd_spool_take(options);
    texts->index = fbd_spool_take(&body->text_index);
    texts->bytes = fbd_spool_take(&body->texts);
    return texts->options.size == 0 || fbd_texts_are_given(texts) ||
           fbd_fail(body->problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), "",
                    "text_options is given, but no part \"text\"");
}

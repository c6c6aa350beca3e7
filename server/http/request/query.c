#include "http/request/query.h"

#include "archive/archive.h"
#include "common/config.h"
#include "store/store.h"

#include <string.h>
#include <unicode/ustring.h>

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1000, MAX_SIZE = 1024, MAX_WIDTH = 16384, MAX_SEARCH_BYTES = 256 };

static bool read_wait(const char *text, fbd_query *query) {
    if (!fbd_parse_decimal(text, &query->wait)) return false;
    if (query->wait > FBD_MAX_WAIT_SECONDS) query->wait = FBD_MAX_WAIT_SECONDS;
    return true;
}

static bool read_archive(const char *text, fbd_query *query) {
    query->archive = fbd_archive_format_find(text);
    return query->archive != NULL;
}

static bool read_force(const char *text, fbd_query *query) {
    query->force = strcmp(text, "true") == 0;
    return query->force || strcmp(text, "false") == 0;
}

static bool read_limit(const char *text, fbd_query *query) {
    return fbd_parse_count(text, MAX_LIMIT, &query->limit) && query->limit > 0;
}

static bool read_cursor(const char *text, fbd_query *query) {
    return !*text || fbd_parse_count(text, INT64_MAX, &query->cursor);
}

static bool read_text(const char *text, fbd_query *query) {
    query->text = text;
    return *text != '\0';
}

/* An id may be any string, including the empty one. */
static bool read_string(const char *text, fbd_query *query) {
    query->text = text;
    return true;
}

/* An empty value, which a form sends for a blank field, counts as not given. */
static bool read_pixels(const char *text, double max, double *pixels) {
    return !*text || (fbd_parse_decimal(text, pixels) && *pixels >= 1 && *pixels <= max);
}

static bool read_size(const char *text, fbd_query *query) { return read_pixels(text, MAX_SIZE, &query->size); }

static bool read_width(const char *text, fbd_query *query) { return read_pixels(text, MAX_WIDTH, &query->width); }

static bool read_search(const char *text, fbd_query *query) {
    query->search = text;
    UChar units[MAX_SEARCH_BYTES];
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(units, MAX_SEARCH_BYTES, NULL, text, -1, &status);
    return strlen(text) <= MAX_SEARCH_BYTES && U_SUCCESS(status);
}

/* Returns the bit of the named state, or 0. */
static unsigned find_state(const char *name, size_t length) {
    for (fbd_job_state state = FBD_QUEUED; state <= FBD_CANCELLED; state++) {
        const char *known = fbd_get_job_state_name(state);
        if (strlen(known) == length && strncmp(name, known, length) == 0) return 1u << state;
    }
    return 0;
}

static bool read_states(const char *text, fbd_query *query) {
    while (*text) {
        size_t length = strcspn(text, ",");
        unsigned state = find_state(text, length);
        if (!state) return false;
        query->states |= state;
        text += length + (text[length] == ',');
    }
    return true;
}

static bool read_brief(const char *text, fbd_query *query) {
    query->brief = strcmp(text, "true") == 0;
    return query->brief || strcmp(text, "false") == 0;
}

static bool read_file_name(const char *text, fbd_query *query) {
    query->file_name = text;
    return strlen(text) < FBD_FILE_NAME_SIZE;
}

static bool read_font(const char *text, fbd_query *query) {
    query->text = text;
    return fb_is_hash(text);
}

static bool read_kind(const char *text, fbd_query *query) { return fb_input_kind_find(text, &query->kind); }

static const struct argument {
    const char *name;
    unsigned bit;
    bool (*read)(const char *text, fbd_query *query);
    const char *expected;
} arguments[] = {
    {"wait", FBD_QUERY_WAIT, read_wait, "seconds, 0 or more"},
    {"archive", FBD_QUERY_ARCHIVE, read_archive, "tar or zip"},
    {"kind", FBD_QUERY_KIND, read_kind, "font, lock or image"},
    {"force", FBD_QUERY_FORCE, read_force, "true or false"},
    {"limit", FBD_QUERY_LIMIT, read_limit, "an integer from 1 to 1000"},
    {"cursor", FBD_QUERY_CURSOR, read_cursor, "the \"next\" of an earlier page"},
    {"cursor", FBD_QUERY_NAME_CURSOR, read_string, "the \"next\" of an earlier page"},
    {"text", FBD_QUERY_TEXT, read_text, "a non-empty text"},
    {"string", FBD_QUERY_STRING, read_string, "an id"},
    {"size", FBD_QUERY_SIZE, read_size, "pixels per em, from 1 to 1024"},
    {"width", FBD_QUERY_WIDTH, read_width, "pixels, from 1 to 16384"},
    {"q", FBD_QUERY_SEARCH, read_search, "up to 256 bytes of UTF-8"},
    {"state", FBD_QUERY_STATE, read_states,
     "queued, running, done, failed or cancelled, or several with commas between"},
    {"names", FBD_QUERY_NAMES, read_string, "names with commas between"},
    {"font", FBD_QUERY_FONT, read_font, "the id of a stored font"},
    {"brief", FBD_QUERY_BRIEF, read_brief, "true or false"},
    {"file_name", FBD_QUERY_FILE_NAME, read_file_name, "up to 159 bytes"},
};
static const struct argument *const arguments_end = arguments + sizeof arguments / sizeof *arguments;

typedef struct query_reader {
    unsigned allowed;
    fbd_query *query;
    fbd_problem *problem;
    bool ok;
} query_reader;

static bool fail_unknown_argument(const query_reader *reader, const char *name) {
    char known[128] = "";
    size_t length = 0;
    for (const struct argument *argument = arguments; argument < arguments_end; argument++)
        if (reader->allowed & argument->bit)
            length +=
                (size_t)snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "", argument->name);
    return fbd_fail(reader->problem, FBD_MALFORMED, "bad_query", "",
                    "unknown query argument \"%.64s\"; this route takes %s", name, length ? known : "none");
}

static bool read_argument(const query_reader *reader, const char *name, const char *text) {
    for (const struct argument *argument = arguments; argument < arguments_end; argument++) {
        if (!(reader->allowed & argument->bit) || strcmp(argument->name, name) != 0) continue;
        if (reader->query->given & argument->bit)
            return fbd_fail(reader->problem, FBD_MALFORMED, "bad_query", "", "?%s is given twice", name);
        reader->query->given |= argument->bit;
        return argument->read(text, reader->query) ||
               fbd_fail(reader->problem, FBD_MALFORMED, "bad_query", "", "?%s: expected %s, got \"%.64s\"", name,
                        argument->expected, text);
    }
    return !*name || reader->allowed & FBD_QUERY_ANY || fail_unknown_argument(reader, name);
}

static enum MHD_Result visit_argument(void *user, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                      const char *text, size_t text_size) {
    (void)kind;
    query_reader *reader = user;
    if (text && strlen(text) != text_size)
        reader->ok =
            fbd_fail(reader->problem, FBD_MALFORMED, "bad_query", "", "?%.64s contains a NUL character (%%00)", name);
    else
        reader->ok = read_argument(reader, name, text ? text : "");
    return reader->ok ? MHD_YES : MHD_NO;
}

bool fbd_query_read(struct MHD_Connection *connection, unsigned allowed, fbd_query *query, fbd_problem *problem) {
    *query = (fbd_query){.limit = DEFAULT_LIMIT, .cursor = INT64_MAX};
    query_reader reader = {allowed, query, problem, true};
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, visit_argument, &reader);
    return reader.ok;
}

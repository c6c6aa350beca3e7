/* What the multipart parser reports, as one text: <NAME|FILE NAME|CHARSET>BYTES; for each part. */
#ifndef FB_MULTIPART_TRANSCRIPT_H
#define FB_MULTIPART_TRANSCRIPT_H

#include "http/multipart/parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct transcript {
    char *text; /* The caller frees it. */
    size_t size;
    fbd_problem problem;
    bool ok;
} transcript;

static inline bool note_heading(void *out, const fbd_part_headers *heading) {
    return fprintf(out, "<%s|%s|%s>", heading->name, heading->file_name, heading->charset) > 0;
}

static inline bool note_data(void *out, const char *data, size_t size) { return fwrite(data, 1, size, out) == size; }

static inline bool note_end(void *out) { return fputc(';', out) != EOF; }

/* Gives the parser `first` bytes, and then `step` at a time. */
static inline transcript transcribe(const char *content_type, const char *body, size_t size, size_t first,
                                    size_t step) {
    transcript result = {0};
    FILE *out = open_memstream(&result.text, &result.size);
    if (!out) abort();
    fbd_multipart_sink sink = {note_heading, note_data, note_end, out};
    fbd_multipart *parser = fbd_multipart_create(content_type, sink, &result.problem);
    result.ok = parser;
    for (size_t at = 0, piece = first; result.ok && at < size; at += piece, piece = step)
        result.ok = fbd_multipart_append(parser, body + at, piece < size - at ? piece : size - at);
    result.ok = result.ok && fbd_multipart_end(parser);
    fbd_multipart_destroy(parser);
    fclose(out);
    return result;
}

#endif

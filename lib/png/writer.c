/* The fast PNG writer: filters and compresses strips of rows in parallel. */
#include "png/writer.h"
#include "base/array.h"
#include "base/error.h"
#include "base/parallel.h"
#include "png/alpha.h"
#include "png/chunks.h"
#include "png/deflate.h"
#include "png/filter.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

/* A strip of about this size stays in the processor's cache through all its passes. */
enum { STRIP_BYTES = 128 << 10 };

/* A patch contains every changed strip in full. Patchable strips are a fortieth of the width high, but large enough to
 * amortise each one's 170 bytes of codes and framing. They never depend on the height, which may grow. */
enum { STRIPS_PER_WIDTH = 40, MIN_STRIP_BYTES = 12 << 10 };

typedef struct strip {
    fb_buffer compressed;
    uint32_t adler;
    size_t filtered_size;
} strip;

typedef struct encoding {
    const fb_image *image;
    fb_image stored; /* The size and channels of the file's image. It has no texels. */
    size_t strip_rows, strip_count;
    strip *strips;
    fb_deflate_token *scratch[FB_MAX_THREADS]; /* For each worker: a strip's tokens, and then its filtered rows. */
} encoding;

static fb_filtered_rows filter_strip(const fb_image *image, size_t first, size_t end, uint8_t *bytes) {
    size_t row_size = fb_get_filtered_row_size(image);
    fb_filtered_rows rows = {bytes, (end - first) * row_size, row_size, .channels = image->channels};
    fb_filter_rows(image, FB_FILTER_PAETH, first, end, bytes);
    memset(bytes + rows.size, 0, FB_TOKEN_PADDING);
    rows.use_matches = fb_should_find_matches(&rows);
    return rows;
}

static fb_code encode_strip(void *context, unsigned worker, size_t index, fb_error *err) {
    encoding *self = context;
    strip *result = &self->strips[index];
    size_t first = index * self->strip_rows, end = FB_MIN(first + self->strip_rows, (size_t)self->image->height);
    size_t row_size = fb_get_filtered_row_size(&self->stored),
           capacity = self->strip_rows * row_size + FB_TOKEN_PADDING;
    if (!self->scratch[worker]) self->scratch[worker] = malloc(capacity * (sizeof(fb_deflate_token) + 1));
    fb_deflate_token *tokens = self->scratch[worker];
    if (!tokens) return fb_fail_memory(err);
    fb_filtered_rows rows = filter_strip(self->image, first, end, (uint8_t *)(tokens + capacity));

    bool as_alpha = self->stored.channels != self->image->channels;
    /* Only the checksum reads the widened rows, so they borrow the tokens' memory. */
    if (as_alpha) fb_widen_alpha(&rows, index == 0, (uint8_t *)tokens);
    result->filtered_size = (end - first) * row_size;
    result->adler = libdeflate_adler32(1, as_alpha ? (uint8_t *)tokens : rows.bytes, result->filtered_size);

    size_t count = as_alpha ? fb_tokenize_alpha_rows(&rows, index == 0, tokens) : fb_tokenize_rows(&rows, tokens);
    if (index == 0) fb_buffer_append(&result->compressed, "\x78\x01", 2); /* The zlib header (RFC 1950). */
    fb_deflate_strip((fb_deflate_tokens){tokens, count, rows.use_matches}, index + 1 == self->strip_count,
                     &result->compressed);
    return result->compressed.failed ? fb_fail_memory(err) : FB_OK;
}

/* The Adler-32 of all the strips, from that of each. */
static bool append_checksum(const encoding *self) {
    enum { MODULUS = 65521 };
    uint64_t sum = 1, weighted = 0;
    for (const strip *next = self->strips; next < self->strips + self->strip_count; next++) {
        weighted = (weighted + (next->adler >> 16) + next->filtered_size * (sum + MODULUS - 1)) % MODULUS;
        sum = (sum + (next->adler & 0xffff) + MODULUS - 1) % MODULUS;
    }
    uint8_t checksum[4];
    png_save_uint_32(checksum, (png_uint_32)(weighted << 16 | sum));
    fb_buffer *last = &self->strips[self->strip_count - 1].compressed;
    fb_buffer_append(last, checksum, sizeof checksum);
    return !last->failed;
}

static bool write_chunks(const encoding *self, fb_buffer *out) {
    size_t size = fb_png_get_framing_size(self->strip_count);
    for (size_t i = 0; i < self->strip_count; i++) size += self->strips[i].compressed.size;
    if (fb_buffer_extend(out, size)) out->size -= size; /* So that it grows once. */
    fb_png_write_header(&self->stored, 0, out);
    for (const strip *next = self->strips; next < self->strips + self->strip_count; next++)
        fb_png_write_chunk("IDAT", next->compressed.data, next->compressed.size, out);
    fb_png_write_chunk("IEND", "", 0, out);
    return !out->failed;
}

static size_t get_rows_per_strip(const fb_image *image, bool patchable) {
    size_t row_size = (size_t)image->width * (size_t)image->channels;
    size_t patch_bytes = FB_MAX(row_size * (size_t)image->width / STRIPS_PER_WIDTH, MIN_STRIP_BYTES);
    return (patchable ? FB_MIN(patch_bytes, STRIP_BYTES) : STRIP_BYTES) / row_size + 1;
}

fb_code fb_write_png_with_options(const fb_image *image, fb_png_options options, fb_buffer *out, fb_error *err) {
    encoding self = {image, .stored = {NULL, image->width, image->height, options.as_alpha ? 4 : image->channels, 0}};
    self.strip_rows = get_rows_per_strip(&self.stored, options.patchable);
    self.strip_count = ((size_t)image->height + self.strip_rows - 1) / self.strip_rows;
    self.strips = fb_allocate(self.strip_count, sizeof *self.strips);
    if (!self.strips) return fb_fail_memory(err);
    fb_code code = fb_loop_run(&(fb_loop){self.strip_count, 2, options.threads, encode_strip, NULL, &self}, err);
    for (size_t i = 0; i < FB_COUNT_OF(self.scratch); i++) free(self.scratch[i]);
    if (code == FB_OK && !(append_checksum(&self) && write_chunks(&self, out))) code = fb_fail_memory(err);
    for (size_t i = 0; i < self.strip_count; i++) free(self.strips[i].compressed.data);
    free(self.strips);
    return code;
}

fb_code fb_write_png(const fb_image *image, unsigned threads, fb_buffer *out, fb_error *err) {
    return fb_write_png_with_options(image, (fb_png_options){.threads = threads}, out, err);
}

const char *fb_png_get_library_version(void) { return png_get_libpng_ver(NULL); }

/* FreeType drops tables that lie past the end of the file, so a truncated font could bake without its kerning, or with
 * blank glyphs. This file detects that from the table directories. It also removes gzip compression and a byte-order
 * mark. */
#include "base/error.h"
#include "font/face.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 12, RECORD_SIZE = 16, MAX_FACES = 1024, MAX_UNPACKED_MIB = 64 };

static uint32_t read_u32(const uint8_t *at) { return (uint32_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3]; }

/* The bytes that the file must have for the face whose directory is at offset. */
static uint64_t get_face_extent(const fb_font *font, uint64_t offset) {
    if (offset + HEADER_SIZE > font->size) return offset + HEADER_SIZE;
    uint32_t count = read_u32(font->data + offset + 4) >> 16;
    uint64_t extent = offset + HEADER_SIZE + (uint64_t)count * RECORD_SIZE;
    if (extent > font->size) return extent;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *record = font->data + offset + HEADER_SIZE + (size_t)i * RECORD_SIZE;
        uint32_t length = read_u32(record + 12);
        if (length > 0) extent = FB_MAX(extent, (uint64_t)read_u32(record + 8) + length);
    }
    return extent;
}

static uint64_t get_collection_extent(const fb_font *font, uint32_t faces) {
    uint64_t extent = HEADER_SIZE + (uint64_t)faces * 4;
    for (size_t i = 0; i < faces && extent <= font->size; i++) {
        uint64_t needed = get_face_extent(font, read_u32(font->data + HEADER_SIZE + i * 4));
        extent = FB_MAX(extent, needed);
    }
    return extent;
}

static bool starts_with(const fb_font *font, const char tag[4]) {
    return font->size >= 4 && memcmp(font->data, tag, 4) == 0;
}

static uint32_t compute_checksum(const uint8_t *table, size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++) sum += (uint32_t)table[i] << (24 - i % 4 * 8);
    return sum;
}

/* Valid fonts have wrong checksums too, so a mismatch counts only in a table that is all zeros, or ends in many. */
static bool has_zeroed_table(const fb_font *font, size_t directory, size_t zeros_start) {
    enum { MANY_ZEROS = 1024 };
    size_t count = read_u32(font->data + directory + 4) >> 16;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *record = font->data + directory + HEADER_SIZE + i * RECORD_SIZE;
        size_t start = read_u32(record + 8), length = read_u32(record + 12);
        if (length == 0 || start + length < zeros_start + FB_MIN(length, MANY_ZEROS)) continue;
        return compute_checksum(font->data + start, length) != read_u32(record + 4);
    }
    return false;
}

/* An interrupted download into a preallocated file leaves trailing zeros. The tables are known to lie in the file. */
static fb_code check_tail(const fb_font *font, const char *at, fb_error *err) {
    size_t zeros_start = font->size;
    while (zeros_start > 0 && font->data[zeros_start - 1] == 0) zeros_start--;
    bool is_collection = starts_with(font, "ttcf");
    size_t faces = is_collection ? read_u32(font->data + 8) : 1;
    if (faces == 0) return FB_OK;
    size_t last_directory = is_collection ? read_u32(font->data + HEADER_SIZE + (faces - 1) * 4) : 0;
    if (!has_zeroed_table(font, last_directory, zeros_start)) return FB_OK;
    return fb_fail(err, FB_BAD_FONT, at, "the font file is cut off or damaged: it has only zeros after byte %zu of %zu",
                   zeros_start, font->size);
}

fb_code fb_container_check(const fb_font *font, const char *at, fb_error *err) {
    if (font->size == 0) return fb_fail(err, FB_BAD_FONT, at, "the font file is empty");
    uint64_t extent = 0;
    if (starts_with(font, "\0\1\0\0") || starts_with(font, "OTTO") || starts_with(font, "true")) {
        extent = get_face_extent(font, 0);
    } else if (starts_with(font, "ttcf")) {
        uint32_t faces = font->size >= HEADER_SIZE ? read_u32(font->data + 8) : 0;
        if (faces > MAX_FACES)
            return fb_fail(err, FB_BAD_FONT, at, "the collection claims %u faces; the limit is %d", faces, MAX_FACES);
        extent = get_collection_extent(font, faces);
    }
    if (extent == 0) return FB_OK;
    if (extent <= font->size) return check_tail(font, at, err);
    return fb_fail(err, FB_BAD_FONT, at,
                   "the font file is cut off or damaged: it has %zu bytes, but needs %llu or more", font->size,
                   (unsigned long long)extent);
}

/* FreeType reads a gzipped PCF too, but inflates it from the start for every backward seek. */
static fb_code gunzip(fb_face *face, const char *at, fb_error *err) {
    size_t size = __builtin_bswap32(read_u32(face->file.data + face->file.size - 4));
    if (size > (size_t)MAX_UNPACKED_MIB << 20)
        return fb_fail(err, FB_BAD_FONT, at, "the gzipped font is cut off, or unpacks to more than %d MiB",
                       MAX_UNPACKED_MIB);
    face->unpacked = malloc(FB_MAX(size, 1));
    struct libdeflate_decompressor *inflater = face->unpacked ? libdeflate_alloc_decompressor() : NULL;
    if (!inflater) return fb_fail_memory(err);
    enum libdeflate_result result =
        libdeflate_gzip_decompress(inflater, face->file.data, face->file.size, face->unpacked, size, NULL);
    libdeflate_free_decompressor(inflater);
    face->file = (fb_font){.data = face->unpacked, .size = size};
    return result == LIBDEFLATE_SUCCESS ? FB_OK
                                        : fb_fail(err, FB_BAD_FONT, at, "the gzipped font is cut off or damaged");
}

/* FreeType recognises a BDF file only by its first bytes. */
static void skip_to_bdf(fb_font *file) {
    static const char keyword[] = "STARTFONT";
    size_t start = fb_utf8_bom_size(file->data, file->size);
    while (start < file->size && file->data[start] && strchr(" \t\r\n", file->data[start])) start++;
    if (file->size - start < strlen(keyword) || memcmp(file->data + start, keyword, strlen(keyword)) != 0) return;
    file->data += start;
    file->size -= start;
}

fb_code fb_container_unpack(fb_face *face, const fb_font *font, const char *at, fb_error *err) {
    face->file = *font;
    fb_code code = font->size >= 4 && memcmp(font->data, "\x1f\x8b", 2) == 0 ? gunzip(face, at, err) : FB_OK;
    if (code == FB_OK) skip_to_bdf(&face->file);
    return code;
}

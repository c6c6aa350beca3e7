/* A zip writer that follows PKWARE's APPNOTE. No library fits: libarchive writes a stored file's checksum after its
 * data, which Java's ZipInputStream rejects, and libzip pulls file data at close, whereas the store pushes it. */
#include "archive/writer.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { LOCAL_HEADER = 0x04034b50, CENTRAL_HEADER = 0x02014b50, END = 0x06054b50 };
enum { END_64 = 0x06064b50, END_64_LOCATOR = 0x07064b50, END_64_REST_BYTES = 44, EXTRA_64 = 1, EXTRA_64_BYTES = 12 };
enum { STORED = 0, DEFLATED = 8, VERSION = 20, VERSION_64 = 45, MADE_ON_UNIX = 3 << 8, FILE_MODE = 0100644 };
enum { FILE_DATE = (2000 - 1980) << 9 | 1 << 5 | 1, MAX_NAME_BYTES = 255, CHUNK_BYTES = 32 << 10, MEMORY_LEVEL = 8 };

/* Offsets from this value on need a Zip64 field. File sizes never do, because the store's limit is lower. */
static const uint64_t min_zip64_offset = UINT32_MAX;

typedef struct zip_writer {
    fbd_spool *out, directory;
    z_stream deflater;
    uint64_t file_count;

    /* The file being written. */
    char name[MAX_NAME_BYTES + 1];
    unsigned method;
    uint32_t crc;
    size_t size, compressed_size, offset;
} zip_writer;

typedef struct record {
    uint8_t bytes[128 + MAX_NAME_BYTES];
    size_t size;
} record;

static void put_integer(record *to, uint64_t value, int byte_count) {
    for (int i = 0; i < byte_count; i++) to->bytes[to->size++] = (uint8_t)(value >> 8 * i);
}

static void put_name(record *to, const zip_writer *zip) {
    for (const char *character = zip->name; *character; character++) put_integer(to, (uint8_t)*character, 1);
}

static bool needs_zip64(uint64_t offset) { return offset >= min_zip64_offset; }

/* The fields that the local and central headers share. */
static void put_common_fields(record *to, const zip_writer *zip) {
    put_integer(to, needs_zip64(zip->offset) ? VERSION_64 : VERSION, 2);
    put_integer(to, 0, 2); /* Flags. */
    put_integer(to, zip->method, 2);
    put_integer(to, 0, 2); /* Midnight. */
    put_integer(to, FILE_DATE, 2);
    put_integer(to, zip->crc, 4);
    put_integer(to, zip->compressed_size, 4);
    put_integer(to, zip->size, 4);
    put_integer(to, strlen(zip->name), 2);
}

static record make_local_header(const zip_writer *zip) {
    record header = {0};
    put_integer(&header, LOCAL_HEADER, 4);
    put_common_fields(&header, zip);
    put_integer(&header, 0, 2); /* No extra field. */
    put_name(&header, zip);
    return header;
}

static record make_central_header(const zip_writer *zip) {
    bool is_zip64 = needs_zip64(zip->offset);
    record header = {0};
    put_integer(&header, CENTRAL_HEADER, 4);
    put_integer(&header, MADE_ON_UNIX | VERSION_64, 2);
    put_common_fields(&header, zip);
    put_integer(&header, is_zip64 ? EXTRA_64_BYTES : 0, 2);
    put_integer(&header, 0, 6); /* The comment's length, the disk and the internal attributes. */
    put_integer(&header, (uint64_t)FILE_MODE << 16, 4);
    put_integer(&header, is_zip64 ? UINT32_MAX : zip->offset, 4);
    put_name(&header, zip);
    if (!is_zip64) return header;
    put_integer(&header, EXTRA_64, 2);
    put_integer(&header, sizeof(uint64_t), 2);
    put_integer(&header, zip->offset, 8);
    return header;
}

static void put_end_64(record *to, const zip_writer *zip, uint64_t directory_offset) {
    put_integer(to, END_64, 4);
    put_integer(to, END_64_REST_BYTES, 8);
    put_integer(to, MADE_ON_UNIX | VERSION_64, 2);
    put_integer(to, VERSION_64, 2);
    put_integer(to, 0, 8); /* This disk, and the directory's. */
    put_integer(to, zip->file_count, 8);
    put_integer(to, zip->file_count, 8);
    put_integer(to, zip->directory.size, 8);
    put_integer(to, directory_offset, 8);
    put_integer(to, END_64_LOCATOR, 4);
    put_integer(to, 0, 4); /* The disk. */
    put_integer(to, directory_offset + zip->directory.size, 8);
    put_integer(to, 1, 4); /* The disk count. */
}

static record make_end_records(const zip_writer *zip, uint64_t directory_offset) {
    bool is_zip64 = needs_zip64(directory_offset) || zip->file_count >= UINT16_MAX;
    record end = {0};
    if (is_zip64) put_end_64(&end, zip, directory_offset);
    put_integer(&end, END, 4);
    put_integer(&end, 0, 4); /* This disk, and the directory's. */
    put_integer(&end, is_zip64 ? UINT16_MAX : zip->file_count, 2);
    put_integer(&end, is_zip64 ? UINT16_MAX : zip->file_count, 2);
    put_integer(&end, zip->directory.size, 4);
    put_integer(&end, is_zip64 ? UINT32_MAX : directory_offset, 4);
    put_integer(&end, 0, 2); /* No comment. */
    return end;
}

static bool append_bytes(zip_writer *zip, const void *data, size_t size, fbd_problem *problem) {
    zip->compressed_size += size;
    return fbd_spool_write(zip->out, data, size, problem);
}

static bool append_deflated(zip_writer *zip, const void *data, size_t size, int flush, fbd_problem *problem) {
    uint8_t chunk[CHUNK_BYTES];
    z_stream *deflater = &zip->deflater;
    deflater->next_in = data;
    deflater->avail_in = (uInt)size;
    do {
        deflater->next_out = chunk;
        deflater->avail_out = sizeof chunk;
        deflate(deflater, flush); /* It allocates nothing, so it cannot fail. */
        if (!append_bytes(zip, chunk, sizeof chunk - deflater->avail_out, problem)) return false;
    } while (deflater->avail_out == 0);
    return true;
}

static bool end_file(zip_writer *zip, fbd_problem *problem) {
    if (zip->file_count == 0) return true;
    if (zip->method == DEFLATED && !append_deflated(zip, NULL, 0, Z_FINISH, problem)) return false;
    record local = make_local_header(zip), central = make_central_header(zip);
    return fbd_spool_overwrite(zip->out, zip->offset, local.bytes, local.size, problem) &&
           fbd_spool_write(&zip->directory, central.bytes, central.size, problem);
}

static bool open_zip(void *state, fbd_spool *out, fbd_problem *problem) {
    zip_writer *zip = state;
    zip->out = out;
    zip->directory.heap_limit = out->heap_limit;
    int result =
        deflateInit2(&zip->deflater, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    return result == Z_OK || fbd_fail_memory(problem);
}

static bool begin_file(void *state, const char *name, size_t size, fbd_problem *problem) {
    zip_writer *zip = state;
    if (!end_file(zip, problem)) return false;
    const char *suffix = strrchr(name, '.');
    snprintf(zip->name, sizeof zip->name, "%s", name);
    zip->method = suffix && strcmp(suffix, ".png") == 0 ? STORED : DEFLATED; /* A PNG is deflated already. */
    zip->crc = 0;
    zip->size = size;
    zip->compressed_size = 0;
    zip->offset = zip->out->size;
    zip->file_count++;
    if (zip->method == DEFLATED) deflateReset(&zip->deflater);
    record header = make_local_header(zip);
    return fbd_spool_write(zip->out, header.bytes, header.size, problem);
}

static bool write_file(void *state, const void *data, size_t size, fbd_problem *problem) {
    zip_writer *zip = state;
    zip->crc = libdeflate_crc32(zip->crc, data, size);
    return zip->method == STORED ? append_bytes(zip, data, size, problem)
                                 : append_deflated(zip, data, size, Z_NO_FLUSH, problem);
}

static bool finish_zip(void *state, fbd_problem *problem) {
    zip_writer *zip = state;
    if (!end_file(zip, problem) || !fbd_spool_finish(&zip->directory, problem)) return false;
    record end = make_end_records(zip, zip->out->size);
    return fbd_spool_write(zip->out, zip->directory.data, zip->directory.size, problem) &&
           fbd_spool_write(zip->out, end.bytes, end.size, problem);
}

static void release_zip(void *state) {
    zip_writer *zip = state;
    deflateEnd(&zip->deflater);
    fbd_spool_release(&zip->directory);
}

const fbd_archive_writer fbd_zip_writer = {sizeof(zip_writer), open_zip,   begin_file,
                                           write_file,         finish_zip, release_zip};

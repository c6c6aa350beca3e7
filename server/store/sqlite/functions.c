/* Functions for SQL. Released migrations call them, so their meaning never changes. No trigger, index or view may,
 * since other programs must be able to open the database. */
#include "store/sqlite/db.h"

#include <libdeflate.h>

enum {
    GZIP_LEVEL = 6,
    GZIP_FRAME_BYTES = 18, /* Header and trailer (RFC 1952). */
    MAX_DEFLATE_RATIO = 1032,
};

/* gzip(text or blob) is a blob. */
static void sql_gzip(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
    const void *data = sqlite3_value_blob(arguments[0]);
    size_t size = (size_t)sqlite3_value_bytes(arguments[0]);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(GZIP_LEVEL);
    size_t capacity = libdeflate_gzip_compress_bound(NULL, size);
    void *compressed = compressor && (data || size == 0) ? sqlite3_malloc64(capacity) : NULL;
    if (compressed)
        sqlite3_result_blob64(context, compressed,
                              libdeflate_gzip_compress(compressor, data, size, compressed, capacity), sqlite3_free);
    else
        sqlite3_result_error_nomem(context);
    libdeflate_free_compressor(compressor);
}

/* The size in the gzip trailer, or 0 if it exceeds what DEFLATE can encode in compressed_size bytes. */
static size_t read_uncompressed_size(const uint8_t *compressed, size_t compressed_size) {
    if (!compressed || compressed_size < GZIP_FRAME_BYTES) return 0;
    size_t size = 0;
    for (size_t i = 1; i <= 4; i++) size = size << 8 | compressed[compressed_size - i];
    return size / MAX_DEFLATE_RATIO <= compressed_size ? size : 0;
}

/* gunzip(blob) is text, or NULL if the blob is corrupt. */
static void sql_gunzip(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    const uint8_t *compressed = sqlite3_value_blob(arguments[0]);
    size_t compressed_size = (size_t)sqlite3_value_bytes(arguments[0]),
           size = read_uncompressed_size(compressed, compressed_size);
    if (size == 0 || size > (size_t)sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1)) return;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    char *text = decompressor ? sqlite3_malloc64(size) : NULL;
    if (!text)
        sqlite3_result_error_nomem(context);
    else if (libdeflate_gzip_decompress(decompressor, compressed, compressed_size, text, size, NULL) ==
             LIBDEFLATE_SUCCESS)
        sqlite3_result_text64(context, text, size, sqlite3_free, SQLITE_UTF8);
    else
        sqlite3_free(text);
    libdeflate_free_decompressor(decompressor);
}

/* sha256(text or blob) is 64 hexadecimal digits. */
static void sql_sha256(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    const void *data = sqlite3_value_blob(arguments[0]);
    char hash[FB_HASH_SIZE];
    fb_hash(data ? data : "", data ? (size_t)sqlite3_value_bytes(arguments[0]) : 0, hash);
    sqlite3_result_text(context, hash, -1, SQLITE_TRANSIENT);
}

int fbd_db_define_functions(sqlite3 *handle) {
    static const struct {
        const char *name;
        void (*run)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"gzip", sql_gzip}, {"gunzip", sql_gunzip}, {"sha256", sql_sha256}};
    int result = SQLITE_OK;
    for (size_t i = 0; i < sizeof functions / sizeof *functions && result == SQLITE_OK; i++)
        result = sqlite3_create_function(handle, functions[i].name, 1,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY, NULL, functions[i].run,
                                         NULL, NULL);
    return result;
}

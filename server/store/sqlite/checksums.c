#include "store/sqlite/checksums.h"

#include <endian.h>
#include <libdeflate.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define VFS_PREFIX "checksum-"
#define CRC32_POLYNOMIAL 0xEDB88320u

/* The last three are from https://sqlite.org/fileformat2.html. */
enum {
    DATA_BYTES = FBD_PAGE_BYTES - FBD_CHECKSUM_BYTES,
    HEADER_BYTES = 100,
    RESERVED_SIZE_OFFSET = 20,
    LOCK_PAGE_NUMBER = (1 << 30) / FBD_PAGE_BYTES + 1
};

/* The checksums are little-endian. The CRC starts from the page number, which detects a page at the wrong offset. The
 * Adler-32 only confirms a correction. */
typedef struct stored_page {
    uint8_t data[DATA_BYTES];
    uint32_t crc, adler;
} stored_page;

/* Follows the wrapped VFS's own file object, whose pMethods points here. */
typedef struct file_state {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *base;
    fbd_checksum_mode mode;
} file_state;

static atomic_uint corrected_page_number;

static file_state *get_state(sqlite3_file *file) { return (file_state *)file->pMethods; }

static uint32_t compute_crc(const stored_page *page, uint32_t number) {
    return libdeflate_crc32(number, page->data, DATA_BYTES);
}

static uint32_t compute_adler(const stored_page *page) { return libdeflate_adler32(1, page->data, DATA_BYTES); }

/* A CRC is linear, so the syndrome of a single flipped bit depends only on its distance from the end. */
static bool correct_bit(stored_page *page, uint32_t syndrome) {
    uint32_t candidate = CRC32_POLYNOMIAL;
    int bit = 8 * DATA_BYTES - 1;
    for (; bit >= 0 && candidate != syndrome; bit--)
        candidate = candidate >> 1 ^ (candidate & 1 ? CRC32_POLYNOMIAL : 0);
    if (bit < 0) /* The flipped bit may be in the CRC itself. */
        return (syndrome & (syndrome - 1)) == 0 && compute_adler(page) == le32toh(page->adler);
    page->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    if (compute_adler(page) == le32toh(page->adler)) return true;
    page->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    return false;
}

static fbd_page_status read_page(sqlite3_file *file, const file_state *state, uint32_t number, stored_page *page) {
    static const stored_page zero_page;
    int result = state->base->xRead(file, page, sizeof *page, (int64_t)(number - 1) * FBD_PAGE_BYTES);
    if (result != SQLITE_OK) return result == SQLITE_IOERR_SHORT_READ ? FBD_PAGE_PAST_END : FBD_PAGE_CORRUPT;
    if (!page->crc && !page->adler)
        return memcmp(page, &zero_page, sizeof *page) == 0 ? FBD_PAGE_CORRUPT : FBD_PAGE_UNSTAMPED;
    uint32_t syndrome = compute_crc(page, number) ^ le32toh(page->crc);
    return !syndrome ? FBD_PAGE_VALID : correct_bit(page, syndrome) ? FBD_PAGE_CORRECTED : FBD_PAGE_CORRUPT;
}

/* SQLite reads the header without a lock, when a checkpoint may be writing it, and reads its page again later. */
static int read_verified(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    const file_state *state = get_state(file);
    uint32_t number = (uint32_t)(offset / FBD_PAGE_BYTES + 1);
    if (offset % FBD_PAGE_BYTES + size > FBD_PAGE_BYTES) return SQLITE_CORRUPT;
    stored_page page;
    fbd_page_status status = read_page(file, state, number, &page);
    if (status == FBD_PAGE_CORRECTED) atomic_store(&corrected_page_number, number);
    bool is_unreadable = status >= (state->mode == FBD_CHECKSUM_STRICT ? FBD_PAGE_UNSTAMPED : FBD_PAGE_CORRUPT);
    if (status == FBD_PAGE_PAST_END || (is_unreadable && state->mode == FBD_CHECKSUM_ZERO_CORRUPT))
        memset(&page, 0, sizeof page);
    page.crc = page.adler = 0;
    memcpy(bytes, (const uint8_t *)&page + offset % FBD_PAGE_BYTES, (size_t)size);
    if (status == FBD_PAGE_PAST_END) return SQLITE_IOERR_SHORT_READ; /* SQLite also reads pages not yet written. */
    bool is_unlocked_read = state->mode == FBD_CHECKSUM_STRICT && offset + size <= HEADER_BYTES;
    return is_unreadable && state->mode < FBD_CHECKSUM_ZERO_CORRUPT && !is_unlocked_read ? SQLITE_CORRUPT : SQLITE_OK;
}

static int write_stamped(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    if (size != FBD_PAGE_BYTES) return SQLITE_IOERR_WRITE;
    stored_page page;
    memcpy(page.data, bytes, DATA_BYTES);
    if (offset == 0 && page.data[RESERVED_SIZE_OFFSET] != FBD_CHECKSUM_BYTES) return SQLITE_IOERR_WRITE;
    page.crc = htole32(compute_crc(&page, (uint32_t)(offset / FBD_PAGE_BYTES + 1)));
    page.adler = htole32(compute_adler(&page));
    return get_state(file)->base->xWrite(file, &page, size, offset);
}

/* True for a new file. Page 2 decides if the header may be corrupt. */
static bool detect_checksums(sqlite3_file *file, const file_state *state) {
    sqlite3_int64 size = 0;
    if (state->base->xFileSize(file, &size) == SQLITE_OK && size == 0) return true;
    stored_page page;
    fbd_page_status status = read_page(file, state, 1, &page);
    if (status <= FBD_PAGE_CORRECTED) return true;
    if (page.data[RESERVED_SIZE_OFFSET] == FBD_CHECKSUM_BYTES) return status != FBD_PAGE_UNSTAMPED;
    return read_page(file, state, 2, &page) <= FBD_PAGE_CORRECTED;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out_flags) {
    sqlite3_vfs *base = sqlite3_vfs_find(vfs->zName + strlen(VFS_PREFIX));
    int result = base->xOpen(base, name, file, flags, out_flags);
    if (result != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB)) return result;
    file_state *state = (file_state *)((char *)file + base->szOsFile);
    *state = (file_state){.methods = *file->pMethods, .base = file->pMethods};
    state->methods.iVersion = 2; /* No memory mapping, which would bypass xRead. */
    state->methods.xRead = read_verified;
    state->methods.xWrite = write_stamped;
    if (detect_checksums(file, state)) file->pMethods = &state->methods;
    return SQLITE_OK;
}

static const char *const vfs_names[] = {VFS_PREFIX "unix", VFS_PREFIX "unix-excl"};

static void register_vfs(void) {
    static sqlite3_vfs wrappers[2];
    for (size_t i = 0; i < 2; i++) {
        wrappers[i] = *sqlite3_vfs_find(vfs_names[i] + strlen(VFS_PREFIX));
        wrappers[i].zName = vfs_names[i];
        wrappers[i].szOsFile += (int)sizeof(file_state);
        wrappers[i].xOpen = open_file;
        sqlite3_vfs_register(&wrappers[i], false);
    }
}

const char *fbd_get_checksum_vfs(bool is_exclusive) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_vfs);
    return vfs_names[is_exclusive];
}

/* NULL unless the file has checksums. */
static sqlite3_file *get_file(sqlite3 *handle) {
    sqlite3_file *file = NULL;
    if (handle) sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file && file->pMethods && file->pMethods->xRead == read_verified ? file : NULL;
}

bool fbd_has_checksums(sqlite3 *handle) { return get_file(handle) != NULL; }

void fbd_set_checksum_mode(sqlite3 *handle, fbd_checksum_mode mode) {
    sqlite3_file *file = get_file(handle);
    if (file) get_state(file)->mode = mode;
}

fbd_page_status fbd_scrub_page(sqlite3 *handle, uint32_t page_number) {
    if (page_number == LOCK_PAGE_NUMBER) return FBD_PAGE_VALID; /* SQLite never writes it. */
    sqlite3_file *file = get_file(handle);
    stored_page page;
    fbd_page_status status = read_page(file, get_state(file), page_number, &page);
    if (status == FBD_PAGE_CORRECTED)
        write_stamped(file, &page, sizeof page, (int64_t)(page_number - 1) * FBD_PAGE_BYTES);
    return status;
}

uint32_t fbd_take_corrected_page(void) { return atomic_exchange(&corrected_page_number, 0); }

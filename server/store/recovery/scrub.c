/* Verifies all pages in the background, so that corruption is found before a request needs the page. */
#include "common/clock.h"
#include "store/recovery/recovery.h"

enum { BATCH_PAGE_COUNT = (16 << 20) / FBD_PAGE_BYTES, PASS_INTERVAL_SECONDS = 3600 };

static fbd_page_status scrub_page(fbd_store *store, uint32_t page_number) {
    fbd_page_status status = fbd_scrub_page(store->writer.handle, page_number);
    if (status == FBD_PAGE_CORRECTED) {
        atomic_fetch_add(&store->corrupt_count, 1);
        fbd_log("corrected a flipped bit in page %u of the database", page_number);
    }
    return status;
}

/* False if it stops at a page that fails its checksum. */
static bool scrub_batch(fbd_store *store) {
    uint32_t corrected_page_number = fbd_take_corrected_page();
    if (corrected_page_number) scrub_page(store, corrected_page_number);
    int64_t page_count = fbd_db_query_integer(&store->writer, "PRAGMA page_count", "");
    bool is_corrupt = fbd_is_corruption(&store->writer.problem);
    store->writer.problem = (fbd_problem){0};
    if (is_corrupt) return false;
    for (int i = 0; i < BATCH_PAGE_COUNT && fbd_get_monotonic_time() >= store->next_scrub_at; i++) {
        if (store->scrubbed_page_count >= page_count) {
            store->scrubbed_page_count = 0;
            store->next_scrub_at = fbd_get_monotonic_time() + PASS_INTERVAL_SECONDS;
        } else if (scrub_page(store, store->scrubbed_page_count + 1) <= FBD_PAGE_CORRECTED) {
            store->scrubbed_page_count++;
        } else {
            return false;
        }
    }
    return true;
}

/* The checkpoint moves recent commits to pages with checksums. Until it is complete, the file may hold unwritten or
 * torn pages that the write-ahead log supersedes. */
void fbd_store_scrub(fbd_store *store) {
    fbd_db *writer = fbd_db_acquire(store, &store->writer, 1);
    bool is_corrupt = false;
    if (fbd_has_checksums(writer->handle)) {
        int frame_count = 0, checkpointed_count = 0;
        int result = sqlite3_wal_checkpoint_v2(writer->handle, "main", SQLITE_CHECKPOINT_PASSIVE, &frame_count,
                                               &checkpointed_count);
        is_corrupt = !scrub_batch(store) && result == SQLITE_OK && checkpointed_count == frame_count;
    }
    int64_t generation = atomic_load(&store->generation);
    fbd_db_release(writer);
    fbd_problem ignored;
    if (is_corrupt) fbd_store_auto_repair(store, generation, &ignored);
}

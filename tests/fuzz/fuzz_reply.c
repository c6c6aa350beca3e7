/* The input is what a worker that has been taken over might say to the daemon. */
#include "fuzz.h"
#include "worker/protocol.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fb_worker_progress progress;
    if (size >= sizeof progress) {
        memcpy(&progress, data, sizeof progress);
        if (fb_worker_progress_is_valid(&progress)) REQUIRE(!strpbrk(progress.stage, "\"\\\r\n"));
    }
    fb_worker_reply reply;
    if (!fb_worker_reply_parse(data, size, &reply)) return 0;
    REQUIRE(strlen(reply.fingerprint) == FB_HASH_SIZE - 1);
    for (size_t i = 0; i < reply.file_count; i++) {
        const fb_worker_file *file = &reply.files[i];
        REQUIRE(file->data > data && file->size <= size - (size_t)(file->data - data));
        REQUIRE(file->name[0] && file->name[0] != '.' && !strpbrk(file->name, "/\\\"\r\n"));
        REQUIRE(!strpbrk(file->media_type, "\r\n"));
    }
    free(reply.files);
    return 0;
}

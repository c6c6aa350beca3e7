/* The input is a lock. If it can be read, its rectangles are packed as a bake would, and must end apart. */
#include "fuzz.h"
#include "lock/lock.h"
#include "pack/pack.h"

enum { MOST_RECTS = 64 };

static void require_apart(const fb_rect *rects, size_t count, int32_t spacing, fb_pages pages) {
    for (const fb_rect *a = rects; a < rects + count; a++) {
        REQUIRE(a->page >= 0 && a->page < pages.count && a->x >= 0 && a->y >= 0);
        REQUIRE(a->x + a->width <= pages.width && a->y + a->height <= pages.height);
        for (const fb_rect *b = rects; b < a; b++)
            REQUIRE(a->page != b->page || a->x >= b->x + b->width + spacing || b->x >= a->x + a->width + spacing ||
                    a->y >= b->y + b->height + spacing || b->y >= a->y + a->height + spacing);
    }
}

static void pack(const fb_lock *lock) {
    fb_pack_options options = {.max_side = FB_MAX_PAGE_SIDE, .multiple_of = 1, .spacing = lock->spacing};
    fb_pages pages = {lock->page_width, lock->page_height, 1};
    if (!fb_pack_allows(&options, pages.width, pages.height)) return;
    fb_rect rects[MOST_RECTS];
    size_t count = FB_MIN(lock->glyphs.count, MOST_RECTS), kept = 0;
    for (size_t i = 0; i < count; i++) {
        const fb_lock_glyph *glyph = &lock->glyphs.items[i];
        rects[i] = (fb_rect){glyph->width, glyph->height, glyph->x, glyph->y, glyph->page};
    }
    REQUIRE(fb_pack_extend(rects, count, &options, &pages, &kept, NULL) == FB_OK);
    require_apart(rects, count, options.spacing, pages);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fb_lock lock;
    fb_error err = {0};
    if (accepted(fb_lock_read(data, size, &lock, &err), &err)) pack(&lock);
    fb_lock_release(&lock);
    return 0;
}

/* pack_rects COUNT [PAGE_SIDE]
 * Packs seeded random rectangles, 4 to 40 texels a side, on free-shaped or fixed pages. Prints as JSON the result and
 * the CPU time of fb_pack alone. */
#include "base/array.h"
#include "pack/pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int32_t random_side(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return 4 + (int32_t)((*seed >> 33) % 37);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: pack_rects COUNT [PAGE_SIDE]\n", stderr);
        return 2;
    }
    size_t count = strtoul(argv[1], NULL, 10);
    int32_t side = argc == 3 ? atoi(argv[2]) : 0;
    fb_rect *rects = fb_allocate(count, sizeof *rects);
    if (!rects) return 1;
    uint64_t seed = 1;
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        rects[i].width = random_side(&seed);
        rects[i].height = random_side(&seed);
        area += rects[i].width * rects[i].height;
    }

    fb_pack_options options = {.width = side, .height = side, .max_side = 4096, .multiple_of = 1};
    fb_pages pages;
    clock_t start = clock();
    fb_code code = fb_pack(rects, count, &options, &pages, NULL);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    free(rects);
    if (code != FB_OK) {
        fprintf(stderr, "fb_pack failed with code %d\n", code);
        return 1;
    }
    printf("{\"width\": %d, \"height\": %d, \"count\": %d, \"occupancy\": %f, \"cpu_seconds\": %f}\n", pages.width,
           pages.height, pages.count, area / pages.width / pages.height / pages.count, seconds);
    return 0;
}

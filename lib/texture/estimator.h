/* Estimates the cost of several palettes at once, in a small fraction of the time of a full search.
 *
 * A block's cost is a quadratic form of its errors. Factored as L D L', it is a sum of squares in which each texel
 * depends only on those before it. So texels are rounded in order, each towards the value that cancels the errors so
 * far (Babai, "On Lovasz' lattice reduction and the nearest lattice point problem", 1986). */
#ifndef FB_TEXTURE_ESTIMATOR_H
#define FB_TEXTURE_ESTIMATOR_H

#include "texture/block.h"

enum { FB_ESTIMATOR_LANES = 4 };

typedef struct fb_block_estimator {
    struct fb_estimator_step {
        int32_t texel, source_count;
        float target, weight;             /* The target is the best shade if the earlier steps' shades were 0. */
        uint8_t sources[FB_BLOCK_TEXELS]; /* Earlier texels, whose shades lower the target by their factors. */
        float factors[FB_BLOCK_TEXELS];
    } steps[FB_BLOCK_TEXELS];
} fb_block_estimator;

typedef struct fb_block_estimate {
    float cost; /* Minus a constant that is the same for all palettes. */
    int32_t shades[FB_BLOCK_TEXELS];
} fb_block_estimate;

void fb_block_estimator_prepare(const fb_block_costs *costs, fb_block_estimator *estimator);

/* An estimate that costs `limit` or more has no shades. If all do, nothing is written and the result is false. */
bool fb_block_estimate_costs(const fb_block_estimator *estimator, const fb_block_palette palettes[FB_ESTIMATOR_LANES],
                             float limit, fb_block_estimate estimates[FB_ESTIMATOR_LANES]);

#endif

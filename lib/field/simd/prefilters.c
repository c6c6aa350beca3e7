/* The two prefilters of correct.c, which read only the texels. A lane is a cell. */
#include "field/simd/tolerances.h"
#include "field/simd/vector.h"

typedef struct vrange {
    vfloat low, high;
} vrange;

static inline vrange get_range(vfloat a, vfloat b, vfloat c, vfloat d) {
    return (vrange){vmin(vmin(a, b), vmin(c, d)), vmax(vmax(a, b), vmax(c, d))};
}

typedef struct vcorners {
    vfloat a, b, c, d;
} vcorners;

static inline vcorners load_corners(const float *plane, size_t stride) {
    return (vcorners){vload(plane), vload(plane + 1), vload(plane + stride), vload(plane + stride + 1)};
}

static inline vrange get_difference_range(vcorners p, vcorners q) {
    return get_range(p.a - q.a, p.b - q.b, p.c - q.c, p.d - q.d);
}

static inline vmask changes_sign(vrange r) { return vbelow(r.low, -TIE_PX) & vabove(r.high, TIE_PX); }
static inline vfloat get_magnitude(vrange r) { return vmax(r.high, -r.low); }

static inline vmask contains_edge(vrange median) { return vbelow(median.low, TIE_PX) & vabove(median.high, -TIE_PX); }

static inline vcorners get_medians(vcorners r, vcorners g, vcorners b) {
    return (vcorners){vmedian(r.a, g.a, b.a), vmedian(r.b, g.b, b.b), vmedian(r.c, g.c, b.c), vmedian(r.d, g.d, b.d)};
}

/* Whether the mitre of a sharp corner brings a texel so near to the edge's value that it could mislead. `shift` is
 * from the true distances to the medians. */
static inline vmask is_mitred(vrange median, vrange shift) {
    return (contains_edge(median) | (vabove(median.low, 0) & vbelow(median.low, SOLID_PX))) &
           vabove(get_magnitude(shift), MITRE_PX);
}

static inline unsigned prefilter_lanes(const fb_planes *planes, size_t plane_index) {
    const size_t stride = (size_t)planes->stride;
    const vcorners r = load_corners(planes->channels[0] + plane_index, stride);
    const vcorners g = load_corners(planes->channels[1] + plane_index, stride);
    const vcorners b = load_corners(planes->channels[2] + plane_index, stride);
    const vcorners medians = get_medians(r, g, b);
    const vrange median = get_range(medians.a, medians.b, medians.c, medians.d);
    const vrange mitre = get_difference_range(medians, load_corners(planes->true_distance + plane_index, stride));

    /* While the channels keep their order, or two of them agree, the median is one channel and interpolates plainly. */
    const vrange rg = get_difference_range(r, g), gb = get_difference_range(g, b), br = get_difference_range(b, r);
    const vmask reorders = (changes_sign(rg) | changes_sign(gb) | changes_sign(br)) &
                           vabove(vmin(get_magnitude(rg), vmin(get_magnitude(gb), get_magnitude(br))), TIE_PX);

    /* To drag the median towards the edge's value, two channels must go there. */
    const vrange reds = get_range(r.a, r.b, r.c, r.d), greens = get_range(g.a, g.b, g.c, g.d);
    const vrange blues = get_range(b.a, b.b, b.c, b.d);
    const vrange bound = {vmedian(reds.low, greens.low, blues.low), vmedian(reds.high, greens.high, blues.high)};
    const vmask may_sag = (vabove(median.low, 0) & vless(bound.low, vmax(median.low - SAG_PX, vsplat(0)))) |
                          (vbelow(median.high, 0) & vless(vmin(median.high + SAG_PX, vsplat(0)), bound.high));
    return vbits((reorders & (contains_edge(median) | may_sag)) | is_mitred(median, mitre));
}

size_t FB_SIMD_NAME(fb_prefilter_cells)(const fb_planes *planes, uint32_t first, uint32_t end, uint32_t *cells) {
    size_t count = 0;
    for (uint32_t plane_index = first; plane_index < end; plane_index += FB_LANES)
        count += vlist(cells + count, plane_index, prefilter_lanes(planes, plane_index));
    return count;
}

/* A straight line through the cell, along which all values are linear. Index 3 is the true distance. */
typedef struct vline {
    vfloat from[4], to[4];
} vline;

static inline vmask is_deviant(vfloat decoded, vfloat plain, vrange allowed) {
    const vmask other_side = vbelow(decoded * plain, 0) & vabove(vabs(plain), SUSPECT_PX);
    const vmask faint = vbelow(decoded, SOLID_PX) & vabove(plain - decoded, SUSPECT_CRACK_PX);
    return other_side | faint | vless(decoded, allowed.low) | vless(allowed.high, decoded);
}

/* The median has its peaks where two channels cross, and there it is equal to both. */
static inline unsigned find_deviant_lanes(const vline *line, vrange allowed) {
    unsigned lanes = 0;
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
        const vfloat start = line->from[c] - line->from[(c + 1) % 3], end = line->to[c] - line->to[(c + 1) % 3];
        const vmask crosses = vbelow(start * end, 0);
        const vfloat t = start / vselect(crosses, start - end, vsplat(1));
        lanes |= vbits(crosses &
                       is_deviant(vmix(line->from[c], line->to[c], t), vmix(line->from[3], line->to[3], t), allowed));
    }
    return lanes;
}

static inline vcorners gather_corners(const float *plane, size_t stride, const uint32_t *cells) {
    vcorners corners;
    vload_pairs(plane, cells, &corners.a, &corners.b);
    vload_pairs(plane + stride, cells, &corners.c, &corners.d);
    return corners;
}

/* A channel's slope, and whether it is the distance to one straight edge throughout the cell. */
typedef struct vslope {
    vfloat x, y;
    vmask straight;
} vslope;

static inline vslope get_slope(vcorners v) {
    const vfloat top = v.b - v.a, bottom = v.d - v.c, x = (top + bottom) * 0.5f, y = (v.c - v.a + (v.d - v.b)) * 0.5f;
    return (vslope){x, y, vbelow(vabs(top - bottom), 0.1f) & vbelow(vabs(x * x + y * y - 1), 0.1f)};
}

static inline vcorners min_corners(vcorners p, vcorners q) {
    return (vcorners){vmin(p.a, q.a), vmin(p.b, q.b), vmin(p.c, q.c), vmin(p.d, q.d)};
}

static inline vcorners max_corners(vcorners p, vcorners q) {
    return (vcorners){vmax(p.a, q.a), vmax(p.b, q.b), vmax(p.c, q.c), vmax(p.d, q.d)};
}

/* The cells that hold a corner as the method intends: two channels follow straight edges that meet at 60 degrees or
 * more, and the third is the lower of them at all four texels, or the higher. */
static inline unsigned find_clean_corners(const vcorners channels[3]) {
    const vslope slopes[] = {get_slope(channels[0]), get_slope(channels[1]), get_slope(channels[2])};
    unsigned lanes = 0;
#pragma GCC unroll 3
    for (int shared = 0; shared < 3; shared++) {
        const int p = (shared + 1) % 3, q = (shared + 2) % 3;
        const vfloat convex =
            get_magnitude(get_difference_range(channels[shared], min_corners(channels[p], channels[q])));
        const vfloat concave =
            get_magnitude(get_difference_range(channels[shared], max_corners(channels[p], channels[q])));
        const vmask blunt = vabove(slopes[p].x * slopes[q].x + slopes[p].y * slopes[q].y, -0.5f);
        lanes |= vbits(slopes[p].straight & slopes[q].straight & blunt & vbelow(vmin(convex, concave), TIE_PX));
    }
    return lanes;
}

static inline unsigned filter_lanes(const fb_planes *planes, const uint32_t *cells) {
    vcorners values[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++)
        values[c] = gather_corners(c < 3 ? planes->channels[c] : planes->true_distance, (size_t)planes->stride, cells);
    const vcorners medians = get_medians(values[0], values[1], values[2]);
    const vrange median = get_range(medians.a, medians.b, medians.c, medians.d);
    const vrange allowed = {vselect(vabove(median.low, 0), median.low - SAG_PX, vsplat(-INFINITY)),
                            vselect(vbelow(median.high, 0), median.high + SAG_PX, vsplat(INFINITY))};
    unsigned lanes = vbits(is_mitred(median, get_difference_range(medians, values[3])));
    for (int i = 0; i < 3; i++) {
        const vfloat t = vsplat(0.5f * (float)i);
        vline across, down;
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++) {
            across.from[c] = vmix(values[c].a, values[c].c, t);
            across.to[c] = vmix(values[c].b, values[c].d, t);
            down.from[c] = vmix(values[c].a, values[c].b, t);
            down.to[c] = vmix(values[c].c, values[c].d, t);
        }
        lanes |= find_deviant_lanes(&across, allowed) | find_deviant_lanes(&down, allowed);
    }
    return lanes & ~find_clean_corners(values);
}

size_t FB_SIMD_NAME(fb_filter_cells)(const fb_planes *planes, uint32_t *cells, size_t count) {
    memset(cells + count, 0, FB_LANES * sizeof *cells);
    size_t kept = 0;
    for (size_t i = 0; i < count; i += FB_LANES) {
        for (unsigned lanes = filter_lanes(planes, cells + i); lanes; lanes &= lanes - 1) {
            const size_t index = i + (size_t)__builtin_ctz(lanes);
            if (index < count) cells[kept++] = cells[index];
        }
    }
    return kept;
}

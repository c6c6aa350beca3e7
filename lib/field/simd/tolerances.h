/* What correction accepts, in texels. */
#ifndef FB_FIELD_SIMD_TOLERANCES_H
#define FB_FIELD_SIMD_TOLERANCES_H

/* Channels this close count as equal. */
#define TIE_PX 0.02f
/* How far the decoded edge may be from the true one, if a plain distance field would do better. */
#define EDGE_TOLERANCE_PX 0.2f
/* A cell is compared with the outline if it puts a point on the other side that a plain field has this far from the
 * edge, or if it draws ink this much fainter. */
#define SUSPECT_PX 0.06f
#define SUSPECT_CRACK_PX 0.4f
/* An error that leaves the side right shows only in outlines and glows, and counts for this much. */
#define OFFSET_WEIGHT 0.5f
/* How far the field may sag towards the edge's value, below all four texels, without a further test. */
#define SAG_PX 0.25f
/* A pseudo-distance this far from the true one can drag an edge in the same cell out of place. */
#define MITRE_PX 0.4f
/* Ink this deep must decode to at least SOLID_PX. The mitre of a narrow notch would draw a faint crack there. */
#define DEEP_PX 0.85f
#define SOLID_PX 0.25f

#endif

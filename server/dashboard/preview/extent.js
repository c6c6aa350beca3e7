// The bounding boxes of a layout's glyphs, which the preview keeps in view.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Six vertices of five numbers. The second and third are opposite corners. */
const QUAD_FLOATS = 30;

/** @param {{vertices: number[]}} layout @returns {Box[]} */
export function getGlyphBoxes({ vertices }) {
  return Array.from({ length: vertices.length / QUAD_FLOATS }, (_, quad) => {
    const [right, top, , , , left, bottom] = vertices.slice(quad * QUAD_FLOATS + 5, quad * QUAD_FLOATS + 12);
    return { left, top, right, bottom };
  });
}

/** @param {Box[]} boxes At least one. */
export const getBoundingBox = (boxes) => boxes.reduce((all, box) => ({
  left: Math.min(all.left, box.left), top: Math.min(all.top, box.top),
  right: Math.max(all.right, box.right), bottom: Math.max(all.bottom, box.bottom) }));

/**
 * The nearest offset at which the span fills half of the viewport, or is completely visible.
 * @param {number} offset @param {number} start @param {number} end @param {number} viewportSize
 */
export function keepInView(offset, start, end, viewportSize) {
  const visibleLength = Math.min(end - start, viewportSize / 2);
  return Math.max(Math.ceil(visibleLength - end), Math.min(offset, Math.floor(viewportSize - visibleLength - start)));
}

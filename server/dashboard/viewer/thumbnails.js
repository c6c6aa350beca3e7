// Thumbnails, cropped from the pages, of the glyphs that have no character.
/** @import {Glyph} from "./glyphs.js" */

/** In pixels: twice the displayed size, for high-density screens. */
export const THUMBNAIL_SIDE = 48;

/** @param {HTMLCanvasElement} canvas @param {ImageBitmap} page @param {Glyph} glyph */
function draw(canvas, page, { x, y, width, height, set }) {
  const scale = THUMBNAIL_SIDE / Math.max(width, height, set.size); // So a dot stays smaller than a letter.
  canvas.getContext("2d")?.drawImage(page, x, y, width, height, (THUMBNAIL_SIDE - width * scale) / 2,
    (THUMBNAIL_SIDE - height * scale) / 2, width * scale, height * scale);
}

/**
 * Holds one page at a time, and stops once the canvases have left the document.
 * @param {{canvas: HTMLCanvasElement, glyph: Glyph}[]} thumbnails @param {(page: number) => Promise<Blob>} readPage
 */
export async function drawThumbnails(thumbnails, readPage) {
  for (const pageIndex of new Set(thumbnails.map(({ glyph }) => glyph.page))) {
    const png = await readPage(pageIndex);
    if (!thumbnails[0].canvas.isConnected) return;
    const page = await createImageBitmap(png);
    for (const { canvas, glyph } of thumbnails) if (glyph.page === pageIndex) draw(canvas, page, glyph);
    page.close();
  }
}

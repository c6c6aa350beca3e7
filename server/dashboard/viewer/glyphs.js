// Each glyph's rectangle, metrics and kerning.
/** @import {Descriptor} from "../text-renderer.js" */
/** @import {Manifest} from "../types.js" */
import { el } from "../common/dom.js";
import { ICON_FONT } from "./layout-file.js";
import { hasJson } from "../text-renderer.js";
import { formatCodePoint, formatNumber, getVisibleCharacter } from "../common/format.js";

/**
 * The rectangle is in integer texels, y down. `left` and `rise` are its corner's offset from the pen, in pixels.
 * `index` is the glyph index in its font, if known. `id` is the same at every size.
 * @typedef {{id: string, unicode?: number, index?: number, font: number, kind?: string, set: GlyphSet, advance: number,
 *   page: number, x: number, y: number, width: number, height: number, left: number, rise: number}} Glyph
 */

/**
 * The glyphs of one size, or of its outline layer.
 * @typedef {{name: string, size: number, glyphs: Glyph[], kerning: NonNullable<Descriptor["kerning"]>}} GlyphSet
 */

/** Preshaped characters are given indices of their own, from this one down. */
const LAST_INDEX = 65535;

/** @param {{unicode?: number}} glyph */
const isPrivate = ({ unicode }) => unicode !== undefined && /\p{Co}/u.test(String.fromCodePoint(unicode));

/** @param {Descriptor["atlas"]} atlas @param {Descriptor["glyphs"][number]} glyph */
function getPlacement({ size, height, yOrigin }, { atlasBounds: box, planeBounds: plane }) {
  if (!box || !plane) return { x: 0, y: 0, width: 0, height: 0, left: 0, rise: 0 };
  const down = yOrigin === "top";
  const top = down ? box.top : height - box.top, bottom = down ? box.bottom : height - box.bottom;
  const x = Math.floor(box.left), y = Math.floor(top); // A field's bounds run between texel centres.
  return { x, y, width: Math.ceil(box.right) - x, height: Math.ceil(bottom) - y,
    left: plane.left * size - (box.left - x), rise: plane.top * (down ? -size : size) + (top - y) };
}

/** @param {Manifest} manifest @param {Descriptor} descriptor @param {boolean} isOutline */
function readSet(manifest, { atlas, glyphs, kerning = [] }, isOutline) {
  const { size } = atlas, isNumbered = hasJson(manifest);
  const isPreshaped = manifest.files.some((file) => file.name.endsWith(".text.json"));
  const firstPreshaped = isPreshaped ? LAST_INDEX + 1 - glyphs.filter(isPrivate).length : Infinity;
  /** @type {GlyphSet} */
  const set = { name: `${formatNumber(size)} px${isOutline ? ", outline layer" : ""}`, size, kerning, glyphs: [] };
  set.glyphs = glyphs.map((glyph) => {
    const { unicode, index, font = 0, advance, page = 0 } = glyph;
    const kind = font === ICON_FONT ? "Icon" : isPrivate(glyph) && index >= firstPreshaped ? "Preshaped"
      : unicode === undefined && index === 0 ? "Missing-glyph box" : undefined;
    return { id: `${unicode ?? `${font}:${index}`}`, unicode, index: isNumbered && !kind ? index : undefined, font,
      kind, set, advance: advance * size, page, ...getPlacement(atlas, glyph) };
  });
  return set;
}

/** @param {Manifest} manifest @param {Descriptor[][]} descriptors */
export const getGlyphSets = (manifest, descriptors) =>
  descriptors.flatMap((layers) => layers.map((layer, at) => readSet(manifest, layer, at > 0)));

/** @param {GlyphSet[]} sets @param {number} page @param {number} x @param {number} y */
export function findGlyphAt(sets, page, x, y) {
  /** @param {Glyph} it */
  const covers = (it) => it.page === page && x >= it.x && x < it.x + it.width && y >= it.y && y < it.y + it.height;
  return sets.map((set) => set.glyphs.find(covers)).find(Boolean);
}

/** The pairs that begin with the glyph, then those that end with it. Amounts are pixels. @param {Glyph} glyph */
export function getKerningPairs({ unicode, set: { kerning, size } }) {
  const starting = kerning.filter((pair) => pair.unicode1 === unicode);
  const ending = kerning.filter((pair) => pair.unicode2 === unicode && pair.unicode1 !== unicode);
  return starting.concat(ending)
    .map((pair) => ({ codes: [pair.unicode1, pair.unicode2], amount: pair.advance * size }));
}

/** Adding 0 turns -0 into 0. @param {number} pixels */
export const formatPixels = (pixels) => formatNumber(Math.round(pixels * 100) / 100 + 0);

/** The character, unless the browser would draw something else than was baked for it. @param {Glyph} glyph */
export const getDisplayCharacter = ({ unicode, kind }) =>
  (unicode === undefined || kind ? "" : getVisibleCharacter(unicode));

/** @param {Glyph} glyph @param {boolean} hasPages Whether the atlas has several. */
export function describeGlyph(glyph, hasPages) {
  const { unicode, index, font, kind, set, advance, page, x, y, width, height, left, rise } = glyph;
  const source = index !== undefined && `${index}${font ? ` of fallback ${font}` : ""}`;
  const rows = [...(source ? [["Glyph", source]] : []), ["Size", set.name], ["Advance", formatPixels(advance)],
    ["Rectangle", width ? `${width} × ${height} at ${x}, ${y}${hasPages ? ` on page ${page + 1}` : ""}` : "none"],
    ["Bearing", `x ${formatPixels(left)}, y ${formatPixels(rise)}`]];
  const name = [kind, unicode !== undefined && formatCodePoint(unicode)].filter(Boolean).join(" ") || "No character";
  return [
    el("p", {}, getDisplayCharacter(glyph) && el("bdi", {}, getDisplayCharacter(glyph)), el("code", {}, name)),
    el("dl", {}, ...rows.flatMap(([term, value]) => [el("dt", {}, term), el("dd", {}, value)])),
  ];
}

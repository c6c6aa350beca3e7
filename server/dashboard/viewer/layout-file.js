// Reads an atlas's layout file into the shape of the json format. lib/text/layout_file.h defines the records.
/** @import {Descriptor, Glyph} from "../text-renderer.js" */

const MAGIC = "FBLY", VERSION = 1, HEADER_BYTES = 8, SECTION_HEADER_BYTES = 16, ALIGNMENT = 8;
const SECTION = { face: 0, sizes: 1, glyphs: 2, characters: 3, pairs: 4, outlines: 9, shifts: 10, edge: 11 };
/** The `font` of an icon. */
export const ICON_FONT = 255;
/** @type {Record<string, string>} */
const JSON_TYPES = { bitmap: "softmask", mono: "hardmask" };

const createCorruptError = () => new Error("The atlas's layout file is damaged, or of a newer version.");

/** Bounds-checked accessors for the fields of one record. @param {DataView} view @param {number} start
 * @param {number} size */
function openRecord(view, start, size) {
  const getOffset = (/** @type {number} */ at, /** @type {number} */ length) => {
    if (at + length > size) throw createCorruptError();
    return start + at;
  };
  return {
    u16: (/** @type {number} */ at) => view.getUint16(getOffset(at, 2), true),
    u32: (/** @type {number} */ at) => view.getUint32(getOffset(at, 4), true),
    i32: (/** @type {number} */ at) => view.getInt32(getOffset(at, 4), true),
    f32: (/** @type {number} */ at) => view.getFloat32(getOffset(at, 4), true),
    f64: (/** @type {number} */ at) => view.getFloat64(getOffset(at, 8), true),
  };
}

/** @typedef {ReturnType<typeof openRecord>} Fields */

/** Returns a function that reads each record of a section, which may be absent. @param {ArrayBuffer} bytes */
function openSections(bytes) {
  const view = new DataView(bytes);
  if (bytes.byteLength < HEADER_BYTES || new TextDecoder().decode(bytes.slice(0, MAGIC.length)) !== MAGIC ||
    view.getUint32(MAGIC.length, true) !== VERSION) throw createCorruptError();
  /** @type {Map<number, {start: number, size: number, count: number}>} */
  const sections = new Map();
  for (let at = HEADER_BYTES; at < bytes.byteLength;) {
    if (at + SECTION_HEADER_BYTES > bytes.byteLength) throw createCorruptError();
    const header = openRecord(view, at, SECTION_HEADER_BYTES);
    const start = at + SECTION_HEADER_BYTES, size = header.u32(4), count = header.u32(8);
    at = start + Math.ceil((size * count) / ALIGNMENT) * ALIGNMENT;
    if (size === 0 || at > bytes.byteLength) throw createCorruptError();
    sections.set(header.u32(0), { start, size, count });
  }
  // The first and the last of those that every file has.
  if (!sections.get(SECTION.face)?.count || !sections.has(SECTION.pairs)) throw createCorruptError();
  /** @template T @param {keyof typeof SECTION} name @param {(fields: Fields) => T} read */
  return (name, read) => {
    const { start = 0, size = 0, count = 0 } = sections.get(SECTION[name]) ?? {};
    return Array.from({ length: count }, (_, index) => read(openRecord(view, start + index * size, size)));
  };
}

/** @param {Fields} fields */
const readPlacement = ({ f64, i32, u16, u32 }) => ({ advance: f64(0), left: i32(8), top: i32(12), x: u16(16),
  y: u16(18), width: u16(20), height: u16(22), page: u32(24), unitsPerEm: u32(28) });

/**
 * With y down. A field's bounds run between its outermost texel centres.
 * @param {ReturnType<typeof readPlacement>} placement @param {number[] | undefined} shift @param {number} size
 * @param {number} inset @returns {Pick<Glyph, "planeBounds" | "atlasBounds">}
 */
function getBounds({ left, top, x, y, width, height }, [right, up] = [0, 0], size, inset) {
  /** @param {number} across @param {number} down @param {number} unit */
  const box = (across, down, unit) => ({ left: (across + inset) / unit, top: (down + inset) / unit,
    right: (across + width - inset) / unit, bottom: (down + height - inset) / unit });
  return width ? { planeBounds: box(left + right, -(top + up), size), atlasBounds: box(x, y, 1) } : {};
}

/**
 * For each size, its descriptor and perhaps that of its outline layer. The file has no glyph's number in its font, so
 * `index` only tells glyphs apart, with 0 for the box of `notdef`. Of the colour glyphs it marks only the icons.
 * @param {ArrayBuffer} bytes @param {string} type The parameter. @returns {Descriptor[][]}
 */
export function readLayoutFile(bytes, type) {
  const section = openSections(bytes);
  const [{ range, count, notdef, width, height }] = section("face",
    ({ f64, u32 }) => ({ range: f64(0), count: u32(8), notdef: u32(12), width: u32(20), height: u32(24) }));
  const [edge = 0.5] = section("edge", ({ f32 }) => f32(0));
  const layers = [section("glyphs", readPlacement), section("outlines", readPlacement)].filter((all) => all.length);
  const shifts = section("shifts", ({ f32 }) => [f32(0), f32(4)]);
  const characters = section("characters", ({ u32 }) => ({ unicode: u32(0), index: u32(4), pairsEnd: u32(8) }));
  const pairs = section("pairs", ({ u32, i32 }) => ({ second: u32(0), amount: i32(4) }));
  const sizes = section("sizes", ({ f64 }) => ({ size: f64(0), ascender: -f64(8), lineHeight: f64(16) }));
  if (!sizes.length || [layers[0] ?? [], ...layers].some((placements) => placements.length !== sizes.length * count) ||
    characters.some(({ index, pairsEnd }, at) => index >= count || pairsEnd < (characters[at - 1]?.pairsEnd ?? 0)))
    throw createCorruptError();

  const kerning = characters.flatMap(({ unicode, index, pairsEnd }, at) =>
    pairs.slice(characters[at - 1]?.pairsEnd ?? 0, pairsEnd).map(({ second, amount }) =>
      ({ unicode1: unicode, unicode2: second, advance: amount / layers[0][index].unitsPerEm })));
  const mapped = new Set(characters.map(({ index }) => index));
  /** @type {{unicode?: number, index: number}[]} */
  const records = [...characters];
  for (let index = 0; index < count; index++) if (!mapped.has(index)) records.push({ index });

  const field = range ? { distanceRange: range, distanceRangeMiddle: (0.5 - edge) * range } : {};
  return sizes.map(({ size, ...metrics }, strike) => layers.map((placements, layer) => ({
    atlas: { type: JSON_TYPES[type] ?? type, size, width, height, yOrigin: "top", ...field },
    metrics,
    kerning,
    glyphs: records.map(({ unicode, index }) => {
      const at = strike * count + index, { advance, page, unitsPerEm } = placements[at];
      const icon = unitsPerEm === 0 && { font: ICON_FONT, color: layer === 0 || undefined };
      return { unicode, index: index === notdef ? 0 : index + 1, advance, page, ...icon,
        ...getBounds(placements[at], shifts[at], size, range ? 0.5 : 0) };
    }),
  })));
}

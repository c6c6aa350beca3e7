// Parses and runs a "Find a glyph" query.
/** @import {Glyph} from "./glyphs.js" */
import { formatCodePoint, getVisibleCharacter } from "../common/format.js";

const LAST_CODE = 0x10ffff, MAX_LISTED = 6;
/** U+20AC, 0x20AC, \u20AC, \u{20AC} and &#x20AC;. Without a prefix a code has four to six digits. */
const HEX_CODE = /^(?:(?:u\+|0x|\\u\{?|&#x)0*([0-9a-f]+)[};]?|([0-9a-f]{4,6}))$/i;
const DECIMAL_CODE = /^&#(\d+);?$/, INDEX = /^#(\d+)$/;
/** Invisible parts of emoji sequences: "❤️" is U+2764 and U+FE0F. */
const INVISIBLE = /[\p{Variation_Selector}\p{Join_Control}]/gu;

/** Undefined if the word is not a code point. @param {string} word */
function parseCode(word) {
  const hex = HEX_CODE.exec(word), decimal = DECIMAL_CODE.exec(word);
  return hex ? parseInt(hex[1] ?? hex[2], 16) : decimal ? Number(decimal[1]) : undefined;
}

/** The codes that a query asks for, each once. @param {string} query @param {Map<unknown, Glyph>} characters */
function parseQuery(query, characters) {
  const text = query.trim() || query, written = text.split(/[\s,]+/).filter(Boolean).map(parseCode);
  if (written.length > 0 && written.every((code) => code !== undefined)) return [...new Set(written)];
  /** @param {string} form */
  const split = (form) => [...new Set([...form].map((character) => character.codePointAt(0) ?? 0))];
  const visible = text.replace(INVISIBLE, "") || text;
  const forms = [visible.normalize("NFC"), visible].map(split); // "e" and an accent are "é", if the atlas has that.
  if ([...visible].length === 1) forms.reverse(); // But the ohm sign is not omega.
  return forms.find((codes) => codes.every((code) => characters.has(code))) ?? forms[0];
}

/** @param {number[]} codes @param {string} one @param {string} several What is said of one, and of several. */
function formatCodeList(codes, one, several) {
  const names = codes.slice(0, MAX_LISTED).map((code) =>
    (getVisibleCharacter(code)
      ? `\u2068${getVisibleCharacter(code)}\u2069 (${formatCodePoint(code)})` : formatCodePoint(code)));
  const more = codes.length > MAX_LISTED ? ` and ${codes.length - MAX_LISTED} more` : "";
  return codes.length === 0 ? "" : `${names.join(", ")}${more} ${codes.length > 1 ? several : one}.`;
}

/**
 * @param {Glyph[]} glyphs @param {string} query Characters, their codes, or a glyph's number as #36.
 * @param {string[]} shapedTexts The strings that were baked.
 * @returns {{found: Glyph[], note: string}} The remark is about what was not found.
 */
export function searchGlyphs(glyphs, query, shapedTexts) {
  if (!query) return { found: glyphs, note: "" };
  const index = INDEX.exec(query.trim())?.[1];
  if (index) {
    const found = glyphs.filter((glyph) => glyph.index === Number(index));
    const note = glyphs.some((glyph) => glyph.index !== undefined) ? `Glyph ${index} is not in the atlas.`
      : "Glyphs have numbers only with the json format.";
    return { found, note: found.length ? "" : note };
  }
  const characters = new Map(glyphs.map((glyph) => [glyph.unicode, glyph])), codes = parseQuery(query, characters);
  if (codes.some((code) => code > LAST_CODE)) return { found: [], note: "Codes end at U+10FFFF." };
  const missing = codes.filter((code) => !characters.has(code));
  const shaped = missing.filter((code) => shapedTexts.some((text) => text.includes(String.fromCodePoint(code))));
  const where = "only in shaped strings, whose glyphs are listed by number";
  return {
    found: codes.flatMap((code) => characters.get(code) ?? []),
    note: [formatCodeList(missing.filter((code) => !shaped.includes(code)), "is not in the atlas",
      "are not in the atlas"),
      formatCodeList(shaped, `is ${where}`, `are ${where}`)].join(" ").trim(),
  };
}

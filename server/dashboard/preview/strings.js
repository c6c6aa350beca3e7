// Selects the shaped string that the preview shows.

/** Letters that join, reorder or run from right to left, marks, and the parts of emoji sequences. */
const NEEDS_SHAPING = new RegExp("[\\p{M}\\p{Join_Control}\\p{Emoji_Modifier}\\p{Regional_Indicator}]|" +
  "[\\p{sc=Arabic}\\p{sc=Hebrew}\\p{sc=Syriac}\\p{sc=Thaana}\\p{sc=Nko}\\p{sc=Mongolian}\\p{sc=Adlam}]", "u");

/** @param {string} text */
export const needsShaping = (text) => NEEDS_SHAPING.test(text.replace(/\p{Variation_Selector}/gu, ""));

/** The text of each string that was baked, by its id.
 * @param {Record<string, any>} params @returns {Map<string, string>} */
export const getShapedTexts = ({ strings = {} }) =>
  new Map(Object.entries(strings).map(([id, string]) => [id, typeof string === "string" ? string : string.text]));

/** Normalises white space, bidi controls and composed characters. @param {string} text */
const normalizeText = (text) => text.normalize().replace(/[\p{Bidi_Control}\ufeff]/gu, "").replace(/\s+/g, " ").trim();

/**
 * The string that equals the typed text, or else the first that contains it.
 * @param {Map<string, string>} texts @param {string} typed @returns {{id: string, isExactMatch: boolean} | undefined}
 */
export function findString(texts, typed) {
  const query = normalizeText(typed);
  if (!query) return undefined;
  let partialMatch;
  for (const [id, text] of texts) {
    const baked = normalizeText(text);
    if (baked === query) return { id, isExactMatch: true };
    if (baked.includes(query)) partialMatch ??= { id, isExactMatch: false };
  }
  return partialMatch;
}

// Fits the preview's text to its width. The break opportunities are the library's, from GET /v1/line-breaks.
import { splitLines } from "../text-renderer.js";

/** Ascending code point indices. @typedef {{lines: number[], graphemes: number[]}} Breaks */

/** In code points, so that a percent-encoded request stays under nginx's limit of 8 KiB. */
const MAX_REQUEST_LENGTH = 640;
const SOFT_HYPHEN = "\u00ad";

/** Requests a long paragraph in parts, each of which starts at a break opportunity.
 * @param {string} paragraph @param {(text: string) => Promise<Breaks>} fetchBreaks @returns {Promise<Breaks>} */
async function fetchParagraphBreaks(paragraph, fetchBreaks) {
  const characters = [...paragraph], /** @type {Breaks} */ all = { lines: [], graphemes: [] };
  for (let start = 0, length; start < characters.length; start += length) {
    const { lines, graphemes } = await fetchBreaks(characters.slice(start, start + MAX_REQUEST_LENGTH).join(""));
    const isLast = start + MAX_REQUEST_LENGTH >= characters.length;
    const end = (length = isLast ? MAX_REQUEST_LENGTH : lines.at(-1) ?? graphemes.at(-1) ?? MAX_REQUEST_LENGTH);
    all.lines.push(...lines.map((index) => start + index));
    all.graphemes.push(...graphemes.filter((index) => index <= end).map((index) => start + index));
  }
  return all;
}

/** @param {string} paragraph @param {Breaks} breaks @param {(line: string) => boolean} fits */
function fillLines(paragraph, { lines, graphemes }, fits) {
  const characters = [...paragraph], result = [];
  /** @param {number} start @param {number} end */
  function getLine(start, end) {
    const line = characters.slice(start, end).join("").trimEnd();
    return end < characters.length && line.endsWith(SOFT_HYPHEN) ? `${line}-` : line;
  }
  /** The last of the indices up to which the line fits. @param {number} start @param {number[]} indices */
  function findEnd(start, indices) {
    const ends = [...indices.filter((index) => index > start), characters.length];
    const overflowIndex = ends.findIndex((end) => !fits(getLine(start, end)));
    return overflowIndex < 0 ? characters.length : ends[overflowIndex - 1];
  }
  for (let start = 0, end; start < characters.length; start = end) {
    end = findEnd(start, lines) ?? findEnd(start, graphemes) ?? graphemes.find((index) => index > start) ??
      characters.length;
    result.push(getLine(start, end));
  }
  return result;
}

/**
 * Returns a function that wraps a text. A paragraph that is too wide stays on one line until its breaks have arrived.
 * @param {(text: string) => Promise<Breaks>} fetchBreaks @param {() => void} onLoad Called when breaks arrive.
 */
export function createWrapper(fetchBreaks, onLoad) {
  /** By paragraph. @type {Map<string, Breaks>} */
  const cache = new Map();
  let isLoading = false;

  /** One request at a time, however fast the user types. @param {string} paragraph */
  async function load(paragraph) {
    isLoading = true;
    const breaks = await fetchParagraphBreaks(paragraph, fetchBreaks).catch(() => undefined);
    isLoading = false;
    if (!breaks) return; // The next edit retries.
    cache.set(paragraph, breaks);
    onLoad();
  }

  return (/** @type {string} */ text, /** @type {(line: string) => boolean} */ fits) => {
    const paragraphs = splitLines(text.replaceAll("\0", ""));
    for (const paragraph of cache.keys()) if (!paragraphs.includes(paragraph)) cache.delete(paragraph);
    return paragraphs.flatMap((paragraph) => {
      if (!paragraph || fits(paragraph)) return paragraph;
      const breaks = cache.get(paragraph);
      if (!breaks && !isLoading) load(paragraph);
      return breaks ? fillLines(paragraph, breaks, fits) : paragraph;
    }).join("\n");
  };
}

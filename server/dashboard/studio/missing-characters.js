// The notice that lists missing characters, and finds the stored fonts that have them.
/** @import {Draft} from "./draft.js" */
/** @import {Font, Manifest} from "../types.js" */
import { getJsonWithTimeout } from "../api/timeouts.js";
import { createAlert, createButton, el, setChildren } from "../common/dom.js";
import { formatCodePoint, formatCount, formatNumber, getFaceName, getVisibleCharacter } from "../common/format.js";
import { addFallbacks } from "../form/fallback-control.js";

const MAX_LISTED = 96, MAX_SUGGESTED_FONTS = 5;
/** In code points, so that a percent-encoded request stays under nginx's limit of 8 KiB. */
const MAX_QUERY_LENGTH = 640;

/** The unused stored fonts that have any of the code points, best first. Each request starts a worker process, so they
 * are sent one at a time, and only while `element` is displayed.
 * @param {Draft} draft @param {number[]} codePoints @param {HTMLElement} element */
async function rankFonts(draft, codePoints, element) {
  const query = new URLSearchParams({ text: String.fromCodePoint(...codePoints) });
  const /** @type {{font: Font, count: number}[]} */ matches = [], { signal } = new AbortController();
  for (const font of draft.fonts.filter(({ id }) => id !== draft.font.id)) {
    if (!element.isConnected) break;
    const { faces: [covered] } = await getJsonWithTimeout(`fonts/${font.id}/coverage?${query}`, signal);
    if (covered.length > 0) matches.push({ font, count: covered.length });
  }
  return matches.sort((a, b) => b.count - a.count).slice(0, MAX_SUGGESTED_FONTS);
}

/** @param {number[]} missing @param {Draft} draft */
function createFontFinder(missing, draft) {
  const codePoints = missing.slice(0, MAX_QUERY_LENGTH), alert = createAlert();
  const total = `${codePoints.length < missing.length ? "the first " : ""}${codePoints.length}`;
  const results = el("div", { class: "row", role: "status" });
  async function search() {
    setChildren(results, "Searching…");
    const matches = await rankFonts(draft, codePoints, results).finally(() => setChildren(results));
    setChildren(results, matches.length === 0 && "No stored font has them.", ...matches.map(({ font, count }) =>
      createButton(`Add ${getFaceName(font.faces[0])} (has ${count} of ${total})`, () => addFallbacks(draft, [font]))));
  }
  return [createButton("Find stored fonts that have them", () => alert.attempt(search)), results, alert.element];
}

/** @param {Pick<Manifest, "missing" | "missing_places">} source A manifest or a problem.
 * @param {Draft | undefined} draft @param {...(HTMLElement | false | null)} buttons */
export function createMissingNotice({ missing, missing_places: locations = [] }, draft, ...buttons) {
  const titles = new Map(locations.map(({ codepoint, file, line, key }) =>
    [codepoint, `${file}${line ? `:${line}` : ""}${key ? ` in "${key}"` : ""}`]));
  const unlistedCount = missing.length - MAX_LISTED;
  return el("div", { class: "notice warning step", "data-code": "missing_characters" },
    el("p", {}, el("strong", {}, `${formatCount(missing.length, "character")} missing. `),
      "A fallback font can add them."),
    ...buttons, ...(draft ? createFontFinder(missing, draft) : []),
    el("ul", { class: "missing", tabindex: 0, "aria-label": "Missing characters" },
      ...missing.slice(0, MAX_LISTED).map((code) => el("li", { title: titles.get(code) },
        el("bdi", {}, getVisibleCharacter(code)), el("code", {}, formatCodePoint(code)))),
      unlistedCount > 0 && el("li", {}, `and ${formatNumber(unlistedCount)} more`)));
}

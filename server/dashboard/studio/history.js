// Keeps each entry of the browser's history at the latest URL of its draft.

/** Browsers rate-limit the History API: Safari allows 100 calls in 30 seconds. */
const WRITE_SPACING_MS = 400, WRITE_BURST = 20;

let rateLimitTime = 0, timer = 0;

/** @param {string} entry */
const getPendingKey = (entry) => `fontbake.unwritten:${entry}`;
/** @param {string} font */
const getSettingsKey = (font) => `fontbake.tuning:${location.pathname}:${font}`;
const createEntryId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {string} key @param {string} link */
function writeSessionItem(key, link) {
  try {
    sessionStorage.setItem(key, link);
    return true;
  } catch {
    sessionStorage.removeItem(key); // The storage is full, and an older link would mislead.
    return false;
  }
}

/** @param {string} entry @param {string | null} link */
function write(entry, link) {
  if (link === null || history.state?.entry !== entry) return;
  if (link !== location.hash) {
    history.replaceState({ entry }, "", link);
    rateLimitTime = Math.max(rateLimitTime, performance.now()) + WRITE_SPACING_MS;
  }
  sessionStorage.removeItem(getPendingKey(entry));
}

/** Returns the id and URL of the current history entry, including any edit that was not yet written. */
export function getCurrentEntry() {
  if (!history.state?.entry) history.replaceState({ entry: createEntryId() }, "");
  const /** @type {string} */ entry = history.state.entry;
  return { entry, link: sessionStorage.getItem(getPendingKey(entry)) ?? location.hash };
}

/** Writes the URL now, or when the rate limit allows, or when the browser returns to that entry.
 * @param {string} entry @param {string} link */
export function updateEntry(entry, link) {
  const wait = rateLimitTime - performance.now() - WRITE_BURST * WRITE_SPACING_MS;
  clearTimeout(timer);
  if (!writeSessionItem(getPendingKey(entry), link) || wait <= 0) write(entry, link);
  else timer = setTimeout(() => write(entry, sessionStorage.getItem(getPendingKey(entry))), wait);
}

/** Pushes a history entry and returns its id. Back returns to `entry` in its present state. @param {string} entry */
export function pushEntry(entry) {
  if (history.state?.entry !== entry) return entry;
  history.pushState({ entry: createEntryId() }, "");
  return getCurrentEntry().entry;
}

/** @param {string} font @param {string} link */
export const saveFontSettings = (font, link) => writeSessionItem(getSettingsKey(font), link);

/** The link to that font's latest settings in this tab, if it has any. @param {string} font */
export const loadFontSettings = (font) => sessionStorage.getItem(getSettingsKey(font));

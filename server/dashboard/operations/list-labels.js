// The font and the time of a listed atlas or job.
import { el } from "../common/dom.js";

/** The members that a list adds to its items. Old or corrupt records lack some.
 * @typedef {{created_at?: number, font?: {family: ?string, style: ?string, file_name: ?string} | null}} Labels */

/** The style is that of the baked instance, such as Bold. @param {Labels["font"]} font */
export const formatFontName = (font) =>
  [font?.family, font?.style].filter(Boolean).join(" ") || font?.file_name || "Unknown font";

/** In the browser's time zone. @param {number | undefined} seconds Unix time. */
export function createTimeLabel(seconds) {
  if (!seconds) return undefined;
  const date = new Date(seconds * 1000), thisYear = date.getFullYear() === new Date().getFullYear();
  const text = date.toLocaleString("en",
    { month: "short", day: "numeric", hourCycle: "h23",
      ...(thisYear ? { hour: "2-digit", minute: "2-digit" } : { year: "numeric" }) });
  return el("time", { datetime: date.toISOString(), title: date.toLocaleString("en") }, text);
}

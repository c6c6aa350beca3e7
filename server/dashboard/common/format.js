// Formats numbers and names for display.
/** @import {Face, Job} from "../types.js" */

/** @param {number} value */
export const formatNumber = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

/** @param {number} value @param {string} noun */
export const formatCount = (value, noun) => `${formatNumber(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} fraction */
export const formatPercent = (fraction) => `${Math.round(fraction * 100)}%`;

/** @param {number} size */
export function formatBytes(size) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), units.length - 1);
  return `${Number((size / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 3600) return seconds < 60 ? formatCount(seconds, "second") : formatCount(Math.floor(seconds / 60),
    "minute");
  return seconds < 172800 ? formatCount(Math.floor(seconds / 3600), "hour") : formatCount(Math.floor(seconds / 86400),
    "day");
}

/** @param {number} code */
export const formatCodePoint = (code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;

/** The character, or an empty string for a control, separator or unassigned code point. @param {number} code */
export const getVisibleCharacter = (code) => String.fromCodePoint(code).replace(/[\p{C}\p{Z}]/u, "");

/** @param {Face} face */
export const getFaceName = (face) => `${face.family} ${face.style}`.trim() || "Unnamed font";

/** @param {Job} job */
export const formatJobProgress = (job) =>
  job.state === "queued" ? "Waiting for a worker" : `${job.stage ?? "start"}, ${formatPercent(job.progress)}`;

// Displays a manifest's statistics and files.
/** @import {Manifest} from "../types.js" */
import { createButton, el, createStatistic } from "../common/dom.js";
import { formatBytes, formatCount, formatNumber, formatPercent } from "../common/format.js";

const MAX_FILES_SHOWN = 200;

/** @param {Manifest} manifest */
export const getTotalBytes = ({ files }) => files.reduce((sum, file) => sum + file.size, 0);

/** @param {Manifest} manifest */
export const formatPixelSizes = ({ sizes }) =>
  `${[...new Set(sizes.map((size) => formatNumber(size.pixels)))].join(", ")} px`;

/** @param {Manifest} manifest */
export function createStatistics(manifest) {
  const { pages, missing, occupancy } = manifest;
  return el("dl", { class: "figures" },
    createStatistic("Glyphs", formatNumber(manifest.glyph_count), `at ${formatPixelSizes(manifest)}`),
    createStatistic("Texture", `${pages[0].width} × ${pages[0].height}`, formatCount(pages.length, "page")),
    createStatistic("Occupancy", formatPercent(occupancy),
      el("progress", { value: occupancy, "aria-label": "Occupancy" })),
    createStatistic("Kerning", formatNumber(manifest.kerning_count), "pairs"),
    createStatistic("Missing", formatNumber(missing.length), missing.length === 1 ? "character" : "characters"),
    createStatistic("Size", formatBytes(getTotalBytes(manifest)), formatCount(manifest.files.length, "file")));
}

/** @param {Manifest} manifest @param {(name: string) => void} onDownload */
export function createFileList({ files }, onDownload) {
  const rest = files.length - MAX_FILES_SHOWN;
  const descriptorsFirst = [...files].sort((a, b) => Number(a.name.endsWith(".png")) - Number(b.name.endsWith(".png")));
  return el("ul", { class: "files" },
    ...descriptorsFirst.slice(0, MAX_FILES_SHOWN).map(({ name, size }) => el("li", {},
      createButton(name, () => onDownload(name), { class: "link", title: `Download ${name}` }),
      el("span", { class: "muted" }, formatBytes(size)))),
    rest > 0 && el("li", { class: "muted" }, `and ${formatNumber(rest)} more in the zip`));
}

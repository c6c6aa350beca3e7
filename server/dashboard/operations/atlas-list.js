// The stored atlases.
/** @import {Labels} from "./list-labels.js" */
/** @import {Manifest} from "../types.js" */
import { formatLink } from "../studio/address.js";
import { listPage, request } from "../api/client.js";
import { getFormats } from "../api/baking.js";
import { createButton, confirmDeletion, el, createEmptyState, setChildren, createPanel } from "../common/dom.js";
import { formatFontName, createTimeLabel } from "./list-labels.js";
import { isOutage, waitForService } from "../api/outage.js";
import { createPagedList, deleteIfExists } from "./paged-list.js";
import { runWithTimeout } from "../api/timeouts.js";
import { formatPixelSizes, getTotalBytes } from "../studio/report.js";
import { formatBytes, formatCount } from "../common/format.js";

/** @typedef {(Manifest | {key: string, params?: undefined}) & Labels & {names?: string[], evicted?: true}} Listed */

const PAGE_LENGTH = 12, THUMBNAIL_WIDTH = 480, THUMBNAIL_HEIGHT = 260;

/** Crops the first page, since a large page is illegible when scaled down. @param {Manifest} manifest */
async function createThumbnail(manifest) {
  const { key, pages: [page] } = manifest;
  const width = Math.min(page.width, THUMBNAIL_WIDTH), height = Math.min(page.height, THUMBNAIL_HEIGHT);
  // peek neither changes the eviction order nor bakes an evicted atlas again.
  const path = `atlases/${key}/${encodeURIComponent(page.file)}?peek=true`;
  const file = await runWithTimeout(async (signal) => (await request(path, { signal })).blob(),
    getTotalBytes(manifest));
  const image = await createImageBitmap(file, 0, 0, width, height);
  const canvas = el("canvas", { width, height, role: "img", "aria-label": "The first page" });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  image.close();
  return canvas;
}

/** @param {Manifest} manifest */
async function createDetails(manifest) {
  const { params, pages } = manifest;
  return [
    [params.target, params.type ?? "bitmap", formatPixelSizes(manifest), formatCount(manifest.glyph_count, "glyph")],
    [`${pages[0].width} × ${pages[0].height}`, formatCount(pages.length, "page"), formatBytes(getTotalBytes(manifest))],
    await getFormats(manifest).catch(() => []),
  ].map((line) => el("p", { class: "muted" }, line.filter(Boolean).join(" · ")));
}

/** Thumbnails are made one at a time, as a decoded page can take 1 GiB. */
let thumbnails = Promise.resolve();

/** @param {HTMLElement} container @param {Manifest} manifest */
function addThumbnail(container, manifest) {
  thumbnails = thumbnails.then(async () => {
    if (container.isConnected) setChildren(container, await createThumbnail(manifest));
  }).catch((error) => {
    setChildren(container, "The page cannot be shown.");
    if (isOutage(error)) waitForService().then(() => addThumbnail(container, manifest));
  });
}

/** @param {Listed} atlas */
const getTitle = ({ names, font }) => names?.join(", ") || formatFontName(font);

/** @param {Listed} atlas @param {(() => void) | false} onDelete */
function createCard(atlas, onDelete) {
  const { key, params, names = [], created_at } = atlas;
  const placeholderText = params ? "Evicted. Opening it bakes it again." : "Damaged. Its record cannot be read.";
  const container = el("div", { class: "thumbnail" }, (atlas.evicted || !params) && placeholderText),
    details = el("div");
  const subtitle = [names.length > 0 && formatFontName(atlas.font), params?.name].filter(Boolean).join(" · ");
  const element = el("li", { class: "card atlas" }, container,
    params ? el("a", { href: formatLink({ params, atlas: key }), dir: "auto" }, getTitle(atlas))
      : el("strong", {}, getTitle(atlas)),
    subtitle && el("p", { dir: "auto" }, subtitle), details,
    el("footer", {}, el("p", { class: "muted" }, createTimeLabel(created_at), " · ", el("code", {}, key.slice(0, 8))),
      onDelete && createButton("Delete", onDelete, { class: "quiet", "aria-label": `Delete atlas ${key.slice(0,
      8)}` })));
  if (atlas.params) createDetails(atlas).then((lines) => setChildren(details, ...lines));
  if (atlas.params && !atlas.evicted) addThumbnail(container, atlas);
  return { element };
}

/** Deletes nothing if the atlas has gained a name that the user was not told of. @param {Listed} atlas */
async function deleteAtlas(atlas) {
  const { key, names = [] } = atlas;
  const consequence = names.length === 0 ? "Its address stops working until it is baked again."
    : `Builds that fetch it as ${names.map((name) => `“${name}”`).join(" or ")} will fail.`;
  if (!(await confirmDeletion(`Delete this atlas of ${formatFontName(atlas.font)}?`, consequence))) return;
  await deleteIfExists(names.length > 0 ? `atlases/${key}?names=${names.join(",")}` : `atlases/${key}`);
}

/** @param {boolean} canWrite @param {import("./paged-list.js").Act} act */
export function createAtlasList(canWrite, act) {
  const list = createPagedList({
    noun: "atlases",
    className: "cards",
    pageLength: PAGE_LENGTH,
    act,
    empty: createEmptyState("No atlases yet", el("a", { href: "#/" }, "Choose a font"), " to bake the first."),
    read: (query, signal) => listPage("atlases", query, signal),
    // Manifests can take megabytes, so they are read again only if the brief list has changed.
    readSummary: (query, signal) => listPage("atlases", { ...query, brief: "true" }, signal),
    identity: (atlas) => JSON.stringify([atlas.key, atlas.names, atlas.evicted]),
    createRow: (atlas) => createCard(atlas, canWrite && (() => act(() => deleteAtlas(atlas)))),
  });
  const element = createPanel("Atlases", list.tools, list.element);
  element.classList.add("atlases");
  return { element, refresh: list.refresh };
}

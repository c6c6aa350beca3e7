// The example styles of examples/styles/fontbake.json, which the daemon serves.
/** @import {Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */
import { listImages } from "../studio/commands.js";
import { createAlert, el, setChildren } from "../common/dom.js";
import { isObject } from "../studio/draft.js";
import { getStops } from "./fill-control.js";
import { attachReferencedImages } from "./images.js";

/** The parameters that a style replaces. */
const STYLE_PARAMS = ["color", "outline", "shadow", "bevel", "tracking"];
/** The members that are in pixels. */
const LENGTHS = ["width", "x", "y", "blur", "spread", "tracking"];
/** In pixels of a tile's canvas, which is shown at half its size. */
const THUMBNAIL = { width: 192, height: 104, size: 72, baseline: 74, cap: 22 };

/** @type {{name: string, style: Params, images: File[]}[]} Kept, so that a form that is built anew has them at once. */
let examples = [];

/** @param {string} name */
async function fetchExample(name) {
  const response = await fetch(`dashboard/styles/${name}`).catch(() => undefined);
  if (!response?.ok) throw new Error("The example styles could not be loaded. Open this section again to retry.");
  return new File([await response.blob()], name);
}

async function loadExamples() {
  const text = await (await fetchExample("fontbake.json")).text();
  const { defaults, styles } = JSON.parse(text.replace(/^\s*\/\/.*/gm, ""));
  examples = await Promise.all(Object.entries(styles).map(async ([name, style]) =>
    ({ name, style: { ...defaults, ...style }, images: await Promise.all(listImages(style).map(fetchExample)) })));
}

/** The style's parameters scaled to `size`, rounded to quarter pixels. @param {Params} style @param {number} size */
function scaleStyle(style, size) {
  const styleParams = Object.fromEntries(Object.entries(style).filter(([key]) => STYLE_PARAMS.includes(key)));
  return JSON.parse(JSON.stringify(styleParams, (key, value) =>
    (LENGTHS.includes(key) ? Math.max(Math.round(4 * value * size / style.size), 1) / 4 : value)));
}

/** @param {CanvasRenderingContext2D} context @param {any} color @param {File[]} images */
async function createPaint(context, color, images) {
  if (!isObject(color)) return color;
  const image = images.find(({ name }) => name === color.image);
  if (image) return context.createPattern(await createImageBitmap(image), "repeat");
  const gradient = context.createLinearGradient(0, THUMBNAIL.cap, 0, THUMBNAIL.baseline);
  for (const stop of getStops(color.gradient)) gradient.addColorStop(...stop);
  return gradient;
}

/** Approximates the style in a system font, without bevels, since real bakes would be added to the store.
 * @param {HTMLCanvasElement} canvas @param {Params} style @param {File[]} images */
async function drawThumbnail(canvas, style, images) {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return;
  /** @type {[string, number, number]} */
  const text = ["Ab", THUMBNAIL.width / 2, THUMBNAIL.baseline];
  Object.assign(context, { font: `900 ${THUMBNAIL.size}px system-ui`, textAlign: "center", lineJoin: "round" });
  const outlines = [style.outline ?? []].flat().sort((a, b) => b.width - a.width);
  for (const shadow of [style.shadow ?? []].flat().filter(({ inner }) => !inner).reverse()) {
    Object.assign(context, { shadowColor: shadow.color, shadowBlur: shadow.blur ?? 0, shadowOffsetX: shadow.x ?? 0,
      shadowOffsetY: shadow.y ?? 0, lineWidth: 2 * (outlines[0]?.width ?? 0) });
    context.strokeText(...text);
    context.fillText(...text);
  }
  context.shadowColor = "transparent";
  for (const { width, color } of outlines) {
    Object.assign(context, { lineWidth: 2 * width, strokeStyle: await createPaint(context, color, images) });
    context.strokeText(...text);
  }
  context.fillStyle = await createPaint(context, style.color, images);
  context.fillText(...text);
}

/** `load` fetches the styles once. @param {Draft} draft @param {number} defaultSize
 * @returns {Control & {load: () => void}} */
export function createGalleryControl(draft, defaultSize) {
  const tiles = el("div", { class: "gallery" }), alert = createAlert();

  /** @param {number} index */
  async function apply(index) {
    const { style, images } = examples[index];
    const size = (draft.params.size === "fit" ? draft.bakedSize : Number([draft.params.size].flat()[0])) || defaultSize;
    const styleParams = await attachReferencedImages(draft, scaleStyle(style, size), images);
    const kept = Object.entries(draft.params).filter(([key]) => !STYLE_PARAMS.includes(key));
    draft.replace({ ...Object.fromEntries(kept), ...styleParams, type: "bitmap" });
    document.querySelector(".gallery")?.querySelectorAll("button")[index].focus({ preventScroll: true }); // Rebuilt.
  }

  function show() {
    setChildren(tiles, ...examples.map(({ name, style, images }, index) => {
      const canvas = el("canvas", { width: THUMBNAIL.width, height: THUMBNAIL.height, "aria-hidden": "true" });
      drawThumbnail(canvas, style, images);
      return el("button", { type: "button", click: () => alert.attempt(() => apply(index)) }, canvas, name);
    }));
  }
  show();
  return {
    element: el("div", { class: "stack" }, tiles, alert.element),
    hint: () => "A style makes a bitmap of your font at your size. Tune it in the next section.",
    load: () => void (tiles.childElementCount === 0 && alert.attempt(() => loadExamples().then(show))),
  };
}

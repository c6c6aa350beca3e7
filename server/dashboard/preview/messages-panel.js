// The Messages panel: each entry of the translation files, drawn from the atlas in its box. The service measures them,
// and lists their lines in NAME.messages.json.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Manifest} from "../types.js" */
import { fetchFile } from "../api/client.js";
import { createAlert, createButton, createPanel, el, setChildren } from "../common/dom.js";
import { formatCount, formatNumber } from "../common/format.js";
import { setBoxWidth } from "../form/boxes.js";
import { TextRenderer } from "../text-renderer.js";
import { loadDescriptors } from "../viewer/descriptors.js";

/**
 * A line without `text` is part of a shaped string. `hasCutWord` comes from the warnings. Lengths are pixels.
 * @typedef {{id: string, text: string, width: number, height: number, overflows: boolean, hasCutWord?: boolean,
 *   lines: {text?: string, width: number, direction: string}[],
 *   box?: {width: number, height: number, max_lines: number}}} Message
 * @typedef {{size: number, lineHeight: number, messages: Message[]}} Report
 */

const BATCH_SIZE = 12, MAX_CANVAS_SIDE = 2048;

/** @param {Message} message */
const isTooLarge = ({ overflows, hasCutWord = false }) => overflows || hasCutWord;

/** @param {Manifest} manifest */
const findReportFile = ({ files }) => files.find(({ name }) => name.endsWith(".messages.json"))?.name;

/** @param {WebGL2RenderingContext} gl @param {TextRenderer} renderer @param {Message} message @param {Report} report */
function drawMessage(gl, renderer, { id, text, lines, width, height, box }, { size, lineHeight }) {
  const [canvasWidth, canvasHeight] = [Math.max(width, box?.width ?? 0), height]
    .map((side) => Math.min(Math.max(Math.ceil(side), 1), MAX_CANVAS_SIDE));
  const canvas = el("canvas", { width: canvasWidth, height: canvasHeight, role: "img", "aria-label": text });
  Object.assign(gl.canvas, { width: canvasWidth, height: canvasHeight });
  gl.viewport(0, 0, canvasWidth, canvasHeight);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const isShaped = lines.some((line) => line.text === undefined);
  const layouts = isShaped ? [renderer.layOutString(id, { size })]
    : lines.map((line) => renderer.layOut(line.text ?? "", { size }));
  layouts.forEach((layout, index) => renderer.draw(layout,
    { x: lines[index].direction === "rtl" ? canvasWidth - layout.width : 0, y: index * lineHeight }));
  canvas.getContext("2d")?.drawImage(gl.canvas, 0, 0);
  return canvas;
}

/** @param {Message} message */
function formatSize({ width, lines, box }) {
  const limits = [box?.width && `${formatNumber(box.width)} px wide`, box?.height &&
    `${formatNumber(box.height)} px high`,
    box?.max_lines && formatCount(box.max_lines, "line")].filter(Boolean).join(", ");
  return `${Math.ceil(width)} px, ${formatCount(lines.length, "line")}; ${limits ? `box ${limits}` : "no box"}`;
}

/** @param {Message} message @param {HTMLCanvasElement} canvas @param {number} lineHeight
 * @param {Draft | undefined} draft Without it, the box cannot be resized. */
function createRow(message, canvas, lineHeight, draft) {
  const { id, box, overflows } = message, width = Math.ceil(box?.width || message.width);
  const frame = el("div", { class: draft ? "message-box resizable" : "message-box", title: draft && "Drag the corner",
    pointerup() {
      if (draft && frame.offsetWidth !== width) setBoxWidth(draft, id, frame.offsetWidth, box?.width ?? 0);
    } });
  const maxHeights = [box?.height, box && box.max_lines * lineHeight].flatMap((limit) => limit || []);
  frame.style.width = `${width}px`;
  frame.style.height = `${maxHeights.length > 0 ? Math.min(...maxHeights) : message.height}px`;
  return el("li", { class: isTooLarge(message) && "overflows" },
    el("p", { class: "row" }, el("strong", { dir: "auto" }, id), isTooLarge(message) &&
      el("span", { class: "badge failed" }, overflows ? "Overflows" : "A word is cut"),
      el("span", { class: "muted" }, formatSize(message))),
    el("div", { class: "message-image", tabindex: 0, role: "group", "aria-label": id }, canvas, frame));
}

/** @param {() => void} onEnable Must add boxes and the format `messages` to the draft. */
export function createMessagesPanel(onEnable) {
  const search = el("input", { type: "search", placeholder: "Find an id or a text", "aria-label": "Find a message",
    input: () => render(BATCH_SIZE) });
  const list = el("ul", { class: "messages stack" }), summary = el("p", { class: "muted", role: "status" });
  const enable = createButton("Check that the texts fit", onEnable), alert = createAlert();
  const more = createButton("Show more", () => render(list.childElementCount + BATCH_SIZE));
  const element = createPanel("Messages", [search, enable], summary, alert.element, list, more);
  element.hidden = true;
  /** @type {{gl: WebGL2RenderingContext, renderer: TextRenderer, report: Report, draft?: Draft} | undefined} */
  let loaded;
  let /** @type {WebGL2RenderingContext | null | undefined} */ context, loadCount = 0;

  /** @param {number} maxCount */
  function render(maxCount) {
    search.hidden = more.hidden = !loaded;
    if (!loaded) return setChildren(list);
    const { gl, renderer, report, draft } = loaded, query = search.value.trim().normalize().toLowerCase();
    const matches = report.messages.filter(({ id, text }) => `${id} ${text}`.normalize().toLowerCase().includes(query))
      .sort((a, b) => Number(isTooLarge(b)) - Number(isTooLarge(a)));
    summary.textContent =
      `${formatCount(matches.length, "message")}, ${formatNumber(matches.filter(isTooLarge).length)} too large.`;
    setChildren(list, ...matches.slice(0, maxCount).map((message) =>
      createRow(message, drawMessage(gl, renderer, message, report), report.lineHeight, draft)));
    more.hidden = matches.length <= maxCount;
  }

  /** @param {Manifest} manifest @param {string} fileName */
  async function load(manifest, fileName) {
    const gl = (context ??= el("canvas").getContext("webgl2", { antialias: false, depth: false }));
    if (!gl) throw new Error("Drawing the messages needs WebGL2.");
    const read = (/** @type {string} */ name) => fetchFile(manifest.key, name);
    const /** @type {Report} */ report = JSON.parse(await (await read(fileName)).text());
    const cutIds = new Set(manifest.warnings.filter(({ code }) => code === "word_too_wide")
      .flatMap(({ items = [] }) => items.map(({ id }) => id)));
    for (const message of report.messages) message.hasCutWord = cutIds.has(message.id);
    return { gl, report, renderer: await TextRenderer.load(gl, manifest, read, () =>
      loadDescriptors(manifest, fetchFile)) };
  }

  /** Never rejects. @param {Manifest} manifest @param {Draft} [draft] */
  function show(manifest, draft) {
    const loadId = ++loadCount, fileName = findReportFile(manifest);
    element.hidden = !fileName && !draft?.texts.length && !draft?.params.boxes;
    enable.hidden = Boolean(fileName);
    if (!fileName) summary.textContent = "This adds a box for all texts, and the format messages.";
    return alert.attempt(async () => {
      const next = fileName ? await load(manifest, fileName) : undefined;
      if (loadId !== loadCount) return next?.renderer.dispose();
      loaded?.renderer.dispose();
      loaded = next && { ...next, draft };
      render(Math.max(list.childElementCount, BATCH_SIZE));
    });
  }
  return { element, show };
}

// The live preview: the user's text, drawn from the baked files as a game would draw it.
import { loadDescriptors } from "../viewer/descriptors.js";
import { ICON_FONT } from "../viewer/layout-file.js";
import { formatCodePoint } from "../common/format.js";
import { TextRenderer } from "../text-renderer.js";
import { createControls, createElement } from "./controls.js";
import { createWrapper } from "./lines.js";
import { describeMissing, getSampleText } from "./sample.js";
import { Stage } from "./stage.js";
import { findString, needsShaping, getShapedTexts } from "./strings.js";

/** @typedef {import("../text-renderer.js").Manifest & {key: string}} Manifest */

const MAX_TEXT_LENGTH = 4096;
const NO_ATLAS = "Your text appears here once an atlas is baked.";
const NO_WEBGL = "The preview needs WebGL2, which this browser lacks or has turned off.";
const CONTEXT_LOST = "The browser took the GPU away from the preview. It comes back when the GPU does.";
const AT_LIMIT = "That is as far as this field reaches. Bake with a larger range for wider effects.";
const NO_CHARACTERS = "This atlas has no visible characters to type.";
const TOO_WIDE = "Drag to see the rest of the string, or bake it with a wrap width.";
const UNSHAPED = "Typed text is drawn letter by letter, from the left. To see it shaped, bake it as a string.";

/**
 * @param {object} host
 * @param {(key: string, name: string) => Promise<Blob>} host.fetchFile
 * @param {(text: string) => Promise<import("./lines.js").Breaks>} host.fetchBreaks
 * @param {(view: Record<string, string | undefined>) => void} [host.onView] Receives the user's text and settings.
 */
export function createPreview({ fetchFile, fetchBreaks, onView }) {
  /** The latest request. A load stops once its request object has been replaced. */
  let latestRequest = /** @type {{manifest: Manifest}?} */ (null);
  let renderer = /** @type {TextRenderer?} */ (null);
  /** A text that the atlas can draw. */
  let sample = "";
  /** The baked strings' texts, by id. @type {Map<string, string>} */
  let texts = new Map();
  /** The string that the user chose. It is kept while an atlas lacks it. @type {string | undefined} */
  let chosen;

  const stage = new Stage(update), wrapText = createWrapper(fetchBreaks, update);
  const controls = createControls(update, (id) => {
    chosen = id;
    if (id === undefined) text.value ||= sample; // An empty text box selects the first string.
    onView?.({ text: text.value || undefined, string: id });
  }, (settings) => onView?.(settings));
  const text = createElement("textarea", { rows: 2, maxLength: MAX_TEXT_LENGTH, spellcheck: false,
    ariaLabel: "Preview text" });
  const icons = createElement("select", { ariaLabel: "Insert an icon", hidden: true, onchange() {
    text.setRangeText(icons.value, text.selectionStart, text.selectionEnd, "end");
    icons.value = "";
    text.dispatchEvent(new Event("input"));
    text.focus();
  } });
  const notes = createElement("p", { className: "preview-notes", role: "status" });
  const error = createElement("p", { className: "preview-error", role: "alert" });
  const empty = createElement("p", { className: "preview-empty" }, NO_ATLAS);
  const body = createElement("div", { className: "preview-body", hidden: true }, text, icons, stage.element,
    controls.element,
    notes);
  const element = createElement("div", { className: "preview" }, error, empty, body);

  /**
   * The selected string, or else the one that contains the typed text, with a note if the match is partial.
   * @param {TextRenderer} from @returns {{id?: string, note?: string}}
   */
  function pickString(from) {
    if (chosen !== undefined && from.strings.has(chosen)) return { id: chosen };
    if (!text.value) return { id: from.strings.keys().next().value };
    if (!needsShaping(text.value) && from.layOut(text.value).missing.size === 0) return {};
    const { id, isExactMatch } = findString(texts, text.value) ?? {};
    if (id === undefined) return { note: needsShaping(text.value) ? UNSHAPED : "" };
    return { id, note: isExactMatch ? "" : `This is the string “${id}”, which has your text in it.` };
  }

  function update() {
    if (!renderer) return stage.show(null);
    const settings = controls.getLayoutOptions(renderer), { id, note } = pickString(renderer);
    controls.showString(id);
    text.placeholder = (id !== undefined && texts.get(id)) || sample;
    const shown = text.value || sample;
    const layOut = renderer.layOut.bind(renderer);
    const layout = id !== undefined ? renderer.layOutString(id, settings)
      : layOut(wrapText(shown, (line) => layOut(line, settings).width <= stage.availableWidth), settings);
    const options = controls.getDrawOptions(renderer, layout);
    stage.show({ renderer, layout, options, string: id });
    const isTooWide = id !== undefined && layout.width > stage.availableWidth;
    const noteParts = [describeMissing(layout.missing), note, isTooWide && TOO_WIDE, options.isAtLimit && AT_LIMIT];
    const noteText = [...noteParts, id === undefined && !shown && NO_CHARACTERS].filter(Boolean).join(" ");
    if (notes.textContent !== noteText) notes.textContent = noteText; // A screen reader repeats every change.
  }

  /** @param {TextRenderer?} next @param {string} problem */
  function setRenderer(next, problem = "") {
    renderer?.dispose();
    renderer = next;
    error.textContent = problem;
    empty.hidden = Boolean(next || problem);
    body.hidden = stage.toolbar.hidden = !next;
    update();
  }

  /** @param {TextRenderer} loaded @param {Manifest} manifest */
  function showLoadedAtlas(loaded, { params }) {
    sample = getSampleText(loaded.faces[0].characters);
    texts = new Map([...getShapedTexts(params)].filter(([id]) => loaded.strings.has(id)));
    const iconCodes = [...loaded.faces[0].characters].filter(([, glyph]) => glyph.font === ICON_FONT);
    icons.replaceChildren(new Option("Insert an icon…", ""),
      ...iconCodes.map(([code]) => new Option(formatCodePoint(code), String.fromCodePoint(code))));
    icons.hidden = iconCodes.length === 0;
    controls.updateForAtlas(loaded, params);
    setRenderer(loaded);
  }

  /**
   * The previous atlas stays visible until this one is loaded. Never rejects, and returns false on failure.
   * @param {Manifest} manifest
   */
  async function show(manifest) {
    const request = (latestRequest = { manifest });
    const { gl } = stage;
    if (!gl) {
      setRenderer(null, NO_WEBGL);
      return true; // A retry would not help.
    }
    /** @param {string} name */
    const read = async (name) => {
      const file = await fetchFile(manifest.key, name);
      if (request !== latestRequest) throw new Error("A newer atlas was requested."); // Skips decoding.
      return file;
    };
    try {
      const loaded = await TextRenderer.load(gl, manifest, read, () => loadDescriptors(manifest, fetchFile));
      if (request === latestRequest) showLoadedAtlas(loaded, manifest);
      else loaded.dispose();
      return true;
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : cause;
      if (request === latestRequest) setRenderer(null, gl.isContextLost() ? CONTEXT_LOST : `No preview. ${reason}`);
      return request !== latestRequest;
    }
  }

  text.addEventListener("input", () => {
    chosen = undefined;
    update();
    onView?.({ text: text.value || undefined, string: undefined });
  });
  stage.canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // Asks the browser to restore it.
    latestRequest &&= { ...latestRequest };
    setRenderer(null, latestRequest ? CONTEXT_LOST : "");
  });
  stage.canvas.addEventListener("webglcontextrestored", () => latestRequest && show(latestRequest.manifest));

  return {
    element,
    toolbar: stage.toolbar,
    show,
    /** @param {Record<string, string | undefined>} view */
    setView(view) {
      const value = String(view.text ?? "");
      if (value !== text.value) text.value = value.slice(0, MAX_TEXT_LENGTH);
      chosen = view.string === undefined ? undefined : String(view.string);
      controls.setView(view);
      update();
    },
    clear() {
      latestRequest = null;
      setRenderer(null);
    },
  };
}

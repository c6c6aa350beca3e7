// The control for icons: PNG files that are baked as glyphs.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */
import { createButton, createDropZone, el, setChildren } from "../common/dom.js";
import { listImages } from "../studio/commands.js";
import { isObject } from "../studio/draft.js";
import { createLabel } from "./field.js";
import { attachImages, createImageLabel } from "./images.js";

/** The start of the Private Use Area. */
const FIRST_CODE = 0xe000;

/** @param {unknown} code */
const formatCode = (code) =>
  (typeof code === "number" ? code.toString(16).toUpperCase().padStart(4, "0") : String(code ?? ""));

/** @param {unknown} code One character, or its number in hex. */
function parseCode(code) {
  const text = formatCode(code);
  return [...text].length === 1 ? text.codePointAt(0) : parseInt(text.replace(/^U\+/i, ""), 16);
}

/** @param {Params[]} icons */
function findUnusedCode(icons) {
  const taken = new Set(icons.map(({ code }) => parseCode(code)));
  let code = FIRST_CODE;
  while (taken.has(code)) code++;
  return formatCode(code);
}

/** @param {Params} icon Changed in place. @param {() => void} emitChange */
function createIconInputs(icon, emitChange) {
  /** @param {unknown} value @param {string} placeholder */
  const createNumberInput = (value, placeholder) => el("input", { type: "number", step: "any", placeholder,
    value: String(value ?? "") });
  /** @param {HTMLInputElement} input */
  const read = (input) => (input.value ? input.valueAsNumber : undefined);
  const code = el("input", { type: "text", value: formatCode(icon.code), spellcheck: "false",
    title: "A code point in hex, such as E000, or the one character that the icon replaces" });
  const height = createNumberInput(icon.height, "its own"), advance = createNumberInput(icon.advance, "its width");
  const right = createNumberInput(icon.offset?.[0], "0"), down = createNumberInput(icon.offset?.[1], "0");
  const effects = el("input", { type: "checkbox", checked: icon.effects === true });
  function input() {
    const offset = [read(right) ?? 0, read(down) ?? 0];
    Object.assign(icon, { code: code.value.trim(), height: read(height), advance: read(advance),
      offset: offset.some(Boolean) ? offset : undefined, effects: effects.checked || undefined });
    emitChange();
  }
  return el("div", { class: "parts thirds", input }, createLabel("Character", code), createLabel("Height", height),
    createLabel("Advance", advance), createLabel("Right", right), createLabel("Down", down), createLabel("Effects",
    effects));
}

/** @param {Binding} binding @param {Draft} draft @returns {Control & {add: (files: File[]) => Promise<void>}} */
export function createIconsControl({ value, set }, draft) {
  const icons = [value].flat().filter(isObject).map((icon) => ({ ...icon }));
  const list = el("ul", { class: "stack" }), error = el("p", { class: "field-error", role: "alert" });
  const zone = createDropZone(add, el("span", {}, "Drop PNG files, or ", el("u", {}, "choose some")));
  const emitChange = () => set(icons.length > 0 ? JSON.parse(JSON.stringify(icons)) : undefined);
  const render = () => setChildren(list, ...icons.map(createRow));

  /** @param {Params} icon @param {number} index */
  function createRow(icon, index) {
    const remove = createButton("Remove", () => {
      icons.splice(index, 1);
      render();
      emitChange();
      zone.querySelector("input")?.focus();
    }, { class: "quiet", "aria-label": `Remove icon ${index + 1}` });
    return el("li", { class: "entry" }, el("div", { class: "inline" }, createImageLabel(draft, icon.image), remove),
      createIconInputs(icon, emitChange));
  }

  /** A file with the name of an existing icon replaces that icon's image. @param {File[]} files */
  async function add(files) {
    const fillImages = listImages({ ...draft.params, icons: undefined });
    const replaceableNames = icons.map(({ image }) => image).filter((name) => !fillImages.includes(name));
    const attached = await attachImages(draft, files, replaceableNames);
    error.textContent = attached.error;
    for (const image of attached.names)
      if (!icons.some((icon) => icon.image === image)) icons.push({ image, code: findUnusedCode(icons) });
    render();
    emitChange();
  }
  render();
  return { element: el("div", { class: "stack" }, list, zone, error), add,
    hint: () => "Each image becomes a glyph in its own colours. Print its character to draw it." };
}

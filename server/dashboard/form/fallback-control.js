// The control for fallback fonts. It is stateless, and reads its entries from the draft.
/** @import {Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Font} from "../types.js" */
import { createButton, createDropZone, el, setChildren } from "../common/dom.js";
import { isObject } from "../studio/draft.js";
import { createFaceSelect, createInstanceSelect } from "./font-controls.js";
import { createUploads } from "../common/uploads.js";
import { getFaceName } from "../common/format.js";

/** @typedef {{font: string, face?: number, variation?: unknown, scale?: number, offset?: number | number[]}} Entry */

/** @param {Draft} draft @returns {Entry[]} */
const getEntries = (draft) => [draft.params.fallback ?? []].flat()
  .map((entry) => (isObject(entry) ? { font: "", ...entry } : { font: String(entry) }));

/** @param {Draft} draft @param {Entry[]} entries */
function setEntries(draft, entries) {
  const plain = entries.map((entry) =>
    (entry.face !== undefined || entry.variation || entry.scale !== undefined || entry.offset ? entry : entry.font));
  draft.set("/fallback", plain.length > 0 ? plain : undefined);
}

/** The font's first face that is neither the main one nor in the list. @param {Draft} draft @param {Font} font */
function findUnusedFace(draft, font) {
  const used = [{ font: draft.font.id, face: draft.face.index }, ...getEntries(draft)];
  return font.faces.find(({ index }) => !used.some((entry) => entry.font === font.id && (entry.face ?? 0) === index));
}

/** Skips the fonts that the atlas already uses. @param {Draft} draft @param {Font[]} fonts */
export function addFallbacks(draft, fonts) {
  for (const font of fonts) {
    if (!draft.fonts.some(({ id }) => id === font.id)) draft.fonts = [...draft.fonts, font];
    if (font.id !== draft.font.id && !getEntries(draft).some((entry) => entry.font === font.id))
      setEntries(draft, [...getEntries(draft), { font: font.id }]);
  }
}

/** @param {Entry} entry @param {string} name @param {(members: Partial<Entry>) => void} change */
function createScaleAndOffset(entry, name, change) {
  const [right, down] = Array.isArray(entry.offset) ? entry.offset : [0, entry.offset];
  const scale = el("input", { type: "number", step: "any", placeholder: "1", value: String(entry.scale ?? ""),
    "aria-label": `Scale of ${name}`, input: () => change({ scale: scale.value ? Number(scale.value) : undefined }) });
  const offset = el("input", { type: "number", step: 1, placeholder: "0", value: String(down ?? ""),
    "aria-label": `Offset of ${name}`,
    input: () => change({ offset: right ? [right, Number(offset.value)] : Number(offset.value) || undefined }) });
  return el("div", { class: "inline" }, "Scale", scale, "Offset", offset);
}

/** @param {Draft} draft @returns {Control} */
export function createFallbackControl(draft) {
  const list = el("ul", { class: "stack" }), uploads = createUploads();
  // Arrow keys change a closed list's value, so choosing a font does not add it.
  const picker = el("select", { "aria-label": "Stored font", change: () => (addButton.disabled = !picker.value) });
  const addButton = createButton("Add", addChosen, { "aria-label": "Add the fallback font" });
  let renderedSignature = "";

  function addChosen() {
    const font = draft.fonts.find(({ id }) => id === picker.value);
    picker.value = "";
    picker.focus();
    if (font)
      setEntries(draft, [...getEntries(draft), { font: font.id, face: findUnusedFace(draft, font)?.index ||
        undefined }]);
  }

  /** @param {Entry} entry @param {number} index */
  function createRow(entry, index) {
    const font = draft.fonts.find(({ id }) => id === entry.font), face = font?.faces[entry.face ?? 0];
    const name = font ? getFaceName(font.faces[0]) : "A font that this service lacks";
    /** @param {Partial<Entry>} members */
    const change = (members) =>
      setEntries(draft, getEntries(draft).map((other, at) => (at === index ? { ...other, ...members } : other)));
    const faces = font && font.faces.length > 1 && createFaceSelect(font, entry.face, (chosen) => {
      change({ face: chosen, variation: undefined });
      list.children[index].querySelector("select")?.focus();
    });
    if (faces) faces.ariaLabel = `Face of ${name}`;
    /** @param {string} text @param {string} label @param {(entries: Entry[]) => void} rearrange */
    const createActionButton = (text, label, rearrange) => createButton(text, () => {
      const entries = getEntries(draft);
      rearrange(entries);
      setEntries(draft, entries);
      picker.focus();
    }, { class: "quiet", "aria-label": label });
    return el("li", { class: "entry" },
      el("div", { class: "inline" }, el("bdi", {}, name),
        index > 0 && createActionButton("↑", `Try ${name} earlier`, (all) =>
          all.splice(index - 1, 0, ...all.splice(index, 1))),
        createActionButton("Remove", `Remove ${name}`, (all) => all.splice(index, 1))),
      faces, createScaleAndOffset(entry, name, change),
      face && face.instances.length > 0 && createInstanceSelect(face, entry.variation,
        isObject(entry.variation) ? "Custom" : "Default", (variation) => change({ variation })));
  }

  /** A change of scale or offset does not rebuild the rows, which would lose the focus. */
  function refresh() {
    const entries = getEntries(draft), chosen = picker.value;
    const signature = JSON.stringify([entries.map(({ font, face }) => [font, face]), draft.fonts.map(({ id }) => id)]);
    if (signature === renderedSignature) return;
    renderedSignature = signature;
    setChildren(list, ...entries.map(createRow));
    setChildren(picker, el("option", { value: "" }, "Choose a stored font…"),
      ...draft.fonts.filter((font) => findUnusedFace(draft, font))
        .map((font) => el("option", { value: font.id, selected: font.id === chosen }, getFaceName(font.faces[0]))));
    addButton.disabled = !picker.value;
  }

  const zone = createDropZone(async (files) => addFallbacks(draft, await uploads.upload(files)),
    el("span", {}, "Drop a font, or ", el("u", {}, "choose one")));
  const choice = el("div", { class: "inline" }, picker, addButton);
  return { element: el("div", { class: "stack" }, list, choice, zone, uploads.element), refresh };
}

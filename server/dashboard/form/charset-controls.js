// Controls for the characters: the parts of `charset`, and translation files.
/** @import {Attachment} from "../studio/attachments.js" */
/** @import {Binding, Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Schema} from "../types.js" */
import { readAttachment, makeUniqueName } from "../studio/attachments.js";
import { createButton, createDropZone, el, setChildren } from "../common/dom.js";
import { filterFiles } from "../common/file-kinds.js";
import { isObject } from "../studio/draft.js";
import { createTextOptionsControl } from "./text-options.js";
import { formatBytes } from "../common/format.js";

/** The charset in object form, also if it is given as a preset's name. @param {Draft} draft @param {Schema} schema */
export function getCharsetParts(draft, schema) {
  const charset = draft.params.charset ?? schema.default;
  return isObject(charset) ? charset : { presets: [charset] };
}

/** The shortest equivalent value. An empty object differs from the default. @param {object} parts
 * @param {Schema} schema */
export function simplifyCharset(parts, schema) {
  const used = Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined && part.length !== 0));
  if (Object.keys(used).length !== 1 || used.presets?.length !== 1) return used;
  return used.presets[0] === schema.default ? undefined : used.presets[0];
}

/** Spaces are significant, so the value is not trimmed. @param {Binding} binding @returns {Control} */
export function createCharactersControl({ value, set }) {
  const input = el("textarea", { rows: 1, dir: "auto", placeholder: "€ → ★", spellcheck: "false",
    input: () => set(input.value || undefined) }, String(value ?? ""));
  return { element: input, input };
}

/** @param {Draft} draft @returns {Control & {add: (files: File[]) => void, zone: HTMLElement}} */
export function createTranslationsControl(draft) {
  const list = el("ul"), note = el("div", { role: "status" }), error = el("p", { class: "field-error", role: "alert" });
  const zone = createDropZone(add, el("span", {}, "Drop translation files, or ", el("u", {}, "choose some")));
  let renderedFiles = "";

  /** @param {Attachment} text */
  function createRow(text) {
    const size = el("span", { class: "muted" }, formatBytes(text.size));
    readAttachment(text).then((content) => content || setChildren(size, "not in this browser"));
    return el("li", {}, el("div", { class: "inline" }, el("bdi", {}, text.name), size, createButton("Remove", () => {
      draft.detach("texts", text);
      zone.querySelector("input")?.focus();
    }, { class: "quiet", "aria-label": `Remove ${text.name}` })), createTextOptionsControl(text, draft));
  }

  /** A change of options does not rebuild the rows, which would lose the focus. */
  function refresh() {
    const files = JSON.stringify(draft.texts.map(({ id, name }) => [id, name]));
    if (files === renderedFiles) return;
    renderedFiles = files;
    setChildren(list, ...draft.texts.map(createRow));
    setChildren(note);
  }

  /** @param {Attachment} older */
  const createReplacementNote = (older) =>
    el("p", { class: "inline muted" }, `The new ${older.name} replaced the older one.`,
    createButton("Keep both", () => {
      draft.setAttachments("texts", [...draft.texts, { ...older, name: makeUniqueName(older.name, draft.texts) }]);
      zone.querySelector("input")?.focus();
    }, { class: "quiet" }));

  /** @param {File[]} files */
  async function add(files) {
    const { accepted, errors: kindErrors } = await filterFiles(files, ["text"], "a translation file");
    const { replaced, errors } = await draft.attach("texts", accepted, draft.texts.map(({ name }) => name));
    setChildren(list, ...draft.texts.map(createRow)); // A file that this browser lacked may now be available.
    setChildren(note, ...replaced.map(createReplacementNote));
    error.textContent = [...kindErrors, ...errors].join(" ");
  }
  return { element: el("div", { class: "stack" }, zone, list, note, error), refresh, add, zone };
}

// The state of the Atlas view, from which the form, the URL and the bake are derived. Parameters are addressed by
// JSON pointer, and unset ones are absent.
/** @import {Link, View} from "./address.js" */
/** @import {Attachment} from "./attachments.js" */
/** @import {Font, Params} from "../types.js" */
import { makeUniqueName, removeNumber, storeFile } from "./attachments.js";
import { formatBytes } from "../common/format.js";

/** "edit" needs a new bake, "replace" a new form too, and "view" neither.
 * @typedef {"edit" | "replace" | "view"} Change */
/** @typedef {"texts" | "images"} AttachmentKind Translation files, or PNG files that the parameters give by name. */

/** @type {Record<AttachmentKind, number>} */
const MAX_BYTES = { texts: 16 << 20, images: 64 << 20 };

/** The parameters that affect what the service resolves from translation files. */
const TEXT_DEPENDENCIES = ["charset", "strings", "language", "target", "preshape", "formats", "box_widths"];

/** @param {unknown} value @returns {value is Params} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Params} params @param {string} pointer @returns {any} */
export const getValue = (params, pointer) => pointer.split("/").slice(1).reduce((value, key) => value?.[key], params);

/**
 * A copy with `value` at `pointer`. Undefined removes the member, and any object that becomes empty.
 * @param {Params} params @param {string} pointer @param {unknown} value @returns {Params}
 */
export function setValue(params, pointer, value) {
  const [, key, ...rest] = pointer.split("/");
  if (rest.length > 0) {
    const inner = setValue(isObject(params[key]) ? params[key] : {}, `/${rest.join("/")}`, value);
    value = Object.keys(inner).length > 0 ? inner : undefined;
  }
  const copy = { ...params, [key]: value };
  if (value === undefined) delete copy[key];
  return copy;
}

/** A JSON merge patch (RFC 7396) applied to a copy. An object that loses its last member is removed too.
 * @param {unknown} target @param {unknown} patch @returns {any} */
export function mergePatch(target, patch) {
  if (!isObject(patch)) return patch ?? undefined;
  const result = isObject(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    result[key] = mergePatch(result[key], value);
    if (result[key] === undefined) delete result[key];
  }
  return Object.keys(result).length > 0 ? result : undefined;
}

export class Draft {
  /** @param {Link} link @param {Font} font @param {Font[]} fonts @param {(change: Change) => void} onChange */
  constructor({ params, texts = [], images = [], resolved, atlas, ...view }, font, fonts, onChange) {
    this.params = params;
    this.texts = texts;
    this.images = images;
    this.view = /** @type {View} */ (view);
    /** The results of the last bake: the parameters resolved from attachments, and the key. An edit invalidates
     * them. */
    this.resolved = resolved;
    this.atlas = atlas;
    /** The pixel size of the last bake. @type {number | undefined} */
    this.bakedSize = undefined;
    this.font = font;
    this.fonts = fonts;
    this.onChange = onChange;
  }

  get face() {
    return this.font.faces[this.params.face] ?? this.font.faces[0];
  }

  /** @returns {Link} */
  toLink() {
    const { params, texts, images, resolved, atlas } = this;
    return { ...this.view, params, texts, images, resolved, atlas };
  }

  /** @param {string} pointer */
  get(pointer) {
    return getValue(this.params, pointer);
  }

  /** @param {string} pointer @param {unknown} value */
  set(pointer, value) {
    this.#commit(setValue(this.params, pointer, value), "edit");
  }

  /** Sets all the parameters, in one step that can be undone. @param {Params} params */
  replace(params) {
    this.#commit(JSON.parse(JSON.stringify(params)), "replace"); // Drops what is undefined.
  }

  /** @param {Params} patch A diagnostic's fix. */
  applyPatch(patch) {
    this.replace(mergePatch(this.params, patch));
  }

  reset() {
    [this.texts, this.images, this.resolved] = [[], [], undefined];
    this.replace({ font: this.font.id, face: this.params.face });
  }

  /** @param {View} choices */
  setView(choices) {
    this.view = { ...this.view, ...choices };
    this.onChange("view");
  }

  /**
   * A file is identified by its name and its content. An edited file replaces the one with its name, and a renamed
   * translation file the one with its content. Other files of one name are numbered.
   * @param {AttachmentKind} kind @param {File[]} files @param {string[]} replaceableNames
   */
  async attach(kind, files, replaceableNames) {
    const /** @type {Attachment[]} */ incoming = [], added = [], replaced = [], errors = [];
    for (const file of files) {
      const attachment = file.size <= MAX_BYTES[kind] && (await storeFile(file).catch(() => undefined));
      if (attachment) incoming.push(attachment);
      else if (attachment === false) errors.push(`${file.name} is larger than ${formatBytes(MAX_BYTES[kind])}.`);
      else errors.push(`${file.name} cannot be read.`);
    }
    /** @param {Attachment} a @param {Attachment} b */
    const isSameFile = (a, b) => a.id === b.id && removeNumber(a.name) === removeNumber(b.name);
    const list = [...this[kind]];
    const replaceable = list.filter((it) =>
      replaceableNames.includes(it.name) && !incoming.some((other) => isSameFile(it, other)));
    for (const attachment of incoming) {
      const candidates = replaceable.filter((it) => list.includes(it));
      const edited = candidates.find(({ name }) => name === attachment.name);
      const renamed = kind === "texts" ? candidates.find(({ id }) => id === attachment.id) : undefined;
      let entry = list.find((it) => isSameFile(it, attachment));
      if (!entry) {
        const previous = edited ?? renamed;
        const name = edited ? edited.name : makeUniqueName(attachment.name, list);
        entry = { ...attachment, name, options: edited?.options };
        list[previous ? list.indexOf(previous) : list.length] = entry;
        if (edited) replaced.push(edited);
      }
      added.push(entry);
    }
    if (incoming.length > 0) this.setAttachments(kind, list);
    return { added, replaced, errors };
  }

  /** @param {AttachmentKind} kind @param {Attachment} attachment */
  detach(kind, { name }) {
    this.setAttachments(kind, this[kind].filter((other) => other.name !== name));
  }

  /** @param {Attachment} attachment A translation file. @param {Attachment["options"]} options */
  setOptions({ name }, options) {
    this.setAttachments("texts", this.texts.map((other) => (other.name === name ? { ...other, options } : other)));
  }

  /** Like setOptions, but in one step that can be undone.
   * @param {Attachment} attachment @param {Attachment["options"]} options */
  replaceOptions({ name }, options) {
    this.texts = this.texts.map((other) => (other.name === name ? { ...other, options } : other));
    this.resolved = undefined;
    this.replace(this.params);
  }

  /** @param {AttachmentKind} kind @param {Attachment[]} list */
  setAttachments(kind, list) {
    if (kind === "texts" && JSON.stringify(list) !== JSON.stringify(this[kind])) this.resolved = undefined;
    this[kind] = list;
    this.#commit(this.params, "edit");
  }

  /** @param {Params} params @param {Change} change */
  #commit(params, change) {
    const differs = (/** @type {string} */ key) => JSON.stringify(params[key]) !== JSON.stringify(this.params[key]);
    const togglesBoxes = Boolean(params.boxes) !== Boolean(this.params.boxes);
    if (togglesBoxes || TEXT_DEPENDENCIES.some(differs)) this.resolved = undefined;
    this.params = params;
    this.atlas = undefined;
    this.onChange(change);
  }
}

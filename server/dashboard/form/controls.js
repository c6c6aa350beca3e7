// A control for each kind of schema.
/** @import {Rules} from "./rules.js" */
/** @import {Schema} from "../types.js" */
import { createButton, createChip, el, createId } from "../common/dom.js";
import { formatBytes } from "../common/format.js";
import { isObject, getValue } from "../studio/draft.js";
import { createDatalist } from "./field.js";

/**
 * A control shows `value`, and reports edits to `set`; undefined stands for the default.
 * @typedef {{pointer: string, schema: Schema, label: string, value: any, set: (value: any) => void}} Binding
 * `input` is what a label names. A control without one is a group. `refresh` follows every change to the form.
 * `hint` takes the place of the schema's description.
 * @typedef {{element: HTMLElement, input?: HTMLElement, refresh?: (rules: Rules) => void,
 *   hint?: (rules: Rules) => string | undefined}} Control
 */

const MODE_NAMES = { baked: "With the glyph", layer: "As a layer behind", channel: "In the alpha channel" };
/** @type {Record<string, Record<string, string>>} For choices whose keys do not speak for themselves. */
const CHOICE_NAMES = {
  "/target": { pixi: "PixiJS", phaser: "Phaser", love: "LÖVE", godot: "Godot", libgdx: "libGDX", three: "three.js",
    n64: "Nintendo 64", cocos: "Cocos2d-x", defold: "Defold", unity: "Unity", lvgl: "LVGL",
    monogame: "MonoGame.Extended" },
  "/outline/mode": MODE_NAMES,
  "/shadow/mode": MODE_NAMES,
  "/missing": { report: "List them", fail: "Fail" },
  "/overflow": { report: "Report it", ellipsis: "Shorten it with …" },
  "/outline/join": { round: "Round", miter: "Sharp" },
  "/size_by": { em: "The em", line: "The line", cap: "The capitals" },
  "/texture": { plain: "None", bc4: "BC4, for desktops", eac: "EAC, for phones" },
};
/** @type {Record<string, string>} */
const MODE_NOTES = { baked: "", channel: "The renderer colours the glyph and its outline.",
  layer: "All outlines and shadows become a second font, to draw first, so that none covers a neighbour." };
/** @type {Record<string, string>} For selects whose unset state differs from every choice. */
const UNSET_NAMES = { "/target": "Any, or my own", "/missing": "Fail for texts only", "/outline/mode": "Automatic" };
/** Some languages with localised glyph forms. */
const LANGUAGES = ["bg", "ca", "ja", "ko", "mk", "nl", "pl", "ro", "sr", "tr", "ur", "vi", "zh-Hans", "zh-Hant"];

/** @type {Record<string, string>} */
const TYPE_NOTES = {
  bitmap: "Smooth pixels. The sharpest text at its own size.",
  mono: "Pixels that are on or off, for pixel art.",
  sdf: "Scales in a shader. One channel; round corners.",
  psdf: "Like sdf, but outlines get pointed corners.",
  msdf: "Scales in a shader, and keeps corners sharp.",
  mtsdf: "An msdf, with an sdf in alpha for soft glows.",
};
/** @type {Record<string, string>} For fields whose default is empty. */
const EXAMPLES = { "/page/size": "such as 512 × 512", "/page/max_count": "no limit",
  "/language": "such as ja or sr", "/line_height": "the font's own", "/base": "the font's own",
  "/max_texture_bytes": "such as 4 MiB", "/grid/cell": "such as 32 × 32" };

/** @param {any} value @returns {string} */
function formatValue(value) {
  if (Array.isArray(value)) return value.map(formatValue).join(", ");
  return isObject(value) ? JSON.stringify(value) : String(value ?? "");
}

/** @param {HTMLInputElement} input @param {string} pointer @param {Schema} schema */
function addPlaceholder(input, pointer, schema) {
  const example = EXAMPLES[pointer] ?? "";
  /** @param {Rules} rules */
  const refresh = (rules) => void (input.placeholder = formatValue(rules.getDefault(pointer, schema)) || example);
  return { element: input, input, refresh };
}

/** Invalid text is passed on unchanged, so that the service reports the error. @param {string} text
 * @param {Schema} schema */
function parseValue(text, schema) {
  const variants = schema.oneOf ?? [schema], trimmed = text.trim();
  if (!trimmed) return undefined;
  if (variants.some((variant) => variant.type === "string" && !variant.enum)) return trimmed;
  try {
    if (/^[[{]/.test(trimmed)) return JSON.parse(trimmed);
  } catch {
    return trimmed;
  }
  const list = variants.find((variant) => variant.type === "array");
  const isStringList = list?.items?.type === "string";
  const normalizeKeyword = (/** @type {string} */ word) => (/^(fit|auto)$/i.test(word) ? word.toLowerCase() : word);
  const words = trimmed.split(isStringList ? /[\s,;]+/ : /[\s,;×]+|(?<=\d\s*)x/i).filter(Boolean)
    .map((word) => (isStringList || !Number.isFinite(Number(word)) ? normalizeKeyword(word) : Number(word)));
  return words.length === 1 && variants.some((variant) => variant !== list) ? words[0] : words;
}

/** By pointer: whether "whole,fraction" in that list of numbers is one decimal number, and not two items.
 * @type {Record<string, (whole: string, fraction: string) => boolean>} */
const IS_DECIMAL_COMMA = {
  "/size": (whole, fraction) =>
    fraction.length === 1 || (["25", "75"].includes(fraction) && Number(fraction) < Number(whole)),
  "/scales": (whole, fraction) => whole === "0" || fraction === "5" || fraction.length > 1,
};

/** @param {string} text @param {string} pointer */
const replaceDecimalCommas = (text, pointer) => text.replace(/(?<![\d.]|\d,)(\d+),(\d+)(?![\d.]|,\d)/g,
  (match, whole, fraction) => (IS_DECIMAL_COMMA[pointer]?.(whole, fraction) ? `${whole}.${fraction}` : match));

/** @param {Binding} binding @returns {Control & {input: HTMLInputElement}} */
export function createTextControl({ pointer, schema, value, set }) {
  const input = el("input", { type: "text", value: formatValue(value), spellcheck: "false", autocomplete: "off",
    input: () => set(parseValue(replaceDecimalCommas(input.value, pointer), schema)) });
  return addPlaceholder(input, pointer, schema);
}

/** @param {Binding} binding @returns {Control & {input: HTMLInputElement}} */
export function createNumberControl({ pointer, schema, value, set }) {
  const input = el("input", { type: "number", value: formatValue(value), min: schema.minimum, max: schema.maximum,
    step: schema.type === "integer" ? 1 : "any",
    input: () => set(input.validity.badInput ? "not a number" : input.value ? input.valueAsNumber : undefined) });
  return addPlaceholder(input, pointer, schema);
}

/**
 * Puts a slider before a control for a number.
 * @param {(binding: Binding) => Control & {input: HTMLInputElement}} create @param {Binding} binding
 * @param {{min: number, max: number, step: number}} track @returns {Control & {input: HTMLInputElement}}
 */
export function addSlider(create, binding, track) {
  const slider = el("input", { type: "range", ...track, "aria-label": `${binding.label} slider`, input: () => {
    input.value = slider.value;
    binding.set(slider.valueAsNumber);
  } });
  const { input, refresh } = create(binding);
  return { element: el("div", { class: "slider" }, slider, input), input, refresh(rules) {
    refresh?.(rules);
    slider.value = String(parseFloat(input.value || rules.getDefault(binding.pointer, binding.schema)));
  } };
}

/** @param {Binding} binding @returns {Control} */
function createSelectControl({ pointer, schema, value, set }) {
  const unset = el("option", { value: "" }), names = CHOICE_NAMES[pointer] ?? {};
  const options = (schema.enum ?? []).map((choice) =>
    el("option", { value: choice, selected: choice === value }, names[choice] ?? String(choice)));
  const input = el("select", { change: () => set(schema.enum?.find((choice) => String(choice) === input.value)) },
    unset, ...options);
  const hint = () => (names === MODE_NAMES ? MODE_NOTES[input.value] ?? "" : undefined);
  return { element: input, input, hint, refresh(rules) {
    const defaultValue = formatValue(rules.getDefault(pointer, schema)), chosen = getValue(rules.sent, pointer) ?? "";
    unset.textContent = UNSET_NAMES[pointer] ?? names[defaultValue] ??
      (defaultValue ? `Default (${defaultValue})` : "Default");
    /** A default with a name is listed once. @param {string} choice */
    const isUnset = (choice) => choice === defaultValue && defaultValue in names;
    for (const option of options)
      option.hidden = option.disabled = !rules.offers(pointer, option.value) || isUnset(option.value);
    input.value = isUnset(chosen) ? "" : chosen;
  } };
}

/** @param {Binding} binding @returns {Control} */
function createCheckboxControl({ pointer, schema, value, set }) {
  let defaultValue = false;
  const input = el("input", { type: "checkbox",
    change: () => set((value = input.checked === defaultValue ? undefined : input.checked)) });
  return { element: input, input, refresh(rules) {
    defaultValue = Boolean(rules.getDefault(pointer, schema));
    input.checked = value ?? defaultValue;
  } };
}

/** Normalises a colour: image editors copy it without "#", and CSS allows three digits. @param {string} text */
function normalizeColor(text) {
  const digits = /^#?([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$/i.exec(text.trim())?.[1];
  return digits ? `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}` : text.trim();
}

/** @param {Binding} binding @returns {Control & {input: HTMLInputElement}} */
export function createColorControl(binding) {
  const { input, refresh } = createTextControl({ ...binding, schema: { ...binding.schema, oneOf: [{ type: "string" }] },
    set: (text) => binding.set(text && normalizeColor(text)) });
  input.title = "#rrggbb, or #rrggbbaa with its opacity";
  const picker = el("input", { type: "color", "aria-label": `${binding.label} picker`, input: () => {
    input.value = picker.value + normalizeColor(input.value).slice(7, 9); // The picker has no alpha.
    binding.set(input.value);
  } });
  return { element: el("div", { class: "inline" }, picker, input), input, refresh(rules) {
    refresh?.(rules);
    picker.value = /^#[0-9a-f]{6}/i.exec(normalizeColor(input.value))?.[0] ?? binding.schema.default ?? "#000000";
  } };
}

/** Takes "4 MiB", "512k" or a number of bytes. Every unit is a power of 1024. @param {string} text */
function parseBytes(text) {
  const [, amount, unit] = /^(\d+(?:\.\d+|,\d\d?)?) *(?:([kmg])i?)?b?$/i.exec(text) ?? [];
  const power = unit ? 1 + "kmg".indexOf(unit.toLowerCase()) : 0;
  return amount ? Math.floor(Number(amount.replace(",", ".")) * 1024 ** power) : text;
}

/** @param {Binding} binding @returns {Control} */
export function createBytesControl(binding) {
  const { pointer, value, set } = binding, isExact = typeof value === "number" &&
    parseBytes(formatBytes(value)) === value;
  const control = createTextControl({ ...binding, schema: { type: "string" },
    value: isExact ? formatBytes(value) : value, set: (text) => set(text && parseBytes(text)) });
  return { ...control, hint({ sent }) {
    const limit = getValue(sent, pointer);
    return typeof limit === "number" ? `The bake fails if its pages need more than ${formatBytes(limit)}.` : undefined;
  } };
}

/** The hint shows how the text was read, since a comma has two meanings. @param {Binding} binding @returns {Control} */
export const createScalesControl = (binding) => ({ ...createTextControl(binding), hint: ({ sent: { scales } }) =>
  (Array.isArray(scales) ? `Baked at ${scales.join(" and ")} times the size.` : undefined) });

/** @param {Binding} binding @returns {Control} */
export function createLanguageControl(binding) {
  const control = createTextControl(binding), names = new Intl.DisplayNames("en", { type: "language" });
  const list = createDatalist(control.input, LANGUAGES.map((tag) => [tag, names.of(tag)]));
  return { ...control, element: el("div", { class: "inline" }, control.input, list) };
}

/** A list of texts that may hold commas and brackets. @param {Binding} binding @returns {Control} */
export function createLinesControl({ value, set }) {
  const input = el("textarea", { rows: 2, placeholder: "One on each line", spellcheck: "false", input() {
    const lines = input.value.split("\n").map((line) => line.trim()).filter(Boolean);
    set(lines.length > 0 ? lines : undefined);
  } }, [value ?? []].flat().join("\n"));
  return { element: input, input };
}

/**
 * A multiple choice.
 * @template {string | number} Choice
 * @param {Choice[]} choices @param {(rules: Rules) => unknown} current @param {(chosen: Choice[]) => void} set
 * @returns {Control}
 */
export function createChipsControl(choices, current, set) {
  const boxes = choices.map(() => el("input", { type: "checkbox",
    change: () => set(choices.filter((_, index) => boxes[index].checked)) }));
  return {
    element: el("div", { class: "tags" }, ...choices.map((choice, index) => createChip(String(choice), boxes[index]))),
    refresh: (rules) => boxes.forEach((box, index) => (box.checked = [current(rules)].flat().includes(choices[index]))),
  };
}

/** @param {Binding} binding @returns {Control} */
function createListOfChoicesControl({ pointer, schema, value, set }) {
  return createChipsControl(schema.items?.enum ?? [],
    (rules) => value ?? rules.getDefault(pointer, schema),
    (chosen) => set((value = chosen)));
}

/** @param {Binding} binding @returns {Control} */
export function createTypeControl({ pointer, schema, set }) {
  const name = createId();
  const radios = (schema.enum ?? []).map((value) =>
    el("input", { type: "radio", name, value, change: () => set(value) }));
  const chips = radios.map((radio) => createChip(radio.value, radio));
  return {
    element: el("div", { class: "chips wide" }, ...chips),
    hint: (rules) => TYPE_NOTES[rules.type],
    refresh: (rules) => radios.forEach((radio, index) => {
      radio.checked = radio.value === rules.type;
      chips[index].hidden = !rules.offers(pointer, radio.value);
    }),
  };
}

/** Texts by id. @param {Binding} binding @returns {Control} */
function createTextsControl({ value, set }) {
  const list = el("ul", { class: "stack" });
  /** `rest` holds a string's other members, such as wrap, which are preserved.
   * @type {Map<HTMLInputElement, {text: HTMLTextAreaElement, rest: object | undefined}>} */
  const rows = new Map();
  function emitChange() {
    /** @type {Map<string, string | object>} */
    const texts = new Map();
    for (const [id, { text, rest }] of rows) {
      const repeated = texts.has(id.value);
      id.ariaInvalid = String(repeated);
      markDuplicateId(id, repeated);
      if (text.value && !repeated) texts.set(id.value, rest ? { ...rest, text: text.value } : text.value);
    }
    set(texts.size > 0 ? Object.fromEntries(texts) : undefined);
  }
  /** @param {HTMLElement} id @param {boolean} repeated */
  function markDuplicateId(id, repeated) {
    const note = id.closest("li")?.lastElementChild;
    if (note) note.textContent = repeated ? "Another text has this id, so this one is left out." : "";
  }
  /** @param {string} key @param {string} content @param {object} [rest] */
  function addRow(key, content, rest) {
    const id = el("input", { value: key, "aria-label": "Id", input: emitChange });
    const text = el("textarea", { rows: 1, dir: "auto", "aria-label": "Text", input: emitChange }, content);
    const row = el("li", { class: "entry" }, el("div", { class: "inline" }, id, createButton("Remove", () => {
      rows.delete(id);
      row.remove();
      add.focus();
      emitChange();
    }, { class: "quiet" })), text, el("p", { class: "field-error" }));
    rows.set(id, { text, rest });
    list.append(row);
    return text;
  }
  let added = isObject(value) ? Object.keys(value).length : 0;
  const add = createButton("Add a text", () => addRow(`text${++added}`, "").focus());
  for (const [key, content] of Object.entries(isObject(value) ? value : {})) {
    if (isObject(content)) addRow(key, formatValue(content.text), content);
    else addRow(key, formatValue(content));
  }
  return { element: el("div", { class: "stack" }, list, add) };
}

/** @param {Binding} binding @returns {Control} */
export function createControl(binding) {
  const { type, items, pattern, additionalProperties: members } = binding.schema;
  if (binding.schema.enum) return createSelectControl(binding);
  if (type === "boolean") return createCheckboxControl(binding);
  if (type === "number" || type === "integer") return createNumberControl(binding);
  if (items?.enum) return createListOfChoicesControl(binding);
  if (pattern?.startsWith("^#")) return createColorControl(binding);
  const hasTexts = typeof members === "object" && (members.oneOf?.[0] ?? members).type === "string";
  return hasTexts ? createTextsControl(binding) : createTextControl(binding);
}

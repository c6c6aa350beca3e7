// The control for the fill of a glyph or an outline: a colour, a gradient or a tiled image.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Rules} from "./rules.js" */
/** @import {Params, Schema} from "../types.js" */
import { createColorControl } from "./controls.js";
import { createButton, createChip, createDropZone, el, setChildren, createId } from "../common/dom.js";
import { isObject, setValue } from "../studio/draft.js";
import { createLabel } from "./field.js";
import { attachImages, createImageLabel } from "./images.js";

/** @typedef {[position: number, color: string]} Stop The position runs from 0 to 1. */

const FIRST_GRADIENT = { gradient: ["#fff060", "#ff8000"] };
/** @type {Record<string, string>} */
const LINE_NAMES = { baseline: "Baseline", cap: "Top of capitals", ascender: "Ascender", descender: "Descender" };

/** @param {unknown} gradient Colours, or stops. @returns {Stop[]} */
export const getStops = (gradient) => [gradient].flat().map((stop, index, all) =>
  (Array.isArray(stop) ? [stop[0], String(stop[1])] : [index / Math.max(all.length - 1, 1), String(stop)]));

/** @param {Stop[]} stops */
const isEven = (stops) => stops.every(([position], index) => position === index / (stops.length - 1));

/** One end of a gradient: a line of the font, or a height in pixels.
 * @param {string} label @param {Schema} schema @param {any} value @param {(value: unknown) => void} set */
function createEndControl(label, schema, value, set) {
  const inPixels = typeof value === "number", chosen = value ?? schema.default;
  const select = el("select", { change: emitChange },
    ...(schema.oneOf?.[0].enum ?? []).map((line) =>
      el("option", { value: line, selected: line === chosen }, LINE_NAMES[line] ?? line)),
    el("option", { value: "", selected: inPixels }, "Pixels above baseline"));
  const pixels = el("input", { type: "number", step: "any", value: inPixels ? value : 0, hidden: !inPixels,
    "aria-label": `${label}, in pixels above the baseline`, input: emitChange });
  function emitChange() {
    pixels.hidden = select.value !== "";
    set(select.value === schema.default ? undefined : select.value || Number(pixels.value));
  }
  return el("div", { class: "stack" }, createLabel(label, select), pixels);
}

/** @param {Binding} binding Its value has a gradient. @returns {Control} */
function createGradientControl({ pointer, schema, value, set }) {
  const members = schema.oneOf?.find((shape) => shape.properties)?.properties ?? {};
  const { minItems = 2, maxItems = Infinity } = members.gradient.oneOf?.[0] ?? {};
  let stops = getStops(value.gradient), /** @type {Control[]} */ colors = [];
  const bar = el("div", { class: "ramp" }), list = el("ul", { class: "stack" });
  const add = createButton("Add a colour", () => {
    const [before, last] = stops.slice(-2);
    rearrange([...stops.slice(0, -1), [(before[0] + (last ?? before)[0]) / 2, before[1]], last ?? before]);
  });

  /** @param {string} key @param {unknown} member */
  const change = (key, member) => set((value = setValue(value, `/${key}`, member)));

  /** The service requires ascending positions. The rows are not sorted, so that none moves while it is edited. */
  const getSortedStops = () => stops.map(([position, color]) => [position, color]).sort((a, b) => +a[0] - +b[0]);
  const emitChange = () => change("gradient", isEven(stops) ? stops.map(([, color]) => color) : getSortedStops());

  /** Evenly spaced colours stay so. @param {Stop[]} next */
  function rearrange(next) {
    stops = isEven(stops) ? getStops(next.map(([, color]) => color)) : next;
    render();
    emitChange();
  }

  /** @param {Stop} stop @param {number} index */
  function createRow(stop, index) {
    const label = `Colour ${index + 1}`;
    const color = createColorControl({ pointer: `${pointer}/gradient`, schema: {}, label, value: stop[1], set(text) {
      stop[1] = text ?? "";
      emitChange();
    } });
    color.input.ariaLabel = label;
    colors.push(color);
    const position = el("input", { type: "number", min: 0, max: 100, step: "any",
      value: Number((stop[0] * 100).toFixed(2)), "aria-label": `Position of colour ${index + 1}, in percent`, input() {
        stop[0] = Number(position.value) / 100;
        emitChange();
      } });
    return el("li", { class: "stop" }, color.element, position, "%", createButton("×", () => {
      rearrange(stops.filter((other) => other !== stop));
      add.focus();
    }, { class: "quiet", disabled: stops.length <= minItems, "aria-label": `Remove colour ${index + 1}` }));
  }

  function render() {
    colors = [];
    setChildren(list, ...stops.map(createRow));
    add.disabled = stops.length >= maxItems;
  }
  render();
  const ends = [["From", "from"], ["To", "to"]].map(([label, key]) =>
    createEndControl(label, members[key], value[key], (end) => change(key, end)));
  return {
    element: el("div", { class: "stack" }, bar, list, add, el("div", { class: "parts" }, ...ends)),
    refresh(rules) {
      for (const color of colors) color.refresh?.(rules);
      const ramp = getSortedStops().map(([position, color]) => `${color} ${+position * 100}%`);
      bar.style.backgroundImage = `linear-gradient(to right, ${ramp.join(", ")})`;
    },
  };
}

/** @param {Binding} binding @param {Draft} draft @returns {Control} */
function createImageControl({ value, set }, draft) {
  const shown = el("div", { class: "stack" }, value && createImageLabel(draft, value.image));
  const error = el("p", { class: "field-error", role: "alert" });
  const zone = createDropZone(async (files) => {
    const attached = await attachImages(draft, files.slice(0, 1)), [image] = attached.names;
    error.textContent = attached.error;
    if (!image) return;
    setChildren(shown, createImageLabel(draft, image));
    set({ image });
  }, el("span", {}, "Drop a PNG file to tile, or ", el("u", {}, "choose one")));
  return { element: el("div", { class: "stack" }, shown, zone, error) };
}

/** Each kind of fill keeps its value while another is selected.
 * @param {Binding} binding @param {Draft} draft @returns {Control} */
export function createFillControl(binding, draft) {
  let kind = !isObject(binding.value) ? "Colour" : "image" in binding.value ? "Image" : "Gradient";
  /** @type {Params} */
  const values = { Gradient: FIRST_GRADIENT, [kind]: binding.value };
  /** @param {string} name @returns {Binding} */
  const bind = (name) => ({ ...binding, value: values[name], set: (value) => binding.set((values[name] = value)) });
  const plain = createColorControl(bind("Colour"));
  /** @type {Record<string, Control>} */
  const kinds = { Colour: plain, Gradient: createGradientControl(bind("Gradient")),
    Image: createImageControl(bind("Image"), draft) };
  const group = createId();
  const chips = Object.keys(kinds).map((name) => createChip(name, el("input", { type: "radio", name: group,
    checked: name === kind, change: () => binding.set(values[(kind = name)]) })));
  /** @param {Rules} rules */
  function refresh(rules) {
    for (const [name, control] of Object.entries(kinds)) control.element.hidden = name !== kind;
    kinds[kind].refresh?.(rules);
  }
  const element = el("div", { class: "stack" },
    el("div", { class: "chips wide", role: "radiogroup", "aria-label": "Kind of fill" }, ...chips),
    ...Object.values(kinds).map((control) => control.element));
  return { element, input: plain.input, refresh, hint: () => "" };
}

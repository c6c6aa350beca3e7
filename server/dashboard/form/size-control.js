// The control for the size of an outline font: a number, a list, or one that the service chooses.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Rules} from "./rules.js" */
import { createTextControl, addSlider } from "./controls.js";
import { createButton, el } from "../common/dom.js";

/** @type {Record<string, {text: string, hint: string, isUseful: (rules: Rules) => boolean}>} */
const AUTOMATIC = {
  auto: { text: "Choose for me", hint: "The smallest size at which the field keeps the glyphs' shapes.",
    isUseful: (rules) => rules.offers("/size", "auto") },
  fit: { text: "Fill the page", hint: "The largest size that fits the page size, which is under Packing.",
    isUseful: (rules) => rules.sent.page?.size !== undefined },
};

/** @param {Rules} rules */
const isField = ({ type }) => type.endsWith("sdf");

/** @param {Binding} binding @returns {Control} */
export function createSizeControl(binding) {
  let { value } = binding, /** @type {unknown} */ lastNumber;
  const set = (/** @type {unknown} */ size) => binding.set((value = size));
  const { element, input, refresh } = addSlider(createTextControl, { ...binding, set }, { min: 6, max: 128, step: 1 });
  const toggles = Object.entries(AUTOMATIC).map(([word, { text, isUseful }]) => ({ word, isUseful,
    toggle: createButton(text, () => {
      if (!Object.hasOwn(AUTOMATIC, value)) lastNumber = value;
      const size = value === word ? lastNumber : word;
      input.value = [size ?? []].flat().join(", ");
      set(size);
    }) }));
  const choices = el("div", { class: "row" }, ...toggles.map(({ toggle }) => toggle));
  return {
    element: el("div", { class: "stack" }, element, choices),
    input,
    refresh(rules) {
      refresh?.(rules);
      if (isField(rules)) input.placeholder += "+";
      for (const { word, isUseful, toggle } of toggles) {
        toggle.ariaPressed = String(value === word);
        toggle.hidden = value !== word && !isUseful(rules);
      }
      choices.hidden = toggles.every(({ toggle }) => toggle.hidden);
    },
    hint(rules) {
      if (value === undefined && isField(rules))
        return `In pixels. If empty, the smallest size from ${binding.schema.default} up that keeps thin strokes.`;
      if (value !== undefined && rules.sent.size === undefined)
        return `This type or format cannot choose its size, so ${binding.schema.default} is baked.`;
      if (Array.isArray(value)) return `${value.length} sizes: ${value.join(" and ")} pixels.`;
      return AUTOMATIC[value]?.hint ?? "In pixels. For several sizes, type a list such as 16, 24.";
    },
  };
}

// Controls that depend on the font: its faces, axes and sizes.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Rules} from "./rules.js" */
/** @import {Face, Font} from "../types.js" */
import { createChipsControl, createNumberControl, addSlider } from "./controls.js";
import { el, createId } from "../common/dom.js";
import { isObject } from "../studio/draft.js";
import { getFaceName } from "../common/format.js";

const DEFAULT_SIZE = 32;

/** @param {unknown} a @param {string} b */
const isSameName = (a, b) => String(a).toLowerCase() === b.toLowerCase();

/** A bitmap font has only some sizes, which may not include the default. @param {Face} face */
export const getInitialSize = ({ sizes }) =>
  [...sizes].sort((a, b) => Math.abs(a - DEFAULT_SIZE) - Math.abs(b - DEFAULT_SIZE)).at(0);

/** @param {Binding} binding @param {Face} face */
export const createFixedSizesControl = ({ set }, face) =>
  createChipsControl(face.sizes, (rules) => rules.sent.size ?? DEFAULT_SIZE,
    (sizes) => set(sizes.length > 1 ? sizes : sizes[0] ?? getInitialSize(face)));

/** @param {Font} font @param {unknown} value @param {(face: number | undefined) => void} set */
export function createFaceSelect(font, value, set) {
  const select = el("select", { change: () => set(select.value ? Number(select.value) : undefined) },
    el("option", { value: "" }, "Automatic: by language, or the first"),
    ...font.faces.map((face) => el("option", { value: face.index, selected: face.index === value },
    getFaceName(face))));
  return select;
}

/** @param {Face} face @param {unknown} value @param {string} defaultLabel @param {(name?: string) => void} set */
export function createInstanceSelect(face, value, defaultLabel, set) {
  const select = el("select", { "aria-label": "Instance", change: () => set(select.value || undefined) },
    el("option", { value: "" }, defaultLabel),
    ...face.instances.map(({ name }) => el("option", { value: name, selected: isSameName(value, name) }, name)));
  return select;
}

/** Every axis's value by tag. @param {Face} face @param {unknown} variation */
function getCoordinates(face, variation) {
  const given = isObject(variation) ? variation : face.instances.find((it) =>
    isSameName(variation, it.name))?.variation;
  return Object.fromEntries(face.axes.map((axis) => [axis.tag, Object.entries(given ?? {})
    .find(([key]) => key === axis.tag || isSameName(key, axis.name))?.[1] ?? axis.default]));
}

/** @param {Face} face @param {Record<string, number>} values */
function getChangedAxes(face, values) {
  const moved = face.axes.filter((axis) => values[axis.tag] !== axis.default);
  return moved.length > 0 ? Object.fromEntries(moved.map(({ tag }) => [tag, values[tag]])) : undefined;
}

/** @param {Binding} binding @param {Face} face @returns {Control} */
export function createVariationControl({ pointer, value, set }, face) {
  const instances = createInstanceSelect(face, value, "Default", (name) => {
    const values = getCoordinates(face, (value = name));
    for (const { tag, input } of axes) input.value = String(values[tag]);
    set(value);
  });
  const axes = face.axes.map(({ tag, name, min, max, default: defaultValue }) => {
    const label = name || tag;
    const control = addSlider(createNumberControl, {
      pointer, label, schema: { minimum: min, maximum: max, default: defaultValue }, value: getCoordinates(face,
        value)[tag],
      set: (position) =>
        set((value = getChangedAxes(face, { ...getCoordinates(face, value), [tag]: position ?? defaultValue }))),
    }, { min, max, step: max - min > 50 ? 1 : max - min > 5 ? 0.1 : 0.01 });
    control.input.id = createId();
    const row = el("div", { class: "axis" }, el("label", { for: control.input.id }, label), control.element);
    return { ...control, tag, row };
  });
  const custom = el("option", { hidden: true }, "Custom");
  instances.append(custom);
  /** @param {Rules} rules */
  function refresh(rules) {
    if (isObject(value)) custom.selected = true;
    else if (value === undefined) instances.value = "";
    for (const axis of axes) axis.refresh?.(rules);
  }
  return { element: el("div", { class: "stack" }, instances, ...axes.map((axis) => axis.row)), refresh };
}

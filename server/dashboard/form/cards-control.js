// The control for outlines, shadows, the bevel or text boxes: a list of cards, whose fields come from the schema.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */
import { createControl, createLinesControl } from "./controls.js";
import { createButton, el, setChildren } from "../common/dom.js";
import { isObject, setValue } from "../studio/draft.js";
import { createField } from "./field.js";
import { getLabel } from "../common/labels.js";
import { createFillControl } from "./fill-control.js";

/** `next` returns a new entry that is visible beside the existing ones.
 * @type {Record<string, {noun: string, add: string, hint: string, next: (others: Params[]) => Params}>} */
export const CARD_LISTS = {
  "/outline": { noun: "Outline", add: "Add an outline", hint: "Every width counts from the glyph's edge.",
    next: (others) => ({ width: Math.max(0, ...others.map(({ width }) => Number(width) || 0)) + 2,
      ...(others.length % 2 === 1 && { color: "#ffffff" }) }) },
  "/shadow": { noun: "Shadow", add: "Add a shadow", hint: "The first lies on top. One without an offset is a glow.",
    next: (others) => ({ y: 2 * (others.length + 1), blur: 2 }) },
  "/bevel": { noun: "Bevel", add: "Add a bevel", hint: "", next: () => ({ width: 2 }) },
  "/boxes": { noun: "Box", add: "Add a box",
    hint: "In an id, * matches any characters. The last box that matches applies.",
    next: () => ({ ids: "*", width: 320 }) },
};
/** @type {Record<string, string>} */
const LABELS = { x: "Right", y: "Down", join: "Corners", inner: "Inside the glyph", mode: "Drawn",
  angle: "Light's angle" };

/** @param {Binding} binding @param {Draft} draft @returns {Control} */
export function createCardsControl({ pointer, schema, value, set }, draft) {
  const { noun, add: addText, hint, next } = CARD_LISTS[pointer];
  const { properties = {} } = schema.items ?? schema.oneOf?.[0] ?? schema;
  const maxCount = schema.maxItems ?? schema.oneOf?.[1].maxItems ?? 1;
  const cards = [value].flat().filter(isObject).map(createCard);
  const list = el("ul", { class: "stack" });
  const add = createButton(addText, () => {
    const card = createCard(next(cards.map(({ entry }) => entry)));
    rearrange(() => cards.push(card));
    card.element.querySelector("input")?.focus();
  });

  function emitChange() {
    const entries = cards.map(({ entry }) => entry);
    set(entries.length > (schema.items ? 0 : 1) ? entries : entries[0]);
  }

  /** @param {Params} entry */
  function createCard(entry) {
    const fields = Object.entries(properties).map(([key, member]) => {
      /** @type {Binding} */
      const binding = { pointer: `${pointer}/${key}`, schema: member, label: LABELS[key] ?? getLabel(`/${key}`),
        value: entry[key], set(part) {
          card.entry = setValue(card.entry, `/${key}`, part);
          emitChange();
        } };
      const control = key === "ids" ? createLinesControl(binding)
        : member.oneOf ? createFillControl(binding, draft) : createControl(binding);
      const field = createField(binding, control);
      field.element.title = member.description ?? "";
      return field;
    });
    const header = el("div", { class: "inline" });
    const element = el("li", { class: "entry effect" }, header, ...fields.map((field) => field.element));
    /** @type {{entry: Params, fields: typeof fields, header: HTMLElement, element: HTMLElement}} */
    const card = { entry, fields, header, element };
    return card;
  }

  /** @param {() => unknown} change */
  function rearrange(change) {
    change();
    render();
    emitChange();
  }

  function render() {
    cards.forEach(({ header }, index) => {
      const name = cards.length > 1 ? `${noun} ${index + 1}` : noun;
      /** @param {string} text @param {string} label @param {() => unknown} change */
      const createActionButton = (text, label, change) => createButton(text, () => {
        rearrange(change);
        (add.hidden ? list.querySelector("button") : add)?.focus();
      }, { class: "quiet", "aria-label": label });
      setChildren(header, el("bdi", {}, name),
        index > 0 && createActionButton("↑", `Move ${name} up`, () =>
          cards.splice(index - 1, 0, ...cards.splice(index, 1))),
        createActionButton("Remove", `Remove ${name}`, () => cards.splice(index, 1)));
    });
    setChildren(list, ...cards.map((card) => card.element));
    add.hidden = cards.length >= maxCount;
  }
  render();
  return {
    element: el("div", { class: "stack" }, list, add),
    hint: () => (cards.length > 0 ? hint : ""),
    refresh(rules) {
      for (const { entry, fields } of cards) {
        const entryRules = rules.forEntry(pointer, entry);
        for (const field of fields) {
          field.element.hidden = !entryRules.applies(field.pointer);
          field.refresh(entryRules);
        }
      }
    },
  };
}

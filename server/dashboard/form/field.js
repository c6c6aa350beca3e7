// A form field: a control with its label, hint and error message.
/** @import {Binding, Control} from "./controls.js" */
/** @import {Rules} from "./rules.js" */
import { el, createId } from "../common/dom.js";

/** @param {Pick<Binding, "pointer" | "label" | "schema">} binding @param {Control} control */
export function createField({ pointer, label, schema }, control) {
  const hint = el("p", { id: createId(), class: "hint" });
  const error = el("p", { id: createId(), class: "field-error", role: "alert" });
  const { input } = control;
  if (input) input.id = createId();
  const element = el(input ? "div" : "fieldset", { class: "field", "data-pointer": pointer },
    input ? el("label", { for: input.id }, label) : el("legend", {}, label), control.element, error, hint);
  (input ?? element).setAttribute("aria-describedby", `${error.id} ${hint.id}`);
  /** @param {string} message */
  function showError(message) {
    error.textContent = message;
    if (input) input.ariaInvalid = message ? "true" : null;
  }
  /** @param {Rules} rules */
  function refresh(rules) {
    control.refresh?.(rules);
    hint.textContent = control.hint?.(rules) ?? schema.description ?? "";
  }
  return { pointer, element, error, showError, refresh };
}

/** A small label before a part of a control. @param {string} text @param {HTMLElement} input */
export const createLabel = (text, input) => el("label", { class: "part" }, el("span", {}, text), input);

/** Links a datalist to the input. The caller must add the returned element to the document.
 * @param {HTMLInputElement} input @param {[value: string, name?: string][]} values */
export function createDatalist(input, values) {
  const list = el("datalist", { id: createId() }, ...values.map(([value, name]) => el("option", { value }, name)));
  input.setAttribute("list", list.id);
  return list;
}

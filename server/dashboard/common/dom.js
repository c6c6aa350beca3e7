// DOM helpers. Strings become text nodes, so text from a user or a font is never parsed as markup.
import { getErrorMessage } from "./messages.js";
import { isOutage, waitForService } from "../api/outage.js";

export { getErrorMessage };

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [attributes] A function listens to the event of that name.
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Like setChildren, but moves the focus to the new control with the same text, or else to `element`.
 * @param {HTMLElement} element @param {...Child} children
 */
export function setChildrenKeepingFocus(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  setChildren(element, ...children);
  if (!focused) return;
  const replacement = [...element.querySelectorAll(focused.localName)].find((it) =>
    it.textContent === focused.textContent);
  if (!replacement) element.tabIndex = -1;
  (replacement instanceof HTMLElement ? replacement : element).focus({ preventScroll: true });
}

let lastId = 0;
export const createId = () => `id${++lastId}`;

/** @param {string} text @param {() => unknown} click @param {Record<string, unknown>} [attributes] */
export const createButton = (text, click, attributes) => el("button", { type: "button", click, ...attributes }, text);

/** @param {string} title @param {Child[]} tools @param {...Child} children */
export function createPanel(title, tools, ...children) {
  return el("section", { class: "panel", "aria-label": title }, el("header", {}, el("h2", {}, title), ...tools),
    ...children);
}

/** @param {string} label @param {string} value @param {...Child} details */
export const createStatistic = (label, value, ...details) =>
  el("div", {}, el("dt", {}, label), el("dd", {}, el("strong", {}, value), el("small", {}, ...details)));

/** @param {string} title @param {...Child} suggestion */
export const createEmptyState = (title, ...suggestion) =>
  el("div", { class: "empty" }, el("strong", {}, title), el("p", {}, ...suggestion));

/** A radio button or checkbox that looks like a button. @param {string} text @param {HTMLInputElement} input */
export const createChip = (text, input) => el("label", { class: "chip" }, input, el("span", {}, text));

/** @param {Blob} content @param {string} name */
export function saveBlob(content, name) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** An element for one error message. `attempt` runs an action, and displays its error until that is resolved. */
export function createAlert() {
  const element = el("p", { class: "notice error", role: "alert" });
  /** @param {() => Promise<unknown>} action */
  async function attempt(action) {
    try {
      await action();
      element.textContent = "";
    } catch (error) {
      if (element.textContent !== getErrorMessage(error)) element.textContent = getErrorMessage(error);
      if (isOutage(error)) waitForService().then(() => element.textContent === getErrorMessage(error) &&
        setChildren(element));
    }
  }
  return { element, attempt };
}

/** @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  const dialog = el("dialog", { "aria-label": title, close: () => dialog.remove() }, el("h2", {}, title), ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} question @param {string} consequence @returns {Promise<boolean>} */
export function confirmDeletion(question, consequence) {
  const dialog = openDialog(question, el("p", {}, consequence), el("footer", {},
    createButton("Keep", () => dialog.close()), createButton("Delete", () => dialog.close("delete"),
    { class: "danger" })));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "delete")));
}

/** Accepts files by drag and drop or from the file picker. @param {(files: File[]) => void} onFiles
 * @param {...Child} children */
export function createDropZone(onFiles, ...children) {
  const input = el("input", { type: "file", multiple: true });
  const zone = el("label", { class: "drop" }, input, ...children);
  input.addEventListener("change", () => {
    onFiles([...(input.files ?? [])]);
    input.value = "";
  });
  acceptDrops(zone, zone, onFiles);
  return zone;
}

/** @param {HTMLElement} area @param {HTMLElement} zone What lights up. @param {(files: File[]) => void} onFiles */
export function acceptDrops(area, zone, onFiles) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    area.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    });
  }
}

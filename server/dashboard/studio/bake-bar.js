// The status bar of the current bake, and its buttons.
/** @import {Job} from "../types.js" */
import { createButton, el } from "../common/dom.js";
import { focusField } from "./notices.js";
import { formatJobProgress } from "../common/format.js";

/** "invalid" is an error in one field, which a retry would not fix.
 * @typedef {"baking" | "ready" | "invalid" | "failed" | "stopped"} BakeState */

/** `tools` are buttons that act on the atlas, so they work only while it is ready.
 * @param {{onCancel: () => void, onRetry: () => void, tools: HTMLButtonElement[]}} actions */
export function createBakeBar({ onCancel, onRetry, tools }) {
  const status = el("p", { role: "status", tabindex: -1 }), stage = el("span", { class: "muted" });
  const progress = el("progress", { "aria-label": "Baking" });
  const cancel = createButton("Cancel", onCancel), retry = createButton("Bake again", onRetry);
  const findInvalidField = () => document.querySelector(".form .field:has(> .field-error:not(:empty))");
  const locate = createButton("Show the field", () => focusField(findInvalidField()));
  const element = el("div", { class: "bake-bar" }, status, progress, stage, cancel, retry, locate, ...tools);

  /** @param {BakeState} state @param {string} text @param {Job} [job] */
  function show(state, text, job) {
    const focused = document.activeElement;
    element.dataset.state = state;
    if (status.textContent !== text) status.textContent = text;
    progress.hidden = stage.hidden = cancel.hidden = !job;
    progress.value = job?.progress ?? 0;
    stage.textContent = job ? formatJobProgress(job) : "";
    retry.hidden = state !== "failed" && state !== "stopped";
    locate.hidden = state !== "invalid" || !findInvalidField();
    for (const tool of tools) tool.disabled = state !== "ready";
    if (element.contains(focused) && focused?.matches("[hidden], :disabled")) status.focus();
  }
  return { element, show };
}

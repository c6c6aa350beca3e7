// The font's name and the form, which is rebuilt whenever the draft is replaced.
/** @import {Draft} from "../studio/draft.js" */
/** @import {ParamsSchema} from "../types.js" */
import { createButton, el, setChildren } from "../common/dom.js";
import { createForm } from "./form.js";
import { formatBytes, formatCount, getFaceName } from "../common/format.js";

export function createSidebar() {
  const element = el("div", { class: "sidebar" });
  const undo = createButton("Undo", () => history.back(), { class: "quiet", title: "Go back to the settings before" });

  /** Preserves the open sections, the scroll position and the focus. @param {() => void} rebuild */
  function preserveViewState(rebuild) {
    const open = [...element.querySelectorAll("details")].map((section) => section.open), { scrollTop } = element;
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    const pointer = focused?.closest("[data-pointer]")?.getAttribute("data-pointer");
    rebuild();
    element.querySelectorAll("details").forEach((section, index) => (section.open ||= open[index]));
    element.scrollTop = scrollTop;
    const focusTarget = element.querySelector(`[data-pointer="${pointer}"] :is(input, select, textarea, button)`) ??
      element.querySelector("h1");
    if (focused && focusTarget instanceof HTMLElement) focusTarget.focus({ preventScroll: true });
  }

  /** @param {ParamsSchema} schema @param {Draft} draft @param {boolean} canWrite */
  function build(schema, draft, canWrite) {
    const { face, font } = draft;
    const form = createForm(schema, draft, (index) => {
      draft.replace({ ...draft.params, face: index, variation: undefined });
    });
    form.element.disabled = !canWrite;
    const reset = createButton("Reset", () => draft.reset(),
      { class: "quiet", title: "Put every setting back to its default" });
    const title = el("div", {}, el("h1", { tabindex: -1, dir: "auto" }, getFaceName(face)),
      el("p", { class: "muted" }, `${formatCount(face.glyph_count, "glyph")} · ${formatBytes(font.size)}`));
    preserveViewState(() => setChildren(element, el("header", {}, title, canWrite && el("span", { class: "inline" },
      undo, reset)),
      !canWrite && el("p", { class: "notice" }, "Sign in with a write token to change these."), form.element));
    return form;
  }
  return { element, build, undo };
}

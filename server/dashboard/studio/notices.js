// An atlas's warnings, each with its button.
/** @import {Draft} from "./draft.js" */
/** @import {Diagnostic, Manifest} from "../types.js" */
import { createButton, el } from "../common/dom.js";
import { getLabel } from "../common/labels.js";
import { describeDiagnostic } from "../common/messages.js";
import { chooseAction } from "../common/diagnostic-actions.js";
import { createMissingNotice } from "./missing-characters.js";

/** Opens the field's section and focuses its first input. @param {Element | null} field */
export function focusField(field) {
  field?.closest("details")?.setAttribute("open", "");
  field?.scrollIntoView({ block: "center" });
  const inputs = field?.querySelectorAll(":is(input, select, textarea, button):enabled") ?? [];
  const first = [...inputs].find((input) => input.checkVisibility());
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/** @param {string[]} pointers The parameters that are set, but do not apply. */
export function formatInactiveSettings(pointers) {
  const labels = new Intl.ListFormat("en-GB").format(new Set(pointers.map(getLabel)));
  return labels && `Inactive with the other settings: ${labels}. The values are kept for when they apply again.`;
}

/** @param {Diagnostic} diagnostic @param {Draft} [draft] */
export function createActionButton(diagnostic, draft) {
  const choose = () => draft && chooseAction(diagnostic, draft), action = choose();
  if (!action || !draft) return false;
  if ("apply" in action) {
    return createButton(action.label, () => {
      const current = choose(); // The form may have changed since.
      if (current && "apply" in current) current.apply(draft);
    });
  }
  const find = () => document.querySelector(`.form [data-pointer="${action.pointer}"]:not([hidden])`);
  return find() && createButton(action.label, () => focusField(find()));
}

/** @param {Diagnostic} warning @param {Draft} [draft] */
function createWarningNotice(warning, draft) {
  const { title, text, items } = describeDiagnostic(warning);
  return el("div", { class: "notice warning step", "data-code": warning.code },
    el("p", {}, el("strong", {}, `${title}. `), text), createActionButton(warning, draft),
    items.length > 0 && el("ul", { class: "items", tabindex: 0, "aria-label": "Affected entries" },
      ...items.map((item) => el("li", {}, item))));
}

/** @param {Manifest} manifest @param {Draft} [draft] Without it nothing may be changed, so there are no buttons. */
export function createNotices(manifest, draft) {
  const fileWarnings = manifest.text_warnings ?? [];
  // A file's warning is more specific than the atlas's warning of the same code.
  const atlasWarnings = (manifest.located_warnings ?? manifest.warnings).filter(({ code }) =>
    code !== "missing_characters" && !fileWarnings.some((other) => other.code === code));
  const addFallback = createActionButton({ code: "missing_characters", message: "", values: {} }, draft);
  return [manifest.missing.length > 0 && createMissingNotice(manifest, draft, addFallback),
    ...[...fileWarnings, ...atlasWarnings].map((warning) => createWarningNotice(warning, draft))];
}

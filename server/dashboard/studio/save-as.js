// The "Save as" dialog, which assigns a name to an atlas.
import { getJson, request, token } from "../api/client.js";
import { copyElementText } from "../common/clipboard.js";
import { formatFetchCommand } from "./commands.js";
import { createButton, createAlert, el, setChildren, createId, openDialog } from "../common/dom.js";
import { runWithTimeout } from "../api/timeouts.js";

const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
const NAME_RULE = "Use up to 100 of A–Z, a–z, digits, “-”, “_” and “.”, and start with a letter or a digit.";

/** The default of the next dialog, since an atlas is often saved again under the same name. */
let lastName = "";

/**
 * Returns the name's key after the request, which differs from `key` if the precondition failed.
 * @param {string} name @param {string} key @param {string | undefined} expected Its key, if it is taken.
 * @param {AbortSignal} signal @returns {Promise<string>}
 */
async function assignName(name, key, expected, signal) {
  /** @type {Record<string, string>} */
  const headers = expected ? { "If-Match": `"${expected}"` } : { "If-None-Match": "*" };
  const failure = await request(`names/${name}`, { method: "PUT", headers, body: JSON.stringify({ key }), signal })
    .then(() => undefined, (error) => error);
  if (!failure) return key;
  if (failure.status !== 412) throw failure;
  // The name redirects to its atlas's manifest.
  return getJson(`names/${name}`, signal).then((manifest) => manifest.key, (error) => {
    if (error.status !== 404 || !expected) throw error;
    return assignName(name, key, undefined, signal);
  });
}

/** @param {HTMLDialogElement} dialog @param {string} name */
function showSaved(dialog, name) {
  const code = el("pre", {}, formatFetchCommand(name, location.href, token.get() !== ""));
  const copied = el("span", { class: "good", role: "status" });
  const copy = createButton("Copy", async () => (copied.textContent = await copyElementText(code)),
    { class: "primary" });
  setChildren(dialog, el("h2", {}, `Saved as ${name}`),
    el("p", {}, "The service keeps this atlas. Later changes reach the name only when you save again. To fetch it:"),
    code, token.get() && el("p", { class: "muted" }, "Set the shell variable token to a read or write token."),
    el("footer", {}, copied, createButton("Close", () => dialog.close()), copy));
  copy.focus();
}

/** @param {string} key The atlas's. */
export function openSaveAs(key) {
  const alert = createAlert(), taken = el("p", { class: "notice warning", role: "alert" });
  const submit = el("button", { class: "primary" }, "Save");
  // Not the form's submit button, so that a second Enter does not answer the question that the first one raised.
  const replace = createButton("Replace", () => alert.attempt(() => save(conflictingKey)), { class: "danger" });
  const input = el("input", { id: createId(), type: "text", value: lastName, placeholder: "title-ja",
    autocomplete: "off",
    autocapitalize: "none", spellcheck: "false", input: () => showConflict(undefined) });
  /** @type {string | undefined} The other atlas that has the name, once the user has been told. */
  let conflictingKey;

  /** @param {string | undefined} other */
  function showConflict(other) {
    conflictingKey = other;
    alert.element.textContent = "";
    taken.textContent = other ? "Another atlas has this name. If you replace it, builds get this one instead." : "";
    [submit.hidden, replace.hidden] = [Boolean(other), !other];
    if (other) input.focus();
  }

  /** @param {string} [expectedKey] */
  async function save(expectedKey) {
    const name = input.value.trim();
    if (!NAME.test(name)) throw new Error(NAME_RULE);
    const currentKey = await runWithTimeout((signal) => assignName(name, key, expectedKey, signal));
    if (currentKey === key) showSaved(dialog, (lastName = name));
    else if (name === input.value.trim()) showConflict(currentKey);
  }

  const form = el("form", { class: "stack" },
    el("p", { class: "muted" }, "Builds fetch a named atlas by its name, and the service never evicts it."),
    el("div", { class: "field" }, el("label", { for: input.id }, "Name"), input), taken, alert.element,
    el("footer", {}, createButton("Cancel", () => dialog.close()), replace, submit));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    alert.attempt(() => save());
  });
  showConflict(undefined);
  const dialog = openDialog("Save as", form);
  dialog.classList.add("save-as");
  input.select();
}

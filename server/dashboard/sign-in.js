// The token form.
import { getAccessLevel, token } from "./api/client.js";
import { createButton, createAlert, el, createId, openDialog } from "./common/dom.js";
import { runWithTimeout } from "./api/timeouts.js";

/** @param {() => void} onAccepted @param {...HTMLElement} otherButtons */
function createTokenForm(onAccepted, ...otherButtons) {
  const alert = createAlert();
  const input = el("input", { id: createId(), type: "password", autocomplete: "off", required: true });
  async function check() {
    const secret = input.value.trim().replace(/^(read|write|bearer)\s+/i, ""); // A whole line of the tokens file.
    if (!/^[!-~]+$/.test(secret) || (await runWithTimeout(() => getAccessLevel(secret))) === "none")
      throw new Error("The token is not known.");
    token.set(secret);
    onAccepted();
  }
  const form = el("form", { class: "stack" },
    el("p", { class: "muted" }, "Ask whoever runs this service for a token. It is kept in this tab only."),
    el("div", { class: "field" }, el("label", { for: input.id }, "Token"), input), alert.element,
    el("footer", {}, ...otherButtons, el("button", { class: "primary" }, "Sign in")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    alert.attempt(check);
  });
  return form;
}

/** @param {() => void} onAccepted */
export const createSignInView = (onAccepted) =>
  el("div", { class: "view gate panel" }, el("h1", { tabindex: -1 }, "This service needs a token"),
    createTokenForm(onAccepted));

/** @param {() => void} onAccepted */
export function openSignIn(onAccepted) {
  function accepted() {
    dialog.close();
    onAccepted();
  }
  const dialog = openDialog("Sign in", createTokenForm(accepted, createButton("Cancel", () => dialog.close())));
}

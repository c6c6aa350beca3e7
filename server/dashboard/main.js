// The entry point: access level and routing.
import { BAKE_ROUTE } from "./studio/address.js";
import { getAccessLevel, token, tokenEvents } from "./api/client.js";
import { createButton, el, createEmptyState, setChildren, getErrorMessage } from "./common/dom.js";
import { acceptDecimalCommas } from "./common/decimal-comma.js";
import { guardDoubleClicks } from "./common/double-click.js";
import { createFontsView } from "./fonts.js";
import { OPERATIONS_ROUTE } from "./operations/address.js";
import { createOperationsView } from "./operations/operations.js";
import { runWithTimeout, isTransientError, RETRY_MS } from "./api/timeouts.js";
import { openSignIn, createSignInView } from "./sign-in.js";
import { createStudio } from "./studio/studio.js";

/** @param {string} id */
const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Awaited<ReturnType<typeof getAccessLevel>> | undefined} */
let access;
/** The studio is created once, so a bake continues while another view is shown. */
let /** @type {ReturnType<typeof createStudio> | undefined} */ studio;
let viewController = new AbortController();

/** @param {string} link */
function onStudioLink(link) {
  getElement("to-atlas").hidden = false;
  getElement("to-atlas").setAttribute("href", link);
}

/** @param {AbortSignal} signal @returns {Promise<[navigation: string, view: HTMLElement]>} */
async function chooseView(signal) {
  access ??= await getAccessLevel(token.get());
  if (access === "none" && token.get()) {
    token.set(""); // The token was revoked, but read access may be public.
    access = await getAccessLevel("");
  }
  const canWrite = access === "write";
  if (access === "none") return ["", createSignInView(restart)];
  if (location.hash.startsWith(OPERATIONS_ROUTE)) return ["to-operations", createOperationsView(canWrite, signal)];
  if (!location.hash.startsWith(BAKE_ROUTE)) return ["to-fonts", await createFontsView(canWrite, signal)];
  studio ??= createStudio(onStudioLink);
  await studio.open(canWrite, signal);
  return ["to-atlas", studio.element];
}

/** Retries automatically after a transient error. @param {unknown} error @param {AbortSignal} signal */
function createFailureView(error, signal) {
  if (isTransientError(error)) setTimeout(() => signal.aborted || restart(), RETRY_MS);
  const view = el("div", { class: "view gate panel" }, el("h1", { tabindex: -1 }, "That did not open"),
    createEmptyState(getErrorMessage(error), el("a", { href: "#/" }, "Go to the fonts")), createButton("Try again",
    restart));
  const shown = getElement("main").firstElementChild;
  return shown instanceof HTMLElement && shown.isEqualNode(view) ? shown : view;
}

function showAccount() {
  function signOut() {
    token.set("");
    location.reload();
  }
  setChildren(getElement("account"), access === "read" && el("span", { class: "badge" }, "Read only"),
    access === "read" && createButton("Sign in", () => openSignIn(restart)),
    token.get() && createButton("Sign out", signOut, { class: "quiet" }));
}

async function route() {
  viewController.abort();
  const { signal } = (viewController = new AbortController());
  const [navigation, view] = await runWithTimeout((timeoutSignal) =>
    chooseView(AbortSignal.any([signal, timeoutSignal])))
    .catch((error) => /** @type {const} */ (["", createFailureView(error, signal)]));
  if (signal.aborted) return;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.id === navigation ? "page" : null;
  showAccount();
  const first = !getElement("main").firstElementChild;
  const heading = view.querySelector("h1");
  document.title = `${heading?.textContent} · fontbake`;
  if (view.isConnected) return;
  setChildren(getElement("main"), view);
  if (!first) heading?.focus();
}

function restart() {
  access = undefined;
  route();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("fontbake.theme", dataset.theme);
}

tokenEvents.addEventListener("rejected", async () => {
  if ((await getAccessLevel(token.get()).catch(() => access)) !== access) restart();
});
// A file that misses its drop zone would otherwise replace the page.
for (const type of /** @type {const} */ (["dragover", "drop"]))
  addEventListener(type, (event) => void (event.dataTransfer?.types.includes("Files") && event.preventDefault()));
document.documentElement.dataset.theme = localStorage.getItem("fontbake.theme") ?? "";
guardDoubleClicks();
acceptDecimalCommas();
getElement("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  if (hash.startsWith(OPERATIONS_ROUTE)) getElement("to-operations").setAttribute("href", hash);
});
addEventListener("popstate", route); // Unlike "hashchange", this also fires between two equal URLs.
route();

// Everything that is shown of a baked atlas.
/** @import {View} from "./address.js" */
/** @import {BakeState} from "./bake-bar.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Manifest} from "../types.js" */
import { fetchBreaks, fetchFile } from "../api/client.js";
import { el, createPanel, setChildrenKeepingFocus } from "../common/dom.js";
import { createNotices } from "./notices.js";
import { PageViewer } from "../viewer/pages.js";
import { createMessagesPanel } from "../preview/messages-panel.js";
import { createPreview } from "../preview/panel.js";
import { RETRY_MS } from "../api/timeouts.js";
import { createStatistics, createFileList } from "./report.js";

const MAX_RETRY_MS = 30_000;

/** Retries with exponential backoff until `load` succeeds. @param {() => Promise<boolean>} load
 * @param {AbortSignal} signal */
function retry(load, signal, delay = RETRY_MS) {
  setTimeout(async () => {
    if (!signal.aborted && !await load()) retry(load, signal, Math.min(delay * 1.5, MAX_RETRY_MS));
  }, delay);
}

/**
 * @param {HTMLElement} exportPanel Stands beside the files. @param {(choices: View) => void} onView
 * @param {(path: string, name: string) => void} onDownload @param {() => void} onEnableMessages
 */
export function createResult(exportPanel, onView, onDownload, onEnableMessages) {
  const messages = createMessagesPanel(onEnableMessages);
  const viewer = new PageViewer(onView), preview = createPreview({ fetchFile, fetchBreaks, onView });
  const summary = el("div", { class: "stack summary" }), files = el("fieldset", { class: "scroll" });
  const outdated = el("p", { class: "notice outdated" }, "This is the previous atlas, not that of these settings.");
  const element = el("div", { class: "result stack", hidden: true }, outdated, summary,
    el("div", { class: "pair" }, viewer.element, createPanel("Preview", [preview.toolbar], preview.element)),
    messages.element,
    el("div", { class: "pair" }, createPanel("Files", [], files), exportPanel));
  let showController = new AbortController(), shownKey = "";

  /** @param {Manifest} manifest @param {Draft} [draft] What the warnings' buttons change, if anything may be. */
  async function show(manifest, draft) {
    // The notices also depend on the text files.
    setChildrenKeepingFocus(summary, createStatistics(manifest), ...createNotices(manifest, draft));
    messages.show(manifest, draft);
    if (manifest.key === shownKey) return;
    showController.abort();
    const { signal } = (showController = new AbortController());
    shownKey = manifest.key;
    element.hidden = false;
    element.ariaBusy = "true";
    setChildrenKeepingFocus(files, createFileList(manifest, (name) =>
      onDownload(`atlases/${manifest.key}/${encodeURIComponent(name)}`, name)));
    const loads = [() => viewer.show(manifest), () => preview.show(manifest)];
    viewer.onFailure = () => retry(loads[0], signal);
    const loaded = await Promise.all(loads.map((load) => load()));
    if (signal.aborted) return;
    for (const load of loads.filter((_, at) => !loaded[at])) retry(load, signal);
    if (loaded.includes(false)) shownKey = "";
    element.ariaBusy = "false";
  }

  function clear() {
    showController.abort();
    shownKey = "";
    element.hidden = true;
    preview.clear();
  }

  /** Disables downloads while the atlas does not match the form. @param {BakeState} state */
  function setBakeState(state) {
    files.disabled = state !== "ready";
    outdated.hidden = state === "ready" || state === "baking";
  }

  /** @param {View} view */
  function setView(view) {
    viewer.setView(view);
    preview.setView(view);
  }
  return { element, show, clear, setBakeState, setView };
}

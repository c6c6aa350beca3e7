// The Atlas view. Every change goes to the draft, from which the form, the URL and the bake are updated.
/** @import {Link} from "./address.js" */
/** @import {BakeState} from "./bake-bar.js" */
/** @import {Change} from "./draft.js" */
/** @import {createForm} from "../form/form.js" */
/** @import {Font, Job, Manifest, Params, ParamsSchema} from "../types.js" */
import { formatLink, readLink } from "./address.js";
import { Problem } from "../api/client.js";
import { createBakeBar } from "./bake-bar.js";
import { findStoredImages } from "./attachments.js";
import { createRequestBody, getResolvedParams, getStandaloneParams } from "../api/bake-request.js";
import { bake } from "../api/baking.js";
import { getStem, listImages } from "./commands.js";
import { acceptDrops, createButton, el, createEmptyState, getErrorMessage, setChildren } from "../common/dom.js";
import { createDownloads } from "./downloads.js";
import { Draft, setValue } from "./draft.js";
import { createDrops, takeDeferredFiles } from "./drops.js";
import { createExportPanel } from "./export.js";
import { enableMessages } from "../form/boxes.js";
import { getInitialSize } from "../form/font-controls.js";
import { listFontsByName } from "../fonts.js";
import { getCurrentEntry, pushEntry, updateEntry, saveFontSettings } from "./history.js";
import { getJsonWithTimeout, isTransientError, RETRY_MS, runWithTimeout } from "../api/timeouts.js";
import { createMissingNotice } from "./missing-characters.js";
import { formatInactiveSettings } from "./notices.js";
import { createResult } from "./result.js";
import { evaluateRules } from "../form/rules.js";
import { openSaveAs } from "./save-as.js";
import { loadSchema } from "../api/schema.js";
import { createSidebar } from "../form/sidebar.js";

const DEBOUNCE_MS = 200;

/** @param {(link: string) => void} onLink Receives each new URL. */
export function createStudio(onLink) {
  /** @type {ParamsSchema} */
  let schema;
  let /** @type {Draft} */ draft, /** @type {ReturnType<typeof createForm>} */ form;
  /** @type {{manifest: Manifest, params: Params} | undefined} The draft's atlas. `params` need no attachments. */
  let baked;
  /** The entry of the browser's history that the draft belongs to, and the link that was last given to it. */
  let entry = "", link = "";
  let canWrite = false, bakeController = new AbortController(), timer = 0;

  const sidebar = createSidebar(), exportPanel = createExportPanel(), drops = createDrops(() => ({ draft, form }));
  const downloads = createDownloads(() => start());
  const result = createResult(exportPanel.element, (choices) => draft.setView(choices), downloads.download, () => {
    const rules = getRules();
    enableMessages(draft, rules.sent.formats ?? rules.getDefault("/formats", schema.properties?.formats ?? {}));
  });
  const zip = createButton("Download zip", () => {
    if (baked) downloads.download(`atlases/${baked.manifest.key}?archive=zip`, `${getStem(baked.params)}.zip`);
  }, { class: "primary" });
  const saveAs = createButton("Save as…", () => baked && openSaveAs(baked.manifest.key));
  const bar = createBakeBar({
    onCancel() {
      bakeController.abort();
      show("stopped", "Cancelled");
    },
    onRetry() {
      if (canWrite) draft.atlas = undefined; // Bakes it even if it was deleted.
      start();
    },
    tools: [saveAs, zip],
  });
  const waiting = createEmptyState("No atlas yet",
    "Its pages, a live preview and the files to download will appear here.");
  const failureDetails = el("div", { class: "stack" });
  const inactive = el("p", { class: "notice inactive", role: "status" });
  const element = el("div", { class: "studio" }, sidebar.element,
    el("div", { class: "output stack" }, bar.element, downloads.element, ...drops.elements, inactive, failureDetails,
    result.element,
    waiting));

  const getRules = () => evaluateRules(schema, draft);

  /** Whether `other` equals the last published state, ignoring the bake's results. @param {Link} other */
  function isCurrent(other) {
    /** @param {Link} state */
    const formatEdits = (state) => formatLink({ ...state, resolved: undefined, atlas: undefined,
      images: state.images?.map((image) => ({ ...image, storedId: undefined })) });
    return link !== "" && formatEdits(other) === formatEdits(readLink(link));
  }

  function buildForm() {
    draft.params = setValue(draft.params, "/size", draft.params.size ?? getInitialSize(draft.face));
    // Not pruned on an edit, since a fill control keeps its image while another kind of fill is selected.
    const usedImages = listImages(draft.params);
    draft.images = draft.images.filter(({ name }) => usedImages.includes(name));
    form = sidebar.build(schema, draft, canWrite);
    refreshForm();
  }

  function refreshForm() {
    const rules = getRules();
    form.refresh(rules);
    inactive.textContent = formatInactiveSettings(rules.inactive);
  }

  function publish() {
    const state = draft.toLink();
    link = formatLink(state);
    updateEntry(entry, link);
    if (canWrite) saveFontSettings(draft.font.id, formatLink({ ...state, atlas: undefined }));
    onLink(link);
  }

  /** @param {Change} change */
  function onDraftChange(change) {
    if (change === "view") return publish();
    if (change === "replace") buildForm();
    else refreshForm();
    if (change === "edit") sidebar.undo.hidden = true;
    else if (!isCurrent(draft.toLink())) {
      const before = entry;
      entry = pushEntry(entry);
      sidebar.undo.hidden = entry === before;
    }
    publish();
    showPending();
    scheduleBake(DEBOUNCE_MS);
  }

  /** @param {BakeState} state @param {string} text @param {Job} [job] */
  function show(state, text, job) {
    if (state !== "ready") baked = undefined;
    bar.show(state, text, job);
    result.setBakeState(state);
    exportPanel.show(baked?.params, draft, canWrite, getRules().sent);
  }

  function showPending() {
    downloads.clearFailures();
    setChildren(failureDetails);
    show("baking", canWrite ? "Baking…" : "Loading…");
  }

  /** @param {number} delay In milliseconds. */
  function scheduleBake(delay) {
    bakeController.abort();
    clearTimeout(timer);
    timer = setTimeout(runBake, delay);
  }

  function start() {
    showPending();
    scheduleBake(0);
  }

  /** Undefined if the atlas that the address names was deleted. @param {AbortSignal} signal */
  async function loadAtlas(signal) {
    if (!canWrite && !draft.atlas) throw new Error("Baking needs a write token. Baked atlases are under Operations.");
    /** @type {Manifest | null | undefined} Null if it was evicted and has to be baked anew. */
    const stored = !draft.atlas ? null : await getJsonWithTimeout(`atlases/${draft.atlas}`, signal).catch((error) => {
      if (error.status === 410 && canWrite) return null;
      if (error.status !== 404) throw error;
    });
    if (stored === undefined) return undefined;
    if (stored && !canWrite) return { manifest: stored, params: stored.params, resolved: draft.resolved,
      images: draft.images };
    const { sent } = getRules();
    const manifest = await bake(await createRequestBody(sent, draft), signal, (job) => show("baking", "Baking…", job));
    const images = await runWithTimeout(() => findStoredImages(draft.images, listImages(manifest.params)))
      .catch(() => draft.images); // Only another browser needs the ids.
    const params = getStandaloneParams(manifest, sent, draft);
    return { manifest, params, resolved: getResolvedParams(manifest, draft), images };
  }

  async function runBake() {
    const { signal } = (bakeController = new AbortController());
    try {
      const atlas = await loadAtlas(signal);
      signal.throwIfAborted();
      form.showError();
      if (!atlas) return show(canWrite ? "stopped" : "invalid", "This atlas was deleted.");
      [baked, draft.atlas, draft.resolved] = [atlas, atlas.manifest.key, atlas.resolved];
      [draft.images, draft.bakedSize] = [atlas.images, atlas.manifest.sizes[0].pixels];
      publish();
      waiting.hidden = true;
      result.show(atlas.manifest, canWrite ? draft : undefined);
      show("ready", "Ready");
    } catch (error) {
      if (!signal.aborted) showFailure(error);
    }
  }

  /** @param {unknown} error */
  function showFailure(error) {
    if (error instanceof Problem && error.missing.length > 0)
      setChildren(failureDetails, createMissingNotice(error, draft));
    const label = form.showError(error instanceof Problem ? error : undefined);
    if (label) return show("invalid", `Not baked. Check “${label}”.`);
    if (!isTransientError(error)) return show(canWrite ? "failed" : "invalid", getErrorMessage(error));
    show(canWrite ? "failed" : "invalid", `${getErrorMessage(error)} This page keeps trying.`);
    scheduleBake(RETRY_MS);
  }

  /** @param {Font[]} fonts */
  function useFonts(fonts) {
    draft.fonts = fonts;
    refreshForm();
  }

  /** Loads the state from the URL. @param {boolean} writable @param {AbortSignal} signal */
  async function open(writable, signal) {
    const [fonts, parameters] = await Promise.all([listFontsByName(), loadSchema()]);
    signal.throwIfAborted();
    const historyEntry = getCurrentEntry(), requested = readLink(historyEntry.link);
    const font = fonts.find(({ id }) => id === requested.params.font.toLowerCase());
    if (!font) throw new Error("This service does not have the link's font. Upload it, then open the link again.");
    entry = historyEntry.entry;
    sidebar.undo.hidden = true;
    if (writable === canWrite && isCurrent(requested)) {
      // A token may have been given, or the atlas deleted, in the meantime.
      const needsReload = requested.atlas !== draft.atlas ||
        !["baking", "stopped"].includes(bar.element.dataset.state ?? "");
      [draft.atlas, draft.resolved] = [requested.atlas, requested.resolved ?? draft.resolved];
      useFonts(fonts);
      publish();
      if (needsReload) start();
      drops.take(takeDeferredFiles());
      return;
    }
    [schema, canWrite] = [parameters, writable];
    saveAs.hidden = !canWrite;
    const opened = (draft = new Draft(requested, font, fonts, (change) => opened === draft && onDraftChange(change)));
    buildForm();
    result.clear();
    result.setView(draft.view);
    waiting.hidden = false;
    publish();
    start();
    drops.take(takeDeferredFiles());
  }

  acceptDrops(element, element, (files) => canWrite && drops.take(files));
  // Another tab may have added or deleted fonts. On failure the old list is kept.
  addEventListener("focus", () => element.isConnected && listFontsByName().then(useFonts, () => {}));
  return { element, open };
}

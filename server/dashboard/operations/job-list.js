// The list of running and queued jobs, and the list of ended jobs.
/** @import {Labels} from "./list-labels.js" */
/** @import {Act} from "./paged-list.js" */
/** @import {Job} from "../types.js" */
import { listPage } from "../api/client.js";
import { createButton, createChip, el, createId, openDialog, createPanel } from "../common/dom.js";
import { loadSetting, saveSettings } from "./address.js";
import { formatFontName, createTimeLabel } from "./list-labels.js";
import { describeProblem } from "../common/messages.js";
import { createPagedList, deleteIfExists } from "./paged-list.js";
import { formatDuration, formatJobProgress } from "../common/format.js";

/** @typedef {Job & Labels & {finished_at: ?number, name?: ?string, type?: ?string,
 *   sizes?: ?{size: number | string}[]}} Listed */

const QUEUED_PAGE_LENGTH = 10, ENDED_PAGE_LENGTH = 5;

/** @param {Listed} job */
function formatSettings({ name, type, sizes }) {
  const sizeList = sizes?.length && `size ${sizes.map(({ size }) => size).join(", ")}`;
  return [type, sizeList, name !== "atlas" && name].filter(Boolean).map((text) => ` · ${text}`).join("");
}

/** @param {Listed} job */
function formatOutcome(job) {
  if (job.state === "running" || job.state === "queued") return formatJobProgress(job);
  if (job.state === "failed" && job.error) return describeProblem(job.error);
  return job.finished_at && job.created_at ? `After ${formatDuration(Math.max(job.finished_at - job.created_at,
    0))}` : "";
}

/** @param {Listed} first @param {(() => Promise<void>) | false} onCancel */
function createJobRow(first, onCancel) {
  const state = el("span"), outcome = el("p", { class: "muted" }), bar = el("progress", { "aria-label": "Progress" });
  const cancel = onCancel && createButton("Cancel", onCancel, { "aria-label": `Cancel job ${first.key.slice(0, 8)}` });
  const element = el("li", {}, state,
    el("div", { class: "detail" }, el("strong", { dir: "auto" }, formatFontName(first.font)), formatSettings(first),
    outcome),
    bar, el("span", { class: "muted" }, createTimeLabel(first.finished_at ?? first.created_at)),
    el("code", { class: "muted" }, first.key.slice(0, 8)), cancel);
  /** @param {Listed} job */
  function update(job) {
    state.className = `badge ${job.state}`;
    state.textContent = job.state;
    if (outcome.textContent !== formatOutcome(job)) outcome.textContent = formatOutcome(job);
    bar.value = job.progress;
    bar.hidden = job.state !== "running";
  }
  return { element, update };
}

/** @param {Listed} job @returns {Promise<boolean>} */
function confirmForce(job) {
  const dialog = openDialog(`Cancel the bake of ${formatFontName(job.font)}?`,
    el("p", {}, "Someone is waiting for it, such as a build. Their request will fail."),
    el("footer", {}, createButton("Let it run", () => dialog.close()),
      createButton("Cancel it anyway", () => dialog.close("force"), { class: "danger" })));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "force")));
}

/** @param {Listed} job @param {string} [query] @returns {Promise<unknown>} */
const cancelJob = (job, query = "") => deleteIfExists(`jobs/${job.key}${query}`).catch(async (error) => {
  if (error.code === "job_ended") return;
  if (query || !["job_in_use", "job_elsewhere"].includes(error.code)) throw error;
  if (await confirmForce(job)) await cancelJob(job, "?force=true");
});

/** The list is newest first, so running jobs are requested separately and shown at the top of every page.
 * @type {import("./paged-list.js").Read} */
async function readLive(query, signal) {
  const queued = await listPage("jobs", { ...query, state: "queued" }, signal);
  const running = await listPage("jobs", { q: query.q, state: "running", limit: "1000" }, signal);
  const waiting = queued.items.filter((job) => !running.items.some(({ key }) => key === job.key));
  // An empty later page is returned empty, so that the list goes back one page.
  return { items: query.cursor && queued.items.length === 0 ? [] : [...running.items, ...waiting], next: queued.next };
}

/** @param {boolean} canWrite @param {Act} act */
export function createLiveJobs(canWrite, act) {
  /** The keys of jobs with a pending cancellation, so that a second click opens no second dialog. */
  const cancelling = new Set();
  /** @param {Listed} job */
  async function cancel(job) {
    if (cancelling.has(job.key)) return;
    cancelling.add(job.key);
    await act(() => cancelJob(job).finally(() => cancelling.delete(job.key)));
  }
  const list = createPagedList({
    noun: "jobs", className: "jobs", pageLength: QUEUED_PAGE_LENGTH, act,
    empty: el("p", { class: "muted" }, "Nothing is running or waiting."),
    read: readLive,
    freezesOnHover: true,
    identity: (job) => job.key,
    createRow: (job) => createJobRow(job, canWrite && (() => cancel(job))),
  });
  return { element: createPanel("Jobs", list.tools, list.element), refresh: list.refresh };
}

/** @param {Act} act */
export function createEndedJobs(act) {
  let state = ["cancelled", "done"].find((it) => it === loadSetting("ended")) ?? "failed";
  const list = createPagedList({
    noun: "ended jobs", className: "jobs", pageLength: ENDED_PAGE_LENGTH, act,
    empty: el("p", { class: "muted" }, "There are none."),
    read: (query, signal) => listPage("jobs", { ...query, state }, signal),
    identity: (job) => `${job.key} ${job.finished_at}`,
    createRow: (job) => createJobRow(job, false),
  });
  const name = createId();
  const choices = ["Failed", "Cancelled", "Done"].map((label) =>
    createChip(label, el("input", { type: "radio", name, checked: label.toLowerCase() === state, change() {
      state = label.toLowerCase();
      saveSettings({ ended: state === "failed" ? "" : state });
      list.goToFirstPage();
    } })));
  const filter = el("div", { class: "chips", role: "radiogroup", "aria-label": "How they ended" }, ...choices);
  return { element: createPanel("Ended jobs", [...list.tools, filter], list.element), refresh: list.refresh };
}

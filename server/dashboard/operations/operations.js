// The Operations view: the service's statistics, jobs and atlases.
import { tokenEvents } from "../api/client.js";
import { createAtlasList } from "./atlas-list.js";
import { createAlert, el, createStatistic, setChildren, getErrorMessage } from "../common/dom.js";
import { createEndedJobs, createLiveJobs } from "./job-list.js";
import { getJsonWithTimeout } from "../api/timeouts.js";
import { formatBytes, formatCount, formatDuration, formatNumber, formatPercent } from "../common/format.js";

const REFRESH_MS = 2000;
/** A list is reloaded when its statistics change, and at this interval for other changes, such as a new name. */
const RELOAD_MS = 60_000;
/** After this time without a response, the view is marked as stale. */
const STALE_AFTER_MS = 5000;

/** @param {any} status */
function createStatusStatistics({ queue, cache, fonts, store }) {
  const requests = cache.hits + cache.misses;
  return [
    createStatistic("Running", formatNumber(queue.running), `of ${formatCount(queue.workers, "worker")}`),
    createStatistic("Queued", formatNumber(queue.queued), `capacity ${formatNumber(queue.capacity)}`),
    createStatistic("Failed", formatNumber(queue.failed),
      `${formatNumber(queue.done)} done, ${formatNumber(queue.cancelled)} cancelled`),
    createStatistic("Hit rate", requests ? formatPercent(cache.hits / requests) : "–", `of ${formatCount(requests,
      "request")}`),
    createStatistic("Cache", formatBytes(cache.bytes - cache.named_bytes),
      `of ${formatBytes(cache.limit)}; ${formatNumber(cache.atlases)} baked`,
      cache.named_bytes > 0 && `; ${formatBytes(cache.named_bytes)} more named`),
    createStatistic("Fonts", formatNumber(fonts.count), `${formatBytes(fonts.bytes)}${store.damaged
      ? `; ${store.damaged} damaged` : ""}`),
  ];
}

/** Returns a function that calls `refresh` only if its arguments have changed. @param {() => Promise<void>} refresh */
function refreshOnChange(refresh) {
  let seen = "", readAt = 0;
  return async (/** @type {unknown[]} */ ...statistics) => {
    if (statistics.join() === seen && Date.now() - readAt < RELOAD_MS) return;
    await refresh();
    [seen, readAt] = [statistics.join(), Date.now()];
  };
}

/** Polls until `signal` is aborted. @param {boolean} canWrite @param {AbortSignal} signal */
export function createOperationsView(canWrite, signal) {
  const connection = el("p", { class: "notice error", role: "alert" }), action = createAlert();
  const subtitle = el("p", { class: "muted" }), statistics = el("dl", { class: "figures" });
  const live = createLiveJobs(canWrite, act), ended = createEndedJobs(act), atlases = createAtlasList(canWrite, act);
  const [followLive, followEnded, followAtlases] = [live, ended, atlases].map((list) => refreshOnChange(list.refresh));
  const view = el("div", { class: "view operations" },
    el("header", {}, el("div", {}, el("h1", { tabindex: -1 }, "Operations"), subtitle)),
    el("div", { class: "stack banners" }, connection, action.element),
    statistics, live.element, atlases.element, ended.element);
  /** Counts the user's actions and the outages, after which every list is read again. */
  let epoch = 0, shownAt = "";

  /** @type {import("./paged-list.js").Act} */
  async function act(change) {
    await action.attempt(change);
    epoch++;
    await check();
  }

  async function refresh() {
    const status = await getJsonWithTimeout("status", signal), { queue, cache } = status;
    if ((status.access === "write") !== canWrite) tokenEvents.dispatchEvent(new Event("rejected"));
    subtitle.textContent =
      `Version ${status.version}, up for ${formatDuration(status.uptime)}. Counts are since its start.`;
    setChildren(statistics, ...createStatusStatistics(status));
    const ends = [epoch, queue.done, queue.failed, queue.cancelled];
    await Promise.all([followLive(ends, queue.queued, queue.running && Date.now()), followEnded(ends),
      followAtlases(epoch, cache.atlases, cache.evicted, cache.bytes)]);
    shownAt = new Date().toLocaleTimeString("en", { hourCycle: "h23" });
  }

  /** @param {string} message Empty if there is none. */
  function showConnectionError(message) {
    const text = message && `${message} This page keeps trying${shownAt && `, and shows the state of ${shownAt}`}.`;
    if (connection.textContent !== text) connection.textContent = text;
    view.classList.toggle("stale", message !== "");
  }

  async function check() {
    const timer = setTimeout(() => showConnectionError("The service does not answer."), STALE_AFTER_MS);
    await refresh().then(() => showConnectionError(""), (error) => {
      epoch++;
      showConnectionError(getErrorMessage(error));
    });
    clearTimeout(timer);
  }

  async function poll() {
    while (!signal.aborted) {
      if (!document.hidden) await check();
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
  }
  poll();
  return view;
}

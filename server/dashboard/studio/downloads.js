// Downloads, with a line for each that is slow or has failed. A plain link could not carry the token.
import { Problem, request } from "../api/client.js";
import { createButton, el, getErrorMessage, saveBlob } from "../common/dom.js";
import { TIMEOUT_MS } from "../api/timeouts.js";

/** A download that ends sooner shows no line. */
const PROGRESS_DELAY_MS = 400;
/** An evicted atlas is baked again before its first byte is sent. */
const FIRST_BYTE_MS = 4 * TIMEOUT_MS;

/** Aborts after a period without data. @param {string} path @param {AbortController} controller */
async function receive(path, controller) {
  const abortOnTimeout = () => controller.abort(new Error("The service stopped sending it."));
  let timer = setTimeout(abortOnTimeout, FIRST_BYTE_MS);
  const watch = new TransformStream({ transform(chunk, stream) {
    clearTimeout(timer);
    timer = setTimeout(abortOnTimeout, TIMEOUT_MS);
    stream.enqueue(chunk);
  } });
  try {
    const { body, headers } = await request(path, { signal: controller.signal });
    return await new Response(body?.pipeThrough(watch), { headers }).blob();
  } catch (error) {
    throw error instanceof Problem ? error : controller.signal.reason ?? new Error("The connection broke off.");
  } finally {
    clearTimeout(timer);
  }
}

/** @param {() => void} onGone Called when the service no longer has the atlas. */
export function createDownloads(onGone) {
  const element = el("ul", { class: "uploads downloads", "aria-live": "polite" });
  const running = new Set();

  function clearFailures() {
    for (const line of element.querySelectorAll(".error")) line.remove();
  }

  /** @param {string} path @param {string} name */
  async function download(path, name) {
    if (running.has(path)) return;
    running.add(path);
    clearFailures();
    const controller = new AbortController();
    const line = el("li", { class: "notice row" }, `Downloading ${name}…`,
      createButton("Stop", () => controller.abort("stopped"),
      { class: "quiet", "aria-label": `Stop downloading ${name}` }));
    const timer = setTimeout(() => element.append(line), PROGRESS_DELAY_MS);
    try {
      saveBlob(await receive(path, controller), name);
    } catch (error) {
      if (error instanceof Problem && (error.status === 404 || error.status === 410)) onGone();
      else if (error !== "stopped") element.append(createFailureRow(path, name, error));
    }
    clearTimeout(timer);
    line.remove();
    running.delete(path);
  }

  /** @param {string} path @param {string} name @param {unknown} error */
  const createFailureRow = (path, name, error) => el("li", { class: "notice error row" },
    `${name} was not downloaded. ${getErrorMessage(error)}`, createButton("Try again", () => download(path, name)));
  return { element, download, clearFailures };
}

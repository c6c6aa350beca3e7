// Request timeouts, and the classification of transient errors.
import { getJson, Problem } from "./client.js";

export const RETRY_MS = 2000;
/** The maximum time without a response. */
export const TIMEOUT_MS = 15_000;
/** The minimum upload rate that the timeout allows for. */
const BYTES_PER_MS = 20;

/** The service is down, busy or starting, or a proxy cannot reach it. @param {unknown} error */
export const isTransientError = (error) => error instanceof Problem && [0, 429, 502, 503, 504].includes(error.status);

/**
 * Runs an action. On timeout, aborts its signal and rejects with a Problem of status 0.
 * @template T @param {(controller: AbortSignal) => Promise<T>} action @param {number} [sentBytes] @returns {Promise<T>}
 */
export function runWithTimeout(action, sentBytes = 0) {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Problem({ status: 0, detail: "The service does not answer." }));
      controller.abort();
    }, TIMEOUT_MS + sentBytes / BYTES_PER_MS);
    action(controller.signal).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** @param {string} path @param {AbortSignal} signal */
export const getJsonWithTimeout = (path, signal) => runWithTimeout((controller) =>
  getJson(path, AbortSignal.any([signal, controller])));

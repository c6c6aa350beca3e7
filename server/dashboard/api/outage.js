// Detects an outage of the service, and polls until it ends.
import { Problem } from "./client.js";
import { getJsonWithTimeout, RETRY_MS } from "./timeouts.js";

/** A network error, a timeout or a proxy's gateway error. @param {unknown} error */
export const isOutage = (error) => error instanceof Problem && [0, 502, 504].includes(error.status);

/** @type {Promise<void> | undefined} */
let waiting;

async function poll() {
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (await getJsonWithTimeout("status", new AbortController().signal).then(() => false, isOutage));
  waiting = undefined;
}

/** Resolves once the service responds again. All callers share one polling loop. */
export const waitForService = () => (waiting ??= poll());

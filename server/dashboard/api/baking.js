// Submits a bake and polls its job.
/** @import {Job, Manifest} from "../types.js" */
import { Problem, deleteResource, request } from "./client.js";
import { getJsonWithTimeout, runWithTimeout } from "./timeouts.js";
import { loadSchema } from "./schema.js";

const WAIT_SECONDS = 0.3, MISSING_WAIT_SECONDS = 10;

/** Jobs that this page cancelled. A later request for the same atlas may have joined one just before it ended. */
const cancelledKeys = new Set();

/** The approximate size in bytes. @param {string | FormData} body */
const getBodySize = (body) => (typeof body === "string" ? body.length : new Blob([...body.values()]).size);

/** @param {Job} job @param {AbortSignal} signal @param {(job: Job) => void} onProgress */
async function pollJob(job, signal, onProgress) {
  try {
    while (job.state === "queued" || job.state === "running") {
      signal.throwIfAborted();
      onProgress(job);
      job = await getJsonWithTimeout(`jobs/${job.key}?wait=${WAIT_SECONDS}`, signal);
    }
    return job;
  } catch (error) {
    if (signal.aborted) {
      cancelledKeys.add(job.key);
      deleteResource(`jobs/${job.key}`).catch(() => {}); // Fails if the job has ended, or another client waits for it.
    }
    throw error;
  }
}

/**
 * The signal cancels the job.
 * @param {string | FormData} body @param {AbortSignal} signal @param {(job: Job) => void} onProgress
 * @returns {Promise<Manifest>}
 */
export async function bake(body, signal, onProgress, waitSeconds = WAIT_SECONDS) {
  signal.throwIfAborted();
  // Not aborted by the signal, since only the response identifies the job to cancel.
  const { status, reply } = await runWithTimeout(async (timeoutSignal) => {
    const response = await request(`atlases?wait=${waitSeconds}`, { method: "POST", body, signal: timeoutSignal });
    return { status: response.status, reply: await response.json() };
  }, getBodySize(body));
  if (status !== 202) return reply;
  const job = await pollJob(reply, signal, onProgress).catch((error) => {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  });
  if (!job) return bake(body, signal, onProgress); // The job is unknown, as after a reset of the store.
  // Only the response to a POST has the text files' warnings and source locations. It is now a cache hit.
  if (job.state === "done" && body instanceof FormData) return bake(body, signal, onProgress);
  if (job.state === "done") return getJsonWithTimeout(`atlases/${job.key}`, signal);
  if (job.state === "cancelled" && cancelledKeys.delete(job.key)) return bake(body, signal, onProgress);
  // A job's error does not list the missing characters, but the response to a POST does. Such a bake fails early.
  if (job.error?.code === "missing_characters" && waitSeconds === WAIT_SECONDS)
    return bake(body, signal, onProgress, MISSING_WAIT_SECONDS);
  throw job.state === "failed" && job.error ? new Problem(job.error) : new Error("Someone else cancelled this bake.");
}

/** Derived from the file names, since `params` omits default formats. @param {Manifest} manifest */
export async function getFormats({ files, sizes, pages, params }) {
  const { properties, "x-suffixes": suffixes } = await loadSchema();
  const names = new Set(files.map((file) => file.name));
  const stems = [sizes[0].stem, pages[0].file.replace(/\.\w+$/, ""), params.name ?? properties?.name.default];
  return Object.entries(suffixes)
    .filter(([, suffix]) => stems.some((stem) => names.has(stem + suffix))).map(([format]) => format);
}

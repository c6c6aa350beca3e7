// Runs a request in a child process, so that a bake cannot block, terminate or print in the caller's process, can be
// aborted, and releases its memory, which a WebAssembly module never does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";

import { createError } from "./error.js";

const COMMAND = fileURLToPath(new URL("bin/fontbake.js", import.meta.url));

let freeSlotCount = availableParallelism();
/** @type {Set<() => void>} In arrival order. */
const waiters = new Set();

/**
 * Waits until fewer bakes run than there are cores.
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
async function acquireSlot(signal) {
  signal?.throwIfAborted();
  if (freeSlotCount > 0) {
    freeSlotCount--;
    return;
  }
  return new Promise((resolve, reject) => {
    const start = () => {
      signal?.removeEventListener("abort", onAbort);
      resolve();
    };
    const onAbort = () => {
      waiters.delete(start);
      reject(signal?.reason);
    };
    waiters.add(start);
    signal?.addEventListener("abort", onAbort, { once: true });
  });
}

function releaseSlot() {
  const [next] = waiters;
  if (!next) {
    freeSlotCount++;
    return;
  }
  waiters.delete(next);
  next();
}

/**
 * @param {Buffer} request
 * @param {string} cwd
 * @param {AbortSignal} [signal]
 */
async function runChild(request, cwd, signal) {
  // The child must not inherit the caller's loaders or debugger, and in Electron execPath must run as Node.js.
  const env = { ...process.env, NODE_OPTIONS: "", ELECTRON_RUN_AS_NODE: "1" };
  const child = spawn(process.execPath, [COMMAND, "call"], { cwd, env, signal, windowsHide: true });
  const closed = once(child, "close");
  /** @type {Buffer[]} */
  const output = [];
  let stderrText = "";
  // A child that could not start may have no streams. A write error means that it exited; its status is reported.
  child.stdout?.on("data", (chunk) => output.push(chunk));
  child.stderr?.setEncoding("utf8").on("data", (text) => (stderrText += text));
  child.stdin?.on("error", () => {}).end(request);
  const [status, exitSignal] = await closed;
  if (status !== 0) throw new Error(`it exited with ${exitSignal ?? `status ${status}`} ${stderrText}`.trim());
  return Buffer.concat(output);
}

/**
 * Returns the reply.
 * @param {Buffer} request
 * @param {AbortSignal} [signal]
 */
export async function callProgram(request, signal) {
  const cwd = process.cwd();
  await acquireSlot(signal);
  try {
    return await runChild(request, cwd, signal);
  } catch (error) {
    signal?.throwIfAborted();
    const cause = /** @type {Error} */ (error).message;
    throw createError("internal", `the bake's process failed: ${cause}`);
  } finally {
    releaseSlot();
  }
}

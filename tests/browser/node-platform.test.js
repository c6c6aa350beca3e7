// The rename of lib/platform/node.js, without WebAssembly: the library runs here against a mock of node:fs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const source = readFileSync(new URL("../../lib/platform/node.js", import.meta.url), "utf8");

/** Renames a file while the first failureCount attempts fail with errorCode. Sleeps are summed, and take no time. */
function renameWithFailures(platform, errorCode, failureCount) {
  const result = { attemptCount: 0, sleptMs: 0, error: undefined };
  const renameSync = () => {
    if (++result.attemptCount <= failureCount) throw Object.assign(new Error(errorCode), { code: errorCode });
  };
  const context = {
    mergeInto: Object.assign,
    LibraryManager: { library: {} },
    require: () => ({ renameSync }),
    process: { platform, env: {} },
    Atomics: { wait: (array, index, value, timeoutMs) => (result.sleptMs += timeoutMs) },
    ERRNO_CODES: { [errorCode]: errorCode },
    FS: { ErrnoError: Error },
    SYSCALLS: {},
    ENV: {},
  };
  runInNewContext(source, context);
  context.LibraryManager.library.$adaptRuntime();
  try {
    context.FS.rename("draft", "atlas.png");
  } catch (error) {
    result.error = error.message;
  }
  return result;
}

for (const errorCode of ["EPERM", "EACCES", "EBUSY"]) {
  test(`a rename is retried after ${errorCode} on Windows`, () => {
    const { attemptCount, error } = renameWithFailures("win32", errorCode, 3);
    assert.equal(error, undefined);
    assert.equal(attemptCount, 4);
  });
}

test("a rename that keeps failing reports its error after about 10 seconds", () => {
  const { sleptMs, error } = renameWithFailures("win32", "EPERM", Infinity);
  assert.equal(error, "EPERM");
  assert.equal(Math.round(sleptMs / 1000), 10);
});

test("other errors and other systems are not retried", () => {
  assert.equal(renameWithFailures("win32", "ENOENT", 1).error, "ENOENT");
  assert.equal(renameWithFailures("linux", "EPERM", 1).error, "EPERM");
});

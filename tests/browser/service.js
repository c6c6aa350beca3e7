// Runs the real daemon on a free loopback port.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const buildDirectory = process.env.FONTBAKE_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));

/** The path of the installed font file of that name. */
export function findFont(name) {
  const [path] = execFileSync("find", ["/usr/share/fonts", "-name", name], { encoding: "utf8" }).split("\n");
  if (!path) throw new Error(`${name} is not installed`);
  return path;
}

/** Returns `{url, stop, signal}`. The store starts empty. */
export const startService = (...flags) => start([], flags);

/** On one core and without SIMD, so that a large bake lasts long enough to be watched on any machine. */
export function startSlowService(...flags) {
  const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  return start(["FONTBAKE_SIMD=scalar", "taskset", "-c", core], flags);
}

async function start(prefix, flags) {
  const data = mkdtempSync(join(tmpdir(), "fontbake-"));
  const command = [join(buildDirectory, "fontbaked"), "--listen", "127.0.0.1:0", "--data", data, ...flags];
  const daemon = spawn("env", [...prefix, ...command]);
  const closed = once(daemon, "close");
  let log = "";
  daemon.stderr.on("data", (text) => (log += text));
  const stop = async () => {
    daemon.kill("SIGKILL");
    await closed;
    rmSync(data, { recursive: true });
  };
  const signal = (name) => daemon.kill(name);
  for await (const line of createInterface(daemon.stdout)) return { url: line.split(" ").at(-1), stop, signal };
  await stop();
  throw new Error(`the daemon did not start: ${log}`);
}

// Starts the machine's Chromium, with WebGL2 in software. CHROMIUM names another program than the one on PATH.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    chromiumSandbox: process.getuid() !== 0, // It cannot start as root.
    args: [
      "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic",
      // SwiftShader is for WebGL alone: painting the whole page through it takes five times as long.
      "--disable-gpu-compositing", "--disable-gpu-rasterization",
    ],
  });
}

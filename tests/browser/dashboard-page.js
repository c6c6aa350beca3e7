// Drives the dashboard as a user does.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { buildDirectory, findFont } from "./service.js";

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Runs `body` on a new page, and fails if a script threw or the policy blocked anything. */
export async function withPage(browser, url, body) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 1000 },
    permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage(), errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
  try {
    await page.goto(url);
    await body(page);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

export const waitForState = (page, name) => page.waitForSelector(`.bake-bar[data-state=${name}]`);
export const getField = (page, pointer) => page.locator(`[data-pointer="${pointer}"]`);
export const getInput = (page, pointer) => getField(page, pointer).locator("[aria-describedby]");
export const openSection = (page, title) => page.locator("summary", { hasText: title }).click();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
export const getLinkQuery = (page) => new URLSearchParams(page.url().split("?")[1]);

/** Waits until the atlas is shown, and returns its key. */
export async function waitUntilReady(page) {
  await waitForState(page, "ready");
  await page.waitForSelector(".result[aria-busy=false]");
  // The canvases learn their sizes in one frame, and are drawn by the next.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return getLinkQuery(page).get("atlas");
}

export async function upload(page, file) {
  await page.setInputFiles(".fonts .drop input", typeof file === "string" ? findFont(file) : file);
  return waitUntilReady(page);
}

/** Drops files, given as `{name: bytes or text}`, as from a file manager. */
export async function drop(locator, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
  const dataTransfer = await locator.evaluateHandle((_, entries) => {
    const transfer = new DataTransfer();
    for (const [name, base64] of entries)
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    return transfer;
  }, entries);
  await locator.dispatchEvent("drop", { dataTransfer });
}

/** Copies both commands, runs them in `cwd`, and checks that each bakes the atlas. */
export async function assertCommandsBake(page, key, cwd, variables = {}) {
  const env = { PATH: `${buildDirectory}:${process.env.PATH}`, ...variables };
  const shell = (command) => promisify(execFile)("sh", ["-c", command], { cwd, env });
  for (const [kind, unpack] of [["curl", "python3 -m zipfile -e atlas.zip atlas"], ["fontbake bake", "true"]]) {
    await choose(page, kind);
    await press(page, "Copy");
    await page.getByText("Copied").waitFor();
    await shell(await page.evaluate(() => navigator.clipboard.readText()));
    const { stdout } = await shell(`${unpack} && cat atlas/atlas.manifest.json && rm -rf atlas atlas.zip`);
    assert.equal(JSON.parse(stdout).key, key, kind);
  }
}

export async function assertAccessible(page) {
  await page.evaluate(axe);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    assert.deepEqual(violations.filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${colorScheme} ${id}: ${node.html}`)), []);
  }
}

/** How many pixels have that red, green, blue and, if it is given, alpha. */
export function countInPng(page, file, color) {
  return page.evaluate(async ([png, expected]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return data.filter((_, at) => at % 4 === 0 && expected.every((value, step) => data[at + step] === value)).length;
  }, [file.toString("base64"), color]);
}

/** The same for an element, as it is on the screen. */
export const countPixels = async (locator, color) => countInPng(locator.page(), await locator.screenshot(), color);

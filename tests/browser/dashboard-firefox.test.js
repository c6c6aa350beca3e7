// The dashboard's main paths in Firefox, behind the shipped nginx configuration with TLS, a path prefix and a token.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchFirefox } from "../support/firefox.js";
import { startNginx } from "./nginx.js";
import { findFont, startService } from "./service.js";

const PREFIX = "/tools/fonts/", TOKEN = "0123456789abcdef0123456789abcdef";

/** Runs in the page. */
async function countOrange(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)
    .filter((pixel) => pixel === 0xff3264c8).length;
}

test("the dashboard in Firefox, behind nginx", { timeout: 300000 }, async (t) => {
  const directory = mkdtempSync(join(tmpdir(), "fontbake-")), running = [];
  t.after(async () => {
    await Promise.all(running.map((it) => (it.stop ?? it.close)()));
    rmSync(directory, { recursive: true, maxRetries: 10 });
  });
  const track = (it) => (running.push(it), it);
  writeFileSync(join(directory, "tokens"), `write ${TOKEN}\n`, { mode: 0o600 });
  const service = track(await startService("--tokens", join(directory, "tokens")));
  const nginx = track(await startNginx(directory, service.url, PREFIX)), tab = track(await launchFirefox(directory));
  const get = (path) => fetch(`${service.url}/v1/${path}`, { headers: { Authorization: `Bearer ${TOKEN}` } });

  /** Waits until the atlas is shown, and returns its manifest. */
  async function waitUntilReady() {
    await tab.find(".bake-bar[data-state=ready] ~ .result[aria-busy=false]");
    await tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const key = await tab.evaluate(() => new URLSearchParams(location.hash.split("?")[1]).get("atlas"));
    return (await get(`atlases/${key}`)).json();
  }

  await t.test("signs in, uploads and tunes", async () => {
    await tab.resize(1400, 1000);
    await tab.goto(nginx.url.slice(0, -1)); // nginx adds the slash.
    await tab.type("input[type=password]", `${TOKEN}\uE007`);
    await tab.chooseFile(".fonts .drop input", findFont("Roboto-Regular.ttf"));
    assert.equal((await waitUntilReady()).glyph_count, 95);
    await tab.type("[data-pointer='/size'] input[type=text]", "48");
    await tab.click("summary", "Colour and effects");
    await tab.type("[data-pointer='/color'] input[type=text]", "#c86432");
    const { params } = await waitUntilReady();
    assert.deepEqual(params, { font: params.font, size: 48, color: "#c86432" });
  });

  await t.test("draws the page and the preview", async () => {
    for (const stage of [".stage", ".preview-stage"])
      assert.ok(await tab.evaluate(countOrange, await tab.screenshot(stage)) > 1000, stage);
  });

  await t.test("keeps a translation file across a reload", async () => {
    writeFileSync(join(directory, "de.txt"), "Größe");
    await tab.chooseFile("[data-pointer='/translations'] input[type=file]", join(directory, "de.txt"));
    await tab.find("[data-pointer='/translations']", "de.txt");
    const { key, glyph_count: count } = await waitUntilReady();
    assert.equal(count, 97);
    await tab.reload();
    await tab.find("[data-pointer='/translations']", "de.txt");
    assert.equal((await waitUntilReady()).key, key);
  });

  await t.test("downloads the zip, and gives commands with the prefix", async () => {
    const zip = Buffer.from(await (await get(`atlases/${(await waitUntilReady()).key}?archive=zip`)).arrayBuffer());
    await tab.click("button", "Download zip");
    const path = join(directory, "atlas.zip");
    for (let tries = 0; tries < 600 && !(existsSync(path) && statSync(path).size >= zip.length); tries++)
      await sleep(50);
    assert.ok(readFileSync(path).equals(zip));
    await tab.find("pre", `${nginx.url}v1/atlases`);
  });

  await t.test("keeps the prefix in a Location", async () => {
    const location = await tab.evaluate(async (token, font) => (await fetch("v1/atlases?wait=0", { method: "POST",
      headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify({ font }) })).headers.get("Location"),
    TOKEN, (await waitUntilReady()).params.font);
    assert.ok(location.startsWith(`${nginx.url}v1/`), location);
  });

  await t.test("opens a stored atlas from Operations", async () => {
    await tab.click("#to-operations");
    await tab.click("main a[href*='atlas=']");
    assert.ok((await waitUntilReady()).glyph_count >= 95);
  });

  await t.test("throws nothing, and asks for nothing outside the prefix", () => {
    assert.deepEqual(tab.errors, []);
    const paths = readFileSync(join(directory, "access.log"), "utf8").match(/(?<="[A-Z]+ )\/\S*/g);
    assert.deepEqual(paths.filter((path) => !path.startsWith(PREFIX)), [PREFIX.slice(0, -1)]);
  });
});

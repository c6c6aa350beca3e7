// How the dashboard identifies files, shares them through the service, and offers them for an offline build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { formatLink } from "../../server/dashboard/studio/address.js";
import { launchChromium } from "../support/chromium.js";
import {
  choose, drop, getField, openSection, press, waitForState, waitUntilReady, withPage,
} from "./dashboard-page.js";
import { buildDirectory, findFont, startService } from "./service.js";

const [service, browser] = await Promise.all([startService(), launchChromium()]);
after(() => Promise.all([browser.close(), service.stop()]));

const ROBOTO = "Roboto-Regular.ttf";
const readExample = (path) => readFileSync(new URL(`../../examples/${path}`, import.meta.url));
const HEART = readExample("icons/heart.png");
const call = (path, method, body) => fetch(`${service.url}/v1/${path}`, { method, body });
const { id: roboto } = await (await call(`fonts?file_name=${ROBOTO}`, "POST", readFileSync(findFont(ROBOTO)))).json();
const getManifest = async (page) => (await call(`atlases/${await waitUntilReady(page)}`)).json();
const getParams = async (page) => (await getManifest(page)).params;
const hash = (bytes) => createHash("sha256").update(bytes).digest("hex");

async function storeInput(kind, bytes) {
  await call(`inputs/${hash(bytes)}?kind=${kind}`, "PUT", bytes);
  return hash(bytes);
}

async function addFiles(page, files) {
  await drop(page.locator(".output"), files);
  await page.locator(".sidebar").getByText(Object.keys(files)[0].replace(/\.\w+$/, "")).first()
    .waitFor({ state: "attached" });
}

const openAtlas = (params, body) =>
  withPage(browser, `${service.url}/${formatLink({ params: { font: roboto, size: 12, ...params } })}`, async (page) => {
    await waitUntilReady(page);
    await body(page);
  });

test("a renamed file is read again, and files of other kinds are rejected by name", () => openAtlas({}, async (page) =>
  {
  for (const name of ["old.txt", "new.json"]) await addFiles(page, { [name]: '{"Я": "Ж"}' });
  assert.equal((await getParams(page)).charset.ranges, "20-7e,416");
  await drop(page.locator(".output"), { "photo": [0xff, 0xd8, 0xff, 0xe0], "logo.svg": "<?xml?>", "all.zip": "PK" });
  assert.match(await page.locator(".output > .error:not(:empty)").textContent(),
    /^photo is an image.* logo\.svg is an image.* all\.zip is an archive/);
  await drop(page.locator(".output"), { "old.pfb": "Truncated" });
  await page.locator(".uploads .error", { hasText: "old.pfb" }).waitFor();
  assert.deepEqual(await getField(page, "/translations").locator("li bdi").allTextContents(), ["new.json"]);

  await press(page, "Remove new.json");
  await addFiles(page, { "table.csv": 'key,"Russian, formal",el\nyes,Да,Ναι\n' });
  await page.locator("option[value='\"Russian, formal\"']").waitFor({ state: "attached" });
  await page.getByLabel("Columns", { exact: true }).fill("Russian, formal");
  assert.equal((await getParams(page)).charset.ranges, "20-7e,414,430");
}));

test("plain text that needs shaping is never offered it", async () => {
  const font = (await (await call("fonts", "POST", readFileSync(findFont("DejaVuSans.ttf")))).json()).id;
  await openAtlas({ font }, async (page) => {
    await addFiles(page, { "arabic.txt": "مرحبا" });
    await page.getByLabel("Shape its entries").check();
    await waitForState(page, "invalid");
    await page.getByLabel("Take only its characters").check();
    await waitUntilReady(page);
    assert.deepEqual(await page.locator("[data-code=needs_shaping] button").allTextContents(), ["Edit the strings"]);
  });
});

test("an icon leaves a style's image alone, and another browser can edit both", () => openAtlas({}, async (page) => {
  await openSection(page, "Start from a style");
  await press(page, "candy");
  await getField(page, "/color").locator(".image img").waitFor({ state: "attached" });
  await drop(page.locator(".output"), { "stripes.png": HEART });
  await page.getByLabel("Remove icon 1").waitFor();
  const expectedImages = [hash(readExample("styles/stripes.png")), hash(HEART)];
  const listImages = ({ color, icons }) => [color.image, icons[0].image];
  assert.deepEqual(listImages(await getParams(page)), expectedImages);
  await withPage(browser, page.url(), async (other) => {
    await openSection(other, "Icons");
    await getField(other, "/icons").getByLabel("Height").fill("9");
    await openSection(other, "Colour and effects");
    for (const name of ["Gradient", "Image"]) await getField(other, "/color").getByRole("radio", { name }).check();
    const params = await getParams(other);
    assert.deepEqual(listImages(params), expectedImages);
    assert.equal(params.icons[0].height, 9);
  });
}));

test("the download of an atlas with a lock and an icon builds offline", async (t) => {
  const directory = mkdtempSync(join(tmpdir(), "fontbake-"));
  t.after(() => rmSync(directory, { recursive: true }));
  copyFileSync(findFont(ROBOTO), join(directory, ROBOTO));
  const icons = [{ image: await storeInput("image", HEART), code: "E000" }];
  const { key } = await (await call("atlases", "POST",
    JSON.stringify({ font: roboto, size: 12, stable: true, charset: { text: "xyz" } }))).json();
  const lock = await storeInput("lock", Buffer.from(await (await call(`atlases/${key}/atlas.lock`)).arrayBuffer()));
  await openAtlas({ icons, lock }, async (page) => {
    const { pages: [{ file }], files } = await getManifest(page);
    await choose(page, "fontbake bake");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download with its files")]);
    execFileSync("python3", ["-m", "zipfile", "-e", await download.path(), directory]);
    for (const command of [await page.getByLabel("Text to copy").textContent(), "rm -r atlas; fontbake build"]) {
      execFileSync("sh", ["-c", command],
        { cwd: directory, env: { PATH: `${buildDirectory}:${process.env.PATH}` }, stdio: "pipe" });
      assert.equal(hash(readFileSync(join(directory, "atlas", file))), files.find(({ name }) => name === file).sha256);
    }
  });
});

test("a .bmfc on the first screen keeps its icon's metrics, also after an outage", () =>
  withPage(browser, service.url, async (page) => {
    const bmfc = 'fontName=Roboto\nfontSize=20\nchars=65-70\noutBitDepth=32\nicon="art\\Heart.png",57344,3,0,5\n';
    await drop(page.locator(".fonts"), { "title.bmfc": bmfc, "heart.png": HEART });
    await page.getByText("title.bmfc has settings").waitFor();
    await page.route(/v1\/imports/, (route) => route.abort(), { times: 1 });
    await page.getByRole("link", { name: "Roboto Regular" }).click();
    await press(page, "Use these settings");
    await page.locator("dialog").waitFor({ state: "detached" });
    const { icons: [icon] } = await getParams(page);
    assert.equal(icon.offset[0], 3);
    assert.equal(icon.advance, HEART.readUInt32BE(16) + 5); // The PNG's width.
  }));

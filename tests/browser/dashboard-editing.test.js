// Values are read as the user means them, and settings survive edits and reloads.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { formatLink } from "../../server/dashboard/studio/address.js";
import { launchChromium } from "../support/chromium.js";
import {
  choose, countPixels, drop, getField, getInput, openSection, press, waitForState, waitUntilReady, withPage,
} from "./dashboard-page.js";
import { findFont, startService } from "./service.js";

const [service, browser] = await Promise.all([startService(), launchChromium()]);
after(() => Promise.all([browser.close(), service.stop()]));

const HEART = readFileSync(new URL("../../examples/icons/heart.png", import.meta.url));
const storeFont = async (name) =>
  (await (await fetch(`${service.url}/v1/fonts`, { method: "POST", body: readFileSync(findFont(name)) })).json()).id;
const roboto = await storeFont("Roboto-Regular.ttf");
const getManifest = async (page) => (await fetch(`${service.url}/v1/atlases/${await waitUntilReady(page)}`)).json();
const getParams = async (page) => (await getManifest(page)).params;
const getPreviewControl = (page, label) => page.locator(".preview").getByLabel(label, { exact: true });

const runCase = (name, params, body) => test(name, () =>
  withPage(browser, `${service.url}/${formatLink({ params: { font: roboto, ...params } })}`, async (page) => {
    await waitUntilReady(page);
    await body(page);
  }));

runCase("keeps inactive settings and the preview's across a reload", { tracking: 1, color: "#ff8000" }, async (page) =>
  {
  await drop(page.locator(".output"), { "heart.png": HEART });
  await page.getByLabel("Remove icon 1").waitFor();
  const key = await waitUntilReady(page);
  await getPreviewControl(page, "Insert an icon").selectOption("U+E000");
  assert.equal(await getPreviewControl(page, "Preview text").inputValue(), "\ue000");
  await choose(page, "msdf");
  await press(page, "Choose for me");
  await waitUntilReady(page);
  const previewValues = { "Size": "70", "Outline": "0.5", "Text colour": "#00ff00" };
  for (const [label, value] of Object.entries(previewValues)) await getPreviewControl(page, label).fill(value);
  await page.reload();
  await waitUntilReady(page);
  assert.match(await page.locator(".inactive").textContent(), /: Icons, Letter spacing and Colour\./);
  for (const [label, value] of Object.entries(previewValues))
    assert.equal(await getPreviewControl(page, label).inputValue(), value, label);
  await press(page, "Choose for me");
  await choose(page, "bitmap");
  assert.equal(await waitUntilReady(page), key);
  assert.ok(await page.locator(".inactive").isHidden());
});

runCase("reads a decimal comma, and keeps an explicit default size", { type: "sdf" }, async (page) => {
  await getInput(page, "/range").pressSequentially("2,5");
  await getInput(page, "/size").fill("32");
  await openSection(page, /^Glyphs/);
  await getInput(page, "/scales").fill("1,5");
  const { range, sizes } = await getManifest(page).then(({ params, sizes }) => ({ ...params, sizes }));
  assert.equal(range, 2.5);
  assert.deepEqual(sizes.map(({ pixels }) => pixels), [48]);
  await getInput(page, "/scales").fill("1,2");
  await page.getByText("Baked at 1 and 2 times").waitFor();
  await getInput(page, "/scales").fill("");
  assert.deepEqual(await getParams(page), { font: roboto, type: "sdf", size: 32, range: 2.5 });
});

runCase("scales a style to a fitted size, and keeps the zoom", { size: "fit", page: { size: [1024, 1024] } },
  async (page) => {
    const { defaults, styles } = JSON.parse(
      readFileSync(new URL("../../examples/styles/fontbake.json", import.meta.url), "utf8").replace(/^\/\/.*/gm, ""));
    const [{ pixels }] = (await getManifest(page)).sizes;
    await press(page, "Zoom in");
    await page.getByRole("button", { name: "50%: fit the page" }).waitFor();
    await openSection(page, "Start from a style");
    await press(page, "comic");
    await page.locator("summary", { hasText: /effects\d set/ }).waitFor();
    const expectedWidth = styles.comic.outline.width * pixels / defaults.size;
    assert.ok(Math.abs((await getParams(page)).outline.width - expectedWidth) <= 0.125);
    await openSection(page, "Packing");
    await getInput(page, "/page/size").fill("512 × 512");
    await waitUntilReady(page);
    assert.equal(await page.locator("button.zoom").textContent(), "50%");
  });

runCase("shows no old page while the next one loads", { size: 64, page: { max_size: 256 } }, async (page) => {
  const canvas = page.locator(".stage canvas"), white = [255, 255, 255];
  const inkCount = await countPixels(canvas, white);
  await page.route("**/atlas_1.png", () => {});
  await press(page, "Next page");
  await waitUntilReady(page);
  assert.ok(await countPixels(canvas, white) < inkCount / 2); // The pager is white too.
});

runCase("lists missing characters, and offers the stored fonts that have them", { size: 12 }, async (page) => {
  const dejaVu = await storeFont("DejaVuSans.ttf");
  await storeFont("Lato-Light.ttf");
  await page.reload();
  await getInput(page, "/charset/text").fill("ա❤️");
  await waitForState(page, "invalid");
  assert.deepEqual(await page.locator(".missing code").allTextContents(), ["U+0561", "U+2764"]);
  await press(page, "Find stored fonts that have them");
  await page.getByRole("button", { name: /^Add DejaVu Sans.*has 2 of 2/ }).click();
  assert.equal(JSON.stringify((await getParams(page)).fallback).includes(dejaVu), true);
  await getPreviewControl(page, "Preview text").fill("❤️");
  assert.equal(await page.locator(".preview-notes").textContent(), "");
});

runCase("asks which regional forms to bake, and takes the first face as an answer",
  { font: await storeFont("NotoSansCJK-Regular.ttc"), size: 12 }, async (page) => {
    await getInput(page, "/charset/text").fill("骨");
    await page.getByRole("button", { name: "Set the language" }).waitFor();
    await getField(page, "/face").locator("select").selectOption("0");
    assert.equal((await getManifest(page)).glyph_count, 96);
  });

runCase("draws messages in their boxes, overflows first, and resizes a box by dragging", { size: 16 }, async (page) => {
  await drop(page.locator(".output"), { "de.json": '{"a": "Ja", "b": "Donaudampfschifffahrtskapitän"}' });
  await press(page, "Check that the texts fit");
  const rows = page.locator(".messages li"), listIds = () => rows.locator("strong").allTextContents();
  await page.getByText("2 messages, 1 too large").waitFor();
  assert.deepEqual(await listIds(), ["b", "a"]);
  assert.ok(await countPixels(rows.first().locator("canvas"), [255, 255, 255]) > 20);
  await page.getByLabel("Find a message").fill("DONAU");
  assert.deepEqual(await listIds(), ["b"]);
  await rows.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await rows.locator(".message-box").boundingBox();
  await page.mouse.move(x + width - 3, y + height - 3);
  await page.mouse.down();
  await page.mouse.move(x + width + 137, y + height - 3);
  await page.mouse.up();
  await page.getByText("1 message, 0 too large").waitFor();
  assert.deepEqual((await getParams(page)).boxes.map((box) => box.width), [300]);
});

runCase("takes a texture budget with its unit", { size: 12 }, async (page) => {
  await openSection(page, "Packing");
  await page.getByLabel("Texture budget").fill("1k");
  await waitForState(page, "invalid");
  await page.getByLabel("Texture budget").fill("1,5 MiB");
  assert.equal((await getParams(page)).max_texture_bytes, 1572864);
});

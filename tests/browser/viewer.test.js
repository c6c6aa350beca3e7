// The page viewer, its list of glyphs, and what the preview shows of shaped strings, in the whole dashboard.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { formatLink } from "../../server/dashboard/studio/address.js";
import { searchGlyphs } from "../../server/dashboard/viewer/glyph-search.js";
import { readLayoutFile } from "../../server/dashboard/viewer/layout-file.js";
import { readDescriptors } from "../../server/dashboard/text-renderer.js";
import { launchChromium } from "../support/chromium.js";
import { assertNear, bake } from "./atlas-page.js";
import { assertAccessible, countInPng, countPixels, getLinkQuery, press, waitUntilReady,
  withPage } from "./dashboard-page.js";
import { startService } from "./service.js";

const ARABIC = ["NotoSansArabic-Regular.ttf"];
const HELLO = "مرحبا بالعالم";
const WHITE = [255, 255, 255];
const withoutMarks = (text) => text.replace(/[\u2068\u2069]/g, "");

/** Half of the mutations are in the first section headers and counts. */
function assertMutantsAreReadOrRejected(bytes) {
  let seed = 1, rejectedCount = 0;
  const getRandomBelow = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  for (let round = 0; round < 1000; round++) {
    const mutant = new Uint8Array(bytes.slice(0));
    for (let left = 1 + getRandomBelow(3); left > 0; left--) mutant[getRandomBelow(round % 2 ? 160 : mutant.length)] =
      getRandomBelow(256);
    try {
      readLayoutFile(mutant.buffer, "bitmap");
    } catch (error) {
      assert.match(error.message, /damaged/, `round ${round}`);
      rejectedCount++;
    }
  }
  assert.ok(rejectedCount > 0 && rejectedCount < 1000);
}

test("a search takes characters, codes and numbers", () => {
  const glyphs = [..." 014ACxé❤😀Ω\u2126"].map((character, index) => ({ unicode: character.codePointAt(0), index }));
  const search = (query) => {
    const { found, note } = searchGlyphs(glyphs, query, ["ب"]);
    return [String.fromCodePoint(...found.map((glyph) => glyph.unicode)), withoutMarks(note)];
  };
  for (const query of ["A", " A ", "0041", "0x41", "U+0041", "u+41", "\\u0041", "\\u{41}", "&#x41;", "&#65;", "#4"])
    assert.deepEqual(search(query), ["A", ""], query);
  const others = { "❤️": "❤", "1f600": "😀", "e\u0301": "é", " ": " ", CAC: "CA", "U+41, U+43": "AC",
    "\u2126": "\u2126" };
  for (const [query, found] of Object.entries(others)) assert.deepEqual(search(query), [found, ""], query);
  assert.deepEqual(search("20AC"), ["", "€ (U+20AC) is not in the atlas."]);
  assert.deepEqual(search("Ayz"), ["A", "y (U+0079), z (U+007A) are not in the atlas."]);
  assert.match(search("ب")[1], /^ب \(U\+0628\) is only in shaped strings/);
  assert.deepEqual(search("U+110000"), ["", "Codes end at U+10FFFF."]);
  assert.deepEqual(search("D800"), ["", "U+D800 is not in the atlas."]);
});

test("the viewer", async (t) => {
  const [service, browser] = await Promise.all([startService(), launchChromium()]);
  t.after(() => Promise.all([browser.close(), service.stop()]));
  const get = (path) => fetch(`${service.url}/v1/${path}`);
  const heart = readFileSync(new URL("../../examples/icons/heart.png", import.meta.url));
  const image = createHash("sha256").update(heart).digest("hex");
  await fetch(`${service.url}/v1/inputs/${image}?kind=image`, { method: "PUT", body: heart });
  const icons = [{ image, code: "E000", height: 18 }];

  /** Bakes, and runs `body` with that atlas open. `prepare` runs first, and then the opening is not waited for. */
  const runCase = (name, { fonts, prepare, ...params }, body) => t.test(name, async () => {
    const manifest = await bake(service, params, fonts);
    await withPage(browser, `${service.url}/healthz`, async (page) => {
      await prepare?.(page);
      await page.goto(`${service.url}/${formatLink({ params: manifest.params })}`);
      if (!prepare) await waitUntilReady(page);
      await body(page, manifest);
    });
  });
  const getControl = (page, label) => page.getByLabel(label, { exact: true });
  const getCardText = (page) => page.locator(".glyph").innerText();
  const readPreviewPng = async (page) => Buffer.from(
    await page.locator(".preview-stage canvas").evaluate((canvas) => canvas.toDataURL().split(",")[1]), "base64");
  const countInk = async (page, color = WHITE) => countInPng(page, await readPreviewPng(page), color);
  async function drag(page, canvas, right, down) {
    await canvas.hover();
    const { x, y, width, height } = await canvas.boundingBox();
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + right, y + height / 2 + down);
    await page.mouse.up();
  }

  await t.test("the layout file says what the json format does", async () => {
    const cases = [{ size: [12, 20], outline: { width: 2, mode: "layer" }, icons, notdef: true },
      { type: "mtsdf", range: 8, range_middle: -2 }, { type: "mono", layout: "grid" }];
    const assertAlike = (actual, expected) => {
      if (typeof actual === "number") return assertNear(actual, expected, 1e-6);
      if (typeof actual !== "object") return assert.equal(actual, expected);
      assert.equal(actual.length, expected.length);
      for (const name of [...Object.keys(actual), "planeBounds", "color"])
        if (name !== "index") assertAlike(actual[name], expected[name]);
    };
    for (const params of cases) {
      const manifest = await bake(service, { ...params, formats: ["json"], y_origin: "top" });
      const read = async (name) => (await get(`atlases/${manifest.key}/${name}`)).blob();
      const bytes = await (await read("layout")).arrayBuffer();
      assertAlike(readLayoutFile(bytes, params.type ?? "bitmap"), await readDescriptors(manifest, read));
      for (const length of [0, 7, 20, 200, bytes.byteLength - 8])
        assert.throws(() => readLayoutFile(bytes.slice(0, length), "bitmap"), /damaged/);
      assertMutantsAreReadOrRejected(bytes);
    }
  });

  const paged = { formats: ["fnt"], size: 48, page: { max_size: 256 }, charset: "latin-1" };
  await runCase("lists, keeps and turns to glyphs, with no second bake", paged, async (page, { key, pages }) => {
    const fnt = await (await get(`atlases/${key}/atlas.fnt`)).text();
    const [, x, y, width, height, number] =
      /char id=65 x=(\d+) y=(\d+) width=(\d+) height=(\d+).* page=(\d+)/.exec(fnt);
    const rectangle = new RegExp(`U\\+0041[^]*${width} × ${height} at ${x}, ${y} on page ${Number(number) + 1}`);
    assert.equal((await (await get("atlases")).json()).items.filter((atlas) => atlas.params.size === 48).length, 1);
    await page.getByRole("radio", { name: "A U+0041" }).check();
    assert.match(await getCardText(page), rectangle);
    const pairs = await getControl(page, "Kerning pairs").innerText();
    assertNear(Number(/A V\s+(\S+)/.exec(pairs)[1]), Number(/first=65 second=86 amount=(\S+)/.exec(fnt)[1]), 0.5);
    assert.match(pairs, /T A\s+-/);
    await assertAccessible(page);

    const canvas = page.locator(".stage canvas");
    await canvas.press("Escape");
    assert.equal(await getCardText(page), "");
    await canvas.click(); // Selecting the glyph centred it.
    await drag(page, canvas, 60, 0);
    await page.mouse.move(0, 0);
    assert.match(await getCardText(page), rectangle);

    await getControl(page, "Find a glyph").fill("20AC");
    assert.equal(await getCardText(page), "");
    await page.getByRole("spinbutton", { name: "Page" }).last().fill(String(pages.length));
    const turned = page.waitForResponse(new RegExp(pages.at(-2).file));
    await press(page, "Previous page");
    await turned;
    await press(page, "Next page");
    assert.equal(await page.locator(".pager input").inputValue(), String(pages.length));
    assert.ok(await getControl(page, "Next page").isDisabled());

    await canvas.press("0");
    await getControl(page, "Behind the page").selectOption("Dark");
    assert.ok(await countPixels(canvas, [0, 0, 0]) > 10000);
    await getControl(page, "Behind the page").selectOption("Light");
    await page.waitForURL(/background=light/);
    await page.reload();
    await waitUntilReady(page);
    assert.ok(await countPixels(canvas, WHITE) > 45000); // Most of the page; its ink is under half.
  });

  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/atlas.json", (route) => held.then(() => route.continue()));
  await runCase("a search waits for the glyphs", { prepare }, async (page) => {
    await getControl(page, "Find a glyph").fill("0x41");
    assert.equal(await page.locator(".glyph-list [role=status]").innerText(), "Reading the glyphs…");
    release();
    await waitUntilReady(page);
    assert.match(await getCardText(page), /^AU\+0041/);
  });

  const abortPageRequests = (page) => page.route("**/atlas_0.png", (route) => route.abort());
  await runCase("loads a page that failed again, without a click", { prepare: abortPageRequests }, async (page) => {
    const failures = page.locator(".result [role=alert]:not(:empty)");
    await failures.nth(1).waitFor(); // The viewer's and the preview's.
    await page.unrouteAll();
    await failures.first().waitFor({ state: "detached" });
    assert.ok(await countPixels(page.locator(".stage canvas"), WHITE) > 1000);
    assert.ok(await countInk(page) > 100);
  });

  const layered = { formats: ["fnt"], icons, outline: { width: 2, color: "#0000ff", mode: "layer" } };
  await runCase("knows icons and the outline layer", layered, async (page, { key }) => {
    await getControl(page, "Find a glyph").fill("E000");
    assert.match(await getCardText(page), /^Icon U\+E000/);
    await page.waitForFunction(() => document.querySelector(".glyph-cells canvas").getContext("2d")
      .getImageData(24, 24, 1, 1).data[3] === 255); // The heart's middle.
    await getControl(page, "Find a glyph").fill("H");
    await getControl(page, "Size and layer").selectOption("32 px, outline layer");
    const [, x, y] = /char id=72 x=(\d+) y=(\d+)/.exec(await (await get(`atlases/${key}/atlas.outline.fnt`)).text());
    assert.match(await getCardText(page), new RegExp(`outline layer[^]* at ${x}, ${y}`));
    await getControl(page, "Preview text").fill("H");
    assert.ok(await countInk(page, [0, 0, 255]) > 100);
    await getControl(page, "Preview text").fill("\ue000");
    const untinted = await readPreviewPng(page);
    await getControl(page, "Text colour").fill("#00ff00");
    assert.ok(untinted.equals(await readPreviewPng(page)));
  });

  const encodings = { palette: { effort: "best" }, compressed: { pixels: "gray", texture: "bc4" } };
  for (const [name, params] of Object.entries(encodings))
    await runCase(`draws ${name} pages`, { ...params, formats: ["ktx2"] }, async (page, { key, pages }) => {
      const png = Buffer.from(await (await get(`atlases/${key}/${pages[0].file}`)).arrayBuffer());
      assert.equal(png[25], name === "palette" ? 3 : 0); // The colour type.
      assert.equal(await page.getByText("compressed KTX2 pages").count(), Number(name === "compressed"));
      await getControl(page, "Preview text").fill("Hg");
      const painted = Buffer.from(await (await get(`atlases/${key}/preview?text=Hg`)).arrayBuffer());
      assert.equal(await countInk(page), await countInPng(page, painted, [...WHITE, 255]));
      assert.ok(await countPixels(page.locator(".stage canvas"), WHITE) > 1000);
    });

  const strings = { hello: HELLO, long: `${HELLO} ${"سلام ".repeat(30)}` };
  await runCase("shows shaped strings", { fonts: ARABIC, target: "love", charset: {}, strings },
    async (page, { key }) => {
    const painted = Buffer.from(await (await get(`atlases/${key}/preview?string=hello`)).arrayBuffer());
    assertNear(await countInk(page), await countInPng(page, painted, [...WHITE, 255]), 40);
    const hello = await readPreviewPng(page);
    await getControl(page, "Preview text").fill("قط");
    await page.getByText("bake it as a string").waitFor();
    await getControl(page, "Preview text").fill(` ${HELLO}`);
    assert.ok(hello.equals(await readPreviewPng(page)));

    const start = async () => {
      const canvas = page.locator(".preview-stage canvas");
      await canvas.scrollIntoViewIfNeeded();
      const { x, y, width } = await canvas.boundingBox();
      return page.screenshot({ clip: { x: x + width - 90, y: y + 10, width: 80, height: 80 } });
    };
    const firstWord = await start();
    await getControl(page, "Shaped string").selectOption("long");
    assertNear(await countInPng(page, await start(), WHITE), await countInPng(page, firstWord, WHITE), 10);
    assert.ok(await countInPng(page, firstWord, WHITE) > 50);
    await page.getByText("Drag to see the rest").waitFor();
    await page.waitForURL(/string=long/);
    const long = await readPreviewPng(page);
    await page.reload();
    await waitUntilReady(page);
    assert.equal(getLinkQuery(page).get("string"), "long");
    assert.ok(long.equals(await readPreviewPng(page)));

    await getControl(page, "Find a glyph").fill("U+E000");
    assert.match(await getCardText(page), /^Preshaped U\+E000\s+Size/);
  });

  await runCase("casts a field's shadow, and keeps text in view", { type: "mtsdf", range: 8 }, async (page) => {
    await getControl(page, "Preview text").fill("I");
    await page.locator(".preview-controls").getByLabel("Size", { exact: true }).fill("128");
    const stem = await countInk(page), blue = [0, 0, 255];
    await page.locator(".preview-controls").getByLabel("Shadow", { exact: true }).fill("1"); // Clear of the stem.
    await page.locator(".preview-controls").getByLabel("Shadow colour").fill("#0000ff");
    assertNear(await countInk(page, blue), stem, 5);
    assert.equal(await countInk(page), stem);
    const sharp = await countInk(page, [0x33, 0x41, 0x55]);
    await page.locator(".preview-controls").getByLabel("Shadow blur").fill("1");
    assert.ok(sharp - await countInk(page, [0x33, 0x41, 0x55]) > 1000);

    const canvas = page.locator(".preview-stage canvas");
    await drag(page, canvas, -600, -300);
    assert.ok(await countInk(page) > stem / 2);
    await getControl(page, "Preview text").fill("I\nI\nI\nI\nI");
    await drag(page, canvas, 0, -400);
    await getControl(page, "Preview text").fill("I");
    assertNear(await countInk(page), stem, 5);
  });
});

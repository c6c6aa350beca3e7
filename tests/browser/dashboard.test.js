// Tuning an atlas in the dashboard.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { formatLink } from "../../server/dashboard/studio/address.js";
import { evaluateRules } from "../../server/dashboard/form/rules.js";
import { launchChromium } from "../support/chromium.js";
import {
  assertAccessible, assertCommandsBake, choose, countInPng, countPixels, drop, getField, getInput, getLinkQuery, press,
    waitUntilReady,
  waitForState, upload, withPage,
} from "./dashboard-page.js";
import { findFont, startSlowService } from "./service.js";

const ROBOTO = "Roboto-Regular.ttf";

test("the dashboard", async (t) => {
  const service = await startSlowService(), browser = await launchChromium();
  const directory = mkdtempSync(join(tmpdir(), "fontbake-"));
  const get = (path) => fetch(`${service.url}/v1/${path}`);
  const json = async (path) => (await get(path)).json();
  const runCase = (name, body) => t.test(name, () => withPage(browser, service.url, body));
  t.after(() => Promise.all([browser.close(), service.stop(), rmSync(directory, { recursive: true })]));

  await runCase("uploads, tunes, previews and downloads", async (page) => {
    await page.getByText("Add a font").waitFor();
    await assertAccessible(page);
    await upload(page, ROBOTO);
    await getInput(page, "/target").selectOption("love");
    await getInput(page, "/size").fill("48");
    await page.getByText("Colour and effects", { exact: true }).click();
    await getInput(page, "/color").fill(" C86432");
    const key = await waitUntilReady(page);
    const { params, files } = await json(`atlases/${key}`);
    assert.deepEqual(params, { font: params.font, target: "love", size: 48, color: "#c86432" });
    assert.deepEqual(files.map((file) => file.name).sort(), ["atlas.fnt", "atlas_0.png"]);
    assert.ok(await countPixels(page.locator(".preview-stage"), [200, 100, 50]) > 1000);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download zip")]);
    const zip = await (await get(`atlases/${key}?archive=zip`)).arrayBuffer();
    assert.ok(readFileSync(await download.path()).equals(Buffer.from(zip)));

    await page.getByLabel("Find a glyph").fill("W");
    const [, x, y, width, height] = /char id=87 x=(\d+) y=(\d+) width=(\d+) height=(\d+)/
      .exec(await (await get(`atlases/${key}/atlas.fnt`)).text());
    await page.getByLabel("Find a glyph").fill("");
    await page.locator(".stage canvas").hover(); // The search centred the glyph.
    await page.getByText(`${width} × ${height} at ${x}, ${y}`).waitFor();
    await choose(page, "G"); // Faint texels keep their colour, which premultiplying would round away.
    for (const near of [99, 101, 102])
      assert.ok(await countPixels(page.locator(".stage"), [near, near, near]) < 20);
    assert.ok(await countPixels(page.locator(".stage"), [100, 100, 100]) > 10000);
    await page.evaluate(() => document.querySelectorAll("details").forEach((section) => (section.open = true)));
    await assertAccessible(page);
  });

  await runCase("shows errors beside their field, and sends only what applies", async (page) => {
    await upload(page, ROBOTO);
    await choose(page, "msdf");
    await getInput(page, "/range").fill("999");
    await getField(page, "/range").getByText("got 999").waitFor();
    assert.ok(await page.getByText("Download zip").isDisabled());
    await assertAccessible(page);
    await getInput(page, "/target").selectOption("phaser");
    assert.deepEqual(Object.keys((await json(`atlases/${await waitUntilReady(page)}`)).params), ["font", "target"]);
    await getField(page, "/translations").locator("input")
      .setInputFiles({ name: "de.json", mimeType: "text/plain", buffer: Buffer.from("{") });
    await getField(page, "/translations").getByText("de.json: line 1").waitFor();
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await getInput(page, "/target").scrollIntoViewIfNeeded();
    assert.ok((await page.getByText("Not baked").boundingBox()).y < 700, "the state is in view beside the form");
  });

  await runCase("gives an address and commands that bake the same atlas", async (page) => {
    const name = "-it's $(a) font.ttf";
    copyFileSync(findFont("Inter.var.ttf"), join(directory, name));
    await page.setInputFiles(".drop input", join(directory, name));
    await page.getByLabel("Weight", { exact: true }).fill("650");
    await page.getByLabel("Preview text").fill("50% & #1?");
    await getInput(page, "/charset/text").fill("'\"$(false)`\\!€");
    for (const translated of [false, true]) {
      if (translated) {
        await drop(page.locator(".output"), { "ru.json": '\ufeff{"ß": "Ж"}\r\n' });
        await page.getByText("ru.json").waitFor();
      }
      const key = await waitUntilReady(page), { params } = await json(`atlases/${key}`);
      assert.deepEqual([params.charset.ranges, params.variation],
        [`20-7e,${translated ? "416," : ""}20ac`, { wght: 650 }]);
      await assertCommandsBake(page, key, directory);
      await withPage(browser, page.url().replace(/&atlas=.*/, ""), async (other) => {
        assert.equal(await waitUntilReady(other), key);
        assert.equal(await other.getByLabel("Preview text").inputValue(), "50% & #1?");
      });
    }
  });

  await runCase("takes a dropped font, an instance and fallback fonts", async (page) => {
    await drop(page.locator(".fonts"), { "notes.txt": "Not a font at all." });
    await page.locator(".uploads .error", { hasText: "notes.txt" }).waitFor();
    for (const name of ["Inter.var.ttf", "DejaVuSans.ttf"]) copyFileSync(findFont(name), join(directory, name));
    await drop(page.locator(".fonts"), { "Inter.var.ttf": readFileSync(findFont("Inter.var.ttf")) });
    await page.getByLabel("Instance").selectOption("Bold");
    assert.equal(await page.getByLabel("Weight", { exact: true }).inputValue(), "700");
    await getInput(page, "/charset/text").fill("ա");
    await page.getByText("1 character missing").waitFor();
    await page.getByText("Fallback fonts").click();
    await drop(getField(page, "/fallback").locator(".drop"),
      { "DejaVuSans.ttf": readFileSync(findFont("DejaVuSans.ttf")) });
    await page.getByLabel("Remove DejaVu Sans").waitFor();
    const key = await waitUntilReady(page), { params, missing } = await json(`atlases/${key}`);
    assert.deepEqual([params.variation, params.fallback.length, missing], ["bold", 1, []]);
    await assertCommandsBake(page, key, directory);
    await page.getByLabel("Remove DejaVu Sans").click();
    await page.getByText("1 character missing").waitFor();
  });

  await runCase("previews every format and every engine's files", async (page) => {
    const { properties } = await json("params.schema.json");
    await upload(page, ROBOTO);
    const { font } = JSON.parse(getLinkQuery(page).get("params"));
    const choices = [{ formats: [] }, ...properties.formats.items.enum.map((format) => ({ formats: [format] })),
      ...properties.target.enum.map((target) => ({ target }))];
    for (const [index, choice] of choices.entries()) {
      const params = { font, type: "mono", size: 20 + index, charset: { text: "H" }, ...choice };
      await page.goto(`${service.url}/${formatLink({ params, text: "H" })}`);
      await page.getByText(`at ${params.size} px`).waitFor();
      await waitUntilReady(page);
      const drawn = await page.locator(".preview-stage canvas").evaluate((canvas) => canvas.toDataURL().split(",")[1]);
      const ink = await countInPng(page, Buffer.from(drawn, "base64"), [255, 255, 255]);
      const painted = await (await get(`atlases/${getLinkQuery(page).get("atlas")}/preview?text=H`)).arrayBuffer();
      const expected = await countInPng(page, Buffer.from(painted), [255, 255, 255, 255]);
      assert.ok(ink > 50 && ink === expected, `${JSON.stringify(choice)}: ${ink} pixels, the service has ${expected}`);
    }
  });

  await runCase("drops the reply to an earlier change", async (page) => {
    await upload(page, ROBOTO);
    const held = new Promise((resolve) => page.route(/atlases\?wait/, resolve, { times: 1 }));
    await getInput(page, "/size").fill("11");
    const slow = await held;
    await getInput(page, "/size").fill("13");
    const key = await waitUntilReady(page);
    const late = page.waitForEvent("requestfinished", (request) => request === slow.request());
    await slow.continue();
    await late;
    await page.waitForTimeout(500); // Time for a stale response to be displayed.
    assert.deepEqual([await waitUntilReady(page), await page.getByText("at 13 px").count()], [key, 1]);
  });

  await runCase("goes from the fonts to the zip by keyboard", async (page) => {
    async function tabTo(locator) {
      await locator.waitFor();
      for (let stops = 0; !(await locator.evaluate((element) => element === document.activeElement)); stops++) {
        assert.ok(stops < 60, `Tab does not reach ${locator}`);
        await page.keyboard.press("Tab");
      }
    }
    await fetch(`${service.url}/v1/fonts`, { method: "POST", body: readFileSync(findFont(ROBOTO)) });
    await page.reload();
    await tabTo(page.getByRole("link", { name: "Roboto Regular" }));
    await page.keyboard.press("Enter");
    await tabTo(page.getByRole("radio", { name: "bitmap" }));
    for (const key of ["ArrowRight", "Tab", "ArrowRight"]) await page.keyboard.press(key);
    await tabTo(page.getByRole("checkbox", { name: "greek" }));
    await page.keyboard.press("Space");
    const { params } = await json(`atlases/${await waitUntilReady(page)}`);
    assert.deepEqual([params.type, params.size, params.charset.ranges.includes("3a3-3ce")], ["mono", 33, true]);
    await tabTo(page.getByText("Download zip"));
    await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
    await tabTo(page.locator(".stage canvas"));
    for (let times = 0; times < 8; times++) await page.keyboard.press("+");
    await page.getByText("6400%").waitFor();
  });

  await runCase("shows a font's name as text, and offers a bitmap font's own sizes", async (page) => {
    const name = "<img src=x onerror=alert(1)>";
    const bdf = ["STARTFONT 2.1", "FONT x", "SIZE 8 72 72", "FONTBOUNDINGBOX 8 1 0 0", "STARTPROPERTIES 6",
      `FAMILY_NAME "${name}"`, "PIXEL_SIZE 8", "FONT_ASCENT 7", "FONT_DESCENT 1", 'CHARSET_REGISTRY "ISO10646"',
      'CHARSET_ENCODING "1"', "ENDPROPERTIES", "CHARS 1", "STARTCHAR A", "ENCODING 65", "SWIDTH 1000 0", "DWIDTH 8 0",
      "BBX 8 1 0 0", "BITMAP", "FF", "ENDCHAR", "ENDFONT", ""];
    await upload(page, { name: "odd.bdf", mimeType: "text/plain", buffer: Buffer.from(bdf.join("\n")) });
    assert.deepEqual(await getField(page, "/size").locator(".chip").allTextContents(), ["8"]);
    await page.getByText("94 characters missing").waitFor();
    for (const [view, holder] of [["Atlas", "h1"], ["Fonts", ".font a"], ["Operations", ".atlas a"]]) {
      await page.getByRole("link", { name: view, exact: true }).click();
      await page.locator(holder, { hasText: name }).waitFor();
      assert.equal(await page.locator("main img").count(), 0);
    }
  });

  await runCase("cancels a long bake when asked, and when it is superseded", async (page) => {
    await upload(page, "NotoSansCJK-Regular.ttc");
    await getInput(page, "/face").selectOption("2");
    await choose(page, "mtsdf");
    const all = page.getByRole("checkbox", { name: "all", exact: true });
    for (const [begin, end] of [[() => all.check(), () => press(page, "Cancel")],
      [() => press(page, "Bake again"), () => all.uncheck()]]) {
      await begin();
      await page.getByRole("progressbar", { name: "Baking" }).waitFor();
      const [reply] = await Promise.all([page.waitForResponse((it) => it.request().method() === "DELETE"), end()]);
      assert.equal((await json(`jobs/${(await reply.json()).key}?wait=30`)).state, "cancelled");
    }
    const { params } = await json(`atlases/${await waitUntilReady(page)}`);
    assert.deepEqual(params, { font: params.font, face: 2, type: "mtsdf" });
  });

  await runCase("offers a parameter that only the schema knows", async (page) => {
    const schema = await json("params.schema.json");
    schema.properties.line_gap = { type: "integer" };
    await page.route("**/params.schema.json", (route) => route.fulfill({ json: schema }));
    await upload(page, ROBOTO);
    await page.getByText("More", { exact: true }).click();
    await page.getByLabel("Line gap").fill("3");
    await waitForState(page, "invalid");
    assert.equal(JSON.parse(getLinkQuery(page).get("params")).line_gap, 3);
  });

  await t.test("follows a rule that only the schema knows", async () => {
    const schema = await json("params.schema.json"), face = { sizes: [] };
    schema.properties.line_gap = { type: "integer" };
    schema["x-rules"].push({ refuses: ["/line_gap"], when: { "/layout": { any_of: ["grid"] } } });
    assert.deepEqual(evaluateRules(schema, { params: { line_gap: 3 }, face }).sent, { line_gap: 3 });
    assert.deepEqual(evaluateRules(schema, { params: { line_gap: 3, layout: "grid" }, face }).sent, { layout: "grid" });
  });

  await t.test("agrees with the service on each target's types and defaults", async () => {
    const schema = await json("params.schema.json"), { properties } = schema;
    const post = (path, body) => fetch(`${service.url}/v1/${path}`, { method: "POST", body });
    const { id, faces: [face] } = await (await post("fonts", readFileSync(findFont(ROBOTO)))).json();
    const bake = async (params) => (await post("atlases", JSON.stringify(params))).json();
    for (const target of properties.target.enum) {
      for (const type of properties.type.enum) {
        const params = { font: id, charset: { text: "A" }, size: 8, target, type };
        const rules = evaluateRules(schema, { params, face });
        const { key } = await bake(params);
        assert.equal(rules.offers("/type", type), key !== undefined, `${target} ${type}`);
        const defaults = ["formats", "kerning", "spacing"].map((it) =>
          [it, rules.getDefault(`/${it}`, properties[it])]);
        assert.equal((await bake({ ...params, ...Object.fromEntries(defaults) })).key, key, `${target} ${type}`);
      }
    }
  });
});

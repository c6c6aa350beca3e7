// The dashboard's controls for effects, icons and translation files, and its import and export of settings.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.js";
import {
  assertAccessible, assertCommandsBake, choose, drop, getField, getInput, openSection, press, waitUntilReady,
    waitForState, upload,
    withPage,
} from "./dashboard-page.js";
import { buildDirectory, findFont, startService } from "./service.js";

const ROBOTO = "Roboto-Regular.ttf";
const getExamplePath = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));
const runFontbake = (cwd, ...words) => execFileSync(join(buildDirectory, "fontbake"), words, { cwd, stdio: "pipe" });

async function downloadFile(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return download;
}

test("the dashboard's controls", async (t) => {
  const service = await startService(), browser = await launchChromium();
  const scratch = mkdtempSync(join(tmpdir(), "fontbake-"));
  const get = (path) => fetch(`${service.url}/v1/${path}`);
  const getManifest = async (page) => (await get(`atlases/${await waitUntilReady(page)}`)).json();
  t.after(() => Promise.all([browser.close(), service.stop(), rmSync(scratch, { recursive: true })]));

  /** `body` receives a page with Roboto open, and a directory that contains that font. */
  const runCase = (name, body) => t.test(name, () => withPage(browser, service.url, async (page) => {
    const directory = mkdtempSync(join(scratch, "step-"));
    copyFileSync(findFont(ROBOTO), join(directory, ROBOTO));
    await upload(page, ROBOTO);
    await body(page, directory);
  }));

  /** The page must have baked what the command bakes from parameters that are written out here. */
  async function assertBaked(page, directory, params, ...flags) {
    runFontbake(directory, "bake", ROBOTO, "--out", "expected", "--params", JSON.stringify(params), ...flags);
    const expected = JSON.parse(readFileSync(join(directory, "expected/atlas.manifest.json"))),
      found = await getManifest(page);
    assert.deepEqual([found.params, found.key], [expected.params, expected.key]);
  }

  async function assertProjectBakes(page, directory) {
    const { key, files } = await getManifest(page);
    await choose(page, "fontbake.json");
    const download = await downloadFile(page, "Download");
    await download.saveAs(join(directory, download.suggestedFilename()));
    runFontbake(directory, "build");
    const names = files.map(({ name }) => name);
    assert.deepEqual(readdirSync(join(directory, "atlas")).sort(), [...names, "atlas.manifest.json"].sort());
    for (const name of names) {
      const served = Buffer.from(await (await get(`atlases/${key}/${name}`)).arrayBuffer());
      assert.ok(readFileSync(join(directory, "atlas", name)).equals(served), name);
    }
  }

  await runCase("keep the first form short, and leave no parameter without a section", async (page) => {
    const shown = await page.locator(".field:visible").evaluateAll((all) => all.map((it) => it.dataset.pointer));
    assert.deepEqual(shown, ["/target", "/type", "/size", "/charset/presets", "/charset/text", "/translations"]);
    assert.equal(await page.locator("details:has(summary:text-is('More')) .field").count(), 0);
  });

  await runCase("build a gradient, layered outlines, shadows and a bevel", async (page, directory) => {
    await openSection(page, "Colour and effects");
    await choose(page, "Gradient");
    await press(page, "Add a colour");
    await page.getByLabel("Colour 2", { exact: true }).fill("f00");
    await page.getByLabel("Position of colour 2").fill("25");
    await getField(page, "/color").getByLabel("From").first().selectOption("ascender");
    for (const name of ["an outline", "an outline", "a shadow", "a shadow", "a bevel"])
      await press(page, `Add ${name}`);
    await getField(page, "/outline/mode").locator("select").last().selectOption("layer");
    await getField(page, "/shadow/mode").locator("select").last().selectOption("layer");
    await getField(page, "/shadow/inner").locator("input").last().check(); // An inner shadow has no mode.
    await press(page, "Move Shadow 2 up");
    const params = { color: { gradient: [[0, "#fff060"], [0.25, "#ff0000"], [1, "#ff8000"]], from: "ascender" },
      outline: [{ width: 2 }, { width: 4, color: "#ffffff", mode: "layer" }],
      shadow: [{ y: 4, blur: 2, inner: true }, { y: 2, blur: 2 }], bevel: { width: 2 } };
    await assertBaked(page, directory, params);
    await assertAccessible(page);

    await page.reload();
    await openSection(page, "Colour and effects");
    assert.equal(await getField(page, "/color").getByLabel("Position of colour 2").inputValue(), "25");
    await press(page, "Remove Outline 2");
    await assertBaked(page, directory, { ...params, outline: { width: 2 } });
    await getInput(page, "/outline/width").fill("999");
    await getField(page, "/outline").getByText("999").waitFor();
  });

  await runCase("take icons and a tiled image, which the commands and the project name", async (page, directory) => {
    const files = { "a.png": "icons/a.png", "-it's a ♥.png": "icons/heart.png", "stripes.png": "styles/stripes.png" };
    for (const [name, path] of Object.entries(files)) copyFileSync(getExamplePath(path), join(directory, name));
    const contents = (...names) => Object.fromEntries(names.map((name) => [name, readFileSync(join(directory, name))]));
    await drop(page.locator(".output"), contents("a.png", "-it's a ♥.png"));
    await getField(page, "/icons").getByLabel("Character").last().fill("♥");
    await getField(page, "/icons").getByLabel("Height").first().fill("20");
    await openSection(page, "Colour and effects");
    await choose(page, "Image");
    await drop(getField(page, "/color").locator(".drop"), contents("stripes.png"));
    await getField(page, "/color").getByText("stripes.png").waitFor();
    await assertBaked(page, directory, { color: { image: "stripes.png" },
      icons: [{ image: "a.png", code: "E000", height: 20 }, { image: "-it's a ♥.png", code: "2665" }] });
    await assertCommandsBake(page, await waitUntilReady(page), directory);
    await assertProjectBakes(page, directory);
    await choose(page, "msdf"); // A field has no images.
    await assertBaked(page, directory, { type: "msdf" });
  });

  await runCase("offer each example style, as the example bakes it", async (page, directory) => {
    const project = readFileSync(getExamplePath("styles/fontbake.json"), "utf8");
    const { defaults, styles } = JSON.parse(project.replace(/^\/\/.*/gm, ""));
    await openSection(page, "Start from a style");
    await page.locator(".gallery button").first().waitFor();
    assert.deepEqual(await page.locator(".gallery button").allTextContents(), Object.keys(styles));
    await getInput(page, "/size").fill("36");
    await press(page, "comic");
    await page.locator("summary", { hasText: /effects\d set/ }).waitFor();
    assert.equal((await getManifest(page)).params.outline.width, styles.comic.outline.width * 36 / defaults.size);

    await getInput(page, "/size").fill(String(defaults.size));
    await press(page, "candy");
    await getField(page, "/color").locator(".image img").waitFor({ state: "attached" });
    await openSection(page, "Colour and effects");
    await (await downloadFile(page, "stripes.png")).saveAs(join(directory, "stripes.png"));
    await assertBaked(page, directory, { size: defaults.size, ...styles.candy });
  });

  await runCase("choose the size, the effort, the language and the metrics", async (page, directory) => {
    await getInput(page, "/size").fill("12,5");
    await openSection(page, "Language and shaping");
    await getInput(page, "/language").fill("sr");
    await openSection(page, "Metrics");
    await page.getByLabel("Letter spacing").fill("1");
    await assertBaked(page, directory, { size: 12.5, language: "sr", tracking: 1 });
    await getInput(page, "/size").fill("16,24");
    await page.getByText("2 sizes: 16 and 24").waitFor();
    await choose(page, "sdf");
    await press(page, "Choose for me");
    await page.getByLabel("Share of flawed glyphs").fill("0.4");
    await page.locator("summary", { hasText: /^Glyphs/ }).click();
    await getInput(page, "/effort").selectOption("best");
    await assertBaked(page, directory,
      { type: "sdf", size: "auto", auto_size: { outliers: 0.4 }, effort: "best", language: "sr" });
  });

  await runCase("read a table's columns, and shape a file's entries", async (page, directory) => {
    await drop(page.locator(".output"), { "all.csv": "\ufeffkey;de;ru;el\r\nyes;Größe;Да;Ναι\r\n" });
    const columns = getField(page, "/translations").getByLabel("Columns");
    await columns.fill("fr");
    await waitForState(page, "invalid");
    assert.deepEqual(await columns.evaluate(({ list }) => [...list.options].map((it) => it.value)),
      ["de", "ru", "el"]);
    await columns.fill("de, ru");
    await assertBaked(page, directory, { charset: { presets: ["ascii"], text: "GrößeДа" } });
    await columns.fill("ru");
    await page.getByLabel("Shape its entries").check();
    await assertBaked(page, directory, { language: "ru", strings: { yes: "Да" } });
    await assertProjectBakes(page, directory);
  });

  await runCase("take BMFont's and Hiero's settings as fontbake import does", async (page, directory) => {
    const hiero = "font.name=Roboto\r\nfont.size=40\r\nglyph.text=AH\r\n";
    await drop(page.locator(".output"), { "title.hiero": hiero });
    await press(page, "Use these settings");
    await page.locator("dialog").waitFor({ state: "detached" });
    const project = execFileSync("sh", ["-c", `cat > title.hiero; "$0" import title.hiero --font ${ROBOTO}`,
      join(buildDirectory, "fontbake")], { cwd: directory, input: hiero, stdio: "pipe" });
    await assertBaked(page, directory, { ...JSON.parse(project).styles.title, name: undefined });

    const bmfc = 'fontName=Arial\nfontSize=20\nchars=65-70\nscaleH=120\noutBitDepth=32\n' +
      'icon="art\\a.png",57344,0,0,0\n';
    await drop(page.locator(".output"), { "old.BMFC": bmfc });
    for (const note of ["asks for Arial", "scaleH=120", "a.png is left out"]) await page.getByText(note).waitFor();
    await drop(page.locator("dialog .drop"), { "a.png": readFileSync(getExamplePath("icons/a.png")) });
    await page.getByText("a.png is left out").waitFor({ state: "detached" });
    await press(page, "Use these settings");
    await page.locator("dialog").waitFor({ state: "detached" });
    const { params } = await getManifest(page);
    assert.deepEqual([params.size, params.size_by, params.charset.ranges, params.icons.length],
      [20, "line", "41-46", 1]);

    await drop(page.locator(".output"), { "notes.bmfc": "Not settings at all." });
    await page.locator("dialog .error:not(:empty)").waitFor();
    assert.ok(await page.getByText("Use these settings").isDisabled());
  });
});

// The report of `fontbake lint --html`, opened from a file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../support/chromium.js";
import { findFont } from "./service.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const FILLER = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`line.${index}`, `Line ${index}`]));
const FILES = {
  "en.json": { ...FILLER, "z.apply": "OK", [MARKUP]: MARKUP },
  "de.json": { ...FILLER, "z.apply": "Übernehmen", [MARKUP]: MARKUP },
  "fontbake.json": {
    styles: {
      body: {
        font: findFont("Roboto-Regular.ttf"),
        texts: ["{language}.json"],
        boxes: [{ ids: "z.*", width: 100, max_lines: 1 }],
      },
    },
    languages: ["en", "de"],
  },
};

describe("the lint report", () => {
  const directory = mkdtempSync(join(tmpdir(), "fontbake-lint-"));
  const requests = [];
  let browser, page;

  before(async () => {
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(directory, name), JSON.stringify(content));
    const program = resolve(process.env.FONTBAKE_BUILD ?? "build", "fontbake");
    assert.equal(spawnSync(program, ["lint", "--html", "report.html"], { cwd: directory }).status, 1);
    browser = await launchChromium();
    page = await browser.newPage();
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(join(directory, "report.html")).href);
  });

  after(async () => {
    await browser?.close();
    rmSync(directory, { recursive: true });
  });

  test("shows the overflow first, with red ink only outside the box", async () => {
    const row = page.locator("section").first();
    assert.match(await row.locator("h2").innerText(), /^z\.apply/);
    assert.deepEqual(await row.locator("figcaption b").allInnerTexts(), ["en", "de"]);
    const redColumnCounts = await row.locator("canvas").evaluateAll((canvases) => canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const columns = new Set();
      for (let index = 0; index < data.length; index += 4)
        if (data[index] > 200 && data[index + 1] < 120 && (index / 4) % canvas.width > 112)
          columns.add((index / 4) % canvas.width);
      return columns.size;
    }));
    assert.equal(redColumnCounts[0], 0);
    assert.ok(redColumnCounts[1] > 30);
  });

  test("pages through the rows, and searches ids and texts", async () => {
    await page.click("#next");
    assert.equal(await page.innerText("#position"), "26–50 of 62 ids");
    await page.fill("#search", "ÜBERN");
    assert.equal(await page.locator("section").count(), 1);
  });

  test("keeps markup in a text as text, and loads nothing else", async () => {
    await page.fill("#search", "onerror");
    assert.ok((await page.innerText("h2")).startsWith(MARKUP));
    assert.equal(requests.length, 1);
  });
});

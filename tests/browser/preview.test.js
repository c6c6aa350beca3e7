// The preview panel, driven through its controls and checked on its canvas.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import axe from "axe-core";
import { launchChromium } from "../support/chromium.js";
import { PixelImage, assertNear, bake, openEmptyPage } from "./atlas-page.js";
import { startService } from "./service.js";

const MARGIN = 16;
const COLORS = ["Text colour", "Background"];
const isInk = ([red]) => red > 127;
const isPartInk = ([red]) => red > 0 && red < 255;
const isRed = ([r, g, b]) => r > 200 && g < 50 && b < 50;

describe("the preview panel", () => {
  let service, browser;
  before(async () => ([service, browser] = await Promise.all([startService(), launchChromium()])));
  after(async () => {
    await browser?.close();
    await service?.stop();
  });

  /** Runs `body` with a new panel. `prepare` runs in the page first. */
  function panelTest(name, body, { prepare = () => {}, ...options } = {}) {
    test(name, async () => {
      const viewport = { width: 640, height: 560 };
      const { page, problems } = await openEmptyPage(browser, service, { viewport, ...options });
      await page.evaluate(prepare);
      await page.evaluate(async () => {
        const { createPreview } = await import("/dashboard/preview/panel.js");
        window.texts = [];
        const onView = (view) => "text" in view && window.texts.push(view.text);
        const fetchBreaks = async (text) => (await fetch(`/v1/line-breaks?${new URLSearchParams({ text })}`)).json();
        window.preview = createPreview({ fetchFile: (...file) => window.fetchFile(...file), fetchBreaks, onView });
        document.querySelector("main").append(window.preview.toolbar, window.preview.element);
      });
      const control = (label) => page.getByLabel(label, { exact: true });
      const inputs = page.locator(".preview-controls :is(input, select):visible");
      const panel = {
        page,
        control,
        async show(params, fonts) {
          const manifest = await bake(service, params, fonts);
          await page.evaluate((manifest) => window.preview.show(manifest), manifest);
          return manifest;
        },
        /** White on black, so that red is the coverage. */
        async write(text) {
          await control("Background").fill("#000000");
          await control("Preview text").fill(text);
        },
        async readImage() {
          await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
          return new PixelImage(await page.evaluate(() => window.readPixels(document.querySelector("canvas"))));
        },
        find: async (passes) => (await panel.readImage()).find(passes),
        settings: () => inputs.evaluateAll((all) => all.map((input) => input.ariaLabel)),
        text: (role) => page.locator(`[role=${role}]`).textContent(),
      };
      try {
        await body(panel);
        assert.deepEqual(problems, []);
      } finally {
        await page.close();
      }
    });
  }

  panelTest("shows only the settings that apply", async ({ show, settings }) => {
    await show({ type: "mono", kerning: false });
    assert.deepEqual(await settings(), ["Size", "Filter", "Snap to pixels", ...COLORS]);
    await show({ type: "msdf" });
    const effects = ["Outline", "Outline colour", "Glow", "Glow colour", "Shadow"];
    assert.deepEqual(await settings(), ["Size", "Kerning", ...effects, ...COLORS]);
    await show({ size: [12, 16], mipmaps: 1, strings: { a: "a" }, outline: { width: 1, mode: "channel" } });
    const bitmap = ["Filter", "Mip bias", "Outline colour", "Snap to pixels", "Two-pass outline"];
    assert.deepEqual(await settings(), ["Shaped string", "Baked size", "Size", ...bitmap, ...COLORS]);
  });

  panelTest("kerning, size, outline, glow and colours change a field", async ({ show, write, control, find, text }) => {
    const { key } = await show({ type: "mtsdf", range: 9 });
    const { kerning } = await (await fetch(`${service.url}/v1/atlases/${key}/atlas.json`)).json();
    const pair = kerning.find(({ unicode1, unicode2 }) => unicode1 === 65 && unicode2 === 86);
    await write("AV");
    await control("Size").fill("128");
    const kerned = await find(isInk);
    assertNear(kerned.height, (128 * 1456) / 2048, 1); // Roboto's capitals.
    await control("Kerning").uncheck();
    const plain = await find(isInk);
    assertNear(plain.width - kerned.width, -pair.advance * 128, 1);

    await control("Outline colour").fill("#ff0000");
    await control("Outline").fill("0.5"); // Of 4 texels, at 4 pixels each.
    assert.equal(await control("Outline").getAttribute("aria-valuetext"), "8.0 px");
    assertNear((await find(isRed)).height, plain.height + 16, 2);
    await control("Glow colour").fill("#0000ff");
    await control("Glow").fill("1");
    assertNear((await find(([, , blue]) => blue > 127)).height, plain.height + 24, 2);
    assert.match(await text("status"), /larger range/);
    await control("Text colour").fill("#00ff00");
    assertNear((await find(([, green]) => green > 127)).count, plain.count, 20);
    await control("Background").fill("#123456");
    assert.ok((await find((pixel) => `${pixel}` === "18,52,86,255")).count > 100000);
  });

  panelTest("snapping, filters and mip bias change a bitmap", async ({ show, write, control, find, readImage }) => {
    await show({ type: "mono", padding: 2 });
    await write("Hill, Hill");
    await control("Filter").selectOption("Bilinear");
    const exact = await find(isInk);
    assert.equal((await find(isPartInk)).count, 0);
    await control("Size").fill("64");
    assert.ok((await find(isPartInk)).count > 500);
    await control("Filter").selectOption("Point");
    assert.deepEqual([(await find(isInk)).count, (await find(isPartInk)).count], [4 * exact.count, 0]);

    await show({ type: "mono", size: 20 });
    assert.equal(await control("Size").inputValue(), "20");

    await show({ size: 64, mipmaps: 3, padding: 4 });
    await write("llllllll");
    await control("Filter").selectOption("Bilinear");
    const shades = async () => {
      const drawn = await readImage();
      return new Set(Array.from({ length: drawn.width }, (_, x) => drawn.at(x, MARGIN + 40)[0])).size;
    };
    assert.ok((await shades()) <= 4, "snapped, all stems are alike: two edges, ink and background");
    await control("Snap to pixels").uncheck();
    assert.ok((await shades()) > 8);

    await control("Size").fill("16");
    const bilinear = await readImage();
    await control("Filter").selectOption("Trilinear");
    await control("Mip bias").fill("-2"); // At a quarter of the size, that is level 0.
    assert.equal((await find(([red], x, y) => Math.abs(red - bilinear.at(x, y)[0]) > 8)).count, 0);
    await control("Mip bias").fill("1");
    assert.ok((await find(isPartInk)).count > 1.5 * bilinear.find(isPartInk).count);
  });

  panelTest("one pass lets an outline cover the letter before", async ({ show, write, control, find }) => {
    await show({ size: 48 });
    await write("Hill");
    const bare = await find(isInk);
    await show({ size: 48, outline: { width: 10, mode: "channel" } });
    assert.equal((await find(isInk)).count, bare.count);
    await control("Two-pass outline").uncheck();
    assert.ok((await find(isInk)).count < 0.8 * bare.count);
  });

  panelTest("draws each baked size, and shaped strings by id", async ({ show, write, control, find }) => {
    await show({ size: [20, 80], hinting: "none", strings: { "": "H", "<b>two</b>": "H\nH" } });
    await write("H");
    assertNear((await find(isInk)).height, (20 * 1456) / 2048, 1);
    await control("Baked size").selectOption("80 px");
    const one = await find(isInk);
    assertNear(one.height, (80 * 1456) / 2048, 1);
    await control("Shaped string").selectOption({ label: "<b>two</b>" });
    assert.equal((await find(isInk)).count, 2 * one.count);
    await write("HHH");
    assert.equal((await find(isInk)).count, 3 * one.count);
  });

  panelTest("zooms and pans a field by keys, wheel and dragging", async ({ page, show, write, find }) => {
    await show({ type: "msdf" });
    await write("I");
    const home = await find(isInk);
    const canvas = page.locator("canvas");
    for (const key of ["ArrowLeft", "ArrowUp"]) await canvas.press(key);
    assert.deepEqual(await find(isInk).then(({ left, top }) => [left - home.left, top - home.top]), [40, 40]);
    const box = await canvas.boundingBox();
    await page.mouse.move(box.x + 10, box.y + 10);
    await page.mouse.down();
    await page.mouse.move(box.x + 210, box.y + 30, { steps: 2 });
    await page.mouse.up();
    const dragged = await find(isInk);
    assert.deepEqual([dragged.left - home.left, dragged.top - home.top], [240, 60]);

    await page.mouse.move(box.x + dragged.left + 1, box.y + dragged.top + 10);
    for (const zoom of [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]) {
      await page.mouse.wheel(0, -100);
      await page.getByText(`${zoom}×`, { exact: true }).waitFor();
    }
    assertNear((await find(isInk)).width, (64 * 32 * 193) / 2048, 3); // The stem of Roboto's I.
    assert.ok((await find((pixel, _, y) => y === 100 && isPartInk(pixel))).count <= 2);
    await canvas.press("0");
    assert.deepEqual(await find(isInk), home);
    for (let step = 0; step < 11; step++) await canvas.press("+");
    assertNear((await find(isInk)).width, (64 * 32 * 193) / 2048, 3); // The keys keep the first glyph in view.
  });

  panelTest("magnifies a bitmap's pixels", async ({ page, show, write, find }) => {
    await show({ size: 16 });
    await write("Sag");
    const [ink, edges] = [await find(isInk), await find(isPartInk)];
    await page.getByLabel("Zoom in").click();
    await page.locator("canvas").press("+");
    assert.deepEqual([(await find(isInk)).count, (await find(isPartInk)).count], [9 * ink.count, 9 * edges.count]);
  });

  for (const deviceScaleFactor of [1.25, 2])
    panelTest(
      `follows its container, and is not resampled at ${deviceScaleFactor} device pixels`,
      async ({ page, show, write, readImage, find }) => {
        await show({ type: "mono" });
        await write("Sharp");
        await page.setViewportSize({ width: 401, height: 560 });
        assertNear((await readImage()).width, 401 * deviceScaleFactor, 1);
        const clip = { ...(await page.locator("canvas").boundingBox()), width: 200, height: 60 };
        const png = await page.screenshot({ clip: { ...clip, x: clip.x + 8, y: clip.y + 8 } });
        const read = async (bytes) => window.readPixels(await createImageBitmap(new Blob([new Uint8Array(bytes)])));
        const screen = new PixelImage(await page.evaluate(read, [...png]));
        assert.deepEqual([screen.find(isInk).count, screen.find(isPartInk).count], [(await find(isInk)).count, 0]);
      },
      { deviceScaleFactor },
    );

  panelTest("wraps at spaces when the window narrows", async ({ page, show, write, find }) => {
    await show({ type: "mono" });
    await write("HHHHHHHH HHHHHHHH");
    const wide = await find(isInk);
    await Promise.all([page.waitForEvent("requestfinished"), page.setViewportSize({ width: 320, height: 560 })]);
    const narrow = await find(isInk);
    assert.equal(narrow.count, wide.count);
    assert.ok(narrow.height > 2 * wide.height && narrow.width < wide.width / 2);
  });

  panelTest("reports edits and missing characters, as text", async ({ page, show, write, text, control }) => {
    await show({ charset: { text: "img src=x" } });
    await write("<img src=x>😀\u0007");
    const named = "Not in this atlas: < (U+003C), > (U+003E), 😀 (U+1F600), U+0007.";
    assert.equal((await text("status")).replace(/[\u2068\u2069]/g, "").replaceAll("\xa0", " "), named);
    await page.evaluate(() => window.preview.setView({ text: "mix" }));
    assert.deepEqual([await control("Preview text").inputValue(), await text("status")], ["mix", ""]);
    assert.deepEqual(await page.evaluate(() => window.texts), ["<img src=x>😀\u0007"]);
  });

  panelTest("starts with something that the atlas can draw", async ({ show, find, text }) => {
    const charsets = ["ascii", "cyrillic", { text: "0123" }];
    for (const params of [...charsets.map((charset) => ({ charset })), { charset: {}, strings: { a: "office" } }]) {
      await show(params);
      assert.ok((await find(isInk)).count > 200);
      assert.equal(await text("status"), "");
    }
  });

  panelTest("drops a stale load, and frees every texture", async ({ page, show, write, find }) => {
    await show({});
    await write("H");
    const manifests = [await bake(service, { size: 20 }), await bake(service, { size: 80 })];
    await page.evaluate(async ([slow, quick]) => {
      const { preview, fetchFile } = window;
      const gl = document.querySelector("canvas").getContext("webgl2");
      const textures = [gl.getParameter(gl.TEXTURE_BINDING_2D)];
      const create = gl.createTexture.bind(gl);
      gl.createTexture = () => textures[textures.push(create()) - 1];
      window.countTextures = () => textures.filter((texture) => gl.isTexture(texture)).length;
      let release;
      const held = new Promise((resolve) => (release = resolve));
      window.fetchFile = async (key, name) => (key === slow.key && (await held), fetchFile(key, name));
      await Promise.all([preview.show(slow), preview.show(quick).then(release)]);
    }, manifests);
    assertNear((await find(isInk)).height, (80 * 1456) / 2048, 1);
    assert.equal(await page.evaluate(() => window.countTextures()), 1);
    assert.equal(await page.evaluate(() => (window.preview.clear(), window.countTextures())), 0);
    assert.equal(await page.locator("canvas").isVisible(), false);
  });

  panelTest("reports a failed download, too large a page and a lost context", async (panel) => {
    const { page, show, find, text } = panel;
    const manifest = await show({});
    const ink = await find(isInk);
    const huge = { ...manifest, pages: [{ ...manifest.pages[0], width: 1 << 20 }] };
    await page.evaluate((huge) => window.preview.show(huge), huge);
    assert.match(await text("alert"), /1048576 × \d+, and this GPU takes at most \d+/);
    await page.route("**/atlas_0.png", (route) => route.abort(), { times: 1 });
    await show({});
    assert.match(await text("alert"), /No preview. Failed to fetch/);

    await show({});
    await page.evaluate(() => {
      window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
      window.loser.loseContext();
    });
    await page.getByText("took the GPU away").waitFor();
    await page.evaluate(() => window.loser.restoreContext());
    await page.locator("canvas").waitFor();
    assert.deepEqual([await find(isInk), await text("alert")], [ink, ""]);
  });

  panelTest(
    "says so when there is no WebGL2",
    async ({ show, text }) => {
      await show({});
      assert.match(await text("alert"), /needs WebGL2/);
    },
    { prepare: () => void (HTMLCanvasElement.prototype.getContext = () => null) },
  );

  for (const colorScheme of ["light", "dark"])
    panelTest(
      `fits a narrow window, and axe finds nothing: ${colorScheme}`,
      async ({ page, show }) => {
        await page.evaluate(axe.source);
        for (const params of [{ type: "sdf" }, { size: [9, 12], mipmaps: 1, strings: { ["long".repeat(40)]: "a" } }]) {
          await show(params);
          assert.deepEqual(await page.evaluate(async () => (await window.axe.run()).violations), []);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
        }
      },
      { colorScheme, viewport: { width: 320, height: 800 } },
    );
});

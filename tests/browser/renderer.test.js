// text-renderer.js against the service's own painter, HarfBuzz and the baked files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.js";
import { PixelImage, assertNear, bake, openEmptyPage } from "./atlas-page.js";
import { findFont, startService } from "./service.js";

const TEXT = "AVAST, Typo!\r\n\tjig@42";
const EMOJI = ["Roboto-Regular.ttf", "NotoColorEmoji.ttf"];
const ARABIC = ["NotoSans-Regular.ttf", "NotoSansArabic-Regular.ttf"];
const STRINGS = { strings: { level: "المَرْحَلَة 12 (Boss)\nبِسْمِ" }, charset: {} };
const RED = [1, 0, 0, 1];
const isInk = ([, , , alpha]) => alpha > 127;
const premultiply = ([r, g, b, a]) => [(r * a) / 255, (g * a) / 255, (b * a) / 255, a];

function readCodeBlock(guide, language) {
  const text = readFileSync(new URL(`../../docs/guides/${guide}.md`, import.meta.url), "utf8");
  return text.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

describe("the text renderer", () => {
  let service, browser, page, problems;
  before(async () => {
    [service, browser] = await Promise.all([startService(), launchChromium()]);
    ({ page, problems } = await openEmptyPage(browser, service));
    await page.evaluate(() => (window.gl = new OffscreenCanvas(1, 1).getContext("webgl2", { antialias: false })));
  });
  after(async () => {
    await browser?.close();
    await service?.stop();
  });

  /** Draws on a clear canvas. `pen` is where the first baseline starts. */
  async function draw(manifest, request) {
    const drawn = await page.evaluate(
      async ([manifest, { text, string, pen, width = 300, height = 120, ...options }]) => {
        const { TextRenderer } = await import("/dashboard/text-renderer.js");
        const { gl, fetchFile, readPixels } = window;
        Object.assign(gl.canvas, { width, height });
        gl.viewport(0, 0, width, height);
        gl.clear(gl.COLOR_BUFFER_BIT);
        const renderer = await TextRenderer.load(gl, manifest, (name) => fetchFile(manifest.key, name));
        const layout = string ? renderer.layOutString(string, options) : renderer.layOut(text, options);
        renderer.draw(layout, { ...(pen && { x: pen[0], y: pen[1] - layout.baseline }), ...options });
        renderer.dispose();
        return { ...readPixels(gl.canvas), advance: layout.width, missing: [...layout.missing] };
      },
      [manifest, request],
    );
    assert.deepEqual(problems, []);
    return Object.assign(new PixelImage(drawn), { advance: drawn.advance, missing: drawn.missing });
  }

  async function fetchImage(path) {
    const image = await page.evaluate(async (path) => {
      const reply = await fetch(path);
      const pen = reply.headers.get("fontbake-pen")?.split(",").map(Number);
      return { ...window.readPixels(await createImageBitmap(await reply.blob())), pen };
    }, path);
    return Object.assign(new PixelImage(image), { pen: image.pen });
  }

  function assertSameImage(actual, expected, tolerance) {
    assert.ok(expected.find(isInk).count > 100);
    const differs = (pixel, x, y) => {
      const other = premultiply(expected.at(x, y));
      return premultiply(pixel).some((value, channel) => Math.abs(value - other[channel]) > tolerance);
    };
    assert.equal(actual.find(differs).count, 0);
  }

  const previewCases = {
    bitmap: [{}],
    mono: [{ type: "mono" }],
    "gray bitmap": [{ pixels: "gray" }],
    "y origin at the top": [{ y_origin: "top" }],
    "straight colours": [{ color: "#ffd040c0", outline: { width: 2, color: "#28143c" }, shadow: { x: 2, blur: 3 } }],
    "premultiplied colours": [{ color: "#ffd040c0", alpha: "premultiplied", shadow: { y: 2, color: "#0000ff80" } }],
    "an outline in two passes": [{ outline: { width: 6, mode: "channel" } }],
    "several pages": [{ page: { size: [64, 64] } }],
    "one of several sizes": [{ size: [12, 20, 40] }, { text: TEXT, size: 20 }],
    "a grid": [{ layout: "grid" }],
    "an outline layer": [{ outline: { width: 6, color: "#2060ff", mode: "layer" }, page: { size: [256, 256] } }],
    "a mono outline": [{ type: "mono", outline: { width: 2, mode: "channel" } }],
    "mipmaps at full size": [{ mipmaps: 2 }],
    "the Nintendo 64's texels": [{ target: "n64", size: 20, formats: ["json", "n64"] }],
    "the missing-glyph box": [{ notdef: true }, { text: "A中\u200bV\ufeffA" }],
    "colour glyphs above U+FFFF": [{ charset: { text: "a😀b" } }, { text: "a😀b" }, EMOJI],
    "a shaped string": [STRINGS, { string: "level" }, ARABIC],
    "a shaped string, y down": [{ ...STRINGS, y_origin: "top" }, { string: "level" }, ARABIC],
    sdf: [{ type: "sdf" }, { text: TEXT, size: 75 }],
    "sdf in alpha": [{ type: "sdf", pixels: "rgba" }, { text: TEXT, size: 75 }],
    psdf: [{ type: "psdf" }, { text: TEXT, size: 75 }],
    msdf: [{ type: "msdf" }, { text: TEXT, size: 75 }],
    "msdf, y down": [{ type: "msdf", y_origin: "top" }, { text: TEXT, size: 75 }],
    mtsdf: [{ type: "mtsdf" }, { text: TEXT, size: 75 }],
    "an uneven range": [{ type: "mtsdf", range: 8, range_middle: -2, formats: ["json"] }, { text: TEXT, size: 75 }],
    "centred cells": [{ layout: "grid", gutter: 2, grid: { columns: 9, shared_origin: "none", ink_only: true } }],
  };
  for (const [name, [params, query = { text: TEXT }, fonts]] of Object.entries(previewCases))
    test(`every pixel is as in the service's preview: ${name}`, async () => {
      const manifest = await bake(service, params, fonts);
      const expected = await fetchImage(`/v1/atlases/${manifest.key}/preview?${new URLSearchParams(query)}`);
      const { width, height, pen } = expected;
      // A GPU puts corners on a grid of 1/16 pixel at worst, which moves a field's edge by up to half of that.
      assertSameImage(await draw(manifest, { ...query, width, height, pen }), expected, query.size === 75 ? 16 : 3);
    });

  for (const kerning of [true, false])
    test(`widths are HarfBuzz's with kerning ${kerning}`, async () => {
      const flags = ["--output-format=json", `--features=kern=${Number(kerning)}`, "--font-size=2048"];
      const glyphs = JSON.parse(execFileSync("hb-shape", [...flags, findFont("Roboto-Regular.ttf"), "AVATAR.Toy"]));
      const expected = (glyphs.reduce((sum, glyph) => sum + glyph.ax, 0) * 50) / 2048;
      const drawn = await draw(await bake(service, { type: "msdf" }), { text: "AVATAR.Toy", size: 50, kerning });
      assertNear(drawn.advance, expected, 0.001);
      assertNear(drawn.find(isInk).right, expected, 2);
    });

  test("names what the atlas lacks, once each", async () => {
    assert.deepEqual((await draw(await bake(service, {}), { text: "a\ufe0f中😀\n中\t\u200b" })).missing, ["中", "😀"]);
  });

  // Roboto's I is a rectangle, from x 183 to 376 and y 0 to 1456 of 2048.
  const [STEM_LEFT, STEM_WIDTH, STEM_HEIGHT] = [183 / 2048, 193 / 2048, 1456 / 2048];

  test("enlarged 40 times, an edge is one pixel wide, and only several channels keep a corner", async () => {
    const request = { text: "I", pen: [-STEM_LEFT * 32, STEM_HEIGHT * 32], transform: [40, 0, 0, 40, 20, 20] };
    for (const type of ["sdf", "msdf", "mtsdf"]) {
      const drawn = await draw(await bake(service, { type }), request);
      assertNear(drawn.find((pixel, _, y) => y === 110 && isInk(pixel)).width, STEM_WIDTH * 1280, 2);
      assert.ok(drawn.find(([, , , alpha], _, y) => y === 110 && alpha > 0 && alpha < 255).count <= 2);
      assert.equal(isInk(drawn.at(22, 22)), type !== "sdf");
    }
  });

  const STEM = { text: "I", size: 128, pen: [40 - STEM_LEFT * 128, 40 + STEM_HEIGHT * 128], height: 180 };

  test("an outline has its width, and round corners from mtsdf's true distance", async () => {
    for (const type of ["msdf", "mtsdf"]) {
      const drawn = await draw(await bake(service, { type, range: 8 }), { ...STEM, outline: 10, outlineColor: RED });
      assertNear(drawn.find(isInk).width, STEM_WIDTH * 128 + 20, 1);
      assert.deepEqual([drawn.at(31, 80), drawn.at(45, 80)], [[255, 0, 0, 255], [255, 255, 255, 255]]);
      assert.equal(isInk(drawn.at(31, 31)), type === "msdf");
    }
  });

  test("a glow fades over its width, and effects stop within the range", async () => {
    const manifest = await bake(service, { type: "mtsdf", range: 8 });
    const glowing = await draw(manifest, { ...STEM, glow: 11, glowColor: RED });
    assert.deepEqual(glowing.at(39, 80).slice(0, 3), [255, 0, 0]);
    assertNear(glowing.at(34, 80)[3], 128, 10);
    assert.equal(glowing.at(28, 80)[3], 0);
    const excessive = await draw(manifest, { ...STEM, outline: 99, glow: 99 });
    assertNear(excessive.find(isInk).left, 40 - 3.5 * 4, 1);
    assert.equal(excessive.at(27, 27)[3], 0, "the quad's corner shows");
  });

  test("the text's colour leaves colour glyphs alone", async () => {
    const manifest = await bake(service, { charset: { text: "a😀b" } }, EMOJI);
    assertSameImage(await draw(manifest, { text: "😀", color: RED }), await draw(manifest, { text: "😀" }), 0);
    const letters = await draw(manifest, { text: "ab", color: RED });
    assert.ok(letters.find(isInk).count > 100);
    assert.equal(letters.find(([, green]) => green > 0).count, 0);
  });

  test("trilinear filtering reads the baked levels", async () => {
    const manifest = await bake(service, { size: 128, charset: { text: "@" }, mipmaps: 2, padding: 4 });
    const files = `${service.url}/v1/atlases/${manifest.key}`;
    const { atlas, glyphs } = await (await fetch(`${files}/atlas.json`)).json();
    const [{ planeBounds: plane, atlasBounds: texels }] = glyphs;
    const level = await fetchImage(`${files}/atlas_0.mip2.png`);
    const pen = [texels.left / 4 - plane.left * 32, (atlas.height - texels.top) / 4 + plane.top * 32];
    const request = { text: "@", size: 32, snap: false, mipBias: 0, pen, width: level.width, height: level.height };
    assertSameImage(await draw(manifest, request), level, 3);
  });

  test("rejects an atlas without the json format, and an unknown string", async () => {
    await assert.rejects(draw(await bake(service, { formats: ["fnt"] }), { text: "a" }), /without the json format/);
    await assert.rejects(draw(await bake(service, {}), { string: "toString" }), /no string "toString"/);
  });

  test("the guide's example runs as written, on a copy of the module", async () => {
    const { key } = await bake(service, { type: "mtsdf", range: 8 });
    const game = await browser.newPage();
    const html = `<canvas width="400" height="100"></canvas><script type="module">${readCodeBlock("webgl", "js")}
      window.image = gl.canvas.toDataURL();</script>`;
    await game.route("**/game/", (route) => route.fulfill({ contentType: "text/html", body: html }));
    const path = fileURLToPath(new URL("../../server/dashboard/text-renderer.js", import.meta.url));
    await game.route("**/game/text-renderer.js", (route) => route.fulfill({ path }));
    await game.route("**/game/ui/*", async (route) => {
      const name = route.request().url().split("/").at(-1);
      const url = `${service.url}/v1/atlases/${key}${name === "atlas.manifest.json" ? "" : `/${name}`}`;
      await route.fulfill({ response: await route.fetch({ url }) });
    });
    await game.goto(`${service.url}/game/`);
    const png = await (await game.waitForFunction(() => window.image)).jsonValue();
    await page.route("**/example.png", (route) => route.fulfill({ body: Buffer.from(png.split(",")[1], "base64") }));
    const drawn = await fetchImage("/example.png");
    const gold = drawn.find(([r, g, b, a]) => r === 255 && g === 204 && b === 0 && a === 255);
    assertNear((gold.left + gold.right) / 2, 200, 4);
    assertNear(drawn.find(isInk).width, gold.width + 8, 2);
  });

  test("the effects guide's shader gives the service's two-pass outline", async () => {
    const manifest = await bake(service, { outline: { width: 6, mode: "channel" } });
    const expected = await fetchImage(`/v1/atlases/${manifest.key}/preview?text=AVAST`);
    await page.evaluate((body) => {
      const { gl } = window;
      const source = `#version 300 es
        precision highp float; uniform sampler2D page; uniform vec4 fillColor, outlineColor; in vec2 uv; out vec4 color;
        void main() { vec4 fill = fillColor, outline = outlineColor; ${body} }`;
      gl.shaderSource = (shader, own) =>
        WebGL2RenderingContext.prototype.shaderSource.call(gl, shader, own.includes("gl_Position") ? own : source);
    }, readCodeBlock("effects", "glsl"));
    try {
      const { width, height, pen } = expected;
      assertSameImage(await draw(manifest, { text: "AVAST", width, height, pen }), expected, 3);
    } finally {
      await page.evaluate(() => delete window.gl.shaderSource);
    }
  });
});

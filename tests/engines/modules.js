// Runs an example that is an ES module, in three.js or PixiJS. Reads {engine, example, atlas, text, width, height,
// x, y} from standard input, and prints the width of the example's `label` and the canvas, whose origin is at x, y.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { launchChromium } from "../support/chromium.js";

const imports = {
  "pixi.js": "/pixi.js/dist/pixi.mjs",
  three: "/three/build/three.module.js",
  "three/addons/": "/three/examples/jsm/",
  "three/examples/jsm/Addons.js": "/three/examples/jsm/loaders/FontLoader.js", // The one addon that the next uses.
  "three-msdf-text-utils": "/three-msdf-text-utils/build/bundle.js",
};

// A unit is a pixel.
const inThree = (example) => `
  import * as core from "three";
  const renderer = new core.WebGLRenderer({ preserveDrawingBuffer: true }), scene = new core.Scene();
  renderer.setSize(width, height);
  ${example}
  renderer.render(scene, new core.OrthographicCamera(-x, width - x, y, y - height, -1, 1));
  const last = label.geometry.layout.glyphs.at(-1);
  export default { width: last.position[0] + last.data.xadvance, canvas: renderer.domElement.toDataURL() };`;

const inPixi = (example) => `
  import * as core from "pixi.js";
  const transcoder = location.origin + "/pixi.js/transcoders/ktx/libktx";
  core.setKTXTranscoderPath({ jsUrl: transcoder + ".js", wasmUrl: transcoder + ".wasm" });
  core.extensions.add(core.loadKTX2);
  const app = new core.Application();
  await app.init({ width, height, preference: "webgl", preserveDrawingBuffer: true });
  app.stage.position.set(x, y);
  ${example}
  app.render();
  export default { width: label.width, canvas: app.canvas.toDataURL() };`;

const { engine, example, ...names } = JSON.parse(readFileSync(0, "utf8"));
const main = `const { ${Object.keys(names)} } = ${JSON.stringify(names)};
  ${{ three: inThree, pixi: inPixi }[engine](example)}`;
const files = {
  "/index.html": `<script type="importmap">${JSON.stringify({ imports })}</script>`,
  "/main.js": main,
  "/favicon.ico": "",
};
const site = createServer(({ url }, response) => {
  const type = { ".html": "text/html", ".wasm": "application/wasm" }[extname(url)] ?? "text/javascript";
  response.setHeader("Content-Type", type);
  response.end(files[url] ?? readFileSync(new URL(`../../node_modules${url}`, import.meta.url)));
});
await once(site.listen(0, "127.0.0.1"), "listening");
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}/index.html`);
  console.log(JSON.stringify(await page.evaluate("import('/main.js').then((module) => module.default)")));
} finally {
  await browser.close();
  site.close();
}

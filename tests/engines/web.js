// Runs an example in PixiJS or Phaser. Reads {engine, example, atlas, text} from standard input, and prints the text's
// width and the canvas. The page has an origin of its own, as a game has.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.js";

async function inPixi({ example, atlas, text, width, height, margin }) {
  const { Application, Assets, BitmapText } = window.PIXI;
  const app = new Application();
  await app.init({ width, height, preference: "webgl", preserveDrawingBuffer: true });
  app.stage.position.set(margin, margin);
  const names = { Assets, BitmapText, app, atlas, text };
  const run = new Function(...Object.keys(names), `return (async () => { ${example}; return label; })();`);
  const label = await run(...Object.values(names));
  app.render();
  return { width: label.width, canvas: app.canvas.toDataURL() };
}

async function inPhaser({ example, atlas, text, width, height, margin }) {
  const Title = new Function("atlas", "text", `${example}; return Title;`)(atlas, text);
  const scene = new Title();
  const game = new window.Phaser.Game({ type: window.Phaser.WEBGL, width, height, scene, audio: { noAudio: true } });
  const nextFrame = () => new Promise((resolve) => game.events.once("postrender", resolve));
  while (!scene.label) await nextFrame();
  scene.cameras.main.setScroll(-margin, -margin);
  await nextFrame();
  return { width: scene.label.width, canvas: game.canvas.toDataURL() };
}

const engines = { pixi: ["pixi.js/dist/pixi.js", inPixi], phaser: ["phaser/dist/phaser.js", inPhaser] };
const job = JSON.parse(readFileSync(0, "utf8"));
const [script, run] = engines[job.engine];
const site = createServer((request, response) => response.setHeader("Content-Type", "text/html").end("<body>"));
await once(site.listen(0, "127.0.0.1"), "listening");
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await page.addScriptTag({ path: fileURLToPath(new URL(`../../node_modules/${script}`, import.meta.url)) });
  const failed = new Promise((resolve, reject) => page.on("pageerror", reject));
  console.log(JSON.stringify(await Promise.race([page.evaluate(run, job), failed])));
} finally {
  await browser.close();
  site.close();
}

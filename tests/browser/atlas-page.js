// Helpers for the renderer and preview tests: bakes, an empty page, and image measurements.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { findFont } from "./service.js";

/** Returns the manifest. The first font is the main one, and the others are its fallback. */
export async function bake(service, params, fonts = ["Roboto-Regular.ttf"]) {
  const ids = [];
  for (const name of fonts) {
    const stored = await fetch(`${service.url}/v1/fonts`, { method: "POST", body: readFileSync(findFont(name)) });
    ids.push((await stored.json()).id);
  }
  const body = JSON.stringify({ ...params, font: ids[0], fallback: ids.slice(1) });
  const reply = await fetch(`${service.url}/v1/atlases`, { method: "POST", body });
  const manifest = await reply.json();
  assert.ok(reply.ok, manifest.detail);
  return manifest;
}

/** A page of the service's origin, under the dashboard's styles and security policy. Its errors go in `problems`. */
export async function openEmptyPage(browser, service, options = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /Security Policy|INVALID_/.test(message.text()) && problems.push(message.text()));
  const policy = (await fetch(service.url)).headers.get("content-security-policy");
  const body = `<!doctype html><html lang="en"><title>Test</title><link rel="stylesheet" href="/dashboard/base.css">
    <link rel="stylesheet" href="/dashboard/preview/preview.css"><main><h1>Test</h1></main>`;
  const headers = { "content-type": "text/html; charset=utf-8", "content-security-policy": policy };
  await page.route("**/empty", (route) => route.fulfill({ headers, body }));
  await page.goto(`${service.url}/empty`);
  await page.evaluate(() => {
    window.fetchFile = async (key, name) => (await fetch(`/v1/atlases/${key}/${name}`)).blob();
    window.readPixels = (source) => {
      const { width, height } = source;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(source, 0, 0);
      const bytes = context.getImageData(0, 0, width, height).data;
      let text = "";
      for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
      return { width, height, base64: btoa(text) };
    };
  });
  return { page, problems };
}

/** Takes what the page's `readPixels` gives. Pixels are [red, green, blue, straight alpha]. */
export class PixelImage {
  constructor({ width, height, base64 }) {
    Object.assign(this, { width, height, bytes: Buffer.from(base64, "base64") });
  }

  at(x, y) {
    const [{ bytes }, start] = [this, 4 * (y * this.width + x)];
    return [bytes[start], bytes[start + 1], bytes[start + 2], bytes[start + 3]];
  }

  /** The count and bounding box of the pixels that match the predicate. */
  find(passes) {
    const found = { count: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let y = 0; y < this.height; y++)
      for (let x = 0; x < this.width; x++) {
        if (!passes(this.at(x, y), x, y)) continue;
        found.count++;
        [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x + 1)];
        [found.top, found.bottom] = [Math.min(found.top, y), y + 1];
      }
    return { ...found, width: found.right - found.left, height: found.bottom - found.top };
  }
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

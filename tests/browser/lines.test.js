// The preview's line wrapping, with the real service's break opportunities. It needs no browser.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createWrapper } from "../../server/dashboard/preview/lines.js";
import { startService } from "./service.js";

const service = await startService();
after(service.stop);

const fetchBreaks = async (text) =>
  (await fetch(`${service.url}/v1/line-breaks?${new URLSearchParams({ text })}`)).json();

/** Each character is one unit wide, except marks and soft hyphens. */
const wrapText = (text, width) => new Promise((resolve) => {
  const fits = (line) => [...line.replace(/[\p{M}\u00ad]/gu, "")].length <= width;
  const wrap = createWrapper(fetchBreaks, () => resolve(wrap(text, fits).replaceAll("\u00ad", "").split("\n")));
  wrap(text, fits);
});

for (const [name, text, width, expected] of [
  ["at spaces", "one two three\n\nfour", 7, ["one two", "three", "", "four"]],
  ["at a soft hyphen", "Schiff\u00adfahrt", 8, ["Schiff-", "fahrt"]],
  ["between Thai words", "ภาษาไทย", 5, ["ภาษา", "ไทย"]],
  ["not before a Japanese full stop", "あいう。え", 3, ["あい", "う。え"]],
  ["a long word between grapheme clusters", "abe\u0301cd", 3, ["abe\u0301", "cd"]],
  ["a paragraph that takes several requests", "abcdef ".repeat(300), 8, Array(300).fill("abcdef")],
]) test(`wraps ${name}`, async () => assert.deepEqual(await wrapText(text, width), expected));

// Warnings' buttons, focus, scroll position and a narrow window.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium } from "../support/chromium.js";
import {
  assertAccessible, choose, countInPng, drop, getField, getInput, press, waitUntilReady, waitForState, upload, withPage,
} from "./dashboard-page.js";
import { startService } from "./service.js";

const hasFocus = (locator) => locator.evaluate((element) => element.contains(document.activeElement));

test("the dashboard's messages", async (t) => {
  const service = await startService(), browser = await launchChromium();
  const runCase = (name, body) => t.test(name, () => withPage(browser, service.url, body));
  const getManifest = async (page) => (await fetch(`${service.url}/v1/atlases/${await waitUntilReady(page)}`)).json();
  t.after(() => Promise.all([browser.close(), service.stop()]));

  await runCase("a warning's button removes its cause or leads to its field", async (page) => {
    await upload(page, "Lato-Light.ttf");
    await getInput(page, "/size").fill("12");
    await choose(page, "msdf");
    await waitUntilReady(page);
    await page.getByRole("button", { name: /^Use size \d+$/ }).click();
    const { params, warnings } = await getManifest(page);
    assert.deepEqual(warnings, []);
    assert.equal(await getInput(page, "/size").inputValue(), String(params.size ?? 32));
    assert.ok(await hasFocus(page.locator(".summary")));

    await getInput(page, "/charset/text").fill("漢");
    await press(page, "Add a fallback font");
    assert.ok(await hasFocus(getField(page, "/fallback")));
    await assertAccessible(page);
  });

  await runCase("a warning lists its strings with their file and line", async (page) => {
    await upload(page, "NotoSansArabic-Regular.ttf");
    await getField(page, "/wrap").evaluate((element) => element.closest("details")?.setAttribute("open", ""));
    await drop(page.locator(".studio"), { "ar.json": '{\n"hello": "مرحبا"}' });
    await getInput(page, "/wrap").fill("40");
    await page.locator("[data-code=word_too_wide] li", { hasText: "ar.json:2: hello: " }).waitFor();
    await press(page, "Wrap at a greater width");
    assert.deepEqual((await getManifest(page)).warnings.filter(({ code }) => code === "word_too_wide"), []);
  });

  await runCase("a fix works with several scales, and Undo restores the warning", async (page) => {
    await upload(page, "Lato-Light.ttf");
    await getInput(page, "/size").fill("12");
    await choose(page, "msdf");
    await getField(page, "/scales").evaluate((element) => element.closest("details")?.setAttribute("open", ""));
    await getInput(page, "/scales").fill("0.5, 1");
    await waitUntilReady(page);
    await page.getByRole("button", { name: /^Use size \d+$/ }).first().click();
    assert.deepEqual((await getManifest(page)).warnings, []);
    await press(page, "Undo");
    await page.locator("[data-code=thin_strokes]").first().waitFor();
  });

  await runCase("an error's fix is a button beside its field", async (page) => {
    await upload(page, "Roboto-Regular.ttf");
    await getInput(page, "/charset/text").fill("漢");
    await press(page, "Bake without them");
    assert.deepEqual((await getManifest(page)).missing, [0x6f22]);
  });

  await runCase("neither a bake nor another field's error moves the view", async (page) => {
    await page.setViewportSize({ width: 1400, height: 500 });
    await upload(page, "Roboto-Regular.ttf");
    const getScrollTop = (selector) => page.locator(selector).evaluate((element) => element.scrollTop);
    await page.locator(".output").evaluate((element) => (element.scrollTop = element.scrollHeight));
    const bottom = await getScrollTop(".output");
    await getInput(page, "/size").fill("33");
    await waitUntilReady(page);
    assert.ok(Math.abs(await getScrollTop(".output") - bottom) <= 1); // Heights are rounded to whole pixels.

    await getInput(page, "/size").fill("9999");
    await waitForState(page, "invalid");
    await page.getByText("Packing", { exact: true }).click();
    await getInput(page, "/spacing").fill("3");
    const top = await getScrollTop(".sidebar");
    await waitForState(page, "invalid");
    assert.equal(await getScrollTop(".sidebar"), top);
    assert.ok(await hasFocus(getField(page, "/spacing")));
    await press(page, "Show the field");
    assert.ok(await hasFocus(getField(page, "/size")));
  });

  await runCase("at 390 px, a change and its result are in view together", async (page) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await upload(page, "Roboto-Regular.ttf");
    await page.getByText("Colour and effects", { exact: true }).click();
    const color = getField(page, "/color").locator("input[type=text]").first();
    await color.fill("#c86432");
    await waitUntilReady(page);
    const [typed, bar] = [await color.boundingBox(), await page.locator(".bake-bar").boundingBox()];
    assert.ok(typed.y >= 0 && typed.y + typed.height <= bar.y && bar.y + bar.height <= 800);
    assert.ok(await countInPng(page, await page.screenshot(), [200, 100, 50]) > 1500); // The swatch has under 800.
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  });
});

// The form, the URL and the bake of the Atlas view stay consistent, and no edit is lost.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { formatLink } from "../../server/dashboard/studio/address.js";
import { launchChromium } from "../support/chromium.js";
import { drop, getField, getInput, getLinkQuery, press, waitUntilReady, waitForState, upload,
  withPage } from "./dashboard-page.js";
import { findFont, startService } from "./service.js";

const BAKE = /atlases\?wait/, FONT_UPLOAD = /v1\/fonts(\?file_name.*)?$/;
const DEJAVU = { "DejaVuSans.ttf": readFileSync(findFont("DejaVuSans.ttf")) };
let service, browser, roboto;

const call = (path, options) => fetch(`${service.url}/v1/${path}`, options);
const storeFont = async (name) =>
  (await (await call("fonts", { method: "POST", body: readFileSync(findFont(name)) })).json()).id;
const getParams = async (key) => (await (await call(`atlases/${key}`)).json()).params;
const getBakedParams = async (page) => getParams(await waitUntilReady(page));
const followLink = (page, name) => page.getByRole("link", { name, exact: true }).click();
const getTranslationNames = (page) => getField(page, "/translations").locator("li bdi");
/** Intercepts the next matching request, which waits until it is continued. */
const interceptRequest = (page, url) => new Promise((resolve) => page.route(url, resolve, { times: 1 }));
const waitForSize = (page, size) => page.waitForFunction((size) =>
  document.querySelector('[data-pointer="/size"] [aria-describedby]')?.value === size, size);

async function addText(page, name, text) {
  await drop(page.locator(".output"), { [name]: text });
  await waitForState(page, "baking");
}

/** Starts on a small atlas of Roboto. */
const runCase = (name, body) => test(name, () => withPage(browser, "about:blank", async (page) => {
  await page.setViewportSize({ width: 1100, height: 700 });
  await page.goto(`${service.url}/${formatLink({ params: { font: roboto, size: 12 } })}`);
  await waitUntilReady(page);
  await body(page);
}));

before(async () => {
  [service, browser] = await Promise.all([startService(), launchChromium()]);
  roboto = await storeFont("Roboto-Regular.ttf");
});
after(() => Promise.all([browser.close(), service.stop()]));

runCase("keeps a translation file through Back, Forward and reload, even during its bake", async (page) => {
  await followLink(page, "Fonts");
  await followLink(page, "Atlas");
  await getInput(page, "/charset/text").fill("€");
  await waitUntilReady(page);
  const held = interceptRequest(page, BAKE);
  await addText(page, "ru.txt", "Ж");
  await held;
  await page.goBack();
  await page.getByRole("heading", { name: "Fonts" }).waitFor();
  await page.goForward();
  await page.reload();
  assert.equal((await getBakedParams(page)).charset.ranges, "20-7e,416,20ac");
  assert.deepEqual(await getTranslationNames(page).allTextContents(), ["ru.txt"]);
  assert.equal(await getInput(page, "/charset/text").inputValue(), "€");
  assert.ok(await page.getByRole("checkbox", { name: "ascii" }).isChecked());
});

runCase("gives another browser the same atlas, or names the file that it lacks", async (page) => {
  await addText(page, "ru.txt", "Ж");
  const early = page.url(), key = await waitUntilReady(page);
  await withPage(browser, page.url(), async (other) => {
    assert.equal(await waitUntilReady(other), key);
    await getInput(other, "/size").fill("13");
    assert.equal((await getBakedParams(other)).charset.ranges, "20-7e,416");
    await other.goto(early);
    await other.getByText("ru.txt: this browser does not have the file").waitFor();
    await waitForState(other, "invalid");
    await addText(other, "ru.txt", "Ж");
    assert.equal(await waitUntilReady(other), key);
  });
});

runCase("keeps an edit made just before Back, however many came before it", async (page) => {
  await followLink(page, "Fonts");
  await followLink(page, "Atlas");
  await waitUntilReady(page);
  await getInput(page, "/size").evaluate((size) => {
    for (let turn = 0; turn < 300; turn++) {
      size.value = turn < 299 ? 6 + (turn % 5) : 19;
      size.dispatchEvent(new Event("input"));
    }
    history.back();
  });
  await page.getByRole("heading", { name: "Fonts" }).waitFor();
  await page.reload();
  await page.goForward();
  assert.equal((await getBakedParams(page)).size, 19);
});

runCase("undoes Reset, and keeps each font's settings", async (page) => {
  await addText(page, "ru.txt", "Ж");
  const key = await waitUntilReady(page);
  await press(page, "Reset");
  assert.deepEqual(await getBakedParams(page), { font: roboto });
  await press(page, "Undo");
  await waitForSize(page, "12");
  assert.equal(await waitUntilReady(page), key);
  await followLink(page, "Fonts");
  await upload(page, "DejaVuSerif.ttf");
  await followLink(page, "Fonts");
  await followLink(page, "Roboto Regular");
  await waitForSize(page, "12");
  assert.equal(await waitUntilReady(page), key);
});

runCase("lists a file once, and says when an edited one replaces it", async (page) => {
  for (const text of ["Ж", "Ж", "Я"]) await addText(page, "ru.txt", text).then(() => waitUntilReady(page));
  assert.deepEqual(await getTranslationNames(page).allTextContents(), ["ru.txt"]);
  assert.equal((await getBakedParams(page)).charset.ranges, "20-7e,42f");
  await press(page, "Keep both");
  assert.equal((await getBakedParams(page)).charset.ranges, "20-7e,416,42f");
  assert.deepEqual(await getTranslationNames(page).allTextContents(), ["ru.txt", "ru (2).txt"]);
});

runCase("offers no file of the previous atlas", async (page) => {
  const file = page.getByRole("button", { name: "atlas_0.png" });
  await getInput(page, "/size").fill("99999");
  await waitForState(page, "invalid");
  assert.ok(await file.isDisabled() && await page.getByText("This is the previous atlas").isVisible());
  await getInput(page, "/size").fill("12");
  await waitUntilReady(page);
  assert.ok(await file.isEnabled() && await page.getByText("This is the previous atlas").isHidden());
});

runCase("bakes a deleted atlas again only when asked", async (page) => {
  const key = await waitUntilReady(page);
  await followLink(page, "Fonts");
  await call(`atlases/${key}`, { method: "DELETE" });
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await page.getByText("This atlas was deleted").waitFor();
    assert.equal((await call(`atlases/${key}`)).status, 404);
  }
  await press(page, "Bake again");
  assert.equal(await waitUntilReady(page), key);
});

runCase("recovers from an outage without a click, in a bake and in opening", async (page) => {
  await page.route(BAKE, (route) => route.fulfill({ status: 502, body: "Bad Gateway" }), { times: 1 });
  await getInput(page, "/size").fill("17");
  await waitForState(page, "failed");
  assert.equal((await getBakedParams(page)).size, 17);
  await page.route(/v1\/fonts\?/, (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.getByText("That did not open").waitFor();
  assert.equal((await getBakedParams(page)).size, 17);
});

runCase("times out on a bake or a download that hangs, and goes on", async (page) => {
  await page.clock.install();
  let held = interceptRequest(page, BAKE);
  await getInput(page, "/size").fill("18");
  await held;
  await page.clock.fastForward(20_000);
  await page.locator(".bake-bar", { hasText: "does not answer" }).waitFor();
  assert.equal((await getBakedParams(page)).size, 18);

  held = interceptRequest(page, /archive=zip/);
  await press(page, "Download zip");
  await held;
  await press(page, "Stop downloading atlas.zip");
  await page.locator(".downloads li").waitFor({ state: "detached" });
  held = interceptRequest(page, /archive=zip/);
  await press(page, "Download zip");
  await held;
  await page.clock.fastForward(61_000);
  await page.getByText("atlas.zip was not downloaded").waitFor();
  await Promise.all([page.waitForEvent("download"), page.locator(".downloads").getByText("Try again").click()]);
  assert.equal(await page.locator(".downloads .error").count(), 0);
});

runCase("adds a fallback font once, when asked, from the fonts that are stored now", async (page) => {
  await followLink(page, "Fonts");
  const mono = await storeFont("DejaVuSansMono.ttf");
  await followLink(page, "Atlas");
  await page.getByText("Fallback fonts").click();
  const picker = page.getByLabel("Stored font");
  await picker.press("ArrowDown");
  assert.equal(await getField(page, "/fallback").locator(".entry").count(), 0);
  await picker.selectOption(mono);
  await press(page, "Add the fallback font");
  for (const used of [mono, roboto]) assert.equal(await picker.locator(`[value="${used}"]`).count(), 0);
  await waitUntilReady(page);
  assert.deepEqual(JSON.parse(getLinkQuery(page).get("params")).fallback, [mono]);
});

runCase("shows a fallback font whose upload ends after the form was rebuilt", async (page) => {
  await page.getByText("Fallback fonts").click();
  const held = interceptRequest(page, FONT_UPLOAD);
  await drop(getField(page, "/fallback").locator(".drop"), DEJAVU);
  await press(page, "Reset");
  await (await held).continue();
  await page.getByLabel("Remove DejaVu Sans").waitFor();
  assert.equal((await getBakedParams(page)).fallback.length, 1);
});

runCase("takes a dropped font as a font", async (page) => {
  await drop(page.locator(".output"), { "no ending": DEJAVU["DejaVuSans.ttf"] });
  await press(page, "Add as a fallback");
  assert.equal((await getBakedParams(page)).fallback.length, 1);
  await drop(page.locator(".output"), { "serif.ttf": readFileSync(findFont("DejaVuSerif.ttf")) });
  await press(page, "Use it instead");
  await page.getByRole("heading", { name: /DejaVu Serif/, level: 1 }).waitFor();
  const params = await getBakedParams(page);
  assert.deepEqual([params.font, params.size], [await storeFont("DejaVuSerif.ttf"), 12]);
  assert.equal(await getTranslationNames(page).count(), 0);
});

runCase("keeps an upload that ends after the view has changed", async (page) => {
  await page.getByText("Fallback fonts").click();
  let held = interceptRequest(page, FONT_UPLOAD);
  await drop(getField(page, "/fallback").locator(".drop"), DEJAVU);
  await followLink(page, "Fonts");
  await followLink(page, "Roboto Regular");
  await waitUntilReady(page);
  await (await held).continue();
  await page.getByLabel("Remove DejaVu Sans").waitFor();
  assert.equal((await getBakedParams(page)).fallback.length, 1);

  await followLink(page, "Fonts");
  held = interceptRequest(page, FONT_UPLOAD);
  await page.setInputFiles(".fonts .drop input", findFont("Roboto-Black.ttf"));
  await followLink(page, "Atlas");
  await waitUntilReady(page);
  await followLink(page, "Fonts");
  await page.getByRole("heading", { name: "Fonts" }).waitFor();
  await (await held).continue();
  await page.getByRole("link", { name: /Roboto Black/ }).waitFor();
});

test("bakes the waiting edit once the daemon is back, and once it has a new token", async (t) => {
  const data = mkdtempSync(join(tmpdir(), "fontbake-")), tokens = join(data, "tokens"), token = "0123456789abcdef0123";
  const flags = ["--data", join(data, "store")];
  let daemon = await startService(...flags);
  t.after(() => daemon.stop().then(() => rmSync(data, { recursive: true })));
  flags.push("--listen", new URL(daemon.url).host);
  writeFileSync(tokens, `write ${token}\n`);
  await withPage(browser, daemon.url, async (page) => {
    await upload(page, "Roboto-Regular.ttf");
    for (const size of ["14", "15"]) {
      await daemon.stop();
      await getInput(page, "/size").fill(size);
      await waitForState(page, "failed");
      daemon = await startService(...flags, ...(size === "15" ? ["--tokens", tokens] : []));
      if (size === "15") {
        await page.getByLabel("Token").fill(token);
        await page.keyboard.press("Enter");
      }
      await waitUntilReady(page);
      await page.getByText(`at ${size} px`).waitFor();
    }
  });
});

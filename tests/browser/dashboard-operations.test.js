// The dashboard's operations view, and its tokens.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { describeProblem } from "../../server/dashboard/common/messages.js";
import { launchChromium } from "../support/chromium.js";
import { assertAccessible, assertCommandsBake, choose, getInput, press, waitUntilReady, upload, withPage }
  from "./dashboard-page.js";
import { findFont, startService, startSlowService } from "./service.js";

const ROBOTO = "Roboto-Regular.ttf", READ = "read-0123456789abcdef", WRITE = "write-0123456789abcdef";

/** Stores the font, and returns a function that bakes it. */
async function createBakeFunction(url, name) {
  const post = async (path, body) => (await fetch(`${url}/v1/${path}`, { method: "POST", body })).json();
  const { id } = await post("fonts", readFileSync(findFont(name)));
  return (params, query = "") => post(`atlases${query}`, JSON.stringify({ font: id, ...params }));
}

const getPanel = (page, name) => page.getByRole("region", { name, exact: true });
const openOperations = (page) => page.getByRole("link", { name: "Operations" }).click();
const read = async (url, path) => (await fetch(`${url}/v1/${path}`)).json();
const assignName = (url, name, atlas) =>
  fetch(`${url}/v1/names/${name}`, { method: "PUT", body: JSON.stringify(atlas) });

/** The second click comes once `between` has let the page change under the pointer. */
async function doubleClick(target, between) {
  const { mouse } = target.page();
  await target.click();
  await between();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("the dashboard", async (t) => {
  const browser = await launchChromium(), directory = mkdtempSync(join(tmpdir(), "fontbake-"));
  const tokens = join(directory, "tokens"), changing = join(directory, "changing");
  for (const file of [tokens, changing]) writeFileSync(file, `read ${READ}\nwrite ${WRITE}\n`);
  copyFileSync(findFont(ROBOTO), join(directory, ROBOTO));
  t.after(() => Promise.all([browser.close(), rmSync(directory, { recursive: true })]));
  const runCase = (name, flags, body, start = startService) => t.test(name, async () => {
    const { url, stop, signal } = await start(...flags);
    await withPage(browser, url, (page) => body(page, url, signal)).finally(stop);
  });

  await runCase("lists failures, and pages through atlases", [], async (page, url) => {
    const bake = await createBakeFunction(url, ROBOTO);
    const oldest = await bake({});
    for (let size = 8; size < 20; size++) await bake({ size });
    const failure = await bake({ page: { size: [8, 8] } });
    await bake({});
    await openOperations(page);
    await getPanel(page, "Ended jobs").getByText(describeProblem(failure)).waitFor();
    await page.getByText("7%of 15 requests").waitFor();
    await page.locator(".thumbnail canvas").nth(11).waitFor();
    await assertAccessible(page);
    await press(page, "Older atlases");
    await page.waitForURL(/atlases_page/);
    await page.reload();
    await press(page, `Delete atlas ${oldest.key.slice(0, 8)}`);
    await press(page, "Delete");
    await page.getByText("12 baked").waitFor();
    await page.locator(".atlas").nth(11).waitFor();
    assert.equal((await fetch(`${url}/v1/atlases/${oldest.key}`)).status, 404);

    const damaged = { items: [{ key: "1".repeat(64), evicted: true }], next: null };
    await page.route(/atlases\?limit/, (route) => route.fulfill({ json: damaged }));
    await page.reload();
    await page.getByText("Damaged.").waitFor();
  });

  await runCase("bakes an evicted atlas only when it is opened", ["--cache-size", "1K"], async (page, url) => {
    const bake = await createBakeFunction(url, ROBOTO), evicted = await bake({ type: "sdf", size: [9, 12],
      charset: "greek" });
    await bake({});
    const done = async () => (await (await fetch(`${url}/v1/status`)).json()).queue.done;
    await openOperations(page);
    await page.locator(".thumbnail canvas").waitFor();
    await page.waitForResponse(/status/);
    assert.equal(await done(), 2);
    await page.locator(".atlas", { hasText: "Evicted." }).getByRole("link").click();
    assert.deepEqual([await waitUntilReady(page), await done()], [evicted.key, 3]);
  });

  await runCase("leaves the order of eviction alone", [], async (page, url) => {
    await (await createBakeFunction(url, ROBOTO))({});
    const reads = [];
    page.on("request", (sent) => sent.url().includes("/v1/atlases/") && reads.push(new URL(sent.url()).search));
    await openOperations(page);
    await page.locator(".thumbnail canvas").waitFor();
    assert.deepEqual(reads, ["?peek=true"]);
  });

  await runCase("finds atlases by style and name, and deletes a named one", [], async (page, url) => {
    const bake = await createBakeFunction(url, "Inter.var.ttf"), atlases = getPanel(page, "Atlases");
    const thin = await bake({ variation: { wght: 100 } });
    await bake({ variation: { wght: 900 } });
    const bold = await bake({ variation: { wght: 700 } });
    await assignName(url, "menu", bold);
    await openOperations(page);
    await atlases.getByText("Inter Bold").waitFor();
    assert.deepEqual(await atlases.getByRole("link").allTextContents(), ["menu", "Inter Black", "Inter Thin"]);
    const [listed] = (await read(url, "atlases")).items;
    assert.equal(Date.parse(await atlases.locator("time").first().getAttribute("datetime")), listed.created_at * 1000);
    for (const [words, gone, left] of [["THIN inter", "menu", "Inter Thin"], ["men", "Inter Thin", "menu"],
      [thin.key.slice(0, 8), "menu", "Inter Thin"], ["bold bitmap 32 px", "Inter Thin", "menu"]]) {
      await page.getByLabel("Find atlases").fill(words);
      await atlases.getByRole("link", { name: gone }).waitFor({ state: "detached" });
      assert.deepEqual(await atlases.getByRole("link").allTextContents(), [left]);
    }
    await page.reload();
    assert.equal(await page.getByLabel("Find atlases").inputValue(), "bold bitmap 32 px");
    await press(page, `Delete atlas ${bold.key.slice(0, 8)}`);
    await assignName(url, "later", bold);
    await press(page, "Delete");
    await page.getByRole("alert").getByText("later").waitFor();
    assert.equal((await read(url, "names")).items.length, 2);
    await atlases.getByRole("link", { name: "later, menu" }).waitFor();
    await press(page, `Delete atlas ${bold.key.slice(0, 8)}`);
    await page.getByText("Builds that fetch it as “later” or “menu” will fail").waitFor();
    await press(page, "Delete");
    await page.getByText("No atlases match").waitFor();
    assert.deepEqual([(await read(url, "names")).items, (await read(url, "status")).cache.atlases], [[], 2]);
  });

  await runCase("opens no card on a double click on Delete", [], async (page, url) => {
    const bake = await createBakeFunction(url, ROBOTO);
    for (let size = 8; size < 20; size++) await bake({ size });
    await openOperations(page);
    await page.locator(".atlas button").first().click();
    const confirm = page.getByRole("dialog").getByRole("button", { name: "Delete" });
    const { x, y, width, height } = await confirm.boundingBox();
    await doubleClick(confirm, async () => {
      await page.locator(".atlas").nth(11).waitFor({ state: "detached" });
      const point = [x + width / 2, y + height / 2];
      assert.equal(await page.evaluate((at) => document.elementFromPoint(...at).localName, point), "a");
    });
    assert.equal(await page.evaluate(() => location.hash), "#/operations");
  });

  await runCase("reaches every queued job, and cancels only the one that was meant", ["--workers", "1"],
    async (page, url) => {
      const bake = await createBakeFunction(url, "NotoSansCJK-Regular.ttc"), jobs = getPanel(page, "Jobs"),
        deletions = [];
      const slow = (size, query) => bake({ face: 0, type: "mtsdf", charset: "all", size }, query);
      const waiting = slow(32, "").catch((error) => error);
      await openOperations(page);
      await jobs.getByText("running", { exact: true }).waitFor();
      for (let size = 33; size < 45; size++) await slow(size, "?wait=0");
      page.on("request", (sent) => sent.method() === "DELETE" && deletions.push(sent.url()));
      const row = (size) => jobs.locator("li", { hasText: `Noto Sans CJK JP Regular · mtsdf · size ${size}` });
      await doubleClick(row(44).getByRole("button"), () => row(44).waitFor({ state: "detached" }));
      await press(page, "Older jobs");
      await row(33).waitFor();
      assert.equal(deletions.length, 1);

      await row(32).getByRole("button").click();
      await page.route(/v1\/status/, () => {}); // Cancel must work while a refresh is under way.
      await press(page, "Let it run");
      assert.equal((await read(url, "status")).queue.cancelled, 1);
      await row(32).getByRole("button").click();
      await press(page, "Cancel it anyway");
      assert.equal((await waiting).code, "cancelled");
      await page.unroute(/v1\/status/);
      await choose(page, "Cancelled");
      await getPanel(page, "Ended jobs").locator("li").nth(1).waitFor();
    }, startSlowService);

  await runCase("moves no job under the mouse, and counts named atlases apart", [], async (page, url) => {
    await assignName(url, "title", await (await createBakeFunction(url, ROBOTO))({}));
    let keys = ["a", "b"];
    await page.route(/v1\/status/, async (route) => {
      const status = await (await route.fetch()).json();
      await route.fulfill({ json: { ...status, queue: { ...status.queue, queued: keys.length } } });
    });
    await page.route(/state=queued/, (route) => route.fulfill({ json: { next: null,
      items: keys.map((key) => ({ key: key.repeat(64), state: "queued", progress: 0 })) } }));
    await openOperations(page);
    await page.getByText(/^Cache0 B.* more named$/).waitFor();
    const rows = getPanel(page, "Jobs").locator("li");
    await rows.first().getByRole("button").hover();
    keys = ["b"];
    await page.locator(".jobs > [inert]").waitFor();
    assert.deepEqual(await rows.locator("code").allTextContents(), ["aaaaaaaa", "bbbbbbbb"]);
    await page.mouse.move(0, 0);
    await rows.nth(1).waitFor({ state: "detached" });
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });

  await runCase("only reads, and when idle only the status", [], async (page, url) => {
    await (await createBakeFunction(url, ROBOTO))({});
    const sent = [];
    page.on("request", (request) => sent.push(`${request.method()} ${new URL(request.url()).pathname}`));
    await page.reload();
    await openOperations(page);
    await page.locator(".thumbnail canvas").waitFor();
    assert.deepEqual(sent.splice(0).filter((line) => !line.startsWith("GET")), []);
    for (let round = 0; round < 2; round++) await page.waitForResponse(/status/);
    assert.deepEqual([...new Set(sent)], ["GET /v1/status"]);
  });

  await runCase("tells of a hung service, and drops each banner with its cause", [], async (page, url, signal) => {
    const { key } = await (await createBakeFunction(url, ROBOTO))({});
    await openOperations(page);
    await page.locator(".thumbnail canvas").waitFor();
    signal("SIGSTOP");
    await page.locator(".stale", { hasText: "does not answer" }).waitFor();
    signal("SIGCONT");
    await page.getByRole("alert").waitFor({ state: "hidden" });

    await page.route(`**/atlases/${key}`, (route) => route.abort(), { times: 1 });
    await press(page, `Delete atlas ${key.slice(0, 8)}`);
    await Promise.all([page.getByText("cannot be reached").waitFor(), press(page, "Delete")]);
    await page.getByText("cannot be reached").waitFor({ state: "hidden" });
  });

  await runCase("goes on with a new token", ["--tokens", changing], async (page, _, signal) => {
    await signIn(page, WRITE);
    await openOperations(page);
    await page.getByText("No atlases yet").waitFor();
    writeFileSync(changing, `write new-${WRITE}\n`);
    signal("SIGHUP");
    await signIn(page, `new-${WRITE}`);
    await page.getByText("No atlases yet").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  await runCase("saves under a name, and shows the command that fetches it", [], async (page, url) => {
    const other = await (await createBakeFunction(url, ROBOTO))({ size: 9 }), key = await upload(page, ROBOTO);
    await assignName(url, "title", other);
    const dialog = page.getByRole("dialog");
    await press(page, "Save as…");
    for (const [name, answer] of [["my title", "Use up to 100"], [" title ", "Another atlas has this name"]]) {
      await dialog.getByLabel("Name").fill(name);
      await doubleClick(dialog.getByRole("button", { name: "Save" }), () => dialog.getByText(answer).waitFor());
    }
    await Promise.all([page.waitForResponse(/v1\/atlases/), dialog.getByLabel("Name").press("Enter")]);
    assert.equal((await read(url, "names/title")).key, other.key);
    await press(page, "Replace");
    await dialog.getByRole("button", { name: "Copy" }).click();
    await dialog.getByText("Copied").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    const { stdout } = await promisify(execFile)("sh",
      ["-c", `${command} && python3 -m zipfile -e title.zip title && cat title/atlas.manifest.json`],
      { cwd: directory });
    assert.equal(JSON.parse(stdout).key, key);
    assert.equal((await read(url, "fonts")).items[0].file_name, ROBOTO);
  });

  await runCase("works under a proxy's prefix", [], async (_, url) => {
    const unprefixedPaths = [], prefix = "/tools/fonts";
    const proxy = createServer((incoming, outgoing) => {
      const { url: path, method, headers } = incoming;
      if (!path.startsWith(`${prefix}/`)) unprefixedPaths.push(path);
      incoming.pipe(request(url + path.replace(prefix, ""), { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))).on("error", () => outgoing.destroy()));
    });
    await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
    const origin = `http://127.0.0.1:${proxy.address().port}`;
    await withPage(browser, `${origin}${prefix}/`, async (page) => {
      await assertCommandsBake(page, await upload(page, ROBOTO), directory);
      await Promise.all([page.waitForEvent("download"), press(page, "Download zip")]);
      await openOperations(page);
      await page.locator(".thumbnail canvas").waitFor();
    });
    assert.deepEqual(unprefixedPaths, []);
  });

  await runCase("asks for a token, and lets a reader look", ["--tokens", tokens], async (page) => {
    page.on("request", (request) => assert.ok(!request.url().includes(WRITE)));
    await signIn(page, "wrong");
    await page.getByText("The token is not known").waitFor();
    await assertAccessible(page);
    await signIn(page, ` ${WRITE} `);
    const key = await upload(page, ROBOTO);
    assert.ok(!(page.url() + await page.locator("body").textContent()).includes(WRITE));
    await assertCommandsBake(page, key, directory, { token: WRITE });
    await withPage(browser, page.url(), async (reader) => {
      await signIn(reader, READ);
      assert.equal(await waitUntilReady(reader), key);
      assert.ok(await getInput(reader, "/size").isDisabled());
      await Promise.all([reader.waitForEvent("download"), press(reader, "Download zip")]);
      await reader.getByRole("link", { name: "Operations" }).click();
      await reader.locator(".thumbnail canvas").waitFor();
      assert.equal(await reader.getByText("Delete").count(), 0);
    });
  });

  await runCase("is read-only in public until signed in", ["--tokens", tokens, "--public-read"], async (page) => {
    await page.getByText("Sign in with a write token to add one").waitFor();
    await press(page, "Sign in");
    await signIn(page, WRITE);
    await upload(page, ROBOTO);
  });
});

// Starts the machine's Firefox and drives one tab by WebDriver BiDi. Playwright can drive only its own build of it.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 30000;
/** Firefox drops a connection whose mask is all zeros. */
const MASK = [1, 2, 3, 4];

/** Text messages over a WebSocket (RFC 6455), which Node.js 18 lacks. Gives the function that sends one. */
async function connect(url, onMessage) {
  const headers = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": randomBytes(16).toString("base64") };
  const request = get(url, { headers }, ({ statusCode }) =>
    request.destroy(new Error(`Firefox: HTTP ${statusCode}`)));
  const [, socket] = await once(request, "upgrade");
  let unread = Buffer.alloc(0);
  socket.on("error", () => {}).on("data", (data) => {
    for (unread = Buffer.concat([unread, data]); unread.length >= 10;) { // Every message is longer than any header.
      const short = unread[1], start = { 126: 4, 127: 10 }[short] ?? 2;
      const end = start + (short < 126 ? short : short === 126 ? unread.readUInt16BE(2) : unread.readUInt32BE(6));
      if (unread.length < end) break;
      if (unread[0] === 0x81) onMessage(JSON.parse(unread.subarray(start, end)));
      unread = unread.subarray(end);
    }
  });
  return (message) => {
    const body = Buffer.from(JSON.stringify(message));
    const size = [24, 16, 8, 0].map((shift) => (body.length >> shift) & 255);
    const length = body.length < 126 ? [body.length] : body.length < 65536 ? [126, ...size.slice(2)]
      : [127, 0, 0, 0, 0, ...size];
    const header = Buffer.from([0x81, 0x80 | length[0], ...length.slice(1), ...MASK]);
    socket.write(Buffer.concat([header, body.map((byte, index) => byte ^ MASK[index % 4])]));
  };
}

/** Gives `command(method, params)`. What scripts throw goes to `errors`. */
async function openSession(firefox, errors) {
  let address, log = "";
  for await (const line of createInterface(firefox.stderr)) {
    log += `${line}\n`;
    if ((address = /BiDi listening on ws:(\S+)/.exec(line)?.[1])) break;
  }
  if (!address) throw new Error(`Firefox did not start: ${log}`);
  firefox.stderr.resume();
  const waiting = [];
  const send = await connect(`http:${address}/session`, ({ id, params, result, error, message }) => {
    if (params?.type === "javascript" && params.level === "error") errors.push(params.text);
    if (error) waiting[id].reject(new Error(`${error}: ${message}`));
    else waiting[id]?.resolve(result);
  });
  const command = (method, params = {}) =>
    new Promise((resolve, reject) => send({ id: waiting.push({ resolve, reject }) - 1, method, params }));
  await command("session.new", { capabilities: { alwaysMatch: { acceptInsecureCerts: true } } });
  await command("session.subscribe", { events: ["log.entryAdded"] });
  return command;
}

function driveTab(command, context) {
  /** Runs the function in the page, with strings as arguments. */
  async function call(body, ...strings) {
    const { result, exceptionDetails } = await command("script.callFunction", { functionDeclaration: String(body),
      arguments: strings.map((value) => ({ type: "string", value })), target: { context }, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result;
  }

  /** Waits for the first element that matches and holds that text. */
  async function find(selector, text = "") {
    for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(50)) {
      const { sharedId } = await call((selector, text) => [...document.querySelectorAll(selector)]
        .find((it) => it.textContent.includes(text) && it.checkVisibility()), selector, text);
      if (sharedId) return { sharedId };
    }
    throw new Error(`no ${selector} with "${text}" in: ${(await call(() => document.body.innerText)).value}`);
  }

  const perform = (type, actions) =>
    command("input.performActions", { context, actions: [{ type, id: type, actions }] });

  async function click(selector, text) {
    const element = await find(selector, text);
    await command("script.callFunction", { functionDeclaration: "(it) => it.scrollIntoView({ block: 'center' })",
      arguments: [element], target: { context }, awaitPromise: false });
    await perform("pointer", [{ type: "pointerMove", x: 0, y: 0, origin: { type: "element", element } },
      { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]);
  }

  return {
    find, click,
    evaluate: async (body, ...strings) => (await call(body, ...strings)).value,
    goto: (url) => command("browsingContext.navigate", { context, url, wait: "complete" }),
    reload: () => command("browsingContext.reload", { context, wait: "complete" }),
    resize: (width, height) => command("browsingContext.setViewport", { context, viewport: { width, height } }),
    async type(selector, text) {
      await click(selector);
      await call(() => document.activeElement.select());
      await perform("key", [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]));
    },
    chooseFile: async (selector, path) =>
      command("input.setFiles", { context, element: await find(selector), files: [path] }),
    /** A PNG file, in base 64. */
    screenshot: async (selector) => (await command("browsingContext.captureScreenshot",
      { context, clip: { type: "element", element: await find(selector) } })).data,
  };
}

/** The profile and the downloads go in the directory. FIREFOX names another program than Debian's. */
export async function launchFirefox(directory) {
  const preferences = { "webgl.force-enabled": true, "browser.download.folderList": 2,
    "browser.download.dir": directory,
    "browser.download.alwaysOpenPanel": false,
    // It asks its maker's servers for nothing: no name resolves, and the pages are at 127.0.0.1.
    "network.dns.disabled": true, "network.trr.mode": 5 };
  writeFileSync(join(directory, "user.js"), Object.entries(preferences)
    .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(""));
  // Without a display it has no WebGL.
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"]);
  const [number] = await once(createInterface(display.stdout), "line");
  const firefox = spawn(process.env.FIREFOX ?? "firefox-esr",
    ["--profile", directory, "--no-remote", "--remote-debugging-port", "0", "about:blank"],
    { env: { PATH: process.env.PATH, HOME: directory, DISPLAY: `:${number}` }, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(firefox, "exit").finally(() => display.kill());
  const close = () => (firefox.kill("SIGKILL"), exited);
  try {
    const errors = [], command = await openSession(firefox, errors);
    const { contexts: [{ context }] } = await command("browsingContext.getTree");
    return { ...driveTab(command, context), errors, close };
  } catch (error) {
    await close();
    throw error;
  }
}

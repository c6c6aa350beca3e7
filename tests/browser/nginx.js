// Runs deploy/nginx.conf on loopback, with the changes that docs/operations/access.md gives for a path prefix.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Returns `{url, stop}`. The prefix starts and ends with a slash; nothing is served outside it. */
export async function startNginx(directory, serviceUrl, prefix) {
  execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
    "/CN=127.0.0.1", "-keyout", "privkey.pem", "-out", "fullchain.pem"], { cwd: directory, stdio: "ignore" });
  const address = `127.0.0.1:${await findFreePort()}`;
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace(/10\.0\.0\.\d+:8080/g, new URL(serviceUrl).host).replace("listen 443", `listen ${address}`)
    .replaceAll("/etc/fontbake/tls", directory)
    .replace("location / {", `location ${prefix} {`)
    .replace("http://fontbake;", `http://fontbake/; proxy_redirect /v1/ ${prefix}v1/;`);
  assert.deepEqual(site.match(/(?<=^ *(listen|server) )[^{\s]+/gm).filter((it) => !it.startsWith("127.0.0.1:")), []);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(join(directory, "nginx.conf"),
    `daemon off; master_process off; pid pid; ${process.getuid() === 0 ? "user root;" : ""} events {}
    http { access_log access.log; root nothing; ${paths.join(" ")}\n${site} }`);
  const nginx = spawn("/usr/sbin/nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"],
    { stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(nginx, "exit");
  while (!existsSync(join(directory, "pid"))) {
    assert.equal(nginx.exitCode, null, "nginx did not start");
    await sleep(20);
  }
  return { url: `https://${address}${prefix}`, stop: () => (nginx.kill(), exited) };
}

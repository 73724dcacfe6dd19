// Runs another of our scripts in a page of headless Chromium, and prints what it prints.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { chromium } from "playwright-core";
import type { Job, Ours } from "../measurement.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const job: Job & Ours & { readonly isolated: boolean } = JSON.parse(process.argv[2]);

const withoutNode: Plugin = {
  name: "without Node",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/(host|datasets)\.js$/ }, () => ({ path: here("../pageHost.js") })),
};
const { outputFiles } = await build({
  entryPoints: [here(`../${job.script ?? "ours"}.js`)],
  bundle: true,
  minify: true,
  format: "esm",
  write: false,
  plugins: [withoutNode],
});

const ISOLATION = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};
const server = createServer(({ url }, response) => {
  const isScript = url === "/script.js";
  response
    .writeHead(200, {
      "content-type": isScript ? "text/javascript" : "text/html",
      ...(job.isolated && ISOLATION),
    })
    .end(isScript ? outputFiles[0].contents : '<script type="module" src="/script.js"></script>');
});
await once(server.listen(0, "127.0.0.1"), "listening");

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--js-flags=--expose-gc"],
});
try {
  const page = await browser.newPage();
  const printed = new Promise((resolve, reject) =>
    page.on("console", (line) => line.type() === "log" && resolve(line.text())).on("pageerror", reject),
  );
  const { port } = server.address() as AddressInfo;
  await page.goto(`http://127.0.0.1:${port}/#${encodeURIComponent(JSON.stringify(job))}`, {
    waitUntil: "commit",
  });
  console.log(await printed);
} finally {
  await browser.close();
  server.close();
}

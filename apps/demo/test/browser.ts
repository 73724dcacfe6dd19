import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { isolationHeaders } from "../policy.js";

const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();
const isSkipped = !executablePath && !process.env.ML_REQUIRE_CHROMIUM;
if (isSkipped) process.stderr.write("Skipping the browser tests: chromium is not on PATH.\n");

export const browserTest = test.skipIf(isSkipped);

const built = fileURLToPath(new URL("../dist", import.meta.url));
const FOLDER = "/some/folder/";
const contentTypes: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves the built app on loopback, from a folder. It sends no policy: the page must bring its own. */
async function serveBuilt(isolated: boolean): Promise<Server> {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    const file = join(built, pathname.slice(FOLDER.length) || "index.html");
    const body = pathname.startsWith(FOLDER) && (await readFile(file).catch(() => undefined));
    if (!body) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "Content-Type": contentTypes[extname(file)], ...(isolated && isolationHeaders) })
        .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export interface AppOptions extends BrowserContextOptions {
  /** Whether the server sends the headers for cross-origin isolation. */
  readonly isolated?: boolean;
}

/** Opens the app for one test, which then fails on any console error, uncaught error or outside request. */
export async function openApp(hash = "", { isolated = false, ...options }: AppOptions = {}): Promise<Page> {
  if (!executablePath) throw new Error("ML_REQUIRE_CHROMIUM is set, but chromium is not on PATH.");
  browser ??= chromium.launch({ executablePath });
  const server = await serveBuilt(isolated);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const context = await (await browser).newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(120_000);
  const faults: string[] = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    server.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(origin + FOLDER + hash);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
  return page;
}

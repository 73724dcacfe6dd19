import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const dist = new URL("../dist/", import.meta.url);

test("worker threads find their program and every family beside the origins", async () => {
  const origins = readdirSync(dist, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".js"))
    .flatMap((file) => {
      const url = new URL(file, dist);
      const paths = readFileSync(url, "utf8").match(/\.\/\w+\/origin\.js/g) ?? [];
      return paths.map((path) => new URL(path, url));
    });
  expect(origins.length).toBeGreaterThan(10);
  for (const origin of origins) {
    const file = origin.href.includes("/validation/") ? "execution/worker.js" : "index.js";
    expect(existsSync(new URL(file, origin)), origin.href).toBe(true);
  }
  const { svc } = await import(new URL("svm/index.js", dist).href);
  expect(svc().origin).toBe(new URL("svm/origin.js", dist).href);
});

test("the licences of what is bundled come with it", () => {
  const licences = readFileSync(new URL("LICENSES.txt", dist), "utf8");
  for (const name of ["commander", "papaparse", "valibot", "@observablehq/plot"])
    expect(licences).toContain(name);
});

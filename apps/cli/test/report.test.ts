import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { csv, scratchFolder } from "./command.js";

const { folder, write, read, ml } = scratchFolder();
const DATA = csv("a,<b>b,y", 60, (row) => `${(row * 7) % 11},${(row * 5) % 13},${row % 2}`);
write("<i>.csv", DATA);

const COMMANDS = {
  "train DATA --target y --model decision-tree": "Predicting y",
  "cluster DATA -k 2": "2 clusters in 60 rows",
  "pca DATA": "Principal components",
  "lm DATA y~.": "Regression of y",
  "bandit DATA --runs 2": "Bandit policies compared",
};

test.each(Object.entries(COMMANDS))("ml %s writes a report, and keeps its JSON clean", (command, title) => {
  const line = `${command.replace("DATA", join(folder, "<i>.csv"))} --json`;
  const { status, stdout, stderr } = ml(`${line} --report report.html`);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Wrote the report to report.html")]);
  expect(JSON.parse(stdout)).toBeTypeOf("object");
  const page = read("report.html");
  for (const text of [`<h1>${title}</h1>`, "<svg", "&lt;i&gt;.csv", "&lt;b&gt;b"])
    expect(page).toContain(text);
  for (const text of ["<i>", "<b>", folder, "could not be drawn"]) expect(page).not.toContain(text);
});

test.each(Object.keys(COMMANDS))("ml %s checks the report's file before it reads the data", (command) => {
  const { status, stderr } = ml(`${command.replace("DATA", "absent.csv")} --report nowhere/report.html`);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot write "nowhere/report.html"')]);
});

test("a report replaces neither the data nor another output", () => {
  symlinkSync(folder, join(folder, "link"));
  expect(ml("pca <i>.csv --report link/<i>.csv").stderr).toContain("it is also an input");
  expect(read("<i>.csv")).toBe(DATA);
  expect(ml("lm <i>.csv y~a --out same --report link/same").stderr).toContain(
    "--out and --report name the same file",
  );
  expect(ml("pca <i>.csv --save same --report ./same").stderr).toContain(
    "--save and --report name the same file",
  );
  expect(existsSync(join(folder, "same"))).toBe(false);
});

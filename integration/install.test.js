import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { publicPackages } from "../scripts/packages.js";
import { EVERY_FAMILY } from "./expected.js";
import { compile, here, newProject, run, tarballOf } from "./tools.js";

const scratch = inject("scratch");

test("the tarballs of core and one family are enough", () => {
  const project = newProject(
    scratch,
    "one",
    ["core", "cluster"].map((name) => tarballOf(scratch, name)),
  );
  expect(readdirSync(join(project, "node_modules/@ml"))).toEqual(["cluster", "core"]);
  compile(project, ["oneFamily.ts"]);
  expect(JSON.parse(run(project, "node", ["oneFamily.js"]))).toEqual({ inertia: 1, together: [true, false] });
});

function expectCommandWorks(project) {
  const ml = (line) => run(project, join(project, "node_modules/.bin/ml"), line.split(" "));
  ml("train penguins.csv --target species --model random-forest --out model.json");
  expect(ml("predict model.json penguins.csv")).toMatch(/^prediction\r?\nAdelie\r?\n/);
}

test("the command works from its tarball", () => expectCommandWorks(inject("project")));

test("the root package lists what the packages depend on", () => {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(here("../package.json"), "utf8"));
  const needed = publicPackages().flatMap(({ manifest }) => Object.entries(manifest.dependencies));
  expect({ ...dependencies, ...peerDependencies }).toEqual(
    Object.fromEntries(needed.filter(([name]) => !name.startsWith("@ml/"))),
  );
});

test("the last commit installs from a git URL, with its types and its command", () => {
  const project = newProject(scratch, "git", [`git+${pathToFileURL(here(".."))}`]);
  const program = readFileSync(join(project, "everyFamily.ts"), "utf8").replaceAll('"@ml/', '"ml/');
  writeFileSync(join(project, "main.ts"), `${program}\nconsole.log(JSON.stringify(await useEveryFamily()));`);
  compile(project, ["main.ts"]);
  expect(JSON.parse(run(project, "node", ["main.js"]))).toEqual(EVERY_FAMILY);
  expectCommandWorks(project);
});

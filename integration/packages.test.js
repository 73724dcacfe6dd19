import { statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { describe, expect, inject, test } from "vitest";
import { publicPackages } from "../scripts/packages.js";
import budgets from "./sizeBudgets.json";
import { here, run, tarballOf } from "./tools.js";

const [scratch, project] = [inject("scratch"), inject("project")];
const NODE_ONLY = ["@ml/cli", "@ml/distributed"];

/** Minified and gzipped, with all that it imports. */
function kilobytesOf(contents) {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: project },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  return gzipSync(outputFiles[0].contents).length / 1000;
}

describe.each(publicPackages().map(({ manifest }) => [manifest.name, manifest]))(
  "%s",
  (name, { exports }) => {
    const tarball = tarballOf(scratch, name);
    const tool = (command, ...args) =>
      run(scratch, here(`node_modules/.bin/${command}`), args, { NO_COLOR: "1" });

    test("passes publint", () =>
      expect(tool("publint", "run", tarball, "--strict")).toMatch(/All good|Suggestions/));

    // AssemblyScript sources are exported too, and are not for TypeScript's resolver.
    const entries = Object.keys(exports).filter((entry) => !entry.includes("*"));
    test.skipIf(entries.length === 0)("passes attw", () => {
      expect(
        tool("attw", tarball, "--profile", "esm-only", "--no-definitely-typed", "--entrypoints", ...entries),
      ).toMatch(/🟢/);
    });

    test("keeps to its size budget", () => {
      const size = NODE_ONLY.includes(name)
        ? statSync(tarball).size / 1000
        : kilobytesOf(`export * from "${name}";`);
      expect(size).toBeLessThan(budgets[name]);
    });
  },
);

test("loading a forest and predicting takes under 30 kB", () => {
  const program = `import { loadModel } from "@ml/core";
    import { randomForestClassifierPredictor } from "@ml/ensemble";
    export default (text, rows) => loadModel(text, [randomForestClassifierPredictor]).predict(rows);`;
  expect(kilobytesOf(program)).toBeLessThan(30);
});

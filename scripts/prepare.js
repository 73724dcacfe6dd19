// Makes the repository itself a package, for installing from a git URL: "ml/core" stands for "@ml/core", and so on.
// The packages go in dist/node_modules, where they find each other by their own names.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { filters, publicPackages } from "./packages.js";
import { isOwnInstall, root, turbo } from "./workspace.js";

const dist = join(root, "dist");

function write(path, text) {
  mkdirSync(dirname(join(dist, path)), { recursive: true });
  writeFileSync(join(dist, path), text);
}

function expose({ folder, manifest }) {
  const { name, files, exports } = manifest;
  for (const path of [...files, "package.json"])
    cpSync(join(folder, path), join(dist, "node_modules", name, path), { recursive: true });
  for (const entry of Object.keys(exports).filter((entry) => !entry.includes("*"))) {
    const specifier = name + entry.slice(1);
    for (const extension of [".js", ".d.ts"])
      write(specifier.replace("@ml/", "") + extension, `export * from "${specifier}";\n`);
  }
}

if (!isOwnInstall) {
  turbo(["build", ...filters()], { quiet: true });
  rmSync(dist, { recursive: true, force: true });
  publicPackages().forEach(expose);
  write("command.js", '#!/usr/bin/env node\nimport "./node_modules/@ml/cli/bin/ml.js";\n');
}

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Without what npm and pnpm tell their scripts about this checkout. */
const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|command|execpath)|NODE_PATH$|ML_OWN_INSTALL$|INIT_CWD$|VITEST)/.test(name),
  ),
);

/** Gives the standard output, or throws with all that was printed. */
export function run(cwd, command, args, env = {}) {
  const result = spawnSync(command, args, {
    cwd,
    encoding: "utf8",
    env: { ...cleanEnvironment, ...env },
    timeout: 800_000,
  });
  if (result.status === 0) return result.stdout;
  throw new Error(
    `${command} ${args.join(" ")} failed.\n${result.error ?? ""}${result.stdout}${result.stderr}`,
  );
}

export function tarballOf(scratch, name) {
  const folder = join(scratch, "tarballs");
  const prefix = new RegExp(`^ml-${name.replace("@ml/", "")}-\\d`);
  return join(
    folder,
    readdirSync(folder).find((file) => prefix.test(file)),
  );
}

/** A new project outside the checkout, with these packages installed and the programs copied in. */
export function newProject(scratch, name, packages) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  run(folder, "npm", ["install", "--no-audit", "--no-fund", "--allow-git=root", ...packages]);
  cpSync(here("programs"), folder, { recursive: true });
  cpSync(here("../node_modules/@observablehq/sample-datasets/penguins.csv"), join(folder, "penguins.csv"));
  return folder;
}

/** Checks the types of the files and of the packages' declarations, and writes JavaScript beside the files. */
export function compile(folder, files, flags = []) {
  const options = "--strict --module nodenext --target es2022 --lib es2023,dom --ignoreConfig".split(" ");
  run(folder, here("../node_modules/.bin/tsc"), [...options, ...flags, ...files]);
}

/** The program's path, if it is on PATH. Under CI=true a missing one is a failure, and otherwise a notice. */
export function findProgram(name, given) {
  const path = given || spawnSync("which", [name], { encoding: "utf8" }).stdout?.trim();
  if (!path && process.env.CI) throw new Error(`${name} is needed.`);
  if (!path) process.stderr.write(`Skipping the checks that need ${name}.\n`);
  return path;
}

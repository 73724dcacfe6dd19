// Makes a fresh checkout usable with nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const tooling = join(root, ".tooling");
const pnpmFolder = join(tooling, "node_modules", "pnpm");
const environment = {
  ...process.env,
  // turbo looks for pnpm on the PATH.
  PATH: [join(tooling, "node_modules", ".bin"), process.env.PATH].join(delimiter),
  ML_OWN_INSTALL: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

/** pnpm runs the root's prepare script after each install, and only an install from a git URL needs it. */
export const isOwnInstall = Boolean(process.env.ML_OWN_INSTALL);

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Runs a Node script, and exits if it fails. A quiet script's output is shown only on failure. */
export function node(args, { cwd = root, quiet = false } = {}) {
  const stdio = quiet ? ["ignore", "pipe", "pipe"] : "inherit";
  const result = spawnSync(process.execPath, args, { cwd, env: environment, stdio, encoding: "utf8" });
  if (result.error) throw result.error;
  if (result.status === 0) return;
  if (quiet) process.stderr.write(result.stdout + result.stderr);
  process.exit(result.status ?? 1);
}

/** Runs the pinned pnpm, installing it into an ignored folder the first time. */
export function pnpm(args, options) {
  const pinned = manifestIn(root).packageManager;
  if (!existsSync(pnpmFolder) || `pnpm@${manifestIn(pnpmFolder).version}` !== pinned) {
    if (!process.env.npm_execpath) throw new Error("Run this through npm, for instance as `npm test`.");
    console.error("Setting up. The first run takes about a minute.");
    node([process.env.npm_execpath, "install", "--prefix", tooling, "--no-save", pinned], { quiet: true });
  }
  node([join(pnpmFolder, manifestIn(pnpmFolder).bin.pnpm), ...args], options);
}

export function install() {
  pnpm(["install", "--frozen-lockfile", "--config.confirm-modules-purge=false"], { quiet: true });
}

/** Installs the dependencies, then runs a task and the builds that it needs. */
export function turbo(args, options) {
  install();
  pnpm(["exec", "turbo", "run", ...args], options);
}

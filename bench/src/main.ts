// npm run bench -- [SUITE or PACKAGE ...] [--only TEXT] [--threads N] [--repeats N] [--seed N]
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { peerVersions } from "./run.js";
import type { Suite } from "./suites/suite.js";

// Whatever a file in suites/ exports is a suite.
const folder = new URL("./suites/", import.meta.url);
const files = readdirSync(folder).filter((file) => file.endsWith(".js"));
const modules = await Promise.all(files.map((file) => import(new URL(file, folder).href)));
const SUITES: Suite[] = modules.flatMap((module) => Object.values(module));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    threads: { type: "string", default: String(availableParallelism()) },
    repeats: { type: "string", default: "5" },
    seed: { type: "string", default: "100" },
  },
});

const namesOf = (suite: Suite) => [suite.name, ...suite.packages];
const known = new Set(SUITES.flatMap(namesOf));
const unknown = positionals.filter((name) => !known.has(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark of ${unknown.join(", ")}. Choose from ${[...known].join(", ")}.`);
  process.exit(1);
}

const [threads, repeats, seed] = [values.threads, values.repeats, values.seed].map(Number);
console.log(`${cpus()[0]?.model}, ${threads} threads. Node ${process.versions.node}, ${peerVersions()}.`);
for (const suite of SUITES) {
  if (positionals.length > 0 && !namesOf(suite).some((name) => positionals.includes(name))) continue;
  suite.run({ threads, repeats, seed, wants: (row) => row.includes(values.only) });
}

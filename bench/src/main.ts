// npm run bench -- [SUITE or PACKAGE ...] [--only TEXT] [--threads N] [--repeats N] [--seed N]
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { peerVersions } from "./run.js";
import { boostingDefaults, boostingSpeed, containers } from "./suites/boosting.js";
import { ensembleQuality, largeForest, treeSpeed } from "./suites/trees.js";

const SUITES = [boostingSpeed, containers, boostingDefaults, treeSpeed, largeForest, ensembleQuality];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    threads: { type: "string", default: String(availableParallelism()) },
    repeats: { type: "string", default: "5" },
    seed: { type: "string", default: "100" },
  },
});

const namesOf = (suite: (typeof SUITES)[number]) => [suite.name, ...suite.packages];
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

import { later, type Measurement } from "../measurement.js";
import { printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers, runScript } from "../run.js";
import type { SyntheticSpec } from "../synthetic.js";
import { drawShape, WORKLOADS } from "../workloads.js";
import type { Suite } from "./suite.js";

const rowName = (name: string, { rows, columns }: SyntheticSpec) =>
  `${name}, ${rows.toLocaleString("en")} × ${columns}`;

/** These take their peers minutes at ten times the size, so each side runs once. */
const QUADRATIC = ["SVC", "SVR", "Ward"];

/** On ten times the rows libsvm's regression takes over a quarter of an hour. Three times are ten times the work. */
const growthOf = (name: string) => (name === "SVR" ? 3 : 10);

export const tenfold: Suite = {
  name: "tenfold",
  packages: [],
  run({ threads, repeats, seed, wants }) {
    printHeader("About ten times the usual rows, from an ndarray: ours / the fastest peer", SPEED_COLUMNS);
    for (const workload of WORKLOADS.filter(({ name }) => wants(name))) {
      const { name, ours, peers, scoring } = workload;
      const data = { ...drawShape(workload, growthOf(name), seed), seed };
      const job = { data, threads, repeats: QUADRATIC.includes(name) ? 0 : repeats, ...scoring };
      printRow([
        rowName(name, data),
        ...speedCells(measureOurs(job, { ...ours, container: "ndarray" }), measurePeers(job, peers)),
      ]);
    }
  },
};

/** How many times as fast as the fastest peer we are, in a fit, a batch and one row. */
function ratios(ours: Measurement, peers: readonly Measurement[]): string {
  return (["fit", "predict", "oneRow"] as const)
    .filter((call) => peers[0][call].length > 0)
    .map((call) => significant(Math.min(...peers.map((peer) => later(peer[call]))) / later(ours[call]), 2))
    .join(" · ");
}

const CONTAINERS = ["ndarray", "arrays", "table", "records"] as const;

export const interfaces: Suite = {
  name: "interfaces",
  packages: ["core"],
  run({ threads, repeats, seed, wants }) {
    printHeader("Times as fast as the fastest peer, in a fit · a batch · one row", [
      "Data",
      ...CONTAINERS,
      "Chromium, isolated",
      "Chromium, one thread",
      "Loss",
    ]);
    for (const workload of WORKLOADS.filter(({ name }) => wants(name))) {
      const { name, ours, scoring } = workload;
      const data = { ...drawShape(workload, 1, seed), seed };
      const job = { data, threads, repeats, ...scoring };
      const inNode = CONTAINERS.map((container) => measureOurs(job, { ...ours, container }));
      const inPages = [true, false].map((isolated) =>
        runScript("scripts/inBrowser", { ...job, ...ours, container: "ndarray", isolated }),
      );
      const peers = measurePeers(job, workload.peers);
      const all = [...inNode, ...inPages];
      // Promises 2 and 4 say that neither the threads nor the container change a model.
      const ourLosses = new Set(all.map(({ loss }) => significant(loss, 4)));
      printRow([
        rowName(name, data),
        ...all.map((measurement) => ratios(measurement, peers)),
        [...ourLosses, ...peers.map(({ loss }) => significant(loss, 4))].join(" / "),
      ]);
    }
  },
};

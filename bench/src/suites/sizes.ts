import { printHeader, printRow, SPEED_COLUMNS, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import { drawShape, WORKLOADS } from "../workloads.js";
import type { Suite } from "./suite.js";

/** These take their peers minutes at ten times the size, so each side runs once. */
const QUADRATIC = ["SVC", "SVR", "Ward"];

export const tenfold: Suite = {
  name: "tenfold",
  packages: [],
  run({ threads, repeats, seed, wants }) {
    printHeader("About ten times the usual rows, from an ndarray: ours / the fastest peer", SPEED_COLUMNS);
    for (const workload of WORKLOADS.filter(({ name }) => wants(name))) {
      const { name, ours, peers, scoring } = workload;
      const data = { ...drawShape(workload, 10, seed), seed };
      const job = { data, threads, repeats: QUADRATIC.includes(name) ? 0 : repeats, ...scoring };
      printRow([
        `${name}, ${data.rows.toLocaleString("en")} × ${data.columns}`,
        ...speedCells(measureOurs(job, { ...ours, container: "ndarray" }), measurePeers(job, peers)),
      ]);
    }
  },
};

import { type DatasetSpec, hasRealData } from "../datasets.js";
import { type Container, later, type Measurement } from "../measurement.js";
import { duration, printHeader, printRow, SPEED_COLUMNS, significant, speedCells } from "../report.js";
import { measureOurs, measurePeers } from "../run.js";
import type { Suite, SuiteOptions } from "./suite.js";

/** A real file, or normal rows: in one cloud, or in as many `blobs`. */
type Source = { file: string } | { rows: number; columns: number };

interface Case {
  readonly source: Source;
  readonly options: Readonly<Record<string, number | string>>;
  /** Each of the peer's routes that could be its fastest. */
  readonly routes: readonly string[];
  readonly container?: Container;
  /** For the cases that take the peer many seconds. */
  readonly isSlow?: boolean;
}

function nameOf({ source, options, container }: Case): string {
  const data = "file" in source ? source.file : `${source.rows} × ${source.columns}`;
  return [
    data,
    ...Object.entries(options).map((entry) => entry.join(" ")),
    ...(container ? [container] : []),
  ].join(", ");
}

function* measure(learner: string, cases: readonly Case[], { threads, repeats, seed, wants }: SuiteOptions) {
  for (const one of cases) {
    const { source, options, routes, container, isSlow } = one;
    if (!wants(nameOf(one)) || ("file" in source && !hasRealData)) continue;
    const data: DatasetSpec = { classes: 0, ...source, seed };
    const job = { data, threads, repeats };
    const peers = routes.map((library) => ({ library, script: "cluster", options }));
    yield {
      name: nameOf(one),
      ours: measureOurs(job, { learner, script: "scripts/cluster", options, container }),
      theirs: measurePeers(isSlow ? { ...job, repeats: 0 } : job, peers),
    };
  }
}

const USUAL = { rows: 100_000, columns: 16 };
const BOTH = ["lloyd", "elkan"];
const K_MEANS_CASES: readonly Case[] = [
  { source: USUAL, options: { nClusters: 32, nInit: 1 }, routes: BOTH },
  { source: USUAL, options: { nClusters: 32, nInit: 1, blobs: 32 }, routes: BOTH },
  { source: USUAL, options: { nClusters: 32, nInit: 1, blobs: 100 }, routes: BOTH, container: "arrays" },
  { source: USUAL, options: { nClusters: 256, nInit: 1 }, routes: BOTH, isSlow: true },
  { source: USUAL, options: { nClusters: 32, nInit: 1, batchSize: 1024 }, routes: ["miniBatch"] },
  { source: { rows: 1_000_000, columns: 2 }, options: { nClusters: 8, nInit: 1 }, routes: BOTH },
  { source: { rows: 10_000, columns: 500 }, options: { nClusters: 20, nInit: 1 }, routes: BOTH },
  { source: { rows: 150, columns: 4 }, options: { nClusters: 3, nInit: 10 }, routes: BOTH },
  { source: { file: "digits.csv" }, options: { nClusters: 10, nInit: 10 }, routes: BOTH },
  { source: { file: "letter_recognition.csv" }, options: { nClusters: 26, nInit: 1 }, routes: BOTH },
];

export const kMeansSpeed: Suite = {
  name: "k-means",
  packages: ["cluster"],
  run(options) {
    printHeader(
      "k-means: ours / scikit-learn's faster algorithm. Loss is the inertia for each row",
      SPEED_COLUMNS,
    );
    for (const { name, ours, theirs } of measure("kMeans", K_MEANS_CASES, options)) {
      printRow([name, ...speedCells(ours, theirs)]);
    }
  },
};

const FROM_ROWS = ["linkage_vector", "linkage"];
const MEDIUM = { rows: 10_000, columns: 8 };
const LINKAGE_CASES: readonly Case[] = [
  { source: { rows: 20_000, columns: 8 }, options: { linkage: "ward" }, routes: FROM_ROWS, isSlow: true },
  // The matrix would take 10 GB.
  {
    source: { rows: 50_000, columns: 8 },
    options: { linkage: "ward" },
    routes: ["linkage_vector"],
    isSlow: true,
  },
  { source: { rows: 5000, columns: 200 }, options: { linkage: "ward" }, routes: ["linkage"], isSlow: true },
  { source: { rows: 150, columns: 4 }, options: { linkage: "ward" }, routes: FROM_ROWS },
  { source: { file: "magic_gamma.csv" }, options: { linkage: "ward" }, routes: FROM_ROWS, isSlow: true },
  { source: { rows: 20_000, columns: 8 }, options: { linkage: "single" }, routes: ["linkage_vector"] },
  { source: MEDIUM, options: { linkage: "complete" }, routes: ["linkage"] },
  { source: MEDIUM, options: { linkage: "average" }, routes: ["linkage"] },
];

function compareFits(
  ours: Measurement,
  theirs: readonly Measurement[],
  pick: (times: number[]) => number,
): string {
  const fastest = Math.min(...theirs.map(({ fit }) => pick(fit)));
  return `${duration(pick(ours.fit))} / ${duration(fastest)} = **${significant(fastest / pick(ours.fit), 2)}×**`;
}

export const linkageSpeed: Suite = {
  name: "hierarchical",
  packages: ["cluster"],
  run(options) {
    const columns = ["Data", "Fit", "First fit", "Top height", "Peak MB"];
    printHeader("Hierarchical clustering: ours / fastcluster's faster route, which has one thread", columns);
    for (const { name, ours, theirs } of measure("hierarchical", LINKAGE_CASES, options)) {
      const all = [ours, ...theirs];
      printRow([
        name,
        compareFits(ours, theirs, later),
        compareFits(ours, theirs, ([first]) => first),
        all.map(({ loss }) => significant(loss, 6)).join(" / "),
        all.map(({ peakBytes }) => Math.round(peakBytes / 1e6)).join(" / "),
      ]);
    }
  },
};

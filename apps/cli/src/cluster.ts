import { describeClusters, exploreClusters } from "@ml/auto";
import type { Progress } from "@ml/core";
import { countOf } from "@ml/core/authoring";
import type { ClusterFlags } from "./commands/cluster.js";
import { startExploring } from "./exploring.js";
import { inCommandTerms, predictCommand, warn } from "./messages.js";
import { modelFileText } from "./modelFile.js";
import { resultsCsv } from "./resultRows.js";
import { hasLiveLine, notify, printLines, showLiveLine } from "./terminal.js";

/** Each flag, the learner's option that it sets, and the methods that have it. */
const METHOD_FLAGS = [
  ["clusters", "nClusters", ["k-means", "hierarchical"]],
  ["maxClusters", "maxClusters", ["k-means"]],
  ["seed", "seed", ["k-means"]],
  ["linkage", "linkage", ["hierarchical"]],
  ["height", "distanceThreshold", ["hierarchical"]],
  ["eps", "eps", ["dbscan"]],
  ["minSamples", "minSamples", ["dbscan"]],
  ["metric", "metric", ["hierarchical", "dbscan"]],
] as const;

function learnerOptionsOf(flags: ClusterFlags): Record<string, unknown> {
  const entries = METHOD_FLAGS.filter(([flag]) => flags[flag] !== undefined).map(([flag, name, methods]) => {
    if (methods.some((method) => method === flags.method)) return [name, flags[flag]];
    const written = flag.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    throw new Error(
      `--${written} is for --method ${methods.join(" or ")}, and the method is ${flags.method}.`,
    );
  });
  return Object.fromEntries([...entries, ...(flags.set ?? [])]);
}

const MILLISECONDS_BETWEEN_FRAMES = 100;

function liveProgress(): (progress: Progress) => void {
  let shownAt = performance.now();
  return ({ completed, total }) => {
    if (!hasLiveLine || performance.now() - shownAt < MILLISECONDS_BETWEEN_FRAMES) return;
    shownAt = performance.now();
    showLiveLine(`Clustering: step ${completed} of at most ${total}`);
  };
}

export async function cluster(dataPath: string, flags: ClusterFlags): Promise<void> {
  const learnerOptions = learnerOptionsOf(flags);
  if (flags.carry?.includes("cluster"))
    throw new Error('--carry cannot copy "cluster": the labels have that name.');
  const { plan, carried, conventions, emptyRows, readingWarnings, writeRows, writeModel, writeReport } =
    await startExploring(dataPath, flags);
  const { model, report } = exploreClusters(plan, {
    method: flags.method,
    learnerOptions,
    onProgress: liveProgress(),
  });
  writeRows?.(resultsCsv([...carried, { name: "cluster", values: model.labels }], emptyRows));
  writeModel?.(modelFileText(model, flags, conventions));
  await writeReport?.(
    ({ clusteringHtml }, options) => clusteringHtml(plan, { model, report }, options),
    readingWarnings,
  );

  for (const message of report.warnings) warn(message);
  if (flags.json) {
    const { X, scale, leftOut, filled } = plan;
    const warnings = [...readingWarnings, ...report.warnings].map(inCommandTerms);
    const summary = {
      rowCount: X.rowCount,
      columns: X.columnNames,
      scale,
      leftOut,
      filled,
      ...report,
      warnings,
    };
    printLines(JSON.stringify(summary, null, 2).split("\n"));
  } else {
    printLines(describeClusters(plan, report));
  }
  if (writeRows) notify(`Wrote the clusters of ${countOf(plan.X.rowCount, "row")} to ${flags.out}`);
  if (flags.save !== undefined) notify(`The model is saved. To use it: ${predictCommand(flags.save)}`);
}

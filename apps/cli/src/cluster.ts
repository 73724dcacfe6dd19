import { resolve } from "node:path";
import { describeClusters, type ExplorationPlan, exploreClusters, planExploration } from "@ml/auto";
import { type ColumnInput, type Progress, setThreads, Table } from "@ml/core";
import { countOf, describeValue, listValues } from "@ml/core/authoring";
import { writeCsv } from "@ml/data";
import type { ClusterFlags, ExploringFlags } from "./commands/cluster.js";
import { prepareOutput, readInput } from "./files.js";
import { inCommandTerms, shellWord, warn } from "./messages.js";
import { flagsToRepeat, readTable } from "./readTable.js";
import { hasLiveLine, notify, printLines, showLiveLine } from "./terminal.js";

const splitList = (list: string) => list.split(",").map((name) => name.trim());

/** Reads a file with no target, and chooses its columns as the flags say. */
export function planFromFile(
  bytes: Uint8Array,
  flags: ExploringFlags,
  onWarning: (message: string) => void,
): ExplorationPlan {
  const { columns = [], drop = [], keep = [], scale } = flags;
  // A column that is dropped need not make sense.
  const dropped = new Set([...drop, ...drop.flatMap(splitList)]);
  const table = readTable(bytes, flags, {
    typeOf: (name) => (dropped.has(name) ? "text" : undefined),
    onWarning,
  });
  const namesIn = (lists: readonly string[]) =>
    lists.flatMap((list) => (table.columnNames.includes(list) ? list : splitList(list)));
  return planExploration(table, {
    columns: namesIn(columns),
    drop: namesIn(drop),
    keep: namesIn(keep),
    scale,
  });
}

/** The flags of a command that writes a result for each row, and may save its model. */
type OutputFlags = ExploringFlags & Pick<ClusterFlags, "out" | "carry" | "save">;

/** The cells as the file spells them, so that an identifier such as 007 or NA survives. */
export function carriedColumns(bytes: Uint8Array, flags: OutputFlags): ColumnInput[] {
  if (!flags.carry) return [];
  const table = readTable(bytes, { ...flags, type: [] }, { typeOf: () => "text", onWarning: () => {} });
  return [...new Set(flags.carry)].map((name) => {
    if (table.columnNames.includes(name)) return { name, type: "category", values: table.column(name) };
    throw new Error(
      `--carry names ${describeValue(name)}, which is not a column. The columns are ${listValues(table.columnNames, 30)}.`,
    );
  });
}

export function prepareOutputs(dataPath: string, { out, save, carry }: OutputFlags) {
  if (carry && out === undefined)
    throw new Error("--carry copies columns into the file of --out, so it needs that flag.");
  if (out !== undefined && save !== undefined && resolve(out) === resolve(save)) {
    throw new Error("--out and --save name the same file.");
  }
  return {
    writeRows: out === undefined ? undefined : prepareOutput(out, [dataPath]),
    writeModel:
      save === undefined ? undefined : prepareOutput(save, out === undefined ? [dataPath] : [dataPath, out]),
  };
}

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
  const { writeRows, writeModel } = prepareOutputs(dataPath, flags);
  if (flags.carry?.includes("cluster"))
    throw new Error('--carry cannot copy "cluster": the labels have that name.');
  setThreads(flags.threads);
  const bytes = await readInput(dataPath);
  const readingWarnings: string[] = [];
  const plan = planFromFile(bytes, flags, (message) => {
    readingWarnings.push(message);
    warn(message);
  });
  const carried = carriedColumns(bytes, flags);
  const { model, report } = exploreClusters(plan, {
    method: flags.method,
    learnerOptions,
    onProgress: liveProgress(),
  });
  writeRows?.(writeCsv(Table.fromColumns([...carried, { name: "cluster", values: model.labels }])));
  writeModel?.(JSON.stringify(model));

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
  if (flags.save !== undefined) {
    notify(
      [
        "The model is saved. To use it: ml predict",
        shellWord(flags.save),
        "DATA",
        ...flagsToRepeat(flags),
      ].join(" "),
    );
  }
}

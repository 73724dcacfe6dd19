// Grows one tree with exact splits, or a forest of them, a tree to a task.
import { type FitOptions, type Schema, seededRandom } from "@ml/core";
import { type Arena, describeColumn, reportProgress, withArena } from "@ml/core/authoring";
import { LEAF, type Trees } from "../format/trees.js";
import { growTree } from "../generated/cart.js";
import { TreeCollector } from "./collector.js";
import { type ForestPlan, type Growth, prepareJob } from "./job.js";
import { withCutsAsSets } from "./manyLevels.js";
import { explainNoSplit } from "./noSplit.js";
import type { TreeProblem } from "./problem.js";
import { scaleProblem } from "./scaledProblem.js";

/** What `growTrees` gives. */
export interface GrownTrees {
  readonly trees: Trees;
  readonly importances: readonly number[];
  readonly warnings: readonly string[];
  /** For a lone tree: each node's number of rows, and its impurity. */
  readonly count: Float64Array;
  readonly impurity: Float64Array;
  /** For a regression forest: the target of one row of each leaf, drawn by weight. */
  readonly draws: Float64Array;
}

function tooManyLevels(schema: Schema): RangeError {
  const levelCounts = schema.columns.map(({ levels }) => levels.length);
  const most = levelCounts.reduce((a, b) => Math.max(a, b));
  return new RangeError(
    `The ${most} levels of ${describeColumn(schema, levelCounts.indexOf(most))} are too many for trees this large. Leave it out, or set maxLeafNodes.`,
  );
}

function growInBatches(arena: Arena, growth: Growth, watcher: FitOptions) {
  const { problem, scaled, options, forest } = growth;
  const { schema } = problem;
  const treeCount = forest?.treeCount ?? 1;
  const random = seededRandom(options.seed);
  const { job, outputs, treatments, nanosecondsPerTree } = prepareJob(arena, growth);
  const hasSets = schema.columns.map(
    ({ type }, column) => type === "category" && treatments[column] !== "ordered",
  );
  const collector = new TreeCollector(hasSets, { treeCount, ...scaled });
  for (let first = 0; first < treeCount; first += outputs.length) {
    const batch = outputs.slice(0, treeCount - first);
    for (const { struct } of batch) struct.seed = random.integer(2 ** 32);
    arena.run(growTree, job, { tasks: batch.length, nanoseconds: batch.length * nanosecondsPerTree });
    for (const [slot, output] of batch.entries()) {
      if (output.struct.codeSetLength > job.codeSetRoom) throw tooManyLevels(schema);
      collector.add(output);
      forest?.onSample?.(first + slot, output.arrays.isSampled.view);
      reportProgress(watcher, { completed: first + slot + 1, total: treeCount });
    }
  }
  return { collector, treatments };
}

/** Grows one CART tree, or with a plan a whole forest. */
export function growTrees(
  problem: TreeProblem,
  options: Growth["options"],
  fitOptions: FitOptions,
  forest?: ForestPlan,
): GrownTrees {
  const scaled = scaleProblem(problem, Boolean(forest?.bootstrap));
  const growth = { problem, scaled, options, forest };
  const { collector, treatments } = withArena((arena) => growInBatches(arena, growth, fitOptions));
  const { risk, trees, importances, count, draws } = collector.finish();
  return {
    importances,
    count,
    draws,
    trees: withCutsAsSets(trees, problem.schema, treatments),
    impurity: risk.map(
      (total, node) => total && (total / (trees.size[node] / scaled.weightUnit)) * scaled.impurityUnit,
    ),
    warnings: trees.roots.some((root) => trees.column[root] !== LEAF)
      ? []
      : [explainNoSplit(growth, treatments)],
  };
}

// Grows one tree with exact splits, or a forest of them, a tree to a task.
import { type FitOptions, seededRandom } from "@ml/core";
import { describeColumn, extent, powerOfTwoBelow, sum, withArena } from "@ml/core/authoring";
import { LEAF, type Trees } from "../format/trees.js";
import { CartJob, ENTROPY, GINI, growTree, VARIANCE } from "../generated/cart.js";
import { type Bootstrap, uploadBootstrap } from "./bootstrap.js";
import { TreeCollector } from "./collector.js";
import { explainNoSplit } from "./noSplit.js";
import { featuresPerNode, type TreeOptions } from "./options.js";
import { bytesToGrow, type TreeProblem } from "./problem.js";
import { rankColumns } from "./rankedColumns.js";
import { allocateGrowers, allocateOutputs, codeSetRoom } from "./workspace.js";

/** What makes a set of trees a forest. */
export interface ForestPlan {
  readonly treeCount: number;
  readonly cutsAtRandom: boolean;
  /** Without it, each tree has every row. */
  readonly bootstrap?: Bootstrap;
  /** Hears which rows a tree was grown on: 1 for each. The array is reused. */
  onSample?(tree: number, isSampled: Uint8Array): void;
}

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

const LIST_BUDGET = 2 ** 30;
const OUTPUT_BUDGET = 2 ** 28;

/** The kernel's criterion, and what its impurity must be multiplied by to give ours. */
function kernelCriterion(
  { criterion, classes }: TreeProblem,
  targetUnit: number,
): { criterion: number; factor: number } {
  if (criterion === "entropy") return { criterion: ENTROPY, factor: Math.LOG2E };
  if (criterion === "gini")
    return classes?.length === 2 ? { criterion: VARIANCE, factor: 2 } : { criterion: GINI, factor: 1 };
  return { criterion: VARIANCE, factor: targetUnit * targetUnit };
}

export function growTrees(
  problem: TreeProblem,
  options: TreeOptions,
  { onProgress, signal }: FitOptions,
  forest?: ForestPlan,
): GrownTrees {
  const { schema, classes, targets } = problem;
  // A bootstrap uses the weights as the chances of being drawn. Pure leaves would otherwise cancel them.
  const bootstrap = forest?.bootstrap;
  const weights = bootstrap ? problem.weights.map(() => 1) : problem.weights;
  const repeats = bootstrap ? undefined : problem.repeats;
  const { rowCount } = problem.rows;
  const columnCount = schema.columns.length;
  const treeCount = forest?.treeCount ?? 1;
  // Targets and weights are scaled by powers of two, which is exact, so that no square overflows.
  const { min, max } = extent(targets);
  const targetUnit = classes ? 1 : powerOfTwoBelow(Math.max(-min, max));
  const weightUnit = powerOfTwoBelow(extent(weights).max);
  const { criterion, factor } = kernelCriterion(problem, targetUnit);
  const counts = repeats?.map((weight) => Math.min(2 ** 30, Math.max(1, Math.round(weight))));
  const perNode = featuresPerNode(options, columnCount);
  const maxLeaves = Math.min(rowCount, options.maxLeafNodes ?? Infinity, 2 ** (options.maxDepth ?? Infinity));
  const needs = {
    maxNodes: 2 * maxLeaves + 1,
    keepsStatistics: !forest,
    keepsDraws: Boolean(forest) && !classes,
  };
  const collector = new TreeCollector(schema, {
    treeCount,
    classCount: classes?.length ?? 0,
    targetUnit,
    weightUnit,
  });
  const random = seededRandom(options.seed);

  const pooled: string[] = [];

  withArena((arena) => {
    const threadCount = treeCount > 1 ? arena.threadCount : 1;
    // Keeping every column's rows in order beats sorting in each node, unless few of the columns are searched.
    const keepsLists =
      !forest?.cutsAtRandom &&
      columnCount <= 8 * perNode &&
      threadCount * bytesToGrow(rowCount, columnCount) < LIST_BUDGET;
    const { room } = codeSetRoom(problem, needs.maxNodes);
    const affordable = Math.floor(OUTPUT_BUDGET / (60 * needs.maxNodes + 4 * room + 17 * rowCount));
    const batchSize = Math.min(treeCount, Math.max(threadCount, Math.min(8 * threadCount, affordable)));
    const { records, outputs } = allocateOutputs(arena, batchSize, problem, needs);
    const job = arena.struct(CartJob, {
      columns: rankColumns(arena, problem, keepsLists, (column) =>
        pooled.push(describeColumn(schema, column)),
      ),
      targets: arena.copy(
        Float64Array,
        targets.map((target) => target / targetUnit),
      ),
      weights: arena.copy(
        Float64Array,
        weights.map((weight) => Math.max(1e-100, weight / weightUnit)),
      ),
      ...(counts && { counts: arena.copy(Float64Array, counts) }),
      ...(bootstrap && uploadBootstrap(arena, bootstrap, problem.weights)),
      classCount: classes?.length ?? 0,
      criterion,
      maxDepth: Math.min(rowCount, options.maxDepth ?? Infinity),
      maxLeaves: Math.min(rowCount + 1, options.maxLeafNodes ?? 0),
      minSplitCount: options.minSamplesSplit,
      minLeafCount: options.minSamplesLeaf,
      minGain: options.minImpurityDecrease && options.minImpurityDecrease / factor,
      featuresPerNode: perNode,
      shufflesFeatures: Boolean(forest) || perNode < columnCount,
      cutsAtRandom: forest?.cutsAtRandom ?? false,
      minListedRows: Math.ceil((4 * columnCount) / perNode),
      codeSetRoom: room,
      outputs: records,
    });
    job.growers = allocateGrowers(arena, job, problem, {
      count: threadCount,
      maxNodes: needs.maxNodes,
      keepsLists,
    });

    for (let first = 0; first < treeCount; first += batchSize) {
      const batch = outputs.slice(0, treeCount - first);
      for (const { struct } of batch) struct.seed = random.integer(2 ** 32);
      arena.run(growTree, job, {
        tasks: batch.length,
        nanoseconds: 5 * batch.length * rowCount * perNode * Math.log2(2 * maxLeaves),
      });
      for (const [slot, output] of batch.entries()) {
        if (output.struct.codeSetLength > room) {
          const levelCounts = schema.columns.map(({ levels }) => levels.length);
          const most = levelCounts.reduce((a, b) => Math.max(a, b));
          throw new RangeError(
            `The ${most} levels of ${describeColumn(schema, levelCounts.indexOf(most))} are too many for trees this large. Leave it out, or set maxLeafNodes.`,
          );
        }
        collector.add(output);
        forest?.onSample?.(first + slot, output.arrays.isSampled.view);
        onProgress?.({ completed: first + slot + 1, total: treeCount });
        signal?.throwIfAborted();
      }
    }
  });

  const { risk, ...collected } = collector.finish();
  const { trees } = collected;
  const sampleSize = bootstrap ? bootstrap.draws * bootstrap.strata.length : counts ? sum(counts) : rowCount;
  const hasSplit = trees.roots.some((root) => trees.column[root] !== LEAF);
  return {
    ...collected,
    impurity: risk.map((total, node) => total && (total / (trees.size[node] / weightUnit)) * factor),
    warnings: hasSplit
      ? []
      : [explainNoSplit(options, problem, { count: sampleSize, areSampled: sampleSize < rowCount }, pooled)],
  };
}

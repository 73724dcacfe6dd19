// Grows one tree with exact splits, or a forest of them, a tree to a task.
import { type FitOptions, type Schema, seededRandom } from "@ml/core";
import { type Arena, describeColumn, sum, withArena } from "@ml/core/authoring";
import { LEAF, type Trees } from "../format/trees.js";
import { CartJob, growTree } from "../generated/cart.js";
import { type Bootstrap, uploadBootstrap } from "./bootstrap.js";
import { TreeCollector } from "./collector.js";
import { withCutsAsSets } from "./manyLevels.js";
import { explainNoSplit } from "./noSplit.js";
import { featuresPerNode, type TreeOptions } from "./options.js";
import { bytesToGrow, type TreeProblem } from "./problem.js";
import { rankColumns } from "./rankedColumns.js";
import { type ScaledProblem, scaleProblem } from "./scaledProblem.js";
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

/** The job for the kernel, with its ranked columns, and room for a batch of trees. */
function prepareJob(
  arena: Arena,
  problem: TreeProblem,
  scaled: ScaledProblem,
  options: TreeOptions,
  forest?: ForestPlan,
) {
  const { rowCount } = problem.rows;
  const columnCount = problem.schema.columns.length;
  const treeCount = forest?.treeCount ?? 1;
  const threadCount = treeCount > 1 ? arena.threadCount : 1;
  const perNode = featuresPerNode(options, columnCount);
  const maxLeaves = Math.min(rowCount, options.maxLeafNodes ?? Infinity, 2 ** (options.maxDepth ?? Infinity));
  const maxNodes = 2 * maxLeaves + 1;
  // Keeping every column's rows in order beats sorting in each node, unless few of the columns are searched.
  const keepsLists =
    !forest?.cutsAtRandom &&
    columnCount <= 8 * perNode &&
    threadCount * bytesToGrow(rowCount, columnCount) < LIST_BUDGET;
  const { room } = codeSetRoom(problem, maxNodes);
  const affordable = Math.floor(OUTPUT_BUDGET / (60 * maxNodes + 4 * room + 17 * rowCount));
  const batchSize = Math.min(treeCount, Math.max(threadCount, Math.min(8 * threadCount, affordable)));
  const needs = { maxNodes, keepsStatistics: !forest, keepsDraws: Boolean(forest) && !problem.classes };
  const { records, outputs } = allocateOutputs(arena, batchSize, problem, needs);
  const { columns, treatments } = rankColumns(arena, problem, keepsLists);
  const job = arena.struct(CartJob, {
    columns,
    targets: arena.copy(Float64Array, scaled.targets),
    weights: arena.copy(Float64Array, scaled.weights),
    ...(scaled.counts && { counts: arena.copy(Float64Array, scaled.counts) }),
    ...(forest?.bootstrap && uploadBootstrap(arena, forest.bootstrap, problem.weights)),
    classCount: scaled.classCount,
    criterion: scaled.criterion,
    maxDepth: Math.min(rowCount, options.maxDepth ?? Infinity),
    maxLeaves: Math.min(rowCount + 1, options.maxLeafNodes ?? 0),
    minSplitCount: options.minSamplesSplit,
    minLeafCount: options.minSamplesLeaf,
    minGain: options.minImpurityDecrease && options.minImpurityDecrease / scaled.impurityUnit,
    featuresPerNode: perNode,
    shufflesFeatures: Boolean(forest) || perNode < columnCount,
    cutsAtRandom: forest?.cutsAtRandom ?? false,
    minListedRows: Math.ceil((4 * columnCount) / perNode),
    codeSetRoom: room,
    outputs: records,
  });
  job.growers = allocateGrowers(arena, job, problem, { count: threadCount, maxNodes, keepsLists });
  return {
    job,
    outputs,
    room,
    treatments,
    nanosecondsPerTree: 5 * rowCount * perNode * Math.log2(2 * maxLeaves),
  };
}

function tooManyLevels(schema: Schema): RangeError {
  const levelCounts = schema.columns.map(({ levels }) => levels.length);
  const most = levelCounts.reduce((a, b) => Math.max(a, b));
  return new RangeError(
    `The ${most} levels of ${describeColumn(schema, levelCounts.indexOf(most))} are too many for trees this large. Leave it out, or set maxLeafNodes.`,
  );
}

export function growTrees(
  problem: TreeProblem,
  options: TreeOptions,
  { onProgress, signal }: FitOptions,
  forest?: ForestPlan,
): GrownTrees {
  const { schema } = problem;
  const { bootstrap, treeCount = 1 } = forest ?? {};
  const scaled = scaleProblem(problem, Boolean(bootstrap));
  const random = seededRandom(options.seed);

  const { collector, treatments } = withArena((arena) => {
    const { job, outputs, room, treatments, nanosecondsPerTree } = prepareJob(
      arena,
      problem,
      scaled,
      options,
      forest,
    );
    const hasSets = schema.columns.map(
      ({ type }, column) => type === "category" && treatments[column] !== "ordered",
    );
    const collector = new TreeCollector(hasSets, { ...scaled, treeCount });
    for (let first = 0; first < treeCount; first += outputs.length) {
      const batch = outputs.slice(0, treeCount - first);
      for (const { struct } of batch) struct.seed = random.integer(2 ** 32);
      arena.run(growTree, job, { tasks: batch.length, nanoseconds: batch.length * nanosecondsPerTree });
      for (const [slot, output] of batch.entries()) {
        if (output.struct.codeSetLength > room) throw tooManyLevels(schema);
        collector.add(output);
        forest?.onSample?.(first + slot, output.arrays.isSampled.view);
        onProgress?.({ completed: first + slot + 1, total: treeCount });
        signal?.throwIfAborted();
      }
    }
    return { collector, treatments };
  });

  function whyNoSplit(): string {
    const { rowCount } = problem.rows;
    const count = bootstrap
      ? bootstrap.draws * bootstrap.strata.length
      : scaled.counts
        ? sum(scaled.counts)
        : rowCount;
    const pooled = treatments.flatMap((treatment, column) =>
      treatment === "pooled" ? describeColumn(schema, column) : [],
    );
    return explainNoSplit(options, problem, { count, areSampled: count < rowCount }, pooled);
  }
  const { risk, trees, ...collected } = collector.finish();
  return {
    ...collected,
    trees: withCutsAsSets(trees, schema, treatments),
    impurity: risk.map(
      (total, node) => total && (total / (trees.size[node] / scaled.weightUnit)) * scaled.impurityUnit,
    ),
    warnings: trees.roots.some((root) => trees.column[root] !== LEAF) ? [] : [whyNoSplit()],
  };
}

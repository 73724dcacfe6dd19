// Sets the kernel that grows exact trees to work on a problem.
import type { Arena } from "@ml/core/authoring";
import { CartJob } from "../generated/cart.js";
import { type Bootstrap, uploadBootstrap } from "./bootstrap.js";
import { featuresPerNode, type LoneTreeOptions, type TreeOptions } from "./options.js";
import { bytesToGrow, type TreeProblem } from "./problem.js";
import { rankColumns } from "./rankedColumns.js";
import type { ScaledProblem } from "./scaledProblem.js";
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

/** All that decides the trees. */
export interface Growth {
  readonly problem: TreeProblem;
  readonly scaled: ScaledProblem;
  readonly options: TreeOptions & Partial<LoneTreeOptions>;
  readonly forest: ForestPlan | undefined;
}

const LIST_BUDGET = 2 ** 30;
const OUTPUT_BUDGET = 2 ** 28;

/** How large the trees can be, how many are grown at once, and in which way. */
function sizeWork({ problem, options, forest }: Growth, availableThreads: number) {
  const { rowCount } = problem.rows;
  const columnCount = problem.schema.columns.length;
  const treeCount = forest?.treeCount ?? 1;
  const threadCount = treeCount > 1 ? availableThreads : 1;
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
  return {
    threadCount,
    maxNodes,
    keepsLists,
    room,
    batchSize: Math.min(treeCount, Math.max(threadCount, Math.min(8 * threadCount, affordable))),
    nanosecondsPerTree: 5 * rowCount * perNode * Math.log2(2 * maxLeaves),
  };
}

/** The options in the kernel's terms. */
function rulesOf({ problem, scaled, options, forest }: Growth): Partial<CartJob> {
  const { rowCount } = problem.rows;
  const columnCount = problem.schema.columns.length;
  const perNode = featuresPerNode(options, columnCount);
  return {
    classCount: scaled.classCount,
    criterion: scaled.criterion,
    maxDepth: Math.min(rowCount, options.maxDepth ?? Infinity),
    maxLeaves: Math.min(rowCount + 1, options.maxLeafNodes ?? 0),
    minSplitCount: options.minSamplesSplit,
    minLeafCount: options.minSamplesLeaf,
    minGain: options.minImpurityDecrease && options.minImpurityDecrease / scaled.impurityUnit,
    featuresPerNode: perNode,
    shufflesFeatures: Boolean(forest || options.randomTies) || perNode < columnCount,
    cutsAtRandom: forest?.cutsAtRandom ?? false,
    minListedRows: Math.ceil((4 * columnCount) / perNode),
  };
}

/** The job for the kernel, with its ranked columns, and room for a batch of trees. */
export function prepareJob(arena: Arena, growth: Growth) {
  const { problem, scaled, forest } = growth;
  const { threadCount, maxNodes, keepsLists, room, batchSize, nanosecondsPerTree } = sizeWork(
    growth,
    arena.threadCount,
  );
  const needs = { maxNodes, keepsStatistics: !forest, keepsDraws: Boolean(forest) && !problem.classes };
  const { records, outputs } = allocateOutputs(arena, batchSize, problem, needs);
  const { columns, treatments } = rankColumns(arena, problem, {
    keepsOrders: keepsLists,
    leavesNumbers: forest?.cutsAtRandom ?? false,
  });
  const job = arena.struct(CartJob, {
    columns,
    targets: arena.copy(Float64Array, scaled.targets),
    weights: arena.copy(Float64Array, scaled.weights),
    ...(scaled.counts && { counts: arena.copy(Float64Array, scaled.counts) }),
    ...(forest?.bootstrap && uploadBootstrap(arena, forest.bootstrap, problem.weights)),
    ...rulesOf(growth),
    codeSetRoom: room,
    outputs: records,
  });
  job.growers = allocateGrowers(arena, job, problem, { count: threadCount, maxNodes, keepsLists });
  return { job, outputs, treatments, nanosecondsPerTree };
}

// Prepares boosted trees for the kernel that passes sets of rows through them: the way for many rows.
import { type Arena, UNCLEARED } from "@ml/core/authoring";
import { endOfTree, type Trees } from "../format/trees.js";
import {
  BAND_WIDTH,
  LayoutJob,
  layOutSieve,
  MAX_LEAVES,
  SIEVE_SCRATCH,
  Sieve,
  SieveJob,
  SieveSplit,
  SieveTree,
  sieveTrees,
  TILE_ROWS,
} from "../generated/sieve.js";
import { LANES } from "../generated/walk.js";
import { withFlatTrees } from "./flatTrees.js";
import { columnNanoseconds, type Tested, uploadColumns } from "./testedColumns.js";
import { type Method, type TreeSum, treesByLane } from "./treeSum.js";

const splitCountOf = (trees: Trees, tree: number) => (endOfTree(trees, tree) - trees.roots[tree] - 1) / 2;

function allocateTrees(arena: Arena, sum: TreeSum) {
  const { roots, column } = sum.trees;
  const lanes = treesByLane(sum);
  const trees = arena.records(SieveTree, lanes.length);
  const splits = arena.records(SieveSplit, (column.length - roots.length) / 2);
  const values = arena.allocate(Float64Array, splits.length + lanes.length);
  for (let lane = 0, firstSplit = 0; lane < lanes.length; lane++) {
    const tree = trees.at(lane);
    tree.root = roots[lanes[lane]] ?? column.length;
    tree.splitCount = lanes[lane] < 0 ? 0 : splitCountOf(sum.trees, lanes[lane]);
    tree.splits = splits.from(firstSplit);
    tree.values = values.from(firstSplit + lane);
    firstSplit += tree.splitCount;
  }
  return { trees, groupCount: lanes.length / LANES };
}

function upload(arena: Arena, sum: TreeSum, tested: readonly Tested[]): ReturnType<Method["upload"]> {
  const sieve = arena.struct(Sieve, {
    ...uploadColumns(arena, tested, sum.schema.columns.length),
    ...allocateTrees(arena, sum),
  });
  withFlatTrees(arena, sum, (flat) => {
    const places = arena.allocate(Int32Array, sum.schema.columns.length);
    for (const [place, { column }] of tested.entries()) places.view[column] = place;
    const job = arena.struct(LayoutJob, {
      ...{ flat, sieve, places },
      leafOfNode: arena.allocate(Int32Array, 2 * MAX_LEAVES),
      values: arena.allocate(Float64Array, 2 * BAND_WIDTH),
    });
    arena.run(layOutSieve, job, { tasks: 1, nanoseconds: 10 * flat.nodeCount });
  });
  const vectorsPerThread = sieve.firstUnion + sieve.unionCount + SIEVE_SCRATCH;
  return (batch, threadCount) => {
    const scratch = arena.allocate(Float64Array, 2 * threadCount * vectorsPerThread, UNCLEARED);
    return arena.struct(SieveJob, { sieve, batch, scratch });
  };
}

/** Undefined if a tree is too large for it. */
export function sieveOf(sum: TreeSum, tested: readonly Tested[]): Method | undefined {
  const { trees, schema } = sum;
  if (trees.roots.some((_, tree) => splitCountOf(trees, tree) >= MAX_LEAVES)) return undefined;
  const nanoseconds = tested.reduce(
    (total, column) => total + columnNanoseconds(column),
    schema.columns.length / 4 + trees.roots.length / 2 + trees.column.length / TILE_ROWS,
  );
  return {
    kernel: sieveTrees,
    nanoseconds,
    minTaskRows: TILE_ROWS,
    maxTaskRows: TILE_ROWS,
    upload: (arena) => upload(arena, sum, tested),
  };
}

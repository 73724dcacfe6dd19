// Prepares trees for the kernel that passes sets of rows through them: the way for many rows and small trees.
import type { Arena } from "@ml/core/authoring";
import { paddedCuts } from "../binning/paddedCuts.js";
import { endOfTree, FIRST_LEVEL_CODE, LEAF } from "../format/trees.js";
import {
  LANES,
  MAX_LEAVES,
  SIEVE_SCRATCH,
  SieveJob,
  SieveSplit,
  SieveTree,
  sieveTrees,
  TestedColumn,
  TILE_ROWS,
} from "../generated/predict.js";
import { batchRunner, type TreeSum, treesByLane, type UploadedTrees } from "./treeSum.js";

/** The first set is never written, and so is empty. */
const NO_ROWS = 0;

/** About how long the sieve would take for each row: for ever, if a tree is too large for it. */
export function sieveNanoseconds({ trees, schema }: TreeSum): number {
  if (trees.roots.some((root, tree) => endOfTree(trees, tree) - root >= 2 * MAX_LEAVES)) return Infinity;
  const splitCounts = new Float64Array(schema.columns.length);
  for (let node = 0; node < trees.column.length; node++)
    if (trees.column[node] !== LEAF) splitCounts[trees.column[node]]++;
  return splitCounts.reduce((total, splitCount, column) => {
    const sets = splitCount * (2 + schema.columns[column].levels.length / 4);
    return splitCount === 0 ? total : total + 8 + sets / TILE_ROWS;
  }, trees.roots.length / 2);
}

interface ColumnSets {
  readonly firstSet: number;
  readonly missingSet: number;
  /** For numbers: the set of the rows above each threshold. */
  readonly setAbove: Map<number, number>;
}

/** Lays out the row sets of each column that some split tests. */
function uploadColumns(arena: Arena, { trees, schema }: TreeSum) {
  const thresholds = new Map<number, Map<number, number>>();
  for (let node = 0; node < trees.column.length; node++) {
    const column = trees.column[node];
    if (column === LEAF) continue;
    if (!thresholds.has(column)) thresholds.set(column, new Map());
    if (schema.columns[column].type !== "category")
      thresholds.get(column)?.set(trees.threshold[node], NO_ROWS);
  }

  const columns = arena.records(TestedColumn, thresholds.size);
  const setsOf: ColumnSets[] = [];
  let firstSet = NO_ROWS + 1;
  for (const [index, [column, setAbove]] of [...thresholds].entries()) {
    const { type, levels } = schema.columns[column];
    const cuts = Float64Array.from(setAbove.keys()).sort();
    for (let rank = 0; rank < cuts.length; rank++) setAbove.set(cuts[rank], firstSet + rank + 1);
    const setCount = type === "category" ? levels.length + 1 : cuts.length + 2;
    Object.assign(columns.at(index), {
      column,
      firstSet,
      setCount,
      ...(type !== "category" && { cuts: paddedCuts(arena, cuts) }),
    });
    setsOf[column] = { firstSet, missingSet: firstSet + setCount - 1, setAbove };
    firstSet += setCount;
  }
  return { columns, setsOf, firstUnion: firstSet };
}

export function uploadForSieving(arena: Arena, sum: TreeSum): UploadedTrees {
  const { trees, schema } = sum;
  const { columns, setsOf, firstUnion } = uploadColumns(arena, sum);
  const unionStarts = [0];
  const unionParts: number[] = [];

  function setGoingRight(node: number): number {
    const { type, levels } = schema.columns[trees.column[node]];
    const { firstSet, setAbove } = setsOf[trees.column[node]];
    if (type !== "category") return setAbove.get(trees.threshold[node]) as number;
    for (let level = 0; level < levels.length; level++) {
      const code = FIRST_LEVEL_CODE + level;
      if ((trees.codeSets[trees.threshold[node] + (code >>> 5)] >>> code) & 1)
        unionParts.push(firstSet + level);
    }
    return firstUnion + unionStarts.push(unionParts.length) - 2;
  }

  const lanes = treesByLane(sum);
  const splitCount = (trees.column.length - trees.roots.length) / 2;
  const sieveOf = arena.records(SieveTree, lanes.length);
  const splits = arena.records(SieveSplit, splitCount);
  const values = arena.allocate(Float64Array, splitCount + lanes.length);
  // A left child keeps its parent's number, and a right child takes the next.
  const leafNumbers = new Uint8Array(trees.column.length);
  let nextSplit = 0;
  for (const [lane, tree] of lanes.entries()) {
    const firstSplit = nextSplit;
    const ownValues = values.from(firstSplit + lane);
    for (let node = trees.roots[tree], end = endOfTree(trees, tree); node < end; node++) {
      if (trees.column[node] === LEAF) {
        ownValues.view[leafNumbers[node]] = trees.value[node];
        continue;
      }
      const split = splits.at(nextSplit++);
      split.leaf = leafNumbers[node];
      split.set = setGoingRight(node);
      split.otherSet = trees.missingGoesRight[node] ? setsOf[trees.column[node]].missingSet : NO_ROWS;
      leafNumbers[trees.left[node]] = leafNumbers[node];
      leafNumbers[trees.left[node] + 1] = nextSplit - firstSplit;
    }
    Object.assign(sieveOf.at(lane), {
      splits: splits.from(firstSplit),
      splitCount: nextSplit - firstSplit,
      values: ownValues,
    });
  }

  const unionCount = unionStarts.length - 1;
  const fields = {
    ...{
      columns,
      columnCount: columns.length,
      firstUnion,
      unionCount,
      trees: sieveOf,
      groupCount: lanes.length / LANES,
    },
    unionStarts: arena.copy(Int32Array, unionStarts),
    unionParts: arena.copy(Int32Array, unionParts),
  };
  const nanosecondsPerRow = sieveNanoseconds(sum);
  return {
    prepare(batch) {
      const scratch = arena.allocate(
        Float64Array,
        2 * arena.threadCount * (firstUnion + unionCount + SIEVE_SCRATCH),
      );
      const job = arena.struct(SieveJob, { ...fields, batch, scratch });
      return batchRunner(arena, sieveTrees, job, batch, nanosecondsPerRow);
    },
  };
}

// Prepares whole trees, alone or in a forest, for the kernel that takes rows down paths of any length.
import { type Arena, UNCLEARED } from "@ml/core/authoring";
import {
  Descent,
  DescentJob,
  descendTrees,
  KeyedNode,
  KeyedTrees,
  KeyJob,
  keyNodes,
  ROWS_AT_ONCE,
} from "../generated/descend.js";
import { withFlatTrees } from "./flatTrees.js";
import { type Method, type TreeSum, usualDepth } from "./treeSum.js";

const CELLS_IN_CACHE = 2 ** 16;

/** With "leaves", a row's outputs are the nodes that it reaches. With "values", they are the sum of the leaves' values, or of their mixtures of classes. */
type Output = "values" | "leaves";

const stepsPerRow = ({ trees }: TreeSum) => trees.roots.length * (usualDepth(trees) + 2);

/** A cell's key costs about as much as it saves in two steps. */
const usesKeys = (sum: TreeSum) => stepsPerRow(sum) > 2 * sum.schema.columns.length;

function uploadKeyedNodes(arena: Arena, sum: TreeSum) {
  const nodeCount = sum.trees.column.length + 1;
  const columnCount = sum.schema.columns.length;
  const columnBits = 32 - Math.clz32(columnCount);
  const keyed = arena.struct(KeyedTrees, {
    columnCount,
    columnBits,
    // The very last place is for leaves and categories.
    lastPlace: 2 ** (32 - columnBits) - 2,
    origins: arena.allocate(Float64Array, columnCount + 1),
    scales: arena.allocate(Float64Array, columnCount + 1),
    nodes: arena.records(KeyedNode, nodeCount, UNCLEARED),
    thresholds: arena.allocate(Float64Array, nodeCount, UNCLEARED),
    rightCodes: arena.allocate(Uint32Array, nodeCount, UNCLEARED),
  });
  const kinds = withFlatTrees(arena, sum, (flat) =>
    arena.run(keyNodes, arena.struct(KeyJob, { flat, keyed }), { tasks: 1, nanoseconds: nodeCount }),
  );
  return { trees: keyed, ...kinds };
}

function upload(arena: Arena, sum: TreeSum, output: Output): ReturnType<Method["upload"]> {
  const { roots, shares } = sum.trees;
  const fields = {
    roots: arena.copy(Int32Array, roots),
    ...uploadKeyedNodes(arena, sum),
    treeCount: roots.length,
    firstSteps: Math.max(1, Math.floor(usualDepth(sum.trees)) - 1),
    usesKeys: usesKeys(sum),
    givesLeaves: output === "leaves",
    ...(shares && {
      shareStarts: arena.copy(Int32Array, shares.starts),
      shareClasses: arena.copy(Int32Array, shares.classes),
      shareValues: arena.copy(Float64Array, shares.values),
    }),
  };
  return (batch, threadCount) => {
    const { rowsPerTask, columnCount } = batch;
    const room = Math.max(Math.min(rowsPerTask, ROWS_AT_ONCE), roots.length);
    return arena.struct(DescentJob, {
      batch,
      room,
      ...fields,
      keys: arena.allocate(Uint32Array, 2 * threadCount * rowsPerTask * columnCount, UNCLEARED),
      descents: arena.records(Descent, 2 * threadCount * room),
      leaves: arena.allocate(Uint32Array, threadCount * room),
    });
  };
}

export function descentOf(sum: TreeSum, output: Output): Method {
  const { trees, schema, outputCount } = sum;
  // A forest does not stay in the cache, so each tree should serve as many rows as do.
  const rowsInCache = Math.floor(CELLS_IN_CACHE / Math.max(schema.columns.length, outputCount));
  return {
    kernel: descendTrees,
    nanoseconds: schema.columns.length * (usesKeys(sum) ? 1 : 0.15) + 3 * stepsPerRow(sum),
    minTaskRows: 1,
    maxTaskRows:
      trees.roots.length > 1
        ? Math.min(4096, Math.max(64, rowsInCache))
        : Math.min(ROWS_AT_ONCE, 16 + (rowsInCache >> 3)),
    upload: (arena) => upload(arena, sum, output),
  };
}

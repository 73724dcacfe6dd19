// Prepares whole trees, alone or in a forest, for the kernel that takes rows down paths of any length.
import type { Arena } from "@ml/core/authoring";
import { Descent, DescentJob, descendTrees, ROWS_AT_ONCE } from "../generated/predict.js";
import { uploadKeyedNodes } from "./linkedNodes.js";
import { batchRunner, type TreeSum, type UploadedTrees } from "./treeSum.js";
import { walkNanoseconds } from "./walker.js";

export function uploadForDescent(arena: Arena, sum: TreeSum): UploadedTrees {
  const { roots, shares } = sum.trees;
  const nanosecondsPerRow = 2 * walkNanoseconds(sum);
  const fields = {
    ...uploadKeyedNodes(arena, sum),
    roots: arena.copy(Int32Array, roots),
    treeCount: roots.length,
    firstSteps: Math.max(1, Math.floor(Math.log2(sum.trees.column.length / roots.length)) - 2),
    givesLeaves: sum.descent === "leaves",
    ...(shares && {
      shareStarts: arena.copy(Int32Array, shares.starts),
      shareClasses: arena.copy(Int32Array, shares.classes),
      shareValues: arena.copy(Float64Array, shares.values),
    }),
  };
  return {
    prepare(batch) {
      const { rowsPerTask, columnCount } = batch;
      const threadCount = batch.rowCount > 1 ? arena.threadCount : 1;
      const room = Math.max(Math.min(rowsPerTask, ROWS_AT_ONCE), roots.length);
      const job = arena.struct(DescentJob, {
        ...{ ...fields, batch, room },
        keys: arena.allocate(Uint32Array, 2 * threadCount * rowsPerTask * columnCount, { cleared: false }),
        descents: arena.records(Descent, 2 * threadCount * room),
        leaves: arena.allocate(Uint32Array, threadCount * room),
      });
      return batchRunner(arena, descendTrees, job, batch, nanosecondsPerRow);
    },
  };
}

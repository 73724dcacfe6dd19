// Prepares trees for the kernel that takes each row down them: the way for boosted trees, where the sieve would not pay.
import type { Arena } from "@ml/core/authoring";
import { treeDepths } from "../format/trees.js";
import { LANES, TreeGroup, WalkJob, walkTrees } from "../generated/predict.js";
import { uploadNodes } from "./linkedNodes.js";
import { batchRunner, type TreeSum, treesByLane, type UploadedTrees } from "./treeSum.js";

/** About how long walking takes for each row. */
export function walkNanoseconds({ trees, schema }: TreeSum): number {
  const treeCount = trees.roots.length;
  return schema.columns.length + 1.5 * treeCount * Math.log2(1 + trees.column.length / treeCount);
}

export function uploadForWalking(arena: Arena, sum: TreeSum): UploadedTrees {
  const { trees, outputCount } = sum;
  const { nodes, isCategory, hasCategories } = uploadNodes(arena, sum);
  const lanes = treesByLane(sum);
  const depths = treeDepths(trees);
  const roots = arena.copy(
    Int32Array,
    lanes.map((tree) => trees.roots[tree] ?? trees.column.length),
  );
  const groups = arena.records(TreeGroup, lanes.length / LANES);
  const nanosecondsPerRow = walkNanoseconds(sum);
  for (let group = 0; group < groups.length; group++) {
    const depth = Math.max(
      ...lanes.slice(group * LANES, (group + 1) * LANES).map((tree) => depths[tree] ?? 0),
    );
    Object.assign(groups.at(group), { roots: roots.from(group * LANES), output: group % outputCount, depth });
  }

  return {
    prepare(batch) {
      const { rowsPerTask, columnCount } = batch;
      const threadCount = batch.rowCount > 1 ? arena.threadCount : 1;
      const codes = arena.allocate(Int32Array, threadCount * rowsPerTask * columnCount);
      const job = arena.struct(WalkJob, {
        nodes,
        groups,
        groupCount: groups.length,
        isCategory,
        batch,
        codes,
        hasCategories,
      });
      return batchRunner(arena, walkTrees, job, batch, nanosecondsPerRow);
    },
  };
}

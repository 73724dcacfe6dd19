// Prepares trees for the kernel that takes each row down them: the way for few rows, and for large trees.
import { type Arena, type Records, type Span, withArena } from "@ml/core/authoring";
import { codeSetLength, LEAF, MISSING_CODE, treeDepths } from "../format/trees.js";
import { LANES, LinkJob, linkNodes, Node, TreeGroup, WalkJob, walkTrees } from "../generated/predict.js";
import { type TreeSum, treesByLane, type UploadedTrees } from "./treeSum.js";

/** The trees' nodes, and after them one leaf of value 0 for spare lanes. */
function uploadNodes(arena: Arena, { trees, schema }: TreeSum, isCategory: Span<Uint8Array>): Records<Node> {
  const nodeCount = trees.column.length + 1;
  const nodes = arena.records(Node, nodeCount);
  const codeSets = arena.copy(Uint32Array, trees.codeSets);
  // A leaf looks up the first column's code here, whatever that is, and ignores the answer.
  const missingSets = arena.allocate(Uint32Array, 1 + codeSetLength(schema.columns[0]));
  missingSets.view[1] = 1 << MISSING_CODE;
  withArena(() => {
    const column = arena.allocate(Int32Array, nodeCount);
    const value = arena.allocate(Float64Array, nodeCount);
    column.view.fill(LEAF).set(trees.column);
    value.view.set(trees.value);
    const job = arena.struct(LinkJob, {
      ...{ nodeCount, nodes, column, value, isCategory, codeSets, missingSets },
      left: arena.copy(Int32Array, trees.left),
      threshold: arena.copy(Float64Array, trees.threshold),
      missingGoesRight: arena.copy(Uint8Array, trees.missingGoesRight),
    });
    arena.run(linkNodes, job, { tasks: 1, nanoseconds: nodeCount });
  });
  return nodes;
}

/** About how long walking takes for each row. */
export function walkNanoseconds({ trees, schema }: TreeSum): number {
  const treeCount = trees.roots.length;
  return schema.columns.length + 1.5 * treeCount * Math.log2(1 + trees.column.length / treeCount);
}

export function uploadForWalking(arena: Arena, sum: TreeSum): UploadedTrees {
  const { trees, schema, outputCount } = sum;
  const isCategory = arena.copy(
    Uint8Array,
    schema.columns.map(({ type }) => Number(type === "category")),
  );
  const nodes = uploadNodes(arena, sum, isCategory);
  const hasCategories = isCategory.view.includes(1);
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
      return (meanwhile) => {
        const { rowCount } = batch;
        arena.run(walkTrees, job, {
          tasks: Math.ceil(rowCount / rowsPerTask),
          nanoseconds: rowCount * nanosecondsPerRow,
          meanwhile,
        });
      };
    },
  };
}

import { type Arena, type Records, type Span, withArena } from "@ml/core/authoring";
import { codeSetLength, LEAF, MISSING_CODE } from "../format/trees.js";
import { LinkJob, linkNodes, Node } from "../generated/predict.js";
import type { TreeSum } from "./treeSum.js";

export interface LinkedNodes {
  readonly nodes: Records<Node>;
  readonly isCategory: Span<Uint8Array>;
  readonly hasCategories: boolean;
}

/** The trees' nodes, and after them one leaf of value 0 for spare lanes. */
export function uploadNodes(arena: Arena, { trees, schema }: TreeSum): LinkedNodes {
  const isCategory = arena.copy(
    Uint8Array,
    schema.columns.map(({ type }) => Number(type === "category")),
  );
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
  return { nodes, isCategory, hasCategories: isCategory.view.includes(1) };
}

// The flat arrays of trees, made into the nodes that the kernels follow.
import { type Arena, type Records, type Span, withArena } from "@ml/core/authoring";
import { codeSetLength, LEAF, MISSING_CODE } from "../format/trees.js";
import {
  FlatTrees,
  KeyedNode,
  KeyedTrees,
  KeyJob,
  keyNodes,
  LinkJob,
  linkNodes,
  Node,
} from "../generated/predict.js";
import type { TreeSum } from "./treeSum.js";

interface ColumnKinds {
  readonly isCategory: Span<Uint8Array>;
  readonly hasCategories: boolean;
}

/** Lends `link` the trees' nodes, and after them one leaf of value 0 for spare lanes. Their sets of codes stay. */
function withFlatTrees(
  arena: Arena,
  { trees, schema }: TreeSum,
  link: (flat: FlatTrees) => void,
): ColumnKinds {
  const isCategory = arena.copy(
    Uint8Array,
    schema.columns.map(({ type }) => Number(type === "category")),
  );
  const nodeCount = trees.column.length + 1;
  const codeSets = arena.copy(Uint32Array, trees.codeSets);
  // A leaf looks up the first column's code here, whatever that is, and ignores the answer.
  const missingSets = arena.allocate(Uint32Array, 1 + codeSetLength(schema.columns[0]));
  missingSets.view[1] = 1 << MISSING_CODE;
  withArena(() => {
    const column = arena.allocate(Int32Array, nodeCount);
    const value = arena.allocate(Float64Array, nodeCount);
    column.view.fill(LEAF).set(trees.column);
    value.view.set(trees.value);
    link(
      arena.struct(FlatTrees, {
        ...{ nodeCount, column, value, isCategory, codeSets, missingSets },
        left: arena.copy(Int32Array, trees.left),
        threshold: arena.copy(Float64Array, trees.threshold),
        missingGoesRight: arena.copy(Uint8Array, trees.missingGoesRight),
      }),
    );
  });
  return { isCategory, hasCategories: isCategory.view.includes(1) };
}

export function uploadNodes(arena: Arena, sum: TreeSum): ColumnKinds & { nodes: Records<Node> } {
  const nodes = arena.records(Node, sum.trees.column.length + 1);
  const kinds = withFlatTrees(arena, sum, (flat) =>
    arena.run(linkNodes, arena.struct(LinkJob, { flat, nodes }), { tasks: 1, nanoseconds: flat.nodeCount }),
  );
  return { nodes, ...kinds };
}

export function uploadKeyedNodes(arena: Arena, sum: TreeSum): ColumnKinds & { trees: KeyedTrees } {
  const nodeCount = sum.trees.column.length + 1;
  const columnCount = sum.schema.columns.length;
  const columnBits = 32 - Math.clz32(columnCount);
  const keyed = arena.struct(KeyedTrees, {
    ...{ columnCount, columnBits },
    // The very last place is for leaves and categories.
    lastPlace: 2 ** (32 - columnBits) - 2,
    origins: arena.allocate(Float64Array, columnCount + 1),
    scales: arena.allocate(Float64Array, columnCount + 1),
    nodes: arena.records(KeyedNode, nodeCount, { cleared: false }),
    thresholds: arena.allocate(Float64Array, nodeCount, { cleared: false }),
    rightCodes: arena.allocate(Uint32Array, nodeCount, { cleared: false }),
  });
  const kinds = withFlatTrees(arena, sum, (flat) =>
    arena.run(keyNodes, arena.struct(KeyJob, { flat, keyed }), { tasks: 1, nanoseconds: nodeCount }),
  );
  return { trees: keyed, ...kinds };
}

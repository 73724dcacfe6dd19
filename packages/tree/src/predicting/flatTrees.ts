import { type Arena, type Span, withArena } from "@ml/core/authoring";
import { codeSetLength, LEAF, MISSING_CODE } from "../format/trees.js";
import { FlatTrees } from "../generated/walk.js";
import type { TreeSum } from "./treeSum.js";

interface ColumnKinds {
  readonly isCategory: Span<Uint8Array>;
  readonly hasCategories: boolean;
}

/**
 * Lends `convert` the trees' arrays in the arena, to make a kernel's own nodes from. After the trees'
 * nodes comes one leaf of value 0, for spare lanes. Their sets of codes stay.
 */
export function withFlatTrees(
  arena: Arena,
  { trees, schema }: TreeSum,
  convert: (flat: FlatTrees) => void,
): ColumnKinds {
  const isCategory = arena.copy(
    Uint8Array,
    schema.columns.map(({ type }) => Number(type === "category")),
  );
  const nodeCount = trees.column.length + 1;
  const codeSets = arena.copy(Uint32Array, trees.codeSets);
  // A leaf looks up the first column's code, whatever that is, and must not find it.
  const missingSets = arena.allocate(Uint32Array, 1 + codeSetLength(schema.columns[0]));
  missingSets.view[0] = 1 << MISSING_CODE;
  withArena(() => {
    const column = arena.allocate(Int32Array, nodeCount);
    const value = arena.allocate(Float64Array, nodeCount);
    column.view.fill(LEAF).set(trees.column);
    value.view.set(trees.value);
    convert(
      arena.struct(FlatTrees, {
        left: arena.copy(Int32Array, trees.left),
        ...{ nodeCount, column, value, isCategory, codeSets, missingSets },
        threshold: arena.copy(Float64Array, trees.threshold),
        missingGoesRight: arena.copy(Uint8Array, trees.missingGoesRight),
      }),
    );
  });
  return { isCategory, hasCategories: isCategory.view.includes(1) };
}

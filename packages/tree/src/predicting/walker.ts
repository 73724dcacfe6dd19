// Prepares boosted trees for the kernel that takes each row down them: the way for few rows, or for large trees.
import type { Arena } from "@ml/core/authoring";
import { treeDepths } from "../format/trees.js";
import {
  GROUPS_ABREAST,
  LANES,
  LinkJob,
  linkNodes,
  Node,
  TreeGroup,
  WalkJob,
  walkTrees,
} from "../generated/walk.js";
import { withFlatTrees } from "./flatTrees.js";
import { type Method, type TreeSum, treesByLane, usualDepth } from "./treeSum.js";

const NODES_IN_CACHE = 20_000;

/** Fields of a `WalkJob`. `addressOf` gives a tree's root, or for -1 a leaf of value 0. */
export function uploadGroups(arena: Arena, sum: TreeSum, addressOf: (tree: number) => number) {
  const { trees, outputCount } = sum;
  const lanes = treesByLane(sum);
  const depths = treeDepths(trees);
  const roots = arena.copy(Uint32Array, Array.from(lanes, addressOf));
  const groups = arena.records(TreeGroup, lanes.length / LANES);
  for (let group = 0; group < groups.length; group++) {
    const depth = Math.max(
      ...lanes.slice(group * LANES, (group + 1) * LANES).map((tree) => depths[tree] ?? 0),
    );
    Object.assign(groups.at(group), { output: group % outputCount, depth });
  }
  return { roots, groups, groupCount: groups.length };
}

function upload(arena: Arena, sum: TreeSum): ReturnType<Method["upload"]> {
  const nodes = arena.records(Node, sum.trees.column.length + 1);
  const kinds = withFlatTrees(arena, sum, (flat) =>
    arena.run(linkNodes, arena.struct(LinkJob, { flat, nodes }), { tasks: 1, nanoseconds: flat.nodeCount }),
  );
  const fields = {
    ...kinds,
    ...uploadGroups(arena, sum, (tree) => nodes.at(sum.trees.roots[tree] ?? nodes.length - 1).address),
  };
  return (batch, threadCount) => {
    const codes = arena.allocate(Int32Array, threadCount * batch.rowsPerTask * batch.columnCount);
    const reached = arena.allocate(Uint32Array, threadCount * GROUPS_ABREAST * LANES);
    return arena.struct(WalkJob, { ...fields, batch, codes, reached });
  };
}

export function walkOf(sum: TreeSum): Method {
  const { trees, schema } = sum;
  const isQuick =
    trees.column.length < NODES_IN_CACHE && schema.columns.every(({ type }) => type !== "category");
  const nanosecondsPerStep = isQuick ? 1.3 : 2.5;
  return {
    kernel: walkTrees,
    nanoseconds:
      schema.columns.length / 4 + nanosecondsPerStep * trees.roots.length * (usualDepth(trees) + 1),
    minTaskRows: 1,
    maxTaskRows: 128,
    upload: (arena) => upload(arena, sum),
  };
}

// Our flat trees as the operator TreeEnsemble, which, unlike those that it replaces, compares and adds doubles.
import type { ColumnInfo } from "@ml/core";
import { UNSEEN } from "@ml/core/authoring";
import { endOfTree, FIRST_LEVEL_CODE, LEAF, MISSING_CODE, type Trees } from "@ml/tree";
import { type Cells, isCategory } from "./cells.js";
import { doubles, flags, type Graph, type Value } from "./graph.js";

const MODES = { atMost: 0, member: 6 };
/** No cell has this code, and a set may not be empty. */
const NO_CODE = 0;

/** What a leaf adds, and to which output. */
type Entry = readonly [output: number, value: number];

/** The operator lists splits and leaves apart. */
interface Link {
  readonly isLeaf: boolean;
  readonly index: number;
}

class Encoder {
  readonly roots: number[] = [];
  readonly splits = {
    columns: [] as number[],
    modes: [] as number[],
    thresholds: [] as number[],
    missingIsTrue: [] as number[],
  };
  readonly whenTrue: Link[] = [];
  readonly whenFalse: Link[] = [];
  readonly leaves: Entry[] = [];
  readonly members: number[] = [];

  constructor(
    private readonly trees: Trees,
    private readonly columns: readonly ColumnInfo[],
  ) {}

  /** Adds a tree without the branches in which no leaf has an entry. Gives false, and adds nothing, if none has. */
  addTree(tree: number, entryOf: (leaf: number) => Entry | undefined): boolean {
    const { column, left, roots } = this.trees;
    const root = roots[tree];
    const matters = new Uint8Array(endOfTree(this.trees, tree) - root);
    for (let place = matters.length - 1; place >= 0; place--) {
      const [node, child] = [root + place, left[root + place] - root];
      matters[place] =
        column[node] === LEAF ? Number(entryOf(node) !== undefined) : matters[child] | matters[child + 1];
    }
    if (!matters[0]) return false;

    const first = this.whenTrue.length;
    const queue: { node: number; depth: number }[] = [];
    const linkTo = (node: number, depth: number): Link => {
      if (matters[node - root] && column[node] !== LEAF)
        return { isLeaf: false, index: first + queue.push({ node, depth }) - 1 };
      return { isLeaf: true, index: this.leaves.push((matters[node - root] && entryOf(node)) || [0, 0]) - 1 };
    };
    this.roots.push(first);
    const top = linkTo(root, 0);
    // A tree of one leaf becomes a split between two copies of it. onnxruntime misreads one that has a single copy.
    if (top.isLeaf) this.#addSplit(0, MODES.atMost, 0, [top, linkTo(root, 0)]);
    for (const { node, depth } of queue)
      this.#addTest(node, depth, linkTo(left[node], depth + 1), linkTo(left[node] + 1, depth + 1));
    return true;
  }

  #addTest(node: number, depth: number, left: Link, right: Link): void {
    const { column, threshold, missingGoesRight, codeSets } = this.trees;
    const info = this.columns[column[node]];
    if (!isCategory(info)) {
      this.#addSplit(column[node], MODES.atMost, threshold[node], [left, right], !missingGoesRight[node]);
      return;
    }
    const sides: number[][] = [[], []];
    for (let code = MISSING_CODE; code < FIRST_LEVEL_CODE + info.levels.length; code++)
      sides[(codeSets[threshold[node] + (code >>> 5)] >>> code) & 1].push(code);
    const listsRight = sides[1].length < sides[0].length;
    const listed = sides[Number(listsRight)];
    for (const code of listed.length > 0 ? listed : [NO_CODE]) this.members.push(code);
    this.members.push(Number.NaN);
    const copy = column[node] + (depth % 2) * this.columns.length;
    this.#addSplit(copy, MODES.member, 0, listsRight ? [right, left] : [left, right]);
  }

  #addSplit(
    column: number,
    mode: number,
    threshold: number,
    links: readonly Link[],
    missingIsTrue = false,
  ): void {
    this.splits.columns.push(column);
    this.splits.modes.push(mode);
    this.splits.thresholds.push(threshold);
    this.splits.missingIsTrue.push(Number(missingIsTrue));
    this.whenTrue.push(links[0]);
    this.whenFalse.push(links[1]);
  }
}

/** A leaf of the operator adds to one output, so a tree is added once for each class in its most mixed leaf. */
function addTreeOfShares(encoder: Encoder, { value, shares }: Required<Trees>, tree: number): void {
  const nthShare =
    (place: number) =>
    (leaf: number): Entry | undefined => {
      const entry = shares.starts[value[leaf]] + place;
      return entry < shares.starts[value[leaf] + 1]
        ? [shares.classes[entry], shares.values[entry]]
        : undefined;
    };
  for (let place = 0; encoder.addTree(tree, nthShare(place)); ) place++;
}

/**
 * Categories as the codes of the trees' sets, in which missing and unseen are one. The columns come twice,
 * and the levels of a tree use the copies in turn: onnxruntime merges consecutive tests of one column if
 * their leaves have equal values, even where they add to different classes.
 */
function withSetCodes(graph: Graph, { value, schema }: Cells): Value {
  const categories = schema.columns.map(isCategory);
  if (!categories.includes(true)) return value;
  const codes = graph.add(graph.where(graph.op("IsNaN", [value]), UNSEEN, value), FIRST_LEVEL_CODE);
  const coded = graph.where(flags(categories), codes, value);
  return graph.join([coded, coded]);
}

/** The sums of the leaves that each row reaches: of their classes' shares, or with tree `t` adding to output `t % outputCount`. */
export function sumOfTrees(graph: Graph, cells: Cells, trees: Trees, outputCount: number): Value {
  const encoder = new Encoder(trees, cells.schema.columns);
  for (let tree = 0; tree < trees.roots.length; tree++) {
    if (trees.shares) addTreeOfShares(encoder, { ...trees, shares: trees.shares }, tree);
    else encoder.addTree(tree, (leaf) => [tree % outputCount, trees.value[leaf]]);
  }
  const { roots, splits, whenTrue, whenFalse, leaves, members } = encoder;
  return graph.op("TreeEnsemble", [withSetCodes(graph, cells)], {
    n_targets: outputCount,
    tree_roots: roots,
    nodes_featureids: splits.columns,
    nodes_modes: { type: "uint8", shape: [splits.modes.length], data: splits.modes },
    nodes_splits: doubles(splits.thresholds),
    nodes_missing_value_tracks_true: splits.missingIsTrue,
    nodes_trueleafs: whenTrue.map(({ isLeaf }) => Number(isLeaf)),
    nodes_truenodeids: whenTrue.map(({ index }) => index),
    nodes_falseleafs: whenFalse.map(({ isLeaf }) => Number(isLeaf)),
    nodes_falsenodeids: whenFalse.map(({ index }) => index),
    leaf_targetids: leaves.map(([output]) => output),
    leaf_weights: doubles(leaves.map(([, value]) => value)),
    ...(members.length > 0 && { membership_values: doubles(members) }),
  });
}

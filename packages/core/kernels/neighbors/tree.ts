// A grown k-d tree, laid out for searching: each node has the box around its rows, and each leaf a copy of them.
import { Span } from "../span";
import { MANHATTAN, Terms } from "./distances";
import { LEAF_ROWS, nodeAt, TreeNode } from "./growTree";

/** The nodes that one task of `fillLeaves` takes. */
export const FILL_NODES: i32 = 128;

@unmanaged
export class Tree {
  width: i32;
  order: Span<i32>;
  nodes: Span<i32>;
  nodeCount: i32;
  /** The rows of each leaf, column by column, from `start * width` on. */
  cells: Span<f64>;
  /** For each pair of siblings and each column: both least values, then both greatest. */
  boxes: Span<f64>;

  @inline node(index: i32): TreeNode {
    return nodeAt(this.nodes, index);
  }

  /** Where a node's box begins. A left child's number is odd. */
  @inline box(index: i32): Span<f64> {
    return this.boxes.from(4 * this.width * ((index - 1) >> 1) + ((index - 1) & 1));
  }

  /** A leaf of many copies of one point stores it once. */
  @inline static storedRows(leaf: TreeNode): i32 {
    return leaf.count > LEAF_ROWS ? 1 : leaf.count;
  }

  /** The sums of terms from a point to the boxes of two siblings. No row in a box has a smaller one. */
  @inline sumsToBoxes(metric: i32, point: Span<f64>, left: i32): v128 {
    const end = point.from(this.width);
    let box = this.box(left);
    let coordinate = point;
    let sums = f64x2.splat(0);
    do {
      const value = v128.load64_splat(changetype<usize>(coordinate));
      const nearest = f64x2.pmin(box.vector(2), f64x2.pmax(box.vector(0), value));
      sums = Terms.add(metric === MANHATTAN, sums, f64x2.sub(value, nearest));
      box = box.from(4);
      coordinate = coordinate.from(1);
    } while (coordinate !== end);
    return sums;
  }

  fillLeaf(index: i32, points: Span<f64>): void {
    const leaf = this.node(index);
    const width = this.width;
    const rows = this.order.from(leaf.start);
    const count = Tree.storedRows(leaf);
    for (let column = 0; column < width; column++) {
      const cells = this.cells.from(leaf.start * width + column * count);
      let low = f64x2.splat(Infinity);
      let high = f64x2.splat(-Infinity);
      for (let place = 0; place < count; place++) {
        const value = points[rows[place] * width + column];
        cells[place] = value;
        low = f64x2.pmin(low, f64x2.splat(value));
        high = f64x2.pmax(high, f64x2.splat(value));
      }
      this.setSide(index, column, f64x2.extract_lane(low, 0), f64x2.extract_lane(high, 0));
    }
  }

  encloseChildren(index: i32): void {
    for (let column = 0; column < this.width; column++) {
      const sides = this.box(this.node(index).left).from(4 * column);
      this.setSide(index, column, min(sides[0], sides[1]), max(sides[2], sides[3]));
    }
  }

  /** The root needs no box. */
  @inline private setSide(index: i32, column: i32, low: f64, high: f64): void {
    if (index === 0) return;
    const side = this.box(index).from(4 * column);
    side[0] = low;
    side[2] = high;
  }
}

@unmanaged
export class FillJob {
  tree: Tree;
  /** Row by row. */
  points: Span<f64>;
}

export function fillLeaves(job: FillJob, task: i32): void {
  const tree = job.tree;
  for (let index = FILL_NODES * task; index < min(tree.nodeCount, FILL_NODES * (task + 1)); index++) {
    if (tree.node(index).left === 0) tree.fillLeaf(index, job.points);
  }
}

/** Children come after their parents, so going backwards finds their boxes ready. */
export function encloseBranches(tree: Tree): void {
  for (let index = tree.nodeCount - 1; index > 0; index--) {
    if (tree.node(index).left !== 0) tree.encloseChildren(index);
  }
}

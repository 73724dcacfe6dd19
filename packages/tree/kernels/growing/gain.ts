// The objective of Chen and Guestrin (2016), "XGBoost: A Scalable Tree Boosting System". A leaf whose
// rows have gradient sum G and hessian sum H, and whose output is w, changes the loss by about
//   G w + (H + l2) w² / 2 + l1 |w|.
// Its score is twice the fall in loss at the best w: G² / (H + l2) if nothing holds w back.
import { Node, Split } from "./nodes";
import { Tree } from "./tree";

/** A gain this small beside the scores that it is the difference of is rounding error. */
const NEGLIGIBLE: f64 = 1e-12;
const DROPPED_BITS: i64 = 28;

/**
 * Keeps about seven digits. Gains that are equal in exact arithmetic then come out equal, and the
 * first feature wins, whatever the scale of the target.
 */
export function roundForTies(value: f64): f64 {
  const half = (<i64>1) << (DROPPED_BITS - 1);
  return reinterpret<f64>(((reinterpret<i64>(value) + half) >> DROPPED_BITS) << DROPPED_BITS);
}

export class Objective {
  @inline static bestValue(tree: Tree, node: Node, sum: v128): f64 {
    const gradient = tree.gradientOf(sum);
    const excess = abs(gradient) - tree.l1;
    if (excess <= 0) return node.bounded(0);
    return node.bounded(-copysign(excess, gradient) / (tree.hessianOf(sum) + tree.l2));
  }

  @inline static score(tree: Tree, sum: v128, value: f64): f64 {
    const curvature = tree.hessianOf(sum) + tree.l2;
    return -(2 * (tree.gradientOf(sum) * value + tree.l1 * abs(value)) + curvature * value * value);
  }
}

/** Records a division of a node's sum in `best` if it is allowed and gains more. The caller adds where it cuts. */
export function improves(
  tree: Tree,
  node: Node,
  best: Split,
  left: v128,
  right: v128,
  direction: i32,
  parentScore: f64,
): bool {
  const leftCount = tree.countOf(left);
  const rightCount = tree.countOf(right);
  if (leftCount < tree.minCount || rightCount < tree.minCount) return false;
  if (tree.hessianOf(left) < tree.minHessian || tree.hessianOf(right) < tree.minHessian) return false;

  const leftValue = Objective.bestValue(tree, node, left);
  const rightValue = Objective.bestValue(tree, node, right);
  if (<f64>direction * (rightValue - leftValue) < 0) return false;

  const score = Objective.score(tree, left, leftValue) + Objective.score(tree, right, rightValue);
  const gain = roundForTies(score - parentScore);
  if (!(gain > best.gain && gain > tree.minGain && gain > NEGLIGIBLE * abs(score))) return false;
  best.gain = gain;
  best.leftValue = leftValue;
  best.rightValue = rightValue;
  best.leftCount = leftCount;
  best.rightCount = rightCount;
  return true;
}

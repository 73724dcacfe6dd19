// Finds the best cut through a row of ordered bins.
import { Vector } from "@ml/core/kernels/vectorMath";
import { improves } from "./gain";
import { Scan, Tree } from "./tree";

/** Lets through the cuts that miss only by the rounding of gains. */
const SLACK: f64 = 1 - 1e-6;

function isEmpty(sum: v128): bool {
  return i64x2.extract_lane(sum, 1) === 0;
}

/**
 * Bounds the gain of the cuts after bins `first..end`, two at a time and with no branch on the data,
 * and gives the highest bound. `before` is the sum on the left of them all.
 *
 * With l2 counted into each side's hessian, and H = Hₗ + Hᵣ, a cut's score is at most
 *   Gₗ² / Hₗ + Gᵣ² / Hᵣ = G² / H + (Gₗ - Hₗ G / H)² H / (Hₗ Hᵣ),
 * since the L1 penalty and the limits on outputs can only lower it. The bound that is stored is the
 * last term without its factor H, in the sums' own units.
 */
function boundCuts(tree: Tree, scan: Scan, first: i32, end: i32, before: v128, total: v128): f64 {
  const hessian = tree.hessianOf(total) + 2 * tree.l2;
  const slope = f64x2.splat((tree.gradientOf(total) / hessian) * (tree.hessianUnit / tree.gradientUnit));
  const penalty = f64x2.splat(tree.l2 / tree.hessianUnit);
  const bothHessians = f64x2.splat(hessian / tree.hessianUnit);
  const countBits = tree.countBits;
  const last = scan.sums.from(end - 1);
  // Of an odd number of cuts, the first is bounded twice.
  const isOdd = (end - first) & 1;
  let sums = scan.sums.from(first + 1 - isOdd);
  let bounds = scan.bounds.from(first - isOdd);
  let left = i64x2.add(before, scan.sums[first]);
  let second = isOdd ? left : i64x2.add(left, sums[0]);
  let highest = f64x2.splat(0);
  while (true) {
    const gradients = Vector.toDoubles(Vector.firsts(left, second));
    const hessians = f64x2.add(
      Vector.toDoubles(i64x2.shr_u(Vector.seconds(left, second), countBits)),
      penalty,
    );
    const excess = f64x2.sub(gradients, f64x2.mul(hessians, slope));
    const pair = f64x2.div(f64x2.mul(excess, excess), f64x2.mul(hessians, f64x2.sub(bothHessians, hessians)));
    bounds.setVector(0, pair);
    highest = f64x2.pmax(highest, pair);
    if (sums === last) break;
    left = i64x2.add(second, sums[1]);
    second = i64x2.add(left, sums[2]);
    sums = sums.from(2);
    bounds = bounds.from(2);
  }
  return max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
}

/**
 * Tries each cut, with `head` added to the left side and `tail` to the right, and gives the last bin on the left of the best,
 * or -1 if none beats `scan.best`. Only the cuts whose bounds are high enough are worked out in full.
 */
function scanCuts(tree: Tree, scan: Scan, head: v128, tail: v128, total: v128): i32 {
  const sums = scan.sums;
  const best = scan.best;
  // Cuts near either end leave too few rows on that side.
  const minCount = <i64>tree.minCount;
  let first = 0;
  let before = head;
  for (; first < scan.binCount; first++) {
    const left = i64x2.add(before, sums[first]);
    if (tree.wholeCountOf(left) >= minCount) break;
    before = left;
  }
  let end = scan.binCount;
  for (let right = tail; end > first && tree.wholeCountOf(right) < minCount; ) {
    right = i64x2.add(right, sums[--end]);
  }
  if (first >= end) return -1;

  const hessian = tree.hessianOf(total) + 2 * tree.l2;
  const unitRatio = tree.hessianUnit / tree.gradientUnit;
  const toBound = (unitRatio * unitRatio) / hessian;
  const offset = scan.parentScore - (tree.gradientOf(total) * tree.gradientOf(total)) / hessian;
  const highest = boundCuts(tree, scan, first, end, before, total);

  // The cut of highest bound is nearly always the best. If a limit holds it back, a second pass tries the rest.
  let bestBin = -1;
  for (let pass = 0; pass < 2; pass++) {
    const needed = (max(best.gain, tree.minGain) * SLACK + offset) * toBound;
    const nearHighest = highest * SLACK * SLACK * SLACK;
    if (pass === 0 ? highest <= needed : needed >= nearHighest) break;
    const bar = pass === 0 ? max(needed, nearHighest) : needed;
    for (let bin = first, left = before; bin < end; bin++) {
      left = i64x2.add(left, sums[bin]);
      if (scan.bounds[bin] < bar || isEmpty(sums[bin])) continue;
      if (improves(tree, scan.node, best, left, i64x2.sub(total, left), scan.direction, scan.parentScore))
        bestBin = bin;
    }
  }
  return bestBin;
}

/**
 * Tries the cuts through the bins with the missing values on each side, and gives whether one
 * beat `best`. If the node has no missing values, later ones will follow the larger child.
 */
export function scanBins(tree: Tree, scan: Scan, missing: v128, total: v128): bool {
  const best = scan.best;
  const withMissingRight = scanCuts(tree, scan, i64x2.splat(0), missing, total);
  const withMissingLeft = isEmpty(missing) ? -1 : scanCuts(tree, scan, missing, i64x2.splat(0), total);
  const bin = withMissingLeft >= 0 ? withMissingLeft : withMissingRight;
  if (bin < 0) return false;
  best.missingGoesRight = isEmpty(missing) ? best.rightCount > best.leftCount : withMissingLeft < 0;

  // Any cut among the empty bins that follow is as good, and the middle one is the safest for new rows.
  let next = bin + 1;
  while (next < scan.binCount && isEmpty(scan.sums[next])) next++;
  best.bin = next === scan.binCount ? next - 1 : (bin + next - 1) >> 1;
  return true;
}

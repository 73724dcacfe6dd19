// Finds the best cut through a row of ordered bins.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { improves, Objective } from "./gain";
import { Search, Split, Tree } from "./tree";

/** Lets through the cuts that miss only by the rounding of gains. */
const SLACK: f64 = 1 - 1e-6;

export function isEmpty(sum: v128): bool {
  return i64x2.extract_lane(sum, 1) === 0;
}

/**
 * Tries each cut, with `head` added to the left side, and gives the last bin on the left of the best,
 * or -1 if none beats `best`.
 *
 * Most cuts are ruled out two at a time, with no division. With l2 counted into each side's hessian,
 * and H = Hₗ + Hᵣ, a cut's score is at most
 *   Gₗ² / Hₗ + Gᵣ² / Hᵣ = G² / H + (Gₗ - Hₗ G / H)² H / (Hₗ Hᵣ),
 * since the L1 penalty and the limits on outputs can only lower it.
 */
function scanCuts(
  tree: Tree,
  search: Search,
  best: Split,
  sums: Span<v128>,
  binCount: i32,
  head: v128,
  total: v128,
  direction: i32,
): i32 {
  const parentScore = Objective.score(tree, total, Objective.bestValue(tree, search, total));
  const hessian = tree.hessianOf(total) + 2 * tree.l2;
  const meanGradient = tree.gradientOf(total) / hessian;
  const scoreOffset = parentScore - meanGradient * meanGradient * hessian;

  // The test runs in the sums' own units.
  const hessianUnit = tree.hessianUnit;
  const unitRatio = hessianUnit / tree.gradientUnit;
  const toBar = (unitRatio * unitRatio) / hessian;
  const slope = f64x2.splat(meanGradient * unitRatio);
  const penalty = f64x2.splat(tree.l2 / hessianUnit);
  const bothHessians = f64x2.splat(hessian / hessianUnit);
  const countBits = tree.countBits;
  let bar = f64x2.splat((max(best.gain, tree.minGain) * SLACK + scoreOffset) * toBar);

  let bestBin = -1;
  let second = head;
  let bin = -2;
  do {
    bin += 2;
    const pair = sums.from(bin);
    const first = i64x2.add(second, pair[0]);
    second = i64x2.add(first, pair[1]);
    const leftGradients = Vector.toDoubles(Vector.firsts(first, second));
    const leftHessians = f64x2.add(
      Vector.toDoubles(i64x2.shr_u(Vector.seconds(first, second), countBits)),
      penalty,
    );
    const excess = f64x2.sub(leftGradients, f64x2.mul(leftHessians, slope));
    const product = f64x2.mul(leftHessians, f64x2.sub(bothHessians, leftHessians));
    const hopeful = i64x2.bitmask(f64x2.gt(f64x2.mul(excess, excess), f64x2.mul(bar, product)));
    if (hopeful === 0) continue;

    for (let lane = 0; lane < 2 && bin + lane < binCount; lane++) {
      if (((hopeful >> lane) & 1) === 0 || isEmpty(pair[lane])) continue;
      const left = lane === 0 ? first : second;
      if (!improves(tree, search, best, left, i64x2.sub(total, left), direction, parentScore)) continue;
      bestBin = bin + lane;
      bar = f64x2.splat((best.gain * SLACK + scoreOffset) * toBar);
    }
  } while (bin + 2 < binCount);
  return bestBin;
}

/**
 * Tries the cuts through `binCount` bins with the missing values on each side, and gives whether one
 * beat `best`. If the node has no missing values, later ones will follow the larger child.
 */
export function scanBins(
  tree: Tree,
  search: Search,
  best: Split,
  sums: Span<v128>,
  binCount: i32,
  missing: v128,
  total: v128,
  direction: i32,
): bool {
  const withMissingRight = scanCuts(tree, search, best, sums, binCount, i64x2.splat(0), total, direction);
  const withMissingLeft = isEmpty(missing)
    ? -1
    : scanCuts(tree, search, best, sums, binCount, missing, total, direction);
  const bin = withMissingLeft >= 0 ? withMissingLeft : withMissingRight;
  if (bin < 0) return false;
  best.missingGoesRight = isEmpty(missing) ? best.rightCount > best.leftCount : withMissingLeft < 0;

  // Any cut among the empty bins that follow is as good, and the middle one is the safest for new rows.
  let next = bin + 1;
  while (next < binCount && isEmpty(sums[next])) next++;
  best.bin = next === binCount ? binCount - 1 : (bin + next - 1) >> 1;
  return true;
}

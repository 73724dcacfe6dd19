// Impurity, times weight, of rows of total weight W:
//   variance: Σ w (y - mean)²,   Gini: W - Σ c² / W,   entropy: W ln W - Σ c ln c,
// where c is each class's weight. A split's gain is the node's less its two children's.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";
import { CartNode, ENTROPY, GINI, Grower, LEAST_SHARE, VARIANCE } from "./job";

/** x ln x in each lane, and 0 at 0. */
function timesLog(x: v128): v128 {
  return f64x2.mul(x, Vector.log(f64x2.pmax(x, f64x2.splat(1e-300))));
}

export class Impurity {
  /** The two sides' impurities from their weights and their sums of c² or c ln c, added up. */
  @inline static ofSides(criterion: i32, weights: v128, terms: v128): f64 {
    if (criterion === ENTROPY) return Vector.sumOfLanes(f64x2.sub(timesLog(weights), terms));
    return Vector.sumOfLanes(f64x2.sub(weights, f64x2.pmin(weights, f64x2.div(terms, weights))));
  }

  @inline static termsOf(criterion: i32, classWeights: v128): v128 {
    return criterion === ENTROPY ? timesLog(classWeights) : f64x2.mul(classWeights, classWeights);
  }
}

/** Lists the node's classes and their weights. */
export function weighClasses(grower: Grower, node: CartNode): void {
  const totals = grower.classTotals;
  for (let index = 0; index < grower.presentCount; index++) totals[grower.presentClasses[index]] = 0;
  let presentCount = 0;
  for (let place = node.start; place < node.end; place++) {
    const row = grower.rows[place];
    const code = <i32>grower.job.targets[row];
    if (totals[code] === 0) grower.presentClasses[presentCount++] = code;
    totals[code] += grower.weightOf(row);
  }
  grower.presentCount = presentCount;
}

/** Works out a node's weight, count, mean and risk. The risk is exactly 0 if its targets are all equal. */
export function describeNode(grower: Grower, node: CartNode): void {
  const job = grower.job;
  const targets = job.targets;
  const rows = grower.rows;
  const origin = targets[rows[node.start]];
  let weight: f64 = 0;
  let count: f64 = 0;
  let offset: f64 = 0;
  const moments = grower.moments.as<f64>();
  const counts = job.counts;
  const end = node.end;
  let place = node.start;
  do {
    const row = rows[place];
    weight += moments[2 * row];
    count += counts ? counts[row] : 1;
    offset += moments[2 * row] * (targets[row] - origin);
  } while (++place < end);
  offset /= weight;
  node.weight = weight;
  node.count = count;
  node.mean = origin + offset;

  let risk: f64 = 0;
  if (job.criterion === VARIANCE) {
    place = node.start;
    do {
      const row = rows[place];
      const distance = targets[row] - origin - offset;
      const moment = moments[2 * row] * distance;
      moments[2 * row + 1] = moment;
      risk += moment * distance;
    } while (++place < end);
  } else {
    weighClasses(grower, node);
    for (let index = 0; index < grower.presentCount && grower.presentCount > 1; index++) {
      const share = grower.classTotals[grower.presentClasses[index]] / weight;
      risk +=
        weight *
        (job.criterion === GINI ? share * (1 - share) : -f64x2.extract_lane(timesLog(f64x2.splat(share)), 0));
    }
  }
  node.risk = risk;
}

/** The sums of some of a node's rows: their weight, their count, and then their moment or each class's weight. */
@unmanaged
export class Tally {
  weight: f64;
  count: f64;

  @inline get sums(): Span<f64> {
    return changetype<Span<f64>>(this).from(2);
  }

  @inline static width(grower: Grower): i32 {
    return grower.job.criterion === VARIANCE ? 1 : grower.job.classCount;
  }

  @inline static at(grower: Grower, index: i32): Tally {
    return changetype<Tally>(grower.tallies.from(index * (2 + Tally.width(grower))));
  }

  @inline clear(grower: Grower): void {
    const cells = changetype<Span<f64>>(this);
    for (let cell = Tally.width(grower) + 1; cell >= 0; cell--) cells[cell] = 0;
  }

  @inline addRow(grower: Grower, row: i32): void {
    this.weight += grower.weightOf(row);
    this.count += grower.countOf(row);
    if (grower.job.criterion === VARIANCE) this.sums[0] += grower.moments.from(row).as<f64>()[1];
    else this.sums[grower.classOf(row)] += grower.weightOf(row);
  }

  @inline add(grower: Grower, other: Tally, factor: f64): void {
    const cells = changetype<Span<f64>>(this);
    for (let cell = Tally.width(grower) + 1; cell >= 0; cell--)
      cells[cell] += factor * changetype<Span<f64>>(other)[cell];
  }
}

/** Whether parting these rows from the node's others is allowed, and the best split so far. */
export function sideImproves(grower: Grower, side: Tally): bool {
  const node = grower.node;
  const criterion = grower.job.criterion;
  const rest = node.weight - side.weight;
  if (min(side.count, node.count - side.count) < grower.job.minLeafCount) return false;
  if (min(side.weight, rest) <= LEAST_SHARE * node.weight) return false;
  if (criterion === VARIANCE)
    return grower.improves((side.sums[0] * side.sums[0] * node.weight) / (side.weight * rest));

  let terms = f64x2.splat(0);
  for (let index = 0; index < grower.presentCount; index++) {
    const code = grower.presentClasses[index];
    terms = f64x2.add(
      terms,
      Impurity.termsOf(criterion, f64x2(side.sums[code], grower.classTotals[code] - side.sums[code])),
    );
  }
  return grower.improves(node.risk - Impurity.ofSides(criterion, f64x2(side.weight, rest), terms));
}

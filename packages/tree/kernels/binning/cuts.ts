// Finds how many of a column's cuts lie below a value. An even grid over the cuts says how many lie in
// earlier cells than the value's, so a binary search is needed only among the few that share its cell.
import { Records, Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

@unmanaged
export class Cuts {
  /** Ascending, and followed by `count + 1` infinities. */
  values: Span<f64>;
  count: i32;
  /** For each cell of the grid, and one more: the number of cuts in earlier cells. */
  countBefore: Span<i32>;
  cellCount: i32;
  /** `layGrids` fills in the rest. */
  origin: f64;
  cellsPerUnit: f64;
  firstStep: i32;

  /** A greater value is never in an earlier cell, whatever the rounding. NaN is in the first. */
  @inline cellsOf(pair: v128): v128 {
    const places = f64x2.mul(f64x2.sub(pair, f64x2.splat(this.origin)), f64x2.splat(this.cellsPerUnit));
    const last = f64x2.splat(<f64>(this.cellCount - 1));
    return Vector.toIntegers(f64x2.pmin(f64x2.pmax(f64x2.splat(0), places), last));
  }

  /** How many cuts lie below a value. NaN gets 0. */
  @inline rankOf(value: f64): i32 {
    let rank = this.countBefore[i32x4.extract_lane(this.cellsOf(f64x2.splat(value)), 0)];
    let step = this.firstStep;
    do {
      rank = select<i32>(rank + step, rank, value > this.values[rank + step - 1]);
      step >>= 1;
    } while (step > 0);
    return rank;
  }

  /** Writes how many cuts lie below each of `count` values, rounded up to an even number. NaN gets 0. */
  rank(values: Span<f64>, count: i32, ranks: Span<i32>): void {
    let place = 0;
    do {
      const cells = this.cellsOf(values.vector(place));
      ranks[place] = i32x4.extract_lane(cells, 0);
      ranks.from(place)[1] = i32x4.extract_lane(cells, 2);
      place += 2;
    } while (place < count);
    const cuts = this.values.from(-1);
    const countBefore = this.countBefore;
    const firstStep = this.firstStep;
    place = 0;
    do {
      const first = values[place];
      const second = values.from(place)[1];
      let firstRank = countBefore[ranks[place]];
      let secondRank = countBefore[ranks.from(place)[1]];
      let step = firstStep;
      do {
        firstRank = select<i32>(firstRank + step, firstRank, first > cuts[firstRank + step]);
        secondRank = select<i32>(secondRank + step, secondRank, second > cuts[secondRank + step]);
        step >>= 1;
      } while (step > 0);
      ranks[place] = firstRank;
      ranks.from(place)[1] = secondRank;
      place += 2;
    } while (place < count);
  }
}

/** Copies `count` values that lie `stride` apart. */
export function gatherColumn(values: Span<f64>, stride: i32, count: i32, into: Span<f64>): void {
  let from = values;
  let to = into;
  for (const last = into.from(count & ~3); to !== last; to = to.from(4), from = from.from(4 * stride)) {
    to.setVector(0, f64x2(from[0], from[stride]));
    to.setVector(2, f64x2(from[2 * stride], from[3 * stride]));
  }
  for (let place = 0; place < (count & 3); place++) to[place] = from[place * stride];
}

@unmanaged
class GridJob {
  columns: Records<Cuts>;
}

/** A task lays the grid over one column's cuts. */
export function layGrids(job: GridJob, task: i32): void {
  const cuts = job.columns.at(task);
  const countBefore = cuts.countBefore;
  cuts.origin = cuts.values[0];
  cuts.cellsPerUnit = <f64>(cuts.cellCount - 1) / (cuts.values[max(0, cuts.count - 1)] - cuts.origin);
  for (let cut = 0; cut < cuts.count; cut++) {
    const cell = i32x4.extract_lane(cuts.cellsOf(f64x2.splat(cuts.values[cut])), 0);
    countBefore[cell + 1] += 1;
  }
  let fullest = 1;
  for (let cell = 1; cell <= cuts.cellCount; cell++) {
    fullest = max(fullest, countBefore[cell]);
    countBefore[cell] += countBefore[cell - 1];
  }
  cuts.firstStep = 1 << (31 - clz(fullest));
}

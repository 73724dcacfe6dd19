// The search in 64 bits, for a row whose bounds leave more than one centre in question.
import { squaredSums } from "@ml/core/kernels/neighbors/distances";
import { Span } from "@ml/core/kernels/span";
import { Bounds, NO_LABEL, Partition } from "./partition";

/** Factors that outweigh the rounding of one step in 32 bits. */
export const ROUND_UP: f32 = 1.0000005;
export const ROUND_DOWN: f32 = 0.9999995;
/** Distances below this are not told apart in 32 bits. */
const TINY: f32 = 1e-30;

function lowerOf(square: f64): f32 {
  return <f32>sqrt(square) * ROUND_DOWN - TINY;
}

function upperOf(square: f64): f32 {
  return <f32>sqrt(square) * ROUND_UP + TINY;
}

/** The least of a multiple of 8 numbers. */
function leastOf(values: Span<f64>, count: i32): f64 {
  let least = f64x2.splat(Infinity);
  let place = 0;
  do {
    const low = f64x2.pmin(values.vector(place), values.vector(place + 2));
    const high = f64x2.pmin(values.vector(place + 4), values.vector(place + 6));
    least = f64x2.pmin(least, f64x2.pmin(low, high));
    place += 8;
  } while (place < count);
  return f64x2.extract_lane(f64x2.pmin(least, i64x2.shuffle(least, least, 1, 0)), 0);
}

/** The first place of `value` among a multiple of 8 numbers, or 0. */
function placeOf(values: Span<f64>, count: i32, value: f64): i32 {
  const wanted = f64x2.splat(value);
  for (let place = 0; place < count; place += 8) {
    const bits =
      i64x2.bitmask(f64x2.eq(values.vector(place), wanted)) |
      (i64x2.bitmask(f64x2.eq(values.vector(place + 2), wanted)) << 2) |
      (i64x2.bitmask(f64x2.eq(values.vector(place + 4), wanted)) << 4) |
      (i64x2.bitmask(f64x2.eq(values.vector(place + 6), wanted)) << 6);
    if (bits) return place + ctz(bits);
  }
  return 0;
}

/** The group of least lower bound, which most likely holds the nearest centre. */
function likeliestGroup(lowers: Span<f32>, groupCount: i32): i32 {
  let least = <f32>Infinity;
  for (let group = 0; group < groupCount; group++) {
    least = f32x4.extract_lane(f32x4.pmin(f32x4.splat(least), f32x4.splat(lowers[group])), 0);
  }
  return ctz(Bounds.groupsWithin(lowers, groupCount, least));
}

/** Gives the nearest centre; of several, the first. It leaves the row's bounds tight in the groups that it visits. */
export function resolveRow(job: Partition, row: i32, squares: Span<f64>): i32 {
  const centers = job.centers;
  const groupSize = centers.groupSize;
  const groupCount = centers.groupCount;
  const lowers = job.lowersOf(row);
  let group = likeliestGroup(lowers, groupCount);
  // The bound of the row's own group leaves out its own centre, so it is no reason to skip that group.
  if (job.labels[row] !== NO_LABEL) lowers[job.labels[row] / groupSize] = 0;

  let nearest = NO_LABEL;
  let nearestGroup = 0;
  let nearestSquare: f64 = Infinity;
  let visited = 0;
  do {
    squaredSums(job.rows.point(row), centers.block(group), groupSize, centers.width, squares);
    const least = leastOf(squares, groupSize);
    if (nearest === NO_LABEL || least < nearestSquare || (least === nearestSquare && group < nearestGroup)) {
      if (nearest !== NO_LABEL) lowers[nearestGroup] = lowerOf(nearestSquare);
      const place = placeOf(squares, groupSize, least);
      nearest = group * groupSize + place;
      nearestGroup = group;
      nearestSquare = least;
      squares[place] = Infinity;
      lowers[group] = lowerOf(leastOf(squares, groupSize));
    } else {
      lowers[group] = lowerOf(least);
    }
    visited |= 1 << group;
    group = ctz(Bounds.groupsWithin(lowers, groupCount, upperOf(nearestSquare)) & ~visited);
  } while (group < groupCount);
  job.uppers[row] = upperOf(nearestSquare);
  return nearest;
}

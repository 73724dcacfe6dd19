// The order of the leaves of a k-d tree, without the tree: points that are near in it are near in space.
import { Span } from "@ml/core/kernels/span";

const SAMPLE_SIZE: i32 = 32;

/** The column in which a sample of the points varies most. */
function widestColumn(cells: Span<f64>, width: i32, points: Span<i32>, count: i32): i32 {
  const sampled = min(count, SAMPLE_SIZE);
  const step = count / sampled;
  let widest = 0;
  let greatest: f64 = 0;
  for (let column = 0; column < width; column++) {
    const first = cells[points[0] * width + column];
    let sum: f64 = 0;
    let squares: f64 = 0;
    for (let place = 1; place < sampled; place++) {
      const value = cells[points[place * step] * width + column] - first;
      sum += value;
      squares += value * value;
    }
    const spread = squares - (sum * sum) / <f64>sampled;
    if (spread > greatest) {
      greatest = spread;
      widest = column;
    }
  }
  return widest;
}

/** Moves the points of `start..end` whose keys are below `bound` (or equal to it) to the front; gives their end. */
function partition(points: Span<i32>, keys: Span<f64>, start: i32, end: i32, bound: f64, orEqual: bool): i32 {
  let front = start;
  // Always swapping avoids a branch that the processor could not predict.
  for (let place = start; place < end; place++) {
    const key = keys[place];
    const point = points[place];
    keys[place] = keys[front];
    points[place] = points[front];
    keys[front] = key;
    points[front] = point;
    front += i32(orEqual ? key <= bound : key < bound);
  }
  return front;
}

/** Quickselect: puts the `rank` points of least key first. */
function selectLeast(points: Span<i32>, keys: Span<f64>, count: i32, rank: i32): void {
  let start = 0;
  let end = count;
  while (start < rank && rank < end) {
    const bound = keys[(start + end) >> 1];
    const lowerEnd = partition(points, keys, start, end, bound, false);
    if (rank <= lowerEnd) end = lowerEnd;
    else start = lowerEnd > start ? lowerEnd : partition(points, keys, start, end, bound, true);
  }
}

/**
 * Reorders `points`, which index the rows of `cells`, so that each run of `leafSize` is compact. Every
 * split leaves a power of two of leaves on its left, so leaves whose numbers share their high bits are close.
 */
export function orderSpatially(
  cells: Span<f64>,
  width: i32,
  points: Span<i32>,
  count: i32,
  leafSize: i32,
  keys: Span<f64>,
): void {
  if (count <= leafSize) return;
  let leftCount = leafSize;
  while (2 * leftCount < count) leftCount *= 2;
  const column = widestColumn(cells, width, points, count);
  for (let place = 0; place < count; place++) keys[place] = cells[points[place] * width + column];
  selectLeast(points, keys, count, leftCount);
  orderSpatially(cells, width, points, leftCount, leafSize, keys);
  orderSpatially(cells, width, points.from(leftCount), count - leftCount, leafSize, keys);
}

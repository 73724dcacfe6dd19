// The distances between all clusters, kept up to date by the formulas of Lance and Williams (1967).
import { blockSums, EUCLIDEAN } from "@ml/core/kernels/neighbors/distances";
import { Span } from "@ml/core/kernels/span";

export const SINGLE: i32 = 0;
export const COMPLETE: i32 = 1;
export const AVERAGE: i32 = 2;
export const WEIGHTED: i32 = 3;
export const WARD: i32 = 4;

/**
 * The lower triangle is stored in strips of this many rows, each column by column. A cluster's distances
 * are a row and a column of it, and both are then read in runs instead of one cell from each page.
 */
export const STRIP_ROWS: i32 = 8;
export const MATRIX_TASK_CLUSTERS: i32 = 1024;

@unmanaged
class DistanceMatrix {
  distances: Span<f64>;
  /** For each row, where its first cell is. Its next ones are `STRIP_ROWS` apart. */
  rowStarts: Span<i32>;
  formula: i32;
  /** The clusters that remain, ascending. Each goes by the number of its first row. */
  clusters: Span<i32>;
  clusterCount: i32;
  sizes: Span<f64>;

  /** The cluster to find a neighbour for; in a merge, the one that takes in `absorbed`. */
  own: i32;
  absorbed: i32;
  /** What each task of the search found. */
  neighbors: Span<i32>;
  least: Span<f64>;
}

function cellOf(rowStarts: Span<i32>, a: i32, b: i32): i32 {
  return a > b ? rowStarts[a] + STRIP_ROWS * b : rowStarts[b] + STRIP_ROWS * a;
}

/** The first place from `start` up to `end` whose cluster is not below `own`. */
function placeOf(clusters: Span<i32>, start: i32, end: i32, own: i32): i32 {
  while (start < end) {
    const middle = (start + end) >> 1;
    if (clusters[middle] < own) start = middle + 1;
    else end = middle;
  }
  return start;
}

/**
 * Each strip's part of a column is on a page of its own. A loop that only touches them waits for many at once.
 * Its result means nothing, but must be stored, or the loop would be removed.
 */
function fetchColumn(job: DistanceMatrix, own: i32, start: i32, end: i32): i32 {
  const rowStarts = job.rowStarts;
  const clusters = job.clusters;
  const column = job.distances.from(STRIP_ROWS * own);
  let bits = 0;
  for (let place = start; place < end; place += STRIP_ROWS / 2)
    bits |= column.from(rowStarts[clusters[place]]).as<i32>()[0];
  return bits;
}

export function findNearestInMatrix(job: DistanceMatrix, task: i32): void {
  const rowStarts = job.rowStarts;
  const clusters = job.clusters;
  const own = job.own;
  const row = job.distances.from(rowStarts[own]);
  const column = job.distances.from(STRIP_ROWS * own);
  const start = task * MATRIX_TASK_CLUSTERS;
  const end = min(job.clusterCount, start + MATRIX_TASK_CLUSTERS);
  const diagonal = placeOf(clusters, start, end, own);
  job.neighbors[task] = fetchColumn(job, own, diagonal, end);

  let least: f64 = Infinity;
  let neighbor = -1;
  for (let place = start; place < diagonal; place++) {
    const distance = row[STRIP_ROWS * clusters[place]];
    if (distance < least) {
      least = distance;
      neighbor = clusters[place];
    }
  }
  for (let place = diagonal + i32(clusters[diagonal] === own); place < end; place++) {
    const distance = column[rowStarts[clusters[place]]];
    if (distance < least) {
      least = distance;
      neighbor = clusters[place];
    }
  }
  job.least[task] = least;
  job.neighbors[task] = neighbor;
}

/** Gives `own` the distances of its union with `absorbed`. */
export function mergeInMatrix(job: DistanceMatrix, task: i32): void {
  const distances = job.distances;
  const rowStarts = job.rowStarts;
  const formula = job.formula;
  const a = job.own;
  const b = job.absorbed;
  const sizeA = job.sizes[a];
  const sizeB = job.sizes[b];
  const between = distances[cellOf(rowStarts, a, b)];
  const end = min(job.clusterCount, (task + 1) * MATRIX_TASK_CLUSTERS);
  let place = task * MATRIX_TASK_CLUSTERS;
  do {
    const other = job.clusters[place];
    if (other === a || other === b) continue;
    const cell = cellOf(rowStarts, a, other);
    const toA = distances[cell];
    const toB = distances[cellOf(rowStarts, b, other)];
    if (formula === AVERAGE) distances[cell] = (sizeA * toA + sizeB * toB) / (sizeA + sizeB);
    else if (formula === WEIGHTED) distances[cell] = (toA + toB) / 2;
    else if (formula === WARD) {
      const size = job.sizes[other];
      distances[cell] =
        ((sizeA + size) * toA + (sizeB + size) * toB - size * between) / (sizeA + sizeB + size);
    } else {
      // The vector instructions take no branch, as the scalar ones would.
      const greater = f64x2.pmax(f64x2.splat(toA), f64x2.splat(toB));
      const lesser = f64x2.pmin(f64x2.splat(toA), f64x2.splat(toB));
      distances[cell] = f64x2.extract_lane(formula === COMPLETE ? greater : lesser, 0);
    }
  } while (++place < end);
}

/** Ends a merge. The list of clusters has room for a vector after its end. */
export function dropAbsorbed(job: DistanceMatrix): void {
  const clusters = job.clusters;
  const count = --job.clusterCount;
  job.sizes[job.own] += job.sizes[job.absorbed];
  for (let place = placeOf(clusters, 0, count, job.absorbed); place < count; place += 4)
    clusters.setVector(place, clusters.vector(place + 1));
}

@unmanaged
class Filling {
  matrix: DistanceMatrix;
  metric: i32;
  cells: Span<f64>;
  width: i32;
  /** A strip's worth of rows for each thread. */
  scratch: Span<f64>;
}

export function fillStrip(job: Filling, strip: i32, thread: i32): void {
  const width = job.width;
  const first = strip * STRIP_ROWS;
  const end = min(job.matrix.clusterCount, first + STRIP_ROWS);
  const block = job.scratch.from(thread * STRIP_ROWS * width);
  for (let row = first; row < end; row++) {
    for (let column = 0; column < width; column++) {
      block[column * STRIP_ROWS + row - first] = job.cells[row * width + column];
    }
  }
  const distances = job.matrix.distances.from(job.matrix.rowStarts[first]);
  for (let other = 0; other < end; other++) {
    const sums = distances.from(other * STRIP_ROWS);
    blockSums(job.metric, job.cells.from(other * width), block, STRIP_ROWS, width, sums);
    if (job.metric !== EUCLIDEAN) continue;
    for (let row = 0; row < STRIP_ROWS; row += 2) sums.setVector(row, f64x2.sqrt(sums.vector(row)));
  }
}

@unmanaged
class Rescaling {
  matrix: DistanceMatrix;
  factor: f64;
  squares: bool;
}

/** Multiplies a strip's distances by the factor, and then squares them if it is asked to. */
export function rescaleStrip(job: Rescaling, strip: i32): void {
  const first = strip * STRIP_ROWS;
  const distances = job.matrix.distances.from(job.matrix.rowStarts[first]);
  const factor = f64x2.splat(job.factor);
  for (let cell = 0; cell < (first + STRIP_ROWS) * STRIP_ROWS; cell += 2) {
    const scaled = f64x2.mul(distances.vector(cell), factor);
    distances.setVector(cell, job.squares ? f64x2.mul(scaled, scaled) : scaled);
  }
}

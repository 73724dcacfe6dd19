// Merging clusters a and b adds |a − b|² / (1/size a + 1/size b) to the within-cluster sum of squares.
// A cluster's neighbour is the one for which that cost is least; of several, the lowest, as in R.
import { Span } from "@ml/core/kernels/span";
import { squaredGap } from "../squaredGap";
import { Centroids, LEAF_SIZE, LEAVES_PER_BRANCH } from "./centroids";
import { screenLeaf } from "./leafScreen";

export const QUERIES_PER_TASK: i32 = 32;
/** Above any cost, and below the infinite gap to an empty leaf. */
const NO_COST_YET: f64 = 1e200;
/** Covers the rounding between comparing products and comparing quotients. */
const SLACK: f64 = 1.000000000001;

@unmanaged
class WardSearch {
  centroids: Centroids;
  /** The clusters that need a neighbour, in the order of their slots. */
  queries: Span<i32>;
  queryCount: i32;
  /** By query. */
  neighbors: Span<i32>;
  costs: Span<f64>;
  /** A leaf's worth of numbers for each thread. */
  scratch: Span<f64>;
}

/** Adds the squared distances from a value to two intervals. */
function addGaps(sums: v128, value: v128, lows: v128, highs: v128): v128 {
  const gaps = f64x2.sub(value, f64x2.pmax(f64x2.pmin(highs, value), lows));
  return f64x2.add(sums, f64x2.mul(gaps, gaps));
}

/** The squared distance from a point to each box of a branch. */
function measureBoxes(point: Span<f64>, width: i32, boxes: Span<f64>, gaps: Span<f64>): void {
  const end = point.from(width);
  let sums0 = f64x2.splat(0);
  let sums2 = sums0;
  let sums4 = sums0;
  let sums6 = sums0;
  let coordinate = point;
  let sides = boxes;
  do {
    const value = f64x2.splat(coordinate[0]);
    sums0 = addGaps(sums0, value, sides.vector(0), sides.vector(LEAVES_PER_BRANCH));
    sums2 = addGaps(sums2, value, sides.vector(2), sides.vector(LEAVES_PER_BRANCH + 2));
    sums4 = addGaps(sums4, value, sides.vector(4), sides.vector(LEAVES_PER_BRANCH + 4));
    sums6 = addGaps(sums6, value, sides.vector(6), sides.vector(LEAVES_PER_BRANCH + 6));
    sides = sides.from(2 * LEAVES_PER_BRANCH);
    coordinate = coordinate.from(1);
  } while (coordinate !== end);
  gaps.setVector(0, sums0);
  gaps.setVector(2, sums2);
  gaps.setVector(4, sums4);
  gaps.setVector(6, sums6);
}

/** A bit for each leaf of a branch whose squared gap and smallest cluster allow a cost of at most `cost`. */
function leavesWithin(gaps: Span<f64>, inverses: Span<f64>, ownInverse: f64, cost: f64): i32 {
  const own = f64x2.splat(ownInverse);
  const limit = f64x2.splat(cost * SLACK);
  let bits = 0;
  for (let leaf = 0; leaf < LEAVES_PER_BRANCH; leaf += 2) {
    const reach = f64x2.mul(limit, f64x2.add(own, inverses.vector(leaf)));
    bits |= i64x2.bitmask(f64x2.le(gaps.vector(leaf), reach)) << leaf;
  }
  return bits;
}

function searchLeaf(job: WardSearch, query: i32, leaf: i32): void {
  const centroids = job.centroids;
  const own = job.queries[query];
  const point = centroids.centroid(own);
  for (
    let bits = screenLeaf(centroids, centroids.slots[own], leaf, job.costs[query]);
    bits;
    bits &= bits - 1
  ) {
    const other = centroids.clusters[leaf * LEAF_SIZE + ctz(bits)];
    const square = squaredGap(point, centroids.centroid(other), centroids.width);
    const cost = square / (1 / centroids.sizes[own] + 1 / centroids.sizes[other]);
    const isBetter = cost < job.costs[query] || (cost === job.costs[query] && other < job.neighbors[query]);
    if (isBetter && other !== own) {
      job.costs[query] = cost;
      job.neighbors[query] = other;
    }
  }
}

function searchBranch(job: WardSearch, query: i32, branch: i32, gaps: Span<f64>): void {
  const centroids = job.centroids;
  const own = job.queries[query];
  const firstLeaf = branch * LEAVES_PER_BRANCH;
  const inverses = centroids.greatestInverses.from(firstLeaf);
  measureBoxes(centroids.centroid(own), centroids.width, centroids.branchBoxes(branch), gaps);
  for (
    let bits = leavesWithin(gaps, inverses, 1 / centroids.sizes[own], job.costs[query]);
    bits;
    bits &= bits - 1
  ) {
    const leaf = firstLeaf + ctz(bits);
    // Among many equal rows, only a lower one can be an improvement.
    const cannotImprove = job.costs[query] === 0 && centroids.lowestClusters[leaf] >= job.neighbors[query];
    if (leaf !== centroids.slots[own] / LEAF_SIZE && !cannotImprove) searchLeaf(job, query, leaf);
  }
}

/** Searches every `step`th branch from `offset` on, for the queries from `first` up to `end`. */
function searchBranches(job: WardSearch, first: i32, end: i32, offset: i32, step: i32, thread: i32): void {
  const centroids = job.centroids;
  const scratch = job.scratch.from(LEAF_SIZE * thread);
  for (let query = first; query < end; query++) {
    const slot = centroids.slots[job.queries[query]];
    job.costs[query] = NO_COST_YET;
    searchLeaf(job, query, slot / LEAF_SIZE);
  }
  // Flipping ever higher bits of the first query's branch moves outward through the tree, so the costs
  // fall early. The queries take each branch in turn, while it is in the cache.
  const home = centroids.slots[job.queries[first]] / (LEAF_SIZE * LEAVES_PER_BRANCH);
  const branchCount = centroids.branchCount;
  for (let flips = 0; flips < 2 * branchCount; flips++) {
    const branch = home ^ flips;
    if (branch >= branchCount || branch % step !== offset) continue;
    for (let query = first; query < end; query++) {
      searchBranch(job, query, branch, scratch);
    }
  }
}

export function findWardNeighbors(job: WardSearch, task: i32, thread: i32): void {
  const first = task * QUERIES_PER_TASK;
  searchBranches(job, first, min(job.queryCount, first + QUERIES_PER_TASK), 0, 1, thread);
}

/** The queries are copies of one cluster, and each searches a share of the branches. */
export function findOneWardNeighbor(job: WardSearch, task: i32, thread: i32): void {
  searchBranches(job, task, task + 1, task, job.queryCount, thread);
}

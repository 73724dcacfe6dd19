// Ward's clusters as centroids and sizes, with an index of them: leaves of nearby centroids, each in a box.
import { Span } from "@ml/core/kernels/span";
import { orderSpatially } from "../spatialOrder";

export const LEAF_SIZE: i32 = 32;
/** The leaves whose boxes are tested at once. */
export const LEAVES_PER_BRANCH: i32 = 8;

/** A cluster goes by the number of its first row. */
@unmanaged
export class Centroids {
  width: i32;
  /** By cluster, row after row. */
  cells: Span<f64>;
  sizes: Span<f64>;
  slots: Span<i32>;

  slotCount: i32;
  /** By slot. */
  clusters: Span<i32>;
  inverseSizes: Span<f32>;
  squaredLengths: Span<f64>;
  /** Each leaf's centroids in 32 bits, column by column. An empty slot has a NaN, which passes no test. */
  leafCells: Span<f32>;

  /** For each branch and column: the low sides of its leaves' boxes, then the high sides. */
  boxes: Span<f64>;
  /** By leaf: 1 / size of its smallest cluster, and its lowest cluster. */
  greatestInverses: Span<f64>;
  lowestClusters: Span<i32>;

  /** The pair for `mergeCentroids`. */
  kept: i32;
  absorbed: i32;

  @inline get branchCount(): i32 {
    return (this.slotCount + LEAF_SIZE * LEAVES_PER_BRANCH - 1) / (LEAF_SIZE * LEAVES_PER_BRANCH);
  }

  @inline centroid(cluster: i32): Span<f64> {
    return this.cells.from(cluster * this.width);
  }

  @inline leaf(leaf: i32): Span<f32> {
    return this.leafCells.from(leaf * LEAF_SIZE * this.width);
  }

  @inline branchBoxes(branch: i32): Span<f64> {
    return this.boxes.from(branch * 2 * LEAVES_PER_BRANCH * this.width);
  }

  @inline private boxOf(leaf: i32): Span<f64> {
    return this.branchBoxes(leaf / LEAVES_PER_BRANCH).from(leaf % LEAVES_PER_BRANCH);
  }

  clearLeaf(leaf: i32): void {
    const box = this.boxOf(leaf);
    for (let column = 0; column < this.width; column++) {
      box[2 * LEAVES_PER_BRANCH * column] = Infinity;
      box[2 * LEAVES_PER_BRANCH * column + LEAVES_PER_BRANCH] = -Infinity;
    }
    this.greatestInverses[leaf] = 0;
    this.lowestClusters[leaf] = i32.MAX_VALUE;
  }

  /** Copies a cluster into a slot, and widens the leaf's box to hold it. */
  place(cluster: i32, slot: i32): void {
    const leaf = slot / LEAF_SIZE;
    const centroid = this.centroid(cluster);
    const cells = this.leaf(leaf).from(slot % LEAF_SIZE);
    let squaredLength: f64 = 0;
    let side = this.boxOf(leaf);
    for (let column = 0; column < this.width; column++) {
      const value = centroid[column];
      cells[column * LEAF_SIZE] = <f32>value;
      squaredLength += value * value;
      if (value < side[0]) side[0] = value;
      if (value > side[LEAVES_PER_BRANCH]) side[LEAVES_PER_BRANCH] = value;
      side = side.from(2 * LEAVES_PER_BRANCH);
    }
    this.slots[cluster] = slot;
    this.squaredLengths[slot] = squaredLength;
    this.inverseSizes[slot] = <f32>(1 / this.sizes[cluster]);
    this.greatestInverses[leaf] = max(this.greatestInverses[leaf], 1 / this.sizes[cluster]);
    this.lowestClusters[leaf] = min(this.lowestClusters[leaf], cluster);
  }

  @inline vacate(slot: i32): void {
    this.leaf(slot / LEAF_SIZE)[slot % LEAF_SIZE] = f32.NaN;
  }
}

/** Drops the clusters that were absorbed, and builds the index of the others. */
export function arrangeCentroids(job: Centroids): void {
  const clusters = job.clusters;
  let count = 0;
  for (let slot = 0; slot < job.slotCount; slot++) {
    clusters[count] = clusters[slot];
    count += i32(job.sizes[clusters[slot]] > 0);
  }
  job.slotCount = count;
  // The lengths are about to be written anew, so their array can hold the keys.
  orderSpatially(job.cells, job.width, clusters, count, LEAF_SIZE, job.squaredLengths);
  for (let leaf = 0; leaf < job.branchCount * LEAVES_PER_BRANCH; leaf++) job.clearLeaf(leaf);
  for (let slot = 0; slot < count; slot++) job.place(clusters[slot], slot);
  for (let slot = count; slot % LEAF_SIZE !== 0; slot++) job.vacate(slot);
}

export function mergeCentroids(job: Centroids): void {
  const kept = job.centroid(job.kept);
  const absorbed = job.centroid(job.absorbed);
  const size = job.sizes[job.kept] + job.sizes[job.absorbed];
  const share = job.sizes[job.absorbed] / size;
  // In this form, the centroid of equal rows is exactly that row.
  for (let column = 0; column < job.width; column++)
    kept[column] += share * (absorbed[column] - kept[column]);
  job.sizes[job.kept] = size;
  job.sizes[job.absorbed] = 0;
  job.place(job.kept, job.slots[job.kept]);
  job.vacate(job.slots[job.absorbed]);
}

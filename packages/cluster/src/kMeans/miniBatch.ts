// Mini-batch k-means (Sculley 2010): each centre is the mean of all the sampled rows that it has ever been given.
import type { Random } from "@ml/core";
import type { Limits, Outcome } from "./lloyd.js";
import { Partition } from "./partition.js";
import { Totals } from "./totals.js";

/** Rows drawn by weight, with replacement, from all the rows. They share the centres of the whole. */
export class Sample {
  readonly partition: Partition;
  readonly #cumulativeWeights: Float64Array | undefined;

  constructor(
    private readonly whole: Partition,
    size: number,
    private readonly random: Random,
  ) {
    const { arena, points, centers } = whole;
    const cells = arena.allocate(Float64Array, size * points.width);
    this.partition = new Partition(arena, { cells, rowCount: size, width: points.width }, centers);
    const weights = whole.weights.view;
    let total = 0;
    if (weights.some((weight) => weight !== weights[0]))
      this.#cumulativeWeights = weights.map((weight) => (total += weight));
  }

  draw(): void {
    const { cells, rowCount, width } = this.partition.points;
    const [from, into] = [this.whole.points.cells.view, cells.view];
    for (let place = 0; place < rowCount; place++) {
      const start = this.#drawRow() * width;
      for (let column = 0; column < width; column++) into[place * width + column] = from[start + column];
    }
    this.partition.prepare();
  }

  #drawRow(): number {
    const cumulative = this.#cumulativeWeights;
    if (!cumulative) return Math.floor(this.random.uniform() * this.whole.points.rowCount);
    const target = (1 - this.random.uniform()) * cumulative[cumulative.length - 1];
    let low = 0;
    for (let high = cumulative.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

interface BatchLimits extends Pick<Limits, "maxIter"> {
  readonly maxNoImprovement: number;
  /** The batches that make one iteration: as many rows as there are in all. */
  readonly batchesPerIteration: number;
}

/** Moves the centres by one batch after another, until the smoothed inertia of the batches stops falling. */
export function runBatches(
  batch: Sample,
  limits: BatchLimits,
  onIteration: (completed: number) => void,
): Outcome {
  const { maxIter, maxNoImprovement, batchesPerIteration } = limits;
  const { partition } = batch;
  const totals = new Totals(partition);
  const smoothing = Math.min(1, 2 / batchesPerIteration);
  let smoothed = 0;
  let least = Infinity;
  let sinceImprovement = 0;
  for (let step = 0; step < maxIter * batchesPerIteration; step++) {
    batch.draw();
    partition.assignAfresh();
    const inertia = partition.measure();
    totals.addRows();
    totals.moveCenters();

    const iterations = Math.ceil((step + 1) / batchesPerIteration);
    if (step % batchesPerIteration === 0) onIteration(iterations);
    // The first batch measures only the seeds.
    if (step === 0) continue;
    smoothed = step === 1 ? inertia : smoothed + smoothing * (inertia - smoothed);
    sinceImprovement = smoothed < least ? 0 : sinceImprovement + 1;
    least = Math.min(least, smoothed);
    if (sinceImprovement >= maxNoImprovement) return { iterations, converged: true };
  }
  return { iterations: maxIter, converged: false };
}

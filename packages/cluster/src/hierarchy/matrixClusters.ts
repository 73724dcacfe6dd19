import { type Arena, indexes, ONE_TASK, type Span, UNCLEARED } from "@ml/core/authoring";
import type { Points } from "../frame.js";
import {
  DistanceMatrix,
  dropAbsorbed,
  Filling,
  fillStrip,
  findNearestInMatrix,
  MATRIX_TASK_CLUSTERS,
  mergeInMatrix,
  Rescaling,
  rescaleStrip,
  STRIP_ROWS,
} from "../generated/hierarchy.js";
import type { RowMetric } from "./metrics.js";
import type { Clusters } from "./neighborChain.js";

/** The cells in the strips before this one. Strip s has (s + 1) × STRIP_ROWS columns. */
const cellsBefore = (strip: number) => (STRIP_ROWS ** 2 * strip * (strip + 1)) / 2;

export function matrixMemory(rowCount: number): number {
  return 8 * cellsBefore(Math.ceil(rowCount / STRIP_ROWS));
}

/** Clusters with the distance between every two of them. */
export class MatrixClusters implements Clusters {
  readonly distances: Span<Float64Array>;
  readonly #rowStarts: Int32Array;
  readonly #neighbors: Span<Int32Array>;
  readonly #least: Span<Float64Array>;
  readonly #job: DistanceMatrix;

  /** `formula` is the kernel's code for the distance from a union to a third cluster. */
  constructor(
    private readonly arena: Arena,
    rowCount: number,
    formula: number,
  ) {
    const tasks = Math.ceil(rowCount / MATRIX_TASK_CLUSTERS);
    this.#rowStarts = indexes(rowCount).map(
      (row) => cellsBefore(Math.floor(row / STRIP_ROWS)) + (row % STRIP_ROWS),
    );
    this.#neighbors = arena.allocate(Int32Array, tasks);
    this.#least = arena.allocate(Float64Array, tasks);
    this.distances = arena.allocate(Float64Array, matrixMemory(rowCount) / 8, UNCLEARED);
    this.#job = arena.struct(DistanceMatrix, {
      distances: this.distances,
      rowStarts: arena.copy(Int32Array, this.#rowStarts),
      formula,
      clusters: arena.copy(Int32Array, indexes(rowCount + 4)),
      clusterCount: rowCount,
      sizes: arena.copy(Float64Array, new Float64Array(rowCount).fill(1)),
      neighbors: this.#neighbors,
      least: this.#least,
    });
  }

  /** Where in `distances` that between two rows is. */
  cellOf(lower: number, higher: number): number {
    return this.#rowStarts[higher] + STRIP_ROWS * lower;
  }

  measure({ cells, rowCount, width }: Points, metric: RowMetric): void {
    const { arena } = this;
    const scratch = arena.allocate(Float64Array, STRIP_ROWS * width * arena.threadCount);
    const job = arena.struct(Filling, { matrix: this.#job, metric: metric.code, cells, width, scratch });
    arena.run(fillStrip, job, {
      tasks: Math.ceil(rowCount / STRIP_ROWS),
      nanoseconds: (rowCount ** 2 * (width + 8)) / 8,
    });
  }

  rescale(factor: number, { squares }: { squares: boolean }): void {
    if (factor === 1 && !squares) return;
    const job = this.arena.struct(Rescaling, { matrix: this.#job, factor, squares });
    this.arena.run(rescaleStrip, job, {
      tasks: Math.ceil(this.#rowStarts.length / STRIP_ROWS),
      nanoseconds: this.distances.length / 2,
    });
  }

  nearestTo(cluster: number): number {
    const pass = this.#onePass();
    this.#job.own = cluster;
    this.arena.run(findNearestInMatrix, this.#job, pass);
    const least = this.#least.view;
    let best = 0;
    for (let task = 1; task < pass.tasks; task++) if (least[task] < least[best]) best = task;
    return this.#neighbors.view[best];
  }

  merge(kept: number, absorbed: number): number {
    const job = this.#job;
    job.own = kept;
    job.absorbed = absorbed;
    this.arena.run(mergeInMatrix, job, this.#onePass());
    this.arena.run(dropAbsorbed, job, ONE_TASK);
    return this.distances.view[this.cellOf(kept, absorbed)];
  }

  #onePass() {
    const { clusterCount } = this.#job;
    return { tasks: Math.ceil(clusterCount / MATRIX_TASK_CLUSTERS), nanoseconds: 4 * clusterCount };
  }
}

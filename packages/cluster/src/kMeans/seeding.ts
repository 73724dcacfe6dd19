import type { Random } from "@ml/core";
import { gatherRows, indexes, ONE_TASK, type Span, sum } from "@ml/core/authoring";
import {
  acceptCandidate,
  orderSeeds,
  PANEL_CENTERS,
  Seeding,
  TASK_ROWS,
  tryCandidates,
} from "../generated/kMeans.js";
import { Centers } from "./centers.js";
import type { Partition } from "./partition.js";

/** Puts a partition's first centres on some of its rows. */
export class Seeder {
  readonly #candidates: Centers;
  readonly #gains: Span<Float32Array>;
  readonly #hopes: Span<Uint8Array>;
  readonly #order: Span<Int32Array>;
  readonly #job: Seeding;

  constructor(
    private readonly partition: Partition,
    private readonly random: Random,
  ) {
    const { arena, points, centers, tasks } = partition;
    this.#candidates = new Centers(arena, PANEL_CENTERS, points.width);
    this.#gains = arena.allocate(Float32Array, tasks * PANEL_CENTERS);
    this.#hopes = arena.allocate(Uint8Array, points.rowCount);
    this.#order = arena.allocate(Int32Array, centers.count);
    this.#job = arena.struct(Seeding, {
      partition: partition.struct,
      squares: partition.squares,
      potentials: partition.inertias,
      candidates: this.#candidates.struct,
      gains: this.#gains,
      hopes: this.#hopes,
      order: this.#order,
    });
  }

  /**
   * Greedy k-means++ (Arthur and Vassilvitskii 2007). Rows are drawn in proportion to their squared
   * distance from the nearest seed, and of each draw, the one that lowers the sum of those most is kept.
   */
  seedGreedily(candidateCount: number): void {
    const { arena, centers, points, squares } = this.partition;
    this.#drawByWeight();
    this.#candidates.copyRow(0, points.cells, this.#drawRow());
    squares.view.fill(Infinity);
    this.#hopes.view.fill(1);
    this.#accept(0, 0);
    for (let seed = 1; seed < centers.count; seed++) {
      for (let candidate = 0, row = 0; candidate < PANEL_CENTERS; candidate++) {
        // The rest of the panel repeats the last candidate.
        if (candidate < candidateCount) row = this.#drawRow();
        this.#candidates.copyRow(candidate, points.cells, row);
      }
      this.#candidates.place();
      arena.run(tryCandidates, this.#job, this.partition.pass(0.5));
      this.#accept(this.#bestCandidate(), seed);
    }
    if (centers.struct.groupCount > 1) this.#groupSeeds();
    centers.place();
    this.partition.doubtLabels();
    this.partition.assign();
  }

  /** Rows drawn by weight. If one is drawn twice, a cluster starts empty, and is soon given a row. */
  seedAtRandom(): void {
    const { centers, points } = this.partition;
    this.#drawByWeight();
    for (let seed = 0; seed < centers.count; seed++) centers.copyRow(seed, points.cells, this.#drawRow());
    centers.place();
    this.partition.assignAfresh();
  }

  #drawByWeight(): void {
    const { squares, weights, inertias, tasks } = this.partition;
    squares.view.fill(1);
    for (let task = 0; task < tasks; task++) {
      inertias.view[task] = sum(weights.view.subarray(task * TASK_ROWS, (task + 1) * TASK_ROWS));
    }
  }

  /** Draws in proportion to weight × square: first a task by its sum, then a row in it. If all are 0, any row that has weight. */
  #drawRow(): number {
    const { partition } = this;
    const [squares, weights, sums] = [
      partition.squares.view,
      partition.weights.view,
      partition.inertias.view,
    ];
    let rest = this.random.uniform() * sum(sums);
    let task = 0;
    for (; task < sums.length - 1 && rest >= sums[task]; task++) rest -= sums[task];
    for (let row = task * TASK_ROWS; row < squares.length; row++) {
      rest -= weights[row] * squares[row];
      if (rest < 0) return row;
    }
    return weights.findIndex((weight) => weight > 0);
  }

  #bestCandidate(): number {
    const gains = this.#gains.view;
    let best = 0;
    let bestGain = -1;
    for (let candidate = 0; candidate < PANEL_CENTERS; candidate++) {
      let gain = 0;
      for (let place = candidate; place < gains.length; place += PANEL_CENTERS) gain += gains[place];
      if (gain > bestGain) [best, bestGain] = [candidate, gain];
    }
    return best;
  }

  #accept(winner: number, seed: number): void {
    this.partition.centers.copyRow(seed, this.#candidates.cells, winner);
    this.#job.winner = winner;
    this.#job.seed = seed;
    this.partition.arena.run(acceptCandidate, this.#job, this.partition.pass(0.2));
  }

  /** Renumbers the seeds, so that those in a group are near each other. */
  #groupSeeds(): void {
    const { arena, centers } = this.partition;
    this.#order.view.set(indexes(centers.count));
    arena.run(orderSeeds, this.#job, ONE_TASK);
    const [order, labels] = [this.#order.view, this.partition.labels.view];
    centers.cells.view.set(gatherRows(centers.cells.view, centers.width, order));
    const places = new Int32Array(order.length);
    for (let place = 0; place < order.length; place++) places[order[place]] = place;
    for (let row = 0; row < labels.length; row++) labels[row] = places[labels[row]];
  }
}

// Lloyd's algorithm lowers Σ weight × |row − its centre|² by two steps in turn: each centre goes to the mean
// of its rows, and each row to its nearest centre.
import { extent, sum } from "@ml/core/authoring";
import type { Partition } from "./partition.js";
import { Totals } from "./totals.js";

export interface Limits {
  readonly maxIter: number;
  /** Σ |move of a centre|² that is small enough to stop at, as a share of the variance within the clusters. */
  readonly tol: number;
}

export interface Outcome {
  readonly iterations: number;
  readonly converged: boolean;
}

/** Taking a heavy row out of a running sum wipes out rows that are this much lighter. */
const WEIGHT_RATIO_FOR_RECOUNTS = 1e6;
const MAX_TRANSFER_PASSES = 50;

export class Lloyd {
  readonly #totals: Totals;
  readonly #cellWeight: number;
  readonly #alwaysRecounts: boolean;

  constructor(private readonly partition: Partition) {
    const weights = partition.weights.view;
    const lightest = extent(weights).min || extent(weights.filter((weight) => weight > 0)).min;
    this.#cellWeight = sum(weights) * partition.points.width;
    this.#alwaysRecounts = extent(weights).max > WEIGHT_RATIO_FOR_RECOUNTS * lightest;
    this.#totals = new Totals(partition);
  }

  /** Starts from rows that are assigned to their nearest centres, and ends so. */
  run({ maxIter, tol }: Limits, onIteration?: (completed: number) => void): Outcome {
    const totals = this.#totals;
    totals.recount();
    let smallShift = 0;
    for (let iterations = 1; iterations <= maxIter; iterations++) {
      const hasRefilled = this.#refillEmptyClusters();
      const { squaredShift, moveCount } = this.#step();
      if (iterations === 1) smallShift = (tol * this.partition.measure()) / this.#cellWeight || 0;
      onIteration?.(iterations);
      if (hasRefilled && moveCount > 0) continue;
      if (moveCount === 0 && this.#isSettled()) return { iterations, converged: true };
      if (squaredShift <= smallShift && !totals.memberCounts.view.includes(0))
        return { iterations, converged: true };
    }
    return { iterations: maxIter, converged: false };
  }

  /** Goes on from where `run` ended, by Hartigan's transfers, which leave fewer poor local optima. */
  polish(): void {
    // The formula for a transfer subtracts a row's weight from its cluster's.
    if (this.#alwaysRecounts) return;
    for (let pass = 0; pass < MAX_TRANSFER_PASSES; pass++) {
      this.#totals.moveCenters();
      const transferCount = this.#totals.transferRows();
      this.partition.assign();
      if (transferCount + this.#totals.applyMoves() === 0 && this.#isSettled()) return;
    }
  }

  #step(): { squaredShift: number; moveCount: number } {
    const squaredShift = this.#totals.moveCenters();
    this.partition.assign();
    const moveCount = this.#totals.applyMoves();
    if (this.#alwaysRecounts) this.#totals.recount();
    return { squaredShift, moveCount };
  }

  /** Clears the running sums of their rounding, and tells whether the rows still stay where they are. */
  #isSettled(): boolean {
    this.#totals.recount();
    return this.#step().moveCount === 0;
  }

  /** Gives each empty cluster the row that is farthest from its centre, as long as there is one not on its centre. */
  #refillEmptyClusters(): boolean {
    const { partition } = this;
    const memberCounts = this.#totals.memberCounts.view;
    if (!memberCounts.includes(0)) return false;
    partition.measure();
    const [squares, labels, weights] = [
      partition.squares.view,
      partition.labels.view,
      partition.weights.view,
    ];
    let hasRefilled = false;
    for (let empty = memberCounts.indexOf(0); empty >= 0; empty = memberCounts.indexOf(0)) {
      let farthest = -1;
      for (let row = 0, greatest = 0; row < squares.length; row++) {
        if (squares[row] > greatest && weights[row] > 0 && memberCounts[labels[row]] > 1) {
          [farthest, greatest] = [row, squares[row]];
        }
      }
      if (farthest < 0) break;
      memberCounts[labels[farthest]]--;
      memberCounts[empty]++;
      labels[farthest] = empty;
      hasRefilled = true;
    }
    if (!hasRefilled) return false;
    partition.doubtLabels();
    this.#totals.recount();
    return true;
  }
}

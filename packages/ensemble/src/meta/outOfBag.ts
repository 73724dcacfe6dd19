import { countOf, gather, indexes, likeliestClasses, moments, sum } from "@ml/core/authoring";
import { type Member, outputCountOf, outputsOf, QUIET, submatrix } from "./members.js";
import type { Problem } from "./training.js";

export interface OutOfBag {
  /** Laid out as the ensemble's outputs, with NaN for a row that every member drew. */
  readonly outputs: Float64Array;
  /** Accuracy or R² over the other rows, or null if there are none. */
  readonly score: number | null;
}

function rSquared(targets: Float64Array, predictions: Float64Array, weights: Float64Array): number {
  const errors = moments(
    targets.map((target, row) => target - predictions[row]),
    weights,
  );
  const rootMeanSquare = Math.hypot(errors.mean, errors.deviation);
  const { mean, deviation } = moments(targets, weights);
  // A constant target scores 1 if it is predicted, up to the rounding of a mean, and otherwise 0.
  if (deviation === 0) return Number(rootMeanSquare <= 1e-12 * Math.abs(mean));
  return 1 - (rootMeanSquare / deviation) ** 2;
}

/** Averages, for each training row, the members that did not draw it. */
export class OutOfBagTally {
  readonly #totals: Float64Array;
  readonly #counts: Int32Array;
  readonly #width: number;

  constructor(private readonly problem: Problem) {
    this.#width = outputCountOf(problem.classes);
    this.#counts = new Int32Array(problem.matrix.rowCount);
    this.#totals = new Float64Array(this.#counts.length * this.#width);
  }

  add(member: Member, drawn: Int32Array): void {
    const { matrix, classes } = this.problem;
    const isDrawn = new Uint8Array(matrix.rowCount);
    for (let place = 0; place < drawn.length; place++) isDrawn[drawn[place]] = 1;
    const rows = indexes(matrix.rowCount).filter((row) => !isDrawn[row]);
    if (rows.length === 0) return;
    const outputs = outputsOf(member, submatrix(matrix, rows), classes, QUIET);
    const width = this.#width;
    for (let place = 0; place < rows.length; place++) {
      this.#counts[rows[place]]++;
      for (let output = 0; output < width; output++)
        this.#totals[rows[place] * width + output] += outputs[place * width + output];
    }
  }

  finish(warnings: string[]): OutOfBag {
    const counts = this.#counts;
    const outputs = this.#totals.map((total, cell) => total / counts[Math.floor(cell / this.#width)]);
    const uncovered = counts.filter((count) => count === 0).length;
    if (uncovered > 0) {
      warnings.push(
        `Every member drew ${countOf(uncovered, "row")} of ${counts.length}, which the out-of-bag results ` +
          "mark as missing. Raise nEstimators to cover them.",
      );
    }
    return { outputs, score: this.#score(outputs) };
  }

  #score(outputs: Float64Array): number | null {
    const { classes, targets, weights } = this.problem;
    const rows = indexes(targets.length).filter((row) => this.#counts[row] > 0 && weights?.[row] !== 0);
    if (rows.length === 0) return null;
    const rowWeights = weights ? gather(weights, rows) : new Float64Array(rows.length).fill(1);
    if (!classes) return rSquared(gather(targets, rows), gather(outputs, rows), rowWeights);
    const predicted = likeliestClasses(outputs, classes);
    const isRight = (row: number) => predicted[row] === classes[targets[row]];
    return sum(rowWeights.filter((_, place) => isRight(rows[place]))) / sum(rowWeights);
  }
}

import { type Arena, gather, type Span, sum } from "@ml/core/authoring";
import { evaluateLoss, LossJob, ROWS_PER_TASK, SOFTMAX, softmaxDerivatives } from "../generated/loss.js";
import type { Loss } from "./losses.js";

/** Training rows, or validation rows. */
export interface WeightedTargets {
  readonly targets: Float64Array;
  readonly weights: Float64Array | undefined;
}

interface Part {
  readonly job: LossJob;
  readonly totals: Span<Float64Array>;
  readonly rowCount: number;
  report(total: number): number;
}

/** The current output of the ensemble for every row, with its loss and the loss's derivatives. */
export class Scores {
  readonly #scores: Span<Float64Array>;
  readonly #targets: Span<Float64Array>;
  readonly #stride: number;
  readonly #parts: Part[];

  /** `sets` are in the order of the binned rows, training first. Derivatives go to `gradients`. */
  constructor(
    private readonly arena: Arena,
    private readonly loss: Loss,
    private readonly sets: readonly WeightedTargets[],
    gradients: Span<Float64Array>,
  ) {
    const outputCount = loss.startScores.length;
    // The kernels take rows in pairs, so there is one to spare.
    const stride = sets.reduce((count, { targets }) => count + targets.length, 1);
    const scores = arena.allocate(Float64Array, outputCount * stride);
    const targets = arena.allocate(Float64Array, stride);
    const normalisers = arena.allocate(Float64Array, loss.kind === SOFTMAX ? stride : 0);
    const weights = sets.some((set) => set.weights) ? arena.allocate(Float64Array, stride) : undefined;
    for (const [output, score] of loss.startScores.entries())
      scores.from(output * stride, stride).view.fill(score);

    let end = 0;
    this.#parts = sets.map((set) => {
      const start = end;
      const rowCount = set.targets.length;
      end += rowCount;
      const standardised = targets.from(start, rowCount).view;
      for (let row = 0; row < rowCount; row++) standardised[row] = loss.standardise(set.targets[row]);
      if (set.weights) weights?.view.set(set.weights, start);
      const totalWeight = set.weights ? sum(set.weights) : rowCount;
      const reportMean = loss.reporter(standardised, set.weights);

      const totals = arena.allocate(Float64Array, Math.ceil(rowCount / ROWS_PER_TASK));
      const job = arena.struct(LossJob, {
        ...{ start, end, scores, outputCount, targets, gradients, normalisers, totals },
        ...(set.weights && { weights }),
        kind: loss.kind,
        delta: loss.delta ?? 0,
        quantile: loss.quantile ?? 0,
        scoreStride: stride,
      });
      return { job, totals, rowCount, report: (total) => reportMean(total / totalWeight) };
    });
    this.#scores = scores;
    this.#targets = targets;
    this.#stride = stride;
  }

  of(output: number): Span<Float64Array> {
    return this.#scores.from(output * this.#stride);
  }

  /** The mean loss of each set. */
  evaluate(): number[] {
    return this.#parts.map(({ job, totals, rowCount, report }) => {
      this.arena.run(evaluateLoss, job, {
        tasks: totals.length,
        nanoseconds: 3 * rowCount * job.outputCount,
      });
      return report(sum(totals.view));
    });
  }

  /** Leaves one output's derivatives in `gradients`. Call `evaluate` first: with one output, that has done it. */
  differentiate(output: number): void {
    if (this.loss.kind !== SOFTMAX) return;
    const { job, totals, rowCount } = this.#parts[0];
    job.output = output;
    this.arena.run(softmaxDerivatives, job, { tasks: totals.length, nanoseconds: 3 * rowCount });
  }

  /** Gives the function from a leaf's training rows to its value, for the losses that have one. */
  leafRefitter(): ((rows: Int32Array) => number) | undefined {
    const { leafValue } = this.loss;
    if (!leafValue) return undefined;
    const { targets: trainingTargets, weights } = this.sets[0];
    const residuals = new Float64Array(trainingTargets.length);
    return (rows) => {
      const [targets, scores] = [this.#targets.view, this.#scores.view];
      for (let place = 0; place < rows.length; place++)
        residuals[place] = targets[rows[place]] - scores[rows[place]];
      return leafValue(residuals.subarray(0, rows.length), weights && gather(weights, rows));
    };
  }
}

import { type Arena, gather, type Span, sum } from "@ml/core/authoring";
import type { HistogramGrower } from "@ml/tree";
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

function leafRefitter(
  { leafValue }: Loss,
  training: WeightedTargets,
  standardTargets: Span<Float64Array>,
  allScores: Span<Float64Array>,
): Scores["refitLeaf"] {
  if (!leafValue) return undefined;
  const { weights } = training;
  const residuals = new Float64Array(training.targets.length);
  return (rows) => {
    const [targets, scores] = [standardTargets.view, allScores.view];
    for (let place = 0; place < rows.length; place++)
      residuals[place] = targets[rows[place]] - scores[rows[place]];
    return leafValue(residuals.subarray(0, rows.length), weights && gather(weights, rows));
  };
}

/** The current output of the ensemble for every row, with its loss and the loss's derivatives. */
export class Scores {
  readonly byOutput: readonly Span<Float64Array>[];
  /** From a leaf's training rows to its value, for the losses that work it out themselves. */
  readonly refitLeaf: ((rows: Int32Array) => number) | undefined;
  readonly #parts: Part[];

  /** `sets` are in the order of the binned rows, training first. The derivatives go to the lanes of a grower. */
  constructor(
    private readonly arena: Arena,
    private readonly loss: Loss,
    sets: readonly WeightedTargets[],
    lanes: HistogramGrower["gradients"],
  ) {
    const outputCount = loss.startScores.length;
    // The kernels take rows in pairs, so there is one to spare.
    const stride = sets.reduce((count, { targets }) => count + targets.length, 1);
    const scores = arena.allocate(Float64Array, outputCount * stride);
    const targets = arena.allocate(Float64Array, stride);
    const normalisers = arena.allocate(Float64Array, loss.kind === SOFTMAX ? stride : 0);
    const weights = sets.some((set) => set.weights) ? arena.allocate(Float64Array, stride) : undefined;
    this.byOutput = Array.from(loss.startScores, (score, output) => {
      const own = scores.from(output * stride, stride);
      own.view.fill(score);
      return own;
    });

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
        ...{ start, end, scores, outputCount, targets, normalisers, totals, ...lanes },
        ...(set.weights && { weights }),
        kind: loss.kind,
        delta: loss.delta ?? 0,
        quantile: loss.quantile ?? 0,
        scoreStride: stride,
      });
      return { job, totals, rowCount, report: (total) => reportMean(total / totalWeight) };
    });
    this.refitLeaf = leafRefitter(loss, sets[0], targets, scores);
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

  /** Leaves some outputs' derivatives in the lanes. Call `evaluate` first: with one output, that has done it. */
  differentiate(firstOutput: number, count: number): void {
    if (this.loss.kind !== SOFTMAX) return;
    const { job, totals, rowCount } = this.#parts[0];
    job.firstOutput = firstOutput;
    this.arena.run(softmaxDerivatives, job, {
      tasks: count * totals.length,
      nanoseconds: 3 * count * rowCount,
    });
  }
}

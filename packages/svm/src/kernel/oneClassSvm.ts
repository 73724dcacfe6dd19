import type { AnomalyModel, Features, FitOptions, PredictOptions } from "@ml/core";
import {
  checkFitOptions,
  defineLearner,
  type FitWithoutTarget,
  type LearnerFactory,
  readDesign,
  readWeights,
  reportProgress,
  type Span,
  saveModel,
  sum,
  withArena,
} from "@ml/core/authoring";
import { origin } from "../origin.js";
import { copyDecisions } from "../shared/decisions.js";
import type { Dual, DualSetting } from "./dualSolver.js";
import { UploadedTerms } from "./expansion.js";
import {
  deciderOf,
  type KernelModel,
  kernelModel,
  type Machines,
  packMachines,
  unpackMachines,
} from "./model.js";
import { type OneClassSvmOptions, oneClassRules } from "./options.js";
import { fitOneMachine, readTraining, requireKernelMemory } from "./training.js";

/** What fitting `oneClassSvm` gives. */
export type OneClassSvmModel = KernelModel & AnomalyModel;

const FORMAT = { type: "oneClassSvm", formatVersion: 1 };

function createModel(machines: Machines): OneClassSvmModel {
  const decide = deciderOf(machines);
  const decisionFunction = (X: Features, options?: PredictOptions) => decide(X, options, 1, copyDecisions);
  return kernelModel(machines, {
    task: "anomaly",
    decisionFunction,
    predict(X: Features, options?: PredictOptions) {
      const decisions = decisionFunction(X, options);
      return new Int32Array(decisions.length).map((_, row) => (decisions[row] < 0 ? -1 : 1));
    },
    toJSON: () => saveModel(FORMAT, packMachines(machines)),
  });
}

/** Fills the first rows to their bounds until the coefficients add up to `total`. Gives those that are not 0. */
function fillFirstRows(dual: Dual, total: number): Float64Array {
  const coefficients = dual.coefficients.view;
  const upper = dual.upper.view;
  let count = 0;
  for (let rest = total; rest > 1e-14 * total && count < dual.size; rest -= coefficients[count++]) {
    coefficients[count] = Math.min(rest, upper[count]);
  }
  return coefficients.slice(0, count);
}

/** r = -Kβ, for coefficients of the first rows. */
function startResiduals(
  dual: Dual,
  setting: DualSetting,
  coefficients: Float64Array,
  onBlock: () => void,
): void {
  const { cells, width, similarity } = setting;
  const read = (start: number, end: number, into: Span<Float64Array>) =>
    into.view.set(cells.view.subarray(start * width, end * width));
  withArena((arena) => {
    const groupSizes = [coefficients.length];
    const intercepts = Float64Array.of(0);
    const terms = new UploadedTerms(arena, { similarity, width, groupSizes, coefficients, intercepts, read });
    const workspace = terms.workspace(arena, terms.blockRows);
    for (let start = 0; start < dual.size; start += terms.blockRows) {
      const count = Math.min(terms.blockRows, dual.size - start);
      const decisions = terms.decide(arena, cells.from(start * width), count, workspace);
      for (let row = 0; row < count; row++) dual.residuals.view[start + row] = -decisions[row];
      onBlock();
    }
  });
}

/**
 * Rows on the boundary have the decision value 0 only within the tolerance, so about half of them would be
 * outliers by chance. The boundary moves out just past them all, which leaves at most the share nu outside.
 */
function interceptOf(dual: Dual, { tolerance, similarity }: DualSetting): number {
  const coefficients = dual.coefficients.view;
  const upper = dual.upper.view;
  const residuals = dual.residuals.view;
  let outermost = dual.intercept;
  for (let row = 0; row < dual.size; row++) {
    if (coefficients[row] < upper[row]) outermost = Math.max(outermost, residuals[row]);
  }
  const rounding = (similarity.single ? 1e-5 : 1e-8) * Math.abs(outermost);
  return Math.min(outermost + rounding, dual.intercept + 2 * tolerance);
}

function fit(options: OneClassSvmOptions, X: Features, fitOptions: FitOptions = {}): OneClassSvmModel {
  checkFitOptions(FORMAT.type, fitOptions);
  const rows = readDesign(FORMAT.type, X);
  requireKernelMemory(options, rows);
  const rowWeights = readWeights(fitOptions.weights, rows.rowCount);
  const training = readTraining(options, rows, new Uint8Array(rows.rowCount), rowWeights, {
    isBalanced: false,
  });
  const { weights, targets } = training.set;
  const total = options.nu * sum(weights);
  // Under a narrow kernel, the sums Σ β K(x, z) are as low as nu × weight, and the tolerance must stay below them.
  const unit = Math.min(total, (sum(weights) / weights.length) * Math.min(1, 100 * options.nu));
  function pose(dual: Dual, setting: DualSetting): void {
    const coefficients = fillFirstRows(dual, total);
    startResiduals(dual, setting, coefficients, () =>
      reportProgress(fitOptions, { completed: 0, total: dual.maxIterations }),
    );
  }
  return createModel(
    fitOneMachine(training, { costs: weights, targets, unit, pose, interceptOf }, fitOptions),
  );
}

/**
 * Finds outliers, by parting the rows from the origin of the kernel's space with the widest margin
 * (Schölkopf and others, 2001): minimises ½ βᵀKβ, with 0 ≤ β ≤ weight and Σβ = nu × Σ weight.
 */
export const oneClassSvm: LearnerFactory<
  "anomaly",
  OneClassSvmOptions,
  FitWithoutTarget<OneClassSvmModel>,
  OneClassSvmModel
> = /* @__PURE__ */ defineLearner({
  ...FORMAT,
  origin,
  task: "anomaly",
  rules: /* @__PURE__ */ oneClassRules(),
  checkOptions({ kernel, scale }) {
    if (kernel === "linear" && scale) {
      throw new TypeError(
        `${FORMAT.type}: the linear kernel needs scale: false. Centred rows surround the origin, so no plane parts them from it.`,
      );
    }
  },
  fitWith: (options) => fit.bind(undefined, options),
  load: (saved) => createModel(unpackMachines(FORMAT.type, saved, 1)),
});

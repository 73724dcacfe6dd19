// The way from X to the dual problems, and from their solutions to a model's support vectors.
import type { FitOptions } from "@ml/core";
import {
  type Arena,
  type DesignRows,
  indexes,
  reportProgress,
  requireMemory,
  withArena,
} from "@ml/core/authoring";
import { notConverged } from "../shared/fitting.js";
import { measureColumns, Scaler, type Scaling, type Treatment, treatmentsOf } from "../shared/scaling.js";
import { mergeEqualRows, type TrainingSet } from "../shared/trainingSet.js";
import { Dual, type DualSetting, solveDuals } from "./dualSolver.js";
import { sumsPerVector } from "./expansion.js";
import { settleSimilarity } from "./kernelFunction.js";
import type { Machines } from "./model.js";
import type { KernelMachineOptions } from "./options.js";

export interface KernelTraining {
  readonly options: KernelMachineOptions;
  readonly rows: DesignRows;
  readonly rowWeights: Float64Array | undefined;
  /** The distinct rows, as they came. */
  readonly cells: Float64Array;
  readonly set: TrainingSet;
  readonly treatments: readonly Treatment[];
}

/** The scaled rows in the arena, and how they were scaled. */
export interface Uploaded extends DualSetting {
  readonly scaling: Scaling;
}

/** What a solved problem adds to a model. */
export interface Outcome {
  readonly intercept: number;
  readonly objective: number;
  readonly iterations: number;
  readonly converged: boolean;
}

export function requireKernelMemory(
  { cacheSize }: KernelMachineOptions,
  rows: DesignRows,
  classCount = 2,
): void {
  const { rowCount, design } = rows;
  const cacheBytes = Math.min(cacheSize * 2 ** 20, 8 * rowCount ** 2);
  const bytes = rowCount * (24 * design.width + 200 + 8 * classCount) + cacheBytes;
  requireMemory(bytes, () => `${design.type} on ${rowCount} × ${design.width}`);
}

export function readTraining(
  options: KernelMachineOptions,
  rows: DesignRows,
  targets: ArrayLike<number>,
  rowWeights: Float64Array | undefined,
  /** Whether Σβ = 0. The linear kernel then ignores a shift, and centring saves its digits. */
  { isBalanced = true } = {},
): KernelTraining {
  const { design } = rows;
  const { data } = rows.toMatrix();
  const set = mergeEqualRows(data, design.width, targets, rowWeights);
  const cells = data.subarray(0, set.count * design.width);
  const treatments = treatmentsOf(
    design,
    options.scale,
    isBalanced && options.kernel === "linear" ? "center" : "keep",
  );
  return { options, rows, rowWeights, cells, set, treatments };
}

/** Puts the scaled rows in the arena. `costs` bound the coefficients. */
export function uploadTraining(
  arena: Arena,
  training: KernelTraining,
  costs: Float64Array,
  epsilon = 0,
): Uploaded {
  const { options, set, treatments } = training;
  const { type, width } = training.rows.design;
  const cells = arena.copy(Float64Array, training.cells);
  const scaling = measureColumns(cells, set.weights, treatments);
  new Scaler(arena, scaling, { rounded: options.scale }).apply(cells, set.count);
  const scaled = { cells: cells.view, weights: set.weights, costs };
  const similarity = settleSimilarity(type, options, scaled);
  const { tol: tolerance, shrinking, cacheSize } = options;
  return {
    cells,
    scaling,
    width,
    similarity,
    epsilon,
    tolerance,
    shrinking,
    cacheBytes: cacheSize * 2 ** 20,
  };
}

export function stepLimit({ maxIter }: KernelMachineOptions, size: number): number {
  return maxIter === "auto" ? Math.max(1e7, 100 * size) : maxIter;
}

/** With r = y - Kβ, the dual objective yᵀβ - ε Σ|β| - ½ βᵀKβ is Σ ½ β (y + r) - ε |β|. */
export function outcomeOf(dual: Dual, targetOf: (variable: number) => number, epsilon = 0): Outcome {
  const coefficients = dual.coefficients.view;
  const residuals = dual.residuals.view;
  let objective = 0;
  for (let variable = 0; variable < dual.size; variable++) {
    const coefficient = coefficients[variable];
    objective +=
      (coefficient * (targetOf(variable) + residuals[variable])) / 2 - epsilon * Math.abs(coefficient);
  }
  return { intercept: dual.intercept, objective, iterations: dual.iterations, converged: dual.converged };
}

export interface Solved {
  readonly setting: Uploaded;
  readonly costs: Float64Array;
  /** For each distinct row, its coefficient in each of its machines. */
  readonly coefficients: Float64Array;
  readonly outcomes: readonly Outcome[];
  /** For a classifier, whose targets are the codes of the classes. */
  readonly classCount?: number;
}

/** The rows of X that have a coefficient, by class. Equal rows share theirs, and each takes all it may in turn. */
function shareOut({ set, rowWeights }: KernelTraining, { costs, coefficients, classCount = 1 }: Solved) {
  const sumCount = sumsPerVector(classCount);
  const groups = Array.from({ length: classCount }, () => ({ rows: [] as number[], shares: [] as number[] }));
  const taken = new Float64Array(set.count);
  const shares = new Float64Array(sumCount);
  for (let row = 0; row < set.placeOfRow.length; row++) {
    const place = set.placeOfRow[row];
    if (place < 0) continue;
    const bound = costs[place] * ((rowWeights?.[row] ?? 1) / set.weights[place]);
    let isSupport = false;
    for (let sum = 0; sum < sumCount; sum++) {
      const coefficient = coefficients[place * sumCount + sum];
      const rest = Math.abs(coefficient) - taken[place];
      shares[sum] = rest > 1e-12 * taken[place] ? Math.sign(coefficient) * Math.min(rest, bound) : 0;
      isSupport ||= shares[sum] !== 0;
    }
    taken[place] += bound;
    if (!isSupport) continue;
    const group = groups[classCount > 1 ? set.targets[place] : 0];
    group.rows.push(row);
    for (let sum = 0; sum < sumCount; sum++) group.shares.push(shares[sum]);
  }
  return groups;
}

export function assembleMachines(training: KernelTraining, solved: Solved): Machines {
  const { options, rows, cells, set } = training;
  const { type, width } = rows.design;
  const { outcomes, setting } = solved;
  const groups = shareOut(training, solved);
  const sumCount = sumsPerVector(groups.length);
  const supportRows = Int32Array.from(groups.flatMap((group) => group.rows));
  const vectors = new Float64Array(supportRows.length * width);
  const coefficients = new Float64Array(supportRows.length * sumCount);
  let vector = 0;
  for (const group of groups) {
    for (let member = 0; member < group.rows.length; member++, vector++) {
      const start = set.placeOfRow[group.rows[member]] * width;
      for (let column = 0; column < width; column++) vectors[vector * width + column] = cells[start + column];
      for (let sum = 0; sum < sumCount; sum++) {
        coefficients[sum * supportRows.length + vector] = group.shares[member * sumCount + sum];
      }
    }
  }
  const unfinished = outcomes.find(({ converged }) => !converged);
  return {
    design: rows.design,
    scaling: setting.scaling,
    similarity: setting.similarity,
    groupSizes: groups.map((group) => group.rows.length),
    supportRows,
    vectors,
    coefficients,
    intercepts: Float64Array.from(outcomes, ({ intercept }) => intercept),
    objectives: Float64Array.from(outcomes, ({ objective }) => objective),
    iterations: outcomes.reduce((total, { iterations }) => total + iterations, 0),
    warnings: unfinished ? [notConverged(type, unfinished.iterations, options.scale)] : [],
  };
}

interface OneMachine {
  readonly costs: Float64Array;
  readonly targets: Float64Array;
  readonly epsilon?: number;
  /** The size of its decision values. Below 1, the tolerance shrinks with it, or the start would pass for the optimum. */
  readonly unit: number;
  /** Sets the lower bounds and the start. */
  pose(dual: Dual, setting: DualSetting): void;
  /** In place of the solver's intercept. */
  interceptOf?(dual: Dual, setting: DualSetting): number;
}

/** Solves the one problem of a regression or a one-class machine. */
export function fitOneMachine(
  training: KernelTraining,
  { costs, targets, epsilon = 0, unit, pose, interceptOf }: OneMachine,
  fitOptions: FitOptions,
): Machines {
  return withArena((arena) => {
    const { count } = training.set;
    const options = { ...training.options, tol: training.options.tol * Math.min(1, unit || 1) };
    const setting = uploadTraining(arena, { ...training, options }, costs, epsilon);
    const dual = new Dual(arena, count, stepLimit(options, count));
    dual.rows.view.set(indexes(count));
    dual.upper.view.set(costs);
    dual.residuals.view.set(targets);
    pose(dual, setting);
    solveDuals(setting, [dual], (steps) =>
      reportProgress(fitOptions, { completed: steps, total: dual.maxIterations }),
    );
    if (interceptOf) dual.intercept = interceptOf(dual, setting);
    const outcomes = [outcomeOf(dual, (row) => targets[row], epsilon)];
    return assembleMachines(training, { setting, costs, coefficients: dual.coefficients.view, outcomes });
  });
}

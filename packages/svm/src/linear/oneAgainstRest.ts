// A plane for each class against the rest, or a single one for two classes, and how they decide together.
import type { FitOptions, Label } from "@ml/core";
import { classSchema, reportProgress } from "@ml/core/authoring";
import { defer, fitSlope, normaliseOdds, settled } from "../shared/calibration.js";
import type { Election } from "../shared/decisions.js";
import { type LinearSetting, solveLinear, type Workspace } from "./solver.js";

/** With so many rows for each column, a plane does little better on its own rows than on new ones. */
const ROWS_PER_COLUMN_TO_TRUST = 15;
const MOST_SCORES_KEPT = 1 << 17;
const FOLD_COUNT = 5;
const ENOUGH_HELD_OUT = 100;
const HELD_OUT_TOLERANCE = 0.05;

export interface ClassProblem {
  readonly setting: LinearSetting;
  /** Of X, with any empty columns. */
  readonly width: number;
  readonly classCount: number;
  readonly codes: Float64Array;
  readonly weights: Float64Array;
  readonly C: number;
}

export interface FittedPlanes {
  /** Each plane's. */
  readonly parameters: Float64Array[];
  /** Of the log odds, for each unit of decision value. */
  readonly slope: () => number;
  readonly iterations: number;
  readonly converged: boolean;
}

export function planeCountFor(classCount: number): number {
  return classCount === 2 ? 1 : classCount;
}

function posePlane(
  { classCount, codes, weights, C }: ClassProblem,
  plane: number,
  workspace: Workspace,
): void {
  const targets = workspace.targets.view;
  const costs = workspace.costs.view;
  const code = classCount === 2 ? 1 : plane;
  for (let row = 0; row < codes.length; row++) {
    targets[row] = codes[row] === code ? 1 : -1;
    costs[row] = C * weights[row];
  }
}

/** Deals each class's rows round the folds. A row that is all of its class gets none. */
function dealFolds({ classCount, codes }: ClassProblem): number[][] {
  const rowsOfClass = Array.from({ length: classCount }, (): number[] => []);
  for (let row = 0; row < codes.length; row++) rowsOfClass[codes[row]].push(row);
  const rows = rowsOfClass.filter(({ length }) => length > 1).flat();
  const count = Math.min(rows.length, FOLD_COUNT, Math.ceil((FOLD_COUNT * ENOUGH_HELD_OUT) / rows.length));
  return Array.from({ length: count }, (_, fold) => rows.filter((_, place) => place % FOLD_COUNT === fold));
}

/** Overwrites the scores of some rows with those from planes refitted without them. Gives weights for these rows alone. */
function holdOutScores(
  problem: ClassProblem,
  parameters: readonly Float64Array[],
  scores: Float64Array,
  onTurn: () => void,
): Float64Array {
  const folds = dealFolds(problem);
  if (folds.length === 0) return problem.weights;
  const planeCount = planeCountFor(problem.classCount);
  const planeOf = (index: number) => index % planeCount;
  const foldOf = (index: number) => folds[Math.floor(index / planeCount)];
  solveLinear(
    { ...problem.setting, tolerance: HELD_OUT_TOLERANCE },
    {
      count: folds.length * planeCount,
      pose(index, workspace) {
        posePlane(problem, planeOf(index), workspace);
        workspace.parameters.view.set(parameters[planeOf(index)]);
        for (const row of foldOf(index)) workspace.costs.view[row] = 0;
      },
      keep(index, { targets, residuals }) {
        for (const row of foldOf(index))
          scores[row * planeCount + planeOf(index)] = targets.view[row] - residuals.view[row];
      },
      onTurn,
    },
  );
  const weights = new Float64Array(problem.weights.length);
  for (const row of folds.flat()) weights[row] = problem.weights[row];
  return weights;
}

export function fitPlanes(problem: ClassProblem, fitOptions: FitOptions): FittedPlanes {
  const { setting, classCount, codes } = problem;
  const count = planeCountFor(classCount);
  const parameters = new Array<Float64Array>(count);
  const scores = new Float64Array(count * codes.length);
  let iterations = 0;
  let converged = true;
  const onTurn = (done: number, steps: number) =>
    count > 1
      ? reportProgress(fitOptions, { completed: done, total: count })
      : reportProgress(fitOptions, { completed: steps, total: setting.maxSteps });

  solveLinear(setting, {
    count,
    pose: (plane, workspace) => posePlane(problem, plane, workspace),
    keep(plane, workspace, outcome) {
      const targets = workspace.targets.view;
      const residuals = workspace.residuals.view;
      for (let row = 0; row < codes.length; row++)
        scores[row * count + plane] = targets[row] - residuals[row];
      parameters[plane] = workspace.parameters.view.slice();
      iterations += outcome.steps;
      converged &&= outcome.converged;
    },
    onTurn,
  });
  const isTrusted = codes.length >= ROWS_PER_COLUMN_TO_TRUST * problem.width;
  const weights = isTrusted
    ? problem.weights
    : holdOutScores(problem, parameters, scores, () => onTurn(count, iterations));
  const scored = { classCount, scores, codes, weights };
  const slope = scores.length <= MOST_SCORES_KEPT ? defer(fitSlope, scored) : settled(fitSlope(scored));
  return { parameters, slope, iterations, converged };
}

/** The class with the greatest decision value wins, or the first of several. */
export function planeElection(classes: readonly Label[], slope: () => number): Election {
  const classCount = classes.length;
  const scoreOf = (decisions: Float64Array, start: number, code: number) =>
    classCount === 2 ? code * decisions[start] : decisions[start + code];

  function winner(decisions: Float64Array, start: number): number {
    if (classCount === 2) return +(decisions[start] > 0);
    let best = 0;
    for (let code = 1; code < classCount; code++)
      if (decisions[start + code] > decisions[start + best]) best = code;
    return best;
  }

  return {
    valuesPerRow: planeCountFor(classCount),
    winner,
    calibrate: slope,
    writeProbabilities(decisions, start, into, offset) {
      const best = winner(decisions, start);
      const greatest = scoreOf(decisions, start, best);
      for (let code = 0; code < classCount; code++) {
        into[offset + code] = Math.exp(slope() * (scoreOf(decisions, start, code) - greatest));
      }
      normaliseOdds(into, offset, classCount, best);
    },
    columns: () => classSchema(classes),
  };
}

import { type Features, type Label, Matrix, type SupervisedFitOptions, type Target } from "@ml/core";
import {
  checkFitOptions,
  defineLearner,
  type LearnerFactory,
  parseSaved,
  readDesign,
  readTrainingClasses,
  readWeights,
  savedClasses,
  savedNumber,
  saveModel,
  withArena,
} from "@ml/core/authoring";
import { interceptOf, withLargeMember } from "@ml/core/solvers";
import { origin } from "../origin.js";
import { type DecidingClassifier, electionMembers } from "../shared/decisions.js";
import { notConverged, weighByClass } from "../shared/fitting.js";
import { deciderOf, type Planes, packPlanes, unpackPlanes } from "./model.js";
import { fitPlanes, planeCountFor, planeElection } from "./oneAgainstRest.js";
import { type LinearSvcOptions, linearSvcRules } from "./options.js";
import { requireLinearMemory, uploadRows } from "./rows.js";

export interface LinearSvcModel<Class extends Label = Label> extends DecidingClassifier<Class> {
  /** In the units of X: a row for each class, or with two classes a single row, for the second. */
  readonly coefficients: Matrix;
  readonly intercepts: Float64Array;
  /** Newton steps, over all the classes. */
  readonly iterations: number;
}

type Fit = <Class extends Label>(
  X: Features,
  y: Target<Class>,
  options?: SupervisedFitOptions<Target<Class>>,
) => LinearSvcModel<Class>;

const FORMAT = { type: "linearSvc", formatVersion: 1 };

function createModel<Class extends Label>(
  planes: Planes,
  classes: readonly Class[],
  slope: () => number,
): LinearSvcModel<Class> {
  const { design, lines, iterations, warnings } = planes;
  function coefficients(): Matrix {
    const matrix = Matrix.zeros(lines.length, design.width, design.outputSchema);
    for (let plane = 0; plane < lines.length; plane++)
      matrix.data.set(lines[plane].coefficients, plane * design.width);
    return matrix;
  }
  const model = {
    type: FORMAT.type,
    ...electionMembers(classes, deciderOf(planes), planeElection(classes, slope)),
    schema: design.schema,
    warnings: Object.freeze(warnings),
    intercepts: new Float64Array(lines.map(interceptOf)),
    iterations,
    toJSON: () => saveModel(FORMAT, { classes, slope: slope(), ...packPlanes(planes) }),
  };
  return Object.freeze(withLargeMember(model, "coefficients", lines.length * design.width, coefficients));
}

const fitWith =
  ({ loss, C, scale, tol, maxIter, classWeight }: LinearSvcOptions): Fit =>
  (X, y, fitOptions = {}) => {
    checkFitOptions(FORMAT.type, fitOptions);
    const source = readDesign(FORMAT.type, X, { takesSparse: true });
    // Once before y is read, which takes memory too, and again when the classes are known.
    requireLinearMemory(source);
    const labels = readTrainingClasses(y, source.rowCount);
    const classCount = labels.classes.length;
    requireLinearMemory(source, 2 * classCount);
    const rowWeights = readWeights(fitOptions.weights, source.rowCount);

    return withArena((arena) => {
      const { rows, cellsPerRow, set, lineOf } = uploadRows(arena, source, {
        targets: labels.codes,
        weights: rowWeights,
        scale,
      });
      const weights = weighByClass(classWeight, labels, rowWeights, set);
      const isSquared = loss === "squaredHinge";
      const setting = {
        rows,
        cellsPerRow,
        isClassification: true,
        isSquared,
        epsilon: 0,
        unit: 1,
        tolerance: tol,
        maxSteps: maxIter,
      };
      const problem = { setting, width: source.design.width, classCount, codes: set.targets, weights, C };
      const { parameters, slope, iterations, converged } = fitPlanes(problem, fitOptions);
      const warnings = converged ? [] : [notConverged(FORMAT.type, maxIter, scale !== false)];
      const planes = { design: source.design, lines: Array.from(parameters, lineOf), iterations, warnings };
      return createModel(planes, labels.classes, slope);
    });
  };

/** A linear support vector classifier for many rows: minimises ½|w|² + C Σ loss, with a free intercept. */
export const linearSvc: LearnerFactory<"classification", LinearSvcOptions, Fit, LinearSvcModel> =
  /* @__PURE__ */ defineLearner({
    ...FORMAT,
    origin,
    task: "classification",
    rules: /* @__PURE__ */ linearSvcRules(),
    fitWith,
    load(saved) {
      const { classes, slope } = parseSaved(saved, {
        classes: savedClasses(),
        slope: savedNumber(),
      });
      return createModel(
        unpackPlanes(FORMAT.type, saved, planeCountFor(classes.length)),
        classes,
        () => slope,
      );
    },
  });

import { sampleRows, type TrainedModel, type TrainingPlan } from "@ml/auto";
import type { ClassifierModel, RegressorModel, Table } from "@ml/core";
import {
  confusionPlot,
  type DrawnTree,
  dependencePlot,
  importancePlot,
  type LossHistory,
  lossPlot,
  predictionPlot,
  residualPlot,
  rocPlot,
  type ShapModel,
  shapPlot,
  treePlot,
} from "@ml/plot";
import { partialDependence, rocCurve } from "@ml/validation";
import type { ChartMaker } from "./run.js";

type Model = TrainedModel["model"];
type HeldOutFit = NonNullable<TrainedModel["heldOutFit"]>;

const QUIETLY = { onWarning: () => {} };
const MOST_CURVES = 8;
/** Explaining predicts each row many times over, and a sample of this many shows the same shapes. */
const EXPLAINED_ROWS = 200;
const MOST_LEVELS = 12;
/** A forest's trees grow with its rows, and so does the cost of exact SHAP values. */
const MOST_ROWS_FOR_FOREST_SHAP = 2000;

function classCharts(model: ClassifierModel, { X, y }: HeldOutFit): ChartMaker[] {
  const { classes } = model;
  const present = classes.filter((label) => y.some((cell) => cell === label));
  if (present.length < 2 || present.length > MOST_CURVES) return [];
  const probabilities = model.predictProba(X, QUIETLY);
  const curves = () =>
    (classes.length === 2 ? classes.slice(1) : present).map((positive) => [
      String(positive),
      rocCurve(y, probabilities, { classes, positive }),
    ]);
  return [
    {
      about: "Hits against false alarms as the threshold moves. Nearer the top left is better.",
      draw: (size) => rocPlot(Object.fromEntries(curves()), size),
    },
  ];
}

function numberCharts(model: RegressorModel, { X, y }: HeldOutFit): ChartMaker[] {
  const fitted = model.predict(X, QUIETLY);
  const residuals = fitted.map((value, row) => Number(y[row]) - value);
  return [
    {
      about: "The held-out rows, which the model had not seen.",
      draw: (size) => predictionPlot(y as Float64Array, fitted, size),
    },
    {
      about: "The errors on the held-out rows. A pattern here is something that the model has missed.",
      draw: (size) =>
        residualPlot(
          { fitted, residuals },
          { ...size, title: "Errors", xLabel: "Predicted", yLabel: "Actual − predicted" },
        ),
    },
  ];
}

function heldOutCharts({ report, heldOutFit }: TrainedModel): ChartMaker[] {
  if (heldOutFit?.model.task === "regression") return numberCharts(heldOutFit.model, heldOutFit);
  const matrix = report.heldOut?.confusionMatrix;
  const confusion: ChartMaker | undefined = matrix && {
    about: "The held-out rows. Those off the diagonal are mistakes.",
    draw: (size) => confusionPlot(matrix, size),
  };
  return [confusion ?? [], heldOutFit ? classCharts(heldOutFit.model, heldOutFit) : []].flat();
}

const has = <Members>(model: Model, name: keyof Members): model is Model & Members => name in model;

function dependenceChart(model: Model, sample: Table, columns: readonly string[]): ChartMaker {
  return {
    about: "The average prediction as one column changes and the others stay as they are.",
    columns,
    draw(size, column) {
      const cells = sample.column(column);
      const levels = Array.isArray(cells) && [...new Set(cells)].filter((level) => level !== null);
      const values = levels
        ? { customValues: { [column]: levels.slice(0, MOST_LEVELS) } }
        : { gridResolution: 30 };
      const rows = partialDependence(model, sample, column, { ...values, ...QUIETLY });
      return dependencePlot(rows, { ...size, xLabel: column });
    },
  };
}

function explainingCharts({ X }: TrainingPlan, { model, report }: TrainedModel): ChartMaker[] {
  const sample = X.take(sampleRows(X.rowCount, EXPLAINED_ROWS));
  const ranked = report.importances.map(({ column }) => column);
  const isBoosted = has<{ lossHistory: LossHistory }>(model, "lossHistory");
  const isTree = has<DrawnTree>(model, "nodes");
  const shapIsQuick = isBoosted || isTree || X.rowCount <= MOST_ROWS_FOR_FOREST_SHAP;
  const charts: (ChartMaker | false)[] = [
    ranked.length > 0 && {
      about: "How much the model relies on each column.",
      draw: (size) => importancePlot(report.importances, size),
    },
    dependenceChart(model, sample, ranked.length > 0 ? ranked : X.columnNames),
    shapIsQuick &&
      has<ShapModel>(model, "shap") && {
        about: "How far each column moved each row's prediction.",
        draw: (size) => shapPlot(model, sample, size),
      },
    isBoosted && { about: "The loss after each round of boosting.", draw: (size) => lossPlot(model, size) },
    isTree && {
      about: "The first questions that the tree asks.",
      isWide: true,
      draw: (size) => treePlot(model, size),
    },
  ];
  return charts.filter((chart) => chart !== false);
}

/** The first two sum the model up: how well it does, and by what. */
export function trainingCharts(plan: TrainingPlan, trained: TrainedModel): ChartMaker[] {
  const [scoring, explaining] = [heldOutCharts(trained), explainingCharts(plan, trained)];
  return [...scoring.splice(0, 1), ...explaining.splice(0, 1), ...scoring, ...explaining];
}

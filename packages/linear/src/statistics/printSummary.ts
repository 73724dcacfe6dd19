// Summaries in the layout of R's.
import { describeValue, formatWarnings, printable } from "@ml/core/authoring";
import type { FittedModel } from "./fittedModel.js";
import {
  type Cell,
  formatColumn,
  formatNumber,
  formatPValues,
  layOutTable,
  roundAll,
  zapSmall,
} from "./format.js";
import type { GlmSummary, LmSummary, SummaryBase } from "./summary.js";

const DIGITS = 4;

const formatRounded = (value: Cell) => formatNumber(value && Number(value.toPrecision(DIGITS)), DIGITS);

const oneLine = (formula: string) => printable(formula.trim().replace(/\s*[\n\r\t]\s*/g, " "));

/** Estimates and errors share their decimals, which are enough for the smallest of them. */
function formatEstimates(values: readonly Cell[]): string[] {
  const smallest = values.reduce<number>(
    (least, value) => (value ? Math.min(least, Math.abs(value)) : least),
    Infinity,
  );
  const decimals = Math.max(1, DIGITS - 1 - (smallest < Infinity ? Math.floor(Math.log10(smallest)) : 0));
  return formatColumn(roundAll(values, decimals), DIGITS);
}

function coefficientLines(
  { coefficients, aliased, standardErrors }: SummaryBase,
  letter: "t" | "z",
): string[] {
  if (coefficients.length === 0) return ["No Coefficients"];
  const cellsOf = (field: "estimate" | "stdError" | "statistic" | "pValue") =>
    coefficients.map((row) => row[field]);
  const estimates = formatEstimates([...cellsOf("estimate"), ...cellsOf("stdError")]);
  // They are padded alike, as one block.
  const width = estimates.reduce((most, { length }) => Math.max(most, length), 0);
  const padded = estimates.map((cell) => cell.padStart(width));
  const notes = [
    aliased.length > 0 ? ` (${aliased.length} not defined because of singularities)` : "",
    standardErrors === "classical" ? "" : ` (${standardErrors} standard errors)`,
  ];
  return [
    `Coefficients:${notes.join("")}`,
    ...layOutTable(
      coefficients.map(({ term }) => term),
      [
        ["Estimate", padded.slice(0, coefficients.length)],
        ["Std. Error", padded.slice(coefficients.length)],
        [`${letter} value`, formatColumn(roundAll(cellsOf("statistic"), DIGITS - 1), DIGITS)],
        [`Pr(>|${letter}|)`, formatPValues(cellsOf("pValue"), DIGITS - 1)],
      ],
      cellsOf("pValue"),
    ),
  ];
}

function quantileLines(quantiles: readonly number[]): string[] {
  const rows = [["Min", "1Q", "Median", "3Q", "Max"], formatColumn(zapSmall(quantiles, DIGITS + 1), DIGITS)];
  const width = Math.max(...rows.flat().map(({ length }) => length));
  return rows.map((cells) => cells.map((cell) => cell.padStart(width)).join(" "));
}

const omittedLines = ({ omittedRows }: SummaryBase) =>
  omittedRows > 0
    ? [`  (${omittedRows} observation${omittedRows > 1 ? "s" : ""} deleted due to missingness)`]
    : [];

const criteriaLine = ({ aic, bic }: SummaryBase) =>
  `AIC: ${formatNumber(aic, DIGITS + 1)},  BIC: ${formatNumber(bic, DIGITS + 1)}`;

const warningLines = ({ warnings }: SummaryBase) =>
  warnings.length > 0 ? ["", ...formatWarnings(warnings)] : [];

function goodnessLines(summary: LmSummary): string[] {
  const { rSquared, adjustedRSquared, fStatistic, dfModel, dfResidual, fPValue } = summary;
  if (dfModel === 0) return [];
  const [plain, adjusted, f] = [rSquared, adjustedRSquared, fStatistic].map((value) =>
    formatRounded(value).padStart(DIGITS + 1),
  );
  return [
    `Multiple R-squared:  ${plain},  Adjusted R-squared:  ${adjusted}`,
    `F-statistic: ${f} on ${dfModel} and ${dfResidual} DF,  p-value: ${formatPValues([fPValue], DIGITS)[0]}`,
  ];
}

export function printLm(summary: LmSummary, { statistics }: FittedModel): string {
  return [
    "Call:",
    `lm(formula = ${oneLine(summary.formula)})`,
    "",
    statistics.isWeighted ? "Weighted Residuals:" : "Residuals:",
    ...quantileLines(summary.residualQuantiles),
    "",
    ...coefficientLines(summary, "t"),
    "",
    `Residual standard error: ${formatRounded(summary.sigma)} on ${summary.dfResidual} degrees of freedom`,
    ...omittedLines(summary),
    ...goodnessLines(summary),
    criteriaLine(summary),
    ...warningLines(summary),
  ].join("\n");
}

function devianceLines({ nullDeviance, deviance, dfNull, dfResidual }: GlmSummary): string[] {
  const aligned = (cells: string[]) =>
    cells.map((cell) => cell.padStart(Math.max(cells[0].length, cells[1].length)));
  const deviances = aligned(formatColumn([nullDeviance, deviance], DIGITS + 1));
  const dfs = aligned([String(dfNull), String(dfResidual)]);
  return ["    Null", "Residual"].map(
    (name, at) => `${name} deviance: ${deviances[at]}  on ${dfs[at]}  degrees of freedom`,
  );
}

export function printGlm(summary: GlmSummary, { family }: FittedModel): string {
  const name = summary.family === "gamma" ? "Gamma" : summary.family;
  const link = summary.link === family.links[0] ? "" : `(link = "${summary.link}")`;
  return [
    "Call:",
    `glm(formula = ${oneLine(summary.formula)}, family = ${name}${link})`,
    ...(summary.success === null
      ? []
      : [`  (for the probability of ${printable(describeValue(summary.success))})`]),
    "",
    ...coefficientLines(summary, family.hasDispersion ? "t" : "z"),
    "",
    `(Dispersion parameter for ${name} family taken to be ${formatNumber(summary.dispersion, 7)})`,
    "",
    ...devianceLines(summary),
    ...omittedLines(summary),
    criteriaLine(summary),
    "",
    `Number of Fisher Scoring iterations: ${summary.iterations}`,
    ...warningLines(summary),
  ].join("\n");
}

// A summary as text: a line for each variable or row, with three numbers for each of the first components.
import { alignColumns, countOf, printable } from "@ml/core/authoring";
import type { EigenvalueRow, PcaSummary, Placement, RowPlacement, VariablePlacement } from "./summary.js";

const MOST_EIGENVALUES = 20;
const MOST_VARIABLES = 30;
const MOST_ROWS = 10;
const MOST_COMPONENTS = 3;

/** Three decimals suit standardised data. For data in other units, `unit` is its typical size. */
function formatNumber(value: number, unit = 1): string {
  const isPlain = value === 0 || (unit >= 0.1 && Math.abs(value) < 1e9);
  return isPlain ? value.toFixed(3).replace(/^-(?=0\.000)/, "") : value.toExponential(3);
}

function section(title: string, table: readonly string[][], omitted: number, noun: string): string {
  const ending = omitted > 0 ? [`… and ${countOf(omitted, `more ${noun}`)}`] : [];
  return [title, alignColumns(table, (column) => column === 0), ...ending].join("\n");
}

function formatEigenvalues(eigenvalues: readonly EigenvalueRow[]): string {
  const lines = eigenvalues
    .slice(0, MOST_EIGENVALUES)
    .map(({ component, eigenvalue, percent, cumulativePercent }) => [
      component,
      formatNumber(eigenvalue, 10 * eigenvalue),
      percent.toFixed(2),
      cumulativePercent.toFixed(2),
    ]);
  return section(
    "Eigenvalues",
    [["", "eigenvalue", "percent", "cumulative"], ...lines],
    eigenvalues.length - lines.length,
    "component",
  );
}

/** The placements of each variable or row in turn, in the components that are shown. */
function grouped<Item>(placements: readonly Item[], componentCount: number): Item[][] {
  return Array.from({ length: placements.length / componentCount }, (_, place) =>
    placements.slice(
      place * componentCount,
      place * componentCount + Math.min(componentCount, MOST_COMPONENTS),
    ),
  );
}

const headings = (group: readonly Placement[]) =>
  group.flatMap(({ component }) => [`  ${component}`, "contrib", "cos2"]);

function cellsOf(group: readonly Placement[], eigenvalues: readonly EigenvalueRow[]): string[] {
  return group.flatMap(({ coordinate, contribution, cos2 }, component) => [
    `  ${formatNumber(coordinate, Math.sqrt(eigenvalues[component].eigenvalue))}`,
    contribution.toFixed(2),
    cos2.toFixed(3),
  ]);
}

function formatVariables(
  groups: readonly VariablePlacement[][],
  eigenvalues: readonly EigenvalueRow[],
): string {
  const isCut = groups.length > MOST_VARIABLES;
  const lengthOf = (group: readonly Placement[]) => Math.hypot(...group.map(({ coordinate }) => coordinate));
  const shown = isCut
    ? groups.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MOST_VARIABLES)
    : groups;
  const lines = shown.map((group) => [printable(group[0].variable), ...cellsOf(group, eigenvalues)]);
  const title = isCut ? "Variables that contribute most" : "Variables";
  return section(title, [["", ...headings(groups[0])], ...lines], groups.length - shown.length, "variable");
}

function formatRows(
  groups: readonly RowPlacement[][],
  eigenvalues: readonly EigenvalueRow[],
  rowCount: number,
): string {
  const unit = Math.sqrt(eigenvalues[0].eigenvalue);
  const lines = groups.map((group) => [
    String(group[0].row),
    formatNumber(group[0].distance, unit),
    ...cellsOf(group, eigenvalues),
  ]);
  return section(
    "Rows, counted from 0",
    [["", "distance", ...headings(groups[0])], ...lines],
    rowCount - lines.length,
    "row",
  );
}

export function formatSummary({ eigenvalues, variables, rows }: PcaSummary, componentCount: number): string {
  const firstRows = grouped(rows.slice(0, MOST_ROWS * componentCount), componentCount);
  return [
    formatEigenvalues(eigenvalues),
    formatVariables(grouped(variables, componentCount), eigenvalues),
    ...(rows.length > 0 ? [formatRows(firstRows, eigenvalues, rows.length / componentCount)] : []),
  ].join("\n\n");
}

// What the page shows of a table before anything is fitted.
import { modelFamilies, planExploration, type UnusedColumn } from "@ml/auto";
import type { Column, ColumnType, Label, Table } from "@ml/core";
import { countOf, extent, indexes, isMissing } from "@ml/core/authoring";
import type { PredictionTask } from "@ml/validation";
import { formatNumber } from "../../ui/display.js";
import { formatCell } from "../formatCell.js";
import type { Goal } from "../recipe.js";
import { type Dataset, planFor } from "./reading.js";

export interface ColumnSummary {
  readonly name: string;
  /** Absent if the file could be read only as text. */
  readonly type?: ColumnType;
  readonly missingCount: number;
  /** The range, or the commonest levels. */
  readonly values: string;
  /** The counts of a small histogram. */
  readonly bars: readonly number[];
}

export interface Preview {
  readonly headings: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export interface TableSummary {
  readonly rowCount: number;
  readonly columns: readonly ColumnSummary[];
  readonly preview: Preview;
}

export interface PlanSummary {
  readonly leftOut: readonly UnusedColumn[];
  readonly explanation: string;
  /** Those that suit the task, each with the names of its learner's options. */
  readonly families: ReadonlyMap<string, readonly string[]>;
  readonly warnings: readonly string[];
}

const BAR_COUNT = 14;
const PREVIEW_ROWS = 8;
const PREVIEW_COLUMNS = 60;
/** Second names for families, which a list need not repeat. */
const ALIASES = ["linear", "svc", "svr", "linear-svc", "linear-svr"];

function describeQuantities(present: Float64Array, type: ColumnType) {
  const { min, max } = extent(present);
  const bars = new Array<number>(BAR_COUNT).fill(0);
  for (const value of present) {
    bars[Math.min(BAR_COUNT - 1, Math.floor((BAR_COUNT * (value - min)) / (max - min)) || 0)] += 1;
  }
  return { values: [min, max].map((end) => formatCell(end, type, formatNumber)).join(" to "), bars };
}

function describeLevels(present: readonly (Label | null)[]) {
  const counts = new Map<Label | null, number>();
  for (const level of present) counts.set(level, (counts.get(level) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, BAR_COUNT);
  const names = commonest.map(([level]) => level).join(", ");
  return { values: `${countOf(counts.size, "level")}: ${names}`, bars: commonest.map(([, count]) => count) };
}

function describeColumn(name: string, type: ColumnType, cells: Column): ColumnSummary {
  const present = cells.filter((cell) => !isMissing(cell));
  const column = { name, type, missingCount: cells.length - present.length };
  if (present.length === 0) return { ...column, values: "", bars: [] };
  return {
    ...column,
    ...(Array.isArray(present) ? describeLevels(present) : describeQuantities(present, type)),
  };
}

export function previewOf(table: Table, formatQuantity?: (value: number) => string): Preview {
  const top = table.take(indexes(Math.min(PREVIEW_ROWS, table.rowCount)));
  const shown = top.columns.slice(0, PREVIEW_COLUMNS);
  return {
    headings: shown.map(({ name }) => name),
    rows: Array.from({ length: top.rowCount }, (_, row) =>
      shown.map(({ name, type }) => formatCell(top.column(name)[row], type, formatQuantity)),
    ),
  };
}

export function describeTable(table: Table): TableSummary {
  return {
    rowCount: table.rowCount,
    columns: table.columns.map(({ name, type }) => describeColumn(name, type, table.column(name))),
    preview: previewOf(table),
  };
}

function familiesFor(task: PredictionTask): PlanSummary["families"] {
  const families = new Map<string, string[]>();
  for (const { name, defaults, [task]: create } of modelFamilies) {
    if (create && !ALIASES.includes(name)) families.set(name, Object.keys(create(defaults?.(task)).options));
  }
  return families;
}

export function describePlan(dataset: Dataset, goal: Goal): PlanSummary {
  if (!("target" in goal)) {
    const { X, leftOut, warnings, filled } = planExploration(dataset.table, goal);
    const filling = filled.length > 0 ? " Missing cells get the mean or the commonest level." : "";
    const explanation = `Groups the rows by ${countOf(X.columns.length, "column")}.${filling}`;
    return { leftOut, warnings, explanation, families: new Map() };
  }
  const { X, y, task, taskReason, missingTargetCount, leftOut, warnings } = planFor(dataset, goal);
  const what = task === "regression" ? "a number" : `one of ${new Set<Label>(y).size} classes`;
  const why = goal.task ? "" : `, since ${taskReason}`;
  const skipped =
    missingTargetCount > 0 ? ` Leaves out ${countOf(missingTargetCount, "row")} without a target.` : "";
  return {
    leftOut,
    warnings,
    explanation: `From ${countOf(X.columns.length, "column")}, predicts ${what}${why}.${skipped}`,
    families: familiesFor(task),
  };
}

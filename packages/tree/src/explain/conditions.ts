import type { ColumnInfo } from "@ml/core";
import { printable } from "@ml/core/authoring";
import type { FittedTree } from "../cart/fittedTree.js";
import { goesRight } from "./routing.js";
import { labelText } from "./text.js";

/** The cells of one column that pass: numbers in (`above`, `atMost`], or these levels. */
export interface Condition {
  readonly above: number;
  readonly atMost: number;
  readonly levels: readonly number[];
  readonly takesMissing: boolean;
}

/** What a row must meet to go to one side of a split, and to meet `earlier` too. */
export function branchCondition(
  { trees, schema }: FittedTree,
  node: number,
  isRight: boolean,
  earlier?: Condition,
): Condition {
  const info = schema.columns[trees.column[node]];
  const { above = -Infinity, atMost = Infinity, takesMissing = true } = earlier ?? {};
  const passes = (cell: number) => goesRight(trees, schema, node, cell) === isRight;
  return {
    above: isRight ? Math.max(above, trees.threshold[node]) : above,
    atMost: isRight ? atMost : Math.min(atMost, trees.threshold[node]),
    levels: (earlier?.levels ?? [...info.levels.keys()]).filter(passes),
    takesMissing: takesMissing && passes(NaN),
  };
}

/**
 * A bound, with the signs for the values below and above it. A threshold lies a hair under the middle
 * of two values, so where that is a short number, "< 6.5" is printed for "<= 6.49999999995".
 */
function boundText({ type }: ColumnInfo, bound: number): { text: string; below: string; above: string } {
  // Dates are whole milliseconds, so flooring is exact.
  const date = new Date(Math.floor(bound));
  if (type === "date" && !Number.isNaN(date.getTime()))
    return { text: date.toISOString(), below: "<=", above: ">" };
  const short = Number(bound.toPrecision(8));
  const isJustAbove = short > bound && short - bound < Math.min(1e-4, 1e-9 * Math.abs(short));
  return isJustAbove
    ? { text: String(short), below: "<", above: ">=" }
    : { text: String(bound), below: "<=", above: ">" };
}

export function conditionText(info: ColumnInfo, { above, atMost, levels, takesMissing }: Condition): string {
  const name = printable(info.name);
  const orMissing = takesMissing ? " or missing" : "";
  if (info.type === "category" ? levels.length === 0 : above >= atMost) return `${name} is missing`;
  if (info.type === "category") {
    const labels = levels.map((level) => labelText(info.levels[level]));
    return `${name} ${labels.length === 1 ? `is ${labels[0]}` : `in {${labels.join(", ")}}`}${orMissing}`;
  }
  if (above === -Infinity && atMost === Infinity) return `${name} is present${orMissing}`;
  const [low, high] = [boundText(info, above), boundText(info, atMost)];
  if (atMost === Infinity) return `${name} ${low.above} ${low.text}${orMissing}`;
  const lower = above === -Infinity ? "" : `${low.text} ${low.above.replace(">", "<")} `;
  return `${lower}${name} ${high.below} ${high.text}${orMissing}`;
}

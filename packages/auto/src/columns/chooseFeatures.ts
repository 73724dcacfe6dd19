import type { Table } from "@ml/core";
import { describeValue } from "@ml/core/authoring";
import { countCells } from "./countCells.js";
import { countsRows, identifierReason } from "./identifiers.js";

/** A column that is not used as a feature, and why. */
export interface LeftOutColumn {
  readonly column: string;
  readonly kind: "identifier" | "empty" | "dropped";
  /** As a clause: "it numbers the rows". */
  readonly reason: string;
}

export interface ChosenFeatures {
  readonly features: readonly string[];
  readonly leftOut: readonly LeftOutColumn[];
  readonly warnings: readonly string[];
}

interface Wishes {
  readonly drop: readonly string[];
  readonly keep: readonly string[];
}

/** In fewer rows, a column that counts up is as likely a level or a step. */
const ROWS_THAT_MAKE_A_COUNTER = 50;

function judgeColumn(table: Table, column: string, { drop, keep }: Wishes): LeftOutColumn | undefined {
  if (drop.includes(column)) return { column, kind: "dropped", reason: "as asked" };
  if (keep.includes(column)) return undefined;
  if (countCells(table, column).cellCount === 0) {
    return { column, kind: "empty", reason: "it has no values" };
  }
  const reason = identifierReason(table, column);
  return reason === undefined ? undefined : { column, kind: "identifier", reason };
}

/** Which columns of a table, which lacks the target, to learn from. */
export function chooseFeatures(table: Table, wishes: Wishes): ChosenFeatures {
  const names = table.columnNames;
  const warnings: string[] = [];
  let leftOut = names.flatMap((name) => judgeColumn(table, name, wishes) ?? []);
  if (leftOut.length === names.length) {
    for (const { column, kind, reason } of leftOut) {
      if (kind !== "identifier") continue;
      warnings.push(`Column ${describeValue(column)} is used for want of any other, although ${reason}.`);
    }
    leftOut = leftOut.filter(({ kind }) => kind !== "identifier");
  }
  const unused = new Set(leftOut.map(({ column }) => column));
  const features = names.filter((name) => !unused.has(name));
  if (features.length === 0) throw new Error("There is no column to learn from besides the target.");

  if (features.length > 1 && table.rowCount >= ROWS_THAT_MAKE_A_COUNTER) {
    for (const name of features.filter((name) => !wishes.keep.includes(name) && countsRows(table, name))) {
      warnings.push(
        `Column ${describeValue(name)} rises by 1 with each row. If it only numbers them, pass drop: [${JSON.stringify(name)}].`,
      );
    }
  }
  return { features, leftOut, warnings };
}

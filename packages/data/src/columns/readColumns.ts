import type { ColumnInfo } from "@ml/core";
import { columnInfo } from "@ml/core/authoring";
import { type ColumnConventions, conventionsByColumn, type DecimalMark } from "../conventions.js";
import { type DeclaredType, declaredTypes, type ReadSettings } from "../readOptions.js";
import type { Sheet } from "../rows/sheet.js";
import { endsWithSums } from "../rows/totalRow.js";
import { toCategories } from "./categoryColumn.js";
import { DateColumn, type OrderEvidence } from "./dateColumn.js";
import { isMarkSettled, type MarkEvidence, markProvenBy } from "./decimalMark.js";
import { GatheredColumns } from "./gatheredColumns.js";
import { inferType } from "./inferType.js";
import { blankMissingValues } from "./missing.js";
import { compareUnits, toNumbers } from "./numberColumn.js";

/** A column as a table stores it, and how the file wrote it. */
export interface ReadColumn {
  readonly info: ColumnInfo;
  readonly data: Float64Array;
  readonly conventions: ColumnConventions;
}

type Evidence = MarkEvidence & OrderEvidence;

/** What the columns of numbers prove about the decimal mark. */
function provenMarks(gathered: GatheredColumns, types: readonly DeclaredType[]) {
  const fileMarks = new Set<DecimalMark>();
  let hasFormattedCommas = false;
  for (const { column, mark, isMarkProven } of gathered.collectors) {
    if (types[column] !== "number") continue;
    const text = gathered.textOf(column);
    const proven = text ? markProvenBy(text) : isMarkProven && mark;
    if (proven) fileMarks.add(proven);
    if (text && proven === ",") hasFormattedCommas = true;
  }
  return { fileMarks, hasFormattedCommas };
}

function numberColumn(
  gathered: GatheredColumns,
  column: number,
  name: string,
  evidence: Evidence,
): ReadColumn {
  const text = gathered.textOf(column);
  const numbers = text
    ? toNumbers(text, evidence)
    : { data: gathered.valuesOf(column), decimal: gathered.collectors[column].mark };
  const { data, ...style } = numbers;
  blankMissingValues(data, gathered.missingValues);
  compareUnits(name, numbers, evidence);
  return { info: columnInfo(name), data, conventions: { name, ...style } };
}

/** Leaves out the columns with neither a name nor a value, which spare delimiters make. */
function withoutSpareColumns(columns: readonly ReadColumn[], sheet: Sheet, settings: ReadSettings) {
  const spare = columns.map(
    ({ data }, column) => sheet.header[column].trim() === "" && data.every(Number.isNaN),
  );
  // Without a header, position is all that tells columns apart, so only those at the end can go.
  const firstToGo = settings.header === false ? spare.lastIndexOf(false) + 1 : 0;
  return spare.includes(false)
    ? columns.filter((_, column) => column < firstToGo || !spare[column])
    : columns;
}

export function readColumns(sheet: Sheet, settings: ReadSettings): readonly ReadColumn[] {
  const declared = declaredTypes(sheet.names, settings.types);
  const gathered = new GatheredColumns(sheet, declared, settings);
  const types = gathered.collectors.map(({ holds }, column): DeclaredType => {
    const text = gathered.textOf(column);
    return declared[column] ?? (text ? inferType(text, settings) : holds === "times" ? "date" : "number");
  });

  // What 1.234 and 01/02/24 mean may be known only from the other columns, or from the training file.
  const dates = types.map((type, column) => {
    const text = gathered.textOf(column);
    return type === "date" && text ? new DateColumn(text, declared[column] === "date") : undefined;
  });
  const fileEvidence = {
    settings,
    delimiter: sheet.dialect.delimiter,
    ...provenMarks(gathered, types),
    fileOrders: dates.flatMap((column) => column?.proven ?? []),
  };
  const earlier = conventionsByColumn(sheet.names, settings.conventions);
  const evidenceFor = (column: number): Evidence => ({ ...fileEvidence, earlier: earlier[column] });
  gathered.gatherAgainAsText(
    ({ holds, mark, isMarkProven }, column) =>
      holds === "numbers" &&
      mark !== undefined &&
      !isMarkProven &&
      !isMarkSettled(mark, gathered.valuesOf(column), evidenceFor(column)),
  );

  const columns = sheet.names.map((name, column): ReadColumn => {
    const [text, evidence] = [gathered.textOf(column), evidenceFor(column)];
    if (types[column] === "ignored")
      return { info: columnInfo(name), data: gathered.valuesOf(column), conventions: { name } };
    if (types[column] === "number") return numberColumn(gathered, column, name, evidence);
    if (types[column] === "date" || !text) {
      const { data, ...style } = dates[column]?.convert(evidence) ?? { data: gathered.valuesOf(column) };
      return { info: columnInfo(name, "date"), data, conventions: { name, ...style } };
    }
    const { levels, data } = toCategories(text);
    return { info: columnInfo(name, "category", levels), data, conventions: { name } };
  });
  const numbers = columns.filter((_, column) => types[column] === "number").map(({ data }) => data);
  if (endsWithSums(numbers)) sheet.warnOfTotal(numbers[0].length - 1);
  return withoutSpareColumns(columns, sheet, settings);
}

import type { ColumnInput } from "@ml/core";
import { removeFormulaGuard } from "../formulaGuard.js";
import { type CsvColumnType, type DecimalMark, declaredTypes, type ReadSettings } from "../readOptions.js";
import { isBlank } from "../rows/lines.js";
import type { Sheet } from "../rows/sheet.js";
import { Collector } from "./collector.js";
import { toDates } from "./dateColumn.js";
import { inferType } from "./inferType.js";
import { missingMarkers } from "./missing.js";
import { impliedMark, markProvenBy, type NumberContext, toNumbers } from "./numberColumn.js";
import { TextColumn } from "./textColumn.js";

/** Fills the collectors in one pass over the file, and returns the number of rows. */
function collect(sheet: Sheet, collectors: readonly (Collector | undefined)[]): number {
  return sheet.forEachRow((cells, row) => {
    for (let column = 0; column < collectors.length; column++) collectors[column]?.add(cells[column], row);
  });
}

function collectAgainAsText(
  sheet: Sheet,
  collectors: readonly Collector[],
  needsText: (collector: Collector) => boolean,
): void {
  const chosen = collectors.map((collector) => (needsText(collector) ? collector : undefined));
  for (const collector of chosen) if (collector) collector.holds = "text";
  if (chosen.some(Boolean)) collect(sheet, chosen);
}

/** A collector's distinct cells as they are to be interpreted, with null for those that are missing. */
function distinctCells(collector: Collector, isVerbatim: boolean, missing: ReadonlySet<string>) {
  // The copy matters: a substring would keep the whole file in memory for as long as a model has the level.
  return structuredClone([...collector.codes.keys()]).map((cell) => {
    if (isVerbatim) return cell || null;
    const text = cell.trim();
    return missing.has(text) ? null : removeFormulaGuard(text);
  });
}

/** Leaves out the columns with neither a name nor a value, which spare delimiters make. */
function withoutSpareColumns(columns: readonly ColumnInput[], sheet: Sheet, settings: ReadSettings) {
  const isSpare = ({ values }: ColumnInput, column: number) =>
    isBlank(sheet.header[column]) &&
    Array.from(values).every((value) => value === null || Number.isNaN(value));
  const spare = columns.map(isSpare);
  // Without a header, position is all that tells columns apart, so only those at the end can go.
  const firstToGo = settings.header === false ? spare.lastIndexOf(false) + 1 : 0;
  return spare.includes(false)
    ? columns.filter((_, column) => column < firstToGo || !spare[column])
    : columns;
}

export function readColumns(sheet: Sheet, settings: ReadSettings): readonly ColumnInput[] {
  const declared = declaredTypes(sheet.names, settings.types);
  const missing = missingMarkers(settings.missing);
  const collectors = declared.map((type) => {
    const collector = new Collector(sheet.rowCapacity, missing, settings.decimal);
    if (type !== undefined && type !== "number") collector.holds = "text";
    return collector;
  });
  const rowCount = collect(sheet, collectors);
  collectAgainAsText(sheet, collectors, ({ holds }) => holds === "mixed");

  const textOf = (collector: Collector, column: number) => {
    if (collector.holds !== "text") return undefined;
    const cells = distinctCells(collector, declared[column] === "text", missing);
    const codes = collector.values.subarray(0, rowCount);
    return new TextColumn(sheet.names[column], codes, cells, (row) => sheet.lineOf(row));
  };
  const texts = collectors.map(textOf);
  const types = texts.map(
    (text, column): CsvColumnType => declared[column] ?? (text ? inferType(text, settings) : "number"),
  );

  // Whether 1.234 is a little over one or over a thousand may be known only from the other columns.
  const fileMarks = new Set<DecimalMark>();
  for (const [column, { mark, isMarkProven }] of collectors.entries()) {
    const text = texts[column];
    const proven = text ? types[column] === "number" && markProvenBy(text) : isMarkProven && mark;
    if (proven) fileMarks.add(proven);
  }
  const { decimal: givenMark, onWarning } = settings;
  const context: NumberContext = { givenMark, fileMarks, delimiter: sheet.delimiter, onWarning };
  collectAgainAsText(
    sheet,
    collectors,
    ({ holds, mark, isMarkProven }) =>
      holds === "numbers" && mark !== undefined && !isMarkProven && impliedMark(mark, context) !== mark,
  );

  const columns = collectors.map((collector, column): ColumnInput => {
    const [name, type] = [sheet.names[column], types[column]];
    const text = texts[column] ?? textOf(collector, column);
    if (!text) return { name, type: "number", values: collector.values.subarray(0, rowCount) };
    if (type === "number") return { name, type, values: toNumbers(text, context) };
    if (type !== "date") return { name, type: "category", values: text.map((entry) => entry.text) };
    return { name, type, values: toDates(text, settings.dateOrder, declared[column] === "date") };
  });
  return withoutSpareColumns(columns, sheet, settings);
}

import type { WarningHandler } from "@ml/core";
import type { DecimalMark } from "../readOptions.js";
import { isNumber, parseNumber, provenMark } from "./numbers.js";
import type { Entry, TextColumn } from "./textColumn.js";

/** What the rest of the file says about a column's numbers. */
export interface NumberContext {
  readonly givenMark: DecimalMark | undefined;
  /** The marks that the file's columns prove. */
  readonly fileMarks: ReadonlySet<DecimalMark>;
  readonly delimiter: string;
  readonly onWarning: WarningHandler;
}

export function markProvenBy(column: TextColumn): DecimalMark | undefined {
  for (const { text } of column.entries) {
    const mark = /[.,]/.test(text) ? provenMark(text) : undefined;
    if (mark) return mark;
  }
  return undefined;
}

/** The decimal mark for a column that has only numbers like 1.234 or 1,234, if the file leaves no doubt. */
export function impliedMark(
  written: string,
  { fileMarks, delimiter }: NumberContext,
): DecimalMark | undefined {
  // Between commas, a quoted "1,2" may be a list, and is too little to turn 1.234 into 1234.
  if (written === "." && delimiter === ",")
    return fileMarks.has(",") && !fileMarks.has(".") ? undefined : ".";
  if (fileMarks.size === 1) return [...fileMarks][0];
  // Semicolons are what spreadsheets write where the decimal mark is a comma.
  return written === "." && delimiter !== ";" ? "." : undefined;
}

function findMark(column: TextColumn, context: NumberContext): DecimalMark {
  const known = context.givenMark ?? markProvenBy(column);
  if (known) return known;
  const marked = column.entries.filter(({ text }) => /[.,]/.test(text) && isNumber(text));
  const entry = marked.find(({ text }) => text.includes(",")) ?? marked[0];
  if (!entry) return ".";
  const written = entry.text.includes(",") ? "," : ".";
  const implied = impliedMark(written, context);
  if (implied) return implied;

  const [withPoint, withComma] = [parseNumber(entry.text, "."), parseNumber(entry.text, ",")];
  const doubt =
    `${column.locate(entry)} is ${withPoint?.value} with decimal: ".", ` +
    `and ${withComma?.value} with decimal: ",".`;
  if (context.delimiter !== "," || written === ".") throw new Error(`${doubt} Pass the one that is meant.`);
  context.onWarning(`${doubt} It is read as the first, as the file is separated by commas.`);
  return ".";
}

export function toNumbers(column: TextColumn, context: NumberContext): (number | null)[] {
  const mark = findMark(column, context);
  const firstWithUnit = new Map<string, Entry>();
  let rounded: Entry | undefined;
  const values = column.map((entry) => {
    const number = parseNumber(entry.text, mark);
    if (!number) {
      if (!isNumber(entry.text)) throw column.strayError(entry, "number");
      const source = context.givenMark ? "that was given" : "of the column's other numbers";
      throw new Error(`${column.locate(entry)} does not fit the decimal mark ${source}, "${mark}".`);
    }
    if (number.isRounded) rounded ??= entry;
    if (number.value !== 0 && !firstWithUnit.has(number.unit)) firstWithUnit.set(number.unit, entry);
    return number.value;
  });

  // A bare amount among dollars is in dollars, but a bare 5 among percentages may be 5% or 500%.
  if (!firstWithUnit.has("%")) firstWithUnit.delete("");
  const [first, second] = firstWithUnit.values();
  if (second) {
    throw new Error(
      `${column.locate(second)} is not in the same unit as ${column.mention(first)}. ` +
        `Use one unit, or pass ${column.typeOption("category")}.`,
    );
  }
  if (rounded) {
    context.onWarning(
      `${column.locate(rounded)} is rounded to fit a number. Pass ${column.typeOption("text")} to keep its digits.`,
    );
  }
  return values;
}

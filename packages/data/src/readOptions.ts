import type { ColumnType, WarningHandler } from "@ml/core";
import {
  describeValue,
  isPlainObject,
  listValues,
  option,
  type Rules,
  resolveOptions,
} from "@ml/core/authoring";
import { type CsvAdvice, spellAsCode } from "./advice.js";
import { areConventions, type CsvConventions, type DateOrder, type DecimalMark } from "./conventions.js";
import { delimiterRule } from "./delimiters.js";

/** "text" is a category whose cells are kept verbatim: not trimmed, and missing only when empty. */
export type CsvColumnType = ColumnType | "text";

/** An "ignored" column keeps its name, but its cells are not read, and are all missing. */
export type DeclaredType = CsvColumnType | "ignored";

/** One type for every column, types by column name, or a function. A column without one is inferred. */
export type CsvTypes =
  CsvColumnType | Readonly<Record<string, DeclaredType>> | ((name: string) => DeclaredType | undefined);

/** The options of `readCsv`. */
export interface ReadCsvOptions {
  /** Column types. Default: inferred. */
  readonly types?: CsvTypes;
  /** The character between cells. Default: that of a `sep=` line, else a tab, `;`, `,` or `|`, detected. */
  readonly delimiter?: string;
  /** The decimal mark; the other one then separates thousands. Default: detected. */
  readonly decimal?: DecimalMark;
  /** The cells that count as missing, in place of `defaultMissing`. An empty cell always does. */
  readonly missing?: readonly string[];
  /** Whether the first row holds the names, or else the names for a file that has none. Default: it does. */
  readonly header?: boolean | readonly string[];
  /** How many lines precede the table. Default: a title is detected, and skipped with a warning. */
  readonly skipLines?: number;
  /** Whether the last row is a total, and so no data. Default: a total is detected, and skipped with a warning. */
  readonly totalRow?: boolean;
  /** `false` reads quotes as ordinary characters. `true` trusts quoted cells that look like several rows. */
  readonly quotes?: boolean;
  /** How to read a date such as 01/02/24. Default: whichever of "dmy" and "mdy" the column proves. */
  readonly dateOrder?: DateOrder;
  /** The encoding of bytes, as `TextDecoder` names it. Default: "utf-8". */
  readonly encoding?: string;
  /** Those of the training file, from `inspectCsv`. They settle what this file leaves open, and nothing else. */
  readonly conventions?: CsvConventions;
  /** Default: `console.warn`. */
  readonly onWarning?: WarningHandler;
  /** How messages write an option that they recommend, such as a command's flag. Default: as code. */
  readonly spellOption?: (advice: CsvAdvice) => string;
}

export type ReadSettings = ReadCsvOptions &
  Required<Pick<ReadCsvOptions, "encoding" | "onWarning" | "spellOption">>;

const TYPE_NAMES = '"number", "category", "date", "text" or "ignored"';

const isType = (value: unknown) =>
  ["number", "category", "date", "text", "ignored"].includes(value as string);

const isFunction = (value: unknown) => typeof value === "function";

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

export function resolveReadOptions(given: unknown): ReadSettings {
  const rules: Rules<ReadSettings> = {
    types: option.custom(
      undefined,
      `${TYPE_NAMES}, or an object or a function that gives one for a column's name`,
      (value) => isType(value) || isPlainObject(value) || isFunction(value),
    ),
    delimiter: delimiterRule(undefined),
    decimal: { ...option.oneOf(".", [".", ","]), fallback: undefined },
    missing: option.custom(undefined, "an array of strings", isTextList),
    header: option.custom(
      undefined,
      "true, false or an array of names",
      (value) => typeof value === "boolean" || (isTextList(value) && value.length > 0),
    ),
    skipLines: { ...option.integer(0, { min: 0 }), fallback: undefined },
    totalRow: { ...option.boolean(false), fallback: undefined },
    quotes: { ...option.boolean(true), fallback: undefined },
    dateOrder: { ...option.oneOf("dmy", ["dmy", "mdy", "ymd"]), fallback: undefined },
    encoding: option.custom("utf-8", "the name of an encoding", (value) => typeof value === "string"),
    conventions: option.custom(undefined, "the conventions that inspectCsv gave", areConventions),
    onWarning: option.custom((message: string) => console.warn(message), "a function", isFunction),
    spellOption: option.custom(spellAsCode, "a function", isFunction),
  };
  return resolveOptions("readCsv", rules, given);
}

export function hasHeaderRow({ header }: ReadSettings): boolean {
  return header === undefined || header === true;
}

/** The type that the caller gave to each column, if any. */
export function declaredTypes(names: readonly string[], types: CsvTypes = {}): (DeclaredType | undefined)[] {
  if (typeof types === "string") return names.map(() => types);
  const byName = new Map(
    typeof types === "function" ? names.map((name) => [name, types(name)]) : Object.entries(types),
  );
  const known = new Set(names);
  for (const [name, type] of byName) {
    if (!known.has(name)) {
      throw new Error(
        `readCsv: types names ${describeValue(name)}, which is not a column. The columns are ${listValues(names, 30)}.`,
      );
    }
    if (type !== undefined && !isType(type)) {
      throw new TypeError(
        `readCsv: the type of ${describeValue(name)} must be ${TYPE_NAMES}; got ${describeValue(type)}.`,
      );
    }
  }
  return names.map((name) => byName.get(name));
}

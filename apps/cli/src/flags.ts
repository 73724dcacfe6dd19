// The flags of each command, and the parsers of their values.
import type { CsvColumnType, DateOrder, DecimalMark } from "@ml/data";
import { InvalidArgumentError } from "commander";

export const FORMATS = ["csv", "json", "jsonl", "parquet", "xlsx"] as const;
export type Format = (typeof FORMATS)[number];

export interface CsvFlags {
  readonly format?: Format;
  readonly sheet?: string;
  readonly type?: readonly (readonly [column: string, type: CsvColumnType])[];
  readonly delimiter?: string;
  readonly decimal?: DecimalMark;
  readonly missing?: readonly string[];
  readonly defaultMissing: boolean;
  readonly header?: boolean;
  readonly names?: string;
  readonly skipLines?: number;
  readonly totalRow?: boolean;
  readonly quotes?: boolean;
  readonly dateOrder?: DateOrder;
  readonly encoding?: string;
}

interface SharedFlags extends CsvFlags {
  readonly out?: string;
  readonly threads?: number;
}

export interface TrainFlags extends SharedFlags {
  readonly target: string;
  readonly model?: string;
  readonly timeBudget?: number;
  readonly json?: boolean;
  readonly report?: string;
  readonly task?: "classification" | "regression";
  readonly drop?: readonly string[];
  readonly keep?: readonly string[];
  readonly set?: readonly (readonly [option: string, value: unknown])[];
  readonly seed?: number;
  readonly testSize?: number;
}

export interface PredictFlags extends SharedFlags {
  readonly probabilities?: boolean;
}

export function repeatable<Value>(parse: (text: string) => Value) {
  return (text: string, earlier: readonly Value[] = []): Value[] => [...earlier, parse(text)];
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${min}${max < Infinity ? ` to ${max}` : " up"}.`,
    );
  };
}

export function parseTestSize(text: string): number {
  const isPercentage = text.endsWith("%");
  const size = isPercentage ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (/\d/.test(text) && size >= 0 && (size < 1 || (!isPercentage && Number.isInteger(size)))) return size;
  throw new InvalidArgumentError("Give a share such as 0.2 or 20%, or a whole number of rows.");
}

export function parseDelimiter(text: string): string {
  if (text === "tab" || text === "\\t") return "\t";
  if (/^[^"\r\n]$/.test(text)) return text;
  throw new InvalidArgumentError("Give one character other than a quote, or tab.");
}

export function parseColumnType(text: string): [string, CsvColumnType] {
  const [, column, type] = /^(.+)=(number|category|date|text)$/s.exec(text) ?? [];
  if (type) return [column, type as CsvColumnType];
  throw new InvalidArgumentError("Give COLUMN=TYPE, where TYPE is number, category, date or text.");
}

/** The value is JSON if it parses as that, and otherwise text. */
export function parseLearnerOption(text: string): [string, unknown] {
  const [, written, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!written) throw new InvalidArgumentError("Give OPTION=VALUE, such as maxDepth=4.");
  const name = written.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
  try {
    return [name, JSON.parse(value)];
  } catch {
    return [name, /^\.\d+$/.test(value) ? Number(value) : value];
  }
}

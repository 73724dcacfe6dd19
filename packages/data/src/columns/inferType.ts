import type { ColumnType } from "@ml/core";
import type { ReadSettings } from "../readOptions.js";
import { isDate, resemblesDate } from "./dates.js";
import { isNumber, parseNumber } from "./numbers.js";
import type { Entry, TextColumn } from "./textColumn.js";

/** Up to this share of a column's cells, other words are strays however many different ones there are. */
const STRAY_SHARE = 0.1;
/** With more distinct words than this, the whole numbers among them are taken for codes too. */
const FEW_WORDS = 10;

const NUMBER_LIKE = /^[+-]?(?:inf|infinity|∞|0x[\da-f]+|[\d.]+e\+?\d{3,})$/i;
const VERSION_NUMBER = /^(?:\d\.\d\d?|\d\d\.\d)\.\d\d$/;
const MEASUREMENT = /^-?\d[\d.,]*\s?(?<unit>[\p{L}°][\p{L}/²³]{0,5})$/u;

/** Every number and date has a digit within its first words, or is a dash beside a currency. */
function mayBeValue(text: string): boolean {
  return /\d/.test(text.slice(0, 25)) || /^[-−–]/.test(text) || (text.length <= 21 && /[-−–]$/.test(text));
}

const cellCount = (entries: readonly Entry[]) => entries.reduce((total, { count }) => total + count, 0);

/** Whether `others` are blemishes in a column of `values`, rather than levels beside them. */
function areStrays(values: readonly Entry[], others: readonly Entry[]): boolean {
  const [valueCount, otherCount] = [cellCount(values), cellCount(others)];
  if (otherCount <= STRAY_SHARE * (valueCount + otherCount)) return true;
  const words = new Set(others.map(({ text }) => text).filter((text) => !NUMBER_LIKE.test(text)));
  return words.size === 0 || (words.size === 1 && (valueCount >= otherCount || values.length > 2));
}

/** Whether a column of categories has so many numbers or dates that it may be meant as those. */
function isDoubtful(values: readonly Entry[], others: readonly Entry[]): boolean {
  const areMost = cellCount(values) >= cellCount(others);
  if (others.length <= FEW_WORDS) return areMost || values.length > others.length;
  return areMost && values.some(({ text }) => !/^\d+$/.test(text));
}

/** Whether the cells are like "12 kg" and "7.5 kg". */
function shareOneUnit(entries: readonly Entry[]): boolean {
  const unitOf = ({ text }: Entry) => MEASUREMENT.exec(text)?.groups?.unit;
  const unit = entries.length > 1 && unitOf(entries[0]);
  return Boolean(unit) && entries.every((entry) => unitOf(entry) === unit);
}

/** The type of a column that is not all plain numbers. Strays do not count: converting reports them. */
export function inferType(column: TextColumn, { dateOrder, onWarning }: ReadSettings): ColumnType {
  const numbers: Entry[] = [];
  const dates: Entry[] = [];
  for (const entry of column.entries) {
    if (!mayBeValue(entry.text)) continue;
    if (isNumber(entry.text)) numbers.push(entry);
    else if (isDate(entry.text, dateOrder)) dates.push(entry);
  }
  const warnOfCategories = (entry: Entry, reason: string) =>
    onWarning(
      `${column.locate(entry)} ${reason}, so the column is read as categories. ` +
        `Pass ${column.typeOption("category")} to confirm this.`,
    );

  if (dates.length > 0 && dates.every(({ text }) => VERSION_NUMBER.test(text))) {
    if (dates.length === column.entries.length) warnOfCategories(dates[0], "may be a version or a date");
    return "category";
  }
  const type = cellCount(dates) > cellCount(numbers) ? "date" : "number";
  const values = type === "date" ? dates : numbers;
  if (values.length === 0) {
    if (shareOneUnit(column.entries)) warnOfCategories(column.entries[0], "is a number with a unit");
    else if (column.entries.length > 0 && column.entries.every(({ text }) => resemblesDate(text)))
      warnOfCategories(column.entries[0], "looks like a date, but not in a full spelling such as 2024-01-31");
    return "category";
  }
  const tooLong = numbers.find(({ text }) => text.length > 15 && parseNumber(text, ".")?.isRounded);
  if (tooLong) {
    warnOfCategories(tooLong, "has more digits than a number can keep");
    return "category";
  }
  const isValue = new Set(values);
  const others = column.entries.filter((entry) => !isValue.has(entry));
  if (areStrays(values, others)) return type;
  if (isDoubtful(values, others))
    warnOfCategories(others[0], `is not a ${type} like ${column.mention(values[0])}`);
  return "category";
}

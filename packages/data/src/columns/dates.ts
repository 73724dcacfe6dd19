// `Date.parse` is of no use here: it takes almost any text, in the local time zone, month first.
import type { DateOrder } from "../readOptions.js";

const MONTHS = "january february march april may june july august september october november december";
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const TIME =
  /(?:T|,?\s)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?\s?(?<half>[ap]m)?\s?(?:Z|UTC|GMT)?(?:(?<sign>[+-])(?<offsetHours>[01]\d)(?::?(?<offsetMinutes>[0-5]\d))?)?$/i;

/** Spellings with one meaning. */
const SPELLINGS = [
  /^(?<year>\d{4}|[+-]\d{6})([-/.])(?<month>\d\d?|[a-z]{3,9})\2(?<day>\d\d?)$/i,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(?<year>\d{4}|\d\d)$/i,
  /^(?<year>\d{4})年(?<month>\d\d?)月(?<day>\d\d?)日$/,
];

/** Spellings that are as often numbers or labels: 20240131, 2024-01, 2024 and Jan 2024. */
const DECLARED_SPELLINGS = [
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<year>\d{4})(?:[-/](?<month>\d\d?))?$/,
  /^(?<month>[a-z]{3,9})\.?[- ](?<year>\d{4})$/i,
];

const THREE_NUMBERS = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const VERSION_NUMBER = /^(?:\d\.\d\d?|\d\d\.\d)\.\d\d$/;

type Parts = Readonly<Record<string, string | undefined>>;

function splitDate(text: string, order: DateOrder, isDeclared: boolean): Parts | undefined {
  const numbers = THREE_NUMBERS.exec(text);
  if (numbers && (isDeclared || !VERSION_NUMBER.test(text))) {
    const [, first, , second, third] = numbers;
    if (order === "ymd") return { year: first, month: second, day: third };
    return order === "dmy"
      ? { day: first, month: second, year: third }
      : { month: first, day: second, year: third };
  }
  for (const spelling of isDeclared ? [...SPELLINGS, ...DECLARED_SPELLINGS] : SPELLINGS) {
    const parts = spelling.exec(text)?.groups;
    if (parts) return parts;
  }
  return undefined;
}

function startOfDay({ year = "", month = "1", day = "1" }: Parts): number {
  const monthIndex = /\d/.test(month)
    ? Number(month) - 1
    : MONTHS.split(" ").findIndex((name) => name.startsWith(month.toLowerCase()));
  // As in POSIX strptime, 69 to 99 are in the twentieth century.
  const century = year.length > 2 ? 0 : Number(year) >= 69 ? 1900 : 2000;
  const date = new Date(0);
  date.setUTCFullYear(century + Number(year), monthIndex, Number(day));
  return date.getUTCMonth() === monthIndex && date.getUTCDate() === Number(day) ? date.getTime() : Number.NaN;
}

function timeOfDay(parts: Parts): number {
  const { half, sign, fraction = "" } = parts;
  const [hour, minute, second, offsetHours, offsetMinutes] = [
    parts.hour,
    parts.minute,
    parts.second,
    parts.offsetHours,
    parts.offsetMinutes,
  ].map((part) => Number(part ?? 0));
  if (hour > (half ? 12 : 23) || minute > 59 || second > 59) return Number.NaN;
  const hours = half ? (hour % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : hour;
  const offset = (sign === "-" ? -1 : 1) * (offsetHours * 60 + offsetMinutes);
  return ((hours * 60 + minute - offset) * 60 + second) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
}

/** A date's time in milliseconds, in UTC unless it has an offset; NaN if the text is no date. */
export function parseDate(text: string, order: DateOrder, isDeclared = false): number {
  const time = TIME.exec(text);
  const parts = splitDate(text.slice(0, time?.index).replace(WEEKDAY, "").trimEnd(), order, isDeclared);
  if (!parts) return Number.NaN;
  return startOfDay(parts) + (time?.groups ? timeOfDay(time.groups) : 0);
}

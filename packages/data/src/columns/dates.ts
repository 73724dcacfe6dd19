// `Date.parse` is of no use here: it takes almost any text, in the local time zone, month first.
import type { DateOrder } from "../conventions.js";
import { LONGEST_VALUE } from "./numbers.js";

/** In English, German and French. Any beginning of three letters or more stands for a name. */
const MONTHS = [
  ["january", "januar", "jänner", "janvier"],
  ["february", "februar", "février", "fevrier"],
  ["march", "märz", "mrz", "mars"],
  ["april", "avril"],
  ["may", "mai"],
  ["june", "juni", "juin"],
  ["july", "juli", "juillet"],
  ["august", "août", "aout"],
  ["september", "septembre"],
  ["october", "oktober", "octobre"],
  ["november", "novembre"],
  ["december", "dezember", "décembre", "decembre"],
];
const WEEKDAY =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|lun|mar|mer|jeu|ven|dim)[a-z]*|mo|di|mi|do|fr|sa|so)\.?,?\s+/i;
const TIME =
  /(?:T|,?\s(?:at\s)?|(?<=[a-z]{3}\d{4}):)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?\s?(?<half>[ap]\.?m\.?)?\s?(?:Z|UTC|GMT|Uhr)?(?:(?<sign>[+-])(?<offsetHours>[01]\d)(?::?(?<offsetMinutes>[0-5]\d))?)?$/i;

/** Three numbers, whose order the text does not tell; and then the spellings with one meaning. */
const SPELLINGS = [
  /^(?<first>\d\d?)(?<separator>[-/.])(?<second>\d\d?)\2(?<third>\d{4}|\d\d)$/,
  /^(?<year>\d{4}|[+-]\d{6})([-/.])(?<month>\d\d?|[a-z]{3,9})\2(?<day>\d\d?)$/i,
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?[-/ ]?(?<month>[a-zäéû]{3,9})\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(?<year>\d{4}|\d\d)$/i,
  /^(?<year>\d{4})年(?<month>\d\d?)月(?<day>\d\d?)日$/,
  /^(?<day>\d\d?)\. (?<month>\d\d?)\. (?<year>\d{4})$/,
  /^(?<year>\d{4})\. ?(?<month>\d\d?)\. ?(?<day>\d\d?)\.?$/,
  /^(?<month>[a-zäéû]{3,9})\.?[- ](?<year>\d{4})$/i,
];

/** With the spellings that are as often numbers or labels: 20240131, 2024-01 and 2024. */
const DECLARED_SPELLINGS = /* @__PURE__ */ SPELLINGS.concat([
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<year>\d{4})(?:[-/](?<month>\d\d?))?$/,
]);

/** The named groups of one of the patterns above. */
type Parts = Readonly<Record<string, string | undefined>>;

export interface WrittenDate {
  readonly parts: Parts;
  /** The milliseconds from midnight in UTC. */
  readonly time: number;
}

function matchSpelling(text: string, spellings: readonly RegExp[]): Parts | undefined {
  for (const spelling of spellings) {
    const parts = spelling.exec(text)?.groups;
    if (parts) return parts;
  }
  return undefined;
}

function timeOfDay(parts: Parts): number {
  const { half, sign, fraction = "" } = parts;
  const [hour, minute, second] = [Number(parts.hour), Number(parts.minute), Number(parts.second ?? 0)];
  if (hour > (half ? 12 : 23) || minute > 59 || second > 59) return Number.NaN;
  const hours = half ? (hour % 12) + (/^p/i.test(half) ? 12 : 0) : hour;
  const offset =
    (sign === "-" ? -1 : 1) * (Number(parts.offsetHours ?? 0) * 60 + Number(parts.offsetMinutes ?? 0));
  return ((hours * 60 + minute - offset) * 60 + second) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
}

/** The parts of text that has the form of a date. */
export function splitDate(text: string, isDeclared = false): WrittenDate | undefined {
  if (text.length > LONGEST_VALUE) return undefined;
  const spellings = isDeclared ? DECLARED_SPELLINGS : SPELLINGS;
  const time = text.includes(":") ? TIME.exec(text) : null;
  const day = time ? text.slice(0, time.index).trimEnd() : text;
  const parts =
    matchSpelling(day, spellings) ??
    (WEEKDAY.test(day) ? matchSpelling(day.replace(WEEKDAY, ""), spellings) : undefined);
  return parts && { parts, time: time?.groups ? timeOfDay(time.groups) : 0 };
}

/** From 0, or -1 for a word that is no month or, like "jui", could be two. */
function monthIndexOf(month: string): number {
  if (month.length <= 2) return Number(month) - 1;
  const start = month.toLowerCase();
  const isNamed = (names: readonly string[]) => names.some((name) => name.startsWith(start));
  const index = MONTHS.findIndex(isNamed);
  return index === MONTHS.findLastIndex(isNamed) ? index : -1;
}

function startOfDay(year = "", month = "1", day = "1"): number {
  const monthIndex = monthIndexOf(month);
  // As in Windows, and so in Excel, 50 to 99 are in the twentieth century.
  const century = year.length > 2 ? 0 : Number(year) >= 50 ? 1900 : 2000;
  const date = new Date(0);
  const time = date.setUTCFullYear(century + Number(year), monthIndex, Number(day));
  return date.getUTCMonth() === monthIndex && date.getUTCDate() === Number(day) ? time : Number.NaN;
}

/** A date's time in milliseconds, in UTC unless it has an offset; NaN if there is no such day. */
export function timeOf({ parts, time }: WrittenDate, order: DateOrder): number {
  const { first, second, third } = parts;
  if (first === undefined) return startOfDay(parts.year, parts.month, parts.day) + time;
  if (order === "ymd") return startOfDay(first, second, third) + time;
  return (order === "dmy" ? startOfDay(third, second, first) : startOfDay(third, first, second)) + time;
}

/** Whether programs disagree on its century: older spreadsheets begin with 1930, and POSIX strptime with 1969. */
export function hasDoubtfulCentury({ parts }: WrittenDate, order: DateOrder): boolean {
  const year = parts.year ?? (order === "ymd" ? parts.first : parts.third) ?? "";
  return year.length === 2 && Number(year) >= 30 && Number(year) < 69;
}

export function fitsOrder(date: WrittenDate, order: DateOrder): boolean {
  return !Number.isNaN(timeOf(date, order));
}

/** Whether the text is a date in any order, so that one in the wrong order is an error and not a level. */
export function isDate(text: string, givenOrder: DateOrder | undefined): boolean {
  const date = splitDate(text);
  return (
    date !== undefined &&
    (fitsOrder(date, "dmy") || fitsOrder(date, "mdy") || (givenOrder === "ymd" && fitsOrder(date, "ymd")))
  );
}

/** Parts of dates, which may be labels, and dates in other languages and time zones. */
const RESEMBLANCES = [
  /^(?:19|20)\d\d[-/][01]\d$/, // 2024-01
  /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d\d$/i, // Jan-24
  /^\d\d?-\p{L}{3}(?:-\d\d|-\d{4})?$/u, // 31-Jan, 31-ene-24
  /^\d\d? (?:de )?\p{L}{3,10} (?:de )?(?:19|20)\d\d$/u, // 31 de enero de 2024
  /^\d{1,4}[-/.]?\d\d?[-/.]?\d{1,4}(?: \d\d?[:.]|T\d\d:?)\d\d/, // 2024-01-31 10:00 EST, 20240131T1000
  /^\p{L}{3} \p{L}{3} {1,2}\d\d? (?:\d{4} )?\d\d:\d\d/u, // Wed Jan 31 10:00:00 2024
];

export function resemblesDate(text: string): boolean {
  return /\d/.test(text) && RESEMBLANCES.some((pattern) => pattern.test(text));
}

// Numbers and times as programs write them. Most cells of large files are these, so they are read where they stand.
import { divideExactly, POWERS_OF_TEN } from "./exactDivision.js";

const SPACE = 32;
const PLUS = 43;
const MINUS = 45;
const ZERO = 48;

/** For `scanNumber`: the code of no character. */
export const NO_MARK = -1;

const EXPONENT = /^e[+-]?\d+$/i;
const DECIMAL = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const ISO_TIME =
  /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?)?$/;

/** The power of ten that ends a number, from its letter on; NaN if the rest is anything else. */
function exponentFrom(text: string, place: number): number {
  const rest = text.slice(place);
  return EXPONENT.test(rest) ? Number(rest.slice(1)) : Number.NaN;
}

/** Spaces, a sign, digits, a mark and an exponent as a number. NaN for anything else, and for a few of those. */
export function scanNumber(text: string, markCode: number): number {
  const { length } = text;
  if (length === 0) return Number.NaN;
  let start = 0;
  let first = text.charCodeAt(0);
  while (first === SPACE && start < length - 1) first = text.charCodeAt(++start);
  // Signs come at random, so they are counted, which takes no branch.
  const minusCount = +(first === MINUS);
  start += minusCount + +(first === PLUS);

  // The digits are head × scale + tail, where the head has the first 15.
  let head = 0;
  let tail = 0;
  let scale = 1;
  let markPlace = -1;
  let place = start;
  for (; place < length; place++) {
    const digit = text.charCodeAt(place) - ZERO;
    if (digit < 0 || digit > 9) {
      if (digit + ZERO !== markCode || markPlace >= 0) break;
      markPlace = place;
    } else if (head < 1e14) head = 10 * head + digit;
    else {
      tail = 10 * tail + digit;
      scale *= 10;
    }
  }
  if (place === (markPlace < 0 ? start : start + 1)) return Number.NaN;
  let decimals = markPlace < 0 ? 0 : place - 1 - markPlace;
  if (place < length) decimals -= exponentFrom(text, place);
  if (!(decimals >= 0 && decimals < POWERS_OF_TEN.length)) return Number.NaN;
  // Of two exact doubles, one division rounds correctly (Clinger 1990).
  const divisor = POWERS_OF_TEN[decimals];
  return (1 - 2 * minusCount) * (scale === 1 ? head / divisor : divideExactly(head, scale, tail, divisor));
}

/** A sign, digits, a decimal mark and an exponent as a number; NaN for anything else. */
export function parsePlainNumber(text: string, mark: string): number {
  const scanned = scanNumber(text, mark.charCodeAt(0));
  if (!Number.isNaN(scanned) || (mark === "," && text.includes("."))) return scanned;
  const value = Number(mark === "," ? text.replace(",", ".") : text);
  if (!Number.isInteger(value)) return Number.isFinite(value) ? value : Number.NaN;
  // `Number` also takes blank text and hexadecimal, and rounds what may be an identifier.
  const mayBeRounded = !Number.isSafeInteger(value) && !/e/i.test(text);
  return DECIMAL.test(text) && !mayBeRounded ? value : Number.NaN;
}

const pairAt = (text: string, place: number) =>
  10 * (text.charCodeAt(place) - ZERO) + text.charCodeAt(place + 1) - ZERO;

/** The time at which a month begins, counting from January of the year 0. A file has few, and `Date.UTC` is slow. */
const monthStarts = /* @__PURE__ */ new Map<number, number>();

function startOfMonth(month: number): number {
  let time = monthStarts.get(month);
  if (time === undefined) {
    time = Date.UTC(Math.floor(month / 12), month % 12);
    monthStarts.set(month, time);
  }
  return time;
}

/** A time such as 2024-01-31 or 2024-01-31 13:05:09, in milliseconds; NaN for anything else. */
export function parsePlainTime(text: string): number {
  if (!ISO_TIME.test(text)) return Number.NaN;
  const month = 1200 * pairAt(text, 0) + 12 * pairAt(text, 2) + pairAt(text, 5) - 1;
  const day = pairAt(text, 8);
  const midnight = startOfMonth(month) + 86_400_000 * (day - 1);
  if (day > 28 && midnight >= startOfMonth(month + 1)) return Number.NaN;
  if (text.length === 10) return midnight;
  const seconds = 3600 * pairAt(text, 11) + 60 * pairAt(text, 14) + pairAt(text, 17);
  return (
    midnight + 1000 * seconds + (text.length > 20 ? 10 * pairAt(text, 20) + text.charCodeAt(22) - ZERO : 0)
  );
}

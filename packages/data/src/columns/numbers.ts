// Numbers as spreadsheets show them: 1,234.50, 1 234,5 €, -$12, (300), 12%, Fr. 1'200.–
import type { DecimalMark } from "../conventions.js";

export interface WrittenNumber {
  readonly value: number;
  /** A currency, "%" or "". */
  readonly unit: string;
  /** Whether it is a whole number with more digits than a double keeps. */
  readonly isRounded: boolean;
}

/** Longer text is no number and no date, so that prose is never searched. */
export const LONGEST_VALUE = 400;

const CURRENCY = String.raw`(?:US|AU|CA|CN|HK|MX|NT|NZ|[ACRS])?\p{Sc}(?:\s?(?:US|CA))?|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SGD|HKD|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|BRL|MXN|ZAR|S?Fr\.|Rs\.?|kr\.?|zł|Kč`;
const MINUS = "\\-−–";

const SIGN_AND_UNIT = /* @__PURE__ */ new RegExp(
  String.raw`^(?:([+${MINUS}])\s*)?(?:(%|${CURRENCY})\s*([+${MINUS}]?))?` +
    String.raw`([\d.,](?:[\d.,'’\s]*[\d.,])?(?:[eE][+-]?\d+)?)(?:(?<=\d[.,])[${MINUS}—]{1,2})?\s*(%|${CURRENCY})?$`,
  "u",
);

/** Accounting formats write zero as a dash beside the currency. */
const ACCOUNTING_ZERO = /* @__PURE__ */ new RegExp(
  String.raw`^(?:(?:${CURRENCY})\s*[${MINUS}]|[${MINUS}]\s+(?:${CURRENCY}))$`,
  "u",
);
const ACCOUNTING_NEGATIVE = /^([^\d(]*)\((.+)\)([^\d)]*)$/;

/** The whole part, the fraction and the exponent. Thousands come in threes, or in twos and then a three as in India. */
const DIGITS: Readonly<Record<DecimalMark, RegExp>> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?(?:e(.+))?$/i,
  ",": /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d*))?(?:e(.+))?$/i,
};

/** A number's digits and marks, apart from what surrounds them. */
function splitNumber(text: string): { isNegative: boolean; digits: string; unit: string } | undefined {
  // Words are spared the large patterns, which take a millisecond to compile.
  if (text.length > LONGEST_VALUE || !/[\d\-−–]/.test(text)) return undefined;
  const parts = SIGN_AND_UNIT.exec(text.includes("(") ? text.replace(ACCOUNTING_NEGATIVE, "-$1$2$3") : text);
  if (!parts) return ACCOUNTING_ZERO.test(text) ? { isNegative: false, digits: "0", unit: "" } : undefined;
  const [, sign, before, innerSign, digits, after] = parts;
  if ((sign && innerSign) || (before && after) || !/^[.,]?\d/.test(digits)) return undefined;
  return { isNegative: (sign || innerSign || "+") !== "+", digits, unit: before ?? after ?? "" };
}

export function parseNumber(text: string, mark: DecimalMark): WrittenNumber | undefined {
  const outer = splitNumber(text);
  const inner = outer && DIGITS[mark].exec(outer.digits);
  if (!outer || !inner) return undefined;
  const [, grouped, fraction = "", writtenExponent = 0] = inner;
  const whole = grouped.replace(/\D/g, "");
  // Moving the exponent keeps 1.1% equal to 0.011, which dividing by 100 does not.
  const exponent = Number(writtenExponent) - (outer.unit === "%" ? 2 : 0);
  const size = Number(`${whole}.${fraction}e${exponent}`);
  if (!Number.isFinite(size)) return undefined;
  const isLongWhole = size > Number.MAX_SAFE_INTEGER && exponent === 0 && !/[1-9]/.test(fraction);
  return {
    value: outer.isNegative ? -size : size,
    unit: outer.unit,
    isRounded: isLongWhole && BigInt(whole) !== BigInt(size),
  };
}

/** The decimal marks with which the text has the form of a number. */
function fittingMarks(text: string): { point: boolean; comma: boolean } | undefined {
  const digits = splitNumber(text)?.digits;
  return digits === undefined
    ? undefined
    : { point: DIGITS["."].test(digits), comma: DIGITS[","].test(digits) };
}

/** Whether the text is a number with either decimal mark. */
export function isNumber(text: string): boolean {
  if (/^-?\d{1,15}(?:\.\d+)?$/.test(text) && text.length <= LONGEST_VALUE) return true;
  const marks = fittingMarks(text);
  if (!marks?.point && !marks?.comma) return false;
  return !/e/i.test(text) || parseNumber(text, marks.point ? "." : ",") !== undefined;
}

/** The decimal mark, if only one of the two makes the text a number. */
export function provenMark(text: string): DecimalMark | undefined {
  const marks = fittingMarks(text);
  if (!marks || marks.point === marks.comma) return undefined;
  return marks.point ? "." : ",";
}

/** Whether the mark in a number such as 1.234 or 12,345 may as well separate thousands. */
export function couldBeThousands(text: string): boolean {
  return /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

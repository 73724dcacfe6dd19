// Numbers as spreadsheets show them: 1,234.50, 1 234,5 €, -$12, (300), 12%.
import type { DecimalMark } from "../readOptions.js";

export interface WrittenNumber {
  readonly value: number;
  /** A currency, "%" or "". */
  readonly unit: string;
  /** Whether it is a whole number with more digits than a double keeps. */
  readonly isRounded: boolean;
}

const UNIT = String.raw`(?:US|[ACR])?\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|zł|Kč`;

const SIGN_AND_UNIT = /* @__PURE__ */ new RegExp(
  String.raw`^(?<sign>[+\-−]?)(?:(?<before>${UNIT})\s*(?<innerSign>[+\-−]?))?` +
    String.raw`(?<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?(?:[eE][+-]?\d+)?)\s*(?<after>${UNIT})?$`,
  "u",
);

/** Thousands come in threes, or in twos and then a three as in India. */
const DIGITS: Readonly<Record<DecimalMark, RegExp>> = {
  ".": /^(?<whole>\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?<fraction>\d*))?(?:e(?<exponent>.+))?$/i,
  ",": /^(?<whole>\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(?<fraction>\d*))?(?:e(?<exponent>.+))?$/i,
};

const ACCOUNTING_NEGATIVE = /^([^\d(]*)\((.+)\)([^\d)]*)$/;

export function parseNumber(text: string, mark: DecimalMark): WrittenNumber | undefined {
  const signed = text.includes("(") ? text.replace(ACCOUNTING_NEGATIVE, "-$1$2$3") : text;
  const outer = SIGN_AND_UNIT.exec(signed)?.groups;
  if (!outer || (outer.sign && outer.innerSign) || (outer.before && outer.after)) return undefined;
  const inner = DIGITS[mark].exec(outer.digits)?.groups;
  if (!inner || !(inner.whole || inner.fraction)) return undefined;

  const unit = outer.before ?? outer.after ?? "";
  const whole = inner.whole.replace(/\D/g, "");
  // Moving the exponent keeps 1.1% equal to 0.011, which dividing by 100 does not.
  const exponent = Number(inner.exponent ?? 0) - (unit === "%" ? 2 : 0);
  const size = Number(`${whole}.${inner.fraction ?? ""}e${exponent}`);
  if (!Number.isFinite(size)) return undefined;
  const isWhole = exponent === 0 && !/[1-9]/.test(inner.fraction ?? "");
  return {
    value: /[-−]/.test(outer.sign || outer.innerSign || "") ? -size : size,
    unit,
    isRounded: isWhole && size > Number.MAX_SAFE_INTEGER && BigInt(whole) !== BigInt(size),
  };
}

/** Whether the text is a number with either decimal mark. */
export function isNumber(text: string): boolean {
  return parseNumber(text, ".") !== undefined || parseNumber(text, ",") !== undefined;
}

/** The decimal mark, if only one of the two makes the text a number. */
export function provenMark(text: string): DecimalMark | undefined {
  const withPoint = parseNumber(text, ".") !== undefined;
  if (withPoint === (parseNumber(text, ",") !== undefined)) return undefined;
  return withPoint ? "." : ",";
}

// A saved model is one string, and a string has a greatest length.
import { MAX_SAVED_LENGTH } from "../limits.js";

/** The longest that JSON writes a number, and the longest escape of one character. */
const MOST_PER_NUMBER = 25;
const MOST_PER_CHARACTER = 6;
/** Strings longer than this are packed arrays, which need no escapes. */
const LONG_TEXT = 65_536;

export function requireWritable(textLength: number): void {
  if (textLength <= MAX_SAVED_LENGTH) return;
  throw new RangeError(
    `This model would take at least ${Math.round(textLength / 1e6)} MB of text, and a string holds ` +
      `${MAX_SAVED_LENGTH / 1e6} MB. Fit a smaller one: for a forest, lower nEstimators or raise minSamplesLeaf.`,
  );
}

/** The length of a value as JSON, given that of each short string, number or boolean in it. */
function textLengthOf(value: unknown, lengthOf: (simple: unknown) => number): number {
  if (typeof value === "string" && value.length > LONG_TEXT) return value.length + 2;
  if (typeof value !== "object" || value === null) return lengthOf(value);
  let length = 2;
  if (Array.isArray(value)) for (const item of value) length += textLengthOf(item, lengthOf) + 1;
  else
    for (const key of Object.keys(value))
      length += key.length + textLengthOf((value as Record<string, unknown>)[key], lengthOf) + 4;
  return length;
}

const upperBound = (simple: unknown) =>
  typeof simple === "string" ? MOST_PER_CHARACTER * simple.length + 2 : MOST_PER_NUMBER;

/** Throws if `JSON.stringify` would fail for length. Only a value that comes close is measured exactly. */
export function requireShortEnough(saved: object): void {
  if (textLengthOf(saved, upperBound) > MAX_SAVED_LENGTH)
    requireWritable(textLengthOf(saved, (simple) => JSON.stringify(simple)?.length ?? 0));
}

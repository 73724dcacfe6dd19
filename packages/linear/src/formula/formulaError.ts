import type { Place } from "./syntax.js";

/** How much of a long formula is shown on each side of the fault. */
const CONTEXT = 40;

/** Control characters, line separators, and those that reorder the text around them. */
export const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** The formula around a place, and a line of carets under it. */
function pointAt({ source, start, end }: Place): string {
  const from = Math.max(0, start - CONTEXT);
  const markedEnd = Math.min(end, start + CONTEXT);
  const to = markedEnd + CONTEXT;
  const before = (from > 0 ? "…" : "") + source.slice(from, start);
  const line = before + source.slice(start, to) + (to < source.length ? "…" : "");
  const carets = " ".repeat(before.length) + "^".repeat(Math.max(1, markedEnd - start));
  return `  ${line.replace(UNPRINTABLE, " ")}\n  ${carets}`;
}

/** A fault at some place in a formula. The message shows the place. */
export class FormulaError extends Error {
  override readonly name = "FormulaError";
  /** The index in the formula's text of the first character at fault. */
  readonly position: number;

  constructor(problem: string, place: Place) {
    super(`${problem}\n${pointAt(place)}`);
    this.position = place.start;
  }
}

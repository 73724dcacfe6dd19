import { printable } from "@ml/core/authoring";
import type { Place } from "./syntax.js";

/** How much of a long formula is shown on each side of the fault. */
const CONTEXT = 40;

/** The formula around a place, and a line of carets under it. */
function pointAt({ source, start, end }: Place): string {
  const from = Math.max(0, start - CONTEXT);
  const markedEnd = Math.min(end, start + CONTEXT);
  const to = markedEnd + CONTEXT;
  const shown = (first: number, last: number) => printable(source.slice(first, last).replace(/\s/g, " "));
  const before = (from > 0 ? "…" : "") + shown(from, start);
  const line = before + shown(start, to) + (to < source.length ? "…" : "");
  return `  ${line}\n  ${" ".repeat(before.length)}${"^".repeat(shown(start, markedEnd).length || 1)}`;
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

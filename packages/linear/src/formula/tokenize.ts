import { describeValue } from "@ml/core/authoring";
import { FormulaError } from "./formulaError.js";
import type { Place } from "./syntax.js";

export interface Token {
  readonly kind: "number" | "word" | "quotedName" | "text" | "symbol" | "end";
  /** Without quotes or escapes. */
  readonly text: string;
  readonly place: Place;
}

const PATTERNS = [
  ["number", /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?/y],
  ["word", /[\p{L}._][\p{L}\p{M}\p{N}._]*/uy],
  ["quotedName", /`(?:[^`\\]|\\.)*`/sy],
  ["text", /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy],
  ["symbol", /%in%|[<>=!]=|\*\*|[-~+*/:^(),=<>&|!]/y],
] as const;

function tokenAt(source: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    const written = pattern.exec(source)?.[0];
    if (written === undefined) continue;
    const place = { source, start, end: start + written.length };
    if (kind === "quotedName" || kind === "text") {
      return { kind, text: written.slice(1, -1).replace(/\\([\\`"'])/g, "$1"), place };
    }
    return { kind, text: written === "**" ? "^" : written, place };
  }
  const character = String.fromCodePoint(source.codePointAt(start) as number);
  const problem = "`\"'".includes(character)
    ? "This quote is never closed."
    : `A formula cannot hold ${describeValue(character)}. If it is part of a name, put the name in back quotes.`;
  throw new FormulaError(problem, { source, start, end: start + 1 });
}

/** The tokens of a formula. The last is of the kind "end". */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < source.length; ) {
    if (/\s/.test(source[start])) {
      start++;
    } else {
      const token = tokenAt(source, start);
      tokens.push(token);
      start = token.place.end;
    }
  }
  tokens.push({ kind: "end", text: "", place: { source, start: source.length, end: source.length } });
  return tokens;
}

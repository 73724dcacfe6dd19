// Papa Parse takes one line ending for a whole file, sees a quote only as a cell's very first
// character, and reads on past a misplaced one. This gives it text in which none of that matters.
import type { Layout } from "./layout.js";
import { lineAt } from "./lines.js";

const QUOTE_ADVICE = "Fix the quote, or pass quotes: false to read quotes as ordinary characters.";

export function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

function closingQuote(text: string, opening: number): number {
  let quote = text.indexOf('"', opening + 1);
  while (quote >= 0 && text[quote + 1] === '"') quote = text.indexOf('"', quote + 2);
  return quote;
}

/** The table's text with well-formed quoted cells, and line feeds between rows. Lines keep their numbers. */
export function normalizeQuotedText(text: string, { delimiter, start }: Layout): string {
  const isBoundary = (character: string | undefined) =>
    character === delimiter || character === "\n" || character === "\r" || character === undefined;
  const isPadding = (character: string) =>
    character !== delimiter && (character === " " || character === "\t" || character === "\u00a0");
  const pieces: string[] = [];
  let copied = start;
  const replace = (from: number, to: number, cell: string) => {
    pieces.push(withLineFeeds(text.slice(copied, from)), cell);
    copied = to;
  };

  let opening = text.indexOf('"', start);
  while (opening >= 0) {
    let from = opening;
    while (isPadding(text[from - 1])) from--;
    if (!isBoundary(text[from - 1])) {
      opening = text.indexOf('"', opening + 1);
      continue;
    }
    const closing = closingQuote(text, opening);
    if (closing < 0) {
      throw new Error(
        `Line ${lineAt(text, opening)}: a quote opens a cell and is never closed. ${QUOTE_ADVICE}`,
      );
    }
    const quoted = text.slice(opening, closing + 1);
    let to = closing + 1;
    while (isPadding(text[to])) to++;
    if (isBoundary(text[to])) {
      if (to - from > quoted.length || quoted.includes("\r")) replace(from, to, quoted);
    } else if ([...quoted].some(isBoundary)) {
      throw new Error(
        `Line ${lineAt(text, opening)}: a quote opens a cell, but the next one, on line ` +
          `${lineAt(text, closing)}, does not end it. ${QUOTE_ADVICE}`,
      );
    } else {
      // A cell such as: "Best" pizza in town. Its quotes enclose no boundary, so they are only text.
      while (!isBoundary(text[to])) to++;
      replace(from, to, `"${text.slice(from, to).replaceAll('"', '""')}"`);
    }
    opening = text.indexOf('"', to);
  }
  replace(text.length, text.length, "");
  return pieces.join("");
}

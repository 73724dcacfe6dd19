// Papa Parse takes one line ending for a whole file, sees a quote only as a cell's very first
// character, and reads on past a misplaced one. This gives it text in which none of that matters.
import { requireHeap } from "@ml/core/authoring";
import { quote } from "../delimiters.js";

export interface Dialect {
  readonly delimiter: string;
  readonly quotes: boolean;
}

/** Called with the offsets of a quote that opens a cell and of the next, which does not end it; or -1 if there is none. */
export type QuoteFaultHandler = (opening: number, closing: number) => void;

/** Replacing goes piece by piece, as it takes many times a piece's size while it runs. */
const PIECE_LENGTH = 2 ** 20;

function withLineFeeds(text: string): string {
  if (!text.includes("\r")) return text;
  requireHeap(4 * text.length, "The file's text");
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH + Number(text[start + PIECE_LENGTH] === "\n");
    pieces.push(text.slice(start, end).split(/\r\n?/).join("\n"));
  }
  return pieces.join("");
}

function closingQuote(text: string, opening: number): number {
  let place = text.indexOf('"', opening + 1);
  while (place >= 0 && text[place + 1] === '"') place = text.indexOf('"', place + 2);
  return place;
}

/** Collects a text with some parts replaced, and line feeds for the line breaks between them. */
class Rewriter {
  readonly #done: string[] = [];
  #pieces: string[] = [];
  #copied = 0;

  constructor(private readonly text: string) {}

  replace(from: number, to: number, replacement: string): void {
    this.#pieces.push(withLineFeeds(this.text.slice(this.#copied, from)), replacement);
    this.#copied = to;
    // Short strings take several times their length.
    if (this.#pieces.length < 4096) return;
    if (this.#done.length === 0) requireHeap(4 * this.text.length, "The file's text");
    this.#done.push(this.#pieces.join(""));
    this.#pieces = [];
  }

  finish(): string {
    const rest = withLineFeeds(this.text.slice(this.#copied));
    return this.#copied === 0 ? rest : [...this.#done, ...this.#pieces, rest].join("");
  }
}

/** The text with well-formed quoted cells, and line feeds between rows. Lines keep their numbers. */
export function normalize(text: string, { delimiter, quotes }: Dialect, onFault: QuoteFaultHandler): string {
  const isBoundary = (character: string | undefined) =>
    character === delimiter || character === "\n" || character === "\r" || character === undefined;
  const isPadding = (character: string) =>
    character !== delimiter && (character === " " || character === "\t" || character === "\u00a0");
  const rewriter = new Rewriter(text);
  const hasReturns = quotes && text.includes("\r");

  let to = 0;
  for (let opening = quotes ? text.indexOf('"') : -1; opening >= 0; opening = text.indexOf('"', to)) {
    let from = opening;
    while (from > 0 && isPadding(text[from - 1])) from--;
    to = opening + 1;
    if (from > 0 && !isBoundary(text[from - 1])) continue;
    const closing = closingQuote(text, opening);
    if (closing < 0) {
      onFault(opening, closing);
      break;
    }
    to = closing + 1;
    while (isPadding(text[to])) to++;
    if (isBoundary(text[to])) {
      const isPadded = from < opening || to > closing + 1;
      if (isPadded || (hasReturns && text.slice(opening, closing).includes("\r"))) {
        rewriter.replace(from, to, text.slice(opening, closing + 1));
      }
      continue;
    }
    // In a cell such as: "Best" pizza in town, the quotes enclose no boundary, so they are only text.
    to = opening;
    while (!isBoundary(text[to])) to++;
    if (to < closing) onFault(opening, closing);
    rewriter.replace(from, to, quote(text.slice(from, to)));
  }
  return rewriter.finish();
}

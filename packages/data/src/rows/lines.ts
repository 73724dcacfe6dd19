export const LINE_BREAK = /\r\n?|\n/g;

/** The line, counted from 1, that holds the character at `offset`. */
export function lineAt(text: string, offset: number): number {
  return 1 + (text.slice(0, offset).match(LINE_BREAK)?.length ?? 0);
}

/** Where the text goes on after its first `count` lines. */
export function offsetAfterLines(text: string, count: number): number {
  if (count === 0) return 0;
  let passed = 0;
  for (const lineBreak of text.matchAll(LINE_BREAK)) {
    passed++;
    if (passed === count) return lineBreak.index + lineBreak[0].length;
  }
  return text.length;
}

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

export const LINE_BREAK = /\r\n?|\n/;

/** The line, counted from 1, that holds the character at `offset`. */
export function lineAt(text: string, offset: number): number {
  const breaks = new RegExp(LINE_BREAK, "g");
  const above = text.slice(0, offset);
  let line = 1;
  while (breaks.test(above)) line++;
  return line;
}

/** Where the text goes on after its first `count` lines. */
export function offsetAfterLines(text: string, count: number): number {
  const breaks = new RegExp(LINE_BREAK, "g");
  for (let passed = 0; passed < count; passed++) if (!breaks.test(text)) return text.length;
  return breaks.lastIndex;
}

export function isBlank(cell: string): boolean {
  // Most cells start with a visible character of ASCII.
  const first = cell === "" ? 0 : cell.charCodeAt(0);
  return !(first > 32 && first < 127) && cell.trim() === "";
}
